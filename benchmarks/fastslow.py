"""The results in docs/fastslow.md.

    python benchmarks/fastslow.py targets --fashion FEATURES.npz --weather weather.csv
    python benchmarks/fastslow.py ablation
    python benchmarks/fastslow.py compare --learner SPEC --learner SPEC --stream real --stream SEA

No learner gets signals, and every run has a probe of 20 rows. Scores are means over seeds 0 to 9.
With --tune the seeds start at 100, the last sixth of the training images stands in for the test
images, and only the first third of each file is read. Settings are chosen on those runs alone.

The generators run as ABCABCABC, 3,000 rows a visit. Their `errors` are those in the 500 rows after
each of the six returns, as a mean per return. The oracle is one ARF per concept, told which.
"""

import argparse
import tempfile
import warnings
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from findings import report

import scl_moa as scl
from scl_moa import scenarios
from scl_moa.data.features.embedding import MNIST, load_embedding
from scl_moa.report.text import columns

PROBE, VISIT, AFTER_RETURN = 20, 3000, 500
GENERATORS = {
    "SEA": "SEAGenerator -f",
    "Agrawal": "AgrawalGenerator -f",
    "STAGGER": "STAGGERGenerator -f",
    "RandomTree": "RandomTreeGenerator -r",
}
RIVALS = ("ARF", "ER", "AGEM")
VARIANTS = [
    "FastSlow(territory=False)",
    "FastSlow(eras=False)",
    "FastSlow(emphasis=1)",
    "FastSlow(head_start=False)",
    "FastSlow(budget=1)",
    "FastSlow(fast=moa:functions.MajorityClass)",
    "MemoryForest",
    "ConceptPool",
    "FastSlow(slow=ER)",
]


def recurring(name, seed):
    commands = [f"generators.{GENERATORS[name]} {number}" for number in (1, 2, 3)]
    return scenarios.from_generators(commands, order=[0, 1, 2] * 3, rows=VISIT, seed=seed)


def no_drift(seed):
    return scenarios.from_generators(["generators.SEAGenerator"], rows=100_000, seed=seed)


def validation(features, folder):
    """A file of features whose held-out rows come from the training part."""
    data = load_embedding(features)
    cut, path = len(data.train_y) * 5 // 6, Path(folder, Path(features).name)
    x, y = data.train_x, data.train_y
    with path.open("wb") as file:
        replace(data, train_x=x[:cut], train_y=y[:cut], test_x=x[cut:], test_y=y[cut:]).write(file)
    return path


def from_file(path, tune):
    rows = len(pd.read_csv(path, usecols=[0])) // 3 if tune else None
    return scenarios.open_data(path, max_rows=rows)


def streams(given, folder):
    mnist = validation(MNIST, folder) if given.tune else MNIST
    found = {
        "virtual": partial(scenarios.virtual_drift, features=mnist),
        "real": partial(scenarios.real_drift, features=mnist),
        "mixed": partial(scenarios.mixed_drift, features=mnist),
        **{name: partial(recurring, name) for name in GENERATORS},
        "no drift": no_drift,
    }
    if given.fashion:
        fashion = validation(given.fashion, folder) if given.tune else given.fashion
        found["Fashion virtual"] = partial(scenarios.virtual_drift, features=fashion)
        found["Fashion real"] = partial(scenarios.real_drift, features=fashion)
    if given.weather:
        found["weather"] = from_file(given.weather, given.tune)
    found |= {Path(path).stem: from_file(path, given.tune) for path in given.file}
    return found


def return_errors(wrong):
    return np.mean([wrong[visit * VISIT :][:AFTER_RETURN].sum() for visit in range(3, 9)])


def mistakes(result):
    kept = result.predictions()
    return (kept["label"] != kept["prediction"]).to_numpy()


def oracle_errors(scenario):
    wrong = np.zeros((9, VISIT), bool)
    for concept in range(3):
        own = replace(scenario, segments=scenario.segments[concept::3])
        result = scl.evaluate("ARF", own, keep_predictions=True, progress=False)
        wrong[concept::3] = mistakes(result).reshape(3, VISIT)
    return return_errors(wrong.ravel())


def scores(result, name):
    kinds = result.events()["kind"]
    return {
        "prequential": result.prequential_kappa,
        "K_avg": result.k_avg,
        "BWT": result.bwt,
        "recall": result.recall_k_avg,
        "recall BWT": result.recall_bwt,
        "1-NN": result.recall_floors["nearest_neighbour"],
        "untrained": result.recall_floors["untrained"],
        "errors": return_errors(mistakes(result)) if name in GENERATORS else np.nan,
        "concepts": (kinds == "start").sum() if len(kinds) else np.nan,
    }


def measure(name, stream, learners, given):
    """Each learner's mean scores, which are printed too."""
    study = scl.compare(
        learners,
        stream,
        runs=given.runs,
        seed=100 if given.tune else 0,
        jobs=given.jobs,
        signals="none",
        probe=PROBE,
        keep_predictions=name in GENERATORS,
        progress=False,
    )
    runs = pd.DataFrame(
        [scores(r, name) for r in study.results], [r.learner for r in study.results]
    )
    means = runs.groupby(level=0, sort=False).mean()
    print(f"{name}\n{columns(as_lines(means))}\n", flush=True)
    return means


def as_lines(means):
    cells = means.map(lambda value: "" if np.isnan(value) else f"{value:z.3f}")
    return [["", *cells.columns], *([learner, *row] for learner, row in cells.iterrows())]


def at_least(what, value, target):
    return what, "", value, f"at least {target:.3f}", value >= target


def targets(found, given):
    remembering = [name for name in found if name == "mixed" or name.startswith("Fashion")]
    means = {
        name: measure(name, stream, ["FastSlow", *RIVALS[: 3 if name in remembering else 1]], given)
        for name, stream in found.items()
    }
    ours = {name: table.loc["FastSlow"] for name, table in means.items()}
    checks = [
        at_least("virtual: K_avg", ours["virtual"]["K_avg"], 0.94),
        at_least("virtual: prequential", ours["virtual"]["prequential"], 0.96),
        at_least("real: prequential", ours["real"]["prequential"], 0.95),
        at_least("real: recall", ours["real"]["recall"], 0.92),
        at_least("real: recall BWT", ours["real"]["recall BWT"], -0.03),
    ]
    for name in (name for name in means if name not in ("virtual", "real")):
        own, rivals = ours[name], means[name].drop("FastSlow").max()
        slack = 0.01 if name in GENERATORS else 0.02
        floor = rivals["prequential"] - slack
        checks.append(at_least(f"{name}: prequential", own["prequential"], floor))
        if name in remembering:
            floor = max(rivals["recall"], own["1-NN"], own["untrained"])
            checks.append(at_least(f"{name}: recall", own["recall"], floor))

    seeds = range(100 * given.tune, 100 * given.tune + given.runs)
    oracle = {name: np.mean([oracle_errors(found[name](s)) for s in seeds]) for name in GENERATORS}
    print("The oracle's errors:", ", ".join(f"{name} {n:.1f}" for name, n in oracle.items()), "\n")
    own, forest = (sum(means[n]["errors"][who] for n in GENERATORS) for who in ("FastSlow", "ARF"))
    closed = (forest - own) / (forest - sum(oracle.values()))
    checks.append(at_least("returns: share of the gap closed", closed, 0.5))
    concepts = ours["no drift"]["concepts"]
    checks.append(("no drift: concepts", "", concepts, "1", concepts == 1))
    report(checks, digits=3)


def ablation(found, given):
    """One stream of each kind of drift. FastSlow's own scores on them are among the targets."""
    for name in given.stream or ("virtual", "Agrawal"):
        measure(name, found[name], VARIANTS, given)


def compare(found, given):
    for name in given.stream or found:
        measure(name, found[name], given.learner or ["FastSlow", "ARF"], given)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    jobs = {job.__name__: job for job in (targets, ablation, compare)}
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--fashion", help="Fashion-MNIST's features, from scl-moa embed")
    parser.add_argument("--weather", help="the weather stream of Elwell and Polikar, as CSV")
    parser.add_argument("--file", action="append", default=[], help="any other stream, as CSV")
    parser.add_argument("--learner", action="append")
    parser.add_argument("--stream", action="append")
    parser.add_argument("--tune", action="store_true")
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--jobs", type=int, default=1)
    given = parser.parse_args()
    warnings.simplefilter("ignore", scl.ScoreWarning)
    with tempfile.TemporaryDirectory() as folder:
        jobs[given.job](streams(given, folder), given)
