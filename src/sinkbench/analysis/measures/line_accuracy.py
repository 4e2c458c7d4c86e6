"""How near a scanner's reported lines are to the key's."""

from bisect import bisect_left

from sinkbench.analysis.match_table import MatchTable, ScoredScanner
from sinkbench.analysis.result import OffsetBin, Share
from sinkbench.scoring.nearest import offset_to
from sinkbench.scoring.rules import Tolerance

TOLERANCES: tuple[Tolerance, ...] = (0, 1, 2, 3, 5, 10, 20, "file")
_BIN_TOPS = (-21, -11, -6, -3, 2, 5, 10, 20)


def tolerance_sweep(table: MatchTable, scanner: ScoredScanner) -> list[tuple[Tolerance, Share]]:
    """Recall under its own rule at each of `TOLERANCES`."""
    finished = table.within(scanner.finished)
    if scanner.rule.requirement == "class" or scanner.rule.paths == "stem" or not finished.any():
        return []
    rules = (scanner.rule.within(tolerance) for tolerance in TOLERANCES)
    usable = (rule for rule in rules if table.can_score(scanner, rule))
    return [(rule.tolerance, table.share(table.credits(scanner, rule), finished)) for rule in usable]


def sink_offsets(table: MatchTable, scanner: ScoredScanner) -> list[OffsetBin]:
    """For each sink with a finding of its class in its file: the nearest reported line, less the sink's."""
    sinks, as_source = [0] * (len(_BIN_TOPS) + 1), [0] * (len(_BIN_TOPS) + 1)
    for run in scanner.runs:
        key, index = table.applications[run.run.application].key, table.index(run.run.application, scanner.rule)
        for flow, found in zip(key.vulnerabilities if key else (), table.run_index(run).of_class(index), strict=True):
            for sink in (at for at in flow.locations if at.role == "sink" and not at.whole_file):
                if nearest := offset_to([sink], (at for finding in found for at in finding.locations)):
                    position = bisect_left(_BIN_TOPS, nearest[0])
                    sinks[position] += 1
                    as_source[position] += nearest[1].role == "source"
    lows, highs = (None, *(top + 1 for top in _BIN_TOPS)), (*_BIN_TOPS, None)
    return [OffsetBin(*row) for row in zip(lows, highs, sinks, as_source, strict=True)] if any(sinks) else []
