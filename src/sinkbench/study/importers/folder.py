"""A folder of scanners' own output files: `<configuration>/<app>.<ext>`."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec.structs import replace

from sinkbench.corpus.load import bundled_corpus, load_corpus
from sinkbench.formats.findings import read_output
from sinkbench.formats.reading import FailedScanError, ReadOptions
from sinkbench.formats.text import read_bytes
from sinkbench.model.errors import InputError, suggest, warn
from sinkbench.model.usage import Usage
from sinkbench.scanners.configuration import Configuration
from sinkbench.scanners.interface import OUTPUT, Tool
from sinkbench.study.importers.interface import Imported, ImportRequest, imported_configuration, new_manifest
from sinkbench.study.importers.usage_sheet import read_usage_sheet
from sinkbench.study.outcome import with_reading
from sinkbench.study.records import Attempt, RunId
from sinkbench.study.site import Result
from sinkbench.study.source import excerpts_at
from sinkbench.study.store import RAW
from sinkbench.study.study_file import check_identifier
from sinkbench.study.subjects import Material, from_application

USAGE_SHEET = "usage.csv"
SETTINGS = "study.toml"
_REPEAT = re.compile(r"(?:repeat|run|r)?[-_ ]?0*([1-9][0-9]{0,3})", re.IGNORECASE)
_CLUTTER = ("thumbs.db", "desktop.ini", "__macosx")


def read_folder(request: ImportRequest, described: Mapping[str, Configuration], applications: list[str]) -> Imported:
    """`described` gives configurations their settings. `applications` limits the corpus, when it is not empty."""
    corpus = load_corpus(request.corpus or bundled_corpus(), applications)
    materials = {one.id: from_application(one, need_source=False) for one in corpus}
    files = _run_files(request.source, list(materials))
    sheet = next((path for path in _entries(request.source) if path.name.lower() == USAGE_SHEET), None)
    usages = read_usage_sheet(sheet, files) if sheet else {}
    configurations = {}
    for name in dict.fromkeys(run.configuration for run in files):
        own = described.get(name) or imported_configuration(name, "endpoint")
        repeats = max(own.repeats, *(run.repeat for run in files if run.configuration == name))
        configurations[name] = replace(own, repeats=repeats, classes={**request.classes, **own.classes})
    results = [
        _result(run, path, configurations[run.configuration], materials[run.application], usages.get(run, Usage()))
        for run, path in files.items()
    ]
    results += _unsupported(configurations, materials, files)
    subjects = [material.subject for material in materials.values()]
    manifest = new_manifest(request.source, list(configurations.values()), subjects)
    return Imported(manifest, results, {name: material.source for name, material in materials.items()})


def _entries(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.name[0] != "." and path.name.lower() not in _CLUTTER)


def _run_files(source: Path, applications: list[str]) -> dict[RunId, Path]:
    files: dict[RunId, Path] = {}
    for entry in _entries(source):
        if not entry.is_dir():
            if entry.name.lower() not in (USAGE_SHEET, SETTINGS):
                warn(f"{entry}: passed over; results belong in a folder named after their configuration")
            continue
        for path, application, repeat in _named_files(entry, applications):
            check_identifier(entry.name, entry)
            run = RunId(entry.name, application, repeat)
            if files.setdefault(run, path) != path:
                advice = f"keep one, or name a repeat as {application}.2{path.suffix}"
                raise InputError(path, f"and {files[run]} are both {run}; {advice}")
    if not files:
        example = f"<configuration>/{applications[0]}.sarif"
        raise InputError(source, f"holds no results for this corpus; name each file like {example}, and see --corpus")
    return files


def _named_files(folder: Path, applications: list[str], repeat: int | None = None) -> Iterator[tuple[Path, str, int]]:
    """A repeat is `<app>.2.sarif`, or `repeat-2/<app>.sarif`."""
    for path in _entries(folder):
        if path.is_dir() and repeat is None and (number := _REPEAT.fullmatch(path.name)):
            yield from _named_files(path, applications, int(number[1]))
            continue
        fits = [name for name in applications if f"{path.name}.".lower().startswith(f"{name.lower()}.")]
        if path.is_dir() or not fits:
            hint = suggest(path.name.partition(".")[0], applications)
            warn(f"{path}: passed over, as it is not a file named after an application; {hint[:200]}")
            continue
        application = max(fits, key=lambda name: (len(name), path.name.startswith(name)))
        number = _REPEAT.fullmatch(path.name[len(application) + 1 :].partition(".")[0])
        yield path, application, repeat or (int(number[1]) if number else 1)


def _result(run: RunId, path: Path, configuration: Configuration, material: Material, stated: Usage) -> Result:
    """A file that cannot be read is a failed run, which a mended file can later replace."""
    data, declared = read_bytes(path), configuration.options.get("version")
    attempt = Attempt(run=run, number=1, state="failed", tool=Tool(declared, "declared") if declared else Tool())
    try:
        reading = read_output(data, path.name, ReadOptions(overrides=configuration.classes))
    except InputError as error:
        warn(f"{path.parent}/{error}")
        seen = error.usage if isinstance(error, FailedScanError) else None
        attempt = replace(attempt, cause=str(error), fault="lasting")
    else:
        for note in reading.notes:
            warn(f"{path}: {note}")
        seen, attempt = reading.usage, with_reading(attempt, reading, material.source.files)
        if reading.version and not declared:
            attempt = replace(attempt, tool=Tool(reading.version, "observed"))
    seen = seen or Usage()
    usage = Usage(
        seen.seconds if stated.seconds is None else stated.seconds,
        seen.cost_usd if stated.cost_usd is None else stated.cost_usd,
        seen.tokens,
        metered=not configuration.options.get("free"),
    )
    locations = (location for finding in attempt.findings or () for location in finding.locations)
    excerpts = excerpts_at(locations, material.tree.root, material.source.files) if material.tree else {}
    return Result(replace(attempt, usage=usage), {f"{RAW}/{OUTPUT}": data}, excerpts)


def _unsupported(
    configurations: Mapping[str, Configuration], materials: Mapping[str, Material], files: Mapping[RunId, Path]
) -> Iterator[Result]:
    """A configuration that states its languages needs no file for an application in another."""
    for one in configurations.values():
        usage = Usage(metered=not one.options.get("free"))
        for name, material in materials.items():
            languages = material.subject.languages
            if one.languages and languages and set(one.languages).isdisjoint(languages):
                cause = f"it covers no {' or '.join(languages)}"
                runs = (run for at in range(one.repeats) if (run := RunId(one.id, name, at + 1)) not in files)
                for run in runs:
                    yield Result(Attempt(run=run, number=1, state="unsupported", cause=cause, usage=usage))
