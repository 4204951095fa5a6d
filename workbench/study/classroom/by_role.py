"""People beside bots in each role, and the moves on which they part from a strong bot."""

import random
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.bots.adviser import decide
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.study.classroom.by_player import by_player
from workbench.study.estimate import Estimate
from workbench.study.page import Table

MOST_CHOICES, MOST_SHOWN = 300, 8


class Sitting(NamedTuple):
    """One person in one game."""

    match: Match
    seat: int
    file: str
    who: str


def role_of(match: Match, seat: int) -> str:
    """A seat's side in a finished game; or its name, if the game has no sides or it has none."""
    sides, name = match.game.outcome, match.game.seat_names[seat]
    if isinstance(sides, str):
        return name
    if own := [side for side in sides if seat in side.seats]:
        return own[0].name
    dealt = [side for side in sides if side.endings]
    fitting = [side for side in dealt if (match.ending in side.endings) == (seat in match.winners)]
    return fitting[0].name if len(fitting) == 1 and match.winners else name


def wins_by_role(sittings: Sequence[Sitting]) -> dict[str, Estimate]:
    """Team-mates win together, so a game counts once for each role that people had in it."""
    games: dict[str, dict[tuple[str, str], bool]] = {}
    for match, seat, file, who in sittings:
        games.setdefault(role_of(match, seat), {})[file, who] = seat in match.winners
    return {
        role: by_player(np.array([*won.values()]), [who for _, who in won], role, is_share=True)
        for role, won in sorted(games.items())
    }


class Disagreement(NamedTuple):
    role: str
    played: str
    advised: str
    """Kinds of move. If they are the same, the bot chose another move of that kind."""
    times: int
    out_of: int
    """How often people in that role played that kind, of the choices that were looked at."""
    example: str


def disagreements(sittings: Sequence[Sitting], bot: str) -> list[Disagreement]:
    """The commonest first. The bot chooses from each person's own view, in a sample of choices."""
    choices = [
        (each, step)
        for each in sittings
        for step, mover in enumerate(each.match.movers)
        if mover == each.seat
    ]
    random.Random(0).shuffle(choices)
    met, differed = Counter[tuple[str, str]](), Counter[tuple[str, str, str]]()
    examples: dict[tuple[str, str, str], str] = {}
    for (match, seat, file, _), step in choices:
        facing, made = match.at(step)._facing(seat), match._frames[step + 1]
        if len(legal := {name: move for move, name in facing._legal().items()}) < 2:
            continue
        advice, role = decide(facing, bot), role_of(match, seat)
        played, advised = (_kind(match.game, legal[name].kind) for name in (made.name, advice))
        met[role, played] += 1
        if advice != made.name:
            differed[role, played, advised] += 1
            example = f"“{made.name}” for “{advice}”, at move {step + 1} of {file}"
            examples.setdefault((role, played, advised), example)
        if met.total() == MOST_CHOICES:
            break
    return [
        Disagreement(*key, times, met[key[:2]], examples[key])
        for key, times in differed.most_common()
    ]


def _kind(game: Game, kind: int) -> str:
    return game.kinds[kind].replace("_", " ")


def disagreement_table(found: Sequence[Disagreement], bot: str) -> Table:
    rows = [
        (role, played, "another " * (played == advised) + advised, f"{times} of {out_of}", example)
        for role, played, advised, times, out_of, example in found[:MOST_SHOWN]
    ]
    header = ("As", "People played", f"{bot} would play", "Times", "For example")
    return Table(f"Where people and {bot} most disagree", header, rows)
