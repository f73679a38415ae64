"""Who is best on a scenario, and whether that is beyond chance."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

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
    p: float = NAN
    samples: str = ""
    """What the test paired, such as "20 blocks of the stream"."""

    @property
    def is_clear(self) -> bool:
        return self.p < LEVEL


@dataclass(frozen=True)
class Verdict:
    score: str
    best: str | None = None
    """None if no learner has the score."""
    value: float = NAN
    runner_up: Rival | None = None
    baselines: Sequence[Rival] = ()
    """Those that have the score, the strongest first."""


def verdict_on(study: StudyScores[RunScores], scenario: str) -> Verdict:
    score, means = study._standings(scenario)
    if means.empty:
        return Verdict(score)
    runs, (best, *others) = study.groups()[scenario], means.index
    sign, metric = -1 if names.less_is_better(score) else 1, names.stream_metric(score)
    by_seed = statistics.samples(study._comparable(), score)[scenario]

    def rival(name: str, value: float, seeds: pd.Series, blocks: list[pd.Series]) -> Rival:
        lead = sign * (means[best] - value)
        toward = sign * math.copysign(1, lead)
        p, samples = NAN, ""
        # Seeds on a user's data stream the same rows, so they say nothing of other rows.
        if metric is None or not (runs[best][0].holdout or _one_stream(runs[best])):
            differences = (toward * (by_seed[best] - seeds)).dropna()
            p, samples = statistics.seed_chance(differences), f"{len(differences)} runs"
        if math.isnan(p) and blocks:
            differences = toward * pd.concat(blocks, axis="columns").mean(axis="columns").dropna()
            p = statistics.block_chance(differences.to_numpy())
            samples = f"{len(differences)} blocks of the stream"
        return Rival(name, value, lead, p, samples)

    runner_up = None
    for other in others[:1]:
        blocks = [
            _block_differences(own, theirs, "learner", metric)
            for own in runs[best]
            for theirs in runs[other]
            if metric and (own.seed, own.fold, own.rows) == (theirs.seed, theirs.fold, theirs.rows)
        ]
        runner_up = rival(other, means[other], by_seed[other], blocks)

    baselines = []
    table = study._baselines(scenario, best)
    for name, seeds in statistics.samples(table, score)[scenario].items() if metric else ():
        if seeds.notna().any() and metric:
            blocks = [_block_differences(run, run, name, metric) for run in runs[best]]
            found = rival(name, mean(seeds), seeds, blocks)
            # The best of several would now and then beat a baseline by luck.
            p = found.p * (len(means) if found.lead > 0 else 1)
            baselines.append(Rival(name, found.value, found.lead, min(p, 1), found.samples))
    return Verdict(score, best, means[best], runner_up, sorted(baselines, key=lambda b: b.lead))


def _one_stream(runs: Sequence[RunScores]) -> bool:
    return len({run.seed for run in runs}) == 1


def _block_differences(own: RunScores, theirs: RunScores, who: str, metric: str) -> pd.Series:
    """Empty unless both have blocks, and the same ones."""
    first, second = own._blocks, theirs._blocks
    if first.empty or f"{who}_{metric}" not in second or not first["rows"].equals(second["rows"]):
        return pd.Series(dtype=float)
    return first[f"learner_{metric}"] - second[f"{who}_{metric}"]
