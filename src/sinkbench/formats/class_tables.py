"""Loads the data files that say which class a CWE, a phrase or a tool's rule means."""

import hashlib
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

import msgspec

from sinkbench.model.classes import normalise

_FOLDER = Path(__file__).with_name("tables")


class ClassEntry(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    cwes: list[int] = []
    names: list[str] = []
    consequences: list[str] = []


class NeutralTable(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    classes: dict[str, ClassEntry]
    children: dict[int, list[int]]


class ToolTable(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What is peculiar to one tool's output."""

    tools: list[str] = []
    """Words in the tool's name by which the table is chosen."""
    rules: dict[str, list[str]] = {}
    """For each class, rule ids; `*` stands for any text."""
    cwes: dict[int, list[str]] = {}
    """For each CWE, the ids or names of the rules that the vendor gives it. For a format that leaves it out."""
    rule_in_message: str | None = None
    incomplete_rules: list[str] = []
    """Results that say that part of the scan failed, and are not findings."""
    fatal_rules: list[str] = []
    security_categories: list[str] = []
    reports_success: bool = True
    step_file_in_message: bool = False
    locations_are: Literal["places", "a flow", "findings"] = "places"
    """What it means that a SARIF result without a code flow has several `locations`."""
    joins_flows: bool = False
    """It strings separate results together in one SARIF flow, and numbers the steps of each from 0."""
    other_engines: tuple[str, ...] = ()
    """How a SARIF rule's id ends when the result is of dependencies or infrastructure files."""
    own_rules: str | None = None
    """A pattern for rule ids that can only be this tool's, by which output that does not name it is known."""
    reports_flows: bool = True
    """False for a tool that lists several lines for a finding, and no source or sink among them."""


_NO_TABLE = ToolTable()


@cache
def neutral_table() -> NeutralTable:
    """The classes of CWEs and phrases, which hold for every tool."""
    return msgspec.toml.decode((_FOLDER / "classes.toml").read_bytes(), type=NeutralTable)


@cache
def tool_tables() -> list[ToolTable]:
    """The classes of each tool's own rules, one table for each file in `tables/tools/`."""
    return [msgspec.toml.decode(path.read_bytes(), type=ToolTable) for path in sorted(_FOLDER.glob("tools/*.toml"))]


def table_for(tool: str | None) -> ToolTable:
    """The first table that names a word of the tool's name, or an empty one."""
    return next(iter(_tables_for(tool)), _NO_TABLE)


@lru_cache(maxsize=256)
def _tables_for(tool: str | None) -> list[ToolTable]:
    name = f" {normalise(tool or '')} "
    return [table for table in tool_tables() if any(f" {word} " in name for word in table.tools)] if tool else []


def table_for_rule(tool: str | None, rule: str | None, states_cwe: bool) -> ToolTable:
    """The table of the tool that owns a rule, which may have come through a platform or a script.

    An unknown tool that states its own CWE may only happen to number its rules like a known one.
    """
    if named := _tables_for(tool):
        return next((table for table in named if table.rules or table.cwes), _NO_TABLE)
    if not rule or (tool and states_cwe):
        return _NO_TABLE
    return next(
        (table for table in tool_tables() if table.own_rules and re.fullmatch(table.own_rules, rule)), _NO_TABLE
    )


@cache
def tables_version() -> str:
    """Changes with any table, so that a stored run says which tables gave its findings their classes."""
    return hashlib.sha256(msgspec.json.encode([neutral_table(), tool_tables()])).hexdigest()[:12]
