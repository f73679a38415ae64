"""The settings of a run."""

from dataclasses import dataclass
from typing import Any

from scl_moa.catalogue import SIGNALS
from scl_moa.errors import one_of, real_number, whole_number
from scl_moa.jvm.runtime import java_class


@dataclass
class Options:
    """See `evaluate`."""

    signals: str | None = None
    batch_size: int | None = None
    max_rows: int | None = None
    window: int = 1000
    fading_factor: float = 0.999
    curve_every: int = 100
    anytime_every: int | None = None
    keep_predictions: bool = False
    threads: int = 1
    probe: int | None = None

    def __post_init__(self) -> None:
        if self.signals is not None:
            self.signals = one_of("signals", self.signals, SIGNALS)
        if self.batch_size is not None:
            self.batch_size = whole_number("batch_size", self.batch_size, 1)
        if self.max_rows is not None:
            self.max_rows = whole_number("max_rows", self.max_rows, 1, 2**53)
        if self.anytime_every is not None:
            self.anytime_every = whole_number("anytime_every", self.anytime_every, 1, 2**53)
        if self.probe is not None:
            self.probe = whole_number("probe", self.probe, 0) or None
        self.window = whole_number("window", self.window, 1, 10_000_000)
        self.fading_factor = real_number("fading_factor", self.fading_factor, 0.01, 1)
        self.curve_every = whole_number("curve_every", self.curve_every, 1, 2**53)
        self.threads = whole_number("threads", self.threads, 1, 1024)

    def for_java(self) -> Any:
        """A moa.scl.loop.Settings, as yet without names, seeds and signals."""
        settings = java_class("moa.scl.loop.Settings")()
        settings.window = self.window
        settings.fadingFactor = self.fading_factor
        settings.curveEvery = self.curve_every
        settings.anytimeEvery = self.anytime_every or 0
        settings.probe = self.probe or 0
        settings.maxRows = self.max_rows or 0
        settings.keepPredictions = bool(self.keep_predictions)
        return settings
