"""Numba stops at a function's first fault. To find the others, it is given the rest of the text."""

import ast
import linecache
import re
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any

from workbench.engine.code.syntax import expression, filled, rebuilt, tree_of


@dataclass
class Omissions:
    lines: set[tuple[str, int]] = field(default_factory=set)
    """The file and number of each line to leave out."""
    drafts: dict[str, Any] = field(default_factory=dict)
    """What was drafted meanwhile, which must never run."""
    _maimed: set[str] = field(default_factory=set)
    """The functions that have lost a `return`."""

    def clear(self) -> None:
        self.lines, self.drafts, self._maimed = set(), {}, set()

    def explains(self, file: str, line: int) -> bool:
        """Whether a fault in this line may only follow from what was left out."""
        return bool(self._maimed & set(re.findall(r"\w+", linecache.getline(file, line))))

    def without(self, function: FunctionType) -> FunctionType:
        numbers = {line for file, line in self.lines if file == function.__code__.co_filename}
        tree = tree_of(function) if numbers else None
        if tree is None:
            return function
        dropper = _Dropper(numbers)
        dropper.generic_visit(tree)
        if dropper.has_lost_a_result:
            self._maimed.add(function.__name__)
        made = rebuilt(tree, function, {})
        vars(made)["_tree"] = tree
        return made


def _names(nodes: list[ast.AST], use: type) -> set[str]:
    every = (each for node in nodes for each in ast.walk(node))
    return {each.id for each in every if isinstance(each, ast.Name) and isinstance(each.ctx, use)}


class _Dropper(ast.NodeTransformer):
    """Drops the statements at some lines, and those that read a variable which they set."""

    def __init__(self, lines: set[int]) -> None:
        self._lines, self._unset, self.has_lost_a_result = lines, set[str](), False

    def visit(self, node: ast.AST) -> Any:
        if not isinstance(node, ast.stmt):
            return self.generic_visit(node)
        own: list[Any] = [n for n in ast.iter_child_nodes(node) if isinstance(n, ast.expr)]
        last = max((each.end_lineno for each in own), default=node.lineno)
        is_faulty = any(node.lineno <= line <= last for line in self._lines)
        if not (is_faulty or _names(own, ast.Load) & self._unset):
            return self.generic_visit(node)
        if isinstance(node, ast.If | ast.While):
            node.test = expression("len((0,)) > 0", node)
            return self.generic_visit(node)
        self._unset |= _names([node], ast.Store)
        if any(isinstance(each, ast.Return) for each in ast.walk(node)):
            self.has_lost_a_result = True
        return filled("return 0" if isinstance(node, ast.Return) else "pass", node)
