"""What a game shows of its secrets. Only its author knows which of that is meant."""

from collections.abc import Iterator
from contextlib import suppress

from workbench.engine.errors import WorkbenchError
from workbench.engine.frames import ENGINES_FIELDS
from workbench.engine.state.base import State
from workbench.engine.state.layout import struct_of
from workbench.study.check.sample import Sample, hiding, twin_of
from workbench.study.text import listed

TRIES = 120


def notes(sample: Sample) -> list[str]:
    found = [_public_fields(sample)]
    found += [
        f"“{kind}” tells another seat something that was hidden from it, through "
        f"{listed(fields, 4)}. If that is not meant, {_cure(sample)}."
        for kind, fields in _reveals(sample).items()
    ]
    return list(filter(None, found))


def _cure(sample: Sample) -> str:
    return hiding(sample.game, "it").lower()


def _public_fields(sample: Sample) -> str:
    fields = set(struct_of(sample.game._logic.state).by_name) - set(struct_of(State).by_name)
    fields -= set(ENGINES_FIELDS)
    for match in sample.positions:
        for seat in (None, *range(sample.game.seats)):
            fields -= set(_differing(match._state, match.state(seat)))
    names = ", ".join(sorted(fields))
    return f"Everyone saw all of: {names}. If one is a secret, {_cure(sample)}." * bool(fields)


def _differing(one: object, other: object) -> Iterator[str]:
    names = (name for name in vars(one) if name not in ENGINES_FIELDS)
    return (name for name in names if getattr(one, name) != getattr(other, name))


def _reveals(sample: Sample) -> dict[str, list[str]]:
    """Make one move in two worlds that another seat cannot tell apart, and see if it now can."""
    game = sample.game
    steps = [(match, step) for match in sample.matches for step in range(1, len(match.history))]
    found: dict[str, set[str]] = {}
    for world, (whole, step) in enumerate(sample.random.choices(steps, k=TRIES * bool(steps))):
        played, frame = whole.at(step), whole._frames[step]
        others = [seat for seat in range(game.seats) if seat != frame.mover]
        if not others or frame.move is None:
            continue
        seat = sample.random.choice(others)
        with suppress(WorkbenchError):  # the checks report a world that cannot be played
            twin = twin_of(whole.at(step - 1), seat, world)
            if frame.move in twin._legal():
                twin._play(frame.move)
                for name in () if twin.over else _differing(played.state(seat), twin.state(seat)):
                    found.setdefault(game.kinds[frame.move.kind], set()).add(f"s.{name}")
    return {kind: sorted(fields) for kind, fields in sorted(found.items())}
