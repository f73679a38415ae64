"""What a row takes from a user's columns, beside its plain features and its label."""

from dataclasses import dataclass, replace
from typing import Any

from scl_moa.data.spans import Span
from scl_moa.data.times import Clock


@dataclass(frozen=True)
class Derivation:
    """A row's features are the plain ones, then the calendar, the lags and the hashed words."""

    clock: Clock | None = None
    dated: bool = False
    """Whether the clock's times are dates."""
    step: int = 0
    """The microseconds from one date to the next, if most are equally far apart."""
    calendar: tuple[str, ...] = ()
    """The cycles that it has."""
    lags: tuple[Span, ...] = ()
    by: str | None = None
    season: Span | None = None
    text: tuple[str, ...] = ()
    weight: str | None = None
    label_time: Clock | None = None
    weight_unit: float = 1.0
    """What the weights are divided by."""

    @property
    def needs_time(self) -> bool:
        """Whether features are made of it."""
        return bool(self.calendar) or any(lag.microseconds for lag in self.lags)

    @property
    def stamps_rows(self) -> bool:
        """Whether a row has a time or a series."""
        return bool(self.clock or self.by or self.lags or self.season)

    @property
    def columns(self) -> tuple[str, ...]:
        """Those that features are made of."""
        times = self.clock.columns if self.clock and self.needs_time else ()
        return (*times, *([self.by] if self.by and self.lags else ()), *self.text)

    def for_model(self) -> "Derivation":
        """Without what only the scores of a run need."""
        kept = Derivation(text=self.text, weight=self.weight, weight_unit=self.weight_unit)
        if not (self.calendar or self.lags):
            return kept
        return replace(self, by=self.by if self.lags else None, season=None, label_time=None)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Derivation":
        """From what `asdict` gave, for a model."""
        fields, clock = _with_tuples(stored), stored["clock"]
        fields["clock"] = clock and Clock(**_with_tuples(clock))
        fields["lags"] = tuple(Span(**lag) for lag in stored["lags"])
        fields["season"] = stored["season"] and Span(**stored["season"])
        return cls(**fields)


def _with_tuples(stored: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(v) if isinstance(v, list) else v for key, v in stored.items()}
