"""A student's own page: their table, a lab for the rules' values, and their hand-in."""

import base64
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import htpy as h
from markupsafe import Markup

from workbench.engine.errors import BadInput
from workbench.engine.game import Game
from workbench.engine.storage.files import write_scratch
from workbench.study.classroom import hand_in_file
from workbench.study.classroom.folder import LONGEST_TEXT, file_stem
from workbench.table.apart import apart
from workbench.table.coursework import Coursework, quick_bots
from workbench.table.pages import pieces
from workbench.table.records import Seat, Student
from workbench.table.room import Room
from workbench.table.screens import Audience, Parts, Reply, Screen
from workbench.ui.kit import markup
from workbench.ui.kit.markup import box, button, error_text, join, words
from workbench.ui.pages.static_html import game_name

_PROSE = {"aim": "What were you aiming for?", "evidence": "What did the figures show?"}


class Joining(Screen):
    """The class's link."""

    def __init__(self, room: Room, is_shared: bool) -> None:
        super().__init__(Audience())
        self._room, self._is_shared = room, is_shared

    def draw(self) -> Parts:
        invitation = pieces.invitation(self._room.link(self._room.record.link))
        way_in = invitation if self._is_shared else pieces.name_form("Join")
        return {"head": words("wb-title", "Join the class"), "notice": way_in}

    async def act(self, action: str, value: Any, stamp: object) -> Reply:
        if action != "join":
            raise BadInput("This link cannot do that.")
        return {"go": f"/t/{self._room.enrol(value).key}", "remember": "yes"}


def _uploaded(value: Any, read: Callable[[Path], Any]) -> Any:
    try:
        ((name, content),) = value
        name, raw = Path(name), base64.b64decode(content)
    except (TypeError, ValueError):
        raise BadInput("Choose one file.") from None
    with tempfile.TemporaryDirectory() as folder:
        path = write_scratch(Path(folder, f"{file_stem(name.stem)}.{file_stem(name.suffix)}"), raw)
        try:
            return read(path)
        except BadInput as error:
            raise BadInput(str(error).replace(str(path), name.name)) from None


class Studying(Screen):
    has_charts = may_read_errors = True
    most_bytes = 2_000_000

    def __init__(self, room: Room, work: Coursework, student: Student) -> None:
        self._room, self._work, self._student = room, work, student
        self._desk = work.desks[student.key]
        self._problem = ""
        super().__init__(self._desk.audience)

    async def opened(self) -> None:
        if (variant := self._student.variant) and self._desk.game is None:
            try:
                self._desk.game = await apart(lambda: self._room.shelf.take(variant))
            except BadInput as error:
                self._problem = error_text(error)
        self._work.measure(self._student)
        await super().opened()

    def draw(self) -> Parts:
        student, game = self._student, self._desk.game
        if student not in self._room.students:
            return {"fault": words("wb-notice", "The teacher has taken you off the list.")}
        offered = {str(n): game_name(each) for n, each in enumerate(self._room.offered)}
        menu = markup.choice("Game", "game", {"": "Start from…"} | offered, "")
        title = words("wb-title", game_name(game) if game else "Change a game's rules")
        parts: Parts = {
            "head": words("wb-title", student.name) + words("wb-error", self._problem),
            "notice": self._tables(),
            "game": box("wb-row", title, menu),
        }
        if game is None:
            return parts
        tools = button("Play it", "play"), button("Download to print", "print")
        return parts | {
            "rules": join(box("wb-row", tools), pieces.rule_form(game), self._map_upload(game)),
            "figures": self._figures(game),
            "hand-in": "" if student.is_teacher else self._hand_in(game),
        }

    def _tables(self) -> Markup:
        seats = [pair for pair in self._room.seats_of(self._student) if not pair[1].is_host]
        if self._student.is_teacher:
            return words("wb-notice", "The class's page offers these rules as “Your variant”.")
        if not seats:
            return words("wb-notice", "When the teacher deals, your table will be here.")
        table, seat = seats[0]
        return box(
            "wb-row wb-main-action", pieces.link(f"Go to table {table.record.number}", seat.key)
        )

    def _figures(self, game: Game) -> Markup:
        desk, bot = self._desk, self._work.bot_of(self._student, game)
        bots = {name: name for name in quick_bots(game)}
        is_stale = desk.figures_of != (game, bot)
        row = markup.labelled("Bots", markup.choice("Bots", "bots", bots, bot))
        return join(
            box("wb-row", row, words("wb-muted", "Measuring…" * is_stale)),
            box("wb-figures" + " wb-outdated" * is_stale, desk.figures),
        )

    def _map_upload(self, game: Game) -> h.Node:
        if game.map_field:
            return markup.labelled("Play on a map: ", markup.field("file", "map", "A map file"))
        return None

    def _hand_in(self, game: Game) -> Markup:
        student = self._student
        prose = (
            h.label[label, markup.text_area(label, getattr(student, name), name, 2)]
            for name, label in _PROSE.items()
        )
        upload = markup.field("file", "upload", "A hand-in file", accept=".toml")
        done = [words("wb-muted", f"Handed in: {name}") for name in student.hand_ins.values()]
        return pieces.card(
            "Hand in",
            prose,
            box("wb-row", button("Hand in these rules", "hand in")),
            markup.labelled("Or a file from a notebook: ", upload),
            done,
        )

    async def act(self, action: str, value: Any, stamp: object) -> Reply:
        if self._student not in self._room.students:
            raise BadInput("This link no longer has a page.")
        async with self.audience.lock:
            reply = await self._act(action, value)
            self._room.store.save(self._student)
            self._work.measure(self._student)
            await self.audience.show()
        self._room.changed()
        return reply

    async def _act(self, action: str, value: Any) -> Reply:
        room, student, game = self._room, self._student, self._desk.game
        if action == "game":
            await self._take(lambda: room.offered[pieces.number_in(value, len(room.offered))])
        elif action == "upload":
            work = await apart(lambda: _uploaded(value, hand_in_file.read))
            return await self._give(lambda: work)
        elif game is None:
            raise BadInput("Choose a game first.")
        elif change := pieces.rule_change(action, value):
            await self._take(partial(change, game))
        elif action == "map":
            await self._take(lambda: _uploaded(value, game.with_map))
        elif action in (*_PROSE, "bots"):
            if not isinstance(value, str) or len(value) > LONGEST_TEXT:
                raise BadInput(f"Write up to {LONGEST_TEXT:,} characters.")
            setattr(student, "bot" if action == "bots" else action, value)
        elif action == "hand in":
            said = student.name, student.aim, student.evidence
            return await self._give(lambda: hand_in_file.work_of(game, *said))
        elif action == "play":
            return {"go": f"/t/{await self._own_table(game)}"}
        elif action == "print":
            return pieces.download(f"{game.base_name}-print.html", await apart(lambda: _page(game)))
        return None

    async def _take(self, make: Callable[[], Game]) -> None:
        game = await apart(make)
        self._student.variant = await apart(lambda: self._room.shelf.keep(game))
        self._desk.game, self._problem = game, ""

    async def _give(self, make: Callable[[], hand_in_file.HandIn]) -> Reply:
        await apart(lambda: self._work.hand_in(self._student, make()))
        return {"remark": "Handed in. You may hand in again, and the teacher sees the latest."}

    async def _own_table(self, game: Game) -> str:
        seat = Seat(name=self._student.name, student=self._student.key, is_host=True)
        return await self._room.own_table(self._student.key, [game], seat)


def _page(game: Game) -> bytes:
    from workbench.ui.pages.printing import page_html

    return page_html(game).encode()
