"""The states in which a result is no longer a finding, in the words of any tool."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from sinkbench.formats.fields import fold, folded

SUPPRESSED = "suppressed"
FALSE_POSITIVE = "false positive"
NOT_EXPLOITABLE = "not exploitable"
ACCEPTED = "risk accepted"
FIXED = "fixed"
MITIGATED = "mitigated"
NOT_SECURITY = "not a security result"
NOT_CODE = "of dependencies or a running application"
INFRASTRUCTURE = "of infrastructure files"

# Whole folded values: `proposed not exploitable` and `not fixed` are still open.
_WORDS = {
    FALSE_POSITIVE: ("falsepositive", "fp", "notanissue", "notaproblem", "notabug", "notvulnerable", "invalid"),
    NOT_EXPLOITABLE: ("notexploitable", "nonexploitable", "unexploitable", "notaffected", "safe"),
    ACCEPTED: ("riskaccepted", "acceptedrisk", "acceptablerisk", "wontfix", "willnotfix", "intentional", "bydesign"),
    FIXED: ("fixed", "resolved", "remediated", "removed"),
    MITIGATED: ("mitigated",),
    SUPPRESSED: ("suppressed", "muted", "ignored", "ignore", "waived"),
    "dismissed": ("dismissed", "autodismissed", "rejected", "outofscope", "notapplicable"),
    "closed": ("closed", "inactive"),
    "not a failure": ("pass", "passed"),
}
_REASONS = {word: reason for reason, words in _WORDS.items() for word in words}
_REMARK = re.compile(r" [-\u2013] |[:,;(/]")
_UNDECIDED = re.compile("propos|pending|request|reopen|reject|denied|expired|partial", re.IGNORECASE)
# Folded field names. A resolution says more than the `resolved` or `closed` beside it, so it comes first.
_STATE_FIELDS = (
    *("resolution", "resultstate", "triagestate", "triagestatus", "triage", "analysis", "classification", "verdict"),
    *("disposition", "auditstatus", "reviewstatus", "remediationstatus", "issuestatus", "findingstatus"),
    *("resultstatus", "vulnerabilitystatus", "issuestate", "findingstate", "alertstate", "currentstate"),
    *("currentstatus", "displaystatus", "auditstate", "analysisstate", "state", "status"),
)
_FLAGS = {
    prefix + flag: reason
    for prefix in ("", "is")
    for reason, flags in {
        FALSE_POSITIVE: ("falsepositive", "falsep"),
        NOT_EXPLOITABLE: ("notexploitable",),
        ACCEPTED: ("riskaccepted",),
        SUPPRESSED: ("suppressed", "muted", "ignored", "nosec", "waived"),
        "dismissed": ("dismissed", "outofscope"),
        FIXED: ("fixed", "resolved", "removed"),
        MITIGATED: ("mitigated",),
    }.items()
    for flag in flags
}
STATE_FIELDS = frozenset((*_STATE_FIELDS, *_FLAGS, "active", "suppressions"))


def dismissal(*states: object) -> str | None:
    """Why a result is set aside, by the first of these states that says so."""
    return next(filter(None, (_reason(state[:100]) for state in states if isinstance(state, str))), None)


@lru_cache(maxsize=1024)
def _reason(state: str) -> str | None:
    """A state may have a remark after it: `Closed - duplicate`, `False positive (test code)`."""
    word, *remarks = _REMARK.split(state, maxsplit=1)
    return _REASONS.get(fold(state)) or (None if any(map(_UNDECIDED.search, remarks)) else _REASONS.get(fold(word)))


def dismissal_in(fields: Mapping[str, Any]) -> str | None:
    """The same for an object or a row with folded names, whose state may be a word or a flag."""
    if STATE_FIELDS.isdisjoint(fields):
        return None
    for flag in filter(fields.__contains__, _FLAGS):
        if is_set(fields[flag]):
            return _FLAGS[flag]
    for state in map(fields.get, filter(fields.__contains__, _STATE_FIELDS)):
        words = map(folded(state).get, (*_STATE_FIELDS, "name", "value")) if isinstance(state, dict) else [state]
        if reason := dismissal(*words):
            return reason
    for suppression in listed if isinstance(listed := fields.get("suppressions"), list) else ():
        if isinstance(suppression, dict) and str(suppression.get("status") or "accepted").lower() == "accepted":
            return SUPPRESSED
    return "closed" if str(fields.get("active")).lower() in ("false", "no") else None


def is_set(flag: object) -> bool:
    """Whether a flag is on, as JSON, XML or a spreadsheet writes it."""
    return isinstance(flag, str | int) and str(flag).strip().lower() in ("true", "yes", "y", "1", "1.0")
