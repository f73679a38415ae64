"""The example in docs/new-strategy.md. test_gui.py runs it in MOA's GUI."""

import io

import pandas as pd
from support.processes import command, python, write_new_strategy


def test_the_example_conforms_and_scores_alike_in_python_and_moa(tmp_path):
    task = write_new_strategy(tmp_path)
    alone = python("import runpy; runpy.run_path('distil.py', run_name='__main__')", tmp_path)
    assert alone.returncode == 0, alone.stderr
    printed = command("moa", task, cwd=tmp_path).stdout
    last = pd.read_csv(io.StringIO(printed), na_values="?").iloc[-1]
    assert last["BWT"] > -0.2
    assert f"{last['K_avg']:.3f}" in alone.stdout and f"{last['BWT']:.3f}" in alone.stdout
