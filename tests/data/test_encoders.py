"""Pretrained encoders, against the same networks called by hand."""

import json
import shutil
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
import torch
from PIL import Image
from support.commands import invoke
from support.encoders import WIDTH, messages, save_image_encoder, save_text_encoder, write_photos
from support.runs import quietly

import scl_moa as scl
from scl_moa.data.features import encoders, pretrained
from scl_moa.data.readers import images
from scl_moa.scenarios import from_data, image_folders, labelled, schedule


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)


@pytest.fixture(scope="module")
def vit(tmp_path_factory):
    """A classifier's checkpoint, whose pooler the library would draw at random."""
    folder = tmp_path_factory.mktemp("vit")
    model = save_image_encoder(folder)

    def by_hand(pictures):
        small = [picture.convert("RGB").resize((16, 16), Image.BILINEAR) for picture in pictures]
        pixels = torch.tensor(np.array(small)).permute(0, 3, 1, 2) / 127.5 - 1
        return model.vit(pixels).last_hidden_state[:, 0].detach().numpy()

    return folder, by_hand


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bert")
    model, tokenizer = save_text_encoder(folder)

    def by_hand(texts):
        states = (model(**tokenizer(text, return_tensors="pt"))[0][0] for text in texts)
        return torch.stack([state.mean(0) for state in states]).detach().numpy()

    return folder, by_hand


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    return write_photos(tmp_path_factory.mktemp("photos"))


@pytest.fixture
def encoded(monkeypatch):
    """The size of each batch that reaches a network."""
    sizes, compute = [], encoders._computed
    monkeypatch.setattr(encoders, "_computed", lambda e, x: sizes.append(len(x)) or compute(e, x))
    return sizes


def opened(manifest):
    return [images.open_image(manifest.parent / path) for path in pd.read_csv(manifest).path]


def streamed(scenario):
    return np.concatenate([segment.rows.x for segment in scenario.segments])


def close(found, expected):
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_every_way_in_gives_an_image_the_features_of_its_whole_file(vit, photos):
    (folder, by_hand), pictures = vit, opened(photos)
    expected = by_hand(pictures)
    close(streamed(from_data(photos, image="path", encoder=folder, holdout="none")), expected)
    listed = labelled(photos, image="path")
    close(listed.features(folder, cache=None)._rows.x, expected)
    close(listed.only("green").features(folder)._rows.x, expected[1::3])
    close(listed.features(by_hand, batch_size=7)._rows.x, expected)
    shrunk = image_folders(photos.parent, size=2, grey=True)
    joined = shrunk.only("red") | shrunk.only("blue")
    close(joined.features(folder).only("red")._rows.x, expected[::3])
    pixels, y = np.array(pictures), np.arange(60) % 3
    for x in pixels, pixels.transpose(0, 3, 1, 2) / 255:
        close(labelled((x, y)).features(folder)._rows.x, expected)


def test_changed_pixels_are_encoded_in_place_of_the_files(vit, photos):
    folder, by_hand = vit
    dark = image_folders(photos.parent, size=4).transform(np.zeros_like).features(folder)
    close(dark.held_out.x[:1], by_hand([Image.new("RGB", (4, 4))]))


def test_a_pooler_that_the_checkpoint_has_is_used(photos, tmp_path):
    model = save_image_encoder(tmp_path / "vit", "ViTModel")
    white = labelled((np.ones((10, 16, 16)), np.arange(10) % 2)).features(tmp_path / "vit")
    close(white.train.x[:1], model(torch.ones(1, 3, 16, 16)).pooler_output.detach())


def test_texts_are_encoded_beside_the_other_columns(bert):
    (folder, by_hand), frame = bert, messages()
    expected = np.column_stack([frame.user == "bo", by_hand(frame.text)])
    frame.loc[3, "text"], expected[3, 1:] = None, np.nan
    dated = frame.assign(day=pd.date_range("2024-01-01", periods=len(frame)))
    scenario = from_data(
        dated, "mood", text="text", encoder=folder, time="day", lags=1, holdout="none"
    )
    assert scenario.layout.names[WIDTH:] == (f"text: {WIDTH - 1}", "mood: lag 1")
    close(streamed(scenario)[:, :-1], expected)
    data = labelled(frame[:100], text="text", test=frame[100:])
    for features in data.features(folder), data.features(by_hand):
        close(features.train.x, expected[:100])
        close(features.held_out.x, expected[100:])
        assert features.layout.nominal == {0: ("ann", "bo")}


def test_each_image_is_encoded_once_until_it_or_the_encoder_changes(photos, tmp_path, encoded):
    manifest = shutil.copytree(photos.parent, tmp_path / "copy") / photos.name
    save_image_encoder(folder := tmp_path / "vit")
    labelled(photos, image="path").only("red").features(folder, batch_size=8)
    assert encoded == [8, 8, 4]
    first = from_data(manifest, image="path", encoder=folder, holdout="none")
    quietly("NCM", first)
    before = streamed(first)
    assert sum(encoded) == 60
    Image.new("RGB", (9, 9)).save(manifest.parent / "0/red/0.png")
    after = streamed(from_data(manifest, image="path", encoder=folder, holdout="none"))
    assert sum(encoded) == 61 and np.flatnonzero((before != after).any(1)).tolist() == [0]
    save_image_encoder(folder, seed=1)
    other = streamed(from_data(manifest, image="path", encoder=folder, holdout="none"))
    assert sum(encoded) == 121 and (other != after).all()


def test_a_long_table_is_encoded_in_short_chunks_without_changing_the_run(bert, monkeypatch):
    options = {"text": "text", "encoder": bert[0], "periods": 2}
    whole = from_data(messages(), **options)
    monkeypatch.setattr("scl_moa.data.splitting.opening._ENCODED_ROWS", 7)
    cut = from_data(messages(), **options)
    assert max(len(block.rows) for block in cut.segments.blocks()) <= 7
    np.testing.assert_array_equal(streamed(cut), streamed(whole))
    np.testing.assert_array_equal(cut.concepts[1].held_out.x, whole.concepts[1].held_out.x)


def test_pixels_are_read_only_as_they_are_streamed(photos, monkeypatch):
    held = schedule(image_folders(photos.parent, size=4).transform(np.copy).periods())
    sizes, read = [], images.read_image_files
    monkeypatch.setattr(
        "scl_moa.data.image_rows.read_image_files", lambda *a: sizes.append(len(a[0])) or read(*a)
    )
    monkeypatch.setattr("scl_moa.data.parts._BLOCK_VALUES", 6 * 51)
    lazy = schedule(image_folders(photos.parent, size=4).relabel({}).periods())
    assert not sizes
    found, expected = (quietly("NCM", s, keep_predictions=True) for s in (lazy, held))
    assert max(sizes) == 6 and found.predictions().equals(expected.predictions())
    assert not any("x" in vars(segment.rows) for segment in lazy.segments)
    mixed = (scl.scenarios.with_gradual_drifts(s, 10).segments[0].rows for s in (lazy, held))
    np.testing.assert_array_equal(*(rows.packed(0) for rows in mixed))


def test_a_saved_model_names_its_encoder_and_predicts_from_images(vit, photos, tmp_path):
    folder = shutil.copytree(vit[0], tmp_path / "vit")
    saved, table = tmp_path / "photos.model", pd.read_csv(photos)
    options = ("--image", "path", "--encoder", folder, "--device", "cpu", "--periods", 2)
    done = invoke("evaluate", photos, *options, "--learner", "NCM", "--save", saved)
    assert done.exit_code == 0, done.output
    shutil.rmtree(tmp_path / ".cache")
    model, green = scl.load_model(saved), photos.parent / table.path[1]
    assert model.features == ("path",)
    assert model.encoder == f"{folder}@{pretrained.locate(str(vit[0]))[1]}"
    assert model.encoder in "".join(done.stdout.split())
    assert model.encoder.partition("@")[2] in zipfile.ZipFile(saved).read("model.json").decode()
    assert model.predict(photos).tolist() == table.colour.tolist()
    assert {model.predict({"path": i}) for i in (green, str(green), green.read_bytes())} == {
        "green"
    }
    assert not (tmp_path / ".cache").exists()

    (folder / "config.json").write_text("{}")
    pretrained.load_network.cache_clear()
    with pytest.raises(scl.InputError, match="gone or has changed"):
        scl.load_model(saved).predict({"path": green})


def test_a_model_from_a_data_set_learns_and_predicts_raw_text(bert, tmp_path):
    data = labelled(messages()[["text", "mood"]], text="text").features(bert[0])
    quietly("NCM", schedule([data])).model.save(tmp_path / "m")
    model = scl.load_model(tmp_path / "m").learn({"text": "unheard of"}, "odd")
    texts = pd.DataFrame({"text": ["great fine lovely", "lost late awful", "unheard of"]})
    assert model.predict(texts).tolist() == ["good", "bad", "odd"]
    model.predict({"text": "what else is new"}, id=1)
    model.label(1, "question")
    assert model.predict({"text": "what else is new"}) == "question"


def test_a_new_model_with_an_encoder_learns_from_its_first_image(vit, photos, tmp_path):
    given, table = {"image": "path", "encoder": vit[0]}, pd.read_csv(photos)
    with pytest.raises(scl.InputError, match="columns_from"):
        scl.new_model("NCM", "colour", **given)
    model = scl.new_model("NCM", "colour", columns_from=photos, **given)
    for path, colour in table[:3].itertuples(index=False):
        model.learn({"path": photos.parent / path, "colour": colour})
    features = vit[1](opened(photos))
    close(np.sort(model.learner.means, 0), np.sort(features[:3], 0))
    assert model.predict(photos).tolist() == table.colour.tolist()
    assert not (tmp_path / ".cache").exists()


def test_a_study_file_finds_an_encoder_and_its_cache_from_its_own_folder(bert, tmp_path):
    from scl_moa.studies.file import StudyFile

    shutil.copytree(bert[0], tmp_path / "bert")
    messages().to_csv(tmp_path / "m.csv", index=False)
    source = '{ file = "m.csv", text = "text", encoder = "bert", cache = "kept" }'
    (tmp_path / "s.toml").write_text(f'learners = ["NCM"]\nscenarios = [{source}]')
    StudyFile(tmp_path / "s.toml").plan(1, saving=False)
    assert len(list((tmp_path / "kept").iterdir())) == 1


@pytest.mark.parametrize("reads", ["text", "image"])
def test_a_models_own_code_is_never_run(reads, vit, bert, photos, tmp_path):
    folder = shutil.copytree((bert if reads == "text" else vit)[0], tmp_path / "model")
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    if reads == "text":
        modules = [{"idx": 0, "name": "0", "path": "", "type": "own.Module"}]
        (folder / "modules.json").write_text(json.dumps(modules))
    else:
        classes = {"AutoConfig": "own.Config", "AutoModel": "own.Model"}
        (folder / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    with pytest.raises(scl.InputError, match="code of its own, which is never run"):
        from_data(photos, encoder=folder, **{reads: "path"})
    assert not (tmp_path / "ran").exists()


def test_an_encoder_that_masks_its_input_at_random_is_refused(photos, tmp_path):
    save_image_encoder(tmp_path / "mae", "ViTMAEModel")
    with pytest.raises(scl.InputError, match="other features each time"):
        from_data(photos, image="path", encoder=tmp_path / "mae")


def test_offline_or_without_the_extra_the_error_says_what_to_do(photos, monkeypatch):
    with pytest.raises(scl.InputError, match="not on this machine.*Go online once"):
        from_data(photos, image="path", encoder="scl-moa/absent")
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    with pytest.raises(scl.InputError, match=r"pip install 'scl-moa\[pretrained\]'"):
        from_data(photos, image="path", encoder="facebook/dinov2-small")


def test_mistakes_are_named(vit, bert, photos, tmp_path):
    frame = pd.read_csv(photos)
    (tmp_path / "file").write_text("no image")
    broken = frame.assign(path=tmp_path / "file")
    raw, given = labelled(photos, image="path"), {"image": "path", "encoder": vit[0]}
    for message, mistake in {
        "give image='path' and an encoder": lambda: from_data(photos),
        "`image` needs an encoder": lambda: from_data(photos, image="path"),
        "nothing to read": lambda: from_data(messages(), encoder=bert[0]),
        "there is none": lambda: from_data(messages(), text="text", device="cpu"),
        "either `text` or `image`": lambda: from_data(photos, text="colour", **given),
        "Cannot use the device": lambda: from_data(photos, device="abacus", **given),
        "Cannot keep features": lambda: from_data(photos, cache=tmp_path / "file", **given),
        "no image file '0/red/0.png', which row 1": lambda: from_data(frame, **given),
        "file: it is no image": lambda: from_data(broken, **given),
        "Cannot encode images": lambda: raw.features(bert[0]),
        "Cannot encode text": lambda: labelled(messages(), text="text").features(vit[0]),
        "still holds raw images": lambda: schedule([raw]),
        "First call features": lambda: raw.features(torch.nn.Flatten()),
        "a row for each input": lambda: raw.features(lambda batch: np.ones(2)),
        "reads texts or images": lambda: labelled((np.eye(10), [0, 1] * 5)).features(vit[0]),
        "from -1 to -1": lambda: labelled((-np.ones((10, 4, 4)), [0, 1] * 5)).features(vit[0]),
    }.items():
        with pytest.raises(scl.InputError, match=message):
            mistake()
