import pytest
from click.testing import CliRunner

from scl_moa import registry
from scl_moa.cli import main


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("reproduce --learner ERR", "Did you mean ER?"),
        ("reproduce --scenario rael", "Did you mean real?"),
        ("reproduce --runs 0", "--runs"),
        (f"reproduce --out {__file__}/below", "Choose another --out"),
        ("embed nowhere --out x.npz", "nowhere"),
    ],
)
def test_a_mistake_gives_one_message_and_status_2(arguments, message):
    done = CliRunner().invoke(main, arguments.split())
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr


def test_list_shows_every_learner_with_its_defaults():
    shown = CliRunner().invoke(main, ["list"]).stdout
    for text in (*registry.LEARNERS, "memory_size=500", "learning_rate=0.001", "virtual"):
        assert text in shown
