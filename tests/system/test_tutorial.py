"""The tutorial's steps run in its order, and print what it says."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "tutorial.md"


def steady(text):
    """The words, without the times and the network's scores, which differ between machines."""
    timed_table = r"(?<=Seconds\n)(?:\w.*\n)+"
    text = re.sub(timed_table, lambda rows: re.sub(r"\S+\n", "\n", rows[0]), text)
    return re.sub(r"(?m)^ER .*", "", text).split()


def test_the_tutorial_prints_what_it_shows(tmp_path):
    blocks = re.findall(r"```(\w+)\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)
    script, shown = ["import subprocess, sys"], []
    for kind, text in blocks:
        if kind == "python":
            script.append(text)
        elif text.startswith("scl-moa"):
            arguments = shlex.split(text.replace("\\\n", ""))[1:]
            command = [sys.executable, "-m", "scl_moa", *arguments]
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
    assert steady(done.stdout) == steady("".join(shown))
    assert (tmp_path / "pump.png").read_bytes().startswith(b"\x89PNG")
