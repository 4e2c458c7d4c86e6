"""Reads a study file: the configurations to run, and how."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from sinkbench.formats.settings import as_record, read_toml, spelt_as
from sinkbench.model.classes import CLASSES
from sinkbench.model.errors import InputError, SinkbenchError, suggest
from sinkbench.model.languages import language_named
from sinkbench.scanners.configuration import MAIN_ARM, Configuration, Count
from sinkbench.scanners.registry import adapter_type
from sinkbench.study.records import DEFAULT_SEED, Subset

PRESETS = Path(__file__).with_name("presets")
_IDENTIFIER = re.compile(r"[A-Za-z0-9][A-Za-z0-9._+@-]{0,99}")
_COMMON = [name for name in Configuration.__struct_fields__ if name != "options"]


class _Top(Struct, frozen=True):
    configurations: list[dict[str, Any]] = []
    name: str | None = None
    corpus: str | None = None
    applications: list[str] = []
    repeats: Count = 1
    seed: int = DEFAULT_SEED
    disclosures: list[str] = []
    classes: dict[str, str] = {}
    subsets: dict[str, dict[str, Any]] = {}


@dataclass(frozen=True)
class StudyFile:
    name: str
    configurations: list[Configuration]
    corpus: str | None = None
    applications: list[str] = field(default_factory=list)
    seed: int = DEFAULT_SEED
    disclosures: list[str] = field(default_factory=list)
    subsets: dict[str, Subset] = field(default_factory=dict)
    classes: dict[str, str] = field(default_factory=dict)
    folder: Path = Path()


def locate_study_file(given: str) -> Path:
    """A file, or else the preset of that name."""
    presets = {path.stem: path for path in PRESETS.glob("*.toml")}
    if Path(given).is_file() or given not in presets:
        if not Path(given).exists() and not Path(given).suffix:
            raise InputError(given, f"is neither a study file nor a preset; {suggest(given, sorted(presets))}")
        return Path(given)
    return presets[given]


def read_study_file(path: Path, default_adapter: str | None = None) -> StudyFile:
    top = as_record(read_toml(path), _Top, path)
    check_classes(top.classes, path, "classes")
    folder = path.resolve().parent
    defaults = {"repeats": top.repeats, "classes": top.classes}
    configurations = [
        _configuration(_with_adapter(settings, default_adapter), defaults, folder, path, f"configurations[{index}]")
        for index, settings in enumerate(top.configurations)
    ]
    _check_together(configurations, path)
    subsets = {name: as_record(settings, Subset, path, f"subsets.{name}") for name, settings in top.subsets.items()}
    for name, subset in subsets.items():
        check_classes({one: one for one in (*(subset.classes or ()), *subset.except_classes)}, path, f"subsets.{name}")
    return StudyFile(
        top.name or path.stem,
        configurations,
        top.corpus,
        top.applications,
        top.seed,
        top.disclosures,
        subsets,
        top.classes,
        folder,
    )


def _with_adapter(settings: dict[str, Any], adapter: str | None) -> dict[str, Any]:
    return {"adapter": adapter, **settings} if adapter and "adapter" not in map(str.lower, settings) else settings


def plain_configuration(adapter: str) -> Configuration:
    """An adapter with its default settings, as `--scanner` names it."""
    adapter_type(adapter)
    return _configuration({"id": adapter, "adapter": adapter}, {}, Path.cwd(), "--scanner", adapter)


def check_classes(classes: Mapping[str, str], file: str | Path, place: str | None) -> None:
    for chosen in classes.values():
        if chosen not in CLASSES:
            raise InputError(file, f"unknown class {chosen!r}; {suggest(chosen, CLASSES)}", place)


def check_identifier(identifier: str, file: str | Path, place: str | None = None) -> None:
    if not _IDENTIFIER.fullmatch(identifier):
        raise InputError(file, f"the id {identifier!r} may hold only letters, digits and . _ + @ -", place)


def _configuration(
    settings: dict[str, Any], defaults: dict[str, Any], folder: Path, file: str | Path, place: str
) -> Configuration:
    lowered = {name.lower(): value for name, value in settings.items()}
    if "adapter" not in lowered:
        near = next((name for name in settings if suggest(name, ["adapter"]).startswith("did")), None)
        cause = f"unknown setting {near!r}; did you mean 'adapter'?" if near else "missing setting 'adapter'"
        raise InputError(file, cause, place)
    try:
        kind = adapter_type(str(lowered["adapter"]))
    except SinkbenchError as error:
        raise InputError(file, str(error), place) from None
    own = list(kind.options_type.__struct_encode_fields__)
    settings = spelt_as(settings, [*_COMMON, *own], file, place)
    options = as_record({name: settings.pop(name) for name in own if name in settings}, kind.options_type, file, place)
    # Every option is frozen, defaults too: a later release may choose others.
    frozen = kind.anchor(msgspec.to_builtins(options), folder)
    inherited = {"id": settings["adapter"], "metric": kind.metric, **defaults}
    configuration = as_record({**inherited, **settings, "options": frozen}, Configuration, file, place)
    check_identifier(configuration.id, file, place)
    check_classes(configuration.classes, file, f"{place}: classes")
    if assigned := next((name for name in configuration.env if not name.isidentifier()), None):
        cause = f"{assigned.partition('=')[0]!r} must be a variable's name alone; its value comes from the environment"
        raise InputError(file, cause, f"{place}: env")
    return msgspec.structs.replace(
        configuration,
        classes={**defaults.get("classes", {}), **configuration.classes},
        languages=configuration.languages and [language_named(name) for name in configuration.languages],
        mounts=[os.path.normpath(folder / Path(mount).expanduser()) for mount in configuration.mounts],
    )


def _check_together(configurations: list[Configuration], file: Path) -> None:
    main = [configuration.id for configuration in configurations if configuration.arm == MAIN_ARM]
    seen = set()
    for index, configuration in enumerate(configurations):
        place = f"configurations[{index}]"
        # Ids name folders, and some file systems ignore letter case.
        if configuration.id.lower() in seen:
            raise InputError(file, f"the id {configuration.id!r} is used twice", place)
        seen.add(configuration.id.lower())
        if configuration.controls is not None and configuration.arm == MAIN_ARM:
            raise InputError(file, "'controls' needs an 'arm' other than main", place)
        if configuration.controls is not None and configuration.controls not in main:
            cause = f"'controls' must name a main configuration; {suggest(configuration.controls, main)}"
            raise InputError(file, cause, place)
