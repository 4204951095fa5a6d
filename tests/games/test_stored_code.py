"""Files of every format version are still matched with the user's code that wrote them."""

import sys

import pytest

import workbench as wb
from tests.paths import STORED
from workbench import classroom
from workbench.study.classroom import hand_in_file

VERSIONS = sorted(STORED.glob("code-v*"))
if sys.version_info[:2] != (3, 11):  # version 1 knew `stride` by the bytecode of its own Python
    del VERSIONS[0]


def offer_a_pass(s, rules, moves):
    if s.length == rules.when:
        moves.offer()


def let_it_pass(s, rules, move, dice):
    s.player = 1 - s.player


def games():
    own = wb.game(STORED / "code-v1" / "race.py")
    added = wb.game("tic-tac-toe").variant(
        "added",
        when=wb.rule(1, "When.", low=0, high=5),
        wait=wb.new_move(offer_a_pass, let_it_pass),
    )
    return {
        "own": own,
        "replaced": own.variant("replaced", stride=lambda f, seat: f),
        "added": added,
    }


@pytest.mark.parametrize("folder", VERSIONS, ids=lambda folder: folder.name)
@pytest.mark.parametrize("name", ["own", "replaced", "added"])
def test_results_rules_and_replays_open_with_their_game(folder, name):
    game = games()[name]
    results = wb.Results.load(folder / f"{name}.csv", game)
    assert wb.Match.load(folder / f"{name}.json", game) == results.replay(0)
    assert game.with_rules(folder / f"{name}.toml").name == game.name
    with pytest.raises(wb.BadInput, match="the game given has rules"):
        wb.Results.load(folder / f"{name}.csv", games()["own"].variant(stride=lambda f, seat: 2))


@pytest.mark.parametrize("folder", VERSIONS, ids=lambda folder: folder.name)
def test_playtests_and_hand_ins_open(folder):
    playtests = classroom.load_playtests(folder / "playtests", games=list(games().values()))
    assert (len(playtests.table), playtests.problems) == (3, {})
    work = hand_in_file.read(folder / "hand-in.toml")
    assert hand_in_file.build(work, "work", []) == games()["added"]
