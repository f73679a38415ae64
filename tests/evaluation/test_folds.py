from collections import Counter

import numpy as np
import pytest
from support.labels import Memoriser, memorised, numbered
from support.runs import blobs, quietly

import scl_moa as scl


def trained(validation, seed=0, **options):
    """How often each fold's learner gets each of 1,000 rows."""
    counts = []
    for fold in range(10):
        settings = {"folds": 10, "validation": validation, "fold": fold, **options}
        learner, result = memorised(numbered(1000, seed), **settings)
        assert result.abstentions == 1000  # each fold is tested on every row
        counts.append(np.bincount(learner.trained, minlength=1000))
    return np.array(counts)


def test_a_row_trains_one_fold_when_split_and_all_the_others_when_crossed():
    split = trained("split")
    assert set(split.sum(0)) == {1} and set(split.sum(1)) == {100}
    assert np.array_equal(trained("cross"), 1 - split)
    assert 30 < split[0, ::2].sum() < 70  # and not every tenth row


def test_the_bootstrap_repeats_rows_by_independent_poisson_draws():
    counts = trained("bootstrap")
    assert (counts > 0).sum(1).mean() == pytest.approx(632, abs=15)
    assert (counts.mean(), counts.var()) == pytest.approx((1, 1), abs=0.05)
    assert np.abs(np.corrcoef(counts) - np.eye(10)).max() < 0.15


def test_folds_combine_with_late_and_missing_labels():
    given = memorised(numbered(1000), labelled=0.3)[0].trained
    assert trained("split", labelled=0.3, delay=20).sum(0).nonzero()[0].tolist() == given


@pytest.mark.filterwarnings("ignore::scl_moa.errors.ScoreWarning")
def test_a_comparison_gives_every_learner_the_same_folds_and_each_seed_its_own():
    study = scl.compare(
        {"one": Memoriser, "other": Memoriser},
        lambda seed: numbered(30, seed),
        runs=2,
        folds=3,
        validation="split",
        keep_models=True,
        progress=False,
    )
    rows = Counter((r.seed, r.fold, *r.model.learner.trained) for r in study.results)
    assert list(rows.values()) == [2] * 6 and len({key[2:] for key in rows}) == 6
    assert study.table()["runs"].tolist() == [6, 6]
    assert study.runs()["fold"].tolist() == [0, 1, 2] * 4


@pytest.mark.parametrize(
    "options", [{"folds": 2, "fold": 0, "validation": "bootstrap"}, {"delay": 5, "reevaluate": 2}]
)
def test_what_would_scramble_a_series_is_refused(options):
    with pytest.raises(scl.InputError, match="reads a series"):
        quietly("CLSTM", blobs(), **options)
