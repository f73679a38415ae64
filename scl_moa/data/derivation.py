"""What a row takes from a user's columns, beside its plain features and its label."""

from dataclasses import dataclass, replace
from typing import Any

from scl_moa.data.spans import Span
from scl_moa.data.times import Clock
from scl_moa.errors import listed


@dataclass(frozen=True)
class Encoder:
    """A pretrained network that turns a text or an image into features."""

    name: str
    """On the Hugging Face Hub, or the absolute path of its folder."""
    revision: str
    """Its commit there, or a digest of the folder."""
    reads: str
    """Either "text" or "images"."""
    width: int
    device: str
    batch_size: int
    cache: str | None

    def __str__(self) -> str:
        return f"{self.name}@{self.revision}"


@dataclass(frozen=True)
class Derivation:
    """A row has its plain features, then the encoder's, the calendar, lags and hashed words."""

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
    """The columns whose words are hashed."""
    weight: str | None = None
    label_time: Clock | None = None
    weight_unit: float = 1.0
    """What the weights are divided by."""
    encoder: Encoder | None = None
    encoded: tuple[str, ...] = ()
    """The columns that the encoder reads."""

    @property
    def encoded_features(self) -> int:
        return self.encoder.width * len(self.encoded) if self.encoder else 0

    @property
    def notes(self) -> tuple[str, ...]:
        return (f"Encoded by {self.encoder}: {listed(self.encoded)}.",) if self.encoder else ()

    @property
    def encoded_names(self) -> list[str]:
        """Those of the encoder's features."""
        width = self.encoder.width if self.encoder else 0
        return [f"{column}: {index}" for column in self.encoded for index in range(width)]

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
        return (*self.encoded, *times, *([self.by] if self.by and self.lags else ()), *self.text)

    def for_model(self) -> "Derivation":
        """Without what only the scores of a run need."""
        encoder = self.encoder and replace(self.encoder, cache=None)
        kept = replace(self, encoder=encoder, season=None, label_time=None)
        if not (self.calendar or self.lags):
            kept = replace(kept, clock=None, dated=False, step=0)
        return replace(kept, by=self.by if self.lags else None)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Derivation":
        """From what `asdict` gave, for a model."""
        fields, clock = _with_tuples(stored), stored["clock"]
        fields["clock"] = clock and Clock(**_with_tuples(clock))
        fields["lags"] = tuple(Span(**lag) for lag in stored["lags"])
        fields["season"] = stored["season"] and Span(**stored["season"])
        fields["encoder"] = stored.get("encoder") and Encoder(**stored["encoder"])
        return cls(**fields)


def _with_tuples(stored: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(v) if isinstance(v, list) else v for key, v in stored.items()}
