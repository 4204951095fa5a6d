"""A game in notebook cells, or in a file elsewhere, is found again by what is saved from it."""

import re
import sys
from pathlib import Path

import nbformat
import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import workbench as wb
from workbench import classroom
from workbench.study.keeping.scenario_file import save_scenario

GAME = """
from enum import IntEnum
import workbench as wb
from workbench.parts import tracks

MOST = 9

class Kind(IntEnum):
    WALK = 0
    RUN = 1

class Rules(wb.Rules):
    goal: int = wb.rule(5, "The space that wins.", low=2, high=MOST)

class Runner(wb.Record):
    space: int

class State(wb.State):
    runners: list[Runner] = wb.array(2)

def setup(s, rules, dice):
    pass

def legal_moves(s, rules, moves):
    moves.add(Kind.WALK)
    moves.add(Kind.RUN)

def steps(move):
    return 1

def apply(s, rules, move, dice):
    s.runners[s.player].space += steps(move)
    if s.runners[s.player].space >= rules.goal:
        s.win(s.player)
    s.player = tracks.around(s.player, 1, 2)

GAME = wb.define(
    "race", rules=Rules, state=State, setup=setup, legal_moves=legal_moves, apply=apply,
    kinds=Kind, seats=lambda rules: 2, search=wb.Search(budget=7),
    bots={"walker": lambda s, rules, moves, dice: moves[0]},
    presets={"long": wb.Preset("Further.", goal=8)},
)
"""
VARIANT = """
def steps(move):
    return 2 if move.kind == Kind.RUN else 1

fast = GAME.variant("fast", goal=6, steps=steps)
"""


@pytest.fixture
def run_cell(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    monkeypatch.chdir(tmp_path)
    config = Config({"HistoryManager": {"hist_file": ":memory:"}})
    shell = InteractiveShell.instance(config=config, ipython_dir=str(tmp_path))

    def run(source):
        shell.run_cell(source, store_history=True).raise_error()
        return shell.user_ns

    yield run
    InteractiveShell.clear_instance()


def test_python_rebuilds_a_variant_of_a_game_in_cells(run_cell):
    run_cell(GAME)
    fast = run_cell(VARIANT)["fast"]
    again = run_cell(f"del GAME, State, Runner, Kind, MOST\n{fast.python('again')}")["again"]
    assert again == fast
    assert again.bots == fast.bots
    assert again.preset("long").rules.goal == 8


def test_a_class_that_was_edited_since_is_not_written_out(run_cell):
    game = run_cell(GAME)["GAME"]
    run_cell("class Runner(wb.Record):\n    space: int = 3")
    with pytest.raises(wb.BadInput, match=r"has changed since wb\.define"):
        game.python()


@pytest.mark.parametrize("home", ["cells", "file"])
def test_a_saved_scenario_finds_its_game_from_its_own_folder(run_cell, monkeypatch, home):
    if home == "file":
        Path("race.py").write_text(GAME)
    run_cell(GAME if home == "cells" else "import workbench as wb\nGAME = wb.game('race.py')")
    fast = run_cell(VARIANT)["fast"]
    options = {"against": None, "bots": "random", "games": 20, "seed": 1, "question": "Faster?"}
    path = save_scenario("scenarios/fast", fast, **options)
    cell = next(c.source for c in nbformat.read(path, 4).cells if "wb.game(" in c.source)
    assert not re.search("game_[0-9a-f]{12}", cell)
    monkeypatch.chdir("scenarios")
    again = run_cell(f"del GAME\n{cell}")["after_rules"]
    match = wb.Match(again)
    for move in ("run", "walk") * 2 + ("run",):
        match.play(move)
    assert list(match.winners) == [0]


def test_a_hand_in_carries_a_game_that_was_written_in_cells(run_cell):
    run_cell(GAME)
    path = classroom.hand_in(run_cell(VARIANT)["fast"], "A student")
    loaded = classroom.load_hand_ins(path.parent, run_code=True, bots="random", progress=False)
    (variant,) = loaded.variants.values()
    assert (variant.changes, list(variant.code_changes)) == ({"goal": 6}, ["steps"])


SCRIPTED = """
from enum import IntEnum
import workbench as wb
from workbench.parts.cards import Suit

class Pace(IntEnum):
    WALK, RUN = range(2)

class State(wb.State):
    suits: list[Suit] = wb.array(2, seen_by="owner")

@wb.move("{pace} to {other}")
def go(s: State, pace: Pace, other: wb.Seat):
    chosen: wb.Secret[Suit] = yield wb.ask(other, range(1 + pace))
    s.suits[other] = chosen

def play(s, rules, dice):
    yield wb.turn(0)
    s.end()

GAME = wb.define("errand", state=State, play=play, moves=[go])
"""


def test_a_scripted_game_is_written_out_with_its_types(run_cell, tmp_path):
    game = run_cell(SCRIPTED)["GAME"]
    (tmp_path / "errand.py").write_text(game.python("GAME"))
    again = wb.game("errand.py")
    assert again == game
    match = wb.Match(again)
    match.play("run to seat 1")
    assert match.moves() == ["chosen clubs", "chosen diamonds"]
