"""The teacher's page: the students, the tables, and all that they have made."""

import io
import zipfile
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import htpy as h
from markupsafe import Markup

from workbench.engine.drawing.svg import table_html
from workbench.engine.errors import BadInput
from workbench.engine.game import Game
from workbench.study.text import count_of, listed
from workbench.study.versions import trust
from workbench.table.apart import apart
from workbench.table.coursework import Coursework, Handed
from workbench.table.pages import pieces
from workbench.table.pages.seat import status
from workbench.table.room import Room
from workbench.table.screens import Parts, Reply, Screen
from workbench.table.table import Table
from workbench.ui.board.playtesting import blind_pair
from workbench.ui.kit import markup
from workbench.ui.kit.markup import box, button, folded, join, words
from workbench.ui.pages.static_html import game_name

GONE = "That is no longer there."


@lru_cache(maxsize=4)
def _students_card(link: str, key: str, students: tuple[tuple[str, str], ...]) -> Markup:
    rows = [
        (name, pieces.link("Their page", own), button("Remove", "remove", own))
        for name, own in students
    ]
    return pieces.card(
        "Students join here",
        pieces.invitation(link),
        box("wb-row", pieces.link("Show it on a projector", f"{key}?screen")),
        folded(count_of(len(students), "student"), table_html([], rows)),
        words("wb-muted", ", ".join(name for name, _ in students)),
    )


@lru_cache(maxsize=1024)
def _table_cells(number: int, key: str, *cells: str) -> Markup:
    close = folded("Close…", button("Close it for good", "close", number))
    return join(h.td[cell] for cell in (pieces.link(f"Table {number}", key), *cells, close))


class Teaching(Screen):
    has_charts = may_read_errors = True

    def __init__(self, room: Room, work: Coursework) -> None:
        super().__init__(room.overview)
        self._room, self._work = room, work
        self._chosen: dict[str, Any] = {"first": "", "second": "", "blind": True, "bots": ""}

    def _variants(self) -> dict[str, Callable[[], Game]]:
        """By label, all that can be dealt. The first is the default."""
        room, found = self._room, dict[str, Callable[[], Game]]()

        def add(label: str, make: Callable[[], Game]) -> None:
            found.setdefault(label, make)

        for game in room.offered:
            add(game_name(game), game.variant)
            for preset in game.presets if game is game.base else ():
                add(f"{game.title} ({preset})", partial(game.preset, preset))
        for student in room.students:
            if student.is_teacher and student.variant:
                add("Your variant", partial(room.shelf.take, student.variant))
        for handed in self._work.handed():
            if handed.may_run:
                add(f"Handed in: {handed.path.stem}", partial(self._work.variant_of, handed))
        return found

    def _choice(self, which: str, variants: dict[str, Callable[[], Game]]) -> str:
        """`--blind` chooses the two to begin with."""
        pair = [game_name(game) for game in self._room.blind_pair]
        usual = (pair or [next(iter(variants), ""), "none"])[which == "second"]
        return self._chosen[which] if self._chosen[which] in (*variants, "none") else usual

    def draw(self) -> Parts:
        room = self._room
        problems = (words("wb-error", problem) for problem in room.store.problems)
        return {
            "head": join(words("wb-title", room.folder.name), problems),
            "class": box("wb-halves", self._students(), self._dealing()),
            "tables": self._tables(),
            "handed": self._hand_ins(),
            "reading": self._reading(),
        }

    def _students(self) -> Markup:
        room = self._room
        students = tuple((each.name, each.key) for each in room.pupils)
        return _students_card(room.link(room.record.link), room.record.link, students)

    def _dealing(self) -> Markup:
        variants = self._variants()
        labels = {label: label for label in variants}
        menus = (
            ("Game", "first", labels),
            ("Half the tables play", "second", {"none": "the same"} | labels),
        )
        opened = self._room.record.tables_opened
        return pieces.card(
            "Deal",
            (
                h.label(".wb-setting")[
                    label, markup.choice(label, which, options, self._choice(which, variants))
                ]
                for label, which, options in menus
            ),
            self._choice("second", variants) != "none"
            and markup.checkbox("Blind: do not say which", "blind", self._chosen["blind"]),
            box("wb-row wb-main-action", button("Deal the students into tables", "deal", opened)),
            box(
                "wb-row",
                button("Open one table", "open", opened),
                button("Make a variant", "make"),
            ),
        )

    def _tables(self) -> Markup:
        tables = self._room.tables[::-1]
        if not tables:
            return Markup()
        header = ["Table", "Game", "People", "Progress", "Rated", ""]
        over = any(each.match and each.match.over for each in tables)
        tools = (
            button("Rematch the finished tables", "rematch", enabled=over),
            button("Close the finished tables", "close finished", enabled=over),
        )
        listing = box("wb-wide", table_html(header, map(self._row, tables)))
        return pieces.card("Tables", listing, box("wb-row", tools))

    def _row(self, table: Table) -> h.Element:
        record, match = table.record, table.match
        progress = join(table.problem or "Opening…")
        if table.is_ready and not table.problem:
            far = f" ({match.game.length_unit}: {match.length})" if match and not match.over else ""
            asks = record.deal is not None and record.deal.undo_for is not None
            progress = status(table) + far + ". An undo is asked for." * asks
        rated = [each for each in table.reviews.values() if each.rating]
        cells = (
            game_name(table.game) + ", blind" * record.blind if table.is_ready else "",
            listed([seat.name for seat in record.seats if seat.name]),
            progress,
            f"{len(rated)} of {len(table.reviews)}" if table.reviews else "",
        )
        return h.tr[_table_cells(record.number, record.key, *cells)]

    def _hand_ins(self) -> Markup:
        def row(each: Handed) -> list[h.Node]:
            name = each.path.name
            files = button(f"Download, with {len(each.earlier)} earlier", "files", name)
            code = folded(
                "Holds code: read it first",
                h.pre[each.code],
                words("wb-notice", "It would run with your rights."),
                button("Run this code", "trust", f"{trust.mark_of(each.code)} {name}"),
            )
            play = button("Open as a table", "play", name) if each.may_run else code
            files = files if each.earlier else button("Download", "files", name)
            return [each.work.student, each.work.name, each.work.aim, play, files]

        rows = [row(each) for each in self._work.handed()]
        listing = box("wb-wide", table_html(["Student", "Variant", "Aim", "", ""], rows))
        return pieces.card("The latest hand-ins", listing) if rows else Markup()

    def _reading(self) -> Markup:
        work, reading = self._work, self._work.reading
        offered = [set(game.bots) for game in self._room.offered] or [{"random"}]
        bots = {"": "each game's best"} | {
            name: name for name in sorted(set.intersection(*offered))
        }
        row = box(
            "wb-row",
            markup.labelled("Bots", markup.choice("Bots", "bots", bots, self._chosen["bots"])),
            button("Read the playtests and hand-ins", "read", enabled=not work.is_reading),
            bool(reading and reading.study) and button("Download the marking sheet", "marks"),
            words("wb-muted", "Bots are playing each variant…" * work.is_reading),
        )
        if reading is None:
            return row
        halves = (
            pieces.card("Playtests", reading.playtests),
            pieces.card("Hand-ins", reading.hand_ins),
        )
        return row + box("wb-halves", halves)

    async def act(self, action: str, value: Any, stamp: object) -> Reply:
        async with self.audience.lock:
            reply = await self._act(action, value)
            await self.audience.show()
        return reply

    async def _act(self, action: str, value: Any) -> Reply:
        room, work = self._room, self._work
        finished = [table for table in room.tables if table.match and table.match.over]
        if action in self._chosen:
            self._chosen[action] = bool(value) if action == "blind" else str(value)
        elif action in ("deal", "open"):
            if value != str(room.record.tables_opened):
                raise BadInput("Tables have just been opened. Press again for more.")
            return await self._deal(to_all=action == "deal")
        elif action == "rematch":
            for table in finished:
                async with table.changing():
                    await table.rematch()
        elif action in ("close", "close finished"):
            named = [table for table in room.tables if str(table.record.number) == value]
            for table in named if action == "close" else finished:
                await room.close(table)
            await self._tell_students()
        elif action == "remove":
            for student in [each for each in room.students if each.key == value]:
                room.store.remove(student)
                room.students.remove(student)
                await work.desks[student.key].audience.refresh()
        elif action == "make":
            own = next((each for each in room.students if each.is_teacher), None)
            return {"go": f"/t/{(own or room.enrol('The teacher', is_teacher=True)).key}"}
        elif action == "read":
            work.read(self._chosen["bots"] or None)
        elif action == "marks":
            return await apart(self._marking_sheet)
        elif action in ("play", "files", "trust"):
            return await self._act_on_hand_in(action, str(value))
        return None

    async def _tell_students(self) -> None:
        for desk in list(self._work.desks.values()):
            await desk.audience.refresh()

    def _chosen_games(self) -> list[Game]:
        variants = self._variants()
        labels = dict.fromkeys(self._choice(which, variants) for which in ("first", "second"))
        if not (games := [variants[label]() for label in labels if label in variants]):
            raise BadInput("There is no game to deal.")
        return blind_pair(*games) if games[1:] and self._chosen["blind"] else games

    async def _deal(self, to_all: bool) -> Reply:
        games = await apart(self._chosen_games)
        blind = len(games) > 1 and self._chosen["blind"]
        if not to_all:
            return {"go": f"/t/{(await self._room.open(games, blind=blind)).record.key}"}
        tables = await self._room.deal(games, blind)
        await self._tell_students()
        return {"remark": f"Dealt {count_of(len(tables), 'table')}. Bots have the spare seats."}

    async def _act_on_hand_in(self, action: str, name: str) -> Reply:
        mark, _, name = name.partition(" ") if action == "trust" else ("", "", name)
        every = await apart(self._work.handed)
        if (handed := next((each for each in every if each.path.name == name), None)) is None:
            raise BadInput(GONE)
        if action == "play":
            game = await apart(lambda: self._work.variant_of(handed))
            return {"go": f"/t/{(await self._room.open([game])).record.key}"}
        if action == "trust":
            if mark != trust.mark_of(handed.code):
                raise BadInput("They have handed in other code since. Read it again.")
            trust.trust([handed.code])
            return None
        if not handed.earlier:
            return pieces.download(name, handed.path.read_bytes())
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            for path in (handed.path, *handed.earlier):
                archive.write(path, path.relative_to(self._room.hand_ins))
        return pieces.download(f"{handed.path.stem}.zip", content.getvalue())

    def _marking_sheet(self) -> Reply:
        reading = self._work.reading
        if not (reading and reading.study) or reading.files != self._work.files():
            raise BadInput("The hand-ins have changed since they were read. Read them again.")
        return pieces.download("marks.csv", reading.study._marking_sheet())
