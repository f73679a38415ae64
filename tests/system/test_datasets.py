"""The recipes of docs/datasets.md, on miniatures in the published layouts."""

import pickle
import re
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image
from support.encoders import save_image_encoder, save_text_encoder
from support.paths import ROOT
from support.runs import quietly

PAGE = (ROOT / "docs" / "datasets.md").read_text()
IMPORTS, *BLOCKS = re.findall(r"^#+ ([^\n]+)\n(?:(?!^#).)*?```python\n(.*?)```", PAGE, re.S | re.M)
RECIPES = dict(BLOCKS)


def picture(label):
    """Each label has a pattern of its own."""
    return np.random.default_rng(label).integers(256, size=(32, 32, 3), dtype=np.uint8)


def write(path, label):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(picture(label)).save(path)


def dump(path, content):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_bytes(pickle.dumps(content))


# Each writes its files, and gives the concepts, classes, streamed rows and held-out rows.


def clear():
    for part, images in ("train", 3), ("test", 1):
        for bucket in 1, 2, 10:
            for label, name in enumerate(("BACKGROUND", "bus")):
                for image in range(images):
                    write(f"clear10/{part}/labeled_images/{bucket}/{name}/{image}.jpg", label)
        Path(f"clear10/{part}/class_names.txt").write_text("BACKGROUND\nbus")
    return 3, 2, 18, 6


def core50():
    for session in 1, 3, 10, 11:
        for item in range(1, 21):
            write(f"core50_128x128/s{session}/o{item}/C_{session:02}_{item:02}_000.png", item)
    return 10, 20, 40, 40


def cifar():
    planes = np.array([picture(label).transpose(2, 0, 1).ravel() for label in range(10)])
    for name in (*(f"data_batch_{n}" for n in range(1, 6)), "test_batch"):
        dump(f"cifar-10-batches-py/{name}", {"data": planes, "labels": [*range(10)]})
    return 5, 10, 50, 10


def cloc():
    places = [f"{row % 3:03x}/{row:03x}/{row}.jpg" for row in range(61)]
    labels = [712 * (row % 2) for row in range(61)]
    for place, label in zip(places[1:], labels[1:], strict=True):
        write(f"release/dataset/images/{place}", label)
    times = [1_100_000_000 + 600 * row for row in range(61)]
    lists = {"store_loc": [f"{place}\n" for place in places], "labels": labels, "time": times}
    for name, values in lists.items():
        torch.save(values, f"release/train_{name}.torchSave")
    return 5, 2, 60, 0


def by_year(train, test, both):
    return {year: dict(enumerate((train, test, both))) for year in (2012, 2013)}


def huffpost():
    def part(rows):
        labels = np.arange(rows) % 2
        return {"headline": [("great", "lost")[label] for label in labels], "category": labels}

    dump("huffpost.pkl", by_year(part(40), part(10), part(50)))
    return 2, 2, 80, 20


def yearbook():
    def part(rows):
        labels = np.arange(rows) % 2
        return {"images": np.array([*map(picture, labels)]) / 255, "labels": labels}

    dump("yearbook.pkl", by_year(part(6), part(2), part(8)))
    return 2, 2, 12, 4


MINIATURES = {each.__name__: each for each in (clear, core50, cifar, cloc, huffpost, yearbook)}


def test_every_recipe_has_a_miniature():
    assert {name.lower() for name in RECIPES} == {*MINIATURES}


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_streams_the_published_split_with_the_right_labels(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    # A folder comes before the model of the same name.
    save_image_encoder("facebook/dinov2-small")
    save_text_encoder("sentence-transformers/all-MiniLM-L6-v2")
    expected, names = MINIATURES[name.lower()](), {}
    exec(IMPORTS[1] + RECIPES[name], names)
    scenario = names["scenario"]
    held = sum(len(concept.held_out) for concept in scenario.concepts)
    assert (len(scenario.concepts), len(scenario.layout.classes), scenario.rows, held) == expected
    result = quietly("NCM", scenario)
    score = result.scores("accuracy")["final"] if held else result.prequential()["accuracy"]
    assert score > 0.9
