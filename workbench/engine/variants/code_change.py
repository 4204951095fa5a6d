"""One change that a variant makes to a game's code, frozen as it was when the variant was made."""

import dataclasses
import inspect
import re
from collections.abc import Mapping
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any

from pydantic.fields import FieldInfo

from workbench.engine.code import hashes_v1
from workbench.engine.code.digest import digest_of
from workbench.engine.code.hashes import Hashes, hashes_of
from workbench.engine.code.linking import is_shipped
from workbench.engine.code.snapshot import Snapshot
from workbench.engine.code.sources import NoSource, portable, statements_for
from workbench.engine.state.rules import describe_rule
from workbench.engine.variants.additions import NamedMove, NewMove, StateField
from workbench.engine.variants.extras import Extra, NewBot, NewEnding, NewMetric, NewParagraph
from workbench.engine.variants.public_code import PublicCode

Addition = FieldInfo | StateField | NewMove | NamedMove | Extra
BASE = "<base>"
"""Stands in a change's statements for the game that it changes."""


@dataclass(frozen=True)
class CodeChange:
    """A replaced function or an addition, with its source and its hashes."""

    value: FunctionType | Addition
    description: str
    statements: tuple[str, ...]
    """Source to run first."""
    expression: str
    """Source of the value that `variant` is given."""
    hashes: Hashes
    unwritable: str = ""
    """Why there is no source, if there is none."""

    @property
    def functions(self) -> list[FunctionType]:
        parts = vars(self.value).values() if dataclasses.is_dataclass(self.value) else [self.value]
        return [part for part in parts if isinstance(part, FunctionType)]

    @property
    def sentence(self) -> str:
        """What its author says of it."""
        match self.value:
            case StateField(help=text) | NewMetric(help=text) | NewParagraph(text=text):
                return text
            case NewMove(offer, apply):
                return sentence_of(apply) or sentence_of(offer)
        return next(map(sentence_of, self.functions), "")


def sentence_of(function: object) -> str:
    """The first paragraph of its docstring. The others are for programmers."""
    return " ".join((inspect.getdoc(function) or "").partition("\n\n")[0].split())


def code_change(name: str, given: Any, public: PublicCode) -> CodeChange:
    game_names = public.names | public.functions
    ours = game_names if all(map(is_shipped, public.rule_roots)) else {}
    freeze = Snapshot(fallback=game_names)
    value: Any
    functions: dict[str, FunctionType] = {}
    match given:
        case FieldInfo():
            value, description, expression = given, f"the added rule {name}", _rule_source(given)
        case StateField(default, sizes, secret):
            value = dataclasses.replace(given, imagine=freeze(given.imagine))
            description = f"the added state field {name}"
            parts = [repr(default), *map(str, sizes), *["secret=True"] * secret]
            parts += [f"values={value.values}"] * bool(value.values)
            if value.imagine:
                functions[f"imagine_{name}"] = value.imagine
                parts.append(f"imagine=imagine_{name}")
            expression = f"wb.state_field({', '.join(parts)})"
        case NewMove(offer, apply, secret, namer):
            value = NewMove(freeze(offer), freeze(apply), secret, freeze(namer))
            description = f"the added move {name}"
            functions = {f"offer_{name}": value.offer, f"apply_{name}": value.apply}
            parts = [*functions, *["secret=True"] * secret]
            if namer:
                functions[f"name_{name}"] = value.name
                parts.append(f"name=name_{name}")
            expression = f"wb.new_move({', '.join(parts)})"
        case NamedMove(function):
            functions[name] = freeze(function)
            value, description = NamedMove(functions[name]), f"the added move {name}"
            expression = name
        case NewEnding(check, side):
            value, description = NewEnding(freeze(check), side), f"the added ending {name}"
            functions[f"check_{name}"] = value.check
            expression = f"wb.new_ending(check_{name}{f', side={side!r}' * bool(side)})"
        case NewMetric(label, of, share):
            value, description = NewMetric(label, freeze(of), share), f"the added metric {name}"
            functions = {} if isinstance(of, str) else {f"measure_{name}": value.of}
            parts = [repr(label), next(iter(functions), repr(of)), *["share=True"] * share]
            expression = f"wb.new_metric({', '.join(parts)})"
        case NewBot(choose):
            value, description = NewBot(freeze(choose)), f"the added bot {name}"
            functions[name], expression = value.choose, f"wb.new_bot({name})"
        case NewParagraph(heading, text, replaces):
            expression = f"wb.new_paragraph({heading!r}, {text!r}{', replace=True' * replaces})"
            hashes = Hashes(stored=digest_of(expression)[:16])  # with no key: it changes no figure
            return CodeChange(given, f"the added paragraph {name}", (), expression, hashes)
        case _:
            value = functions[name] = freeze(given)
            description, expression = f"the replaced function {name}", name
    for function in functions.values():
        public.check_names(function)
    statements, unwritable, former = written_out(functions)
    statements = tuple(_through_the_game(statement, public) for statement in statements)
    rules: Any = {role: each for role, each in functions.items() if role != f"name_{name}"}
    rules = [
        [*rules.values()],
        "" if isinstance(given, FieldInfo) else _without_wording(expression),
    ]
    hashes = hashes_of([[*functions.values()], rules], rules, former + expression, ours)
    if isinstance(given, StateField) and given.help:
        expression = f"{expression[:-1]}, help={given.help!r})"
    return CodeChange(value, description, statements, expression, hashes, unwritable)


def _through_the_game(statement: str, public: PublicCode) -> str:
    """An import from one of our games, as a look-up that holds wherever that code moves to."""
    private = r"workbench\.games\.[\w.]+"
    found = re.fullmatch(rf"(?:from ({private}) )?import ({private}|\w+)(?: as (\w+))?", statement)
    if found is None or not (found[1] or "." in found[2]):
        return statement
    module, name, alias = found.groups()
    for table in ("functions", "names"):
        for key, value in getattr(public, table).items():
            home = None if isinstance(value, ModuleType) else getattr(value, "__module__", None)
            if (home, getattr(value, "__name__", "")) == (module, name):
                return f'{alias or name} = {BASE}.{table}["{key}"]'
    return statement


def _without_wording(expression: str) -> str:
    return re.sub(r", name=\w+", "", expression)


def written_out(functions: Mapping[str, FunctionType]) -> tuple[tuple[str, ...], str, str]:
    """The functions' source, why there is none, and their hash in files of format version 1."""
    seen: set[Any] = set()
    try:
        lines = [s for alias, each in functions.items() for s in statements_for(each, alias, seen)]
    except NoSource as error:
        return (), str(error), hashes_v1.of_bytecode(functions.values())
    statements = (each for line in lines for each in portable(line))
    return tuple(dict.fromkeys(statements)), "", hashes_v1.of_source(lines)


def _rule_source(field: FieldInfo) -> str:
    info = describe_rule("", field, field.default, field.default)
    span = "" if info.low is None else f", low={info.low}, high={info.high}"
    return f"wb.rule({field.default!r}, {info.help!r}{span}, origin={info.origin!r})"
