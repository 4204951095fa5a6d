"""Crazy Eights from the ready parts, beside the same game by hand: python benchmarks/parts.py

The two play the same games, move for move, so only the parts' cost differs.
"""

import statistics
import time
from pathlib import Path

import workbench as wb
from workbench.bots.arena import Arena

PLAY, CALL, DRAW, PASS = range(4)
FROM_PARTS = wb.game(Path(__file__).parents[1] / "tests" / "numbered_eights.py")


def setup(s, rules, dice):
    for card in range(52):
        s.deck.append(card)
    dice.shuffle(s.deck)
    for _ in range(rules.hand_size):
        for seat in range(rules.players):
            s.hands[seat].append(s.deck.pop())
    s.discards.append(s.deck.pop())
    s.suit = s.discards[-1] // 13


def can_play(s, rules, card):
    return card // 13 == s.suit or card % 13 + 2 in (rules.wild_rank, s.discards[-1] % 13 + 2)


def apply(s, rules, move, dice):
    hand = s.hands[s.player]
    s.passes = s.passes + 1 if move.kind == PASS else 0
    s.calling = move.kind == PLAY and move.a % 13 + 2 == rules.wild_rank
    if move.kind == PLAY:
        hand.remove(move.a)
        s.discards.append(move.a)
        s.suit = move.a // 13
    elif move.kind == CALL:
        s.suit = move.a
    elif move.kind == DRAW:
        hand.append(s.deck.pop())
    if len(hand) == 0:
        s.win(s.player)
    elif s.passes == rules.players:
        s.end()
    elif move.kind != DRAW and not s.calling:
        s.player = s.player + 1 if s.player + 1 < rules.players else 0


def conceal(s, rules, seat):
    for pile in range(-1, rules.players):
        held = s.deck if pile < 0 else s.hands[pile]
        if pile != seat or pile < 0:
            s.unseen.extend(held)
            wb.fill(held, -1)
    s.unseen.sort()


def imagine(s, rules, seat, dice):
    left = len(s.unseen)
    for pile in range(-1, rules.players):
        held = s.deck if pile < 0 else s.hands[pile]
        for place in range(len(held) if pile != seat or pile < 0 else 0):
            chosen = dice.below(left)
            left -= 1
            held[place], s.unseen[chosen] = s.unseen[chosen], s.unseen[left]
    s.unseen.clear()


def timed(game: wb.Game, bot: str, games: int) -> tuple[float, list[int]]:
    began = time.thread_time()
    batch = Arena(game, bot, 1).play(0, games)
    return time.thread_time() - began, list(batch.signature)


def main() -> None:
    own = (setup, can_play, apply, conceal, imagine)
    by_hand = FROM_PARTS.variant(**{function.__name__: function for function in own})
    for bot, games in (("random", 50_000), ("search", 30)):
        rounds = [(timed(FROM_PARTS, bot, games), timed(by_hand, bot, games)) for _ in range(10)]
        assert all(parts[1] == hand[1] for parts, hand in rounds)
        ratio = statistics.median(parts[0] / hand[0] for parts, hand in rounds[1:])
        print(f"{bot}: the parts take {ratio:.2f} of the time by hand")


if __name__ == "__main__":
    main()
