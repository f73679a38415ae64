"""The table in docs/labels.md: what late and missing labels cost, and what self-training returns.

    python benchmarks/labels.py --jobs 2

The stream is the mixed scenario, with the first 4,000 rows of each segment. Learners have their
defaults and no signals. Scores are means over seeds 0 to 9; the delay is the same for all rows.
"""

import argparse
import warnings
from dataclasses import replace

import scl_moa as scl

ROWS = 4000
PLAIN = ("ARF", "ER", "FastSlow")
SPECS = [spec for name in PLAIN for spec in (name, f"SelfTraining(learner={name})")]


def shortened(seed):
    whole = scl.scenarios.mixed_drift(seed)
    return replace(whole, segments=[replace(s, rows=s.rows[:ROWS]) for s in whole.segments])


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--jobs", type=int, default=1)
    options = vars(parser.parse_args()) | {"signals": "none", "progress": False}
    warnings.simplefilter("ignore", scl.ScoreWarning)
    print("Prequential kappa, and in brackets K_avg")
    print("| Labels | Delay |", *(f"{name} | Self-trained |" for name in PLAIN))
    print("|---" * (2 + len(SPECS)) + "|")
    for share in (1, 0.1, 0.01):
        for delay in (0, 100, 1000):
            table = scl.compare(SPECS, shortened, labelled=share, delay=delay, **options).table()
            cells = (f"{r.prequential_kappa:z.2f} ({r.k_avg:z.2f}) |" for r in table.itertuples())
            print(f"| {share:.0%} | {delay:,} |", *cells, flush=True)


if __name__ == "__main__":
    main()
