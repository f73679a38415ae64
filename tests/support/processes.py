"""Python and the `scl-moa` command in a process of their own."""

import os
import re
import subprocess
import sys
import textwrap

from support.paths import ROOT, TESTS


def write_new_strategy(folder):
    """Saves the docs' example as they say, and gives their task for MOA."""
    page = (ROOT / "docs" / "new-strategy.md").read_text()
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL))
    (folder / "distil.py").write_text(blocks["python"])
    return blocks["text"].strip()


def environment(**changes):
    """Ours, with the tests importable. None removes a variable."""
    merged = {**os.environ, "PYTHONPATH": str(TESTS), **changes}
    return {name: str(value) for name, value in merged.items() if value is not None}


def python(code, cwd=None, **changes):
    return _run(["-c", textwrap.dedent(code)], cwd, changes)


def command(*arguments, cwd=None, **changes):
    return _run(["-m", "scl_moa", *map(str, arguments)], cwd, changes)


def _run(arguments, cwd, changes):
    return subprocess.run(
        [sys.executable, *arguments],
        cwd=cwd,
        env=environment(**changes),
        capture_output=True,
        text=True,
        timeout=240,
    )
