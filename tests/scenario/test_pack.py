"""A scenario that is packed here, and run in an empty folder."""

import re
import shutil
import zipfile
from pathlib import Path

import pypdfium2
import pytest

from tests.browser import find_chromium
from tests.paths import ROOT
from workbench.study.keeping.scenario_file import notebook_text

HEADER = 'format = "workbench-pack"\nversion = 1\nworkbench = ""\npython = ""\npackages = {}\n'
MODULE = '''import workbench as wb


def has_line(s, seat):
    """The centre wins."""
    return s.cells[4] == seat


CENTRED = wb.game("tic-tac-toe").with_rules("../data/rules.toml").variant(
    "centred", has_line=has_line, top_row=wb.new_metric("Marks made.", "mark")
)
'''
EXPERIMENT = """import workbench as wb
from mine import CENTRED
results = wb.simulate(CENTRED, "random", games)
wb.answer(f"It lasts {results.mean('length')} moves.")
wb.expect(results)
import sqlite3
sqlite3.connect(f"notes-{1}.db").close(), open(".hidden").close()
open("written.txt", "w").close()
wb.chart("How long", {"centred": results.mean("length")})"""


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, encoding="utf-8")


def test_a_pack_runs_elsewhere_and_its_report_is_in_words(command, chromium, tmp_path, monkeypatch):
    write("work/data/rules.toml", "line_loses = true")
    write("work/ask/mine.py", MODULE)
    write("work/ask/unused.txt", "Private.")
    write("work/ask/.hidden", "")
    write("work/ask/notes-1.db", "")
    write(
        "work/ask/short.ipynb",
        notebook_text("# Is it short?", ["games = 50", EXPERIMENT, "results"]),
    )
    assert command("scenario", "run", "work/ask/short.ipynb", "--accept").code == 0
    report = Path("reports/short.html").read_text("utf-8").partition("<body>")[2]
    assert re.search("It needs mine.py as well", report)
    opening = report.partition('class="answer"')[0]
    assert "Take turns to mark a square." in opening
    assert "The centre wins. Three in a row loses the game: yes (was no)." in opening
    assert "<td>Marks made</td>" in report

    assert command("scenario", "pack", "work/ask/short.ipynb").code == 0
    assert sorted(zipfile.ZipFile("short.zip").namelist()) == [
        *("ask/.hidden", "ask/mine.py", "ask/notes-1.db"),
        *("ask/short.baseline.toml", "ask/short.ipynb", "data/rules.toml"),
        "workbench-pack.toml",
    ]
    shutil.rmtree("work")
    Path("empty").mkdir()
    monkeypatch.chdir("empty")
    monkeypatch.setenv("WORKBENCH_CHROMIUM", find_chromium())
    rerun = command("scenario", "run", tmp_path / "short.zip", "--pdf")
    answer = re.search("It lasts .*? moves", report)[0]
    assert (rerun.code, answer in rerun.out) == (0, True)
    printed = "".join(
        p.get_textpage().get_text_range() for p in pypdfium2.PdfDocument("reports/short.pdf")
    )
    assert answer in printed
    assert "Lines are 95% intervals" in printed


@pytest.mark.slow
def test_a_file_that_is_named_by_its_whole_path_is_refused(command, tmp_path):
    write("data.txt", "7")
    code = f"open({str(tmp_path / 'data.txt')!r}).read()"
    write("whole.ipynb", notebook_text("# Whole?", ["games = 1", code]))
    assert "by its whole path" in command("scenario", "pack", "whole.ipynb").err
    assert not Path("whole.zip").exists()


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        (None, "has no workbench-pack.toml"),
        ('format = "workbench-pack"\nversion = 2', "Upgrade Workbench"),
        (
            f"{HEADER}notebook = '{ROOT / 'notebooks/start.ipynb'}'",
            "lacks its notebook",
        ),
    ],
)
def test_a_faulty_pack_is_bad_input(command, manifest, message):
    with zipfile.ZipFile("bad.zip", "w") as archive:
        archive.writestr("workbench-pack.toml" if manifest else "other.txt", manifest or "")
    ran = command("scenario", "run", "bad.zip")
    assert (ran.code, message in ran.err) == (2, True)
