"""Reads findings in the VulnBench JSON form, and in the near forms that people and models write."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from sinkbench.formats.classify import Evidence
from sinkbench.formats.fields import cwes_in, fold, folded, line_number, role_named
from sinkbench.formats.reading import Reading
from sinkbench.model.errors import InputError
from sinkbench.model.records import Location, Role

# Folded field names, the most telling first. A CSV's columns go by the same ones.
TYPE_FIELDS = ("type", "class", "vulnerabilitytype", "vulntype", "vulnerabilityclass", "issuetype", "category")
TITLE_FIELDS = ("title", "vulnerability", "rulename", "queryname", "query", "name", "issue", "finding", "weakness")
RULE_FIELDS = ("rule", "ruleid", "checkid", "testid", "check")
CWE_FIELDS = ("cwe", "cwes", "cweid", "cweids", "issuecwe")
FILE_FIELDS = ("file", "filepath", "path", "filename", "uri")
LINE_FIELDS = ("line", "linenumber", "startline", "lineno", "linenum", "linestart", "lines")
_MESSAGE_FIELDS = ("description", "message", "summary", "details", "issuetext")
_LIST_FIELDS = ("filesrelated", "locations", "location")
_END_PREFIXES: dict[Role, tuple[str, ...]] = {"source": ("source", "src"), "sink": ("sink", "destination", "dest")}
_WRAPPERS = ("findings", "vulnerabilities", "results", "issues")
MAX_LOCATIONS = 100_000

KIND_FIELDS = frozenset((*TYPE_FIELDS, *TITLE_FIELDS, *RULE_FIELDS, *CWE_FIELDS))
PLACE_FIELDS = frozenset(_LIST_FIELDS) | {
    prefix + name for prefix in ("", *_END_PREFIXES["source"], *_END_PREFIXES["sink"]) for name in ("", *FILE_FIELDS)
} - {""}
_FILE_AND_LINE = re.compile(r"(.+?)(?::|#L)([0-9]+)(?:[-:]L?[0-9]+)*")
_LINE_RANGE = re.compile(r"\s*(?:L|line\s*)?([0-9]+)(?:\s*[-\u2013]\s*L?[0-9]+)?\s*", re.IGNORECASE)


def finding_list_in(document: Any) -> list[Any] | None:
    """The list of findings that a JSON document is, or wraps."""
    if isinstance(document, dict):
        fields = folded(document)
        document = next((fields[name] for name in _WRAPPERS if name in fields), None)
    if isinstance(document, list) and (not document or any(map(_says_anything, document))):
        return document
    return None


def is_finding(document: Any) -> bool:
    names = set(map(fold, document)) if isinstance(document, dict) else set()
    return bool(names & KIND_FIELDS and names & PLACE_FIELDS)


def _says_anything(entry: Any) -> bool:
    return isinstance(entry, dict) and any(fold(name) in KIND_FIELDS | PLACE_FIELDS for name in entry)


def read_finding_list(entries: Sequence[Any], reading: Reading) -> None:
    for position, entry in enumerate(entries):
        place = f"findings[{position}]"
        if isinstance(entry, dict):
            read_finding(folded(entry), reading, place)
        elif isinstance(entry, list):
            # As published: it counts against precision.
            reading.add(Evidence(), (), "", place)
        else:
            reading.note("an entry that is not an object was passed over", place)


def read_wrapper_faults(document: Any, reading: Reading) -> None:
    """`{"error": "...", "findings": []}` is a failed scan, not a clean one."""
    fields = folded(document) if isinstance(document, dict) else {}
    fault = fields.get("error") or fields.get("errors")
    if not fault and (fields.get("success") is False or str(fields.get("status")).lower() in ("error", "failed")):
        fault = "the output says that it did not succeed"
    if fault:
        if not reading.findings:
            raise reading.failure(str(fault)[:300])
        reading.problems.append(str(fault)[:300])


def read_finding(fields: Mapping[str, Any], reading: Reading, place: str) -> None:
    """`fields` has folded names."""
    kind = _first_text(fields, TYPE_FIELDS)
    # The published rule reads no title, so labels kept as given leave it out.
    title = _first_text(fields, TITLE_FIELDS) if reading.options.classify or not kind else None
    aliases = fields.get("typealiases") or fields.get("aliases") or []
    evidence = Evidence(
        labels=tuple(filter(None, (kind, title))),
        aliases=tuple(
            alias for alias in (aliases if isinstance(aliases, list) else [aliases]) if isinstance(alias, str)
        ),
        cwes=tuple(cwe for name in CWE_FIELDS if name in fields for cwe in cwes_in(fields[name])),
        rule=_first_text(fields, RULE_FIELDS),
        tool=_first_text(fields, ("tool", "scanner")),
    )
    locations = _locations(fields, reading, place)
    message = _first_text(fields, _MESSAGE_FIELDS) or title or ""
    reading.add(evidence, locations, message, place, None if locations else _first_text(fields, FILE_FIELDS))


def _first(fields: Mapping[str, Any], names: Sequence[str], prefix: str = "") -> Any:
    return next((value for name in names if (value := fields.get(prefix + name)) not in (None, "", [])), None)


def _first_text(fields: Mapping[str, Any], names: Sequence[str]) -> str | None:
    return next((value for name in names if isinstance(value := fields.get(name), str) and value.strip()), None)


def _locations(fields: Mapping[str, Any], reading: Reading, place: str) -> list[Location]:
    listed = _first(fields, _LIST_FIELDS)
    entries: list[tuple[Any, Role | None]] = []
    if isinstance(listed, list):
        if len(listed) > MAX_LOCATIONS:
            raise InputError(reading.name, f"has more than the limit of {MAX_LOCATIONS:,} locations", place)
        entries = [(entry, None) for entry in listed]
    else:
        entries = [(entry, role) for role in _END_PREFIXES if (entry := _named_end(fields, role))]
        own = listed if isinstance(listed, dict) else _spot(fields, "", listed)
        if own:
            entries.append((own, None if any(role == "sink" for _, role in entries) else "sink"))
    locations = [location for entry, role in entries if (location := _location(entry, role, reading, place))]
    if isinstance(listed, list):
        return locations
    ends = {(location.file, location.line) for location in locations if location.role}
    return [location for location in locations if location.role or (location.file, location.line) not in ends]


def _spot(fields: Mapping[str, Any], prefix: str, file: Any = None) -> dict[str, Any] | None:
    file, line = _first(fields, FILE_FIELDS, prefix) or file, _first(fields, LINE_FIELDS, prefix)
    return {"file": file, "line": line} if file else None


def _named_end(fields: Mapping[str, Any], role: Role) -> Any:
    """`source_file` and `source_line`, or a `source` that is itself a location."""
    for prefix in _END_PREFIXES[role]:
        whole = fields.get(prefix) or fields.get(prefix + "location")
        if isinstance(whole, dict) or (isinstance(whole, str) and _FILE_AND_LINE.fullmatch(whole.strip())):
            return whole
        if _first(fields, LINE_FIELDS, prefix) is not None:
            return _spot(fields, prefix, whole or _first(fields, FILE_FIELDS))
        # With a plain `line` beside it, `source file` means the file of source code.
        if role == "source" and not _first(fields, FILE_FIELDS) and (file := _first(fields, FILE_FIELDS, prefix)):
            return {"file": file, "line": _first(fields, LINE_FIELDS), "role": "sink"}
    return None


def _location(entry: Any, role: Role | None, reading: Reading, place: str) -> Location | None:
    fields = folded(entry) if isinstance(entry, dict) else {"file": entry}
    file, line = _first(fields, FILE_FIELDS), _first(fields, LINE_FIELDS)
    if line is None and isinstance(file, str) and (joined := _FILE_AND_LINE.fullmatch(file.strip())):
        file, line = joined.groups()
    number = line_number(line)
    if number is None and isinstance(line, str) and (first := _LINE_RANGE.fullmatch(line)):
        number = line_number(first[1])
    if not isinstance(file, str) or not file.strip() or number is None:
        reading.note(
            "a location without a file and a whole line number from 1 was passed over", f"{place} {str(entry)[:80]}"
        )
        return None
    return Location(file, number, role_named(fields.get("type")) or role_named(fields.get("role")) or role)
