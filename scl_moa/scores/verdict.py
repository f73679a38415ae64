"""Who is best on a scenario, and whether that is beyond chance."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from scl_moa.scores import names, statistics
from scl_moa.scores.metrics import NAN, mean
from scl_moa.scores.run import RunScores
from scl_moa.scores.study import StudyScores

LEVEL = 0.05


@dataclass(frozen=True)
class Rival:
    """A learner or a baseline, against the best learner."""

    name: str
    value: float
    lead: float
    """Positive if the best learner is the better."""
    p: float
    samples: str
    """What the test paired, such as "20 blocks of the stream"."""

    @property
    def is_clear(self) -> bool:
        return self.p < LEVEL


class Match:
    """One learner against others on a scenario, by one score."""

    def __init__(self, study: StudyScores[RunScores], scenario: str, learner: str, score: str):
        self._study, self._scenario, self._learner = study, scenario, learner
        self._runs = study.groups()[scenario]
        self._score, self._metric = score, names.stream_metric(score)
        self._means = study._means(scenario, score)
        self._seeds = statistics.samples(study._comparable(), score)[scenario]
        self.value = float(self._means.get(learner, NAN))

    def against(self, other: str) -> Rival:
        blocks = [
            _block_differences(own, theirs, "learner", self._metric)
            for own in self._runs[self._learner]
            for theirs in self._runs[other]
            if (own.seed, own.fold, own.rows) == (theirs.seed, theirs.fold, theirs.rows)
        ]
        return self._rival(other, self._means[other], self._seeds[other], blocks)

    def against_baselines(self) -> list[Rival]:
        """Those that have the score, the strongest first."""
        has_none = not self._runs[self._learner][0]._task.baselines
        if has_none or self._metric is None or math.isnan(self.value):
            return []
        found, table = [], self._study._baselines(self._scenario)
        for name, seeds in statistics.samples(table, self._score)[self._scenario].items():
            runs = self._runs[self._learner]
            blocks = [_block_differences(run, run, name, self._metric) for run in runs]
            value = mean(table[self._score][table["learner"] == name])
            if not math.isnan(value):
                rival = self._rival(name, value, seeds, blocks)
                # The best of several would now and then beat a baseline by luck.
                found.append(replace(rival, p=min(rival.p * len(self._means), 1)))
        return sorted(found, key=lambda rival: rival.lead)

    def _rival(self, name: str, value: float, seeds: pd.Series, blocks: list[pd.Series]) -> Rival:
        sign, runs = -1 if names.less_is_better(self._score) else 1, self._runs[self._learner]
        p, samples = NAN, ""
        # Runs that stream the same rows, as on a user's data, say nothing of other rows.
        if self._metric is None or not runs[0].holdout and len({run.seed for run in runs}) > 1:
            leads = sign * (self._seeds[self._learner] - seeds).dropna()
            p, samples = statistics.seed_chance(leads), f"{len(leads)} runs"
        if math.isnan(p) and blocks:
            leads = sign * pd.concat(blocks, axis="columns").mean(axis="columns").dropna()
            p = statistics.block_chance(leads.to_numpy(float))
            samples = f"{len(leads)} blocks of the stream"
        return Rival(name, value, sign * (self.value - value), p, samples)


def backward_transfer(runs: Sequence[RunScores]) -> tuple[str, dict[str, float]]:
    """A metric, and the interval of its BWT. Accuracy stands in where kappa is undefined."""
    for metric in runs[0]._task.metrics:
        values = pd.DataFrame([(r.seed, r.scores(metric)["bwt"]) for r in runs])
        # A seed's folds are one sample.
        samples = values[1] if runs[0].fold is None else values.groupby(0)[1].mean()
        if samples.notna().any():
            break
    return metric, statistics.interval(samples)


def _block_differences(
    own: RunScores, theirs: RunScores, who: str, metric: str | None
) -> pd.Series:
    """Empty unless both have blocks with that score, and the same ones."""
    first, second = own._blocks, theirs._blocks
    if first.empty or f"{who}_{metric}" not in second or not first["rows"].equals(second["rows"]):
        return pd.Series(dtype=float)
    return first[f"learner_{metric}"] - second[f"{who}_{metric}"]
