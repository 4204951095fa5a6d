"""The Resistance, put together."""

from pathlib import Path

import workbench as wb
from workbench.games.resistance import (
    bots,
    metrics,
    play,
    powers,
    printing,
    roles,
    scene,
    secrets,
    wording,
)
from workbench.games.resistance.humanlike import humanlike
from workbench.games.resistance.judgement import Memory
from workbench.games.resistance.rules import Rules
from workbench.games.resistance.state import Ending, Kind, State


def _seats(rules: Rules) -> int:
    return rules.players


REPLACEABLE = [
    roles.copies_of, roles.shown_to, play.team_size, play.next_leader, play.is_approved,
    play.is_last_chance, play.may_sabotage, play.sabotages_needed, powers.show_side,
    play.assassinate,
]  # fmt: skip

GAME = wb.define(
    "resistance",
    title="The Resistance",
    summary="Rebels send teams on missions; the spies hidden among them want the missions to fail.",
    rules=Rules,
    state=State,
    setup=play.setup,
    play=play.play,
    moves=[play.pick],
    replaceable=REPLACEABLE,
    seats=_seats,
    seat_names=Rules.seat_names,
    kinds=Kind,
    endings=Ending,
    outcome=[
        wb.Side("Rebels", endings=[Ending.MISSIONS_WON]),
        wb.Side("Spies", endings=[Ending.MISSIONS_FAILED, Ending.REJECTIONS, Ending.ASSASSINATED]),
    ],
    length_unit="missions",
    max_moves=4_000,
    conceal=secrets.conceal,
    imagine=secrets.imagine,
    secret_line=wording.secret_line,
    invariants=secrets.invariants,
    bots={
        "logician": bots.logician,
        "trusting": bots.trusting,
        "always": bots.always,
        "lie-low": bots.lie_low,
        "convention": bots.convention,
        "humanlike": humanlike,
    },
    memory=Memory,
    # Playouts underrate what a vote gives away, so only a large gain may overrule the guide.
    search=wb.Search(budget=60, guide="convention", playout=bots.instinct, caution=4.5),
    learning=wb.Learning(
        weights=Path(__file__).with_name("learned.bot"), advisers=["convention"], expert_caution=4.5
    ),
    metrics=metrics.Metrics,
    observe=metrics.observe,
    scene=scene.scene,
    rulebook=printing.rulebook,
    printables=printing.printables,
    overlays={"deduction": "Deduction", "no-votes": "Deduction without votes"},
    log_format="workbench.games.resistance.tools.real_games:AvalonLogs",
    lesson="workbench.games.resistance.tools.lesson:LESSON",
    presets={
        "secret-ballot": wb.Preset("Only the tally of a vote is shown.", secret_ballot=True),
        "avalon": wb.Preset("Merlin knows the spies, and must not be found.", merlin=True),
        "avalon-court": wb.Preset(
            "Merlin and Percival against Morgana and Mordred.",
            merlin=True,
            percival=True,
            morgana=True,
            mordred=True,
        ),
        "leader-powers": wb.Preset("Leaders hand out power cards.", leader_powers=True),
        "table-talk": wb.Preset("Players accuse and vouch before each vote.", table_talk=True),
    },
)
