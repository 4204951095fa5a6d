"""One change that a variant makes to a game's code, frozen as it was when the variant was made."""

import dataclasses
import re
from collections.abc import Mapping
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from pydantic.fields import FieldInfo

from workbench.engine import seal_v1
from workbench.engine.additions import NewMove, StateField
from workbench.engine.rules import describe_rule
from workbench.engine.seal import Seal, sealed
from workbench.engine.snapshot import Snapshot
from workbench.engine.sources import NoSource, portable, statements_for


@dataclass(frozen=True)
class CodeChange:
    value: FunctionType | FieldInfo | StateField | NewMove
    description: str
    statements: tuple[str, ...]
    """Source to run first."""
    expression: str
    """Source of the value that `variant` is given."""
    seal: Seal
    unwritable: str = ""
    """Why there is no source, if there is none."""

    @property
    def functions(self) -> list[FunctionType]:
        parts = vars(self.value).values() if dataclasses.is_dataclass(self.value) else [self.value]
        return [part for part in parts if isinstance(part, FunctionType)]


def code_change(name: str, given: Any, game_names: Mapping[str, Any], is_ours: bool) -> CodeChange:
    ours = game_names if is_ours else {}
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
        case _:
            value = functions[name] = freeze(given)
            description, expression = f"the replaced function {name}", name
    statements, unwritable, former = written_out(functions)
    rules: Any = {role: each for role, each in functions.items() if role != f"name_{name}"}
    rules = [
        [*rules.values()],
        "" if isinstance(given, FieldInfo) else _without_wording(expression),
    ]
    seal = sealed([[*functions.values()], rules], rules, former + expression, ours)
    return CodeChange(value, description, statements, expression, seal, unwritable)


def _without_wording(expression: str) -> str:
    return re.sub(r", name=\w+", "", expression)


def written_out(functions: Mapping[str, FunctionType]) -> tuple[tuple[str, ...], str, str]:
    """The functions' source, why there is none, and their hash in files of format version 1."""
    seen: set[Any] = set()
    try:
        lines = [s for alias, each in functions.items() for s in statements_for(each, alias, seen)]
    except NoSource as error:
        return (), str(error), seal_v1.of_bytecode(functions.values())
    statements = (each for line in lines for each in portable(line))
    return tuple(dict.fromkeys(statements)), "", seal_v1.of_source(lines)


def _rule_source(field: FieldInfo) -> str:
    info = describe_rule("", field, field.default, field.default)
    span = "" if info.low is None else f", low={info.low}, high={info.high}"
    return f"wb.rule({field.default!r}, {info.help!r}{span}, origin={info.origin!r})"
