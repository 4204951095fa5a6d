"""Which page a key opens."""

from secrets import compare_digest

from workbench.table.coursework import Coursework
from workbench.table.pages.host import Hosting, SeatedHost
from workbench.table.pages.seat import Seated, Watching
from workbench.table.pages.student import Joining, Studying
from workbench.table.pages.teacher import Teaching
from workbench.table.room import Room
from workbench.table.screens import Screen


class Links:
    def __init__(self, room: Room) -> None:
        self._room, self._work = room, Coursework(room)

    def screen(self, key: str, is_shared: bool) -> Screen | None:
        def opens(own: str) -> bool:
            return compare_digest(own.encode(), key.encode())

        room = self._room
        if opens(room.record.key):
            return Teaching(room, self._work)
        if opens(room.record.link):
            return Joining(room, is_shared)
        for table in room.tables:
            if opens(table.record.key):
                return Hosting(room, table)
            if opens(table.record.link):
                return Watching(room, table, is_shared)
            for seat in table.record.seats:
                if opens(seat.key) and not seat.bot:
                    return (SeatedHost if seat.is_host else Seated)(room, table, key)
        for student in room.students:
            if opens(student.key):
                return Studying(room, self._work, student)
        return None
