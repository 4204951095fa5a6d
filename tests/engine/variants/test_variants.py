import pickle

import pytest

import workbench as wb
from tests.toys import coins, played
from workbench.bots.arena import Arena
from workbench.bots.compiling import prepare
from workbench.engine.native.machine_code import assembled

DECOYS = wb.game("decoys")
OPENING = ("C is the Spy", "number 1", "U is the Spy", "number 2")
REACH = 4


def can_attack(s, rules, spy, target):
    return abs(spy.x - target.x) + abs(spy.y - target.y) <= REACH


def offer_bank(s, rules, moves):
    if s.hidden == 2:
        moves.offer(rules.stake)


def bank(s, rules, move, dice):
    s.banked[s.player] += move.a
    s.banks += 1
    if s.banked[s.player] >= rules.goal:
        s.win(s.player)
    s.player = 1 - s.player


def banking(base):
    return base.variant(
        "banking",
        stake=wb.rule(4, "Points put by.", low=1, high=9),
        banked=wb.state_field(0, 2, secret=True),
        banks=wb.state_field(0),
        bank=wb.new_move(offer_bank, bank),
    )


def test_a_variant_leaves_its_base_alone():
    fast = DECOYS.variant("fast", move_points="6", diagonal_moves="yes")
    assert fast == DECOYS.preset("fast") != DECOYS
    assert fast.changes == {"move_points": 6, "diagonal_moves": True}
    assert (DECOYS.rules.move_points, fast.fields["move_points"].origin) == (3, "stated")
    with pytest.raises(AttributeError, match="variant"):
        DECOYS.name = "other"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"move_point": 4}, "Unknown rule 'move_point'. Did you mean 'move_points'"),
        ({"move_points": 11}, "move_points must be a whole number from 1 to 10, not 11"),
        ({"move_points": 2.5}, "whole number"),
        ({"move_points": True}, "whole number"),
        ({"miss_loses": "perhaps"}, "true or false"),
        ({"secret_roles": True}, "needs 4 pieces"),
        ({"can_atack": can_attack}, "Did you mean 'can_attack'"),
        ({"can_attack": 3}, "replace it with a function"),
        ({"can_attack": lambda s: True}, r"must take \(s, rules, spy, target\)"),
        ({"pieces": can_attack}, "cannot be given a function"),
        ({"points": wb.state_field(0)}, "already has a points"),
    ],
)
def test_a_bad_change_is_named(changes, message):
    with pytest.raises(wb.BadInput, match=message):
        DECOYS.variant(**changes)


def test_unknown_names_suggest_the_nearest():
    with pytest.raises(wb.BadInput, match="Did you mean 'decoys'"):
        wb.game("decoy")
    with pytest.raises(wb.BadInput, match="Did you mean 'hunter'"):
        wb.simulate(DECOYS, "huntr")
    with pytest.raises(wb.BadInput, match="Did you mean 'fast'"):
        DECOYS.preset("fats")
    assert {"decoys", "tic-tac-toe", "connect-four"} <= set(wb.games())


def test_a_replaced_function_is_frozen_with_what_it_names(monkeypatch):
    ranged = DECOYS.variant(can_attack=can_attack)
    monkeypatch.setitem(globals(), "REACH", 0)
    assert "C attacks U" in played(ranged.variant(max_turns=9), *OPENING).moves()
    assert "C attacks U" not in played(DECOYS, *OPENING).moves()
    assert DECOYS.variant(can_attack=can_attack).fingerprint != ranged.fingerprint


def test_a_replacement_may_call_the_original_and_the_games_own_names():
    original = DECOYS.functions["turn_points"]

    def turn_points(s, rules, dice):
        return original(s, rules, dice) + piece_with(s.sides[s.player], Role.SPY)  # noqa: F821

    assert played(DECOYS.variant(turn_points=turn_points), *OPENING).view(0)["points"] == 3 + 2


def test_added_rules_fields_and_moves_play_at_both_speeds():
    game = banking(coins()).variant(stake=6)
    match = played(game, "hide 1", "hide 2", "bank 6", "roll")
    assert (match.view(0)["banked"], match.view(1)["banked"]) == ([6, 0], [0, 0])
    assert match.view(1)["banks"] == 1
    match.play("bank 6")
    assert match.winners == (0,)
    assert game.fields["stake"].high == 9
    assert wb.check(game).faults == {}


def test_the_python_of_a_variant_rebuilds_it(tmp_path):
    def attack_cost_of(rules):
        return rules.attack_cost

    game = (
        DECOYS.preset("opposite-sides")
        .variant(
            'it\'s "odd"',
            can_attack=can_attack,
            can_exit=lambda rules, side: attack_cost_of(rules) > rules.toll,
            toll=wb.rule(1, "A toll.", low=0, high=3),
            tolls=wb.state_field(0, 2, secret=True),
        )
        .variant('it\'s "odd"', toll=2)
    )
    file = tmp_path / "variant.py"
    file.write_text("import workbench as wb\n" + game.python("GAME"))
    rebuilt = wb.game(file)
    assert (rebuilt.fingerprint, rebuilt.name) == (game.fingerprint, game.name)


def test_a_pickled_variant_plays_the_same_games():
    game = banking(coins())
    sent = pickle.loads(pickle.dumps(game))
    here, there = (Arena(each, "search:20", 1).play(0, 20) for each in (game, sent))
    assert list(here.signature) == list(there.signature)


def test_only_a_change_of_code_compiles_and_only_what_it_touches():
    def gain(s, rules, move, dice):
        return 2

    base = coins()
    prepare(base, "random")
    assembled.clear()
    short = Arena(base.variant(goal=1), "random", 1).play(0, 5)
    assert (assembled, set(short.length)) == ([], {3})
    steady = Arena(base.variant(gain=gain), "random", 1).play(0, 5)
    assert set(steady.length) == {2 + 11}
    assert set(assembled) <= {"apply"}


def test_a_rule_that_falls_off_its_end_means_no():
    def is_lucky(move):  # noqa: RET503
        if move.a == 2:
            return True

    def gain(s, rules, move, dice):
        return 3 if is_lucky(move) else 1

    game = coins().variant(name="lucky", gain=gain)
    assert prepare(game, "random")
    slow, fast = (Arena(game, "random", 1, compiled=c).play(0, 30) for c in (False, True))
    assert (game.name, list(slow.length)) == ("lucky", list(fast.length))


def test_a_lambda_inside_another_is_written_out_alone():
    make = lambda: DECOYS.variant(turn_points=lambda s, rules, dice: 3)  # noqa: E731
    assert "def turn_points(s, rules, dice):\n    return 3\n" in make().python()
