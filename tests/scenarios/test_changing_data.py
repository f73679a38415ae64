"""A scenario has its data as it was given, or refuses to go on."""

import pickle

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import torch
from capymoa.stream import NumpyStream
from scipy import sparse
from support.runs import quietly
from support.tables import shop, streamed, whole
from torch.utils.data import DataLoader, TensorDataset

import scl_moa as scl
from scl_moa.scenarios import from_data, from_segments, labelled, open_data, schedule


def arrays():
    rng = np.random.default_rng(0)
    return rng.normal(size=(100, 3)), rng.integers(2, size=100)


def values(scenario):
    parts = [s.rows for s in scenario.segments] + [c.held_out for c in scenario.concepts]
    return np.vstack([np.c_[rows.x, rows.y] for rows in parts]).tolist()


def view(x, y):
    return pd.DataFrame(x, copy=False), pd.Series(y, copy=False)


def compressed(x, y):
    return sparse.csr_array((x.ravel(), np.tile(range(3), 100), range(0, 301, 3)), copy=False), y


FORMS = {
    "arrays": lambda x, y: (x, y),
    "frame": view,
    "tensors": lambda x, y: (torch.from_numpy(x), torch.from_numpy(y)),
    "sparse": compressed,
    "rows": lambda x, y: list(zip(x, y[:, None], strict=True)),
    "data set": lambda x, y: TensorDataset(torch.from_numpy(x), torch.from_numpy(y)),
    "stream": NumpyStream,
}
BUILDERS = {
    "from_data": from_data,
    "max_rows": lambda data: from_data(data, max_rows=90),
    "labelled": lambda data: schedule([labelled(data)]),
    "test": lambda data: from_data((np.eye(3)[[0, 1] * 30], [0, 1] * 30), test=data),
}


@pytest.mark.parametrize("changed", [0, 1])
@pytest.mark.parametrize(
    ("builder", "form"),
    [*(("from_data", form) for form in FORMS), *((name, "arrays") for name in [*BUILDERS][1:])],
)
def test_a_later_change_to_the_data_never_reaches_the_rows(builder, form, changed):
    given = x, y = [np.array(a, order="C" if form == "sparse" else "F") for a in arrays()]
    scenario = BUILDERS[builder](FORMS[form](x, y))
    before = values(scenario)
    given[changed][:] = 1 - given[changed]
    try:
        assert values(scenario) == before
    except scl.InputError as error:
        assert "give a copy" in str(error)


@pytest.mark.parametrize("form", ["arrays", "frame", "tensors"])
def test_segments_keep_the_rows_that_they_were_given(form):
    x, y = arrays()
    pair = FORMS[form](x, y)
    scenario = from_segments([("a", *pair)], {"a": pair})
    before = values(scenario)
    x[:], y[:] = 0, 0
    assert values(scenario) == before


def test_a_transform_may_write_every_result_into_one_array():
    data, buffer = labelled(arrays()), np.empty((100, 3))
    first, _ = (data.transform(lambda x, by=by: np.add(x, by, out=buffer)) for by in (1, 2))
    np.testing.assert_array_equal(first.train.x, data.train.x + 1)


def test_a_change_between_seeds_or_before_a_run_is_refused():
    x, y = arrays()
    make = open_data((x, y))
    scenario = make(0)
    x[-1, -1] += 1e-9
    for use in (lambda: make(1), lambda: quietly("NaiveBayes", scenario)):
        with pytest.raises(scl.InputError, match="have changed"):
            use()


def test_a_loader_that_shuffles_is_refused_with_a_fix_that_works():
    loader = DataLoader(list(zip(*arrays(), strict=True)), batch_size=None, shuffle=True)
    with pytest.raises(scl.InputError, match=r"shuffle=True.*list\(data\)"):
        from_data(loader)
    assert len({tuple(row) for row in values(from_data(list(loader)))}) == 100


def test_unchanged_data_of_every_type_passes_here_and_in_a_worker(monkeypatch):
    monkeypatch.setattr("scl_moa.data.readers.frames.chunk_rows", lambda _: 21)
    flags = pd.array([True, None, False] * 33, "boolean")
    frame = shop(99).assign(flag=flags, kind=pd.Categorical([*"ab", None] * 33), tags=[[1]] * 99)
    for data in (frame, frame.to_dict("records"), pa.table(frame)):
        scenario = from_data(data, "sold", ignore="tags")
        assert streamed(pickle.loads(pickle.dumps(scenario))).equals(streamed(scenario))


def test_an_iterable_that_goes_on_where_it_stopped_loses_no_row():
    class Queue:
        rows = iter([{"row": i, "label": i % 2} for i in range(1500)])

        def __iter__(self):
            return self.rows

    assert streamed(whole(Queue())).row.tolist() == list(range(1500))
