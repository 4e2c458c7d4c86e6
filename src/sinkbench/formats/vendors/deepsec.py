"""DeepSec's export, and the record that it keeps for each file."""

import re
from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from sinkbench.formats.classify import Evidence
from sinkbench.formats.reading import Reading
from sinkbench.formats.vendors.shapes import AnthropicTokens, located, shaped, summed
from sinkbench.model.errors import InputError
from sinkbench.model.usage import Usage

_SEVERITY_PREFIX = re.compile(r"^\[[A-Z_]+\]\s*")


class _Finding(Struct, rename="camel"):
    vuln_slug: str = ""
    title: str = ""
    line_numbers: list[int | float | str] = []
    file_path: str = ""


class _Exported(Struct):
    metadata: _Finding
    title: str = ""


class _Analysis(Struct, rename="camel"):
    cost_usd: float | None = None
    usage: AnthropicTokens | None = None


class _FileRecord(Struct, rename="camel"):
    file_path: str
    status: str = ""
    candidates: list[Any] = []
    findings: list[_Finding] = []
    analysis_history: list[_Analysis] = []


def recognises(document: Any) -> bool:
    first = document[0] if isinstance(document, list) and document else document
    if not isinstance(first, dict):
        return False
    exported = isinstance(first.get("metadata"), dict) and "vulnSlug" in first["metadata"]
    return exported or "analysisHistory" in first or first.keys() >= {"runId", "projectId", "phase"}


def read(document: Any, reading: Reading) -> None:
    reading.tool = "DeepSec"
    entries = document if isinstance(document, list) else [document]
    if "phase" in entries[0]:
        raise InputError(reading.name, "is a DeepSec run record, which holds no findings; give its `export` instead")
    if "analysisHistory" in entries[0]:
        records = read_file_records(entries, reading)
        for record in records:
            for finding in record.findings:
                _add(finding, record.file_path, finding.title, reading)
    else:
        for exported in shaped(entries, list[_Exported], reading):
            _add(exported.metadata, exported.metadata.file_path, exported.title, reading)


def read_file_records(documents: Sequence[Any], reading: Reading) -> list[_FileRecord]:
    """Takes usage, the selected files and failed batches from the records. The export shows none of them."""
    reading.tool = "DeepSec"
    records = shaped(documents, list[_FileRecord], reading)
    analyses = [analysis for record in records for analysis in record.analysis_history]
    costs = [analysis.cost_usd for analysis in analyses if analysis.cost_usd is not None]
    # Its Codex agent records no cost, which its run record then adds up to zero.
    cost = sum(costs) if costs and len(costs) == len(analyses) else None
    reading.usage = Usage(cost_usd=cost, tokens=summed(analysis.usage for analysis in analyses if analysis.usage))
    selected = [record for record in records if record.candidates or record.analysis_history]
    reading.selected_files = sorted(record.file_path for record in selected)
    unfinished = [record.file_path for record in selected if record.status != "analyzed"]
    if unfinished and len(unfinished) == len(selected):
        raise reading.failure("the model analysed none of the selected files")
    reading.problems += [f"{file}: was selected, and not analysed" for file in unfinished]
    return records


def _add(finding: _Finding, file: str, title: str, reading: Reading) -> None:
    title, place = _SEVERITY_PREFIX.sub("", title), f"findings[{len(reading.findings)}]"
    evidence = Evidence(tuple(filter(None, (finding.vuln_slug, title))), tool=reading.tool)
    reading.add(evidence, located(((file, line, None) for line in finding.line_numbers), reading, place), title, place)
