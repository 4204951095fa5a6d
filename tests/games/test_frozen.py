"""The games are the same games: every frozen replay has its legal moves, its views and its end."""

import json

import pytest

import workbench as wb
from tests.games import freezing


@pytest.mark.parametrize("name", wb.games())
def test_every_preset_has_frozen_replays(name):
    assert freezing.read(name).keys() == {name, *wb.game(name).presets}


@pytest.mark.parametrize("name", wb.games())
@pytest.mark.slow
def test_frozen_replays_play_as_they_did(name, tmp_path):
    for preset, games in freezing.read(name).items():
        for number, stored in enumerate(games):
            (tmp_path / "replay.json").write_text(json.dumps(stored["replay"]))
            match, place = wb.Match.load(tmp_path / "replay.json"), f"{preset}, game {number}"
            assert freezing.legal_moves(match) == stored["legal"], place
            for step, views in stored["views"].items():
                assert freezing.views(match, int(step)) == views, f"{place}, after {step} moves"
