"""Where a scenario's rows come from: tables, generators, images and features."""

import numpy as np
import pandas as pd
import pytest
import torch
from capymoa.stream.drift import (
    AbruptDrift,
    Concept,
    DriftStream,
    GradualDrift,
    RecurrentConceptDriftStream,
)
from capymoa.stream.generator import SEA
from PIL import Image
from support.drifts import stream, wave
from support.tables import idx
from torch import nn

import scl_moa as scl
from scl_moa.data.features import extraction
from scl_moa.scenarios import from_generators, idx_images, image_folders, labelled, schedule


def test_a_share_of_each_class_is_held_out():
    data = labelled((np.arange(1000.0)[:, None], [0] * 900 + [1] * 100), test_share=0.3)
    assert np.bincount(data.held_out.y.astype(int)).tolist() == [270, 30]
    assert sorted(np.r_[data.train.x, data.held_out.x].ravel()) == list(range(1000))


def test_test_rows_are_matched_by_column_name_value_and_label():
    train = pd.DataFrame({"a": [1.5, 2], "colour": ["red", "tan"], "y": ["no", "yes"]})
    test = pd.DataFrame({"y": ["yes", "maybe"], "colour": ["blue", "red"], "a": [3.5, 4]})
    data = labelled(train, test=test)
    colours, labels = data.layout.nominal[1], data.layout.classes
    for rows, frame in ((data.train, train), (data.held_out, test)):
        read = [
            [a, colours[int(c)], labels[int(y)]] for (a, c), y in zip(rows.x, rows.y, strict=True)
        ]
        assert read == frame[["a", "colour", "y"]].to_numpy().tolist()


def sea(function):
    return SEA(function=function, noise_percentage=0)


def test_a_drift_streams_drifts_become_boundaries_and_each_row_follows_its_concept():
    drifts = AbruptDrift(position=300), GradualDrift(position=800, width=400)
    drifting = DriftStream(stream=[sea(1), drifts[0], sea(3), drifts[1], sea(1)])
    scenario = from_generators(drifting, rows=200, held_out=100)
    assert [(s.concept, len(s.rows)) for s in scenario.segments] == [(0, 299), (1, 500), (0, 400)]
    x, y, concepts = stream(scenario)
    assert np.array_equal(y, x[:, 0] + x[:, 1] > np.where(concepts == 0, 8, 7))
    assert np.sum(concepts == 1) == drifting.get_concept_counts(scenario.rows)[1]
    assert len(np.unique(x, axis=0)) == len(x)
    assert not np.array_equal(stream(from_generators(drifting, rows=200, seed=1))[2], concepts)


def test_capymoas_ranges_and_recurring_concepts():
    parts = [Concept(sea(1), num_instances=100), GradualDrift(num_instances=50)]
    ranged = DriftStream(stream=[*parts, Concept(sea(2), num_instances=100)])
    assert from_generators(ranged).rows == 250
    recurring = RecurrentConceptDriftStream([sea(1), sea(3)], 2, AbruptDrift(position=50))
    assert [s.concept for s in from_generators(recurring, rows=50).segments] == [0, 1, 0, 1]


def test_idx_images_keep_their_shape_and_their_test_part(tmp_path):
    images = np.random.default_rng(0).integers(0, 256, (30, 4, 5))
    for part, rows in (("train", slice(20)), ("t10k", slice(20, 30))):
        (tmp_path / f"{part}-images-idx3-ubyte").write_bytes(idx(images[rows]))
        (tmp_path / f"{part}-labels-idx1-ubyte").write_bytes(idx(np.arange(30)[rows] % 2))
    data = idx_images(tmp_path)
    np.testing.assert_allclose(data.held_out.x * 255, images[20:].reshape(10, -1), atol=1e-4)
    assert data.train.y.tolist() == [0, 1] * 10
    assert tuple(schedule([data]).schema.shape) == (1, 4, 5)


def photos(root, periods=(2, 10)):
    """Red tells the period, green the class and blue the image."""
    for period in periods:
        for green, label in enumerate(["bus", "camera"]):
            (root / str(period) / label).mkdir(parents=True)
            for blue in range(5):
                image = Image.new("RGB", (9, 6), (period, green, blue))
                image.save(root / str(period) / label / f"{blue}.png")
    (root / "class_names.txt").write_text("bus\ncamera")
    return root


def test_image_folders_give_a_concept_for_each_period_in_natural_order(tmp_path):
    scenario = schedule(image_folders(photos(tmp_path), size=4).periods())
    assert [concept.name for concept in scenario.concepts] == ["period 2", "period 10"]
    assert (scenario.layout.shape, scenario.layout.classes) == ((3, 4, 4), ("bus", "camera"))
    for period, segment, concept in zip((2, 10), scenario.segments, scenario.concepts, strict=True):
        assert (len(segment.rows), sorted(concept.held_out.y)) == (8, [0, 1])
        for rows in (segment.rows, concept.held_out):
            red, green, _ = (255 * rows.x.reshape(-1, 3, 16).mean(2)).round().T
            assert (set(red), green.tolist()) == ({period}, rows.y.tolist())


def test_a_folder_of_test_images_is_held_out_and_bad_folders_are_named(tmp_path):
    train = photos(tmp_path / "train")
    data = image_folders(train, test=photos(tmp_path / "test"), size=2, grey=True)
    assert (data.train.x.shape, data.held_out.x.shape) == ((20, 4), (20, 4))
    with pytest.raises(scl.InputError, match=r"has the periods \['10'\]"):
        image_folders(train, test=photos(tmp_path / "short", [2]))
    with pytest.raises(scl.InputError, match="PERIOD/CLASS/IMAGE"):
        image_folders(tmp_path)
    (train / "2" / "bus" / "0.png").write_text("no image")
    with pytest.raises(scl.InputError, match="Cannot read .*0.png"):
        image_folders(train)


def test_module_features_are_frozen_and_cached_by_content(tmp_path):
    torch.manual_seed(0)
    module, data = nn.Sequential(nn.Linear(2, 3), nn.Dropout(0.5)), wave()
    weight, bias = (part.detach().numpy() for part in module.parameters())
    found = data.features(module, cache=tmp_path)
    np.testing.assert_allclose(found.held_out.x, data.held_out.x @ weight.T + bias, atol=1e-6)
    assert module.training

    [stored] = tmp_path.iterdir()
    np.savez(stored, x=np.zeros((10_000, 3)))
    assert not data.named("other").features(module, cache=tmp_path).train.x.any()
    stored.write_bytes(b"damaged")
    assert np.array_equal(data.features(module, cache=tmp_path).train.x, found.train.x)

    data.shift(0).features(module, cache=tmp_path)
    bias += 1
    moved = data.features(module, cache=tmp_path)
    np.testing.assert_allclose(moved.train.x, found.train.x + 1, atol=1e-6)
    assert len(list(tmp_path.iterdir())) == 3


def test_umap_is_fitted_on_training_rows_alone_and_once_for_the_same_content(tmp_path, monkeypatch):
    """tests/system/test_embed.py runs the real UMAP, which takes long to compile."""
    fitted = []

    def fit_umap(train, test, dimensions, seed):
        fitted.append(len(train))
        return train[:, :dimensions] + seed, test[:, :dimensions] - 1

    monkeypatch.setattr(extraction, "fit_umap", fit_umap)
    data = wave().umap(1, cache=tmp_path)
    assert np.corrcoef(data.held_out.x[:, 0], wave().held_out.x[:, 0])[0, 1] > 0.999
    wave().contradict(0.5).umap(1, cache=tmp_path)
    assert fitted == [8000]
    other = wave().umap(1, seed=1, cache=tmp_path)
    assert fitted == [8000, 8000]
    with pytest.raises(scl.InputError, match="embedded separately"):
        schedule([data, other])
