"""Decides from a scanner's output whether a run is complete, partial or failed."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from sinkbench.formats.class_tables import tables_version
from sinkbench.formats.reading import Reading
from sinkbench.model.languages import language_of, languages_of
from sinkbench.model.records import Finding, Location
from sinkbench.model.wording import listed
from sinkbench.scoring.matcher import index_of
from sinkbench.scoring.rules import rule_named
from sinkbench.scoring.run_index import RunIndex
from sinkbench.study.records import Attempt, Decisions, Manifest
from sinkbench.study.source import FileNames

_MAX_PROBLEMS = 50
# Paths, file names, numbers and quoted text, in which problems of one cause differ.
_PARTICULARS = re.compile(r"""[^\s/]*/\S*|\.\w+|\w+(?=\.\w)|\w*\d\w*|`[^`]*`|'[^']*'|"[^"]*\"""")


def with_reading(
    attempt: Attempt,
    reading: Reading,
    files: Sequence[str],
    failure_signs: Sequence[str] = (),
    covered: Collection[str] | None = None,
) -> Attempt:
    """`failure_signs` come from outside the output, such as an exit code. `covered` holds languages."""
    names = FileNames(files if reading.options.classify else ())
    findings, unknown_paths = names.settle(_with_lost_letters(reading.findings, files))
    if not findings and not reading.set_aside and failure_signs:
        return replace(attempt, state="failed", cause=failure_signs[0])
    if not findings and (cause := _nothing_was_read(reading, files, covered)):
        return replace(attempt, state="failed", cause=cause)
    problems = _capped(list(dict.fromkeys((*failure_signs, *reading.problems))))
    return replace(
        attempt,
        state="partial" if problems else "complete",
        cause=None,
        findings=findings,
        class_tables=tables_version() if reading.options.classify else None,
        problems=problems,
        notes=reading.notes,
        set_aside=dict(reading.set_aside),
        unknown_paths=unknown_paths,
        selected_files=reading.selected_files,
        shown=reading.shown,
        unscanned_files=sorted(_unread(reading, files)),
    )


def _capped(problems: list[str]) -> list[str]:
    """Keeps the first of each cause before the second of any, and among too many causes the first and the last."""
    if len(problems) <= _MAX_PROBLEMS:
        return problems
    seen: Counter[str] = Counter()
    ranks = []
    for position, problem in enumerate(problems):
        cause = " ".join(_PARTICULARS.sub("", problem[:300]).split())
        seen[cause] += 1
        ranks.append((seen[cause], min(position, len(problems) - 1 - position), position))
    # A cause's first mention goes ahead of all repeats, since a report has room for only a few.
    kept = sorted((count > 1, position) for count, _, position in sorted(ranks)[:_MAX_PROBLEMS])
    return [*(problems[position] for _, position in kept), f"and {len(problems) - _MAX_PROBLEMS} more"]


def _unread(reading: Reading, files: Sequence[str]) -> set[str]:
    """Under the application's own names, where its files are known."""
    if not (files and reading.unread_files):
        return reading.unread_files
    return set(filter(None, map(FileNames(files).name_of, reading.unread_files)))


def _with_lost_letters(findings: list[Finding], files: Sequence[str]) -> list[Finding]:
    """Where a file's name is not UTF-8, a scanner's output holds U+FFFD for each of its Latin-1 letters."""
    lossy: dict[str, list[str]] = defaultdict(list)
    for file in files:
        if not file.isascii():
            lossy[re.sub("[\x80-\xff]", "\ufffd", file)].append(file)
    if not lossy:
        return findings
    names = FileNames([name for name, meant in lossy.items() if len(meant) == 1])

    def restored(location: Location) -> Location:
        name = names.name_of(location.file) if "\ufffd" in location.file else None
        return replace(location, file=lossy[name][0]) if name else location

    return [replace(finding, locations=tuple(map(restored, finding.locations))) for finding in findings]


def _nothing_was_read(reading: Reading, files: Sequence[str], covered: Collection[str] | None) -> str | None:
    """Where the tool's languages are not known, they are taken to be those of the files that it failed on."""
    if not reading.unread_files:
        return None
    unread = _unread(reading, files)
    languages = covered or languages_of(unread)
    sources = [file for file in files if language_of(file) in languages]
    if not sources or not unread.issuperset(sources):
        return None
    advice = "" if covered else "; if it covers other languages too, state them all in `languages`"
    why = next(iter((*reading.problems, *reading.notes)), "it skipped every file")
    return f"it could read none of the {listed(languages_of(sources))} source: {why}{advice}"


def with_decisions(attempt: Attempt, manifest: Manifest) -> Attempt:
    """The attempt with the credits that its findings earn under the plan's rule."""
    key = next(application.key for application in manifest.applications if application.id == attempt.run.application)
    if key is None or attempt.findings is None or not attempt.run.as_shipped:
        return attempt
    metrics = {configuration.id: configuration.metric for configuration in manifest.configurations}
    rule = rule_named(manifest.rule or metrics[attempt.run.configuration])
    matches = RunIndex(attempt.findings).score(index_of(key, rule)).matches
    return replace(attempt, decisions=Decisions(rule.name, rule.tolerance, matches))
