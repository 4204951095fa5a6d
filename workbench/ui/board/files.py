"""Opening and saving a board's match, with drafts of unsaved ones."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from workbench.engine.errors import BadInput
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.engine.storage.files import read_document
from workbench.ui.kit.document import Documents, Kind

MOST_UNSAVED_GAMES = 10


def game_documents(
    match: Match, variants: Callable[[], Sequence[Game]], *, is_blind: bool
) -> Documents[Match]:
    """A board's documents. `variants` gives the games whose code a stored match may need."""
    name = match.game.base_name

    def restore(data: Any, place: object = "Your unsaved game") -> Match:
        *first, last = variants()
        for game in first:
            try:
                return Match._from_document(data, [game], str(place))
            except BadInput:
                continue
        return Match._from_document(data, [last], str(place))

    def recognises(path: Path) -> bool:
        data = read_document(path)
        return (data.get("format"), data.get("game")) == ("workbench-replay", name)

    kind = Kind(
        # Apart from the rest, or another board would offer to open it and name its variant.
        name="blind game" if is_blind else "game",
        game=name,
        suffixes=(".json",),
        read=lambda path: restore(read_document(path), path),
        write=lambda each, path, overwrite: each.save(path, overwrite=overwrite),
        to_data=Match.to_dict,
        from_data=restore,
        recognises=recognises,
        most_drafts=MOST_UNSAVED_GAMES,
    )
    screen = " ".join(sorted(game.fingerprint for game in variants())) if is_blind else "board"
    return Documents(kind, match, f"{name}-game.json", screen)
