"""Checkmarx One's JSON scan report, in its older form (by language) and its newer one (by query)."""

from typing import Any

from msgspec import field

from sinkbench.formats.fields import fold
from sinkbench.formats.general.health import read_status
from sinkbench.formats.interface import Format
from sinkbench.formats.platforms.checkmarx_results import TOOL, Node, Result, add
from sinkbench.formats.reading import Reading
from sinkbench.formats.states import INFRASTRUCTURE, NOT_CODE
from sinkbench.formats.vendors.loose import Record, field_at, record
from sinkbench.model.errors import InputError


class _Vulnerability(Result):
    source_file_name: str = ""
    source_line: Any = None
    destination_file_name: str = ""
    destination_line: Any = None


class _Query(Record):
    query_name: str = ""
    cwe_id: Any = None
    vulnerabilities: list[_Vulnerability] = field(default_factory=list)


class _Language(Record):
    queries: list[_Query] = field(default_factory=list)


class _Count(Record):
    total: int = 0
    total_results: int = 0


class _Engine(Record):
    languages: list[_Language] = field(default_factory=list)
    vulnerabilities: _Count = field(default_factory=_Count)


class _Results(_Count):
    results_list: list[_Query] = field(default_factory=list)
    sast: _Engine = field(default_factory=_Engine)
    sca: _Engine = field(default_factory=_Engine)
    kics: _Engine = field(default_factory=_Engine)


class _Status(Record):
    name: str = ""
    status: str = ""


class _Information(Record):
    scanner_status: list[_Status] = field(default_factory=list)


class _Report(Record):
    scan_results: _Results = field(default_factory=_Results)
    iac_scan_results: _Count = field(default_factory=_Count)
    sca_scan_results: _Count = field(default_factory=_Count)
    scan_information: _Information = field(default_factory=_Information)


def _recognises(document: Any) -> bool:
    return field_at(document, "reportheader") is not None and "scanresults" in map(fold, document)


def _read(document: Any, reading: Reading) -> None:
    reading.tool = TOOL
    report = record(document, _Report, reading)
    results = report.scan_results
    queries = results.results_list or [query for language in results.sast.languages for query in language.queries]
    for query in queries:
        for position, found in enumerate(query.vulnerabilities):
            # The newer form's nodes leave out the two ends.
            source = [Node(found.source_file_name, found.source_line)] if found.source_file_name else []
            sink = [Node(found.destination_file_name, found.destination_line)] if found.destination_file_name else []
            place = f"{query.query_name[:80]}[{position}]"
            add(found, query.query_name, found.cwe_id or query.cwe_id, [*source, *found.nodes, *sink], reading, place)
    listed = sum(len(query.vulnerabilities) for query in queries)
    stated = results.total_results or results.sast.vulnerabilities.total
    if listed < stated and not reading.options.already_scored:
        cause = f"lists {listed:,} of its {stated:,} results, so it is one page or was cut at a limit; export them all"
        raise InputError(reading.name, cause)
    reading.leave_out(NOT_CODE, results.sca.vulnerabilities.total + report.sca_scan_results.total_results)
    reading.leave_out(INFRASTRUCTURE, results.kics.vulnerabilities.total + report.iac_scan_results.total_results)
    for scanner in report.scan_information.scanner_status:
        if fold(scanner.name) == "sast":
            read_status(scanner.status, reading)
    if not isinstance(
        field_at(document, "scanresults", "sast") or field_at(document, "scanresults", "totalresults"), dict | int
    ):
        reading.broke("the report has no results of the SAST engine")


FORMAT = Format("Checkmarx One report JSON", _recognises, _read)
