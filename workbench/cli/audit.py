"""`workbench audit`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from workbench.cli import options
from workbench.cli.exits import FAILED, INTERRUPTED
from workbench.engine.errors import BadInput

if TYPE_CHECKING:
    from workbench.study.audit.report import Audit

_TO_FIT = "to fit a minute"


def audit(
    game: options.GameName,
    preset: options.Preset = None,
    rules: options.RulesFile = None,
    settings: options.Settings = None,
    map_file: options.MapFile = None,
    bots: Annotated[
        str | None,
        typer.Option(metavar="A,B", help="Who plays.", show_default=f"a search {_TO_FIT}"),
    ] = None,
    games: Annotated[
        int | None, typer.Option(help="How many games to survey.", show_default=_TO_FIT)
    ] = None,
    seed: options.Seed = 0,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write an .html page with charts and example games."),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit with 1 if it finds a problem.")
    ] = False,
) -> None:
    """Check a game's design: balance, length, decisions, drama, luck, and what is never used."""
    variant = options.chosen_game(game, preset, rules, settings, map_file)
    if out is not None and (out.suffix.lower() not in (".html", ".htm") or out.is_dir()):
        raise BadInput(f"--out takes the name of an .html file, not {out}.")

    from workbench.study.audit import report

    found = report.audit(variant, bots, games, seed, workers=workers, scheduler=scheduler)
    print(json.dumps(found.to_dict(), indent=2) if as_json else found, flush=True)
    if out is not None:
        _write(found, out)
    if not found.complete:
        raise typer.Exit(INTERRUPTED)
    if strict and found.problems:
        raise typer.Exit(FAILED)


def _write(found: "Audit", path: Path) -> None:
    from workbench.engine.files import write_atomically
    from workbench.engine.version import VERSION
    from workbench.scenario.templating import render
    from workbench.ui.static_html import page_head
    from workbench.ui.study_html import example_inline, study_html

    page = render(
        "study.html",
        title=f"An audit of {found.game.title}",
        version=VERSION,
        head=page_head(charts=False),
        study=study_html(found, example_inline),
    )
    write_atomically(path, page)
