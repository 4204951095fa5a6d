"""A rule that shows a seat something hidden fails wb.check, unless it says that it means to."""

from pathlib import Path

import pytest

import workbench as wb
from tests import numbered_eights
from tests.toys import coins, played
from workbench.study.check.leaks import nothing_hidden_is_shown
from workbench.study.check.sample import Fault, Sample

DEAL, DRAW, PLAY = (
    "    cards.draw(s.deck, s.discards)\n",
    "(s.deck, hand)",
    "s.discards)\n        s.suit",
)


def checked(tmp_path, old, new):
    source = Path(numbered_eights.__file__).read_text(encoding="utf-8")
    assert source.count(old) == 1
    source = source.replace(old, new).replace(
        "    passes: wb.Int8", "    passes: int\n    note: int"
    )
    (tmp_path / "mine.py").write_text(source, encoding="utf-8")
    nothing_hidden_is_shown(Sample(wb.game(tmp_path / "mine.py"), 0))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            DEAL,
            DEAL + "    wb.log('Dealt {}', s.hands[0])\n",
            r"told “Dealt .* set-up.* s.hands\[0\]",
        ),
        (DEAL, DEAL + "    wb.log('Dealt {}', s.hands[0], to=1)\n", "Seat 1 is told “Dealt"),
        (DEAL, DEAL + "    wb.log('Bottom {}', s.deck[0])\n", r"set-up.* s.deck\[0\]"),
        (DEAL, DEAL + "    s.note = s.hands[1][2]\n", r"shown s.hands\[1\]\[2\].* s.note"),
        (DRAW, DRAW + "; wb.log('{}', cards.name(hand[-1]))", "by 'draw'.* gives away s.hands"),
        (DRAW, DRAW + "; wb.log('{}', cards.suit(hand[-1]))", "by 'draw'.* gives away s.hands"),
        (DRAW, DRAW + "; wb.log('{}', hand[-1], to=1 - s.player)", "gives away s.hands"),
        (DRAW, DRAW + "; s.note = hand[-1]", "since s.note follows from it"),
        (DRAW, DRAW + "; s.note = 100 - 2 * hand[-1]", "since s.note follows from it"),
        (PLAY, "s.discards); wb.log('{} left', hand)\n        s.suit", "gives away s.hands"),
        ('"draw" if', 'f"draw to {s.hands[s.player][0]}" if', "told “draw to"),
    ],
)
def test_a_leak_fails(tmp_path, old, new, message):
    with pytest.raises(Fault, match=message):
        checked(tmp_path, old, new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (DEAL, DEAL + "    wb.log('{} is turned up', s.discards[0])\n"),
        (DEAL, DEAL + "    wb.log('Dealt {}', s.hands[0], to=0)\n"),
        (DEAL, DEAL + "    wb.log('Bottom {}', s.deck[0], reveal=True)\n"),
        (DRAW, DRAW + "; wb.log('{}', hand[-1], to=s.player)"),
        (DRAW, DRAW + "; wb.log('Next is {}', s.deck[-1:], to=s.player)"),
        (DRAW, DRAW + "; s.note = hand[-1]; wb.log('Shown.', reveal=True)"),
        (DRAW, DRAW + "; wb.log('{} in hand; rolled {}', len(hand), dice.roll(6))"),
        (PLAY, "s.discards); wb.log('{} is played', move.a)\n        s.suit"),
    ],
)
def test_what_is_public_or_meant_passes(tmp_path, old, new):
    assert checked(tmp_path, old, new) is None


def test_secret_bids_may_be_read_out_once_they_are_settled():
    def legal_moves(s, rules, moves):
        for coin in (1, 2, 3):
            moves.add(1, coin)

    def apply(s, rules, move, dice):
        s.coins[s.player], s.hidden = move.a, 2
        if s.player == 1:
            wb.log("{} against {}", *s.coins)
            s.scores[s.coins[1] > s.coins[0]] += 1
        if max(s.scores) >= rules.goal:
            s.win(s.scores.index(rules.goal))
        s.player = 1 - s.player

    sample = Sample(coins(legal_moves=legal_moves, apply=apply), 0)
    assert nothing_hidden_is_shown(sample) is None


@pytest.mark.parametrize(
    ("name", "preset"),
    [("herotable", "duel"), ("decoys", "tinker-tailor"), ("goblins", "two-player")],
)
def test_a_logs_steps_follow_from_its_lines(name, preset):
    for whole in Sample(wb.game(name).preset(preset), 0).matches:
        match = whole.at(len(whole.history) - 1)
        for seat in (0, 1, None):
            moves_heard = 0
            for line in match.log(seat):
                moves_heard += line.seat is not None
                assert line.step == moves_heard


def test_a_views_length_leaves_out_moves_that_the_seat_never_heard_of():
    match = played(coins(secret_line=lambda s, rules, move: ""), "hide 1")
    assert [match.view(seat)["length"] for seat in (0, 1, None)] == [1, 0, 0]
