import json
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

import workbench as wb
from workbench.cli.lab import prepare_folder


def test_json_has_the_figures_of_the_same_call_in_python(command):
    done = command(
        *("simulate", "decoys", "--preset", "fast", "--set", "max_turns = 20", "--json"),
        *("--bots", "rusher,random", "--games", 60, "--seed", 2, "--out", "games.csv"),
    )
    game = wb.game("decoys").preset("fast").variant(max_turns=20)
    results = wb.simulate(game, ["rusher", "random"], 60, 2)
    printed = json.loads(done.out)
    assert (done.code, printed["games"], printed["seed"]) == (0, 60, 2)
    assert printed["fingerprint"] == game.fingerprint
    assert printed["seats"][0] == results.win_rate(0).to_dict()
    assert printed["endings"].keys() == {"exit", "spy_caught", "turn_limit"}
    assert printed["length"]["value"] == pytest.approx(pd.read_csv("games.csv").length.mean())


def test_set_wins_over_a_rules_file(command):
    wb.game("connect-four").variant(columns=5, rows=5).save("small.toml")
    options = ("--rules", "small.toml", "--set", "rows=4", "--bots", "random")
    done = command("simulate", "connect-four", *options)
    assert wb.game("connect-four").variant(columns=5, rows=4).fingerprint in done.out
    assert "1,000 games" in done.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("simulate decoy", "decoys"),
        ("simulate decoys --set move_point=4", "move_points"),
        ("simulate decoys --set move_points=900", "move_points"),
        ("simulate decoys --set move_points", "FIELD=VALUE"),
        ("simulate decoys --preset fsat", "fast"),
        ("simulate decoys --bots hunte", "hunter"),
        ("simulate decoys --games 0", "games must be"),
        ("simulate decoys --rules gone.toml", "gone.toml"),
        ("simulate decoys --map gone.txt", "gone.txt"),
        ("simulate decoys --out games.xlsx", ".csv or .parquet"),
        ("check decoys --set pices=4", "pieces"),
        ("scenario run", "no scenarios folder"),
    ],
)
def test_bad_input_gets_one_message_and_exit_code_2(command, arguments, message):
    done = command(*arguments.split())
    assert (done.code, done.out) == (2, "")
    assert message in done.err


def test_check_passes_a_sound_game_and_exits_1_on_a_failure(command, monkeypatch):
    assert command("check", "tic-tac-toe").code == 0
    monkeypatch.setattr(
        "workbench.study.check.report.check", lambda _: SimpleNamespace(passed=False)
    )
    assert command("check", "tic-tac-toe").code == 1


def test_laying_out_notebooks_never_overwrites_one(tmp_path):
    start = prepare_folder(tmp_path / "mine") / "notebooks" / "start.ipynb"
    start.write_text("my work")
    prepare_folder(tmp_path / "mine")
    assert start.read_text() == "my work"
    assert list((tmp_path / "mine" / "scenarios").rglob("*.baseline.toml"))
    assert prepare_folder(None) == Path(__file__).resolve().parents[2]
