"""Exact values, against those that are known."""

import json
import pickle
import random
import tracemalloc
from contextlib import suppress
from typing import Literal

import numpy as np
import pytest

import workbench as wb
from tests.ui.driver import send
from workbench.bots.adviser import decide
from workbench.study.solving.dice import ListedDice
from workbench.ui.pages.study_html import example_inline, study_html


class Goal(wb.Rules):
    goal: int = wb.rule(100, "The score that wins.", low=1, high=1000)
    limit: int = wb.rule(3, "Moves in a game.", low=1, high=9)


class Pig(wb.State):
    scores: list[int] = wb.array(2)
    at_stake: int


@wb.move
def roll(s, dice):
    face = dice.roll(6)
    s.at_stake += face
    if face == 1:
        s.at_stake, s.player = 0, 1 - s.player


@wb.move
def bank(s, rules):
    wb.require(s.at_stake > 0)
    s.scores[s.player] += s.at_stake
    if s.scores[s.player] >= rules.goal:
        s.win(s.player)
    s.at_stake, s.player = 0, 1 - s.player


PIG = wb.define("pig", rules=Goal, state=Pig, moves=[roll, bank])


@pytest.fixture
def interpreted(monkeypatch):
    """For games of a few positions, which would take longer to compile."""
    monkeypatch.setattr("workbench.bots.compiling.obstacles_to", lambda _: "a test")
    monkeypatch.setattr("workbench.bots.compiling.warn_once", lambda *_: None)


@pytest.fixture(scope="module")
def noughts():
    return wb.solve(wb.game("tic-tac-toe"), progress=False)


@pytest.fixture(scope="module")
def leduc():
    return wb.solve(wb.game("leduc-poker"), progress=False)


@pytest.mark.slow
def test_tic_tac_toe_is_a_draw_and_each_move_has_its_value(noughts):
    assert (noughts.values, noughts.positions) == ([0.5, 0.5], 5_478)
    match = wb.Match(noughts.game)
    match.play("a1")
    assert {move for move, value in noughts.move_values(match).items() if value} == {"b2"}
    assert decide(match, noughts.bot) == "b2"
    assert ["b2", "50.00%", "100%"] in [[*row] for row in noughts.scene(match).panels[-1].rows]
    assert wb.simulate(noughts.game, ["random", noughts.bot], 100).table.won_0.sum() == 0
    assert "it is a draw" in study_html(noughts, example_inline)


@pytest.mark.slow
def test_it_solves_an_endgame_and_what_lies_outside_it(noughts):
    match = wb.Match(noughts.game)
    for move in ("a1", "a2"):
        match.play(move)
    ending = wb.solve(noughts.game, start=match, progress=False)
    assert ending.values == [1, 0]
    assert ending.move_values(match.at(1)) == noughts.move_values(match.at(1))


@pytest.mark.slow
def test_a_bot_of_your_own_is_exploited_exactly(noughts):
    match = wb.Match(noughts.game)
    for move in ("a1", "b2", "c3"):
        match.play(move)
    ending = wb.solve(noughts.game, start=match, progress=False)
    assert ending.exploitability(lambda view, moves: moves[0]) == 0.5
    assert noughts.exploitability("random") == pytest.approx(
        0.4799, abs=1e-4
    )  # as OpenSpiel has it


@pytest.mark.slow
def test_pig_has_its_known_value():
    assert wb.solve(PIG, progress=False).values[0] == pytest.approx(0.5306, abs=5e-5)


@pytest.mark.slow
def test_kuhn_poker_has_its_known_value_and_its_known_equilibrium(command):
    kuhn = wb.solve(wb.game("kuhn-poker"), progress=False)
    assert kuhn.values == pytest.approx([-1 / 18, 1 / 18], abs=2e-4)
    assert kuhn.exploitability("equilibrium") == 0
    assert kuhn.exploitability("random") == pytest.approx(11 / 24)
    kuhn.exploitability("search:5")
    assert ((weights := kuhn._graph["weights"]) % 0.5).any(), weights  # it was asked many times
    assert json.loads(command("solve", "kuhn-poker", "--json").out)["values"] == kuhn.values


@pytest.mark.slow
def test_a_network_is_exploited_by_its_own_chances():
    game = wb.game("kuhn-poker")
    kuhn, bot = wb.solve(game, progress=False), wb.train(game, 0.05, progress=False)
    assert 0 < kuhn.exploitability(bot) < 0.2


@pytest.mark.slow
def test_leduc_poker_has_its_known_value(leduc):
    assert leduc.values[0] == pytest.approx(-0.0856, abs=1e-4)
    assert leduc.exploitability(leduc.bot) == leduc.gap <= 1e-4
    assert leduc.exploitability("random") == pytest.approx(2.373611)  # as OpenSpiel has it
    assert sum(len(seat.counts) for seat in leduc._form.seats) == 288


@pytest.mark.slow
def test_the_perfect_bot_plays_by_what_its_seat_knows(leduc):
    policies = {}
    for index in range(30):
        match = wb.Match(leduc.game, 0, index)
        match.play("bet")
        mine = match.view(1)["hands"][1][0]
        assert policies.setdefault(mine, leduc.policy(match)) == leduc.policy(match)
        assert leduc.move_values(match)["fold"] == -1
    assert policies["jack"]["fold"] > 0.5 > policies["king"]["fold"]
    travelled = pickle.loads(pickle.dumps(leduc.bot))
    results = wb.simulate(leduc.game, [travelled, "random"], 200)
    assert results.score(0).value > 0
    game = results.replay(3)
    assert decide(game.at(0), leduc.bot) == game.history[0]


class Waiting(wb.State):
    stage: Literal["start", "bet", "lost"]


def test_waiting_for_ever_is_a_draw_and_keeps_no_false_hope_alive(interpreted):
    def game(odds):
        @wb.move
        def wait(s):
            pass

        @wb.move
        def gamble(s, dice):
            if s.stage == "start":
                s.stage = "bet"
            elif dice.chance(0.1):
                s.win(0 if dice.chance(odds) else 1)
            else:
                s.stage = "start"

        return wb.solve(wb.define("waiting", state=Waiting, moves=[wait, gamble]), progress=False)

    assert game(0.3).values == [0.5, 0.5]
    hopeful = game(0.8)
    assert hopeful.values == [0.8, 0.2]
    assert hopeful.policy(wb.Match(hopeful.game)) == {"wait": 0, "gamble": 1}


def test_the_length_counts_where_the_rules_read_it(interpreted):
    @wb.move
    def throw(s, rules, dice):
        if dice.weighted([0, 1, 3]) == 1:
            s.win(0)
        elif s.length == rules.limit:
            s.end()

    alone = wb.define("throws", rules=Goal, state=Waiting, moves=[throw], seats=1)
    assert wb.solve(alone, progress=False).values == [1 - 0.75**3]


def test_choices_that_are_made_at_once_are_mixed(interpreted):
    def play(s, rules, dice):
        hands = yield wb.ask_all([1, 2], "show")
        s.scores[0] = hands[0] * 2 - 1 if hands[0] == hands[1] else -1
        s.end()

    def score(s, rules, seat):
        return s.scores[0] if seat else -s.scores[0]

    game = wb.define("pennies", state=Pig, play=play, score=score, best_score="lowest")
    solved = wb.solve(game, progress=False)
    assert solved.values == pytest.approx([-1 / 3, 1 / 3], abs=1e-3)
    assert solved.policy(wb.Match(game))["show 1"] == pytest.approx(2 / 3, abs=1e-3)


def test_dice_that_are_rolled_again_and_again_are_listed():
    dice, mean, has_more = ListedDice(), 0.0, True
    dice._begin()
    while has_more:
        total = face = dice.roll(6)
        while face == 6:
            total += (face := dice.roll(6))
        mean, has_more = mean + total * dice._odds, dice._advance()
    assert mean == pytest.approx(4.2, abs=1e-10)


@pytest.mark.slow
@pytest.mark.parametrize(
    "game", [PIG.variant(goal=26), wb.game("leduc-poker"), wb.game("connect-four")]
)
def test_solving_or_refusing_stays_within_the_memory(game, monkeypatch):
    monkeypatch.setattr("workbench.study.solving.report.LEAST_MEMORY", 1)
    monkeypatch.setattr("workbench.study.solving.graph.WORK_A_MEGABYTE", 10**9)
    monkeypatch.setattr("workbench.study.solving.graph.SWEEPS_A_MEGABYTE", 10**9)

    def peak_within(memory):
        tracemalloc.start()
        with suppress(wb.BadInput):
            wb.solve(game, gap=0.1, memory=memory, progress=False).exploitability("random")
        peak = tracemalloc.get_traced_memory()[1] / 2**20
        tracemalloc.stop()
        return peak

    with suppress(wb.BadInput):  # compiled code is not counted
        wb.solve(game, gap=0.1, memory=32, progress=False).exploitability("random")
    for memory in (3, 5, 8, 12, 16, 20):
        assert peak_within(memory) <= memory


def test_chance_in_a_bots_answers_does_not_count_against_it(monkeypatch):
    """Every mix of rock, paper and scissors but the even one can be exploited."""
    monkeypatch.setattr("workbench.study.solving.asking.MOST_SAMPLES", 64)
    solution = wb.solve(wb.define("hands", state=Pig, play=throw_hands), progress=False)
    figures = [solution.exploitability(Even(salt), progress=False) for salt in range(20)]
    assert np.mean(figures) < 0.025


class Even:
    def __init__(self, salt):
        self.salt = salt

    def __call__(self, view, moves):
        return random.Random(random.random() + self.salt).choice(moves)


def throw_hands(s, rules, dice):
    s.scores = yield wb.ask_all(range(3), "throw")
    if s.scores[0] == s.scores[1]:
        s.end()
    else:
        s.win(0 if (s.scores[0] - s.scores[1]) % 3 == 1 else 1)


def test_a_board_shows_each_moves_value_by_what_its_player_knows():
    kuhn, shown = wb.solve(wb.game("kuhn-poker"), progress=False), {}
    for seed in range(12):
        board = wb.play(kuhn.game, ["human", kuhn.bot], seed)
        match, html = board.match, board.widget.html
        for value in kuhn.move_values(match).values():
            assert f"({value:+z.2f})" in html
        panel = html.partition("With perfect play")[2].partition("</table>")[0]
        assert shown.setdefault(repr(match.view(0)), panel) == panel != ""
        send(board.widget, "overlay", "move values")
        assert "With perfect play" not in board.widget.html
        board.close()
    assert len(set(shown.values())) == 3


def test_a_game_that_fills_the_memory_is_refused_with_advice():
    with pytest.raises(wb.BadInput, match=r"over [\d,]+ positions\. The limit is 16 MB.*goal=50"):
        wb.solve(PIG, memory=16, progress=False)


@wb.move
def spin(s, dice):
    s.win(int(dice.fraction() < 0.3))


@pytest.mark.parametrize(
    ("game", "words"),
    [
        (wb.game("crazy-eights").variant(players=2), r"one deal or move has about 10\^68"),
        (wb.game("hearts"), "for one or two players"),
        (wb.define("spins", state=Waiting, moves=[spin]), r"Write `dice.chance\(p\)`"),
    ],
)
def test_what_cannot_be_solved_is_refused_before_it_is_compiled(game, words, monkeypatch):
    monkeypatch.delattr("workbench.bots.compiling.obstacles_to")
    with pytest.raises(wb.BadInput, match=words):
        wb.solve(game, progress=False)
