import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import workbench as wb
from tests.study.audit.planted import DASH
from tests.study.tuning.test_sweep import Watcher, watch
from tests.ui.driver import until
from workbench.bots.arena import Arena
from workbench.engine.storage import files

__all__ = ["watch"]

GAME = wb.game("tic-tac-toe")


def same_games(a, b):
    assert a.table.equals(b.table)
    assert np.array_equal(a.outcomes.signature, b.outcomes.signature)
    assert a.tallies.keys() == b.tallies.keys()
    assert all(np.array_equal(a.tallies[name], b.tallies[name]) for name in a.tallies)


@pytest.fixture
def played(monkeypatch):
    """The number of each game that is played from now on."""
    numbers, play = [], Arena.play

    def counting(arena, first, count):
        numbers.extend(range(first, first + count))
        return play(arena, first, count)

    monkeypatch.setattr(Arena, "play", counting)
    return numbers


def test_a_run_that_is_killed_carries_on_from_its_checkpoint(tmp_path, played):
    wb.simulate(GAME, "search:20", 1, progress=False)
    code = (
        "import workbench as wb, workbench.study.running.checkpoint as c; c.SAVE_SECONDS = 0.2\n"
        "wb.simulate(wb.game('tic-tac-toe'), 'search:20', 10**8, workers=1, checkpoint='.')"
    )
    process = subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path)
    try:
        [path] = until(lambda: list(tmp_path.glob("*.parquet")))
    finally:
        process.kill()
        process.wait()
    saved = wb.Results.load(path).games
    played.clear()
    resumed = wb.simulate(GAME, "search:20", saved + 500, checkpoint=tmp_path, progress=False)
    assert sorted(played) == [0, *range(saved - 1, saved + 500)]  # two are replayed as a check
    same_games(resumed, wb.simulate(GAME, "search:20", saved + 500, progress=False))


def test_an_interrupt_loses_no_game_and_tallies_count_each_once(tmp_path, watch):
    decoys = wb.game("decoys")
    watcher = watch(Watcher(patience=50))
    stopped = wb.simulate(decoys, "hunter", 10**7, checkpoint=tmp_path, progress=False)
    same_games(wb.Results.load(next(tmp_path.iterdir())), stopped)
    watcher.patience = sys.maxsize
    whole = decoys, "hunter", stopped.games + 100
    resumed = wb.simulate(*whole, checkpoint=tmp_path, progress=False)
    assert resumed.tallies
    same_games(resumed, wb.simulate(*whole, progress=False))


@pytest.mark.parametrize(
    "study",
    [
        lambda **how: wb.sweep(DASH, goal=range(10, 20), bots="bold", games=800, **how),
        lambda **how: wb.tune(DASH, "seats within 9 points, 14 to 17 moves", trials=20, **how),
        lambda **how: wb.skill(DASH, budgets=[2, 4, 8, 16], games=2_000, **how),
        lambda **how: wb.rank_rules(
            DASH, "length", "goal, handicap", bots="bold", games=2_000, **how
        ),
    ],
)
@pytest.mark.slow
def test_an_interrupted_study_resumes_to_the_same_findings(study, tmp_path, watch, played):
    whole = study(progress=False)
    from_scratch = len(played)
    watcher = watch(Watcher(patience=from_scratch // 2))
    assert not study(checkpoint=tmp_path, progress=False).complete
    watcher.patience = sys.maxsize
    played.clear()
    assert repr(study(checkpoint=tmp_path, progress=False)) == repr(whole)
    assert len(played) < 0.6 * from_scratch


def test_other_rules_bots_or_seeds_never_share_games(tmp_path):
    for game, bots, seed in [
        (GAME, "random", 0),
        (GAME, "random", 1),
        (GAME, "search:20", 0),
        (GAME.preset("misere"), "random", 0),
    ]:
        kept = wb.simulate(game, bots, 40, seed, checkpoint=tmp_path, progress=False)
        same_games(kept, wb.simulate(game, bots, 40, seed, progress=False))
    fewer = wb.simulate(GAME, "random", 10, checkpoint=tmp_path, progress=False)
    same_games(fewer, wb.simulate(GAME, "random", 10, progress=False))
    assert [wb.Results.load(path).games for path in tmp_path.iterdir()] == [40] * 4


def test_a_checkpoint_that_cannot_be_trusted_is_refused_and_kept(tmp_path):
    def again(folder=tmp_path):
        return wb.simulate(GAME, "random", 50, checkpoint=folder, progress=False)

    results = again()
    [path] = tmp_path.iterdir()
    others = replace(results.outcomes, signature=results.outcomes.signature + 1)
    replace(results, outcomes=others).save(path)
    with pytest.raises(wb.BadInput, match="bots now play differently"):
        again()
    path.write_bytes(b"PAR1 and no more")
    with pytest.raises(wb.BadInput, match=r"is damaged.*Delete that file"):
        again()
    with pytest.raises(wb.BadInput, match="A checkpoint is a folder"):
        again(path)
    assert path.read_bytes() == b"PAR1 and no more"


def hold_files(monkeypatch, times):
    """As on Windows, where a file cannot be replaced while another program has it open."""
    refusals, replace_file = iter(range(times)), os.replace

    def refuse(source, target):
        if next(refusals, None) is not None:
            raise PermissionError(13, "Access is denied")
        replace_file(source, target)

    monkeypatch.setattr(os, "replace", refuse)
    monkeypatch.setattr(files, "BUSY_PAUSES", (0, 0, 0))


def test_a_file_that_is_held_for_a_moment_is_still_saved(tmp_path, monkeypatch):
    results = wb.simulate(DASH, "random", 20)
    hold_files(monkeypatch, 3)
    results.save(tmp_path / "games.csv")
    assert wb.Results.load(tmp_path / "games.csv").games == 20


def test_a_file_that_stays_held_does_not_end_a_study(tmp_path, monkeypatch):
    first = wb.simulate(DASH, "random", 20, checkpoint=tmp_path)
    hold_files(monkeypatch, 10**6)
    with pytest.warns(UserWarning, match="another program has it open"):
        assert wb.simulate(DASH, "random", 40, checkpoint=tmp_path).games == 40
    with pytest.raises(wb.BadInput, match="another program has it open"):
        first.save(tmp_path / "games.csv")
    assert [wb.Results.load(path).games for path in tmp_path.iterdir()] == [20]
