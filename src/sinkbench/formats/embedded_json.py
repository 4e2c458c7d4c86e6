"""Finds the JSON in text that holds more: log lines, a model's prose, or one document on each line."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sinkbench.formats.json_text import parse_json
from sinkbench.model.errors import InputError

_MARKER = re.compile(r"FINDINGS_JSON[*_`]*:[*_\s]*(?:```+[a-z5]*\s*)?(?=[\[{])", re.IGNORECASE)
_FENCED = re.compile(r"^[ \t]*```+[ \t]*(json[c5]?)?[ \t]*\r?\n\s*(?=[\[{])", re.IGNORECASE | re.MULTILINE)
# An empty list counts only alone on its line: a log that mentions `[]` is not a clean scan.
_START = re.compile(r"""\[\s*(?:[{]|//|/\*)|\{\s*(?:"|//|/\*)|^\[\s*\](?=\s*$)""", re.MULTILINE)
_TOKEN = re.compile(r""""[^"\\]*(?:\\.[^"\\]*)*"|//[^\n]*|/\*.*?\*/|[\[\]{}"]""", re.DOTALL)


def embedded_documents(text: str, name: str | Path) -> list[Any]:
    """A document that starts and then breaks is an error: reading on would take its parts for the whole."""
    if not text.lstrip().startswith(("{", "[{")):
        if markers := list(_MARKER.finditer(text)):
            return [_document_at(text, marker.end(), name)[0] for marker in markers]
        if fenced := list(_fenced_documents(text, name)):
            return fenced
    documents = []
    position = 0
    while start := _START.search(text, position):
        document, position = _document_at(text, start.start(), name)
        documents.append(document)
    return documents


def _fenced_documents(text: str, name: str | Path) -> Iterator[Any]:
    position = 0
    while fence := _FENCED.search(text, position):
        position = fence.end()
        if fence[1] or _START.match(text, position):
            document, position = _document_at(text, position, name)
            yield document


def _document_at(text: str, start: int, name: str | Path) -> tuple[Any, int]:
    end = _end_of_document(text, start)
    try:
        return parse_json(text[start:end], name), end
    except InputError as error:
        within = int(error.place.removeprefix("line ")) if error.place else 1
        raise InputError(name, error.cause, f"line {text.count(chr(10), 0, start) + within}") from None


def _end_of_document(text: str, start: int) -> int:
    depth = 0
    for token in _TOKEN.finditer(text, start):
        mark = token[0]
        if mark == '"':
            break
        depth += (mark in ("[", "{")) - (mark in ("]", "}"))
        if depth == 0:
            return token.end()
    return len(text)
