"""MOA's and CapyMOA's drift detectors, behind one interface."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from capymoa.drift.base_detector import BaseDriftDetector, MOADriftDetector

from scl_moa.choices import DETECTORS
from scl_moa.errors import InputError
from scl_moa.importing import imported
from scl_moa.jvm.cloning import clone
from scl_moa.learners.adapters.moa import moa_object
from scl_moa.validation import one_of

Choice: TypeAlias = str | BaseDriftDetector | Callable[[], BaseDriftDetector]


def _found(choice: Choice) -> Any:
    """A detector of MOA's, or one of CapyMOA's that is written in Python."""
    if isinstance(choice, str):
        if choice[:4].lower() == "moa:":
            return _from_moa(choice[4:])
        try:
            name = one_of("detector", choice.replace("-", ""), DETECTORS)
        except InputError as error:
            raise InputError(
                f"{error} Others are written as in moa:HDDM_A_Test or capymoa.drift.detectors:ABCD."
            ) from None
        return _from_moa(DETECTORS[name])
    made = choice() if callable(choice) else choice
    if not isinstance(made, BaseDriftDetector):
        raise InputError(
            f"detector must be a name such as 'ADWIN', or one of CapyMOA's; got {choice!r}."
        )
    # CapyMOA's wrapper would keep every input.
    return clone(made.moa_detector if isinstance(made, MOADriftDetector) else made)


def _from_moa(command: str) -> Any:
    detector = moa_object("detector", command)
    detector.prepareForUse()
    detector.resetLearning()
    return detector


def moa_detector(choice: Choice) -> Any:
    found = _found(choice)
    if isinstance(found, BaseDriftDetector):
        raise InputError(
            f"{type(found).__name__} is written in Python, and this learner needs one of MOA's "
            f"detectors, such as {', '.join(DETECTORS)}."
        )
    return found


@cache
def _from_capymoa(name: str) -> Any:
    """A detector's class. Their module is slow to import, and MOA's own do not need it."""
    return imported("capymoa.drift.detectors", name)


def _is(detector: BaseDriftDetector, name: str) -> bool:
    return isinstance(detector, _from_capymoa(name))


class Detector:
    """Reads one signal of 0s and 1s whose rise means drift or, if it is made for them, rows."""

    def __init__(self, choice: Choice, on_inputs: bool) -> None:
        self._detector = found = _found(choice)
        self._in_python = isinstance(found, BaseDriftDetector)
        needs_rows = self._in_python and (hasattr(found, "IS_UNIVARIATE") or _is(found, "STUDD"))
        if needs_rows and not on_inputs:
            raise InputError(f"{type(found).__name__} reads inputs. Give watch='inputs'.")
        self.reads_rows = needs_rows or (on_inputs and self._in_python and _is(found, "ABCD"))
        self._pristine = clone(found)
        self._reference: list[np.ndarray] = []

    def restart(self) -> None:
        self._detector = clone(self._pristine)
        if self._in_python and self._detector.REQUIRES_FIT:
            self._detector.reset(clean_history=True)  # the reference is of the last concept
        self._reference = []

    def signals(self, signal: int, row: np.ndarray, prediction: int) -> bool:
        detector = self._detector
        if not self._in_python:
            detector.input(float(signal))
            return bool(detector.getChange())
        if detector.REQUIRES_FIT and not detector.is_fitted:
            self._reference.append(row)
            if len(self._reference) >= (detector.auto_fit_samples or detector.window_size):
                detector.fit(np.array(self._reference))
            return False
        if _is(detector, "STUDD"):
            detector.add_element(row, None if prediction < 0 else prediction)
        else:
            detector.add_element(row if self.reads_rows else float(signal))
        detector.data.clear()  # a record of every input, for its plots
        return bool(detector.detected_change())
