"""The `scl-moa` command in the tests' own process, which has a JVM already."""

import contextlib
import sys
import warnings
from unittest import mock

from click.testing import CliRunner

from scl_moa.cli import main
from scl_moa.errors import ScoreWarning


def invoke(*arguments, cwd="."):
    """Its warnings are shown, as in a process of its own, and are no errors."""
    shown = warnings.catch_warnings(action="default", category=ScoreWarning)
    with shown, contextlib.chdir(cwd), mock.patch.object(sys, "path", [*sys.path]):
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
