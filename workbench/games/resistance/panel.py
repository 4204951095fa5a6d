"""The deduction panel: what one seat can work out, and how each event changed it."""

from itertools import pairwise
from typing import NamedTuple

import workbench as wb
from workbench.games.resistance import wording
from workbench.games.resistance.deduction import first_belief, normalise, spy_chances, weigh_event
from workbench.games.resistance.drawing import WIDTH, clipped
from workbench.games.resistance.rules import Rules
from workbench.games.resistance.state import Event, State

CHART_HEIGHT = 3.4
SETS_LISTED, EVENTS_LISTED, SHIFTS_LISTED = 10, 4, 3
NOTICEABLE, ROUNDING = 0.005, 1e-12
VOTE_WEIGHT = 0.4
"""The power of a vote's or a proposal's odds. People repeat themselves, so at 1 it is too sure."""


class Step(NamedTuple):
    event: str
    mission: int  # the number of the mission that this event settled, or 0
    chances: list[float]
    possible: int


def follow(s: State, rules: Rules, seat: int) -> tuple[list[Step], list[float]]:
    """The seat's deduction at the start and after each event, and its belief now."""
    belief = [0.0] * len(rules.plan.spy_sets)

    def step(event: str, mission: int = 0) -> Step:
        chances = [0.0] * rules.players
        spy_chances(rules, belief, chances)
        return Step(event, mission, chances, sum(chance > 0 for chance in belief))

    first_belief(s, rules, seat, belief)
    steps = [step("The start")]
    for index, event in enumerate(s.events):
        before = belief.copy()
        weigh_event(s, rules, seat, index, belief)
        if event.kind in (Event.VOTE, Event.LAST_VOTE, Event.PROPOSAL):
            pairs = zip(before, belief, strict=True)
            belief[:] = [old and old * (new / old) ** VOTE_WEIGHT for old, new in pairs]
            normalise(rules, belief)
        settled = event.a + 1 if event.kind == Event.MISSION else 0
        steps.append(step(wording.event_text(s, rules, index), settled))
    return steps, belief


def draw_deduction(
    picture: wb.Scene, s: State, rules: Rules, view: wb.Viewpoint, top: float
) -> None:
    if "no-votes" in view.overlays:
        rules = rules.model_copy(update={"deduce_from_votes": False})
    steps, belief = follow(s, rules, wb.SPECTATOR if view.seat is None else view.seat)
    who = "an onlooker" if view.seat is None else view.names[view.seat]
    picture.bars(
        f"Chance of being a spy, to {who}",
        dict(zip(view.names, steps[-1].chances, strict=True)),
        fill="bad",
    )
    for bar, chance in zip(picture.panels[-1].rows, steps[-1].chances, strict=True):
        bar[1] = _percent(chance)
    ranked = sorted(zip(belief, rules.plan.spy_sets, strict=True), key=lambda pair: -pair[0])
    rows = [[wording.listed(rules, spies), _percent(chance)] for chance, spies in ranked if chance]
    if len(rows) > SETS_LISTED:
        rest = sum(chance for chance, _ in ranked[SETS_LISTED:])
        rows[SETS_LISTED:] = [[f"{len(rows) - SETS_LISTED} more", _percent(rest)]]
    picture.table(f"Spy sets still possible: {steps[-1].possible} of {len(belief)}", [], rows)
    changes = [_change(view, *pair) for pair in pairwise(steps)]
    if changes:
        picture.note("Latest events, newest first", *changes[: -EVENTS_LISTED - 1 : -1])
    _draw_chart(picture, view, steps, changes, top)


def _percent(chance: float) -> str:
    """0% and 100% are kept for what is certain."""
    if 0 < chance < NOTICEABLE:
        return "<1%"
    return ">99%" if 1 - NOTICEABLE < chance < 1 - ROUNDING else f"{chance:.0%}"


def _change(view: wb.Viewpoint, before: Step, after: Step) -> str:
    shifts = sorted(
        zip(view.names, before.chances, after.chances, strict=True),
        key=lambda shift: -round(abs(shift[2] - shift[1]), 9),
    )
    parts = [
        f"{name} {_percent(old)} → {_percent(new)}"
        for name, old, new in shifts[:SHIFTS_LISTED]
        if abs(new - old) >= NOTICEABLE
    ]
    if after.possible < before.possible:
        parts.append(f"{before.possible - after.possible} ruled out")
    return f"{after.event}. {', '.join(parts) or 'No change'}."


def _draw_chart(
    picture: wb.Scene, view: wb.Viewpoint, steps: list[Step], changes: list[str], top: float
) -> None:
    title = "Chance of being a spy, event by event (point at one to read it)"
    picture.text(0, top + 0.15, title, size=0.23, align="start", bold=True)
    left, right, high, low = 0.75, WIDTH - 1.7, top + 0.55, top + CHART_HEIGHT - 0.4
    stride = (right - left) / max(1, len(changes))

    def height(chance: float) -> float:
        return low + (high - low) * chance

    for level in (0, 0.5, 1):
        picture.line(
            [(left, height(level)), (right, height(level))], stroke="shade", stroke_width=1
        )
        picture.text(left - 0.1, height(level), f"{level:.0%}", size=0.2, align="end", fill="muted")
    for number, (step, change) in enumerate(zip(steps[1:], changes, strict=True)):
        x = left + stride * number
        picture.rect(x, high, stride, low - high, fill="shade" if step.mission else "none",
                     opacity=0.6, tip=change)  # fmt: skip
        if step.mission:
            picture.text(x + stride / 2, low + 0.2, f"M{step.mission}", size=0.2, fill="muted")
    now, label_y = steps[-1].chances, high - 0.24
    for rank, seat in enumerate(sorted(range(len(now)), key=lambda seat: -now[seat])):
        points = [(left + stride * n, height(step.chances[seat])) for n, step in enumerate(steps)]
        colour = picture.seat_colour(seat)
        picture.line([*points, (right, points[-1][1])], stroke=colour)
        lowest = low - 0.24 * (len(now) - 1 - rank)  # leaves room for the labels below
        label_y = min(max(height(now[seat]), label_y + 0.24), lowest)
        label = f"{picture.seat_mark(seat)} {clipped(view.names[seat], 10)}"
        picture.text(right + 0.1, label_y, label, size=0.21, align="start", fill=colour)
