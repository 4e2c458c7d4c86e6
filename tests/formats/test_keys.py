import json

import pytest

from sinkbench import InputError, Location, SinkbenchWarning, read_key
from tests.support.files import at, flow

KEY = {"vulnerabilities": [flow("a-1", file="café.py", typeAliases=["markup"]), flow("a-2", "ssrf", 50, 70)]}
TEXT = json.dumps(KEY, indent=1, ensure_ascii=False)


@pytest.fixture
def key_of(tmp_path):
    def read(given):
        text = given if isinstance(given, str | bytes) else json.dumps(given)
        (tmp_path / "key.json").write_bytes(text.encode() if isinstance(text, str) else text)
        return read_key(tmp_path / "key.json")

    return read


def test_a_key(key_of):
    key = key_of({**KEY, "decoys": [flow("d")], "_note": "prose"})
    first = key.vulnerabilities[0]
    assert (first.id, first.type, first.aliases, key.decoys[0].id) == ("a-1", "xss", ("markup",), "d")
    assert first.locations == (
        Location("café.py", 10, "source"),
        Location("café.py", 20),
        Location("café.py", 30, "sink"),
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "saved",
    [
        pytest.param(TEXT.encode("utf-8-sig"), id="BOM"),
        pytest.param(TEXT.replace("\n", "\r\n").encode("utf-16"), id="PowerShell"),
        pytest.param(TEXT.encode("cp1252"), id="Windows-1252"),
        pytest.param(TEXT.replace("\n", ' // "id": {\n', 3), id="comments"),
        pytest.param(TEXT.replace('"sink"', '"sink",'), id="trailing commas"),
        pytest.param(TEXT.replace(": 10", ': "10"').replace(": 30", ": 30.0"), id="lines"),
        pytest.param(TEXT.replace("filesRelated", "FilesRelated").replace('"sink"', '"Sink"'), id="letter case"),
        pytest.param(TEXT.replace("typeAliases", "type_aliases").replace('"yes"', "true"), id="near forms"),
    ],
)
def test_as_people_save_it(key_of, saved):
    assert key_of(saved) == key_of(TEXT)


def test_a_log_line_before_the_json(key_of):
    with pytest.warns(SinkbenchWarning, match="passed over: 'wrote key'"):
        assert key_of("wrote key\n" + TEXT) == key_of(TEXT)


def one(**fields):
    return {"vulnerabilities": [{**flow("a-1"), **fields}]}


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ([flow("a")], "is not a key"),
        ({"vulnerabilities": [flow("a"), flow("a")]}, r"vulnerabilities\[1\]: the id 'a' is used twice"),
        ({"vulnerabilities": [flow("a")], "decoys": [flow("a")]}, "used twice"),
        (one(id=" "), '"id" must be text'),
        (one(filesRelated=[]), "at least one location"),
        (one(filesRelated=[at("a.py", 1)]), "a lone location needs"),
        (one(filesRelated=[at("a.py", 1, "sink"), at("a.py", 2)]), "a flow needs"),
        (one(filesRelated=[at("a.py", 0, "sink")]), r'\(a-1\): filesRelated\[0\]: "line" must be'),
        (one(filesRelated=[at("a.py", 1, "snk")]), "not 'snk'"),
        (one(codeflowCrossFile="no"), "must be spelt"),
        (one(codeFlowCrossFile="perhaps"), "yes"),
        (one(typeAliases=[1]), "list of text"),
        (TEXT[:-20], "cut off"),
        (TEXT.replace("\n  },\n  {\n", ",\n"), 'line 27: one object gives "id" twice'),
        (TEXT.replace("\n  },\n  {\n", "}]},{\n"), "not valid JSON"),
        (TEXT + TEXT, "not valid JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 60 else "",
)
def test_a_fault_is_named(key_of, given, cause):
    with pytest.raises(InputError, match=cause):
        key_of(given)


@pytest.mark.parametrize(
    ("given", "advice"),
    [
        (one(type="sql-injektion"), "did you mean 'sql-injection'"),
        (one(typeAlias=["a"]), "did you mean 'typeAliases'"),
        (one(aliases=["a"]), "did you mean 'typeAliases'"),
        ({**one(), "decoy": []}, "did you mean 'decoys'"),
    ],
)
def test_a_misspelling_that_would_change_a_score_is_warned_of(key_of, given, advice):
    with pytest.warns(SinkbenchWarning, match=advice):
        key_of(given)


@pytest.mark.filterwarnings("error")
def test_the_published_keys(shared):
    keys = [read_key(path) for path in (shared / "vulnbench-2" / "fixtures").glob("*/findings-attacker-reachable.json")]
    flows = [flow for key in keys for flow in key.vulnerabilities]
    assert (len(keys), len(flows), sum(len(flow.locations) for flow in flows)) == (20, 108, 446)
