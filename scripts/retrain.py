"""Make the shipped bots again, from nothing: python scripts/retrain.py [GAME ...]"""

import sys
from pathlib import Path

import workbench as wb

EFFORTS = {
    "decoys": 80,
    "resistance": 8,
    "herotable": 16,
    "subversion": 16,
    "goblins": 8,
    "bazaar": 2,
}
PRESETS = {
    "decoys": ["fast", "tinker-tailor"],
    "herotable": ["full", "balanced", "duel", "ambush", "hill-fort", "relief"],
    "subversion": ["example", "tuned", "three-players", "four-players", "hex-hand", "rpg-hack"],
}


def variants(game: wb.Game) -> list[wb.Game]:
    """What it also learns, so that it starts well on other maps and with other seats."""
    found = [game.preset(name) for name in PRESETS.get(game.name, ())]
    if game.name == "decoys":
        found += [game, game]  # bluff needs most of the training
    if game.name == "subversion":
        found += [game.preset("random-board").variant(board_seed=seed) for seed in range(101, 105)]
    if game.name == "resistance":
        found += [game.variant(players=players) for players in range(6, 11)]
    return found


if __name__ == "__main__":
    for name in sys.argv[1:] or EFFORTS:
        game = wb.game(name)
        bot = wb.train(game, EFFORTS[name], start="nothing", also=variants(game))
        path = Path(wb.games.__file__).parent / name / "learned.bot"
        print(bot.name, "is in", bot.save(path))
