"""Derives a study's findings again from its raw output, with today's readers and tables. The folder is not changed."""

from collections.abc import Mapping

from msgspec.structs import replace

from sinkbench.formats.reading import ReadOptions
from sinkbench.model.errors import InputError, SinkbenchError, warn
from sinkbench.model.wording import counted
from sinkbench.scanners.configuration import Configuration
from sinkbench.scanners.registry import adapter_for
from sinkbench.study.outcome import with_reading
from sinkbench.study.records import Attempt, RunId, Study
from sinkbench.study.store import Store


def reread(store: Store, study: Study, classes: Mapping[str, str]) -> Study:
    """`classes` outrank the study's own. A run keeps its state, which also rests on how the scanner exited."""
    if study.manifest.without_source:
        raise InputError(store.folder, "was packed with --no-source, so it has no raw output to read again")
    configurations = {one.id: one for one in study.manifest.configurations}
    attempts = [
        _read_again(store, attempt, configurations[attempt.run.configuration], classes)
        if attempt.findings is not None
        else attempt
        for attempt in study.attempts
    ]
    changed = sum(new.findings != old.findings for new, old in zip(attempts, study.attempts, strict=True))
    if classes and not changed:
        warn("--class changed no finding; `report --full` lists the rules that have no class")
    given = "".join(f", {rule} as {chosen}" for rule, chosen in classes.items())
    said = f"Findings were read again from raw output{given}. That changed {counted(changed, 'run')}."
    return Study(replace(study.manifest, disclosures=[*study.manifest.disclosures, said]), attempts, study.review)


def reads_differently(store: Store, study: Study) -> list[RunId]:
    """Runs whose frozen findings are not what their raw output gives now. Runs without raw output are passed over."""
    configurations = {one.id: one for one in study.manifest.configurations}

    def differs(attempt: Attempt) -> bool:
        configuration = configurations[attempt.run.configuration]
        try:
            return (
                _read_again(store, attempt, configuration, {}, bool(attempt.class_tables)).findings != attempt.findings
            )
        except SinkbenchError:
            return True

    readable = (one for one in study.attempts if one.findings is not None and store.raw(one))
    return [attempt.run for attempt in readable if differs(attempt)]


def _read_again(
    store: Store, attempt: Attempt, configuration: Configuration, classes: Mapping[str, str], classify: bool = True
) -> Attempt:
    adapter = adapter_for(configuration)
    options = ReadOptions(classify, {**classes, **configuration.classes, **classes}, adapter.keep_suppressed)
    try:
        reading = adapter.read(store.raw(attempt), options)
    except InputError as error:
        raise InputError(store.attempt_folder(attempt.run, attempt.number), f"cannot be read again: {error}") from None
    again = with_reading(attempt, reading, store.source(attempt.run.application).files)
    return replace(again, state=attempt.state, cause=attempt.cause, problems=attempt.problems, decisions=None)
