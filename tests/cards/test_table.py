"""The lab's table of cards."""

import shutil

import pytest

import workbench as wb
from tests.cards.starter import FOLDER, GAME
from tests.ui.driver import send, text, until


@pytest.fixture
def sheet(tmp_path):
    return shutil.copy(FOLDER / "cards.csv", tmp_path / "cards.csv")


@pytest.fixture
def lab(sheet, monkeypatch):
    monkeypatch.setattr("workbench.ui.lab.measuring.Measurer.ask", lambda *_: None)
    shown = wb.lab(GAME.with_cards(sheet), "keen")
    yield shown
    shown.close()


def table_of(lab):
    return lab._controls["cards"].editor.widget


def test_edits_change_the_rules_and_never_the_file(lab, sheet, tmp_path):
    before, table = sheet.read_bytes(), table_of(lab)
    send(table, "set cost Smith", "5")
    assert lab.game.changes == {"Smith.cost": 5}
    assert "Smith, column cost" in send(table, "set cost Smith", "five")["error"]
    assert "another card" in send(table, "set name Smith", "Gold")["error"]
    send(table, "set name Silver", "=Tin")
    send(table, "add")
    send(table, "remove", "Broom")
    assert lab.game.cards.names[-2:] == ("Miner", "New card 1")
    assert lab.game.fields["Miner.partner"].value == "=Tin"
    (download,) = send(table, "download")["files"]
    (tmp_path / "new.csv").write_bytes(download)
    assert b"\n'=Tin" in download
    assert GAME.with_cards(tmp_path / "new.csv") == lab.game
    send(table, "revert")
    assert (lab.game, sheet.read_bytes()) == (GAME, before)


def test_it_follows_the_file_and_keeps_the_labs_edits(lab, sheet):
    table, saved = table_of(lab), sheet.read_text()
    send(table, "set cost Smith", "5")
    sheet.write_text(saved.replace("Gold,treasure,6", "Gold,treasure,six"))
    until(lambda: "row 4, column C (cost)" in text(table))
    assert lab.game.changes == {"Smith.cost": 5}
    sheet.write_text(saved.replace("Gold,treasure,6", "Gold,treasure,7"))
    until(lambda: lab.game.changes == {"Gold.cost": 7, "Smith.cost": 5})
    until(lambda: "row 4" not in text(table))
