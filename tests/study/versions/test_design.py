"""A design's folder: what it keeps, what it gives back, and what it will not run."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import workbench as wb
from tests.learners import COINS
from tests.paths import ROOT
from workbench import classroom
from workbench.study.running.run import Run
from workbench.study.versions import trust

FOUR = wb.game("connect-four")
QUICK = {"bots": "random", "games": 60, "progress": False}


def makes_line(s, rules, column, row):
    """The top row wins."""
    return row == rules.rows - rules.short


TOPPED = FOUR.variant("topped", makes_line=makes_line, short=wb.rule(1, "Short.", low=1, high=3))


@pytest.fixture
def as_another_user(monkeypatch, tmp_path):
    usual = trust._mark
    return lambda: monkeypatch.setattr(trust, "_mark", lambda text: tmp_path / usual(text).name)


@pytest.fixture
def no_games(monkeypatch):
    return lambda: monkeypatch.setattr(Run, "start", lambda _: pytest.fail("It simulated."))


def test_versions_come_back_with_their_code_parents_notes_and_figures(tmp_path, no_games):
    first = wb.design(tmp_path)
    first.keep(FOUR, "As it came.")
    first.keep(FOUR.variant(connect=3))
    first.keep(TOPPED, "Race upwards.")
    played = first.measure(TOPPED.variant("topped", short=2), **QUICK)
    first.measure("connect-four", **QUICK)
    first.keep(TOPPED, "Too quick.")
    no_games()
    design = wb.design(tmp_path)
    assert {name: each.parent for name, each in design.versions.items()} == {
        "connect-four": None,
        "v1": "connect-four",
        "topped": "connect-four",
        "topped 2": "topped",
    }
    assert design.versions["topped"].note == "Race upwards.\nToo quick."
    assert (design["topped"], design["topped 2"]) == (TOPPED, played.game)
    assert design.version_of(design["topped 2"]).name == "topped 2"
    again = design.measure("topped 2", **QUICK)
    assert again.table.equals(played.table)
    assert design.compare(["connect-four", "topped 2"], **QUICK).changed
    curve = design.chart("length")
    assert curve.steps == ["connect-four", "topped", "topped 2"]
    assert curve.series["Length (moves)"][2].value == pytest.approx(
        played.mean("length").value, 1e-5
    )
    difference = design.difference("connect-four", "topped 2")
    assert difference.values == {"short": (None, 2)}
    assert "+    return row == rules.rows - rules.short" in difference.code
    assert "Figures that clearly moved" in repr(difference)
    assert "├─● v1" in repr(design)


def test_a_variant_that_was_kept_first_hangs_from_the_unchanged_game(tmp_path):
    design = wb.design(tmp_path)
    design.keep(TOPPED)
    design.keep(FOUR)
    assert [each.parent for each in design.versions.values()] == ["connect-four", None]


def test_other_peoples_code_runs_only_when_asked(tmp_path, as_another_user):
    wb.design(tmp_path).keep(FOUR.variant("plain", connect=3))
    folder = wb.design(tmp_path).keep(TOPPED).folder
    with (folder / "variant.py").open("a") as file:
        file.write(f"open({str(tmp_path / 'ran')!r}, 'w').close()\n")
    design = wb.design(tmp_path)
    with pytest.raises(wb.BadInput, match=r"run_code=\['topped'\]"):
        design["topped"]
    as_another_user()
    assert design["plain"].rules.connect == 3
    assert "+open(" in repr(design.difference("plain", "topped"))
    assert not (tmp_path / "ran").exists()
    assert wb.design(tmp_path, run_code=["topped"])["topped"] == TOPPED
    assert wb.design(tmp_path)["topped"] == TOPPED


def test_a_game_of_ones_own_opens_as_it_was_after_its_file_is_edited(tmp_path, as_another_user):
    file = Path(shutil.copy(ROOT / "workbench/games/tic_tac_toe.py", tmp_path / "mine.py"))
    old = wb.game(file).variant("old", line_loses=True)
    wb.design(tmp_path / "design").keep(old)
    assert wb.design(tmp_path / "design")["old"]._home.address == str(file)
    file.write_text(file.read_text().replace("s.end()", "s.win(1)"))
    wb.design(tmp_path / "design").keep(wb.game(file))
    design = wb.design(tmp_path / "design")
    assert design["old"].fingerprint == old.fingerprint
    assert "+        s.win(1)" in design.difference("old", "tic-tac-toe").code
    as_another_user()
    with pytest.raises(wb.BadInput, match="run_code"):
        wb.design(tmp_path / "design")["old"]
    assert wb.design(tmp_path / "design", old)["old"] == old


READING = """
from pathlib import Path
import numpy as np
import workbench as wb

FIRST = int(Path("first.txt").read_text())
PRIZES = tuple(np.load(Path(__file__).parent / "maps" / "prizes.npy").tolist())

class State(wb.State):
    prize: int

@wb.move
def take(s):
    s.prize = FIRST + PRIZES[1]
    s.win(0)

GAME = wb.define("reading", state=State, moves=[take])
"""


def test_the_files_that_a_game_reads_go_with_its_versions_and_hand_ins(tmp_path, monkeypatch):
    (tmp_path / "mine/maps").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "mine")
    for name, text in {"game.py": READING, "first.txt": "100", "diary.txt": "Private."}.items():
        Path(name).write_text(text, encoding="utf-8")
    np.save("maps/prizes.npy", [1, 2])
    old = wb.game("game.py").variant("old")
    wb.design(tmp_path / "design").keep(old)
    classroom.hand_in(old, "A student", tmp_path / "work/a.toml")
    Path("first.txt").write_text("500", encoding="utf-8")
    Path("maps/prizes.npy").unlink()

    work = classroom.load_hand_ins(tmp_path / "work", bots="random", run_code=True)
    for game in (wb.design(tmp_path / "design")["old"], *work.variants.values()):
        (match := wb.Match(game)).play("take")
        assert match.view(0)["prize"] == 102
    assert (len(work.variants), list(tmp_path.glob("design/**/diary.txt"))) == (1, [])
    next(tmp_path.glob("design/**/first.txt")).write_text("7", encoding="utf-8")
    with pytest.raises(wb.BadInput, match="run_code"):
        wb.design(tmp_path / "design")["old"]


def test_a_trained_bot_is_kept_with_its_figures(tmp_path, small_bot):
    design = wb.design(tmp_path, COINS)
    design.measure(COINS, small_bot, 20, progress=False)
    assert [wb.load_bot(path).hash for path in design.versions["coins"].bots] == [small_bot.hash]


def test_a_damaged_version_is_named_and_the_rest_open(tmp_path):
    design = wb.design(tmp_path)
    design.measure(FOUR, **QUICK)
    hurt = design.keep(FOUR.variant("hurt", rows=5)).folder
    design.keep(FOUR.variant("child", rows=5, connect=3))
    (hurt / "version.toml").write_text("<<<<<<< HEAD")
    design.versions["connect-four"].figures[0].file.write_bytes(b"PAR1")
    assert list(design.problems) == [hurt.name]
    assert (list(design), design["child"].rules.connect) == (["connect-four", "child"], 3)
    with pytest.raises(wb.BadInput, match="not valid TOML"):
        design["hurt"]
    assert design.keep(FOUR.variant("hurt", rows=5)).folder != hurt
    assert design.versions["child"].parent == "hurt"
    design.measure(FOUR, **QUICK)
    assert wb.Results.load(design.versions["connect-four"].figures[0].file).games == 60
    with pytest.raises(wb.BadInput, match="holds connect-four, not tic-tac-toe"):
        design.keep(wb.game("tic-tac-toe"))


def test_several_keepers_in_one_folder_lose_nothing(tmp_path):
    def keeper(number):
        design = wb.design(tmp_path)
        for rows in range(3, 9):
            design.keep(FOUR.variant("mine", rows=rows, columns=8 + number))
            design.keep(FOUR.variant(f"rows {rows}", rows=rows), f"note {number}")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(keeper, range(4)))
    design = wb.design(tmp_path)
    assert (len({design[name] for name in design}), design.problems) == (30, {})
    notes = [sorted(design.versions[f"rows {rows}"].note.split("\n")) for rows in range(3, 9)]
    assert notes == [[f"note {number}" for number in range(4)]] * 6


def test_a_stored_design_opens():
    design = wb.design(ROOT / "tests/stored/design-v1", run_code=True)
    assert design["topped"].fingerprint == TOPPED.fingerprint
    assert design.versions["topped"].figures[0].estimates["length"].games == 60
    assert design.difference("connect-four", "topped").comparison.after.games == 60
