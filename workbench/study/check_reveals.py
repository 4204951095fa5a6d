"""What a game shows of its secrets. Only its author knows which of that is meant."""

from collections.abc import Iterator
from contextlib import suppress

from workbench.engine.errors import WorkbenchError, shorten
from workbench.engine.layout import struct_of
from workbench.engine.match import Match
from workbench.engine.state import State
from workbench.study.check_sample import Sample
from workbench.study.check_secrets import twin_of
from workbench.study.text import listed

TRIES = 120


def notes(sample: Sample) -> list[str]:
    found = [_public_fields(sample)]
    for kind, channels in _reveals(sample).items():
        fixes = {"the log": "give wb.log its `to=`"}
        fix = " and ".join(dict.fromkeys(fixes.get(c[:7], "blank it in conceal") for c in channels))
        found.append(
            f"“{kind}” tells another seat something that was hidden from it, through "
            f"{listed(channels, 4)}. If that is not meant, {fix}."
        )
    return list(filter(None, found))


def _public_fields(sample: Sample) -> str:
    fields = set(struct_of(sample.game._logic.state).by_name) - set(struct_of(State).by_name)
    for match in sample.positions:
        for seat in (None, *range(sample.game.seats)):
            fields -= set(_differing(match._state, match._seen(seat)))
    names = ", ".join(sorted(fields))
    return f"Everyone saw all of: {names}. If one is a secret, blank it in conceal." * bool(fields)


def _differing(one: object, other: object) -> Iterator[str]:
    return (name for name, value in vars(one).items() if value != getattr(other, name))


def _reveals(sample: Sample) -> dict[str, list[str]]:
    """Make one move in two worlds that another seat cannot tell apart, and see if it now can."""
    game = sample.game
    steps = [(match, step) for match in sample.matches for step in range(1, len(match.history))]
    found: dict[str, dict[str, str]] = {}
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
                for key, channel in _channels(played, twin, seat):
                    found.setdefault(game.kinds[frame.move.kind], {}).setdefault(key, channel)
    return {
        kind: [channels[key] for key in sorted(channels)]
        for kind, channels in sorted(found.items())
    }


def _channels(played: Match, twin: Match, seat: int) -> Iterator[tuple[str, str]]:
    if twin.over:
        return
    for name in _differing(played._seen(seat), twin._seen(seat)):
        yield name, f"s.{name}"
    heard = {line.text for line in twin.log(seat) if line.step == len(twin.history)}
    for line in played.log(seat):
        if line.step == len(played.history) and line.text not in heard:
            yield "", f"the log (“{shorten(line.text)}”)"
