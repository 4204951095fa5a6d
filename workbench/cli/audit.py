"""`workbench audit`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from workbench.cli import options
from workbench.cli.exits import FAILED, INTERRUPTED
from workbench.engine.errors import BadInput
from workbench.engine.storage.files import (
    SEAL_COMMENT,
    check_replaceable,
    first_free,
    same_export,
    save,
)

if TYPE_CHECKING:
    from workbench.study.audit.report import Audit

_TO_FIT = "to fit a minute"
_ANY_AUDIT = same_export("an audit", "<title>An (unfinished )?audit of ")
_UNFINISHED_AUDIT = same_export("an unfinished audit", "<title>An unfinished audit of ")


def audit(
    game: options.GameName,
    preset: options.Preset = None,
    rules: options.RulesFile = None,
    settings: options.Settings = None,
    map_file: options.MapFile = None,
    cards_file: options.CardsFile = None,
    bots: Annotated[
        str | None,
        typer.Option(
            metavar="A,B", help="Who plays.", show_default=f"learned, or a search {_TO_FIT}"
        ),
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
    overwrite: options.Overwrite = False,
) -> None:
    """Check a game's design: balance, length, decisions, drama, luck, and what is never used."""
    variant = options.chosen_game(game, preset, rules, settings, map_file, cards_file)
    if out is not None and (out.suffix.lower() not in (".html", ".htm") or out.is_dir()):
        raise BadInput(f"--out takes the name of an .html file, not {out}.")
    if out is not None:
        check_replaceable(out, _ANY_AUDIT, overwrite)

    from workbench.study.audit import report

    found = report.audit(variant, bots, games, seed, workers=workers, scheduler=scheduler)
    print(json.dumps(found.to_dict(), indent=2) if as_json else found, flush=True)
    if out is not None:
        _write(found, out, overwrite)
    if not found.complete:
        raise typer.Exit(INTERRUPTED)
    if strict and found.problems:
        raise typer.Exit(FAILED)


def _write(found: "Audit", path: Path, overwrite: bool) -> None:
    from workbench.scenario.templating import render
    from workbench.ui.pages.static_html import page_head
    from workbench.ui.pages.study_html import example_inline, study_html

    page = render(
        "study.html",
        title=f"An {'' if found.complete else 'unfinished '}audit of {found.game.title}",
        head=page_head(),
        study=study_html(found, example_inline),
    )
    if not (found.complete or overwrite):
        path = first_free(path.with_suffix(""), path.suffix, _UNFINISHED_AUDIT)
        print(f"The unfinished audit is in {path}.", file=sys.stderr)
    save(path, page + SEAL_COMMENT, _ANY_AUDIT, overwrite)
