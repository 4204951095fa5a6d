"""A game under one set of rules. Games never change: `variant` gives a new one."""

import copy
import dataclasses
import hashlib
import json
from collections.abc import Callable, Container, Mapping
from functools import cached_property
from pathlib import Path
from types import FunctionType
from typing import Any, Literal

import cloudpickle
from pydantic.fields import FieldInfo

from workbench.engine.cards.cells import Fields, changed_cells, is_cell, with_cells
from workbench.engine.cards.sheet import Sheet
from workbench.engine.code.digest import Digest, digest_of
from workbench.engine.code.hashes import Hashes
from workbench.engine.definition import TOOLS, Definition, words
from workbench.engine.errors import BadInput, unknown
from workbench.engine.outcome import Outcome, checked_outcome
from workbench.engine.state.base import MAX_SEATS
from workbench.engine.state.layout import Array, Declared, Field, struct_of
from workbench.engine.state.rules import RuleInfo, describe_rule, make_rules
from workbench.engine.storage import rules_file
from workbench.engine.storage.files import PathLike, read_text
from workbench.engine.storage.game_folder import resolve
from workbench.engine.variants.code_change import Addition
from workbench.engine.variants.game_source import source_of, variant_source
from workbench.engine.variants.logic import Logic
from workbench.engine.version import VERSION


@dataclasses.dataclass(frozen=True)
class Home:
    """Where a game came from."""

    address: str
    """What `wb.game` is given to find it again."""
    hashes: Hashes = dataclasses.field(default_factory=Hashes)
    """Empty for a game of ours, whose `revision` stands for its code."""
    files: Mapping[Path, str] = dataclasses.field(default_factory=dict)
    """The text of its file, and of the modules and the sheet of cards beside it that it uses."""
    package: str = ""
    """The private package that holds those modules."""
    data: Mapping[str, bytes] = dataclasses.field(default_factory=dict)
    """The other files that its code names, such as maps, by their paths from its folder."""

    @property
    def own_code(self) -> str:
        return self.hashes.stored


class Game:
    """Get one from `wb.game` or `wb.define`, and others from its `variant` and `preset`."""

    name: str
    rules: Any
    outcome: Outcome
    _logic: Logic
    _home: Home
    _base: "Game | None"

    def __init__(
        self, name: str, logic: Logic, values: Mapping[str, Any], home: Home, base: "Game | None"
    ) -> None:
        rules = make_rules(logic.rules, values)
        vars(self).update(name=name, rules=rules, _logic=logic, _home=home, _base=base)
        self.cards.check_effects([each.__name__.lower() for each in logic.definition.effects])
        if not 1 <= self.seats <= MAX_SEATS:
            raise BadInput(f"A game has 1 to {MAX_SEATS} seats, not {self.seats}.")
        given = logic.extended.outcome
        declared = given(rules) if callable(given) else given
        vars(self)["outcome"] = checked_outcome(declared, self.seats, self.endings)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"A game cannot be changed. Use game.variant({name}=...).")

    def variant(self, name: str | None = None, /, **changes: Any) -> "Game":
        """This game with some rules set, functions replaced, or new parts added."""
        if name is None and "name" not in self._values:
            name = changes.pop("name", None)
        if name is not None and not isinstance(name, str):
            raise BadInput("A variant's first argument is its name; give each change a keyword.")
        for key in (key for key, value in changes.items() if isinstance(value, Declared)):
            raise BadInput(f"A variant adds {key} with wb.new_metric or wb.state_field.")
        code = {k: v for k, v in changes.items() if callable(v) or isinstance(v, Addition)}
        values = {key: value for key, value in changes.items() if key not in code}
        logic = self._logic.changed(code)
        for key in values.keys() - logic.rules.model_fields.keys():
            if key in logic.public.functions:
                raise BadInput(f"{key} is a rule function: replace it with a function.")
        kept = {k: v for k, v in self._values.items() if not isinstance(code.get(k), FieldInfo)}
        cells = {key: values.pop(key) for key in list(values) if self.cards and is_cell(key)}
        made = Game(name or self.name, logic, kept | values, self._home, self.base)
        file = made.cards.file or self.cards.file
        if cells:
            values[str(logic.card_field)] = with_cells(made.cards, cells)
            made = Game(made.name, logic, kept | values, self._home, self.base)
        if made.cards:
            made.cards.file = file
        if name is None and changes:
            vars(made)["name"] = made._described_by_changes()
        return made

    def _described_by_changes(self) -> str:
        parts = [
            key if self.fields[key].kind == "data" else f"{key}={value}"
            for key, value in self.changes.items()
        ]
        named = [key for key in self._logic.changes if key not in self.changes]
        return ", ".join(parts + named) or self.base_name

    def preset(self, name: str) -> "Game":
        """This game with one of its ready-made variants applied."""
        presets = self._definition.presets
        if name not in presets:
            raise unknown(f"preset of {self.base_name}", name, presets)
        is_plain = self.name in (self.base_name, name)
        return self.variant(name if is_plain else f"{self.name}, {name}", **presets[name].changes)

    def with_rules(self, path: PathLike) -> "Game":
        """This game with the values in a TOML or JSON rules file."""
        return self._with_document(rules_file.read(path), path)

    def with_map(self, path: PathLike) -> "Game":
        """This game on the map or layout in a file."""
        if self.map_field is None:
            raise BadInput(f"{self.base_name} is not played on a map.")
        value = (self._definition.read_map or read_text)(path)
        try:
            return self.variant(**{self.map_field: value})
        except BadInput as error:
            raise BadInput(f"{path}: {error}") from None

    def with_cards(self, path: PathLike) -> "Game":
        """This game with the cards in a CSV, XLSX or ODS file."""
        if self._logic.card_field is None:
            raise BadInput(f"{self.base_name} has no table of cards.")
        return self.variant(**{self._logic.card_field: Path(path)})

    @property
    def cards(self) -> Sheet[Any]:
        """Its table of cards, which is empty if it has none."""
        field = self._logic.card_field
        return Sheet() if field is None else getattr(self.rules, field)

    def save(self, path: PathLike, *, overwrite: bool = False) -> Path:
        """Write every rule's value to a .toml or .json file."""
        return rules_file.write(self._to_document(), path, overwrite)

    def _to_document(self) -> dict[str, Any]:
        """Every value is kept, so that the file means the same if a default changes."""
        code = {
            "own_code": self._home.own_code,
            "needs": self.code_changes,
            "code_hashes": {
                name: change.hashes.stored for name, change in self._logic.changes.items()
            },
        }
        return {
            "game": self.base_name,
            "name": self.name,
            "revision": self._definition.revision,
            **{key: value for key, value in code.items() if value},
            "rules": {name: info.value for name, info in self.fields.items()},
        }

    def _with_document(self, document: Mapping[str, Any], path: PathLike) -> "Game":
        rule_code = self._logic.rule_changes
        name = rules_file.check_fit(document, self._to_document(), rule_code, path)
        try:
            return self.variant(name, **document.get("rules", {}))
        except BadInput as error:
            raise BadInput(f"{path}: {error}") from None

    def python(self, variable: str = "game") -> str:
        """Source that builds this variant again, after `import workbench as wb`."""
        if self._is_in_cells:
            whole = source_of(self._logic.definition, variable)
            is_changed = self.changes or self.code_changes
            return f"{whole}\n\n{self._python_from(variable, variable)}" if is_changed else whole
        return self._python_from(f"wb.game({self._home.address!r})", variable)

    @property
    def _is_in_cells(self) -> bool:
        """Whether `wb.game` has no way to find this game again."""
        is_in_main = self._definition.state.__module__ == "__main__"
        return is_in_main and not self._home.address.lower().endswith(".py")

    def _python_from(self, base: str, variable: str) -> str:
        return variant_source(self.name, self.changes, self._logic.changes, base, variable)

    def charts(self, tallies: Mapping[str, Any], games: int) -> dict[str, Any]:
        """The game's own pictures of a run's tallies, such as a heat map, by title."""
        draw = self._logic.hooks["charts"]
        return draw(self.rules, tallies, games) if draw and games else {}

    @property
    def _definition(self) -> Definition:
        return self._logic.extended

    @cached_property
    def _values(self) -> dict[str, Any]:
        values: dict[str, Any] = self.rules.model_dump(mode="json")
        return values

    @property
    def base(self) -> "Game":
        """The game with nothing changed."""
        return self._base or self

    @property
    def base_name(self) -> str:
        """The name of the unchanged game."""
        return self._definition.name

    @property
    def title(self) -> str:
        """Its name as people write it."""
        return self._definition.title or self.base_name.replace("-", " ").title()

    @property
    def summary(self) -> str:
        """What it is, in a sentence."""
        return self._definition.summary

    @cached_property
    def seats(self) -> int:
        seats = self._definition.seats
        return seats(self.rules) if callable(seats) else seats

    @cached_property
    def seat_names(self) -> tuple[str, ...]:
        given = self._definition.seat_names
        names = given(self.rules) if callable(given) else given
        return tuple(names[n] if n < len(names) else f"Seat {n}" for n in range(self.seats))

    @cached_property
    def fields(self) -> Mapping[str, RuleInfo]:
        """Every rule with its value, range, help and origin."""
        defaults = self.base._values
        rules = {
            name: describe_rule(
                name, field, copy.deepcopy(self._values[name]), defaults.get(name, field.default)
            )
            for name, field in self._logic.rules.model_fields.items()
        }
        return Fields(rules, self.cards, self.base.cards)

    @property
    def changes(self) -> dict[str, Any]:
        """The rules whose values differ from the unchanged game's; of its cards, the cells."""
        changed = {name: info.value for name, info in self.fields.items() if info.changed}
        if cells := changed_cells(self.base.cards, self.cards):
            del changed[str(self._logic.card_field)]
        return changed | (cells or {})

    @property
    def code_changes(self) -> dict[str, str]:
        """A description of each function that it replaces, and each thing that it adds."""
        return {name: change.description for name, change in self._logic.changes.items()}

    @property
    def functions(self) -> dict[str, Callable[..., Any]]:
        """The functions that a variant may replace, as they now stand."""
        logic = self._logic
        return logic.public.functions | logic.added(FunctionType)

    @property
    def names(self) -> dict[str, Any]:
        """The types, constants and helpers that a replacement may use with no import."""
        return dict(self._logic.public.names)

    @cached_property
    def fingerprint(self) -> str:
        """What stored files call these rules: equal for equal values and rule code.

        The variant's name, the bots, the metrics and the wording play no part in it.
        """
        return self._fingerprints_over(self._values)[0]

    def _fingerprints_over(self, names: Container[str]) -> tuple[str, str]:
        """As it was when the game had only these rules, if the newer ones are unchanged.

        The second is as files of format version 1 have it.
        """
        values = {k: v for k, v in self._values.items() if k in names or self.fields[k].changed}
        revision = [self._definition.revision] * (self._definition.revision > 1)

        def hashed(own: str, code: dict[str, str]) -> str:
            text = json.dumps([self.base_name, own, values, code, *revision], sort_keys=True)
            return hashlib.sha256(text.encode()).hexdigest()[:12]

        logic, hashes = self._logic, self._home.hashes
        return (
            hashed(
                hashes.stored, {name: c.hashes.stored for name, c in logic.rule_changes.items()}
            ),
            hashed(hashes.former, {name: c.hashes.former for name, c in logic.changes.items()}),
        )

    @cached_property
    def _cache_key(self) -> str:
        """Equal only for games that give the same figures, with any bots. Every cache uses it."""
        if not (code := self._home.hashes.key):
            code = self._cache_key_of_ours
        changes = [(name, c.hashes.key) for name, c in self._logic.changes.items() if c.hashes.key]
        return digest_of(VERSION, code, changes, self._values)

    @cached_property
    def _cache_key_of_ours(self) -> str:
        base = self.base
        return (
            Digest().of(self._definition.without_presentation)
            if base is self
            else base._cache_key_of_ours
        )

    @property
    def _has_users_code(self) -> bool:
        return bool(self._home.own_code or self._logic.changes)

    def _check_unchanged(self) -> None:
        for hashes in (
            self._home.hashes,
            *(change.hashes for change in self._logic.changes.values()),
        ):
            hashes.check(self.name)

    @property
    def presets(self) -> dict[str, str]:
        """The help of each ready-made variant, by name."""
        return {name: preset.help for name, preset in self._definition.presets.items()}

    @property
    def bots(self) -> tuple[str, ...]:
        """The names of the bots that can play it."""
        return tuple(dict.fromkeys(("random", *self.scripts, "search", "learned", "expert")))

    @property
    def scripts(self) -> tuple[str, ...]:
        """The bots that were written for this game."""
        return tuple(self._definition.bots)

    @property
    def default_bot(self) -> str:
        """Who plays when no bot is named: "learned" if the game comes trained, or else "search"."""
        return "search" if self._definition.learning.weights is None else "learned"

    @property
    def quick_bot(self) -> str:
        """The scripted bot that gives first figures while a stronger bot's are on their way."""
        return self._definition.search.guide or next(iter(self.base.scripts), "random")

    @property
    def kinds(self) -> tuple[str, ...]:
        """The names of its kinds of move."""
        return self._logic.kinds

    @cached_property
    def endings(self) -> tuple[str, ...]:
        return words(self._definition.endings)

    @property
    def length_unit(self) -> str:
        """What a game's length counts, such as moves or turns."""
        return self._definition.length_unit

    def _measured(self, *, arrays: bool) -> list[Field]:
        fields = struct_of(self._definition.metrics).fields
        return [f for f in fields if f.name[0] != "_" and isinstance(f.shape, Array) == arrays]

    @property
    def metrics(self) -> dict[str, str]:
        """The help of each figure that it measures in a game, by name."""
        return {field.name: field.help for field in self._measured(arrays=False)}

    @property
    def shares(self) -> frozenset[str]:
        """The metrics that run from 0 to 1."""
        fields = self._measured(arrays=False)
        return frozenset(f.name for f in fields if f.share or f.shape.dtype.kind == "b")

    @property
    def tallies(self) -> dict[str, str]:
        """The help of each count that it sums over games, by name."""
        return {field.name: field.help for field in self._measured(arrays=True)}

    @property
    def best_score(self) -> Literal["highest", "lowest"] | None:
        """Which score is best, "highest" or "lowest". None for a game that has no score."""
        return self._definition.best_score if self._definition.score else None

    @property
    def played_for(self) -> Literal["score", "win"]:
        """What bots strive for: "score" or "win"."""
        return "score" if self._definition.is_played_for_score else "win"

    @property
    def has_secrets(self) -> bool:
        """Whether any seat may know what another does not."""
        return self._logic.has_secrets

    @property
    def overlays(self) -> Mapping[str, str]:
        """The label of each layer that its board can show, by name."""
        return self._definition.overlays

    @property
    def map_field(self) -> str | None:
        """The rule that `with_map` sets, if there is one."""
        return self._definition.map_field

    @property
    def editors(self) -> Mapping[str, Any]:
        """Its own editors, by the rule that each edits."""
        return self._definition.editors

    @property
    def pages(self) -> Mapping[str, Any]:
        """Its own pages in the app, by title."""
        return self._definition.pages

    @property
    def reports(self) -> Mapping[str, Any]:
        """What its board can save about a match, by the button's label."""
        return self._definition.reports

    def tool(self, part: str, name: str | None = None) -> Any:
        """Load a tool, as in `tool("lesson")` or `tool("pages", title)`. None if there is none."""
        if part not in TOOLS:
            raise unknown("kind of tool", part, TOOLS)
        tool = getattr(self._definition, part)
        tool = tool if name is None else tool.get(name)
        try:
            return resolve(tool, self._home.package) if isinstance(tool, str) else tool
        except Exception as error:
            problem = f"{type(error).__name__}: {error}"
            raise BadInput(f"Cannot load {tool!r}, in {self.title}'s {part}. {problem}") from error

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self._cache_key == other._cache_key

    def __hash__(self) -> int:
        return hash(self._cache_key)

    def __repr__(self) -> str:
        changes = self._described_by_changes()
        named = "" if self.name in (self.base_name, changes) else f" {self.name!r}"
        return f"<Game {self.base_name}{named}{f': {changes}' * (changes != self.base_name)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        # cloudpickle, because functions written in a notebook cannot be imported elsewhere.
        parts = self.name, self._logic, self._values, self._home, self._base
        return _unpickled, (cloudpickle.dumps(parts),)

    def __deepcopy__(self, memo: object) -> "Game":
        return self


def _unpickled(pickled: bytes) -> Game:
    return Game(*cloudpickle.loads(pickled))
