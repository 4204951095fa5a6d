"""Nonsense never becomes a figure or a verdict."""

import subprocess
import sys

import pytest

import workbench as wb
from tests import toys
from tests.toys import coins

HOW = {"games": 60, "progress": False}


def roller(s, rules, moves, dice):
    return moves[0] if s.hidden < 2 else wb.Move(toys.ROLL)


def offer(s, rules, moves):
    if s.hidden == 2:
        moves.offer()


def win_now(s, rules, move, dice):
    s.scores[s.player] += rules.prize
    s.win(s.player)


def guess_worth(s):
    return 1


def gain(s, rules, move, dice):
    return dice.roll(6) if move.kind == toys.ROLL else guess_worth(s)


def apply(s, rules, move, dice):
    if move.kind == toys.HIDE:
        toys.apply(s, rules, move, dice)
        return
    s.scores[s.player] += gain(s, rules, move, dice)
    if s.scores[s.player] >= rules.goal:
        s.win(s.player)
    s.player = 1 - s.player


BASE = coins(apply=apply, bots={"roller": roller})
NEW_MOVE = BASE.variant(
    "new", prize=wb.rule(1, "Points.", low=1, high=3), win_now=wb.new_move(offer, win_now)
)
NEW_RULE = BASE.variant("new", guess_worth=lambda s: 9)


@pytest.mark.parametrize(
    ("variant", "reason"),
    [(NEW_MOVE, "“win_now” was never played"), (NEW_RULE, "the rule guess_worth never ran")],
)
def test_a_change_that_the_bots_never_met_gets_no_verdict(variant, reason, tmp_path):
    comparison = wb.compare(BASE, variant, "roller", **HOW)
    assert comparison.verdict.startswith(f"These bots cannot judge this: {reason}.")
    assert set(comparison.table.verdict) == {"cannot judge"}
    assert "no clear" not in str(comparison).lower()
    comparison.after.save(tmp_path / "after.csv")
    assert wb.compare(comparison.before, wb.Results.load(tmp_path / "after.csv")).untried
    assert wb.compare(BASE, variant, "random", **HOW).verdict.startswith("Clear differences")


def test_a_rule_that_ran_and_changed_nothing_gets_its_verdict():
    same = BASE.variant(guess_worth=lambda s: 2 - 1)
    assert wb.compare(BASE, same, "random", **HOW).verdict == "No clear difference."


@pytest.mark.parametrize(
    "study",
    [
        lambda: wb.skill(NEW_MOVE, without=["win_now"], expert="roller", **HOW),
        lambda: wb.sweep(NEW_MOVE, prize=[1, 3], bots="roller", **HOW),
        lambda: wb.rank_rules(NEW_MOVE, "length", ["prize"], bots="roller", **HOW),
        lambda: wb.compare(NEW_MOVE, NEW_MOVE.variant(prize=3), "roller", **HOW),
        lambda: wb.audit(NEW_MOVE, bots="roller", **HOW),
    ],
)
def test_no_study_judges_a_move_that_was_never_played(study):
    text = " ".join(str(study()).split())
    assert "cannot judge this: “win_now” was never played" in text
    assert not any(words in text for words in ("clear worth", "No clear change", "chose “win_now”"))


def test_a_comparison_names_every_change():
    def changes(before, after):
        return wb.compare(before, after, "random", **HOW).rule_changes

    assert changes(NEW_MOVE, NEW_MOVE.variant(prize=3)) == ["prize: 1 → 3"]
    assert changes(NEW_RULE, NEW_RULE.variant(guess_worth=lambda s: 8)) == [
        "guess_worth: one version of its code → another"
    ]
    assert changes(BASE, coins()) == ["the game's own code: one version → another"]


class Metrics(wb.Record):
    part: float = wb.metric("A share.", share=True)
    ratio: float = wb.metric("A ratio.")


def wins_as(seat):
    return lambda s, rules, move, dice: s.win(seat)


def sets(name, value):
    def observe(s, rules, move, metrics):
        metrics.part, metrics.ratio = (value, 0.0) if name == 0 else (0.0, value)

    return {"metrics": Metrics, "observe": observe}


def offers_twice(s, rules, moves):
    toys.legal_moves(s, rules, moves)
    moves.append(moves[0])


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"apply": wins_as(2)}, "winner is not one of the game's seats"),
        ({"apply": wins_as(-1)}, "winner is not one of the game's seats"),
        ({"apply": wins_as(-1), "seats": 10}, "winner is not one of the game's seats"),
        ({"kinds": ("roll",)}, "not one of the game's `kinds`"),
        ({"legal_moves": offers_twice}, "offers .* twice"),
        (sets(0, 50.0), "part is 50, but it must be a share"),
        (sets(1, float("inf")), "ratio is inf, but it must be a finite number"),
    ],
)
def test_nonsense_is_an_error(parts, message):
    with pytest.raises(wb.RuleError, match=message):
        wb.simulate(coins(**parts), "random", **HOW)


def test_without_numba_games_run_slowly():
    script = (
        "import sys; sys.modules['numba'] = None\n"
        "import workbench as wb\n"
        "print(wb.simulate(wb.game('tic-tac-toe'), 'search:5', 4, progress=False).games)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout == "4\n"
    assert "because Numba cannot be loaded" in done.stderr
