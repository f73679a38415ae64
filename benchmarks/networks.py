"""Networks that several benchmarks share. The peers' environment can import this too."""

from torch import nn


def small_cnn(_schema=None):
    """For ten classes of 28 by 28 grey pixels."""
    return nn.Sequential(
        nn.Conv2d(1, 8, 5, stride=2),
        nn.ReLU(),
        nn.Conv2d(8, 16, 3, stride=2),
        nn.ReLU(),
        nn.Flatten(),
        nn.Linear(16 * 5 * 5, 10),
    )
