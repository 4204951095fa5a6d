"""The goblins' speed, and how well each bot plays them: python benchmarks/goblins.py"""

from timing import moves_a_second

import workbench as wb

GAMES, SEARCH_GAMES = 4_000, 100
TARGET_RATIO = 50


def speeds(game: wb.Game) -> None:
    for bot in ("random", "balanced"):
        slow, fast = (moves_a_second(game, bot, compiled=each) for each in (False, True))
        verdict = "met" if fast / slow >= TARGET_RATIO else "MISSED"
        print(
            f"{game.name}, {bot}: {fast:,.0f} moves a second, {fast / slow:.0f} times interpreted "
            f"(target {TARGET_RATIO}: {verdict})",
            flush=True,
        )


def strength(game: wb.Game, bot: str, games: int) -> None:
    results = wb.simulate(game, bot, games, seed=1, progress=False)
    median = results.table.length.median()
    print(f"{game.name}, {bot}: the tribe wins {results.win_rate(0)}, median {median:g} cycles")


if __name__ == "__main__":
    base = wb.game("goblins")
    solo, *others = (base.preset(mode) for mode in ("solo", "two-player", "group"))
    for game in (solo, *others):
        speeds(game)
    for bot in solo.bots:
        strength(solo, bot, SEARCH_GAMES if bot == "search" else GAMES)
    for game in others:
        strength(game, "balanced", GAMES)
