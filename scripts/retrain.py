"""Make the shipped bots again, from nothing: python scripts/retrain.py [GAME ...]"""

import sys
from pathlib import Path

import workbench as wb

EFFORTS = {
    "decoys": (30, 0),
    "resistance": (4, 0),
    "herotable": (14, 12),
    "subversion": (0, 16),
    "goblins": (8, 0),
    "bazaar": (2, 0),
}
"""On the standard rules alone, and then with `variants` too."""
PRESETS = {
    "herotable": ["full", "balanced", "duel", "ambush", "hill-fort", "relief"],
    "subversion": ["example", "tuned", "three-players", "four-players", "hex-hand", "rpg-hack"],
}


def variants(game: wb.Game) -> list[wb.Game]:
    """What it also learns, so that it starts well on other maps and with other seats."""
    found = [game.preset(name) for name in PRESETS[game.name]]
    if game.name == "subversion":
        found += [game.preset("random-board").variant(board_seed=seed) for seed in range(101, 105)]
    return found


for name in sys.argv[1:] or EFFORTS:
    game, (alone, together) = wb.game(name), EFFORTS[name]
    bot = wb.train(game, alone, start="nothing") if alone else "nothing"
    if together:
        bot = wb.train(game, together, start=bot, also=variants(game))
    print(bot.name, "is in", bot.save(Path(wb.games.__file__).parent / name / "learned.bot"))
