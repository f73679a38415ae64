"""Names and numbers as every report writes them."""

import math

from scl_moa.scores.run import RunScores

BASELINES = {
    "majority": "majority class",
    "mean": "mean so far",
    "no_change": "no change",
    "seasonal": "seasonal",
    "class_shares": "class shares",
}


def short(text: str, most: int = 40) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def one_line(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def capitalised(title: str) -> str:
    return title[:1].upper() + title[1:]


def percent(share: float) -> str:
    return f"{share:.1%}"


def shift_value(change: str, value: float) -> str:
    return f"{value:.5g}" if change in ("mean", "spread") else percent(value)


def chance(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def positive_class(result: RunScores) -> str:
    if result.positive is None:
        return "each class against the rest, averaged"
    rarer = ", the rarer" * (result._record["settings"].get("positive") is None)
    return f"positive class: {short(result.positive)!r}{rarer * ('positive' in result._record)}"


def number(value: float, form: str) -> str:
    return "undefined" if math.isnan(value) else format(value, form)
