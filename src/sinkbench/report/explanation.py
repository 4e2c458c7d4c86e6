"""One vulnerability in the terminal: its flow, and how near each configuration came."""

from collections.abc import Iterable, Iterator

from sinkbench.analysis.result import Analysis, Row
from sinkbench.model.records import Location
from sinkbench.report.plain_text import one_line
from sinkbench.report.tables.table import everyone
from sinkbench.report.terminal import paragraph
from sinkbench.scanners.configuration import MAIN_ARM
from sinkbench.study.records import Excerpts

_MOST_LOCATIONS = 12


def render_explanation(analysis: Analysis, row: Row, excerpts: Excerpts) -> str:
    shape = "cross-file" if row.cross_file else "same-file"
    lines = [one_line(f"{row.id}: {row.type} in {row.application} ({shape})")]
    lines += [paragraph(row.description)] if row.description else []
    lines += _flow(row.locations, excerpts, "  ")
    for result in everyone(analysis):
        cell = row.cells[result.id]
        arm = "" if result.arm == MAIN_ARM else f", arm {result.arm}"
        lines += ["", one_line(f"{result.id} ({result.metric}{arm}): {cell.reason}"), paragraph(cell.words, "  ")]
        if finding := cell.finding:
            kind = "Its finding" if cell.reason == "matched" else "Its nearest finding"
            said = (finding.type + (f" ({finding.rule})" if finding.rule else ""), finding.message)
            lines.append(paragraph(f"{kind}: {': '.join(filter(None, said))}", "  "))
            lines += _flow(finding.locations[:_MOST_LOCATIONS], excerpts, "    ")
            if len(finding.locations) > _MOST_LOCATIONS:
                lines.append(f"    and {len(finding.locations) - _MOST_LOCATIONS:,} more locations")
    return "\n".join(lines)


def _flow(locations: Iterable[Location], excerpts: Excerpts, indent: str) -> Iterator[str]:
    for location in locations:
        yield f"{indent}{location.role or 'step':6} {one_line(location.file)}:{location.line}"
        if code := excerpts.get(location.file, {}).get(location.line) or location.text:
            yield f"{indent}       | {one_line(code)}"
