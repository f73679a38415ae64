import gzip

import numpy as np
import pytest
from sklearn.datasets import load_digits
from support.tables import idx

import scl_moa as scl
from scl_moa.data.readers.idx import read_images


@pytest.fixture
def folder(tmp_path):
    """Gzipped training files, and test files as some unpackers name them."""
    digits = load_digits()
    for name, values in (("images-idx3", digits.images * 15), ("labels-idx1", digits.target)):
        (tmp_path / f"train-{name}-ubyte.gz").write_bytes(gzip.compress(idx(values[:400])))
        (tmp_path / f"t10k-{name.replace('-', '.')}-ubyte").write_bytes(idx(values[400:500]))
    return tmp_path


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"<html>", "not an IDX file"),
        (idx(np.zeros(100))[:-1], "header says 100"),
        (idx(np.zeros(99)), "do not belong together"),
        (None, "has no file t10k-labels"),
    ],
)
def test_a_bad_file_is_named(folder, content, message):
    path = folder / "t10k-labels.idx1-ubyte"
    path.unlink() if content is None else path.write_bytes(content)
    with pytest.raises(scl.InputError, match=message):
        read_images(folder, "t10k")


def test_a_file_that_holds_no_features_is_refused(folder):
    with pytest.raises(scl.InputError, match="scl-moa embed"):
        scl.scenarios.virtual_drift(features=folder / "train-labels-idx1-ubyte.gz")
