"""Declared secrets: a seat sees what it may, remembers what it saw, and imagines the rest."""

import copy
import random
from collections import Counter

import networkx as nx
import pytest

import workbench as wb
from tests.engine.language.writing import written
from workbench.engine import frames
from workbench.engine.language.minds import ANYWHERE
from workbench.study.check import declared, leaks, secrets
from workbench.study.check.sample import Fault, Sample

IDLE = "def play(s, rules, dice):\n yield wb.ask(0, [0])\n"
GAME = written(IDLE)


def dealt(game=GAME, cards=range(8), each=2):
    s = game._logic.state()
    s.deck.extend(cards)
    for hand in s.hands:
        s.draw(s.deck, hand, each)
    return s


def imagined(s, seat, worlds=60, game=GAME):
    for key in range(worlds):
        world = frames.concealed(game, s, seat)
        frames.run(game, "imagine", world, game.rules, -1 if seat is None else seat, dice(key))
        yield world


def dice(key):
    return wb.Dice(_key=key)


def test_a_seat_sees_its_own_hand_and_the_size_of_the_rest():
    view = frames.concealed(GAME, dealt(), 1)
    assert (view.hands, view.deck) == ([[-1, -1], [5, 4], [-1, -1]], [-1, -1])
    assert {card for world in imagined(dealt(), 1) for card in world.deck} == {0, 1, 2, 3, 6, 7}


def test_a_card_that_is_handed_over_is_remembered_by_those_who_saw_it():
    s = dealt()
    s.move(7, s.hands[0], s.hands[1])
    assert all(7 in world.hands[1] for world in imagined(s, 0))
    assert not all(7 in world.hands[1] for world in imagined(s, 2))
    s.move(5, s.hands[1], s.deck)  # seat 0 cannot tell which card that was
    places = {(7 in world.hands[1], world.deck[-1] == 7) for world in imagined(s, 0)}
    assert (True, False) in places
    assert (False, True) in places


def test_a_peek_at_the_deck_follows_the_card_until_a_shuffle():
    s = dealt(each=1)
    s.show(s.deck, top=2, to=2)
    assert [frames.concealed(GAME, s, seat).deck[-2:] for seat in (0, 2)] == [[-1, -1], [3, 4]]
    s.draw(s.deck, s.hands[0])
    assert all(4 in world.hands[0] and world.deck[-1] == 3 for world in imagined(s, 2))
    s.shuffle(s.deck, dice(1))
    assert {world.deck.index(3) for world in imagined(s, 2)} == {0, 1, 2, 3}


def test_what_is_announced_holds_until_the_hand_changes():
    s = dealt()
    assert not s.announce(s.hands[0], range(4))
    assert s.announce(s.hands[1], (0, 4))
    for world in imagined(s, None):
        assert min(world.hands[0]) >= 4
        assert {0, 4} & set(world.hands[1])
    s.draw(s.deck, s.hands[0])
    assert {sum(card < 4 for card in world.hands[0]) for world in imagined(s, None)} == {0, 1}
    assert (s.at_most(2, s.hands[0], range(4)), s.at_least(2, s.hands[1], (0, 4))) == (1, 1)


def test_worlds_that_fit_are_about_equally_likely():
    s = dealt()
    s.announce(s.hands[0], range(3))
    s.announce(s.hands[1], (0, 1, 7))
    seen = Counter(frozenset(world.hands[0]) for world in imagined(s, 2, 900))
    # Seat 2 holds 2 and 3, so 0 and 1 are in the deck, and seat 0 has the 7 and one of three.
    assert seen.keys() == {frozenset((7, other)) for other in (4, 5, 6)}
    assert min(seen.values()) > 250


def test_a_pile_that_is_changed_as_a_plain_list_is_forgotten():
    s = dealt()
    s.show(s.hands[0])
    s.hands[0].sort()
    assert sorted(frames.concealed(GAME, s, 1).hands[0]) == [6, 7]
    s.hands[0][0], s.deck[0] = s.deck[0], s.hands[0][0]
    assert frames.concealed(GAME, s, 1).hands[0] == [-1, -1]


def is_true(mind, place, pile):
    """Whether each fact can be given cards of its own."""
    facts = zip(mind.piles, mind.depths, mind.counts, mind.cards, strict=True)
    slots = [(at, cards) for own, at, count, cards in facts if own == place for _ in range(count)]
    graph = nx.Graph()
    graph.add_nodes_from(wanted := [("slot", n) for n in range(len(slots))])
    for slot, (at, cards) in zip(wanted, slots, strict=True):
        fits = (n for n, card in enumerate(pile) if cards >> card & 1 and at in (ANYWHERE, n))
        graph.add_edges_from((slot, n) for n in fits)
    return len(nx.bipartite.maximum_matching(graph, wanted)) == 2 * len(slots)


@pytest.mark.parametrize("seed", range(8))
def test_whatever_is_done_with_the_cards_all_that_a_seat_knows_is_true(seed):
    chance, s = random.Random(seed), dealt(cards=[0, 1, 2, 3, 4, 5, 5 * (seed % 2), 7])
    piles = [s.deck, *s.hands, s.table]
    for step in range(120):
        one, other = chance.choice([p for p in piles if p]), chance.choice(piles)
        shown, to = chance.random() < 0.3, chance.randrange(-1, 3)
        match chance.randrange(9):
            case 0 | 1 | 2:
                s.move(chance.choice(one), one, other, shown)
            case 3 | 4:
                s.draw(one, other, chance.randint(1, 2), shown)
            case 5:
                s.shuffle(one, dice(step))
            case 6:
                s.show(one, chance.randint(1, 3), to)
            case _:
                s.announce(one, chance.sample(range(8), 3), to)
        seat = step % 4 - 1
        assert all(is_true(s._memory.minds[seat], n, pile) for n, pile in enumerate(piles[:4]))
        (world,) = imagined(s, seat, 1)
        assert frames.concealed(GAME, world, seat) == frames.concealed(GAME, s, seat)


TEAMS = """
class Spy(wb.Record):
    cover: Colour = wb.secret(seen_by="owner")

class State(wb.CardState):
    deck: list[int] = wb.pile(8, seen_by="nobody")
    hands: list[list[int]] = wb.pile(4, 2, seen_by="team")
    cups: list[list[int]] = wb.array(4, 2, seen_by="owner", values=range(1, 7))
    spies: list[Spy] = wb.array(4)
    trap: bool = wb.secret()

    def team(self, seat):
        return seat % 2
"""


def test_teams_numbers_and_fields_of_records_can_be_secret():
    game = written(TEAMS + IDLE, seats=4)
    s = dealt(game)
    s.cups[0][:], s.cups[1][0], s.trap = [3, 4], 6, True
    view = frames.concealed(game, s, 0)
    assert view.hands == [[7, 6], [-1, -1], [3, 2], [-1, -1]]
    assert view.cups[:2] == [[3, 4], [-1, 0]]  # a die that is not yet rolled is seen not to be
    assert ([spy.cover for spy in view.spies], view.trap) == ([0, -1, -1, -1], False)
    worlds = list(imagined(s, 0, game=game))
    assert {tuple(world.cups[1]) for world in worlds} == {(face, 0) for face in range(1, 7)}
    assert len({(world.spies[1].cover, world.trap) for world in worlds}) == 4
    assert frames.concealed(game, copy.copy(view), 0) == view


ALL_SORTS = """
@wb.move
def peek(s, count: int):
    wb.require(count in (1, 2, 2))
    s.show(s.deck, top=count, to=s.player)

@wb.move
def swap(s, dice, card: wb.Secret[int]):
    wb.require(card in s.hands[s.player])
    s.move(card, s.hands[s.player], s.deck)
    s.shuffle(s.deck, dice)
    s.draw(s.deck, s.hands[s.player])

def play(s, rules, dice):
    s.deck.extend(range(8))
    s.shuffle(s.deck, dice)
    s.trap = dice.chance(0.5)
    for seat in range(4):
        s.draw(s.deck, s.hands[seat])
        s.cups[seat][0] = dice.roll()
    covers: list[Colour] = yield wb.ask_all(Colour, "cover")
    for seat in range(4):
        s.spies[seat].cover = covers[seat]
    for seat in range(4):
        odds: float = seat / 4
        yield wb.turn(seat, peek, swap)
        s.trap = s.trap or odds > 0.6
    s.win(max(range(4), key=lambda seat: s.hands[seat][0] + s.cups[seat][0]))
"""


@pytest.mark.slow
def test_a_game_with_every_sort_of_secret_passes_the_checks():
    assert wb.check(written(TEAMS + ALL_SORTS, seats=4)).faults == {}


@pytest.mark.parametrize(
    ("field", "words"),
    [
        ("x: list[int] = wb.pile(2, seen_by='me')", "Unknown `seen_by`"),
        ("x: list[int] = wb.array(2, seen_by='owner')", "needs `values=`"),
        ("x: list[Colour] = wb.array(2, fill=-1, seen_by='owner')", "cannot hold -1"),
        ("x: list[int] = wb.pile(2, seen_by='owner')", "has no owner"),
        ("x: list[list[int]] = wb.pile(2, 2, seen_by='team')", "def team"),
        ("x: float = wb.secret()", "own `imagine`"),
    ],
)
def test_a_secret_that_cannot_be_imagined_is_refused(field, words):
    with pytest.raises(wb.BadInput, match=words):
        written(f"class State(wb.CardState):\n {field}\n{IDLE}")


SOUND = """
def top(s):
    return s.deck[-1]

def play(s, rules, dice):
    s.deck.extend(range(8))
    s.shuffle(s.deck, dice)
    for seat in range(3):
        s.draw(s.deck, s.hands[seat], 2)
    for seat in range(3):
        card: wb.Secret[Card] = yield wb.ask(seat, s.hands[seat], "bury")
        s.move(card, s.hands[seat], s.deck)
        s.draw(s.deck, s.hands[seat], 2 - seat)
        s.shuffle(s.deck, dice)
        #
        yield wb.ask(seat, range(2), "wait")
        ##
    s.end()
"""


def faults_of(text):
    sample = Sample(written(text), 0)
    for check in (secrets.worlds_match_the_view, leaks.nothing_hidden_is_shown, *declared.CHECKS):
        try:
            check(sample)
        except Fault as fault:
            return str(fault)
    return ""


def test_a_sound_game_has_no_leak():
    assert faults_of(SOUND) == ""


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (" #\n", " wb.log('Next is {}.', top(s))\n", "gives away s.deck"),
        (" #\n", " s.n = top(s)\n", "since s.n follows from it"),
        (" #\n", " s.show(s.hands[0]); s.n = top(s)\n", "since s.n follows from it"),
        (" #\n", " peeked = top(s)\n", "peeked follows from it"),
        ("wb.Secret[Card]", "Card", "'bury' always names a card"),
        ("range(2), ", "range(1 + top(s) % 2), ", "legal moves give away"),
        ("s.shuffle(s.deck, dice)\n    for", "s.deck[0] = dice.below(9)\n    for", "which cards"),
    ],
)
def test_a_leak_of_a_declared_secret_is_found(old, new, words):
    text = SOUND.replace(old, new)
    assert words in faults_of(text.replace("##", "s.n = peeked") if "peeked" in new else text)
