"""What a card report is about: the cards of a table, the moves of a kind, or named variants."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.bots.plans import written
from workbench.bots.vocabulary import card_parts, listed_moves, met_moves, taking_kinds
from workbench.engine.errors import BadInput, unknown
from workbench.engine.game import Game
from workbench.engine.state.moves import Move

Subject = str | Mapping[str, Any] | None


@dataclass(frozen=True)
class Thing:
    """A card, a move, or a pair of variants in which seat 0 lacks it and has it."""

    name: str
    card: int | None = None
    move: Move | None = None
    variants: tuple[Game, Game] | None = None
    cost: float | None = None
    is_basic: bool = False

    @property
    def order(self) -> str:
        """Its name, as it follows "with" or "without" in a bot's."""
        return written(self.name)

    def taken_in(self, game: Game, diary: NDArray[Any]) -> NDArray[np.bool_]:
        if self.move is None:
            return self._named_in(game, diary, taking_kinds(game))
        parts = zip(Move._fields, self.move, strict=True)
        return np.asarray(np.all([diary[part] == value for part, value in parts], axis=0))

    def played_in(self, game: Game, diary: NDArray[Any]) -> NDArray[np.bool_]:
        kinds = [n for n, kind in enumerate(game.kinds) if kind in game._definition.played_by]
        return self._named_in(game, diary, kinds if self.move is None else [])

    def _named_in(self, game: Game, diary: NDArray[Any], kinds: list[int]) -> NDArray[np.bool_]:
        found = np.zeros(len(diary), bool)
        for kind, part in card_parts(game).items():
            if kind in kinds:
                found |= (diary["kind"] == kind) & (diary[Move._fields[part]] == self.card)
        return found


def things_of(game: Game, subject: Subject) -> list[Thing]:
    definition = game._definition
    if subject is None and definition.things:
        subject = definition.things(game.rules)
    if isinstance(subject, Mapping) and subject:
        return [
            Thing(str(name), variants=_pair(game, name, each)) for name, each in subject.items()
        ]
    if subject is None and game.cards:
        if not card_parts(game):
            raise BadInput(f"No move of {game.base_name} has a part that is a wb.Card.")
        return [_card(game, card) for card in range(len(game.cards))]
    if isinstance(subject, str) and subject not in game.kinds:
        raise unknown("kind of move", subject, game.kinds)
    kinds = [subject] if isinstance(subject, str) else definition.taken_by
    for listing in (listed_moves, met_moves) if set(kinds) & set(game.kinds) else ():
        moves = {m: name for m, name in listing(game).items() if game.kinds[m.kind] in kinds}
        if moves:
            return [Thing(name, move=move) for move, name in moves.items()]
    raise BadInput(
        f"{game.base_name} has no table of cards, and no other things to judge. Name a kind of "
        f"move with of= or --of ({', '.join(game.kinds)}), or give of= a dict of variants."
    )


def _card(game: Game, card: int) -> Thing:
    cells = game.cards.table[card]
    cost = cells.get("cost") if type(cells.get("cost")) in (int, float) else None
    return Thing(cells["name"], card, cost=cost, is_basic=cells.get("basic") is True)


def _pair(game: Game, name: object, given: Any) -> tuple[Game, Game]:
    sides = given if isinstance(given, tuple) and len(given) == 2 else (game, given)
    without, having = (game.variant(**s) if isinstance(s, Mapping) else s for s in sides)
    if not all(isinstance(s, Game) and s.base_name == game.base_name for s in (without, having)):
        raise BadInput(
            f"Give {name} a variant of {game.base_name} in which seat 0 has it, or a pair of "
            "variants: without it, and with it."
        )
    return without, having
