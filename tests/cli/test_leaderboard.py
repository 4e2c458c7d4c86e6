"""`sinkbench leaderboard`, through the installed command."""

import json
import tarfile

import pytest

from tests.support.command import flat, sinkbench
from tests.support.files import finding, shell_scanner
from tests.support.running import Harness
from tests.support.sample_studies import alone, keyless
from tests.support.studies import hit, stored


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def folder(tmp_path):
    return stored(tmp_path / "first", alone([hit(0)]))


@pytest.mark.slow
def test_it_publishes_folders_and_archives_that_verify_and_lists_a_study_once(folder, tmp_path):
    archive, site = tmp_path / "second.tar.gz", tmp_path / "site"
    sinkbench("pack", stored(tmp_path / "second", alone([hit(0), hit(1)])), "--out", archive)
    done = sinkbench("leaderboard", folder, archive, tmp_path / "second", "--out", site)
    assert done.stdout == f"Wrote {site / 'index.html'}: 1 ranking from 2 studies.\n"
    assert "second holds the same runs as an earlier study" in flat(done.stderr)
    index, published = (site / "index.html").read_text(), sorted(site.glob("studies/*/study.tar.gz"))
    assert len(published) == 2 and archive.read_bytes() in [path.read_bytes() for path in published]
    for path in published:
        assert f'href="{path.relative_to(site)}"' in index and path.with_name("report.html").is_file()
    assert sinkbench("verify", published[0]).stdout.split()[0] in index


def test_a_study_that_does_not_verify_stops_the_site(folder, tmp_path):
    [record] = folder.rglob("record.json")
    record.write_text(record.read_text().replace('"one-0"', '"one-1"'))
    done = sinkbench("leaderboard", stored(tmp_path / "good", alone()), folder, "--out", tmp_path / "site", code=1)
    assert f"{folder} differs: only on one: one-0 is recorded as missed" in done.stdout
    assert not (tmp_path / "site").exists()


@pytest.mark.slow
def test_bad_input_is_refused_and_nothing_is_lost(folder, tmp_path):
    (tmp_path / "blog").mkdir()
    (tmp_path / "blog" / "index.html").write_text("mine")
    without_key, site = stored(tmp_path / "keyless", keyless()), tmp_path / "site"
    before = files(tmp_path)
    for arguments, cause in [
        ((folder, "--out", tmp_path / "blog"), "is not a leaderboard, and would be lost"),
        ((folder, "--out", folder / "site"), "must lie outside the study"),
        ((tmp_path / "nowhere", "--out", site), "nowhere"),
        ((without_key, "--out", site), "keyless: has no key"),
    ]:
        assert cause in flat(sinkbench("leaderboard", *arguments, code=2).stderr)
    assert {name: data for name, data in files(tmp_path).items() if name.name != ".lock"}.items() <= before.items()


@pytest.mark.slow
def test_no_source_leaves_no_code_on_the_site_and_a_rebuild_names_what_it_left(tmp_path):
    harness, site = Harness(tmp_path), tmp_path / "site"
    harness.run(shell_scanner("tool", f"echo '{json.dumps([finding()])}' > $1"))

    def quotes(published):
        with tarfile.open(published / "study.tar.gz") as archive:
            packed = b"".join(archive.extractfile(member).read() for member in archive)
        return [b"value_30" in data for data in (packed, (published / "report.html").read_bytes())]

    assert "can quote source code" in sinkbench("leaderboard", harness.out, "--out", site).stderr
    [whole] = site.glob("studies/*")
    done = sinkbench("leaderboard", whole / "study.tar.gz", "--out", site, "--no-source")
    [bare] = set(site.glob("studies/*")) - {whole}
    assert quotes(whole) == [True, True] and quotes(bare) == [False, False]
    assert f"no longer links to, {whole}" in flat(done.stderr) and "can quote" not in done.stderr
    assert whole.name not in (site / "index.html").read_text()
