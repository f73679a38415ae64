"""What the figures have in common."""

import io
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from scl_moa.report.words import short

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#000000")
_DASHES = ("-", "--", ":", "-.")
BASELINE_STYLES: Mapping[str, dict[str, Any]] = {
    name: {"color": grey, "linestyle": dashes, "linewidth": 1.1}
    for name, grey, dashes in (
        ("majority", "0.45", ":"),
        ("mean", "0.45", ":"),
        ("class_shares", "0.45", ":"),
        ("no_change", "0.65", "-"),
        ("seasonal", "0.35", "-."),
    )
}
_MOST_LABELLED_CELLS = 12

Styles = Mapping[str, dict[str, Any]]


class _Figure(Figure):
    def _repr_png_(self) -> bytes:
        """Shows the figure in a notebook, whether or not pyplot has been set up there."""
        return rendered(self, "png")


def new_figure(width: float, height: float) -> Figure:
    # Not through pyplot, which would keep the figure for good and may want a screen.
    return _Figure(figsize=(width, height), layout="constrained")


def rendered(figure: Figure, form: str, dpi: int = 100) -> bytes:
    file = io.BytesIO()
    with matplotlib.rc_context({"pdf.fonttype": 42}):  # publishers refuse Type 3 fonts
        figure.savefig(file, format=form, dpi=dpi)
    return file.getvalue()


def styles_of(learners: Sequence[str]) -> Styles:
    count = len(COLOURS)
    return {
        learner: {"color": COLOURS[i % count], "linestyle": _DASHES[i // count % len(_DASHES)]}
        for i, learner in enumerate(dict.fromkeys(learners))
    }


def frame(axes: Axes) -> None:
    axes.grid(axis="y", color="0.9")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)


def add_legend(figure: Figure, styles: Styles, names: Sequence[str], panels: int) -> None:
    """Below a figure that is so many panels wide."""
    legend = figure.legend(
        [Line2D([], [], **style) for style in styles.values()],
        [""] * len(styles),
        loc="outside lower center",
        ncols=min(len(styles), max(1, 45 * panels // (6 + max(map(len, names))))),
        frameon=False,
    )
    # Set afterwards, since a legend drops names that start with an underscore.
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set(text=textwrap.fill(name, 80), parse_math=False)


def heat_map(axes: Axes, matrix: pd.DataFrame, largest_error: float | None) -> AxesImage:
    """Checkpoints by concepts: of kappa, or of errors up to the largest."""
    name, low, high, form = "RdBu", -1.0, 1.0, "z.2f"
    if largest_error is not None:
        name, low, high, form = "Reds", 0.0, largest_error or 1, ".3g"
    rows, columns = matrix.shape
    colours = matplotlib.colormaps[name].with_extremes(bad="0.75")
    extent = (-0.5, columns - 0.5, rows + 0.5, 0.5)
    image = axes.imshow(matrix, cmap=colours, vmin=low, vmax=high, aspect="auto", extent=extent)
    axes.set(ylabel="Segments finished", xlabel="Concept")
    axes.yaxis.set_major_locator(MaxNLocator(10, integer=True, min_n_ticks=1))
    if max(rows, columns) <= _MOST_LABELLED_CELLS:
        names = [short(str(name), 20) for name in matrix.columns]
        slant: Any = {"rotation": 30, "ha": "right"} if max(map(len, names)) > 3 else {}
        axes.set_xticks(range(columns), names, parse_math=False, **slant)
        size = 8 if columns <= 7 else 6
        for (row, column), value in np.ndenumerate(matrix.to_numpy()):
            text = "n/a" if np.isnan(value) else format(value, form)
            colour = "white" if abs(value) > 0.6 * high else "black"
            axes.text(column, row + 1, text, ha="center", va="center", color=colour, fontsize=size)
    return image
