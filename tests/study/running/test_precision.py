import json

import pytest

import workbench as wb
from tests.study.audit.planted import DASH
from workbench.study.running import precision

GAME = wb.game("tic-tac-toe")
# Of random play, by counting every game.
EXACT = {"draws": 160 / 1260, "length": 3203 / 420}


def until(wanted, seed=0, **options):
    return wb.simulate(GAME, "random", seed=seed, precision=wanted, progress=False, **options)


def reach(figure):
    return max(figure.high - figure.value, figure.value - figure.low)


def test_it_stops_by_itself_soon_after_the_precision_is_reached():
    results = until(0.01)
    assert 0.009 < max(reach(results.win_rate(seat)) for seat in (0, 1)) <= 0.01
    assert until(0.01, workers=1).table.equals(results.table)
    assert wb.simulate(GAME, "random", results.games, progress=False).table.equals(results.table)
    assert until({"draws": 0.01}).games < results.games


@pytest.mark.parametrize(
    ("key", "wanted", "margin"),
    [("draws", 0.04, 1.15), ("length", 0.15, 0.9)],
)
@pytest.mark.slow
def test_intervals_hold_under_the_stopping(key, wanted, margin, monkeypatch):
    """With too small a margin the plan often falls short, and later looks are needed."""
    monkeypatch.setattr(precision, "SPREAD_MARGIN", margin)
    monkeypatch.setattr(precision.Runner, "forecast", lambda *_: None)  # it only takes time here
    runs = [until({key: wanted}, seed, workers=1) for seed in range(250)]
    figures = [results.estimates[key] for results in runs]
    assert max(map(reach, figures)) <= wanted
    assert sum(EXACT[key] in figure for figure in figures) >= 0.935 * len(runs)
    if margin < 1:
        assert len({results.alpha for results in runs}) > 1


def test_games_is_then_a_limit_and_falling_short_is_said():
    results = until(0.001, games=500)
    assert "500 games (too few for the precision that was asked)" in repr(results)


def test_a_saved_file_keeps_the_wider_intervals(tmp_path):
    results = until(0.05)
    results.save(tmp_path / "games.csv")
    assert wb.Results.load(tmp_path / "games.csv").win_rate(0) == results.win_rate(0)
    plain = wb.simulate(GAME, "random", results.games, progress=False)
    assert reach(plain.win_rate(0)) < reach(results.win_rate(0))


def test_a_comparison_stops_when_its_changes_are_known_well_enough():
    sides = DASH, DASH.variant(handicap=3), "bold"
    options = {"precision": 0.02, "progress": False}
    comparison = wb.compare(*sides, **options)
    assert 0.013 < max(reach(comparison[key]) for key in ("won_0", "won_1")) <= 0.02
    fixed = wb.compare(*sides, comparison.after.games, progress=False)["won_0"]
    assert fixed.value == comparison["won_0"].value
    assert reach(fixed) < reach(comparison["won_0"])
    assert "too few for the precision" in repr(wb.compare(*sides, 200, **options))
    with pytest.raises(wb.BadInput, match="needs two variants"):
        wb.compare(comparison.before, DASH, **options)
    with pytest.raises(wb.BadInput, match="seat_gap"):
        wb.compare(*sides, precision={"seat_gap": 0.02})


def test_the_command_takes_a_precision(command):
    done = command("simulate", "tic-tac-toe", "--bots", "random", "--precision", 0.02, "--json")
    assert (done.code, json.loads(done.out)["games"]) == (0, until(0.02).games)


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        (0, "above 0"),
        ("1%", "above 0"),
        (1, "write 0.01 for ±1 points"),
        (1e-7, "would take about"),
        ({}, "names no figure"),
        ({"lenght": 1}, "Did you mean 'length'"),
    ],
)
def test_bad_input_is_refused(wanted, message):
    with pytest.raises(wb.BadInput, match=message):
        until(wanted)
