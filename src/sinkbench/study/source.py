"""Ties findings to an application's files, and keeps the lines of code that a report shows."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from unicodedata import normalize

from msgspec.structs import replace

from sinkbench.formats.text import source_lines
from sinkbench.model.errors import InputError
from sinkbench.model.paths import clean_path, names_whole_path, paths_agree
from sinkbench.model.records import Finding, Location
from sinkbench.sandbox.tree import list_tree
from sinkbench.study.records import Excerpts

_MAX_LINE_LENGTH = 200
_MAX_RANGE_SHOWN = 200


class FileNames:
    """Gives a reported path the name that its file has in the application, where that is beyond doubt."""

    def __init__(self, files: Collection[str]) -> None:
        self._files = set(files)
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for file in files:
            self._by_name[_plain(file.rpartition("/")[2])].append(file)
        self._settled: dict[str, str | None] = {}
        self._confusable = _confusable(self._files)

    def settle(self, findings: Sequence[Finding]) -> tuple[list[Finding], int]:
        """The findings under the application's own paths, and how many name none of its files.

        A path that the published rule would take for another of the files is marked as exact.
        """
        if not self._files:
            return list(findings), 0
        reported = {location.file for finding in findings for location in finding.locations}
        if reported <= self._files and reported.isdisjoint(self._confusable):
            return list(findings), 0
        settled, unknown = [], 0
        for finding in findings:
            names = [self.name_of(location.file) for location in finding.locations]
            unknown += bool(names) and not any(names)
            pairs = list(zip(finding.locations, names, strict=True))
            if any(new and (new != old.file or new in self._confusable) for old, new in pairs):
                locations = (
                    replace(old, file=new or old.file, exact_path=new in self._confusable) for old, new in pairs
                )
                finding = replace(finding, locations=tuple(locations))
            settled.append(finding)
        return settled, unknown

    def name_of(self, path: str) -> str | None:
        """The file that a reported path means, or `None` if it could mean none, or several."""
        if path not in self._settled:
            self._settled[path] = (
                path if path in self._files else self._search(posixpath.normpath(clean_path(path.strip())))
            )
        return self._settled[path]

    def _search(self, path: str) -> str | None:
        namesakes = self._by_name.get(_plain(path.rpartition("/")[2]), [])
        if any(paths_agree(path, file) for file in namesakes):
            return _best_fit(path, namesakes)
        fit = _best_fit(_plain(path), [_plain(file) for file in namesakes])
        spellings = [file for file in namesakes if _plain(file) == fit]
        return spellings[0] if len(spellings) == 1 else None


def settled_beside(key_file: Path, findings: list[Finding]) -> list[Finding]:
    """The findings as a study would hold them, where the key has its application's `project/` beside it."""
    project = key_file.parent / "project"
    if not project.is_dir():
        return findings
    tree = list_tree(project)
    return FileNames([*tree.files, *tree.links]).settle(findings)[0]


def _confusable(files: set[str]) -> set[str]:
    """The files whose path is the end of another's, as with `app.py` and `admin/app.py`, and those others."""
    found = set()
    for file in files:
        ending = file
        while ending := ending.partition("/")[2]:
            if ending in files:
                found |= {file, ending}
    return found


def _plain(path: str) -> str:
    """A tool on Windows or macOS may change a path's letter case, or the way that its accents are encoded."""
    return normalize("NFC", path).lower()


def _best_fit(path: str, files: list[str]) -> str | None:
    """Under further leading folders, the longest fit is the file. A shortened path must fit one file only."""
    within = [file for file in files if names_whole_path(path, file)]
    shortened = [file for file in files if file.endswith("/" + path)]
    if path in within or (within and not shortened):
        return max(within, key=len)
    return shortened[0] if len(shortened) == 1 else None


def excerpts_at(locations: Iterable[Location], root: Path, files: Collection[str], context: int = 0) -> Excerpts:
    """Only the application's own files are opened, whatever path a scanner names."""
    wanted: dict[str, set[int]] = defaultdict(set)
    for location in locations:
        if not (context or location.end_line):
            wanted[location.file].add(location.line)
        elif not location.whole_file:
            last = min(location.last_line, location.line + _MAX_RANGE_SHOWN)
            wanted[location.file].update(range(location.line - context, last + context + 1))
    excerpts: Excerpts = {}
    for file in sorted(wanted.keys() & files):
        if not (numbers := sorted(at for at in wanted[file] if at > 0)):
            continue
        try:
            lines = source_lines(root / file)
        except InputError:
            continue
        excerpts[file] = {at: lines[at - 1][:_MAX_LINE_LENGTH].rstrip() for at in numbers if at <= len(lines)}
    return excerpts
