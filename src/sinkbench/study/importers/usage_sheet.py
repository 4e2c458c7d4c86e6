"""`usage.csv`: what each imported run cost, and how long it took."""

import re
from collections.abc import Collection
from pathlib import Path

from sinkbench.formats.delimited import Row, parse_table
from sinkbench.formats.fields import fold, line_number
from sinkbench.formats.text import read_text
from sinkbench.model.errors import InputError, warn
from sinkbench.model.usage import Usage
from sinkbench.study.records import RunId

_COLUMNS = {
    "configuration": ("configuration", "config", "scanner", "tool"),
    "application": ("application", "app"),
    "repeat": ("repeat", "repetition"),
    "cost_usd": ("costusd", "cost", "usd"),
    "seconds": ("seconds", "times", "timeseconds", "durationseconds"),
}
_PLAIN = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]{1,2})?", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"[0-9]+,(?:[0-9]{1,2}|[0-9]{4,})|0,[0-9]{3}")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+\.[0-9]+")


def read_usage_sheet(path: Path, runs: Collection[RunId]) -> dict[RunId, Usage]:
    def is_header(names: set[str]) -> bool:
        return all(names.intersection(_COLUMNS[column]) for column in ("configuration", "application"))

    table = parse_table(read_text(path), path, is_header)
    if table is None:
        raise InputError(path, f"needs a header with the columns {', '.join(_COLUMNS)}; the last three are optional")
    known = {name for names in _COLUMNS.values() for name in names}
    if unknown := [column for column in table.columns if fold(column) not in known]:
        warn(f"{path}: passed over the columns {', '.join(unknown)}; it reads {', '.join(_COLUMNS)}")
    by_name = {(run.configuration.lower(), run.application.lower(), run.repeat): run for run in runs}
    usages: dict[RunId, Usage] = {}
    for row in table.rows:
        repeat = line_number(_cell(row, "repeat") or 1)
        if repeat is None:
            raise InputError(path, f"the repeat {_cell(row, 'repeat')!r} is not a whole number from 1", row.place)
        named = RunId(_cell(row, "configuration"), _cell(row, "application"), repeat)
        run = by_name.get((named.configuration.lower(), named.application.lower(), repeat))
        if run is None:
            warn(f"{path}: {row.place}: passed over, as there is no file for {named}")
        elif run in usages:
            raise InputError(path, f"lists {run} twice; give each repeat its number in a repeat column", row.place)
        else:
            usages[run] = Usage(_amount(row, "seconds", path), _amount(row, "cost_usd", path))
    return usages


def _cell(row: Row, column: str) -> str:
    return next((row.cells[name] for name in _COLUMNS[column] if row.cells.get(name)), "")


def _amount(row: Row, column: str, path: Path) -> float | None:
    """`1,234` is refused: it is one and a bit in some countries, and over a thousand in others."""
    given = _cell(row, column)
    text = given.strip("$ \xa0") if column == "cost_usd" else given
    if text.lower() in ("", "n/a", "na", "unknown", "-"):
        return None
    if _DECIMAL_COMMA.fullmatch(text):
        text = text.replace(",", ".")
    elif _GROUPED.fullmatch(text):
        text = text.replace(",", "")
    if len(text) > 30 or not _PLAIN.fullmatch(text):
        raise InputError(path, f"{column} is {given!r}; write a plain number from 0, such as 1234.5", row.place)
    return float(text)
