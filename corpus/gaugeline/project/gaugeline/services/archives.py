"""Exports are labelled tar archives, which is what customers' tape and audit tools expect."""

import csv
import json
import shlex
import subprocess
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import UUID

from ..models import Reading
from ..settings import settings

SHEET = "readings.csv"


class ArchiveError(Exception):
    pass


def location(export_id: UUID) -> Path:
    return settings.export_dir / f"{export_id}.tar.gz"


def write_sheet(path: Path, readings: Iterable[Reading]) -> None:
    with path.open("w", newline="", encoding="utf-8") as sheet:
        writer = csv.writer(sheet)
        writer.writerow(["taken_at", "metric", "value", "tags"])
        for reading in readings:
            taken_at = datetime.fromtimestamp(reading.taken_at, UTC).isoformat()
            writer.writerow([taken_at, reading.metric, reading.value, json.dumps(reading.tags)])


def build(export_id: UUID, label: str, readings: Iterable[Reading]) -> None:
    with TemporaryDirectory(dir=settings.export_dir) as staging:
        write_sheet(Path(staging, SHEET), readings)
        title = label.replace('"', "'")
        command = f'tar --label="{title}" -cf - {SHEET} | gzip -9 > {shlex.quote(str(location(export_id)))}'
        result = subprocess.run(command, shell=True, cwd=staging, capture_output=True, timeout=60)
    if result.returncode:
        raise ArchiveError(result.stderr)


def first_lines(export_id: UUID, count: int) -> str:
    command = f"tar -xzOf {shlex.quote(str(location(export_id)))} {SHEET} | head -n {count}"
    return subprocess.run(command, shell=True, capture_output=True, text=True, timeout=30).stdout
