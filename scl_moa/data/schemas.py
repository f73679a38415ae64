"""Our layouts and rows, as CapyMOA and Java have them."""

import json
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING, Any

import jpype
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


def is_clustering(schema: "Schema") -> bool:
    return bool(java_class("moa.scl.source.Layout").isClustering(schema.get_moa_header()))


def java_block(rows: Rows, packed: np.ndarray) -> Any:
    """A moa.scl.source.Block. `packed` is from `rows.packed`."""
    stamps = None if rows.stamps is None else rows.stamps.ravel()
    make = java_class("moa.scl.source.Block")
    values = jpype.JArray(jpype.JDouble)(packed)  # quicker than as an argument
    return make(values, rows.delay, rows.gap, stamps, rows.packed_words())


def data_settings(layout: Layout) -> dict[str, Any]:
    """The fields of a moa.scl.loop.Settings that tell of the rows' times, series, lags and text."""
    derivation, season = layout.derivation, layout.derivation.season

    def fields(span: Span) -> dict[str, Any]:
        return {"text": str(span), "rows": span.rows, "microseconds": span.microseconds}

    return {
        "time": derivation.clock and " ".join(derivation.clock.columns),
        "labelTime": derivation.label_time and " ".join(derivation.label_time.columns),
        "dated": derivation.dated,
        "step": derivation.step,
        "by": derivation.by,
        "lags": list(map(fields, derivation.lags)) or None,
        "derived": layout.unhashed - layout.plain,
        "text": ", ".join(derivation.text) or None,
        "season": season and (f"{season.rows} rows" if season.rows else str(season)),
        "seasonLength": season and fields(season),
    }


def java_settings(fields: dict[str, Any]) -> Any:
    """A moa.scl.loop.Settings, whose other fields have their defaults."""
    return java_class("moa.scl.loop.Settings").fromJson(json.dumps(fields, default=int))
