"""The `scl-moa` command. Commands import what they need when they run, so help needs no Java."""

import io
import os
import sys
from typing import Any

import click

from scl_moa.arguments import spelled_as
from scl_moa.cli.doctor import doctor
from scl_moa.cli.embed import embed
from scl_moa.cli.evaluate import evaluate
from scl_moa.cli.learn import learn
from scl_moa.cli.listing import listing
from scl_moa.cli.moa import gui, moa
from scl_moa.cli.predict import predict
from scl_moa.cli.reproduce import reproduce
from scl_moa.cli.run import run
from scl_moa.cli.study import study
from scl_moa.errors import InputError, JavaError
from scl_moa.files import DISK_FULL, noting_inputs
from scl_moa.version import __version__


class _Mistake(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (InputError, JavaError) as error:
            raise _Mistake(str(error)) from None
        except OSError as error:
            if error.errno not in DISK_FULL:
                raise
            raise _Mistake(f"Cannot write the output: {error.strerror}. Make room.") from None
        except KeyboardInterrupt:
            click.echo("\nInterrupted. A folder for results keeps the runs that ended.", err=True)
            ctx.exit(130)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True}
)
@click.version_option(__version__)
@click.pass_context
def main(context: click.Context) -> None:
    """Streaming continual learning: how fast a model adapts, and how much it forgets."""
    sys.path.append(os.getcwd())  # so that a spec finds the user's own modules
    if isinstance(sys.stdout, io.TextIOWrapper):  # whose code page may lack a letter
        sys.stdout.reconfigure(errors="backslashreplace")
    command = main.commands[context.invoked_subcommand or ""]
    flags = {p.name: p.opts[0] for p in command.params if p.name and isinstance(p, click.Option)}
    context.with_resource(spelled_as(flags))
    context.with_resource(noting_inputs())


for command in (evaluate, predict, learn, run, reproduce, study, gui, moa, listing, embed, doctor):
    main.add_command(command)
