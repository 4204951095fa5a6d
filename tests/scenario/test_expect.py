import re

import numpy as np
import pytest

import workbench as wb
from tests.paths import STORED
from workbench.engine.errors import BadInput
from workbench.scenario import claims
from workbench.scenario.drift import judge_drift
from workbench.study.estimate import estimate_mean
from workbench.study.keeping.baseline import (
    Record,
    Recorded,
    baseline_path,
    read_baseline,
    write_baseline,
)


def share(yes, games):
    return estimate_mean(np.arange(games) < yes, "Wins", is_share=True)


def status(figure, **condition):
    try:
        verdict = wb.expect(figure, **condition)
    except AssertionError:
        return "failed"
    assert bool(verdict) == ("too few games to know" not in repr(verdict))
    return "held" if verdict else "unsure"


@pytest.mark.parametrize(
    ("figure", "condition", "expected"),
    [
        (share(500, 1000), {"between": (0.45, 0.55)}, "held"),
        (share(650, 1000), {"between": (0.45, 0.55)}, "failed"),
        (share(13, 20), {"between": (0.45, 0.55)}, "unsure"),
        (share(510, 1000), {"equals": 0.5}, "held"),
        (share(5, 10), {"equals": 0.5}, "unsure"),
        (share(0, 1000), {"equals": 0}, "held"),
        (share(1, 1000), {"equals": 0}, "failed"),
        (share(600, 1000), {"above": share(500, 1000)}, "held"),
        (share(600, 1000), {"below": share(500, 1000)}, "failed"),
        (share(6, 10), {"above": share(5, 10)}, "unsure"),
        (share(600, 1000), {"above": 0.5, "below": 0.7}, "held"),
        (share(0, 0), {"above": 0.5}, "unsure"),
        (0.1 + 0.2, {"equals": 0.3}, "held"),
        (np.array([1, 2]), {"equals": [1, 3]}, "failed"),
        (9, {"between": (9, 10)}, "held"),
        (9, {"above": 9}, "failed"),
    ],
)
def test_conditions(figure, condition, expected):
    assert status(figure, **condition) == expected


def mean(*values, times=1):
    return estimate_mean(np.tile(np.array(values, float), times), "Score")


@pytest.mark.parametrize(
    ("figure", "condition", "expected"),
    [
        (mean(10, times=1000), {"equals": 10}, "held"),
        (mean(10, times=1000), {"equals": 10.01}, "held"),
        (mean(10, times=1000), {"equals": 12}, "unsure"),
        (mean(0, times=1000), {"equals": 2}, "unsure"),
        (mean(10, times=1000), {"between": (9, 11)}, "held"),
        (mean(10, times=1000), {"above": mean(9, times=1000)}, "held"),
        (mean(1, 2, 3, 4, 5, 6, times=200), {"equals": 3.5}, "held"),
        (mean(1, 2, 3, 4, 5, 6, times=200), {"equals": 3.75}, "failed"),
        (mean(1, 2, 3, 4, 5, 6, times=200), {"above": mean(3, 5, times=600)}, "failed"),
        (mean(100, 101, times=500), {"equals": 100.8}, "unsure"),
    ],
)
def test_a_claim_about_a_mean_fails_only_if_no_rare_game_could_save_it(figure, condition, expected):
    assert status(figure, **condition) == expected


@pytest.mark.parametrize(
    ("rate", "condition", "expected"),
    [
        (0.5, {"between": (0.45, 0.55)}, "held"),
        (0.65, {"between": (0.45, 0.55)}, "failed"),
        (0.55, {"above": 0.5}, "held"),
        (0.5, {"equals": 0.5}, "held"),
    ],
)
def test_an_undecided_claim_says_how_many_games_decide_it(rate, condition, expected):
    text = repr(wb.expect(share(round(20 * rate), 20), **condition))
    games = int(re.search(r"about ([\d,]+) games, in place of 20", text)[1].replace(",", ""))
    assert status(share(round(games * rate), games), **condition) == expected
    assert status(share(round(games // 8 * rate), games // 8), **condition) == "unsure"


def test_a_stated_number_is_printed_as_it_was_stated():
    assert "expected 10.0125" in repr(wb.expect(mean(5, 15, times=500), equals=10.0125))


def test_a_variant_is_not_above_itself():
    game = wb.game("connect-four")
    a, b = (wb.simulate(side, "random", 50).win_rate(0) for side in (game, game.variant("twin")))
    assert status(a, above=b) == "failed"


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ({"between": (45, 55)}, "write 0.45 for 45%"),
        ({"between": (0.6, 0.4)}, "smaller number"),
        ({"between": 0.5}, "two numbers"),
        ({"above": "half"}, "must be a number"),
        ({"name": "Wins"}, "none is running"),
    ],
)
def test_bad_conditions(condition, message, monkeypatch):
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    with pytest.raises(BadInput, match=message):
        wb.expect(share(5, 10), **condition)


@pytest.mark.parametrize("games", [(20, 20), (2000, 30), (300, 300)])
@pytest.mark.parametrize(
    "draw",
    [
        lambda dice, games: dice.random(games) < 0.5,
        lambda dice, games: dice.random(games) < 0.03,
        lambda dice, games: dice.geometric(0.1, games),
    ],
    ids=["even", "rare", "skewed"],
)
def test_noise_alone_fails_a_baseline_no_more_than_stated(draw, games):
    """At a rate ten times the real one, so that a few thousand trials can tell."""
    dice, alpha, trials = np.random.default_rng(0), 10 * claims.FALSE_ALARMS, 2000
    failures = 0
    for _ in range(trials):
        old, new = (estimate_mean(draw(dice, size)) for size in games)
        failures += judge_drift("", new, Recorded.of(old), alpha).status == "failed"
    assert failures <= alpha * trials + 3 * (alpha * trials) ** 0.5


@pytest.fixture
def open_notebook(tmp_path, monkeypatch):
    """A notebook that is open in Jupyter, with a baseline of Decoys."""
    notebook = tmp_path / "question.ipynb"
    notebook.touch()
    monkeypatch.setenv("JPY_SESSION_NAME", str(notebook))
    estimates = play(wb.game("decoys"), seed=0).estimates.items()
    figures = {f"decoys: {key}": Recorded.of(estimate) for key, estimate in estimates}
    write_baseline(baseline_path(notebook), {"full": Record(figures=figures)})
    stored = read_baseline(baseline_path(notebook))["full"]
    assert stored.model_dump() == Record(figures=figures).model_dump()
    return notebook


def play(game, seed, games=500):
    return wb.simulate(game, "veteran", games, seed, progress=False)


@pytest.mark.usefixtures("open_notebook")
def test_other_seeds_keep_to_the_baseline():
    assert "failed" not in [status(play(wb.game("decoys"), seed)) for seed in range(1, 31)]
    assert status(play(wb.game("decoys"), 1, games=8)) == "unsure"


@pytest.mark.usefixtures("open_notebook")
@pytest.mark.parametrize(
    "change", [{"move_points": 4}, {"diagonal_moves": True}, {"attack_cost": 2}, {"pieces": 2}]
)
def test_a_real_rule_change_fails_and_is_named(change):
    with pytest.raises(AssertionError) as failure:
        wb.expect(play(wb.game("decoys").variant("decoys", **change), seed=1))
    ((rule, value),) = change.items()
    failure.match(r"FAILED  decoys: .*: moved from [\d.]+%? to [\d.]+%?, by .*chance alone")
    failure.match(rf"Differs from the baseline in: {rule}: \w+ → {value}")


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[: len(text) // 2],
        lambda text: text.replace("games = 500", 'games = "many"'),
        lambda text: text.replace("share =", "shore ="),
        lambda text: text.replace("setup = 1", "setup = 7"),
        lambda text: text.replace("version = 1", "version = 2"),
        lambda text: "",
    ],
)
def test_a_damaged_baseline_is_named(open_notebook, damage):
    path = baseline_path(open_notebook)
    path.write_text(damage(path.read_text()))
    with pytest.raises(BadInput, match=r"question\.baseline\.toml"):
        read_baseline(path)


def test_a_version_1_baseline_still_opens():
    figures = read_baseline(STORED / "scenario-v1.baseline.toml")["full"].figures
    assert figures["squares"].exact == 42
    assert figures["narrow: Length (moves)"].games == 6
    assert figures["narrow: Length (moves)"].setup.rules == {"columns": 5, "rows": 6, "connect": 4}


@pytest.mark.parametrize(
    ("games", "words"), [(2, "any shift could pass unseen"), (0, "it now applies to no game")]
)
def test_a_figure_with_hardly_any_games_is_described_sensibly(games, words):
    finding = judge_drift("", share(0, games), Recorded.of(share(5, 11)), claims.FALSE_ALARMS)
    assert finding.status == "unsure"
    assert words in finding.text
