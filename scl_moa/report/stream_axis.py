"""The axis along the stream: its rows, and the times at which they came."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from scl_moa.scores.places import place_columns
from scl_moa.scores.run import RunScores


def label_stream(axes: Axes, result: RunScores, edges: np.ndarray, key: str = "") -> None:
    """Rows stay evenly spaced, since times may stand still, jump or start anew.

    :param edges: Where the result's segments have been drawn.
    :param key: Explains marks other than the boundaries.
    """
    for edge in edges[1:-1]:
        axes.axvline(edge, color="0.4", linestyle="--", linewidth=0.8, zorder=1)
    axes.set_xlim(0, edges[-1])
    dashed = "dashed: boundaries" if result._has_true_boundaries else "dashed: ends of periods"
    keys = "; ".join(filter(None, (dashed * (len(edges) > 2), key)))
    times, locator = _times(result), MaxNLocator(6, integer=True)
    what = (
        f"{result._task.row.capitalize()}s streamed" if times.empty else "Time, and rows streamed"
    )
    axes.set_xlabel(what + f" ({keys})" * bool(keys))
    if times.empty:
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axes.xaxis.set_major_locator(locator)
        return
    # Each tick is at a row whose time is known.
    own = [0, *result.boundaries, result.rows][: len(edges)]
    drawn = np.interp(times.index, own, edges[: len(own)])
    wanted = [x for x in MaxNLocator(5).tick_values(0, edges[-1]) if x <= edges[-1]]
    chosen = np.unique([np.abs(drawn - x).argmin() for x in wanted])
    labels = zip(_written(times.iloc[chosen]), drawn[chosen], strict=True)
    axes.set_xticks(drawn[chosen], [f"{time}\n{x:,.0f}" for time, x in labels])


def _times(result: RunScores) -> pd.Series:
    """By the rows streamed. Empty for a run without times."""
    record = result._record
    if "time" not in record["curve"]:
        return pd.Series(dtype=float)
    stored = {"time": [record["start"], *record["curve"]["time"]]}
    times = place_columns(stored, record["settings"])["time"]
    return pd.Series(times, [0, *record["curve"]["rows"]]).dropna()


def _written(times: pd.Series) -> list[str]:
    if times.dtype.kind != "M":
        return [f"{time:.10g}" for time in times]
    span = times.max() - times.min()
    clock = "\n%H:%M:%S" if span < pd.Timedelta(minutes=30) else "\n%H:%M"
    fine = span < pd.Timedelta(days=20) and (times != times.dt.normalize()).any()
    return list(times.dt.strftime("%Y-%m-%d" + clock * int(fine)))
