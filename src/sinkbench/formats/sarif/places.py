"""Turns a result's locations and code flows into sources, steps and sinks."""

import posixpath
import re

from sinkbench.formats.class_tables import ToolTable
from sinkbench.formats.fields import line_number
from sinkbench.formats.sarif.schema import ArtifactLocation, Place, Result, Run, Step, item_at, text_of
from sinkbench.model.paths import paths_agree, percent_decode
from sinkbench.model.records import Location, Role

Spot = tuple[str, int]
_ABSOLUTE = re.compile(r"/|[A-Za-z][A-Za-z0-9+.-]*:/")
_FILE_SCHEME = re.compile(r"file:(?://(?:localhost(?=/))?)?(?:/(?=[A-Za-z]:))?", re.IGNORECASE)
_FILE_IN_MESSAGE = re.compile(r"' @ '([^\n]+):([0-9]+)'$")


class Places:
    def __init__(self, run: Run, table: ToolTable) -> None:
        self._run = run
        self._table = table
        self._paths: dict[tuple[str | None, str | None, int | None], str | None] = {}
        self.unplaced = 0
        """Locations and steps that name no file and line."""

    def of(self, result: Result) -> list[Location]:
        """A flow's first place is a source and its last a sink. A flow that stays on one line is only a sink."""
        entries: list[tuple[Spot, Role | None]] = []
        for code_flow in result.code_flows or ():
            for thread in code_flow.thread_flows or ():
                spots = [spot for step in thread.locations or () if (spot := self._step(step))]
                if len(set(spots)) > 1:
                    entries += [(spots[0], "source"), *((spot, None) for spot in spots[1:-1])]
                if spots:
                    entries.append((spots[-1], "sink"))
        traced = any(role == "source" for _, role in entries)
        for place in result.locations or ():
            spot = self._spot(place)
            # A second spelling of a line must not let that one line stand for both ends of a flow.
            if spot and not any(line == spot[1] and paths_agree(path, spot[0]) for (path, line), _ in entries):
                entries.append((spot, None if traced else "sink"))
        if len(entries) == 1:
            return [Location(*entries[0][0], entries[0][1])]
        ends = {spot for spot, role in entries if role}
        return [Location(*spot, role) for spot, role in dict.fromkeys(entries) if role or spot not in ends]

    def file_of(self, place: Place) -> str | None:
        artifact = place.physical_location and place.physical_location.artifact_location
        if not artifact:
            return None
        given = (artifact.uri, artifact.uri_base_id, artifact.index)
        if given not in self._paths:
            self._paths[given] = self._path(artifact)
        return self._paths[given]

    def _step(self, step: Step) -> Spot | None:
        shared = item_at(self._run.thread_flow_locations, step.index)
        place = step.location or (shared and shared.location) or Place()
        spot = self._spot(place)
        if spot and self._table.step_file_in_message:
            # Semgrep gives every step the sink's file, and names the true one only in the message.
            named = _FILE_IN_MESSAGE.search(text_of(place.message)[-1000:].rpartition("\n")[2])
            if named and int(named[2]) == spot[1]:
                return _tidy(named[1].rpartition("' @ '")[2]), spot[1]
        return spot

    def _spot(self, place: Place) -> Spot | None:
        region = place.physical_location and place.physical_location.region
        # Only the first line counts: matching on a whole region would inflate recall.
        line = line_number(region.start_line) if region else None
        path = self.file_of(place)
        if path and line:
            return path, line
        self.unplaced += 1
        return None

    def _path(self, artifact: ArtifactLocation) -> str | None:
        if not artifact.uri:
            listed = item_at(self._run.artifacts, artifact.index)
            artifact = (listed and listed.location) or artifact
        if not artifact.uri or not artifact.uri.strip():
            return None
        path, base_id = artifact.uri.strip().replace("\\", "/"), artifact.uri_base_id
        bases = dict(self._run.original_uri_base_ids or {})
        # Each base is used once, which ends a loop. One that is not defined is taken as the project's root.
        while base_id in bases and not _ABSOLUTE.match(path):
            base = bases.pop(base_id)
            path, base_id = posixpath.join((base.uri or "").replace("\\", "/"), path), base.uri_base_id
        return _tidy(percent_decode(path))


def _tidy(path: str) -> str:
    path = path.replace("\\", "/")
    scheme = _FILE_SCHEME.match(path)
    return posixpath.normpath(path[scheme.end() :] if scheme else path)
