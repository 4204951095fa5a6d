"""`workbench new`, and each step that it then suggests."""

import json
import re
import subprocess
import sys

import pytest

import workbench as wb
from tests.paths import ROOT
from workbench.cli.lab import prepare_folder


@pytest.mark.slow
def test_the_new_game_passes_its_own_test_notebook_and_scenario(command, tmp_path, monkeypatch):
    assert command("new", "River Race").code == 0
    folder = tmp_path / "River Race"
    assert wb.game(folder).base_name == "river-race"
    tests = [sys.executable, "-m", "pytest", "--nbval-lax", "--nbval-current-env"]
    done = subprocess.run(
        [*tests, "test_game.py", "design.ipynb"], cwd=folder, capture_output=True, check=False
    )
    assert done.returncode == 0, done.stdout.decode()
    monkeypatch.chdir(folder)
    assert command("scenario", "run", "--quick").code == 0
    assert command("scenario", "run", "--quick", "--set", "finish=9").code == 1
    assert prepare_folder(folder) == folder
    assert not (folder / "notebooks").exists()


@pytest.mark.slow
def test_the_tutorials_sheet_has_the_faults_that_it_says(command, tmp_path):
    assert "cards.csv" in command("new", "orchard", "--cards").out
    sheet = re.search(r"```csv\n(.*?)```", (ROOT / "docs/card-tutorial.md").read_text(), re.DOTALL)
    (tmp_path / "orchard/cards.csv").write_text(sheet[1])
    cards = json.loads(command("cards", "orchard", "--bots", "keen", "--json").out)["cards"]
    assert (cards["Plum"]["verdict"], cards["Plum"]["is_confirmed"]) == ("too strong", True)
    assert (cards["Scarecrow"]["verdict"], cards["Scarecrow"]["fair_cost"]) == (
        "never worth it",
        None,
    )


@pytest.mark.parametrize(
    ("name", "words"),
    [("decoys", "already a game"), ("!?", "cannot name a game"), ("taken", "already exists")],
)
def test_a_bad_name_is_refused_and_nothing_is_lost(command, tmp_path, name, words):
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken" / "game.py").write_text("mine")
    done = command("new", name)
    assert (done.code, words in done.err) == (2, True)
    assert [path.name for path in tmp_path.rglob("*")] == ["taken", "game.py"]
    assert (tmp_path / "taken" / "game.py").read_text() == "mine"


def test_an_installed_package_adds_a_game(command, tmp_path, monkeypatch):
    command("new", "river_race")
    (details := tmp_path / "river_race-1.dist-info").mkdir()
    (details / "METADATA").write_text("Metadata-Version: 2.1\nName: river-race\nVersion: 1\n")
    (details / "entry_points.txt").write_text("[workbench.games]\nrapids = river_race.game:GAME\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert "rapids" in wb.games()
    assert command("simulate", "rapids", "--bots", "steady", "--games", "10").code == 0
