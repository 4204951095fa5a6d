"""Drawing cards with Typst, which measures the very letters that it prints."""

import io
import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, NamedTuple

import typst
from PIL import Image, ImageOps

from workbench.engine.errors import BadInput, shorten, unknown
from workbench.engine.game import Game
from workbench.engine.storage.files import SIZE_LIMIT, read_bytes
from workbench.parts.faces import Face, face_of
from workbench.study.text import listed
from workbench.ui.kit.assets import static_file

SIZES = {"poker": (63, 88), "bridge": (57, 89), "mini": (44, 67)}
"""In millimetres."""
SMALLEST_POINTS = 6
ICONS = ("coin", "card", "point", "play", "buy")
ART_PIXELS, ICON_PIXELS = 1_100, 200
MARK = "workbench-cards"


class Leaf(NamedTuple):
    """One page, in millimetres."""

    cards: Sequence[tuple[int | None, float, float]]
    """Each card's number, or None for a back, and its top left corner."""
    marks: Sequence[tuple[float, float, float, float]] = ()


class Press:
    """Some cards of a game, fitted to one size. Pictures are found beside its sheet."""

    def __init__(self, game: Game, cards: Sequence[int], size: str, back: Path | None) -> None:
        if size not in SIZES:
            raise unknown("size of card", size, SIZES)
        self.width, self.height = SIZES[size]
        self.faces = {card: face_of(game.cards, card) for card in cards}
        self._folder = game.cards.file.parent if game.cards.file else Path()
        self._files = {"main.typ": static_file("cards.typ").encode()}
        self._pictures: dict[Path, str] = {}
        self._icons: dict[str, str] = {}
        self._job: dict[str, Any] = {
            "title": game.title,
            "mark": MARK,
            "width": self.width,
            "height": self.height,
            "smallest": SMALLEST_POINTS,
            "faces": [self._described(face) for face in self.faces.values()],
            "icons": self._icons,
            "back": back and self._picture(back, ART_PIXELS),
        }
        self._fit(size)

    def pages(
        self,
        leaves: Sequence[Leaf],
        paper: tuple[float, float],
        form: Literal["pdf", "svg", "png"],
        bleed: float = 0,
        ppi: float | None = None,
    ) -> list[bytes]:
        """A file for each page; or one PDF."""
        places = {card: place for place, card in enumerate(self.faces)}
        pages = [
            {"cards": [(places.get(n), x, y) for n, x, y in leaf.cards], "marks": leaf.marks}  # type: ignore[arg-type]
            for leaf in leaves
        ]
        with self._source(pages, paper, bleed) as source:
            made = typst.compile(source, format=form, ppi=ppi)
        return made if isinstance(made, list) else [made]

    @contextmanager
    def _source(self, pages: list[Any], paper: tuple[float, float], bleed: float) -> Iterator[str]:
        job = self._job | {"pages": pages, "paper": paper, "bleed": bleed}
        with TemporaryDirectory() as folder:
            for name, content in (self._files | {"cards.json": json.dumps(job).encode()}).items():
                Path(folder, name).write_bytes(content)
            yield str(Path(folder, "main.typ"))

    def _fit(self, size: str) -> None:
        with self._source([], (self.width, self.height), 0) as source:
            found = json.loads(typst.query(source, "<sizes>", field="value", one=True))
        too_long = []
        for face, sizes in zip(self._job["faces"], found, strict=True):
            face["sizes"] = sizes
            too_long += [f"the {part} of {face['name']}" for part in sizes if sizes[part] is None]
        if too_long:
            raise BadInput(
                f"On a {size} card, {listed(too_long, 20)} would be smaller than {SMALLEST_POINTS} "
                "points, which is too small to read. Shorten that, or print larger cards."
            )

    def _described(self, face: Face) -> dict[str, Any]:
        # An icon stays on the line of its number.
        face = face._replace(text=re.sub(r"(\d) (?=\{)", "\\1\u00a0\u2060", face.text))
        try:
            for icon in face.pieces[1::2]:
                self._find_icon(icon)
            art = self._picture(self._folder / face.art, ART_PIXELS) if face.art else None
        except BadInput as error:
            raise BadInput(f"{face.name} cannot be printed. {error}") from None
        unbroken = "".join(" " if _may_break(letter) else letter for letter in face.text)
        words = [face._replace(text=word).pieces for word in dict.fromkeys(unbroken.split(" "))]
        is_short = not re.search(r"\w{3}", "".join(face.pieces[::2]))
        more = {"art": art, "pieces": face.pieces, "words": words, "is-short": is_short}
        return face._asdict() | more

    def _find_icon(self, name: str) -> None:
        own = {path.stem: path for path in (self._folder / "icons").glob("*.png")}
        if name in own:
            self._icons[name] = self._picture(own[name], ICON_PIXELS)
        elif name not in ICONS:
            problem = unknown("column or icon", name, [*ICONS, *own])
            raise BadInput(f"{problem} For a new icon, add icons/{shorten(name)}.png by the sheet.")

    def _picture(self, path: Path, pixels: int) -> str:
        """Its name among the files, no larger than print needs."""
        if path not in self._pictures:
            raw, small = read_bytes(path, 4 * SIZE_LIMIT), io.BytesIO()
            try:
                image = ImageOps.exif_transpose(Image.open(io.BytesIO(raw)))
                image.thumbnail((pixels, pixels))
                is_clear = image.has_transparency_data
                form = "png" if is_clear else "jpeg"
                image.convert("RGBA" if is_clear else "RGB").save(small, form, quality=90)
            except (OSError, ValueError, Image.DecompressionBombError):
                raise BadInput(f"{path} is not a picture, such as a PNG or a JPEG.") from None
            self._pictures[path] = f"picture-{len(self._pictures)}.{form}"
            self._files[self._pictures[path]] = small.getvalue()
        return self._pictures[path]


def _may_break(letter: str) -> bool:
    return letter in " \n\t" or unicodedata.east_asian_width(letter) in "WF"
