"""Settles what is derived from columns: times, the calendar, lags, words and encodings."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from scl_moa.arguments import option
from scl_moa.data.calendar import CYCLES
from scl_moa.data.derivation import Derivation, Encoder
from scl_moa.data.features.encoders import open_encoder
from scl_moa.data.inference.roles import Roles
from scl_moa.data.spans import Span
from scl_moa.data.stamps import weights_of
from scl_moa.data.table import Chunk, Table
from scl_moa.data.times import Clock, settle_clock
from scl_moa.errors import InputError

_SAMPLE = 10_000
_ENCODER_BATCH = 32
_DAY = 86_400_000_000
_LONGEST_SEASON = 10_000
"""In steps, unless the user asks for it."""

Chunks = Callable[[], Iterable[tuple[Table, Chunk]]]


def settle_derivation(
    roles: Roles, clock: Clock | None, chunks: Chunks
) -> tuple[Derivation, list[str]]:
    """Also gives notes for the user."""
    table = next(iter(chunks()))[0]
    if clock is None and (need := roles.needing_dates() or (roles.label_time and "label_time")):
        raise InputError(
            f"{option(need)} needs each row's time. Name its column with {option('time')}."
        )
    times = _first_times(clock, chunks()) if clock else np.empty(0)
    dated = times.dtype.kind == "M"
    if (need := roles.needing_dates()) and not dated:
        raise InputError(
            f"{option(need)} needs dates, but the times are plain numbers. Name a column of dates "
            f"with {option('time')}."
        )
    gaps: np.ndarray = np.diff(np.unique(times.astype(np.int64))) if dated else np.empty(0)
    step = _step(gaps)
    label_time, notes = None, list[str]()
    if roles.label_time is not None:
        columns = roles.columns("label_time", table)
        label_time, notes = settle_clock(
            chunks(), columns, roles.time_format, dated=dated, argument="label_time"
        )
    daily = len(gaps) > 1 and gaps.min() >= 0.95 * _DAY and not (gaps % (_DAY // 24)).any()
    weight = _one(roles.columns("weight", table))
    if (unit := _weight_unit(weight, chunks()) if weight else 1.0) != 1:
        notes.append(
            f"The weights in {weight!r} are divided by {unit:g}, since a learner takes a weight "
            "for so many copies of its row."
        )
    encoder, encoded = _encoder(roles, table)
    derivation = Derivation(
        clock,
        dated,
        step,
        CYCLES[bool(daily) :] if roles.calendar else (),
        roles.lags,
        _one(roles.columns("by", table)),
        roles.season or _season(step),
        () if encoder else tuple(roles.columns("text", table)),
        weight,
        label_time,
        unit,
        encoder,
        encoded,
    )
    return derivation, [*notes, *derivation.notes]


def _encoder(roles: Roles, table: Table) -> tuple[Encoder | None, tuple[str, ...]]:
    """With the columns that it reads."""
    reads, columns = roles.raw_columns(table)
    if roles.encoder is None:
        if reads == "images":
            raise InputError(
                f"{option('image')} needs an encoder, as in "
                f"{option('encoder', 'facebook/dinov2-small')}."
            )
        if roles.device is not None:
            raise InputError(
                f"{option('device')} says where {option('encoder')} runs, and there is none. For "
                "the learners, give it to evaluate or compare, or at the top of a study's file."
            )
        return None, ()
    if not columns:
        raise InputError(
            f"{option('encoder')} has nothing to read. Name a column with {option('text')} or "
            f"{option('image')}."
        )
    encoder = open_encoder(roles.encoder, reads, roles.device, _ENCODER_BATCH, roles.cache)
    return encoder, tuple(columns)


def _one(columns: list[str]) -> Any:
    return next(iter(columns), None)


def _first_times(clock: Clock, chunks: Iterable[tuple[Table, Chunk]]) -> np.ndarray:
    parts: list[np.ndarray] = []
    for table, chunk in chunks:
        times = clock.times(table, chunk.take(np.arange(min(len(chunk), _SAMPLE))))
        if parts and (times.dtype != parts[0].dtype or sum(map(len, parts)) >= _SAMPLE):
            break
        parts.append(times)
    return np.concatenate(parts)[:_SAMPLE]


def _weight_unit(name: str, chunks: Iterable[tuple[Table, Chunk]]) -> float:
    """The mean of the first weights above 0, if that is far from 1."""
    sample = np.empty(0)
    for table, chunk in chunks:
        table.index(name, f"from {option('weight')}")
        weights = np.asarray(weights_of(table, chunk, name))
        sample = np.concatenate([sample, weights[weights > 0]])[:_SAMPLE]
        if len(sample) == _SAMPLE:
            break
    if not len(sample):
        raise InputError(f"All weights in {name!r} are 0, so no row would count. Correct them.")
    return 1.0 if 0.1 <= sample.mean() <= 10 else float(f"{sample.mean():.3g}")


def _step(gaps: np.ndarray) -> int:
    """The median gap, if most are within a twentieth of it."""
    if not len(gaps):
        return 0
    median = np.sort(gaps)[len(gaps) // 2]
    return int(median) if np.mean(np.abs(gaps - median) <= median / 20) > 0.5 else 0


def _season(step: int) -> Span | None:
    days = step / _DAY
    for shortest, longest, season in (
        (1 / _LONGEST_SEASON, 0.5, Span(_DAY)),
        (1, 1, Span(7 * _DAY)),
        (7, 7, Span(364 * _DAY)),
        (28, 31, Span(rows=12)),
        (89, 92, Span(rows=4)),
    ):
        if shortest <= days <= longest:
            return season
    return None
