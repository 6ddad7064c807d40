"""The program: its commands, and how it ends on an error."""

import logging
import signal
import sys

import typer

from warpspot.cli import boards, models, papers
from warpspot.cli.commands import with_flags
from warpspot.cli.output import TERMINAL
from warpspot.errors import WarpspotError
from warpspot.progress import report_to

app = typer.Typer(
    help="Turn a few accelerometer recordings into gesture-recognition firmware.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,  # rich would double the time that --help takes
    pretty_exceptions_enable=False,
)
app.add_typer(models.commands)
app.add_typer(boards.commands)
app.add_typer(papers.commands, name="reproduce", help="Print a paper's table beside our own run of it.")


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as after Ctrl-C
    logging.getLogger("warpspot").addHandler(TERMINAL)
    report_to(TERMINAL.draw if sys.stderr.isatty() else None)
    try:
        app(prog_name="warpspot")
    except WarpspotError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))


def _fail(message: str) -> None:
    TERMINAL.clear()
    typer.echo(f"error: {with_flags(message)}", err=True)
    sys.exit(2)
