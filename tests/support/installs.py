"""An environment with only what installing the package would bring."""

import tomllib
import venv
from importlib.metadata import distribution

from packaging.requirements import Requirement

from support.paths import ROOT


def bare_python(folder, extra):
    """Its packages are links to ours, so it needs no network."""
    venv.create(folder, symlinks=True)
    (site,) = folder.glob("lib/python*/site-packages")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    waiting = list(
        map(Requirement, project["dependencies"] + project["optional-dependencies"][extra])
    )
    seen = set()
    while waiting:
        if str(wanted := waiting.pop()) in seen:
            continue
        seen.add(str(wanted))
        installed = distribution(wanted.name)
        for name in {file.parts[0] for file in installed.files} - {"..", "__pycache__"}:
            if not (site / name).exists():
                (site / name).symlink_to(installed.locate_file(name))
        for needed in map(Requirement, installed.requires or ()):
            extras = ({"extra": name} for name in ("", *wanted.extras))
            if not needed.marker or any(map(needed.marker.evaluate, extras)):
                waiting.append(needed)
    return folder / "bin" / "python"
