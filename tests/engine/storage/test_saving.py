"""One rule for every writer: a save replaces only an earlier save of its own kind."""

import re
from pathlib import Path

import pytest

import workbench as wb
from workbench import classroom, goblins, herotable
from workbench.games.subversion import maps
from workbench.study.results.results import Results
from workbench.study.running.checkpoint import Checkpoint

GAME = wb.game("tic-tac-toe")


def finished(name, **rules):
    match = wb.Match(wb.game(name).variant(**rules))
    while not match.over:
        match.play(match.moves()[0])
    return match


def results(games, requested=None):
    played = wb.simulate(GAME, "random", games, progress=False)
    return Results(played.about, played.outcomes, requested or games, GAME)


def battle():
    return wb.game("herotable").rules.battle


def report():
    return herotable.after_action(wb.Match(wb.game("herotable")))


def site():
    return goblins.site(wb.Match(wb.game("goblins")))


def map_writer(path, **how):
    return maps.save(maps.load("duel"), path, **how)


WRITERS = {
    "rules.toml": GAME.save,
    "rules.json": GAME.save,
    "replay.json": wb.Match(GAME).save,
    "results.csv": lambda path, **how: results(5).save(path, **how),
    "results.parquet": lambda path, **how: results(5).save(path, **how),
    "hand-in.toml": lambda path, **how: classroom.hand_in(GAME, "Ada", path, **how),
    "print.html": lambda path, **how: wb.print_and_play(GAME, path, **how),
    "logs.json": lambda path, **how: wb.export_games([finished("resistance")], path, **how),
    "battle.toml": lambda path, **how: herotable.save_battle(battle(), path, **how),
    "roster.toml": lambda path, **how: herotable.save_roster(battle().bands, path, **how),
    "roster.csv": lambda path, **how: herotable.save_roster(battle().bands, path, **how),
    **{f"report.{end}": lambda p, **how: report().save(p, **how) for end in ("md", "json")},
    **{f"site.{end}": lambda p, **how: site().save(p, **how) for end in ("md", "json", "html")},
    **{f"map{end}": map_writer for end in maps.files.SUFFIXES},
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_save_replaces_its_own_kind_and_no_other_unless_told_to(name, tmp_path):
    write, path = WRITERS[name], tmp_path / name
    write(path)
    write(path)
    ours = path.read_bytes()
    others = [b"mine = 1\n", b'{"cells": []}', b"student,mark\nAda,7\n", b"\x89PNG\0\0"]
    for other in WRITERS:
        if other != name and Path(other).suffix == path.suffix:
            WRITERS[other](tmp_path / other)
            others.append((tmp_path / other).read_bytes())
    for theirs in others:
        path.write_bytes(theirs)
        with pytest.raises(wb.BadInput, match=rf"{name} already exists.*overwrite=True"):
            write(path)
        assert path.read_bytes() == theirs
    write(path, overwrite=True)
    assert path.read_bytes() == ours
    assert not list(tmp_path.glob(".*"))


@pytest.mark.parametrize("name", [n for n in WRITERS if re.search(r"md|html|svg|graphml|tm.", n)])
def test_an_export_that_someone_edited_is_theirs(name, tmp_path):
    path = tmp_path / name
    WRITERS[name](path)
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    WRITERS[name](path)
    path.write_text(path.read_text() + "My notes.")
    with pytest.raises(wb.BadInput, match="has been edited"):
        WRITERS[name](path)


@pytest.mark.parametrize(("name", "header"), [("results.csv", 0), ("roster.csv", 1)])
def test_a_sheet_with_a_column_of_ones_own_is_kept(name, header, tmp_path):
    path = tmp_path / name
    WRITERS[name](path)
    lines = path.read_text().splitlines()
    lines[header] += ",remarks"
    path.write_text("\n".join(lines))
    with pytest.raises(wb.BadInput, match="already exists"):
        WRITERS[name](path)


def test_a_file_from_a_later_release_is_kept(tmp_path):
    path = GAME.save(tmp_path / "rules.toml")
    path.write_text(re.sub(r"version = \d+", "version = 99", path.read_text()))
    with pytest.raises(wb.BadInput, match="later Workbench"):
        GAME.save(path)


@pytest.mark.parametrize("name", ["games.csv", "games.parquet"])
def test_an_interrupted_run_replaces_only_a_shorter_interrupted_one(name, tmp_path):
    path = tmp_path / name
    results(10, 50).save(path)
    results(20, 50).save(path)
    with pytest.raises(wb.BadInput, match="holds 20 games"):
        results(15, 50).save(path)
    results(5).save(path)
    with pytest.raises(wb.BadInput, match="a complete run of 5"):
        results(15, 50).save(path)
    assert Results.load(path).games == 5


def test_ctrl_c_on_a_rerun_keeps_both_the_complete_file_and_the_games_so_far(command, monkeypatch):
    results(30).save("out.csv")
    stopped = results(8, 30)
    monkeypatch.setattr("workbench.study.simulate.simulate", lambda *_, **__: stopped)
    ran = command("simulate", "tic-tac-toe", "--out", "out.csv")
    assert ran.code == 130
    assert "out-partial.csv" in ran.err
    assert [Results.load(name).games for name in ("out.csv", "out-partial.csv")] == [30, 8]


def test_of_two_runs_on_one_checkpoint_the_longer_is_kept(tmp_path):
    one, other = Checkpoint(tmp_path), Checkpoint(tmp_path)
    one.save(GAME, "key", results(20))
    other.save(GAME, "key", results(12))
    assert other.load(GAME, "key").games == 20


@pytest.mark.parametrize(
    "words",
    [
        "simulate tic-tac-toe --bots random --games 5 --out marks.csv",
        "print tic-tac-toe --out index.html",
        "audit tic-tac-toe --bots random --games 50 --out index.html",
    ],
)
def test_a_command_refuses_before_it_works_and_says_how_to_insist(command, words):
    path = Path(words.split()[-1])
    path.write_text("mine")
    ran = command(*words.split())
    assert (ran.code, ran.out, path.read_text()) == (2, "", "mine")
    assert "--overwrite" in ran.err
    assert command(*words.split(), "--overwrite").code == 0
    assert command(*words.split()).code == 0


def test_an_import_spares_its_log_and_clears_only_its_own_stale_replays(command):
    match = finished("resistance")
    log = wb.export_games([match], "logs/game-00000.json")
    before = log.read_bytes()
    assert command("import", "resistance", log, "--out", "logs", "--overwrite").code == 2
    assert log.read_bytes() == before

    wb.export_games([match] * 3, "three.jsonl")
    assert command("import", "resistance", "three.jsonl", "--out", "out").code == 0
    match.save("out/game-00007.json")
    assert command("import", "resistance", log, "--out", "out").code == 0
    left = sorted(path.name for path in Path("out").iterdir())
    assert left == ["game-00000.json", "game-00007.json", "report.html"]


def test_every_student_has_a_file_of_their_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    students = ["राम", "रीमा", "a" * 40 + "b", "a" * 40 + "c", "Ann Lee", "Ann-Lee", "🙂", "🙃"]
    paths = [classroom.hand_in(GAME, student) for student in students]
    assert len(set(paths)) == len(students)
    assert [classroom.hand_in(GAME, student, aim="Again.") for student in students] == paths
    with pytest.raises(wb.BadInput, match="another student's"):
        classroom.hand_in(GAME, "रीमा", paths[0])


def test_nothing_writes_a_file_but_through_the_one_rule():
    package = Path(wb.__file__).parent
    writing = re.compile(r"\.write_(text|bytes)\(|write_scratch\(")
    writers = {p.stem for p in package.rglob("*.py") if writing.search(p.read_text("utf-8"))}
    # Each of these writes only to a cache, a draft or a temporary folder.
    assert writers <= {
        *("files", "disk_cache", "session", "kernel", "lab", "app", "hand_in_file"),
        *("drafts", "file_forms", "trust", "typesetting"),
        *("hosting", "store", "student", "visitors"),
    }
