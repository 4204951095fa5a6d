"""What seats know of cards from a table, and of piles whose size is secret."""

import copy
from collections import Counter
from itertools import chain

import pytest

import workbench as wb
from workbench.engine import frames
from workbench.engine.state.dice import Dice

ROOM = 40


class State(wb.CardState):
    decks: list[list[wb.Card]] = wb.pile(2, ROOM, seen_by="nobody")
    hands: list[list[wb.Card]] = wb.pile(2, ROOM, seen_by="owner")
    vaults: list[list[wb.Card]] = wb.pile(2, ROOM, seen_by="owner", size_hidden=True)
    sleeves: list[list[wb.Card]] = wb.pile(2, ROOM, seen_by="owner", size_hidden=True)
    table: list[wb.Card] = wb.pile(ROOM)


def play(s, rules, dice):
    for seat in range(2):
        s.table.extend([900 + seat] * 5 + [seat, 100 + seat, 200 + seat])
        s.shuffle_in(s.table, s.decks[seat], dice)
        s.draw(s.decks[seat], s.hands[seat], 3)
    yield wb.ask(0, range(2))
    s.end()


GAME = wb.define("piles", state=State, play=play)


def start():
    return wb.Match(GAME).state(0, reveal=True)


def worlds(s, seat, count=30):
    for key in range(count):
        world = frames.concealed(GAME, s, seat)
        frames.run(GAME, "imagine", world, GAME.rules, seat, Dice(_key=key))
        yield world


def test_a_player_knows_what_their_deck_holds_but_not_its_order():
    s = start()
    imagined = list(worlds(s, 0))
    assert all(sorted(world.decks[0]) == sorted(s.decks[0]) for world in imagined)
    assert len({tuple(world.decks[0]) for world in imagined}) > 3
    theirs = sorted(s.decks[1] + s.hands[1])
    assert all(sorted(world.decks[1] + world.hands[1]) == theirs for world in imagined)
    assert len({tuple(sorted(world.hands[1])) for world in imagined}) > 3
    for state in (s, frames.concealed(GAME, s, 0)):
        assert state.at_least(0, state.decks[0], [900]) == s.decks[0].count(900)
        assert (
            state.at_least(0, state.hands[1], [901]),
            state.at_most(0, state.hands[1], [901]),
        ) == (0, 3)


def test_a_card_that_was_seen_stays_known_while_it_can_be_followed():
    s = start()
    s.gain(555, s.decks[1])
    assert frames.concealed(GAME, s, 0).decks[1][-1] == 555
    s.draw(s.decks[1], s.hands[1])
    assert all(555 in world.hands[1] for world in worlds(s, 0))
    s.move(555, s.hands[1], s.decks[1])
    assert {555 in world.hands[1] for world in worlds(s, 0)} == {True, False}


def test_a_secret_size_is_in_no_view_and_varies_in_imagined_worlds():
    one, other = start(), start()
    one.draw(one.hands[1], one.vaults[1], 2)
    other.draw(other.hands[1], other.vaults[1])
    other.draw(other.hands[1], other.sleeves[1])
    assert frames.concealed(GAME, one, 0) == frames.concealed(GAME, other, 0)
    assert frames.concealed(GAME, one, 1).vaults[1] == one.vaults[1] != []
    assert {(len(w.vaults[1]), len(w.sleeves[1])) for w in worlds(one, 0)} == {
        (0, 2),
        (1, 1),
        (2, 0),
    }


def piles_of(s):
    return [*s.decks, *s.hands, *s.vaults, *s.sleeves, s.table]


def handle(s, dice):
    source, target = dice.choice(piles_of(s)), dice.choice(piles_of(s))
    match dice.below(7):
        case 0 if source:
            s.move(dice.choice(source), source, target, dice.chance(0.3))
        case 1 if source and dice.chance(0.3):
            target.append(source.pop())
        case 2:
            s.shuffle(source, dice)
        case 3:
            s.show(source, dice.roll(4), dice.below(3) - 1)
        case 4 if dice.chance(0.3):
            s.shuffle_in(source, target, dice)
        case _:
            s.draw(source, target, dice.roll(3), dice.chance(0.3))


@pytest.mark.parametrize("seed", range(8))
def test_whatever_is_done_a_view_is_true_and_its_worlds_look_the_same(seed):
    s, dice = start(), Dice(_key=seed)
    for _ in range(50):
        handle(s, dice)
        for seat in (0, 1):
            view = frames.concealed(GAME, s, seat)
            for seen, real in zip(view.decks, s.decks, strict=True):
                assert all(card in (-1, truth) for card, truth in zip(seen, real, strict=True))
            for seen, real in zip(piles_of(view), piles_of(s), strict=True):
                assert not Counter(card for card in seen if card >= 0) - Counter(real)
                least, most = (bound(seat, real, [900]) for bound in (s.at_least, s.at_most))
                assert least <= real.count(900) <= most
            (world,) = worlds(copy.copy(s), seat, 1)
            assert sorted(chain(*piles_of(world))) == sorted(chain(*piles_of(s)))
            assert frames.concealed(GAME, world, seat) == view
