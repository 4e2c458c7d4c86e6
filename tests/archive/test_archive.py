import gzip
import io
import json
import os
import random
import shutil
import subprocess
import tarfile

import pytest

from sinkbench import InputError
from sinkbench.archive import unpacking
from sinkbench.archive.packing import pack
from sinkbench.archive.verifying import verify
from sinkbench.model.records import Key, Location, Vulnerability
from sinkbench.study.records import FrozenApplication, Manifest, Patched
from sinkbench.study.store import Store
from tests.support.command import flat, sinkbench, sinkbench_json
from tests.support.files import at, finding, flow, shell_scanner, write_application, writing
from tests.support.needs import needs
from tests.support.running import Harness

RECORD = "runs/t/alpha/repeat-1/attempt-1/record.json"


@pytest.fixture(scope="module")
def harness(tmp_path_factory):
    harness = Harness(tmp_path_factory.mktemp("archive"))
    quoting = flow(
        "alpha-1",
        filesRelated=[
            {**at("app.py", 10, "source"), "text": "value_10 = 10"},
            at("app.py", 20),
            at("app.py", 30, "sink"),
        ],
    )
    write_application(harness.corpus, "alpha", [quoting, flow("alpha-2", "ssrf", 50, 70)])
    findings = [finding(description="see value_30 = 30"), finding("R7", 50, 77)]
    crashes = shell_scanner("crashes", "cat app.py >&2; exit 2", retries=0)
    harness.run(shell_scanner("t", writing(findings).replace("value_", "value\\u005f")), crashes, code=1)
    sinkbench("pack", harness.out, "--out", harness.folder / "study.tar.gz")
    return harness


@pytest.fixture
def archive(harness):
    return harness.folder / "study.tar.gz"


@pytest.mark.slow
def test_packing_twice_gives_the_same_bytes_wherever_and_whenever(harness, archive, tmp_path):
    copy = shutil.copytree(harness.out, tmp_path / "elsewhere")
    for path in copy.rglob("*"):
        os.utime(path, (1, 1))
        path.chmod(0o777)
    done = sinkbench("pack", copy, "--out", tmp_path / "other.tgz")
    assert (tmp_path / "other.tgz").read_bytes() == archive.read_bytes()
    assert "holds source code" in done.stderr
    sinkbench("pack", archive, "--out", tmp_path / "again.tgz")
    assert (tmp_path / "again.tgz").read_bytes() == archive.read_bytes()


@needs("sha256sum", "tar")
def test_standard_tools_check_both_sums(archive, tmp_path):
    subprocess.run(["sha256sum", "-c", "study.tar.gz.sha256"], cwd=archive.parent, check=True)
    subprocess.run(["tar", "-xzf", archive], cwd=tmp_path, check=True)
    checked = subprocess.check_output(["sha256sum", "-c", "SHA256SUMS"], cwd=tmp_path / "sinkbench-study", text=True)
    assert f"{RECORD}: OK" in checked


@pytest.mark.slow
def test_an_archive_verifies_and_opens_like_its_folder(harness, archive):
    done = sinkbench("verify", archive)
    assert "4 decisions in 2 runs" in done.stdout
    assert done.stderr == ""
    assert sinkbench_json("report", archive) == sinkbench_json("report", harness.out)
    assert sinkbench("explain", archive, "alpha-1").stdout == sinkbench("explain", harness.out, "alpha-1").stdout
    assert "0 gained and 0 lost" in sinkbench("compare", harness.out, archive).stdout


@pytest.mark.slow
def test_no_source_leaves_no_line_of_code_and_the_same_scores(harness, archive, tmp_path):
    done = sinkbench("pack", harness.out, "--out", tmp_path / "bare.tar.gz", "--no-source")
    assert "holds source code" not in done.stderr
    assert b"value_" in gzip.decompress(archive.read_bytes())
    assert b"value_" not in gzip.decompress((tmp_path / "bare.tar.gz").read_bytes())
    sinkbench("verify", tmp_path / "bare.tar.gz")
    assert sinkbench_json("report", tmp_path / "bare.tar.gz")["configurations"][0]["macro_recall"] == 0.5
    assert "no raw output" in sinkbench("report", tmp_path / "bare.tar.gz", "--reread", code=2).stderr


@pytest.mark.slow
def test_any_changed_byte_fails_even_without_the_published_sum(archive, tmp_path):
    data, changed = archive.read_bytes(), tmp_path / "changed.tar.gz"
    for position in (*range(30), *random.Random(1).sample(range(len(data)), 40), len(data) - 1, len(data) - 8):
        changed.write_bytes(data[:position] + bytes([data[position] ^ 0xFF]) + data[position + 1 :])
        assert verify(changed).differences, position
    shutil.copy(archive.with_name("study.tar.gz.sha256"), tmp_path / "changed.tar.gz.sha256")
    assert "does not have the SHA-256" in sinkbench("verify", changed, code=1).stdout
    changed.write_bytes(data[: len(data) // 2])
    assert "is damaged" in sinkbench("report", changed, code=2).stderr


def test_a_changed_file_is_named(archive, tmp_path):
    with unpacking.unpacked(archive) as folder:
        (folder / RECORD).write_bytes((folder / RECORD).read_bytes() + b" ")
        (folder / "source" / "beta.json").unlink()
        (folder / "extra").touch()
        assert len(verify(folder).differences) == 3
        with tarfile.open(tmp_path / "changed.tar.gz", "w:gz") as members:
            members.add(folder, "study")
    assert f"{RECORD} does not have its listed" in sinkbench("report", tmp_path / "changed.tar.gz", code=2).stderr


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (
            lambda record: record["decisions"]["matches"].append({"finding": 1, "vulnerability": "alpha-2"}),
            "alpha-2 is recorded as matched by finding 1, and re-scores as missed",
        ),
        (lambda record: record["decisions"]["matches"].clear(), "alpha-1 is recorded as missed"),
        (lambda record: record["findings"].reverse(), "re-scores as matched by finding 1"),
        (lambda record: record["decisions"].update(tolerance=9), "at 9 lines"),
        (lambda record: record.pop("decisions"), "does not go with"),
        (lambda record: record.update(state="failed"), "does not go with"),
        (
            lambda record: record.update(findings=None, decisions=None, credited=["alpha-1", "alpha-2"]),
            "does not go with",
        ),
    ],
)
def test_a_changed_decision_fails_with_its_sums_redone(harness, tmp_path, change, named):
    copy = shutil.copytree(harness.out, tmp_path / "study")
    record = json.loads((copy / RECORD).read_text())
    change(record)
    (copy / RECORD).write_text(json.dumps(record))
    pack(Store(copy), tmp_path / "forged.tar.gz")
    [difference] = verify(tmp_path / "forged.tar.gz").differences
    assert difference.startswith("t on alpha: ")
    assert named in difference


def test_findings_that_the_raw_output_does_not_give_are_pointed_out(harness, tmp_path):
    copy = shutil.copytree(harness.out, tmp_path / "study")
    (copy / RECORD).with_name("raw").joinpath("output").write_text("[]")
    assert "of t on alpha now gives other findings" in " ".join(verify(copy).notes)


def member(name, kind=tarfile.REGTYPE, **fields):
    entry = tarfile.TarInfo(name)
    entry.type = kind
    for field, value in fields.items():
        setattr(entry, field, value)
    return entry


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ([member("study/../../escaped")], "leads out"),
        ([member("/escaped")], "leads out"),
        ([member("study/link", tarfile.SYMTYPE, linkname="..")], "is a link"),
        ([member("study/link", tarfile.LNKTYPE, linkname="../other")], "is a link"),
        ([member("study/pipe", tarfile.FIFOTYPE)], "special file"),
        ([member("study/a"), member("study/a")], "twice"),
        ([member("study/a"), member("study/a/b")], "twice"),
        ([member("study/" + "a" * 300)], "too long"),
        ([member("one/a"), member("two/a")], "one top folder"),
        ([member("study/huge", size=2**31)], "larger than the limit of 1024 MB"),
    ],
)
def test_unpacking_refuses(tmp_path, entries, cause):
    (tmp_path / "bad.tar.gz").write_bytes(gzip.compress(b"".join(member.tobuf() for member in entries) + bytes(1024)))
    with pytest.raises(InputError, match=cause), unpacking.unpacked(tmp_path / "bad.tar.gz"):
        pass


def test_unpacking_never_reads_a_huge_header_into_memory(tmp_path):
    header = member("study/header", tarfile.XHDTYPE, size=2**31).tobuf()
    (tmp_path / "bad.tar.gz").write_bytes(gzip.compress(header + bytes(5_000_000)))
    with pytest.raises(InputError, match="header is larger than 1 MB"), unpacking.unpacked(tmp_path / "bad.tar.gz"):
        pass


def test_unpacking_stops_at_the_total_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_UNPACKED_BYTES", 1500)
    with tarfile.open(tmp_path / "big.tar.gz", "w:gz") as members:
        for name in "ab":
            members.addfile(member(f"study/{name}", size=1000), io.BytesIO(bytes(1000)))
    with pytest.raises(InputError, match="unpacks to more than"), unpacking.unpacked(tmp_path / "big.tar.gz"):
        pass


@pytest.mark.slow
def test_a_corrected_key_is_shown_beside_the_frozen_result(harness, archive, tmp_path):
    corpus = shutil.copytree(harness.corpus, tmp_path / "corpus")
    write_application(corpus, "alpha", [flow("alpha-1"), flow("alpha-2", "ssrf", 50, 77, typeAliases=["R7"])])
    write_application(corpus, "beta", [flow("beta-1")])
    (corpus / "beta" / "project" / "edited.py").touch()
    report = sinkbench_json("report", archive, "--corrected", corpus)
    own = report.pop("corrected")
    assert own["key_changes"] == ["alpha/alpha-2 was changed"]
    first = own["configurations"][0]
    assert (first["frozen"]["macro_recall"], first["corrected"]["macro_recall"], first["gained"]) == (
        0.5,
        0.75,
        ["alpha/alpha-2"],
    )
    assert {**report, "corrected": None} == sinkbench_json("report", archive)
    done = sinkbench("report", harness.out, "--corrected", corpus)
    assert "50.0% (2/4) 75.0% (3/4)" in flat(done.stdout)
    assert "is not the source that was scanned" in done.stderr


def test_a_new_class_mapping_needs_no_new_scan(harness):
    before = (harness.out / RECORD).read_bytes()
    report = sinkbench_json("report", harness.out, "--class", "R7=ssrf", "--tolerance", 7)
    assert report["configurations"][0]["macro_recall"] == 1
    assert "R7 as ssrf. That changed 2 runs" in report["disclosures"][0]
    assert harness.results("--tolerance", 7)["t"]["macro_recall"] == 0.5
    assert (harness.out / RECORD).read_bytes() == before


def test_without_source_no_line_of_a_defect_or_a_fixed_key_is_packed(tmp_path):
    line = Location("app.py", 20, text="private_code()")
    key = Key((Vulnerability("a-1", "xss", (line,), defect=(line,)),))
    application = FrozenApplication(id="a", key=key, patched=Patched("0", key))
    store = Store(tmp_path / "study")
    store.write_manifest(Manifest(sinkbench="0", created="", name="", configurations=[], applications=[application]))
    pack(store, tmp_path / "a.tar.gz", with_source=False)
    packed = gzip.decompress((tmp_path / "a.tar.gz").read_bytes())
    assert b'"defect"' in packed
    assert b"private_code" not in packed
