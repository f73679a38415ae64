"""A model between two pipes: answers lines in one thread, and saves and stops in another."""

import contextvars
import json
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, BinaryIO

import click

from scl_moa.cli.lines import LONGEST_LINE, Responder
from scl_moa.data.spans import Span
from scl_moa.errors import InputError
from scl_moa.models import Model
from scl_moa.models.scores import findings_of
from scl_moa.report.words import shift_value, short

_STOPS = [
    getattr(signal, name) for name in ("SIGTERM", "SIGINT", "SIGHUP") if hasattr(signal, name)
]
_POLL_SECONDS = 0.1


class Pipe:
    """A read or a write may block for ever, so neither is done by the thread that must save."""

    def __init__(self, model: Model, path: Path, responder: Responder, every: Span) -> None:
        self._model, self._path, self._responder, self._every = model, path, responder, every
        self._lines = self._saved = self._first = model._deployed.metadata.lines
        self._saved_at = time.monotonic()
        self._bad = 0
        self._turn = threading.Lock()
        """Is held while a line is in the model but not yet counted, and during a save."""
        self._stop: int | None = None
        self._failure: BaseException | None = None
        self._broken: OSError | None = None
        self._shifts = 0
        self._told = max((s["noticed"] for s in self._findings()), default=-1)

    def serve(self, source: BinaryIO, sink: BinaryIO) -> None:
        """Until the source ends, the sink closes or a signal comes. Then it saves.

        :param sink: Without a buffer.
        """
        arguments = self._answer_all, source, sink
        worker = threading.Thread(
            target=contextvars.copy_context().run, args=arguments, daemon=True
        )
        with ExitStack() as restore:
            for number in _STOPS:  # only now, since a JVM takes them as it starts
                if signal.getsignal(number) != signal.SIG_IGN:
                    restore.callback(_reset, number, signal.signal(number, self._note_signal))
            self._say("Loaded")
            worker.start()
            while worker.is_alive() and self._stop is None:
                worker.join(_POLL_SECONDS)
                with self._turn:
                    self._attend()
            with self._turn:
                self._close()
            worker.join(1)  # for its last answer
        if self._stop == signal.SIGINT:
            raise click.exceptions.Exit(130)
        if self._broken:
            raise click.ClickException(
                f"The pipe failed after the model had taken line {self._lines - self._first:,}: "
                f"{self._broken.strerror}."
            )

    def _note_signal(self, number: int, _frame: Any) -> None:
        self._stop = number

    def _answer_all(self, source: BinaryIO, sink: BinaryIO) -> None:
        try:
            for line in _lines(source):
                with self._turn:
                    if self._stop is not None:
                        return
                    try:
                        answer = self._answer(line)
                    except BaseException as error:  # noted before the other thread can save
                        self._failure = error
                        return
                while answer:
                    answer = answer[sink.write(answer) :]
                if self._every.rows and (self._lines - self._first) % self._every.rows == 0:
                    with self._turn:
                        self._save_in_passing()
        except OSError as error:
            self._broken = error
        except BaseException as error:
            self._failure = error

    def _answer(self, line: bytes) -> bytes:
        reply = {} if line.isspace() and len(line) <= LONGEST_LINE else self._responder.reply(line)
        self._lines += 1
        if "error" in reply:
            self._bad += 1
            reply = {"line": self._lines - self._first} | reply
            click.echo(f"Line {reply['line']:,}: {reply['error']}", err=True)
        return (json.dumps(reply, default=str) + "\n").encode() if reply else b""

    def _attend(self) -> None:
        if self._failure:
            return
        self._tell_shifts()
        if 0 < self._every.microseconds / 1e6 <= time.monotonic() - self._saved_at:
            self._save_in_passing()

    def _save(self, path: Path) -> None:
        self._model._deployed.describe(lines=self._lines)
        self._model.save(path)

    def _save_in_passing(self) -> None:
        try:
            if self._lines > self._saved and self._stop is None:
                self._save(self._path)
                self._saved = self._lines
        except InputError as error:
            click.echo(f"Warning: The model was not saved, and goes on. {error}", err=True)
        self._saved_at = time.monotonic()

    def _close(self) -> None:
        if self._failure:
            click.echo(
                f"The model failed at line {self._lines - self._first + 1:,}, and is not saved. "
                f"{self._path} has had {self._saved:,} lines.",
                err=True,
            )
            raise self._failure
        self._tell_shifts()
        if self._bad:
            click.echo(f"Lines that were refused: {self._bad:,}.", err=True)
        if self._lines > self._saved:
            try:
                self._save(self._path)
            except InputError as error:
                spare = self._path.with_name(f"{self._path.name}.{time.time_ns()}")
                self._save(spare)
                raise InputError(f"{error} This run's model is in {spare}.") from None
            self._saved = self._lines
        self._say("Saved" if self._lines > self._first else "Left")

    def _say(self, verb: str) -> None:
        done = self._model.progress
        click.echo(
            f"{verb} {self._path}, which has had {self._lines} lines: {done.answered:,} rows "
            f"answered, {done.learned:,} labels learned, {done.waiting:,} rows waiting.",
            err=True,
        )

    def _findings(self) -> list[dict[str, Any]]:
        return list(findings_of(self._model._deployed.state)["shifts"])

    def _tell_shifts(self) -> None:
        state = self._model._deployed.state
        if state is None or (count := int(state.monitor.count())) == self._shifts:
            return
        fresh = [shift for shift in self._findings() if shift["noticed"] > self._told]
        for shift in sorted(fresh, key=lambda shift: -shift["size"]):
            click.echo(_described(shift), err=True)
        self._shifts, self._told = count, max((s["noticed"] for s in fresh), default=self._told)


def _described(shift: dict[str, Any]) -> str:
    category = "" if shift["category"] is None else f" ({short(shift['category'])!r})"
    before, after = (shift_value(shift["change"], shift[end]) for end in ("before", "after"))
    return (
        f"Shift in {short(shift['column'])!r} at row {shift['row']:,}: {shift['change']}{category} "
        f"from {before} to {after}, size {shift['size']:.2f}."
    )


def _lines(source: BinaryIO) -> Iterator[bytes]:
    """Of one that is too long, only enough to show that."""
    while line := source.readline(LONGEST_LINE + 1):
        rest = line
        while len(rest) > LONGEST_LINE and not rest.endswith(b"\n"):
            rest = source.readline(LONGEST_LINE + 1)
        yield line


def _reset(number: int, handler: Any) -> None:
    signal.signal(number, signal.SIG_DFL if handler is None else handler)
