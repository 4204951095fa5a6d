"""What users stored with a release opens in every later one."""

import hashlib
import json
from pathlib import Path

import pytest

import workbench as wb
from tests.paths import STORED
from workbench.bots.arena import Arena
from workbench.games.subversion import maps

REPLAYS = sorted(STORED.glob("replays-v*/*.json"))
# Rules and replays give a shipped map by name. To improve one, ship it under a new name.
SHIPPED_MAPS = {
    "crossfire": "96b3343943",
    "duel": "d97fba42d3",
    "example": "0e1d0aab84",
    "ladder": "b3aa60aff4",
    "mainframe": "036e6f2885",
    "quadrants": "340871940c",
    "triad": "da7532dfe2",
    "wheel": "8b1e7d7a97",
}


@pytest.mark.parametrize("path", REPLAYS, ids=lambda path: path.stem)
def test_a_stored_replay_plays_to_its_last_move(path):
    stored = json.loads(path.read_text(encoding="utf-8"))
    assert wb.Match.load(path).history == [step["move"] for step in stored["moves"]]


def test_every_game_has_a_stored_replay():
    assert {json.loads(path.read_bytes())["game"] for path in REPLAYS} == set(wb.games())


@pytest.mark.parametrize("name", SHIPPED_MAPS)
def test_a_shipped_map_never_changes(name):
    content = json.loads((Path(maps.__file__).parent / "shipped" / f"{name}.json").read_bytes())
    digest = hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
    assert digest.startswith(SHIPPED_MAPS[name])


def test_stored_goblin_tables_open_and_play():
    game = wb.game("goblins").with_map(STORED / "goblin-tables-v1.toml")
    assert Arena(game, "balanced", 1, compiled=False).replay(0).over


def test_stored_results_open_whether_or_not_the_bots_still_play_their_games():
    folder = STORED
    same, changed = (
        wb.Results.load(folder / f"results-v1-{n}.csv") for n in ("decoys", "connect-four")
    )
    assert [same.replay(index).length for index in range(3)] == list(same.table.length)
    assert changed.games == 3
    with pytest.raises(wb.BadInput, match="The saved figures still stand"):
        changed.replay(0)
