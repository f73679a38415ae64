"""`scl-moa run`."""

import io
import os
import sys
import warnings
from pathlib import Path
from typing import Any

import click

from scl_moa.cli.console import changing, chatter_to_stderr
from scl_moa.cli.options import concept_option, model_to_change, proba_option
from scl_moa.errors import ScoreWarning
from scl_moa.jvm.java import tuned

# A small heap is soon all in use, after which the memory of a long run stays level.
_STEADY_JVM = "-Xms128m -Xmn64m"


@click.command()
@model_to_change
@click.option("--id", "id_key", default="id", metavar="KEY", help="The key of a row's id.")
@proba_option
@concept_option
@click.option(
    "--save-every",
    default="1min",
    metavar="LENGTH",
    help="Save MODEL after so many lines, or so much time.",
)
def run(model: Path, id_key: str, proba: bool, concept: str | None, save_every: str) -> None:
    """Answer JSON Lines from standard input, each at once, and learn from their labels.

    \b
    {"id": 7, "hour": 18}    is predicted, and waits for its label.
    {"id": 7, "late": true}  is its label, if the model's target is "late".

    MODEL is also saved at the end of the input, and on SIGTERM. It holds a pickle, so use only one
    you trust.
    """
    # Buffers of their own, since Python cannot end while a thread is blocked in those of sys.
    raw: Any = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
    source = io.BufferedReader(raw)
    sink = io.FileIO(os.dup(1), "w")
    os.environ.update(tuned(_STEADY_JVM))
    with changing(model), chatter_to_stderr():
        from scl_moa.data.spans import Span

        every = Span.of(save_every, "save_every")

        from scl_moa.cli.lines import Responder
        from scl_moa.cli.pipe import Pipe
        from scl_moa.models import load_model

        warnings.simplefilter("always", ScoreWarning)  # or Python would keep every text for good
        loaded = load_model(model)
        Pipe(loaded, model, Responder(loaded, id_key, proba, concept), every).serve(source, sink)
