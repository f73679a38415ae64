"""A folder of results, each written whole as soon as its run has ended."""

import dataclasses
import hashlib
import json
import re
import warnings
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock

from scl_moa.errors import InputError, NewerFormatError, ScoreWarning
from scl_moa.files import PathLike, replacing, writing_to
from scl_moa.persistence.formats import STUDY, checksum, damaged
from scl_moa.results import storage
from scl_moa.results.ownership import Written, check_replaceable, is_ours, recognised, report_names
from scl_moa.results.result import Result
from scl_moa.scores.study import Failure, StudyScores

CONTENTS = "study.json"
_LOCK = ".lock"
_SUBFOLDERS = ("runs", "failures", "unfinished")


def run_name(scenario: str, learner: str, seed: int, fold: int | None, identity: Any) -> str:
    """Readable, safe on any file system, and different for any two identities."""
    readable = re.sub(r"[^A-Za-z0-9]+", "-", f"{scenario}-{learner}").strip("-")[:60]
    key = hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:20]
    return f"{readable}-seed{seed}{'' if fold is None else f'-fold{fold}'}-{key}".lstrip("-")


def name_of(result: Result) -> str:
    identity = result.identity or result._record
    return run_name(result.scenario, result.learner, result.seed, result.fold, identity)


class Store:
    """:param argument: The one that named the folder."""

    def __init__(self, folder: PathLike, argument: str = "out") -> None:
        self.folder = Path(folder)
        self._argument = argument

    def check(self, report: Iterable[str] = ()) -> None:
        """Refuses a folder in which the study, or these files, would replace what is not ours."""
        names = [*report, *(name for name in _SUBFOLDERS if not (self.folder / name).is_dir())]
        with writing_to(self.folder, self._argument):
            if not self._has_study():
                check_replaceable(self.folder, [*names, CONTENTS, _LOCK], {}, self._argument)
                return
            with self._lock:
                check_replaceable(self.folder, names, self._written(), self._argument)

    def takes(self, path: Path) -> bool:
        """Whether the study may write there."""
        names = (*report_names(), CONTENTS, _LOCK, *_SUBFOLDERS)
        return path.resolve() in {(self.folder / name).resolve() for name in names}

    def find(self, name: str) -> Result | None:
        """A damaged file counts as none, and is written over."""
        try:
            return Result.load(self._run(name))
        except NewerFormatError:
            raise
        except InputError:
            return None

    def add(self, result: Result) -> None:
        name = name_of(result)
        storage.write_record(result._record, self._run(name), rows_apart=True)
        self._failure(name).unlink(missing_ok=True)
        self.state(name).unlink(missing_ok=True)

    def add_failure(self, name: str, failure: Failure) -> None:
        with replacing(self._failure(name)) as file:
            file.write(f"{failure}\n\n{failure.details}".encode(errors="replace"))

    def state(self, name: str) -> Path:
        return self.folder / "unfinished" / f"{name}.state"

    def list_runs(self, names: Sequence[str]) -> None:
        """Says which runs make up the folder's study, whether or not they have ended."""
        with self._lock:
            self._list(names, None, self._written())

    def write_report(self, study: StudyScores[Result]) -> None:
        from scl_moa.report.folder import report_files  # which imports Matplotlib

        with writing_to(self.folder, self._argument):
            contents = report_files(study, self.folder.resolve().name)
            self.check(contents)
            with self._lock:
                names = [name_of(result) for result in study.results]
                for name, result in zip(names, study.results, strict=True):
                    if not self._run(name).exists():
                        self.add(result)
                old = self._written()
                new = {name: [checksum(content)] for name, content in contents.items()}
                # Both are listed meanwhile, so that a command which is stopped disowns no file.
                self._list(names, study, {n: old.get(n, []) + new.get(n, []) for n in old | new})
                for name, content in contents.items():
                    with replacing(self.folder / name) as file:
                        file.write(content)
                # Only some studies have these, and an earlier one's must not pass for the latest's.
                for name in set(report_names()) - contents.keys():
                    if is_ours(self.folder / name, old):
                        (self.folder / name).unlink()
                self._list(names, study, new)

    @cached_property
    def _lock(self) -> BaseFileLock:
        """So that of two commands, one's files are all replaced by the other's."""
        self.folder.mkdir(parents=True, exist_ok=True)
        return FileLock(self.folder / _LOCK)

    def _list(
        self, names: Sequence[str], study: StudyScores[Result] | None, files: Written
    ) -> None:
        contents = {
            "runs": list(names),
            "failures": [dataclasses.asdict(f) for f in study.failures] if study else [],
            "tuning": study._tuning if study else [],
            "rank_by": study.rank_by if study else None,
            "files": files,
        }
        STUDY.write_json(self.folder / CONTENTS, contents, indent=1)

    def _has_study(self) -> bool:
        path = self.folder / CONTENTS
        return path.is_file() and STUDY.wrote_json(path)

    def _written(self) -> Written:
        if not self._has_study():
            return {}
        try:
            return dict(STUDY.read_json(self.folder / CONTENTS)[0]["files"])
        except NewerFormatError:
            raise
        except (KeyError, TypeError, ValueError):
            return recognised(self.folder)

    def read(self) -> tuple[list[Result], list[Failure], list[dict[str, Any]], str | None]:
        """The latest study's results, failures, tuning and `rank_by`."""
        path = self.folder / CONTENTS
        contents, _ = STUDY.read_json(path)
        try:
            paths = [self._run(Path(name).name) for name in contents["runs"]]
            failures = [Failure(**failure) for failure in contents["failures"]]
            tuning = contents["tuning"]
        except (KeyError, TypeError) as error:
            raise damaged(path, repr(error), "study") from None
        found = [path for path in paths if path.exists()]
        if not found:
            raise InputError(f"No run in {self.folder} has ended yet. Run its command again.")
        if missing := len(paths) - len(found) + len(failures):
            warnings.warn(
                f"{missing:,} of the {missing + len(found):,} runs in {self.folder} have failed or "
                "not ended, and are in no mean. Run its command again.",
                ScoreWarning,
                stacklevel=3,
            )
        return list(map(Result.load, found)), failures, tuning, contents.get("rank_by")

    def _run(self, name: str) -> Path:
        return self.folder / "runs" / f"{name}.json"

    def _failure(self, name: str) -> Path:
        return self.folder / "failures" / f"{name}.txt"
