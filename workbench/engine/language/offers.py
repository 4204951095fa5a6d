"""A named move's legal uses, from the types of its parts and the `wb.require` lines at its top."""

import ast
import inspect
import string
from collections.abc import Iterator
from types import FunctionType
from typing import Any

from workbench.engine.code.linking import replaced_by, unmarked
from workbench.engine.code.syntax import expression, generated, unshared
from workbench.engine.code.typed import types_of, yields
from workbench.engine.language.kinds import MOST_PARTS, Kind
from workbench.engine.language.scope import (
    Known,
    Scope,
    bindings_in,
    is_place,
    item_of,
    reads,
    walk,
)
from workbench.engine.language.source import Setting, Source
from workbench.engine.language.waiting import add_once
from workbench.engine.state.card_types import CardNumber
from workbench.engine.state.layout import Flags, Keyed
from workbench.engine.state.questions import Part, Words, is_move, options_of, require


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
    is_secret = options_of(function).get("secret", False)
    return Kind(name, parts, labels, vars(function).get("_wording", ""), is_secret)


def as_move(linked: FunctionType, setting: Setting) -> FunctionType:
    """A plain function that replaces a move is its effect, under that move's own tests."""
    effect, replaced = unmarked(linked)[0], replaced_by(linked)
    if is_move(effect) or not is_move(replaced):
        return linked
    source = Source(replaced, {}, setting)
    call = f"return {'yield from ' * yields(effect)}EFFECT({', '.join(roles_of(replaced))})"
    source.tree.body = [*split(source)[0], *source.write(call, source.tree, EFFECT=linked)]
    made = generated(source.tree, replaced, source.scope.added)
    vars(made).update(vars(replaced) | {"_tree": vars(made)["_tree"], "_types": types_of(replaced)})
    return made


def place_of(label: str) -> str:
    """A part that is a record is numbered by its place in a list. This variable has the number."""
    return f"_{label}_place"


def split(source: Source) -> tuple[list[ast.stmt], list[ast.stmt]]:
    """A move's lines up to its last `wb.require`, and its effect, which needs their variables."""
    body = source.tree.body
    tests = [each for each in body if _required(source, each)]
    top = body[: body.index(tests[-1]) + 1] if tests else []
    effect = [
        line
        for each in body
        for line in (_finding_records(source, each) if each in tests else [each])
    ]
    return top, effect


def _finding_records(source: Source, requirement: ast.stmt) -> Iterator[ast.stmt]:
    for test in _required(source, requirement):
        match test:
            case ast.Compare(ast.Name(label), [ast.In()], [among]) if place_of(
                label
            ) in source.scope.given and not source.scope.bindings_of(label):
                found = source.write(f"{label} = AMONG[{place_of(label)}]", test, AMONG=among)
                source.scope.note(found)
                yield from found


def _required(source: Source, statement: ast.stmt) -> list[ast.expr]:
    match statement:
        case ast.Expr(ast.Call(args=[test]) as call) if source.scope.word_called(call) is require:
            is_several = isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And)
            return test.values if is_several else [test]  # type: ignore[attr-defined]
    return []


def offer_of(
    move: FunctionType, kind: Kind, setting: Setting
) -> tuple[FunctionType, int, set[str]]:
    """A function `(s, rules, moves)` that adds each legal use; its kind; its records' labels."""
    roles = roles_of(move)
    given = {name: setting.context.get(role, Known(None)) for name, role in roles.items()}
    source = Source(move, given, setting)
    top, effect = split(source)
    number = source.number_of(kind, source.tree)
    for at, why in _faults(source, kind, top, effect):
        source.refuse(at, why)
    body = []
    for name, role in roles.items():
        if role in ("s", "rules"):
            body += source.write(f"{name} = _{role}", source.tree)
    steps: list[ast.AST] = []
    for each in top:
        steps += _required(source, each) if isinstance(each, ast.Expr) else [each]
    loops = _Loops(source, kind, number)
    body += loops.around(steps, list(kind.labels))
    if loops.records:
        finder = _finder_of(move, kind, setting, loops.records)
        setting.kinds.described[number] = kind._replace(records=finder)
    return source.made(["_s", "_rules", "_moves"], body), number, loops.records


def _finder_of(move: FunctionType, kind: Kind, setting: Setting, labels: set[str]) -> FunctionType:
    """See `Kind.records`. It runs the lines at the move's top, and tests nothing."""
    roles = roles_of(move)
    given = {
        place_of(name) if name in labels else name: setting.context.get(role, Known(None))
        for name, role in roles.items()
    }
    source = Source(move, given, setting)
    top, effect = split(source)
    lines = [f"{name} = _{role}" for name, role in roles.items() if role in ("s", "rules")]
    for label, part, number in zip(kind.labels, kind.parts, ("_a", "_b", "_c"), strict=False):
        name = place_of(label) if label in labels else label
        lines.append(f"{name} = {source.valued(part, number)}")
    found = ", ".join(f"{label!r}: {label}" for label in sorted(labels))
    body = source.write("\n".join(lines), source.tree)
    body += effect[: len(effect) - len(source.tree.body) + len(top)]
    body += source.write(f"return {{{found}}}", source.tree)
    return source.made(["_s", "_rules", "_a", "_b", "_c"], body)


def _faults(
    source: Source, kind: Kind, top: list[ast.stmt], effect: list[ast.stmt]
) -> Iterator[tuple[ast.AST, str]]:
    tree = source.tree
    if not tree.args.args or tree.args.vararg or tree.args.kwarg or tree.args.kwonlyargs:
        yield tree, "A move takes the state, `rules` and `dice` if it uses them, and its parts."
    if len(kind.parts) > MOST_PARTS:
        yield tree, f"A move has up to {MOST_PARTS} parts. Ask for the others with wb.ask."
    if any(part.of is float or part.is_list for part in kind.parts):
        yield tree, "A part of a move is an int, a bool, an IntEnum, a Literal or a wb.Seat."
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
    if isinstance(constant := scope.value_of(options), tuple | list):
        return any(constant.count(each) > 1 for each in constant)
    match options:
        case ast.IfExp(_, one, other):
            return may_repeat(one, scope) or may_repeat(other, scope)
        case ast.ListComp(ast.Name(item), [ast.comprehension(ast.Name(each), among)]):
            return item != each or may_repeat(among, scope)
        case ast.Call(callee):
            return scope.value_of(callee) is not range
    return not (scope.enum_named(options) or isinstance(scope.shape_of(options), Flags | Keyed))


def looping(
    source: Source, options: ast.expr, target: str, body: list[ast.stmt], at: ast.AST
) -> list[ast.stmt]:
    """Loops over the options, with no list made where none is needed. `body` sets `_count`."""
    write = source.write
    match options:
        case ast.IfExp(test, one, other):
            yes, no = (looping(source, each, target, body, at) for each in (one, other))
            return write("if TEST: YES\nelse: NO", at, TEST=test, YES=yes, NO=no)
        case ast.BoolOp(ast.Or(), several):
            loops = [looping(source, each, target, body, at) for each in several]
            return [s for each in loops for s in write("if not _count: LOOP", at, LOOP=each)]
        case ast.List(items) if any(isinstance(each, ast.Starred) for each in items):
            lists = (
                e.value if isinstance(e, ast.Starred) else expression("ONE,", e, ONE=e)
                for e in items
            )
            return [s for each in lists for s in looping(source, each, target, unshared(body), at)]
        case ast.ListComp() | ast.GeneratorExp():
            item, clauses = _with_own_names(source, options)
            inner = write(f"{target} = ITEM\nBODY", at, ITEM=item, BODY=body)
            for clause in reversed(clauses):
                for test in reversed(clause.ifs):
                    inner = write("if TEST: BODY", at, TEST=test, BODY=inner)
                holes = {"TARGET": clause.target, "ITEMS": clause.iter, "BODY": inner}
                inner = write("for TARGET in ITEMS: BODY", at, **holes)
            return inner
    return write(f"for {target} in ITEMS: BODY", at, ITEMS=options, BODY=body)


def _with_own_names(source: Source, written: Any) -> tuple[ast.expr, list[ast.comprehension]]:
    """As plain loops, a comprehension would overwrite the function's own variables."""
    made = unshared(written)
    own = {each.name for clause in made.generators for each in bindings_in(clause)}
    names = {name: source.new_name(name) for name in sorted(own)}
    outside = set(ast.walk(made.generators[0].iter))
    for node in ast.walk(made):
        if isinstance(node, ast.Name) and node not in outside:
            node.id = names.get(node.id, node.id)
    return made.elt, made.generators


def adding_move(may_be_there: bool, numbers: str) -> str:
    return f"_seen = ADD(_moves, _seen, {numbers})" if may_be_there else f"_moves.add({numbers})"


class _Loops:
    """Each test stands as far out as it can, so a part is tried only if those before it pass."""

    def __init__(self, source: Source, kind: Kind, number: int) -> None:
        self._source, self._kind, self._number = source, kind, number
        self._may_repeat = False
        self.records: set[str] = set()

    def around(self, steps: list[ast.AST], unset: list[str]) -> list[ast.stmt]:
        source, kind = self._source, self._kind
        if not steps and not unset:
            numbers = (
                place_of(label) if label in self.records else source.numbered(part, label)
                for label, part in zip(kind.labels, kind.parts, strict=True)
            )
            adding = adding_move(self._may_repeat, ", ".join([str(self._number), *numbers]))
            return source.write(adding, source.tree, ADD=add_once)
        step = steps[0] if steps else None
        needed = reads(step) if step else set(unset)
        match step:
            case ast.Compare(ast.Name() | ast.Tuple() as target, [ast.In()], [among]):
                labels = [getattr(each, "id", "") for each in getattr(target, "elts", [target])]
                if set(labels) <= set(unset) and not (needed := reads(among)) & set(unset):
                    return self._loop(labels, among, steps[1:], unset)
        if label := next((each for each in unset if each in needed), ""):
            return self._loop([label], self._every(label), steps, unset, is_listed=False)
        rest = self.around(steps[1:], unset)
        if isinstance(step, ast.stmt):
            return [step, *rest]
        return source.write("if TEST: BODY", step or source.tree, TEST=step, BODY=rest)

    def _loop(
        self,
        labels: list[str],
        among: ast.expr,
        steps: list[ast.AST],
        unset: list[str],
        *,
        is_listed: bool = True,
    ) -> list[ast.stmt]:
        source, target, start = self._source, ", ".join(labels), []
        shape = source.scope.shape_of(among)
        if is_record := len(labels) == 1 and is_place(shape) and is_place(item_of(shape)):
            self.records.add(target)
            source.scope.note(source.write(f"{target} = AMONG[0]", among, AMONG=among))
        elif is_listed and may_repeat(among, source.scope) and not self._may_repeat:
            self._may_repeat, start = True, source.write("_seen = 0", among)
        body = self.around(steps, [each for each in unset if each not in labels])
        if is_record:
            each = f"for {place_of(target)}, {target} in enumerate(AMONG): BODY"
            return source.write(each, among, AMONG=among, BODY=body)
        if isinstance(among, ast.BoolOp):  # `looping` would take a failed test for no options
            return start + source.write(f"for {target} in X: BODY", among, X=among, BODY=body)
        return start + looping(source, among, target, body, among)

    def _every(self, label: str) -> ast.expr:
        source, part = self._source, self._kind.parts[self._kind.labels.index(label)]
        if part.of is CardNumber:
            if not source.setting.card_field:
                source.refuse(source.tree, "A wb.Card needs a rule that is a wb.Sheet.")
            return expression(f"range(len(_rules.{source.setting.card_field or '_'}))", source.tree)
        if part.is_enum:
            return expression(source.members(part.of), source.tree)
        if isinstance(part.of, Words):
            return expression(source.scope.name_for(part.of), source.tree)
        if part.of == "seat":
            return expression(f"range({source.seat_count})", source.tree)
        if part.of is not bool:
            source.refuse(
                source.tree,
                f"Nothing says what `{label}` may be. Annotate it as an IntEnum, a Literal, a "
                f"bool or a wb.Seat, or first write wb.require({label} in ...).",
            )
        return expression("(False, True)", source.tree)
