"""Applies an application's fixes to a copy of its source."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from sinkbench.corpus.load import Application
from sinkbench.model.errors import InputError
from sinkbench.sandbox.programs import find_program
from sinkbench.sandbox.tree import copy_tree, list_tree


def copy_with_fixes(application: Application, vulnerability_ids: Sequence[str], target: Path) -> None:
    copy_tree(list_tree(application.project), target)
    for identifier in vulnerability_ids:
        _apply(application.fix(identifier), target)


def _apply(patch: Path, project: Path) -> None:
    if not patch.is_file():
        raise InputError(patch, "no such file")
    done = subprocess.run(
        [find_program("git", "applying fixes"), "apply", "--whitespace=nowarn", patch.resolve()],
        cwd=project,
        # Inside a repository, git would take the paths as relative to its root and pass over them in silence.
        env={"GIT_CEILING_DIRECTORIES": str(project.resolve().parent), "GIT_CONFIG_SYSTEM": os.devnull},
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        raise InputError(patch, f"does not apply: {' '.join(done.stderr.split())}")
