"""Arrow has many layouts for one kind of value. Its functions take only the plain ones."""

import pyarrow as pa

# As pandas and Python write them, and not as they are stored.
_SPELLED = ("pandas.interval", "pandas.period", "arrow.uuid")


def plain(column: pa.Array) -> pa.Array:
    kind = column.type
    if pa.types.is_string_view(kind):
        return column.cast(pa.large_string())
    if pa.types.is_binary_view(kind):
        return column.cast(pa.large_binary())
    if pa.types.is_run_end_encoded(kind):
        return plain(pa.array(column.to_pylist(), kind.value_type))
    if pa.types.is_dictionary(kind):
        return pa.DictionaryArray.from_arrays(column.indices, plain(column.dictionary))
    if not isinstance(kind, pa.BaseExtensionType):
        return column
    if kind.extension_name in _SPELLED:
        values = column.to_pylist() if kind.extension_name == "arrow.uuid" else column.to_pandas()
        gaps = column.is_null().to_numpy(zero_copy_only=False)
        return pa.array(list(map(str, values)), pa.string(), mask=gaps)
    storage = plain(column.storage)
    return storage.cast(pa.bool_()) if kind.extension_name == "arrow.bool8" else storage
