"""The fields that every game's state begins with."""

from workbench.engine.state.layout import MAX_SEATS as MAX_SEATS, Int8, array
from workbench.engine.state.records import Record

NO_SUCH_WINNER = "The winner is not one of the game's seats."
SPECTATOR = -1
"""The seat given to `conceal` for someone who knows only what is public."""


class State(Record):
    """Everything that changes during a game. Subclass it and add annotated fields."""

    player: Int8
    """The seat that moves next."""
    over: bool
    ending: Int8
    winners: list[bool] = array(MAX_SEATS)
    length: int
    """How long the game has run, in its `length_unit`. The engine counts "moves" itself."""

    def win(self, seat: int, ending: int = 0) -> None:
        """End the game with this seat as a winner. For a team, call it for each member."""
        if not 0 <= seat < MAX_SEATS:
            raise ValueError(NO_SUCH_WINNER)
        self.winners[seat] = True
        self.end(ending)

    def end(self, ending: int = 1) -> None:
        """End the game without naming a winner."""
        self.over = True
        self.ending = ending
