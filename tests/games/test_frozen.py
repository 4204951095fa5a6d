"""The games are the same games: every frozen replay has its legal moves, its views and its end."""

import json

import pytest

import workbench as wb
from tests.games import freezing
from tests.games.migrating import comparable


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
            legal = freezing.legal_moves(match)
            assert [*map(sorted, legal)] == [*map(sorted, stored["legal"])], place
            for step, views in stored["views"].items():
                for (now, heard), then in zip(freezing.views(match, int(step)), views, strict=True):
                    now, before = comparable(name, preset, now, then[0])  # noqa: PLW2901
                    assert (now, heard) == (before, then[1]), f"{place}, after {step} moves"
