import pytest

import workbench as wb
from tests.games.goblins.tribes import BASE, EXAMPLE, QUIET, play, rewritten, settled
from workbench import goblins
from workbench.games.goblins.terms import Feature

TWO = EXAMPLE.preset("two-player")


def knowledge(match, seat):
    return match.view(seat), [line[1:] for line in match.log(seat)], match.scene(seat)


def test_the_tribe_learns_of_a_threat_only_by_finding_it():
    idle = settled(TWO, menace=20, unexplained=20)
    busy = idle.copy()
    busy.play("threat at b2")
    for match in (idle, busy):
        match.play("wait")
    assert knowledge(busy, 0) == knowledge(idle, 0)
    assert goblins.site(busy).to_dict() == goblins.site(idle).to_dict()
    assert "war band" in goblins.site(busy, seat=1).markdown()
    play(busy, "explore, opposition, opposition", 20)
    missed = busy.copy()
    assert any(play(missed, "search e5", 20).lurking)
    assert not any(play(busy, "search a1", 20).lurking)
    assert "b2" in " ".join(line.text for line in busy.log(0))


def test_the_environment_learns_of_the_lair_only_by_spying():
    bare, dug = wb.Match(TWO), wb.Match(TWO)
    dug.play("cave 1: hole")
    for match in (bare, dug):
        match.play("move in")
        rewritten(match, menace=9)
    assert knowledge(dug, 1) == knowledge(bare, 1)
    dug.play("spy on the lair")
    assert dug.view(1)["works"]["lair"][0][Feature.HOLE] == 1


def test_the_environment_spends_the_rises_and_chooses_the_reckoning():
    match = settled(TWO.variant(ferocity=0), menace=6)
    for move in ("threat at c2", "wait"):
        match.play(move)
    s = play(match, "steal, hunt, opposition", 1, 2)
    assert (match.player, s.menace, len(match.moves())) == (1, 3, 4)
    worse = play(match, "reckoning: steal, with a threat").severity
    assert worse == s.severity + 2 * TWO.rules.threat_strength


def test_the_environment_wins_if_the_tribe_stalls():
    match = settled(TWO, turn=199)
    match.play("wait")
    play(match, QUIET, 20)
    assert (match.ending, match.winners) == ("stalled", (1,))


def group():
    match = wb.Match(EXAMPLE.preset("group"), seed=1)
    assert match.player == 2
    for move in ("play a grunt", "move in"):
        match.play(move)
    return match


def test_a_group_declares_in_rotation():
    match, declarers = rewritten(group(), stored=200), []
    for _ in range(4):
        match.play("wait")
        declarers.append(match.player)
        play(match, "opposition, opposition, gather", 20, 20)
    assert declarers == [0, 1, 2, 0]


def test_only_its_own_player_gives_up_a_toughs_levels():
    match = group()
    match.play("wait")
    play(match, "opposition, hunt, opposition", 20, 1)
    for seat, tough in enumerate(("shaman 1", "leader 2", "grunt 3")):
        assert match.player == seat
        assert match.moves() == ["let it happen", f"give up a level of {tough}"]
        match.play("let it happen")
    assert match.game.seat_names[match.player] == "Referee"


@pytest.mark.parametrize("mode", ["two-player", "group"])
def test_either_side_can_win_and_one_always_does(mode):
    game = BASE.preset(mode)
    results = wb.simulate(game, "balanced", 400, seed=1, workers=1, progress=False)
    assert 0.2 < results.win_rate(0).value < 0.8
    assert results.win_rate(0).value + results.win_rate(game.seats - 1).value == pytest.approx(1)
