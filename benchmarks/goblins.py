"""The goblins' speed, and how well each bot plays them: python benchmarks/goblins.py"""

from timing import moves_a_second

import workbench as wb

GAMES = 4_000


def speeds(game: wb.Game) -> None:
    for bot in ("random", "balanced"):
        slow, fast = (moves_a_second(game, bot, compiled=each) for each in (False, True))
        print(
            f"{game.name}, {bot}: {fast:,.0f} moves a second, {fast / slow:.0f} times interpreted",
            flush=True,
        )


def strength(game: wb.Game, bot: str) -> None:
    results = wb.simulate(game, bot, GAMES, seed=1, progress=False)
    median = results.table.length.median()
    print(f"{game.name}, {bot}: the tribe wins {results.win_rate(0)}, median {median:g} cycles")


if __name__ == "__main__":
    base = wb.game("goblins")
    solo, *others = (base.preset(mode) for mode in ("solo", "two-player", "group"))
    for game in (solo, *others):
        speeds(game)
    for bot in ("random", *solo.scripts, "learned"):
        strength(solo, bot)
    for game in others:
        strength(game, "balanced")
