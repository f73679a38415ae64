"""What Cossu et al. (2026) published, and their four hypotheses as tests on our runs."""

from dataclasses import dataclass

import pandas as pd

from scl_moa.scores.metrics import mean
from scl_moa.scores.run import RunScores
from scl_moa.scores.statistics import interval
from scl_moa.scores.study import StudyScores

LEARNERS = ("AGEM", "ARF", "ER", "Naive")
OURS = "FastSlow"

# Their Table 1: mean and standard deviation over ten runs.
PUBLISHED = {
    ("virtual", "AGEM"): {"k_avg": (0.89, 0.06), "bwt": (-0.13, 0.10)},
    ("virtual", "ARF"): {"k_avg": (0.40, 0.09), "bwt": (-0.83, 0.14)},
    ("virtual", "ER"): {"k_avg": (0.94, 0.02), "bwt": (-0.04, 0.02)},
    ("virtual", "Naive"): {"k_avg": (0.46, 0.09), "bwt": (-0.77, 0.14)},
    ("real", "AGEM"): {"k_avg": (0.24, 0.01), "bwt": (-0.99, 0.05)},
    ("real", "ARF"): {"k_avg": (0.24, 0.00), "bwt": (-1.06, 0.00)},
    ("real", "ER"): {"k_avg": (0.27, 0.02), "bwt": (-0.85, 0.08)},
    ("real", "Naive"): {"k_avg": (0.24, 0.01), "bwt": (-1.00, 0.04)},
}

# A mean agrees with theirs if it is within their standard deviation plus this.
SLACK = 0.03

_LEAD = "adaptation minus Naive's"
_BWT = "BWT"

# Each hypothesis claims that some quantities lie below a limit.
_HYPOTHESES = {
    "H1": (
        "Guarding against forgetting slows adaptation",
        [("virtual", "ER", _LEAD, 0.0), ("virtual", "AGEM", _LEAD, 0.0)],
    ),
    "H2": (
        "Stream learners forget under both drifts",
        [("virtual", "ARF", _BWT, -0.1), ("real", "ARF", _BWT, -0.1)],
    ),
    "H3": (
        "Replay and projection cannot prevent forgetting under real drift",
        [("real", "ER", _BWT, -0.1), ("real", "AGEM", _BWT, -0.1)],
    ),
    "H4": (
        "They do not help to learn the new concept under real drift",
        [("real", "ER", _LEAD, 0.01), ("real", "AGEM", _LEAD, 0.01)],
    ),
}


@dataclass(frozen=True)
class Evidence:
    """A quantity's mean over runs, with its 95% confidence interval."""

    scenario: str
    learner: str
    quantity: str
    limit: float
    runs: int
    mean: float
    low: float
    high: float

    @property
    def finding(self) -> str:
        if self.runs < 2:
            return "not tested"
        return (
            "holds" if self.high < self.limit else "fails" if self.low > self.limit else "unclear"
        )


@dataclass(frozen=True)
class Hypothesis:
    name: str
    claim: str
    evidence: list[Evidence]

    @property
    def verdict(self) -> str:
        findings = {evidence.finding for evidence in self.evidence}
        if "not tested" in findings:
            return "not tested"
        if findings == {"holds"}:
            return "supported"
        if "holds" in findings:
            return "partly supported"
        return "contradicted" if "fails" in findings else "inconclusive"


def published(scenario: str, learner: str) -> dict[str, tuple[float, float]] | None:
    """Their scores for a learner, if its spec is a bare name of theirs."""
    return PUBLISHED.get((scenario, paper_name(learner)))


def paper_name(spec: str) -> str:
    bare = "".join(spec.split()).removesuffix("()").lower()
    return next((name for name in LEARNERS if name.lower() == bare), spec)


def is_ours(spec: str) -> bool:
    return spec.partition("(")[0].strip().lower() == OURS.lower()


def hypotheses(study: StudyScores[RunScores]) -> list[Hypothesis]:
    return [
        Hypothesis(name, claim, [_evidence(study, *test) for test in tests])
        for name, (claim, tests) in _HYPOTHESES.items()
    ]


def _evidence(
    study: StudyScores[RunScores], scenario: str, learner: str, quantity: str, limit: float
) -> Evidence:
    values = _by_seed(study, scenario, learner, quantity)
    if quantity == _LEAD:
        naive = _by_seed(study, scenario, "Naive", quantity)
        values = {seed: value - naive[seed] for seed, value in values.items() if seed in naive}
    found = interval(pd.Series(values, dtype=float))
    return Evidence(scenario, learner, quantity, limit, int(found.pop("samples")), **found)


def _by_seed(
    study: StudyScores[RunScores], scenario: str, learner: str, quantity: str
) -> dict[int, float]:
    # Adaptation is the prequential kappa of the segments that follow a drift.
    return {
        result.seed: result.bwt if quantity == _BWT else mean(result.segments()["kappa"][1:])
        for result in study.results
        if result.scenario == scenario and paper_name(result.learner) == learner
    }
