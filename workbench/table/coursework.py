"""A class's variants: measuring them, handing them in, and reading them all side by side.

One process does this for everyone, one simulation at a time, so a student costs next to no memory.
"""

import asyncio
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from markupsafe import Markup

from workbench.bots.learning.training import as_shipped
from workbench.engine.errors import BadInput, WorkbenchError
from workbench.engine.game import Game
from workbench.engine.storage.files import first_free, never, save
from workbench.study.classroom import hand_in_file
from workbench.study.classroom.folder import file_stem
from workbench.study.classroom.hand_in_file import HandIn
from workbench.study.results.results import Results
from workbench.study.simulate import simulate
from workbench.study.versions import trust
from workbench.table.apart import apart, begin
from workbench.table.records import Student
from workbench.table.room import Room
from workbench.table.screens import Audience
from workbench.ui.kit.markup import error_text, words

if TYPE_CHECKING:
    from workbench.study.classroom.hand_ins import HandIns

STUDY_PATIENCE = 240
MOST_HAND_INS = 200
GAMES, SEARCHED_GAMES = 1_000, 100


@dataclass
class Desk:
    """What one student's pages share."""

    audience: Audience
    game: Game | None = None
    figures: Markup = Markup()  # noqa: RUF009 - text does not change
    figures_of: object = None
    is_queued: bool = False


class Handed(NamedTuple):
    path: Path
    work: HandIn
    code: str
    earlier: list[Path]

    @property
    def may_run(self) -> bool:
        return trust.are_trusted([self.code])


@dataclass
class Reading:
    playtests: Markup
    hand_ins: Markup
    study: "HandIns | None" = None
    files: object = None


def quick_bots(game: Game) -> list[str]:
    """The default first. The others would keep the whole class waiting for one student."""
    if game.default_bot == "learned":
        return ["learned", *game.scripts, "random"]
    return list(dict.fromkeys([game.quick_bot, *game.scripts, "random", "search"]))


@lru_cache(maxsize=64)
def _results(game: Game, _name: str, bot: str) -> Results:
    games = SEARCHED_GAMES if bot == "search" else GAMES
    return simulate(game, as_shipped(game, bot)[0], games, workers=1, progress=False)


def _figures(game: Game, bot: str) -> Markup:
    from workbench.study.compare import compare
    from workbench.ui.pages import summaries
    from workbench.ui.pages.study_html import study_html

    usual = _results(game.base, game.base_name, bot)
    if game == game.base:
        return summaries.results_heading(usual) + summaries.results_table(usual)
    return study_html(compare({"the usual rules": usual, "yours": _results(game, game.name, bot)}))


class Coursework:
    def __init__(self, room: Room) -> None:
        self._room = room
        self.desks: dict[str, Desk] = defaultdict(lambda: Desk(Audience()))
        self.reading: Reading | None = None
        self.is_reading = False
        self._turn = asyncio.Lock()
        self._read: dict[Path, tuple[object, HandIn | None]] = {}

    def bot_of(self, student: Student, game: Game) -> str:
        return student.bot if student.bot in quick_bots(game) else quick_bots(game)[0]

    def question(self, student: Student) -> tuple[Game, str] | None:
        game = self.desks[student.key].game
        return (game, self.bot_of(student, game)) if game else None

    def measure(self, student: Student) -> None:
        """When its turn comes, whatever the student's rules are by then."""
        desk = self.desks[student.key]

        async def in_turn() -> None:
            async with self._turn:
                desk.is_queued = False
                if (asked := self.question(student)) in (None, desk.figures_of):
                    return
                assert asked
                try:
                    figures = await apart(partial(_figures, *asked), STUDY_PATIENCE)
                except Exception as error:  # noqa: BLE001 - a rule may raise anything
                    figures = words("wb-error", error_text(error))
                desk.figures, desk.figures_of = figures, asked
            await desk.audience.refresh()

        if not desk.is_queued:
            desk.is_queued = True
            begin(in_turn())

    def hand_in(self, student: Student, work: HandIn) -> Path:
        """The latest takes the place of the one before, which is kept."""
        files = (self._room.hand_ins / each for each in student.hand_ins.values())
        if sum(1 + len(hand_in_file.earlier_than(each)) for each in files) >= MOST_HAND_INS:
            raise BadInput(f"You have handed in {MOST_HAND_INS} times, which is the limit.")
        name = student.hand_ins.get(work.game)
        stem = (
            self._room.hand_ins / f"{file_stem(student.name) or 'student'}-{file_stem(work.game)}"
        )
        path = self._room.hand_ins / name if name else first_free(stem, ".toml", never)
        work = work.model_copy(update={"student": student.name})
        hand_in_file.keep_earlier(path, work)
        save(path, hand_in_file.text_of(work), never, overwrite=True)  # it has just been copied
        student.hand_ins[work.game] = path.name
        return path

    def handed(self) -> list[Handed]:
        """Those that can be read. `read` names the others."""
        found = []
        for path in sorted(self._room.hand_ins.glob("*.toml")):
            stamp = path.stat().st_mtime_ns
            if self._read.get(path, (None,))[0] != stamp:
                self._read[path] = stamp, None
                with suppress(BadInput):
                    self._read[path] = stamp, hand_in_file.read(path)
            if work := self._read[path][1]:
                with suppress(BadInput):
                    code = work.code_to_run(self._room.shelf.games)
                    found.append(Handed(path, work, code, hand_in_file.earlier_than(path)))
        return found

    def variant_of(self, handed: Handed) -> Game:
        if not handed.may_run:
            raise BadInput(f"{handed.path.name} holds code. Read it, and press Run this code.")
        game = hand_in_file.build(handed.work, handed.path.name, self._room.shelf.games)
        self._room.shelf.add([game])
        return game

    def files(self) -> object:
        return [(each.path, each.work, each.may_run) for each in self.handed()]

    def read(self, bots: str | None) -> None:
        async def in_turn() -> None:
            try:
                self.reading = await apart(partial(self._reading, bots), STUDY_PATIENCE)
            except Exception as error:  # noqa: BLE001 - a rule may raise anything
                self.reading = Reading(words("wb-error", error_text(error)), Markup())
            self.is_reading = False
            await self._room.overview.refresh()

        if not self.is_reading:
            self.is_reading = True
            begin(in_turn())

    def _reading(self, bots: str | None) -> Reading:
        from workbench.study.classroom.hand_ins import load_hand_ins
        from workbench.study.classroom.playtests import load_playtests
        from workbench.ui.pages.study_html import study_html

        room, none = self._room, words("wb-muted", "None yet.")
        reading = Reading(none, none, files=self.files())
        allowed = [each for each in self.handed() if each.code and each.may_run]
        for each in allowed:
            with suppress(BadInput):  # the hand-ins' page names it
                self.variant_of(each)
        try:
            if any(room.playtests.rglob("*.json")):
                played = load_playtests(room.playtests, room.shelf.games, bots=bots, progress=False)
                reading.playtests = study_html(played)
        except WorkbenchError as error:
            reading.playtests = words("wb-error", str(error))
        if any(room.hand_ins.rglob("*.toml")):
            names = [each.path.name for each in allowed]
            reading.study = load_hand_ins(
                room.hand_ins, room.shelf.games, run_code=names, bots=bots, progress=False
            )
            reading.hand_ins = study_html(reading.study)
        return reading
