"""Decoys, put together."""

from pathlib import Path

import workbench as wb
from workbench.games.decoys import bots, metrics, play, printing, scene, secrets, wording
from workbench.games.decoys.features import features
from workbench.games.decoys.layout import OPPOSITE_SIDES
from workbench.games.decoys.layout_file import read_layout
from workbench.games.decoys.rules import Rules
from workbench.games.decoys.state import Ending, Kind, State

REPLACEABLE = [
    play.turn_points, play.can_step, play.is_attacker, play.can_attack, play.attack,
    play.can_disguise, play.can_capture, play.can_exit, play.deal_numbers, play.begin_turn,
    play.end_turn,
]  # fmt: skip

GAME = wb.define(
    "decoys",
    summary="Hide a Spy among look-alikes. Run it round three objectives and out, or catch theirs.",
    rules=Rules,
    state=State,
    setup=play.setup,
    play=play.play,
    moves=[play.step, play.attack, play.disguise, play.end_turn],
    replaceable=REPLACEABLE,
    seat_names=wording.SEAT_NAMES,
    kinds=Kind,
    endings=Ending,
    length_unit="turns",
    max_moves=20_000,
    imagine=secrets.imagine,
    secret_line=wording.secret_line,
    move_name=wording.move_name,
    invariants=secrets.invariants,
    standing=bots.standing,
    features=features,
    bots={bot.__name__: bot for bot in (bots.rusher, bots.bluffer, bots.hunter, bots.veteran)},
    search=wb.Search(
        budget=120,
        guide="veteran",
        playout=bots.impulsive,
        horizon=40,
        caution=1.5,
        draw_value=0.35,
    ),
    learning=wb.Learning(
        weights=Path(__file__).with_name("learned.bot"),
        advisers=["veteran"],
        unpredictable=["pick_role", "pick_number"],
    ),
    metrics=metrics.Metrics,
    observe=metrics.observe,
    scene=scene.scene,
    rulebook=printing.rulebook,
    printables=printing.printables,
    charts=scene.charts,
    overlays={"suspicion": "Suspicion"},
    map_field="layout",
    read_map=read_layout,
    editors={"layout": "workbench.games.decoys.tools.editor:LayoutEditor"},
    lesson="workbench.games.decoys.tools.lesson:LESSON",
    presets={
        "fast": wb.Preset("Six points and diagonal steps.", move_points=6, diagonal_moves=True),
        "opposite-sides": wb.Preset(
            "Starts on opposite edges, and the Exit on a third.", layout=OPPOSITE_SIDES
        ),
        "tinker-tailor": wb.Preset("Four pieces with secret roles.", secret_roles=True, pieces=4),
        "chance": wb.Preset(
            "Numbers are dealt and points are rolled.", dealt_numbers=True, rolled_points=True
        ),
        "stealth": wb.Preset("An attack costs 2 points, so the Exit matters.", attack_cost=2),
        "sudden-death": wb.Preset("A miss loses the game.", miss_loses=True),
    },
)
