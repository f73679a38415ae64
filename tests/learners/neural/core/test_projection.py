"""A-GEM's projection, compiled and in PyTorch."""

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from scl_moa.learners.neural.core.projection import project


@pytest.mark.parametrize(
    ("dtype", "scale"), [(torch.float32, 1), (torch.float32, 1e-30), (torch.float64, 1e-200)]
)
def test_projection_removes_only_the_part_that_conflicts(dtype, scale):
    reference = torch.tensor([0.0, scale], dtype=dtype)
    assert project(torch.tensor([1.0, -1.0], dtype=dtype), reference).tolist() == [1, 0]
    assert project(torch.tensor([1.0, 1.0], dtype=dtype), reference).tolist() == [1, 1]


@given(st.integers(1, 300), st.sampled_from([1, 2]), st.integers(0, 99))
def test_it_is_the_papers_formula_and_changes_neither_vector(size, stride, seed):
    both = torch.randn(2, size * stride, generator=torch.Generator().manual_seed(seed))[:, ::stride]
    gradient, reference = before = both.double()
    expected = gradient - (gradient @ reference).clamp(max=0) / (reference @ reference) * reference
    torch.testing.assert_close(project(*both), expected.float())
    assert both.double().equal(before)


def test_a_reference_of_zeros_leaves_the_gradient_and_nan_spreads():
    gradient = torch.tensor([1.0, -2.0])
    assert project(gradient, torch.zeros(2)).equal(gradient)
    assert project(gradient, torch.tensor([torch.nan, 1])).isnan().all()
