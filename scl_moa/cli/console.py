"""What commands that run learners do with their output."""

import dataclasses
import functools
import gc
import json
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

import click

from scl_moa.arguments import FLAGS, spelled_as
from scl_moa.files import sole_writer
from scl_moa.importing import uncollected

if TYPE_CHECKING:
    from scl_moa.results import Study


@contextmanager
def chatter_to_stderr() -> Iterator[None]:
    """Keep standard output for the result, whatever Python, Java or a worker prints."""
    sys.stdout.flush()
    stdout = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr), warnings.catch_warnings():
            warnings.showwarning = _shown_once()
            yield
    finally:
        sys.stdout.flush()
        os.dup2(stdout, 1)
        os.close(stdout)


def _shown_once() -> Callable[..., None]:
    show = functools.lru_cache(1000)(functools.partial(click.echo, err=True))
    return lambda message, *_, **__: show(f"Warning: {message}")


@contextmanager
def starting() -> Iterator[None]:
    """Around a command's imports. What they make stays, so no collection need look at it again."""
    with uncollected():
        yield
        gc.freeze()


@contextmanager
def changing(model: Path) -> Iterator[None]:
    """No other writer may touch the model's file from before it is read until it is saved."""
    with spelled_as({**FLAGS.get(), "path": "MODEL"}), sole_writer(model, "path"):
        yield


def print_runs(study: "Study") -> None:
    failures = {"failures": list(map(dataclasses.asdict, study.failures))} if study.failures else {}
    ranked = {"rank_by": study.rank_by, "ranking": {s: study._order(s) for s in study.groups()}}
    runs = {"runs": [result.summary() for result in study.results]}
    click.echo(json.dumps(runs | (ranked if study.rank_by else {}) | failures))


def conclude(study: "Study", folder: Path | None) -> None:
    """Writes the report, and exits with 1 if a run failed."""
    if folder:
        with chatter_to_stderr():
            study.save(folder)
        click.echo(f"Wrote results, tables, figures and report.html to {folder}", err=True)
    if failed := len(study.failures):
        where = f" {folder / 'failures'} says why." if folder else ""
        raise click.ClickException(
            f"{failed:,} of {failed + len(study.results):,} runs failed.{where}"
        )
