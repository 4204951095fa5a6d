"""A named move's legal uses, from the types of its parts and the `wb.require` lines at its top."""

import ast
import inspect
import string
from collections.abc import Iterator
from types import FunctionType

from workbench.engine.code.linking import unmarked
from workbench.engine.code.syntax import expression
from workbench.engine.code.typed import types_of
from workbench.engine.language.kinds import MOST_PARTS, Kind
from workbench.engine.language.scope import Known, Scope, bindings_in, reads, walk
from workbench.engine.language.source import Setting, Source
from workbench.engine.language.waiting import add_once
from workbench.engine.state.questions import Part, require


def roles_of(move: FunctionType) -> dict[str, str]:
    """Each parameter's role: "s" for the first, "rules" and "dice" by name, and else "part"."""
    names = list(inspect.signature(unmarked(move)[0]).parameters)
    return {
        name: "s" if name == names[0] else name if name in ("rules", "dice") else "part"
        for name in names
    }


def kind_of(name: str, move: FunctionType) -> Kind:
    function = unmarked(move)[0]
    types = types_of(function)
    labels = tuple(label for label, role in roles_of(move).items() if role == "part")
    parts = tuple(types.get(label, Part()) for label in labels)
    return Kind(name, parts, labels, vars(function).get("_wording", ""))


def split(source: Source) -> tuple[list[ast.stmt], list[ast.stmt]]:
    """A move's lines up to its last `wb.require`, and its effect, which needs their variables."""
    body = source.tree.body
    tests = [each for each in body if _required(source, each)]
    top = body[: body.index(tests[-1]) + 1] if tests else []
    return top, [each for each in body if each not in tests]


def _required(source: Source, statement: ast.stmt) -> list[ast.expr]:
    match statement:
        case ast.Expr(ast.Call(args=[test]) as call) if source.scope.word_called(call) is require:
            is_several = isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And)
            return test.values if is_several else [test]  # type: ignore[attr-defined]
    return []


def offer_of(move: FunctionType, kind: Kind, setting: Setting) -> tuple[FunctionType, int]:
    """A function `(s, rules, moves)` that adds each legal use of the move, and its kind."""
    roles = roles_of(move)
    given = {name: setting.context.get(role, Known(None)) for name, role in roles.items()}
    source = Source(move, given, setting)
    top, effect = split(source)
    number = source.number_of(kind, source.tree)
    for at, why in _faults(source, kind, top, effect):
        source.refuse(at, why)
    body = source.write("_seen = 0", source.tree)
    for name, role in roles.items():
        if role in ("s", "rules"):
            body += source.write(f"{name} = _{role}", source.tree)
    steps: list[ast.AST] = []
    for each in top:
        steps += _required(source, each) if isinstance(each, ast.Expr) else [each]
    body += _Loops(source, kind, number).around(steps, list(kind.labels))
    return source.made(["_s", "_rules", "_moves"], body), number


def _faults(
    source: Source, kind: Kind, top: list[ast.stmt], effect: list[ast.stmt]
) -> Iterator[tuple[ast.AST, str]]:
    tree = source.tree
    if not tree.args.args or tree.args.vararg or tree.args.kwarg or tree.args.kwonlyargs:
        yield tree, "A move takes the state, `rules` and `dice` if it uses them, and its parts."
    if len(kind.parts) > MOST_PARTS:
        yield tree, f"A move has up to {MOST_PARTS} parts. Ask for the others with wb.ask."
    if any(part.of is float or part.is_list for part in kind.parts):
        yield tree, "A part of a move is an int, a bool, an IntEnum or a wb.Seat."
    holes = {name for _, name, _, _ in string.Formatter().parse(kind.wording) if name is not None}
    if kind.wording and holes != set(kind.labels):
        wanted = ", ".join(f"{{{label}}}" for label in kind.labels) or "no {...}"
        yield tree, f"The wording of this move must have {wanted} in it, and no others."
    for statement in top:
        is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
        is_naming = isinstance(statement, ast.Assign | ast.AnnAssign) and not any(
            isinstance(node, ast.Yield | ast.YieldFrom)
            or (isinstance(node, ast.Attribute | ast.Subscript) and type(node.ctx) is ast.Store)
            for node in walk(statement)
        )
        if not (is_text or is_naming or _required(source, statement)):
            yield statement, "Only lines that set a variable may come before a wb.require."
        elif "dice" in reads(statement):
            yield statement, "Whether a move is legal cannot depend on the dice."
        elif {each.name for each in bindings_in(statement)} & set(kind.labels):
            yield statement, "A part of the move cannot be changed before its last wb.require."
    for node in (node for statement in effect for node in walk(statement)):
        if source.scope.word_called(node) is require:
            yield node, "wb.require takes one test, and stands outside any `if` or loop."


def may_repeat(options: ast.expr, scope: Scope) -> bool:
    """Whether an option may come twice, as a card may in a hand."""
    match options:
        case ast.ListComp(ast.Name(item), [ast.comprehension(ast.Name(each), among)]):
            return item != each or may_repeat(among, scope)
        case ast.Call(callee):
            return scope.value_of(callee) is not range
    return not scope.enum_named(options)


def adding_move(may_be_there: bool, numbers: str) -> str:
    return f"_seen = ADD(_moves, _seen, {numbers})" if may_be_there else f"_moves.add({numbers})"


class _Loops:
    """Each test stands as far out as it can, so a part is tried only if those before it pass."""

    def __init__(self, source: Source, kind: Kind, number: int) -> None:
        self._source, self._kind, self._number = source, kind, number
        self._may_repeat = False

    def around(self, steps: list[ast.AST], unset: list[str]) -> list[ast.stmt]:
        source = self._source
        if not steps and not unset:
            parts = ", ".join([str(self._number), *self._kind.labels])
            return source.write(adding_move(self._may_repeat, parts), source.tree, ADD=add_once)
        step = steps[0] if steps else None
        match step:
            case ast.Compare(ast.Name(label), [ast.In()], [among]) if label in unset:
                if not reads(among) & set(unset):
                    self._may_repeat |= may_repeat(among, source.scope)
                    return self._loop(label, among, steps[1:], unset)
                needed = reads(among)
            case _:
                needed = reads(step) if step else set(unset)
        if label := next((each for each in unset if each in needed), ""):
            return self._loop(label, self._every(label), steps, unset)
        rest = self.around(steps[1:], unset)
        if isinstance(step, ast.stmt):
            return [step, *rest]
        return source.write("if TEST: BODY", step or source.tree, TEST=step, BODY=rest)

    def _loop(
        self, label: str, among: ast.expr, steps: list[ast.AST], unset: list[str]
    ) -> list[ast.stmt]:
        body = self.around(steps, [each for each in unset if each != label])
        return self._source.write(f"for {label} in AMONG: BODY", among, AMONG=among, BODY=body)

    def _every(self, label: str) -> ast.expr:
        source, part = self._source, self._kind.parts[self._kind.labels.index(label)]
        if part.is_enum:
            return expression(source.members(part.of), source.tree)
        if part.of == "seat":
            return expression(f"range({source.seat_count})", source.tree)
        if part.of is not bool:
            source.refuse(
                source.tree,
                f"Nothing says what `{label}` may be. Annotate it as an IntEnum, a bool or a "
                f"wb.Seat, or first write wb.require({label} in ...).",
            )
        return expression("(False, True)", source.tree)
