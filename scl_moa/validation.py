"""Checks of plain arguments."""

import math
import numbers
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from scl_moa.errors import InputError, suggestion

if TYPE_CHECKING:
    import torch


def whole_number(name: str, value: object, least: int, most: int = 2**31 - 1) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise InputError(f"{name} must be a whole number; got {value!r}.")
    if not least <= int(value) <= most:
        raise InputError(f"{name} must be from {least:,} to {most:,}; got {value!r}.")
    return int(value)


def real_number(name: str, value: object, least: float, most: float = math.inf) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise InputError(f"{name} must be a number; got {value!r}.")
    if not (math.isfinite(value) and least <= float(value) <= most):
        allowed = f"finite and at least {least}" if most == math.inf else f"from {least} to {most}"
        raise InputError(f"{name} must be {allowed}; got {value!r}.")
    return float(value)


def switch(name: str, value: object) -> bool:
    if value not in (True, False):
        raise InputError(f"{name} must be True or False; got {value!r}.")
    return bool(value)


def one_of(name: str, value: object, choices: Iterable[str]) -> str:
    """The choice that `value` names, in any letter case."""
    known = {choice.lower(): choice for choice in choices}
    typed = str(value).lower()
    if isinstance(value, str) and typed in known:
        return known[typed]
    hint = suggestion(typed, known.values())
    raise InputError(f"{name} must be one of {', '.join(known.values())}; got {value!r}.{hint}")


def check_names(what: str, given: Iterable[str], known: Iterable[str]) -> None:
    """The names of arguments, in which letter case does matter."""
    choices = list(known)
    for name in given:
        if name not in choices:
            raise InputError(f"{what} is not {name}. Write it as {one_of(what, name, choices)}.")


def usable_device(device: "str | torch.device") -> "torch.device":
    import torch

    try:
        return torch.zeros(1, device=device).cpu().to(device).device
    except Exception as error:  # PyTorch has no one type for this
        reason = str(error).partition("\n")[0]
        raise InputError(f"Cannot use the device {device!r}: {reason}. Try 'cpu'.") from None


def several(given: Any) -> list[Any]:
    """An argument that takes none, one or many."""
    if isinstance(given, Iterable) and not isinstance(given, str):
        return list(given.tolist() if hasattr(given, "tolist") else given)
    return [] if given is None else [given]
