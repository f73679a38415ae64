"""An error names an option as the user would write it."""

import ast
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

import scl_moa as scl
from scl_moa.arguments import option, spelled_as
from scl_moa.cli import main

PACKAGE = Path(scl.__file__).parent


@pytest.fixture
def file(tmp_path):
    lines = (f"{i % 7},{i / 3},{i}_1_2021,{'ab'[i % 2]}" for i in range(1, 29))
    (tmp_path / "d.csv").write_text("\n".join(["size,weight,day,kind", *lines]))
    return str(tmp_path / "d.csv")


@pytest.mark.parametrize(
    ("data", "run", "in_python", "as_flag"),
    [
        ({"holdout_share": 3}, {}, "^holdout_share must", "--holdout-share must"),
        ({"time": "day"}, {}, "time_format='%d/%m/%Y %H:%M'", "--time-format '%d/%m/%Y %H:%M'"),
        ({"target": "weight"}, {}, "task='regression'", "--task regression"),
        (
            {"concept": "kind", "periods": 2},
            {},
            "`concept` and `periods`",
            "--concept and --periods",
        ),
        ({}, {"batch_size": 0}, "^batch_size must", "--batch-size must"),
        ({}, {"reevaluate": 5}, "Give `delay`", "Give --delay"),
        ({}, {"learner": "EWC"}, "signals='boundaries'", "--signals boundaries"),
        ({}, {"learner": "moa:trees.FIMTDD"}, "task='regression'", "--task regression"),
        ({}, {"learner": "ER(batch_size=0)"}, "^batch_size must", " batch_size must"),
    ],
)
def test_python_names_the_argument_and_a_command_the_flag(file, data, run, in_python, as_flag):
    run = {"learner": "NaiveBayes"} | run
    with pytest.raises(scl.InputError, match=in_python) as raised:
        scl.evaluate(scenario=scl.scenarios.from_data(file, **data), **run)
    assert "--" not in str(raised.value).replace(file, "")
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in (data | run).items()]
    refused = CliRunner().invoke(main, ["evaluate", file, *flags])
    assert refused.exit_code == 2 and as_flag in refused.stderr and "`" not in refused.stderr


def test_a_study_file_gets_its_own_keys(file, tmp_path):
    study = tmp_path / "s.toml"
    study.write_text('learners = ["ARF"]\nscenarios = [{ file = "d.csv", target = "weight" }]')
    refused = CliRunner().invoke(main, ["study", str(study)])
    assert "task='regression'" in refused.stderr and "--" not in refused.stderr


def test_a_users_text_in_advice_is_one_word_of_the_shell():
    with spelled_as({"missing": "--missing"}):
        advice = option("missing", "it's $(gone)", "-inf")
    assert shlex.split(advice) == ["--missing", "it's $(gone)", "--missing=-inf"]


def test_no_message_outside_the_commands_spells_out_a_flag():
    flags = {flag for c in main.commands.values() for p in c.params for flag in p.opts}
    for path in set(PACKAGE.rglob("*.py")) - set(PACKAGE.glob("cli/*")):
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        texts = [str(n.value) for n in nodes if isinstance(n, ast.Constant) and n not in docstrings]
        spelled = flags & set(re.findall(r"--[a-z-]+", " ".join(texts)))
        assert not spelled or path.name == "evaluation_text.py", path  # a command's own table


@pytest.mark.parametrize(
    "call",
    [
        lambda: scl.scenarios.from_data([], seperator=";"),
        lambda: scl.scenarios.labelled([], seperator=";"),
        lambda: scl.compare("ARF", "real", max_row=5),
    ],
)
def test_a_mistyped_argument_gets_the_nearest(call):
    with pytest.raises(scl.InputError, match="Did you mean (separator|max_rows)"):
        call()
