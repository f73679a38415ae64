"""Opens stored results."""

from pathlib import Path

from scl_moa.arguments import option
from scl_moa.errors import InputError
from scl_moa.files import PathLike
from scl_moa.results.result import Result
from scl_moa.results.store import CONTENTS, Store
from scl_moa.results.study import Study


def load(path: PathLike) -> Result | Study:
    """A result from its file, or a study from its folder. It needs no Java, and runs no code.

    A folder from `--out` gives the runs of the latest command. Any other, such as its `runs`,
    gives all the results in it.
    """
    path = Path(path)
    if not path.is_dir():
        return Result.load(path)
    if (path / CONTENTS).exists():
        return Study(*Store(path).read())
    files = sorted(path.glob("runs/*.json")) or sorted(path.glob("*.json"))
    if not files:
        raise InputError(
            f"{path} holds no results. Give a folder that was given to {option('out')}."
        )
    return Study(map(Result.load, files))
