"""`scl-moa reproduce`."""

from functools import partial
from pathlib import Path

import click

from scl_moa.catalogue import SCENARIOS
from scl_moa.cli.console import chatter_to_stderr, check_writable, print_runs, write_study
from scl_moa.cli.options import study_options

_PUBLISHED = ("virtual", "real")


@click.command()
@click.option(
    "--scenario",
    "scenarios",
    multiple=True,
    metavar="NAME",
    help=f"One of {', '.join(SCENARIOS)}. Repeatable.  [default: {', '.join(_PUBLISHED)}]",
)
@study_options(learners="AGEM, ARF, ER, Naive, FastSlow", runs=10, signals="boundaries")
def reproduce(
    scenarios: tuple[str, ...],
    learners: tuple[str, ...],
    runs: int,
    seed: int,
    signals: str,
    probe: int | None,
    jobs: int,
    out: Path | None,
    as_json: bool,
) -> None:
    """Run the reference study of Cossu et al. (2026).

    Prints its scores beside the published ones, and a verdict on the paper's four hypotheses.
    Unless learners are named, our FastSlow follows the paper's four, and gets no signals.
    """
    if out:
        check_writable(out)
    with chatter_to_stderr():
        from scl_moa.report import text
        from scl_moa.results import Study
        from scl_moa.results.reference import LEARNERS, OURS, paper_name
        from scl_moa.studies import compare

        run = partial(
            compare, scenarios=scenarios or _PUBLISHED, runs=runs, seed=seed, jobs=jobs, probe=probe
        )
        specs = {paper_name(spec): spec for spec in learners or LEARNERS}
        study = run(list(specs.values()), signals=signals)
        if not learners:
            study = Study([*study.results, *run(OURS, signals="none").results])
    if as_json:
        print_runs(study)
    else:
        click.echo(text.reference_table(study))
        if any(result.scenario in _PUBLISHED for result in study.results):
            click.echo(f"\n{text.verdicts(study)}")
    if out:
        write_study(study, out)
