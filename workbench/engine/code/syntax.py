"""A function's syntax tree, and a function from a changed tree, at the same file and lines."""

import __future__

import ast
import dis
from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

from workbench.engine.code.linking import lines_of, names_used, nested_code
from workbench.engine.code.sources import first_line

_PADDING = ("PUSH_NULL", "EXTENDED_ARG", "NOP")


def tree_of(function: FunctionType) -> ast.FunctionDef | None:
    """The function's syntax tree. None if its text is lost, or is no longer what it runs."""
    code = function.__code__
    if kept := vars(function).get("_tree"):
        return unshared(kept)  # type: ignore[no-any-return]
    for node in deepcopy(
        _functions_by_line("".join(lines_of(function))).get(code.co_firstlineno, [])
    ):
        if isinstance(node, ast.Lambda):
            body: list[ast.stmt] = [ast.copy_location(ast.Return(node.body), node.body)]
        else:
            body = node.body
        tree = definition("rule", "", body, node)
        tree.args = node.args
        with suppress(SyntaxError):
            if _steps(_compiled(tree, code)) == _steps(code):
                return tree
    return None


def unshared(node: Any) -> Any:
    """A copy of a tree in which no node stands in two places, so that each can be changed."""
    if isinstance(node, list):
        return [unshared(each) for each in node]
    if not isinstance(node, ast.AST):
        return node
    fields = {name: unshared(part) for name, part in ast.iter_fields(node)}
    return ast.copy_location(type(node)(**fields), node)


@lru_cache(32)
def _functions_by_line(text: str) -> dict[int, list[ast.Lambda | ast.FunctionDef]]:
    found: dict[int, list[ast.Lambda | ast.FunctionDef]] = {}
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Lambda | ast.FunctionDef):
                line = node.lineno if isinstance(node, ast.Lambda) else first_line(node)
                found.setdefault(line, []).append(node)
    return found


def definition(name: str, parameters: str, body: list[ast.stmt], at: ast.AST) -> ast.FunctionDef:
    (made,) = filled(f"def {name}({parameters}): pass", at)
    assert isinstance(made, ast.FunctionDef)
    made.body = body
    return made


def filled(template: str, at: ast.AST, **holes: Any) -> list[ast.stmt]:
    """The template's statements, placed `at` a node, with nodes in place of the named holes."""

    class Filler(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> Any:
            return holes.get(node.id, node)

        def visit_Expr(self, node: ast.Expr) -> Any:
            hole = holes.get(getattr(node.value, "id", ""))
            return hole if isinstance(hole, list) else self.generic_visit(node)

    tree = ast.parse(template)
    for node in ast.walk(tree):
        ast.copy_location(node, at)
    statements: list[ast.stmt] = Filler().visit(tree).body
    return statements


def expression(template: str, at: ast.AST, **holes: Any) -> ast.expr:
    (statement,) = filled(f"return {template}", at, **holes)
    assert isinstance(statement, ast.Return)
    assert statement.value
    return statement.value


def free_names(tree: ast.FunctionDef) -> tuple[str, ...]:
    module = ast.fix_missing_locations(ast.Module([tree], []))
    return names_used(compile(module, "<rule>", "exec", dont_inherit=True))[0]


def rebuilt(tree: ast.FunctionDef, like: FunctionType, names: Mapping[str, Any]) -> FunctionType:
    """The tree as a function that sees what `like` sees, and these names too."""
    old = like.__code__
    code = _compiled(tree, old).replace(co_name=old.co_name, co_firstlineno=old.co_firstlineno)
    cells = dict(zip(old.co_freevars, like.__closure__ or (), strict=True))
    closure = tuple(cells[name] for name in code.co_freevars)
    made = FunctionType(code, {**like.__globals__, **names}, like.__name__, None, closure)
    made.__defaults__, made.__kwdefaults__ = like.__defaults__, like.__kwdefaults__
    return made


def generated(tree: ast.FunctionDef, like: FunctionType, names: Mapping[str, Any]) -> FunctionType:
    """As `rebuilt`, for a function with parameters of its own, which keeps its tree."""
    made = rebuilt(tree := unshared(tree), like, names)
    made.__defaults__ = made.__kwdefaults__ = None
    vars(made)["_tree"] = tree
    return made


def _compiled(tree: ast.FunctionDef, like: CodeType) -> CodeType:
    tree.name = "<rule>"  # no name in its body can then mean the function itself
    outer = definition("outer", ", ".join(like.co_freevars), [tree], tree)
    module = ast.fix_missing_locations(ast.Module([outer], []))
    flags = like.co_flags & __future__.annotations.compiler_flag
    whole = compile(module, like.co_filename, "exec", flags, dont_inherit=True)
    return next(code for code in nested_code(whole) if code.co_name == tree.name)


def _steps(code: CodeType) -> list[tuple[str, Any]]:
    """What code does, less what depends on its surroundings: a call on a module differs by file."""
    return [
        (
            step.opname.replace("LOAD_METHOD", "LOAD_ATTR"),
            None if step.opcode in dis.hasjrel or type(step.argval) is CodeType else step.argval,
        )
        for part in nested_code(code)
        for step in dis.get_instructions(part)
        if step.opname not in _PADDING
    ]
