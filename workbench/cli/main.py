"""The list of commands, and how their errors reach the user.

Commands import what they need when they run, so that `--help` and a mistyped option are quick.
"""

import io
import sys
import warnings
from typing import Annotated

import typer

from workbench.cli import (
    app as serving,
    audit,
    breaking,
    cards,
    check,
    compare,
    hosting,
    importing,
    lab,
    manual,
    new,
    printing,
    scenario,
    simulate,
    train,
)
from workbench.cli.exits import BAD_INPUT, complain
from workbench.engine.errors import FileTaken, WorkbenchError
from workbench.engine.version import VERSION
from workbench.study.running import waits

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command(context_settings=lab.PASS_OPTIONS_ON)(lab.lab)
app.command()(manual.manual)
app.command()(new.new)
app.command()(simulate.simulate)
app.command()(compare.compare)
app.command()(train.train)
app.command()(audit.audit)
app.command()(breaking.exploit)
app.command()(breaking.strategies)
app.command()(breaking.solve)
app.command()(cards.cards)
app.command()(check.check)
app.command()(hosting.host)
app.command("class")(hosting.teach)
app.command()(serving.app)
app.command("print")(printing.print_and_play)
app.command()(cards.deck)
app.command("import")(importing.import_games)
app.add_typer(scenario.app, name="scenario")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"Workbench {VERSION}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option(
            "--version", help="Print the version.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    """Design tabletop games: change a rule, play it, measure it, keep it as a scenario."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # not every console can print an arrow
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    if sys.stderr.isatty():
        waits.in_terminal()
    try:
        app(prog_name="workbench")
    except FileTaken as error:
        complain(f"{error.problem} Choose another name, or add --overwrite to replace it.")
        sys.exit(BAD_INPUT)
    except WorkbenchError as error:
        complain(str(error))
        sys.exit(BAD_INPUT)
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}." if error.filename else str(error))
        sys.exit(BAD_INPUT)
