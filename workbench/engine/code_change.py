"""One change that a variant makes to a game's code, frozen as it was when the variant was made."""

import dataclasses
import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from pydantic.fields import FieldInfo

from workbench.engine.additions import NewMove, StateField
from workbench.engine.digest import function_digest
from workbench.engine.linking import Snapshot, reachable
from workbench.engine.rules import describe_rule
from workbench.engine.sources import NoSource, essence, portable, statements_for


@dataclass(frozen=True)
class CodeChange:
    value: FunctionType | FieldInfo | StateField | NewMove
    description: str
    statements: tuple[str, ...]
    """Source to run first."""
    expression: str
    """Source of the value that `variant` is given."""
    identity: str
    unwritable: str = ""
    """Why there is no source, if there is none."""

    @property
    def functions(self) -> list[FunctionType]:
        parts = vars(self.value).values() if dataclasses.is_dataclass(self.value) else [self.value]
        return [part for part in parts if isinstance(part, FunctionType)]


def code_change(name: str, given: Any, game_names: Mapping[str, Any]) -> CodeChange:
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
    statements, unwritable, identity = written_out(functions)
    return CodeChange(value, description, statements, expression, identity + expression, unwritable)


def written_out(functions: Mapping[str, FunctionType]) -> tuple[tuple[str, ...], str, str]:
    """The functions' source, why there is none, and a hash that follows what they do."""
    seen: set[Any] = set()
    try:
        lines = [s for alias, each in functions.items() for s in statements_for(each, alias, seen)]
    except NoSource as error:
        digests = [function_digest(each) for each in reachable(*functions.values())]
        return (), str(error), _hashed("".join(digests))
    statements = (each for line in lines for each in portable(line))
    return tuple(dict.fromkeys(statements)), "", _hashed(essence(lines))


def _hashed(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _rule_source(field: FieldInfo) -> str:
    info = describe_rule("", field, field.default, field.default)
    span = "" if info.low is None else f", low={info.low}, high={info.high}"
    return f"wb.rule({field.default!r}, {info.help!r}{span}, origin={info.origin!r})"
