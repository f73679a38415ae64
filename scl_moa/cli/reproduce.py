"""`scl-moa reproduce`."""

from pathlib import Path
from typing import Any

import click

from scl_moa.catalogue import REGRESSION_SCENARIOS, SCENARIOS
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
    **schedule: Any,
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

        options = {"runs": runs, "seed": seed, "jobs": jobs, "probe": probe, **schedule}
        chosen = scenarios or _PUBLISHED
        specs = {paper_name(spec): spec for spec in learners or LEARNERS}
        study = compare(list(specs.values()), chosen, signals=signals, **options)
        with_classes = [name for name in chosen if name.lower() not in REGRESSION_SCENARIOS]
        if with_classes and not learners:
            ours = compare(OURS, with_classes, signals="none", **options)
            study = Study([*study.results, *ours.results])
    if as_json:
        print_runs(study)
    else:
        click.echo(text.reference_table(study))
        if any(r.scenario in _PUBLISHED and not str(r.schedule) for r in study.results):
            click.echo(f"\n{text.verdicts(study)}")
    if out:
        write_study(study, out)
