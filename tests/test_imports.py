"""The layers of docs/architecture.md."""

import ast
import graphlib
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "scl_moa").rglob("*.py")
    if path.stem != "__main__"
}


def imported_on_loading(path):
    for node in ast.parse(path.read_text()).body:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name in FILES)
        elif isinstance(node, ast.ImportFrom) and node.module in FILES:
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in FILES else node.module for name in names)


@pytest.fixture(scope="module")
def imports():
    return {module: set(imported_on_loading(path)) for module, path in FILES.items()}


def test_no_modules_import_each_other(imports):
    assert set(graphlib.TopologicalSorter(imports).static_order()) == set(FILES)


def test_no_package_imports_one_above_it(imports):
    table = (ROOT / "docs" / "architecture.md").read_text().partition("## Java")[0]
    lines = re.findall(r"^\| (`.*?) \|", table, re.MULTILINE)
    depths = {name: i for i, line in enumerate(lines) for name in re.findall(r"\w+", line)}
    assert {path.parent.name for path in ROOT.glob("scl_moa/*/__init__.py")} <= depths.keys()

    def depth(module):
        return depths.get(f"{module}.".split(".")[1], len(lines))

    assert [(a, b) for a in imports for b in imports[a] if depth(b) < depth(a)] == []
