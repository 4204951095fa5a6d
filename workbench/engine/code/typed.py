"""Reading the annotations of moves and scripts, where they are rules and not only hints."""

import ast
import inspect
import sys
from collections.abc import Mapping
from contextlib import suppress
from enum import IntEnum
from types import FunctionType
from typing import Annotated, Any, get_args, get_origin

from workbench.engine.code.linking import is_shipped, names_used, reachable, references
from workbench.engine.code.syntax import tree_of
from workbench.engine.state.card_types import CardNumber, is_card
from workbench.engine.state.layout import words_in
from workbench.engine.state.questions import Part, Words, word_for


def yields(function: FunctionType) -> bool:
    return bool(function.__code__.co_flags & inspect.CO_GENERATOR)


def asks(function: FunctionType, fallback: Mapping[str, Any] | None = None) -> bool:
    """Whether it is a generator that comes to a question, itself or through a helper."""
    if not yields(function):
        return False
    borrowed = [(fallback or {}).get(name) for name in names_used(function.__code__)[0]]
    roots = [function, *filter(inspect.isfunction, borrowed)]
    return any(word_for(each) for each in reachable(*roots))


def types_of(function: FunctionType, fallback: Mapping[str, Any] | None = None) -> dict[str, Part]:
    """The type of each annotated parameter and variable that holds numbers."""
    if "_types" in vars(function):
        return dict(vars(function)["_types"])
    home = vars(sys.modules[function.__module__]) if is_shipped(function) else function.__globals__
    names = {**(fallback or {}), **home, **dict(references(function))} | dict(home)
    found = {}
    for node in ast.walk(tree_of(function) or ast.Pass()):
        match node:
            case ast.arg(name, ast.expr() as hint) | ast.AnnAssign(ast.Name(name), hint):
                given = function.__annotations__.get(name, getattr(hint, "value", None))
                if given is None or isinstance(given, ast.AST):
                    given = ast.unparse(hint)
                with suppress(NameError, AttributeError):  # such as a `State` that is not imported
                    if part := _part(eval(given, names) if isinstance(given, str) else given):
                        found[name] = part
    return found


def _part(hint: Any) -> Part | None:
    if get_origin(hint) is Annotated:
        inner, *marks = get_args(hint)
        inner = CardNumber if any(map(is_card, marks)) else inner
        part = Part("seat") if "seat" in marks else _part(inner)
        return part and part._replace(is_secret=part.is_secret or "secret" in marks)
    if get_origin(hint) is list:
        part = _part(get_args(hint)[0])
        return part and part._replace(is_list=True)
    if words := words_in(hint):
        return Part(Words(words))
    is_enum = inspect.isclass(hint) and issubclass(hint, IntEnum)
    return Part(hint) if is_enum or hint in (int, bool, float) else None
