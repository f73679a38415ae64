"""`scl-moa reproduce`."""

import json
from pathlib import Path

import click

from scl_moa.catalogue import SCENARIOS, SIGNALS
from scl_moa.cli.console import chatter_to_stderr, check_writable, writing_to

_PUBLISHED = ("virtual", "real")


@click.command()
@click.option(
    "--scenario",
    "scenarios",
    multiple=True,
    metavar="NAME",
    help=f"One of {', '.join(SCENARIOS)}. Repeatable.  [default: {', '.join(_PUBLISHED)}]",
)
@click.option(
    "--learner",
    "learners",
    multiple=True,
    metavar="SPEC",
    help="A learner spec; see `scl-moa list`. Repeatable.  [default: AGEM, ARF, ER, Naive]",
)
@click.option("--runs", default=10, type=click.IntRange(min=1), help="Runs of each learner.")
@click.option("--seed", default=0, type=click.IntRange(min=0), help="The first run's seed.")
@click.option(
    "--signals",
    default="boundaries",
    type=click.Choice(SIGNALS, case_sensitive=False),
    help="What learners are told.",
)
@click.option("--jobs", default=-1, type=int, help="Processes to run on; -1 for one per core.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="A folder for CSV tables, figures and each run's result.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the runs as JSON, and nothing else.")
def reproduce(
    scenarios: tuple[str, ...],
    learners: tuple[str, ...],
    runs: int,
    seed: int,
    signals: str,
    jobs: int,
    out: Path | None,
    as_json: bool,
) -> None:
    """Run the reference study of Cossu et al. (2026).

    Prints its scores beside the published ones, and a verdict on the paper's four hypotheses.
    """
    if out:
        check_writable(out)
    with chatter_to_stderr():
        from scl_moa.report import text
        from scl_moa.results.reference import LEARNERS, paper_name
        from scl_moa.studies import compare

        study = compare(
            list({paper_name(spec): spec for spec in learners or LEARNERS}.values()),
            scenarios or _PUBLISHED,
            runs=runs,
            seed=seed,
            jobs=jobs,
            signals=signals,
        )
    if as_json:
        click.echo(json.dumps({"runs": [result.summary() for result in study.results]}))
    else:
        click.echo(text.reference_table(study))
        if any(result.scenario in _PUBLISHED for result in study.results):
            click.echo(f"\n{text.verdicts(study)}")
    if out:
        from scl_moa.report.folder import write_folder

        with writing_to(out):
            write_folder(study, out)
        click.echo(f"Wrote tables and figures to {out}", err=True)
