import pytest

import workbench as wb
from tests.games.herotable.little_battles import BASE
from workbench import herotable

BOUTS = 200_000
STILL = (False, False)


def agrees(estimate, exact, variance):
    return abs(estimate.value - exact) <= 4 * (variance / BOUTS) ** 0.5


@pytest.mark.parametrize(
    ("kind", "taker", "enemy", "moving", "mean", "none"),
    [
        ("melee", "footmen", "footmen", STILL, 4.280236, 0.111926),
        ("melee", "knights", "mob", STILL, 4.108826, 0.051436),
        ("melee", "mob", "knights", STILL, 5.221115, 0.069687),
        ("missiles", "footmen", "archers", STILL, 5.856481, 0.00463),
        ("missiles", "footmen", "footmen", STILL, 18.166937, 0),
        ("skirmish", "footmen", "ninjas", (True, True), 2.279036, 0.001024),
        ("skirmish", "ninjas", "footmen", (True, False), 1.166667, 0.196726),
    ],
)
def test_bouts_give_the_exact_values(kind, taker, enemy, moving, mean, none):
    taken = herotable.bout(BASE, taker, enemy, kind, moving=moving, bouts=BOUTS)[0]
    variance = sum(chance * (harm - mean) ** 2 for harm, chance in enumerate(taken.chances))
    assert agrees(taken.mean, mean, variance)
    assert agrees(taken.none, none, none * (1 - none))


@pytest.mark.slow
def test_the_calculator_follows_a_replaced_function_and_shock_has_its_exact_chance():
    always_four = BASE.variant(melee_harm=lambda rules, own, enemy, defense, spite: 4)
    taken = herotable.bout(always_four, "mob", "knights", bouts=BOUTS)[1]
    assert taken.chances == (0, 0, 0, 0, 1)
    assert agrees(taken.shock, 0.517747, 0.25)


def test_a_broken_bout_points_at_its_line():
    broken = BASE.variant(melee_harm=lambda rules, own, enemy, defense, spite: own // defense)
    with pytest.raises(wb.RuleError, match=r"ZeroDivisionError(?s:.*)test_bouts.py"):
        herotable.bout(broken, "mob", "mob")
    with pytest.raises(wb.BadInput, match="Did you mean 'missiles'"):
        herotable.bout(BASE, "mob", "mob", "missile")
