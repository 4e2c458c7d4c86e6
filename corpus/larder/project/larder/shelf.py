"""Files kept on disk: the volunteer handbook and daily stock snapshots."""

import csv
import os
from datetime import date

from flask import current_app

SNAPSHOT_COLUMNS = ("name", "category", "quantity", "reorder_level")


def handbook_pages():
    root = current_app.config["HANDBOOK_DIR"]
    return sorted(path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file())


def read_handbook_page(name):
    if ".." in name.split("/"):
        raise FileNotFoundError(name)
    path = os.path.join(current_app.config["HANDBOOK_DIR"], name)
    with open(path, "rb") as page:
        return page.read()


def snapshot_days():
    return sorted((path.stem for path in current_app.config["SNAPSHOT_DIR"].glob("*.csv")), reverse=True)


def write_snapshot(items):
    path = current_app.config["SNAPSHOT_DIR"] / f"{date.today()}.csv"
    with path.open("w", newline="", encoding="utf-8") as sheet:
        writer = csv.writer(sheet)
        writer.writerow(SNAPSHOT_COLUMNS)
        writer.writerows([item[column] for column in SNAPSHOT_COLUMNS] for item in items)


def read_snapshot(day):
    if date.fromisoformat(day) > date.today():
        raise FileNotFoundError(day)
    path = os.path.join(current_app.config["SNAPSHOT_DIR"], day + ".csv")
    with open(path, "rb") as sheet:
        return sheet.read()
