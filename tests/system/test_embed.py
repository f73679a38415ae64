"""The real UMAP, which takes long to compile."""

import gzip

import pytest
from sklearn.datasets import load_digits
from sklearn.neighbors import KNeighborsClassifier
from support.processes import command
from support.tables import idx

import scl_moa as scl
from scl_moa.data.features.embedding import load_embedding


@pytest.fixture
def folder(tmp_path):
    """Gzipped training files, and test files as some unpackers name them."""
    digits = load_digits()
    for name, values in (("images-idx3", digits.images * 15), ("labels-idx1", digits.target)):
        (tmp_path / f"train-{name}-ubyte.gz").write_bytes(gzip.compress(idx(values[:400])))
        (tmp_path / f"t10k-{name.replace('-', '.')}-ubyte").write_bytes(idx(values[400:500]))
    return tmp_path


def test_embed_makes_features_that_scenarios_take(folder):
    out = folder / "new" / "digits.npz"
    # Optimising UMAP's code takes far longer than running it on so few images.
    done = command("embed", folder, "--out", out, "--dimensions", 4, NUMBA_OPT="0")
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    data = load_embedding(out)
    assert data.about["dimensions"] == 4
    neighbours = KNeighborsClassifier().fit(data.train_x, data.train_y)
    assert neighbours.score(data.test_x, data.test_y) > 0.75
    scenario = scl.scenarios.real_drift(features=out)
    assert (scenario.rows, scenario.layout.features) == (400, 4)
