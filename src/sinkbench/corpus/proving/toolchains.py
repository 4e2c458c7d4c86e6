"""Installs an application's pinned dependencies into the cache, and says how to use them offline."""

import hashlib
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from sinkbench.formats.text import read_bytes
from sinkbench.model.cache import cache_folder, make_once
from sinkbench.sandbox.programs import find_program, installation_of, python_behind, run_installer, uv_program
from sinkbench.sandbox.tree import copy_tree, list_tree


@dataclass(frozen=True)
class Toolchain:
    version: str
    programs: list[Path]
    mounts: list[Path]
    writable: list[Path] = field(default_factory=list)
    environment: dict[str, str] = field(default_factory=dict)
    node_modules: Path | None = None

    def link_dependencies(self, project: Path) -> None:
        """One link for each package, in a real folder: bundlers write their scratch files beside the packages."""
        if self.node_modules is not None and self.node_modules.is_dir():
            (project / "node_modules").mkdir()
            for package in self.node_modules.iterdir():
                (project / "node_modules" / package.name).symlink_to(package)


def builds_folder() -> Path:
    return cache_folder() / "builds"


def _installed(kind: str, version: str, project: Path, manifests: list[str], install: Callable[[Path], None]) -> Path:
    digest = hashlib.sha256(b"\0".join([version.encode(), *(read_bytes(project / name) for name in manifests)]))

    def make(folder: Path) -> None:
        for name in manifests:
            shutil.copyfile(project / name, folder / name)
        install(folder)

    return make_once(builds_folder() / "dependencies" / f"{kind}-{digest.hexdigest()[:16]}", make)


def _shared(name: str) -> Path:
    (builds_folder() / name).mkdir(parents=True, exist_ok=True)
    return builds_folder() / name


def _python(project: Path) -> Toolchain:
    def install(folder: Path) -> None:
        uv = uv_program()
        run_installer([uv, "venv", "--python", sys.executable, "venv"], folder)
        run_installer([uv, "pip", "install", "--compile-bytecode", "-p", "venv", "-r", "requirements.txt"], folder)

    version = f"Python {sys.version.split()[0]}"
    venv = _installed("python", version + sys.base_prefix, project, ["requirements.txt"], install) / "venv"
    return Toolchain(version, [venv / "bin"], [venv, *python_behind(venv)], environment={"PYTHONUNBUFFERED": "1"})


def _node(project: Path) -> Toolchain:
    node, npm = (find_program(name, "Node applications") for name in ("node", "npm"))

    def install(folder: Path) -> None:
        run_installer([npm, "ci", "--ignore-scripts", "--include=dev", "--no-audit", "--no-fund"], folder)

    version = f"Node {run_installer([node, '--version'], project).strip()}"
    folder = _installed("node", version, project, ["package.json", "package-lock.json"], install)
    return Toolchain(
        version,
        [folder / "node_modules" / ".bin", node.parent],
        [folder, installation_of(node), installation_of(npm)],
        environment={"npm_config_update_notifier": "false"},
        node_modules=folder / "node_modules",
    )


def _go(project: Path) -> Toolchain:
    go = find_program("go", "Go applications")
    modules, compiled = _shared("go-modules"), _shared("go-build")
    settings = {
        "GOMODCACHE": str(modules),
        "GOCACHE": str(compiled),
        "GOFLAGS": "-modcacherw -buildvcs=false -trimpath",
        "GOTOOLCHAIN": "local",
        "CGO_ENABLED": "0",
    }

    def install(folder: Path) -> None:
        run_installer([go, "mod", "download"], folder, settings)

    version, root = run_installer([go, "env", "GOVERSION", "GOROOT"], builds_folder(), settings).splitlines()
    _installed("go", version, project, [name for name in ("go.mod", "go.sum") if (project / name).exists()], install)
    return Toolchain(version, [go.parent], [Path(root), modules], [compiled], {**settings, "GOPROXY": "off"})


def _maven(project: Path) -> Toolchain:
    maven, javac = (find_program(name, "Java applications") for name in ("mvn", "javac"))
    repository = _shared("maven")
    settings = {
        "JAVA_HOME": str(installation_of(javac)),
        "MAVEN_OPTS": f"-Dmaven.repo.local={repository}",
        # These runs are too short for the optimising compiler to pay.
        "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    }

    def install(folder: Path) -> None:
        # Only a real build fetches every plugin: `dependency:go-offline` misses some.
        copy_tree(list_tree(project), folder / "trial")
        run_installer([maven, "-B", "-q", "-DskipTests", "package"], folder / "trial", settings)
        shutil.rmtree(folder / "trial")

    version = run_installer([javac, "--version"], project).strip()
    _installed("maven", version, project, ["pom.xml"], install)
    mounts = [installation_of(maven), installation_of(javac), repository]
    return Toolchain(version, [javac.parent, maven.parent], mounts, environment=settings)


TOOLCHAINS: dict[str, Callable[[Path], Toolchain]] = {"python": _python, "node": _node, "go": _go, "maven": _maven}
