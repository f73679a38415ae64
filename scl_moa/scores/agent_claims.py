"""What Cossu et al. (2026, section 5) expect of reinforcement learning, tested on a study."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import pandas as pd

from scl_moa.scores import statistics
from scl_moa.scores.run import RunScores
from scl_moa.scores.study import StudyScores

_PLAIN, _REPLAY = "QLearning", "ReplayQ"
_SOON = 50  # episodes


class Claim(NamedTuple):
    text: str
    quantity: str
    """It is above 0 if the claim is true."""
    mean: float
    low: float
    high: float

    @property
    def finding(self) -> str:
        return "holds" if self.low > 0 else "fails" if self.high < 0 else "undecided"


def claims(study: StudyScores[RunScores]) -> Iterator[Claim]:
    """Those for which it has two runs or more. Differences are paired by seed."""
    groups = study.groups()
    for agent in (_PLAIN, _REPLAY):
        rises = {run.seed: _rise(run) for run in groups.get("rl-real", {}).get(agent, ())}
        text = f"The TD error of {agent} rises at a real drift"
        yield from _tested(text, f"its rise in the next {_SOON} episodes", rises)
    for scenario, text, score, better, worse in (
        ("rl-virtual", "Replay helps under virtual drift", "return_avg", _REPLAY, _PLAIN),
        ("rl-real", "Replay hurts under real drift", "prequential_return", _PLAIN, _REPLAY),
    ):
        own, other = (
            pd.Series(
                {run.seed: getattr(run, score) for run in groups.get(scenario, {}).get(a, ())}
            )
            for a in (better, worse)
        )
        yield from _tested(text, f"the {score} of {better} less that of {worse}", own - other)


def _rise(run: RunScores) -> float:
    """From the rolling TD error at each boundary to that soon after it, on average."""
    curve = run.curve().set_index("rows")["td_error"]
    return pd.Series([curve.get(b + _SOON, math.nan) - curve[b] for b in run.boundaries]).mean()


def _tested(text: str, quantity: str, by_seed: Mapping[int, float]) -> Iterator[Claim]:
    found = statistics.interval(pd.Series(by_seed, dtype=float))
    if not math.isnan(found["low"]):
        yield Claim(text, quantity, found["mean"], found["low"], found["high"])
