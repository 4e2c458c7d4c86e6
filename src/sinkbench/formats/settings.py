"""Reads TOML settings into typed records, with errors that name the setting."""

import re
import tomllib
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from sinkbench.formats.fields import fold
from sinkbench.formats.text import MEGABYTE, read_text
from sinkbench.model.errors import InputError, suggest

Record = TypeVar("Record", bound=msgspec.Struct)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path, MEGABYTE).replace("\r\n", "\n").replace("\r", "\n"))
    except ValueError as error:
        raise InputError(path, f"is not valid TOML: {error}") from None
    except RecursionError:
        raise InputError(path, "is nested too deeply") from None


def spelt_as(settings: dict[str, Any], names: list[str], file: str | Path, place: str | None) -> dict[str, Any]:
    """The settings under their proper names, whatever their letter case. An unknown one is an error."""
    proper = {fold(name): name for name in names}
    spelt = {}
    for name, value in settings.items():
        if fold(name) not in proper:
            raise InputError(file, f"unknown setting {name!r}; {suggest(name, names)}", place)
        if proper[fold(name)] in spelt:
            raise InputError(file, f"the setting {name!r} is given twice", place)
        spelt[proper[fold(name)]] = value
    return spelt


def as_record(settings: Any, kind: type[Record], file: str | Path, place: str | None = None) -> Record:
    if not isinstance(settings, dict):
        raise InputError(file, "must be a table of settings", place)
    spelt = spelt_as(settings, list(kind.__struct_encode_fields__), file, place)
    try:
        return msgspec.convert(spelt, kind, strict=False)
    except msgspec.ValidationError as error:
        cause, _, setting = str(error).partition(" - at `$.")
        setting = setting.rstrip("`")
        cause = cause.replace("Object missing required field", "missing setting").replace("`", "'")
        if invalid := re.fullmatch(r"Invalid enum value '(.*)'", cause):
            cause = f"{invalid[1]!r} is not allowed{_choices(kind, setting, invalid[1])}"
        raise InputError(file, cause, ": ".join(filter(None, (place, setting))) or None) from None


def _choices(kind: type[msgspec.Struct], setting: str, given: str) -> str:
    record = msgspec.inspect.type_info(kind)
    assert isinstance(record, msgspec.inspect.StructType)
    for field in record.fields:
        for option in getattr(field.type, "types", [field.type]):
            if field.encode_name == setting and isinstance(option, msgspec.inspect.LiteralType):
                return "; " + suggest(given, map(str, option.values))
    return ""
