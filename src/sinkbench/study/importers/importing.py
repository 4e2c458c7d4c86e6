"""Recognises what is to be imported, settles its rule and settings, and adds it to a study."""

from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from sinkbench.formats.text import read_text
from sinkbench.model.errors import InputError, SinkbenchError, suggest, warn
from sinkbench.scanners.configuration import Configuration, Metric
from sinkbench.scoring.rules import rule_named
from sinkbench.study.importers.benchmark_log import is_benchmark_log, read_benchmark_log
from sinkbench.study.importers.bundle import is_bundle_folder, read_bundle
from sinkbench.study.importers.folder import SETTINGS, read_folder
from sinkbench.study.importers.interface import Imported, ImportRequest
from sinkbench.study.importers.matrix import read_matrix
from sinkbench.study.outcome import with_decisions
from sinkbench.study.plan import joined
from sinkbench.study.records import Attempt, Manifest, RunId, planned_runs
from sinkbench.study.site import Result
from sinkbench.study.store import Store
from sinkbench.study.study_file import StudyFile, read_study_file
from sinkbench.study.unpacking import is_archive

_METRICS: dict[str | None, Metric] = {"endpoint": "endpoint", "localized": "localized"}


@dataclass(frozen=True)
class Disagreement:
    run: RunId
    only_recorded: list[str]
    only_rescored: list[str]


@dataclass(frozen=True)
class Receipt:
    added: int
    already_there: int
    failed: int
    missing: list[RunId]
    compared: int
    """Runs that came with both findings and credits, under the rule that they are scored by."""
    disagreements: list[Disagreement]


def import_results(request: ImportRequest, store: Store) -> Receipt:
    if request.rule:
        rule_named(request.rule)
    if request.source.is_dir() and store.folder.resolve().is_relative_to(request.source.resolve()):
        raise InputError(store.folder, "is inside the folder that is imported; choose an --out folder outside it")
    settings = _settings(request)
    imported = _read(request, settings, store.manifest() if store.exists else None)
    with store.locked():
        manifest = _manifest(imported, request, settings, store.manifest() if store.exists else None, store.folder)
        fresh = _not_yet_stored(imported.results, store)
        store.write_manifest(manifest)
        for name, source in imported.sources.items():
            if source.files:
                store.write_source(name, source)
        for result in fresh:
            store.finish(with_decisions(result.attempt, manifest), result.files, result.excerpts)
    latest = {result.attempt.run: with_decisions(result.attempt, manifest) for result in imported.results}
    comparable = [
        attempt
        for run, attempt in latest.items()
        if attempt.credited is not None
        and attempt.decisions
        and attempt.decisions.rule == imported.recorded_rules.get(run.configuration)
    ]
    added = len({result.attempt.run for result in fresh})
    own = {run.configuration for run in latest}
    return Receipt(
        added=added,
        already_there=len(latest) - added,
        failed=sum(attempt.state == "failed" for attempt in latest.values()),
        missing=[
            run
            for run in planned_runs(manifest)
            if run.configuration in own and not (run.patched or store.attempts(run))
        ],
        compared=len(comparable),
        disagreements=[found for attempt in comparable if (found := _disagreement(attempt))],
    )


def _settings(request: ImportRequest) -> StudyFile | None:
    path = request.settings or request.source / SETTINGS
    if not request.settings and not path.is_file():
        return None
    study = read_study_file(path, default_adapter="import")
    if other := next((one for one in study.configurations if one.adapter != "import"), None):
        raise InputError(path, f"{other.id} has the adapter {other.adapter!r}; leave it out for imported results")
    return study


def _read(request: ImportRequest, settings: StudyFile | None, old: Manifest | None) -> Imported:
    source = request.source
    if is_archive(source) or (source.is_dir() and is_bundle_folder(source)):
        return read_bundle(request)
    if source.is_dir():
        # Further files for a configuration that the study already has are read with its settings.
        kept = [one for one in (old.configurations if old else ()) if one.adapter == "import"]
        described = {one.id: one for one in (*kept, *(settings.configurations if settings else ()))}
        applications = settings.applications if settings else []
        classes = {**(settings.classes if settings else {}), **request.classes}
        return read_folder(ImportRequest(source, request.corpus, classes=classes), described, applications)
    text = read_text(source)
    if is_benchmark_log(text):
        return read_benchmark_log(text, request)
    if matrix := read_matrix(text, request):
        return matrix
    raise InputError(
        source,
        "is not a match matrix (a CSV with vuln_id, app and class), a benchmark.jsonl or a VulnBench bundle; for a "
        "scanner's own output, use `score`, or import a folder of <configuration>/<app>.<ext>",
    )


def _manifest(
    imported: Imported, request: ImportRequest, settings: StudyFile | None, old: Manifest | None, folder: Path
) -> Manifest:
    manifest = imported.manifest
    described = {one.id: one for one in (settings.configurations if settings else ())}
    names = [one.id for one in manifest.configurations]
    for name in described.keys() - set(names):
        warn(f"the study file describes {name!r}, for which there are no results; {suggest(name, names)}")
    credits_only = any(result.attempt.scored and result.attempt.findings is None for result in imported.results)
    metric = _METRICS.get(request.rule)
    configurations = []
    for one in manifest.configurations:
        if one.id in described:
            one = _as_described(one, described[one.id], keep_metric=not request.source.is_dir())
        configurations.append(replace(one, metric=metric) if metric and not credits_only else one)
    manifest = replace(manifest, configurations=configurations)
    if request.rule:
        manifest = replace(manifest, rule=None if metric else request.rule)
    if settings:
        manifest = replace(
            manifest,
            name=manifest.name if settings.name == Path(SETTINGS).stem else settings.name,
            seed=settings.seed,
            disclosures=settings.disclosures,
            subsets={**manifest.subsets, **settings.subsets},
        )
    if old is None:
        return manifest
    if manifest.rule != old.rule and (request.rule or manifest.rule):
        scored = f"the {old.rule} rule" if old.rule else "each configuration's metric"
        raise SinkbenchError(f"{folder} is scored by {scored}; import into a new folder, or use `report --rule`")
    return joined(old, manifest, folder)


def _as_described(found: Configuration, described: Configuration, keep_metric: bool) -> Configuration:
    """A published source states its own metric."""
    return replace(
        described,
        metric=found.metric if keep_metric else described.metric,
        repeats=max(found.repeats, described.repeats),
        classes=found.classes,
    )


def _not_yet_stored(results: list[Result], store: Store) -> list[Result]:
    """Importing the same again adds nothing. A scored run is never replaced, and a failed one can be."""
    stored = {run: store.attempts(run) for run in {result.attempt.run for result in results}}
    fresh: list[Result] = []
    for result in results:
        attempt, before = result.attempt, stored[result.attempt.run]
        if any(_same(old, result, store) for old in before):
            continue
        if before and before[-1].scored:
            advice = "name it as a further repeat, give the configuration a new id, or choose a new --out folder"
            raise InputError(store.folder, f"already holds other results for {attempt.run}; {advice}")
        taken = [*before, *(one.attempt for one in fresh[-attempt.number :] if one.attempt.run == attempt.run)]
        number = max((one.number for one in taken), default=0) + 1
        fresh.append(Result(replace(attempt, number=number), result.files, result.excerpts))
    return fresh


def _same(old: Attempt, new: Result, store: Store) -> bool:
    def facts(attempt: Attempt) -> object:
        return attempt.scored, attempt.started, attempt.credited, attempt.usage

    return facts(old) == facts(new.attempt) and list(store.raw(old).values()) == list(new.files.values())


def _disagreement(attempt: Attempt) -> Disagreement | None:
    recorded = set(attempt.credited or ())
    rescored = {match.vulnerability for match in (attempt.decisions.matches if attempt.decisions else ())}
    if recorded == rescored:
        return None
    return Disagreement(attempt.run, sorted(recorded - rescored), sorted(rescored - recorded))
