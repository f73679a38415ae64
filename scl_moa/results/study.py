"""The outcome of many runs."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import pandas as pd

from scl_moa.errors import InputError
from scl_moa.results.result import Result

if TYPE_CHECKING:
    from matplotlib.figure import Figure

HEADLINES = (
    "prequential_kappa",
    "k_avg",
    "prequential_rmse",
    "rmse_avg",
    "bwt",
    "next_concept_kappa",
    "prequential_accuracy",
    "next_concept_rmse",
    *("prequential_mae", "mae_avg", "mae_bwt", "prequential_r2", "r2_avg", "r2_bwt"),
    "seconds",
)
RECALL = (
    *("recall_k_avg", "recall_rmse_avg", "recall_bwt"),
    *("nearest_neighbour_floor", "untrained_floor"),
)
DETECTION = ("alarms", "detected", "misses", "false_alarms", "delay")


class Study:
    def __init__(self, results: Iterable[Result]) -> None:
        self.results = list(results)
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
                if len(settings) > 1:
                    raise InputError(
                        f"The runs of {learner} on {scenario} differ in signals, batch size, "
                        "holdout, probe or schedule, so they have no common mean. Give each its "
                        "own `learner` name."
                    )

    def runs(self) -> pd.DataFrame:
        """One row per run. Schedules, recall and alarms have columns if any run has them."""
        summaries = [result.summary() for result in self.results]
        frame = pd.DataFrame([summary | (summary["detection"] or {}) for summary in summaries])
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
        for score in filter(runs.__contains__, (*HEADLINES, *RECALL, *DETECTION)):
            columns |= {score: (score, "mean"), f"{score}_sd": (score, "std")}
        return runs.groupby(["scenario", "learner"], sort=False).agg(**columns)

    def plot(self) -> "Figure":
        """Per scenario, the rolling score and the mean over seen concepts, with a band of runs."""
        from scl_moa.report.figures import study_figure

        return study_figure(self)

    def groups(self) -> dict[str, dict[str, list[Result]]]:
        """The results by scenario, then by learner."""
        groups: dict[str, dict[str, list[Result]]] = {}
        for result in self.results:
            groups.setdefault(result.scenario, {}).setdefault(result.learner, []).append(result)
        return groups

    def __repr__(self) -> str:
        if all(result.classes for result in self.results):
            return str(self.table().round(3).to_string())
        return str(self.table().to_string(float_format="{:.4g}".format))
