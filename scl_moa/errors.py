"""The errors and warnings that scl_moa raises, and pieces of their messages."""

import difflib
import sys
import traceback
import warnings
from collections.abc import Iterable


class InputError(ValueError):
    """An argument, spec or file cannot be used. The message names the cause and the fix."""


class NewerFormatError(InputError):
    """A file was written by a later release. It is not damaged, and must be left as it is."""


class JavaError(RuntimeError):
    """Java is missing or unusable, or a MOA learner failed."""


class ScoreWarning(UserWarning):
    """A score is undefined, or may not mean what it seems to."""


def warn(message: str) -> None:
    """A `ScoreWarning` at the caller's own line, however deep in the package it arises."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("scl_moa."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, ScoreWarning, stacklevel=level)


def listed(names: Iterable[object], most: int = 10) -> str:
    texts = [repr(str(name)[:60]) for name in names]
    more = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + more


def suggestion(typed: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, if any is near."""
    known = {choice.lower(): choice for choice in choices}
    nearest = difflib.get_close_matches(typed.lower(), known, 1)
    return f" Did you mean {known[nearest[0]]}?" if nearest else ""


def explain(error: BaseException) -> str:
    """An exception for someone who is not in Python: its gist, then any traceback worth having."""
    if isinstance(error, InputError | JavaError):
        return str(error)
    trace = "".join(traceback.format_exception(error))
    return f"Python raised {type(error).__name__}: {error}\n{trace}"
