"""Gradual drift, blur, blips and label noise, added to a scenario. Held-out rows are untouched."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from scl_moa.data.parts import Segment, true_concepts
from scl_moa.data.rows import Rows, concatenated
from scl_moa.errors import InputError
from scl_moa.scenarios.classes import present
from scl_moa.scenarios.scenario import Scenario, Series, in_memory
from scl_moa.scenarios.seeds import generator
from scl_moa.validation import real_number, whole_number


def with_gradual_drifts(scenario: Scenario, width: int) -> Scenario:
    """Spread every drift over `width` rows, with its boundary in the middle.

    The rows on both sides are interleaved, so that the chance of a row of the new concept rises
    evenly from 0 to 1. Each row keeps its label, and `rows.concept` says whose it is.
    """
    scenario, parts = _movable(in_memory(scenario, "change"))
    half = whole_number("width", width, 2) // 2
    if width % 2:
        raise InputError(f"width must be even, so that the boundary is its middle; got {width}.")
    sides = [(index > 0) + (index < len(parts) - 1) for index in range(len(parts))]
    if len(parts) < 2:
        raise InputError("The scenario has one segment, and so no drift. Give it another.")
    if half > (room := min(len(rows) // n for rows, n in zip(parts, sides, strict=True))):
        raise InputError(f"The segments have room for a width of {2 * room:,}; got {width:,}.")
    rng = generator(scenario.seed, "gradual")
    for index in range(1, len(parts)):
        old, new = parts[index - 1], parts[index]
        times = [np.sort(rng.triangular(0, peak, 1, half)) for peak in (0, 1)]
        window = concatenated([old[-half:], new[:half]])[np.argsort(np.concatenate(times))]
        parts[index - 1] = concatenated([old[:-half], window[:half]])
        parts[index] = concatenated([window[half:], new[half:]])
    return _with_rows(scenario, scenario.segments, parts, f"gradual {width}")


def with_blurred_boundaries(scenario: Scenario, share: float) -> Scenario:
    """Deal `share` of each segment's rows evenly to the segments of other concepts.

    They land at random places, before their concept's turn as well as after it. Each keeps its
    label, and `rows.concept` says whose it is.
    """
    scenario, parts = _movable(in_memory(scenario, "change"))
    share = real_number("share", share, 0, 0.9)
    owners = np.array([segment.concept for segment in scenario.segments])
    if len(set(owners)) < 2:
        raise InputError("Blurring needs rows of another concept. Give the scenario a second one.")
    rng = generator(scenario.seed, "blur")
    kept, guests = [], [list[Rows]() for _ in parts]
    for rows, owner in zip(parts, owners, strict=True):
        leaving = rng.permutation(len(rows))[: min(round(share * len(rows)), len(rows) - 1)]
        kept.append(rows[np.delete(np.arange(len(rows)), leaving)])
        hosts = rng.permutation(np.flatnonzero(owners != owner))[: len(leaving)]
        for turn, host in enumerate(hosts):
            guests[host].append(rows[leaving[turn :: len(hosts)]])
    results = []
    for own, arrivals in zip(kept, guests, strict=True):
        rows = concatenated([own, *arrivals])
        places = rng.permutation(len(rows))
        places[: len(own)].sort()  # its own rows keep their order
        results.append(rows[np.argsort(places)])
    return _with_rows(scenario, scenario.segments, results, f"blurred {share:g}")


def with_blips(
    scenario: Scenario, count: int, length: int = 10, *, outlier: int | None = None
) -> Scenario:
    """Interrupt the stream `count` times with `length` rows of another concept, and no boundary.

    The rows are moved from that concept's segments, and `rows.concept` says whose they are.

    :param outlier: The index of a concept that supplies all blips, and whose own segments are
        dropped. By default, each blip comes from any other concept.
    """
    scenario, parts = _movable(in_memory(scenario, "change"))
    count, length = whole_number("count", count, 1), whole_number("length", length, 1)
    if outlier is not None:
        outlier = whole_number("outlier", outlier, 0, len(scenario.concepts) - 1)
    owners = np.array([segment.concept for segment in scenario.segments])
    if len(set(owners)) < 2:
        raise InputError("Blips need rows of another concept. Give the scenario a second one.")
    rng = generator(scenario.seed, "blips")
    hosts: list[int] = np.flatnonzero(owners != outlier).tolist()
    lengths = np.array([len(parts[host]) for host in hosts])
    # A segment that stays gives up half of its rows at most.
    spare = [
        rng.permutation(np.flatnonzero(rows.concept == owner))[
            : len(rows) if owner == outlier else len(rows) // 2
        ]
        for rows, owner in zip(parts, owners, strict=True)
    ]
    too_many = InputError(
        f"The scenario has too few rows for {count:,} blips of {length:,}. "
        "Ask for fewer or shorter ones."
    )
    if count * length > sum(map(len, spare)):
        raise too_many
    kept = [np.ones(len(rows), bool) for rows in parts]
    blips: dict[int, list[Rows]] = {host: [] for host in hosts}
    for host in rng.choice(hosts, count, p=lengths / lengths.sum()):
        fitting = owners != owners[host] if outlier is None else owners == outlier
        if not (donors := [d for d in np.flatnonzero(fitting) if len(spare[d]) >= length]):
            raise too_many
        donor = rng.choice(donors)
        taken, spare[donor] = spare[donor][:length], spare[donor][length:]
        kept[donor][taken] = False
        blips[host].append(parts[donor][taken])
    results = []
    for host, arrivals in blips.items():
        rows = parts[host][kept[host]]
        if len(arrivals) >= len(rows):
            raise too_many
        gaps = rng.choice(len(rows) - 1, len(arrivals), replace=False) + 0.5
        places = np.concatenate([np.arange(len(rows)), gaps.repeat(length)])
        results.append(concatenated([rows, *arrivals])[np.argsort(places, kind="stable")])
    segments = [scenario.segments[host] for host in hosts]
    return _with_rows(scenario, segments, results, f"{count} blips of {length}")


def with_label_noise(scenario: Scenario, share: float) -> Scenario:
    """Give `share` of each segment's labelled rows another of its concept's classes, at random.

    For a numeric target, they get the label of a random row of their concept.
    """
    scenario = in_memory(scenario, "change")
    share = real_number("share", share, 0, 1)
    rng = generator(scenario.seed, "label noise")
    owners = np.concatenate([true_concepts(segment) for segment in scenario.segments])
    labels = np.concatenate([segment.rows.y for segment in scenario.segments])
    numeric = scenario.layout.is_regression
    found = {c: labels[(owners == c) & ~np.isnan(labels)] for c in np.unique(owners)}
    found = found if numeric else {concept: present(own) for concept, own in found.items()}
    results = []
    for segment in scenario.segments:
        y, concepts = segment.rows.y.astype(np.float64), true_concepts(segment)
        labelled = np.flatnonzero(~np.isnan(y))
        noisy = rng.choice(labelled, round(share * len(labelled)), replace=False)
        for concept in np.unique(concepts[noisy]):
            own, known = noisy[concepts[noisy] == concept], found[concept]
            if numeric:
                y[own] = rng.choice(known, len(own))
                continue
            if len(known) < 2:
                known = np.arange(len(scenario.layout.classes))
            steps = rng.integers(1, len(known), len(own))
            y[own] = known[(np.searchsorted(known, y[own]) + steps) % len(known)]
        results.append(replace(segment.rows, y=y))
    return _with_rows(scenario, scenario.segments, results, f"label noise {share:g}")


def _movable(scenario: Scenario) -> tuple[Scenario, list[Rows]]:
    """The scenario without its times, which moved rows would put out of order, and its rows."""
    derivation = scenario.layout.derivation
    if (
        isinstance(scenario, Series)
        or derivation.lags
        or derivation.label_time
        or derivation.calendar
    ):
        raise InputError(
            f"The labels of {scenario.name!r} depend on the rows before them or on the time, so "
            "its rows cannot be moved. Leave them in their order."
        )
    timeless = replace(derivation, clock=None, dated=False, step=0, season=None)
    parts = [replace(s.rows, concept=true_concepts(s)) for s in scenario.segments]
    return replace(scenario, layout=replace(scenario.layout, derivation=timeless)), parts


def _with_rows(
    scenario: Scenario, segments: Sequence[Segment], parts: Sequence[Rows], note: str
) -> Scenario:
    changed = [Segment(old.concept, rows) for old, rows in zip(segments, parts, strict=True)]
    return replace(scenario, name=f"{scenario.name}, {note}", segments=changed)
