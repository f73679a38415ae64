import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from support.encoders import save_image_encoder, save_text_encoder
from support.paths import ROOT
from support.tables import idx

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))


def write_stand_ins(folder):
    """For Fashion-MNIST and the encoders. A folder comes before the model of the same name."""
    save_image_encoder(folder / "facebook/dinov2-small")
    save_text_encoder(folder / "sentence-transformers/all-MiniLM-L6-v2")
    rng, labels = np.random.default_rng(0), np.arange(100) % 10
    for part in "train", "t10k":
        images = rng.integers(256, size=(100, 28, 28))
        (folder / f"{part}-images-idx3-ubyte").write_bytes(idx(images))
        (folder / f"{part}-labels-idx1-ubyte").write_bytes(idx(labels))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_at_a_small_size_and_draws(path, tmp_path, monkeypatch):
    notebook = nbformat.read(path, 4)
    (size,) = (cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", ()))
    if "FASHION" in size.source:
        write_stand_ins(tmp_path)
        monkeypatch.setenv("HOME", str(tmp_path))  # which holds the cache
    size.source = "RUNS, ROWS, FASHION = 2, 600, '.'"
    NotebookClient(notebook, timeout=240, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert any("image/png" in output.get("data", ()) for output in outputs)
