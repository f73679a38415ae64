"""CSV and its relatives, through pyarrow. Cells stay text until their column's kind is known."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from scl_moa.arguments import option
from scl_moa.data.cells import Spelling
from scl_moa.data.readers import sniffing
from scl_moa.data.readers.file import FileTable, open_text, reading, wrong_encoding
from scl_moa.data.readers.lines import in_arrow, never_closed, squeezed, whole_rows
from scl_moa.data.readers.options import FileOptions
from scl_moa.data.readers.sources import Source
from scl_moa.data.table import Chunk, check_width
from scl_moa.errors import InputError
from scl_moa.files import as_given

_SAMPLE_CHARACTERS = 1 << 18
_SAMPLE_LINES = 20
_BLOCK_BYTES = 1 << 20


class Delimited(FileTable):
    def __init__(self, source: Source, options: FileOptions) -> None:
        super().__init__(source)
        self.untyped, self._aligned = True, False
        lines = self._prepare(options)
        records = sniffing.records_of(lines, self._separator)
        if not records:
            raise InputError(f"{self.title} is empty. Check that it was saved whole.")
        check_width(self.title, sniffing.usual_width(records))
        header = self._header(records, options, lines)
        self._skipped = header.last_line if header else 0
        body = [record for record in records if record.first_line > self._skipped]
        self._name_columns(header.cells if header else [], body)
        decimal = options.decimal or sniffing.find_decimal(body, self._separator, self.title)
        self.spelling = Spelling(decimal, options.thousands, tuple(options.missing))
        # A block must hold a whole row, and should hold many: each of its columns has a cost.
        longest = max(map(len, lines))
        self._block = max(_BLOCK_BYTES, min(200 * longest, 8 * _BLOCK_BYTES), 8 * longest)

    def _prepare(self, options: FileOptions) -> list[str]:
        """Settles what separates the cells, and gives the first lines."""
        self._encoding = options.encoding
        lines = self._sample(options.header or 0)
        table = lines[max(0, (options.header or 0) - 1) :]
        self.separator = self._separator = options.separator or sniffing.find_separator(table)
        self._aligned = self._separator == " " and sniffing.is_aligned(table)
        self._as_saved = self._encoding == "utf-8" and not (self._aligned or self.source.member)
        return squeezed(lines) if self._aligned else lines

    def _open(self) -> TextIO:
        return open_text(self.source, self._encoding)

    def _sample(self, header: int) -> list[str]:
        with reading(self.title), self._open() as f:
            lines = [f.readline() for _ in range(header + _SAMPLE_LINES)]
            lines += f.readlines(_SAMPLE_CHARACTERS)
        if "\0" in lines[0] + lines[1][:1]:
            raise wrong_encoding(self.title)
        for number, line in enumerate(lines, 1):
            if "\0" in line:
                raise InputError(f"Line {number} of {self.title} has a NUL character. Remove it.")
        return lines

    def _header(
        self, records: list[sniffing.Record], options: FileOptions, lines: list[str]
    ) -> sniffing.Record | None:
        line = options.header
        if short := sniffing.header_over_row_names(records, lines, line):
            return replace(short, cells=["", *short.cells])
        if line is None:
            # The number of labels will show whether that was right.
            if options.labels is not None and sniffing.starts_with_data(records):
                return None
            header = sniffing.find_header(records, self.title)
            if header is not records[0]:
                self.notes.append(
                    f"The header of {self.title} is line {header.first_line}; "
                    "the lines above it are skipped."
                )
            return header
        for record in records:
            if record.first_line == line:
                return record
        if line:
            raise InputError(
                f"Line {line} of {self.title} is empty. Give {option('header')} another line."
            )
        return None

    def _name_columns(self, header: list[str], body: list[sniffing.Record]) -> None:
        self._width = sniffing.usual_width(body) or len(header)
        used = {i for record in body for i, cell in enumerate(record.cells) if cell}
        if header and (any(header[self._width :]) or used & {*range(len(header), self._width)}):
            raise InputError(
                f"The header of {self.title} has {len(header)} cells, and its rows have "
                f"{self._width}. Name every column, or check {option('header')} and "
                f"{option('separator')}."
            )
        header = [*header, *[""] * self._width][: self._width]
        self._kept = [i for i, name in enumerate(header) if name or i in used]
        self.names = [as_given(header[i]) or f"column {i + 1}" for i in self._kept]
        if any(header) and not header[self._kept[0]]:
            self.aside = self.names[:1]  # the row labels that pandas and R write

    def _read(self) -> Iterator[Chunk]:
        if self._as_saved:
            yield from map(self._chunk, self._parse(self.source.open(), self._block, self._skipped))
            return
        with self._open() as file:
            list(islice(file, self._skipped))
            rows = 0
            for lines in whole_rows(file, self._separator, self._block, self.title):
                stream = in_arrow(squeezed(lines) if self._aligned else lines)
                for batch in self._parse(stream, stream.size() + 1, before=rows):
                    rows += len(batch)
                    yield self._chunk(batch)

    def _parse(
        self, stream: pa.NativeFile, block: int, skipped: int = 0, before: int = 0
    ) -> Iterator[pa.RecordBatch]:
        """`before` counts the table's rows that come before the stream."""
        faults: list[csv.InvalidRow] = []

        def on_misfit(row: csv.InvalidRow) -> str:
            if not row.text.strip(f'{self._separator}" \t'):
                return "skip"
            faults.append(row)
            return "error"

        columns = [str(i) for i in range(self._width)]
        try:
            with csv.open_csv(
                stream,
                csv.ReadOptions(
                    use_threads=False,
                    block_size=block,
                    skip_rows=skipped,
                    column_names=columns,
                ),
                csv.ParseOptions(
                    delimiter=self._separator,
                    newlines_in_values=True,
                    invalid_row_handler=on_misfit,
                ),
                csv.ConvertOptions(
                    column_types=dict.fromkeys(columns, pa.string()),
                    null_values=[""],
                    strings_can_be_null=True,
                ),
            ) as batches:
                yield from batches
        except pa.ArrowInvalid as error:
            if faults:
                raise self._misfit(faults[0], before - skipped) from None
            if "straddl" in str(error):
                raise never_closed(self.title) from None
            if "Empty CSV" not in str(error) and "Could not skip" not in str(error):
                raise

    def _chunk(self, batch: pa.RecordBatch) -> Chunk:
        empty = np.ones(len(batch), bool)
        for column in batch.columns:
            if empty.any():
                empty &= _blank(column)
        if empty.any():
            batch = batch.filter(~empty)
        for position in set(range(self._width)).difference(self._kept):
            if not _blank(batch.column(position)).all():
                raise InputError(
                    f"Column {position + 1} of {self.title} has values but no name. Name it."
                )
        return Chunk([_as_given(batch.column(position)) for position in self._kept])

    def _misfit(self, row: csv.InvalidRow, offset: int) -> InputError:
        return InputError(
            f"Row {row.number + offset:,} of {self.title} has {row.actual_columns} cells "
            f"where the others have {row.expected_columns}: {row.text[:80]!r}. Mend or remove "
            f"it; a cell with {self._separator!r} in it needs quotes."
        )


def _as_given(column: pa.Array) -> pa.Array:
    """Without the apostrophes that keep a spreadsheet from running text as a formula."""
    if b"'" not in bytes(column.buffers()[2] or b""):
        return column
    coded = pc.utf8_ltrim(column, " ").dictionary_encode()
    return pa.array(map(as_given, coded.dictionary.to_pylist()), pa.string()).take(coded.indices)


def _blank(column: pa.Array) -> np.ndarray:
    return pc.utf8_is_space(column).fill_null(True).to_numpy(zero_copy_only=False)
