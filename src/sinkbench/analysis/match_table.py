"""The match table of a study: which configuration matched which vulnerability, under any rule."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from sinkbench.analysis.result import Count, Share
from sinkbench.analysis.scope import flaws_of, review_budgets
from sinkbench.analysis.statistics import Floats
from sinkbench.model.records import Key, Location, Vulnerability
from sinkbench.scanners.configuration import Configuration
from sinkbench.scoring.index import KeyIndex, arrangement
from sinkbench.scoring.matcher import Match, Score, score_indexed
from sinkbench.scoring.reaches import WIDEST, Reaches
from sinkbench.scoring.review_budget import expected_matches
from sinkbench.scoring.rules import Rule, Tolerance, rule_named
from sinkbench.scoring.run_index import RunIndex
from sinkbench.study.records import Attempt, FrozenApplication, RunId, Study

Mask = NDArray[np.bool_]
"""A choice among the study's vulnerabilities."""
Positions = NDArray[np.intp]
"""The same by their numbers, so that a small choice costs little in a large study."""


def per_pass(total: float, repeats: int) -> Count:
    """A total over all repeats as the mean for one, whole where it can be."""
    mean = round(total / repeats, 9)
    return int(mean) if mean == int(mean) else total / repeats


@dataclass(frozen=True)
class ScoredScanner:
    """A configuration with the runs that count."""

    configuration: Configuration
    rule: Rule
    finished: frozenset[str]
    """Applications on which every repeat was scored or unsupported."""
    unsupported: frozenset[str]
    runs: list[Attempt]
    """The scored runs on the finished applications."""
    findings: int
    """Their total over all repeats."""
    zeroed: tuple[RunId, ...] = ()
    """The failed and missing runs that count as having found nothing. Their applications count as finished."""

    @property
    def id(self) -> str:
        """The configuration's id."""
        return self.configuration.id

    @property
    def repeats(self) -> int:
        """How many passes over the corpus were planned."""
        return self.configuration.repeats

    @cached_property
    def has_findings(self) -> bool:
        """False for an import of credits alone, which cannot be scored again."""
        return all(run.findings is not None for run in self.runs)

    @cached_property
    def runs_without_gaps(self) -> list[Attempt]:
        """Those on applications that have no zeroed run: where silence earns a good mark, a failure must not."""
        gaps = {run.application for run in self.zeroed}
        return [run for run in self.runs if run.run.application not in gaps]


class MatchTable:
    """Without a `tolerance` each rule has its own, and without `budgets` each application has the default."""

    def __init__(
        self,
        study: Study,
        rule: str | None = None,
        tolerance: Tolerance | None = None,
        budgets: Mapping[str, int] | None = None,
        missing_as_zero: bool = False,
    ) -> None:
        self.study = study
        self.missing_as_zero = missing_as_zero
        self.seed = study.manifest.seed
        self.tolerance = tolerance
        self.budgets = budgets or review_budgets(study, None)
        self.applications = {
            application.id: application for application in sorted(study.manifest.applications, key=attrgetter("id"))
        }
        self.references: list[tuple[FrozenApplication, Vulnerability]] = [
            (application, flow)
            for application in self.applications.values()
            if application.key
            for flow in application.key.vulnerabilities
        ]
        self.position = {(application.id, flow.id): at for at, (application, flow) in enumerate(self.references)}
        numbers = {name: number for number, name in enumerate(self.applications)}
        self._owner = np.array([numbers[application.id] for application, _ in self.references], dtype=np.int64)
        # The drawn copies of an application share its code, so they are one unit in every mean, interval and test.
        _, self._unit = np.unique([own.public_id for own in self.applications.values()], return_inverse=True)
        self.everything: Mask = np.ones(len(self.references), dtype=np.bool_)
        self.with_defect: Mask = np.array([bool(flow.defect) for _, flow in self.references], dtype=np.bool_)
        self.scanners = [self._scanner(configuration, rule) for configuration in study.manifest.configurations]
        self._run_indexes: dict[RunId, RunIndex] = {}
        self._reaches: dict[RunId, Reaches] = {}
        self._matches: dict[tuple[RunId, Rule, int], list[Match]] = {}
        self._top_matches: dict[tuple[RunId, Rule], float] = {}
        self._indexes: dict[tuple[str, object, int], KeyIndex] = {}
        self._scores: dict[tuple[RunId, Rule], Score] = {}
        self._credits: dict[tuple[str, Rule, int], NDArray[np.bool_]] = {}

    def rule(self, name: str) -> Rule:
        """A rule at the tolerance that was asked for."""
        return rule_named(name, self.tolerance)

    def scope(self, rule: Rule) -> Mask:
        """The vulnerabilities that a rule can score."""
        return self.with_defect if rule.requirement == "defect" else self.everything

    def own_rule(self, configuration: Configuration) -> Rule:
        """The rule that the study's plan gives a configuration."""
        return rule_named(self.study.manifest.rule or configuration.metric)

    def _scanner(self, configuration: Configuration, rule: str | None) -> ScoredScanner:
        finished, unsupported, runs = set(), set(), []
        zeroed: list[RunId] = []
        for name in self.applications:
            planned = [RunId(configuration.id, name, at + 1) for at in range(configuration.repeats)]
            latest = [self.study.latest.get(run) for run in planned]
            scored = [attempt for attempt in latest if attempt and attempt.scored]
            passed = sum(attempt is not None and attempt.state == "unsupported" for attempt in latest)
            if len(scored) + passed == len(latest) or self.missing_as_zero:
                settled = {run.run for run in latest if run and (run.scored or run.state == "unsupported")}
                zeroed += [run for run in planned if run not in settled]
                finished.add(name)
                runs += scored
                unsupported.update([name] if passed == len(latest) else [])
        chosen = self.rule(rule or self.own_rule(configuration).name)
        findings = sum(len(run.findings or ()) for run in runs)
        return ScoredScanner(
            configuration, chosen, frozenset(finished), frozenset(unsupported), runs, findings, tuple(zeroed)
        )

    def whole_key(self, application: str) -> Key | None:
        """The key on which credit is decided."""
        return self.applications[application].key

    def reported(self, run: Attempt, rule: Rule) -> int:
        """How many of a run's findings count towards precision."""
        return len(run.findings or ())

    def turned_down(self, scanner: ScoredScanner, application: str) -> str | None:
        """For an application that is unsupported for its size, and not its language: the scanner's cause."""
        first = self.study.latest[RunId(scanner.id, application, 1)]
        return first.cause if first.was_too_large else None

    def is_complete(self, scanner: ScoredScanner) -> bool:
        """Whether it finished every application."""
        return len(scanner.finished) == len(self.applications)

    def can_score(self, scanner: ScoredScanner, rule: Rule) -> bool:
        """Imported credits without findings hold under their own rule only."""
        return scanner.has_findings or rule == self.own_rule(scanner.configuration)

    def index(self, application: str, rule: Rule, shift: int = 0) -> KeyIndex:
        """The application's key, indexed once for alike rules. `shift` moves its lines, to measure chance matches."""
        wanted = application, arrangement(rule), shift
        if wanted not in self._indexes:
            flows = [_shifted(flow, shift) if shift else flow for flow in flaws_of(self.applications[application])]
            self._indexes[wanted] = KeyIndex(flows, rule)
        return self._indexes[wanted].under(rule)

    def score(self, run: Attempt, rule: Rule) -> Score:
        """The run's matches and misses under the rule, worked out once."""
        if (run.run, rule) not in self._scores:
            self._scores[run.run, rule] = self.run_index(run).score(self.index(run.run.application, rule))
        return self._scores[run.run, rule]

    def run_index(self, run: Attempt) -> RunIndex:
        """The run's findings, indexed once for all rules."""
        if run.run not in self._run_indexes:
            self._run_indexes[run.run] = RunIndex(run.findings or ())
        return self._run_indexes[run.run]

    def _matched(self, run: Attempt, rule: Rule, shift: int = 0) -> list[Match]:
        """Its findings' numbers only tell them apart."""
        if (reaches := self._reaches.get(run.run)) is None:
            flaws, widest = flaws_of(self.applications[run.run.application]), self.index(run.run.application, WIDEST)
            reaches = self._reaches[run.run] = Reaches(run.findings or (), flaws, widest)
        if (matches := reaches.matches(rule, shift)) is not None:
            return matches
        if (run.run, rule, shift) not in self._matches:
            index = self.index(run.run.application, rule, shift)
            self._matches[run.run, rule, shift] = score_indexed(self.run_index(run).contenders(index), index).matches
        return self._matches[run.run, rule, shift]

    def credited_findings(self, run: Attempt, rule: Rule) -> int:
        """How many of a run's findings earned credit."""
        return len({match.finding for match in self._matched(run, rule)})

    def _within_budget(self, run: Attempt, rule: Rule) -> float:
        if (run.run, rule) not in self._top_matches:
            application, findings = run.run.application, run.findings or []
            matched: float = len(self._matched(run, rule))
            if matched and len(findings) > (budget := self.budgets[application]):
                # Greedy credit can fall short of the best pairing, and reading less must not earn more.
                index = self.index(application, rule)
                matched = min(matched, expected_matches(self.run_index(run), index, budget, self.seed))
            self._top_matches[run.run, rule] = matched
        return self._top_matches[run.run, rule]

    def top_recalls(self, scanner: ScoredScanner, mask: Mask, rule: Rule | None = None) -> Floats | None:
        """As `recalls`, within each run's review budget. `mask` chooses whole applications. `None` without findings."""
        if not scanner.has_findings:
            return None
        rule = rule or scanner.rule
        references = np.bincount(self._owner[mask & self.scope(rule)], minlength=len(self.applications))
        matched = dict.fromkeys(self.applications, 0.0)
        for run in scanner.runs:
            matched[run.run.application] += self._within_budget(run, rule)
        hits = np.bincount(self._unit, weights=np.array([*matched.values()]) * (references > 0))
        total = np.bincount(self._unit, weights=references)
        recalls: Floats = hits[total > 0] / (total[total > 0] * scanner.repeats)
        return recalls

    def top_recall(self, scanner: ScoredScanner, mask: Mask, rule: Rule | None = None) -> float | None:
        """The mean of `top_recalls` over the applications."""
        recalls = self.top_recalls(scanner, mask, rule)
        return float(recalls.mean()) if recalls is not None and len(recalls) else None

    def credits(self, scanner: ScoredScanner, rule: Rule | None = None, shift: int = 0) -> NDArray[np.bool_]:
        """One row for each repeat, and one column for each vulnerability."""
        rule = rule or scanner.rule
        if (scanner.id, rule, shift) not in self._credits:
            table = np.zeros((scanner.repeats, len(self.references)), dtype=np.bool_)
            columns: list[list[int | None]] = [[] for _ in table]
            for run in scanner.runs:
                application, matched = run.run.application, run.credited or []
                if run.findings is not None:
                    matched = [match.vulnerability for match in self._matched(run, rule, shift)]
                columns[run.run.repeat - 1] += [self.position.get((application, name)) for name in matched]
            for row, own in zip(table, columns, strict=True):
                row[[column for column in own if column is not None]] = True
            self._credits[scanner.id, rule, shift] = table
        return self._credits[scanner.id, rule, shift]

    def found(self, scanner: ScoredScanner, rule: Rule | None = None) -> Mask:
        """For counts of vulnerabilities: matched in more than half the repeats."""
        mask: Mask = self.credits(scanner, rule).sum(axis=0) * 2 > scanner.repeats
        return mask

    def within(self, applications: Iterable[str]) -> Mask:
        """The vulnerabilities of these applications."""
        chosen = set(applications)
        mask: Mask = np.array([name in chosen for name in self.applications], dtype=np.bool_)[self._owner]
        return mask

    def recalls(self, credits: NDArray[np.bool_], chosen: Mask | Positions) -> Floats:
        """The mean recall over repeats of each application that has a chosen vulnerability, in name order."""
        _, units = np.unique(self._unit[self._owner[chosen]], return_inverse=True)
        matched = np.bincount(units, weights=credits[:, chosen].sum(axis=0))
        recalls: Floats = matched / (np.bincount(units) * len(credits))
        return recalls

    def share(self, credits: NDArray[np.bool_], chosen: Mask | Positions) -> Share:
        """Macro recall, the mean of the applications' recalls, with the counts behind it."""
        recalls, own = self.recalls(credits, chosen), credits[:, chosen]
        macro = float(recalls.mean()) if len(recalls) else None
        return Share(macro, per_pass(int(own.sum()), len(credits)), own.shape[1], len(recalls))


def _shifted(flow: Vulnerability, lines: int) -> Vulnerability:
    """A range moves by its own length as well, or it would still cover the lines that it left. A whole file stays."""

    def moved(location: Location) -> Location:
        step = 0 if location.whole_file else lines + location.last_line - location.line
        return replace(location, line=location.line + step, end_line=location.end_line and location.end_line + step)

    return replace(flow, locations=tuple(map(moved, flow.locations)), defect=tuple(map(moved, flow.defect)))
