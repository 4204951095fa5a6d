"""Checks for secret piles: what the engine takes everyone to know of them is not a secret."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from workbench.engine import frames
from workbench.engine.game import Game
from workbench.engine.language.secrets import Hidden
from workbench.study.check.leaks import steps_of, twins_of
from workbench.study.check.sample import Fault, Sample, where

FEWEST_NAMINGS = 5


def the_pack_is_known(sample: Sample) -> None:
    """Chance decides where the hidden cards lie, and never which cards there are."""
    game = sample.game
    for whole, step in steps_of(sample):
        real = whole.at(step)
        view = frames.concealed(game, real._state, None)
        for twin in twins_of(sample, real) if real._frames[-1].rolls else ():
            other = frames.concealed(game, twin.frame.state, None)
            differs = not twin.cause and view._memory.unseen != other._memory.unseen
            if differs and frames.as_data(game, view) == frames.as_data(game, other):
                raise Fault(
                    f"A roll changes which cards the secret piles hold in all, {where(real)}, and "
                    "every seat is taken to know that. Keep cards that are out of play in a pile "
                    'that is seen by "nobody", and hidden dice in a wb.array with `values=`.'
                )


def public_moves_name_no_hidden_card(sample: Sample) -> None:
    """A move that everyone hears does not name a card that stays hidden."""
    game = sample.game
    named: Counter[tuple[int, int]] = Counter()
    hidden: Counter[tuple[int, int]] = Counter()
    for match in sample.matches:
        for before, frame in zip(match._frames, match._frames[1:], strict=False):
            kind = game._logic.described(frame.move.kind) if frame.move else None
            if not (kind and frame.move) or frame.secret_line is not None:
                continue
            for index, (part, card) in enumerate(zip(kind.parts, frame.move[1:], strict=False)):
                piles = [
                    each for each in game._logic.secrets.piles if (each.enum or int) is part.of
                ]
                named[frame.move.kind, index] += 1
                hidden[frame.move.kind, index] += not any(
                    line.reveals for line in frame.told
                ) and _stays_hidden(game, piles, card, before.state, frame.state)
    for (number, index), count in named.items():
        if hidden[number, index] == count >= FEWEST_NAMINGS:
            raise Fault(
                f"The move {game.kinds[number]!r} always names a card that its player holds, and "
                "that the others are not shown. Annotate that part as wb.Secret[...]; or if they "
                "do see the card, write s.move(..., shown=True) or s.announce."
            )


def _stays_hidden(game: Game, piles: list[Hidden], card: int, before: Any, after: Any) -> bool:
    def count(state: Any) -> int:
        return sum(pile.count(card) for each in piles for pile in _piles(each, state))

    held = count(frames.concealed(game, before, before.player))
    was_shown = count(frames.concealed(game, before, None))
    is_shown = count(frames.concealed(game, after, None))
    return held > was_shown and not is_shown and count(after) >= count(before)


def _piles(hidden: Hidden, state: Any) -> Iterator[list[int]]:
    found = [state]
    for step in hidden.path.replace("[", ".[").split(".")[1:]:
        is_index = step.startswith("[")
        found = [item for each in found for item in (each if is_index else [getattr(each, step)])]
    yield from found


CHECKS = (the_pack_is_known, public_moves_name_no_hidden_card)
