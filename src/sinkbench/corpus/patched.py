"""Follows a key's lines through an application's fixes."""

from difflib import SequenceMatcher
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from sinkbench.formats.text import source_lines
from sinkbench.model.records import Key, Location


def key_after_fixes(key: Key, original: Path, patched: Path) -> Key:
    """A rewritten line moves to the most similar new line of its hunk. A deleted line leaves the flow."""

    @cache
    def moves(file: str) -> dict[int, int]:
        both = (original / file).is_file() and (patched / file).is_file()
        return _line_moves(source_lines(original / file), source_lines(patched / file)) if both else {}

    def moved(locations: tuple[Location, ...]) -> tuple[Location, ...]:
        kept = (location for location in locations if location.line in moves(location.file))
        return tuple(Location(one.file, moves(one.file)[one.line], one.role) for one in kept)

    flows = (replace(flow, locations=moved(flow.locations), description="", impact="") for flow in key.vulnerabilities)
    return Key(tuple(flow for flow in flows if flow.locations))


def _line_moves(before: list[str], after: list[str]) -> dict[int, int]:
    before, after = [line.strip() for line in before], [line.strip() for line in after]
    moves = {}
    for change, start, end, new_start, new_end in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        for old in range(start, end):
            if change == "equal":
                moves[old + 1] = new_start + old - start + 1
            elif change == "replace":
                likeness = {
                    new: SequenceMatcher(None, before[old], after[new]).ratio() for new in range(new_start, new_end)
                }
                moves[old + 1] = max(likeness, key=likeness.__getitem__) + 1
    return moves
