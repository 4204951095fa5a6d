"""Each game declares the rules that a variant may replace, and keeps the rest to itself."""

import inspect
import linecache
import re

import pytest

import workbench as wb
from tests.paths import ROOT
from workbench import classroom

DECOYS = wb.game("decoys")
USUAL = DECOYS.functions["attack"]


def run(source):
    """As a notebook runs a cell, whose text Python can find again."""
    file, names = f"<cell {hash(source)}>", {"__name__": "__main__", "wb": wb}
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    exec(compile(source, file, "exec"), names)
    return names


@pytest.mark.parametrize("name", wb.games())
def test_a_rules_source_can_be_pasted_into_a_cell_as_its_own_replacement(name):
    game = wb.game(name)
    declared = [function.__name__ for function in game._definition.replaceable]
    sources = (inspect.getsource(game.functions[rule]) for rule in declared)
    names = run("from __future__ import annotations\n" + "".join(sources))
    variant = game.variant(**{rule: names[rule] for rule in declared})
    assert list(variant._logic.rule_changes) == list(declared)
    one, other = wb.Match(game), wb.Match(variant)
    while not one.over and len(one.history) < 60:
        move = one.moves()[len(one.history) * 7 % len(one.moves())]
        one.play(move)
        other.play(move)
    assert one.view(0) == other.view(0)
    assert "workbench.games" not in variant.python()
    assert run(variant.python())["game"] == variant


@pytest.mark.parametrize("page", sorted(ROOT.glob("docs/games/*.md")), ids=lambda page: page.stem)
def test_a_games_page_lists_its_rules(page):
    listed = re.search(
        r"rules that you can replace\]\(.*?\) are(.*?)\.\n", page.read_text(), re.DOTALL
    )
    declared = wb.game(page.stem)._definition.replaceable
    assert re.findall(r"`(\w+)`", listed[1]) == [function.__name__ for function in declared]


def attack(s, rules, spy, target, dice):
    if target.role == Role.SPY:  # noqa: F821 - one of the game's own names
        USUAL(s, rules, spy, target, dice)


def test_exported_code_finds_the_games_code_through_the_game():
    source = DECOYS.variant(attack=attack).python()
    assert """USUAL = wb.game('decoys').functions["attack"]""" in source
    assert """Role = wb.game('decoys').names["Role"]""" in source


def test_what_is_private_is_refused_with_the_way_round():
    with pytest.raises(
        wb.BadInput, match=r"piece_with is a private helper .* such as can_disguise"
    ):
        DECOYS.variant(piece_with=lambda side, role: 0)
    with pytest.raises(wb.BadInput, match="uses tell_capture, which is private to decoys"):
        DECOYS.variant(can_exit=lambda rules, side: tell_capture(side))  # noqa: F821


def test_a_hand_in_whose_code_names_what_is_gone_still_opens(tmp_path):
    path = classroom.hand_in(DECOYS.variant(attack=attack), "A", tmp_path / "a.toml", aim="My aim.")
    old = path.read_text().replace('code = """\n', 'code = """\nimport workbench.engine.gone\n')
    path.write_text(old)
    hand_ins = classroom.load_hand_ins(tmp_path, run_code=True, progress=False)
    assert "My aim." in str(hand_ins)
    assert 'wb.game(NAME).functions["name"]' in hand_ins.problems["a.toml"]


@pytest.mark.filterwarnings("error::workbench.CompileWarning")
def test_a_rule_that_exec_made_belongs_to_no_module_and_is_taken():
    names = {}
    exec("def has_line(s, seat):\n return True", names)
    sudden = wb.game("tic-tac-toe").variant(has_line=names["has_line"])
    assert wb.simulate(sudden, "random", 10, progress=False).win_rate(0).value == 1
