"""wb.check passes a sound game, and fails each that is broken on purpose."""

import itertools
import random
import re
from pathlib import Path

import pytest

import workbench as wb
from tests import numbered_eights, toys
from tests.toys import coins
from workbench.study.check import play, secrets

pytestmark = pytest.mark.filterwarnings("ignore::workbench.CompileWarning")


def forgets_to_conceal(s, rules, seat):
    pass


def imagines_one_world(s, rules, seat, dice):
    for owner in range(s.hidden):
        if owner != seat:
            s.coins[owner] = 1


def imagines_a_fourth_coin(s, rules, seat, dice):
    for owner in range(s.hidden):
        if owner != seat:
            s.coins[owner] = dice.roll(4)


def only_three_coins(s, rules):
    assert max(s.coins) <= 3


def offers_only_the_right_guess(s, rules, moves):
    if s.hidden < 2:
        toys.legal_moves(s, rules, moves)
    else:
        moves.add(toys.GUESS, s.coins[1 - s.player])
        moves.add(toys.ROLL)


def logs_the_secret(s, rules, move, dice):
    wb.log("Coin {}", move.a)
    toys.apply(s, rules, move, dice)


def leaves_a_trace(s, rules, move, dice):
    if move.kind == toys.HIDE:
        s.scores[s.player] = move.a
    toys.apply(s, rules, move, dice)


def uses_pythons_random(s, rules, move, dice):
    s.scores[s.player] += random.randrange(3)
    toys.apply(s, rules, move, dice)


def differs_when_compiled(s, rules, move, dice):
    s.scores[s.player] += (rules.goal << 62) // (1 << 62) // rules.goal
    toys.apply(s, rules, move, dice)


def scores_while_listing(s, rules, moves):
    s.ending = 1
    toys.legal_moves(s, rules, moves)


def offers_nothing(s, rules, moves):
    if s.hidden < 2:
        toys.legal_moves(s, rules, moves)


def never_scores(s, rules, move, dice):
    s.hidden = 2


def cheats(s, rules, moves, dice):
    return wb.Move(toys.GUESS, 9)


def scene_with_a_memory():
    frames = itertools.count()
    return lambda s, rules, view: wb.Scene(prompt=str(next(frames)))


def test_a_sound_game_passes():
    report = wb.check(coins(invariants=only_three_coins))
    assert report.passed
    assert str(report).endswith("coins passes all 16 checks.")


@pytest.mark.parametrize(
    ("parts", "claim", "fault"),
    [
        ({"conceal": forgets_to_conceal}, "same view", "can see s.coins["),
        ({"imagine": imagines_one_world}, "worlds vary", "always gives the same world"),
        (
            {"imagine": imagines_a_fourth_coin, "invariants": only_three_coins},
            "worlds vary",
            "assert max(s.coins) <= 3",
        ),
        ({"legal_moves": offers_only_the_right_guess}, "same view", "legal moves give away"),
        ({"apply": logs_the_secret}, "secret move", "by the log"),
        ({"apply": leaves_a_trace}, "secret move", "by s.scores["),
        ({"apply": uses_pythons_random}, "", "Take all chance from `dice`"),
        ({"apply": differs_when_compiled}, "Interpreted and compiled", "differs"),
        ({"legal_moves": scores_while_listing}, "Listing", "changes s.ending"),
        ({"legal_moves": offers_nothing}, "Games end", "no legal move"),
        ({"apply": never_scores}, "Games end", "did not end"),
        ({"bots": {"cheat": cheats}}, "Games end", "not in `moves`"),
        ({"scene": scene_with_a_memory()}, "same view", "scene depends on more"),
    ],
)
@pytest.mark.slow
def test_a_broken_game_fails(parts, claim, fault):
    report = wb.check(coins(**parts))
    assert not report.passed
    assert any(claim in key and fault in text for key, text in report.faults.items()), report


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("    apply=apply,\n", "", r"has no `apply`. Write .*\n.*mine.py, line \d+: GAME"),
        ("passes: wb.Int8", "passes: str", "State.passes is a str, which a state cannot hold. Use"),
        ("moves.add(DRAW if s.deck else PASS)", "pass", r"Offer a pass.*\n.*mine.py, line"),
        ("unseen: list", "unknown: list", "Declare `unseen` in that class"),
        ("(s.deck, hand)", "(s.deck, hand); s.passes = -hand[-1]", "“draw” .* s.passes.* conceal"),
        ("cards.conceal,", "lambda s, r, _: cards.hide(s.deck, s.unseen),", "saw all of: .*hands"),
    ],
)
def test_a_slip_in_a_card_game_is_named_with_its_fix(command, monkeypatch, old, new, message):
    monkeypatch.setattr(play, "CHECKS", play.CHECKS[:1])  # the others compile it
    monkeypatch.setattr(secrets, "CHECKS", ())
    source = Path(numbered_eights.__file__).read_text(encoding="utf-8")
    Path("mine.py").write_text(source.replace(old, new), encoding="utf-8")
    assert re.search(message, command("check", "mine.py").text)
    assert not re.search(message, command("check", numbered_eights.__file__).text)
