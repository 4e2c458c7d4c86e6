"""Reads the runs of a SARIF log: their findings, and any sign that the scan was not whole."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

import msgspec

from sinkbench.formats.class_tables import ToolTable, table_for
from sinkbench.formats.fields import fold, folded
from sinkbench.formats.interface import Format
from sinkbench.formats.reading import MAX_LOCATIONS, MAX_MESSAGE, Reading
from sinkbench.formats.sarif.dialects import numbered_results
from sinkbench.formats.sarif.places import Places
from sinkbench.formats.sarif.rules import Rules
from sinkbench.formats.sarif.schema import Component, Log, Node, Notification, Result, Run, text_of
from sinkbench.formats.states import NOT_SECURITY, STATE_FIELDS, SUPPRESSED, dismissal_in
from sinkbench.model.errors import InputError
from sinkbench.model.records import Finding

_DECODER = msgspec.json.Decoder(Log, strict=False)
_FREE_FORM = ("properties", "originalUriBaseIds", "messageStrings")
# The parts of a run that may stand in other files, and without which its results would be misread.
_NEEDED_PARTS = ("results", "artifacts", "threadFlowLocations", "driver", "extensions", "invocations")


def decode_clean_sarif(data: bytes | memoryview | str) -> Log | None:
    """The fast path, for a file that is SARIF and plain JSON throughout, and spells its names as the standard does."""
    try:
        log = _DECODER.decode(data)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None
    # In `snake_case` or lower case, `runs` and `results` are unchanged, and all that they hold would be skipped.
    places = (place for run in log.runs or () for result in run.results or () for place in result.locations or ())
    return log if any(place.physical_location for place in places) else None


def is_sarif(document: Any) -> bool:
    """Whether parsed JSON has `runs`, or names SARIF's schema."""
    if not isinstance(document, dict):
        return False
    fields = folded(document)
    return isinstance(fields.get("runs", 0), list | None) or "sarif" in str(fields.get("schema", "")).lower()


def read_sarif_document(document: dict[str, Any], reading: Reading) -> None:
    """The slow path, for parsed JSON whose names may be spelt otherwise than in the standard."""
    document = _respelt(document)
    if str(document.get("version")).startswith("1."):
        raise _other_version(document["version"], reading)
    try:
        log = _DECODER.decode(msgspec.json.encode(document))
    except msgspec.DecodeError as error:
        cause, _, place = str(error).partition(" - at `$.")
        raise InputError(reading.name, f"is not valid SARIF: {cause}", place.rstrip("`") or None) from None
    read_sarif(log, reading)


def read_sarif(log: Log, reading: Reading) -> None:
    """Adds every run's findings. A failure raises if there are none, and otherwise makes the scan partial."""
    reading.format = FORMAT.name
    if not log.runs:
        raise reading.failure("the log holds no run")
    failures = [failure for number, run in enumerate(log.runs) for failure in _read_run(run, number, reading)]
    if failures and not reading.findings:
        raise reading.failure(failures[0])
    reading.problems += failures
    # The drafts of 2.0 name a result's file in another way.
    if (
        str(log.version).startswith("2.0")
        and reading.findings
        and not any(finding.locations for finding in reading.findings)
    ):
        raise _other_version(log.version, reading)


def _other_version(version: object, reading: Reading) -> InputError:
    return InputError(reading.name, f"is SARIF {_brief(str(version))}, and only 2.1.0 is read; export that version")


def _read_run(run: Run, number: int, reading: Reading) -> Iterator[str]:
    """Yields the faults that make an empty result meaningless. A fault in one file only makes it partial."""
    driver = (run.tool and run.tool.driver) or Component()
    reading.tool = reading.tool or driver.name
    reading.version = reading.version or driver.semantic_version or (str(driver.version) if driver.version else None)
    table = table_for(driver.name)
    places, rules = Places(run, table), Rules(run, table)
    yield from _invocation_faults(run, table, places, reading)
    if part := next(filter((run.external_property_file_references or {}).get, _NEEDED_PARTS), None):
        cause = f"keeps its {part} in other files; export one self-contained log"
        raise InputError(reading.name, cause, f"runs[{number}]")
    if run.results is None:
        yield f"runs[{number}] has no results list"
    reading.expect(len(run.results or ()))
    if table.joins_flows and run.artifacts and any(result.code_flows for result in run.results or ()):
        reading.note("CxFlow joins the flows of one query and file, and this version hides where; export XML or JSON")
    if others := table.other_engines and sum(str(at.rule_id).endswith(table.other_engines) for at in run.results or ()):
        reading.note(f"results of dependencies or infrastructure files count as findings ({others:,}); export JSON")
    for position, result in numbered_results(run, table):
        evidence, message, priority = rules.describe(result)
        if evidence.rule in table.fatal_rules:
            yield f"{evidence.rule}: {_brief(message)}"
        elif evidence.rule in table.incomplete_rules:
            files = list(filter(None, map(places.file_of, result.locations or ())))
            reading.unread_files.update(files)
            reading.problems.append(": ".join((*files, _brief(message))))
        elif reason := _reason_to_set_aside(result, table, reading.options.keep_suppressed):
            reading.set_aside[reason] += 1
        else:
            unplaced, locations = places.unplaced, places.of(result)
            if places.unplaced == unplaced and 0 < len(locations) <= MAX_LOCATIONS:
                kind, aliases, cwes = reading.labelling(evidence)
                reading.findings.append(
                    Finding(kind, locations, aliases, cwes, evidence.rule, message[:MAX_MESSAGE], None, priority)
                )
                continue
            place = f"runs[{number}].results[{position}]"
            if len(locations) > MAX_LOCATIONS:
                raise reading.too_many_locations(place)
            if locations:
                reading.note("a location or flow step without a file and line was passed over", place)
            file = None if locations else next(filter(None, map(places.file_of, result.locations or ())), None)
            reading.add(evidence, locations, message, place, file, priority)


def _invocation_faults(run: Run, table: ToolTable, places: Places, reading: Reading) -> Iterator[str]:
    levels = _default_levels(run)
    for invocation in run.invocations or ():
        if invocation.process_start_failure_message:
            yield _brief(invocation.process_start_failure_message)
        if invocation.exit_signal_name:
            yield f"it was ended by {_brief(invocation.exit_signal_name)}"
        notices = (
            *(invocation.tool_execution_notifications or ()),
            *(invocation.tool_configuration_notifications or ()),
        )
        explained = False
        for notice in notices:
            level = _level_of(notice, levels)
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


def _default_levels(run: Run) -> dict[str, Any]:
    components = filter(None, (run.tool.driver, *(run.tool.extensions or ())) if run.tool else ())
    kinds = (kind for component in components for kind in component.notifications or ())
    return {str(kind.id): (kind.default_configuration or {}).get("level") for kind in kinds}


def _level_of(notice: Notification, defaults: dict[str, Any]) -> str:
    return str(notice.level or (notice.descriptor and defaults.get(str(notice.descriptor.id))) or "warning").lower()


def _reason_to_set_aside(result: Result, table: ToolTable, keep_suppressed: bool) -> str | None:
    if result.kind and result.kind.lower() != "fail":
        return f"kind {result.kind[:40]}"
    if result.baseline_state and result.baseline_state.lower() == "absent":
        return "absent since the baseline"
    for suppression in () if keep_suppressed else result.suppressions or ():
        if (suppression.status or "accepted").lower() == "accepted":
            return SUPPRESSED
    category = table.security_categories and (result.properties or {}).get("category")
    if category and str(category).upper() not in table.security_categories:
        return NOT_SECURITY
    if not result.properties or not _name_a_state(*result.properties):
        return None
    stated = dismissal_in(folded(result.properties))
    return None if keep_suppressed and stated == SUPPRESSED else stated


@lru_cache(maxsize=256)
def _name_a_state(*names: str) -> bool:
    return not STATE_FIELDS.isdisjoint(map(fold, names))


def _brief(text: str) -> str:
    return " ".join(text[:1000].split())[:200]


@cache
def _proper_names() -> dict[str, str]:
    return {fold(name): name for node in Node.__subclasses__() for name in node.__struct_encode_fields__}


def _respelt(value: Any, free_form: bool = False) -> Any:
    """Serialisers in some languages write `Runs`, `StartLine` or `start_line`."""
    if isinstance(value, list):
        return [_respelt(item) for item in value]
    if not isinstance(value, dict):
        return value
    named = {name if free_form else _proper_names().get(fold(name), name): item for name, item in value.items()}
    return {name: _respelt(item, name in _FREE_FORM) for name, item in named.items()}


FORMAT = Format("SARIF", is_sarif, read_sarif_document)
