"""Subversion, put together."""

from pathlib import Path

import workbench as wb
from workbench.games.subversion import (
    bots,
    hand,
    lines,
    maps,
    metrics,
    nodes,
    play,
    printing,
    scene,
    wording,
)
from workbench.games.subversion.features import features
from workbench.games.subversion.invariants import invariants
from workbench.games.subversion.rules import Rules
from workbench.games.subversion.state import Ending, Kind, State

REPLACEABLE = [
    play.starting_bonus, nodes.level, nodes.connections, nodes.programs_made, nodes.generate,
    lines.can_connect, lines.can_oppose, nodes.attack_roll, nodes.capture, nodes.settle,
    play.targets_taken, play.check_victory, play.run_out_of_time,
]  # fmt: skip
DECISIVE = {"garrison": 20, "connect_speed": 8}

GAME = wb.define(
    "subversion",
    summary="Run lines of programs across a hex map, to drain and take each other's nodes.",
    rules=Rules,
    state=State,
    setup=play.setup,
    play=play.play,
    moves=[lines.connect, lines.oppose, lines.cut, lines.leave, hand.draw_hex, hand.play_hex],
    replaceable=REPLACEABLE,
    seats=lambda rules: rules.hexmap.players,
    seat_names=wording.seat_names,
    kinds=Kind,
    endings=Ending,
    length_unit="turns",
    max_moves=100_000,
    invariants=invariants,
    move_name=wording.move_name,
    log_line=wording.log_line,
    standing=bots.standing,
    features=features,
    bots={bot.__name__: bot for bot in (bots.rusher, bots.expander, bots.turtle, bots.tactician)},
    search=wb.Search(budget=200, guide="tactician", horizon=60),
    learning=wb.Learning(
        weights=Path(__file__).with_name("learned.bot"),
        advisers=["tactician"],
    ),
    metrics=metrics.Metrics,
    observe=metrics.observe,
    scene=scene.scene,
    rulebook=printing.rulebook,
    printables=printing.printables,
    charts=scene.charts,
    map_field="map",
    read_map=maps.load,
    editors={"map": "workbench.games.subversion.tools.editor:RuleEditor"},
    pages={"Map editor": "workbench.games.subversion.tools.editor:edit_map"},
    lesson="workbench.games.subversion.tools.lesson:LESSON",
    presets={
        "example": wb.Preset(
            "The designer's example: two nodes, two routes, and no generation.",
            map="example",
            generation_period=0,
        ),
        "tuned": wb.Preset(
            "Placeholders tuned so that the tactician's duels are even, short and decided.",
            generation_period=6,
            levels_per_program=4,
            programs_per_level=5,
            levels_per_connection=1,
            connect_speed=6,
            disconnect_speed=7,
            lockout=5,
        ),
        "decisive": wb.Preset(
            "Captured nodes can be held and lines are quick, so skilled duels end.", **DECISIVE
        ),
        "three-players": wb.Preset("The map “triad”.", map="triad"),
        "four-players": wb.Preset("The map “quadrants”.", map="quadrants"),
        "random-board": wb.Preset(
            "A board laid from tiles of seven hexes.", random_board=True, map="duel"
        ),
        "free-for-all": wb.Preset(
            "Four players on a symmetric random board on which most games end.",
            random_board=True,
            map="duel",
            board_players=4,
            board_seed=2,
            **DECISIVE,
        ),
        "hex-hand": wb.Preset("Pay programs to draw and play hexes.", hex_hand=True),
        "rpg-hack": wb.Preset(
            "One intruder, a system to break into, and 30 turns.",
            hack=True,
            map="mainframe",
            max_turns=30,
        ),
        "rumours": wb.Preset("Dignitaries, their staff and gossip at a party.", theme="rumours"),
        "mind-control": wb.Preset("Minds, thoughts and tendrils.", theme="mind-control"),
        "nations": wb.Preset("Cities, troops and columns at war.", theme="nations"),
    },
)
