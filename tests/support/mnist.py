"""The digit behind each of the bundled features, and the rules that label them."""

import functools

from scl_moa.data.features.embedding import load_embedding

RULES = {
    "even": lambda digit: digit % 2 == 0,
    "greater than 4": lambda digit: digit > 4,
    "multiple of 3": lambda digit: digit % 3 == 0,
    "prime or 1": lambda digit: digit in (1, 2, 3, 5, 7),
    "2 to 6": lambda digit: 2 <= digit <= 6,
    "2 to 5": lambda digit: 2 <= digit <= 5,
}


@functools.cache
def origins():
    data = load_embedding()
    parts = ("train", data.train_x, data.train_y), ("test", data.test_x, data.test_y)
    return {x.tobytes(): (part, int(y)) for part, *xy in parts for x, y in zip(*xy, strict=True)}


def digits(rows, part):
    found = [origins()[x.tobytes()] for x in rows.x]
    assert {origin for origin, _ in found} == {part}
    return [digit for _, digit in found]
