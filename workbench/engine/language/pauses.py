"""Rewriting a function so that each `yield` is a `Pause`, inside only `if` and `while`.

The lowered code has these names beside the function's own: `_s`, `_rules` and `_dice`; `_move`,
the answer; `_moves`, the list to fill; and `_viewer`, the seat that is imagining.
"""

import ast
import copy
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from workbench.engine.code.linking import is_game_code, unmarked
from workbench.engine.code.syntax import expression, unshared
from workbench.engine.errors import Misplay
from workbench.engine.language import waiting
from workbench.engine.language.kinds import MOST_PARTS, Kind
from workbench.engine.language.lifetimes import Pause, Steps, pauses_in
from workbench.engine.language.offers import (
    adding_move,
    as_move,
    kind_of,
    looping,
    may_repeat,
    offer_of,
    place_of,
    roles_of,
)
from workbench.engine.language.scope import (
    Known,
    Loose,
    is_place,
    item_of,
    part_of_shape,
    reads,
    shape_of_part,
    walk,
)
from workbench.engine.language.source import Source
from workbench.engine.state import questions
from workbench.engine.state.card_types import EffectCode, code_of
from workbench.engine.state.layout import Array, Choice, Maybe, Pile, Shape
from workbench.engine.state.questions import Part, is_move, options_of
from workbench.engine.state.records import blank_value

RUNNING, LISTING, GUESSING = (
    ("_s", "_rules", "_dice", "_move"),
    ("_s", "_rules", "_moves"),
    ("_s", "_rules", "_dice", "_viewer"),
)
"""The last parameters of each of a machine's functions."""
_OWN_LINE = "Put this question on a line of its own, as in `answer = yield wb.ask(...)`."


@dataclass(frozen=True)
class Machine:
    """A function as plain ones. With no `frame` it never waits, and has only `run`."""

    run: Any
    frame: str = ""
    listing: FunctionType | None = None
    guessing: FunctionType | None = None
    places: tuple[str, ...] = ()
    """The parameters that `listing` and `guessing` take too."""


Lower = Callable[[FunctionType, Mapping[str, Known]], Machine | None]
"""Gives None for a function that is already under way."""


def has_yield(node: ast.AST) -> bool:
    return any(isinstance(each, ast.Yield | ast.YieldFrom) for each in walk(node))


class Pauses:
    def __init__(self, source: Source, lower: Lower) -> None:
        self._source, self._scope, self._lower = source, source.scope, lower

    def _write(self, template: str, at: ast.AST, **holes: Any) -> list[ast.stmt]:
        made = self._source.write(template, at, **holes)
        self._scope.note([each for each in made if isinstance(each, ast.Assign)])
        return made

    def block(self, body: list[ast.stmt], fresh: Mapping[str, ast.expr]) -> list[ast.stmt]:
        """`fresh` has each variable that was set with nothing but tests between then and now."""
        made: list[ast.stmt] = []
        for statement in body:
            made += self._statement(statement, fresh) if has_yield(statement) else [statement]
            match statement:
                case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(
                    ast.Name(name), _, ast.expr() as value
                ) if not has_yield(value) and name not in reads(value):
                    fresh = {name: value}
                case ast.If(_, [*_, ast.Return() | ast.Break() | ast.Continue()], []):
                    pass
                case _:
                    fresh = {}
        return made

    def _statement(self, node: ast.stmt, fresh: Mapping[str, ast.expr]) -> list[ast.stmt]:
        match node:
            case ast.If(ast.Yield() | ast.YieldFrom() | ast.UnaryOp(ast.Not()) as test) if (
                has_yield(test)
            ):
                answer, is_negated = self._source.new_name("answer"), type(test) is ast.UnaryOp
                asked = self._write(f"{answer} = ASK", node, ASK=getattr(test, "operand", test))
                node.test = expression("not " * is_negated + answer, node)
                return self.block([*asked, node], fresh)
            case ast.While(test, body, []) if has_yield(test):
                (leaving,) = self._source.write("if TEST: pass\nelse: break", node, TEST=test)
                node.test, node.body = expression("True", node), [leaving, *body]
                return self._statement(node, fresh)
            case ast.If(test) | ast.While(test) if not has_yield(test):
                inside = fresh if isinstance(node, ast.If) else {}
                node.body, node.orelse = (self.block(b, inside) for b in (node.body, node.orelse))
                return [node]
            case ast.For(iter=items) if not has_yield(items):
                return self._loop(node)
            case (
                ast.Expr(value)
                | ast.Assign(_, value)
                | ast.AnnAssign(value=value)
                | ast.Return(value)
            ) if isinstance(value, ast.Yield | ast.YieldFrom) and not has_yield(
                value.value or ast.Pass()
            ):
                return self._yield(node, value, fresh)
            case ast.Match() | ast.Try() | ast.With():
                self._source.refuse(node, "A question cannot stand in this. Use `if` and `elif`.")
            case _:
                self._source.refuse(node, _OWN_LINE)
        return []

    def _loop(self, node: ast.For) -> list[ast.stmt]:
        at, end, stride, items = map(self._source.new_name, ("at", "end", "stride", "items"))
        over, item = node.iter, "{}"
        match over:
            case ast.Call(ast.Name("enumerate"), [over], []):
                item = f"{at}, {{}}"
        match over:
            case ast.Call(ast.Name("range"), [_, *_] as given) if item == "{}":
                given = [expression("0", node), *given] if len(given) == 1 else given
                first, last, step = [*given, expression("1", node)][:3]
                start = self._write(f"{at} = FIRST", node, FIRST=first)
                stop, by = (self._held(v, n, start) for v, n in ((last, end), (step, stride)))
                test = f"{at} < {stop}" if by == "1" else f"({stop} - {at}) * {by} > 0"
            case ast.Tuple(several) | ast.List(several) if several:
                start = self._write(f"{at} = 0", node)
                held = [self._held(v, self._source.new_name("item"), start) for v in several]
                test, by, item = (
                    f"{at} < {len(held)}",
                    "1",
                    item.format(f"({', '.join(held)},)[{at}]"),
                )
            case _:
                if enum := self._scope.enum_named(over):
                    over = expression(self._scope.name_for(tuple(enum)), node)
                if type(self._scope.shape_of(over)) not in (Array, Pile):
                    self._source.refuse(
                        node,
                        "A loop with a question in it goes over a range, an enum, a constant or "
                        "a list in the state. Keep this list in the state, or loop over a range.",
                    )
                    return []
                start = self._write(f"{at} = 0; {items} = ITEMS", node, ITEMS=over)
                test, by, item = f"{at} < len({items})", "1", item.format(f"{items}[{at}]")
        value = expression(at if item == "{}" else item, node)
        step_on = self._write(f"TARGET = ITEM; {at} += {by}", node, TARGET=node.target, ITEM=value)
        body, otherwise = self.block(node.body, {}), self.block(node.orelse, {})
        loop = ast.While(expression(test, node), [*step_on, *body], otherwise)
        return [*start, ast.copy_location(loop, node)]

    def _held(self, value: ast.expr, name: str, statements: list[ast.stmt]) -> str:
        """Source for a value as it is now. One that may change is first given this name."""
        is_fixed = all(self._is_fixed(each) for each in reads(value))
        is_rule = isinstance(value, ast.Attribute) and (
            self._scope.shape_of(value.value) is self._source.setting.context["rules"].shape
        )
        if is_fixed and (is_rule or isinstance(value, ast.Name | ast.Constant)):
            return ast.unparse(value)
        statements += self._write(f"{name} = VALUE", value, VALUE=value)
        return name

    def _is_fixed(self, name: str) -> bool:
        is_a_number = name in self._scope.given and not is_place(self._scope.given[name].shape)
        return not (self._scope.bindings_of(name) or is_a_number)

    def _yield(self, node: Any, value: Any, fresh: Mapping[str, ast.expr]) -> list[ast.stmt]:
        call, word = value.value, self._scope.word_called(value.value)
        if getattr(self._scope.shape_of(getattr(call, "func", None)), "enum", None) is EffectCode:
            return self._effect(node, value)
        callee = self._scope.value_of(call.func) if isinstance(call, ast.Call) else None
        is_helper = isinstance(value, ast.YieldFrom)
        if not is_game_code(callee) or is_helper == bool(word) or word is questions.require:
            self._source.refuse(
                node,
                "`yield` goes before wb.ask, wb.ask_all, wb.turn or wb.together, and `yield from` "
                "before a function of yours that has one of those in it.",
            )
            return []
        try:
            keywords = {each.arg or "**": each.value for each in call.keywords}
            given = inspect.signature(unmarked(callee)[0]).bind(*call.args, **keywords)
        except TypeError as error:
            self._source.refuse(node, f"This call does not fit {ast.unparse(call.func)}: {error}.")
            return []
        target = getattr(node, "targets", [getattr(node, "target", None)])[0]
        if is_helper:
            steps, result = self._helper(callee, given, node)
        elif word in (questions.turn, questions.together):
            taking = self._turn if word is questions.turn else self._together
            steps, result = taking(node, *given.args, **given.kwargs)
        else:
            asking = self._ask if word is questions.ask else self._ask_all
            options = given.arguments["options"]
            name = getattr(options, "id", "")
            if self._scope.is_local(name) and not is_place(self._scope.shape_of(options)):
                if name not in fresh:
                    self._source.refuse(node, f"Work `{name}` out in the line before this one.")
                given.arguments["options"] = fresh.get(name, expression("()", node))
            steps, result = asking(node, target, **given.arguments)
        node.value = expression(result or "False", node)
        ending = [] if isinstance(node, ast.Expr) else [node]
        if word is questions.ask_all:
            answers = self._source.new_name("answers")
            steps += self._write(f"{answers} = {result}", node) * bool(ending)
            steps += self._write("_s._script.answers.clear()", node)
            node.value = expression(answers, node)
        return [*steps, *ending]

    def _effect(self, node: ast.stmt, value: Any) -> list[ast.stmt]:
        """`yield from row.effect(...)`, as a branch for each function that a cell may name."""
        if not (isinstance(node, ast.Expr) and isinstance(value, ast.YieldFrom)):
            self._source.refuse(node, "An effect stands alone on its line, after `yield from`.")
            return []
        chain = self._source.write("pass", node)
        for name, function in self._source.setting.effects.items():
            call: Any = copy.deepcopy(value.value)
            cell, call.func = call.func, expression(self._scope.name_for(function), node)
            template = f"if CELL == {code_of(name)}: yield from CALL\nelse: REST"
            chain = self._source.write(template, node, CELL=cell, CALL=call, REST=chain)
        return self.block(chain, {})

    def _pause(self, at: ast.AST, steps: Steps) -> list[ast.stmt]:
        pause = ast.copy_location(Pause(), at)
        pause.steps = steps
        return [pause]

    def _kind(
        self, at: ast.AST, target: Any, name: Any, item: Shape | None, *, at_once: bool
    ) -> tuple[Kind, int]:
        targets = target.elts if isinstance(target, ast.Tuple) and not at_once else [target]
        labels = [getattr(each, "id", "") for each in targets]
        parts = [self._scope.types.get(label) for label in labels]
        if len(targets) > 1:
            item = None
        typed = tuple(
            Part(part.of, at_once or part.is_secret)
            for part in (each or part_of_shape(item) for each in parts)
        )
        if len(typed) > MOST_PARTS or any(part.of is float for part in typed):
            self._source.refuse(at, "An answer is a whole number or a word, or two or three.")
        elif len(targets) == 1 and (is_place(item) or isinstance(item, Loose)):
            self._source.refuse(
                at, "An option is a whole number. For pairs, write `x, y = yield wb.ask(...)`."
            )
        if name is not None and not isinstance(getattr(name, "value", None), str):
            self._source.refuse(at, 'A question\'s name is written out, as in "discard".')
        own = labels[0] if len(labels) == 1 and labels[0][:1] not in ("", "_") else "choose"
        kind = Kind(str(getattr(name, "value", "") or own), typed[:MOST_PARTS])
        return kind, self._source.number_of(kind, at)

    def _listing(self, options: ast.expr, kind: Kind, number: int, at: ast.AST) -> list[ast.stmt]:
        """Options are worked out afresh each time, so that an imagined world has its own."""
        dice = self._source.setting.context["dice"].shape
        if any(self._scope.shape_of(expression(name, at)) is dice for name in reads(options)):
            self._source.refuse(at, "Options cannot use the dice. Roll first, into the state.")
        names = ["_a", "_b", "_c"][: len(kind.parts)]
        target, numbers = ", ".join(names), ", ".join(map(self._source.numbered, kind.parts, names))
        adding = adding_move(may_repeat(options, self._scope), f"{number}, {numbers}")
        add = self._source.write(f"{adding}; _count = 1", at, ADD=waiting.add_once)
        return self._source.write(
            "_s.player = _s._script.turn\n_seen = _count = 0\nLOOPS\n_s.player = _seat\n"
            f"if not _count: raise MISPLAY({waiting.NO_OPTIONS!r})",
            at,
            LOOPS=looping(self._source, options, target, add, at),
            MISPLAY=Misplay,
        )

    def _ask(
        self, at: ast.AST, target: Any, seat: ast.expr, options: ast.expr, name: Any = None
    ) -> tuple[list[ast.stmt], str]:
        item = item_of(self._scope.shape_of(options))
        kind, number = self._kind(at, target, name, item, at_once=False)
        write = self._source.write
        steps = Steps(
            start=write(
                "_s._script.turn, _s.player = _s.player, SEAT; _waits = True", at, SEAT=seat
            ),
            resume=write("_s.player, _s._script.turn = _s._script.turn, 0; _waits = False", at),
            listing=write("_seat = _s.player", at) + self._listing(options, kind, number, at),
            needs=reads(options),
        )
        return self._pause(at, steps), ", ".join(self._answers(kind))

    def _ask_all(
        self, at: ast.AST, target: Any, options: ast.expr, name: Any = None, seats: Any = None
    ) -> tuple[list[ast.stmt], str]:
        write, needs, whose = self._source.write, reads(options), "_seat"
        item = item_of(self._scope.shape_of(options))
        if isinstance(options, ast.Lambda) and len(options.args.args) == 1:
            whose, options = options.args.args[0].arg, options.body
        elif is_place(item) or isinstance(item, Loose):
            options = expression("OPTIONS[_seat]", at, OPTIONS=options)
        item = item_of(self._scope.shape_of(options))
        kind, number = self._kind(at, target, name, item, at_once=True)
        count = self._source.seat_count
        picked = f"_s._script.answers[_seat] = {self._source.numbered(kind.parts[0], '_a')}"
        pick = write(f"_count += 1\nif _dice.below(_count) == 0: {picked}", at)
        steps = Steps(
            start=write(
                f"_waits = ASK(_s, {count}, SEATS)",
                at,
                ASK=waiting.ask_everyone,
                SEATS=seats or expression(f"range({count})", at),
            ),
            resume=write("_waits = TAKE(_s, _move.a)", at, TAKE=waiting.take_answer),
            listing=write(f"{whose} = _seat = _s.player", at)
            + self._listing(options, kind, number, at),
            guessing=write(
                "_asked, _s.player = _s.player, _s._script.turn\n"
                "for _seat in range(len(_s._script.answers)):\n"
                " if _seat != _viewer and ANSWERED(_s, _seat):\n"
                f"  {whose}, _count = _seat, 0\n  LOOPS\n"
                "_s.player = _asked",
                at,
                ANSWERED=waiting.has_answered,
                LOOPS=looping(self._source, options, "_a", pick, at),
            ),
            needs=needs,
        )
        answer = self._source.valued(kind.parts[0], "_answer")
        return self._pause(at, steps), f"[{answer} for _answer in _s._script.answers]"

    def _turn(
        self, at: ast.AST, seat: ast.expr, *named: ast.expr, until: ast.expr | None = None
    ) -> tuple[list[ast.stmt], str]:
        write, result = self._source.write, self._source.new_name("result")
        listing, making = self._moves(at, named, until, result)
        steps = Steps(
            start=write("_s.player = SEAT; _waits = True", at, SEAT=seat),
            resume=write("_waits = False", at),
            listing=listing,
        )
        once = [*self._pause(at, steps), *making]
        again = f"while True:\n ONCE\n if {result} or _s.over: break"
        return write(again, at, ONCE=once) if until else once, result

    def _together(
        self, at: ast.AST, seats: ast.expr, *named: ast.expr, until: ast.expr | None = None
    ) -> tuple[list[ast.stmt], str]:
        source, is_done = self._source, None
        source.setting.has_secret_turn = True
        last = None if isinstance(until, ast.Lambda) else until
        listing, making = self._moves(at, named, last, "_made")
        if pauses_in(making):
            source.refuse(at, "A move that is made at once with others cannot ask a question.")
        match until:
            case ast.Lambda(ast.arguments(args=[seat]), body):
                is_done = unshared(body)
                for node in ast.walk(is_done):
                    if isinstance(node, ast.Name) and node.id == seat.arg:
                        node.id = "_seat"
            case ast.Lambda():
                source.refuse(at, "Write `until=lambda seat: ...`.")
        joining = source.write(
            f"_count = 1\nif not DONE: WAIT(_s, {source.seat_count}, _seat)",
            at,
            DONE=is_done or expression("False", at),
            WAIT=waiting.wait_for,
        )
        steps = Steps(
            start=source.write(
                "_count = 0\nLOOPS\n_s._script.turn = _s.player; _waits = NEXT(_s)",
                at,
                LOOPS=looping(source, seats, "_seat", joining, at),
                NEXT=waiting.ask_the_next,
            ),
            resume=source.write(
                "_seat = _s.player\nMAKING\nif DONE: _s._script.waiting.remove(_seat)\n"
                "_waits = NEXT(_s)",
                at,
                MAKING=[] if pauses_in(making) else making,
                DONE=is_done or expression("_made" if last else "True", at),
                NEXT=waiting.ask_the_next,
            ),
            listing=listing,
            needs=reads(until),
        )
        return self._pause(at, steps), ""

    def _moves(
        self, at: ast.AST, named: Sequence[ast.expr], until: ast.expr | None, result: str
    ) -> tuple[list[ast.stmt], list[ast.stmt]]:
        """The lines that list a turn's moves, and those that make the one that was chosen."""
        setting, write = self._source.setting, self._source.write
        beside = {each: options_of(unmarked(each)[0]).get("beside") for each in setting.moves}
        found = [self._scope.value_of(each) for each in named]
        found = found or [each for each in setting.moves if not beside[each]]
        last = [self._scope.value_of(each) for each in getattr(until, "elts", [until]) if each]
        found += [each for each in last if each not in found]
        moves = [as_move(each, setting) for each in found if inspect.isfunction(each)]
        numbered = None if named else setting.numbered
        if not (found or numbered) or len(found) != sum(is_move(unmarked(m)[0]) for m in moves):
            self._source.refuse(
                at,
                "A turn offers functions that are marked @wb.move. Name them after the seat, or "
                "give them to wb.define as `moves=[...]`.",
            )
            return [], []
        names = set(map(setting.name_of, moves))
        last_names = {setting.name_of(as_move(each, setting)) for each in last}
        moves += [each for each in setting.moves if beside[each] in names]
        listing, making = [], write(f"{result} = False", at)
        if numbered:
            listing += write("LIST(_s, _rules, _moves)", at, LIST=numbered[0])
            making += write("APPLY(_s, _rules, _move, _dice)", at, APPLY=numbered[1])
        for move in moves:
            kind = kind_of(setting.name_of(move), move)
            setting.offered.add(kind.name)
            offer, number, records = offer_of(move, kind, setting)
            listing += write("OFFER(_s, _rules, _moves)", at, OFFER=offer)
            parts = zip(self._answers(kind), kind.parts, strict=False)
            given, passed = {}, []
            for name, role in roles_of(move).items():
                text, part = next(parts, ("0", Part())) if role == "part" else (f"_{role}", Part())
                known = setting.context.get(role) or Known(shape_of_part(part), part.is_secret)
                given[place_of(name) if name in records else name] = known
                passed.append(text)
            call = self._call(move, given, passed, result, at)
            call += write(f"{result} = True", at) * (kind.name in last_names)
            branch = f"if _move.kind == {number}: CALL\nelse: REST"
            making = write(branch, at, CALL=call, REST=making)
        return listing, making

    def _answers(self, kind: Kind) -> list[str]:
        pairs = zip("abc", kind.parts, strict=False)
        return [self._source.valued(part, f"_move.{letter}") for letter, part in pairs]

    def _helper(
        self, callee: FunctionType, call: inspect.BoundArguments, at: ast.AST
    ) -> tuple[list[ast.stmt], str]:
        call.apply_defaults()
        made: list[ast.stmt] = []
        given, passed = {}, []
        for name, value in call.arguments.items():
            if not isinstance(value, ast.expr):
                value = expression(self._scope.name_for(value), at)  # noqa: PLW2901
            given[name] = Known(self._scope.shape_of(value), self._scope.is_secret(value))
            if isinstance(given[name].shape, Loose) or isinstance(value, ast.Starred):
                self._source.refuse(
                    at,
                    f"A function that asks takes numbers, constants and parts of the state, and "
                    f"`{name}` is none of those.",
                )
                return [], ""
            passed.append(self._held(value, self._source.new_name(name), made))
        result = self._source.new_name("result")
        return [*made, *self._call(callee, given, passed, result, at)], result

    def _call(
        self,
        callee: FunctionType,
        given: Mapping[str, Known],
        passed: list[str],
        result: str,
        at: ast.AST,
    ) -> list[ast.stmt]:
        """To go on, a callee is given its places again. It keeps its own numbers."""
        write, machine = self._source.write, self._lower(callee, given)
        if machine is None:
            self._source.refuse(at, "A function that asks cannot lead to itself. Use a loop.")
            return write("pass", at)
        if not machine.frame:
            return write(f"{result} = RUN({', '.join([*passed, *RUNNING])})", at, RUN=machine.run)
        steps, names = Steps(), []
        for text, known in zip(passed, given.values(), strict=True):
            if is_place(known.shape):
                names.append(text)
                steps.needs |= reads(expression(text, at))
            else:
                names.append(self._source.new_name("given"))
                steps.start += write(f"{names[-1]} = {text}", at)
                steps.resume += write(f"{names[-1]} = {blank(known.shape)}", at)
        steps.either = write(
            f"{result} = RUN({', '.join([*names, *RUNNING])})\n"
            f"_waits = _s._script.{machine.frame}._at != 0",
            at,
            RUN=machine.run,
        )
        places = [text for name, text in zip(given, passed, strict=True) if name in machine.places]
        steps.listing = write(f"LIST({', '.join([*places, *LISTING])})", at, LIST=machine.listing)
        if machine.guessing:
            call = f"GUESS({', '.join([*places, *GUESSING])})"
            steps.guessing = write(call, at, GUESS=machine.guessing)
        return self._pause(at, steps)


def blank(shape: Shape | None) -> str:
    """The zero of a number's shape, as source."""
    if isinstance(shape, Choice | Maybe):
        return repr(blank_value(shape, None))
    return {"b": "False", "f": "0.0"}.get(shape.dtype.kind if shape else "", "0")
