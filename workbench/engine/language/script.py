"""A game's `play` and named moves, as the `setup`, `legal_moves` and `apply` of the engine."""

import ast
from collections.abc import Callable
from types import FunctionType
from typing import Any

from workbench.engine.code.linking import reachable, references, unmarked
from workbench.engine.code.syntax import tree_of
from workbench.engine.code.typed import asks
from workbench.engine.errors import BadInput, Misplay, unknown
from workbench.engine.language.machine import MAIN, Machines
from workbench.engine.language.source import Setting
from workbench.engine.language.waiting import NO_ANSWER, Waiting
from workbench.engine.state import questions
from workbench.engine.state.dice import Dice
from workbench.engine.state.moves import Move, Moves
from workbench.engine.state.primitives import copy_into
from workbench.engine.state.questions import is_move, options_of, require, word_for
from workbench.engine.state.records import Record

Hook = Callable[..., Any]
RAN_OUT = "`play` came to its end, but the game is not over. End it with s.win or s.end."


def take_turns(s: Any, rules: Any, dice: Dice) -> questions.Script:
    """The `play` of a game that has none: its moves pass the turn themselves."""
    while True:
        yield questions.turn(s.player)


class Script:
    """Raises one error for all that cannot be lowered."""

    def __init__(self, play: FunctionType | None, setting: Setting) -> None:
        machines = Machines(setting)
        function: Any = play or take_turns
        parameters = function.__code__.co_varnames[:3]
        machine = machines.lower(
            function, dict(zip(parameters, setting.context.values(), strict=True))
        )
        assert machine
        problems = [told for _, told in sorted(setting.problems.items())]
        problems = problems or called_plainly(machine.run)
        if not (problems or machine.frame):
            problems = [
                "`play` never asks anyone. Write `yield wb.turn(seat)` or `yield wb.ask(...)`."
            ]
        if not problems:
            problems = [_never_offered(each, setting) for each in setting.moves]
            problems = list(filter(None, problems))
        if problems:
            raise BadInput(
                "\n".join(
                    [f"The rules need {len(problems)} changes:"] * (len(problems) > 1) + problems
                )
            )
        self._machine, self._setting, self.kinds = machine, setting, setting.kinds
        # A position from the same game with no script is one that waits at `take_turns`' turn.
        defaults = {MAIN: {"_at": int(play is None)}}
        frames = {
            name: type(name, (Record,), {"__annotations__": fields, **defaults.get(name, {})})
            for name, fields in machines.frames.items()
        }
        self.record = type("Script", (Waiting,), {"__annotations__": frames})
        self.record._outline = machines.outline  # type: ignore[attr-defined]

    @property
    def _secret_kinds(self) -> int:
        kinds = self.kinds.described.items()
        return sum(1 << n for n, kind in kinds if kind.has_secret_part or kind.is_wholly_secret)

    @property
    def has_secrets(self) -> bool:
        return self._setting.has_secret_turn or self._secret_kinds != 0

    def hooks(self, own: dict[str, Any]) -> dict[str, Hook]:
        """What takes the place of the game's own functions. All of it compiles."""
        run, listing, guessing = self._machine.run, self._machine.listing, self._machine.guessing
        own_setup, own_is_secret = own["setup"], own["is_secret"]
        own_conceal, own_imagine = own["conceal"], own["imagine"]
        secret_kinds, seats = self._secret_kinds, self._setting.seats
        count_seats = seats if callable(seats) else lambda rules: seats

        def apply(s: Any, rules: Any, move: Move, dice: Dice) -> None:
            run(s, rules, dice, s, rules, dice, move)
            if s._script.main._at == 0 and not s.over:
                raise Misplay(RAN_OUT)

        def setup(s: Any, rules: Any, dice: Dice) -> None:
            own_setup(s, rules, dice)
            s._script.main._at = 0
            apply(s, rules, Move(0), dice)

        def legal_moves(s: Any, rules: Any, moves: Moves) -> None:
            listing(s, rules, s, rules, moves)  # type: ignore[misc]

        def is_secret(s: Any, rules: Any, move: Move) -> bool:
            is_declared = secret_kinds >> move.kind & 1 == 1 or len(s._script.waiting) > 0
            return (is_declared and count_seats(rules) > 1) or bool(own_is_secret(s, rules, move))

        def conceal(s: Any, rules: Any, seat: int) -> None:
            own_conceal(s, rules, seat)
            for other in range(len(s._script.answers)):
                if other != seat:
                    s._script.answers[other] = NO_ANSWER

        def imagine(s: Any, rules: Any, seat: int, dice: Dice) -> None:
            own_imagine(s, rules, seat, dice)
            guessing(s, rules, s, rules, dice, seat)  # type: ignore[misc]

        made: list[Hook] = [setup, legal_moves, apply, is_secret]
        return {each.__name__: each for each in made + [conceal, imagine] * bool(guessing)}


def _never_offered(move: FunctionType, setting: Setting) -> str:
    name, beside = setting.name_of(move), options_of(unmarked(move)[0]).get("beside")
    if name in setting.offered:
        return ""
    if beside:
        return f"{name}: {unknown('move to be offered beside', beside, sorted(setting.offered))}"
    return f"`play` has no `yield wb.turn(seat)` at which to offer {name}."


def called_plainly(*roots: FunctionType) -> list[str]:
    """A generator that is only called does nothing, and says nothing; nor does a wb.require."""
    functions = reachable(*roots)
    return [
        f"{function.__name__} has a wb.require, which belongs at the top of a function that is "
        "marked @wb.move."
        for function in functions
        if not is_move(function) and any(word_for(v) is require for _, v in references(function))
    ] + [
        f"{function.__name__} uses {name}, which asks a question. Only `play`, a move or their "
        f"helpers can: write `yield from {name}(...)` in one of those."
        for function in functions
        if unmarked(function)[1] is None and not asks(function)
        for name, value in references(function)
        if isinstance(value, FunctionType) and asks(unmarked(value)[0]) and _names(function, name)
    ]


def _names(function: FunctionType, name: str) -> bool:
    """`references` takes any attribute for one of a module's, a script's own frames included."""
    tree = tree_of(function) if "." in name else None
    return tree is None or name in ast.unparse(tree)


def carry_over(to: Any, source: Any) -> None:
    """Put one variant's script where another's is waiting. `to` is None if it has no script."""
    if source == type(source)() and (to is None or to.main._at == source.main._at):
        return
    if to is None or to._outline != source._outline:
        raise BadInput(
            "These rules ask other questions than the match's own, so they cannot go on from its "
            "position. Start from a match of this variant."
        )
    copy_into(to, source)
