"""Real encoders from the Hugging Face Hub, against their makers' own calls."""

import re

import numpy as np
import pandas as pd
import pytest
import torch
from PIL import Image
from support.encoders import write_photos
from support.processes import command

import scl_moa as scl
from scl_moa.scenarios import labelled

MINILM = "sentence-transformers/all-MiniLM-L6-v2"


def features_and_images(name, folder):
    manifest = write_photos(folder, rows=9)
    images = [Image.open(folder / path).convert("RGB") for path in pd.read_csv(manifest).path[::3]]
    return labelled(manifest, image="path").only("red").features(name, cache=None)._rows.x, images


def test_dinov2_gives_its_makers_features(tmp_path):
    from transformers import AutoImageProcessor, AutoModel

    found, images = features_and_images(name := "facebook/dinov2-small", tmp_path)
    pixels = AutoImageProcessor.from_pretrained(name)(images, return_tensors="pt")
    with torch.no_grad():
        expected = AutoModel.from_pretrained(name)(**pixels).pooler_output
    np.testing.assert_allclose(found, expected, atol=1e-3)


def test_a_model_of_timm_gives_its_makers_features(tmp_path):
    timm = pytest.importorskip("timm", reason="timm is not among the pinned requirements")
    found, images = features_and_images(name := "timm/resnet18.a1_in1k", tmp_path)
    model = timm.create_model(f"hf-hub:{name}", pretrained=True, num_classes=0).eval()
    transform = timm.data.create_transform(**timm.data.resolve_model_data_config(model))
    with torch.no_grad():
        expected = model(torch.stack([*map(transform, images)]))
    np.testing.assert_allclose(found, expected, atol=1e-3)


def test_a_saved_model_understands_words_that_it_has_not_seen_and_works_offline(
    tmp_path, monkeypatch
):
    texts = ["My dog barks", "Rain all day", "The cat sleeps", "A storm is coming"] * 5
    pd.DataFrame({"text": texts, "topic": ["pets", "weather"] * 10}).to_csv(
        tmp_path / "a.csv", index=False
    )
    options = ("--text", "text", "--encoder", MINILM, "--cache", "kept", "--holdout", "none")
    done = command("evaluate", "a.csv", *options, "--learner", "NCM", "--save", "m", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert re.fullmatch(MINILM + "@[0-9a-f]{40}", scl.load_model(tmp_path / "m").encoder)
    (tmp_path / "new.csv").write_text("text\nSnow and thunder\nTwo hungry puppies\n")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    done = command("predict", "m", "new.csv", "--header", "1", cwd=tmp_path)
    assert done.stdout.split() == ["weather", "pets"], done.stderr
