"""The lab keeps what it measures, and goes back to it."""

import re

import pytest

import workbench as wb
from tests.study.versions.test_design import FOUR, TOPPED, as_another_user, no_games
from tests.table.devices import join, play_out
from tests.ui.driver import attributes, play_first_move, send, text, until
from tests.ui.lab.test_lab import open_lab, set_rule, settled
from workbench.table import hosting

__all__ = ["as_another_user", "no_games", "open_lab"]


def kept(lab):
    settled(lab)
    version = until(lambda: (found := lab.design.version_of(lab.game)) and found.figures and found)
    until(lambda: lab._versions._at == version._stored.id)
    return version


def test_versions_are_kept_and_are_all_there_in_another_lab(open_lab, no_games):
    lab = open_lab(TOPPED, bots="random")
    first = kept(lab)
    set_rule(lab, "short", 2)
    second, table = kept(lab), lab.results.table
    send(lab._versions.widget, f"note {second._stored.id}", "<b>Quicker")
    send(lab._versions.widget, "branch", first._stored.id)
    set_rule(lab, "rows", 4)
    assert (kept(lab).parent, second.parent, lab.against) == ("topped", "topped", TOPPED)

    later = open_lab(FOUR, bots="search:1")
    kept(later)
    tab = later._versions.widget
    no_games()
    send(tab, "play", second._stored.id)
    assert settled(later).startswith("60 games by random")
    assert later.results.table.equals(table)
    assert later.game == later._board.match.game == TOPPED.variant(short=2)
    assert (later._controls["short"].entry.value, later._tabs.chosen) == (2, "Play")
    kept(later)
    assert "&lt;b&gt;Quicker" in tab.html
    assert "short 1 → 2" in text(tab)
    sheet = send(tab, "sheet", f"{first._stored.id} {second._stored.id}")
    assert b"Short: 2 (was 1)." in sheet["files"][0]
    restarted = open_lab(FOUR, bots="random")
    restarted._repr_mimebundle_()
    assert restarted.game == later.game
    send(later._header, "file undo")
    assert later.game == FOUR


def test_code_from_elsewhere_is_shown_before_it_runs(open_lab, as_another_user, tmp_path):
    key = wb.design(tmp_path).keep(TOPPED)._stored.id
    as_another_user()
    lab = open_lab(FOUR, bots="random", design=tmp_path)
    send(lab._versions.widget, "back", key)
    assert lab.game == FOUR
    assert "rules.rows - rules.short" in text(lab._versions.widget)
    send(lab._versions.widget, "trust", key)
    assert lab.game == TOPPED


def test_a_playtest_is_kept_with_its_version(open_lab, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lab = open_lab(FOUR.variant(connect=2), bots="random")
    board = lab._board
    send(board.widget, "seat", "1 human")
    while not board.match.over:
        play_first_move(board.widget)
    send(board.widget, "keep", "Brief.")
    playtests = lab.design.playtests(bots="random", bot_games=10, progress=False)
    assert list(playtests.table.comment) == ["Brief."]


def test_a_table_from_the_lab_keeps_its_games_with_the_version(open_lab, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("workbench.table.server.USUAL_PORT", 0)
    lab = open_lab(FOUR.variant(connect=2), bots="random")
    send(lab._hosting.widget, "host")
    people = join(re.search(r"http://127[\w.:/-]*", lab._hosting.widget.html)[0], "Ann", "Bob")
    play_out(people)
    people[1].do("comment", "Brief.")
    hosting.stop(hosting.server_of(None))
    playtests = lab.design.playtests(bots="random", bot_games=10, progress=False)
    assert list(playtests.table.comment) == ["", "Brief."]


@pytest.mark.parametrize(
    ("study", "found"),
    [
        ("why", "connect 4 → 3 gives"),
        ("by", "by columns"),
        ("move_report", "“drop” is played"),
        ("lead_report", "is decided after"),
        ("opening_report", "drop 4"),
        ("typical_game", "It turns at move"),
    ],
)
def test_the_designers_questions_have_a_place(open_lab, study, found):
    studies = open_lab(FOUR.variant(connect=3, rows=5), bots="random", games=200)._studies
    send(studies.form, "choose", study)
    send(studies.form, "figure", "length")
    send(studies.form, "run")
    until(lambda: attributes(studies.status, "phase")[0] in ("done", "failed"))
    assert found in text(studies.view.surface), text(studies.status)
