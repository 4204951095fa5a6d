"""The board of Decoys, and its heat map."""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import workbench as wb
from workbench.games.decoys.board import coordinates
from workbench.games.decoys.drawing import Ground
from workbench.games.decoys.layout import NUMBERS, Square, parse_layout
from workbench.games.decoys.rules import Rules
from workbench.games.decoys.secrets import GUESSES, weigh_guesses
from workbench.games.decoys.state import PIECE_LETTERS, Kind, Piece, Role, State
from workbench.parts import pictures, squares

ROLE_MARKS = {Role.SPY: "★", Role.SOLDIER: "So", Role.TAILOR: "Ta", Role.TINKER: "Ti"}
HOTTEST = 0.08  # one scale for every heat map, so that two can be compared by eye


def scene(s: State, rules: Rules, view: wb.Viewpoint) -> wb.Scene:
    layout = parse_layout(rules.layout)
    ground = Ground(layout.width, layout.height, [layout.exit], pixels=460)
    crowds: dict[Square, list[tuple[int, int]]] = defaultdict(list)
    for seat, side in enumerate(s.sides):
        for index, piece in enumerate(side.pieces):
            if piece.in_play:
                crowds[piece.x, piece.y].append((seat, index))
    guesses = [posterior(s, rules, seat) for seat in range(2)] if view.overlays else []

    ground.draw_squares(layout.cells)
    ground.draw_exit(layout.exit)
    draw_objectives(ground, s, rules, view, set(crowds))
    light_steps(ground, view, set(crowds))
    for square, crowd in crowds.items():
        places = pictures.crowd(*ground.centre(square), len(crowd))
        for (seat, index), place in zip(crowd, places, strict=True):
            chance = sum(guesses[seat][index]) if guesses else None
            draw_piece(ground.scene, s, view, (seat, index), place, chance)

    picture = ground.scene
    add_choices(picture, s, rules, view)
    for seat in range(2):
        if view.revealed or seat == view.seat:
            add_secrets(picture, s, rules, view, seat)
    for seat, guess in enumerate(guesses):
        if seat != view.seat or view.revealed:
            add_suspicion(picture, s, view, seat, guess)
    return picture


def posterior(s: State, rules: Rules, seat: int) -> list[list[float]]:
    """[piece][number - 1]: the chance of each of a seat's secrets, from what everyone has seen."""
    weights = [0.0] * GUESSES
    total = weigh_guesses(s, rules, seat, weights) or 1.0
    chances = [weight / total for weight in weights]
    return [chances[index * NUMBERS : (index + 1) * NUMBERS] for index in range(rules.pieces)]


def draw_objectives(
    ground: Ground, s: State, rules: Rules, view: wb.Viewpoint, occupied: set[Square]
) -> None:
    wanted = None if view.seat is None else s.sides[view.seat].number
    outline = wb.Scene.seat_colour(view.seat or 0)
    for objective, square in enumerate(map(coordinates, rules.board.objectives)):
        number = s.numbers[objective]
        ground.draw_objective(
            square,
            number,
            covered=square in occupied,
            outline=outline if number == wanted else None,
        )
        x, y = ground.corner(square)
        for seat, side in enumerate(s.sides):
            if objective in side.captured:
                tip = f"Captured by {view.names[seat]} in turn {side.captured_on[objective]}"
                ground.scene.token(
                    x + 0.14 + 0.72 * seat, y + 0.86, seat, "✓", radius=0.15, tip=tip
                )


def light_steps(ground: Ground, view: wb.Viewpoint, occupied: set[Square]) -> None:
    for (index, *place), name in view.clicks("step", parts=3).items():
        square, piece = (place[0], place[1]), f"piece {index}"
        x, y = ground.corner(square)
        ground.scene.rect(x, y, fill="accent", opacity=0.28, when=piece, move=name, tip=name)
        # A piece may fill the square's middle, so the step needs a handle of its own.
        if square in occupied:
            ground.scene.circle(x + 0.5, y + 0.9, 0.09, fill="accent", when=piece, move=name)


def draw_piece(
    picture: wb.Scene,
    s: State,
    view: wb.Viewpoint,
    which: tuple[int, int],
    place: tuple[float, float, float],
    chance: float | None,
) -> None:
    (seat, index), (x, y, radius) = which, place
    piece, letter = s.sides[seat].pieces[index], PIECE_LETTERS[seat][index]
    is_own = seat == view.seat
    click = move_on(view, index, is_own=is_own)
    steps = is_own and index in view.clicks("step")
    if click and not is_own:
        picture.circle(x, y, radius * 1.5, fill="none", stroke="bad", stroke_width=2.5, dashed=True)
    elif click:
        picture.circle(x, y, radius * 1.35, fill="accent", opacity=0.35)
    picture.token(
        x,
        y,
        seat,
        letter,
        radius=radius,
        glide=letter,
        move=click,
        select=f"piece {index}" if steps else None,
        # With no tooltip, a click goes through to the lit square beneath.
        tip=click or (describe(piece, letter) if steps or not view.moves else None),
        last=which in just_moved(view),
    )
    if mark := ROLE_MARKS.get(piece.role, "!" * piece.shown):
        across, down = x + radius * 0.85, y - radius * 0.85
        badge, size = (0.22, 0.3) if view.narrow else (0.15, 0.22 if len(mark) == 1 else 0.16)
        picture.circle(across, down, badge, fill="ink", stroke="paper", glide=letter)
        picture.text(across, down, mark, size=size, bold=True, fill="paper", glide=letter)
    if chance is not None:
        picture.rect(x - 0.3, y + radius - 0.1, 0.6, 0.26, corner=0.1, fill="ink", glide=letter)
        picture.text(x, y + radius + 0.03, f"{chance:.0%}", size=0.2, fill="paper", glide=letter)


def just_moved(view: wb.Viewpoint) -> set[tuple[int, int]]:
    """The seat and index of each piece that stepped in the latest turn that anyone has begun."""
    moved = set()
    for seat, (kind, piece, *_) in reversed(view.recent):
        if seat != view.recent[-1][0]:
            break
        if kind == Kind.STEP:
            moved.add((seat, piece))
    return moved


def move_on(view: wb.Viewpoint, index: int, *, is_own: bool) -> str | None:
    """What a click on a piece plays: a role for one's own, an attack on the enemy's."""
    attacks = {target: name for (_, target), name in view.clicks("attack", parts=2).items()}
    return (view.clicks("pick_role") if is_own else attacks).get(index)


def describe(piece: Piece, letter: str) -> str:
    role = "" if piece.role == Role.UNKNOWN else f", {Role(piece.role).name.title()}"
    return f"{letter}{role}{', has attacked' * piece.shown}"


def add_choices(picture: wb.Scene, s: State, rules: Rules, view: wb.Viewpoint) -> None:
    """The prompt, the buttons, and the piece that is in hand to begin with."""
    for move, name in view.moves.items():
        if move.kind not in (Kind.STEP, Kind.PICK_ROLE):
            picture.button(name[0].upper() + name[1:], move=name)
    first = next(iter(view.moves), None)
    turn = f"Turn {s.length} of {rules.max_turns}"
    points = f"{s.points} point{'s' * (s.points != 1)} left"
    if first is None:
        playing = turn if s.over else f"{turn}: {points}."
        picture.prompt = playing if s.length else "The players choose their secrets."
    elif first.kind == Kind.PICK_ROLE:
        role = Role(Role.SPY + s.sides[s.player].choices_made)
        picture.prompt = f"Click the piece that is to be your {role.name.title()}."
    elif first.kind == Kind.PICK_NUMBER:
        picture.prompt = "Choose, below, the number that your Spy will capture."
    else:
        advice = "Pick a piece, then a square." if s.points else "End your turn."
        picture.prompt = f"{turn}: {points}. {advice}"
        stepped = view.last is not None and view.last.kind == Kind.STEP
        _, piece, *_ = view.last if view.last and stepped else first
        picture.selected = f"piece {piece}"


def add_secrets(picture: wb.Scene, s: State, rules: Rules, view: wb.Viewpoint, seat: int) -> None:
    side = s.sides[seat]
    rows = [
        [
            f"{Role(piece.role).name.title()} {ROLE_MARKS[piece.role]}",
            letter + " (lost)" * (not piece.in_play),
        ]
        for piece, letter in zip(side.pieces, PIECE_LETTERS[seat], strict=True)
        if piece.role in ROLE_MARKS
    ]
    captures = sorted(
        (side.captured_on[objective], squares.name(*coordinates(square)))
        for objective, square in enumerate(rules.board.objectives)
        if objective in side.captured
    )
    rows.append(["Number", str(side.number or "not chosen")])
    rows.append(["Captures", f"{len(captures)} of {rules.captures_needed}"])
    rows += [[f"✓ {name}", f"turn {turn}"] for turn, name in captures]
    picture.table(f"{picture.seat_mark(seat)} {view.names[seat]}'s secrets", [], rows)


def add_suspicion(
    picture: wb.Scene, s: State, view: wb.Viewpoint, seat: int, guess: list[list[float]]
) -> None:
    spies = {
        f"Spy is {PIECE_LETTERS[seat][index]}": sum(chances)
        for index, chances in enumerate(guess)
        if s.sides[seat].pieces[index].in_play
    }
    numbers = {f"Number {n + 1}": sum(chances[n] for chances in guess) for n in range(NUMBERS)}
    title = f"Suspicion of {view.names[seat]}"
    picture.bars(title, spies | numbers, fill=picture.seat_colour(seat))


def charts(rules: Rules, tallies: Mapping[str, Any], games: int) -> dict[str, wb.Scene]:
    layout = parse_layout(rules.layout)
    heat = tallies["heat"].sum(axis=0)
    total = max(1, heat.sum())
    ground = Ground(layout.width, layout.height, [layout.exit], pixels=240)
    picture = ground.scene
    picture.prompt = f"Full colour: {HOTTEST:.0%} of piece-turns or more"
    ground.draw_squares(layout.cells)
    ground.draw_exit(layout.exit)
    for square, mark in layout.cells.items():
        tip = f"{squares.name(*square)}: {heat[square] / total:.1%} of piece-turns"
        # The root keeps quiet squares visible beside the start squares, where decoys may idle.
        strength = math.sqrt(min(1, heat[square] / total / HOTTEST))
        picture.rect(*ground.corner(square), fill="accent", opacity=strength, tip=tip)
        if mark not in ".#":
            label = "?" if mark.isdigit() and rules.dealt_numbers else mark
            ink = "paper" if strength > 0.7 else "ink"
            picture.text(*ground.centre(square), label, size=0.5, bold=True, fill=ink)
    return {"Where pieces rest": picture}
