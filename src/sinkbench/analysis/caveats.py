"""Finds what weakens a study, and signs that a low or high score is a fault of the set-up."""

from collections import Counter
from collections.abc import Iterator, Mapping

from sinkbench.analysis import concerns
from sinkbench.analysis.concerns import Concern
from sinkbench.analysis.match_table import MatchTable, ScoredScanner, per_pass
from sinkbench.analysis.measures.recall import rests_on_volume
from sinkbench.analysis.result import ConfigurationResult
from sinkbench.analysis.scope import flaws_of, is_third_party
from sinkbench.formats.reading import unclassed_rules
from sinkbench.model.classes import OTHER
from sinkbench.model.paths import clean_path, paths_agree
from sinkbench.model.records import Finding
from sinkbench.scoring.setup_warnings import is_single_location
from sinkbench.study.headlines import benchmark_of
from sinkbench.study.records import Study

_FULL_ISOLATION = ("bwrap", "bwrap (named hosts only)", "landlock")
Results = Mapping[str, ConfigurationResult]


def find_concerns(study: Study, whole: MatchTable, headline: MatchTable, results: Results) -> list[Concern]:
    """`whole` holds all of the study that was scored, and `headline` that less the published advisories."""
    found: list[Concern] = []
    for scanner, ranked in zip(whole.scanners, headline.scanners, strict=True):
        result = results[scanner.id]
        found += [*_of_runs(result), *_volume(headline, ranked), *_chance(result), *set_up_faults(whole, scanner)]
        found += _unscanned(whole, scanner)
        if result.refused_hosts:
            found.append(concerns.RefusedHosts(result.refused_hosts, configuration=result.id))
        if len(result.tools) > 1:
            found.append(concerns.MixedVersions(len(result.tools), configuration=result.id))
    found += [*_of_provenance(whole, results), *_of_classes(results), *_of_size(headline)]
    return [*found, *_of_keys(study, results)]


def _of_runs(result: ConfigurationResult) -> Iterator[Concern]:
    lost = result.runs["failed"], result.runs["missing"], result.lost_on_advisories
    if not result.complete:
        yield concerns.Incomplete(*lost, configuration=result.id)
    if result.zeroed_runs:
        yield concerns.MissingAsZero(*lost, configuration=result.id)
    if result.runs["partial"]:
        yield concerns.PartialRuns(result.runs["partial"], configuration=result.id)


def _volume(table: MatchTable, scanner: ScoredScanner) -> Iterator[Concern]:
    """Judged on the applications that it finished, under its own rule and then under `cause`."""
    finished = table.within(scanner.finished)
    for rule in (scanner.rule, table.rule("cause")) if scanner.has_findings else ():
        recall = table.share(table.credits(scanner, rule), finished & table.scope(rule)).macro_recall
        top = table.top_recall(scanner, finished, rule)
        if recall is not None and top is not None and rests_on_volume(recall, top):
            findings = per_pass(sum(len(run.findings or ()) for run in scanner.runs), scanner.repeats)
            yield concerns.Volume(rule.name, recall, top, findings, configuration=scanner.id)
            return


def _unscanned(table: MatchTable, scanner: ScoredScanner) -> Iterator[Concern]:
    files = set()
    for run in (run for run in scanner.runs if run.unscanned_files):
        flaws = flaws_of(table.applications[run.run.application])
        keyed = {clean_path(location.file) for flaw in flaws for location in flaw.locations + flaw.defect}
        files |= {f"{run.run.application}/{file}" for file in keyed.intersection(run.unscanned_files)}
    if files:
        yield concerns.UnscannedKeyFiles(sorted(files), configuration=scanner.id)


def _chance(result: ConfigurationResult) -> Iterator[Concern]:
    for rule, scored in ((result.metric, result), ("strict", result.strict)):
        if scored and scored.macro_recall and scored.chance_recall and scored.chance_recall > scored.macro_recall / 4:
            yield concerns.Chance(rule, scored.macro_recall, scored.chance_recall, configuration=result.id)
            return


def set_up_faults(table: MatchTable, scanner: ScoredScanner) -> Iterator[Concern]:
    """Signs that most of a configuration's findings could not earn credit, however right they are."""
    name, total = scanner.id, scanner.findings
    findings = [finding for run in scanner.runs for finding in run.findings or ()]
    single = sum(map(is_single_location, findings))
    if scanner.configuration.metric == scanner.rule.name == "endpoint" and table.references and single * 2 > total:
        yield concerns.SingleLocations(single, total, configuration=name)
    flaws = [flaw for _, flaw in table.references]
    file_will_do = scanner.rule.requirement == "anchor" or any(at.whole_file for flaw in flaws for at in flaw.locations)
    unplaced = sum(not finding.locations and not (file_will_do and finding.file) for finding in findings)
    lost = sum(run.unknown_paths for run in scanner.runs) + unplaced
    if lost * 2 > total and scanner.rule.requirement != "class":
        yield concerns.UnknownPaths(lost, total, configuration=name)
    if scanner.rule.is_foreign:
        yield from _under_foreign_rule(table, scanner, findings)
        return
    accepted = {cwe for flaw in flaws for cwe in flaw.acceptable_cwes}
    unclassed = sum(finding.type == OTHER and accepted.isdisjoint(finding.cwes) for finding in findings)
    if unclassed * 2 > total and any(run.class_tables for run in scanner.runs):
        rules = {finding.rule or next(iter(finding.aliases), finding.type) for finding in findings}
        without_class = [rule for rule, _ in unclassed_rules(findings).most_common()]
        if len(without_class) * 2 >= len(rules):
            yield concerns.MostlyUnclassed(unclassed, total, without_class, configuration=name)


def _under_foreign_rule(table: MatchTable, scanner: ScoredScanner, findings: list[Finding]) -> Iterator[Concern]:
    without = sum(not finding.cwes for finding in findings)
    if scanner.rule.labels == "cwe" and without * 2 > len(findings):
        yield concerns.WithoutCwe(without, len(findings), configuration=scanner.id)
    near, unequal = 0, []
    for run in scanner.runs if scanner.rule.paths == "equal" else ():
        flaws = flaws_of(table.applications[run.run.application])
        keyed = {clean_path(at.file) for flaw in flaws for at in flaw.locations}
        anchors = (finding.anchor for finding in run.findings or ())
        for path, count in Counter(clean_path(at.file) for at in anchors if not at.exact_path).items():
            agreeing = [known for known in sorted(keyed) if paths_agree(path, known)]
            near += count * bool(agreeing)
            if agreeing and path not in keyed:
                unequal += [(path, agreeing[0])] * count
    if len(unequal) * 2 > near:
        yield concerns.UnequalPaths(len(unequal), *unequal[0], configuration=scanner.id)


def _of_provenance(table: MatchTable, results: Results) -> Iterator[Concern]:
    planned, applications = table.study.manifest.configurations, table.study.manifest.applications
    for level in sorted({level for result in results.values() for level in result.isolation} - set(_FULL_ISOLATION)):
        yield concerns.WeakIsolation([name for name, result in results.items() if level in result.isolation], level)
    if imported := [configuration.id for configuration in planned if configuration.adapter == "import"]:
        yield concerns.Imported(imported, len(imported) == len(results))
    if credits_only := [scanner.id for scanner in table.scanners if not scanner.has_findings]:
        yield concerns.CreditsOnly(credits_only, credits_only == imported)
    for how in dict.fromkeys(configuration.adapted for configuration in planned if configuration.adapted):
        yield concerns.Adapted([configuration.id for configuration in planned if configuration.adapted == how], how)
    written = Counter(application.model_family.lower() for application in applications if application.model_family)
    for family in sorted(written):
        kin = [configuration.id for configuration in planned if (configuration.model_family or "").lower() == family]
        if kin:
            yield concerns.ModelFamily(kin, family, written[family])


def _of_classes(results: Results) -> Iterator[Concern]:
    classed = [result for result in results.values() if result.class_tables and result.unclassed_rules]
    if classed:
        yield concerns.UnclassedRules({result.id: sum(result.unclassed_rules.values()) for result in classed})
    if len({version for result in results.values() for version in result.class_tables}) > 1:
        yield concerns.MixedClassTables()


def _of_size(table: MatchTable) -> Iterator[Concern]:
    applications = table.study.manifest.applications
    keys = {application.id: table.whole_key(application.id) for application in applications}
    if empty := [name for name, key in keys.items() if key is not None and not key.vulnerabilities]:
        yield concerns.EmptyKeys(empty)
    benchmark = benchmark_of(table.study.manifest)
    if benchmark and len(applications) != benchmark.applications:
        yield concerns.PartOfBenchmark(benchmark.title, len(applications), benchmark.applications)
    if len({application.id for application, _ in table.references}) == 1:
        yield concerns.OneApplication()
    if all(scanner.repeats == 1 for scanner in table.scanners):
        yield concerns.OneRepeat()


def _of_keys(study: Study, results: Results) -> Iterator[Concern]:
    applications = study.manifest.applications
    total = sum(len(flaws_of(application)) for application in applications)
    without = [application.id for application in applications for flaw in flaws_of(application) if not flaw.defect]
    if 0 < len(without) < total:
        yield concerns.WithoutDefect(len(without), total, list(dict.fromkeys(without)))
    hosts = [application.id for application in applications if is_third_party(application)]
    if hosts and any(result.precision is not None for result in results.values()):
        yield concerns.ThirdPartyCode(hosts)
