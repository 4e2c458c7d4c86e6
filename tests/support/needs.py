"""Marks that skip a test, with the reason, on a machine that lacks something."""

import shutil

import pytest

from sinkbench.sandbox.bubblewrap import Bubblewrap
from sinkbench.sandbox.landlock import Landlock


def _unless(obstacle):
    return pytest.mark.skipif(obstacle is not None, reason=obstacle or "")


def needs(*programs):
    absent = [name for name in programs if shutil.which(name) is None]
    return _unless(f"{', '.join(absent)} is not installed" if absent else None)


needs_bwrap = _unless(Bubblewrap().obstacle())
needs_landlock = _unless(Landlock().obstacle())
needs_chromium = needs("chromium")
BACK_ENDS = [pytest.param("bwrap", marks=needs_bwrap), pytest.param("landlock", marks=needs_landlock)]
