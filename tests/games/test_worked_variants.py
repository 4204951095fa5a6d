import random

import pytest

import workbench as wb
from tests.games.worked_variants import GAMES, blocks, variants
from workbench.bots.arena import Arena
from workbench.engine.match import StartPosition


@pytest.mark.parametrize("name", GAMES)
def test_a_page_has_a_new_move_a_replaced_rule_and_a_new_secret(name):
    moved, replaced, secret = variants(name)
    assert len(moved.kinds) == len(moved.base.kinds) + 1
    assert set(replaced.code_changes) < set(replaced.base.functions)
    assert "secret=True" in secret.python()
    for block in blocks(name):
        assert len([line for line in block.splitlines() if line]) <= 15


@pytest.mark.parametrize("name", GAMES)
def test_each_worked_variant_plays_on_a_board(name, monkeypatch):
    monkeypatch.setattr("workbench.bots.compiling.is_ready", lambda *_: True)  # people alone play
    for variant in variants(name):
        match, dice = wb.Match(variant, seed=1), random.Random(1)
        while not match.over and len(match.history) < 40:
            match.play(dice.choice(match.moves()))
        board = wb.play(match, ["human"] * variant.seats)
        assert board.match.history == match.history
        assert match.scene(match.player).moves() <= set(match.moves())
        board.close()


def test_a_part_that_is_a_record_names_itself():
    match = wb.Match(variants("decoys")[0])
    for move in ("A is the Spy", "number 1", "U is the Spy", "number 2"):
        match.play(move)
    match.play(match.moves()[0])
    assert {"A joins B", "B joins A"} <= set(match.moves())


def test_an_added_secret_is_imagined_as_any_of_its_values():
    wiretaps = variants("decoys")[2]
    match = wb.Match(wiretaps)
    for move in ("A is the Spy", "number 1", "U is the Spy", "number 2", "suspect 3"):
        match.play(move)
    assert match.view(1)["guess"] == [0, 0]
    start = StartPosition(match, seen_by=1)
    worlds = (wb.Match(wiretaps)._begin(wiretaps, seed, 0, start) for seed in range(30))
    assert {tuple(world.view(0)["guess"]) for world in worlds} == {(n, 0) for n in range(4)}
    with pytest.raises(wb.BadInput, match="values= lists up to 256"):
        wb.state_field(0, 2, secret=True, values=range(10**12))


def offer_an_odd_move(s, rules, moves):
    moves.offer(99, 99, 99)


def do_nothing(s, rules, move, dice):
    pass


@pytest.mark.parametrize("name", [name for name in wb.games() if wb.game(name).scripts])
def test_a_script_passes_over_a_move_that_it_does_not_know(name):
    odd = wb.game(name).variant(odd=wb.new_move(offer_an_odd_move, do_nothing))
    arena = Arena(odd, odd.scripts[-1], 1, compiled=False)
    arena.context.max_moves, arena.context.may_stall = 60, True
    arena.outcomes(0, 1)
    assert odd.kinds.index("odd") not in {move.kind for move in arena.last_moves()}
