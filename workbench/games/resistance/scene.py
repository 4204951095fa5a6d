"""The board: the table, the viewer's hand, the vote history and, if asked for, the deduction."""

import math
import textwrap

import workbench as wb
from workbench.games.resistance import wording
from workbench.games.resistance.drawing import (
    PIXELS,
    WIDTH,
    clipped,
    mission_card,
    played_cards,
    role_card,
)
from workbench.games.resistance.groups import group_of, has
from workbench.games.resistance.history import draw_history, history_height, tabulate_history
from workbench.games.resistance.panel import CHART_HEIGHT, draw_deduction
from workbench.games.resistance.play import sabotages_needed, team_size
from workbench.games.resistance.roles import known_spies
from workbench.games.resistance.rules import HELD_POWERS, POWER_NAMES, Power, Rules
from workbench.games.resistance.state import UNSEEN, Event, Kind, Phase, Role, State

TABLE_HEIGHT, HAND_HEIGHT = 7.3, 1.5
CENTRE_X, CENTRE_Y = WIDTH / 2, 3.55
SEAT_WIDTH, SEAT_HEIGHT = 2.2, 0.92
PHONE = 380
ON_A_SEAT = (
    *(Kind.PICK, Kind.ASSASSINATE, Kind.GIVE, Kind.SEE_SIDE, Kind.SHOW_SIDE),
    *(Kind.FACE_UP, Kind.SEE_CARD),
)
# Clockwise from the bottom, which is to each player's left. Columns are -1 to 1, rows -1 to 1.
_PLACES = {
    5: ((0, 1), (-1, 0.3), (-0.5, -1), (0.5, -1), (1, 0.3)),
    6: ((0, 1), (-1, 0.42), (-1, -0.42), (0, -1), (1, -0.42), (1, 0.42)),
    7: ((0, 1), (-1, 0.5), (-1, -0.3), (-0.4, -1), (0.4, -1), (1, -0.3), (1, 0.5)),
    8: ((0.35, 1), (-0.35, 1), (-1, 0.36), (-1, -0.36), (-0.35, -1), (0.35, -1), (1, -0.36),
        (1, 0.36)),
    9: ((0.35, 1), (-0.35, 1), (-1, 0.36), (-1, -0.36), (-0.6, -1), (0, -1), (0.6, -1),
        (1, -0.36), (1, 0.36)),
    10: ((0, 1), (-0.6, 1), (-1, 0.36), (-1, -0.36), (-0.6, -1), (0, -1), (0.6, -1), (1, -0.36),
         (1, 0.36), (0.6, 1)),
}  # fmt: skip


def scene(s: State, rules: Rules, view: wb.Viewpoint) -> wb.Scene:
    if view.narrow:
        return _for_phone(s, rules, view)
    deducing = bool(view.overlays & {"deduction", "no-votes"})
    history_top = TABLE_HEIGHT + HAND_HEIGHT * (view.seat is not None)
    chart_top = history_top + history_height(rules)
    height = chart_top + CHART_HEIGHT * deducing
    pixels = math.ceil(max(WIDTH, height) * PIXELS)
    picture = wb.Scene(WIDTH, height, prompt=_prompt(s, rules, view), pixels=pixels)
    picture.rect(1.1, 0.75, WIDTH - 2.2, 5.6, corner=2.2, stroke="line")
    _draw_missions(picture, s, rules)
    _draw_rejections(picture, s, rules)
    for seat in range(rules.players):
        _draw_seat(picture, s, rules, view, seat)
    if view.seat is not None:
        _draw_hand(picture, s, rules, view, view.seat)
    draw_history(picture, s, rules, view, history_top)
    _add_panels(picture, s, rules, view)
    if deducing:
        draw_deduction(picture, s, rules, view, chart_top)
    return picture


def _prompt(s: State, rules: Rules, view: wb.Viewpoint) -> str:
    if s.over:
        return wording.ending_text(s, rules)
    team, leader = wording.listed(rules, group_of(s.team)), view.names[s.leader]
    power = f"'{POWER_NAMES[s.drawn]}': {wording.POWER_HELP[s.drawn]}."
    if s.phase == Phase.PICKING:
        wanted = team_size(s, rules)
        yours = f"Pick {wanted - len(s.team)} more for a team of {wanted}: click a seat."
        return yours if view.moves else f"{leader} is choosing a team of {wanted}."
    to_mover, to_others = {
        Phase.BRIEFING: ("This is your role. Keep it to yourself.", "Each looks at their role."),
        Phase.GIVING: (f"Give away {power}", f"{leader} gives away {power}"),
        Phase.USING: (f"Use {power}", f"The card is {power}"),
        Phase.SEIZING: (f"Take the lead from {leader}?", "Someone may take the lead."),
        Phase.TALKING: ("Accuse or vouch for one player, or pass.", f"Talk about {team}."),
        Phase.VOTING: (f"Send {team}?", f"The table votes on {team}."),
        Phase.VETOING: (f"Veto {team}?", "Someone may veto the team."),
        Phase.EXPOSING: ("Click a member who must play face up, or pass.", "A power may be used."),
        Phase.PLAYING: ("Play a card for the mission.", f"On the mission: {team}."),
        Phase.WATCHING: ("Click a member to see their card, or pass.", "A power may be used."),
        Phase.GUESSING: ("Who is Merlin? Click a seat.", "The Assassin looks for Merlin."),
    }[s.phase]
    return to_mover if view.moves else to_others


def _draw_missions(picture: wb.Scene, s: State, rules: Rules) -> None:
    played = {event.a: event.c for event in s.events if event.kind == Event.MISSION}
    count = 2 * rules.missions_to_win - 1
    for mission in range(count):
        x, y = CENTRE_X + 1.16 * (mission - (count - 1) / 2), CENTRE_Y - 1.05
        wanted, needed = rules.plan.team_size[mission], sabotages_needed(rules, mission)
        tip = f"Mission {mission + 1}: a team of {wanted}; {wording.sabotages_text(needed)} to fail"
        picture.text(x, y - 0.62, f"Mission {mission + 1}", size=0.2, fill="muted")
        if mission in played:
            failed = played[mission] >= needed
            picture.circle(x, y, 0.42, fill="bad" if failed else "good", tip=tip)
            picture.text(x, y, "✗" if failed else "✓", size=0.48, bold=True, fill="paper")
            played_cards(picture, x, y + 0.55, wanted, played[mission])
            picture.text(x, y + 1.18, wording.sabotages_text(played[mission]), size=0.17)
        else:
            now = mission == s.length and not s.over and s.phase != Phase.GUESSING
            picture.circle(x, y, 0.42, fill="paper", stroke="accent" if now else "line",
                           stroke_width=3 if now else 1, tip=tip)  # fmt: skip
            picture.text(x, y, wanted, size=0.42, bold=True)
            if needed > 1:
                picture.text(x, y + 0.62, f"{needed} to fail", size=0.2, fill="bad")


def _draw_rejections(picture: wb.Scene, s: State, rules: Rules) -> None:
    most, y = rules.max_rejections, CENTRE_Y + 1.05
    picture.text(CENTRE_X, y - 0.42, f"Rejected in a row: {s.rejections} of {most}", size=0.24)
    for place in range(most):
        x, used = CENTRE_X + 0.42 * (place - (most - 1) / 2), place < s.rejections
        edge = "bad" if place == most - 1 else "muted"
        picture.circle(x, y, 0.15, fill="bad" if used else "paper", stroke=edge)
    picture.text(CENTRE_X, y + 0.5, _cast(rules), size=0.21, fill="muted")


def _cast(rules: Rules) -> str:
    specials = [role for role in Role if getattr(rules, role.name.lower(), False) is True]
    cast = ", ".join([f"{rules.plan.spies} spies", *map(wording.role_name, specials)])
    return cast.replace("1 spies", "1 spy")


def _draw_seat(picture: wb.Scene, s: State, rules: Rules, view: wb.Viewpoint, seat: int) -> None:
    across, down = _PLACES[rules.players][seat]
    x, y = CENTRE_X + across * (WIDTH - SEAT_WIDTH) / 2, CENTRE_Y + down * 2.75
    left, top = x - SEAT_WIDTH / 2, y - SEAT_HEIGHT / 2
    offers, move = _offers(view, seat)
    on_team = seat in s.team and not s.over
    picture.rect(
        left, top, SEAT_WIDTH, SEAT_HEIGHT, corner=0.16, fill="shade" if on_team else "paper",
        stroke="accent" if move else "ink" if on_team else "line",
        stroke_width=2.5 if move or on_team else 1, dashed=bool(move), move=move,
        tip=move or view.names[seat],
    )  # fmt: skip
    role, words = _known_about(s, rules, view, seat)
    role_card(picture, left + 0.34, y, role, 0.5)
    name = f"{picture.seat_mark(seat)} {clipped(view.names[seat], 8)}"
    picture.text(left + 0.64, y - 0.17, name, size=0.22, align="start", bold=True,
                 fill=picture.seat_colour(seat))  # fmt: skip
    picture.text(left + 0.64, y + 0.19, words, size=0.2, align="start", fill="muted")
    picture.text(x, top - 0.16, _tags(s, seat, role), size=0.21, bold=True)
    if Kind.ACCUSE in offers:
        _button(picture, left, top + SEAT_HEIGHT + 0.04, 1, 0.34, "Accuse", offers[Kind.ACCUSE])
        _button(picture, x + 0.1, top + SEAT_HEIGHT + 0.04, 1, 0.34, "Vouch", offers[Kind.VOUCH])


def _offers(view: wb.Viewpoint, seat: int) -> tuple[dict[int, str], str | None]:
    """By kind, the moves that name a seat; and the one that a click on it makes."""
    offers = {kind: name for (kind, named, *_), name in view.moves.items() if named == seat}
    return offers, next((offers[kind] for kind in ON_A_SEAT if kind in offers), None)


def _tags(s: State, seat: int, role: Role) -> str:
    tags = [] if s.over else ["Leader"] * (seat == s.leader) + ["Team"] * (seat in s.team)
    tags += ["Assassin"] * (seat == s.assassin and role > Role.SPY and (s.over or not tags))
    return " · ".join(tags + ["Named"] * (seat == s.named))


def _known_about(s: State, rules: Rules, view: wb.Viewpoint, seat: int) -> tuple[Role, str]:
    """The card to draw for a seat, and a word for it."""
    role, viewer = Role(s.roles[seat]), view.seat
    if role == Role.UNKNOWN:
        for event in s.events:
            if event.kind == Event.SIGHT and event.b == seat and event.c != UNSEEN:
                role = Role.SPY if event.c else Role.REBEL
        if viewer is not None and has(known_spies(s, viewer), seat):
            role = Role.SPY
        elif viewer is not None and seat in s.sees[viewer] and role == Role.UNKNOWN:
            return role, "Merlin?" if rules.merlin else "Morgana"
    if role == Role.UNKNOWN:
        return role, ""
    if seat == s.assassin:
        return role, "Assassin" if role == Role.SPY else role.name.title()
    return role, role.name.title() + " (you)" * (seat == viewer)


def _powers_of(s: State, seat: int) -> str:
    cards = [Power(power) for power in range(HELD_POWERS) for _ in range(s.held[power][seat])]
    cards += [Power.VOTE_OPENLY] * (seat in s.open_voters)
    return ", ".join(POWER_NAMES[card] for card in cards)


def _draw_hand(picture: wb.Scene, s: State, rules: Rules, view: wb.Viewpoint, seat: int) -> None:
    y = TABLE_HEIGHT + 0.65
    picture.rect(0, TABLE_HEIGHT, WIDTH, 1.3, corner=0.16, stroke="line")
    role_card(picture, 0.55, y, s.roles[seat], 0.76)
    who, knows = wording.briefing(s, rules, seat)
    picture.text(1.15, y - 0.24, f"You are {who}.", size=0.27, align="start", bold=True)
    picture.text(1.15, y + 0.22, clipped(knows, 60), size=0.23, align="start", tip=knows)
    buttons = (Kind.READY, Kind.APPROVE, Kind.REJECT, Kind.PASS, Kind.TAKE_LEAD, Kind.VETO)
    offered = {move.kind: name for move, name in view.moves.items()}
    left = WIDTH - 3.55
    for kind in filter(offered.__contains__, buttons):
        _button(picture, left, y - 0.33, 1.62, 0.66, offered[kind].capitalize(), offered[kind])
        left += 1.75
    if Kind.SUCCESS in offered:
        for kind, x in ((Kind.SUCCESS, left + 0.4), (Kind.SABOTAGE, left + 2.1)):
            mission_card(picture, x, y, kind == Kind.SABOTAGE, offered.get(kind))


def _button(
    picture: wb.Scene, x: float, y: float, width: float, height: float, label: str, move: str
) -> None:
    picture.rect(x, y, width, height, corner=0.12, fill="paper", stroke="accent",
                 stroke_width=2, move=move, tip=move)  # fmt: skip
    picture.text(x + width / 2, y + height / 2, label, size=min(0.23, height * 0.6), bold=True)


def _add_panels(picture: wb.Scene, s: State, rules: Rules, view: wb.Viewpoint) -> None:
    if held := [[name, cards] for n, name in enumerate(view.names) if (cards := _powers_of(s, n))]:
        picture.table("Power cards", [], held)
    if rules.table_talk:
        rows = [
            [name, *(sum(seat in named for named in made) for made in (s.accused, s.vouched))]
            for seat, name in enumerate(view.names)
        ]
        picture.table("Table talk", ["", "accused by", "backed by"], rows)


def _for_phone(s: State, rules: Rules, view: wb.Viewpoint) -> wb.Scene:
    """In pixels, from the top down. The board adds a button for each move that is not drawn."""
    picture = wb.Scene(PHONE, 0, prompt=_prompt(s, rules, view).replace("lick a", "hoose a"))
    y = 0.0
    if view.seat is not None:
        who, knows = wording.briefing(s, rules, view.seat)
        lines = textwrap.wrap(knows, 44)
        y = max(58, 34 + 16 * len(lines))
        picture.rect(0, 0, PHONE, y, corner=8, stroke="line")
        role_card(picture, 26, 29, s.roles[view.seat], 32)
        picture.text(54, 17, f"You are {who}.", size=15, align="start", bold=True)
        for row, line in enumerate(lines):
            picture.text(54, 37 + 16 * row, line, size=13, align="start")
    _missions_in_a_row(picture, s, rules, y + 30)
    rejected = f"Rejected in a row: {s.rejections} of {rules.max_rejections}"
    picture.text(PHONE / 2, y + 80, rejected, size=13, fill="bad" if s.rejections else "muted")
    for seat in range(rules.players):
        row, column = divmod(seat, 2)
        _seat_tile(picture, s, rules, view, seat, (193 * column, y + 94 + 52 * row))
    picture.height = y + 90 + 52 * math.ceil(rules.players / 2)
    picture.pixels = round(max(PHONE, picture.height))
    tabulate_history(picture, s, rules, view)
    _add_panels(picture, s, rules, view)
    if view.overlays & {"deduction", "no-votes"}:
        draw_deduction(wide := wb.Scene(), s, rules, view, 0)
        picture.panels += wide.panels
    picture.note("In this game", f"{_cast(rules)}.")
    return picture


def _missions_in_a_row(picture: wb.Scene, s: State, rules: Rules, y: float) -> None:
    played = {event.a: event.c for event in s.events if event.kind == Event.MISSION}
    count = 2 * rules.missions_to_win - 1
    for mission in range(count):
        x, needed = PHONE * (mission + 0.5) / count, sabotages_needed(rules, mission)
        if mission in played:
            failed, note = (
                played[mission] >= needed,
                f"{played[mission]} failed" * (played[mission] > 0),
            )
            picture.circle(x, y, 19, fill="bad" if failed else "good")
            picture.text(x, y, "✗" if failed else "✓", size=22, bold=True, fill="paper")
        else:
            now, note = mission == s.length and not s.over, f"{needed} to fail" * (needed > 1)
            edge = "accent" if now else "line"
            picture.circle(x, y, 19, fill="paper", stroke=edge, stroke_width=1 + 2 * now)
            picture.text(x, y, rules.plan.team_size[mission], size=19, bold=True)
        picture.text(x, y + 30, note, size=12.5, fill="bad")


def _seat_tile(
    picture: wb.Scene, s: State, rules: Rules, view: wb.Viewpoint, seat: int, corner: wb.Point
) -> None:
    (x, y), move, on_team = corner, _offers(view, seat)[1], seat in s.team and not s.over
    picture.rect(
        x, y, 187, 46, corner=8, fill="shade" if on_team else "paper", move=move, tip=move,
        stroke="accent" if move else "ink" if on_team else "line", dashed=bool(move),
        stroke_width=2.5 if move or on_team else 1,
    )  # fmt: skip
    role, words = _known_about(s, rules, view, seat)
    name = f"{picture.seat_mark(seat)} {clipped(view.names[seat], 16)}"
    colour = picture.seat_colour(seat)
    picture.text(x + 8, y + 15, name, size=15, align="start", bold=True, fill=colour)
    picture.text(x + 8, y + 34, _tags(s, seat, role), size=12.5, align="start", bold=True)
    ink = "bad" if role >= Role.SPY else "muted"
    picture.text(x + 180, y + 34, words.removesuffix(" (you)"), size=12.5, align="end", fill=ink)
