"""On a real cluster of worker processes, which these tests start on the loopback address."""

import json
import shutil
import socket
import sys

import distributed
import psutil
import pytest

import workbench as wb
from tests.study.running.test_checkpoint import same_games
from tests.study.tuning.test_sweep import Watcher, watch
from workbench.study.keeping.scenario_file import notebook_text
from workbench.study.running import cluster as connection

pytestmark = pytest.mark.slow

__all__ = ["watch"]

LOCAL = {
    "host": "127.0.0.1",
    "dashboard_address": "127.0.0.1:0",  # with None, Dask still serves its health page on 8787
    "scheduler_kwargs": {"dashboard": False},
}
GAME = wb.game("connect-four")
CELL = """
def has_line(s, seat):
    return s.cells[4] == seat and s.cells[0] == seat
def corner(view, moves):
    return moves[-1]
def broken(s, seat):
    return 1 // (s.length - 3) > 5
"""


@pytest.fixture(scope="module")
def client():
    local = distributed.LocalCluster(n_workers=2, threads_per_worker=1, silence_logs=50, **LOCAL)
    with local, distributed.Client(local, set_as_default=False) as client:
        yield client


@pytest.fixture(scope="module")
def cell():
    """Functions as a notebook has them: in `__main__`, where no worker can import them."""
    names = {"__name__": "__main__"}
    exec(CELL, names)
    return names


def test_each_worker_is_sent_a_trained_bot_once(client, brief_training, monkeypatch):
    def held(dask_worker):
        return sum(name.startswith("workbench-") for name in dask_worker.plugins)

    sizes, counts, submit = [], set(), client.submit

    def weighed(*arguments, **options):
        sizes.append(len(arguments[-1]))
        counts.update(client.run(held).values())
        return submit(*arguments, **options)

    monkeypatch.setattr(client, "submit", weighed)
    settings = {"game": wb.game("tic-tac-toe"), "bots": "learned", "games": 300, "progress": False}
    remote, local = wb.simulate(scheduler=client, **settings), wb.simulate(**settings)
    assert (remote.about, remote.table.equals(local.table)) == (local.about, True)
    assert (len(sizes) > 2, max(sizes) < 500, counts) == (True, True, {1})
    assert not any(client.run(held).values())


def test_results_equal_a_local_run_also_when_a_worker_is_killed(client, watch):
    pids = list(client.run(lambda: psutil.Process().pid).values())

    class Killer(Watcher):
        killed_at = None

        def count(self, games, activity):
            if games > 0 and self.killed_at is None:
                self.killed_at = games
                psutil.Process(pids[0]).kill()

    local = wb.simulate(GAME, "search:20", 4_000, seed=4, progress=False)
    killer = watch(Killer())
    same_games(wb.simulate(GAME, "search:20", 4_000, seed=4, scheduler=client), local)
    assert killer.killed_at < 4_000
    assert pids[0] not in client.run(lambda: psutil.Process().pid).values()


def test_rules_and_bots_from_a_notebook_reach_the_workers(client, cell, monkeypatch):
    game = wb.game("tic-tac-toe").variant(has_line=cell["has_line"], line_loses=True)
    runs = [(game, "random", 500), (game, [cell["corner"], "random"], 30)]
    local = [wb.simulate(*run, progress=False) for run in runs]
    monkeypatch.setattr("workbench.bots.arena.Arena.play", None)  # so none is played here
    for run, expected in zip(runs, local, strict=True):
        same_games(wb.simulate(*run, scheduler=client, progress=False), expected)


def test_a_game_from_a_file_and_a_position_reach_the_workers(client, tmp_path):
    path = tmp_path / "mine.py"
    shutil.copy(sys.modules["workbench.games.connect_four"].__file__, path)
    match = wb.Match(wb.game(path))
    match.play(match.moves()[3])
    runs = [wb.simulate(match, "random", 200, scheduler=s, progress=False) for s in (client, None)]
    same_games(*runs)


def test_an_error_in_a_rule_comes_back(client, cell):
    game = wb.game("tic-tac-toe").variant(has_line=cell["broken"])
    with pytest.raises(wb.RuleError, match="ZeroDivisionError"):
        wb.simulate(game, "random", 50, scheduler=client, progress=False)


@pytest.mark.parametrize(
    "study",
    [
        lambda **how: wb.simulate(GAME, "random", precision=0.03, **how),
        lambda **how: wb.compare(GAME, GAME.variant(connect=3), "search:10", 60, **how),
        lambda **how: wb.sweep(GAME, rows=[4, 5], columns=[5, 6], bots="random", games=90, **how),
        lambda **how: wb.rank_rules(GAME, "length", "rows", bots="random", games=90, **how),
        lambda **how: wb.tune(GAME, "under 15 moves", "connect", bots="random", games=60, **how),
        lambda **how: wb.skill(GAME, budgets=[4, 8], games=40, **how),
        lambda **how: wb.audit(GAME, "search:10", 30, **how),
    ],
)
def test_every_study_finds_the_same_on_a_cluster(client, study, monkeypatch):
    local = repr(study(progress=False))
    monkeypatch.setattr("workbench.bots.arena.Arena.outcomes", None)
    assert repr(study(scheduler=client, progress=False)) == local


def test_commands_and_scenarios_take_an_address(client, command, tmp_path):
    address = client.scheduler.address
    run = ("simulate", "connect-four", "--bots", "random", "--json")
    assert json.loads(command(*run, "--scheduler", address).out) == json.loads(command(*run).out)
    cells = [
        "games = 50",
        "import workbench as wb, workbench.bots.arena as arena\narena.Arena.play = None",
        "sweep = wb.sweep(wb.game('connect-four'), rows=[4, 6], bots='random', games=games)\nsweep",
        "wb.answer(sweep)\nwb.expect(sweep)",
    ]
    (tmp_path / "rows.ipynb").write_text(notebook_text("# Do rows matter?", cells))
    means = ("--scheduler", address, "--checkpoint", "kept")
    done = command("scenario", "run", "rows.ipynb", "--accept", *means)
    assert done.code == 0, done.text
    assert "rows=4: length" in (tmp_path / "rows.baseline.toml").read_text()
    assert "<wb-plot" in (tmp_path / "reports" / "rows.html").read_text()
    assert len(list((tmp_path / "kept").iterdir())) == 2


@pytest.mark.parametrize(("which", "other"), [(0, "Workbench 0.0.0"), (1, "Python 3.9")])
def test_a_worker_with_another_version_is_refused(client, monkeypatch, which, other):
    ours = [*connection._installed()]
    ours[which] = other
    monkeypatch.setattr(connection, "_installed", lambda: tuple(ours))
    with pytest.raises(wb.BadInput, match=f"this machine has {other}.* Install the same version"):
        wb.simulate(GAME, "random", 10, scheduler=client, progress=False)


def test_a_cluster_with_no_workers_is_not_waited_for_for_ever(monkeypatch, capsys):
    monkeypatch.setattr(connection, "IDLE_SECONDS", 0.3)
    monkeypatch.setattr(connection, "RECOUNT_SECONDS", 0.1)
    with (
        distributed.LocalCluster(n_workers=0, silence_logs=50, **LOCAL) as empty,
        pytest.raises(wb.WorkbenchError, match="no workers"),
    ):
        wb.simulate(GAME, "random", 10, scheduler=empty, progress=False)
    assert "Waiting for one" in capsys.readouterr().err


@pytest.mark.parametrize("listens", [False, True])
def test_an_unreachable_scheduler_gets_a_clear_message(listens, command, monkeypatch):
    monkeypatch.setattr(connection, "CONNECT_SECONDS", 0.5)
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        if listens:
            held.listen()
        address = f"tcp://127.0.0.1:{held.getsockname()[1]}"
        commands = [["simulate", "connect-four"], ["audit", "connect-four"], ["scenario", "run"]]
        for words in commands[: 1 if listens else None]:
            done = command(*words, "--scheduler", address)
            assert done.code == 2
            assert f"No Dask scheduler answered at {address}" in done.err


def test_what_is_no_scheduler_is_refused(monkeypatch):
    for given in (4, " "):
        with pytest.raises(wb.BadInput, match="must be a Dask client"):
            wb.simulate(GAME, scheduler=given)
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(wb.WorkbenchError, match=r"tabletop-workbench\[cluster\]"):
        wb.simulate(GAME, scheduler=4)
