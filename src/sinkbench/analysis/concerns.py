"""What can weaken a study, or show that a score is a fault of the set-up. Each tag is a warning's `kind`."""

from msgspec import Struct


class Concern(Struct, frozen=True, kw_only=True, tag_field="kind"):
    configuration: str | None = None
    """The one that it is about, unless it is about several or the whole study."""

    @property
    def kind(self) -> str:
        """The name of this concern's type in JSON."""
        return str(self.__struct_config__.tag)


class Incomplete(Concern, frozen=True, tag="incomplete"):
    failed: int
    missing: int
    on_advisories: int = 0


class MissingAsZero(Concern, frozen=True, tag="missing-as-zero"):
    failed: int
    missing: int
    on_advisories: int = 0


class Selection(Concern, frozen=True, tag="selection"):
    """The report covers a part of the study."""

    chosen: list[str]
    """Applications, languages and classes."""
    unfinished: list[str]


class PartialRuns(Concern, frozen=True, tag="partial"):
    runs: int


class Chance(Concern, frozen=True, tag="chance"):
    """Much of its recall survives a shift of the key."""

    rule: str
    recall: float
    chance_recall: float


class Volume(Concern, frozen=True, tag="volume"):
    """Much of its recall rests on findings beyond the review budget."""

    rule: str
    recall: float
    top_recall: float
    findings: int | float


class Recital(Concern, frozen=True, tag="recital"):
    """On a draw, its findings fit the public key's lines better than the draw's."""

    public: int
    drawn: int
    p_value: float


class UnscannedKeyFiles(Concern, frozen=True, tag="unscanned"):
    """The scanner skipped, or failed on, files that hold keyed lines."""

    files: list[str]
    """Each as `application/path`."""


class SingleLocations(Concern, frozen=True, tag="single-locations"):
    count: int
    findings: int


class UnknownPaths(Concern, frozen=True, tag="unknown-paths"):
    count: int
    findings: int


class MostlyUnclassed(Concern, frozen=True, tag="mostly-unclassed"):
    count: int
    findings: int
    rules: list[str]


class WithoutCwe(Concern, frozen=True, tag="no-cwe"):
    """The rule goes by CWE, and most findings state none."""

    count: int
    findings: int


class UnequalPaths(Concern, frozen=True, tag="unequal-paths"):
    """The rule needs the key's very paths, and most findings in its files have more or fewer folders."""

    count: int
    reported: str
    keyed: str


class PartOfBenchmark(Concern, frozen=True, tag="part-of-benchmark"):
    title: str
    applications: int
    published: int


class RefusedHosts(Concern, frozen=True, tag="refused-hosts"):
    hosts: list[str]


class MixedVersions(Concern, frozen=True, tag="mixed-versions"):
    versions: int


class WeakIsolation(Concern, frozen=True, tag="weak-isolation"):
    configurations: list[str]
    level: str


class Imported(Concern, frozen=True, tag="imported"):
    configurations: list[str]
    are_all: bool


class CreditsOnly(Concern, frozen=True, tag="credits-only"):
    configurations: list[str]
    are_all_imported: bool
    """They are exactly the imported configurations."""


class Adapted(Concern, frozen=True, tag="adapted"):
    configurations: list[str]
    how: str
    """As the study file says."""


class ModelFamily(Concern, frozen=True, tag="model-family"):
    """Models of a contestant's family wrote applications."""

    configurations: list[str]
    family: str
    applications: int


class UnclassedRules(Concern, frozen=True, tag="unclassed-rules"):
    findings: dict[str, int]
    """By configuration."""


class MixedClassTables(Concern, frozen=True, tag="mixed-class-tables"):
    pass


class EmptyKeys(Concern, frozen=True, tag="empty-key"):
    applications: list[str]


class OneApplication(Concern, frozen=True, tag="one-application"):
    pass


class OneRepeat(Concern, frozen=True, tag="one-repeat"):
    pass


class WithoutDefect(Concern, frozen=True, tag="no-defect"):
    """The cause rule covers only part of the keys."""

    count: int
    vulnerabilities: int
    applications: list[str]


class ThirdPartyCode(Concern, frozen=True, tag="precision-lower-bound"):
    applications: list[str]
