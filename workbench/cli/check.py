"""`workbench check`."""

import typer

from workbench.cli import options
from workbench.cli.exits import FAILED


def check(
    game: options.GameName,
    preset: options.Preset = None,
    rules: options.RulesFile = None,
    settings: options.Settings = None,
    map_file: options.MapFile = None,
    cards_file: options.CardsFile = None,
) -> None:
    """Test that a game is soundly written: it ends, repeats by seed and keeps its secrets."""
    variant = options.chosen_game(game, preset, rules, settings, map_file, cards_file)

    from workbench.study.check import report as conformance

    report = conformance.check(variant)
    print(report)
    if not report.passed:
        raise typer.Exit(FAILED)
