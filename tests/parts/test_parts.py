"""The ready parts, one by one and in a game that uses them all."""

import itertools

import pytest
from hypothesis import given, strategies as st

import workbench as wb
from workbench.engine.table_dice import TableDice
from workbench.parts import cards, choices, hexes, pictures, pools, squares, tracks


def showing(*faces):
    return TableDice(0, typed=faces)


def test_the_standard_pack():
    assert [cards.name(card) for card in (0, 12, 36, 51, cards.HIDDEN)] == [
        *("2♣", "A♣", "Q♥", "A♠", "?")
    ]
    assert (cards.rank(36), cards.suit(36)) == (12, 2)


def test_dealing_stops_when_the_deck_runs_out():
    deck, hands = [0, 1, 2, 3, 4], [[], [], []]
    cards.deal(deck, hands, 2, 3)
    assert (deck, hands) == ([], [[4, 2, 0], [3, 1], []])
    assert cards.draw(hands[0], deck, 5) == 3


def test_reshuffling_leaves_the_top_discards():
    discards, deck = [5, 6, 7, 8], [1]
    cards.reshuffle(discards, deck, wb.Dice(), leave=1)
    assert (discards, sorted(deck)) == ([8], [1, 5, 6, 7])


def test_guesses_are_every_deal_equally_often():
    dice, deals = wb.Dice(), []
    for _ in range(6000):
        pile, unseen = [2, 0, 1], []
        cards.hide(pile, unseen)
        assert (pile, unseen) == ([cards.HIDDEN] * 3, [0, 1, 2])
        cards.guess(pile, unseen, dice)
        deals.append(tuple(pile))
    for deal in itertools.permutations(range(3)):
        assert deals.count(deal) == pytest.approx(1000, abs=120)


def test_pools():
    assert pools.total(3, 6, showing(1, 4, 6)) == 11
    assert pools.hits(3, 6, 4, showing(3, 4, 6)) == 2
    assert pools.showing(3, 6, 4, showing(3, 4, 6)) == 1
    faces = [9]
    pools.roll(faces, 3, 6, showing(2, 3, 5))
    pools.reroll(faces, 0b101, 6, showing(5))
    assert (faces, pools.most_alike(faces)) == ([2, 5, 5], 2)


@given(st.lists(st.integers(1, 6), max_size=7), st.integers(0, 8))
def test_the_highest_dice(faces, count):
    assert pools.highest(faces, count) == sum(sorted(faces, reverse=True)[:count])


def test_tracks():
    assert [tracks.advance(3, steps, 5) for steps in (-9, 1, 9)] == [0, 4, 5]
    assert [tracks.around(3, steps, 5) for steps in (-4, 2)] == [4, 0]
    assert [tracks.bounce(3, steps, 5) for steps in (-4, 2, 4, 8)] == [1, 5, 3, 1]
    assert [tracks.leader([2, 2, 5, 5], seats) for seats in (1, 2, 3, 4)] == [0, -1, 2, -1]


def test_squares():
    grid = [[1, 0, 0], [0, 1, 0], [0, 1, 1]]
    assert [squares.longest_line(grid, *at) for at in ((0, 0), (2, 1), (0, 2))] == [3, 2, 2]
    assert [squares.name(*at) for at in ((0, 0), (25, 9), (26, 1))] == ["a1", "z10", "aa2"]
    assert (squares.distance(0, 0, 2, -3), squares.distance(0, 0, 2, -3, True)) == (5, 3)


def test_a_long_hand_stays_inside_the_scene():
    picture = wb.Scene(10, 2)
    pictures.hand(picture, 0, 1, range(30), {29: "play"})
    boxes = [shape.geometry for shape in picture.shapes if shape.kind == "rect"]
    assert max(box["x"] + box["width"] for box in boxes) <= 10
    assert picture.moves() == {"play"}


class Medley(wb.State):
    deck: list[int] = wb.pile(12)
    hands: list[list[int]] = wb.pile(2, 6)
    unseen: list[int] = wb.pile(12)
    discards: list[int] = wb.pile(12)
    picks: list[int] = wb.pile(2)
    faces: list[int] = wb.pile(3)
    grid: list[list[int]] = wb.array(3, 3)
    scores: list[int] = wb.array(2)


def setup(s, rules, dice):
    cards.new_deck(s.deck, 6, dice, copies=2)
    cards.deal(s.deck, s.hands, 2, 4)


def legal_moves(s, rules, moves):
    for card in range(6):
        if card in s.hands[s.player]:
            moves.add(0, card)


def points(s, card, dice):
    pools.roll(s.faces, 3, 6, dice)
    pools.reroll(s.faces, card, 6, dice)
    rolled = pools.highest(s.faces, 2) + pools.most_alike(s.faces) + pools.total(1, 4, dice)
    rolled += pools.hits(2, 6, 5, dice) + pools.showing(2, 6, 1, dice)
    x, y = squares.AROUND[card]
    s.grid[x + 1][y + 1] += 1
    at = hexes.neighbour(hexes.turned((1, 1), card), hexes.opposite(card))
    far = hexes.distance(at) + squares.distance(0, 0, x, y) + squares.longest_line(s.grid, 1, 1)
    return rolled + far + cards.rank(card) + cards.suit(card)


def apply(s, rules, move, dice):
    if choices.make(s, s.picks, move.a, 2):
        for seat in range(2):
            cards.move(s.picks[seat], s.hands[seat], s.discards)
            wb.log("Seat {} shows {}.", seat, s.picks[seat])
            s.scores[seat] = tracks.bounce(s.scores[seat], points(s, s.picks[seat], dice), 29)
        s.picks.clear()
        if len(s.hands[0]) == 0:
            cards.reshuffle(s.discards, s.deck, dice, leave=1)
            tracks.leader_wins(s, s.scores, 2)


def conceal(s, rules, seat):
    cards.conceal(s, rules, seat)
    choices.hide(s.picks, seat)


def imagine(s, rules, seat, dice):
    cards.imagine(s, rules, seat, dice)
    choices.guess_from(s.picks, s.hands, dice)


def scene(s, rules, view):
    picture = wb.Scene(10, 10)
    pictures.square_grid(picture, 3, 3, chequered=True)
    pictures.hex_grid(picture, hexes.within(1))
    pictures.track(picture, 0, 5, 29, s.scores)
    pictures.dice(picture, 0, 9, s.faces)
    pictures.pile(picture, 5, 1, s.discards, "Played", face=str)
    pictures.hand(picture, 6, 1, s.picks, face=str)
    return picture


@pytest.mark.slow
def test_a_game_of_every_part_compiles_and_keeps_its_secrets():
    game = wb.define(
        "medley",
        state=Medley,
        setup=setup,
        legal_moves=legal_moves,
        apply=apply,
        conceal=conceal,
        imagine=imagine,
        is_secret=lambda s, rules, move: True,
        scene=scene,
    )
    assert wb.check(game).faults == {}
    assert "points" in game.functions
    assert "deal" not in game.functions  # a part is not one of the game's rules
