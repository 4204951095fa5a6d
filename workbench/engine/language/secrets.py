"""`conceal` and `imagine`, written from the `seen_by` of each field."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import prod
from textwrap import indent
from typing import Any

from workbench.engine.errors import BadInput
from workbench.engine.language import dealing, values
from workbench.engine.language.card_state import PUBLIC, CardState
from workbench.engine.language.minds import KINDS_OF_CARD, Mind
from workbench.engine.state.base import MAX_SEATS
from workbench.engine.state.layout import (
    Array,
    Bool,
    Field,
    Flags,
    Int,
    Int16,
    Int64,
    Pile,
    Shape,
    Struct,
    array,
    struct_of,
)
from workbench.engine.state.primitives import empty_list
from workbench.engine.state.records import Record


@dataclass(frozen=True)
class Hidden:
    """A secret field: one pile or number for each choice of the indexes on the way to it."""

    field: Field
    name: str
    path: str
    """From the state, with `i0`, `i1` and so on for the indexes. `i0` is the owner."""
    sizes: tuple[int, ...]
    shape: Shape

    @property
    def enum(self) -> Any:
        return getattr(getattr(self.shape, "item", self.shape), "enum", None)

    @property
    def values(self) -> tuple[Any, ...]:
        every = (False, True) if isinstance(self.shape, Bool) else map(int, self.enum or ())
        return tuple(map(int, self.field.values)) or getattr(self.shape, "words", tuple(every))

    @property
    def holder(self) -> str:
        """The record that has the field."""
        return "s" + self.path.rpartition(".")[0]

    def each(self, lines: str) -> str:
        """Source that runs these lines for each, with `{}` for it."""
        text = lines.replace("{}", f"s{self.path}")
        for depth, size in reversed(list(enumerate(self.sizes))):
            text = f"for i{depth} in range({size}):\n{indent(text, ' ')}"
        return text

    def seen(self, owner: str) -> str:
        """Source for whether `seat` sees it."""
        return {
            "owner": f"seat == {owner}",
            "team": f"seat >= 0 and s.team(seat) == s.team({owner})",
        }.get(str(self.field.seen_by), "False")


def hidden_in(shape: Shape, path: str = "", sizes: tuple[int, ...] = ()) -> Iterator[Hidden]:
    for field in shape.fields if isinstance(shape, Struct) else ():
        inner, way, more = field.shape, f"{path}.{field.name}", sizes
        while isinstance(inner, Array):
            keys = getattr(inner, "keys", (0,))
            index = f"i{len(more)}" if keys[0] == 0 else f"{keys}[i{len(more)}]"
            way, more = f"{way}[{index}]", (*more, inner.size)
            inner = inner.item
        if field.seen_by == "all":
            yield from hidden_in(inner, way, more)
        else:
            yield Hidden(field, f"{shape.cls.__name__}.{field.name}", way, more, inner)  # type: ignore[attr-defined]


def _faults(each: Hidden, state: type, has_imagine: bool) -> Iterator[str]:
    is_pile, field = isinstance(each.shape, Pile), each.field
    if is_pile and not isinstance(each.shape.item, Int):  # type: ignore[attr-defined]
        yield "can be a secret pile only if it holds whole numbers."
    elif is_pile and not issubclass(state, CardState):
        yield "is a secret pile, so begin the state's class with `class State(wb.CardState):`."
    elif is_pile and not all(0 <= card < KINDS_OF_CARD for card in each.values):
        yield f"is a secret pile, so its cards must be numbered from 0 to {KINDS_OF_CARD - 1}."
    elif is_pile and callable(field.seen_by):
        yield 'is a secret pile, so it is seen by its "owner", its "team" or "nobody".'
    elif not is_pile:
        yield from values.faults(each, has_imagine)
    if field.seen_by in ("owner", "team") and not (each.sizes or isinstance(each.shape, Flags)):
        yield "has no owner. Give it a first size, with one entry for each seat."
    if field.seen_by == "team" and not callable(getattr(state, "team", None)):
        yield "is seen by a team, so the state needs a method `def team(self, seat):`."


class Secrets:
    """`members` go in a subclass of the state, for `hooks` to work on."""

    def __init__(self, state: type, seats: int | Callable[[Any], int], has_imagine: bool) -> None:
        hidden = list(hidden_in(struct_of(state)))
        self._has_imagine = has_imagine
        if faults := [f"{h.name} {why}" for h in hidden for why in _faults(h, state, has_imagine)]:
            raise BadInput("\n".join(faults))
        self.are_declared = bool(hidden)
        self.piles = [each for each in hidden if isinstance(each.shape, Pile)]
        self._numbers = [each for each in hidden if each not in self.piles]
        self._packs = list(dict.fromkeys(each.enum for each in self.piles))
        self.members: dict[str, Any] = {}
        self.fields: dict[str, type] = {}
        if issubclass(state, CardState):
            owners = [each.sizes[0] for each in self.piles if each.field.seen_by != "nobody"]
            most = min(MAX_SEATS, max(owners, default=MAX_SEATS)) if callable(seats) else seats
            self.fields["_memory"] = self._memory(most)
            self.members = _defined(self._methods(), {})

    def _memory(self, seats: int) -> type:
        places = sum(prod(each.sizes) for each in self.piles)

        class Memory(Record):
            minds: list[Mind] = array(seats + 1)
            """A spectator's is the last."""
            sums: list[Int64] = array(max(1, places))
            """Each pile's checksum, to notice a change made by hand. 0 if nothing is known."""
            unseen: list[list[Int16]] = array(max(1, len(self._packs)), KINDS_OF_CARD)
            """In a view: for each type of card, how many of each lie in the hidden piles."""
            is_view: bool

        return Memory

    def _methods(self) -> dict[str, list[str]]:
        place_of, sees, is_stack, first = [], [f"if place == {PUBLIC}: return True"], [], 0
        for each in self.piles:
            strides = [prod(each.sizes[depth + 1 :]) for depth in range(len(each.sizes))]
            place = " + ".join([str(first), *(f"i{n} * {by}" for n, by in enumerate(strides))])
            owner, first = f"(place - {first}) // {prod(strides[:1])}", first + prod(each.sizes)
            place_of.append(each.each(f"if pile is {{}}: return {place}"))
            sees.append(f"if place < {first}: return {each.seen(owner)}")
            is_stack.append(f"if place < {first}: return {each.field.seen_by == 'nobody'}")
        return {
            "_place_of(s, pile)": [*place_of, f"return {PUBLIC}"],
            "_sees(s, seat, place)": [*sees, "return False"],
            "_is_stack(s, place)": [*is_stack, "return False"],
        }

    def hooks(self, own: dict[str, Any]) -> dict[str, Any]:
        """A game's own `conceal` comes first and its `imagine` last, for any further secrets."""
        if not self.are_declared:
            return {}
        conceal, imagine = ["own_conceal(s, rules, seat)"], list[str]()
        if self.piles:
            hiding, imagine = self._for_piles()
            conceal += ["if not s._memory.is_view:", *(indent(line, " ") for line in hiding)]
        names = {"own_conceal": own["conceal"], "own_imagine": own["imagine"]}
        for each in self._numbers:
            blanking, drawing = values.lines(each, self._has_imagine, names)
            conceal += [blanking]
            imagine += [drawing] * bool(drawing)
        functions = {
            "conceal(s, rules, seat)": conceal,
            "imagine(s, rules, seat, dice)": [*imagine, "own_imagine(s, rules, seat, dice)"],
        }
        return _defined(functions, names)

    def _for_piles(self) -> tuple[list[str], list[str]]:
        hiding = []
        room = f"empty_list({dealing.MOST_CARDS})"
        imagining = [f"slots, cards = {room}, {room}", "s._memory.is_view = False"]
        for number, pack in enumerate(self._packs):
            piles, unseen = (
                [p for p in self.piles if p.enum is pack],
                f"s._memory.unseen[{number}]",
            )
            hiding += [each.each(f"dealing.hide(s, {{}}, seat, {unseen})") for each in piles]
            imagining += [
                *(each.each("dealing.list_slots(s, {}, seat, slots, dice)") for each in piles),
                f"dealing.deal(slots, {unseen}, cards, dice)",
                *(each.each("dealing.refill(s, {}, seat, cards)") for each in piles),
            ]
        return [*hiding, "dealing.keep_own_mind(s, seat)"], imagining


def _defined(bodies: dict[str, list[str]], names: dict[str, Any]) -> dict[str, Any]:
    """Written out as source, since compiled code cannot look a field up by its name."""
    names = {"__name__": __name__, "dealing": dealing, "empty_list": empty_list, **names}
    for head, lines in bodies.items():
        source = f"def {head}:\n" + indent("\n".join(lines), " ")
        exec(compile(source, f"{__file__} (generated)", "exec"), names)
    return {name: names[name] for name in (head.partition("(")[0] for head in bodies)}
