"""What a variant may replace in a game, and what its own code may use without an import.

A game that declares `replaceable` offers only that, so the rest of its code can be tidied freely.
"""

import builtins
from collections.abc import Iterator
from enum import Enum
from functools import cached_property
from types import FunctionType, ModuleType
from typing import Any

from workbench.engine.code.linking import (
    ModuleCopy,
    is_game_code,
    is_users_class,
    names_used,
    reachable,
    references,
)
from workbench.engine.code.snapshot import functions_of, members_of
from workbench.engine.code.typed import asks, types_of
from workbench.engine.definition import ARGUMENTS, RULE_HOOKS, Definition
from workbench.engine.errors import BadInput, unknown
from workbench.engine.state.layout import Shape, Struct, is_record_class, struct_of
from workbench.engine.state.questions import is_move

_NOT_A_GAMES = ("workbench.engine", "workbench.parts")


class PublicCode:
    """The functions and names that a game offers to its variants."""

    def __init__(self, definition: Definition) -> None:
        self._game: Any = definition

    @cached_property
    def rule_roots(self) -> list[FunctionType]:
        """Where the rules begin: their hooks, and the methods of a user's state and rules."""
        game = self._game
        hooks = [getattr(game, name) for name in RULE_HOOKS if getattr(game, name)]
        methods = *methods_in(game.state), *methods_in(game.rules)
        return [*hooks, *game.moves, *game.effects, *methods]

    @cached_property
    def _core(self) -> list[FunctionType]:
        game = self._game
        parts = game.setup, game.legal_moves, game.apply, game.play, *game.moves, *game.effects
        return [part for part in parts if part]

    @cached_property
    def _given(self) -> list[FunctionType]:
        game = self._game
        parts = (*(getattr(game, name) for name in ARGUMENTS), *game.bots.values(), game.playout)
        return [part for part in (*parts, *game.moves, *game.effects) if part]

    @cached_property
    def every_function(self) -> list[FunctionType]:
        """All that the game can call, those of its rules first."""
        found = reachable(*self._core) + reachable(*self._given, *self.rule_roots)
        return list(dict.fromkeys(found))

    @cached_property
    def named_functions(self) -> dict[str, FunctionType]:
        """The game's own helpers. A ready part counts where the game has taken its name."""
        own = [each for each in self.every_function if not each.__module__.startswith(_NOT_A_GAMES)]
        adopted = {id(value) for function in own for value in function.__globals__.values()}
        adopted |= set(map(id, self._given))
        methods = {*methods_in(self._game.state), *methods_in(self._game.rules)}
        found: dict[str, FunctionType] = {}
        for function in self.every_function:
            is_part = function.__module__.startswith("workbench.parts") and id(function) in adopted
            is_named = function.__name__[0] not in "_<" and function not in methods
            if is_named and (is_part or function in own):
                found.setdefault(function.__name__, function)
        return found

    @cached_property
    def _declared(self) -> list[FunctionType]:
        return [*self._game.replaceable, *filter(is_move, self.every_function)]

    @cached_property
    def functions(self) -> dict[str, FunctionType]:
        """The declared rules, the moves and what was given to `wb.define`; or else all."""
        if self._game.replaceable is None:
            return self.named_functions
        offered = (*self._declared, *self._given)
        return {f.__name__: f for f in offered if f.__name__ in self.named_functions}

    @cached_property
    def names(self) -> dict[str, Any]:
        """The types and constants of the game, and whatever its declared rules name."""
        if self._game.replaceable is None:
            return self._every_name
        game, found = self._game, dict[str, Any]()
        for cls in (game.kinds, game.endings, game.rules, *_classes_in(struct_of(game.state))):
            found |= {cls.__name__: cls} if isinstance(cls, type) else {}
        for function in (*self._core, *self._declared):
            if is_move(function) or asks(function):
                parts = types_of(function).values()
                found |= {part.of.__name__: part.of for part in parts if part.is_enum}
            for name, value in references(function):
                holder, _, attribute = name.rpartition(".")
                is_code = is_game_code(value) or holder or _narrowed(value) is not value
                if is_code and function not in self._declared:
                    continue
                if isinstance(found.get(holder), ModuleCopy):
                    setattr(found[holder], attribute, value)
                elif not holder:
                    found.setdefault(name, _narrowed(value))
        return {name: value for name, value in found.items() if name not in self.functions}

    @cached_property
    def _every_name(self) -> dict[str, Any]:
        names: dict[str, Any] = {}
        own_first = sorted(self.every_function, key=lambda f: f.__module__.startswith(_NOT_A_GAMES))
        for function in reversed(own_first):
            names |= {k: v for k, v in function.__globals__.items() if not k.startswith("__")}
        return names

    def original(self, name: str) -> FunctionType:
        """The function that a variant asks to replace."""
        if name in self.functions:
            return self.functions[name]
        if name not in self.named_functions:
            raise unknown("rule function", name, self.functions)
        helper = self.named_functions[name]
        callers = {key: reachable(f) for key, f in self.functions.items() if helper in reachable(f)}
        nearest = min(callers, key=lambda key: len(callers[key]))
        raise BadInput(
            f"{name} is a private helper of {self._game.name}, and cannot be replaced. Replace a "
            f"rule that uses it, such as {nearest}: `game.functions` lists them all."
        )

    def check_names(self, function: FunctionType) -> None:
        """Refuse a frozen replacement that counts on a private name of the game's."""
        for each in reachable(function):
            for name in names_used(each.__code__)[0]:
                is_unbound = name not in each.__globals__ and not hasattr(builtins, name)
                if is_unbound and name in self._every_name:
                    raise BadInput(
                        f"{each.__name__} uses {name}, which is private to {self._game.name}. "
                        "Define it in your own code: a replacement may use only `game.functions` "
                        "and `game.names` without an import."
                    )


def _narrowed(value: Any) -> Any:
    """Of one of the game's own modules, only what the declared rules use will be offered."""
    is_private = isinstance(value, ModuleType) and value.__name__.startswith("workbench.games.")
    return ModuleCopy(value.__name__) if is_private else value


def _classes_in(shape: Shape) -> Iterator[type]:
    if isinstance(shape, Struct):
        yield shape.cls
        for field in shape.fields:
            yield from _classes_in(field.shape)
    elif item := getattr(shape, "item", None):
        yield from _classes_in(item)
        yield from _classes_in(getattr(shape, "key", Shape()))
    elif enum := getattr(shape, "enum", None):
        yield enum


def methods_in(cls: Any) -> list[FunctionType]:
    """A user's methods of this class, and of the records in it."""
    classes = dict.fromkeys(_classes_in(struct_of(cls))) if is_record_class(cls) else [cls]
    own = [each for each in classes if is_users_class(each) and not issubclass(each, Enum)]
    members = (member for each in own for member in dict(members_of(each)).values())
    return [f for member in members for f in functions_of(member) if is_game_code(f)]
