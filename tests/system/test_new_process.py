"""What one process has saved, another goes on with."""

import json
import zipfile

from support.learner_names import CLASSIFIERS, REGRESSORS
from support.processes import python
from support.regression import planes
from support.runs import blobs, everything, quietly

import scl_moa as scl

SAVABLE = [name for name in CLASSIFIERS if name not in ("SRP", "OCL")]


CASES = SAVABLE + [f"{name}+" for name in (*REGRESSORS, "ER", "ConceptPool")]


def run(case, **options):
    """2,000 rows, of which the first save comes after 1,003. A plus marks regression."""
    scenario = (planes if case.endswith("+") else blobs)("ABCA", rows=500)
    return quietly(case.rstrip("+"), scenario, signals="ids", keep_predictions=True, **options)


def saved_rows(path):
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("state.json"))["rows"]


def test_every_learner_goes_on_in_a_new_process_as_if_unbroken(tmp_path):
    # The only save is in mid-run, so a second call starts from there.
    unbroken = {case: run(case, state=tmp_path / case, save_every=1003) for case in CASES}
    assert all(1003 <= saved_rows(tmp_path / case) < 1200 for case in CASES)
    done = python(f"""
        from pathlib import Path
        from system.test_new_process import CASES, run
        for case in CASES:
            path = Path({str(tmp_path)!r}, case)
            run(case, state=path, save_every=1003).save(f"{{path}}.json")""")
    assert done.returncode == 0, done.stderr
    for case, result in unbroken.items():
        assert everything(scl.load(tmp_path / f"{case}.json")) == everything(result), case


def test_a_scripts_own_class_is_known_again_in_another_process(tmp_path):
    script = """
        import scl_moa as scl
        from support.runs import blobs

        class Mine(scl.learners.Naive):
            def __init__(self, schema, **options):
                super().__init__(schema, hidden=8, **options)

            def update(self, x, y):
                if "b" in {"a", "b", "c", "d"}:
                    super().update(x, y)

        print(scl.evaluate(Mine, blobs(), state="mine.state", save_every=300).bwt)
    """
    first = python(script, tmp_path, PYTHONHASHSEED=1)
    again = python("\n\n" + script, tmp_path, PYTHONHASHSEED=2)
    assert (again.returncode, again.stdout) == (0, first.stdout), again.stderr
    assert "differs in 'code'" in python(script.replace("=8", "=9"), tmp_path).stderr
