"""A scenario from a user's own data, in the order that it has."""

from collections.abc import Callable, Sequence
from typing import Any

from scl_moa.data.inference.layout import LayoutInference, Roles
from scl_moa.data.loading import file_options, finite, look_ahead, truncated
from scl_moa.data.readers.file import FileTable
from scl_moa.data.readers.opening import open_tables, share_features, short_name
from scl_moa.data.splitting.endless import EndlessData
from scl_moa.data.splitting.finite import FiniteData
from scl_moa.data.splitting.holdout import Holdout
from scl_moa.data.splitting.periods import SplitOptions
from scl_moa.data.table import Table
from scl_moa.errors import InputError
from scl_moa.scenarios.scenario import Scenario
from scl_moa.validation import whole_number


def from_data(data: Any, target: Any = None, *, seed: int = 0, **options: Any) -> Scenario:
    """A scenario that streams your data, and holds some of each concept out.

    Messages name options as the command does: `--time-format` is `time_format` here.

    :param data: A file (CSV, TSV, ARFF, Parquet, LIBSVM), several files or frames, a frame, an
        array, a pair `(x, y)`, a PyTorch data set, a stream of CapyMOA's or MOA's, or an iterator
        of rows, which may be endless.
    :param target: The labels' column. By default, the last that has no other role.
    :param task: "classification", or "regression" to predict the target as a number.
    :param seed: Chooses the held-out rows, and is the seed of learners given as specs.
    :param concept: The column of concepts. Without one, each of several files is a concept, and a
        single one is cut into periods.
    :param periods: The number of periods; five by default.
    :param period: Instead, the length of one: rows or, with `time`, a span such as "month".
    :param time: A column of dates or numbers, by which periods are cut.
    :param time_format: How its dates are written, if not as in ISO 8601.
    :param delay_column: Gives the streamed rows by which each label is late, and is no feature.
        Where it is empty, the label is scored and never reaches the learner.
    :param ignore: Columns to leave out.
    :param nominal: Columns that hold categories, whatever they look like.
    :param classes: All labels, in the order of their indices.
    :param test: The held-out rows, in any form that `data` takes.
    :param holdout: Otherwise, how they are chosen: "random", "blocks" or "tail".
    :param holdout_share: The share of each concept that is held out; a fifth by default.
    :param holdout_cap: The most rows that are held out of one concept; 2,000 by default.
    :param max_rows: Use the first rows only.
    :param preprocess: False gives neural learners the features as they are.
    :param name: What results call the scenario.
    :param options: How a file is written: `format`, `separator`, `decimal`, `thousands`,
        `encoding`, `header` (its line, or 0 for none) and `missing` (markers).

    >>> rows = [{"size": i % 7, "shop": "ab"[i // 50], "sold": i % 7 > 3} for i in range(100)]
    >>> scenario = from_data(rows, concept="shop")
    >>> scenario.rows, [concept.name for concept in scenario.concepts]
    (80, ['a', 'b'])
    """
    seed = whole_number("seed", seed, 0)
    return open_data(data, target, **options)(seed)


def open_data(
    data: Any,
    target: Any = None,
    *,
    task: str = "classification",
    concept: Any = None,
    periods: int | None = None,
    period: Any = None,
    time: Any = None,
    time_format: str | None = None,
    delay_column: Any = None,
    ignore: Any = (),
    nominal: Any = (),
    classes: Sequence[Any] | None = None,
    test: Any = None,
    holdout: str = Holdout.kind,
    holdout_share: float = Holdout.share,
    holdout_cap: int = Holdout.cap,
    max_rows: int | None = None,
    preprocess: bool = True,
    name: str | None = None,
    **options: Any,
) -> Callable[[int], Scenario]:
    """As `from_data`, but a function from the seed to the scenario, for `compare`."""
    split = SplitOptions(concept, time, time_format, periods, period)
    chosen = Holdout(holdout, holdout_share, holdout_cap)
    written = file_options(options, also=open_data.__kwdefaults__ or ())
    max_rows = None if max_rows is None else whole_number("--max-rows", max_rows, 1, 2**53)
    tables = open_tables(data, written)
    tests = [] if test is None else list(map(finite, open_tables(test, written)))
    if test is not None:
        _check_apart(data is test, tables, tests, chosen)
    share_features([*tables, *tests])
    name = str(name or short_name(tables[0]) + (f" and {len(tables) - 1} more" * (len(tables) > 1)))
    roles = Roles(target, concept, time, ignore, nominal, classes, delay_column, task)
    inference = LayoutInference(tables[0], roles, preprocess=bool(preprocess))
    for table in (*tables, *tests):
        inference.check_alike(table)
    if max_rows:
        tables = truncated(tables, max_rows)
    if tables[0].unbounded:
        table, first = look_ahead(tables[0], max_rows)
        if table.unbounded:
            return EndlessData(name, table, first, tests, inference, split, chosen, max_rows)
        tables = [table]
    return FiniteData(name, tables, tests, inference, split, chosen)


def _check_apart(
    same: bool, tables: Sequence[Table], tests: Sequence[Table], holdout: Holdout
) -> None:
    if holdout != Holdout():
        raise InputError("--test gives the held-out rows, so none are chosen. Drop --holdout.")
    streamed, given = (
        {table.path.resolve() for table in part if isinstance(table, FileTable)}
        for part in (tables, tests)
    )
    if same or streamed & given:
        raise InputError(
            "The same data is given as the stream and as --test, so learners would be scored on "
            "rows that they have learned. Keep them apart, or drop --test."
        )
