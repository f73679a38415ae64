"""The league's streams and learners. docs/league.md gives the rules."""

from typing import NamedTuple

DELAYS = (0, 48)


class Stream(NamedTuple):
    classes: int
    """0 for a numeric target."""
    prototype: tuple[float, float] | None = None
    """The kappa or RMSE of the prototype of Stacked, at each delay."""
    text_target: float | None = None
    """For a stream of text, the kappa to reach."""


STREAMS = {
    "covid": Stream(2, (0.382, 0.316)),
    "electricity": Stream(2, (0.853, 0.568)),
    "flights": Stream(2, (0.321, 0.113)),
    "gas": Stream(6, (0.990, 0.845)),
    "insects": Stream(5, (0.739, 0.734)),
    "occupancy": Stream(2, (0.983, 0.889)),
    "outdoor": Stream(40, (0.944, 0.510)),
    "phishing": Stream(2, (0.923, 0.912)),
    "roads": Stream(4, (0.812, 0.758)),
    "rodents": Stream(25, (0.766, 0.752)),
    "weather": Stream(2, (0.544, 0.516)),
    "headlines": Stream(27, text_target=0.33),
    "airline": Stream(3, text_target=0.59),
    "bike": Stream(0, (36.4, 58.0)),
    "hotel": Stream(0, (19.9, 26.2)),
    "pm25": Stream(0, (24.9, 74.3)),
    "traffic": Stream(0, (582, 1899)),
}

LAST, SHARES, STACKED = "Last label", "Class shares", "Stacked"
RIVALS = (
    *(LAST, SHARES, "ARF", "FastSlow", "River linear"),
    *("ER", "SAMKNN", "Booster", "SRP", "River forest"),
)
"""In the order that they are run, with the dearest last."""

WITHOUT = {
    f"Stacked(without={expert})": expert
    for expert in ("slow", "labels", "neighbours", "forest", "network", "linear", "words")
}
"""The ablation. Words are left out on text, and the others on the rest."""

_MOST_BOOSTED_CLASSES = 10
_SCALED = "river.preprocessing:StandardScaler | river.linear_model:{}"
_LOGISTIC = "LogisticRegression(optimizer=river.optim:SGD(lr=0.5), intercept_lr=0.5)"
_SOFTMAX = "SoftmaxRegression(optimizer=river.optim:SGD(lr=0.5))"
_LINEAR = "LinearRegression(optimizer=river.optim:AdaGrad(lr=1), intercept_lr=0.3)"
_BOOSTER = (
    "Refit(learner=sklearn.ensemble:HistGradientBoosting{}(early_stopping=False), "
    "window=5000, every=500)"
)
_FOR_NUMBERS = {
    "ER": "ER",
    "ARF": "ARFReg",
    "River linear": _SCALED.format(_LINEAR),
    "Booster": _BOOSTER.format("Regressor"),
    "River forest": "river.preprocessing:StandardScaler | river.forest:ARFRegressor",
}
_FOR_TEXT = {
    "ER": "ER",
    "FastSlow": "FastSlow",
    "River linear": "river.linear_model:SoftmaxRegression(optimizer=river.optim:AdaGrad(lr=0.3))",
}


def is_slow(learner, stream):
    """Such runs take minutes each, and are done last."""
    return bool(stream.text_target) and learner in ("ER", "FastSlow")


def spec_of(learner, stream, lags):
    """None if it does not enter. What is no rival's name is taken for a spec."""
    if learner in (LAST, SHARES):
        return None if lags or (learner == SHARES and not stream.classes) else learner
    if lags and stream.text_target:
        return None
    if learner in WITHOUT and (lags or (WITHOUT[learner] == "words") != bool(stream.text_target)):
        return None
    if learner not in RIVALS:
        return learner
    if stream.text_target:
        return _FOR_TEXT.get(learner)
    if not stream.classes:
        return _FOR_NUMBERS.get(learner)
    boosted = stream.classes <= _MOST_BOOSTED_CLASSES
    return {
        "River linear": _SCALED.format(_LOGISTIC if stream.classes == 2 else _SOFTMAX),
        "Booster": _BOOSTER.format("Classifier") if boosted else None,
        "River forest": "river.forest:ARFClassifier",
    }.get(learner, learner)
