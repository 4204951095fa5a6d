"""The game as an ordinary deck shows it: red for spies and sabotage, black for their opposites."""

import workbench as wb
from workbench.games.resistance.state import Role

WIDTH = 11.2
PIXELS = 50  # to a unit
RED = "#c0261d"
ROLE_CARDS = {
    Role.REBEL: "J♣",
    Role.MERLIN: "K♠",
    Role.PERCIVAL: "Q♠",
    Role.SPY: "J♦",
    Role.MORGANA: "Q♥",
    Role.MORDRED: "K♥",
    Role.OBERON: "K♦",
}


def role_card(picture: wb.Scene, x: float, y: float, role: Role, width: float) -> None:
    picture.card(x, y, ROLE_CARDS.get(role), width=width, ink=RED if role >= Role.SPY else "black")


def mission_card(picture: wb.Scene, x: float, y: float, sabotage: bool, move: str | None) -> None:
    """A card to play, faded unless it has a move."""
    face, ink, label = ("2♥", RED, "Sabotage") if sabotage else ("2♠", "black", "Success")
    faded = None if move else 0.35
    picture.card(x, y - 0.12, face, width=0.64, ink=ink, move=move, tip=move, opacity=faded,
                 stroke="accent" if move else "muted", stroke_width=2)  # fmt: skip
    picture.text(x, y + 0.48, label, size=0.2, opacity=faded)


def played_cards(picture: wb.Scene, x: float, top: float, cards: int, sabotages: int) -> None:
    """A mission's cards in a fan, sorted so that their order tells nothing."""
    for place in range(cards):
        middle = x + min(0.2, 0.7 / cards) * (place - (cards - 1) / 2)
        suit, ink = ("♥", RED) if cards - place <= sabotages else ("♠", "black")
        picture.rect(middle - 0.16, top, 0.32, 0.46, corner=0.04, fill="white", stroke="muted")
        picture.text(middle - 0.08, top + 0.13, suit, size=0.17, fill=ink)


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
