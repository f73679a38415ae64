"""The results in docs/scenarios.md.

    python benchmarks/scenarios.py cnn MNIST_FOLDER
    python benchmarks/scenarios.py fashion FEATURES.npz
    python benchmarks/scenarios.py figure docs/scenario.png
"""

import argparse
from functools import partial

from torch import nn

import scl_moa as scl
from scl_moa import scenarios
from scl_moa.report.text import columns


def cnn(schema):
    return nn.Sequential(
        nn.Conv2d(1, 8, 5, stride=2),
        nn.ReLU(),
        nn.Conv2d(8, 16, 3, stride=2),
        nn.ReLU(),
        nn.Flatten(),
        nn.Linear(16 * 5 * 5, schema.get_num_classes()),
    )


def class_incremental(folder, **options):
    digits = scenarios.idx_images(folder)
    learners = {
        name: partial(getattr(scl.learners, name), model=cnn, learning_rate=0.01)
        for name in ("AGEM", "ER", "Naive")
    }
    return scl.compare(learners, lambda seed: scenarios.split_classes(digits, seed=seed), **options)


def fashion(features, **options):
    drifts = [partial(f, features=features) for f in (scenarios.virtual_drift, scenarios.real_drift)]
    return scl.compare(["AGEM", "ARF", "ER", "Naive"], drifts, **options)


def figure(path):
    import numpy as np

    x = np.random.default_rng(0).random((30_000, 2))
    data = scenarios.labelled((x, x[:, 1] > 0.5 + 0.2 * np.sin(12 * x[:, 0])))
    west, east = data.regions(2)
    concepts = [west, west.zoom(0.3), east, west | east, data.contradict(0.25), west]
    scenario = scenarios.schedule(concepts, rows=[2000, 1000, 2000, 2000, 2000, 2000])
    scenario = scenarios.with_blips(scenarios.gradual(scenario, 600), 3, 30)
    print(scenario.describe().round(2).to_string())
    scenario.plot().savefig(path, dpi=100)


def table(study):
    """Means and sample standard deviations over the runs."""
    runs = study.runs()
    runs["final accuracy"] = [result.scores("accuracy")["final"] for result in study.results]
    scores = ["prequential_kappa", "k_avg", "bwt", "final accuracy"]
    lines = [["scenario", "learner", *scores]]
    for keys, group in runs.groupby(["scenario", "learner"], sort=False):
        lines.append([*keys, *(f"{group[s].mean():.3f} ± {group[s].std():.3f}" for s in scores)])
    return columns(lines)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("what", choices=["cnn", "fashion", "figure"])
    parser.add_argument("path")
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1)
    given = parser.parse_args()
    if given.what == "figure":
        figure(given.path)
    else:
        run = class_incremental if given.what == "cnn" else fashion
        print(table(run(given.path, runs=given.runs, seed=given.seed, jobs=given.jobs)))
