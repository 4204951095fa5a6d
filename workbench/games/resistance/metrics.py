"""What is measured in each game of The Resistance, whether bots or people played it."""

import workbench as wb
from workbench.games.resistance.groups import group_of, size
from workbench.games.resistance.play import is_approved, sabotages_needed
from workbench.games.resistance.roles import is_spy
from workbench.games.resistance.rules import Rules
from workbench.games.resistance.state import Ending, Event, Phase, State, is_vote


class Metrics(wb.Record):
    rebels_win: float = wb.metric("Wins for the rebels.", share=True)
    spies_win: float = wb.metric("Wins for the spies.", share=True)
    merlin_wins: float = wb.metric("Wins for Merlin.", share=True)
    percival_wins: float = wb.metric("Wins for Percival.", share=True)
    assassin_wins: float = wb.metric("Wins for the Assassin.", share=True)
    morgana_wins: float = wb.metric("Wins for Morgana.", share=True)
    mordred_wins: float = wb.metric("Wins for Mordred.", share=True)
    oberon_wins: float = wb.metric("Wins for Oberon.", share=True)
    seat_0_as_rebel: float = wb.metric("Wins for the first seat when it is a rebel.", share=True)
    seat_0_as_spy: float = wb.metric("Wins for the first seat when it is a spy.", share=True)
    merlin_found: float = wb.metric("The Assassin's guesses that named Merlin.", share=True)
    proposals: float = wb.metric("Teams put to the vote.")
    approved: float = wb.metric("A game's teams that the vote approved.", share=True)
    first_sabotage: float = wb.metric("The mission on which sabotage was first played.")
    early_sabotage: float = wb.metric("First missions with a spy that were sabotaged.", share=True)
    collisions: float = wb.metric(
        "A game's missions with spies to spare that drew more sabotage than needed.", share=True
    )


def observe(s: State, rules: Rules, move: wb.Move, metrics: Metrics) -> None:
    if s.over:
        note_winners(s, rules, metrics)
        note_history(s, rules, metrics)


def note_winners(s: State, rules: Rules, metrics: Metrics) -> None:
    rebels = 1.0 if s.ending == Ending.MISSIONS_WON else 0.0
    metrics.rebels_win, metrics.spies_win = rebels, 1 - rebels
    if rules.merlin:
        metrics.merlin_wins, metrics.assassin_wins = rebels, 1 - rebels
    if rules.percival:
        metrics.percival_wins = rebels
    if rules.morgana:
        metrics.morgana_wins = 1 - rebels
    if rules.mordred:
        metrics.mordred_wins = 1 - rebels
    if rules.oberon:
        metrics.oberon_wins = 1 - rebels
    if is_spy(s, 0):
        metrics.seat_0_as_spy = 1 - rebels
    else:
        metrics.seat_0_as_rebel = rebels
    if s.phase == Phase.GUESSING:
        metrics.merlin_found = 1 - rebels


def note_history(s: State, rules: Rules, metrics: Metrics) -> None:
    proposals = approved = crowded = collisions = first_sabotage = 0
    for index, event in enumerate(s.events):
        if is_vote(event):
            proposals += 1
            approved += int(is_approved(rules, event.c))
        elif event.kind == Event.MISSION:
            aboard, needed = (
                size(s.team_at(index) & group_of(s.spies)),
                sabotages_needed(rules, event.a),
            )
            crowded += int(aboard > needed)
            collisions += int(aboard > needed and event.c > needed)
            if event.c and not first_sabotage:
                metrics.first_sabotage = first_sabotage = event.a + 1
            if event.a == 0 and aboard:
                metrics.early_sabotage = event.c > 0
    metrics.proposals, metrics.approved = proposals, approved / proposals
    if crowded:
        metrics.collisions = collisions / crowded
