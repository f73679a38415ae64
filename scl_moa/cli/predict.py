"""`scl-moa predict`."""

import json
from pathlib import Path
from typing import Any

import click

from scl_moa.cli.console import chatter_to_stderr
from scl_moa.cli.options import file_options
from scl_moa.files import check_output, inert, note_input, replacing, starts_with, writing_to


@click.command()
@click.argument("model")
@click.argument("file")
@click.option("--proba", is_flag=True, help="Also give each label's probability.")
@click.option("--concept", metavar="NAME", help="The rows' concept, if the learner needs it.")
@click.option(
    "--learn",
    metavar="FILE",
    help="Labelled rows to learn first, such as those that lags need. MODEL stays as it is.",
)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A CSV file to write, in place of printing.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@file_options
def predict(
    model: str,
    file: str,
    proba: bool,
    learn: str | None,
    out: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Print a label for each row of FILE, or an empty line where the learner abstains.

    MODEL is a file from `scl-moa evaluate --save`. It holds a pickle, so use only one you trust.
    """
    if out:
        note_input(model)
        note_input(file)
        _check_out(out)
    with chatter_to_stderr():
        from scl_moa.models.model import labels_and_shares, load_model
        from scl_moa.report.folder import as_csv

        loaded = load_model(model)
        if learn:
            loaded.learn(learn, **options)
        if proba:
            labels, shares = labels_and_shares(loaded, file, **options)
        else:
            labels = loaded.predict(file, **options)
        labels = labels.astype(object).where(labels.notna(), None)
        table = labels.to_frame("prediction")
        if proba:
            table = table.join(shares.rename(columns=lambda label: f"p({label})"))
        if abstained := labels.isna().sum():
            click.echo(f"The learner abstained on {abstained:,} of {len(labels):,} rows.", err=True)
    if out:
        _check_out(out)  # FILE may have been a folder or a pattern
        with writing_to(out), replacing(out) as written:
            written.write(as_csv(table))
        click.echo(f"Wrote {len(table):,} rows to {out}", err=True)
    if as_json:
        answer = {"predictions": labels.tolist()}
        if proba:
            rows = shares.astype(object).where(shares.notna(), None).to_numpy().tolist()
            answer |= {"labels": list(loaded.labels), "probabilities": rows}
        click.echo(json.dumps(answer, default=str))
    elif proba and not out:
        _print_data(table.map(inert).to_csv(index=False, lineterminator="\n"))
    elif not out:
        _print_data("".join("\n" if label is None else f"{label}\n" for label in labels))


def _print_data(text: str) -> None:
    """In UTF-8, as in a file: the system's code page may be unable to spell a label."""
    click.echo(text.encode(), nl=False)


def _check_out(out: Path) -> None:
    header = rb'prediction(,p\([^,\r\n]*\)|,"p\(([^"]|"")*\)")*\r?\n'
    check_output(out, "table of predictions", lambda path: starts_with(path, header))
