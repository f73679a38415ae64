"""What only a process of its own can show about reading files."""

import os
import subprocess
import sys
import zipfile

import pytest
from support.tables import shop

ONE_CHUNK = """
import sys
from scl_moa.data.readers.opening import open_tables
from scl_moa.data.readers.options import FileOptions
chunks = open_tables(sys.argv[1], FileOptions(encoding=sys.argv[2]))[0].chunks()
next(chunks)
"""


@pytest.mark.parametrize(
    ("name", "encoding"), [("d.zip", "utf-8"), ("d.txt", "utf-8"), ("d.txt", "cp1252")]
)
def test_a_process_ends_cleanly_in_the_middle_of_a_file(name, encoding, tmp_path):
    text = "a   b   y\n" + "1.5   2.5   u\n" * 3_000_000
    (tmp_path / "d.txt").write_text(text)
    with zipfile.ZipFile(tmp_path / "d.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("d.csv", text.replace("   ", ","))
    command = [sys.executable, "-c", ONE_CHUNK, tmp_path / name, encoding]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")


def test_workers_read_standard_input_and_no_copy_is_left(tmp_path):
    def predictions(file, **piped):
        options = ["--learner=NaiveBayes", "--learner=HAT", "--jobs=2", "--save=m.model"]
        for arguments in (["evaluate", file, *options], ["predict", "m.model", file, "--proba"]):
            done = subprocess.run(
                [sys.executable, "-m", "scl_moa", *arguments],
                cwd=tmp_path,
                env=os.environ | {"TMPDIR": str(tmp_path)},
                capture_output=True,
                text=True,
                check=True,
                **piped,
            )
        return done.stdout

    text = shop().to_csv(index=False)
    (tmp_path / "d.csv").write_text(text)
    assert predictions("-", input=text) == predictions("d.csv")
    assert not list(tmp_path.glob("scl-moa-*"))
