"""Names and numbers as every report writes them."""

import math


def short(text: str, most: int = 40) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def one_line(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def capitalised(title: str) -> str:
    return title[:1].upper() + title[1:]


def percent(share: float) -> str:
    return f"{share:.1%}"


def number(value: float, form: str) -> str:
    return "undefined" if math.isnan(value) else format(value, form)
