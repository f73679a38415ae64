"""A folder of results, each written whole as soon as its run has ended."""

import dataclasses
import hashlib
import json
import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock

from scl_moa.arguments import FLAGS
from scl_moa.errors import InputError, NewerFormatError, ScoreWarning
from scl_moa.files import PathLike, replacing, writing_to
from scl_moa.persistence.formats import STUDY, damaged
from scl_moa.results import storage
from scl_moa.results.result import Result
from scl_moa.scores.study import Failure, StudyScores

CONTENTS = "study.json"


def run_name(scenario: str, learner: str, seed: int, fold: int | None, identity: Any) -> str:
    """Readable, safe on any file system, and different for any two identities."""
    readable = re.sub(r"[^A-Za-z0-9]+", "-", f"{scenario}-{learner}").strip("-")[:60]
    key = hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:20]
    return f"{readable}-seed{seed}{'' if fold is None else f'-fold{fold}'}-{key}".lstrip("-")


def name_of(result: Result) -> str:
    identity = result.identity or result._record
    return run_name(result.scenario, result.learner, result.seed, result.fold, identity)


class Store:
    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder)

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

    def list_runs(self, names: Sequence[str], study: StudyScores[Result] | None = None) -> None:
        """Says which runs make up the folder's study, whether or not they have ended."""
        contents = {
            **STUDY.head(),
            "runs": list(names),
            "failures": [dataclasses.asdict(f) for f in study.failures] if study else [],
            "tuning": study._tuning if study else [],
        }
        with replacing(self.folder / CONTENTS) as file:
            file.write(json.dumps(contents, indent=1).encode())

    def add_study(self, study: StudyScores[Result]) -> None:
        names = [name_of(result) for result in study.results]
        for name, result in zip(names, study.results, strict=True):
            if not self._run(name).exists():
                self.add(result)
        self.list_runs(names, study)

    def write_report(self, study: StudyScores[Result]) -> None:
        from scl_moa.report.folder import OPTIONAL, report_files  # which imports Matplotlib

        with writing_to(self.folder, FLAGS.get().get("out", "folder")):
            self.folder.mkdir(parents=True, exist_ok=True)
            # So that of two commands, one's files are all replaced by the other's.
            with FileLock(self.folder / ".lock"):
                self.add_study(study)
                contents = report_files(study, self.folder.resolve().name)
                for name, content in contents.items():
                    with replacing(self.folder / name) as file:
                        file.write(content)
                for name in set(OPTIONAL) - contents.keys():
                    (self.folder / name).unlink(missing_ok=True)

    def read(self) -> tuple[list[Result], list[Failure], list[dict[str, Any]]]:
        """The latest study's results, failures and tuning."""
        path = self.folder / CONTENTS
        contents = STUDY.read_json(path)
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
        return list(map(Result.load, found)), failures, tuning

    def _run(self, name: str) -> Path:
        return self.folder / "runs" / f"{name}.json"

    def _failure(self, name: str) -> Path:
        return self.folder / "failures" / f"{name}.txt"
