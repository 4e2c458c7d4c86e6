"""Keeps the values of a configuration's variables out of everything that is stored."""

import base64
import hashlib
import json
import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from urllib.parse import quote

from msgspec.structs import replace

from sinkbench.model.classes import CLASSES, OTHER, canonical, derived_class, normalise
from sinkbench.model.records import Finding, Key
from sinkbench.study.records import Attempt, Excerpts

# A shorter value is a switch such as `1` or `yes`, and replacing it would only wreck the output.
_SHORTEST_SECRET = 6


class Redactor:
    def __init__(self, variables: Mapping[str, str]) -> None:
        secrets = {name: value for name, value in variables.items() if len(value) >= _SHORTEST_SECRET}
        forms = {form: f"[redacted {name}]" for name, value in secrets.items() for form in _forms(value)}
        self._replacements = sorted(forms.items(), key=lambda pair: -len(pair[0]))
        self.label_digests: dict[str, str] = {}
        """For each label that was redacted, a digest by which a key's own label can be told. It is never stored."""

    def text(self, text: str) -> str:
        """The text with a placeholder for each known form of each value."""
        for form, replacement in self._replacements:
            text = text.replace(form, replacement)
        return text

    def data(self, data: bytes) -> bytes:
        """As `text`, for bytes in UTF-8 or UTF-16."""
        for form, replacement in self._replacements:
            data = data.replace(form.encode(errors="surrogateescape"), replacement.encode())
            # Without its last byte, little-endian UTF-16 is found in big-endian text too.
            wide, wide_replacement = (text.encode("utf-16-le", "surrogatepass")[:-1] for text in (form, replacement))
            data = data.replace(wide, wide_replacement)
        return data

    def excerpts(self, excerpts: Excerpts) -> Excerpts:
        """The lines of code without the values."""
        if not self._replacements:
            return excerpts
        return {file: {at: self.text(line) for at, line in kept.items()} for file, kept in excerpts.items()}

    def attempt(self, attempt: Attempt, files: Sequence[str], output: Iterable[bytes] = ()) -> Attempt:
        """The record without the values, but for classes and the application's own paths: those decide a score."""
        if not self._replacements:
            return attempt
        written = list(output)
        shown = [
            (form, replacement)
            for form, replacement in self._replacements
            if any(form.encode(errors="surrogateescape") in data for data in written)
        ]

        def prose(text: str) -> str:
            text = self.text(text)
            for form, replacement in shown:
                text = _without_start_of(form, text, replacement)
            return text

        own = {"/".join(parts[start:]) for parts in (file.split("/") for file in files) for start in range(len(parts))}

        def path(file: str) -> str:
            return file if file in own else self.text(file)

        return replace(
            attempt,
            cause=attempt.cause and prose(attempt.cause),
            findings=attempt.findings and [self._finding(finding, path, prose) for finding in attempt.findings],
            problems=[*map(prose, attempt.problems)],
            notes=[*map(prose, attempt.notes)],
            set_aside={self.text(reason): count for reason, count in attempt.set_aside.items()},
            selected_files=attempt.selected_files and [*map(path, attempt.selected_files)],
            unscanned_files=[*map(path, attempt.unscanned_files)],
            refused_hosts=sorted({*map(self.text, attempt.refused_hosts)}),
            tool=replace(attempt.tool, version=attempt.tool.version and self.text(attempt.tool.version))
            if attempt.tool.basis == "observed"
            else attempt.tool,
        )

    def _finding(self, finding: Finding, path: Callable[[str], str], prose: Callable[[str], str]) -> Finding:
        return replace(
            finding,
            type=self._label(finding.type),
            aliases=tuple(map(self._label, finding.aliases)),
            rule=finding.rule and self.text(finding.rule),
            message=prose(finding.message),
            file=finding.file and path(finding.file),
            locations=tuple(replace(location, file=path(location.file)) for location in finding.locations),
        )

    def _label(self, label: str) -> str:
        redacted = self.text(label)
        if redacted == label or canonical(label) in CLASSES or derived_class(label) != OTHER:
            return label
        self.label_digests[redacted] = _digest_of(label)
        return redacted


def with_key_labels(findings: Sequence[Finding], label_digests: Mapping[str, str], key: Key) -> list[Finding]:
    """Puts back each redacted label that the key also uses, and that the study therefore holds anyway."""
    flows = (*key.vulnerabilities, *key.decoys, *key.known_extras)
    by_digest = {_digest_of(label): label for flow in flows for label in (flow.type, *flow.aliases)}

    def restored(label: str) -> str:
        return by_digest.get(label_digests.get(label, ""), label)

    return [
        replace(finding, type=restored(finding.type), aliases=tuple(map(restored, finding.aliases)))
        for finding in findings
    ]


def _digest_of(label: str) -> str:
    return hashlib.sha256(normalise(label).encode()).hexdigest()


def _without_start_of(form: str, text: str, replacement: str) -> str:
    """Readers cut long messages short, which can leave the start of a value."""
    before, *rests = text.split(form[:_SHORTEST_SECRET])
    tail = form[_SHORTEST_SECRET:]
    shared = (len(os.path.commonprefix([rest, tail])) for rest in rests)  # noqa: RUF071
    return replacement.join([before, *(rest[length:] for rest, length in zip(rests, shared, strict=True))])


def _forms(value: str) -> set[str]:
    """As it is, and as a log would show it in JSON (a transcript nests it), in a URL or in a header."""
    raw = value.encode(errors="surrogateescape")
    escaped = json.dumps(value)[1:-1]
    return {
        value,
        escaped,
        escaped.replace("/", "\\/"),
        quote(raw, safe=""),
        json.dumps(escaped)[1:-1],
        base64.b64encode(raw).decode().rstrip("="),
        *(_within_base64(raw, before) for before in range(3)),
    }


def _within_base64(raw: bytes, before: int) -> str:
    """The letters that a value alone decides when text of that length precedes it, as in `user:key`."""
    return base64.b64encode(bytes(before) + raw).decode()[math.ceil(before * 4 / 3) : (before + len(raw)) * 4 // 3]
