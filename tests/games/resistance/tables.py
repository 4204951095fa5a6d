"""Little games of The Resistance, for tests to script."""

import workbench as wb

BASE = wb.game("resistance")
COURT = BASE.preset("avalon-court")
EVERYTHING = COURT.variant(players=7, oberon=True, leader_powers=True, table_talk=True)


def start(game=BASE, seed=1):
    match = wb.Match(game, seed)
    while match.moves() == ["ready"]:
        match.play("ready")
    return match


def state(match):
    return match._state


def name(match, seat):
    return match.game.seat_names[seat]


def spies(match):
    return sorted(state(match).spies)


def rebels(match):
    return [seat for seat in range(match.game.seats) if seat not in spies(match)]


def seat_of(match, role):
    return [match.view(seat)["roles"][seat] for seat in range(match.game.seats)].index(role)


def propose(match, first=()):
    """Propose these seats, and fill the team with rebels."""
    wanted = match.game.rules.plan.team_size[match.length]
    for seat in [*first, *(seat for seat in rebels(match) if seat not in first)][:wanted]:
        match.play(f"pick {name(match, seat)}")


def vote(match, ayes):
    for _ in range(match.game.seats):
        match.play("approve" if match.player in ayes else "reject")


def mission(match, saboteurs=()):
    propose(match, saboteurs)
    vote(match, range(10))
    play_cards(match, saboteurs)


def play_cards(match, saboteurs=()):
    while "play success" in match.moves():
        match.play("play sabotage" if match.player in saboteurs else "play success")


def said(match, seat):
    return [line.text for line in match.log(seat)]
