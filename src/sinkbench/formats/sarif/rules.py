"""Finds a result's rule, and gathers what both say about the kind of flaw."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from sinkbench.formats.class_tables import ToolTable
from sinkbench.formats.classify import Evidence
from sinkbench.formats.fields import cwes_in, fold
from sinkbench.formats.sarif.schema import Component, Descriptor, Message, Reference, Result, Run, item_at, text_of

_CWE_FIELDS = frozenset(("cwe", "cwes", "cweid", "cweids", "tags"))
_LABEL_FIELDS = ("type", "name")
_UNRELATED = frozenset(("disjoint", "incomparable", "canFollow", "canPrecede", "willFollow", "willPrecede"))
_MAX_TITLE = 120


class Rules:
    def __init__(self, run: Run, table: ToolTable) -> None:
        self._table = table
        self._driver = (run.tool and run.tool.driver) or Component()
        self._extensions = (run.tool and run.tool.extensions) or []
        self._taxonomies = run.taxonomies or []
        rules = [rule for component in (self._driver, *self._extensions) for rule in component.rules or ()]
        self._by_id = {str(rule.id): rule for rule in reversed(rules) if rule.id is not None}
        self._by_guid = {rule.guid: rule for rule in rules if rule.guid}
        self._evidence: dict[tuple[int, str | None], Evidence] = {}

    def describe(self, result: Result) -> tuple[Evidence, str]:
        """The evidence of a result's class, and its message."""
        rule, rule_id = self._find(result)
        message = _message(result.message, rule)
        if self._table.rule_in_message and (found := re.match(self._table.rule_in_message, message)):
            rule_id = found[1]
        evidence = self._evidence.get((id(rule), rule_id))
        if evidence is None:
            evidence = self._evidence[id(rule), rule_id] = self._of_rule(rule or Descriptor(), rule_id)
        if result.taxa or result.properties:
            own = (*self._taxa(result.taxa or ()), *_stated_cwes(result.properties))
            if own:
                evidence = evidence._replace(cwes=(*own, *evidence.cwes))
        return evidence, message

    def _find(self, result: Result) -> tuple[Descriptor | None, str | None]:
        """The id outranks the index, which goes stale when files are merged or filtered."""
        reference = result.rule or Reference()
        given = reference.id if result.rule_id is None else result.rule_id
        component = _component(reference, self._extensions) or self._driver
        indexed = item_at(component.rules, reference.index if result.rule_index is None else result.rule_index)
        if given is None or given == "":
            rule = indexed or self._by_guid.get(reference.guid or "")
            return rule, None if rule is None or rule.id is None else str(rule.id)
        rule_id = str(given)
        if indexed and str(indexed.id) == rule_id:
            return indexed, rule_id
        # An id may add one part to its rule's, as in `CA5350/md5`.
        return self._by_id.get(rule_id) or self._by_id.get(rule_id.rpartition("/")[0]), rule_id

    def _of_rule(self, rule: Descriptor, rule_id: str | None) -> Evidence:
        properties = {fold(name): value for name, value in (rule.properties or {}).items()}
        title = text_of(rule.short_description).strip().partition("\n")[0][:_MAX_TITLE]
        labels = (rule.name, *(properties.get(field) for field in _LABEL_FIELDS), title)
        related = [
            link.target for link in rule.relationships or () if link.target and _UNRELATED.isdisjoint(link.kinds or ())
        ]
        parameters = (rule.default_configuration or {}).get("parameters")
        cwes = (*_stated_cwes(rule.properties), *self._taxa(related), *_stated_cwes(parameters))
        # Semgrep's title only repeats the id.
        telling = (label for label in labels if isinstance(label, str) and label and not label.endswith(f": {rule_id}"))
        return Evidence(
            tuple(dict.fromkeys(label for label in telling if label != rule_id)), (), cwes, rule_id, self._driver.name
        )

    def _taxa(self, references: Sequence[Reference]) -> Iterator[int]:
        for reference in references:
            taxonomy = _component(reference, self._taxonomies) or Component()
            taxa = taxonomy.taxa or []
            taxon = item_at(taxa, reference.index) or next(
                (one for one in taxa if one.guid == (reference.guid or "")), None
            )
            identifier = reference.id or (taxon and taxon.id)
            names = (taxonomy.name, reference.tool_component and reference.tool_component.name, str(identifier))
            if any("cwe" in (name or "").lower() for name in names):
                yield from cwes_in(identifier)


def _component(reference: Reference, components: list[Component]) -> Component | None:
    wanted = reference.tool_component
    if wanted is None:
        return None
    for component in components:
        if (wanted.guid and component.guid == wanted.guid) or (wanted.name and component.name == wanted.name):
            return component
    found: Component | None = item_at(components, wanted.index)
    return found


def _stated_cwes(properties: Any) -> Iterator[int]:
    for name, value in properties.items() if isinstance(properties, dict) else ():
        if fold(name) in _CWE_FIELDS:
            yield from cwes_in(value)
        elif name == "properties":
            yield from _stated_cwes(value)


def _message(message: Message | str | None, rule: Descriptor | None) -> str:
    text = text_of(message)
    if not isinstance(message, Message):
        return text
    if not text and message.id and rule and rule.message_strings:
        text = text_of(rule.message_strings.get(message.id))
    for number, argument in enumerate((message.arguments or ())[:20]):
        text = text[:2000].replace(f"{{{number}}}", str(argument)[:200])
    return text
