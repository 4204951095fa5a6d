import pytest

import workbench as wb
from tests.games.herotable.little_battles import (
    BASE,
    QUIET,
    band,
    bands,
    battle,
    log,
    ordered,
    squares,
    until,
    write,
)
from workbench import herotable

FAR = band("far", "h8")


def ground(**marks):
    rows = [[marks.get(f"{x}{y}", ".") for x in "abcdefgh"] for y in range(8, 0, -1)]
    return "\n".join(map("".join, rows))


def test_bands_that_would_swap_squares_meet_in_either():
    game = battle(band("A", "d4"), band("b", "d5"), **QUIET)
    matches = [until(ordered(game, n, A="move to d5", b="move to d4"), 2) for n in range(12)]
    assert {tuple(squares(match).values()) for match in matches} == {("d4", "d4"), ("d5", "d5")}
    assert all(bands(match)["A"].in_melee for match in matches)


def test_bands_that_cross_diagonally_only_skirmish():
    game = battle(band("A", "d4"), band("b", "d5"), **QUIET)
    match = until(ordered(game, A="move to e5", b="move to e4"), 3)
    assert squares(match) == {"A": "e5", "b": "e4"}
    assert (log(match).count("A: skirmish"), log(match).count("melee")) == (3, 0)


def test_bands_that_enter_one_square_together_fight_there():
    match = until(
        ordered(battle(band("A", "d3"), band("b", "d5")), A="move to d4", b="move to d4"), 2
    )
    assert (log(match).count("melee"), log(match).count("skirmish")) == (2, 0)


@pytest.mark.parametrize(("flight", "ends_on"), [("e5", "e5"), ("d6", "d5")])
def test_a_charge_follows_a_leaving_band_within_one_square_and_no_farther(flight, ends_on):
    game = battle(band("A", "d4"), band("b", "d5"), **QUIET)
    match = until(ordered(game, A="charge", b=f"move to {flight}"), 2)
    assert squares(match) == {"A": ends_on, "b": flight}


def test_a_band_that_is_attacked_in_mid_order_chooses():
    game = battle(band("A", "d4", strength=0, rank="d2"), band("b", "d5"), **QUIET)
    match = until(ordered(game, A="charge", b="move to e6"), 1)
    for move in ("go on", "go on"):
        match.play(move)
    assert match.moves() == ["b: go on with the order", "b: abort and defend"]
    for answer, dice, busy in zip(match.moves(), (6, 8), (True, False), strict=True):
        match.play(answer)
        assert (len(bands(match)["b"].faces), bands(match)["b"].plan.busy) == (dice, busy)
        match.undo()


@pytest.mark.parametrize(("to", "hit"), [("d7", False), ("e6", True)])
def test_a_shot_is_lost_if_its_target_moves_out_of_range(to, hit):
    game = battle(band("A", "d4", "archers"), band("b", "d6"))
    match = until(ordered(game, A="shoot b", b=f"move to {to}"), 2)
    assert ("A: shot against b" in log(match), "shot is lost" in log(match)) == (hit, not hit)


def test_two_bands_that_scatter_each_other_both_go():
    bowmen = {"kind": "archers", "skill": 30, "strength": 1}
    match = until(
        ordered(battle(band("A", "d4", **bowmen), band("b", "d6", **bowmen)), A="shoot", b="shoot"),
        2,
    )
    assert [len(each.faces) for each in bands(match).values()] == [24, 24]
    for move in ("A: the hero goes with them", "go on", "b: the hero goes with them", "go on"):
        match.play(move)
    assert (match.ending, match.winners) == ("both_gone", ())


@pytest.mark.parametrize(
    ("kind", "rules", "orders", "segments"),
    [
        ("footmen", {}, "move to b3", 2),
        ("footmen", {}, "move to c3, hold", 4),
        ("footmen", {}, "", 1),
        ("footmen", {}, "move to b3, continue", 2),
        ("footmen", {"max_segments": 5}, "move to c3, move to d4", 5),
        ("archers", {}, "prepare, shoot, shoot", 4),
        ("knights", {}, "move to b3", 2),
        ("knights", {"cavalry": True}, "move to c3", 2),
        ("ninjas", {"ninja_leaps": True}, "move to c4", 4),
        ("footmen", {"fine_movement": True}, "stand at the north edge, move to b3", 2),
        ("footmen", {"forced_march": True, "march_exhaustion": 0}, "march to c3", 2),
        ("footmen", {"terrain": ground(b3="~"), "rough_difficulty": 30}, "move to b3", 3),
        ("footmen", {"terrain": ground(b3="~"), "rough_difficulty": 1}, "move to b3", 2),
    ],
)
def test_how_long_a_phase_lasts(kind, rules, orders, segments):
    match = ordered(battle(band("A", "b2", kind), FAR, **rules), A=orders)
    while match.length == 1:
        match.play("go on")
    assert match.view(None)["clock"] == segments


def test_continue_repeats_while_another_list_lasts():
    game = battle(band("A", "a1"), FAR)
    match = until(ordered(game, A="move to a2, continue", far="move to g7, move to f6"), 6)
    assert squares(match)["A"] == "a4"


def test_a_stop_confuses_its_caller_keeps_progress_and_cannot_be_repeated():
    match = ordered(battle(band("A", "a1"), FAR), A="move to b2, hold", far="move to g7")
    for move in ("emergency stop", "go on"):
        match.play(move)
    write(match)
    assert (match.length, match.moves()) == (2, ["go on"])
    assert squares(until(match, 3)) == {"A": "a1", "far": "g7"}
    assert squares(until(match, 4))["A"] == "b2"


def test_a_band_leaves_by_the_edge_unless_it_is_harassed():
    free = until(ordered(battle(band("A", "a1"), FAR), A="leave the field to the west"), 2)
    for move in ("go on", "go on"):
        free.play(move)
    assert (free.winners, herotable.after_action(free).bands[0].fate) == ((1,), "fled")
    armoured = {"defense": 30, "strength": 0}
    game = battle(band("A", "a1", **armoured), band("b", "a1", **armoured))
    assert bands(until(ordered(game, A="leave the field to the west"), 2))["A"].on_board()


def test_avoiding_goes_straight_away_and_an_unbroken_hold_rests():
    game = battle(band("A", "d4"), band("b", "e5"), **QUIET)
    assert squares(until(ordered(game, A="avoid"), 3))["A"] == "c3"
    tiring = battle(band("A", "a1"), FAR, forced_march=True, march_exhaustion=2)
    match = ordered(tiring, A="march to a2, hold")
    assert (bands(match)["A"].exhaustion, bands(match)["A"].casualties) == (2, 0)
    assert (bands(until(match, 2))["A"].exhaustion, bands(match)["A"].casualties) == (0, 1)


@pytest.mark.parametrize(
    ("marks", "dice"), [({"d5": "w"}, 0), ({"d5": "w", "d4": "h"}, 3), ({}, 2)]
)
def test_woods_block_a_shot_and_high_ground_sees_over_them(marks, dice):
    game = battle(band("A", "d4", "archers"), band("b", "d6"), terrain=ground(**marks))
    assert len(bands(until(ordered(game, A="shoot"), 2))["A"].faces) == dice


def test_flanking_feats_and_skill_add_dice():
    game = battle(band("A", "d4"), band("B", "c5"), band("c", "d5"), flanking=True, **QUIET)
    match = until(ordered(game, A="charge", B="charge"), 2)
    assert [len(each.faces) for each in bands(match).values()] == [10, 10, 8]
    volley = until(
        ordered(battle(band("A", "d4", "archers"), band("b", "d6"), feats=True), A="volley"), 2
    )
    assert (len(bands(volley)["A"].faces), bands(volley)["A"].feats) == (4, set())
    skilled = ordered(battle(band("A", "d4"), band("b", "d4"), skill_in_melee=True))
    assert len(bands(skilled)["A"].faces) == 10


def test_reinforcements_come_on_at_the_nearest_edge():
    match = ordered(battle(band("A", "b4"), band("B", "", arrives=2), FAR))
    for move in ("go on", "go on"):
        match.play(move)
    assert squares(match)["B"] == "a4"


def test_a_band_out_of_sight_is_not_in_the_view_or_the_log():
    match = until(ordered(battle(band("A", "a1"), FAR, visibility=True), A="move to a2"), 2)
    assert [match.view(seat)["bands"][0]["y"] for seat in (0, 1)] == [1, -1]
    assert ["A: to a2" in log(match, seat) for seat in (0, 1)] == [True, False]


@pytest.mark.parametrize(("distance", "row"), [(0, "4"), (1, "3"), (2, "2")])
def test_the_attacker_starts_at_the_distance_on_the_chosen_side(distance, row):
    match = wb.Match(BASE.variant(distance=distance))
    for move in ("Footmen: start on d4", "Archers: start on d4"):
        match.play(move)
    assert "Knights: start on d4" not in match.moves()
    for move in ("Knights: start on e5", "attack from the south"):
        match.play(move)
    assert {move[-1] for move in match.moves()} == {row}


@pytest.mark.parametrize("bots", ["random", "aggressor"])
def test_neither_the_seats_nor_the_rosters_order_changes_the_odds(bots):
    roster = [
        *(band("A", "d4"), band("B", "e4", "archers"), band("C", "c4", "knights")),
        *(band("d", "d5", "mob"), band("e", "e5", "ninjas"), band("f", "d5", "knights")),
    ]
    full, games = BASE.preset("full"), 12_000
    ways = [(roster, 0), (roster, 1), (roster[::-1], 0)]
    first, *others = (
        wb.simulate(
            battle(*listed, base=full, attacker_seat=seat), bots, games, seed, progress=False
        )
        .win_rate(seat)
        .value
        for seed, (listed, seat) in enumerate(ways)
    )
    assert 0.1 < first < 0.9
    assert all(
        abs(other - first) < 4 * (2 * first * (1 - first) / games) ** 0.5 for other in others
    )


@pytest.mark.parametrize(("rival", "least"), [("random", 34), ("aggressor", 20), ("cautious", 20)])
@pytest.mark.slow
def test_search_plays_well(rival, least):
    first, second = (
        wb.simulate(BASE, bots, 20, progress=False).table
        for bots in (["search", rival], [rival, "search"])
    )
    assert first.won_0.sum() + second.won_1.sum() >= least
