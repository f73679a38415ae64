"""Confidence intervals, paired tests and ranks over the runs of a study."""

from collections import Counter
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special, stats

from scl_moa.scores.metrics import NAN, mean
from scl_moa.scores.names import less_is_better

TESTS = ("t", "wilcoxon")
LEVEL = 0.95
_ROUNDING = 1e-10

FEWEST_BLOCKS = 8
# Fewer cosines withstand longer dependence, and more give a sharper test.
_COSINES = 4


def samples(runs: pd.DataFrame, score: str) -> dict[str, pd.DataFrame]:
    """For each scenario, a column per learner and a row per seed.

    A seed's folds share their rows, so they count as one sample; with one seed, each fold counts.
    """
    folds = runs["fold"].astype(float).fillna(0) if "fold" in runs else [0] * len(runs)
    keys = zip(runs["scenario"], runs["learner"], runs["seed"], folds, strict=True)
    turns: Counter[tuple[Any, ...]] = Counter()  # runs on a ready scenario share its seed
    by_scenario: dict[str, list[_Value]] = {}
    for key, value in zip(keys, runs[score].astype(float), strict=True):
        scenario, learner, seed, fold = key
        by_scenario.setdefault(scenario, []).append(
            _Value(learner, (seed, turns[key]), fold, value)
        )
        turns[key] += 1
    return {scenario: _by_sample(values) for scenario, values in by_scenario.items()}


class _Value(NamedTuple):
    learner: str
    seed: tuple[int, int]
    fold: float
    value: float


def _by_sample(values: list[_Value]) -> pd.DataFrame:
    by_seed = len({each.seed for each in values}) > 1
    cells: dict[str, dict[Any, list[float]]] = {}
    for learner, seed, fold, value in values:
        cells.setdefault(learner, {}).setdefault(seed if by_seed else fold, []).append(value)
    units = sorted({unit for own in cells.values() for unit in own})
    means = [[mean(own.get(unit, ())) for own in cells.values()] for unit in units]
    index = pd.Index(units, tupleize_cols=False)
    return pd.DataFrame(np.array(means), index, list(cells)).rename_axis(columns="learner")


def interval(values: pd.Series) -> dict[str, float]:
    """Student's, for the mean of those that are defined."""
    numbers = values.to_numpy(float)
    count, centre, reach = int(np.count_nonzero(~np.isnan(numbers))), mean(numbers), NAN
    if count > 1:
        reach = (
            special.stdtrit(count - 1, (1 + LEVEL) / 2) * np.nanstd(numbers, ddof=1) / count**0.5
        )
    return {"samples": count, "mean": centre, "low": centre - reach, "high": centre + reach}


def intervals(runs: pd.DataFrame, score: str) -> pd.DataFrame:
    rows = [
        {"scenario": scenario, "learner": learner, "score": score, **interval(values)}
        for scenario, table in samples(runs, score).items()
        for learner, values in table.items()
    ]
    return pd.DataFrame(rows)


def paired_tests(runs: pd.DataFrame, score: str, test: str) -> pd.DataFrame:
    columns = ["scenario", "score", "learner", "other", "samples", "difference", "low", "high"]
    rows = []
    for scenario, table in samples(runs, score).items():
        for learner, other in combinations(table, 2):
            differences = (table[learner] - table[other]).dropna()
            facts = (scenario, score, learner, other, *interval(differences).values())
            rows.append((*facts, _chance(differences, test)))
    frame = pd.DataFrame(rows, columns=[*columns, "p"])
    frame["p_holm"] = frame.groupby("scenario")["p"].transform(holm).astype(float)
    return frame


def _chance(differences: pd.Series, test: str) -> float:
    """Undefined if all are the same: then the runs are repeats, and no evidence."""
    if not differences.max() - differences.min() > _ROUNDING * differences.abs().max():
        return NAN
    found = stats.ttest_1samp(differences, 0) if test == "t" else stats.wilcoxon(differences)
    return float(found.pvalue)


def seed_chance(leads: pd.Series) -> float:
    """Student's two-sided p-value for a lead, which is 1 if the mean is no lead."""
    p = _chance(leads, "t")
    return 1.0 if p >= 0 and leads.mean() <= 0 else p


def block_chance(leads: np.ndarray) -> float:
    """The same over successive blocks of one stream, where neighbours may be alike.

    The mean's variance is estimated from the slowest cosine waves of the series alone, which
    short-lived dependence leaves nearly independent: the equal-weighted cosine test.
    """
    count = len(leads)
    if count < FEWEST_BLOCKS:
        return NAN
    if leads.mean() <= 0:
        return 1.0
    waves = np.cos(np.pi * np.outer(range(1, _COSINES + 1), np.arange(count) + 0.5) / count)
    error = np.sqrt(2 * np.mean((waves @ leads) ** 2)) / count
    return float(2 * stats.t.sf(leads.mean() / error, _COSINES)) if error else 0.0


def holm(chances: pd.Series) -> pd.Series:
    """Holm's (1979) adjustment of those that are defined."""
    rising = chances.dropna().sort_values()
    adjusted = (rising * np.arange(len(rising), 0, -1)).cummax().clip(upper=1)
    return adjusted.reindex(chances.index)


def ranks(runs: pd.DataFrame, score: str) -> pd.DataFrame:
    """Learners by scenarios, with 1 for the best mean. Those that lack a learner are left out."""
    means = pd.DataFrame({name: table.mean() for name, table in samples(runs, score).items()})
    means = means.dropna(how="all").dropna(axis="columns")
    return means.rank(ascending=less_is_better(score)).rename_axis("learner")
