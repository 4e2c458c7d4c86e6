"""Locations, findings and keys."""

from typing import Literal

from msgspec import Struct, field

Role = Literal["source", "sink"]
FlawKind = Literal["guard", "trust", "feature"]
WHOLE_FILE = 0
"""The line of a key's location that names only a file."""


class Location(Struct, frozen=True, gc=False, omit_defaults=True):
    """A line of a file. No role means a step on the way."""

    file: str
    line: int
    role: Role | None = None
    text: str | None = None
    """What a key says that the line holds, so that drift is caught."""
    end_line: int | None = None
    """The last line of a key's range."""
    untraced: str | None = None
    """Why a proof cannot show that a key's line ran."""
    exact_path: bool = False
    """The source shows that a finding means this very file, and not another whose path ends alike."""

    @property
    def whole_file(self) -> bool:
        """Whether it names a file and no line."""
        return self.line == WHOLE_FILE

    @property
    def place(self) -> str:
        """`file:line`, or a whole file's name."""
        return self.file if self.whole_file else f"{self.file}:{self.line}"

    @property
    def last_line(self) -> int:
        """The end of the range, or the only line."""
        return self.end_line or self.line

    @property
    def lines(self) -> range:
        """Every line that it covers."""
        return range(self.line, self.last_line + 1)

    def offset_of(self, line: int) -> int:
        """How far a line lies below this location, negative above it, and 0 anywhere in its range."""
        if self.whole_file:
            return 0
        return line - self.line if line < self.line else max(line - self.last_line, 0)


class Priority(Struct, frozen=True, gc=False, omit_defaults=True):
    """How urgent the scanner itself calls a finding. More is more urgent, and an earlier field outranks a later."""

    score: float | None = None
    """On the scanner's own scale. A place in a list, where 1 comes first, is held as its negative."""
    severity: float | None = None
    """A word is held as a CVSS score, from 0 to 10."""
    confidence: float | None = None
    """A word is held as a fraction."""


class Finding(Struct, frozen=True, gc=False, omit_defaults=True):
    """One thing that a scanner reported."""

    type: str = field(name="class")
    locations: tuple[Location, ...] = ()
    aliases: tuple[str, ...] = ()
    cwes: tuple[int, ...] = ()
    rule: str | None = None
    """The scanner's own name for the check."""
    message: str = ""
    file: str | None = None
    """The file that a finding without a line names. It earns credit only where the key or the rule needs no line."""
    priority: Priority | None = None

    @property
    def anchor(self) -> Location:
        """Where it is said to be: its first sink, or else its last location, or else its whole file."""
        for location in self.locations:
            if location.role == "sink":
                return location
        return self.locations[-1] if self.locations else Location(self.file or "", WHOLE_FILE)


class Provenance(Struct, frozen=True, omit_defaults=True):
    """Who or what put a flaw in and labelled it."""

    seeded: str | None = None
    labelled: str | None = None
    date: str | None = None
    advisory: str | None = None
    """The id of the published advisory, for a flaw that was not seeded."""
    reporter: str | None = None
    last_affected: str | None = None
    first_fixed: str | None = None


class Vulnerability(Struct, frozen=True, omit_defaults=True):
    """A reference flow. Decoys and known extras have the same form."""

    id: str
    type: str = field(name="class")
    locations: tuple[Location, ...]
    aliases: tuple[str, ...] = ()
    severity: str | None = None
    description: str = ""
    impact: str = ""
    cwe: str | None = None
    provenance: Provenance | None = None
    declared_multi_line: bool | None = None
    declared_cross_file: bool | None = None
    defect: tuple[Location, ...] = ()
    """The lines at fault."""
    kind: FlawKind | None = None
    """The sort of change that seeded it."""
    acceptable_cwes: tuple[int, ...] = ()
    """A finding that states one of these has its class, even a class outside the vocabulary."""

    @property
    def advisory(self) -> str | None:
        """The id of the published advisory that it comes from."""
        return (self.provenance and self.provenance.advisory) or None

    @property
    def cross_file(self) -> bool:
        """Whether its locations lie in several files. Without any, what the import declared."""
        if not self.locations:
            return bool(self.declared_cross_file)
        return len({location.file for location in self.locations}) > 1


class Key(Struct, frozen=True, omit_defaults=True):
    """An application's reference vulnerabilities, in the order that breaks ties."""

    vulnerabilities: tuple[Vulnerability, ...]
    decoys: tuple[Vulnerability, ...] = ()
    known_extras: tuple[Vulnerability, ...] = ()

    @property
    def has_defects(self) -> bool:
        """Whether the cause rule can score any of it."""
        return any(flaw.defect for flaw in self.vulnerabilities)
