"""A game's code with a variant's changes woven in. Variants that differ only in values share it."""

import keyword
from collections.abc import Mapping
from functools import cached_property
from types import FunctionType
from typing import Any

import pydantic
from pydantic.fields import FieldInfo

from workbench.engine.code.linking import Linker, reachable
from workbench.engine.code.snapshot import C, with_methods
from workbench.engine.definition import (
    ARGUMENTS,
    Definition,
    Hook,
    check_arguments,
    words,
)
from workbench.engine.errors import BadInput
from workbench.engine.state.base import State
from workbench.engine.state.layout import array, struct_of
from workbench.engine.state.rules import Rules
from workbench.engine.variants.additions import NewMove, StateField, woven
from workbench.engine.variants.code_change import CodeChange, code_change
from workbench.engine.variants.public_code import PublicCode, methods_in

MOST_KINDS = 62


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


class Logic:
    """A game's definition, and the changes that a variant makes to its code."""

    def __init__(self, definition: Definition, changes: Mapping[str, CodeChange]) -> None:
        self.definition, self.changes = definition, dict(changes)
        self.public = PublicCode(definition)

    def __reduce__(self) -> tuple[Any, ...]:
        return Logic, (self.definition, self.changes)

    def changed(self, given: Mapping[str, Any]) -> "Logic":
        if not given:
            return self
        for name, value in given.items():
            self._check(name, value)
        new = {name: code_change(name, value, self.public) for name, value in given.items()}
        logic = Logic(self.definition, self.changes | new)
        logic.public = self.public
        struct_of(logic.state)
        if len(logic.kinds) > MOST_KINDS:
            raise BadInput(f"A game can have up to {MOST_KINDS} kinds of move.")
        return logic

    def _check(self, name: str, value: Any) -> None:
        if not isinstance(value, FieldInfo | StateField | NewMove):
            if name in self.rules.model_fields and name not in self.public.functions:
                raise BadInput(f"{name} is a rule's value, so it cannot be given a function.")
            original = self.public.original(name).__code__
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
        return with_methods(cls, self.link) if self.added(FunctionType) and methods_in(cls) else cls

    @cached_property
    def kinds(self) -> tuple[str, ...]:
        return (*words(self.definition.kinds), *self.added(NewMove))

    @property
    def has_secrets(self) -> bool:
        added = self.added(StateField) | self.added(NewMove)
        return self.definition.conceal is not None or any(each.secret for each in added.values())

    @cached_property
    def rule_changes(self) -> dict[str, CodeChange]:
        """The changes to how the game is played, and not to a bot, a metric or some wording."""
        replaced = self.added(FunctionType)
        found = {name: change for name, change in self.changes.items() if name not in replaced}
        while replaced:
            written = (each for change in found.values() for each in change.functions)
            used = {
                f.__code__
                for f in reachable(*self.public.rule_roots, *written, narration_too=False)
            }
            more = [name for name in replaced if self.public.functions[name].__code__ in used]
            if found.keys() >= set(more):
                break
            found |= {name: self.changes[name] for name in more}
        return found

    @cached_property
    def replaced_rules(self) -> list[str]:
        return [name for name in self.added(FunctionType) if name in self.rule_changes]

    @cached_property
    def link(self) -> Linker:
        replaced = self.added(FunctionType)
        return Linker(
            {self.public.functions[name].__code__: new for name, new in replaced.items()},
            frozenset(function.__code__ for function in self.public.every_function),
            {self.public.functions[name].__code__: n for n, name in enumerate(self.replaced_rules)},
        )

    @cached_property
    def hooks(self) -> dict[str, Any]:
        """The game's functions as this variant runs them; None for one that it does not have."""
        hooks: dict[str, Any] = {
            name: getattr(self.definition, name) or _WHEN_ABSENT.get(name) for name in ARGUMENTS
        }
        hooks = woven(hooks, self.added(object), self.kinds)
        return {name: self.link(hook) for name, hook in hooks.items()}
