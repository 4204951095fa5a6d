"""Everyday Python that Numba lacks, rewritten as the loops and calls that it stands for."""

import ast
import builtins
from collections.abc import Iterator
from enum import IntEnum
from types import FunctionType
from typing import Any

from workbench.engine.code.linking import is_shipped, nested_code, references
from workbench.engine.code.syntax import (
    definition,
    expression,
    filled,
    free_names,
    rebuilt,
    tree_of,
)
from workbench.engine.native import arithmetic, list_methods, tables, unset
from workbench.engine.state.narration import only_narrates

_KEEP_THE_BEST = """
_item = ITEM
_worth = WORTH
if _top is None or _worth {} SURELY(_top):
    _best = _item
    _top = _worth
"""
_GIVE_THE_BEST = "if _top is not None: return SURELY(_best)\nOTHERWISE"
_ADD_IT = "_total, _lost = ADDED(_total, _lost, ITEM)"
_LOOPS = {
    "sum": ("_total = _lost = 0", _ADD_IT, "return SETTLED(_total, _lost)"),
    "any": ("", "if ITEM: return True", "return False"),
    "all": ("", "if not ITEM: return False", "return True"),
    "next": ("", "return ITEM", "OTHERWISE"),
    "max": ("_best = None; _top = None", _KEEP_THE_BEST.format(">"), _GIVE_THE_BEST),
    "min": ("_best = None; _top = None", _KEEP_THE_BEST.format("<"), _GIVE_THE_BEST),
}
"""For each built-in: what comes before its loop, inside it, and after it."""
_BACKWARDS = """
{0} = ITEMS
for {0}_at in range(len({0}) - 1, -1, -1):
    if {0}_at >= len({0}): break
    TARGET = {0}[{0}_at]
    BODY
"""
_ONLY_WORDS = ("str", "len", "sum", "min", "max", "abs", "join", "format")
_COMPREHENSIONS = ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp


def spelt_out(function: FunctionType) -> FunctionType:
    """A function that does the same in plainer Python; the function itself if it needs none."""
    # Of the idioms, the engine uses only generators and `key=`, so most of it need not be parsed.
    is_engines = is_shipped(function) and not function.__module__.startswith("workbench.games")
    is_plain = is_engines and len([*nested_code(function.__code__)]) == 1
    tree = None if is_plain and "_tree" not in vars(function) else tree_of(function)
    if tree is None:
        return function
    before, speller = ast.dump(tree), _Speller(function)
    unset.check_reads(tree)
    if not any(isinstance(node, ast.NamedExpr) for node in ast.walk(tree)):
        speller.generic_visit(tree)
    added = speller.added | {unset.REQUIRE: unset.require}
    return function if ast.dump(tree) == before else rebuilt(tree, function, added)


class _Speller(ast.NodeTransformer):
    """A loop inside an expression becomes an inner function, which Numba inlines."""

    def __init__(self, function: FunctionType) -> None:
        codes = list(nested_code(function.__code__))
        own = {name for code in codes for name in (*code.co_varnames, *code.co_cellvars)}
        named = vars(builtins) | dict(references(function))
        self._outside = {name: v for name, v in named.items() if name.split(".")[0] not in own}
        self.added: dict[str, Any] = {}
        self._hoisted: list[ast.stmt] = []
        self._bound: list[str] = []
        """The variables of the comprehensions and lambdas around the node that is being visited."""

    def visit(self, node: ast.AST) -> Any:
        outer = self._hoisted, self._bound
        if isinstance(node, ast.stmt):
            self._hoisted, self._bound = [], []
            made = super().visit(node)
            made = [*self._hoisted, *(made if isinstance(made, list) else [made])]
        else:
            self._bound = [*self._bound, *_variables(node)]
            made = super().visit(node)
        self._hoisted, self._bound = outer
        return made

    def _value(self, node: ast.AST) -> Any:
        is_named = isinstance(node, ast.Name | ast.Attribute)
        return self._outside.get(ast.unparse(node)) if is_named else None

    def _members(self, node: ast.AST) -> list[int] | None:
        """The numbers of an enum's members, if the node names one."""
        value = self._value(node)
        is_enum = isinstance(value, type) and issubclass(value, IntEnum)
        return [int(member) for member in value] if is_enum else None

    def _builtin(self, node: ast.AST) -> str:
        """The name of the built-in that a node calls, if it calls one."""
        name = getattr(node.func, "id", "") if isinstance(node, ast.Call) else ""
        return name if self._outside.get(name, ...) is getattr(builtins, name, None) else ""

    def _name_for(self, value: Any, at: ast.AST) -> ast.expr:
        self.added[name := f"_spelt_{len(self.added)}"] = value
        return expression(name, at)

    def _new_name(self) -> str:
        self.added[name := f"_spelt_{len(self.added)}"] = None
        return name

    def visit_Call(self, node: ast.Call) -> Any:
        if only_narrates(self._value(node.func)):
            node.args = [self._unless_only_words(each) for each in node.args]
        options = {each.arg: each.value for each in node.keywords}
        if len(node.args) == 1 and not options:
            if members := self._members(node.func):
                table = dict(zip(members, members, strict=True))
                return self.visit(self._look_up(list_methods.value_at, table, node, node.args[0]))
            if self._builtin(node) == "len" and (members := self._members(node.args[0])):
                return expression(str(len(members)), node)
        is_plain = not any(isinstance(each, ast.Starred) for each in node.args)
        made = is_plain and (self._of_builtin(node, options) or self._of_method(node, options))
        return self.visit(made) if made else self.generic_visit(node)

    def _unless_only_words(self, node: ast.expr) -> ast.expr:
        """Compiled code logs nothing, so it need not build text. Other calls may change things."""
        for call in (each.func for each in ast.walk(node) if isinstance(each, ast.Call)):
            name = ast.unparse(call).rpartition(".")[2]
            is_part = getattr(self._value(call), "__module__", "").startswith("workbench.parts")
            if not (name in _ONLY_WORDS or self._members(call) or (is_part and name == "name")):
                return node
        return expression("None", node)

    def _of_builtin(self, node: ast.Call, options: dict[Any, ast.expr]) -> ast.expr | None:
        name, given = self._builtin(node), node.args
        is_lazy = bool(given) and self._is_lazy(given[0])
        match name, given:
            case "len", [items] if type(table := self._value(items)) in (dict, set, frozenset):
                return expression(str(len(table)), node)
            case "max" | "min", [items] if options.keys() <= {"key", "default"}:
                return self._loop(name, items, options) if options or is_lazy else None
            case "max" | "min", [_, _, *_] if options.keys() == {"key"}:
                return self._loop(
                    name, ast.copy_location(ast.List(given, ast.Load()), node), options
                )
            case "any" | "all" | "sum", [items] if not options and (is_lazy or name != "sum"):
                return self._loop(name, items, {})
            case "next", [ast.GeneratorExp() as items, *rest]:
                return self._loop(name, items, {"default": rest[0]} if rest else {})
            case "sorted", [items] if options.keys() <= {"key", "reverse"}:
                if "key" in options or is_lazy or isinstance(items, ast.BoolOp):
                    return self._sorting(_listed(items), options, "return _items")
                copy = self._name_for(list_methods.copy, node)  # with no key, a set will do
                copied = expression("COPY(ITEMS)", node, COPY=copy, ITEMS=items)
                return self._sorting(copied, options, "return _items")
            case "list" | "set", [items] if is_lazy:
                return expression(f"{name}(ITEMS)", node, ITEMS=_listed(items))
        return None

    def _is_lazy(self, node: ast.expr) -> bool:
        """Whether Numba has no value for this, though a loop can go over it."""
        owner = getattr(getattr(node, "func", None), "value", node)
        is_constant = type(self._value(owner)) is dict or bool(self._members(node))
        return (
            isinstance(node, ast.GeneratorExp) or is_constant or self._builtin(node) == "reversed"
        )

    def _of_method(self, node: ast.Call, options: dict[Any, ast.expr]) -> ast.expr | None:
        if not isinstance(node.func, ast.Attribute):
            return None
        owner, method, table = node.func.value, node.func.attr, self._value(node.func.value)
        if method == "sort" and options and options.keys() <= {"key", "reverse"}:
            return self._sorting(owner, options, "")
        if method == "extend" and len(node.args) == 1 and self._needs_listing(node.args[0], owner):
            return expression("PILE.extend(ITEMS)", node, PILE=owner, ITEMS=_listed(node.args[0]))
        if method == "get" and type(table) is dict and len(node.args) in (1, 2):
            key, default = [*node.args, expression("None", node)][:2]
            return self._look_up(list_methods.value_or, table, node, key, default)
        return None

    def _needs_listing(self, items: ast.expr, pile: ast.expr) -> bool:
        """A generator that reads the pile would see it grow, which a list made first does not."""
        is_lazy = self._is_lazy(items) or self._builtin(items) == "range"
        return is_lazy and ast.unparse(pile) not in ast.unparse(items)

    def _look_up(self, how: Any, table: dict[Any, Any], at: ast.expr, *given: ast.expr) -> ast.expr:
        function, keys, values = (self._name_for(v, at) for v in (how, [*table], [*table.values()]))
        return ast.copy_location(ast.Call(function, [keys, values, *given], []), at)

    def _inner(self, body: list[ast.stmt], at: ast.expr, **given: ast.expr) -> ast.expr:
        """A call of a new inner function. It stands outside any comprehension around `at`."""
        used = free_names(definition("inner", ", ".join(given), body, at))
        given |= {name: expression(name, at) for name in self._bound if name in used}
        name = self._new_name()
        self._hoisted += self.visit(definition(name, ", ".join(given), body, at))
        return ast.copy_location(ast.Call(expression(name, at), [*given.values()], []), at)

    def _loop(self, name: str, items: ast.expr, options: dict[Any, ast.expr]) -> ast.expr:
        if not isinstance(items, ast.GeneratorExp):
            items = expression("(_each for _each in ITEMS)", items, ITEMS=items)
        assert isinstance(items, ast.GeneratorExp)
        before, inside, after = _LOOPS[name]
        surely = self._name_for(list_methods.surely, items)
        added, settled = (self._name_for(f, items) for f in (arithmetic.added, arithmetic.settled))
        worth = _worth(options, items)
        body = filled(inside, items, ITEM=items.elt, WORTH=worth, SURELY=surely, ADDED=added)
        first = items.generators[0]
        given = {"_items": self._iterable(first.iter)}
        first.iter = expression("_items", items)
        for clause in reversed(items.generators):
            for test in reversed(clause.ifs):
                body = filled("if TEST: BODY", test, TEST=test, BODY=body)
            holes = {"TARGET": clause.target, "ITEMS": clause.iter, "BODY": body}
            body = filled("for TARGET in ITEMS: BODY", items, **holes)
        if "default" in options:
            given["_default"] = options["default"]
        otherwise = filled("return _default" if "default" in options else "raise ValueError", items)
        ending = filled(after, items, OTHERWISE=otherwise, SURELY=surely, SETTLED=settled)
        return self._inner([*filled(before, items), *body, *ending], items, **given)

    def _sorting(self, items: ast.expr, options: dict[Any, ast.expr], ending: str) -> ast.expr:
        template = f"SORT(_items, [WORTH for _item in _items], _reverse)\n{ending}"
        sort = self._name_for(list_methods.sort_by, items)
        body = filled(template, items, SORT=sort, WORTH=_worth(options, items))
        reverse = options.get("reverse", expression("False", items))
        return self._inner(body, items, _items=items, _reverse=reverse)

    def _iterable(self, node: ast.expr) -> ast.expr:
        """What can be looped over in place of this."""
        if type(table := self._value(node)) is dict:
            return self._name_for([*table], node)
        if members := self._members(node):
            span = range(members[0], members[-1] + 1)
            is_span = members == list(span)
            return expression(repr(span), node) if is_span else self._name_for(members, node)
        match node:
            case ast.Call(ast.Attribute(owner, "keys" | "values" | "items" as part), []) if (
                type(table := self._value(owner)) is dict
            ):
                keys, values = (self._name_for([*each], node) for each in (table, table.values()))
                template = {"keys": "KEYS", "values": "VALUES", "items": "zip(KEYS, VALUES)"}[part]
                return expression(template, node, KEYS=keys, VALUES=values)
            case ast.Call(args=[items]) if self._builtin(node) == "reversed":
                return expression("ITEMS[::-1]", node, ITEMS=_listed(items))
            case ast.BoolOp(ast.Or()):  # a list of the state and a new one differ in type
                node.values = [_listed(each) for each in node.values]
        return node

    def visit_comprehension(self, node: ast.comprehension) -> Any:
        node.iter = self._iterable(node.iter)
        return self.generic_visit(node)

    def visit_For(self, node: ast.For) -> Any:
        match node.iter:
            case ast.Call(args=[items]) if (
                self._builtin(node.iter) == "reversed" and self._builtin(items) != "range"
            ):
                if not node.orelse:  # by index, since the loop may change the list
                    holes = {"ITEMS": items, "TARGET": node.target, "BODY": node.body}
                    loop = filled(_BACKWARDS.format(self._new_name()), node.iter, **holes)
                    return [made for each in loop for made in self.visit(each)]
            case _:
                node.iter = self._iterable(node.iter)
        return self.generic_visit(node)

    def visit_SetComp(self, node: ast.SetComp) -> Any:
        items = ast.copy_location(ast.ListComp(node.elt, node.generators), node)
        return expression(
            "SET(ITEMS)", node, SET=self._name_for(set, node), ITEMS=self.visit(items)
        )

    def _in_a_column(self, node: ast.Attribute | ast.Subscript) -> ast.expr | None:
        """`CARDS[card].cost`, as a look-up in a constant that holds only the costs."""
        steps: list[str | ast.expr] = []
        root: ast.expr = node
        while not tables.has_rows(self._value(root)):
            if not isinstance(root, ast.Attribute | ast.Subscript):
                return None
            steps.insert(0, root.attr if isinstance(root, ast.Attribute) else root.slice)
            root = root.value
        found = isinstance(node.ctx, ast.Load) and tables.column(self._value(root), steps)
        if not found:
            return None
        table, keys = found
        if not keys:
            return self._name_for(table, node)
        if type(table) is list:
            column = self._name_for(table, node)
            return expression("COLUMN[KEY]", node, COLUMN=column, KEY=self.visit(keys[0]))
        key = keys[0] if len(keys) == 1 else ast.copy_location(ast.Tuple(keys, ast.Load()), node)
        made: ast.expr = self.visit(self._look_up(list_methods.value_at, table, node, key))
        return made

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        return self._in_a_column(node) or self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        if made := self._in_a_column(node):
            return made
        if isinstance(node.ctx, ast.Load) and type(table := self._value(node.value)) is dict:
            return self.visit(self._look_up(list_methods.value_at, table, node, node.slice))
        return self.generic_visit(node)

    def visit_Compare(self, node: ast.Compare) -> Any:
        match node.ops, node.comparators:
            case [ast.In() | ast.NotIn()], [among]:
                if type(members := self._value(among)) in (dict, set, frozenset):
                    node.comparators = [self._name_for([*members], node)]
            case [ast.Eq() | ast.NotEq()], [ast.List([])]:
                node.left = expression("len(ITEMS)", node, ITEMS=node.left)
                node.comparators = [expression("0", node)]
        is_search = isinstance(node.ops[-1], ast.In | ast.NotIn)
        node.left = self._as_lists(node.left, 0)
        node.comparators = [self._as_lists(each, is_search) for each in node.comparators]
        return self.generic_visit(node)

    def _as_lists(self, node: ast.expr, depth: int) -> ast.expr:
        """Constant lists compile to tuples, but must not be found equal to one."""
        root, levels = node, depth
        while isinstance(root, ast.Subscript) and not isinstance(root.slice, ast.Slice):
            root, levels = root.value, levels + 1
        value = self._value(root)
        for _ in range(levels):
            rows = value.values() if type(value) is dict else value
            value = next(iter(rows), None) if type(value) in (list, tuple, dict) else None
        if type(value) is not list:
            return node
        return expression("[list(_row) for _row in X]" if depth else "list(X)", node, X=node)

    def visit_Assign(self, node: ast.Assign) -> Any:
        match node:
            case ast.Assign([ast.Subscript(items, ast.Slice(None, None, None))], ast.List([])):
                return filled("ITEMS.clear()", node, ITEMS=self.visit(items))
            case ast.Assign([ast.Subscript(_, ast.Slice())], items) if (
                self._is_lazy(items) or self._builtin(items) == "range"
            ):
                node.value = _listed(items)
            case ast.Assign([target], value):
                self._for_a_field(target, value, node)
        return self.generic_visit(node)

    def _for_a_field(self, target: ast.expr, value: ast.expr, holder: Any, at: int = 0) -> None:
        """Numba cannot tell what an empty list holds, and a field of the state needs no telling."""
        if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
            for index, pair in enumerate(zip(target.elts, value.elts, strict=False)):
                self._for_a_field(*pair, value.elts, index)
            return
        while isinstance(target, ast.Subscript) and not isinstance(target.slice, ast.Slice):
            target = target.value
        is_empty = ast.unparse(value) in ("[]", "set()", "Counter()")
        if isinstance(target, ast.Attribute) and (is_empty or isinstance(value, ast.Dict)):
            pairs = zip(getattr(value, "keys", ()), getattr(value, "values", ()), strict=True)
            items: Any = [ast.copy_location(ast.Tuple([k, v], ast.Load()), v) for k, v in pairs]
            made = ast.copy_location(ast.Tuple(items, ast.Load()), value)
            if isinstance(holder, list):
                holder[at] = made
            else:
                holder.value = made


def _variables(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Lambda):
        yield from (each.arg for each in node.args.args)
    elif isinstance(node, _COMPREHENSIONS):
        targets = (part for clause in node.generators for part in ast.walk(clause.target))
        yield from (part.id for part in targets if isinstance(part, ast.Name))


def _listed(items: ast.expr) -> ast.expr:
    if isinstance(items, ast.GeneratorExp):
        return ast.copy_location(ast.ListComp(items.elt, items.generators), items)
    return expression("[_each for _each in ITEMS]", items, ITEMS=items)


def _worth(options: dict[Any, ast.expr], at: ast.expr) -> ast.expr:
    if "key" not in options:
        return expression("_item", at)
    return expression("KEY(_item)", at, KEY=options["key"])
