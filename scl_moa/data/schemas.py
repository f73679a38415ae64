"""Our layouts and rows, as CapyMOA and Java have them."""

from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING, Any

import numpy as np

from scl_moa.data.rows import Layout, Rows
from scl_moa.data.spans import Span
from scl_moa.jvm.runtime import java_class

if TYPE_CHECKING:
    from capymoa.stream import Schema


def schema_for(layout: Layout, name: str) -> "Schema":
    header = java_class("moa.scl.source.Layout").fromJson(layout.to_json()).header(name)
    schema = import_module("capymoa.stream").Schema(header)
    schema.shape = layout.shape
    return schema


def layout_of(schema: "Schema") -> Layout:
    layout = java_class("moa.scl.source.Layout").of(schema.get_moa_header())
    return replace(Layout.from_json(str(layout.toJson())), shape=tuple(schema.shape))


def java_block(rows: Rows, packed: np.ndarray) -> Any:
    """A moa.scl.source.Block. `packed` is from `rows.packed`."""
    stamps = None if rows.stamps is None else rows.stamps.ravel()
    make = java_class("moa.scl.source.Block")
    return make(packed, rows.delay, rows.gap, stamps, rows.packed_words())


def describe_data(settings: Any, layout: Layout) -> None:
    """Tells a moa.scl.loop.Settings of the rows' times, series, lags and text."""
    derivation = layout.derivation

    def java(span: Span) -> Any:
        return java_class("moa.scl.loop.Span")(str(span), span.rows, span.microseconds)

    settings.time = derivation.clock and " ".join(derivation.clock.columns)
    settings.labelTime = derivation.label_time and " ".join(derivation.label_time.columns)
    settings.dated, settings.step, settings.by = derivation.dated, derivation.step, derivation.by
    settings.lags = list(map(java, derivation.lags)) or None
    settings.derived = layout.unhashed - layout.plain
    settings.text = ", ".join(derivation.text) or None
    if season := derivation.season:
        settings.season = f"{season.rows} rows" if season.rows else str(season)
        settings.seasonLength = java(season)
