"""Variants as records, and back. Stored code runs again only for the user who hosted it."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from workbench.engine import registry
from workbench.engine.errors import BadInput
from workbench.engine.game import Game
from workbench.study.classroom import hand_in_file
from workbench.study.versions import trust
from workbench.table.records import Variant


def _code_of(document: dict[str, Any]) -> str:
    return repr([document.get(key) for key in ("game", "own_code", "code_hashes")])


class Shelf:
    def __init__(self) -> None:
        self._by_code: dict[str, Game] = {}

    @property
    def games(self) -> list[Game]:
        """One for each set of code that this room has met."""
        return list(self._by_code.values())

    def add(self, games: Iterable[Game]) -> None:
        for game in games:
            for each in (game.base, game):
                self._by_code.setdefault(_code_of(each._to_document()), each)

    def keep(self, game: Game) -> Variant:
        self.add([game])
        work = None
        if game._has_users_code:
            with suppress(BadInput):  # then it resumes only where the game is given again
                work = hand_in_file.work_of(game, "A table")
                trust.trust([work.code_to_run([])])
        return Variant(document=game._to_document(), work=work)

    def take(self, variant: Variant) -> Game:
        document, work = variant.document, variant.work
        if (game := self._by_code.get(_code_of(document))) is None:
            if not (document.get("own_code") or document.get("needs")):
                game = registry.by_name(document["game"])
            elif work and trust.are_trusted([work.code_to_run([])]):
                game = hand_in_file.build(work, "The table's rules", self.games)
            else:
                raise BadInput(f"The code of {document['name']} is not here. Host that game again.")
            self.add([game])
        return game._with_document(document, "The table's rules")
