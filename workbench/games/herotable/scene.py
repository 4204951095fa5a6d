"""Herotable's board: the field, a timeline of one's own orders, and the latest dice."""

import math
from collections import defaultdict
from collections.abc import Mapping
from itertools import product
from typing import Any

import workbench as wb
from workbench.games.herotable.answers import next_to_answer
from workbench.games.herotable.battle import SIZE, Heroband
from workbench.games.herotable.deployment import next_to_place
from workbench.games.herotable.drawing import MARGIN, centre, corner, draw_field, initials
from workbench.games.herotable.orders import planned_square
from workbench.games.herotable.rules import Rules
from workbench.games.herotable.state import (
    NEAREST,
    UNSEEN,
    Band,
    Kind,
    Question,
    Stage,
    State,
    Status,
)
from workbench.games.herotable.timeline import stretches
from workbench.parts import pictures, squares

WIDTH = SIZE + MARGIN
ROW = 0.42
LEFT = 0.75
SEGMENTS_SHOWN, SEGMENTS_ON_A_PHONE = 12, 8
ASKING = {
    Question.INTERRUPTED: "attacked in mid-order. Go on with fewer dice, or abort and defend?",
    Question.SHOCKED: "shocked. Take the confusion in the next phase, or retreat now?",
    Question.SCATTERING: "the band scatters. Does the hero fight on alone?",
}


def scene(s: State, rules: Rules, view: wb.Viewpoint) -> wb.Scene:
    picture = wb.Scene(WIDTH, 0)
    draw_field(picture, ground_of(rules))
    letters = initials(*zip(*[(band.name, band.side) for band in rules.battle.bands], strict=True))
    own = [b for b in s.bands if b.on_board() and (view.revealed or b.seat == view.seat)]
    active = active_band(s, rules) if view.moves else -1
    light_squares(picture, s, view)
    for band in own:
        draw_path(picture, rules, band)
    draw_shots(picture, s)
    draw_bands(picture, s, rules, view, letters, active)
    bottom = SIZE + 0.5
    if s.stage != Stage.PLACING and not s.over:
        segments = SEGMENTS_ON_A_PHONE if view.narrow else SEGMENTS_SHOWN
        bottom = draw_timeline(picture, s, rules, own, letters, active, bottom, segments)
    bottom = draw_dice(picture, s, rules, letters, bottom + 0.1)
    picture.height = bottom
    picture.pixels = round(52 * max(bottom, WIDTH))
    add_choices(picture, s, rules, view, active)
    for seat in range(2):
        add_roster(picture, s, rules, view, letters, seat)
    return picture


def ground_of(rules: Rules) -> dict[tuple[int, int], str]:
    squares = product(range(SIZE), range(SIZE))
    return {(x, y): rules.battle.ground(x, y) for x, y in squares} if rules.terrain else {}


def active_band(s: State, rules: Rules) -> int:
    if s.stage == Stage.PLACING:
        return next_to_place(s, rules)
    return s.writing[s.player] if s.stage == Stage.COMMAND else next_to_answer(s, s.player)


def is_on_map(move: wb.Move) -> bool:
    return move.kind in (Kind.PLACE, Kind.MOVE, Kind.EDGE)


def light_squares(picture: wb.Scene, s: State, view: wb.Viewpoint) -> None:
    x, y = planned_square(s.bands[s.writing[s.player]])
    steps = view.clicks("move", parts=3).items()
    lit = {(x + across, y + up): name for (across, up, forced), name in steps if not forced}
    for square, name in (lit | view.clicks("place", parts=2)).items():
        picture.rect(*corner(*square), fill="accent", opacity=0.25, move=name, tip=name)
    for (across, up, forced), name in steps:
        if forced:
            spot = centre(x + across + 0.35, y + up - 0.35)
            picture.circle(*spot, 0.13, fill="accent", move=name, tip=f"{name} (forced)")
            picture.text(*spot, "»", size=0.22, bold=True, fill="paper")
    for (across, up), name in view.clicks("edge", parts=2).items():
        spot = centre(x + 0.44 * across, y + 0.44 * up)
        picture.circle(*spot, 0.07, fill="accent", move=name, tip=name)


def draw_path(picture: wb.Scene, rules: Rules, band: Band) -> None:
    here, colour = (band.x, band.y), picture.seat_colour(band.seat)
    for stretch in stretches(rules, band):
        if stretch.square:
            path = [centre(*here), centre(*stretch.square)]
            picture.line(path, arrow=True, stroke=colour, stroke_width=2.5)
            here = stretch.square


def draw_bands(
    picture: wb.Scene, s: State, rules: Rules, view: wb.Viewpoint, letters: list[str], active: int
) -> None:
    by_square = defaultdict(list)
    for band in s.bands:
        if band.on_board() and band.x != UNSEEN:
            by_square[band.x, band.y].append(band)
    for (x, y), bands in by_square.items():
        if len({band.seat for band in bands}) > 1:
            picture.rect(*corner(x, y), fill="none", stroke="bad", stroke_width=3)
        spots = pictures.crowd(*centre(x, y), len(bands))
        for band, (middle_x, middle_y, radius) in zip(bands, spots, strict=True):
            across, down = middle_x + 0.16 * band.edge_x, middle_y - 0.16 * band.edge_y
            if band.index == active:
                picture.circle(
                    across, down, radius * 1.45, fill="none", stroke="accent", stroke_width=3
                )
            picture.token(
                across,
                down,
                band.seat,
                letters[band.index],
                radius=radius,
                glide=f"band {band.index}",
                last=s.segment > 0 and (band.x, band.y) != (band.from_x, band.from_y),
                # With no tooltip, a click goes through to the lit square beneath.
                tip=None if view.moves else rules.battle.name_of(band.index),
            )


def draw_shots(picture: wb.Scene, s: State) -> None:
    for band in s.bands:
        target = s.bands[band.shooting_at]
        if band.shooting_at >= 0 and s.segment and UNSEEN not in (band.x, target.x):
            # It stops short, or the target's token would cover its head.
            across, up = target.x - band.x, target.y - band.y
            short = 0.42 / max(1, math.hypot(across, up))
            tip = centre(target.x - short * across, target.y - short * up)
            picture.line([centre(band.x, band.y), tip], arrow=True, stroke="bad")


def draw_timeline(
    picture: wb.Scene,
    s: State,
    rules: Rules,
    own: list[Band],
    letters: list[str],
    active: int,
    top: float,
    columns: int,
) -> float:
    """One row for each of the viewer's bands, from the coming segment on."""
    if not own:
        return top
    step = (WIDTH - LEFT) / columns
    picture.text(LEFT - 0.05, top + 0.15, "seg.", size=0.22, align="end", fill="muted")
    for ahead in range(min(columns, rules.max_segments - s.segment)):
        middle = LEFT + (ahead + 0.5) * step
        picture.text(middle, top + 0.15, s.segment + ahead + 1, size=0.22, fill="muted")
    for row, band in enumerate(own):
        y = top + 0.3 + row * ROW
        lit = "accent" if band.index == active else "line"
        picture.rect(LEFT, y, WIDTH - LEFT - 0.02, ROW - 0.06, fill="board", stroke=lit)
        picture.token(LEFT / 2, y + ROW / 2 - 0.03, band.seat, letters[band.index], radius=0.16)
        for start, segments, name, _ in stretches(rules, band):
            if (shown := min(segments, columns - start)) > 0:
                x, width = LEFT + start * step, shown * step
                colour = "wall" if name == "confused" else picture.seat_colour(band.seat)
                tip = f"{name}: done after segment {s.segment + start + segments}"
                picture.rect(x, y, width - 0.03, ROW - 0.06, corner=0.06, fill=colour, tip=tip)
                label = name if len(name) <= 6 * shown else name.split()[0][: 5 * shown]
                label = "again" if name == "continue" else label
                picture.text(x + width / 2, y + ROW / 2 - 0.03, label, size=0.19, fill="white")
    return top + 0.3 + len(own) * ROW


def draw_dice(picture: wb.Scene, s: State, rules: Rules, letters: list[str], top: float) -> float:
    """Each band's latest roll, with spite ringed in red, and what the segment cost it."""
    rolled = [band for band in s.bands if band.faces or band.rank_roll or band.harm]
    for row, band in enumerate(rolled):
        y = top + (row + 0.5) * ROW
        picture.token(LEFT / 2, y, band.seat, letters[band.index], radius=0.16)
        if band.rank_roll:
            picture.text(LEFT, y, f"Rank {band.rank_roll}", size=0.22, align="start")
        size = min(0.34, 3.7 / max(1, len(band.faces)))
        for at, face in enumerate(sorted(band.faces)):
            spite = face == rules.spite_face
            picture.die(
                LEFT + 1.35 + size * at, y, face, size=size * 0.88, tip="spite" if spite else None,
                stroke="bad" if spite else "muted", stroke_width=3 if spite else 1,
            )  # fmt: skip
        if band.harm:
            cost = f"takes {band.harm}" + f", {band.shocks} shock{'s' * (band.shocks > 1)}" * bool(
                band.shocks
            )
            picture.text(WIDTH - 0.05, y, cost, size=0.24, bold=True, align="end", fill="bad")
    return top + len(rolled) * ROW


def add_choices(picture: wb.Scene, s: State, rules: Rules, view: wb.Viewpoint, active: int) -> None:
    name = rules.battle.bands[active].name if active >= 0 else ""
    moves = sorted(view.moves.items(), key=lambda pair: pair[0].kind == Kind.DONE)
    for move, full in moves:
        if not is_on_map(move):
            label = full.removeprefix(f"{name}: ") if name else full
            if move in (wb.Move(Kind.CHARGE, NEAREST), wb.Move(Kind.SHOOT, NEAREST)):
                label += " nearest"
            label = {Kind.GO_ON: "next segment", Kind.DONE: f"{name}: done"}.get(move.kind, label)  # type: ignore[call-overload]
            picture.button(label[0].upper() + label[1:], move=full)
    when = f"Phase {s.length}, segment {s.segment}."
    if s.stage == Stage.PLACING:
        choosing = any(move.kind == Kind.APPROACH for move in view.moves)
        advice = "Choose the side to attack from." if choosing else f"Place {name} on a lit square."
        picture.prompt = advice if view.moves else "The sides take their places."
    elif s.stage == Stage.COMMAND:
        advice = f" Orders for {name}: click a lit square to move, or a button."
        advice += " » is a forced march." * rules.forced_march
        advice += " A dot is an edge to stand on." * rules.fine_movement
        picture.prompt = f"Command phase {s.length}." + advice * bool(view.moves)
    else:
        picture.prompt = f"{when} {name}: {ASKING[s.bands[active].question]}" if name else when


def condition(band: Band) -> str:
    if not band.on_board():
        return (
            f"phase {band.arrives}"
            if band.status == Status.COMING
            else Status(band.status).name.lower()
        )
    if band.x == UNSEEN:
        return "out of sight"
    confusion = band.confusion + band.confusion_to_come
    notes = {
        f"{band.exhaustion} exh.": band.exhaustion,
        f"{band.casualties} cas.": band.casualties,
        f"{confusion} conf.": confusion,
        f"{band.limit_break} limit": band.limit_break,
        "alone": band.alone,
        "prepared": band.prepared,
        "shield wall": band.shield_wall,
    }
    return ", ".join(note for note, applies in notes.items() if applies) or "fresh"


def add_roster(
    picture: wb.Scene, s: State, rules: Rules, view: wb.Viewpoint, letters: list[str], seat: int
) -> None:
    rows = [
        [f"{given.name} ({letter}) {scores(rules, given)}", condition(band)]
        for letter, given, band in zip(letters, rules.battle.bands, s.bands, strict=False)
        if band.seat == seat
    ]
    title = f"{picture.seat_mark(seat)} {view.names[seat]}"
    picture.table(title, ["Rank/Str/Skill/Def", "Now"], rows)


def scores(rules: Rules, given: Heroband) -> str:
    """With the traits that count under these rules."""
    idle = {"cavalry": not rules.cavalry, "ninja": not rules.ninja_leaps}
    traits = [trait for trait in given.traits if not idle.get(trait)]
    return ", ".join([f"{given.rank}/{given.strength}/{given.skill}/{given.defense}", *traits])


def charts(rules: Rules, tallies: Mapping[str, Any], games: int) -> dict[str, wb.Scene]:
    melees = tallies["melees"]
    picture = wb.Scene(WIDTH, SIZE + 0.4, pixels=240, prompt="Full colour: a quarter of all melee")
    draw_field(picture, ground_of(rules))
    for x, y in product(range(SIZE), range(SIZE)):
        share = melees[x, y] / max(1, melees.sum())
        tip = f"{squares.name(x, y)}: {share:.1%} of melee"
        picture.rect(*corner(x, y), fill="accent", opacity=min(1, 4 * share) ** 0.5, tip=tip)
    return {"Where melees are fought": picture}
