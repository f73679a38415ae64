"""Options that several commands share."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from scl_moa import defaults
from scl_moa.choices import FORMATS, SIGNALS, VALIDATIONS

Decorator = Callable[[Any], Any]

SCHEDULE = ("epochs", "delay", "labelled", "reevaluate", "folds", "validation", "positive")


def together(*options: Decorator) -> Decorator:
    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _delay(_context: click.Context, _option: click.Parameter, text: str) -> tuple[int, int] | str:
    if found := re.fullmatch(r"(\d{1,18})(?:-(\d{1,18}))?", text.strip()):
        return int(found[1]), int(found[2] or found[1])
    if re.fullmatch(r"\d[\d.]* ?[a-zA-Z].*", text.strip()):
        return text
    raise click.BadParameter(
        f"{text!r} is no number of rows, such as 100, no range, such as 50-150, and no length of "
        "time, such as 6h. For a column, use --label-time or --delay-column."
    )


rank_option = click.option(
    "--rank-by",
    metavar="SCORE",
    help="Orders the table and decides the verdict: pr_auc, log_loss, f1, mae, final_accuracy...  "
    "[default: prequential kappa or RMSE]",
)

model_to_change = click.argument(
    "model",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    callback=lambda _context, _option, path: path.resolve() if path.is_symlink() else path,
)
proba_option = click.option("--proba", is_flag=True, help="Also give each label's probability.")
concept_option = click.option(
    "--concept", metavar="NAME", help="The rows' concept, if the learner needs it."
)

running_options = together(
    click.option(
        "--device",
        metavar="NAME",
        help="Where neural learners and encoders run, such as cuda.  [default: cpu]",
    ),
    click.option("--jobs", default=-1, type=int, help="Processes to run on; -1 for one per core."),
    click.option("--cluster", metavar="ADDRESS", help="Run on this Ray cluster instead."),
    click.option(
        "--out",
        type=click.Path(file_okay=False, path_type=Path),
        help="A folder for each run's result, and a report. Runs that it has are not done again.",
    ),
    click.option(
        "--save-every",
        type=click.IntRange(min=1),
        metavar="ROWS",
        help="Keep unfinished runs there too, and go on from them.",
    ),
    click.option(
        "--json", "as_json", is_flag=True, help="Print the runs as JSON, and nothing else."
    ),
)


def study_options(*, learners: str, runs: int, signals: str) -> Decorator:
    """The arguments are the command's defaults."""
    return together(
        click.option(
            "--learner",
            "learners",
            multiple=True,
            metavar="SPEC",
            help=f"A learner spec; see `scl-moa list`. Repeatable.  [default: {learners}]",
        ),
        click.option(
            "--runs", default=runs, type=click.IntRange(min=1), help="Runs of each learner."
        ),
        click.option(
            "--seed",
            default=defaults.SEED,
            type=click.IntRange(min=0),
            help="The first run's seed.",
        ),
        click.option(
            "--signals",
            default=signals,
            type=click.Choice(SIGNALS, case_sensitive=False),
            help="What learners are told.",
        ),
        click.option(
            "--epochs",
            default=defaults.EPOCHS,
            help="Passes over each segment. Only the first is scored.",
        ),
        click.option(
            "--probe",
            type=click.IntRange(min=0),
            metavar="ROWS",
            help="Also score recall, after so many of a concept's held-out rows.",
        ),
        click.option(
            "--delay",
            default=str(defaults.DELAY),
            callback=_delay,
            metavar="LENGTH",
            help="Labels arrive so many rows late; or at random, as in 50-150; or, with --time, "
            "so long after their row, as in 6h.",
        ),
        click.option(
            "--labelled",
            default=defaults.LABELLED,
            metavar="SHARE",
            help="Learners get this share of the labels. All are scored.",
        ),
        click.option(
            "--reevaluate",
            type=int,
            metavar="LABELS",
            help="Predict a waiting row again whenever so many other labels have arrived.",
        ),
        click.option("--folds", type=int, help="Repeat each run for so many folds."),
        click.option(
            "--validation",
            type=click.Choice(VALIDATIONS, case_sensitive=False),
            help=f"The rows that a fold trains on.  [default: {defaults.VALIDATION}]",
        ),
        click.option(
            "--positive", metavar="LABEL", help="The class of interest.  [default: the rarer]"
        ),
        running_options,
    )


file_options = together(
    click.option(
        "--format",
        type=click.Choice(FORMATS, case_sensitive=False),
        help="If the file's ending does not say.",
    ),
    click.option("--separator", metavar="CHAR", help="Between cells, or 'tab'.  [default: found]"),
    click.option("--decimal", metavar="CHAR", help="The decimal mark.  [default: found]"),
    click.option("--thousands", metavar="CHAR", help="The mark between thousands, if any."),
    click.option(
        "--encoding", default=defaults.ENCODING, metavar="NAME", help="The text's encoding."
    ),
    click.option("--header", type=int, metavar="LINE", help="0 for none.  [default: found]"),
    click.option("--missing", multiple=True, help="A cell that means missing. Repeatable."),
    click.option("--sheet", metavar="NAME", help="Of a workbook with several: a name or number."),
)
