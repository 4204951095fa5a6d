"""Small games in which a bot could count secret moves, miss a new plan, or hide the luck."""

import pytest

import workbench as wb
from workbench.study.audit.luck import _luck
from workbench.study.audit.survey import take_survey
from workbench.study.running.runner import Runner


class Stash(wb.State):
    hidden: list[int] = wb.array(2, seen_by="owner", values=range(3))


@wb.move(secret=True)
def hide(s):
    wb.require(s.hidden[0] < 2)
    s.hidden[0] += 1


@wb.move
def stop(s):
    pass


def stash(s, rules, dice):
    yield wb.turn(0, hide, stop, until=stop)
    guess = yield wb.ask(1, range(3))
    s.win(1 if guess == s.hidden[0] else 0)


def counting(s, rules, moves, dice):
    return moves[s.length - 1] if s.player == 1 else moves[0]


def test_no_bot_can_count_anothers_secret_moves():
    game = wb.define(
        "stash", state=Stash, moves=[hide, stop], play=stash, bots={"counts": counting}
    )
    seen = set()

    def looking(view, moves):
        seen.add(view["length"])
        return moves[0]

    guessed = wb.simulate(game, ["random", looking], 40, progress=False).table
    assert seen == {1}
    assert set(guessed.length) == {2, 3, 4}
    counted = wb.simulate(game, ["random", "counts"], 40, progress=False).table
    assert list(counted.won_1) == list(guessed.won_1)
    assert wb.solve(game, progress=False).values[1] == pytest.approx(1 / 3, abs=1e-3)


class Race(wb.State):
    steps: list[int] = wb.array(2)


@wb.move
def walk(s):
    s.steps[s.player] += 1
    if s.steps[s.player] == 6:
        s.win(s.player)
    s.player = 1 - s.player


@wb.move
def pray(s):
    wb.require(s.player == 1)
    s.prayers += 1
    if s.prayers == 4:
        s.win(1)
    s.player = 0


def walker(s, rules, moves, dice):
    return moves[0]


def test_a_guided_search_finds_a_new_move_that_pays_only_when_it_is_followed_up():
    search = wb.Search(budget=30, guide="walker")
    race = wb.define("race", state=Race, moves=[walk], bots={"walker": walker}, search=search)
    devout = race.variant(prayers=wb.state_field(0), pray=pray)
    assert wb.simulate(devout, games=20, progress=False).win_rate(1).value == 1


class Bids(wb.State):
    hands: list[list[int]] = wb.pile(2, 7)
    bids: list[int] = wb.array(2)
    prizes: list[int] = wb.pile(7)
    lead: int


def bid_for_prizes(s, rules, dice):
    for pile in range(2):
        s.hands[pile].extend(range(7))
    s.prizes.extend(range(1, 8))
    while s.prizes:
        prize = s.prizes.pop(dice.below(len(s.prizes)))
        s.bids = yield wb.ask_all(s.hands, "bid")
        s.lead += prize if s.bids[0] > s.bids[1] else -prize if s.bids[0] < s.bids[1] else 0
        for seat in range(2):
            s.hands[seat].remove(s.bids[seat])
    if s.lead:
        s.win(0 if s.lead > 0 else 1)
    else:
        s.end()


def test_the_search_favours_neither_seat_in_a_game_of_sealed_bids():
    game = wb.define("bids", state=Bids, play=bid_for_prizes)
    results = wb.simulate(game, "search:100", 2_000, progress=False)
    assert abs(results.win_rate(0).value - results.win_rate(1).value) < 0.06


@wb.move
def fidget(s, dice, times: int):
    wb.require(times in range(4))
    for _ in range(times):
        dice.roll(6)


@wb.move
def throw(s, dice):
    s.win(dice.below(2))


def fidgety(s, rules, dice):
    yield wb.turn(0, fidget)
    yield wb.turn(1, throw)


def test_a_coin_toss_is_all_luck_however_many_dice_the_moves_before_it_use():
    game = wb.define("toss", state=Race, moves=[fidget, throw], play=fidgety)
    with Runner("Luck", 1, progress=False) as runner:
        survey = take_survey(runner, game, "random", 160, 0)
        assert _luck(survey, runner)[0].value == 1
