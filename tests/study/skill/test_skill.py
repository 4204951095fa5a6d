import math
import re

import numpy as np
import pytest

import workbench as wb
from tests.study.audit.planted import DASH
from workbench.study.skill.matchup import Score
from workbench.study.skill.ratings import rate_bots, skill_trace


def skill(game=DASH, bots=None, **options):
    return wb.skill(game, bots, progress=False, **options)


def test_by_default_it_plays_all_three():
    found = skill()
    assert list(found.ladder) == [18, 37, 75, 150]
    assert set(found.ratings) == {"random", *DASH.scripts, "search"}
    assert list(found.ratings)[-1] == "random"
    assert list(found.worth) == list(DASH.kinds)
    assert "The ladder" in repr(found)


def test_between_two_players_a_score_is_the_share_of_wins_over_both_seats():
    first = wb.simulate(DASH, "bold,steady", 100, progress=False).win_rate(0).value
    second = wb.simulate(DASH, "steady,bold", 100, progress=False).win_rate(1).value
    scores = skill(bots=["bold", "steady"]).scores
    assert scores["bold", "steady"].value == pytest.approx((first + second) / 2)
    assert scores["steady", "bold"].value == pytest.approx(1 - (first + second) / 2)


def test_thought_pays_in_a_game_of_skill_and_not_in_a_coin_toss():
    skilful = skill(budgets=[4, 8, 16], games=1_000)
    tossed = skill(DASH.variant(fault="toss"), budgets=[4, 8, 16], games=1_000)
    assert skilful.verdict.startswith("Every doubling")
    assert tossed.verdict.startswith("No doubling")
    assert tossed.trace.low < 0.01 < skilful.trace.value


@pytest.mark.parametrize("table", ["solo", "teams", "together"])
def test_the_better_bot_scores_over_half_at_any_table(table):
    found = skill(DASH.variant(table=table, goal=15), ["steady", "random"], games=600)
    assert found.scores["steady", "random"].low > 0.6
    assert found.dominant == "steady"


def test_restricted_play_tells_a_useful_move_from_one_never_played():
    found = skill(
        DASH.variant(fault="useless"), without="sprint, stumble", expert="bold", games=400
    )
    assert found.worth["sprint"].low > 0.5
    assert str(found.worth["stumble"]) == "n/a (no games)"
    assert "“stumble” was never played" in found.verdict


class Hands(wb.State):
    first: int


def setup(s, rules, dice):
    s.player = 0


def legal_moves(s, rules, moves):
    for hand in range(3):
        moves.add(0, hand)


def apply(s, rules, move, dice):
    if s.player == 0:
        s.first, s.player = move.a, 1
    elif move.a == s.first:
        s.end()
    else:
        s.win(1 if (move.a - s.first) % 3 == 1 else 0)


def rock(view, moves):
    return moves[0]


def paper(view, moves):
    return moves[1]


def scissors(view, moves):
    return moves[2]


def test_a_cycle_is_found():
    game = wb.define("hands", state=Hands, setup=setup, legal_moves=legal_moves, apply=apply)
    found = skill(game, [rock, paper, scissors], games=40)
    [cycle] = found.cycles
    assert [name.partition("#")[0] for name in cycle] == ["paper", "rock", "scissors"]
    assert found.dominant is None
    assert all(0 in rating for rating in found.ratings.values())


def scored(bot, rival, share, pairs=10_000):
    return Score(bot, rival, (np.arange(pairs) < share * pairs).astype(float), [])


def test_ratings_recover_known_strengths():
    true = {"a": 200, "b": 0, "c": -200}
    pairs = ("ab", "ac", "bc")
    ratings = rate_bots(
        [scored(x, y, 1 / (1 + 10 ** ((true[y] - true[x]) / 400))) for x, y in pairs]
    )
    assert {bot: rating.value for bot, rating in ratings.items()} == pytest.approx(true, abs=1)
    assert math.isfinite(rate_bots([scored("a", "b", 1)])["a"].high)


def test_the_trace_runs_from_nothing_to_one():
    def trace(*shares):
        return skill_trace([scored("a", "b", share) for share in shares]).value

    assert (trace(0.5, 0.5, 0.5), trace(1, 1, 1)) == pytest.approx((0, 1))
    assert trace(0.9, 0.8, 0.7) == pytest.approx(0.2 + 0.8 * (0.64 + 0.36 + 0.16) / 3)


def test_a_comparison_warns_when_weak_and_strong_bots_disagree():
    trapped = DASH.variant(trap=True)
    with pytest.warns(
        UserWarning, match="Seat 0 wins is higher with search:40, but lower with bold"
    ):
        comparison = wb.compare(DASH, trapped, "search:40", 200, progress=False)
    assert comparison.flips == ["won_0", "won_1"]
    assert comparison.warning in repr(comparison)
    with pytest.warns(UserWarning, match="lower with bold, but higher with search:40"):
        wb.compare(DASH, trapped, "bold", 200, second_bots="search:40", progress=False)
    assert wb.compare(DASH, trapped, "search:40", 50, second_bots=False).second is None


def test_it_does_not_warn_when_they_agree():
    comparison = wb.compare(DASH, DASH.variant(handicap=9), "search:40", 200, progress=False)
    assert comparison.second["won_1"].verdict == comparison["won_1"].verdict == "higher"
    assert (comparison.flips, comparison.warning) == ([], "")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"bots": ["bold", "bold"]}, "two different bots"),
        ({"budgets": [1]}, "A budget must be"),
        ({"budgets": 100}, "budgets must be a list"),
        ({"without": ["wakl"]}, "Did you mean 'walk'"),
        ({"budgets": range(9, 3)}, "nothing to play"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(wb.BadInput, match=message):
        skill(**arguments)


def test_two_bots_that_never_finish_a_game_do_not_end_the_round_robin():
    def idler(view, moves):
        return moves[1 - view["scores"][view["player"]] % 2]

    def dawdler(view, moves):
        return idler(view, moves)

    found = wb.skill(DASH, [idler, dawdler, "bold"], games=20, progress=False)
    assert found.dominant == "bold"
    assert re.search(r"never ended: idler\S+ against dawdler\S+$", found.verdict)
    with pytest.raises(wb.RuleError, match="did not end"):
        wb.skill(DASH, [idler, dawdler], games=2, progress=False)
