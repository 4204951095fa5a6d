"""All the tables and students of one folder. Its methods are for the server's own thread."""

import asyncio
import secrets
from collections.abc import Sequence
from pathlib import Path

from workbench.bots.lineup import lineup
from workbench.engine.errors import BadInput
from workbench.engine.game import Game
from workbench.table.apart import apart, begin
from workbench.table.records import RoomRecord, Seat, Student, TableRecord, checked_name
from workbench.table.screens import Audience
from workbench.table.shelf import Shelf
from workbench.table.store import Store
from workbench.table.table import Table

MOST_TABLES, MOST_STUDENTS = 300, 500
OVERVIEW_SECONDS = 1.0


class Room:
    def __init__(self, folder: Path) -> None:
        if folder.exists() and not folder.is_dir():
            raise BadInput(f"{folder} is a file. Give the folder for the tables and playtests.")
        self.folder, self.store, self.shelf = folder, Store(folder), Shelf()
        self.playtests, self.hand_ins = folder / "playtests", folder / "hand-ins"
        self.record = next(iter(self.store.all(RoomRecord)), None) or RoomRecord()
        self.store.save(self.record)
        self.origin = ""
        """How every link begins."""
        self.offered: list[Game] = []
        self.blind_pair: Sequence[Game] = ()
        self.overview = Audience()
        self.tables = [self._table(record) for record in self.store.all(TableRecord)]
        self.students = self.store.all(Student)
        self._is_due, self._owning = False, asyncio.Lock()

    def link(self, key: str) -> str:
        return f"{self.origin}/t/{key}"

    def offer(self, games: Sequence[Game]) -> None:
        self.shelf.add(games)
        known = {(game.name, game.fingerprint) for game in self.offered}
        self.offered += [game for game in games if (game.name, game.fingerprint) not in known]

    def _table(self, record: TableRecord) -> Table:
        return Table(record, self.store, self.shelf, self.playtests, self.changed)

    async def resume(self) -> None:
        for table in reversed(self.tables[:]):
            begin(table.load())
            await asyncio.sleep(0.02)

    def changed(self) -> None:
        """The teacher's page follows every table, but not move by move."""

        async def soon() -> None:
            await asyncio.sleep(OVERVIEW_SECONDS)
            self._is_due = False
            await self.overview.refresh()

        if self.overview.screens and not self._is_due:
            self._is_due = True
            begin(soon())

    async def open(
        self, games: Sequence[Game], seats: Sequence[Seat] = (), **settings: object
    ) -> Table:
        """A table for the first of some variants. If people are seated, the game begins."""
        await self._make_room(1)
        variants = await apart(lambda: [self.shelf.keep(game) for game in games])
        empty = [Seat() for _ in range(games[0].seats - len(seats))]
        record = TableRecord.model_validate(
            {"variants": variants, "seats": [*seats, *empty], **settings}
        )
        lineup(games[0], record.bot or "random")
        record.number = self.record.tables_opened = self.record.tables_opened + 1
        self.store.save(self.record)
        table = self._table(record)
        await table.load()
        if table.problem:
            raise BadInput(table.problem)
        async with table.changing():
            if seats:
                await table.deal()
        self.tables.append(table)
        return table

    async def _make_room(self, count: int) -> None:
        """The oldest tables that people opened for themselves, and have left, give way."""
        own = (each for each in self.tables if any(seat.is_host for seat in each.record.seats))
        left, wanted = [t for t in own if not t.audience.screens], len(self.tables) + count
        if wanted - len(left) > MOST_TABLES:
            raise BadInput(f"A folder holds up to {MOST_TABLES} tables. Close some first.")
        for table in left[: max(0, wanted - MOST_TABLES)]:
            await self.close(table)

    def table_for(self, purpose: str) -> Table | None:
        return next((each for each in self.tables if each.record.purpose == purpose), None)

    async def own_table(
        self, owner: str, games: Sequence[Game], seat: Seat, **settings: object
    ) -> str:
        """The key of someone's seat against bots, which is the same while the rules are."""
        purpose = f"{owner} {games[0].base_name} {len(games)}"
        rules = await apart(lambda: repr(sorted(game.fingerprint for game in games)))
        async with self._owning:
            if table := self.table_for(f"{purpose} {rules}"):
                await table.load()
                if own := [each.key for each in table.record.seats if each.is_host]:
                    return own[0]
            for old in [
                each for each in self.tables if each.record.purpose.startswith(f"{purpose} ")
            ]:
                if not (old.match and old.match.movers) or old.match.over:
                    await self.close(old)
            await self.open(games, [seat], purpose=f"{purpose} {rules}", **settings)
        return seat.key

    async def close(self, table: Table) -> None:
        await table.close()
        self.tables = [each for each in self.tables if each is not table]
        self.changed()

    @property
    def pupils(self) -> list[Student]:
        return [each for each in self.students if not each.is_teacher]

    def enrol(self, name: object, is_teacher: bool = False) -> Student:
        if len(self.students) >= MOST_STUDENTS:
            raise BadInput(f"A class has up to {MOST_STUDENTS} students.")
        taken = [] if is_teacher else [each.name for each in self.pupils]
        student = Student(name=checked_name(name, taken), is_teacher=is_teacher)
        self.store.save(student)
        self.students.append(student)
        self.changed()
        return student

    def seats_of(self, student: Student) -> list[tuple[Table, Seat]]:
        """The latest first."""
        seats = ((table, seat) for table in self.tables[::-1] for seat in table.record.seats)
        return [(table, seat) for table, seat in seats if seat.student == student.key]

    async def deal(self, games: Sequence[Game], blind: bool) -> list[Table]:
        """Seat every student by chance, at as few tables as will do. Variants take turns."""
        chance, students, size = secrets.SystemRandom(), self.pupils, games[0].seats
        if not students:
            raise BadInput("Nobody has joined yet. Give the class its link.")
        if any(game.seats != size for game in games):
            raise BadInput("Variants that are dealt together need as many seats as each other.")
        count = -(-len(students) // size)
        await self._make_room(count)
        chance.shuffle(students)
        games, tables = chance.sample(games, len(games)), []
        for number in range(count):
            seats = [Seat(name=each.name, student=each.key) for each in students[number::count]]
            seats += [Seat() for _ in range(size - len(seats))]
            chance.shuffle(seats)
            turn = number % len(games)
            tables.append(await self.open([*games[turn:], *games[:turn]], seats, blind=blind))
        return tables
