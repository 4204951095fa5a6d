"""Targets that only trained bots can judge: no dominant strategy, and a move worth using."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from workbench.bots.lineup import name_of, read_bot
from workbench.bots.plans import written
from workbench.engine.game import Game
from workbench.study.breaking.ring import Ring
from workbench.study.breaking.strategies import find_strategies
from workbench.study.running.runner import Runner

DECISIONS, GAMES = 100_000, 400
CONFIRMING = 4
"""Confirming has so many times the training and the games."""
GAMES_FOR_A_MOVE, LEAST_WORTH = 5, 0.01
_NO_DOMINANT = re.compile(r"no dominant (strateg(y|ies)|plans?)", re.IGNORECASE)
_WORTH = re.compile(r"(.+?) (?:is |are )?worth (?:using|taking|buying|playing|it)", re.IGNORECASE)


class Judgement(NamedTuple):
    holds: bool
    miss: float
    text: str


@dataclass(frozen=True)
class Aim:
    """With no `move`, that no strategy is dominant."""

    move: str = ""

    def __str__(self) -> str:
        return f"{self.move} is worth using" if self.move else "no dominant strategy"

    def judge(self, game: Game, runner: Runner, seed: int, *, is_final: bool) -> Judgement:
        scale = CONFIRMING if is_final else 1
        ring = Ring(game, runner, seed, DECISIONS * scale)
        if not self.move:
            found = find_strategies(ring, 1, GAMES * scale)
            return Judgement(not found.faults, len(found.faults), found.verdict)
        bot, games = ring.self_taught("aim"), GAMES * GAMES_FOR_A_MOVE * scale
        barred = read_bot(game, f"{bot} without {written(self.move)}")
        gain = ring.gain(bot, name_of(barred, numbered=False), {bot: 1.0}, games, "aim")
        holds = gain.low > LEAST_WORTH
        text = f"A trained bot gains {gain.signed_text} by being allowed “{self.move}”."
        return Judgement(holds, 0.0 if holds else 0.1 + max(0.0, LEAST_WORTH - gain.value), text)


def read_aim(game: Game, clause: str) -> Aim | None:
    """None if the clause is no such aim. Raises if it names no move or card."""
    if _NO_DOMINANT.fullmatch(clause):
        return Aim()
    if found := _WORTH.fullmatch(clause):
        move = found[1].strip("\"'“”")
        read_bot(game, f"random without {written(move)}")
        return Aim(move)
    return None
