"""The rules, as little games."""

import pytest

import workbench as wb
from tests.games.subversion.table import (
    BASE,
    BLUE,
    EXAMPLE,
    GREEN,
    NEUTRAL,
    RED,
    drawn,
    lines,
    nodes,
    row,
    turn,
    wait,
)
from workbench.games.subversion.nodes import level


def connected():
    match = wb.Match(EXAMPLE)
    turn(match, "connect Blue E")
    wait(match, 8)
    return match


def opposed():
    match = connected()
    turn(match, "oppose Red W")
    wait(match, 4)
    return match


@pytest.mark.parametrize(("edge", "turns", "left"), [("E", 5, 20), ("SE", 6, 18)])
def test_a_line_takes_a_turn_for_each_tile(edge, turns, left):
    match = wb.Match(EXAMPLE)
    turn(match, f"connect Blue {edge}")
    wait(match, 2 * turns - 3)
    assert lines(match) == [("reaching", 2 * turns - 2, 0)]
    turn(match)
    assert (lines(match), nodes(match)) == ([("established", 2 * turns, 0)], [left, 20])


def test_the_designers_cut():
    match = connected()
    turn(match)
    turn(match, "cut Blue E at 1")
    assert nodes(match) == [21, 14]
    wait(match, 2)
    assert (nodes(match), lines(match)) == ([21, 11], [])


def test_the_designers_attack():
    match = connected()
    turn(match)
    turn(match, rolls=[3, 5])
    assert nodes(match) == [20, 12]
    assert match.log(None)[-1].text == "Blue attacks Red: 3 + 5 = 8."


def test_the_designers_opposition():
    match = opposed()
    assert (nodes(match), lines(match)) == ([25, 15], [("opposed", 5, 5)])
    assert not [move for move in match.moves() if move.startswith("cut")]
    turn(match, rolls=[1, 1, 1])
    turn(match, rolls=[2, 2])
    assert nodes(match) == [21, 12]


def test_levels_and_connections():
    assert [level(BASE.rules, n) for n in (0, 1, 10, 11, 20, 21)] == [1, 1, 1, 2, 2, 3]
    for programs, second in ((30, False), (31, True)):
        match = row((RED, 5), (BLUE, programs), (RED, 5))
        match.play("connect B E")
        assert ("connect B W" in match.moves()) == second
    turn(match, "connect B W")
    assert lines(match) == [("reaching", 2, 0)] * 2, "falling in level breaks none"


def test_generation_counts_a_players_own_turns():
    match = row((BLUE, 21), (RED, 20), generation_period=2)
    wait(match, 2)
    assert nodes(match) == [21, 20]
    wait(match, 2)
    assert nodes(match) == [23, 21]


def test_the_smaller_of_two_linked_friends_generates_every_turn():
    match = row((BLUE, 20), (BLUE, 5), (RED, 5), tiles=1, generation_period=2)
    turn(match, "connect A E")
    assert nodes(match) == [18, 6, 5]
    wait(match, 2)
    assert nodes(match) == [19, 7, 5], "and only once in a turn when all generate"
    turn(match)
    turn(match, "cut A E at 0")
    assert nodes(match)[:2] == [19, 9]


def test_a_line_that_runs_dry_comes_home():
    match = row((BLUE, 10), (RED, 5), tiles=6)
    turn(match, "connect A E")
    wait(match, 7)
    assert nodes(match)[0] == 2
    turn(match)
    assert (nodes(match)[0], lines(match)) == (7, [("retreating", 3, 0)])
    wait(match, 2)
    assert (nodes(match)[0], lines(match)) == (10, [])


FORKED = drawn(
    {"A": ((0, 0), BLUE, 20), "B": ((4, 0), RED, 20), "C": ((2, 2), RED, 20)},
    [(0, 0), (4, 0)],
    [(2, 2), (2, 0)],
)


def test_the_owner_chooses_at_a_fork_and_a_track_holds_one_line():
    match = wb.Match(BASE.variant(map=FORKED, generation_period=0))
    turn(match, "connect A E")
    turn(match, "connect B W")
    turn(match)
    assert (match.player, match.moves()) == (BLUE, ["fork E", "fork SE"])
    match.play("fork SE")
    turn(match)
    assert "blocked" in match.log(None)[-1].text
    turn(match)
    assert (nodes(match), lines(match)) == ([14, 20, 20], [("established", 6, 0)])
    assert "oppose C NW" in match.moves()


def test_crossing_tracks_do_not_meet():
    places = {"A": ((-2, 0), BLUE, 9), "B": ((2, 0), RED, 9), "C": ((0, -2), RED, 9)}
    crossed = drawn(places | {"D": ((0, 2), BLUE, 9)}, [(-2, 0), (2, 0)], [(0, -2), (0, 2)])
    match = wb.Match(BASE.variant(map=crossed, generation_period=0))
    turn(match, "connect A E")
    turn(match, "connect C SE")
    wait(match, 4)
    assert lines(match) == [("established", 6, 0)] * 2


def test_lines_that_meet_head_on_are_opposed():
    match = wb.Match(EXAMPLE)
    turn(match, "connect Blue E")
    turn(match, "connect Red W")
    wait(match, 3)
    assert lines(match) == [("pushing", 6, 4)]
    turn(match)
    assert (nodes(match), lines(match)) == ([25, 15], [("opposed", 5, 5)])


@pytest.mark.parametrize(("programs", "can"), [(2, False), (3, True)])
def test_opposing_needs_half_the_line_plus_one_and_the_odd_unit_stays(programs, can):
    match = row((BLUE, 20), (RED, programs), tiles=5, tile_length=1, connect_speed=5)
    turn(match, "connect A E")
    assert ("oppose B W" in match.moves()) == can
    if can:
        turn(match, "oppose B W")
        assert (nodes(match), lines(match)) == ([17, 1], [("opposed", 3, 2)])


def test_opposing_takes_a_connection():
    match = connected()
    match.play("connect Red SW")
    assert "oppose Red W" not in match.moves()


def test_a_leaver_is_locked_out_for_two_turns():
    match = opposed()
    turn(match, rolls=[1, 1, 1])
    turn(match, "leave Red W")
    assert (nodes(match), lines(match)) == ([20, 17], [("established", 10, 0)])
    for _ in range(2):
        turn(match, rolls=[1, 1])
        assert match.moves() == ["end turn"]
        turn(match)
    turn(match, rolls=[1, 1])
    assert "oppose Red W" in match.moves()


def test_the_first_attacker_may_leave_too():
    match = opposed()
    turn(match, "leave Blue E")
    assert (nodes(match), lines(match)) == ([30, 10], [("established", 10, 0)])
    turn(match, rolls=[4])
    assert nodes(match) == [26, 10]


def test_a_line_that_runs_dry_while_filling_goes_home():
    match = opposed()
    turn(match, rolls=[4, 4, 4])
    turn(match, rolls=[1])
    turn(match, "leave Blue E")
    assert (nodes(match), lines(match)) == ([29, 1], [("retreating", 7, 0)])
    wait(match, 3)
    assert (nodes(match), lines(match)) == ([29, 8], [])


def test_a_capture_takes_one_program_and_the_line_runs_on():
    match = row((BLUE, 20), (RED, 5), (RED, 9))
    turn(match, "connect A E")
    wait(match, 2)
    turn(match, "oppose B W")
    assert nodes(match) == [18, 3, 9]
    turn(match, rolls=[6, 6])
    assert (nodes(match), nodes(match, "owner")) == ([17, 1, 9], [BLUE, BLUE, RED])
    assert lines(match) == [("filling", 2, 0)]
    wait(match, 2)
    assert (nodes(match), lines(match)) == ([15, 1, 9], [("established", 4, 0)])


def test_a_captured_nodes_lines_vanish():
    match = row((BLUE, 20), (RED, 9), (RED, 9))
    turn(match, "connect A E")
    turn(match, "connect B E")
    wait(match, 2)
    turn(match, rolls=[3, 2])
    assert (nodes(match), lines(match)) == ([15, 1, 9], [("established", 4, 0)])
    assert match.view(None)["ledger"]["vanished"] == 4


def test_a_cut_captures_with_what_is_still_arriving():
    match = row((BLUE, 20), (RED, 3), (RED, 9), tiles=4, connect_speed=8)
    turn(match, "connect A E")
    turn(match)
    turn(match, "cut A E at 0")
    assert (nodes(match), nodes(match, "owner")[1]) == ([12, 3, 9], BLUE)
    wait(match, 2)
    assert nodes(match) == [12, 5, 9]


def test_rivals_wear_down_each_others_points():
    match = row((BLUE, 20), (NEUTRAL, 10), (RED, 20), tiles=1)
    turn(match, "connect A E")
    turn(match, "connect C W")
    turn(match, rolls=[2, 2])
    turn(match, rolls=[6, 6])
    assert (nodes(match, "claimant")[1], nodes(match, "points")[1]) == (RED, 8)
    turn(match, "cut A E at 0")
    turn(match, rolls=[2, 3])
    assert (nodes(match, "owner")[1], nodes(match)[1]) == (RED, 11)


def test_a_fallen_player_is_skipped_and_the_last_one_wins():
    match = row((RED, 1), (BLUE, 40), (GREEN, 20), tiles=1)
    turn(match, "connect B W", "connect B E")
    wait(match, 2)
    turn(match, rolls=[1] * 8)
    assert match.player == GREEN
    turn(match)
    turn(match, rolls=[6] * 4)
    assert (match.winners, match.ending, match.length) == ((BLUE,), "conquest", 3)


def test_every_player_has_as_many_turns_before_a_draw():
    match = row((BLUE, 9), (RED, 9), max_turns=2, first_player=1, head_start=4)
    assert nodes(match) == [13, 9]
    wait(match, 4)
    assert (match.movers, match.winners, match.ending) == ([1, 0, 1, 0], (), "turn_limit")


def test_a_hex_is_paid_for_and_reshapes_the_map():
    match = wb.Match(EXAMPLE.preset("hex-hand"), seed=1)
    assert "draw a hex" not in match.moves()
    turn(match, "connect Blue E")
    match.play("play hex 1")
    assert not {"place at 0,0", "place at 1,0"} & set(match.moves())
    match.play("place at 2,0")
    match.play(
        next(move for move in match.moves() if "W" not in move[4:].replace(" and ", "-").split("-"))
    )
    turn(match, "draw a hex")
    turn(match)
    assert (nodes(match), lines(match)) == ([30, 15], [])


def test_a_hack_ends_with_a_report():
    hack = BASE.preset("rpg-hack")
    assert [nodes(wb.Match(hack.variant(skill=skill)))[0] for skill in (0, 4)] == [15, 35]
    match = wb.Match(hack.variant(max_turns=1))
    wait(match, 2)
    assert (match.winners, match.ending) == ((1,), "traced")
    assert "Targets missed: Payroll, Archive." in match.log(None)[-1].text
    results = wb.simulate(hack.variant(skill=10), "tactician", 20, 1)
    won = results.replay(results.table.ending.tolist().index("targets_taken"))
    assert won.log(None)[-1].text.startswith("Success")


@pytest.mark.parametrize("theme", ["rumours", "mind-control", "nations"])
def test_a_theme_changes_words_and_colours_only(theme):
    plain, themed = (wb.simulate(game, "tactician", 20, 1) for game in (BASE, BASE.preset(theme)))
    assert plain.table.equals(themed.table)
    assert wb.Match(BASE).scene(0).shapes != wb.Match(BASE.preset(theme)).scene(0).shapes


def test_a_node_that_fell_in_level_has_no_free_connection_in_its_tip():
    match = row((RED, 5), (BLUE, 31), (RED, 5))
    turn(match, "connect B E", "connect B W")
    assert "level 3; connections: 2 in use, 0 free" in repr(match.scene(BLUE).shapes)
