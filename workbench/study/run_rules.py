"""`wb.run_rules`: a tool's own function over a game's rules, at the speed of a simulation."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

from workbench.bots import compiling
from workbench.bots.backends import Backend, Compiled, CompiledFailure, Interpreted
from workbench.engine.blame import blaming
from workbench.engine.errors import whole_number
from workbench.engine.game import Game
from workbench.engine.state.dice import Dice
from workbench.engine.state.layout import struct_of
from workbench.engine.state.primitives import scramble
from workbench.engine.state.records import Record
from workbench.engine.state.rules import rules_struct
from workbench.engine.variants.entries import EntryPoint

R = TypeVar("R", bound=Record)


def run_rules(
    game: Game,
    function: Callable[[Any, Any, R, Dice], object],
    s: Any,
    record: R,
    seed: int = 0,
    *,
    if_interpreted: R | None = None,
) -> R:
    """Call `function(s, rules, record, dice)` on copies, and give the record as it left it.

    It is compiled, and reaches the variant's replaced rules.
    `if_interpreted` is a record that asks for less work, for rules that cannot be compiled.
    """

    def call(s: Any, rules: Any, record: R, dice: Dice) -> int:
        function(s, rules, record, dice)
        return 0  # an entry point gives a number

    logic, dice = game._logic, Dice(_key=scramble(whole_number("seed", seed), 1))
    state, kept, rolled = map(struct_of, (logic.state, type(record), Dice))
    entry = EntryPoint(logic.link(call), (state, rules_struct(logic.rules), kept, rolled))

    def on(backend: Backend, given: R) -> R:
        held, position = backend.holding(kept, given), backend.holding(state, s)
        backend.invoke(entry, position, backend.rules(game), held, backend.holding(rolled, dice))
        return cast(R, backend.read(kept, held))

    if reason := compiling.compile_entry(entry):
        compiling.warn_once(game, reason)
        record = if_interpreted or record
    else:
        with suppress(CompiledFailure):
            return on(Compiled(), record)
    with blaming(game, seed, 0):
        return on(Interpreted(checked=True), record)
