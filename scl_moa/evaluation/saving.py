"""The file from which a run goes on after it was stopped."""

import os
from dataclasses import dataclass
from typing import Any

from scl_moa.bridge.kinds import Predictor
from scl_moa.errors import InputError, listed
from scl_moa.files import PathLike
from scl_moa.persistence.archives import STATE_FILE
from scl_moa.persistence.pickling import dumps
from scl_moa.randomness import generator_states


@dataclass(frozen=True)
class Saved:
    learner: Predictor
    loop: Any
    """A moa.scl.loop.Paused."""
    generators: dict[str, Any]
    data: str
    """The digest of the stream as far as it had been read."""


@dataclass(frozen=True)
class StateFile:
    path: PathLike
    every: int
    settings: dict[str, Any]

    def write(self, learner: Predictor, loop: Any, data: str) -> None:
        parts = {"learner": learner, "loop": loop.paused(), "generators": generator_states()}
        about = {"settings": self.settings, "rows": int(loop.rows()), "data": data}
        STATE_FILE.write(self.path, about, dumps(parts))

    def read(self) -> Saved | None:
        if not os.path.exists(self.path):
            return None
        contents = STATE_FILE.read(self.path)
        about = contents.about
        # A setting that came with a later release is absent from an older file.
        settings = {"epochs": 1} | about["settings"]
        if changed := [k for k, v in settings.items() if self.settings.get(k) != v]:
            raise self.other_run(f"it differs in {listed(changed)}")
        return Saved(**contents.objects(), data=about["data"])

    def other_run(self, how: str) -> InputError:
        return InputError(
            f"{self.path} is the state of another run: {how}. Name another file, or remove it."
        )
