import pytest
from msgspec.structs import replace

from tests.support.command import flat, sinkbench, sinkbench_json
from tests.support.files import finding, shell_scanner, writing
from tests.support.running import Harness
from tests.support.studies import attempt, frozen_application, hit, stored, study


@pytest.mark.slow
def test_the_flow_stands_beside_each_nearest_finding(tmp_path):
    harness = Harness(tmp_path, ["alpha"])
    near = shell_scanner("near", writing([finding(source=17, description="Unescaped name")]))
    harness.run(near, shell_scanner("broken", "exit 0"), code=1)
    said = flat(sinkbench("explain", harness.out, "alpha-1").stdout)
    assert "source app.py:10 | value_10 = 10 step app.py:20 | value_20 = 20 sink app.py:30" in said
    assert "right class and sink; the source is 7 lines off Its nearest finding: xss: Unescaped name" in said
    assert "source app.py:17 | value_17 = 17" in said
    assert "the run failed: it wrote no output" in said
    assert sinkbench_json("explain", harness.out, "alpha-1", "--tolerance", 7)["cells"]["near"]["credit"] == 1
    assert "did you mean 'alpha-1'" in sinkbench("explain", harness.out, "alpha1", code=2).stderr


def test_an_id_that_two_keys_use_needs_its_application(tmp_path):
    applications = [frozen_application("a"), replace(frozen_application("a"), id="b")]
    folder = stored(tmp_path / "study", study(["t"], applications, [attempt("t", "a"), attempt("t", "b", [hit(0)])]))
    assert "choose from a/a-0, b/a-0" in sinkbench("explain", folder, "a-0", code=2).stderr
    assert sinkbench_json("explain", folder, "b/a-0")["cells"]["t"]["reason"] == "matched"
