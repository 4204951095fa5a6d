"""Go Fish and Hearts, the examples that are written as scripts."""

import inspect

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


def test_hearts_is_open_spiels_move_for_move():
    game = pytest.importorskip("pyspiel").load_game("hearts")
    arena = Arena(hearts.GAME, "random", 1)
    totals = arena.play(0, 400).scores.sum(axis=1)
    moons = [index for index, total in enumerate(totals) if total > 4 * 26][:4]
    assert len(moons) == 4
    for index in (*range(8), *moons):
        whole, step = arena.replay(index), 0
        for direction in (1, 3, 2, 0):
            peer, before = game.new_initial_state(), whole._frames[step].state
            for action in (direction, *(theirs(h[n]) for n in range(13) for h in before.hands)):
                peer.apply_action(action)
            # There, each seat passes all three of its cards before the next passes any.
            passes = [step + seat + 4 * card for seat in range(4) for card in range(3)]
            passes *= bool(direction)
            step += len(passes) + 52
            for at in (*passes, *range(step - 52, step)):
                match = whole.at(at)
                assert match.player == peer.current_player()
                assert sorted(theirs(move.a) for move in match._legal()) == peer.legal_actions()
                peer.apply_action(theirs(whole._frames[at + 1].move.a))
            after = whole._frames[step].state
            scored = [a - b for a, b in zip(after.scores, before.scores, strict=True)]
            assert scored == [26 - value for value in peer.returns()]
        assert step == len(whole.history)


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
    results = wb.simulate(go_fish.GAME, ["random", "random", "remembers"], 400, progress=False)
    assert results.win_rate(2).low > 0.5  # a fair share is a third
