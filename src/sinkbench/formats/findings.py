"""Reads a scanner's output, whatever its format, which is recognised by content."""

from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from sinkbench.formats.delimited import parse_table
from sinkbench.formats.embedded_json import embedded_documents
from sinkbench.formats.finding_list import (
    KIND_FIELDS,
    PLACE_FIELDS,
    finding_list_in,
    is_finding,
    read_finding,
    read_finding_list,
    read_wrapper_faults,
)
from sinkbench.formats.json_text import MAX_NESTING, parse_json
from sinkbench.formats.reading import Reading, ReadOptions
from sinkbench.formats.sarif.reader import decode_clean_sarif, is_sarif, read_sarif, read_sarif_document
from sinkbench.formats.text import decode, read_bytes
from sinkbench.formats.vendors import claude_code, codex_security, deepsec, semgrep
from sinkbench.model.errors import InputError, warn
from sinkbench.model.records import Finding

Reader = Callable[[Any, Reading], None]


def read_findings(
    path: str | PathLike[str], classify: bool = True, classes: Mapping[str, str] | None = None
) -> list[Finding]:
    """Read SARIF, findings JSON, a vendor's output or a CSV. `classify=False` keeps the labels as given.

    `classes` gives a rule id or label its class, and outranks Sinkbench's tables. Output that cannot be read, or that
    records a failed scan, raises `InputError`. Whatever was passed over is reported as a `SinkbenchWarning`.
    """
    reading = read_output(read_bytes(Path(path)), Path(path), ReadOptions(classify, classes or {}))
    for line in reading.notes:
        warn(f"{path}: {line}")
    if reading.set_aside:
        warn(f"{path}: set aside: {', '.join(f'{count} {reason}' for reason, count in reading.set_aside.items())}")
    if reading.problems:
        more = f" (and {len(reading.problems) - 1} more)" if len(reading.problems) > 1 else ""
        warn(f"{path}: the scan was partial: {reading.problems[0]}{more}")
    return reading.findings


def read_output(data: bytes, name: str | Path, options: ReadOptions) -> Reading:
    reading = Reading(name, options)
    try:
        if (log := decode_clean_sarif(data)) is not None:
            read_sarif(log, reading)
        else:
            _read_text(decode(data, name), reading)
    except RecursionError:
        raise InputError(name, f"is nested deeper than the limit of {MAX_NESTING}") from None
    return reading


def _read_text(text: str, reading: Reading) -> None:
    try:
        documents = [parse_json(text, reading.name)]
    except InputError as error:
        if not text.strip() or "limit" in error.cause:
            raise
        if not text.lstrip().startswith(("{", "[{")) and _read_table(text, reading):
            return
        documents = embedded_documents(text, reading.name)
        if not documents:
            if text.lstrip().startswith(("{", "[")):
                raise
            raise InputError(reading.name, f"holds no SARIF, JSON or CSV of findings: {text.strip()[:80]!r}") from None
        if not text.lstrip().startswith("{") or not text.rstrip().endswith("}"):
            reading.note("the text around the JSON was passed over")
    _read_documents(documents, reading)


def _read_documents(documents: list[Any], reading: Reading) -> None:
    whole = [(reader, document) for document in documents if (reader := _reader_for(document))]
    single = [document for document in documents if is_finding(document) and not _reader_for(document)]
    if any(document != whole[0][1] for _, document in whole) or (whole and single):
        raise InputError(reading.name, "holds several different sets of findings; keep one in each file")
    if whole:
        whole[0][0](whole[0][1], reading)
    elif single:
        read_finding_list(single, reading)
        if len(single) < len(documents):
            reading.note(f"{len(documents) - len(single)} JSON lines that are not findings were passed over")
    elif any(isinstance(document, dict) and document.get("subtype") == "init" for document in documents):
        raise reading.failure("the transcript ends without a result")
    else:
        raise InputError(reading.name, f"is JSON, but neither SARIF nor a list of findings: {str(documents[-1])[:120]}")


def _reader_for(document: Any) -> Reader | None:
    for vendor in (claude_code, codex_security, deepsec, semgrep):
        if vendor.recognises(document):
            read: Reader = vendor.read
            return read
    if is_sarif(document):
        return read_sarif_document
    return None if finding_list_in(document) is None else _read_list


def _read_list(document: Any, reading: Reading) -> None:
    entries = finding_list_in(document) or []
    read_finding_list(entries, reading)
    read_wrapper_faults(document, reading)
    # Another tool's JSON can share a field name or two, and would score zero in silence.
    known = any(isinstance(entry, dict) and ("filesRelated" in entry or "type" in entry) for entry in entries)
    if entries and not known and not any(finding.locations for finding in reading.findings):
        raise InputError(reading.name, "no finding in it has a file and line that Sinkbench can read; export SARIF")


def _read_table(text: str, reading: Reading) -> bool:
    table = parse_table(text, reading.name, lambda names: bool(names & KIND_FIELDS and names & PLACE_FIELDS))
    if table is None:
        return False
    for row in table.rows:
        if sum(map(bool, row.cells.values())) > 1:
            read_finding(row.cells, reading, row.place)
        else:
            reading.note("a row with a single value was passed over", row.place)
    if table.rows and not any(finding.locations for finding in reading.findings):
        raise InputError(
            reading.name, f"no row has a file and a line number; its columns are {', '.join(table.columns)}"
        )
    return True
