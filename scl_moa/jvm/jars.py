"""Where the jars are. Needs no JVM."""

import importlib.util
import os
from pathlib import Path

from scl_moa.errors import JavaError


def scl_jar() -> Path:
    jar = Path(__file__).with_name("scl-moa.jar")
    if not jar.is_file():
        raise JavaError(f"{jar} is missing. In a clone run `make setup`; or reinstall scl_moa.")
    return jar


def moa_jar() -> Path:
    """The jar that CapyMOA loads, found without importing CapyMOA."""
    if chosen := os.environ.get("CAPYMOA_MOA_JAR"):
        if not Path(chosen).is_file():
            raise JavaError(f"CAPYMOA_MOA_JAR is {chosen}, which is no file. Correct or unset it.")
        return Path(chosen)
    spec = importlib.util.find_spec("capymoa")
    if spec is None or spec.origin is None:
        raise JavaError("CapyMOA, which holds MOA's jar, is missing. Run: pip install capymoa")
    return Path(spec.origin).parent / "jar" / "moa.jar"


def user_class_path() -> list[Path]:
    """The jars and folders that CLASSPATH names."""
    entries = map(Path, filter(None, os.environ.get("CLASSPATH", "").split(os.pathsep)))
    found = (sorted(e.parent.glob("*.jar")) if e.name == "*" else [e] for e in entries)
    return [path.absolute() for paths in found for path in paths if path.exists()]
