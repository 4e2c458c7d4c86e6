"""Builds one variant of an application and has the driver check it, both in a sandbox with loopback only."""

import hashlib
import shutil
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import msgspec

import sinkbench
from sinkbench.corpus.fixes import copy_with_fixes
from sinkbench.corpus.load import Application
from sinkbench.corpus.proving.plan import Kind, Observation, Orders, Recipe
from sinkbench.corpus.proving.toolchains import TOOLCHAINS, builds_folder
from sinkbench.formats.settings import as_record, read_toml
from sinkbench.model.cache import make_once
from sinkbench.model.errors import SinkbenchError
from sinkbench.sandbox.bubblewrap import Bubblewrap
from sinkbench.sandbox.interface import Job
from sinkbench.sandbox.process import run_job
from sinkbench.sandbox.programs import MissingProgramError, python_behind
from sinkbench.sandbox.tree import hash_tree, list_tree
from sinkbench.sandbox.workspace import Workspace, fresh_workspace

_TIMEOUT_SECONDS = 1800
_CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")


def find_chromium() -> str | None:
    return next(filter(None, map(shutil.which, _CHROMIUM_NAMES)), None)


class Bench:
    def __init__(self, application: Application) -> None:
        self._application = application
        self._backend = Bubblewrap()
        if obstacle := self._backend.obstacle():
            raise MissingProgramError(f"{obstacle}; proofs run only in its sandbox")
        if not all(map(find_spec, ("httpx", "playwright", "psutil"))):
            raise MissingProgramError("proofs need more packages: install Sinkbench with its extra, as '.[prove]'")
        if find_chromium() is None and any(flow.type == "xss" for flow in application.key.vulnerabilities):
            raise MissingProgramError("chromium is not installed, or not on PATH; it is needed to prove xss")
        recipe_file = application.proof_folder / "app.toml"
        self._recipe = as_record(read_toml(recipe_file), Recipe, recipe_file)
        self.toolchain = TOOLCHAINS[self._recipe.toolchain](application.project)

    def observe(self, fixes: Sequence[str], checks: list[tuple[Kind, str]]) -> list[Observation]:
        """Raises `SinkbenchError` when the variant cannot be patched, built or started."""
        with fresh_workspace() as workspace:
            copy_with_fixes(self._application, fixes, workspace.project)
            self._build(workspace, fixes)
            inside = self._backend.inside(workspace)
            shutil.copytree(self._application.proof_folder, workspace.output / "proof")
            orders = Orders(self._recipe, str(inside.output / "proof" / "checks.py"), checks, find_chromium())
            (workspace.output / "orders.json").write_bytes(msgspec.json.encode(orders))
            files = [str(inside.output / name) for name in ("orders.json", "results.json")]
            driver = [sys.executable, "-I", "-m", "sinkbench.corpus.proving.driver", *files]
            own = [Path(sys.prefix), *python_behind(Path(sys.prefix)), Path(sinkbench.__file__).parent]
            self._run("the checks", driver, workspace, own)
            return msgspec.json.decode((workspace.output / "results.json").read_bytes(), type=list[Observation])

    def _build(self, workspace: Workspace, fixes: Sequence[str]) -> None:
        """Each variant keeps its last build, and is built again when its source, recipe or toolchain changes."""
        source = hash_tree(list_tree(workspace.project))
        self.toolchain.link_dependencies(workspace.project)
        if not self._recipe.build:
            return

        def build(cached: Path) -> None:
            for command in self._recipe.build:
                self._run(" ".join(command), command, workspace, [])
            shutil.copytree(workspace.project, cached, symlinks=True, dirs_exist_ok=True)

        variant = hashlib.sha256(repr((self._application.folder.resolve(), list(fixes))).encode()).hexdigest()[:16]
        stamp = repr((source, self._recipe.build, self.toolchain))
        built = make_once(builds_folder() / "variants" / variant, build, stamp)
        shutil.rmtree(workspace.project)
        shutil.copytree(built, workspace.project, symlinks=True)

    def _run(self, what: str, command: list[str], workspace: Workspace, mounts: list[Path]) -> None:
        tools = self.toolchain
        job = Job(command, _TIMEOUT_SECONDS, tools.environment, tools.programs, tools.mounts + mounts, tools.writable)
        ended = run_job(job, workspace, self._backend)
        if ended.code or ended.stopped:
            said = (ended.stdout + ended.stderr).decode(errors="replace").strip().splitlines()[-30:]
            raise SinkbenchError("\n".join([f"{what} failed ({ended.stopped or f'exit {ended.code}'}):", *said]))
