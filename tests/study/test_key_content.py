"""What gives answers away is known by what it holds, and a scanner's own files are left alone."""

import gzip
import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from sinkbench.cli import app
from sinkbench.corpus.load import KEY_FILE, bundled_corpus
from sinkbench.runner.key_hiding import known_key_paths
from sinkbench.study.key_content import holds_key_content
from tests.support.files import finding, flow, shell_scanner, write_corpus, write_json
from tests.support.needs import BACK_ENDS
from tests.support.probing import probe
from tests.support.running import Harness

DATA = Path(__file__).parents[1] / "data"
STUDY = DATA / "format-1" / "study"
KEY = json.dumps({"description": "long " * 2000, "vulnerabilities": [flow("a-1")]})


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    """All that the commands write or print about a key, under names that say nothing."""
    folder = tmp_path_factory.mktemp("exports")
    inputs = DATA / "snapshots" / "inputs"

    def printed(*arguments):
        done = CliRunner().invoke(app, [*map(str, arguments)])
        assert done.exit_code == 0, done.output
        return done.stdout

    for command in (
        ("report", STUDY),
        ("compare", STUDY, STUDY),
        ("explain", STUDY, "alpha-1"),
        ("score", inputs / "scan.sarif", "--key", inputs / "key.json"),
    ):
        (folder / f"{command[0]}-text").write_text(printed(*command))
        (folder / f"{command[0]}-data").write_text(printed(*command, "--json"))
    printed("report", STUDY, "--html", folder / "page", "--markdown", folder / "notes", "--csv", folder / "tables")
    printed("review", "export", STUDY, folder / "sheet")
    for name in ("match_matrix", "reasons", "groups"):
        (folder / "tables" / f"{name}.csv").rename(folder / name)
    shutil.rmtree(folder / "tables")
    copies = {
        "archive": DATA / "format-1" / "study.tar.gz",
        "plan": STUDY / "manifest.json",
        "lines": STUDY / "source" / "alpha.json",
        "record": STUDY / "runs/paid/alpha/repeat-1/attempt-1/record.json",
        "answers": bundled_corpus() / "larder" / KEY_FILE,
    }
    for name, path in copies.items():
        shutil.copy(path, folder / name)
    corpus = write_corpus(tmp_path_factory.mktemp("corpus"))
    for kind in ("zip", "tar", "gztar", "xztar"):
        Path(shutil.make_archive(folder / "packed", kind, corpus)).rename(folder / f"packed-{kind}")
    return sorted(folder.iterdir())


@pytest.mark.filterwarnings("ignore::sinkbench.SinkbenchWarning")
def test_everything_written_from_a_key_is_recognised(exports):
    assert len(exports) == 23
    assert [path.name for path in exports if not holds_key_content(path)] == []


@pytest.mark.slow
@pytest.mark.parametrize("isolation", BACK_ENDS)
def test_none_of_it_can_be_read_through_a_mount(tmp_path, exports, isolation):
    mount = shutil.copytree(exports[0].parent, tmp_path / "mount")
    write_json(mount / "own.json", [finding()])
    tries = {path.name: ("read", path) for path in mount.iterdir()}
    got, _ = probe(tmp_path, write_corpus(tmp_path / "corpus"), isolation, tries, mounts=[mount])
    assert set(got) == {"own.json"}


@pytest.mark.parametrize(
    "data",
    [
        KEY.encode("utf-16"),
        KEY.encode("utf-8-sig"),
        f"// ours\n/* v2 */\n{KEY}".encode(),
        f"```json\n{KEY}\n```\n".encode(),
        KEY[:-3].encode(),
        gzip.compress(KEY.encode()),
        b'{vulnerabilities: [{id: "a", type: "xss", file: "app.js", line: 3},]}',
        b"Our review\r\nid;verdict;note;near_key_entry\r\n",
    ],
    ids=["utf-16", "mark", "comments", "fenced", "cut short", "gzip", "first benchmark", "saved again"],
)
def test_a_key_is_recognised_as_people_save_it(tmp_path, data):
    (tmp_path / "file").write_bytes(data)
    assert holds_key_content(tmp_path / "file")


@pytest.mark.parametrize(
    "text",
    [
        "",
        json.dumps({"findings": [finding(id="1")]}),
        json.dumps({"properties": {"vulnerabilities": {"items": {"required": ["id", "type", "filesRelated"]}}}}),
        json.dumps({"vulnerabilities": [{"id": "CVE-2020-1", "package": "left-pad"}]}),
        f"Answer in this form:\n{KEY}",
        'print("vuln_id,app")\n',
        "<!doctype html><title>Our scanner</title>We are measured with Sinkbench.",
        '",' * 3000,
        "// a\n" * 3000,
        "\x1f\x8b not gzip",
        "PK\x03\x04 not a zip",
    ],
    ids=lambda text: repr(text[:20]),
)
def test_a_scanners_own_files_are_not_taken_for_keys(tmp_path, text):
    (tmp_path / "file").write_text(text, encoding="latin-1")
    assert not holds_key_content(tmp_path / "file")


def test_a_renamed_key_inside_the_source_is_refused(tmp_path):
    harness = Harness(tmp_path, ["alpha"])
    (harness.corpus / "alpha" / "project" / "notes.txt").write_text(KEY)
    assert "notes.txt: holds a key" in harness.run(shell_scanner("t", "true"), code=2).stderr


def test_the_recipes_are_always_hidden():
    assert bundled_corpus().with_name("recipes") in known_key_paths([])
