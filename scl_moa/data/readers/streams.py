"""CapyMOA's and MOA's streams."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from scl_moa.data.readers.coded import decoded
from scl_moa.data.table import Chunk, Table, chunk_rows
from scl_moa.jvm.runtime import java_class, java_errors


class Stream(Table):
    """Each pass restarts the stream."""

    def __init__(self, stream: Any) -> None:
        super().__init__("the stream", unbounded=not hasattr(stream, "__len__"))
        self._in_python = hasattr(stream, "get_schema")
        self._stream = stream
        with java_errors("MOA cannot start the stream"):
            if not self._in_python and hasattr(stream, "prepareForUse"):
                stream.prepareForUse()
            header = stream.get_schema().get_moa_header() if self._in_python else stream.getHeader()
        attributes = [header.attribute(i) for i in range(header.numAttributes())]
        attributes.append(attributes.pop(header.classIndex()))
        self.names = [str(attribute.name()) for attribute in attributes]
        self.target = self.names[-1]
        self._nominal = {
            position: list(map(str, attribute.getAttributeValues()))
            for position, attribute in enumerate(attributes)
            if attribute.isNominal()
        }
        if self._in_python and len(shape := stream.get_schema().shape) > 1:
            self.shape = tuple(shape)

    def _read(self) -> Iterator[Chunk]:
        width = len(self.names)
        leading = min(self._nominal, default=width)
        nominal = {position - leading: values for position, values in self._nominal.items()}
        with java_errors("The stream failed"):
            self._stream.restart()
            for block in self._blocks(chunk_rows(width)):
                columns = decoded(block[:, leading:width], nominal)
                yield Chunk(columns, block[:, :leading], block[:, width])

    def _blocks(self, rows: int) -> Iterator[np.ndarray]:
        """Rows of features, label and weight."""
        from capymoa.stream import MOAStream

        stream = self._stream
        if self._in_python and type(stream).next_instance is not MOAStream.next_instance:
            instances = iter(lambda: stream.has_more_instances() and stream.next_instance(), False)
            while batch := [np.r_[np.ravel(i.x), _label(i), 1] for i in islice(instances, rows)]:
                yield np.array(batch, np.float64)
            return
        source = java_class("moa.scl.source.PlainSource")(
            stream.get_moa_stream() if self._in_python else stream
        )
        while taken := source.take(rows):
            block = java_class("moa.scl.source.BlockSource").pack(taken, source.header())
            yield np.array(block).reshape(len(taken), -1)


def _label(instance: Any) -> float:
    if not hasattr(instance, "y_index"):
        return float(getattr(instance, "y_value", np.nan))
    return np.nan if instance.y_index < 0 else float(instance.y_index)
