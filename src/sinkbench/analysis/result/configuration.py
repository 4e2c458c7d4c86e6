"""What is measured of one configuration."""

from typing import Literal

from msgspec import Struct

from sinkbench.model.usage import Tokens
from sinkbench.scanners.interface import Tool
from sinkbench.scoring.rules import Tolerance

Count = int | float
"""A count for one pass over the corpus: with repeats, the mean."""
Interval = tuple[float, float]


class Share(Struct, frozen=True):
    macro_recall: float | None
    matched: Count
    references: int
    applications: int


class Recall(Struct, frozen=True):
    """One configuration under one rule. Counts cover the applications that it finished."""

    macro_recall: float | None
    """`None` unless it finished every application."""
    matched: Count
    references: int
    interval: Interval | None
    precision: float | None
    chance_recall: float | None
    """The same findings against the key shifted by 15 lines."""
    supported: Share | None
    """On the applications whose languages it covers, where that is not all of them."""
    top_recall: float | None
    """Macro recall within the review budget of each run."""
    top_interval: Interval | None


class FScores(Struct, frozen=True):
    recall: float
    """Matched over vulnerabilities, pooled over the applications."""
    f0_5: float
    f1: float
    f2: float
    f3: float


class Spending(Struct, frozen=True):
    """Totals over the scored runs, every repeat included."""

    cost_status: Literal["known", "partly-known", "unknown", "no-per-scan-cost"]
    cost_usd: float | None
    runs_without_cost: int
    cost_per_pass_usd: float | None
    cost_per_match_usd: float | None
    seconds: float | None
    runs_without_time: int
    seconds_per_pass: float | None
    seconds_per_match: float | None
    tokens: Tokens | None
    runs_without_tokens: int
    tokens_per_match: float | None
    failed_attempts: int
    failed_cost_usd: float | None
    failed_without_cost: int
    patched_cost_usd: float | None


class Repeatability(Struct, frozen=True):
    repeats: int
    recalls: list[float]
    standard_deviation: float
    found_in_every: int
    found_in_any: int
    matched_recurrence: list[int]
    """How many vulnerabilities were matched in exactly 1, 2, ... repeats."""
    unmatched_recurrence: list[int] | None


class Alarms(Struct, frozen=True):
    flagged: Count
    flows: int
    findings: Count


class Reviewed(Struct, frozen=True):
    """Findings over all scored runs."""

    precision: float | None
    real: int
    false: int
    duplicate: int
    unreviewed: int
    share_of_confirmed: float | None


class OffsetBin(Struct, frozen=True):
    low: int | None
    high: int | None
    sinks: int
    reported_as_source: int


class RunTrouble(Struct, frozen=True):
    application: str
    repeat: int
    patched: bool
    state: str
    causes: list[str]


class ConfigurationResult(Struct, frozen=True, kw_only=True):
    """Its measures leave out published advisories. What it ran, its known cost and its troubles cover them too."""

    id: str
    adapter: str
    arm: str
    metric: str
    rank: int | None
    macro_recall: float | None
    matched: Count
    references: int
    interval: Interval | None
    chance_recall: float | None
    supported: Share | None
    top_recall: float | None
    top_interval: Interval | None
    findings: Count | None
    precision: float | None
    findings_per_match: float | None
    known_cost_usd: float | None
    runs: dict[str, int]
    complete: bool
    zeroed_runs: int = 0
    """Failed and missing runs that count as having found nothing, and so leave it complete."""
    lost_on_advisories: int = 0
    """How many of the failed and missing `runs` are on applications that the headline leaves out."""
    f_scores: FScores | None = None
    benchmark_score: float | None = None
    """The headline of the benchmark that the applications come from, if it has its own."""
    repeats: int
    localized: Recall | None
    strict: Recall | None
    cause: Recall | None
    """On the vulnerabilities whose key gives a defect."""
    spending: Spending
    miss_reasons: dict[str, Count]
    outside_reasons: dict[str, Count]
    tolerance_sweep: list[tuple[Tolerance, Share]]
    sink_offsets: list[OffsetBin]
    repeatability: Repeatability | None
    decoys: Alarms | None
    cause_decoys: Alarms | None
    """On the decoys that have a defect, by the cause rule's test."""
    patched: Alarms | None
    reviewed: Reviewed | None
    tools: list[Tool]
    isolation: list[str]
    jobs: list[int]
    attempts: int
    class_tables: list[str]
    unclassed_rules: dict[str, int]
    set_aside: dict[str, int]
    refused_hosts: list[str]
    troubles: list[RunTrouble]
    miss_exposure: dict[str, Count] | None = None
    """Its misses by how much of each its model had been shown, where the runs recorded that."""
