"""Decides from a scanner's output whether a run is complete, partial or failed."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from sinkbench.formats.class_tables import tables_version
from sinkbench.formats.reading import Reading
from sinkbench.model.languages import language_of, languages_of
from sinkbench.model.wording import listed
from sinkbench.scoring.matcher import score
from sinkbench.scoring.rules import PUBLISHED_TOLERANCE
from sinkbench.study.records import Attempt, Decisions, Manifest
from sinkbench.study.source import FileNames

_MAX_PROBLEMS = 50


def with_reading(
    attempt: Attempt,
    reading: Reading,
    files: Sequence[str],
    doubts: Sequence[str] = (),
    covered: Collection[str] | None = None,
) -> Attempt:
    """`doubts` are signs of failure from outside the output, such as an exit code. `covered` holds languages."""
    findings, unknown_paths = FileNames(files if reading.options.classify else ()).settle(reading.findings)
    if not findings and not reading.set_aside and doubts:
        return replace(attempt, state="failed", cause=doubts[0])
    if not findings and (cause := _nothing_was_read(reading, files, covered)):
        return replace(attempt, state="failed", cause=cause)
    problems = list(dict.fromkeys((*doubts, *reading.problems)))
    if len(problems) > _MAX_PROBLEMS:
        problems[_MAX_PROBLEMS:] = [f"and {len(problems) - _MAX_PROBLEMS} more"]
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
    )


def _nothing_was_read(reading: Reading, files: Sequence[str], covered: Collection[str] | None) -> str | None:
    """Where the tool's languages are not known, they are taken to be those of the files that it failed on."""
    if not reading.unread_files:
        return None
    unread = set(filter(None, map(FileNames(files).name_of, reading.unread_files)))
    languages = covered or languages_of(unread)
    sources = [file for file in files if language_of(file) in languages]
    if not sources or not unread.issuperset(sources):
        return None
    advice = "" if covered else "; if it covers other languages too, state them all in `languages`"
    return f"it could read none of the {listed(languages_of(sources))} source: {reading.problems[0]}{advice}"


def with_decisions(attempt: Attempt, manifest: Manifest) -> Attempt:
    key = next(application.key for application in manifest.applications if application.id == attempt.run.application)
    if key is None or attempt.findings is None or attempt.run.patched:
        return attempt
    rule = manifest.rule or next(one.metric for one in manifest.configurations if one.id == attempt.run.configuration)
    return replace(attempt, decisions=Decisions(rule, PUBLISHED_TOLERANCE, score(attempt.findings, key, rule).matches))
