"""Decoys on paper."""

import workbench as wb
from workbench.games.decoys.drawing import Ground
from workbench.games.decoys.layout import NUMBERS, parse_layout
from workbench.games.decoys.rules import Rules
from workbench.games.decoys.state import PIECE_LETTERS
from workbench.games.decoys.wording import SEAT_NAMES
from workbench.parts import sheets


def rulebook(rules: Rules) -> dict[str, str]:
    fewest = max(1, rules.move_points - rules.points_spread)
    rolled = f"from {fewest} to {rules.move_points + rules.points_spread}, rolled evenly"
    secrets = "which piece is your Spy" + ", Soldier, Tailor and Tinker" * rules.secret_roles
    attacker = "Soldier" if rules.secret_roles else "Spy"
    price = f"For {rules.attack_cost} of your points," if rules.attack_cost else "At no cost,"
    missed = "it is removed, your turn ends, and your attacker is known"
    return {
        "Setting up": (
            "[deal_numbers: Deal each row's number counters at random onto its objectives.] "
            * rules.dealt_numbers
            + f"Put your {rules.pieces} pieces on your start squares. On your secret card, write "
            f"{secrets}, and a number from 1 to {NUMBERS}. {SEAT_NAMES[0]} begins."
        ),
        "A turn": (
            "[turn_points: Share your points "
            f"({rolled if rules.rolled_points else rules.move_points}) among your pieces.] "
            "[can_step: A point moves a piece one square along a row"
            f"{', column or diagonal' if rules.diagonal_moves else ' or column'}. Pieces may share "
            "squares, but may not enter walls.] Unused points are lost."
        ),
        "Capturing": (
            "[can_capture: If your Spy stands on an objective of your number through the whole of "
            "your opponent's turn, it captures it.] Say nothing, but note the square and the turn "
            "on your card. [can_exit: With [captures_needed] captured, your Spy may enter the "
            "Exit.] Show your card there, and you win."
        ),
        "Attacking": (
            f"{price} you may attack an enemy piece. [is_attacker: Only your {attacker} attacks.] "
            "[can_attack: It reaches its own square and those beside it"
            f"{', diagonals included' * rules.attack_diagonal}.] [attack: If you hit the Spy, you "
            f"win. If not, {'you lose' if rules.miss_loses else missed}.]"
        ),
        "The other roles": (
            f"[can_disguise: For {rules.disguise_cost} points, and {rules.disguises} times a game, "
            "your Tailor may secretly trade the roles of two of your pieces.] Your Tinker stops an "
            "enemy capture on its square."
        )
        * rules.secret_roles,
        "A draw": f"The game is drawn after {rules.max_turns} turns each.",
    }


def printables(rules: Rules) -> dict[str, wb.Scene]:
    layout = parse_layout(rules.layout)
    ground = Ground(layout.width, layout.height, [layout.exit], pixels=0)
    ground.draw_squares(layout.cells)
    ground.draw_exit(layout.exit)
    numbers = [layout.cells[square] for square in layout.squares("123")]
    for square, number in zip(layout.squares("123"), numbers, strict=True):
        ground.draw_objective(square, "" if rules.dealt_numbers else number)
    for seat, mark in enumerate("AB"):
        for square in layout.squares(mark):
            ground.scene.token(*ground.centre(square), seat, opacity=0.35)
    pieces: list[tuple[int | None, str]] = [
        (seat, letter) for seat in range(2) for letter in PIECE_LETTERS[seat][: rules.pieces]
    ]
    pieces += [(None, number) for number in numbers if rules.dealt_numbers]
    others = "Soldier __ Tailor __ Tinker __\n" * rules.secret_roles
    secret = f"My Spy: ____\n{others}My number: ____\n\nCaptures, and turns:"
    return {
        "The board": sheets.fitted(ground.scene),
        **sheets.counters("Pieces", pieces, 15),
        **sheets.cards("Secret cards", [(name, secret) for name in SEAT_NAMES] * 4),
    }
