"""The targets of Stacked, held against the league's runs."""

import numpy as np
from league_entrants import DELAYS, RIVALS, SHARES, STREAMS, spec_of

_KAPPA_SLACK = 0.01
_RMSE_SLACK = 1.03


def findings(runs, learner):
    """Each is a target, the learner's figure, the bound, and "met", "MISSED" or "not run"."""
    lines = runs[~runs["lags"]].set_index(["learner", "stream", "delay"]).to_dict("index")

    def figure(who, score, cell):
        return lines.get((who, *cell), {}).get(score, np.nan)

    cells = [(name, delay) for name in STREAMS for delay in DELAYS]
    classes = [cell for cell in cells if STREAMS[cell[0]].classes]
    for cell in cells:
        yield from _of_stream(figure, learner, cell)
    for delay in DELAYS:
        yield from _of_means(figure, learner, delay)
    own, bound = (
        sum(figure(who, "seconds", cell) for cell in classes if STREAMS[cell[0]].prototype)
        for who in (learner, "FastSlow")
    )
    yield _finding("classes without text: seconds, against FastSlow's", own, np.less_equal, bound)


def _of_stream(figure, learner, cell):
    name, delay = cell
    stream, where = STREAMS[name], f"{name}, delay {delay}"
    prototype = stream.prototype and stream.prototype[DELAYS.index(delay)]
    if not stream.classes:
        what, own = f"{where}: RMSE, against 1.03 prototypes", figure(learner, "rmse", cell)
        yield _finding(what, own, np.less_equal, _RMSE_SLACK * prototype)
        return
    kappa, loss = figure(learner, "kappa", cell), figure(learner, "log_loss", cell)
    if prototype:
        what = f"{where}: kappa, against the prototype's less 0.01"
        yield _finding(what, kappa, np.greater_equal, prototype - _KAPPA_SLACK)
        entered = [who for who in RIVALS if who != SHARES and spec_of(who, stream, False)]
        rivals = {who: figure(who, "kappa", cell) for who in entered}
        absent = [who for who in entered if np.isnan(rivals[who])]
        best = max((who for who in entered if who not in absent), key=rivals.get, default=None)
        what = f"{where}: kappa, against the best rival's ({best}) less 0.01"
        what += f"; {len(absent)} not run" if absent else ""
        yield _finding(what, kappa, np.greater_equal, rivals.get(best, np.nan) - _KAPPA_SLACK)
    elif not delay:
        yield _finding(f"{where}: kappa on text", kappa, np.greater_equal, stream.text_target)
    for who in ("FastSlow", SHARES):
        if spec_of(who, stream, False):
            what = f"{where}: log loss, against {who}"
            yield _finding(what, loss, np.less, figure(who, "log_loss", cell))


def _of_means(figure, learner, delay):
    for score, title, mean, beats in (
        ("kappa", "mean kappa", np.mean, np.greater),
        ("rmse", "geometric mean RMSE", lambda values: np.exp(np.log(values).mean()), np.less),
    ):
        own, theirs = [], []
        for name, stream in STREAMS.items():
            if stream.prototype and bool(stream.classes) == (score == "kappa"):
                own.append(figure(learner, score, (name, delay)))
                theirs.append(stream.prototype[DELAYS.index(delay)])
        what = f"delay {delay}: {title}, against the prototype's"
        yield _finding(what, mean(own), beats, mean(theirs))


def _finding(what, own, beats, bound):
    if np.isnan(own) or np.isnan(bound):
        return what, own, bound, "not run"
    return what, own, bound, "met" if beats(own, bound) else "MISSED"
