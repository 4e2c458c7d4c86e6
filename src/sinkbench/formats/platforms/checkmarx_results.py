"""Checkmarx One's results, from its command line or its API."""

from collections.abc import Sequence
from typing import Any

from msgspec import field

from sinkbench.formats.classify import Evidence
from sinkbench.formats.fields import cwes_in, fold
from sinkbench.formats.general.health import read_health
from sinkbench.formats.interface import Format
from sinkbench.formats.pages import Page, page_of
from sinkbench.formats.priority import priority_of
from sinkbench.formats.reading import Reading
from sinkbench.formats.states import INFRASTRUCTURE, NOT_CODE, dismissal
from sinkbench.formats.vendors.loose import Record, field_at, first_entries, list_at, record
from sinkbench.formats.vendors.shapes import flow_locations

TOOL = "Checkmarx One"
# How a result's `type` starts, for the engines that do not analyse the application's code.
_OTHER_ENGINES = {NOT_CODE: ("sca", "container", "sscsscorecard"), INFRASTRUCTURE: ("kics", "iac", "infrastructure")}


class Node(Record):
    file_name: str = ""
    line: Any = None


class Result(Node):
    """What the results and the reports have in common."""

    state: str = ""
    status: str = ""
    severity: Any = None
    description: str = ""
    query_name: str = ""
    cwe_id: Any = None
    nodes: list[Node] = field(default_factory=list)


class _Data(Node):
    query_name: str = ""
    rule_name: str = ""
    nodes: list[Node] = field(default_factory=list)


class _Details(Record):
    cwe_id: Any = None


class _Result(Result):
    type: str = "sast"
    data: _Data = field(default_factory=_Data)
    vulnerability_details: _Details = field(default_factory=_Details)


class _Reply(Record):
    results: list[_Result] = field(default_factory=list)


def add(result: Result, query: str, cwe: Any, nodes: Sequence[Node], reading: Reading, place: str) -> None:
    """Adds a result that is still open. `nodes` run from source to sink, and their leading slash is the project."""
    if not reading.leave_out(dismissal(result.state, result.status)):
        evidence = Evidence((query,) if query else (), (), tuple(cwes_in(cwe)), query or None, reading.tool)
        locations = flow_locations([[(node.file_name.lstrip("/"), node.line) for node in nodes]], reading, place)
        reading.add(evidence, locations, result.description or query, place, None, priority_of(None, result.severity))


def _recognises(document: Any) -> bool:
    if field_at(document, "scanid") is not None and field_at(document, "totalcount") is not None:
        return "results" in map(fold, document) and (not list_at(document, "results") or _has_results(document))
    return _has_results(document)


def _has_results(document: Any) -> bool:
    return any(
        ("similarityid" in entry and entry.keys() & {"data", "nodes"})
        or (field_at(entry, "data", "queryname") and list_at(entry, "data", "nodes"))
        for entry in first_entries(document, "results")
    )


def _page(document: Any) -> Page:
    return page_of(document, list_at(document, "results"))


def _read(document: Any, reading: Reading) -> None:
    reading.tool = TOOL
    for position, result in enumerate(record(document, _Reply, reading).results):
        engine = fold(result.type)
        if reading.leave_out(next((why for why, names in _OTHER_ENGINES.items() if engine.startswith(names)), None)):
            continue
        data, cwe = result.data, result.vulnerability_details.cwe_id or result.cwe_id
        query = data.query_name or data.rule_name or result.query_name
        add(result, query, cwe, data.nodes or result.nodes or [data], reading, f"results[{position}]")
    read_health(document, reading)


FORMAT = Format("Checkmarx One results JSON", _recognises, _read, page=_page)
