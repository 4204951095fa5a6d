"""Frozen replays: games of every preset, with what each seat could do and see along the way.

`python -m tests.games.freezing GAME...` adds the games of each preset that has none. They are never
written again: where a change of rules or of state alters them, the test migrates what it expects.
"""

import json
import lzma
import sys
import tempfile
from pathlib import Path

import workbench as wb
from tests.paths import STORED
from workbench.bots.arena import Arena

FOLDER = STORED / "frozen-v1"
GAMES_OF_A_PRESET, GAMES_OF_A_SMALL_GAME, VIEWS, RANDOM_MOVES = 6, 12, 4, 100


def legal_moves(match):
    return [match.at(step).moves() for step in range(len(match.history) + 1)]


def views(match, step):
    """Each seat's view and then a spectator's, with how many lines each has in its log."""
    position, seats = match.at(step), [*range(match.game.seats), None]
    return [[position.view(seat), len(position.log(seat))] for seat in seats]


def frozen(game, number):
    scripts = game.scripts or ["random"]
    bot = "random" if number % 3 == 2 else scripts[-1 - number % len(scripts)]
    match = Arena(game, bot, 2026, compiled=False).replay(number)
    if bot == "random" and game.scripts:  # it reaches odd corners, but takes long to end
        match = match.at(min(len(match.history), RANDOM_MOVES))
    with tempfile.TemporaryDirectory() as folder:
        replay = json.loads(match.save(Path(folder, "replay.json")).read_bytes())
    steps = sorted({len(match.history) * part // VIEWS for part in range(VIEWS + 1)})
    return {
        "replay": replay,
        "legal": legal_moves(match),
        "views": {step: views(match, step) for step in steps},
    }


def read(name):
    return json.loads(lzma.decompress((FOLDER / f"{name}.json.xz").read_bytes()))


if __name__ == "__main__":
    for name in sys.argv[1:]:
        base = wb.game(name)
        count = GAMES_OF_A_PRESET if base.presets else GAMES_OF_A_SMALL_GAME
        variants = [base, *map(base.preset, base.presets)]
        path = FOLDER / f"{name}.json.xz"
        games = read(name) if path.exists() else {}
        for each in variants:
            if each.name not in games:
                games[each.name] = [frozen(each, number) for number in range(count)]
        path.write_bytes(lzma.compress(json.dumps(games).encode(), preset=9 | lzma.PRESET_EXTREME))
