"""A deck for Tabletop Simulator: sheets of faces as PNG, and a saved object that names them."""

import io
import json
import math
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from workbench.engine.errors import BadInput
from workbench.engine.game import Game
from workbench.engine.storage.files import check_replaceable, same_format, save
from workbench.ui.cards.typesetting import MARK, Leaf, Press

VERSION = 1
MOST_ACROSS, MOST_DOWN, FEWEST, MOST_PIXELS = 10, 7, 2, 4096
ON_A_SHEET = MOST_ACROSS * MOST_DOWN - 1
"""The last place on a sheet is for the face of a hidden card."""
SHARPEST = 12
"""Pixels a millimetre, which is about 300 an inch."""
_SAVED = same_format("tabletop-deck", VERSION)
_FACE_DOWN = {"posX": 0, "posY": 1, "posZ": 0, "rotX": 0, "rotY": 180, "rotZ": 180}
_TRANSFORM = _FACE_DOWN | {"scaleX": 1, "scaleY": 1, "scaleZ": 1}


def export(
    game: Game, press: Press, counts: Mapping[int, int], path: Path, url: str, overwrite: bool
) -> Path:
    if url and not url.startswith(("https://", "http://")):
        raise BadInput(f"url is the address of a folder on the web, and {url!r} is not one.")
    kinds, back = list(counts), path.with_name(f"{path.stem}-back.png")
    pictures = {back: _picture(press, [None], 1, 1)}

    def address(file: Path) -> str:
        return f"{url.rstrip('/')}/{quote(file.name)}" if url else f"file:///{_local(file)}"

    cards: list[dict[str, Any]] = []
    for number, first in enumerate(range(0, len(kinds), ON_A_SHEET), 1):
        some, file = kinds[first : first + ON_A_SHEET], path.with_name(f"{path.stem}-{number}.png")
        across = min(MOST_ACROSS, max(FEWEST, math.ceil(math.sqrt(1.4 * (len(some) + 1)))))
        down = max(FEWEST, math.ceil((len(some) + 1) / across))
        pictures[file] = _picture(press, [*some], across, down)
        sheet = {"FaceURL": address(file), "BackURL": address(back), "NumWidth": across}
        sheet |= {"NumHeight": down, "BackIsHidden": True, "UniqueBack": False, "Type": 0}
        for place, card in enumerate(some):
            face = press.faces[card]
            told = _object("Card", face.name, face.words) | {"CardID": 100 * number + place}
            cards += [told | {"CustomDeck": {str(number): sheet}}] * counts[card]
    deck = _object("DeckCustom", game.title, "") | {
        "DeckIDs": [card["CardID"] for card in cards],
        "CustomDeck": {key: sheet for card in cards for key, sheet in card["CustomDeck"].items()},
        "ContainedObjects": cards,
    }
    document = {"format": "workbench-tabletop-deck", "version": VERSION, "SaveName": game.title}
    document["ObjectStates"] = [deck if len(cards) > 1 else cards[0]]
    check_replaceable(path, _SAVED, overwrite)
    for file in pictures:
        check_replaceable(file, _earlier_picture, overwrite)
    for file, content in pictures.items():
        save(file, content, _earlier_picture, overwrite)
    return save(path, json.dumps(document, indent=1, ensure_ascii=False) + "\n", _SAVED, overwrite)


def _local(file: Path) -> str:
    """Tabletop Simulator writes a local file's path as it is, with nothing escaped."""
    return file.absolute().as_posix().lstrip("/")


def _object(kind: str, name: str, description: str) -> dict[str, Any]:
    return {"Name": kind, "Transform": _TRANSFORM, "Nickname": name, "Description": description}


def _picture(press: Press, cards: list[int | None], across: int, down: int) -> bytes:
    width, height = across * press.width, down * press.height
    scale = min(SHARPEST, MOST_PIXELS / max(width, height))
    placed = [
        (n, at % across * press.width, at // across * press.height) for at, n in enumerate(cards)
    ]
    (drawn,) = press.pages([Leaf(placed)], (width, height), "png", ppi=25.4 * scale)
    whole = across * int(press.width * scale), down * int(press.height * scale)
    about, file = PngInfo(), io.BytesIO()
    about.add_text("Software", MARK)
    Image.open(io.BytesIO(drawn)).convert("RGB").resize(whole).save(file, "png", pnginfo=about)
    return file.getvalue()


def _earlier_picture(path: Path) -> str | None:
    with suppress(OSError), Image.open(path) as image:
        if image.info.get("Software") == MARK:
            return None
    return "is not a sheet of cards as Workbench wrote it"
