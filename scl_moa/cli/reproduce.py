"""`scl-moa reproduce`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from scl_moa import defaults
from scl_moa.cli.checks import check_run, check_specs, task_of_scenarios
from scl_moa.cli.console import chatter_to_stderr, conclude, print_runs, starting
from scl_moa.cli.options import study_options
from scl_moa.registry import (
    AGENTS,
    CLUSTERERS,
    CLUSTERING_SCENARIOS,
    REGRESSION_SCENARIOS,
    RL_SCENARIOS,
    SCENARIOS,
)

_PUBLISHED = ("virtual", "real")
_FEWEST_LEARNERS = 4  # when none is named


@click.command()
@click.option(
    "--scenario",
    "scenarios",
    multiple=True,
    metavar="NAME",
    help=f"One of {', '.join([*SCENARIOS, *CLUSTERING_SCENARIOS, *RL_SCENARIOS])}, or "
    f"module:function. Repeatable.  [default: {', '.join(_PUBLISHED)}]",
)
@study_options(learners="AGEM, ARF, ER, Naive, FastSlow", runs=defaults.RUNS, signals="boundaries")
def reproduce(
    scenarios: tuple[str, ...],
    learners: tuple[str, ...],
    runs: int,
    seed: int,
    signals: str,
    jobs: int,
    cluster: str | None,
    out: Path | None,
    save_every: int | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Run the reference study of Cossu et al. (2026).

    Prints its scores beside the published ones, and a verdict on the paper's four hypotheses.
    Unless learners are named, our FastSlow follows the paper's four, and gets no signals. The
    scenarios of reinforcement learning, rl-virtual and rl-real, run the four agents instead,
    and clusters the four clusterers.
    """
    check_specs(learners, task_of_scenarios(scenarios or _PUBLISHED))
    check_run(options | {"device": None}, jobs)
    from scl_moa.worker_processes import made_by, started_early

    chosen = scenarios or _PUBLISHED
    least_runs = runs * len(chosen) * (len(learners) or _FEWEST_LEARNERS)
    with chatter_to_stderr(), started_early(1 if cluster else jobs, least_runs) as started:
        with starting():
            from scl_moa.report import text
            from scl_moa.scores.reference import LEARNERS, OURS, paper_name
            from scl_moa.studies.comparison import run_study
            from scl_moa.studies.grid import Entry, Grid, options_of
            from scl_moa.studies.runner import Runner

        runner = Runner(jobs, cluster, out, save_every, started=started)
        of_agents = [name.lower() in RL_SCENARIOS for name in chosen]
        if any(of_agents) and not all(of_agents):
            raise click.UsageError(
                "Agents and learners cannot share a study. Give rl-virtual and rl-real a command "
                "of their own."
            )
        learners = learners or (AGENTS if all(of_agents) else ())
        if all(name.lower() in CLUSTERING_SCENARIOS for name in chosen):
            learners = learners or CLUSTERERS
        specs = {paper_name(spec): spec for spec in learners or LEARNERS}
        told = options_of(options | {"signals": signals})
        entries = [Entry(spec, spec, told) for spec in specs.values()]
        numeric = {name.lower() for name in chosen} & set(REGRESSION_SCENARIOS)
        if not learners and not numeric and told.epochs == 1:
            entries.append(Entry(OURS, OURS, options_of(options | {"signals": "none"})))
        with starting():  # it imports the learners
            make = partial(Grid, entries, chosen, runs, seed, saving=bool(save_every))
            grid = made_by(started, make)
        study = run_study(grid, runner)
    if as_json:
        print_runs(study)
    else:
        click.echo(text.reference_table(study))
        if any(r.scenario in _PUBLISHED and not str(r.schedule) for r in study.results):
            click.echo(f"\n{text.verdicts(study)}")
        if claims := text.agent_claims(study):
            click.echo(f"\n{claims}")
    conclude(study, out)
