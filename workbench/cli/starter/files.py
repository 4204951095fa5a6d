"""The files of a new game, by name."""

from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from workbench.study.keeping.scenario_file import KERNEL, notebook_text

_TEST = '''\
"""Run these with `python -m pytest`."""

from pathlib import Path

import workbench as wb

GAME = wb.game(Path(__file__).with_name("game.py"))


def test_it_is_soundly_written():
    report = wb.check(GAME)
    assert report.passed, report


def test_a_stumble_loses_the_run_and_the_turn():
    match = wb.Match(GAME.variant(dice=2))
    match.play("roll", rolls=[4, 5])
    assert match.view(0)["at_stake"] == 9
    match.play("roll", rolls=[6, 1])
    assert match.view(0)["spaces"][0] == 0
    assert match.player == 1
'''

_ANOTHER_RULE = """\
def stumbles(s, rules):
    return sum(s.faces) == 7


wb.compare(game, game.variant("sevens", stumbles=stumbles), bots="steady", games=20_000)"""

_DESIGN = {
    "The rules are in `game.py`. After you edit it, run the next cell again.": (
        'import workbench as wb\n\ngame = wb.game("game.py")\nwb.check(game)'
    ),
    "## Play it": "wb.play(game)",
    "## Change a rule, and watch what the bots make of it": "wb.lab(game)",
    "## Try another rule for stumbling": _ANOTHER_RULE,
    "## Look for weak spots": "wb.audit(game)",
}

_EXPERIMENT = """\
import workbench as wb

results = wb.simulate(wb.game("../game.py"), bots, games, seed)
wb.answer(f"The first seat wins {results.win_rate(0)} of games.")
results"""

_SCENARIO = (
    'games = 20_000\nbots = "steady"\nseed = 1\nquick = {"games": 4_000}',
    _EXPERIMENT,
    "results.replay(0)",
    "wb.expect(results.win_rate(0), between=(0.4, 0.62))",
)

_CARDS_TEST = """

def test_a_card_that_is_bought_goes_on_the_discard_pile():
    match = wb.Match(GAME.variant(**{"Gold.cost": 0}))
    match.play("buy Gold")
    assert "Gold" in match.view(0)["discards"][0]
"""

_CARDS_DESIGN = {
    "The rules are in `game.py`, and the cards in `cards.csv`. After an edit, run this again.": (
        'import workbench as wb\n\ngame = wb.game("game.py")\nwb.check(game)'
    ),
    "## Play it": "wb.play(game)",
    "## Change a card\n\nThe lab follows `cards.csv` whenever you save it.": (
        'wb.lab(game, "keen", 5_000)'
    ),
    "## Which cards are wrong?\n\nWith no bot named, it takes minutes and judges better.": (
        'wb.card_report(game, "keen")'
    ),
    "## Print them": 'wb.print_cards(game, "cards.pdf")',
}

_REPORT = """\
import workbench as wb

report = wb.card_report(wb.game("../game.py"), bots, games, seed)
wb.answer(report)
report"""

_CARDS_SCENARIO = (
    'games = 2_000\nbots = "keen"\nseed = 1\nquick = {"games": 500}',
    _REPORT,
    'wb.expect(report["Gold"].worth, above=0)',
)


def starter_files(name: str) -> dict[str, str]:
    question = "# Does the first seat win too often?"
    return _game_and_notebook(name, Path(__file__).parent, _DESIGN) | {
        "scenarios/fairness.ipynb": notebook_text(question, _SCENARIO),
        "test_game.py": _TEST,
    }


def card_game_files(name: str) -> dict[str, str]:
    folder, question = Path(__file__).with_name("cards"), "# Is any card too strong, or too weak?"
    return _game_and_notebook(name, folder, _CARDS_DESIGN) | {
        "cards.csv": (folder / "cards.csv").read_text(encoding="utf-8"),
        "scenarios/cards.ipynb": notebook_text(question, _CARDS_SCENARIO),
        "test_game.py": _TEST[: _TEST.rindex("\n\ndef test_")] + _CARDS_TEST,
    }


def _game_and_notebook(name: str, folder: Path, steps: dict[str, str]) -> dict[str, str]:
    title = name.replace("-", " ").title()
    game = (folder / "game.py").read_text(encoding="utf-8")
    cells = [new_markdown_cell(f"# {title}")]
    for words, code in steps.items():
        cells += [new_markdown_cell(words), new_code_cell(code)]
    design = new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    return {
        "game.py": game.replace("My Game", title).replace("my-game", name),
        "design.ipynb": nbformat.writes(design) + "\n",
    }
