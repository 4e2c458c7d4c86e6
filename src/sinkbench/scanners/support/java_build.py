"""Compiles a project's Java in the sandbox with `javac` alone. Only running a build would fetch its plugins."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sinkbench.sandbox.process import Exit
from sinkbench.sandbox.tree import list_tree
from sinkbench.scanners.dependencies.java import POM, SHORT_RUN_OPTIONS, Jdk
from sinkbench.scanners.dependencies.maven import fetch_jars, module_of
from sinkbench.scanners.interface import Session
from sinkbench.scanners.support import building

_COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)
_PACKAGE = re.compile(r"\bpackage\s+([\w$.]+)\s*;")
_ERROR = re.compile(r"^(?:.*: )?error: .*", re.MULTILINE)
_INTERNAL = re.compile(r"package ([\w.]+) is declared in module ([\w.]+), which does not export it")
# They declare no code, and the first would have javac look for the libraries on the module path.
_DESCRIPTORS = ("module-info.java", "package-info.java")


@dataclass
class JavaBuild:
    classes: list[Path] = field(default_factory=list)
    """A folder for each source root that compiled, as the sandbox sees it."""
    commands: list[list[str]] = field(default_factory=list)
    """Those that compiled them."""
    libraries: list[Path] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    """The project's path of each compiled file, by its path from the package root."""
    left_out: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def build_java(session: Session, jdk: Jdk, sources: Sequence[str], libraries: Sequence[Path] = ()) -> JavaBuild:
    """Compiles each source root by itself. `libraries` are jars or folders of jars, to use in place of the POMs."""
    project, build = session.workspace.project, JavaBuild()
    all_files = list_tree(project).files
    poms = set() if libraries else {file for file in all_files if posixpath.basename(file) == POM}
    roots = _by_root(project, (file for file in sources if posixpath.basename(file) not in _DESCRIPTORS))
    modules = {root: module_of(files[0][1], poms) for root, files in roots.items()}
    folders: dict[str, Path] = {}
    with building.fetching(session) as build.failures:
        if wanted := set(filter(None, modules.values())):
            folders = fetch_jars(project, sorted(poms), wanted)
    if build.failures:
        return build
    session.mount([jdk.home, *(folder for folder in folders.values() if folder.is_dir())])
    build.libraries = _jars_in((*libraries, *folders.values()))
    build.libraries += [session.inside.project / file for file in all_files if file.endswith(".jar")]
    for number, (root, files) in enumerate(roots.items()):
        module = modules[root]
        # Two modules can need two versions of one library, so a module's own come first.
        jars = [*_jars_in([folders[module]] if module else []), *build.libraries]
        classes = session.inside.temp / f"classes-{number}"
        command = [str(jdk.programs / "javac"), *_arguments(session, [file for _, file in files], classes, jars, roots)]
        command, ended = _compile(session, command)
        if ended.code:
            first = _ERROR.search(ended.stderr.decode(errors="replace"))
            error = building.brief(first[0].removeprefix("./")) if first else f"javac exited with code {ended.code}"
            advice = (
                "" if module or libraries else f"; there is no {POM}, so name any jars that it needs in `libraries`"
            )
            build.failures.append(f"{root}: the source does not compile: {error}{advice}")
            build.left_out += [file for _, file in files]
            continue
        build.classes.append(classes)
        build.commands.append(command)
        # Of two classes with one name, a tool that reads bytecode sees the first alone.
        build.left_out += [file for name, file in files if build.files.setdefault(name, file) != file]
    return build


def _compile(session: Session, command: list[str]) -> tuple[list[str], Exit]:
    """The last command and its end. A project that uses the JDK's internals has them exported by its own build."""
    while True:
        ended = session.run(command)
        hidden = _INTERNAL.findall(ended.stderr.decode(errors="replace"))
        exports = {f"--add-exports={module}/{package}=ALL-UNNAMED" for package, module in hidden}.difference(command)
        if not exports:
            return command, ended
        command = [*command, *sorted(exports)]


def _by_root(project: Path, sources: Iterable[str]) -> dict[str, list[tuple[str, str]]]:
    """For each source root, its files' paths from the package root and from the project's."""
    roots = defaultdict(list)
    for file in sorted(sources):
        package = _PACKAGE.search(_COMMENT.sub(" ", (project / file).read_text("utf-8", "replace")))
        name = posixpath.join(*(package[1].split(".") if package else ()), posixpath.basename(file))
        in_place = f"/{file}".endswith(f"/{name}")
        roots[posixpath.normpath(file.removesuffix(name) if in_place else posixpath.dirname(file))].append((name, file))
    return roots


def _jars_in(places: Iterable[Path]) -> list[Path]:
    return [jar for place in places for jar in ([place] if place.is_file() else sorted(place.rglob("*.jar")))]


def _arguments(session: Session, files: list[str], classes: Path, jars: list[Path], roots: Iterable[str]) -> list[str]:
    classpath = os.pathsep.join(map(str, dict.fromkeys(jars))) or str(classes)
    # Naming the processors' path runs those among the libraries, such as Lombok, on every JDK.
    paths = ("-classpath", classpath, "-processorpath", classpath, "-sourcepath", os.pathsep.join(roots))
    options = ("-g", "-nowarn", "-implicit:none", "-Xprefer:source", "-encoding", "UTF-8", "-d", str(classes), *paths)
    quoted = (re.sub(r'[\\"]', r"\\\g<0>", argument) for argument in (*options, *(f"./{file}" for file in files)))
    arguments = building.lines_file(session, (f'"{argument}"' for argument in quoted))
    return [*(f"-J{flag}" for flag in SHORT_RUN_OPTIONS), f"@{arguments}"]
