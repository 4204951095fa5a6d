"""One game, step by step, with no user interface."""

import copy
import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Self

from workbench.engine import frames, registry
from workbench.engine.added_fields import with_added_fields
from workbench.engine.blame import blaming
from workbench.engine.drawing.scene import Scene, plain_scene
from workbench.engine.drawing.viewpoint import Viewpoint
from workbench.engine.errors import BadInput, shorten, unknown, whole_number
from workbench.engine.frames import Frame
from workbench.engine.game import Game
from workbench.engine.language.waiting import seats_waited_for
from workbench.engine.outcome import score_text
from workbench.engine.state.base import SPECTATOR
from workbench.engine.state.dice import PLAY_STREAM, SETUP_STREAM, game_key
from workbench.engine.state.moves import Move
from workbench.engine.state.primitives import fill, scramble
from workbench.engine.storage import replay_file, rules_file
from workbench.engine.storage.files import PathLike, read_document
from workbench.engine.storage.replay_file import Replay
from workbench.engine.table_dice import TableDice
from workbench.engine.version import VERSION

_RECENT_MOVES = 48


class LogLine(NamedTuple):
    step: int
    """How many moves this seat had seen by then. Once the game is over, secret ones count too."""
    seat: int | None
    """Whose move this is; None for something that happened."""
    text: str


class StartPosition(NamedTuple):
    """Where a match begins in place of the game's set-up: another match, as a seat sees it."""

    match: "Match"
    seen_by: int | None


class Match:  # noqa: PLW1641 (a match changes, so it has no hash)
    """Game `index` of a seed, with the deal and dice that `wb.simulate` gives that game.

    Pass `rolls` here, or to `play`, to use real dice in place of those rolled in the open.
    """

    def __init__(
        self, game: Game | str, seed: int = 0, index: int = 0, rolls: Sequence[int] | None = None
    ) -> None:
        self._begin(registry.game(game), seed, index, None, typed=rolls)

    def _begin(
        self, game: Game, seed: int, index: int, start: StartPosition | None, **rolls: Any
    ) -> Self:
        self.game, self._start = game, start
        self.seed, self.index = whole_number("seed", seed), whole_number("index", index)
        self._named: tuple[Frame, dict[Move, str]] | None = None
        self._memories: dict[Any, Any] = {}
        dice = TableDice(self._stream(SETUP_STREAM), **rolls)

        def set_up(s: Any) -> None:
            if start is None:
                frames.run(game, "setup", s, game.rules, dice)
            elif start.seen_by is not None and not s.over:
                frames.run(game, "conceal", s, game.rules, start.seen_by)
                frames.run(game, "imagine", s, game.rules, start.seen_by, dice)

        with self._blaming():
            state, told = frames.changed_state(game, start and start.match._state, set_up)
        dice.check_all_used()
        self._frames = [Frame(state, tuple(dice.results), told)]
        return self

    @classmethod
    def _started(
        cls, game: Game, seed: int, index: int, start: StartPosition | None, **rolls: Any
    ) -> "Match":
        return cls.__new__(cls)._begin(game, seed, index, start, **rolls)

    def _stream(self, stream: int) -> int:
        return scramble(game_key(self.seed, self.index), stream)

    def _blaming(self) -> AbstractContextManager[None]:
        return blaming(self.game, self.seed, self.index)

    @property
    def _state(self) -> Any:
        return self._frames[-1].state

    @property
    def over(self) -> bool:
        """Whether the game has ended."""
        return bool(self._state.over)

    @property
    def player(self) -> int | None:
        """The seat to move; None once the game is over."""
        return None if self.over else int(self._state.player)

    @property
    def waiting(self) -> tuple[int, ...]:
        """The seats that may move now: `player`, or all who have yet to choose at once."""
        return () if self.over else seats_waited_for(self._state)

    def _facing(self, seat: int | None) -> "Match":
        """This match; or a copy in which another seat that it is waiting for is the player."""
        if seat is None or self._seat(seat) == self.player or self.over:
            return self
        if seat not in self.waiting:
            waiting = " and ".join(self.game.seat_names[each] for each in self.waiting)
            raise BadInput(f"The game is waiting for {waiting}, not {self.game.seat_names[seat]}.")
        twin, state = self.copy(), copy.copy(self._state)
        state.player = seat
        twin._frames[-1] = dataclasses.replace(self._frames[-1], state=state)
        return twin

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that won. There are none until it is over."""
        won = self._state.winners
        return tuple(seat for seat in range(self.game.seats) if self.over and won[seat])

    @property
    def scores(self) -> tuple[float, ...]:
        """Each seat's score. Empty until the game is over, and in a game that has none."""
        if not (self.over and self.game.best_score):
            return ()
        game, state = self.game, copy.copy(self._state)
        with self._blaming():
            return tuple(frames.run(game, "score", state, game.rules, n) for n in range(game.seats))

    @property
    def ending(self) -> str | None:
        """How it ended, or None."""
        return self.game.endings[self._state.ending] if self.over else None

    @property
    def length(self) -> int:
        """In the game's `length_unit`."""
        return int(self._state.length)

    @property
    def history(self) -> list[str]:
        """Every move so far, the secret ones too."""
        return [frame.name for frame in self._frames[1:]]

    @property
    def movers(self) -> list[int]:
        """The seat that made each move."""
        return [frame.mover for frame in self._frames[1:]]

    def _legal(self) -> dict[Move, str]:
        frame, known = self._frames[-1], self._named
        if known is None or known[0] is not frame:
            with self._blaming():
                named = {} if frame.state.over else frames.named_moves(self.game, frame.state)
            known = self._named = frame, named
        return known[1]

    def moves(self, seat: int | None = None) -> list[str]:
        """What the player may do now; or any seat, which is nothing unless it is in `waiting`."""
        if self._seat(seat) not in (None, *self.waiting):
            return []
        return list(self._facing(seat)._legal().values())

    def play(self, move: str, rolls: Sequence[int] | None = None, seat: int | None = None) -> None:
        """Make a move. If that fails for any reason, the match stays as it was."""
        self._play_as(seat, move, typed=rolls)

    def _play_as(self, seat: int | None, name: str, **rolls: Any) -> None:
        facing = self._facing(seat)
        facing._play(facing._find(name), **rolls)
        if facing is not self:
            self._frames.append(facing._frames[-1])

    def _find(self, name: str) -> Move:
        if self.over:
            raise BadInput(f"The game is over, so {shorten(repr(name))} cannot be played.")
        legal = self._legal()
        for form in (str, lambda text: " ".join(str(text).lower().split())):
            for move, known in legal.items():
                if form(known) == form(name):
                    return move
        advice = str(unknown("move", name, legal.values())).partition(". ")[2]
        mover = self.game.seat_names[self._state.player]
        raise BadInput(f"{shorten(repr(name))} is not a legal move for {mover} now. {advice}")

    def _play(self, move: Move, **rolls: Any) -> None:
        before, name = self._frames[-1], self._legal()[move]
        dice = TableDice(self._stream(PLAY_STREAM), before.drawn, **rolls)
        with self._blaming():
            self._frames.append(frames.next_frame(self.game, before, move, name, dice))

    def undo(self) -> None:
        """Take back the last move. Playing it again rolls the same dice."""
        if len(self._frames) == 1:
            raise BadInput("There is no move to undo.")
        self._frames.pop()
        self._memories = {}

    def at(self, step: int) -> "Match":
        """A separate match, as this one was after `step` moves."""
        twin = type(self).__new__(type(self))
        kept = self._frames[: whole_number("step", step, 0, len(self._frames) - 1) + 1]
        vars(twin).update(vars(self), _frames=kept, _memories={})
        return twin

    def copy(self) -> "Match":
        """A match that goes on from here by itself."""
        return self.at(len(self._frames) - 1)

    def _seat(self, seat: int | None) -> int | None:
        return None if seat is None else whole_number("seat", seat, 0, self.game.seats - 1)

    def state(self, seat: int | None, reveal: bool = False) -> Any:
        """A copy of the game's own record, as a seat knows it or with every secret revealed."""
        seat = self._seat(seat)
        if reveal or self.over:
            return copy.copy(self._state)
        state = copy.copy(self._state)
        fill(getattr(state, "_quiet", []), 0)  # the log tells better what was heard
        with self._blaming():
            view = frames.concealed(self.game, state, seat)
        if self.game.length_unit == "moves" and view.length == self._state.length:
            steps = self._frames[-1].steps[SPECTATOR if seat is None else seat]
            view.length -= len(self._frames) - 1 - steps  # the moves that it knows nothing of
        return view

    def states(self) -> Iterator[Any]:
        """A copy of the record after the set-up and after each move, with every secret."""
        return (copy.copy(frame.state) for frame in self._frames)

    def view(self, seat: int | None) -> dict[str, Any]:
        """What a seat may know, or with None a spectator. Once the game is over, everything."""
        return self._as_data(self.state(seat))

    def _as_data(self, state: Any) -> dict[str, Any]:
        # A `conceal` may blank whose turn it is, but a match knows.
        return frames.as_data(self.game, state) | {"player": self.player}

    def log(self, seat: int | None, reveal: bool = False) -> list[LogLine]:
        """What a seat has seen happen. Another's run of secret moves is one line, or none."""
        return [line for _, line in self._log(seat, reveal)]

    def _log(self, seat: int | None, reveal: bool = False) -> list[tuple[int, LogLine]]:
        """Each line with its position in `history`, which would give the secret moves away."""
        seat, reveal = self._seat(seat), reveal or self.over
        lines: list[tuple[int, LogLine]] = []
        before = 0
        for position, frame in enumerate(self._frames):
            step = position if reveal else frame.steps[SPECTATOR if seat is None else seat]
            if frame.move is not None and (reveal or frame.is_seen_by(seat)):
                lines.append((position, LogLine(step, frame.mover, frame.log_line)))
            elif frame.secret_line:
                if step == before:
                    lines.pop()
                lines.append((position, LogLine(step, frame.mover, frame.secret_line)))
            told = [line.text for line in frame.told if reveal or line.is_heard_by(seat)]
            lines += [(position, LogLine(step, None, text)) for text in told]
            before = step
        return lines

    def scene(
        self,
        seat: int | None,
        overlays: Iterable[str] = (),
        names: Sequence[str] | None = None,
        reveal: bool = False,
        narrow: bool = False,
    ) -> Scene:
        """The position as a seat sees it, ready to draw."""
        state, reveal = self.state(seat, reveal), reveal or self.over
        latest = (f for f in reversed(self._frames) if reveal or f.is_seen_by(seat))
        seen = [(f.mover, f.move) for f in islice(latest, _RECENT_MOVES) if f.move][::-1]
        view = Viewpoint(
            seat=seat,
            moves=dict(self._legal()) if seat is not None and seat == self.player else {},
            last=seen[-1][1] if seen else None,
            recent=tuple(seen),
            overlays=frozenset(overlays),
            names=tuple(names or self.game.seat_names),
            revealed=reveal,
            kinds=self.game.kinds,
            narrow=narrow,
        )
        with self._blaming():
            draw = self.game._logic.hooks["scene"]
            if draw is None:
                return plain_scene(self._as_data(state), view)
            return with_added_fields(draw(state, self.game.rules, view), self.game, state, view)

    def save(self, path: PathLike, *, overwrite: bool = False) -> Path:
        """Write the rules, moves and rolls as JSON. The file holds every secret."""
        return replay_file.write(self.to_dict(), path, overwrite)

    @classmethod
    def load(cls, path: PathLike, game: Game | None = None) -> "Match":
        """Open a replay. Give `game` if it is your own, or a variant with code of its own."""
        return cls._from_document(read_document(path), [game] if game else [], path)

    @classmethod
    def from_dict(cls, replay: dict[str, Any], game: Game | None = None) -> "Match":
        """As `load`, from what `to_dict` gives."""
        return cls._from_document(replay, [game] if game else [], "The replay")

    def to_dict(self) -> dict[str, Any]:
        """What `save` writes."""
        first, *rest = self._frames
        start, rules = self._start, self.game._to_document()
        if hashes := rules.get("code_hashes"):  # a replay owes nothing to a bot or a picture
            rules["code_hashes"] = {name: hashes[name] for name in self.game._logic.rule_changes}
        steps = [{"move": f.name} | ({"rolls": list(f.rolls)} if f.rolls else {}) for f in rest]
        for step, before, frame in zip(steps, self._frames, rest, strict=False):
            if frame.mover != before.state.player:
                step["seat"] = frame.mover  # type: ignore[assignment]
        return {
            "format": "workbench-replay",
            "version": replay_file.VERSION,
            "workbench": VERSION,
            **rules,
            "seed": self.seed,
            "index": self.index,
            **({"after": start.match.to_dict(), "seen_by": start.seen_by} if start else {}),
            "setup_rolls": list(first.rolls),
            "result": {"ending": self.ending, "winners": [*self.winners]} if self.over else None,
            "check": replay_file.check_of(first.rolls, steps, self._as_data(self._state)),
            "moves": steps,
        }

    @classmethod
    def _from_document(cls, document: Any, games: Sequence[Game], path: PathLike) -> "Match":
        """`games` has its variant, and then that of the match which it went on from."""
        replay = document if isinstance(document, Replay) else replay_file.parse(document, path)
        game, start = _variant_for(replay, games[0] if games else None, path), None
        if replay.after:
            before = cls._from_document(replay.after, games[1:] or games, path)
            start = StartPosition(before, before._seat(replay.seen_by))
        if len(replay.moves) > game._definition.max_moves:
            raise BadInput(f"{path} has more than {game._definition.max_moves:,} moves, the limit.")
        place = "the set-up"
        try:
            match = cls._started(
                game, replay.seed, replay.index, start, replayed=replay.setup_rolls
            )
            for number, step in enumerate(replay.moves, 1):
                place = f"move {number}"
                match._play_as(step.seat, step.move, replayed=step.rolls)
        except BadInput as error:
            raise BadInput(f"{path} does not replay at {place}: {error}") from None
        replay.verify(match._as_data(match._state), game._definition.revision, path)
        return match

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Match) and (self.game, self._frames) == (other.game, other._frames)

    def __copy__(self) -> "Match":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "Match":
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        games, match = [self.game], self
        while match._start:
            match = match._start.match
            games.append(match.game)
        return Match._from_document, (self.to_dict(), games, "a copied match")

    def __repr__(self) -> str:
        names = self.game.seat_names
        if self.player is not None:
            status = f"{names[self.player]} to move"
        else:
            winners = " and ".join(names[seat] for seat in self.winners) or "nobody"
            status = f"won by {winners} ({self.ending})"
            if scores := self.scores:
                status += f", scores {', '.join(map(score_text, scores))}"
        return f"<Match of {self.game.name}: {status}>"


def _variant_for(replay: Replay, given: Game | None, path: PathLike) -> Game:
    if given is None:
        try:
            given = registry.by_name(replay.game)
        except BadInput as error:
            advice = "If it is your own, pass it: wb.Match.load(path, game)."
            raise BadInput(f"{path}: {error} {advice}") from None
    stored = replay.model_dump(include=set(rules_file.KEYS), exclude_unset=True)
    if "code_hashes" in stored:
        stored["needs"] = {k: v for k, v in replay.needs.items() if k in replay.code_hashes}
    if not replay.needs or (given._logic.rule_changes and not stored["needs"]):
        given = given.base
    return given._with_document(stored, path)
