"""Three questions on real streams, each as one command, against a computation without scl_moa.

    python benchmarks/real_streams.py FOLDER [flights] [pm25] [headlines]

The folder has the streams as NAME.csv.gz. It exits with status 1 if a score differs.
"""

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import real_streams_by_hand as by_hand
from findings import report

BOOSTER = "Refit(learner=sklearn.ensemble:HistGradientBoosting{}, window=5000, every=500)"

# The options, and the learners by the names that they have in `by_hand`.
QUESTIONS = {
    "flights": (
        "--time time --label-time landed --rank-by pr_auc --learner FastSlow",
        {"booster": BOOSTER.format("Classifier"), "forest": "river.forest:ARFClassifier"},
    ),
    "pm25": (
        "--task regression --time time --calendar --lags 24h,48h,7d --delay 24h --learner ER",
        {"booster": BOOSTER.format("Regressor")},
    ),
    "headlines": (
        "--text text --learner moa:bayes.NaiveBayesMultinomial",
        {"bayes": "river.naive_bayes:ComplementNB"},
    ),
}
# The two areas come from histograms.
TOLERANCES = {"pr_auc": 0.002, "roc_auc": 0.002}
ROUNDING = 1e-9


def scores_of(path, options, learners):
    """Shows the command's output, and gives the scores of its learners and baselines."""
    arguments = ["evaluate", str(path), "--holdout", "none", *options.split()]
    arguments += [word for spec in learners.values() for word in ("--learner", spec)]
    print("$ scl-moa", shlex.join(arguments), flush=True)
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "scl_moa", *arguments, "--jobs=1", "--out", folder]
        subprocess.run(command, check=True)
        stored = subprocess.run([*command, "--json"], check=True, capture_output=True).stdout
    runs = {run["learner"]: run for run in json.loads(stored)["runs"]}
    found = {name: runs[spec] for name, spec in learners.items()}
    return found | next(iter(runs.values()))["baselines"]


def measure(folder, streams):
    for stream in streams:
        path = folder / f"{stream}.csv.gz"
        ours = scores_of(path, *QUESTIONS[stream])
        for name, scores in getattr(by_hand, stream)(path).items():
            for score, expected in scores.items():
                found, most = ours[name][f"pooled_{score}"], TOLERANCES.get(score, ROUNDING)
                detail, gap = f"{found:.6f} / {expected:.6f}", abs(found / expected - 1)
                what = f"{stream}, {name}, {score}: ours / by hand"
                yield what, detail, found / expected, f"1 ± {most:g}", gap <= most


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("streams", nargs="*", help=f"By default, {', '.join(QUESTIONS)}.")
    given = parser.parse_args()
    if unknown := set(given.streams) - set(QUESTIONS):
        parser.error(f"There is no question on {min(unknown)}. Choose from {', '.join(QUESTIONS)}.")
    report(measure(given.folder, given.streams or QUESTIONS), digits=6)
