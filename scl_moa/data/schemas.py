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
    layout = java_class("moa.scl.source.Layout").of(schema.get_moa_header())
    return replace(Layout.from_json(str(layout.toJson())), shape=tuple(schema.shape))
