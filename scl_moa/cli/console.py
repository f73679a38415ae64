"""What commands that run learners do with their output."""

import json
import os
import sys
import tempfile
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from scl_moa.errors import InputError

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
            warnings.showwarning = _show_warning
            yield
    finally:
        sys.stdout.flush()
        os.dup2(stdout, 1)
        os.close(stdout)


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    click.echo(f"Warning: {message}", err=True)


@contextmanager
def writing_to(path: Path, option: str = "--out") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write to {path}: {error.strerror or error}. Choose another {option}."
        ) from None


def check_writable(folder: Path, option: str = "--out") -> None:
    """Fail now rather than after the work."""
    with writing_to(folder, option):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()


def check_apart(output: Path, inputs: Iterable[str], option: str) -> None:
    if output.exists() and any(os.path.exists(name) and output.samefile(name) for name in inputs):
        raise InputError(f"{output} is an input, and would be lost. Choose another {option}.")


def print_runs(study: "Study") -> None:
    click.echo(json.dumps({"runs": [result.summary() for result in study.results]}))


def write_study(study: "Study", folder: Path) -> None:
    from scl_moa.report.folder import write_folder

    with writing_to(folder):
        write_folder(study, folder)
    click.echo(f"Wrote tables and figures to {folder}", err=True)
