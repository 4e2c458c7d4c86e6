"""Fetches a corpus from a git repository, at one commit."""

import hashlib
import re
import shutil
from pathlib import Path
from typing import NamedTuple

from sinkbench.corpus.load import KEY_FILE
from sinkbench.model.cache import cache_folder, make_once
from sinkbench.model.errors import InputError, SinkbenchError, warn
from sinkbench.sandbox.programs import find_program, run_installer


class KnownCorpus(NamedTuple):
    url: str
    commit: str
    applications: tuple[str, ...]


_VULNBENCH_2 = (
    "ardanservice blanq boilwater coffeeshop conduit flask-bones go-sample gobase goxygen halloween iguana "
    "keystonebank lastsaas pygmy robs-awesome saas-starter-kit saas-starter-lite sassyreg slingshot vinyl-marketplace"
)
KNOWN_CORPORA = {
    "vulnbench-2": KnownCorpus(
        "https://github.com/snyk-labs/snyk-vulnbench.git",
        "7663d53",
        tuple(f"app-project-{name}" for name in _VULNBENCH_2.split()),
    )
}


def fetch_corpus(url: str, commit: str) -> Path:
    """The folder in the cache that holds the applications. Nothing fetched is run, and its history is not kept."""
    if not re.fullmatch(r"[0-9a-fA-F]{7,64}", commit):
        raise SinkbenchError(f"{commit!r} is not a commit hash; a branch or tag can move, and a corpus must not")
    git = find_program("git", "fetching a corpus")
    source = str(Path(url).resolve()) if Path(url).exists() else url

    def make(folder: Path) -> None:
        quiet = {"GIT_TERMINAL_PROMPT": "0", "GIT_LFS_SKIP_SMUDGE": "1"}
        run_installer(
            [git, "clone", "--no-checkout", "--config", "core.autocrlf=false", "--", source, "."], folder, quiet
        )
        try:
            full = run_installer([git, "rev-parse", "--verify", f"{commit}^{{commit}}"], folder).strip()
        except SinkbenchError:
            full = ""
        # A branch could be given the name of a short hash.
        if not full.startswith(commit.lower()):
            raise InputError(url, f"has no commit {commit}")
        run_installer([git, "checkout", "--quiet", "--detach", full], folder, quiet)
        shutil.rmtree(folder / ".git")

    identity = hashlib.sha256(source.encode()).hexdigest()[:12]
    checkout = make_once(cache_folder() / "corpora" / f"{identity}-{commit.lower()}", make)
    for folder in (checkout / "fixtures", checkout / "corpus", checkout):
        if any(folder.glob(f"*/{KEY_FILE}")):
            _refuse_links_out(folder, checkout)
            return folder
    raise InputError(url, f"has no application with a {KEY_FILE} at its root, in fixtures/ or in corpus/")


def _refuse_links_out(corpus: Path, checkout: Path) -> None:
    """A `project` that links to the user's home folder would send it to a scanner."""
    for path in (corpus, *corpus.glob("*"), *corpus.glob("*/*")):
        if path.is_symlink() and not path.resolve().is_relative_to(checkout):
            raise InputError(path, "is a link that leads out of the fetched repository")


def fetch_known(name: str, url: str | None = None, commit: str | None = None) -> Path:
    known = KNOWN_CORPORA[name]
    folder = fetch_corpus(url or known.url, commit or known.commit)
    warn_of_missing(name, folder)
    return folder


def warn_of_missing(name: str, corpus: Path) -> None:
    applications = KNOWN_CORPORA[name].applications
    absent = [
        one for one in applications if not ((corpus / one / KEY_FILE).is_file() and (corpus / one / "project").is_dir())
    ]
    if 0 < len(absent) < len(applications):
        warn(f"{len(absent)} of the {len(applications)} applications of {name} are missing: {', '.join(absent)}")
