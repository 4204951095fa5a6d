"""Make the shipped bots again, from nothing: python scripts/retrain.py [GAME ...]"""

import sys
from pathlib import Path

import workbench as wb

EFFORTS = {
    "decoys": 30,
    "resistance": 4,
    "herotable": 14,
    "subversion": 14,
    "goblins": 8,
    "bazaar": 2,
}

for name in sys.argv[1:] or EFFORTS:
    bot = wb.train(wb.game(name), EFFORTS[name], start="nothing")
    print(bot.name, "is in", bot.save(Path(wb.games.__file__).parent / name / "learned.bot"))
