"""The tutorial's steps run in its order, and print what it says."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "tutorial.md"
# A time, or a network's score, differs between machines.
VARYING = re.compile(r"^ER .*|  [\d.]+$", re.MULTILINE)


def test_the_tutorial_prints_what_it_shows(tmp_path):
    blocks = re.findall(r"```(\w+)\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)
    script, shown = ["import subprocess, sys"], []
    for kind, text in blocks:
        if kind == "python":
            script.append(text)
        elif text.startswith("scl-moa"):
            command = [sys.executable, "-m", "scl_moa", *shlex.split(text)[1:]]
            script.append(f"subprocess.run({command!r}, check=True)")
        elif kind == "text":
            shown.append(text)
    done = subprocess.run(
        [sys.executable, "-u", "-c", "\n".join(script)],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    head, _, rest = done.stdout.partition("Alarms")
    shown_head, _, shown_rest = "".join(shown).partition("Alarms")
    assert VARYING.sub("", head) == VARYING.sub("", shown_head)
    assert rest.split() == shown_rest.split()
    assert (tmp_path / "pump.png").read_bytes().startswith(b"\x89PNG")
