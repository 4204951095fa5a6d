"""A function that asks, as a state machine: plain functions that keep their place in the state.

Its loops and branches stay as they were written. While `_at` names a pause, everything on the way
to that pause is skipped, so the function comes to it again and goes on from there.
"""

import ast
from collections.abc import Iterator, Mapping
from itertools import groupby
from types import FunctionType
from typing import Annotated, Any

from workbench.engine.code.linking import unmarked
from workbench.engine.code.syntax import expression, unshared
from workbench.engine.language.lifetimes import Lifetimes, Pause, pauses_in
from workbench.engine.language.offers import split
from workbench.engine.language.pauses import GUESSING, LISTING, RUNNING, Machine, Pauses, blank
from workbench.engine.language.scope import Binding, Known, Loose, is_place, reads, walk
from workbench.engine.language.source import Setting, Source
from workbench.engine.state.layout import Int, Int16, Shape
from workbench.engine.state.questions import is_move

MAIN = "main"
"""The frame of the function that all the others are called from."""
_PUBLIC = (
    "{} comes from a secret, and would last across a question, where every seat sees it. Keep it "
    "in a field of the state, which says who may see it."
)
_NOT_KEPT = (
    "{} would have to last across a question, and only a number or one part of the state can. "
    "Keep it in the state, or work it out again after the question."
)


class Machines:
    """Lowers a game's functions, each once for each sort of argument that it is given."""

    def __init__(self, setting: Setting) -> None:
        self.frames: dict[str, dict[str, Any]] = {}
        """The annotations of each frame's fields."""
        self.outline: list[object] = []
        """Equal for two games whose frames mean the same."""
        self._setting = setting
        self._made: dict[object, Machine | None] = {}
        self._under_way: list[object] = []

    def lower(self, function: FunctionType, given: Mapping[str, Known]) -> Machine | None:
        code = unmarked(function)[0].__code__
        if code in self._under_way:
            return None
        key = function, *((*known, getattr(known.shape, "enum", None)) for known in given.values())
        if key not in self._made:
            self._under_way.append(code)
            self._made[key] = self._lowered(Source(function, given, self._setting))
            self._under_way.pop()
        return self._made[key]

    def _lowered(self, source: Source) -> Machine:
        written = split(source)[1] if is_move(source.function) else source.tree.body
        body = Pauses(source, self.lower).block(written, {})
        nothing = _giving_numbers(body, source)
        if not pauses_in(body):
            return Machine(source.made([*source.scope.given, *RUNNING], body))
        frame = MAIN if len(self._under_way) == 1 else source.function.__name__.lstrip("_")
        while frame in self.frames or (frame in _TAKEN and len(self._under_way) > 1):
            frame += "_"
        writer = _Writer(source, body, frame, nothing)
        self.frames[frame] = writer.fields
        self.outline.append((frame, [sorted(writer.saved(each)) for each in pauses_in(body)]))
        return writer.machine()


_TAKEN = MAIN, "", "turn", "asked", "waiting", "answers"


def _giving_numbers(body: list[ast.stmt], source: Source) -> str:
    """Compiled code gives one kind of value, so False stands for none. Gives that, as source."""
    returns = [node for each in body for node in walk(each) if isinstance(node, ast.Return)]
    size = max(
        (len(each.value.elts) for each in returns if type(each.value) is ast.Tuple), default=0
    )
    nothing = f"({'0, ' * size})" if size else "False"
    for each in returns:
        if each.value is None or getattr(each.value, "value", 0) is None:
            each.value = expression(nothing, each)
    body += source.write(f"return {nothing}", body[-1] if body else source.tree)
    return nothing


class _Writer:
    def __init__(self, source: Source, body: list[ast.stmt], frame: str, nothing: str) -> None:
        self._source, self._scope, self._body = source, source.scope, body
        self._frame, self._nothing = frame, nothing
        self._pauses = pauses_in(body)
        self._numbers: dict[str, Shape] = {}
        self._paths: dict[str, ast.expr | None] = {}
        """For a variable that names a part of the state, the way to that part."""
        self._before: dict[int, list[ast.stmt]] = {}
        """By a statement's id, the lines that note the indexes on such a way."""
        self._scope.bindings = []
        self._scope.note(body)
        lifetimes = Lifetimes(body)
        for number, pause in enumerate(self._pauses, 1):
            pause.steps.number = number
            pause.steps.kept = set(filter(self._scope.is_local, pause.steps.kept))
        for name in sorted({name for pause in self._pauses for name in pause.steps.kept}):
            lasting = [each for each in lifetimes.lasting.values() if each.name == name]
            is_given = name in lifetimes.lasting_from_entry and name in self._scope.given
            self._keep(name, lasting, is_given)

    @property
    def fields(self) -> dict[str, Any]:
        saved = {name for pause in self._pauses for name in self.saved(pause)}
        return {"_at": Int16} | {
            name: Annotated[int, self._numbers[name]] for name in sorted(saved)
        }

    def _refuse(self, name: str, bindings: list[Binding], why: str) -> None:
        at = bindings[0].statement if bindings else self._source.tree
        called = "A value in this line" if name[0] == "_" else f"`{name}`"
        self._source.refuse(at, why.format(called))

    def _keep(self, name: str, lasting: list[Binding], is_given: bool) -> None:
        scope = self._scope
        shape = scope.shape_of_variable(name, lasting, is_given)
        if is_place(shape):
            self._path_of(name, lasting, is_given)
        elif isinstance(shape, Loose):
            self._refuse(name, lasting, _NOT_KEPT)
        else:
            if scope.is_secret_variable(name, lasting, is_given):
                self._refuse(
                    name, [b for b in lasting if scope.is_secret(b.value)] or lasting, _PUBLIC
                )
            is_whole = shape is None or isinstance(shape, Int)
            self._numbers[name] = Int(32, getattr(shape, "enum", None)) if is_whole else shape  # type: ignore[assignment]

    def _path_of(self, name: str, bindings: list[Binding], is_given: bool) -> ast.expr | None:
        """The one way to a variable's place, with a variable of its own for each index on it."""
        if not bindings:
            return expression(name, self._source.tree)
        if name not in self._paths:
            self._paths[name] = None
            ways = [self._way(name, each) for each in bindings]
            if is_given or None in ways or len({ast.dump(way) for way in ways if way}) > 1:
                self._refuse(name, bindings, _NOT_KEPT)
            else:
                self._paths[name] = ways[0]
        return self._paths[name]

    def _way(self, name: str, binding: Binding) -> ast.expr | None:
        indexes: list[ast.expr] = []

        def followed(node: Any, *, is_inherited: bool) -> Any:
            if self._scope.value_of(node) is not None:
                return node
            match node:
                case ast.Name(root) if is_inherited:
                    return node
                case ast.Name(root):
                    bindings = self._scope.bindings_of(root)
                    path = self._path_of(root, bindings, root in self._scope.given)
                    return path and followed(path, is_inherited=True)
                case ast.Attribute(owner, field):
                    owner = followed(owner, is_inherited=is_inherited)
                    return owner and expression(f"OWNER.{field}", node, OWNER=owner)
                case ast.Subscript(owner, index) if not isinstance(index, ast.Slice):
                    owner = followed(owner, is_inherited=is_inherited)
                    indexes.append(index)
                    held = f"_{name}_{len(indexes)}"
                    return owner and expression(f"OWNER[{held}]", node, OWNER=owner)
            return None

        way: ast.expr | None = followed(binding.value, is_inherited=False)
        for number, index in enumerate(indexes, 1):
            if self._scope.is_secret(index):
                self._refuse(name, [binding], _PUBLIC)
            self._numbers[held := f"_{name}_{number}"] = Int()
            line = self._source.write(f"{held} = INDEX", binding.statement, INDEX=index)
            self._before.setdefault(id(binding.statement), []).extend(line)
        # An index is worked out twice, which only a call could notice.
        calls = (node for index in indexes for node in ast.walk(index) if type(node) is ast.Call)
        if any(calls) and binding.is_plain and way:
            binding.statement.value = way  # type: ignore[attr-defined]
        return way if isinstance(binding.statement, ast.Assign | ast.AnnAssign) else None

    def saved(self, pause: Pause) -> set[str]:
        ways = (self._paths.get(name) for name in pause.steps.kept)
        return (pause.steps.kept | {name for way in ways for name in reads(way)}) & {*self._numbers}

    def _loading(self, pause: Pause, wanted: set[str] | None = None) -> str:
        places = sorted(name for name in pause.steps.kept if self._paths.get(name))
        places = [name for name in places if wanted is None or name in wanted]
        lines = [f"{name} = _frame.{name}" for name in sorted(self.saved(pause))]
        lines += [f"{name} = {ast.unparse(self._paths[name] or ast.Pass())}" for name in places]
        return "; ".join(lines) or "pass"

    def machine(self) -> Machine:
        source, given = self._source, self._scope.given
        start = f"_frame = _s._script.{self._frame}; _at = _frame._at"
        blanks = [f"{n} = {blank(shape)}" for n, shape in self._numbers.items() if n not in given]
        body = source.write("; ".join([start, "_frame._at = 0", *blanks]), source.tree)
        body += self._resumable(self._noting(self._body[:-1]))
        run = source.made([*given, *RUNNING], [*body, self._body[-1]])
        dice = source.setting.context["dice"].shape
        places = tuple(n for n, k in given.items() if is_place(k.shape) and k.shape is not dice)

        def while_waiting(role: str, parameters: tuple[str, ...]) -> FunctionType | None:
            cases = []
            for pause in self._pauses:
                if steps := getattr(pause.steps, role):
                    loading = self._loading(pause, {name for s in steps for name in reads(s)})
                    template = f"if _at == {pause.steps.number}:\n {loading}\n STEPS"
                    cases += source.write(template, pause, STEPS=unshared(steps))
            body = [*source.write(start, source.tree), *cases]
            return source.made([*places, *parameters], body) if cases else None

        listing, guessing = while_waiting("listing", LISTING), while_waiting("guessing", GUESSING)
        return Machine(run, self._frame, listing, guessing, places)

    def _noting(self, body: list[ast.stmt]) -> list[ast.stmt]:
        for statement in body:
            for holder in (statement, *getattr(statement, "cases", ())):
                for part in ("body", "orelse"):
                    if inner := getattr(holder, part, None):
                        setattr(holder, part, self._noting(inner))
        return [line for each in body for line in (*self._before.get(id(each), ()), each)]

    def _resumable(self, body: list[ast.stmt]) -> Iterator[ast.stmt]:
        for may_wait, group in groupby(body, lambda each: bool(pauses_in([each]))):
            statements: list[Any] = list(group)
            if not may_wait:
                yield from self._source.write("if not _at: BODY", statements[0], BODY=statements)
                continue
            for node in statements:
                if isinstance(node, Pause):
                    yield from self._waiting(node)
                    continue
                numbers = [each.steps.number for each in pauses_in(node.body)]
                inside = f"{min(numbers)} <= _at <= {max(numbers)}" if numbers else "False"
                node.test = expression(
                    f"({inside}) if _at else TRUE", node.test, TRUE=_truth(node.test)
                )
                node.body, node.orelse = ([*self._resumable(b)] for b in (node.body, node.orelse))
                yield node

    def _waiting(self, pause: Pause) -> list[ast.stmt]:
        steps, saved = pause.steps, sorted(self.saved(pause))
        clearing = "".join(f"; _frame.{name} = {blank(self._numbers[name])}" for name in saved)
        saving = "".join(f"_frame.{name} = {name}; " for name in saved)
        return self._source.write(
            f"if _at == 0 or _at == {steps.number}:\n"
            f" if _at:\n  {self._loading(pause)}{clearing}; _at = 0\n  RESUME\n"
            " else:\n  pass\n  START\n"
            " EITHER\n"
            f" if _waits:\n  {saving}_frame._at = {steps.number}; return {self._nothing}",
            pause,
            RESUME=steps.resume,
            START=steps.start,
            EITHER=steps.either,
        )


def _truth(test: ast.expr) -> ast.expr:
    return expression("True if TEST else False", test, TEST=test)
