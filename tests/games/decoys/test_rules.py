import copy

import pytest

import workbench as wb
from tests.toys import played
from workbench.games.decoys import secrets
from workbench.games.decoys.layout import STANDARD, parse_layout
from workbench.games.decoys.state import Kind

DECOYS = wb.game("decoys")
HOOKS = DECOYS._logic.hooks
END = "end turn"
SECRETS = ("C is the Spy", "number 1", "U is the Spy", "number 2")
FEWEST_TURNS = {(x, number): 10 for x in (0, 1, 2, 6, 7, 8) for number in (1, 2, 3)}
FEWEST_TURNS |= {(1, 1): 9, (7, 3): 9}


def blue(match, seat=0):
    return match.view(seat)["sides"][0]


@pytest.mark.parametrize(("x", "number"), FEWEST_TURNS)
def test_a_lone_spy_needs_exactly_the_known_number_of_turns(x, number):
    seat, piece = divmod(x, 6)
    picks = [f"{'ABC'[piece]} is the Spy", f"number {number}"]
    picks += [f"{'UVW'[piece]} is the Spy", f"number {number}", *[END] * seat]
    rules, dice = DECOYS.rules, wb.Dice()
    frontier, seen = [played(DECOYS, *picks)._state], set()
    for s in frontier:  # breadth first; every turn takes four steps of the search
        moves = wb.Moves()
        HOOKS["legal_moves"](s, rules, moves)
        for move in moves:
            if move.kind == Kind.END_TURN or (move.kind == Kind.STEP and move.a == piece):
                after = copy.copy(s)
                if move.kind == Kind.END_TURN and s.points:
                    after.points -= 1
                else:
                    for _ in range(1 + (move.kind == Kind.END_TURN)):  # the opponent passes
                        HOOKS["apply"](after, rules, move, dice)
                if after.over:
                    assert after.length == FEWEST_TURNS[x, number]
                    return
                side = after.sides[seat]
                if (
                    key := (side.pieces[piece].square(), tuple(side.captured), after.points)
                ) not in seen:
                    seen.add(key)
                    frontier.append(after)
    pytest.fail("The Spy never left.")


def test_only_a_spy_that_rests_on_its_own_number_captures_and_only_it_is_told():
    walk = ("C to b1", "C to b2", "C to b3", END, END, "C to b4", END)
    match = played(DECOYS, *SECRETS, *walk)
    assert blue(match)["captured"] == []
    match.play(END)
    assert (blue(match)["captured"], blue(match)["captured_on"][0]) == ([0], 3)
    assert (blue(match, 1)["captured"], blue(match, 1)["number"]) == ([], 0)
    assert ["captures" in match.log(seat)[-1].text for seat in (0, 1)] == [True, False]
    for other in (("A is the Spy", "number 1"), ("C is the Spy", "number 2")):
        assert blue(played(DECOYS, *other, *SECRETS[2:], *walk, END))["captured"] == []


def test_the_exit_is_shut_without_the_captures_and_points_run_out():
    match = played(DECOYS, *SECRETS, "C to d1", "C to e1")
    assert "C to the Exit" not in match.moves()
    match.play("A to a2")
    assert match.moves() == [END]


APPROACH = ("C to d1", "C to e1", "C to f1")


def test_a_hit_wins_and_a_miss_costs_the_turn_and_the_secret():
    assert played(DECOYS, *SECRETS, *APPROACH, "C attacks U").ending == "spy_caught"
    missed = (*SECRETS[:2], "V is the Spy", "number 2", *APPROACH, "C attacks U")
    match = played(DECOYS, *missed)
    assert (match.player, match.view(0)["sides"][1]["pieces"][0]["in_play"]) == (1, False)
    chances = [0.0] * 3
    secrets.suspicion(match.state(1), DECOYS.rules, 0, chances)
    assert chances == [0, 0, 1]
    assert played(DECOYS.preset("sudden-death"), *missed).winners == (1,)


@pytest.mark.parametrize(
    ("changes", "steps", "allowed"),
    [
        ({}, ("C to d1", "C to e1"), False),
        ({"attack_cost": 1}, APPROACH, False),
        ({"move_points": 4}, (*APPROACH, "C to f2"), False),
        ({"move_points": 4, "attack_diagonal": True}, (*APPROACH, "C to f2"), True),
        ({"move_points": 4}, (*APPROACH, "C to g1"), True),
    ],
)
def test_what_is_within_reach(changes, steps, allowed):
    assert ("C attacks U" in played(DECOYS.variant(**changes), *SECRETS, *steps).moves()) == allowed


def test_the_turn_limit_is_a_draw():
    match = played(DECOYS.variant(max_turns=2), *SECRETS, *[END] * 4)
    assert (match.ending, match.winners, match.length) == ("turn_limit", (), 2)


def with_roles(*moves, **changes):
    roles = ("Spy", "Soldier", "Tailor", "Tinker")
    picks = [
        pick
        for letters in ("BCAD", "VWXU")
        for pick in (*map("{} is the {}".format, letters, roles), "number 1")
    ]
    return played(DECOYS.preset("tinker-tailor").variant(**changes), *picks, *moves)


def test_a_disguise_shows_only_as_a_point_not_spent():
    disguised, plain = (with_roles(*extra, "A to a2") for extra in (["B and C trade roles"], []))
    assert disguised.view(1) == plain.view(1)
    assert [line[1:] for line in disguised.log(1)] == [line[1:] for line in plain.log(1)]
    assert (disguised.view(0)["points"], blue(disguised)["pieces"][2]["role"]) == (1, "spy")
    assert not any("trade" in move for move in disguised.moves())


def test_only_the_soldier_attacks():
    assert "C attacks U" in with_roles(*APPROACH).moves()
    assert "C attacks U" not in with_roles("B and C trade roles", *APPROACH, move_points=4).moves()


@pytest.mark.parametrize(("last", "captured"), [("U to b4", []), ("U to a3", [0])])
def test_a_tinker_on_the_objective_stops_the_capture(last, captured):
    tinker = [f"U to {square}" for square in ("f1", "e1", "d1", "c1", "b1", "b2", "b3")]
    moves = ("B to b2", "B to b3", "B to b4", END, *tinker, last, END)
    assert blue(with_roles(*moves, move_points=8))["captured"] == captured


def test_chance_deals_one_of_each_number_to_a_row_and_rolls_two_to_four():
    views = [played(DECOYS.preset("chance"), *SECRETS, seed=seed).view(0) for seed in range(30)]
    assert {view["points"] for view in views} == {2, 3, 4}
    assert len({tuple(view["numbers"]) for view in views}) > 20
    assert {tuple(sorted(v["numbers"][row : row + 3])) for v in views for row in (0, 3, 6)} == {
        (1, 2, 3)
    }


TYPED = """
y=8  . . . . . . . . .
y=7  . 1 . . 2 . . 3 .
y=6  . . . . . . . . .
y=5  . 2 . . 3 . . 1 .
y=4  . . . . . . . . .
y=3  . 3 . . 1 . . 2 .
y=2  . . . . . . . . .
y=1  . . . . . . . . .
y=0  a a a . . . b b b
             E
"""


def test_a_layout_reads_however_it_is_typed():
    assert parse_layout(TYPED).exit == (4, -1)
    for text in (
        STANDARD.replace(" ", ""),
        STANDARD.replace(" ", "\t"),
        STANDARD.replace(" ", ","),
    ):
        assert DECOYS.variant(layout=text) == DECOYS


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("A A A . . . B", "A A A # # # B", "no way to the Exit from the A on a1"),
        ("E", "-", "exactly one Exit"),
        ("A A A", "A A", "line 9 has 8 squares"),
        ("A A A", "A X A", "line 9 has 'X'"),
        ("B B B", ". . .", "no start square B"),
        ("3 . . 1 . . 2", ". . . 1 . . 2", "3, 3 and 2"),
        ("\n", "\n" * 999, "far longer"),
    ],
)
def test_a_bad_layout_names_the_place(old, new, message):
    with pytest.raises(wb.BadInput, match=message):
        DECOYS.variant(layout=STANDARD.replace(old, new))


def test_the_metrics_count_what_they_say():
    rushed = wb.simulate(DECOYS, "rusher", 50, progress=False)
    fast = wb.simulate(DECOYS.preset("fast"), "rusher", 50, progress=False)
    assert (rushed.mean("out_of_nowhere").value, fast.mean("out_of_nowhere").value) == (0, 1)
    whole_turns = 2 * rushed.table.length - 2 + rushed.table.won_1
    assert rushed.tallies["heat"].sum() == 3 * whole_turns.sum()
