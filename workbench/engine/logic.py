"""A game's code with a variant's changes woven in. Variants that differ only in values share it."""

import keyword
from collections.abc import Mapping
from functools import cached_property
from types import FunctionType
from typing import Any

import pydantic
from pydantic.fields import FieldInfo

from workbench.engine import composing
from workbench.engine.additions import NewMove, StateField
from workbench.engine.code_change import CodeChange, code_change
from workbench.engine.definition import (
    ARGUMENTS,
    RULE_HOOKS,
    Definition,
    Hook,
    check_arguments,
    words,
)
from workbench.engine.errors import BadInput, unknown
from workbench.engine.layout import Array, Struct, array, is_record_class, struct_of
from workbench.engine.linking import Linker, is_game_code, is_shipped, is_users_class, reachable
from workbench.engine.rules import Rules
from workbench.engine.snapshot import C, functions_of, members_of, with_methods
from workbench.engine.state import State

MOST_KINDS = 62
_NOT_A_GAMES = ("workbench.engine", "workbench.parts")


def _nothing_hidden(s: Any, rules: Any, seat: int) -> None:
    pass


def _nothing_to_imagine(s: Any, rules: Any, seat: int, dice: Any) -> None:
    pass


def _never_secret(s: Any, rules: Any, move: Any) -> bool:
    return False


def _nothing_observed(s: Any, rules: Any, move: Any, metrics: Any) -> None:
    pass


_WHEN_ABSENT: dict[str, Hook] = {
    "conceal": _nothing_hidden,
    "imagine": _nothing_to_imagine,
    "is_secret": _never_secret,
    "observe": _nothing_observed,
}


def _methods(cls: Any) -> list[FunctionType]:
    """A user's, of this class and of the records in it."""
    if not is_users_class(cls):
        return []
    own = [each for member in dict(members_of(cls)).values() for each in functions_of(member)]
    for field in struct_of(cls).fields if is_record_class(cls) else ():
        shape = field.shape
        while isinstance(shape, Array):
            shape = shape.item
        own += _methods(shape.cls) if isinstance(shape, Struct) else []
    return [each for each in own if is_game_code(each)]


class Logic:
    def __init__(self, definition: Definition, changes: Mapping[str, CodeChange]) -> None:
        self.definition, self.changes = definition, dict(changes)

    def __reduce__(self) -> tuple[Any, ...]:
        return Logic, (self.definition, self.changes)

    def changed(self, given: Mapping[str, Any]) -> "Logic":
        if not given:
            return self
        for name, value in given.items():
            self._check(name, value)
        is_ours = all(map(is_shipped, self._played_by))
        new = {key: code_change(key, value, self._names, is_ours) for key, value in given.items()}
        logic = Logic(self.definition, self.changes | new)
        struct_of(logic.state)
        if len(logic.kinds) > MOST_KINDS:
            raise BadInput(f"A game can have up to {MOST_KINDS} kinds of move.")
        return logic

    def _check(self, name: str, value: Any) -> None:
        if not isinstance(value, FieldInfo | StateField | NewMove):
            if name in self.rules.model_fields:
                raise BadInput(f"{name} is a rule's value, so it cannot be given a function.")
            if name not in self.originals:
                raise unknown("rule function", name, self.originals)
            original = self.originals[name].__code__
            check_arguments(value, name, ", ".join(original.co_varnames[: original.co_argcount]))
            return
        if not name.isidentifier() or keyword.iskeyword(name) or name.startswith("_"):
            raise BadInput(f"{name!r} cannot name an addition. Use letters and underscores.")
        definition = self.definition
        taken = {
            FieldInfo: [*definition.rules.model_fields, *dir(definition.rules)],
            StateField: [*dir(definition.state), *struct_of(definition.state or State).by_name],
            NewMove: words(definition.kinds),
        }[type(value)]
        clashes = name in self.changes and type(self.changes[name].value) is not type(value)
        if name in taken or clashes:
            raise BadInput(
                f"{definition.name} already has a {name}. Give the new one another name."
            )

    def added(self, kind: type) -> dict[str, Any]:
        return {name: c.value for name, c in self.changes.items() if isinstance(c.value, kind)}

    @cached_property
    def rules(self) -> type[Rules]:
        added: Any = {name: (type(f.default), f) for name, f in self.added(FieldInfo).items()}
        base = self._linked(self.definition.rules)
        return pydantic.create_model(base.__name__, __base__=base, **added) if added else base

    @cached_property
    def state(self) -> type[State]:
        base = self._linked(self.definition.state or State)
        annotations, defaults = {}, {}
        for name, field in self.added(StateField).items():
            hint: Any = type(field.default)
            for _ in field.sizes:
                hint = list[hint]
            annotations[name], defaults[name] = hint, array(*field.sizes, fill=field.default)
        members = {"__annotations__": annotations, **defaults}
        return type(base.__name__, (base,), members) if annotations else base

    def _linked(self, cls: C) -> C:
        """The class with its methods calling this variant's replacements."""
        return with_methods(cls, self.link) if self.added(FunctionType) and _methods(cls) else cls

    @cached_property
    def kinds(self) -> tuple[str, ...]:
        return (*words(self.definition.kinds), *self.added(NewMove))

    @property
    def has_secrets(self) -> bool:
        added = self.added(StateField) | self.added(NewMove)
        return self.definition.conceal is not None or any(each.secret for each in added.values())

    @cached_property
    def _supplied(self) -> list[FunctionType]:
        """Every function that the game can call, those of its rules first."""
        game = self.definition
        hooks = [getattr(game, name) for name in ARGUMENTS]
        everything: Any = [each for each in (*hooks, *game.bots.values(), game.playout) if each]
        return list(
            dict.fromkeys(reachable(*everything[:3]) + reachable(*everything, *self._played_by))
        )

    @cached_property
    def _played_by(self) -> list[FunctionType]:
        """Where the rules begin: their hooks, and the methods of a user's state and rules."""
        game = self.definition
        hooks = [getattr(game, name) for name in RULE_HOOKS if getattr(game, name)]
        return [*hooks, *_methods(game.state), *_methods(game.rules)]

    @cached_property
    def rule_changes(self) -> dict[str, CodeChange]:
        """The changes to how the game is played, and not to a bot, a metric or some wording."""
        replaced = self.added(FunctionType)
        found = {name: change for name, change in self.changes.items() if name not in replaced}
        while replaced:
            written = (each for change in found.values() for each in change.functions)
            used = {f.__code__ for f in reachable(*self._played_by, *written, narration_too=False)}
            more = [name for name in replaced if self.originals[name].__code__ in used]
            if found.keys() >= set(more):
                break
            found |= {name: self.changes[name] for name in more}
        return found

    @cached_property
    def replaced_rules(self) -> list[str]:
        return [name for name in self.added(FunctionType) if name in self.rule_changes]

    @cached_property
    def originals(self) -> dict[str, FunctionType]:
        """The functions that a variant may replace, by name."""
        found: dict[str, FunctionType] = {}
        own = [each for each in self._supplied if not each.__module__.startswith(_NOT_A_GAMES)]
        # A ready part counts only where the game has taken its name or made it one of its hooks.
        adopted = {id(value) for function in own for value in function.__globals__.values()}
        adopted |= {id(getattr(self.definition, name)) for name in ARGUMENTS}
        methods = {each.__code__ for each in _methods(self.definition.state)}
        methods |= {each.__code__ for each in _methods(self.definition.rules)}
        for function in self._supplied:
            is_part = function.__module__.startswith("workbench.parts")
            counts = function in own or (is_part and id(function) in adopted)
            if counts and function.__name__[0] not in "_<" and function.__code__ not in methods:
                found.setdefault(function.__name__, function)
        return found

    @cached_property
    def _names(self) -> dict[str, Any]:
        """What a replacement may use without importing it: all that the game's own code names."""
        names: dict[str, Any] = {}
        own_first = sorted(self._supplied, key=lambda f: f.__module__.startswith("workbench.parts"))
        for function in reversed(own_first):
            names |= {k: v for k, v in function.__globals__.items() if not k.startswith("__")}
        return names | self.originals

    @cached_property
    def link(self) -> Linker:
        replaced = self.added(FunctionType)
        return Linker(
            {self.originals[name].__code__: new for name, new in replaced.items()},
            frozenset(function.__code__ for function in self._supplied),
            {self.originals[name].__code__: n for n, name in enumerate(self.replaced_rules)},
        )

    @cached_property
    def hooks(self) -> dict[str, Any]:
        """The game's functions as this variant runs them; None for one that it does not have."""
        hooks: dict[str, Any] = {
            name: getattr(self.definition, name) or _WHEN_ABSENT.get(name) for name in ARGUMENTS
        }
        for name, field in self.added(StateField).items():
            if field.secret:
                hooks["conceal"] = composing.concealing(hooks["conceal"], name, field)
            if field.imagine:
                hooks["imagine"] = composing.imagining(hooks["imagine"], field.imagine)
        weavers = {
            "legal_moves": composing.offering,
            "apply": composing.applying,
            "is_secret": composing.keeping_secret,
        }
        for name, move in self.added(NewMove).items():
            for hook, weave in weavers.items():
                hooks[hook] = weave(hooks[hook], move, self.kinds.index(name))
        return {name: self.link(hook) for name, hook in hooks.items()}
