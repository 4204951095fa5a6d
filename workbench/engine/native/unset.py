"""Making compiled code fail, as Python does, when it reads a variable that was never set."""

import ast
from collections.abc import Iterator
from typing import Any

from workbench.engine.code.syntax import expression, filled

_SCOPES = ast.FunctionDef, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp
_ENDS = ast.Return, ast.Raise, ast.Break, ast.Continue
REQUIRE = "_require_set"
"""The name under which the rewritten function expects `require`."""


def require(is_set: bool) -> None:
    if not is_set:
        raise ValueError


def check_reads(tree: ast.FunctionDef) -> None:
    """Give each variable that may be read too early a flag, and test it at each such read."""
    parameters = {each.arg for each in ast.walk(tree.args) if isinstance(each, ast.arg)}
    nodes = list(ast.walk(tree))
    otherwise_set = {each.target.id for each in nodes if isinstance(each, ast.NamedExpr)}
    otherwise_set |= {str(each.name) for each in nodes if isinstance(each, ast.MatchAs)}
    statements = [each for each in nodes if isinstance(each, ast.stmt)]
    own = {name for each in statements for name in _set_by(each)} - parameters - otherwise_set
    doubtful: list[ast.Name] = []
    _follow(tree.body, own, doubtful)
    if names := sorted({read.id for read in doubtful}):
        tree.body = [
            *(flag for name in names for flag in filled(f"_has_{name} = False", tree.body[0])),
            *_Flagger(names, doubtful).visit(ast.Module(tree.body, [])).body,
        ]


def _set_by(statement: ast.AST) -> list[str]:
    match statement:
        case ast.Assign(targets):
            pass
        case ast.AugAssign(target) | ast.For(target) | ast.AnnAssign(target, _, ast.expr()):
            targets = [target]
        case _:
            return []
    names = (each for target in targets for each in ast.walk(target) if isinstance(each, ast.Name))
    return [name.id for name in names if isinstance(name.ctx, ast.Store)]


def _reads(node: ast.AST, unset: set[str]) -> Iterator[ast.Name]:
    """In a statement's own expressions, and not in the statements under it."""
    if isinstance(node, _SCOPES):
        inner = (each for each in ast.walk(node) if isinstance(each, ast.arg | ast.Name))
        bound = (each for each in inner if not isinstance(getattr(each, "ctx", 0), ast.Load))
        unset = unset - {getattr(each, "id", None) or getattr(each, "arg", "") for each in bound}
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Name):
            is_read = isinstance(child.ctx, ast.Load) or isinstance(node, ast.AugAssign)
            yield from [child] if is_read and child.id in unset else []
        elif not isinstance(child, ast.stmt):
            yield from _reads(child, unset)


def _follow(body: list[ast.stmt], unset: set[str], doubtful: list[ast.Name]) -> set[str]:
    """The variables that may still be unset after these statements."""
    for statement in body:
        doubtful += _reads(statement, unset)
        match statement:
            case ast.If():
                unset = _follow(statement.body, unset, doubtful) | _follow(
                    statement.orelse, unset, doubtful
                )
            case ast.For() | ast.While():
                _follow(statement.body, unset - set(_set_by(statement)), doubtful)
                _follow(statement.orelse, unset, doubtful)
            case ast.Match():
                for case in statement.cases:
                    _follow(case.body, unset, doubtful)
            case _:
                unset = set() if isinstance(statement, _ENDS) else unset - set(_set_by(statement))
    return unset


class _Flagger(ast.NodeTransformer):
    def __init__(self, names: list[str], doubtful: list[ast.Name]) -> None:
        self._names, self._doubtful = names, doubtful

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node in self._doubtful and isinstance(node.ctx, ast.Load):
            return expression(f"({REQUIRE}(_has_{node.id}), {node.id})[1]", node)
        return node

    def generic_visit(self, node: ast.AST) -> Any:
        super().generic_visit(node)
        names = [name for name in _set_by(node) if name in self._names]
        flags = [flag for name in names for flag in filled(f"_has_{name} = True", node)]
        if isinstance(node, ast.For):
            node.body[:0] = flags
        elif isinstance(node, ast.AugAssign):
            is_doubtful = node.target in self._doubtful
            return [*filled(f"{REQUIRE}(_has_{names[0]})", node), node] if is_doubtful else node
        elif flags:
            return [node, *flags]
        return node
