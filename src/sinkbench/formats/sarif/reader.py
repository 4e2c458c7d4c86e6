"""Reads the runs of a SARIF log: their findings, and any sign that the scan was not whole."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import msgspec

from sinkbench.formats.class_tables import ToolTable, table_for
from sinkbench.formats.fields import fold
from sinkbench.formats.reading import Reading
from sinkbench.formats.sarif.places import Places
from sinkbench.formats.sarif.rules import Rules
from sinkbench.formats.sarif.schema import Component, Log, Node, Result, Run, text_of
from sinkbench.model.errors import InputError

_DECODER = msgspec.json.Decoder(Log, strict=False)
_FREE_FORM = ("properties", "originalUriBaseIds", "messageStrings")


def decode_clean_sarif(data: bytes) -> Log | None:
    """The fast path, for a file that is SARIF and plain JSON throughout."""
    try:
        return _DECODER.decode(data)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None


def is_sarif(document: Any) -> bool:
    if not isinstance(document, dict):
        return False
    return "runs" in map(fold, document) or "sarif" in str(document.get("$schema", "")).lower()


def read_sarif_document(document: dict[str, Any], reading: Reading) -> None:
    try:
        log = msgspec.convert(document if "runs" in document else _respelt(document), Log, strict=False)
    except msgspec.ValidationError as error:
        cause, _, place = str(error).partition(" - at `$.")
        raise InputError(reading.name, f"is not valid SARIF: {cause}", place.rstrip("`") or None) from None
    read_sarif(log, reading)


def read_sarif(log: Log, reading: Reading) -> None:
    if str(log.version).startswith("1."):
        raise InputError(reading.name, f"is SARIF {log.version}, and only 2.1.0 is read; export that version")
    if not log.runs:
        raise reading.failure("the log holds no run")
    failures = [failure for number, run in enumerate(log.runs) for failure in _read_run(run, number, reading)]
    if failures and not reading.findings:
        raise reading.failure(failures[0])
    reading.problems += failures


def _read_run(run: Run, number: int, reading: Reading) -> Iterator[str]:
    """Yields the faults that make an empty result meaningless. A fault in one file only makes it partial."""
    driver = (run.tool and run.tool.driver) or Component()
    reading.tool = reading.tool or driver.name
    reading.version = reading.version or driver.semantic_version or (str(driver.version) if driver.version else None)
    table = table_for(driver.name)
    places, rules = Places(run, table), Rules(run, table)
    yield from _invocation_faults(run, table, places, reading)
    if (run.external_property_file_references or {}).get("results"):
        raise InputError(reading.name, "keeps results in other files; export one self-contained log", f"runs[{number}]")
    if run.results is None:
        yield f"runs[{number}] has no results list"
    for position, result in enumerate(run.results or ()):
        evidence, message = rules.describe(result)
        if evidence.rule in table.fatal_rules:
            yield f"{evidence.rule}: {_brief(message)}"
        elif evidence.rule in table.incomplete_rules:
            files = filter(None, map(places.file_of, result.locations or ()))
            reading.problems.append(": ".join((*files, _brief(message))))
        elif reason := _reason_to_set_aside(result, table, reading.options.keep_suppressed):
            reading.set_aside[reason] += 1
        else:
            place, unplaced = f"runs[{number}].results[{position}]", places.unplaced
            locations = places.of(result)
            if locations and places.unplaced > unplaced:
                reading.note("a location or flow step without a file and line was passed over", place)
            reading.add(evidence, locations, message, place)


def _invocation_faults(run: Run, table: ToolTable, places: Places, reading: Reading) -> Iterator[str]:
    for invocation in run.invocations or ():
        notices = (
            *(invocation.tool_execution_notifications or ()),
            *(invocation.tool_configuration_notifications or ()),
        )
        explained = False
        for notice in notices:
            level = (notice.level or "warning").lower()
            if level not in ("error", "warning"):
                continue
            files = [file for place in notice.locations or () if (file := places.file_of(place))]
            said = _brief(text_of(notice.message)) or str((notice.descriptor and notice.descriptor.id) or level)
            if level == "error" and not files:
                yield said
            else:
                reading.problems.append(": ".join((*files[:1], said)))
            if level == "error":
                explained = True
                reading.unread_files.update(files)
        if invocation.execution_successful is False and not explained and (table.reports_success or not run.results):
            yield "the tool says that its execution was not successful"


def _reason_to_set_aside(result: Result, table: ToolTable, keep_suppressed: bool) -> str | None:
    if result.kind and result.kind.lower() != "fail":
        return f"kind {result.kind}"
    if result.baseline_state and result.baseline_state.lower() == "absent":
        return "absent since the baseline"
    statuses = [(suppression.status or "accepted").lower() for suppression in result.suppressions or ()]
    if "accepted" in statuses and not keep_suppressed:
        return "suppressed"
    category = (result.properties or {}).get("category")
    if table.security_categories and category and category not in table.security_categories:
        return "not a security result"
    return None


def _brief(text: str) -> str:
    return " ".join(text[:1000].split())[:200]


@cache
def _proper_names() -> dict[str, str]:
    return {fold(name): name for node in Node.__subclasses__() for name in node.__struct_encode_fields__}


def _respelt(value: Any, free_form: bool = False) -> Any:
    """Serialisers in some languages write `Runs` and `StartLine`."""
    if isinstance(value, list):
        return [_respelt(item) for item in value]
    if not isinstance(value, dict):
        return value
    named = {name if free_form else _proper_names().get(fold(name), name): item for name, item in value.items()}
    return {name: _respelt(item, name in _FREE_FORM) for name, item in named.items()}
