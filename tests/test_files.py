"""Every way to save from Python: over another's file, into a bad place, onto a full disk."""

import errno
import os
from pathlib import Path

import pytest
from support.runs import blobs, quietly
from support.tables import shop

import scl_moa as scl
from scl_moa.report import folder as reports


@pytest.fixture(scope="module")
def result():
    return quietly("NaiveBayes", blobs("AB", rows=20))


@pytest.fixture(params=["model", "result", "csv", "arff"])
def saver(request, result, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    savers = {"model": result.model.save, "result": result.save}
    return savers.get(request.param, blobs("AB", rows=20).export), f"saved.{request.param}"


def test_an_earlier_output_or_an_empty_file_is_replaced_and_no_other(saver):
    save, name = saver
    Path(name).touch()
    for path in (name, name, f"new/folder/{name}"):
        save(path)
    assert Path(name).read_bytes()
    Path(name).write_text(mine := "a,concept\n1,x\n")
    with pytest.raises(scl.InputError, match=f"{name} is no .* would be lost"):
        save(name)
    assert Path(name).read_text() == mine


def test_a_bad_place_is_named(saver):
    save, name = saver
    Path("file").touch()
    with pytest.raises(scl.InputError, match=f"Cannot write to file/{name}: a file is where"):
        save(f"file/{name}")
    Path(name).mkdir()
    with pytest.raises(scl.InputError, match=f"Cannot write to {name}: it is a folder"):
        save(name)


def full(descriptor):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), ".draft.part")


def test_a_full_disk_is_named_and_keeps_the_old_file(saver, monkeypatch):
    save, name = saver
    save(name)
    before = Path(name).read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(scl.InputError, match=f"to {name}: No space .* Make room") as caught:
        save(name)
    assert isinstance(caught.value, OSError) and caught.value.errno == errno.ENOSPC
    assert [path.read_bytes() for path in Path().iterdir()] == [before]


def test_a_study_names_its_folder_on_a_full_disk(result, tmp_path, monkeypatch):
    monkeypatch.setattr(reports, "report_files", lambda *_: {})
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(scl.InputError, match="to .*study: No space .* Make room"):
        scl.Study([result]).save(tmp_path / "study")


def test_an_export_spares_the_file_that_it_reads(tmp_path):
    scl.scenarios.from_data(shop(100)).export(path := tmp_path / "shop.csv")
    before = path.read_bytes()
    with pytest.raises(scl.InputError, match="is an input"):
        scl.scenarios.from_data(path, concept="concept").export(path)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]
