"""What a saved Stacked still knows, for docs/stacked.md.

    python benchmarks/stacked.py electricity.csv.gz

Each model is saved and loaded, and then gets no label.
"""

import argparse
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from findings import report
from sklearn.metrics import cohen_kappa_score

import scl_moa as scl

AHEAD = 2000


def reloaded(model):
    with tempfile.TemporaryDirectory() as folder:
        model.save(Path(folder, "model"))
        return scl.load_model(Path(folder, "model"))


def old_concepts():
    """Each concept's held-out rows, one call of `predict` for each."""
    scenario = scl.scenarios.virtual_drift(seed=0)
    result = scl.evaluate("Stacked", scenario, signals="none", progress=False)
    model = reloaded(result.model)
    for concept, said in zip(scenario.concepts, result.matrix().iloc[-1], strict=True):
        rows = concept.held_out
        answers = [model.labels.index(model.predict(row)) for row in rows.x]
        kappa = cohen_kappa_score(rows.y, answers)
        what = f"{concept.name}: kappa, less the checkpoint's"
        yield what, f"{kappa:.3f}, {said:.3f}", kappa - said, "at least 0", kappa >= said - 1e-9


def without_labels(path, spec):
    """Kappa on the rows that follow each of the first four fifths of a stream."""
    frame, labels, answers = pd.read_csv(path), [], []
    for end in np.arange(1, 5) * len(frame) // 5:
        scenario = scl.scenarios.from_data(frame[:end], "target", holdout="none")
        model = reloaded(scl.evaluate(spec, scenario, progress=False).model)
        labels += list(frame["target"][end:][:AHEAD])
        answers += list(model.predict(frame[end:][:AHEAD]))
    return cohen_kappa_score(labels, answers)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("stream", type=Path, help="a file whose labels are in 'target'")
    stream = parser.parse_args().stream
    warnings.simplefilter("ignore", scl.ScoreWarning)
    for spec in ("Stacked", "ARF"):
        print(f"{spec}: kappa {without_labels(stream, spec):.3f} on the next {AHEAD} rows")
    report(list(old_concepts()), digits=3)
