"""Between our layouts and CapyMOA's schemas."""

from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING

from scl_moa.data.rows import Layout
from scl_moa.jvm.runtime import java_class

if TYPE_CHECKING:
    from capymoa.stream import Schema


def schema_for(layout: Layout, name: str) -> "Schema":
    header = java_class("moa.scl.source.Layout").fromJson(layout.to_json()).header(name)
    schema = import_module("capymoa.stream").Schema(header)
    schema.shape = layout.shape
    return schema


def layout_of(schema: "Schema") -> Layout:
    """A schema that is not ours asks for preprocessing only if it has nominal features."""
    header = schema.get_moa_header()
    layout = Layout.from_json(str(java_class("moa.scl.source.Layout").of(header).toJson()))
    ours = isinstance(header, java_class("moa.scl.source.Layout$Header"))
    preprocess = layout.preprocess if ours else bool(layout.nominal)
    return replace(layout, shape=tuple(schema.shape), preprocess=preprocess)
