"""`scl-moa embed`."""

import sys
from pathlib import Path

import click

from scl_moa import defaults
from scl_moa.cli.console import chatter_to_stderr
from scl_moa.errors import InputError
from scl_moa.files import check_output, replacing, writing_to


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The .npz file to write.",
)
@click.option(
    "--dimensions",
    default=defaults.DIMENSIONS,
    type=click.IntRange(min=1),
    help="Features per image.",
)
@click.option(
    "--seed", default=defaults.SEED, type=click.IntRange(0, 2**31 - 1), help="UMAP's seed."
)
def embed(folder: Path, out: Path, dimensions: int, seed: int) -> None:
    """Turn images into UMAP features.

    FOLDER holds the four IDX files of MNIST, or of a data set laid out like it. UMAP is fitted
    on the training images alone, which takes minutes for MNIST.
    """
    from scl_moa.data.features import embedding

    check_output(out, "file of features", _holds_features)
    with chatter_to_stderr():
        features = embedding.embed(folder, dimensions, seed, verbose=sys.stderr.isatty())
    with writing_to(out), replacing(out) as file:
        features.write(file)
    click.echo(f"Wrote {out}", err=True)


def _holds_features(path: Path) -> bool:
    from scl_moa.data.features.embedding import load_embedding

    try:
        load_embedding(path)
    except InputError:
        return False
    return True
