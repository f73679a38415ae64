"""A sheet of a workbook, through calamine. It is read as the CSV file that it would be."""

import csv
import io
from datetime import timedelta
from typing import Any, TextIO

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from scl_moa.arguments import option
from scl_moa.data.cells import spelled
from scl_moa.data.readers.delimited import Delimited
from scl_moa.data.readers.file import reading
from scl_moa.data.readers.options import FileOptions
from scl_moa.data.readers.sources import Source
from scl_moa.errors import InputError, listed


class Workbook(Delimited):
    def _prepare(self, options: FileOptions) -> list[str]:
        with reading(self.title, CalamineError), self.source.open() as file:
            book = CalamineWorkbook.from_filelike(io.BytesIO(file.read()))
            name = _chosen(book, options.sheet, self.source)
            rows = _cells(book.get_sheet_by_name(name))
        if len(book.sheet_names) > 1:
            self.notes.append(f"Of {self.title}, the sheet {name!r} is read.")
        text = io.StringIO()
        decimal = options.decimal or "."
        csv.writer(text).writerows([_written(cell, decimal) for cell in row] for row in rows)
        self._content = text.getvalue().encode()
        self._separator, self._as_saved = ",", False
        return self._sample(options.header or 0)

    def _open(self) -> TextIO:
        return io.TextIOWrapper(io.BytesIO(self._content), "utf-8", newline="")


def _chosen(book: CalamineWorkbook, sheet: str | int | None, source: Source) -> str:
    sheets = [about for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet]
    names = [about.name for about in sheets]
    if sheet is None:
        shown = [about.name for about in sheets if about.visible == SheetVisibleEnum.Visible]
        if len(shown) > 1:
            shown = [name for name in shown if book.get_sheet_by_name(name).height] or shown[:1]
        if len(shown) == 1:
            return shown[0]
        raise InputError(
            f"{source.title} has the sheets {listed(names, 30)}. Choose one by its name or number, "
            f"as in {option('sheet', next(iter(shown), 1))}."
        )
    by_number = {str(number): name for number, name in enumerate(names, 1)}
    by_name = {name.strip().casefold(): name for name in names}
    known = by_name | by_number if isinstance(sheet, int) else by_number | by_name
    if (name := known.get(str(sheet).strip().casefold())) is None:
        raise InputError(
            f"{source.title} has no sheet {sheet!r}. Give {option('sheet')} one of "
            f"{listed(names, 30)}, or its number, from 1."
        )
    return name


def _cells(sheet: CalamineSheet) -> list[list[Any]]:
    """A cell that is merged down a column is in each of its rows."""
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            if left == right < len(row) and any(cell != "" for cell in row):
                row[left] = rows[top][left]
    return rows


def _written(cell: Any, decimal: str) -> Any:
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return spelled(cell).replace(".", decimal) if isinstance(cell, float) else cell
