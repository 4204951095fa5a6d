import pytest

import workbench as wb
from tests.toys import played

GAMES = 200_000


def test_random_tic_tac_toe_gives_the_exact_odds():
    results = wb.simulate(wb.game("tic-tac-toe"), "random", GAMES, seed=1, progress=False)
    measured = results.win_rate(0), results.win_rate(1), results.draw_rate()
    for estimate, exact in zip(measured, (0.584921, 0.288095, 0.126984), strict=True):
        assert abs(estimate.value - exact) < 4 * (exact * (1 - exact) / GAMES) ** 0.5


@pytest.mark.parametrize(
    ("changes", "columns", "winners"),
    [
        ({}, "1212121", (0,)),
        ({}, "1122334", (0,)),
        ({}, "12233434474", (0,)),
        ({}, "76655454414", (0,)),
        ({"connect": 3}, "715213", (1,)),
        ({"columns": 3, "rows": 3}, "111222333", ()),
    ],
)
def test_connect_four_ends_on_a_line_or_a_full_grid(changes, columns, winners):
    game = wb.game("connect-four").variant(**changes)
    match = played(game, *(f"drop {column}" for column in columns))
    assert (match.over, match.winners, match.length) == (True, winners, len(columns))
