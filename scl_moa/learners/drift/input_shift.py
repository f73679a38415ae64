"""A change in the inputs, as one signal that any detector can read."""

import numpy as np

from scl_moa.data.rows import Layout

_RECENT_ROWS = 100
# In nats, so that no one feature's outlier decides.
_MOST_EVIDENCE = 2.0
# The share of the long-run variance that is added to both, so that the recent one is never 0.
_SMOOTHING = 0.05


class InputShift:
    """Whether a row is likelier under the latest rows than under all since the last restart.

    Both are modelled feature by feature, as Gaussians. While nothing changes, the longer sample is
    the better model; a shift in any mean or spread, either way, makes the signal rise. So a scale
    does not matter, and false alarms do not multiply with the features as with a detector on each.
    """

    def __init__(self, layout: Layout) -> None:
        self._numeric = [j for j in range(layout.features) if j not in layout.nominal]
        pairs = [(j, value) for j, values in layout.nominal.items() for value in range(len(values))]
        self._nominal, self._values = np.array(pairs, int).reshape(-1, 2).T
        self.restart()

    def restart(self) -> None:
        width = len(self._numeric) + len(self._nominal)
        self._rows = 0
        # For all rows, and for the latest.
        self._mean, self._variance = np.zeros((2, width)), np.zeros((2, width))

    def follow(self, x: np.ndarray) -> tuple[bool, np.ndarray]:
        """The signal; and the row as numbers, one-hot and with its missing values filled in."""
        row = np.concatenate([x[self._numeric], x[self._nominal] == self._values])
        missing = np.isnan(row)
        row[missing] = self._mean[0, missing]
        gaps = row - self._mean
        variance = self._variance + _SMOOTHING * self._variance[0]
        with np.errstate(all="ignore"):  # a constant feature says nothing
            losses = (np.log(variance) + gaps**2 / variance) / 2
            evidence = np.nansum(np.clip(losses[0] - losses[1], -_MOST_EVIDENCE, _MOST_EVIDENCE))
        self._rows += 1
        rates = 1 / np.array([[self._rows], [min(self._rows, _RECENT_ROWS)]])
        self._mean += rates * gaps
        self._variance = (1 - rates) * (self._variance + rates * gaps**2)
        return bool(evidence > 0), row

    @property
    def is_ready(self) -> bool:
        """At first the two samples are the same."""
        return self._rows > 2 * _RECENT_ROWS
