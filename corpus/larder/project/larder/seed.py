"""Creates the data folder and what a new food bank starts with."""

import os
from datetime import date, timedelta

from flask import current_app

from . import db, shelf
from .store import inventory, shifts, volunteers

STARTER_ITEMS = [
    ("Baked beans", "Tins", 120, 40),
    ("Chopped tomatoes", "Tins", 85, 40),
    ("Tuna", "Tins", 18, 25),
    ("Pasta", "Dry goods", 90, 30),
    ("Rice", "Dry goods", 64, 30),
    ("Porridge oats", "Dry goods", 22, 15),
    ("Long-life milk", "Drinks", 48, 50),
    ("Tea bags", "Drinks", 35, 10),
    ("Soap", "Toiletries", 40, 20),
]

HANDBOOK = {
    "welcome.txt": "Welcome! Please sign the day book and collect an apron when you arrive.\n",
    "hygiene/date-labels.txt": "Never give out food past its use-by date. Best-before is a guide to quality.\n",
}


def prepare():
    current_app.config["SNAPSHOT_DIR"].mkdir(parents=True, exist_ok=True)
    with current_app.open_resource("schema.sql", "r") as schema:
        db.connection().executescript(schema.read())

    if not inventory.categories():
        add_starter_content()

    email = os.environ.get("COORDINATOR_EMAIL")
    password = os.environ.get("COORDINATOR_PASSWORD")
    if email and password:
        volunteers.create(email, "Coordinator", password, is_coordinator=True)


def add_starter_content():
    for item in STARTER_ITEMS:
        inventory.add_item(*item)
    for offset in range(1, 15):
        day = date.today() + timedelta(days=offset)
        shifts.create(day, "Sorting" if offset % 2 else "Front desk", 8)
    for name, text in HANDBOOK.items():
        page = current_app.config["HANDBOOK_DIR"] / name
        page.parent.mkdir(parents=True, exist_ok=True)
        page.write_text(text, encoding="utf-8")
    shelf.write_snapshot(inventory.all_items())
