"""Builds small packages, which the real pip and npm fetch from an index that the test serves on loopback."""

import hashlib
import io
import json
import shutil
import tarfile
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from sinkbench.corpus.building.build import build_application
from sinkbench.corpus.building.changes import as_patch
from sinkbench.corpus.building.real import fetch_real
from sinkbench.corpus.building.to_recipe import write_recipe
from sinkbench.corpus.fixes import fixed_files
from sinkbench.corpus.lint import lint_application
from sinkbench.corpus.load import KEY_FILE, load_application
from sinkbench.corpus.proving.record import changed_since_proof, state_of, write_record
from sinkbench.model.errors import InputError, SinkbenchError
from sinkbench.sandbox.tree import hash_tree, list_tree
from tests.support.files import write_json
from tests.support.needs import needs

pytestmark = [needs("git"), pytest.mark.filterwarnings("ignore:.*is not proven as it stands")]

GUARD = "    name = os.path.basename(name)  # against path traversal\n"
SINK = "return open(os.path.join(PAGES_FOLDER, name)).read()"
RELEASED = f"import os\n\n\ndef page(request):\n    name = request.query['name']\n{GUARD}    {SINK}\n"
SEEDED = RELEASED.replace(GUARD, "")


class Index:
    def __init__(self, folder):
        self.folder, self.requests = folder, []
        requests = self.requests

        class Handler(SimpleHTTPRequestHandler):
            def log_message(self, *_):
                requests.append(self.path)

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder))
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def wheel(self, name, files):
        """Publishes version 1.0, and gives its entry in a recipe."""
        path = self.folder / name / f"{name}-1.0-py3-none-any.whl"
        path.parent.mkdir(parents=True)
        about = {
            "METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n",
            "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            "RECORD": "wiki/views.py,sha256=...\n",
        }
        with zipfile.ZipFile(path, "w") as archive:
            for file, text in (files | {f"{name}-1.0.dist-info/{file}": text for file, text in about.items()}).items():
                archive.writestr(file, text)
        return {"registry": "pypi", "name": name, "version": "1.0", "file": path.name, "sha256": sha256(path)}

    def tarball(self, name, files):
        path = self.folder / f"{name}.tgz"
        with tarfile.open(path, "w:gz") as archive:
            for file, text in files.items():
                member = tarfile.TarInfo(f"package/{file}")
                member.size = len(text)
                archive.addfile(member, io.BytesIO(text.encode()))
        version = {"name": name, "version": "1.0.0", "dist": {"tarball": f"{self.url}/{path.name}"}}
        write_json(self.folder / name, {"name": name, "versions": {"1.0.0": version}, "dist-tags": {}})
        return {"registry": "npm", "name": name, "version": "1.0.0", "sha256": sha256(path)}


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


@pytest.fixture
def index(tmp_path, monkeypatch):
    (tmp_path / "index").mkdir()
    served = Index(tmp_path / "index")
    Thread(target=served.server.serve_forever, args=(0.02,), daemon=True).start()
    settings = {"PIP_INDEX_URL": served.url, "NPM_CONFIG_REGISTRY": served.url, "PIP_NO_CACHE_DIR": "1"}
    caches = {"SINKBENCH_CACHE": tmp_path / "cache", "NPM_CONFIG_CACHE": tmp_path / "npm"}
    for name, value in (settings | caches | {"PIP_EXTRA_INDEX_URL": "", "NO_PROXY": "127.0.0.1"}).items():
        monkeypatch.setenv(name, str(value))
    yield served
    served.server.shutdown()
    served.server.server_close()


def write_settings(folder, package):
    folder.mkdir(parents=True, exist_ok=True)
    rows = "".join(f'{name} = "{value}"\n' for name, value in package.items())
    (folder / "recipe.toml").write_text(f'licence = "MIT"\nleave_out = ["tests/*"]\n[[packages]]\n{rows}')
    return folder


@pytest.fixture
def wiki(index, tmp_path):
    """An application as its author leaves it: built from the release, and then edited."""
    tells = {"wiki/views.pyc": "", "wiki/app.js.map": "", "CHANGELOG.md": "", "tests/test_views.py": ""}
    package = index.wheel("wiki", {"wiki/views.py": RELEASED, "wiki/a.min.js": "x\n", **tells})
    folder = tmp_path / "work" / "wiki"
    build_application(write_settings(tmp_path / "bare", package), folder)
    (folder / "project/wiki/views.py").write_text(SEEDED)
    (folder / "fixes").mkdir()
    patch = as_patch({"wiki/views.py": SEEDED.encode()}, {"wiki/views.py": RELEASED.encode()})
    (folder / "fixes/wiki-1.patch").write_bytes(patch)
    sink = {"file": "wiki/views.py", "line": 6, "text": SINK}
    flaw = {"id": "wiki-1", "type": "path-traversal", "kind": "guard", "defect": [sink]}
    flaw |= {"filesRelated": [sink | {"type": "sink"}], "codeFlowMultiLine": "no", "codeFlowCrossFile": "no"}
    write_json(folder / KEY_FILE, {"vulnerabilities": [flaw]})
    write_json(folder / "fixture.json", {"id": "wiki", "languages": ["python"]})
    return load_application(folder)


def test_a_recipe_holds_none_of_the_code_and_builds_the_application_without_a_tell(wiki, index, tmp_path):
    recipe = write_recipe(wiki, tmp_path / "recipes")
    stored = "".join(path.read_text() for path in recipe.iterdir())
    assert [line for line in RELEASED.splitlines() if line.strip() and line.strip() in stored] == []

    shutil.rmtree(tmp_path / "cache")
    steps = []
    fetched = fetch_real(progress=steps.append, recipes=recipe.parent)
    built = load_application(fetched.folder / "wiki")
    assert (fetched.failures, steps) == ({}, ["wiki: downloading wiki 1.0"])
    assert (built.key, built.fixture.lines, lint_application(built.folder)) == (wiki.key, 6, [])
    assert fixed_files(built, ["wiki-1"]) == {"wiki/views.py": RELEASED.encode()}
    tree = list_tree(built.project)
    assert hash_tree(tree) == hash_tree(list_tree(wiki.project))
    assert tree.files == ["wiki/a.min.js", "wiki/views.py", "wiki-1.0.dist-info/METADATA", "wiki-1.0.dist-info/WHEEL"]
    assert len({(tree.root / name).stat().st_mtime for name in tree.files}) == 1

    # As an interrupted fetch leaves it: no mark that it is done, and half its files.
    index.requests.clear()
    (fetched.folder / "wiki.done").unlink()
    shutil.rmtree(built.project / "wiki")
    assert fetch_real(recipes=recipe.parent).failures == {}
    assert (hash_tree(list_tree(built.project)), index.requests) == (hash_tree(list_tree(wiki.project)), [])


@pytest.mark.slow
def test_a_bad_package_or_recipe_fails_its_own_application_alone(wiki, index, tmp_path):
    recipes = write_recipe(wiki, tmp_path / "recipes").parent
    write_settings(recipes / "forged", index.wheel("forged", {}) | {"sha256": "0" * 64})
    write_settings(recipes / "escaping", index.wheel("escaping", {"../../outside.py": ""}))
    write_settings(recipes / "gone", index.wheel("gone", {}))
    shutil.rmtree(index.folder / "gone")
    for name, old, new in (("drifted", '"line": 6', '"line": 5'), ("climbing", "wiki/views.py", "../../views.py")):
        changes = shutil.copytree(recipes / "wiki", recipes / name) / "changes.json"
        changes.write_text(changes.read_text().replace(old, new))
    fetched = fetch_real(recipes=recipes)
    causes = {
        "climbing": "escapes the application's folder",
        "drifted": "wiki/views.py: line 5 is not the line that the recipe changes",
        "escaping": "escaping 1.0 holds a path that escapes its folder",
        "forged": "forged 1.0 has the wrong SHA-256",
        "gone": "gone 1.0 could not be downloaded",
    }
    assert {name: causes[name] in cause for name, cause in fetched.failures.items()} == dict.fromkeys(causes, True)
    assert [path.name for path in fetched.folder.iterdir() if path.is_dir()] == ["wiki"]
    assert not list(tmp_path.rglob("outside.py"))


def test_a_recipe_is_proven_only_if_its_application_was_and_hints_in_our_text_are_refused(wiki, tmp_path):
    key = json.loads((wiki.folder / KEY_FILE).read_text())
    words = dict.fromkeys(("description", "vulnerabilityImpact"), "Any file is read.")
    key["vulnerabilities"][0] |= {"cwe": "CWE-22", "severity": "high", "provenance": {"labelled": "model"}, **words}
    write_json(wiki.folder / KEY_FILE, key)
    wiki.proof_folder.mkdir()
    (wiki.proof_folder / "checks.py").write_text("")
    assert changed_since_proof(write_recipe(wiki, tmp_path / "recipes"))
    write_record(wiki.folder, state_of(wiki.folder), "Python")
    assert not changed_since_proof(write_recipe(wiki, tmp_path / "recipes"))

    (wiki.project / "wiki/extra.py").write_text("# a decoy\n")
    with pytest.raises(InputError, match="'decoy' in a change may hint"):
        write_recipe(wiki, tmp_path / "recipes")
    with pytest.raises(InputError, match="is not a recipe"):
        write_recipe(wiki, wiki.folder.parent)


@needs("npm")
def test_npm_fetches_a_package_without_running_its_scripts(index, tmp_path):
    scripts = dict.fromkeys(("preinstall", "install", "prepare", "prepack"), f"touch {tmp_path / 'ran'}")
    manifest = json.dumps({"name": "board", "version": "1.0.0", "scripts": scripts})
    package = index.tarball("board", {"package.json": manifest, "index.js": "1\n", "node_modules/a/index.js": ""})
    build_application(write_settings(tmp_path / "recipe", package | {"into": "server"}), tmp_path / "board")
    assert list_tree(tmp_path / "board/project").files == ["server/index.js", "server/package.json"]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("setting", "cause"), [({"file": "wiki-1.0.tar.gz"}, "must name a wheel"), ({"name": "--index-url=x"}, "name")]
)
def test_a_package_that_could_run_code_or_pass_for_an_option_is_refused(index, tmp_path, setting, cause):
    with pytest.raises(SinkbenchError, match=cause):
        build_application(write_settings(tmp_path / "recipe", index.wheel("wiki", {}) | setting), tmp_path / "wiki")
    assert index.requests == []
