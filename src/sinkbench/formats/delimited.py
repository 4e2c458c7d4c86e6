"""Reads delimited text as spreadsheets save it: any common separator, a title above the header, empty rows."""

import csv
import io
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from sinkbench.formats.fields import fold
from sinkbench.model.errors import InputError

_SEPARATORS = ",;\t|"
_HEADER_WITHIN_ROWS = 30
csv.field_size_limit(16 * 1024 * 1024)


class Row(NamedTuple):
    place: str
    cells: dict[str, str]
    """By folded column name, without the blanks around each value."""


class Table(NamedTuple):
    columns: list[str]
    """As written."""
    rows: list[Row]


def parse_table(text: str, name: str | Path, is_header: Callable[[set[str]], bool]) -> Table | None:
    """The table under the first row whose folded names satisfy `is_header`, if there is one."""
    for separator in _SEPARATORS:
        rows = _rows(text, separator, name, strict=False)
        for position, (_, cells) in enumerate(islice(rows, _HEADER_WITHIN_ROWS)):
            if is_header({fold(cell) for cell in cells}):
                return _table(cells, islice(_rows(text, separator, name, strict=True), position + 1, None), name)
    return None


def _rows(text: str, separator: str, name: str | Path, strict: bool) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)
    start = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield start, [cell.strip() for cell in cells]
            start = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise InputError(name, f"is not valid CSV: {error}; check its quotes", f"line {start}") from None


def _table(header: list[str], rows: Iterator[tuple[int, list[str]]], name: str | Path) -> Table:
    names = [fold(column) for column in header]
    if repeated := next((column for column in header if fold(column) and names.count(fold(column)) > 1), None):
        raise InputError(name, f"has two columns named {repeated!r}")
    table = Table([column for column in header if fold(column)], [])
    for line, cells in rows:
        if any(cells[len(header) :]):
            cause = (
                f"has {len(cells)} values for {len(header)} columns; put quotes round a value that holds a separator"
            )
            raise InputError(name, cause, f"line {line}")
        if cells != header:
            named = {column: cell for column, cell in zip(names, cells, strict=False) if column}
            table.rows.append(Row(f"line {line}", named))
    return table
