import json
import os

import pytest

import workbench as wb
from tests.paths import STORED
from tests.toys import coins, played
from workbench.bots.arena import Arena
from workbench.engine.storage import files

DECOYS = wb.game("decoys")


@pytest.mark.parametrize("name", ["rules.toml", "rules.json"])
def test_rules_come_back_whole(tmp_path, name):
    game = DECOYS.preset("opposite-sides").variant("côté", move_points=5)
    again = wb.game(game.save(tmp_path / name))
    assert (again, again.name) == (game, "côté")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["# é\r\nmove_points = 6\r\n", '[rules]\nmove_points = " 6"'])
def test_a_typed_rules_file_needs_no_header(tmp_path, text, encoding):
    (tmp_path / "mine.toml").write_bytes(text.encode(encoding))
    assert DECOYS.with_rules(tmp_path / "mine.toml").changes == {"move_points": 6}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("move_points = ", "not valid TOML.*line 1|end of document"),
        ("move_points = 60", "bad.toml: Rule move_points must be"),
        ('format = "workbench-rules"\nversion = 99\n[rules]', "Upgrade Workbench"),
        ('game = "connect-four"\nrows = 4', "for the game 'connect-four'"),
        ("rules = 3", "rules: it should hold names and values"),
        ("pieces = 2\n[rules]", "belongs under 'rules'"),
    ],
)
def test_a_bad_rules_file_is_explained(tmp_path, text, message):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(wb.BadInput, match=message):
        DECOYS.with_rules(tmp_path / "bad.toml")


def test_a_replay_keeps_typed_rolls_and_goes_on(tmp_path):
    match = played(coins(), "hide 1", "hide 2")
    match.play("roll", rolls=[6])
    loaded = wb.Match.load(match.save(tmp_path / "game.json"), coins())
    for each in (match, loaded):
        each.play("roll")
    assert loaded == match
    assert loaded.view(0)["scores"][0] == 6


def test_a_game_played_onward_from_a_view_is_saved_with_its_past(tmp_path):
    start = Arena(DECOYS, "bluffer", 1).replay(0).at(20)
    onward = Arena(DECOYS.preset("fast"), "rusher", 2, start=start, seen_by=0).replay(3)
    assert wb.Match.load(onward.save(tmp_path / "onward.json")) == onward


def test_a_replay_says_which_function_it_needs(tmp_path):
    ranged = DECOYS.variant(can_attack=lambda s, rules, spy, target: True)
    match = played(ranged, "A is the Spy", "number 1", "U is the Spy", "number 1", "A attacks U")
    path = match.save(tmp_path / "ranged.json")
    assert "lambda" not in path.read_text()
    for game in (None, DECOYS):
        with pytest.raises(wb.BadInput, match="needs the replaced function can_attack"):
            wb.Match.load(path, game)
    assert wb.Match.load(path, ranged).winners == (0,)


def test_a_file_cannot_make_code_run(tmp_path):
    code = tmp_path / "trap.py"
    code.write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    replay = json.loads((STORED / "replay-v1.json").read_text()) | {"game": str(code)}
    (tmp_path / "replay.json").write_text(json.dumps(replay))
    (tmp_path / "rules.json").write_text(json.dumps({"game": str(code), "rules": {}}))
    for opening in (
        lambda: wb.Match.load(tmp_path / "replay.json"),
        lambda: wb.game(tmp_path / "rules.json"),
    ):
        with pytest.raises(wb.BadInput, match="Unknown game"):
            opening()
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda d: d.pop("seed"), "damaged: 'seed' is missing"),
        (lambda d: d["moves"][4].update(move="A to z9"), "at move 5: 'A to z9' is not a legal"),
        (lambda d: d["moves"][3].update(rolls=[9]), "at move 4: A d3 shows 1 to 3, not 9"),
        (lambda d: d["moves"][3].pop("rolls"), "at move 4: a roll is missing"),
        (lambda d: d["moves"].pop(), "its moves give None"),
        (lambda d: d.update(format="workbench-rules"), "not a Workbench replay"),
    ],
)
def test_a_damaged_replay_names_the_place(tmp_path, damage, message):
    document = json.loads((STORED / "replay-v1.json").read_text())
    damage(document)
    (tmp_path / "bad.json").write_text(json.dumps(document))
    with pytest.raises(wb.BadInput, match=message):
        wb.Match.load(tmp_path / "bad.json")


def test_a_failed_save_leaves_the_old_file_whole(tmp_path, monkeypatch):
    path = DECOYS.save(tmp_path / "rules.toml")
    before = path.read_text()

    def full_disk(_descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(wb.BadInput, match="No space left"):
        DECOYS.preset("fast").save(path)
    assert (path.read_text(), list(tmp_path.iterdir())) == (before, [path])


def test_version_1_files_open():
    for name in ("rules-v1.toml", "rules-v1.json"):
        assert wb.game(STORED / name).changes == {"move_points": 6, "diagonal_moves": True}
    match = wb.Match.load(STORED / "replay-v1.json")
    assert (match.game.name, match.ending) == ("chance", "exit")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("name", ["Zoë", "José", "Müller ×2", "€5", "½", "“Ærø”"])
def test_a_short_file_with_one_accented_name_is_read_as_written(tmp_path, name, encoding):
    path, text = tmp_path / "short.csv", f"name\n{name}\n"
    path.write_bytes(text.encode(encoding))
    assert files.read_text(path) == text
    with files.open_text(path) as file:
        assert file.read().removeprefix("\ufeff") == text
