import pytest

import workbench as wb

VARIANTS = [(name, preset) for name in wb.games() for preset in (None, *wb.game(name).presets)]


@pytest.mark.parametrize(("name", "preset"), VARIANTS)
@pytest.mark.slow
def test_it_passes_the_conformance_suite(name, preset):
    game = wb.game(name)
    assert wb.check(game.preset(preset) if preset else game).faults == {}


@pytest.mark.parametrize("name", wb.games())
def test_every_rule_has_help_and_every_number_a_range(name):
    for info in wb.game(name).fields.values():
        assert info.help.endswith(".")
        assert info.kind not in ("int", "float") or info.low <= info.value <= info.high
