"""A class, run from the teacher's page."""

import base64
import csv
import io
import zipfile

import pytest

import workbench as wb
from tests.table.devices import Device, join, play_out
from tests.table.test_tables import OXO, has_line
from workbench import classroom
from workbench.table import hosting


@pytest.fixture
def teacher():
    def teacher():
        server = hosting.server_of("monday")
        server.room.offer([OXO, wb.game("resistance")])
        server.run(server.listen("127.0.0.1", None))
        device = Device(server.room.link(server.room.record.key), 1200)
        device.server, (device.class_link,) = server, device.links("http")
        return device

    return teacher


def content(answer):
    return base64.b64decode(answer["content"])


def test_thirty_students_are_dealt_two_variants_blind(teacher):
    page = teacher()
    door = Device(page.class_link)
    links = [door.do("join", f"Student {n}") for n in range(29)] + [door.do("join", "Last")]
    assert "already called" in door.send("join", " last ")["error"]
    last = door.follow(links[-1])
    page.do("first", "The Resistance")
    page.do("second", "The Resistance (secret-ballot)")
    assert page.send("deal", "0")["remark"].startswith("Dealt 6 tables")
    assert "error" in page.send("deal", "0")
    tables = page.server.room.tables
    assert sorted(table.game.name for table in tables) == ["resistance"] * 3 + ["secret-ballot"] * 3
    assert len({seat.name for table in tables for seat in table.record.seats}) == 30
    seat = Device(last.until("Go to table").links("Go to table")[0])
    assert seat.all("move") == ["ready"]
    assert "(blind playtest)" in seat.text
    assert not [word for word in ("secret-ballot", "was off") if word in seat.html + last.html]
    assert page.sync().text.count("Waiting for") == 6
    assert "Student" not in last.text


def test_hand_ins_are_private_kept_played_and_marked(teacher, tmp_path):
    page = teacher()
    ann, bob = join(page.class_link, "Ann", "Bob")
    ann.do("game", "0")
    ann.do("hand in")
    ann.do("rule line_loses", True)
    ann.do("aim", "=A turnabout.")
    ann.until(lambda: "yours" in ann.text and "Measuring" not in ann.text)
    for _ in range(2):
        ann.do("hand in")
    assert b"loses" in content(ann.do("print"))
    assert "loses the game: on" in ann.follow(ann.do("play")).text

    file = classroom.hand_in(OXO.variant("centred", has_line=has_line), "Ann", tmp_path / "b.toml")
    file.write_text(file.read_text().replace("The centre wins.", f"{tmp_path.name} {id(file)}."))
    bob.do("upload", [["b.toml", base64.b64encode(file.read_bytes()).decode()]])
    assert "Ann" not in bob.text
    assert "b.toml is not valid" in bob.send("upload", [["b.toml", "eA=="]])["error"]

    hosting.stop(page.server)
    page = teacher()
    assert "=A turnabout." in Device(ann.link).text
    archive = zipfile.ZipFile(io.BytesIO(content(page.do("files", "ann-tic-tac-toe.toml"))))
    assert archive.namelist() == ["ann-tic-tac-toe.toml", "__earlier__/ann-tic-tac-toe/001.toml"]
    assert "holds code" in page.send("play", "bob-tic-tac-toe.toml")["error"]
    page.press("trust")
    chair = page.follow(page.do("play", "bob-tic-tac-toe.toml"))
    people = join(chair.links("http")[0], "Cy", "Di")
    play_out(people, lambda moves: "b2" if "b2" in moves else moves[0])
    people[0].do("comment", "Over at once.")

    page.do("bots", "random")
    page.do("read")
    page.until("Over at once.")
    rows = list(csv.reader(content(page.do("marks")).decode("utf-8-sig").splitlines()))
    assert [row[0] for row in rows] == ["Student", "Ann", "Bob"]
    assert (rows[1][2], rows[1][4]) == ("line_loses off → on", "'=A turnabout.")
    assert "Length" in rows[2][3]
