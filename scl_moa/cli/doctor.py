"""`scl-moa doctor`."""

import os
import platform
import subprocess
import sys
from collections.abc import Callable
from importlib.metadata import PackageNotFoundError, version

import click

from scl_moa.errors import InputError, JavaError
from scl_moa.jvm.jars import moa_jar, scl_jar
from scl_moa.jvm.java import find_java
from scl_moa.version import __version__

_TRIAL = """
import scl_moa as scl
for learner in ("ARF", "ER"):
    scl.evaluate(learner, scl.scenarios.real_drift(), max_rows=200)
"""


@click.command()
def doctor() -> None:
    """Check the installation. Exits with status 1 if something is wrong."""
    click.echo(f"scl_moa {__version__} on Python {platform.python_version()}")
    checks: dict[str, Callable[[], object]] = {
        "packages": _packages,
        "Java": _java,
        "MOA's jar": moa_jar,
        "our jar": scl_jar,
        "features": _features,
    }
    passed = [_report(name, check) for name, check in checks.items()]
    if not (all(passed) and _report("trial run", _trial)):
        sys.exit(1)


def _report(name: str, check: Callable[[], object]) -> bool:
    try:
        click.echo(f"ok       {name}: {check()}")
    except (InputError, JavaError) as error:
        click.echo(f"PROBLEM  {name}: {error}")
        return False
    return True


def _packages() -> str:
    try:
        names = ("capymoa", "jpype1", "torch", "numpy", "umap-learn")
        return ", ".join(f"{name} {version(name)}" for name in names)
    except PackageNotFoundError as error:
        raise InputError(f"{error.name} is missing. Run: pip install {error.name}") from None


def _java() -> str:
    java = find_java()
    return f"version {java.version} in {java.home} (from {java.found_by})"


def _features() -> str:
    from scl_moa.data.features.embedding import load_embedding

    features = load_embedding()
    return f"{len(features.train_y) + len(features.test_y):,} MNIST digits"


def _trial() -> str:
    # In a process of its own, which a broken JVM may end.
    trial = subprocess.run(
        [sys.executable, "-c", _TRIAL],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env=os.environ | {"PYTHONIOENCODING": "utf-8"},
    )
    if trial.returncode:
        last_lines = "\n".join((trial.stdout + trial.stderr).strip().splitlines()[-5:])
        raise JavaError(f"it ended with status {trial.returncode}:\n{last_lines}")
    return "ARF and ER ran through the loop"
