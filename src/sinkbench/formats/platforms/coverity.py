"""Coverity's JSON, from `cov-format-errors` or `cov-run-desktop`."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import field

from sinkbench.formats.classify import Evidence
from sinkbench.formats.fields import cwes_in, fold
from sinkbench.formats.interface import Format
from sinkbench.formats.priority import priority_of
from sinkbench.formats.reading import Reading
from sinkbench.formats.states import FIXED, NOT_SECURITY, SUPPRESSED, dismissal
from sinkbench.formats.vendors.loose import Record, field_at, first_entries, record
from sinkbench.formats.vendors.shapes import Spot, flow_locations

# The tags of events at which data enters, the most exact first: the second is a call that has the first inside it.
_SOURCES = (re.compile(r"taint|sensitive_data|(?:\w+_)?source"), re.compile(r"tainted_(?:\w+_)?(?:return|argument)\w*"))
_SINK = re.compile(r"(?:\w+_)?sink")


class _Event(Record):
    event_tag: str = ""
    event_description: str = ""
    file_pathname: str | None = None
    stripped_file_pathname: str | None = None
    line_number: Any = None
    main: bool = False
    remediation: bool = False
    events: list["_Event"] = field(default_factory=list)

    @property
    def spot(self) -> Spot:
        return self.stripped_file_pathname or self.file_pathname, self.line_number


class _Checker(Record):
    cwe_category: Any = None
    issue_kinds: list[str] = field(default_factory=list)
    impact: str | None = None
    subcategory_short_description: str = ""


class _Triage(Record):
    classification: str = ""
    action: str = ""


class _Server(Record):
    triage: _Triage = field(default_factory=_Triage)


class _Issue(Record):
    checker_name: str
    main_event_file_pathname: str | None = None
    stripped_main_event_file_pathname: str | None = None
    main_event_line_number: Any = None
    events: list[_Event] = field(default_factory=list)
    checker_properties: _Checker = field(default_factory=_Checker)
    state_on_server: _Server = field(default_factory=_Server)
    local_triage: _Triage = field(default_factory=_Triage)
    local_status: str = ""


class _Output(Record):
    issues: list[_Issue] = field(default_factory=list)
    suppressed_issue_count: int = 0
    error: Any = None
    warnings: list[Any] = field(default_factory=list)


def _recognises(document: Any) -> bool:
    declared = field_at(document, "type") == "Coverity issues"
    return declared or any(entry.keys() >= {"mergekey", "checkername"} for entry in first_entries(document, "issues"))


def _read(document: Any, reading: Reading) -> None:
    reading.tool = "Coverity"
    output = record(document, _Output, reading)
    for position, issue in enumerate(output.issues):
        if not reading.leave_out(_reason_to_set_aside(issue)):
            _add(issue, reading, f"issues[{position}]")
    reading.leave_out(SUPPRESSED, output.suppressed_issue_count)
    if output.error:
        reading.broke(_said(output.error))
    elif field_at(document, "issues") is None:
        reading.broke("the output has no list of issues")
    reading.problems += [_said(warning)[:300] for warning in output.warnings]


def _said(error: Any) -> str:
    message = field_at(error, "errormessage")
    return str(field_at(message, "decodedmessage") or field_at(message, "en") or message or error)


def _reason_to_set_aside(issue: _Issue) -> str | None:
    kinds = [fold(kind) for kind in issue.checker_properties.issue_kinds]
    if kinds and "security" not in kinds:
        return NOT_SECURITY
    if fold(issue.local_status).startswith("missing"):
        return FIXED
    local, server = issue.local_triage, issue.state_on_server.triage
    return dismissal(local.classification, local.action, server.classification, server.action)


def _add(issue: _Issue, reading: Reading, place: str) -> None:
    checker, events = issue.checker_properties, list(_flattened(issue.events))
    main = next((event for event in events if event.main), _Event())
    file = issue.stripped_main_event_file_pathname or issue.main_event_file_pathname or main.spot[0]
    own = (file, issue.main_event_line_number or main.line_number)
    locations = flow_locations(_flows(events, own), reading, place)
    title = checker.subcategory_short_description
    cwes = tuple(cwes_in(checker.cwe_category))
    evidence = Evidence((title,) if title else (), (), cwes, issue.checker_name, reading.tool)
    priority = priority_of(severity="info" if checker.impact == "Audit" else checker.impact)
    reading.add(evidence, locations, main.event_description or title, place, None if locations else file, priority)


def _flattened(events: Iterable[_Event]) -> Iterator[_Event]:
    """A call's event holds those of the function called. A `path` event only says which branch was taken."""
    for event in events:
        if not event.remediation and event.event_tag != "path":
            yield event
            yield from _flattened(event.events)


def _flows(events: list[_Event], own: Spot) -> list[list[Spot]]:
    """To the main event, and to any other that is tagged as a sink. Without a source there is no flow."""
    starts = (at for tag in _SOURCES for at, event in enumerate(events) if tag.fullmatch(event.event_tag[:100]))
    if (start := next(starts, None)) is None:
        return [[own]]
    sinks = [event.spot for event in events if _SINK.fullmatch(event.event_tag[:100]) and not event.main]
    return [[*(event.spot for event in events[start:] if not event.main), own], *([sink] for sink in sinks)]


FORMAT = Format("Coverity JSON", _recognises, _read)
