"""Strategies that damage valid input."""

import copy

from hypothesis import strategies as st

_ODD = [None, True, 0, -1, 1, 10**30, 1.5, float("nan"), "", " ", "7", "a.py:3", "\ud800", "\x00", "%", "{0}", [], {}]
_NAMES = ["id", "index", "text", "file", "line", "type", "uri", "cwe", "source", "locations", "results", "runs", "flow"]
VALUES = st.recursive(
    st.sampled_from(_ODD),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(_NAMES), inner, max_size=2),
    max_leaves=3,
)
_PIECES = [b"", b"\x00", b"\xff", b"\xc3", b"\n", b"\r", b"~x", b"/*", b"\\u0000", b"-1", b"9" * 30, b"inf", b"```"]
_PIECES += [bytes([mark]) for mark in b"\"'\\,;:.=[]{}|"]


def _slots(value):
    if isinstance(value, dict | list):
        for name in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, name
            yield from _slots(value[name])


@st.composite
def changed_values(draw, document):
    """The document with a few values replaced, removed or added."""
    document = copy.deepcopy(document)
    for _ in range(draw(st.integers(1, 3))):
        if slots := list(_slots(document)):
            holder, name = slots[draw(st.integers(0, len(slots) - 1))]
            change = draw(st.sampled_from(["replace", "remove", "add"]))
            if change == "remove":
                del holder[name]
            else:
                added = change == "add" and isinstance(holder, dict)
                holder[draw(st.sampled_from(_NAMES)) if added else name] = copy.deepcopy(draw(VALUES))
    return document


@st.composite
def changed_bytes(draw, text):
    data = text.encode()
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(data)))
        data = data[:start] + draw(st.sampled_from(_PIECES)) + data[start + draw(st.sampled_from([0, 1, 5, 40])) :]
    return data
