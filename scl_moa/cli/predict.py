"""`scl-moa predict`."""

import json
import os
import re
from pathlib import Path
from typing import Any

import click

from scl_moa.arguments import arguments_of
from scl_moa.cli.checks import check_files
from scl_moa.cli.console import chatter_to_stderr, starting
from scl_moa.cli.options import concept_option, file_options, proba_option
from scl_moa.errors import InputError
from scl_moa.files import check_output, inert, note_input, replacing, starts_with, writing_to
from scl_moa.jvm.java import tuned

# On so small a file, Java's optimising compiler would cost more time than it saves.
_FEW_BYTES = 50_000
_BRIEF_JVM = "-XX:TieredStopAtLevel=1"


@click.command()
@click.argument("model")
@click.argument("file")
@click.option("--id", "id_column", metavar="COL", help="Copy it to the output, before each label.")
@proba_option
@concept_option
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
    id_column: str | None,
    proba: bool,
    learn: str | None,
    out: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Print a label for each row of FILE, or an empty line where the learner abstains.

    FILE may be - for standard input. MODEL is a file from `scl-moa evaluate --save`, and stays as
    it is. It holds a pickle, so use only one you trust.
    """
    if out:
        note_input(model)
        note_input(file)
        _check_out(out, id_column)
    check_files([file, *filter(None, [learn])], options)
    if not learn and os.path.isfile(file) and os.path.getsize(file) < _FEW_BYTES:
        os.environ.update(tuned(_BRIEF_JVM))
    with chatter_to_stderr():
        with starting():
            import pandas as pd

            from scl_moa.models.model import labels_and_shares, load_model
            from scl_moa.report.tables import as_csv

            loaded = load_model(model)
        ids = None if id_column is None else _ids(file, id_column, options)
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
        if id_column is not None:
            if id_column in table:
                raise InputError(f"The output has a column {id_column!r} of its own. Rename yours.")
            table.insert(0, inert(id_column), pd.Series(ids, dtype=object))
        if abstained := labels.isna().sum():
            click.echo(f"The learner abstained on {abstained:,} of {len(labels):,} rows.", err=True)
    if out:
        _check_out(out, id_column)  # FILE may have been a folder or a pattern
        with writing_to(out), replacing(out) as written:
            written.write(as_csv(table))
        click.echo(f"Wrote {len(table):,} rows to {out}", err=True)
    if as_json:
        answer = ({} if ids is None else {"ids": ids}) | {"predictions": labels.tolist()}
        if proba:
            rows = shares.astype(object).where(shares.notna(), None).to_numpy().tolist()
            answer |= {"labels": list(loaded.labels), "probabilities": rows}
        click.echo(json.dumps(answer, default=str))
    elif (proba or ids is not None) and not out:
        _print_data(table.map(inert).to_csv(index=False, lineterminator="\n"))
    elif not out:
        _print_data("".join("\n" if label is None else f"{label}\n" for label in labels))


def _ids(file: str, column: str, options: dict[str, Any]) -> list[str | None]:
    """As text, so that 007 stays that."""
    from scl_moa.data.cells import spelled
    from scl_moa.data.readers.opening import open_tables
    from scl_moa.data.readers.options import FileOptions

    ids: list[str | None] = []
    for table in open_tables(file, FileOptions(**arguments_of(FileOptions, options))):
        position = table.index(column, "from --id")
        for chunk in table.chunks():
            ids += (
                None if id is None else spelled(id) for id in chunk.column(position).to_pylist()
            )
    return ids


def _print_data(text: str) -> None:
    """In UTF-8, as in a file: the system's code page may be unable to spell a label."""
    click.echo(text.encode(), nl=False)


def _check_out(out: Path, id_column: str | None) -> None:
    name = re.escape(inert(id_column or "").replace('"', '""').encode(errors="replace"))
    header = rb'("?%b"?,)?' % name if id_column else b""
    header += rb'prediction(,p\([^,\r\n]*\)|,"p\(([^"]|"")*\)")*\r?\n'
    check_output(out, "table of predictions", lambda path: starts_with(path, header))
