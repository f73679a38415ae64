"""Agents in studies, reports and commands."""

import json

import gymnasium
import pytest
from support.commands import invoke
from support.environments import Lever, levers
from support.paths import ROOT

import scl_moa as scl
from scl_moa import conformance
from scl_moa.persistence.pickling import dumps
from scl_moa.scores.agent_claims import claims

SWITCHING = "support.environments:Switching"


def test_a_study_is_tuned_reported_and_found_again(tmp_path):
    options = {"runs": 2, "out": tmp_path, "progress": False, "tuning_runs": 1}
    options |= {"grid": {SWITCHING: {"after": [0, 60]}}, "tune": "prequential_return"}
    study = scl.compare([SWITCHING, "ArchivingQ"], levers, **options)
    assert study.tuning().query("chosen")["variant"].item().endswith("(after=60)")
    assert study.table()["prequential_return"].iloc[0] == 1
    alone = scl.rl.evaluate("ArchivingQ", levers(1))
    assert study.results[-1].curve().equals(alone.curve())
    assert "held-out episodes" in study.verdict()
    assert "A row is an episode" in (tmp_path / "report.html").read_text()
    assert len(alone.plot().axes) > 4
    again = scl.compare([SWITCHING, "ArchivingQ"], levers, **options)
    assert again.runs().equals(study.runs()) and scl.load(tmp_path).table().equals(study.table())


def test_a_stored_run_is_not_taken_for_that_of_other_physics(tmp_path):
    def scenario(length):
        pole = gymnasium.make("CartPole-v1")
        pole.unwrapped.length = length
        return scl.rl.from_environments([pole], 20, episodes=5, held_out=2, max_steps=15)

    first, second = (
        scl.compare(SWITCHING, scenario(length), runs=1, out=tmp_path, progress=False).results[0]
        for length in (0.5, 1.0)
    )
    assert first.identity["data"] != second.identity["data"]
    assert first.prequential()["raw_return"] < second.prequential()["raw_return"]


def test_an_environment_that_a_copy_would_reset_is_not_sent():
    class Rebuilt(Lever, gymnasium.utils.EzPickle):
        pass

    with pytest.raises(scl.InputError, match="would be built anew"):
        dumps(scl.rl.from_environments([Rebuilt(0)], 2))


def test_the_manuals_agent_conforms_and_remembers():
    page = (ROOT / "docs" / "reinforcement.md").read_text("utf-8")
    code = page.split("```python\n")[-1].partition("```")[0].replace("print(", "result = (")
    exec(code, names := {"scl": scl})
    conformance.check(names["Table"], "reinforcement")
    assert names["result"].bwt == 0 and names["result"].return_avg > 0.9


def test_reproduce_runs_agents_apart_from_learners():
    arguments = "reproduce", "--scenario", "rl-real", "--runs", 1, "--learner", "ArchivingQ"
    (run,) = json.loads(invoke(*arguments, "--json").stdout)["runs"]
    assert (run["task"], run["rows"]) == ("reinforcement", 4000) and run["detection"]["detected"]
    (a_after_a, b_after_a), (a_after_b, b_after_b), *_ = run["return_matrix"]
    assert a_after_a > b_after_a and b_after_b > a_after_b
    assert "command of their own" in invoke(*arguments, "--scenario", "real").stderr


def test_the_claims_are_paired_by_seed():
    def scenario(seed):
        return levers(seed, name="rl-real", episodes=60)

    agents = {"QLearning": f"{SWITCHING}(after=120)", "ReplayQ": f"{SWITCHING}(after=999)"}
    study = scl.compare(agents, scenario, runs=3, progress=False)
    *rises, hurts = claims(study)
    assert [(claim.mean, claim.finding) for claim in rises] == [(0, "undecided")] * 2
    assert (hurts.mean, hurts.finding) == (pytest.approx(1, abs=0.1), "holds")
