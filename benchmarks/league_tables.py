"""The league's runs as tables in Markdown."""

import itertools
import re

import numpy as np
from league_entrants import DELAYS, LAST, STACKED, STREAMS, WITHOUT, spec_of

PROTOTYPE = "Prototype"
_TITLES = {"kappa": "Kappa", "rmse": "RMSE", "log_loss": "Log loss", "seconds": "CPU seconds"}


def tables(runs, learners):
    """By name, such as "kappa" or "kappa with lags"."""
    lines = runs.set_index(["learner", "lags", "stream", "delay"]).to_dict("index")
    return {
        f"{score}{' with lags' * lags}": _table(lines, learners, score, lags)
        for lags in (False, True)
        for score in _TITLES
    } | {"means": _means(lines, learners), "ablation": _ablation(runs)}


def written_into(page, tables):
    """The page's text, with each table between its marks."""
    for name, table in tables.items():
        marked = f"<!-- {name} -->\n\n{table}\n\n<!-- end -->"
        pattern = f"<!-- {name} -->.*?<!-- end -->"
        page = re.sub(pattern, marked.replace("\\", r"\\"), page, flags=re.DOTALL)
    return page


def _figures(lines, who, score, lags, names):
    """A row for each stream, and a column for each delay."""

    def figure(name, delay):
        if who == PROTOTYPE:
            known = STREAMS[name].prototype if score in ("kappa", "rmse") else None
            return known[DELAYS.index(delay)] if known else np.nan
        return lines.get((who, lags and who != LAST, name, delay), {}).get(score, np.nan)

    return np.array([[figure(name, delay) for delay in DELAYS] for name in names])


def _means(lines, learners):
    """Over the streams without text, for a learner that has run on all of them."""
    rows, entrants = [["Learner"], ["---"]], (*learners, PROTOTYPE)
    rows += [[who.replace("|", r"\|")] for who in entrants]
    for score, lags in itertools.product(("kappa", "rmse"), (False, True)):
        names = [
            name
            for name, stream in STREAMS.items()
            if not stream.text_target and bool(stream.classes) == (score == "kappa")
        ]
        figures = np.array([_figures(lines, who, score, lags, names) for who in entrants])
        means = figures.mean(1) if score == "kappa" else np.exp(np.log(figures).mean(1))
        best = (np.fmax if score == "kappa" else np.fmin).reduce(means)
        cells = [_cell(mean, best, score) or "–" for mean in means]
        title = _TITLES[score] + " with lags" * lags
        for row, cell in zip(rows, [title, "---:", *cells], strict=True):
            row.append(cell)
    return _markdown(row for row in rows if set(row[1:]) != {"–"})


def _table(lines, learners, score, lags):
    names = [
        name
        for name, stream in STREAMS.items()
        if (score == "seconds" or bool(stream.classes) == (score != "rmse"))
        and not (lags and stream.text_target)
    ]
    figures = {who: _figures(lines, who, score, lags, names) for who in (*learners, PROTOTYPE)}
    figures = {who: values for who, values in figures.items() if not np.isnan(values).all()}
    if not figures:
        return "Not run yet."
    best = (np.fmax if score == "kappa" else np.fmin).reduce(list(figures.values()))
    rows = [[_TITLES[score], *(who.replace("|", r"\|") for who in figures)]]
    rows.append(["---", *["---:"] * len(figures)])
    for row, name in enumerate(names):
        cells = [
            _cell(values[row], best[row], score)
            if who != PROTOTYPE or STREAMS[name].prototype
            else "–"
            for who, values in figures.items()
        ]
        entered = [spec_of(who, STREAMS[name], False) for who in figures]
        rows.append([f"`{name}`", *(c if e else "–" for c, e in zip(cells, entered, strict=True))])
    return _markdown(rows)


def _ablation(runs):
    """How the scores change when each expert is left out."""
    plain = runs[~runs["lags"]].set_index(["learner", "stream", "delay"])[list(_TITLES)]
    done = set(plain.index.get_level_values("learner"))
    rows = [["Without", "Mean kappa", "Largest fall in kappa", "Log loss", "RMSE", "Time"]]
    rows.append(["---", "---:", "---", *["---:"] * 3])
    for variant in (variant for variant in WITHOUT if {variant, STACKED} <= done):
        own = plain.loc[variant]
        whole = plain.loc[STACKED].reindex(own.index)
        kappa, logs = (own - whole)["kappa"].dropna(), np.log(own / whole)
        stream, delay = kappa.idxmin()
        cells = [
            _by_delay(kappa, lambda mean: f"{mean:+z.3f}"),
            f"{-kappa.min():z.3f} on `{stream}`{', late' * bool(delay)}",
            *(
                _by_delay(logs[score], lambda mean: f"{np.expm1(mean):+z.1%}")
                for score in ("log_loss", "rmse")
            ),
            f"{own['seconds'].sum() / whole['seconds'].sum() - 1:+z.0%}",
        ]
        rows.append([f"`{WITHOUT[variant]}`", *(cell.replace("-", "−") for cell in cells)])
    return _markdown(rows)


def _by_delay(changes, written):
    means = changes.groupby("delay").mean().reindex(DELAYS)
    return "–" if means.isna().any() else "{} ({})".format(*map(written, means))


def _markdown(rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _cell(values, best, score):
    if np.isnan(values).all():
        return ""
    at_once, late = (
        f"**{_number(value, score)}**"
        if value == most and score != "seconds"
        else _number(value, score)
        for value, most in zip(values, best, strict=True)
    )
    return f"{at_once} ({late})"


def _number(value, score):
    if np.isnan(value):
        return " "
    if value >= 1e5:
        return f"{value:.0e}"
    digits = 3 if score in ("kappa", "log_loss") else 1 if value < 200 else 0
    return f"{value:z,.{digits}f}".replace("-", "−")
