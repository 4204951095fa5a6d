"""What the lab offers to copy runs as it stands, with no import."""

import html
import re
import runpy

import pytest

import workbench as wb
from workbench.ui.lab.rule_source import rules_in_code


def played(game):
    match = wb.Match(game, seed=3)
    for step in range(40):
        if moves := match.moves():
            match.play(moves[step % len(moves)])
    return match.view(0)


@pytest.mark.parametrize("name", wb.games())
def test_the_copied_rules_play_the_same_game(name, tmp_path):
    game, cell = wb.game(name), tmp_path / "cell.py"
    sources = re.findall("<pre>(.*?)</pre>", rules_in_code(game), re.DOTALL)
    cell.write_text("\n\n".join(["import workbench as wb", *map(html.unescape, sources)]), "utf-8")
    pasted = {k: v for k, v in runpy.run_path(str(cell)).items() if k in game.functions}
    assert len(pasted) == len(sources) > 0
    assert played(game.variant(**pasted)) == played(game)
