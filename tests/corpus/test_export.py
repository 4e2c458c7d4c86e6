import shutil

import pytest

from sinkbench.corpus.export import new_folder
from sinkbench.corpus.load import KEY_FILE, bundled_corpus
from sinkbench.sandbox.tree import hash_tree, list_tree
from tests.support.command import sinkbench
from tests.support.files import write_corpus


@pytest.fixture
def corpus(tmp_path):
    return write_corpus(tmp_path / "corpus")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "to" / "scan"


def test_only_the_source_is_written(corpus, out):
    (corpus / "alpha" / "project" / ".git").mkdir()
    (corpus / "alpha" / "project" / ".git" / "COMMIT_EDITMSG").write_text("Seed a flaw")
    (corpus / "alpha" / "project" / "notes.json").symlink_to(f"../{KEY_FILE}")
    done = sinkbench("corpus", "export", corpus, "--out", out)
    assert done.stdout == f"The source of 2 applications is in {out}\n"
    assert "notes.json" in done.stderr
    written = sorted(str(path.relative_to(out)) for path in out.rglob("*"))
    assert written == ["alpha", "alpha/app.py", "beta", "beta/app.py"]


def test_a_bundled_application_is_written_as_a_study_hashes_it(out):
    sinkbench("corpus", "export", "--app", "larder", "--out", out)
    assert list(out.iterdir()) == [out / "larder"]
    assert hash_tree(list_tree(out / "larder")) == hash_tree(list_tree(bundled_corpus() / "larder" / "project"))


def test_nothing_is_written_when_one_folder_exists(corpus, out):
    (out / "beta").mkdir(parents=True)
    assert f"{out / 'beta'}: already exists" in sinkbench("corpus", "export", corpus, "--out", out, code=2).stderr
    assert list(out.rglob("*")) == [out / "beta"]


def test_nothing_is_written_when_a_source_holds_a_key(corpus, out):
    shutil.copy(corpus / "beta" / KEY_FILE, corpus / "beta" / "project")
    assert "is a key inside the source" in sinkbench("corpus", "export", corpus, "--out", out, code=2).stderr
    assert not out.exists()


def test_a_corpus_of_keys_alone_has_nothing_to_export(corpus, out):
    shutil.rmtree(corpus / "beta" / "project")
    assert "no source to scan" in sinkbench("corpus", "export", corpus, "--out", out, code=2).stderr


def test_the_source_is_not_written_into_an_application(corpus):
    done = sinkbench("corpus", "export", corpus, "--out", corpus / "beta" / "project", code=2)
    assert "is inside the application beta" in done.stderr


def test_an_interrupted_copy_leaves_no_folder(tmp_path):
    with pytest.raises(KeyboardInterrupt), new_folder(tmp_path / "alpha") as folder:
        (folder / "app.py").write_text("")
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == []
