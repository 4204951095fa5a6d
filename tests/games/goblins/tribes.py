"""Little games of goblins, with scripted dice."""

import dataclasses

import workbench as wb
from workbench.bots.arena import Arena

BASE = wb.game("goblins")
EXAMPLE = BASE.preset("example")
QUIET = "opposition, opposition, opposition"


def settled(game=EXAMPLE, **sheet):
    """The example's tribe in a bare lair, with some of its sheet rewritten."""
    match = wb.Match(game, seed=1)
    match.play("move in")
    return rewritten(match, **sheet)


def rewritten(match, works=(), **sheet):
    state = match.state(0, reveal=True)
    vars(state).update(sheet)
    vars(state.works).update(works)
    match._frames[-1] = dataclasses.replace(match._frames[-1], state=state)
    return match


def play(match, move, *rolls):
    """Any open roll beyond those given is a 1. Gives the sheet."""
    rolls = list(rolls)
    while True:
        try:
            match.play(move, rolls)
        except wb.RollNeeded:
            rolls.append(1)
        else:
            return match._state


def whole_game(game, bot="balanced", index=0):
    return Arena(game, bot, 1, compiled=False).replay(index)
