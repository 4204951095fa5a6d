"""`workbench solve`, `workbench exploit` and `workbench strategies`."""

import json
from typing import Annotated, Any

import typer

from workbench.cli import options
from workbench.cli.exits import FAILED, INTERRUPTED

_EFFORT = "How long a bot trains: 1 is two million decisions."
AsJson = Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")]


def _print(found: Any, as_json: bool) -> None:
    print(json.dumps(found.to_dict(), indent=2) if as_json else found, flush=True)
    if not found.complete:
        raise typer.Exit(INTERRUPTED)


def solve(
    game: options.GameName,
    preset: options.Preset = None,
    rules: options.RulesFile = None,
    settings: options.Settings = None,
    map_file: options.MapFile = None,
    cards_file: options.CardsFile = None,
    gap: Annotated[
        float, typer.Option(help="With secrets: the most that a best reply may still gain.")
    ] = 1e-4,
    memory: Annotated[
        int, typer.Option(metavar="MB", help="The most memory for positions.")
    ] = 1_000,
    as_json: AsJson = False,
) -> None:
    """Work out perfect play in a small game, and what each seat can expect."""
    variant = options.chosen_game(game, preset, rules, settings, map_file, cards_file)

    from workbench.study.solving import report

    _print(report.solve(variant, gap=gap, memory=memory), as_json)


def exploit(
    game: options.GameName,
    preset: options.Preset = None,
    rules: options.RulesFile = None,
    settings: options.Settings = None,
    map_file: options.MapFile = None,
    cards_file: options.CardsFile = None,
    against: Annotated[
        str, typer.Option(metavar="BOT", help="A name, or a .bot file.")
    ] = "learned",
    games: Annotated[int, typer.Option(help="Fresh games that measure the reply.")] = 2_000,
    effort: Annotated[
        float | None, typer.Option(help=_EFFORT, show_default="1, or 0.1 against a search")
    ] = None,
    seed: options.Seed = 0,
    workers: options.Workers = None,
    as_json: AsJson = False,
) -> None:
    """Train a best reply to a bot, and say what it does differently."""
    variant = options.chosen_game(game, preset, rules, settings, map_file, cards_file)

    from workbench.study.breaking import exploit as study

    _print(study.exploit(variant, against, games, seed, effort=effort, workers=workers), as_json)


def strategies(
    game: options.GameName,
    preset: options.Preset = None,
    rules: options.RulesFile = None,
    settings: options.Settings = None,
    map_file: options.MapFile = None,
    cards_file: options.CardsFile = None,
    rounds: Annotated[int, typer.Option(help="How many replies join the league.")] = 3,
    games: Annotated[int, typer.Option(help="Games for each pair of plans.")] = 1_000,
    effort: Annotated[float, typer.Option(help=_EFFORT)] = 0.25,
    seed: options.Seed = 0,
    workers: options.Workers = None,
    as_json: AsJson = False,
    strict: Annotated[bool, typer.Option("--strict", help="Exit with 1 if it is broken.")] = False,
) -> None:
    """Try to break a game: look for a dominant strategy or a stall, and say what is viable."""
    variant = options.chosen_game(game, preset, rules, settings, map_file, cards_file)

    from workbench.study.breaking import strategies as study

    found = study.strategies(variant, rounds, games, seed, effort=effort, workers=workers)
    _print(found, as_json)
    if strict and found.is_broken:
        raise typer.Exit(FAILED)
