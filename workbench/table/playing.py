"""What a table does with a match. These run a game's code, so they are called on a thread."""

from collections.abc import Iterator, Sequence

from workbench.engine.errors import BadInput
from workbench.engine.frames import Frame
from workbench.engine.game import Game
from workbench.engine.language.waiting import is_waiting, seats_waited_for
from workbench.engine.match import Match
from workbench.table.records import Deal
from workbench.table.store import Step
from workbench.ui.board.session import move_of

NAMES = "names"
"""A game with a rule of this name is given the players' names in it."""
LONGEST_RUN = 200


def takes_names(game: Game) -> bool:
    return NAMES in game.fields and isinstance(game.fields[NAMES].value, list)


def dealt(game: Game, deal: Deal, steps: Sequence[Step] = ()) -> Match:
    if takes_names(game):
        game = game.variant(game.name, **{NAMES: deal.names})
    match = Match(game, deal.seed)
    for seat, move, rolls in steps:
        match._play_as(seat, move, replayed=rolls)
    return match


def without_names(match: Match, game: Game) -> Match:
    """The same game under the table's own rules, so that all its playtests are of one variant."""
    if not takes_names(game):
        return match
    plain = Match(game, match.seed)
    for frame in match._frames[1:]:
        assert frame.move
        name = plain._facing(frame.mover)._legal()[frame.move]
        plain._play_as(frame.mover, name, replayed=frame.rolls)
    return plain


def played(match: Match, seat: int, moves: Sequence[str]) -> tuple[Match, list[Step]]:
    after, most = match.copy(), match.game._definition.max_moves
    for move in moves:
        after.play(move, seat=seat)
    if len(after._frames) > most + 1:
        raise BadInput(f"The game has not ended after {most:,} moves, which is its limit.")
    made = after._frames[len(match._frames) :]
    return after, [Step(seat, frame.name, frame.rolls) for frame in made]


def bots_moves(match: Match, seat: int, bot: str) -> list[str]:
    """Up to the first that others can tell was made, so that no pause marks a secret one."""
    match, moves = match.copy(), list[str]()
    while len(moves) < LONGEST_RUN:
        moves.append(move_of(match._facing(seat), bot))
        match.play(moves[-1], seat=seat)
        if not _is_quiet(match._frames[-2], match._frames[-1], None):
            break
    return moves


def _is_quiet(before: Frame, frame: Frame, seat: int | None) -> bool:
    """Whether it is another's secret move, after which the game waits for the same seats."""
    return not (
        frame.is_seen_by(seat)
        or frame.state.over
        or any(line.is_heard_by(seat) for line in frame.told)
        or seats_waited_for(before.state) != seats_waited_for(frame.state)
    )


def news(match: Match, seat: int | None) -> Iterator[tuple[int | None, str]]:
    """A seat's log, the newest first, without the lines whose arrival would count secret moves."""
    frames, reveal, is_latest, last = match._frames, match.over, True, None
    for position in reversed(range(len(frames))):
        frame, before = frames[position], frames[position - 1]
        told = [line.text for line in frame.told if reveal or line.is_heard_by(seat)]
        yield from ((None, text) for text in reversed(told))
        if frame.move is None:
            return
        is_together = hasattr(before.state, "_script") and is_waiting(before.state, frame.mover)
        if reveal or frame.is_seen_by(seat):
            is_latest, last = False, None
            yield frame.mover, frame.log_line
        elif not (_is_quiet(before, frame, seat) and (is_latest or is_together)):
            is_latest, line = False, (frame.mover, frame.secret_line or "")
            if frame.secret_line and (told or line != last):
                yield line
                last = line
