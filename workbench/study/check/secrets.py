"""Checks for games with hidden information: nothing gives a secret away."""

from collections.abc import Iterator

from workbench.bots.adviser import decide, features_met
from workbench.bots.arena import Arena
from workbench.bots.compiling import is_compiled
from workbench.engine.match import Match
from workbench.engine.state.records import first_difference
from workbench.study.check.leaks import nothing_hidden_is_shown
from workbench.study.check.play import holds_invariants
from workbench.study.check.sample import Fault, Sample, hiding, twin_of, where

WORLDS = 6
SECRET_MOVES = 40


def _viewpoints(sample: Sample) -> Iterator[tuple[Match, int]]:
    for match in sample.positions:
        for seat in {match._state.player, sample.random.randrange(sample.game.seats)}:
            yield match, seat


def worlds_match_the_view(sample: Sample) -> None:
    """Positions that differ only in a seat's unknowns give it the same view, scene and moves."""
    overlays = sample.game.overlays
    for world, (match, seat) in enumerate(_viewpoints(sample)):
        twin = twin_of(match, seat, world)
        if differs := first_difference(match.state(seat), twin.state(seat)):
            raise Fault(
                f"Seat {seat} can see {differs}, but imagine changes it, {where(match)}. If it is "
                "a secret, blank it in conceal; if not, leave it alone in imagine."
            )
        if seat == match.player and match.moves() != twin.moves():
            odd = sorted(set(match.moves()) ^ set(twin.moves()))[:1] or "their order"
            raise Fault(
                f"Seat {seat}'s legal moves give away what it cannot see ({odd}), {where(match)}. "
                "Offer a move whatever the secret is, and let apply decide what comes of it."
            )
        if match.scene(seat, overlays) != twin.scene(seat, overlays):
            raise Fault(f"Seat {seat}'s scene depends on more than its view, {where(match)}.")


def worlds_vary_and_are_legal(sample: Sample) -> None:
    """Imagined worlds vary, keep the game's invariants, and can be played on."""
    hidden = varied = False
    for number, (match, seat) in enumerate(_viewpoints(sample)):
        twins = [twin_of(match, seat, number * WORLDS + world) for world in range(WORLDS)]
        for twin in twins:
            holds_invariants(match, twin._state, f"in a world imagined {where(match)}")
        varied |= any(twin._state != twins[0]._state for twin in twins)
        hidden |= twins[0]._state != match._state
        twins[0].play(sample.random.choice(twins[0].moves()))
        if number % 8 == 0:
            compiled = is_compiled(sample.game, "random")
            games = 20 if compiled else 1
            Arena(
                sample.game, "random", sample.seed, start=match, seen_by=seat, compiled=compiled
            ).play(0, games)
    if hidden and not varied and sample.game._definition.imagine:
        raise Fault("imagine always gives the same world. Fill the blanks by drawing from `dice`.")


def secret_moves_stay_secret(sample: Sample) -> None:
    """One secret move looks like any other, unless both the view and the log reveal it."""
    steps = [
        (match, step)
        for match in sample.matches
        for step, frame in enumerate(match._frames)
        if frame.secret_line is not None
    ]
    for whole, step in sample.random.sample(steps, min(SECRET_MOVES, len(steps))):
        played, other, frame = whole.at(step), whole.at(step - 1), whole._frames[step]
        alike = [
            m
            for m in other._legal()
            if m != frame.move and frame.move and m.kind == frame.move.kind
        ]
        if not alike:
            continue
        other._play(sample.random.choice(alike))
        if not (played.over or other.over or other._frames[-1].secret_line is None):
            for seat in (None, *set(range(sample.game.seats)) - {frame.mover}):
                _compare_after_secret(played, other, seat)


def _compare_after_secret(played: Match, other: Match, seat: int | None) -> None:
    seen = first_difference(played.state(seat), other.state(seat))
    if any(line.reveals and line.is_heard_by(seat) for line in played._frames[-1].told):
        return
    heard = played.log(seat) != other.log(seat)
    who = "A spectator" if seat is None else f"Seat {seat}"
    moves = f"{played.history[-1]!r} from {other.history[-1]!r}"
    if seen and not heard:
        raise Fault(
            f"{who} can tell the secret move {moves} by {seen}, {where(played)}. "
            f"{hiding(played.game)}; or, if this move reveals it on purpose, say so with wb.log."
        )
    if heard and not seen:
        raise Fault(
            f"{who} can tell the secret move {moves} by the log, {where(played)}. "
            "Give wb.log its `to=`, or `reveal=True` if it is shown on purpose."
        )


def bots_cannot_peek(sample: Sample) -> None:
    """When the secrets change, a seeded bot's move stays the same."""
    for bot in [*sample.game.scripts, "search:20"]:
        for world, match in enumerate(sample.positions[::3]):
            twin = twin_of(match, match._state.player, world)
            if decide(match.copy(), bot) != decide(twin, bot):
                raise Fault(f"{bot} moves differently when only secrets differ, {where(match)}.")


def learners_cannot_peek(sample: Sample) -> None:
    """When the secrets change, a learned bot's inputs stay the same."""
    for world, match in enumerate(sample.positions[::3]):
        if features_met(match) != features_met(twin_of(match, match._state.player, world)):
            raise Fault(f"A learned bot sees a change when only secrets differ, {where(match)}.")


CHECKS = (
    worlds_match_the_view,
    worlds_vary_and_are_legal,
    secret_moves_stay_secret,
    nothing_hidden_is_shown,
    bots_cannot_peek,
    learners_cannot_peek,
)
