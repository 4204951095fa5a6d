import pytest

import workbench as wb
from tests.games.resistance.tables import (
    BASE,
    COURT,
    EVERYTHING,
    mission,
    name,
    play_cards,
    propose,
    rebels,
    said,
    seat_of,
    spies,
    start,
    state,
    vote,
)

# Exact chances of each ending when every team, vote and spy's card is uniformly random.
RANDOM_ENDINGS = {
    5: {"rejections": 0.122164, "missions_won": 0.498876, "missions_failed": 0.378961},
    7: {"rejections": 0.122655, "missions_won": 0.502817, "missions_failed": 0.374528},
    10: {"rejections": 0.332525, "missions_won": 0.28047, "missions_failed": 0.387005},
}


@pytest.mark.parametrize("players", RANDOM_ENDINGS)
def test_random_play_ends_as_worked_out_exactly(players):
    results = wb.simulate(BASE.variant(players=players), "random", 60_000, seed=1)
    for ending, chance in RANDOM_ENDINGS[players].items():
        assert results.ending_rate(ending).value == pytest.approx(chance, abs=0.007)


@pytest.mark.slow
def test_every_variant_at_once_passes_the_checks():
    assert wb.check(EVERYTHING.variant(secret_ballot=True, rebels_may_sabotage=True)).faults == {}


def test_a_third_of_the_players_rounded_up_are_spies():
    assert [len(spies(start(BASE.variant(players=n)))) for n in range(5, 11)] == [2, 2, 3, 3, 3, 4]


def test_a_tie_rejects_and_passes_the_lead_without_using_a_mission():
    match = start(BASE.variant(players=6))
    leader = match.player
    propose(match)
    vote(match, [0, 1, 2])
    assert (match.player, match.length, state(match).rejections) == ((leader + 1) % 6, 0, 1)
    mission(match)
    assert (match.player, match.length, state(match).rejections) == ((leader + 2) % 6, 1, 0)


def test_five_rejections_in_a_row_win_for_the_spies():
    match = start()
    for _ in range(5):
        propose(match)
        vote(match, [])
    assert (match.ending, list(match.winners)) == ("rejections", spies(match))


@pytest.mark.parametrize(
    ("players", "sabotages", "fails"), [(6, 1, True), (7, 1, False), (7, 2, True)]
)
def test_the_fourth_mission_takes_two_sabotages_from_seven_players(players, sabotages, fails):
    match = start(BASE.variant(players=players))
    for saboteurs in (1, 1, 0, sabotages):
        mission(match, spies(match)[:saboteurs])
    assert match.ending == ("missions_failed" if fails else None)


@pytest.mark.parametrize("allowed", [False, True])
def test_rebels_sabotage_only_if_the_rules_allow(allowed):
    match = start(BASE.variant(rebels_may_sabotage=allowed))
    propose(match)
    vote(match, range(5))
    assert ("play sabotage" in match.moves()) == allowed


@pytest.mark.parametrize("secret", [False, True])
def test_a_secret_ballot_shows_only_the_tally(secret):
    one, other = (
        start(BASE.variant(secret_ballot=secret)),
        start(BASE.variant(secret_ballot=secret)),
    )
    for match, ayes in ((one, [1, 2]), (other, [3, 4])):
        propose(match)
        vote(match, ayes)
    for look in (wb.Match.view, wb.Match.scene, said):
        assert (look(one, 0) == look(other, 0)) == secret
    assert any("Rejected, 2 to 3" in line for line in said(one, 0))


def test_each_role_is_shown_what_it_should_be():
    match = start(COURT.variant(players=10, oberon=True))
    at = {
        role: seat_of(match, role)
        for role in ("merlin", "percival", "morgana", "mordred", "oberon", "spy", "rebel")
    }
    shown = {
        "merlin": ["morgana", "oberon", "spy"],
        "percival": ["merlin", "morgana"],
        "mordred": ["morgana", "mordred", "spy"],
        "oberon": ["oberon"],
        "rebel": [],
    }
    for role, roles in shown.items():
        view = match.view(at[role])
        assert view["sees"][at[role]] == sorted(at[each] for each in roles)
        assert view["roles"].count("unknown") == 9


@pytest.mark.parametrize(
    ("target", "ending"),
    [("merlin", "assassinated"), ("percival", "missions_won"), ("morgana", "missions_won")],
)
def test_the_assassin_has_one_guess_after_three_successes(target, ending):
    match = start(COURT)
    for _ in range(3):
        mission(match)
    assert match.player in spies(match)
    match.play(f"assassinate {name(match, seat_of(match, target))}")
    assert match.ending == ending
    assert list(match.winners) == (spies if ending == "assassinated" else rebels)(match)


def given(power, **rules):
    """A match whose one power card has just gone to the leader's left. Also gives those seats."""
    match = start(BASE.variant(leader_powers=True, power_deck={power: 1}, **rules))
    leader, holder = match.player, (match.player + 1) % 5
    match.play(f"give the card to {name(match, holder)}")
    return match, leader, holder


def test_a_veto_counts_as_a_rejection_and_is_spent():
    match, _, holder = given("veto")
    propose(match)
    vote(match, range(5))
    match.play("veto")
    assert (match.player, state(match).rejections) == (holder, 1)
    mission(match)
    assert match.length == 1


def test_no_veto_can_end_the_game():
    match, *_ = given("veto", max_rejections=1)
    mission(match)
    assert match.length == 1


def test_taking_the_lead():
    match, _, holder = given("take_lead")
    match.play("take the lead")
    assert match.player == state(match).leader == holder


def test_an_open_voter_votes_first_and_is_seen_even_in_a_secret_ballot():
    match, leader, holder = given("vote_openly", secret_ballot=True)
    propose(match)
    assert match.player == holder
    match.play("approve")
    assert (said(match, leader)[-1], match.view(None)["ayes"]) == ("approve", [holder])


@pytest.mark.parametrize("power", ["see_neighbour", "show_side", "leader_shows"])
def test_a_side_is_shown_to_one_player_only(power):
    match, leader, holder = given(power)
    viewer, target = (leader, holder) if power == "show_side" else (holder, leader)
    if power != "leader_shows":
        match.play(next(move for move in match.moves() if name(match, leader) in move))
    side = "spy" if target in spies(match) else "rebel"
    line = f"{name(match, viewer)} sees that {name(match, target)} is a {side}."
    assert [seat for seat in range(5) if line in said(match, seat)] == [viewer]


@pytest.mark.parametrize("power", ["see_card", "face_up"])
def test_a_mission_card_is_shown_to_the_watcher_or_to_all(power):
    match, _, holder = given(power)
    spy = next(seat for seat in spies(match) if seat != holder)
    propose(match, [spy])
    vote(match, range(5))
    if power == "face_up":
        match.play(f"make {name(match, spy)} play face up")
    play_cards(match, [spy])
    if power == "see_card":
        match.play(f"see the card of {name(match, spy)}")
    told = [
        seat for seat in range(5) if f"{name(match, spy)} played sabotage." in said(match, seat)
    ]
    assert told == ([holder] if power == "see_card" else list(range(5)))


def test_taking_another_players_card():
    game = BASE.variant(
        leader_powers=True, power_deck={"veto": 1, "take_card": 1}, power_draws={5: 2}
    )
    match = next(m for seed in range(20) if "Veto" in said(m := start(game, seed), None)[0])
    first, second = (match.player + 1) % 5, (match.player + 2) % 5
    for seat in (first, second):
        match.play(f"give the card to {name(match, seat)}")
    match.play(f"take 'Veto' from {name(match, first)}")
    assert match.view(None)["held"][0][:5] == [int(seat == second) for seat in range(5)]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"players": 4}, "from 5 to 10, not 4"),
        ({"players": 11}, "from 5 to 10, not 11"),
        ({"morgana": True, "mordred": True, "oberon": True}, "need 3 spies, but 5 players have 2"),
        ({"spies": 4, "merlin": True, "percival": True}, "need 2 rebels"),
        ({"team_sizes": [2, 3, 6, 3, 3]}, "mission 3 has a team of 6"),
        ({"team_sizes": {"5": [2, 3]}}, "need 5 sizes, not 2"),
        ({"team_sizes": {6: [2, 3, 4, 3, 4]}}, "no row for 5 players"),
        ({"power_deck": {"vito": 1}}, "'vito' is no power card"),
        ({"names": "Ann, Bo, Ann"}, "'Ann' is repeated"),
        ({"habits": {"pick": [0.5]}}, "pick must be 75 numbers"),
    ],
)
def test_rules_that_do_not_fit_are_explained(changes, message):
    with pytest.raises(wb.BadInput, match=message):
        BASE.variant(**changes)


def test_unnamed_seats_get_code_names_that_nobody_has():
    names = BASE.variant(names=["Elm", "Bo"]).seat_names
    assert (names[:3], len(set(names))) == (("Elm", "Bo", "Cedar"), 5)
