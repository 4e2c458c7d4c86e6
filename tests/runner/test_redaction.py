"""A variable's value stays out of the store, and moves no score."""

import pytest

from sinkbench.runner.redaction import Redactor
from tests.support.command import sinkbench
from tests.support.files import finding, flow, shell_scanner, write_application, writing
from tests.support.running import Harness

SECRET = "dummy-key-0123456789abcdef"


@pytest.mark.slow
def test_a_value_that_is_part_of_the_output_moves_no_score(tmp_path):
    harness = Harness(tmp_path, [])
    flows = [flow("a-1", "sql-injection"), flow("a-2", "other", 50, 70, typeAliases=["Graph Injection"])]
    write_application(harness.corpus, "alpha", flows)
    found = [finding("sql-injection"), finding("graph-injection", 50, 70), finding(f"leak {SECRET}", 90, 99)]
    # The message is cut in the middle of the secret. The script gets it from its variable alone.
    found[0]["description"] = "x" * 485 + SECRET
    script = writing(found).replace("'END'", "END").replace(SECRET, "$A_KEY")
    values = {"A_KEY": SECRET, "MODE": "injection", "FIELD": "filesRelated", "ROLE": "source", "FILE": "app.py"}
    scanners = [shell_scanner(name, script, env=["A_KEY", name]) for name in values]
    harness.run(*scanners, env=values)
    for flags in ((), ("--reread",)):
        assert {name: result["matched"] for name, result in harness.results(*flags).items()} == dict.fromkeys(values, 2)
    assert "other findings" not in sinkbench("verify", harness.out).stderr
    assert SECRET[:10].encode() not in b"".join(path.read_bytes() for path in harness.out.rglob("*") if path.is_file())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be"])
def test_a_value_is_found_in_wide_text_too(encoding):
    assert Redactor({"KEY": SECRET}).data(f"a {SECRET} b".encode(encoding)).decode(encoding) == "a [redacted KEY] b"
