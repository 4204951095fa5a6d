"""`wb.print_cards`: a game's cards on sheets of paper, or for Tabletop Simulator."""

from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path

import htpy as h
from markupsafe import Markup

from workbench.engine.errors import BadInput, shorten, unknown, whole_number
from workbench.engine.game import Game
from workbench.engine.storage.files import (
    SEAL_COMMENT,
    SIZE_LIMIT,
    PathLike,
    read_bytes,
    same_export,
    save,
)
from workbench.parts.faces import face_of
from workbench.study.classroom.folder import file_stem
from workbench.study.simulate import require_game
from workbench.ui.cards import tabletop
from workbench.ui.cards.typesetting import MARK, Leaf, Press

PAPERS = {"a4": (210, 297), "letter": (215.9, 279.4)}
EITHER_PAPER = (210, 279)
MARGIN, MOST_BLEED, MOST_PRINTED = 6, 5, 10_000
MARK_GAP, MARK_LENGTH = 0.7, 5
_PRINTED = same_export("a file of printed cards", f'<body class="{MARK}">')


def print_cards(
    game: Game,
    path: PathLike | None = None,
    *,
    size: str = "poker",
    paper: str = "A4",
    bleed: float = 0,
    backs: bool | PathLike = False,
    since: Game | None = None,
    url: str = "",
    overwrite: bool = False,
) -> Path:
    """Write a game's cards as a .pdf or an .html file, or as a .json for Tabletop Simulator.

    Args:
        game: The variant whose cards to print.
        path: The file to write. By default a PDF in the current folder.
        size: "poker", "bridge" or "mini".
        paper: "A4" or "Letter".
        bleed: Millimetres by which each card's colour runs past its cut lines.
        backs: True, or a picture's file, to follow each page with its backs.
        since: Another variant. Only the cards that differ from its own are printed.
        url: For Tabletop Simulator, the folder on the web where the pictures will be.
        overwrite: Whether to replace a file that is not an earlier one of these.
    """
    game = require_game(game)
    target = Path(path or f"{file_stem(game.base_name)}-cards.pdf").expanduser()
    if (suffix := target.suffix.lower()) not in (".pdf", ".html", ".htm", ".json"):
        raise BadInput(f"End {target} with .pdf or .html, or for Tabletop Simulator with .json.")
    if (sides := PAPERS.get(str(paper).lower())) is None:
        raise unknown("paper", paper, PAPERS)
    if not (isinstance(bleed, int | float) and 0 <= bleed <= MOST_BLEED):
        raise BadInput(f"bleed is from 0 to {MOST_BLEED} mm, not {shorten(repr(bleed))}.")
    counts = copies_to_print(game, since and require_game(since))
    press = Press(
        game, list(counts), str(size).lower(), None if isinstance(backs, bool) else Path(backs)
    )
    if suffix == ".json":
        return tabletop.export(game, press, counts, target, url, overwrite)
    leaves = list(_leaves(press, counts, sides, bleed, bool(backs)))
    if suffix == ".pdf":
        return save(target, press.pages(leaves, sides, "pdf", bleed)[0], _earlier_pdf, overwrite)
    head = h.head[h.meta(charset="utf-8"), h.title[f"{game.title}: cards"]]
    page = h.html(lang="en")[head, h.body(class_=MARK)[_pages_html(press, leaves, sides, bleed)]]
    return save(target, f"{page}\n{SEAL_COMMENT}", _PRINTED, overwrite)


def cards_html(game: Game) -> Markup:
    """Pages of poker cards that fit both A4 and Letter, to follow a rules sheet."""
    counts = copies_to_print(game, None)
    press = Press(game, list(counts), "poker", None)
    return _pages_html(press, list(_leaves(press, counts, EITHER_PAPER, 0, False)), EITHER_PAPER, 0)


def copies_to_print(game: Game, since: Game | None) -> dict[int, int]:
    """By card. Of one whose face has not changed, only the copies that were added."""
    if not game.cards:
        raise BadInput(f"{game.base_name} has no table of cards. Use wb.print_and_play for it.")
    had = {} if since is None else {face_of(since.cards, n): n for n in range(len(since.cards))}
    counts: dict[int, int] = {}
    for card, row in enumerate(game.cards):
        count = whole_number(f"The copies of {row.name}", row.printed(), 0, MOST_PRINTED)
        if since is not None and (old := had.get(face_of(game.cards, card))) is not None:
            count -= since.cards[old].printed()
        counts |= {card: count} if count > 0 else {}
    if not counts:
        why = "no card has any copies" if since is None else f"no card differs from {since.name}'s"
        raise BadInput(f"There is nothing to print: {why}.")
    whole_number("The cards to print", sum(counts.values()), 1, MOST_PRINTED)
    return counts


def _leaves(
    press: Press, counts: Mapping[int, int], paper: tuple[float, float], bleed: float, backs: bool
) -> Iterator[Leaf]:
    """The grid is centred, so that a page of backs, which is its mirror, lies behind it."""
    xs, ys = (
        _starts(side, card, bleed)
        for side, card in zip(paper, (press.width, press.height), strict=True)
    )
    left, right = xs[0] - bleed - MARK_GAP, xs[-1] + press.width + bleed + MARK_GAP
    top, bottom = ys[0] - bleed - MARK_GAP, ys[-1] + press.height + bleed + MARK_GAP
    marks = [
        (x, y, x, y + MARK_LENGTH * way)
        for x in sorted({*xs, *(x + press.width for x in xs)})
        for y, way in ((top, -1), (bottom, 1))
    ] + [
        (x, y, x + MARK_LENGTH * way, y)
        for y in sorted({*ys, *(y + press.height for y in ys)})
        for x, way in ((left, -1), (right, 1))
    ]
    cards, places = [n for n, count in counts.items() for _ in range(count)], [*product(ys, xs)]
    for first in range(0, len(cards), len(places)):
        fronts = [(n, x, y) for n, (y, x) in zip(cards[first:], places, strict=False)]
        yield Leaf(fronts, marks)
        if backs:
            yield Leaf([(None, paper[0] - press.width - x, y) for _, x, y in fronts])


def _starts(side: float, card: float, bleed: float) -> list[float]:
    step = card + 2 * bleed
    count = int((side - 2 * MARGIN) // step)
    return [round((side - count * step) / 2 + bleed + step * n, 3) for n in range(count)]


def _pages_html(
    press: Press, leaves: list[Leaf], paper: tuple[float, float], bleed: float
) -> Markup:
    """The letters are outlines, so no browser's fonts can make them overflow."""
    width, height = paper
    style = (
        f"@page cards {{ size: {width}mm {height}mm; margin: 0; }}"
        ".wb-leaf { page: cards; break-before: page; overflow: hidden;"
        f" width: {width}mm; height: {height - 0.5}mm; }} .wb-leaf > svg {{ display: block; }}"
        "@media print { body { margin: 0; } }"
        "@media screen { .wb-leaf { margin: 16px auto; box-shadow: 0 1px 6px #0004; } }"
    )
    sections = []
    for leaf, drawing in zip(leaves, press.pages(leaves, paper, "svg", bleed), strict=True):
        faces = dict.fromkeys(press.faces[card] for card, _, _ in leaf.cards if card is not None)
        said = " ".join(f"{face.name}. {face.words}" for face in faces) or "Backs"
        sections.append(h.div(".wb-leaf", role="img", aria_label=said)[Markup(drawing.decode())])
    return Markup(h.fragment[h.style[Markup(style)], sections])


def _earlier_pdf(path: Path) -> str | None:
    is_ours = f"({MARK})".encode() in read_bytes(path, 40 * SIZE_LIMIT)
    return None if is_ours else "is not a file of printed cards as Workbench wrote it"
