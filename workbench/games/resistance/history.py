"""The whole vote history as a grid: a row for each seat, and a column for each proposal."""

from dataclasses import dataclass

import workbench as wb
from workbench.games.resistance import wording
from workbench.games.resistance.drawing import WIDTH, clipped
from workbench.games.resistance.groups import NOBODY, everyone, group_of, has, only
from workbench.games.resistance.play import is_approved, sabotages_needed
from workbench.games.resistance.rules import Rules
from workbench.games.resistance.state import Event, Phase, State, is_vote

ROW, NAMES_WIDTH, WIDEST_COLUMN = 0.36, 1.7, 0.62
KEY = "✓ approved · ✗ rejected · shaded: on the team · outlined: leader · dot: sabotaged"


@dataclass
class _Column:
    leader: int
    team: int
    mission: int
    event: int
    shown: int = NOBODY
    ayes: int = NOBODY
    tally: int | None = None
    vetoed: bool = False
    sabotages: int | None = None
    saboteurs: int = NOBODY


def history_height(rules: Rules) -> float:
    return ROW * (rules.players + 4.2)


def _columns(s: State, rules: Rules, view: wb.Viewpoint) -> list[_Column]:
    own = NOBODY if view.seat is None else only(view.seat)
    columns: list[_Column] = []
    for index, event in enumerate(s.events):
        if event.kind == Event.PROPOSAL:
            columns.append(_Column(*event[1:], index))
        elif is_vote(event):
            shown = everyone(rules.players) if view.revealed else event.a | own
            columns[-1].shown, columns[-1].ayes, columns[-1].tally = shown, event.b, event.c
        elif event.kind == Event.VETO:
            columns[-1].vetoed = True
        elif event.kind == Event.MISSION:
            columns[-1].saboteurs, columns[-1].sabotages = event.b, event.c
    if s.phase == Phase.VOTING and not s.over:
        voted = group_of(seat for seat in rules.plan.seats if _has_voted(s, rules, seat))
        columns[-1].shown = (group_of(s.open_voters) | own) & voted
        columns[-1].ayes = group_of(s.ayes)
    return columns


def _has_voted(s: State, rules: Rules, seat: int) -> bool:
    if wb.is_waiting(s, s.player):
        return not wb.is_waiting(s, seat)
    order = rules.plan.clockwise[s.leader]
    return seat in s.open_voters and order.index(seat) < order.index(s.player)


def draw_history(picture: wb.Scene, s: State, rules: Rules, view: wb.Viewpoint, top: float) -> None:
    names = [f"{picture.seat_mark(n)} {clipped(name, 10)}" for n, name in enumerate(view.names)]
    for row, label in enumerate(["Mission", *names, "Votes for", "Result"]):
        fill = picture.seat_colour(row - 1) if 1 <= row <= rules.players else "muted"
        picture.text(0, top + ROW * (row + 0.5), label, size=0.23, align="start", fill=fill)
        y = top + ROW * (row + 1)
        picture.line([(0, y), (WIDTH, y)], stroke="shade", stroke_width=1)
    columns = _columns(s, rules, view)
    width = min(WIDEST_COLUMN, (WIDTH - NAMES_WIDTH) / max(1, len(columns)))
    for number, column in enumerate(columns):
        left = NAMES_WIDTH + number * width
        if number == 0 or columns[number - 1].mission != column.mission:
            bottom = top + ROW * (rules.players + 3)
            picture.line([(left, top), (left, bottom)], stroke="line", stroke_width=1)
            picture.text(left + width / 2, top + ROW / 2, column.mission + 1, size=0.23, bold=True)
        tip = wording.event_text(s, rules, column.event)
        _draw_column(picture, rules, column, tip, (left, top + ROW), width)
    picture.text(0, top + ROW * (rules.players + 3.5), KEY, size=0.19, align="start", fill="muted")


def _draw_column(
    picture: wb.Scene, rules: Rules, column: _Column, tip: str, corner: wb.Point, width: float
) -> None:
    left, top = corner
    x, size = left + width / 2, min(0.24, width * 0.9)
    for seat in range(rules.players):
        y, leads = top + ROW * seat, seat == column.leader
        if leads or has(column.team, seat):
            picture.rect(
                left + 0.03, y + 0.03, width - 0.06, ROW - 0.06, corner=0.06, tip=tip,
                fill="shade" if has(column.team, seat) else "none", stroke="ink" if leads else None,
            )  # fmt: skip
        if has(column.shown, seat):
            mark, fill = ("✓", "good") if has(column.ayes, seat) else ("✗", "bad")
            picture.text(x, y + ROW / 2, mark, size=size, fill=fill)
        if has(column.saboteurs, seat):
            picture.circle(left + width - 0.09, y + 0.1, 0.055, fill="bad")
    y = top + ROW * (rules.players + 0.5)
    if column.tally is not None:
        approved = is_approved(rules, column.tally)
        picture.text(
            x, y, column.tally, size=size, bold=approved, fill="ink" if approved else "muted"
        )
    if column.vetoed:
        picture.text(x, y + ROW, "veto", size=min(0.2, width / 2.2), fill="muted")
    elif column.sabotages is not None:
        failed = column.sabotages >= sabotages_needed(rules, column.mission)
        word, fill = ("fail", "bad") if failed else ("pass", "good")
        picture.text(x, y + ROW, word, size=min(0.2, width / 2.6), bold=True, fill=fill)


def tabulate_history(picture: wb.Scene, s: State, rules: Rules, view: wb.Viewpoint) -> None:
    """The same as a table, the latest first, for a screen that is too narrow for the grid."""

    def names(group: int) -> str:
        return ", ".join(name for seat, name in enumerate(view.names) if has(group, seat))

    def result(column: _Column) -> str:
        if column.sabotages is not None:
            failed = column.sabotages >= sabotages_needed(rules, column.mission)
            return ("fail" if failed else "pass") + f" ({names(column.saboteurs)})" * bool(
                column.saboteurs
            )
        if column.tally is None:
            return ""
        return "veto" if column.vetoed else f"{column.tally} for"

    rows = [
        (c.mission + 1, view.names[c.leader], names(c.team), names(c.shown & ~c.ayes), result(c))
        for c in reversed(_columns(s, rules, view))
    ]
    if rows:
        picture.table("Proposals", ["", "Leader", "Team", "Against", "Result"], rows)
