"""Python source for a variant, and for a whole game that was written in notebook cells."""

import ast
import dataclasses
import inspect
import linecache
import pprint
import re
import sys
import textwrap
from collections.abc import Iterator, Mapping
from enum import Enum
from typing import Any

from workbench.engine.cards.cells import is_cell
from workbench.engine.code.linking import is_game_code, names_used, reachable, references
from workbench.engine.code.snapshot import original_of
from workbench.engine.code.sources import NoSource, binding, first_line, literal
from workbench.engine.definition import TOOLS, Definition, Preset, Search
from workbench.engine.errors import BadInput
from workbench.engine.outcome import Side
from workbench.engine.state.layout import struct_of
from workbench.engine.variants.code_change import BASE, CodeChange


def source_of(definition: Definition, variable: str) -> str:
    """Only what the game uses, ending with `variable = wb.define(...)`."""
    writer = _Writer()
    try:
        parts = [repr(definition.name), *writer.keywords(definition)]
        statements = list(dict.fromkeys(["import workbench as wb", *writer.statements]))
        _refuse_clashes(statements)
        imports = [each for each in statements if each.startswith(("import ", "from "))]
        rest = [each for each in statements if each not in imports]
        call = "".join(f"\n    {part}," for part in parts)
        text = "\n\n\n".join(["\n".join(imports), *rest, f"{variable} = wb.define({call}\n)"])
        _refuse_if_stale(definition, text, variable)
    except NoSource as error:
        raise BadInput(
            f"Cannot write out {definition.name}: {error}. Put its cells in one .py file, and open "
            "that with wb.game."
        ) from None
    return text


def variant_source(
    name: str, values: Mapping[str, Any], code: Mapping[str, CodeChange], base: str, variable: str
) -> str:
    """Statements that make `variable` from the expression `base`."""
    statements: list[str] = []
    for change in code.values():
        if change.unwritable:
            raise BadInput(f"Cannot write out {change.description}: {change.unwritable}.")
        statements += [
            re.sub(rf"\A(\w+ = ){BASE}", lambda found: found[1] + base, each)
            for each in change.statements
        ]
    # An added rule's value needs a second call, since its keyword is taken in the first.
    cells = {key: value for key, value in values.items() if is_cell(key)}
    first = [f"{k}={_source(v)}" for k, v in values.items() if k not in code and k not in cells]
    first += [f"**{cells!r}"] * bool(cells)
    first += [f"{key}={change.expression}" for key, change in code.items()]
    second = [f"{key}={value!r}" for key, value in values.items() if key in code]
    calls = [_call("variant", [repr(name), *each]) for each in (first, second) if each]
    return "\n\n".join([*dict.fromkeys(statements), "".join([f"{variable} = {base}", *calls])])


def _source(value: Any) -> str:
    if isinstance(value, str) and "\n" in value and not any(mark in value for mark in '"\\\r\0'):
        return f'"""\\\n{value}"""'
    return pprint.pformat(value, width=90, sort_dicts=False, compact=True)


def _call(method: str, arguments: list[str]) -> str:
    line = ", ".join(arguments)
    if len(line) > 60 or "\n" in line:
        line = "".join(f"\n    {argument}," for argument in arguments) + "\n"
    return f".{method}({line})"


class _Writer:
    def __init__(self) -> None:
        self.statements: list[str] = []
        self._seen: set[Any] = set()

    def keywords(self, parts: Definition | Search) -> Iterator[str]:
        for field in dataclasses.fields(parts):
            make: Any = field.default_factory
            default = field.default if make is dataclasses.MISSING else make()
            value = getattr(parts, field.name)
            if field.name in TOOLS:  # one that is given as an object has no source to write
                named = value.values() if isinstance(value, Mapping) else [value]
                value = value if all(isinstance(each, str) for each in named) else default
            if field.kw_only and value != default:
                yield f"{field.name}={self._expression(value, field.name)}"

    def _expression(self, value: Any, role: str) -> str:
        if isinstance(value, Search):
            return f"wb.Search({', '.join(self.keywords(value))})"
        if isinstance(value, Preset):
            changes = (f"{k}={self._expression(v, k)}" for k, v in value.changes.items())
            return f"wb.Preset({', '.join([repr(value.help), *changes])})"
        if isinstance(value, list | tuple) and any(isinstance(each, Side) for each in value):
            return repr(value)
        if isinstance(value, Mapping):
            items = (f"{k!r}: {self._expression(v, f'{role}_{k}')}" for k, v in value.items())
            return f"{{{', '.join(items)}}}"
        if role in ("replaceable", "moves", "effects"):
            return f"[{', '.join(self._expression(each, 'rule') for each in value)}]"
        if inspect.isclass(value) or is_game_code(value):
            value = original_of(value) if inspect.isclass(value) else value
            name: str = value.__name__ if value.__name__.isidentifier() else f"the_{role}"
            self._bind(name := name.replace("-", "_"), value)
            return name
        return literal(value)

    def _bind(self, name: str, value: Any) -> None:
        functions = reachable(value) if is_game_code(value) else []
        for used in [value, *(each for f in functions for _, each in references(f))]:
            is_own_class = inspect.isclass(used) and used.__module__ == "__main__"
            if is_own_class and not issubclass(used, Enum) and used not in self._seen:
                self._write_class(used)
        self.statements += binding(name, value, self._seen)

    def _write_class(self, cls: type) -> None:
        self._seen.add(cls)
        text, names = _class_text(cls), vars(sys.modules["__main__"])
        for name in names_used(compile(text, "<class>", "exec"))[0]:
            if name in names and not name.startswith("__"):
                self._bind(name, names[name])
        self.statements.append(text)


def _class_text(cls: type) -> str:
    """Python keeps no text for a class in a cell, so take the last that ran under its name."""
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    for cell in reversed(shell.history_manager.input_hist_parsed if shell else []):
        try:
            nodes = ast.parse(cell).body
        except SyntaxError:
            continue
        for node in reversed(nodes):
            if isinstance(node, ast.ClassDef) and node.name == cls.__name__:
                return "\n".join(cell.split("\n")[first_line(node) - 1 : node.end_lineno])
    try:
        return textwrap.dedent(inspect.getsource(cls)).rstrip()
    except (OSError, TypeError):
        raise NoSource(f"the text of {cls.__name__} is not available") from None


def _refuse_clashes(statements: list[str]) -> None:
    taken = set()
    for node in ast.parse("\n".join(statements)).body:
        match node:
            case ast.Assign([ast.Name(name)]) | ast.FunctionDef(name) | ast.ClassDef(name):
                if name in taken:
                    raise NoSource(f"it uses two different things that are both called {name}")
                taken.add(name)


def _refuse_if_stale(definition: Definition, text: str, variable: str) -> None:
    def outline(game: Definition) -> object:
        records: list[Any] = [game.state, game.memory, game.metrics]
        return [repr(struct_of(each)) for each in records], game.rules().model_dump(mode="json")

    names: dict[str, Any] = {"__name__": "__main__"}
    linecache.cache["<game>"] = len(text), None, text.splitlines(keepends=True), "<game>"
    try:
        exec(compile(text, "<game>", "exec", dont_inherit=True), names)
    except Exception as error:
        raise NoSource(f"its code does not run by itself ({error})") from error
    if outline(names[variable]._definition) != outline(definition):
        raise BadInput(
            f"A class of {definition.name} has changed since wb.define. Run that cell again."
        )
