"""`conceal` and `imagine`, written from the `seen_by` of each field."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import prod
from textwrap import indent
from typing import Any

from workbench.engine.errors import BadInput
from workbench.engine.language import dealing, large_dealing, large_packs, values
from workbench.engine.language.card_state import PUBLIC, CardState
from workbench.engine.language.minds import KINDS_OF_CARD, Mind
from workbench.engine.state.base import MAX_SEATS
from workbench.engine.state.card_types import MOST_CARDS, Card, CardNumber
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
    pile,
    struct_of,
)
from workbench.engine.state.primitives import empty_list, ints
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

    @property
    def is_large(self) -> bool:
        """Whether it is a pile that needs `large_packs`."""
        is_wide = self.enum is CardNumber or max(self.values, default=0) >= KINDS_OF_CARD
        return is_wide or self.field.size_hidden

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
    elif is_pile and not all(0 <= card < MOST_CARDS for card in each.values):
        yield f"is a secret pile, so its cards must be numbered from 0 to {MOST_CARDS - 1}."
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
        self._is_large, self._seats = any(each.is_large for each in self.piles), seats
        self._places = sum(prod(each.sizes) for each in self.piles)
        self.members: dict[str, Any] = {}
        self.fields: dict[str, type] = {}
        if issubclass(state, CardState):
            owners = [each.sizes[0] for each in self.piles if each.field.seen_by != "nobody"]
            most = min(MAX_SEATS, max(owners, default=MAX_SEATS)) if callable(seats) else seats
            self.fields["_memory"] = (self._large_memory if self._is_large else self._memory)(most)
            self.members = _defined(self._methods(), {})
            for name, method in vars(large_packs.Handling).items() if self._is_large else ():
                if name[0] != "_" and getattr(state, name) is getattr(CardState, name):
                    self.members[name] = method

    def _large_memory(self, most: int) -> type:
        places, packs = self._places, len(self._packs)

        class Memory(Record):
            seats: int
            minds: list[large_packs.Glimpses] = array(most + 1)
            """A spectator's is the last, as in `groups`."""
            groups: list[list[Int16]] = array(most + 1, places)
            sums: list[Int64] = array(places)
            unseen: list[Card] = pile(self._room)
            """In a view: the hidden cards, heap by heap. `held` has each heap's size."""
            held: list[Int16] = array(1 + packs + 2 * places)
            is_view: bool

        return Memory

    @property
    def _room(self) -> int:
        room = sum(prod(each.sizes) * getattr(each.shape, "size", 0) for each in self.piles)
        return min(room, 2 * dealing.MOST_CARDS)

    def _memory(self, seats: int) -> type:
        places = self._places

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
        pack_of, hides_size = [], []
        for each in self.piles:
            strides = [prod(each.sizes[depth + 1 :]) for depth in range(len(each.sizes))]
            place = " + ".join([str(first), *(f"i{n} * {by}" for n, by in enumerate(strides))])
            owner, first = f"(place - {first}) // {prod(strides[:1])}", first + prod(each.sizes)
            place_of.append(each.each(f"if pile is {{}}: return {place}"))
            sees.append(f"if place < {first}: return {each.seen(owner)}")
            is_stack.append(f"if place < {first}: return {each.field.seen_by == 'nobody'}")
            pack_of.append(f"if place < {first}: return {1 + self._packs.index(each.enum)}")
            hides_size.append(f"if 0 <= place < {first}: return {each.field.size_hidden}")
        large = {
            "_pack_of(s, place)": [*pack_of, f"return {1 + len(self._packs)}"],
            "_hides_size(s, place)": [*hides_size, "return False"],
        }
        return (large if self._is_large else {}) | {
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
            hiding, imagine = self._for_large_piles() if self._is_large else self._for_piles()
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
        if self._is_large:
            names |= {"own_setup": own["setup"], "seats": self._seats}
            count = "seats(rules)" if callable(self._seats) else self._seats
            functions["setup(s, rules, dice)"] = [
                f"s._memory.seats = min({count}, len(s._memory.minds) - 1)",
                "own_setup(s, rules, dice)",
            ]
        return _defined(functions, names)

    def _for_large_piles(self) -> tuple[list[str], list[str]]:
        def every(line: str, piles: list[Hidden] = self.piles) -> list[str]:
            return [each.each(line) for each in piles]

        hiding = [
            f"listed = empty_list({self._room})",
            *every("large_packs.watched(s, {})"),
            *every("large_dealing.hide(s, {}, seat, listed)"),
            "large_dealing.close_view(s, seat, listed)",
        ]
        imagining = [
            f"firsts = empty_list({1 + len(self._packs) + 2 * self._places})",
            "s._memory.is_view = False",
            "large_dealing.start(s, seat, firsts)",
            *every("large_dealing.refill(s, {}, seat, firsts, dice)"),
        ]
        if unsized := [each for each in self.piles if each.field.size_hidden]:
            imagining.append(f"rooms, sizes = ints({self._places}), ints({self._places})")
            for each in unsized:
                is_owned = each.field.seen_by != "nobody"
                is_open = (
                    "i0 < s._memory.seats and " * is_owned + "not s._sees(seat, s._place_of({}))"
                )
                room = getattr(each.shape, "size", 0)
                imagining.append(each.each(f"if {is_open}: rooms[s._place_of({{}})] = {room}"))
            imagining += [
                "large_dealing.share_out(s, rooms, sizes, dice)",
                *every("large_dealing.fill(s, {}, sizes, firsts, dice)", unsized),
            ]
        return hiding, [*imagining, "s._memory.unseen.clear()"]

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
    used = dealing, large_dealing, large_packs, empty_list, ints
    names = {each.__name__.rpartition(".")[2]: each for each in used} | names
    names["__name__"] = __name__
    for head, lines in bodies.items():
        source = f"def {head}:\n" + indent("\n".join(lines), " ")
        exec(compile(source, f"{__file__} (generated)", "exec"), names)
    return {name: names[name] for name in (head.partition("(")[0] for head in bodies)}
