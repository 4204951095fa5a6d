import csv
import io
import tracemalloc
from dataclasses import replace

import pandas as pd
import pytest

import workbench as wb
from tests import toys
from tests.paths import STORED
from workbench.engine.errors import BadInput
from workbench.study.results import results_csv

both_formats = pytest.mark.parametrize("suffix", [".csv", ".parquet"])


@pytest.fixture(scope="module")
def results():
    return wb.simulate(wb.game("decoys").variant("brisk", move_points=4), "rusher", 40, 3)


@pytest.fixture
def saved(results, tmp_path):
    results.save(tmp_path / "games.csv")
    return tmp_path / "games.csv"


@both_formats
def test_saved_results_come_back_whole(results, tmp_path, suffix):
    path = tmp_path / f"games{suffix}"
    results.save(path)
    loaded = wb.Results.load(path)
    pd.testing.assert_frame_equal(loaded.table, results.table, check_exact=True)
    assert loaded.about == results.about
    assert all((loaded.tallies[name] == tally).all() for name, tally in results.tallies.items())
    assert loaded.replay(5).history == results.replay(5).history
    plain = pd.read_csv(path) if suffix == ".csv" else pd.read_parquet(path)
    assert list(plain.length) == list(results.table.length)


@both_formats
def test_version_1_files_still_open(suffix):
    loaded = wb.Results.load(STORED / f"results-v1{suffix}")
    assert (loaded.games, loaded.seed, loaded.bots) == (6, 1, ("random", "random"))
    assert loaded.about.changes == {"columns": 5}
    assert list(loaded.table.length) == [21, 9, 14, 11, 14, 11]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_csv_survives_a_spreadsheet(results, saved, encoding):
    header, *rows = csv.reader(io.StringIO(saved.read_text()))
    header = [name.title() for name in header]
    rows = [[cell.replace(".", ",") for cell in row[:-1]] + row[-1:] for row in rows]
    with saved.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=";").writerows([["My games"], header, *rows[::-1], [""] * 3])
    assert wb.Results.load(saved).to_dict() == results.to_dict()


def test_names_are_never_formulas(results, tmp_path):
    endings = tuple(f"={name}" for name in results.about.endings)
    about = results.about.model_copy(update={"seat_names": ("=1+1", "@x"), "endings": endings})
    replace(results, about=about).save(tmp_path / "games.csv")
    cells = [
        cell
        for row in csv.reader(io.StringIO((tmp_path / "games.csv").read_text()))
        for cell in row
    ]
    assert "'=1+1" in cells
    assert not any(cell.startswith(("=", "@")) for cell in cells)
    assert wb.Results.load(tmp_path / "games.csv").about == about


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: "\n".join(text.splitlines()[:-3]), "games 0 to 39"),
        (lambda text: text.replace('""version"":1', '""version"":9'), "newer|version"),
        (lambda text: text.replace(",length,", ",size,", 1), "length"),
        (lambda text: text.replace(",exit,", ",exot,", 1), "valid ending"),
        (lambda text: "a,b\n1,2\n", "not saved by Workbench"),
    ],
)
def test_damage_is_named(saved, damage, message):
    saved.write_text(damage(saved.read_text()))
    with pytest.raises(BadInput, match=message):
        wb.Results.load(saved)


def test_a_cut_parquet_file_is_refused(results, tmp_path):
    path = tmp_path / "games.parquet"
    results.save(path)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(BadInput, match="damaged"):
        wb.Results.load(path)


def test_stored_results_say_when_the_bots_have_changed(results, saved):
    signature = f"x{results.outcomes.signature[7]:016x}"
    saved.write_text(saved.read_text().replace(signature, "x0"))
    with pytest.raises(BadInput, match="bots now play its seed differently"):
        wb.Results.load(saved).replay(7)


def test_other_rules_are_refused(saved):
    with pytest.raises(BadInput, match="the game given has rules"):
        wb.Results.load(saved, game=wb.game("decoys"))


@both_formats
def test_games_played_onward_replay_after_loading(results, tmp_path, suffix):
    onward = wb.simulate(results.replay(0).at(9), "bluffer", 5, seen_by=0, progress=False)
    onward.save(tmp_path / f"onward{suffix}")
    assert wb.Results.load(tmp_path / f"onward{suffix}").replay(3) == onward.replay(3)


def test_results_still_replay_after_their_game_gains_a_rule(tmp_path):
    class Later(toys.Rules):
        handicap: int = wb.rule(0, "New in a later release.", low=0, high=5)

    before = wb.simulate(toys.coins(), "random", 5, progress=False)
    before.save(tmp_path / "old.csv")
    later = toys.coins(rules=Later)
    loaded = wb.Results.load(tmp_path / "old.csv", game=later)
    assert loaded.replay(2).history == before.replay(2).history
    with pytest.raises(BadInput, match="given has rules"):
        wb.Results.load(tmp_path / "old.csv", game=later.variant(handicap=1))


def test_a_csv_read_in_many_blocks_is_the_same(tmp_path, monkeypatch):
    results, saved = wb.simulate(wb.game("decoys"), "random", 250), tmp_path / "games.csv"
    results.save(saved)
    monkeypatch.setattr(results_csv, "_CELLS_AT_ONCE", 1)
    header, *rows = saved.read_text().splitlines()
    notes = [*["1"] * (len(rows) - 1), "déjà vu"]
    lines = [f"{header},note", *map(",".join, zip(rows[::-1], notes, strict=True))]
    saved.write_text("\n".join(lines), "cp1252")
    pd.testing.assert_frame_equal(wb.Results.load(saved).table, results.table)


def test_a_csv_past_the_limit_is_refused_unread(saved):
    with saved.open("ab") as file:
        file.truncate(results_csv.LARGEST_FILE + 1)
    tracemalloc.start()
    try:
        with pytest.raises(wb.BadInput, match="over the limit of 2,000,000,000 bytes"):
            wb.Results.load(saved)
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()
