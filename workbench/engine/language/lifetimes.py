"""Finding the variables of a function that must last while it waits for an answer."""

import ast
from dataclasses import dataclass, field

from workbench.engine.language.scope import Binding, bindings_in, reads, walk

Live = frozenset[tuple[str, bool]]
"""The variables that will be read, each with whether a question comes first."""


@dataclass(eq=False)
class Steps:
    """What a function does at a place where it may wait. Each step may set `_waits`."""

    start: list[ast.stmt] = field(default_factory=list)
    resume: list[ast.stmt] = field(default_factory=list)
    either: list[ast.stmt] = field(default_factory=list)
    """Runs after `start` or `resume`."""
    listing: list[ast.stmt] = field(default_factory=list)
    """Lists the legal moves while it waits."""
    guessing: list[ast.stmt] = field(default_factory=list)
    """Imagines the answers that other seats have given already."""
    needs: set[str] = field(default_factory=set)
    """The variables that all but `start` read."""
    kept: set[str] = field(default_factory=set)
    """Those, and the variables that are read afterwards."""
    number: int = 0


class Pause(ast.stmt):
    """Stands in a function's body for a `yield`."""

    _fields = ()
    steps: Steps


def pauses_in(body: list[ast.stmt]) -> list[Pause]:
    return [node for each in body for node in walk(each) if isinstance(node, Pause)]


class Lifetimes:
    """Fills in each pause's `kept`, by following the body backwards."""

    def __init__(self, body: list[ast.stmt]) -> None:
        self.lasting: dict[tuple[str, int], Binding] = {}
        """The bindings whose values are kept."""
        at_entry = self._block(body, frozenset(), (frozenset(), frozenset()))
        self.lasting_from_entry = {name for name, is_kept in at_entry if is_kept}

    def _block(self, body: list[ast.stmt], live: Live, exits: tuple[Live, Live]) -> Live:
        """`exits` has what is live after a `break`, and after a `continue`."""
        for statement in reversed(body):
            live = self._before(statement, live, exits)
        return live

    def _before(self, node: ast.stmt, live: Live, exits: tuple[Live, Live]) -> Live:
        match node:
            case Pause(steps=steps):
                made = {each.name for step in steps.either for each in bindings_in(step)}
                steps.kept |= ({name for name, _ in live} - made) | steps.needs
                kept = frozenset((name, True) for name in steps.kept)
                return self._block(steps.start, kept, exits)
            case ast.Break():
                return exits[0]
            case ast.Continue():
                return exits[1]
            case ast.Return() | ast.Raise():
                return self._through(node, frozenset())
            case ast.If(test, body, otherwise):
                branches = self._block(body, live, exits) | self._block(otherwise, live, exits)
                return self._through(test, branches)
            case ast.While() | ast.For():
                return self._loop(node, live, exits)
            case ast.Match(subject, cases):
                branches = live.union(*(self._block(case.body, live, exits) for case in cases))
                for case in cases:
                    branches |= self._through(case.guard or case.pattern, branches)
                return self._through(subject, branches)
        return self._through(node, self._set(node, live))

    def _loop(self, node: ast.While | ast.For, live: Live, exits: tuple[Live, Live]) -> Live:
        is_endless = isinstance(node, ast.While) and getattr(node.test, "value", None) is True
        head = frozenset() if is_endless else self._block(node.orelse, live, exits)
        while True:
            entered = head | self._set(node, self._block(node.body, head, (live, head)))
            entered = self._through(node.test, entered) if isinstance(node, ast.While) else entered
            if entered == head:
                return self._through(node.iter, head) if isinstance(node, ast.For) else head
            head = entered

    def _set(self, node: ast.AST, live: Live) -> Live:
        for binding in bindings_in(node):
            if (binding.name, True) in live:
                self.lasting[binding.name, id(node)] = binding
            if not isinstance(node, ast.AugAssign):
                live -= {(binding.name, True), (binding.name, False)}
        return live

    def _through(self, node: ast.AST, live: Live) -> Live:
        for inner in walk(node):  # what is set further in may not be set at all
            if inner is not node or isinstance(inner, ast.NamedExpr):
                self._set(inner, live)
        return live | {(name, False) for name in reads(node)}
