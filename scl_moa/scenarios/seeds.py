"""Random generators for the steps that build a scenario."""

import numpy as np

from scl_moa.validation import whole_number


def generator(seed: int, step: str) -> np.random.Generator:
    """Steps that are given the same seed still draw independently of each other."""
    return np.random.default_rng([whole_number("seed", seed, 0), *step.encode()])
