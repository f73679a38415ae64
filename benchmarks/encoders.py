"""The figures of docs/encoders.md.

    python benchmarks/encoders.py images --fashion FOLDER
    python benchmarks/encoders.py rows --fashion FOLDER
    python benchmarks/encoders.py text --streams FOLDER --runs 1
    python benchmarks/encoders.py speed --fashion FOLDER --streams FOLDER --runs 3
    python benchmarks/encoders.py memory --fashion FOLDER

`images` writes the first 2,500 training and 1,000 test images of Fashion-MNIST as PNG files, and
streams DINOv2-small's features of them in five concepts of two classes. The score is the accuracy
on all test images after the last concept, as a mean over seeds 0 to 9. With --tune the seeds start
at 100, and the last 1,000 of those training images stand in for the test images.

`rows` scores the same after only the first 200, 400 and 800 training images, around the 384
features.

`text` is test-then-train over the first 4,000 rows, with labels at once, scored by pooled kappa.
As in the league, the page gives seed 0: --runs 1. More runs repeat only RanPAC.
"""

import argparse
import resource
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import torch
from findings import report
from PIL import Image

import scl_moa as scl
from scl_moa.data.readers.idx import read_parts
from scl_moa.scenarios import from_data, labelled, split_classes

DINO, MINILM = "facebook/dinov2-small", "sentence-transformers/all-MiniLM-L6-v2"
TRAIN, TEST = 2500, 1000
BATCH = 32
TEXT_ROWS = 4000
# Multinomial naive Bayes needs counts, and SLDA is too slow for 4,096 words.
TEXT_LEARNERS = {
    MINILM: ("Stacked", "NCM", "SLDA", "RanPAC"),
    None: ("Stacked", "moa:bayes.NaiveBayesMultinomial", "NCM", "RanPAC"),
}


def manifests(fashion, folder, sizes):
    """The first images of each part as files, and a frame of their paths and labels."""
    for part, (images, labels), size in zip("ab", read_parts(fashion), sizes, strict=True):
        paths = [str(Path(folder, f"{part}{row}.png")) for row in range(size)]
        for image, path in zip(images, paths, strict=False):
            Image.fromarray(image).save(path)
        yield pd.DataFrame({"path": paths, "label": labels[:size]})


def fashion(given, folder, rows=None):
    train, test = manifests(given.fashion, folder, (TRAIN, TEST))
    if given.tune:
        train, test = train[:-TEST], train[-TEST:]
    return labelled(train[:rows], image="path", test=test).features(DINO, batch_size=BATCH)


def final_accuracy(spec, data, seed):
    result = scl.evaluate(spec, split_classes(data, seed=seed), progress=False)
    rows = result.held_out_counts().sum(axis=1).to_numpy()
    return 100 * np.average(result.matrix("accuracy").iloc[-1], weights=rows)


def images(given, folder):
    data, lines = fashion(given, folder), []
    for spec in given.learner or ("ER", "NCM", "SLDA", "RanPAC"):
        for seed in range(100 * given.tune, 100 * given.tune + given.runs):
            start = time.process_time()
            lines.append((spec, final_accuracy(spec, data, seed), time.process_time() - start))
    runs = pd.DataFrame(lines, columns=["learner", "accuracy", "CPU seconds"])
    print(runs.groupby("learner", sort=False).agg(["mean", "std"]).round(1))
    best = runs.groupby("learner")["accuracy"].mean().max()
    report([("The best learner's accuracy", "", best, "at least 84", best >= 84)], digits=1)


def rows(given, folder):
    """These learners draw nothing, and end the same in any order of the rows."""
    for count in 200, 400, 800:
        data = fashion(given, folder, count)
        for spec in given.learner or ("NCM", "SLDA", "SLDA(shrinkage=0.0001)"):
            print(count, spec, f"{final_accuracy(spec, data, 100 * given.tune):.1f}", flush=True)


def text(given, folder):
    for name in "headlines", "airline":
        for encoder, specs in TEXT_LEARNERS.items():
            options = {"text": "text", "ignore": "time", "encoder": encoder, "holdout": "none"}
            scenario = from_data(
                given.streams / f"{name}.csv.gz", "target", max_rows=TEXT_ROWS, **options
            )
            for spec in given.learner or specs:
                seeds = range(given.runs if spec.startswith("RanPAC") else 1)
                results = (scl.evaluate(spec, scenario, seed=s, progress=False) for s in seeds)
                kappa = np.mean([result.prequential(pooled=True)["kappa"] for result in results])
                print(name, encoder or "hashed", spec, f"{kappa:.3f}", flush=True)


def speed(given, folder):
    """With an empty cache and a loaded model, in turns; the least CPU time of each counts."""
    from sentence_transformers import SentenceTransformer
    from transformers import AutoImageProcessor, AutoModel

    dino, processor = AutoModel.from_pretrained(DINO), AutoImageProcessor.from_pretrained(DINO)
    minilm = SentenceTransformer(MINILM, device="cpu")
    photos, _ = manifests(given.fashion, folder, (2 * BATCH, 0))
    messages = pd.read_csv(given.streams / "airline.csv.gz")[:2048].drop_duplicates("text")

    @torch.inference_mode()
    def their_images():
        for start in range(0, len(photos), BATCH):
            batch = [Image.open(path).convert("RGB") for path in photos.path[start : start + BATCH]]
            dino(**processor(batch, return_tensors="pt")).pooler_output.numpy()

    def their_texts():
        minilm.encode(messages.text.tolist(), batch_size=BATCH)

    findings = []
    for name, data, rows, theirs in (
        (DINO, labelled(photos, image="path"), len(photos), their_images),
        (MINILM, labelled(messages[["text", "target"]], text="text"), len(messages), their_texts),
    ):

        def ours(name=name, data=data):
            data.features(name, batch_size=BATCH, cache=tempfile.mkdtemp(dir=folder))

        times = np.min([[seconds(ours), seconds(theirs)] for _ in range(given.runs)], axis=0)
        print(f"{name}: {rows / times[0]:.1f} a second, and {rows / times[1]:.1f} in their loop")
        ratio = times[0] / times[1]
        findings.append((f"{name}: our time over theirs", "", ratio, "at most 1.1", ratio <= 1.1))
    report(findings, digits=3)


def seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def memory(given, folder):
    """A tiny network, so that many images take little time. Decoded, each takes 200 kB."""
    from transformers import ViTConfig, ViTImageProcessorPil, ViTModel

    tiny = Path(folder, "tiny")
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1}
    ViTModel(ViTConfig(image_size=32, intermediate_size=16, **sizes)).save_pretrained(tiny)
    ViTImageProcessorPil(size={"height": 32, "width": 32}).save_pretrained(tiny)
    (pictures, labels), _ = read_parts(given.fashion)
    for row, picture in enumerate(pictures[:8000]):
        Image.fromarray(picture).resize((256, 256), 0).save(Path(folder, f"{row}.jpg"))
    for rows in 500, 2000, 8000:
        manifest = Path(folder, f"{rows}.csv")
        paths = [f"{row}.jpg" for row in range(rows)]
        pd.DataFrame({"path": paths, "label": labels[:rows]}).to_csv(manifest, index=False)
        from_data(manifest, image="path", encoder=tiny, cache=Path(folder, "cache"))
        print(f"{rows:,} images: {peak_megabytes():.0f} MB at most so far")


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if psutil.MACOS else 2**10)


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (images, rows, text, speed, memory)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--fashion", type=Path, help="the folder of Fashion-MNIST's IDX files")
    parser.add_argument("--streams", type=Path, help="the folder of the league's streams")
    parser.add_argument("--learner", action="append")
    parser.add_argument("--tune", action="store_true")
    parser.add_argument("--runs", type=int, default=10)
    given = parser.parse_args()
    warnings.simplefilter("ignore", scl.ScoreWarning)
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as folder:
        jobs[given.job](given, folder)
