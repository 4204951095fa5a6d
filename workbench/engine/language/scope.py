"""What the names in one function of a script hold, as far as its text shows."""

import ast
import builtins
import inspect
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from types import FunctionType, NoneType
from typing import Any, NamedTuple

from workbench.engine.code.linking import references
from workbench.engine.code.syntax import expression
from workbench.engine.code.typed import types_of
from workbench.engine.state import questions
from workbench.engine.state.layout import CONTAINERS, Array, Bool, Choice, Float, Int, Maybe, Shape
from workbench.engine.state.questions import Part, Words, word_for

_COMPREHENSIONS = ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp
_GIVES = {"any": Bool(), "all": Bool(), "bool": Bool(), "float": Float()}
_NONE = Maybe(Shape())
_METHOD_GIVES = {"chance": Bool(), "announce": Bool(), "fraction": Float()}


@dataclass(frozen=True)
class Loose(Shape):
    """A value that is no number, and has no place in the state: a new list, say."""

    item: Shape | None = None


class Known(NamedTuple):
    """What a caller knows of an argument."""

    shape: Shape | None
    """None is taken for a whole number."""
    is_secret: bool = False


class Binding(NamedTuple):
    """One place where a variable is given a value."""

    name: str
    value: ast.expr | None
    statement: ast.AST

    @property
    def is_plain(self) -> bool:
        """Whether the statement is only `name = value`."""
        match self.statement:
            case ast.Assign([ast.Name()], value) | ast.AnnAssign(ast.Name(), _, value):
                return value is self.value
        return False


def is_place(shape: Shape | None) -> bool:
    return isinstance(shape, CONTAINERS)


def item_of(shape: Shape | None) -> Shape | None:
    """What a loop over it gives: of a dict, the keys."""
    return getattr(shape, "key", None) or getattr(shape, "item", None)


def shape_of_part(part: Part) -> Shape:
    shapes: dict[Any, Shape] = {bool: Bool(), float: Float()}
    shapes |= {part.of: Choice(tuple(part.of))} if isinstance(part.of, Words) else {}
    shape = shapes.get(part.of) or Int(32, part.of if part.is_enum else None)
    return Loose(shape) if part.is_list else shape


def part_of_shape(shape: Shape | None) -> Part:
    if isinstance(shape, Choice):
        return Part(Words(shape.words))
    return Part(bool if isinstance(shape, Bool) else getattr(shape, "enum", None) or int)


def merged(shapes: list[Shape | None]) -> Shape | None:
    """The shape that can hold any of these."""
    for wanted in (Loose, CONTAINERS, Float):
        if found := [each for each in shapes if isinstance(each, wanted)]:
            return found[0]
    if any(isinstance(each, Maybe) for each in shapes):
        inner = [each.item if isinstance(each, Maybe) else each for each in shapes]
        return Maybe(merged([each for each in inner if each != _NONE.item]) or Int())
    if words := [word for each in shapes for word in getattr(each, "words", ())]:
        return Choice(tuple(dict.fromkeys(words)))
    numbers = [each for each in shapes if not isinstance(each, Bool)]
    return next(filter(None, numbers), None) if numbers or not shapes else Bool()


def reads(node: ast.AST | None) -> set[str]:
    """The names that a node takes from around it."""
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Load) else set()
    found = {name for child in ast.iter_child_nodes(node or ast.Pass()) for name in reads(child)}
    match node:
        case ast.Lambda(given) | ast.FunctionDef(_, given):
            return found - {each.arg for each in given.args}
        case ast.AugAssign(ast.Name(name)):
            return found | {name}
        case ast.AnnAssign(target, _, value):
            return reads(target) | reads(value)
    if isinstance(node, _COMPREHENSIONS):
        own = {each.name for clause in node.generators for each in bindings_in(clause)}
        return (found - own) | reads(node.generators[0].iter)
    return found


def bindings_in(node: ast.AST) -> Iterator[Binding]:
    """The variables that a statement sets itself, and not in the statements under it."""
    match node:
        case ast.Assign(targets, value):
            for target in targets:
                yield from _unpacked(target, value, node)
        case ast.AnnAssign(target, _, ast.expr() as value) | ast.NamedExpr(target, value):
            yield from _unpacked(target, value, node)
        case ast.AugAssign(ast.Name(name), operator, value):
            total = ast.BinOp(expression(name, node), operator, value)
            yield Binding(name, ast.copy_location(total, node), node)
        case ast.For(target, items) | ast.comprehension(target, items):
            yield from _unpacked(target, _an_item(items), node)
        case ast.FunctionDef(name):
            yield Binding(name, expression("lambda: 0", node), node)
        case ast.MatchAs(_, str(name)):
            yield Binding(name, None, node)


def _an_item(items: ast.expr) -> ast.expr:
    match items:
        case ast.Call(ast.Name("enumerate"), [inner, *_]):
            return expression("0, ITEM", items, ITEM=_an_item(inner))
        case ast.Call(ast.Name("zip"), several):
            return ast.copy_location(ast.Tuple([*map(_an_item, several)], ast.Load()), items)
    return expression("next(ITEMS)", items, ITEMS=items)


def _unpacked(target: ast.expr, value: ast.expr, statement: ast.AST) -> Iterator[Binding]:
    if isinstance(target, ast.Name):
        yield Binding(target.id, value, statement)
    elif isinstance(target, ast.Tuple | ast.List):
        is_paired = isinstance(value, ast.Tuple) and len(value.elts) == len(target.elts)
        for index, each in enumerate(target.elts):
            part = value.elts[index] if is_paired else _an_item(value)  # type: ignore[attr-defined]
            yield from _unpacked(each, part, statement)


def walk(node: ast.AST) -> Iterator[ast.AST]:
    """As `ast.walk`, but not into an inner function or a comprehension."""
    yield node
    if not isinstance(node, (*_COMPREHENSIONS, ast.Lambda, ast.FunctionDef)):
        for child in ast.iter_child_nodes(node):
            yield from walk(child)


class Scope:
    def __init__(self, function: FunctionType, given: Mapping[str, Known]) -> None:
        self.given, self.types = dict(given), types_of(function)
        self.added: dict[str, Any] = {}
        """What the lowered function names, and the written one did not."""
        self.bindings: list[Binding] = []
        self._outside = vars(builtins) | dict(references(function))
        self._following: set[str] = set()

    def note(self, body: list[ast.stmt]) -> None:
        nodes = (node for statement in body for node in walk(statement))
        self.bindings += [binding for node in nodes for binding in bindings_in(node)]

    def bindings_of(self, name: str) -> list[Binding]:
        return [each for each in self.bindings if each.name == name]

    def is_local(self, name: str) -> bool:
        return name in self.given or bool(self.bindings_of(name))

    def name_for(self, value: Any) -> str:
        name = next((key for key, each in self.added.items() if each is value), None)
        self.added[name := name or f"_used_{len(self.added)}"] = value
        return name

    def value_of(self, node: ast.AST) -> Any:
        """The value of a name from outside the function; otherwise None."""
        if not isinstance(node, ast.Name | ast.Attribute):
            return None
        text = ast.unparse(node)
        if self.is_local(text.partition(".")[0]):
            return None
        if isinstance(node, ast.Attribute) and inspect.isclass(owner := self.value_of(node.value)):
            return getattr(owner, node.attr, None)
        return self.added.get(text, self._outside.get(text))

    def word_called(self, node: ast.AST | None) -> Any:
        return word_for(self.value_of(node.func)) if isinstance(node, ast.Call) else None

    def enum_named(self, node: ast.AST) -> type[IntEnum] | None:
        value = self.value_of(node)
        return value if inspect.isclass(value) and issubclass(value, IntEnum) else None

    def shape_of(self, node: ast.expr | None) -> Shape | None:
        if node is None:
            return None
        if (value := self.value_of(node)) is not None:
            return _shape_of_constant(value)
        match node:
            case ast.Name(name):
                return self.shape_of_variable(name, self.bindings_of(name), name in self.given)
            case ast.Attribute(owner, name):
                field = getattr(self.shape_of(owner), "by_name", {}).get(name)
                shape = field and field.shape
                is_held = isinstance(
                    shape, (Int, Bool, Float, Choice, Maybe, NoneType, *CONTAINERS)
                )
                return shape if is_held else Loose()
            case ast.Subscript(items, ast.Slice()):
                return Loose(item_of(self.shape_of(items)))
            case ast.Subscript(items) | ast.Starred(items):
                return getattr(self.shape_of(items), "item", None)
            case ast.Constant(value):
                return _shape_of_constant(value)
            case ast.Compare() | ast.UnaryOp(ast.Not()):
                return Bool()
            case ast.UnaryOp(_, inner):
                return merged([self.shape_of(inner), Int()])
            case ast.BinOp(_, ast.Div()):
                return Float()
            case ast.BinOp(left, _, right):
                shape = merged([self.shape_of(left), self.shape_of(right)])
                is_list = is_place(shape) or isinstance(shape, Loose)
                return Loose(item_of(shape)) if is_list else merged([Int(), shape])
            case ast.BoolOp(_, values):
                return merged([self.shape_of(each) for each in values])
            case ast.IfExp(_, one, other):
                return merged([self.shape_of(one), self.shape_of(other)])
            case ast.List(items) | ast.Tuple(items):
                return Loose(merged([self.shape_of(each) for each in items]))
            case ast.ListComp(item, clauses) | ast.GeneratorExp(item, clauses):
                outer = self.bindings
                own = [binding for clause in clauses for binding in bindings_in(clause)]
                names = {binding.name for binding in own}
                self.bindings = [each for each in outer if each.name not in names] + own
                following, self._following = self._following, self._following - names
                shape = Loose(self.shape_of(item))
                self.bindings, self._following = outer, following
                return shape
            case ast.Dict() | ast.Set() | ast.JoinedStr() | ast.Lambda() | ast.SetComp():
                return Loose()
            case ast.Yield(ast.Call(args=[_, options, *_]) as call):
                is_ask = self.word_called(call) is questions.ask
                return item_of(self.shape_of(options)) if is_ask else None
            case ast.Call():
                return self._shape_of_call(node)
        return None

    def shape_of_variable(self, name: str, bindings: list[Binding], given: bool) -> Shape | None:
        """`given` says whether the value that it has as a parameter counts too."""
        shapes = [self.given[name].shape] * given if given else []
        if name not in self._following:
            self._following.add(name)
            shapes += [self.shape_of(each.value) for each in bindings]
            self._following.discard(name)
        found = merged(shapes)
        is_annotated = name in self.types and not is_place(found)
        return shape_of_part(self.types[name]) if is_annotated else found

    def _shape_of_call(self, call: ast.Call) -> Shape | None:
        first = self.shape_of(call.args[0]) if call.args else None
        match call.func:
            case ast.Name("sorted" | "list" | "tuple" | "set" | "reversed" | "Counter"):
                return Loose(item_of(first))
            case ast.Name("range"):
                return Loose(Int())
            case ast.Name("min" | "max" | "next") | ast.Attribute(_, "choice" | "draw"):
                return item_of(first) or merged([self.shape_of(each) for each in call.args])
            case ast.Name(name) if name in _GIVES:
                return _GIVES[name]
            case ast.Attribute(items, "pop"):
                return item_of(self.shape_of(items))
            case ast.Attribute(items, "copy"):
                return Loose(item_of(self.shape_of(items)))
            case ast.Attribute(_, name):
                return _METHOD_GIVES.get(name)
        return None

    def is_secret(self, node: ast.AST | None) -> bool:
        """Whether an expression reads what a secret field or a secret answer holds."""
        match node:
            case None | ast.Call(ast.Name("len") | ast.Attribute(_, "announce")):
                return False
            case ast.Yield(call):
                return self.word_called(call) is questions.ask_all
            case ast.YieldFrom():
                return False
            case ast.Name(name):
                return self.is_secret_variable(name, self.bindings_of(name), name in self.given)
            case ast.Attribute(owner, name):
                field = getattr(self.shape_of(owner), "by_name", {}).get(name)
                if field and field.seen_by != "all":
                    return True
        return any(self.is_secret(child) for child in ast.iter_child_nodes(node))

    def is_secret_variable(self, name: str, bindings: list[Binding], given: bool) -> bool:
        if (given and self.given[name].is_secret) or self.types.get(name, Part()).is_secret:
            return True
        if (mark := f"secret {name}") in self._following:
            return False
        self._following.add(mark)
        found = any(self.is_secret(each.value) for each in bindings)
        self._following.discard(mark)
        return found


def _shape_of_constant(value: Any) -> Shape:
    match value:
        case bool():
            return Bool()
        case int():
            return Int(32, type(value) if isinstance(value, IntEnum) else None)
        case float():
            return Float()
        case str():
            return Choice((value,))
        case None:
            return _NONE
        case list() | tuple() | range():
            items = [_shape_of_constant(each) for each in value]
            return Array(merged([*items]) or Int(), len(items))
        case type() if issubclass(value, IntEnum):
            return Loose(Int(32, value))
    return Loose()
