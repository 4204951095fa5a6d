"""Go Fish and Hearts, the examples that are written as scripts."""

import inspect
import random

import pytest

import workbench as wb
from workbench.bots.arena import Arena
from workbench.games import go_fish, hearts
from workbench.parts.cards import Card, of_suit, suit
from workbench.study.check.sample import twin_of


def lines_of_rules(module, first_after):
    text = inspect.getsource(module)
    rules = text[text.index("class Rules") : text.index(f"def {first_after}")]
    return sum(bool(line.strip()) for line in rules.splitlines())


def test_the_rules_are_short():
    assert lines_of_rules(go_fish, "remembers") <= 60
    assert lines_of_rules(hearts, "scene") <= 100


def theirs(card):
    return card % 13 * 4 + card // 13


def choose(chance, match, is_greedy):
    """A greedy seat 0, among others that duck, often shoots the moon."""
    moves = list(match._legal())
    if not is_greedy:
        return chance.choice(moves)
    wants_high = (match.player == 0) == (match.game.kinds[moves[0].kind] == "play")
    return (max if wants_high else min)(moves, key=lambda move: move.a % 13)


def test_hearts_is_open_spiels_move_for_move():
    game, moons = pytest.importorskip("pyspiel").load_game("hearts"), 0
    for seed in range(25):
        match, chance = wb.Match(hearts.GAME, seed), random.Random(seed)
        for direction in (1, 3, 2, 0):
            peer, before = game.new_initial_state(), match.state(0, reveal=True)
            for action in (direction, *(theirs(h[n]) for n in range(13) for h in before.hands)):
                peer.apply_action(action)
            if direction:  # there, each seat passes its three cards before the next passes any
                passes = [[] for _ in range(4)]
                for _ in range(12):
                    move = choose(chance, match, seed % 2)
                    passes[match.player].append((sorted(m.a for m in match._legal()), move.a))
                    match._play(move)
                for offered, card in (each for seat in passes for each in seat):
                    assert sorted(map(theirs, offered)) == peer.legal_actions()
                    peer.apply_action(theirs(card))
            while not peer.is_terminal():
                assert match.player == peer.current_player()
                assert sorted(theirs(move.a) for move in match._legal()) == peer.legal_actions()
                match._play(move := choose(chance, match, seed % 2))
                peer.apply_action(theirs(move.a))
            scored = [a - b for a, b in zip(match._state.scores, before.scores, strict=True)]
            assert scored == [26 - value for value in peer.returns()]
            moons += sum(scored) == 78
        assert match.over
    assert moons > 0


def test_an_imagined_deal_of_hearts_keeps_the_passed_cards_and_the_voids():
    whole = Arena(hearts.GAME.variant(deals=1), "random", 3, compiled=False).replay(0)
    plays = [(frame.mover, frame.move.a) for frame in whole._frames[13:49]]
    voids = {
        (seat, suit(plays[at - at % 4][1]))
        for at, (seat, card) in enumerate(plays)
        if suit(card) != suit(plays[at - at % 4][1])
    }
    assert voids
    passed = {frame.move.a for frame in whole._frames[1:13:4]}
    for world in range(20):
        hands = twin_of(whole.at(48), 0, world)._state.hands
        assert not any(set(hands[seat]) & set(of_suit(lacked)) for seat, lacked in voids)
        early = twin_of(whole.at(12), 0, world)._state.hands
        assert passed <= set(early[1])
        assert sorted(card for hand in early for card in hand) == list(Card)


def test_in_go_fish_a_bot_that_remembers_beats_one_that_does_not():
    game = go_fish.GAME.variant(players=2)
    for seat, bots in enumerate((["remembers", "random"], ["random", "remembers"])):
        assert wb.simulate(game, bots, 400, seed=1, progress=False).win_rate(seat).low > 0.6
