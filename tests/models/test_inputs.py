import numpy as np
import pandas as pd
import pytest
from support.runs import quietly
from support.tables import shop, whole

import scl_moa as scl


@pytest.fixture(scope="module")
def model():
    return quietly("NaiveBayes", whole(shop(100))).model


@pytest.mark.parametrize(
    "rows",
    [{}, [{}, {}], pd.Series(dtype=float), pd.DataFrame(index=[0]), np.empty((3, 0)), {"size": 1}],
)
def test_rows_without_the_columns_are_told_all_that_they_lack(model, rows):
    for method in (model.predict, model.predict_proba):
        with pytest.raises(scl.InputError, match="'price'.*'colour', 'age'"):
            method(rows)


def test_no_rows_give_no_labels(model):
    assert all(model.predict(none).empty for none in ([], pd.DataFrame(), shop(5)[:0]))
