"""Signs, from one run and its key alone, that a low score is a fault of the set-up."""

from collections.abc import Sequence
from operator import eq
from pathlib import Path

from sinkbench.model.classes import OTHER
from sinkbench.model.errors import warn
from sinkbench.model.paths import clean_path, paths_agree
from sinkbench.model.records import Finding, Key
from sinkbench.scoring.matcher import Score
from sinkbench.scoring.rules import Rule


def warn_of_misreading(findings: Sequence[Finding], key: Key, rule: Rule, result: Score, name: Path) -> None:
    """Warns when most findings lack a class or a flow, or when no path agrees with the key's."""
    total = len(findings)
    if not result.misses:
        return
    if rule.labels == "cwe" and (without := sum(not finding.cwes for finding in findings)) * 2 > total:
        warn(f"{name}: {without} of {total} findings state no CWE, which is all that the {rule.name} rule goes by")
    accepted = {cwe for flaw in key.vulnerabilities for cwe in flaw.acceptable_cwes}
    unclassed = sum(finding.type == OTHER and accepted.isdisjoint(finding.cwes) for finding in findings)
    if unclassed * 2 > total and not rule.is_foreign:
        warn(f"{name}: {unclassed} of {total} findings have no class; list them with `findings`, and see --class")
    if rule.name == "endpoint" and (single := sum(map(is_single_location, findings))) * 2 > total:
        advice = "if the tool reports no flows, use --rule localized"
        warn(f"{name}: {single} of {total} findings are single locations, which this rule rarely credits; {advice}")
    if rule.requirement != "class" and rule.paths != "stem" and not result.matches:
        reported = {clean_path(location.file) for finding in findings for location in finding.locations}
        keyed = {clean_path(location.file) for flow in key.vulnerabilities for location in flow.locations + flow.defect}
        by_name = {path.rpartition("/")[2].lower(): path for path in keyed}
        namesakes = [(path, by_name[own]) for path in reported if (own := path.rpartition("/")[2].lower()) in by_name]
        agree = eq if rule.paths == "equal" else paths_agree
        if namesakes and not any(agree(path, known) for path, _ in namesakes for known in keyed):
            warn(f"{name}: no path agrees with the key: it has {min(namesakes)[0]} and the key {min(namesakes)[1]}")


def is_single_location(finding: Finding) -> bool:
    """Whether it names at most one line, and so no flow."""
    locations = finding.locations
    if locations and locations[0].line != locations[-1].line:
        return False
    return len({(location.file, location.line) for location in locations}) < 2
