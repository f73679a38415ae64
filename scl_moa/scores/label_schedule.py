"""Which labels a run's learner got, and when."""

from dataclasses import dataclass
from typing import Any, Self


@dataclass(frozen=True)
class LabelSchedule:
    """The fields are `evaluate`'s arguments. Its text is empty for the plain loop."""

    delay: int | tuple[int, int] | str = 0
    delay_column: str | None = None
    labelled: float = 1.0
    reevaluate: int | None = None
    folds: int | None = None
    validation: str | None = None
    label_time: str | None = None
    epochs: int = 1

    @classmethod
    def of(cls, settings: dict[str, Any]) -> Self:
        """From a stored result's settings, in which any of these may be absent."""
        least, most = settings.get("delay", 0), settings.get("longest_delay", 0)
        return cls(
            settings.get("delay_time") or ((least, most) if most > least else least),
            settings.get("delay_column"),
            settings.get("labelled", 1.0),
            settings.get("reevaluate") or None,
            settings.get("folds") or None,
            settings.get("validation"),
            settings.get("label_time"),
            settings.get("epochs") or 1,
        )

    def __str__(self) -> str:
        rows = self.delay if isinstance(self.delay, tuple) else (self.delay,)
        timed = isinstance(self.delay, str)
        wait = self.delay if timed else f"{' to '.join(f'{n:,}' for n in rows)} rows"
        parts = {
            f"{self.epochs:,} epochs": self.epochs > 1,
            f"labels {wait} late": self.delay,
            f"labels known at {self.label_time!r}": self.label_time,
            f"labels late by {self.delay_column!r}": self.delay_column,
            f"{100 * self.labelled:g}% of labels": self.labelled < 1,
            f"{self.folds}-fold {self.validation} validation": self.folds,
        }
        return "; ".join(text for text, applies in parts.items() if applies)
