"""`wb.define`: making a game from its parts."""

import dataclasses
from collections.abc import Callable
from typing import ParamSpec

from workbench.engine.code.hashes import Hashes, hashes_of
from workbench.engine.code.linking import is_shipped
from workbench.engine.code.snapshot import Snapshot, with_methods
from workbench.engine.definition import ARGUMENTS, RULE_HOOKS, Definition
from workbench.engine.errors import unknown
from workbench.engine.game import Game, Home
from workbench.engine.variants.code_change import written_out
from workbench.engine.variants.logic import Logic

P = ParamSpec("P")


def _defining(parts: Callable[P, Definition]) -> Callable[P, Game]:
    def define(*args: P.args, **kwargs: P.kwargs) -> Game:
        for name in kwargs.keys() - {field.name for field in dataclasses.fields(Definition)}:
            raise unknown("part of a game", name, Definition.__dataclass_fields__)
        definition = _frozen(parts(*args, **kwargs))
        home = Home(definition.name, _hashes_for(definition))
        logic = Logic(definition, {})
        logic.check_lowering()
        for kind in definition.learning.unpredictable:
            if kind not in logic.kinds:
                raise unknown("kind of move", kind, logic.kinds)
        return Game(definition.name, logic, {}, home, None)

    define.__doc__, define.__wrapped__ = parts.__doc__, parts  # type: ignore[attr-defined]
    return define


def _frozen(definition: Definition) -> Definition:
    freeze = Snapshot()
    classes = ("state", "rules", "memory", "metrics")
    return dataclasses.replace(
        definition,
        replaceable=definition.replaceable and [freeze(each) for each in definition.replaceable],
        moves=tuple(map(freeze, definition.moves)),
        effects=tuple(map(freeze, definition.effects)),
        bots={name: freeze(bot) for name, bot in definition.bots.items()},
        search=dataclasses.replace(definition.search, playout=freeze(definition.search.playout)),
        **{name: freeze(getattr(definition, name)) for name in (*ARGUMENTS, "seats", "outcome")},
        **{name: with_methods(getattr(definition, name), freeze) for name in classes},
    )


def _hashes_for(definition: Definition) -> Hashes:
    hooks = {name: getattr(definition, name) for name in RULE_HOOKS}
    hooks |= {f"move {number}": move for number, move in enumerate(definition.moves)}
    hooks |= {f"effect {effect.__name__}": effect for effect in definition.effects}
    if all(is_shipped(part) for part in (definition.state, *hooks.values()) if part):
        return Hashes()
    first_three = {n: hooks[n] for n in RULE_HOOKS[:3] if hooks[n] and not is_shipped(hooks[n])}
    rules = definition.state, definition.rules, definition.seats, definition.length_unit == "moves"
    for name in ("score", "play"):
        if hooks[name] is None:
            del hooks[name]  # a part that a game lacks must not change what stored files call it
    former = written_out(first_three)[2] if first_three else ""
    return hashes_of(definition.without_presentation, [rules, hooks], former, {})


define = _defining(Definition)
