"""ER with epochs against Avalanche's Replay, for docs/protocols.md.

    make .venv-peers/installed
    python benchmarks/offline.py FASHION_MNIST_FOLDER --peers .venv-peers/bin/python

The split is class-incremental Fashion-MNIST: five tasks of two classes, in the order 0 to 9. A seed
draws 2,000 training images for each task, and both libraries get those. All 10,000 test images are
held out. Both have the settings below, which are not tuned, and a class-balanced memory.
Avalanche renews that after each task, as ER does with memory_every="segment". ER's default, which
renews it after each batch, is another method, and is shown beside the two.

The rule: over seeds 0 to 9, the means of the final accuracy differ by no more than the sample
standard deviation of Avalanche's. The class order is fixed, so it does not widen that spread.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import torch
from networks import small_cnn

TASKS, ROWS, EPOCHS, BATCH, MEMORY, RATE, MOMENTUM = 5, 2000, 4, 32, 500, 0.01, 0.9


def split(images, seed):
    import scl_moa as scl

    tasks = [images.only(2 * task, 2 * task + 1) for task in range(TASKS)]
    return scl.scenarios.schedule(tasks, rows=ROWS, signals="boundaries", seed=seed)


def ours(scenario, memory_every):
    """Each task's accuracy after each task."""
    import scl_moa as scl

    learner = partial(
        scl.learners.ER,
        model=small_cnn,
        memory_size=MEMORY,
        memory_every=memory_every,
        replay_size=BATCH,
        learning_rate=RATE,
        momentum=MOMENTUM,
    )
    result = scl.evaluate(learner, scenario, epochs=EPOCHS, batch_size=BATCH, progress=False)
    return result.matrix("accuracy").to_numpy()


def theirs(scenario, peer):
    parts = [s.rows for s in scenario.segments] + [c.held_out for c in scenario.concepts]
    arrays = [a for rows in parts for a in (rows.x.reshape(-1, 1, 28, 28), rows.y.astype(int))]
    with tempfile.TemporaryDirectory() as folder:
        np.savez(path := Path(folder, "rows.npz"), *arrays)
        print(scenario.seed, path, file=peer.stdin, flush=True)
        return json.loads(next(line for line in peer.stdout if line.startswith("[[")))


def avalanche(seed, path):
    """The same as `ours`, in the peers' environment."""
    from avalanche.benchmarks import benchmark_from_datasets
    from avalanche.benchmarks.utils import _make_taskaware_classification_dataset as wrap
    from avalanche.training import Naive, plugins
    from avalanche.training.determinism.rng_manager import RNGManager
    from avalanche.training.storage_policy import ClassBalancedBuffer

    with np.load(path) as file:
        arrays = [torch.from_numpy(array) for array in file.values()]
    parts = list(zip(arrays[::2], arrays[1::2], strict=True))
    tasks = [
        wrap(torch.utils.data.TensorDataset(x, y), targets=y.tolist(), task_labels=0)
        for x, y in parts[:TASKS]
    ]
    RNGManager.set_random_seeds(int(seed))
    network = small_cnn()
    strategy = Naive(
        model=network,
        optimizer=torch.optim.SGD(network.parameters(), RATE, MOMENTUM),
        criterion=torch.nn.CrossEntropyLoss(),
        train_mb_size=BATCH,
        train_epochs=EPOCHS,
        plugins=[plugins.ReplayPlugin(MEMORY, storage_policy=ClassBalancedBuffer(MEMORY))],
        evaluator=plugins.EvaluationPlugin(loggers=[]),
    )
    matrix = []
    for task in benchmark_from_datasets(train=tasks).train_stream:
        strategy.train(task)
        with torch.no_grad():
            matrix.append([(network(x).argmax(1) == y).numpy().mean() for x, y in parts[TASKS:]])
    return matrix


def scores(matrix):
    seen = [np.mean(row[: task + 1]) for task, row in enumerate(matrix)]
    return 100 * seen[-1], 100 * np.mean(seen)


def main(folder, peers, seed, runs):
    import scl_moa as scl

    images, found = scl.scenarios.idx_images(folder), {"Avalanche": [], "segment": [], "batch": []}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([peers, "-Wignore", __file__, "--as-peer"], **pipes) as peer:
        for run in range(seed, seed + runs):
            scenario = split(images, run)
            found["Avalanche"].append(scores(theirs(scenario, peer)))
            for every in ("segment", "batch"):
                found[every].append(scores(ours(scenario, every)))
            print(run, {name: f"{own[-1][0]:.2f}" for name, own in found.items()}, file=sys.stderr)
    print("| Learner | Final accuracy | Average incremental accuracy |\n|---|---|---|")
    for name, own in found.items():
        cells = (f"{column.mean():.1f} ± {column.std(ddof=1):.1f}" for column in np.transpose(own))
        print(f"| {name} | {' | '.join(cells)} |")
    own, other = (np.transpose(found[name])[0] for name in ("segment", "Avalanche"))
    gap, spread = own.mean() - other.mean(), other.std(ddof=1)
    verdict = "met" if abs(gap) <= spread else "not met"
    print(f"\nThe difference is {gap:+.2f}, and the spread {spread:.2f}: the rule is {verdict}.")


if __name__ == "__main__":
    if sys.argv[1:] == ["--as-peer"]:
        torch.set_num_threads(1)
        for line in sys.stdin:
            print(json.dumps(avalanche(*line.rstrip("\n").split(" ", 1))), flush=True)
        sys.exit()
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder")
    parser.add_argument("--peers", required=True, help="the Python that has Avalanche")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--runs", type=int, default=10)
    main(**vars(parser.parse_args()))
