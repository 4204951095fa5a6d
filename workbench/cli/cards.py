"""`workbench cards` and `workbench deck`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from workbench.cli import options
from workbench.cli.exits import FAILED, INTERRUPTED


def cards(
    game: options.GameName,
    preset: options.Preset = None,
    rules: options.RulesFile = None,
    settings: options.Settings = None,
    map_file: options.MapFile = None,
    cards_file: options.CardsFile = None,
    bots: Annotated[str, typer.Option(metavar="A,B", help="Who plays.")] = "learned",
    games: Annotated[int, typer.Option(help="Games in each experiment.")] = 2_000,
    of: Annotated[
        str | None, typer.Option(metavar="KIND", help="Judge the moves of this kind, not cards.")
    ] = None,
    seed: options.Seed = 0,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit with 1 unless every card is sound.")
    ] = False,
) -> None:
    """Find which cards are too strong or never worth it, and what they should cost."""
    variant = options.chosen_game(game, preset, rules, settings, map_file, cards_file)

    from workbench.study.cards.report import card_report

    found = card_report(variant, bots, games, seed, of=of, workers=workers, scheduler=scheduler)
    print(json.dumps(found.to_dict(), indent=2) if as_json else found, flush=True)
    if not found.complete:
        raise typer.Exit(INTERRUPTED)
    if strict and (found.too_strong or found.never_worth_it):
        raise typer.Exit(FAILED)


def deck(
    game: options.GameName,
    preset: options.Preset = None,
    rules: options.RulesFile = None,
    settings: options.Settings = None,
    cards_file: options.CardsFile = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A .pdf or .html; or .json, for Tabletop Simulator."),
    ] = None,
    size: Annotated[str, typer.Option(help="poker, bridge or mini.")] = "poker",
    paper: Annotated[str, typer.Option(help="A4 or Letter.")] = "A4",
    bleed: Annotated[float, typer.Option(help="Millimetres of colour past the cut lines.")] = 0,
    backs: Annotated[bool, typer.Option("--backs", help="Follow each page with backs.")] = False,
    back: Annotated[
        Path | None, typer.Option(metavar="PICTURE", help="As --backs, with this picture.")
    ] = None,
    since: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Only what differs from this sheet or rules file."),
    ] = None,
    url: Annotated[str, typer.Option(help="Where Tabletop Simulator will find the pictures.")] = "",
    overwrite: options.Overwrite = False,
) -> None:
    """Print a game's cards, or export them to Tabletop Simulator."""
    variant, earlier = options.chosen_game(game, preset, rules, settings, None, cards_file), None
    if since is not None:
        is_rules = since.suffix.lower() in (".toml", ".json")
        earlier = variant.with_rules(since) if is_rules else variant.with_cards(since)

    from workbench.ui.cards.paper import copies_to_print, print_cards

    path = print_cards(
        variant,
        out,
        size=size,
        paper=paper,
        bleed=bleed,
        backs=back or backs,
        since=earlier,
        url=url,
        overwrite=overwrite,
    )
    print(f"{path} has {sum(copies_to_print(variant, earlier).values()):,} cards.")
