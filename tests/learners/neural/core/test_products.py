"""The tiled products, against NumPy's in double precision."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from scl_moa.learners.neural.core.products import LANES, add_to_rows, dot, gate, multiply, rectify

SIZES = st.integers(0, 20), st.integers(0, 160), st.integers(1, 140)


def matrices(rows, terms, width, transposed=False):
    """out, a, b, and one more row."""
    rng = np.random.default_rng(0)
    shapes = (rows, width), (terms, rows) if transposed else (rows, terms), (terms, width), width
    out, a, b, line = (rng.normal(size=shape).astype(np.float32) for shape in shapes)
    return out, a.T if transposed else a, b, line


@given(*SIZES, st.booleans(), st.booleans())
def test_the_plain_product(rows, terms, width, transposed, add):
    out, a, b, _ = matrices(rows, terms, width, transposed)
    expected = a.astype(float) @ b + add * out
    multiply(out, a, b, add)
    np.testing.assert_allclose(out, expected, atol=1e-4)


@given(*SIZES)
def test_a_rectified_product(rows, terms, width):
    out, a, b, bias = matrices(rows, terms, width)
    rectify(out, a, b, bias)
    np.testing.assert_allclose(out, np.maximum(0, a.astype(float) @ b + bias), atol=1e-4)


@given(*SIZES)
def test_a_gated_product_and_its_totals(rows, terms, width):
    out, a, b, totals = matrices(rows, terms, width)
    expected = (a.astype(float) @ b) * (out > 0)
    expected_totals = totals + expected.sum(0)
    marks = gate(out, a, b, totals)
    np.testing.assert_array_equal(marks != 0, out.any(0))
    np.testing.assert_allclose(out, expected, atol=1e-4)
    np.testing.assert_allclose(totals, expected_totals, atol=1e-3)


@given(st.sets(st.integers(0, 19)), st.integers(1, 72), st.integers(1, 3))
def test_only_the_chosen_rows_are_added_to(chosen, terms, vectors):
    out, a, b, _ = matrices(20, terms, vectors * LANES, transposed=True)
    rows, expected = np.array(sorted(chosen), np.int64), out.astype(float)
    expected[rows] += a[rows].astype(float) @ b
    add_to_rows(out, a, b, rows)
    np.testing.assert_allclose(out, expected, atol=1e-4)


def test_a_dot_product_of_any_length_has_each_term_once():
    a, b = np.random.default_rng(0).integers(-99, 99, (2, 100)).astype(np.float32)
    for size in range(len(a)):
        assert dot(a[:size], b[:size]) == a[:size].astype(int) @ b[:size].astype(int)
