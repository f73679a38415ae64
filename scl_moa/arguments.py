"""Hands arguments on, checks their names, and spells them as the user gave them."""

import functools
import inspect
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from types import MappingProxyType
from typing import Any, ParamSpec, TypeVar

from scl_moa.errors import InputError
from scl_moa.validation import check_names

P = ParamSpec("P")
T = TypeVar("T")

FLAGS: ContextVar[Mapping[str, str]] = ContextVar("flags", default=MappingProxyType({}))
"""The running command's flag for each Python argument. Empty in Python."""


class UnknownArgumentError(InputError, TypeError):
    pass


@contextmanager
def spelled_as(flags: Mapping[str, str]) -> Iterator[None]:
    token = FLAGS.set(flags)
    try:
        yield
    finally:
        FLAGS.reset(token)


def name_of(argument: str) -> str:
    """As the subject of a message: holdout_share, or --holdout-share."""
    return FLAGS.get().get(argument, argument)


def option(argument: str, *values: object) -> str:
    """As advice: `time`, or --time. With a value: task='regression', or --task regression."""
    flag = FLAGS.get().get(argument)
    if not values:
        return flag or f"`{argument}`"
    if flag is None:
        return f"{argument}={values[0] if len(values) == 1 else list(values)!r}"
    words = (shlex.quote(str(value)) for value in values)
    return " ".join(f"{flag}{'=' if word[0] == '-' else ' '}{word}" for word in words)


@functools.cache
def _names(function: Callable[..., Any]) -> tuple[str, ...]:
    return tuple(inspect.signature(function).parameters)


def arguments_of(function: Callable[..., Any], values: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a caller's `locals()` that the function takes, so that none is left behind."""
    return {name: values[name] for name in _names(function) if name in values}


def check_arguments(owner: str, given: Iterable[str], known: Iterable[str]) -> None:
    try:
        check_names(f"An argument of {owner}", given, (name for name in known if name != "self"))
    except InputError as error:
        raise UnknownArgumentError(*error.args) from None


def suggests_arguments(function: Callable[P, T]) -> Callable[P, T]:
    """A mistyped argument gets an error that offers the nearest. It adds one frame to the stack."""

    @functools.wraps(function)
    def checked(*leading: P.args, **given: P.kwargs) -> T:
        if given and not all(map(_names(function).__contains__, given)):
            check_arguments(function.__name__, given, _names(function))
        return function(*leading, **given)

    return checked
