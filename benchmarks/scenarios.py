"""The results and the figure in docs/scenarios.md, and the users in docs/protocols.md.

    python benchmarks/scenarios.py tune MNIST_FOLDER --seed 100 --runs 2
    python benchmarks/scenarios.py cnn MNIST_FOLDER
    python benchmarks/scenarios.py fashion FEATURES.npz
    python benchmarks/scenarios.py built-in
    python benchmarks/scenarios.py users
    python benchmarks/scenarios.py kinds [MNIST_FOLDER]
    python benchmarks/scenarios.py figure docs/scenario.png

Scores are means and sample standard deviations over seeds 0 to 9. The CNN's learning rate is the
only setting that is tuned: each learner gets the one with its best final accuracy in `tune`, which
holds out training digits and never sees a test digit. Prequential kappa breaks a tie.
"""

import argparse
from collections import Counter
from functools import partial

import numpy as np
import pandas as pd
from networks import small_cnn

import scl_moa as scl
from scl_moa import scenarios
from scl_moa.report.text import columns

LEARNERS = ["AGEM", "ARF", "ER", "Naive"]
TRIED_RATES = (0.001, 0.003, 0.01, 0.03)
RATES = {"AGEM": 0.03, "ER": 0.003, "Naive": 0.003}


def with_cnn(name, rate):
    return partial(getattr(scl.learners, name), model=small_cnn, learning_rate=rate)


def tune(folder, **options):
    digits = scenarios.idx_images(folder)

    def validation(seed):
        """The scenario, with the last sixth of each segment in place of the test digits."""
        segments, held_out = [], {}
        for segment in scenarios.split_classes(digits, seed=seed).segments:
            x, y = segment.rows.x.reshape(-1, *digits.layout.shape), segment.rows.y.astype(int)
            cut = len(y) * 5 // 6
            segments.append((segment.concept, x[:cut], y[:cut]))
            held_out[segment.concept] = x[cut:], y[cut:]
        return scenarios.from_segments(segments, held_out, name="validation")

    learners = {f"{name} {rate}": with_cnn(name, rate) for name in RATES for rate in TRIED_RATES}
    return table(scl.compare(learners, validation, signals="boundaries", **options))


def cnn(folder, **options):
    digits = scenarios.idx_images(folder)
    learners = {name: with_cnn(name, rate) for name, rate in RATES.items()}
    scenario = lambda seed: scenarios.split_classes(digits, seed=seed)  # noqa: E731
    return table(scl.compare(learners, scenario, **options))


def fashion(features, **options):
    drifts = [
        partial(f, features=features) for f in (scenarios.virtual_drift, scenarios.real_drift)
    ]
    return table(scl.compare(LEARNERS, drifts, **options))


def built_in(_, **options):
    return table(scl.compare(LEARNERS, ["recurring", "mixed"], **options))


def users(_, **options):
    study = scl.compare(["ARF", "ER", "HoeffdingTree", "Naive"], "personalisation", **options)
    scores = ["prequential", "on_leaving", "final"]
    lines = [["learner", *scores]]
    for name, results in study.groups()["personalisation"].items():
        means = pd.DataFrame([result.users("accuracy").mean() for result in results])
        lines.append([name, *(f"{means[s].mean():.3f} ± {means[s].std():.3f}" for s in scores)])
    return columns(lines)


def table(study):
    runs = study.runs()
    runs["final accuracy"] = [result.scores("accuracy")["final"] for result in study.results]
    scores = ["prequential_kappa", "k_avg", "bwt", "final accuracy"]
    lines = [["scenario", "learner", *scores]]
    for keys, group in runs.groupby(["scenario", "learner"], sort=False):
        lines.append([*keys, *(f"{group[s].mean():.3f} ± {group[s].std():.3f}" for s in scores)])
    return columns(lines)


def wave(seed):
    """Points of the unit square, labelled by their side of a wavy line."""
    x = np.random.default_rng(seed).random((40_000, 2))
    return scenarios.labelled((x, x[:, 1] > 0.5 + 0.2 * np.sin(12 * x[:, 0])), seed=seed)


def kinds(folder, runs, seed, **_):
    """How often describe() gives each kind of drift the name that it was built to have."""
    sources = {"wave": wave, "MNIST features": lambda seed: scenarios.mnist_features()}
    if folder:
        sources["MNIST pixels"] = lambda seed: scenarios.idx_images(folder)
    lines = [["data", "built", "named", "shift", "contradicted"]]
    for title, source in sources.items():
        found = {}
        for run in range(seed, seed + runs):
            data = source(run)
            west, east = data.regions(2, seed=run)
            pairs = {
                "none": [data, data],
                "real, 0.1": [data, data.contradict(0.1, seed=run)],
                "real, 0.3": [data, data.contradict(0.3, seed=run)],
                "zoom-in": [data, data.zoom(0.2, seed=run)],
                "pure expansionary": [west, east],
                "mixed expansionary": [west, data],
                "virtual and real": [west, west.contradict(0.5, seed=run) | east],
            }
            for built, pair in pairs.items():
                scenario = scenarios.schedule(pair, rows=2000, held_out=100, seed=run)
                found.setdefault(built, []).append(scenario.describe().loc[1])
        for built, drifts in found.items():
            named = ", ".join(f"{k} {n}" for k, n in Counter(d["kind"] for d in drifts).items())
            means = (f"{np.mean([d[s] for d in drifts]):.2f}" for s in ("shift", "contradicted"))
            lines.append([title, built, named, *means])
    return columns(lines)


def figure(path, **_):
    data = wave(0)
    west, east = data.regions(2)
    concepts = [west, west.zoom(0.3), east, data, data.contradict(0.25), west]
    scenario = scenarios.with_gradual_drifts(scenarios.schedule(concepts, rows=2000), 600)
    scenario.plot().savefig(path, dpi=100)
    return scenario.describe().round(2).to_string()


if __name__ == "__main__":
    functions = tune, cnn, fashion, built_in, users, kinds, figure
    jobs = {f.__name__.replace("_", "-"): f for f in functions}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("what", choices=jobs)
    parser.add_argument("path", nargs="?")
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1)
    given = parser.parse_args()
    print(jobs[given.what](given.path, runs=given.runs, seed=given.seed, jobs=given.jobs))
