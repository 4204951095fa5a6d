"""Battles of a few bands, played by name."""

import workbench as wb
from workbench import herotable

BASE = wb.game("herotable")
QUIET = {"spite_harm": 0, "skirmish_harm": 0}
"""Skirmishes do nothing, so that a test of timing is not disturbed by a shock."""


def band(name, square, kind="footmen", **changes):
    """A name in capitals is an attacker's."""
    side = "attacker" if name.isupper() else "defender"
    return herotable.band(kind, side, name=name, square=square, **changes)


def battle(*bands, terrain=None, base=BASE, **rules):
    ground = {"terrain": terrain} if terrain else {}
    return base.variant(battle=herotable.battle(bands, **ground), terrain=bool(terrain), **rules)


def ordered(game, seed=0, **orders):
    match = wb.Match(game, seed)
    write(match, **orders)
    return match


def write(match, **orders):
    """One command phase, which also plays the first segment."""
    while not match.over and match.view(None)["stage"] == "command":
        name = match.moves()[0].partition(":")[0]
        for order in filter(None, orders.get(name, "").split(", ")):
            match.play(f"{name}: {order}")
        match.play(f"{name}: done")


def until(match, segment):
    """Take the first answer to every question, until a segment's dice are rolled."""
    while (match.view(None)["clock"], match.view(None)["stage"]) != (segment, "aftermath"):
        match.play(match.moves()[0])
    return match


def bands(match):
    names = (each.name for each in match.game.rules.battle.bands)
    return dict(zip(names, match._state.bands, strict=False))


def squares(match):
    return {name: f"{'abcdefgh'[each.x]}{each.y + 1}" for name, each in bands(match).items()}


def log(match, seat=None):
    return "\n".join(line.text for line in match.log(seat))
