"""What is needed of a scenario in order to read it."""

from collections.abc import Iterator
from typing import Protocol

from scl_moa.data.parts import Block, Concept
from scl_moa.data.rows import Layout
from scl_moa.errors import InputError


class Streamed(Protocol):
    """`Scenario` is one. Code that its methods call takes this, so that imports go one way."""

    @property
    def name(self) -> str: ...

    @property
    def layout(self) -> Layout: ...

    @property
    def rows(self) -> int | None: ...

    def parts(self) -> Iterator[Concept | Block | Layout]: ...


def finite_rows(scenario: Streamed, action: str) -> int:
    if scenario.rows is None:
        raise InputError(
            f"Cannot {action} {scenario.name!r}: it may be endless, and can be read only once. "
            "Put some of its rows into a list, a frame or a file, and build a scenario from that."
        )
    return scenario.rows
