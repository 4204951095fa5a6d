"""Reading orders from words: "buy the dearest treasure; one Smith", or "without Library"."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from workbench.bots.orders import ANY_KIND, MOST_ORDERS, NO_LIMIT, Order, Verb
from workbench.bots.vocabulary import card_parts, listed_moves, met_moves, taking_kinds
from workbench.engine.cards.columns import plain
from workbench.engine.errors import BadInput, shorten, unknown
from workbench.engine.game import Game
from workbench.engine.state.moves import Move

_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_BY_COST = {"the dearest": 1, "dearest": 1, "the cheapest": -1, "cheapest": -1, "any": 0}


class Target(NamedTuple):
    """The moves that some words stand for."""

    kinds: tuple[int, ...]
    move: Move | None = None
    cards: tuple[int, ...] | None = None
    """The first choice first."""
    limit: int = NO_LIMIT


class Plan(NamedTuple):
    orders: tuple[Order, ...]
    ranks: tuple[int, ...]


def written(name: str) -> str:
    """A card's or a move's name in a form that a bot's name can hold."""
    return re.sub(r" (with|without) ", r"_\1_", " ".join(re.sub("[,;]", " ", name).split()))


def is_a_list(game: Game, text: str) -> bool:
    """Whether some text that names no bot is meant as a priority list."""
    first, *more = plain(text).split() or [""]
    return ";" in text or (bool(more) and first in (plain(kind).split()[0] for kind in game.kinds))


@lru_cache(maxsize=256)
def read_plan(game: Game, listed: str, added: tuple[str, ...]) -> Plan:
    """`added` has what follows a bot's name: each begins with "with" or "without"."""
    clauses: list[tuple[Verb, Target]] = []
    for word, _, text in (each.partition(" ") for each in added):
        verb = Verb.TAKE if word == "with" else Verb.BAR
        clauses += [(verb, target) for _, target in _targets(game, text)]
    clauses.sort(key=lambda clause: clause[0])
    if listed:
        items = list(_targets(game, listed))
        clauses += sorted(items, key=lambda item: item[0] != Verb.BAR)
        named = {kind for verb, target in items if verb != Verb.BAR for kind in target.kinds}
        clauses.append((Verb.BAR, Target(tuple(sorted(named)))))
        clauses += [(Verb.TAKE, Target((ANY_KIND,)))] * (not game.scripts)
    return _plan(game, clauses)


def _plan(game: Game, clauses: list[tuple[Verb, Target]]) -> Plan:
    orders, ranks, parts = [], list[int](), card_parts(game)
    for counter, (verb, target) in enumerate(clauses):
        if verb == Verb.BAR and target.limit < NO_LIMIT:
            raise BadInput("What a bot is barred from takes no number. Leave the number out.")
        for kind in target.kinds:
            order = Order(verb=verb, move=target.move or Move(kind), is_exact=bool(target.move))
            order.part = 0 if target.cards is None else parts[kind]
            order.first_rank, order.counter, order.limit = len(ranks), counter, target.limit
            orders.append(order)
        if target.cards is not None:
            places = {card: len(target.cards) - at for at, card in enumerate(target.cards)}
            ranks += [places.get(card, 0) for card in range(len(game.cards))]
    if len(orders) > MOST_ORDERS:
        raise BadInput(f"A bot can follow up to {MOST_ORDERS} orders, and this has {len(orders)}.")
    return Plan(tuple(orders), tuple(ranks))


def _targets(game: Game, text: str) -> Iterator[tuple[Verb, Target]]:
    """An item that names no kind of move has that of the item before it."""
    kinds: Sequence[int] = taking_kinds(game)
    if not (items := [*filter(None, map(plain, text.split(";")))]):
        raise BadInput(f"{shorten(text)!r} names no move and no card.")
    for item in items:
        target = _target(game, item.removeprefix("never "), kinds)
        kinds = kinds if target.cards is None else target.kinds
        yield Verb.BAR if item.startswith("never ") else Verb.TAKE_ONLY, target


def _target(game: Game, text: str, kinds: Sequence[int]) -> Target:
    by_name = {plain(kind): number for number, kind in enumerate(game.kinds)}
    readings = [(text, NO_LIMIT)]
    for found in re.finditer(rf"(?:^| )(\d{{1,4}}|{'|'.join(_COUNTS)})(?= )", text):
        count = int(found[1]) if found[1].isdigit() else 1 + _COUNTS.index(found[1])
        readings.append(((text[: found.start()] + text[found.end() :]).strip(), count))
    for words, limit in readings:
        if words in by_name:
            return Target((by_name[words],), limit=limit)
        verbs = [
            (words.removeprefix(f"{n} "), [k])
            for n, k in by_name.items()
            if words.startswith(f"{n} ")
        ]
        for rest, those in (*verbs, (words, kinds)):
            with_cards = tuple(kind for kind in those if kind in card_parts(game))
            if with_cards and (cards := _cards(game, rest)):
                return Target(with_cards, cards=cards, limit=limit)
    known = [*by_name, *game.cards.numbers]
    is_all_listed = {move.kind for move in listed_moves(game)} == set(by_name.values())
    for moves in (listed_moves,) if is_all_listed else (listed_moves, met_moves):
        names = [(plain(name), move) for move, name in moves(game).items()]
        for words, limit in readings:
            if matching := [move for name, move in names if name == words]:
                if len(matching) > 1:
                    raise BadInput(f"{words!r} is the name of several moves. Name a kind of move.")
                return Target((matching[0].kind,), matching[0], limit=limit)
        known += [name for name, _ in names]
    raise unknown("move or card" if game.cards else "move", text, known)


def _cards(game: Game, text: str) -> tuple[int, ...]:
    """A card by its name; or all that have a word in one of their columns, in order of cost."""
    sheet = game.cards
    if text in sheet.numbers:
        return (sheet.numbers[text],)
    start = next((each for each in _BY_COST if text.startswith(f"{each} ")), "")
    word, sign = text.removeprefix(start).strip(), _BY_COST.get(start, 0)
    if sign and "cost" not in sheet.columns:
        raise BadInput(f"{text!r} needs a column called cost.")
    for each in (word, word.removesuffix("s")):
        if each in sheet.numbers:
            return (sheet.numbers[each],)
        cards = [
            card
            for card, cells in enumerate(sheet.table)
            if each == "card"
            or any(
                column.choices and plain(cells[n]) == each for n, column in sheet.columns.items()
            )
        ]
        if cards:
            return tuple(sorted(cards, key=lambda card: sign and -sign * sheet[card].cost))
    return ()
