"""Builds the jar: as a hook of the wheel's build, and as `python hatch_build.py`."""

import importlib.util
import os
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).resolve().parent
JAR = ROOT / "scl_moa" / "jvm" / "scl-moa.jar"


def moa_jar() -> Path:
    # Importing capymoa would start a JVM.
    spec = importlib.util.find_spec("capymoa")
    if spec is None or spec.origin is None:
        raise SystemExit("The jar is compiled against CapyMOA. Run: pip install capymoa")
    return Path(spec.origin).parent / "jar" / "moa.jar"


def javac() -> str:
    home = os.environ.get("JAVA_HOME")
    found = (home and shutil.which("javac", path=Path(home, "bin"))) or shutil.which("javac")
    if not found:
        raise SystemExit(
            "Building scl_moa from source needs a JDK, 11 or newer, and there is no javac. "
            "Install one (Debian: sudo apt-get install default-jdk; macOS: brew install --cask "
            "temurin; Windows: winget install Microsoft.OpenJDK.21), or install a built wheel."
        )
    return found


def build_jar() -> None:
    sources = sorted((ROOT / "java-src").rglob("*.java"))
    with tempfile.TemporaryDirectory() as classes:
        options = ["--release", "11", "-encoding", "UTF-8", "-proc:none", "-Xlint:none"]
        compiled = subprocess.run([javac(), *options, "-cp", moa_jar(), "-d", classes, *sources])
        if compiled.returncode:
            raise SystemExit("javac failed, as shown above. It must be from JDK 11 or newer.")
        # A new file, since a running JVM may have the old one open.
        JAR.unlink(missing_ok=True)
        with zipfile.ZipFile(JAR, "w", zipfile.ZIP_DEFLATED) as jar:
            jar.write(ROOT / "java-src" / "MANIFEST.MF", "META-INF/MANIFEST.MF")
            for path in sorted(Path(classes).rglob("*")):
                jar.write(path, path.relative_to(classes))


class JarHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        build_jar()


if __name__ == "__main__":
    build_jar()
