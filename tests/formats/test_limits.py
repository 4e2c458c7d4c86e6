import pytest

from sinkbench import InputError, read_findings, read_key
from sinkbench.formats import delimited, reading
from sinkbench.formats.json_text import MAX_NESTING
from sinkbench.formats.keys import MAX_KEY_BYTES
from sinkbench.formats.settings import read_toml
from sinkbench.formats.text import MAX_FILE_BYTES, MEGABYTE
from tests.formats.inputs import FULL_FINDINGS, FULL_SARIF, FULL_TABLE, code_flow, place, read, result, sarif
from tests.support.files import finding


@pytest.mark.parametrize(
    ("reader", "limit"), [(read_findings, MAX_FILE_BYTES), (read_key, MAX_KEY_BYTES), (read_toml, MEGABYTE)]
)
def test_a_file_past_the_limit_is_refused(tmp_path, reader, limit):
    with (tmp_path / "sparse").open("wb") as file:
        file.truncate(limit + 1)
    with pytest.raises(InputError, match=f"larger than the limit of {limit // MEGABYTE} MB"):
        reader(tmp_path / "sparse")


@pytest.mark.parametrize("frame", ["%s", "log\n[{'a': %s}]", '{"runs": [{"results": [{"properties": {"a": %s}}]}]}'])
def test_deep_nesting_is_refused(frame):
    with pytest.raises(InputError, match=f"nested deeper than the limit of {MAX_NESTING}"):
        read(frame % ("[" * 100_000 + "]" * 100_000))


def test_nesting_within_the_limit_is_read():
    deep = "[" * (MAX_NESTING - 2) + "]" * (MAX_NESTING - 2)
    assert len(read(f'[{{"type": "xss", "file": "a.py", "line": 1, "more": {deep},}}]').findings) == 1


def test_deep_toml_is_refused(tmp_path):
    (tmp_path / "deep").write_text("a = " + "[" * 100_000)
    with pytest.raises(InputError, match="nested"):
        read_toml(tmp_path / "deep")


@pytest.mark.parametrize("given", [FULL_SARIF, FULL_FINDINGS, [finding()] * 2, FULL_TABLE])
def test_too_many_findings(monkeypatch, given):
    monkeypatch.setattr(reading, "MAX_FINDINGS", 1)
    with pytest.raises(InputError, match="more than the limit of 1 findings"):
        read(given)


def test_too_many_findings_are_refused_before_any_is_read():
    with pytest.raises(InputError, match="more than the limit of 2,000,000 findings"):
        read('[{"type": "xss"}' + ",0" * reading.MAX_FINDINGS + "]")


def test_too_many_rows(monkeypatch):
    monkeypatch.setattr(delimited, "MAX_ROWS", 1)
    with pytest.raises(InputError, match="more than the limit of 1 rows"):
        read(FULL_TABLE)


@pytest.mark.slow
def test_too_many_locations():
    lines = range(1, reading.MAX_LOCATIONS + 2)
    listed = [{"type": "xss", "filesRelated": [{"file": "a.py", "line": line} for line in lines]}]
    for given in (listed, sarif(result(codeFlows=[code_flow(*(place("a.py", line) for line in lines))]))):
        with pytest.raises(InputError, match="more than the limit of 100,000 locations"):
            read(given)


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        "log\n[{" + "/* " * 200_000,
        "log" + "\n" * 200_000 + "[" + " " * 200_000,
        "FINDINGS_JSON" + "*" * 200_000,
        "```\n" * 50_000,
        "type,file\nxss," + ":1" * 200_000 + "x\n",
        '[{"type": "xss", "file": "a", "line": 0x' + "f" * 9000 + "}]",
        '[{"type": "xss", "file": "a", "line": ' + "9" * 9000 + "}]",
    ],
    ids=range(7),
)
def test_text_that_could_make_a_pattern_crawl_or_a_number_overflow(text):
    with pytest.raises(InputError):
        read(text)
