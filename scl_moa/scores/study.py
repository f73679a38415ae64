"""The scores of many runs."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import pandas as pd

from scl_moa.errors import InputError
from scl_moa.scores import statistics
from scl_moa.scores.cautions import FEW_ABSTENTIONS
from scl_moa.scores.run import RunScores
from scl_moa.scores.summary import summary
from scl_moa.scores.tasks import BY_NAME, CLASSIFICATION, REGRESSION
from scl_moa.validation import one_of

Run = TypeVar("Run", bound=RunScores, covariant=True)

_LEADING = (*CLASSIFICATION.scores[:2], *REGRESSION.scores[:2])
HEADLINES = (*dict.fromkeys((*_LEADING, *CLASSIFICATION.scores, *REGRESSION.scores)), "seconds")
RECALL = (
    *("recall_k_avg", "recall_rmse_avg", "recall_bwt"),
    *("nearest_neighbour_floor", "untrained_floor"),
)
DETECTION = ("alarms", "detected", "misses", "false_alarms", "delay")


@dataclass(frozen=True)
class Failure:
    """A run that has no result."""

    scenario: str
    learner: str
    seed: int
    fold: int | None
    message: str
    details: str = field(repr=False)

    def __str__(self) -> str:
        fold = "" if self.fold is None else f", fold {self.fold}"
        return f"{self.learner} on {self.scenario}, seed {self.seed}{fold}: {self.message}"


class StudyScores(Generic[Run]):
    """Tables and statistics over runs."""

    def __init__(
        self,
        results: Iterable[Run],
        failures: Iterable[Failure] = (),
        tuning: Iterable[dict[str, Any]] = (),
    ) -> None:
        self.results = list(results)
        self.failures = list(failures)
        self._tuning = list(tuning)
        self._kept: tuple[list[Run], pd.DataFrame] | None = None
        if not self.results:
            raise InputError("A study needs at least one result.")
        for scenario, learners in self.groups().items():
            if len({result.task for runs in learners.values() for result in runs}) > 1:
                raise InputError(
                    f"Some runs on {scenario} are of regression and some are not. Give each "
                    "scenario its own name."
                )
            for learner, runs in learners.items():
                settings = {(r.signals, r.batch_size, r.holdout, r.probe, r.schedule) for r in runs}
                if len(settings) > 1 or _mixes_identities(runs):
                    raise InputError(
                        f"The runs of {learner} on {scenario} differ in signals, batch size, "
                        "holdout, probe, schedule, code, versions or data, so they have no common "
                        "mean. Give each its own `learner` name."
                    )

    def runs(self) -> pd.DataFrame:
        """One row per run. Schedules, recall and alarms have columns if any run has them."""
        if self._kept is None or self._kept[0] != self.results:
            self._kept = list(self.results), self._runs()
        return self._kept[1].copy()

    def _runs(self) -> pd.DataFrame:
        summaries = list(map(summary, self.results))
        frame = pd.DataFrame([each | (each["detection"] or {}) for each in summaries])
        nested = ["baselines", "held_out_counts", "notes", "warnings", "detection"]
        frame = frame.drop(columns=[*nested, *frame.filter(regex="_matrix$|^reevaluation_")])
        frame["schedule"] = [str(result.schedule) for result in self.results]
        if not any(frame["schedule"]):
            frame = frame.drop(columns=["schedule", "fold"])
        frame = frame.astype(
            dict.fromkeys(("learner_seed", "model_bytes", "probe"), "Int64")
            | {score: "float" for score in (*HEADLINES, *RECALL, *DETECTION) if score in frame}
        )
        unused = [] if frame["probe"].any() else ["probe", *RECALL]
        return frame.drop(columns=unused, errors="ignore")

    def table(self) -> pd.DataFrame:
        """Per scenario and learner, each score's mean and sample standard deviation over runs."""
        columns = {"runs": ("seed", "size")}
        for setting in ("signals", "batch_size"):
            columns[setting] = (setting, "first")
        runs = self.runs()
        for setting in filter(runs.__contains__, ("probe", "schedule")):
            columns[setting] = (setting, "first")
        abstained = ["abstained"] if runs["abstained"].max() > FEW_ABSTENTIONS else []
        for score in filter(runs.__contains__, (*HEADLINES, *RECALL, *DETECTION, *abstained)):
            columns |= {score: (score, "mean"), f"{score}_sd": (score, "std")}
        return runs.groupby(["scenario", "learner"], sort=False).agg(**columns)

    def intervals(self, score: str | None = None) -> pd.DataFrame:
        """Each mean over seeds, with its 95% confidence interval."""
        parts = [statistics.intervals(*pair) for pair in self._scored(score)]
        return pd.concat(parts, ignore_index=True)

    def tests(self, score: str | None = None, test: str = "t") -> pd.DataFrame:
        """Every two learners, paired by seed. `p_holm` is corrected per scenario and score.

        :param test: "t" or "wilcoxon". Both are two-sided.
        """
        test = one_of("test", test, statistics.TESTS)
        parts = [statistics.paired_tests(*pair, test) for pair in self._scored(score)]
        return pd.concat(parts, ignore_index=True)

    def ranks(self, score: str | None = None) -> pd.DataFrame:
        """Each learner's rank by its mean, 1 being the best, averaged over the scenarios."""
        pairs = self._scored(score)
        ranks = {name: statistics.ranks(runs, name).mean(axis="columns") for runs, name in pairs}
        return pd.DataFrame(ranks).reindex(self.runs()["learner"].unique()).rename_axis("learner")

    def tuning(self) -> pd.DataFrame:
        """Each variant that was tried, its mean on the seeds for tuning, and whether it won."""
        columns = ["scenario", "learner", "variant", "score", "value", "chosen", "failure"]
        return pd.DataFrame(self._tuning, columns=columns).astype({"value": float})

    def _warnings(self) -> dict[tuple[str, str], list[str]]:
        """By scenario and message, the learners that it is about."""
        about: dict[tuple[str, str], dict[str, None]] = {}
        found = [(r.scenario, message, r.learner) for r in self.results for message in r.warnings]
        found += [
            (line["scenario"], f"It failed in tuning. {line['failure']}", line["variant"])
            for line in self._tuning
            if line["failure"]
        ]
        for scenario, message, learner in found:
            about.setdefault((scenario, message), {})[learner] = None
        return {key: list(learners) for key, learners in about.items()}

    def _scored(self, score: str | None) -> list[tuple[pd.DataFrame, str]]:
        """Each score, with the runs that have it."""
        runs = self.runs()
        if score is not None:
            known = filter(runs.__contains__, (*HEADLINES, *RECALL, "model_bytes"))
            return [(runs, one_of("score", score, known))]
        tasks: dict[str, list[str]] = {}
        for task in map(BY_NAME.__getitem__, runs["task"].unique()):
            for name in filter(runs.__contains__, (*task.scores[:3], *task.recall_scores)):
                tasks.setdefault(name, []).append(task.name)
        return [(runs[runs["task"].isin(names)], name) for name, names in tasks.items()]

    def groups(self) -> dict[str, dict[str, list[Run]]]:
        """The results by scenario, then by learner."""
        groups: dict[str, dict[str, list[Run]]] = {}
        for result in self.results:
            groups.setdefault(result.scenario, {}).setdefault(result.learner, []).append(result)
        return groups


def _mixes_identities(runs: Iterable[RunScores]) -> bool:
    """Whether stored runs of one learner differ in more than seed and fold, or repeat those."""
    kinds, places = set(), []
    for identity in filter(None, (run.identity for run in runs)):
        settings = dict(identity["settings"])
        places.append((identity["seed"], settings.pop("learner_seed"), settings.pop("fold")))
        kinds.add(str((settings, identity["versions"])))
    return len(kinds) > 1 or len(set(places)) < len(places)
