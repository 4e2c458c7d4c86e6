"""Which tables a text report holds, and in what order."""

from sinkbench.analysis.result import Analysis
from sinkbench.model.wording import counted
from sinkbench.report.document import Document, bullets
from sinkbench.report.tables import breakdown, comparison, provenance, quality, scorecard
from sinkbench.report.tables.table import Table


def headline(analysis: Analysis) -> str:
    flaws = counted(len(analysis.vulnerabilities), "vulnerability", "vulnerabilities")
    size = counted(len(analysis.applications), "application") + (f", {flaws}" if analysis.keyed else "")
    return f"{analysis.name}: {size}"


def report_document(analysis: Analysis, full: bool = False) -> Document:
    tables = _all_tables(analysis) if full else _brief_tables(analysis)
    lists = [*bullets("What weakens this study", analysis.caveats), *bullets("Disclosures", analysis.disclosures)]
    return Document(headline(analysis), analysis.summary, [*tables, *lists, *scorecard.corrected(analysis)])


def _brief_tables(analysis: Analysis) -> list[Table]:
    return [
        *scorecard.scorecards(analysis),
        *scorecard.supplementary(analysis),
        *breakdown.miss_reasons(analysis),
        *([] if analysis.keyed else comparison.covers(analysis)),
        *quality.repeatability(analysis),
        *quality.false_alarms(analysis),
        *quality.reviewed(analysis),
        *provenance.troubles(analysis, ("failed",)),
    ]


def _all_tables(analysis: Analysis) -> list[Table]:
    return [
        *scorecard.scorecards(analysis),
        *scorecard.supplementary(analysis),
        *breakdown.supplementary_subsets(analysis),
        *breakdown.miss_reasons(analysis),
        *breakdown.outside_reasons(analysis),
        *(table for split in breakdown.SPLIT_TITLES for table in breakdown.by_group(analysis, split)),
        *comparison.pairs(analysis),
        *comparison.covers(analysis),
        *comparison.patterns(analysis),
        *comparison.first_places(analysis),
        *comparison.rank_grids(analysis),
        *comparison.tolerance_sweeps(analysis),
        *comparison.sink_offsets(analysis),
        *quality.spending(analysis),
        *quality.combinations(analysis),
        *quality.repeatability(analysis),
        *quality.false_alarms(analysis),
        *quality.reviewed(analysis),
        *quality.known_extras(analysis),
        *provenance.troubles(analysis),
        *provenance.unread(analysis),
        *provenance.tools(analysis),
        *provenance.applications(analysis),
    ]
