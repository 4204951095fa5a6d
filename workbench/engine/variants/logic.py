"""A game's code with a variant's changes woven in. Variants that differ only in values share it."""

import keyword
from collections.abc import Mapping
from functools import cached_property
from itertools import filterfalse
from types import FunctionType
from typing import Any

import pydantic
from pydantic.fields import FieldInfo

from workbench.engine.code.linking import Linker, is_shipped, reachable
from workbench.engine.code.snapshot import C, with_methods
from workbench.engine.code.typed import asks
from workbench.engine.definition import (
    ARGUMENTS,
    Definition,
    Hook,
    check_arguments,
    words,
)
from workbench.engine.errors import BadInput, unknown
from workbench.engine.language.kinds import Kind, Kinds
from workbench.engine.language.scope import Known
from workbench.engine.language.script import Script, called_plainly
from workbench.engine.language.secrets import Secrets
from workbench.engine.language.source import Setting
from workbench.engine.state.base import MAX_SEATS, State
from workbench.engine.state.dice import Dice
from workbench.engine.state.layout import Pile, array, struct_of
from workbench.engine.state.questions import is_move
from workbench.engine.state.rules import Rules, rules_struct
from workbench.engine.variants.additions import (
    NamedMove,
    NewMove,
    StateField,
    with_fields,
    with_moves,
)
from workbench.engine.variants.code_change import Addition, CodeChange, code_change
from workbench.engine.variants.extras import (
    Extra,
    NewBot,
    NewEnding,
    NewMetric,
    NewParagraph,
    extended,
    with_extras,
)
from workbench.engine.variants.move_count import uses_length
from workbench.engine.variants.public_code import PublicCode, methods_in

MOST_KINDS = 62


def _nothing_to_set_up(s: Any, rules: Any, dice: Any) -> None:
    pass


def _no_numbered_moves(s: Any, rules: Any, moves: Any) -> None:
    pass


def _nothing_to_apply(s: Any, rules: Any, move: Any, dice: Any) -> None:
    pass


def _nothing_hidden(s: Any, rules: Any, seat: int) -> None:
    pass


def _nothing_to_imagine(s: Any, rules: Any, seat: int, dice: Any) -> None:
    pass


def _never_secret(s: Any, rules: Any, move: Any) -> bool:
    return False


def _nothing_observed(s: Any, rules: Any, move: Any, metrics: Any) -> None:
    pass


_WHEN_ABSENT: dict[str, Hook] = {
    "setup": _nothing_to_set_up,
    "legal_moves": _no_numbered_moves,
    "apply": _nothing_to_apply,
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
        given = {
            name: NamedMove(each)
            if is_move(each) and name not in self.public.named_functions
            else each
            for name, each in given.items()
        }
        for name, value in given.items():
            self._check(name, value)
        new = {name: code_change(name, value, self.public) for name, value in given.items()}
        return self.with_changes(self.changes | new)

    def with_changes(self, changes: Mapping[str, CodeChange]) -> "Logic":
        """The same game with these changes in place of its own."""
        logic = Logic(self.definition, changes)
        logic.public = self.public
        for metric in logic.added(NewMetric).values():
            if isinstance(metric.of, str) and metric.of not in logic.kinds:
                raise unknown("kind of move to count", metric.of, logic.kinds)
        logic.check_lowering()
        if len(logic.kinds) > MOST_KINDS:
            raise BadInput(f"A game can have up to {MOST_KINDS} kinds of move.")
        return logic

    def check_lowering(self) -> None:
        """Raise now for a field, a secret, a move or a question that the engine cannot run."""
        struct_of(self.state)
        written: list[Any] = [self.definition.apply, *self.added(FunctionType).values()]
        may_ask = not self.script and any(map(asks, reachable(*filterfalse(is_shipped, written))))
        if may_ask and (problems := called_plainly(self.hooks["apply"])):
            raise BadInput("\n".join(problems))
        if self.script and len(self.kinds) > MOST_KINDS:
            raise BadInput(f"A game can have up to {MOST_KINDS} kinds of move.")

    def _check(self, name: str, value: Any) -> None:
        if not isinstance(value, Addition):
            if name in self.rules.model_fields and name not in self.public.functions:
                raise BadInput(f"{name} is a rule's value, so it cannot be given a function.")
            original = self.public.original(name)
            if is_move(value) and not is_move(original):
                raise BadInput(f"What takes the place of {name} cannot be marked @wb.move.")
            if not is_move(value):
                code = original.__code__
                check_arguments(value, name, ", ".join(code.co_varnames[: code.co_argcount]))
            return
        if not name.isidentifier() or keyword.iskeyword(name) or name.startswith("_"):
            raise BadInput(f"{name!r} cannot name an addition. Use letters and underscores.")
        definition = self.definition
        taken = {
            FieldInfo: [*definition.rules.model_fields, *dir(definition.rules)],
            StateField: [*dir(definition.state), *struct_of(definition.state or State).by_name],
            NewMove: self.own_kinds,
            NamedMove: self.own_kinds,
            NewEnding: words(definition.endings),
            NewMetric: struct_of(definition.metrics).by_name,
            NewBot: [*definition.bots, "random", "search", "learned", "expert", "human"],
            NewParagraph: (),
        }[type(value)]
        if isinstance(value, Extra):
            taken = [*taken, *definition.rules.model_fields, *self.public.functions]
        clashes = name in self.changes and type(self.changes[name].value) is not type(value)
        if name in taken or clashes:
            raise BadInput(
                f"{definition.name} already has a {name}. Give the new one another name."
            )

    def added(self, kind: Any) -> dict[str, Any]:
        return {name: c.value for name, c in self.changes.items() if isinstance(c.value, kind)}

    @cached_property
    def extended(self) -> Definition:
        """The definition, with this variant's own endings, metrics and bots."""
        extras = self.added(Extra)
        return extended(self.definition, extras) if extras else self.definition

    @cached_property
    def rules(self) -> type[Rules]:
        added: Any = {name: (type(f.default), f) for name, f in self.added(FieldInfo).items()}
        base = self._linked(self.definition.rules)
        return pydantic.create_model(base.__name__, __base__=base, **added) if added else base

    @cached_property
    def card_field(self) -> str | None:
        """The rule that is a table of cards, if there is one."""
        tables = [f.name for f in rules_struct(self.rules).fields if isinstance(f.shape, Pile)]
        if len(tables) > 1:
            raise BadInput(
                f"A game has one wb.Sheet. Join {' and '.join(tables)}, with a column that says "
                "which deck each card is in."
            )
        return tables[0] if tables else None

    @cached_property
    def state(self) -> type[State]:
        """With the fields in which the engine keeps a script's place, and what each seat knows."""
        base, secrets = self._declared_state, self.secrets
        fields = secrets.fields | ({"_script": self.script.record} if self.script else {})
        members = {"__annotations__": fields, **secrets.members}
        if self.counts_secret_moves:
            fields["_quiet"], members["_quiet"] = list[int], array(MAX_SEATS)
        return type(base.__name__, (base,), members) if fields else base

    @property
    def counts_secret_moves(self) -> bool:
        return self.definition.length_unit == "moves" and (
            self.definition.is_secret is not None
            or bool(self.script and self.script.has_secrets)
            or any(each.secret for each in self.added(NewMove).values())
        )

    @cached_property
    def reads_length(self) -> bool:
        return uses_length(self.hooks, self.state)

    @cached_property
    def secrets(self) -> Secrets:
        game = self.definition
        return Secrets(self._declared_state, game.seats, game.imagine is not None)

    @cached_property
    def script(self) -> Script | None:
        game, added = self.definition, self.added(NamedMove)
        moves = [*game.moves, *(each.function for each in added.values())]
        if not (game.play or moves):
            return None
        shapes = struct_of(self._declared_state), rules_struct(self.rules), struct_of(Dice)
        own = self._own_hooks
        setting = Setting(
            context=dict(zip(("s", "rules", "dice"), map(Known, shapes), strict=True)),
            seats=game.seats,
            moves=[self.link(each) for each in moves],
            numbered=(own["legal_moves"], own["apply"]) if game.apply else None,
            kinds=Kinds(self._first_kinds),
            renamed={f.__code__: name for name, c in self.changes.items() for f in c.functions},
            effects={each.__name__.lower(): self.link(each) for each in game.effects},
            card_field=self.card_field,
        )
        return Script(own["play"], setting)

    @cached_property
    def _declared_state(self) -> type[State]:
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
    def own_kinds(self) -> tuple[str, ...]:
        """Those of the unchanged game, which keep their numbers in every variant."""
        return Logic(self.definition, {}).kinds if self.changes else self.kinds

    @property
    def _first_kinds(self) -> tuple[str, ...]:
        if self.changes:
            return (*self.own_kinds, *self.added(NewMove | NamedMove))
        given, moves = words(self.definition.kinds), self.definition.moves
        return tuple(dict.fromkeys([*given, *(each.__name__.rstrip("_") for each in moves)]))

    @cached_property
    def kinds(self) -> tuple[str, ...]:
        return tuple(self.script.kinds.names) if self.script else self._first_kinds

    def described(self, kind: int) -> Kind | None:
        """The parts of a kind of move, unless it is written as numbers."""
        return self.script.kinds.described.get(kind) if self.script else None

    @property
    def has_secrets(self) -> bool:
        added = self.added(StateField) | self.added(NewMove)
        return (
            self.definition.conceal is not None
            or self.secrets.are_declared
            or bool(self.script and self.script.has_secrets)
            or any(each.secret for each in added.values())
        )

    @cached_property
    def rule_changes(self) -> dict[str, CodeChange]:
        """The changes to how the game is played, and not to a bot, a metric or some wording."""
        replaced = self.added(FunctionType)
        others = replaced | self.added(NewMetric | NewBot | NewParagraph)
        found = {name: change for name, change in self.changes.items() if name not in others}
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
        hooks = self._own_hooks | self.secrets.hooks(self._own_hooks)
        hooks |= self.script.hooks(hooks) if self.script else {}
        hooks = with_moves(hooks, self.added(NewMove), self.kinds, self.link)
        endings = words(self.extended.endings)
        return with_extras(hooks, self.added(Extra), self.kinds, endings, self.link)

    @cached_property
    def _own_hooks(self) -> dict[str, Any]:
        hooks: dict[str, Any] = {
            name: getattr(self.definition, name) or _WHEN_ABSENT.get(name) for name in ARGUMENTS
        }
        hooks = with_fields(hooks, self.added(StateField))
        return {name: self.link(hook) for name, hook in hooks.items()}
