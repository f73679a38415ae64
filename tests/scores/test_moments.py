"""The monitor's summary of a block of one column, against sorting it."""

import jpype
import numpy as np
import pytest
from support.hidden import method

KINDS = {
    "normal": lambda rng, n: rng.normal(1000, 1, n),
    "heavy tails": lambda rng, n: rng.standard_cauchy(n),
    "few values": lambda rng, n: rng.integers(3, size=n),
    "mostly zero": lambda rng, n: (rng.random(n) < 0.06) * rng.normal(size=n),
    "constant": lambda rng, n: np.full(n, 0.1),
}


def read(moments, name):
    field = moments.getClass().getDeclaredField(name)
    field.setAccessible(True)
    return float(field.get(moments))


@pytest.mark.parametrize("kind", KINDS)
def test_far_values_are_pulled_in_to_a_fence(kind):
    rng, fenced = np.random.default_rng(0), method("drift.Moments", "fenced")
    for count in rng.integers(6, 51, 200):
        values = KINDS[kind](rng, count).astype(float)
        low, high = np.sort(values)[[2, -3]]
        fences = count >= 20 and low < high
        kept = values.clip(2 * low - high, 2 * high - low) if fences else values
        inner = np.sum((values > values.min()) & (values < values.max()))
        moments = fenced(None, jpype.JArray.of(values), jpype.JInt(count))
        found = [read(moments, name) for name in ("mean", "squares", "inner")]
        assert found == pytest.approx([kept.mean(), count * kept.var(), inner], rel=1e-9)
