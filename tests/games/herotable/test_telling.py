"""What the board, the log, the report and the editor tell the people at the table."""

import pytest

import workbench as wb
from tests.games.herotable.little_battles import BASE, band, bands, battle, log, ordered, until
from workbench import herotable
from workbench.games.herotable.timeline import stretches

FAR = band("far", "h8")


@pytest.mark.parametrize(
    "orders",
    [
        "prepare, hold, shoot",
        "prepare, move to b3, shoot",
        "prepare, shoot, shoot",
        "stand at the north edge, hold, move to b3, move to b4",
    ],
)
def test_the_timeline_foresees_how_long_a_list_takes(orders):
    match = wb.Match(battle(band("A", "b2", "archers"), FAR, fine_movement=True))
    for order in orders.split(", "):
        match.play(f"A: {order}")
    foreseen = sum(each.segments for each in stretches(match.game.rules, bands(match)["A"]))
    while match.length == 1:
        match.play(match.moves()[0])
    assert match.view(None)["clock"] == foreseen


def test_the_story_tells_of_a_hero_who_falls_straight_after_the_scattering():
    game = battle(band("A", "d4", strength=30), band("b", "d4", strength=0))
    match = ordered(game, A="melee, melee")
    for move in ("go on", "b: the hero fights on alone", "go on"):
        match.play(move)
    assert herotable.after_action(match).story[-2:] == (
        "In phase 1, b scattered, and their hero fought on alone.",
        "In phase 1, the hero of b fell.",
    )


def test_the_log_counts_spite_in_dice_beyond_those_shown():
    game = battle(
        band("A", "d4", strength=30, skill=30),
        band("b", "d4", strength=0, rank="d2"),
        skill_in_melee=True,
    )
    match = ordered(game)
    assert f"and {match.view(None)['spite_dealt']} spite" in log(match)


def test_a_side_cannot_tell_that_it_is_watched_from_a_hill():
    terrain = "........\n" * 5 + "h.......\nw.......\n........"
    views = [
        wb.Match(battle(band("A", "a1"), band("b", at), terrain=terrain, visibility=True)).view(0)
        for at in ("a3", "h8")
    ]
    assert views[0] == views[1]


def test_a_charge_does_not_follow_a_band_that_is_charging_another():
    game = battle(band("A", "d4"), band("B", "e5"), band("c", "d5"), spite_harm=0, skirmish_harm=0)
    after = bands(until(ordered(game, A="charge", c="charge B"), 2))
    assert [each.in_melee for each in after.values()] == [False, True, True]


def test_loading_one_sides_roster_keeps_the_other_side(tmp_path):
    herotable.save_roster([herotable.band("mob", name="Party")], tmp_path / "party.csv")
    workshop = herotable.edit_battle(BASE)
    workshop._editor._receive("file roster", str(tmp_path / "party.csv"), None)
    names = [each.name for each in workshop.game.rules.battle.bands]
    assert names == ["Party", "Footmen", "Archers", "Knights"]


def test_the_terrain_that_the_editor_shows_counts_in_its_game():
    workshop = herotable.edit_battle(BASE)
    assert workshop.game.rules.terrain
    workshop._editor._receive("add attacker", "mob", None)
    assert workshop.game.rules.terrain


def test_a_seats_view_has_the_true_shares_of_harm_and_no_trace_of_a_hidden_march():
    bands_ = band("A", "a1", "archers", skill=9), band("b", "a3"), band("c", "h8")
    game = battle(*bands_, visibility=True, forced_march=True, sight_range=2)
    match = until(ordered(game, A="shoot", c="march to h7"), 2)
    assert bands(match)["c"].exhaustion == 1
    view = match.view(0)
    assert view["harm_dealt"] == view["missile_harm"] == bands(match)["b"].exhaustion > 0
