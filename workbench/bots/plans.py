"""Reading orders from words: "buy the dearest treasure; one Smith", or "without Library"."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from workbench.bots.orders import ANY_KIND, LONGEST_ROUTINE, MOST_ORDERS, NO_LIMIT, Order, Verb
from workbench.bots.vocabulary import card_parts, listed_moves, met_moves, taking_kinds
from workbench.engine.cards.columns import plain
from workbench.engine.errors import BadInput, shorten, unknown
from workbench.engine.game import Game
from workbench.engine.state.moves import Move

_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_BY_COST = {"the dearest": 1, "dearest": 1, "the cheapest": -1, "cheapest": -1, "any": 0}
_ROUTINE = re.compile(r"with (.+) (once|forever|(\d{1,6}) times)( when losing)?")


class Target(NamedTuple):
    """The moves that some words stand for."""

    kinds: tuple[int, ...]
    move: Move | None = None
    cards: tuple[int, ...] | None = None
    """The first choice first."""
    limit: int = NO_LIMIT


class Habit(NamedTuple):
    """A routine: "with a then b 3 times" has the `most` 6."""

    moves: tuple[Move, ...]
    most: int
    when_losing: bool = False


class Plan(NamedTuple):
    orders: tuple[Order, ...]
    ranks: tuple[int, ...]
    habit: Habit | None = None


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
    routines = {each: found for each in added if (found := _ROUTINE.fullmatch(plain(each)))}
    if len(routines) > 1:
        raise BadInput(f"A bot can follow one routine, and this has {len(routines)}.")
    for word, _, text in (each.partition(" ") for each in added if each not in routines):
        verb = Verb.TAKE if word == "with" else Verb.BAR
        clauses += [(verb, target) for _, target in _targets(game, text)]
    clauses.sort(key=lambda clause: clause[0])
    if listed:
        items = list(_targets(game, listed))
        clauses += sorted(items, key=lambda item: item[0] != Verb.BAR)
        named = {kind for verb, target in items if verb != Verb.BAR for kind in target.kinds}
        clauses.append((Verb.BAR, Target(tuple(sorted(named)))))
        clauses += [(Verb.TAKE, Target((ANY_KIND,)))] * (not game.scripts)
    habits = (_habit(game, found) for found in routines.values())
    return _plan(game, clauses)._replace(habit=next(habits, None))


def _habit(game: Game, found: re.Match[str]) -> Habit:
    moves = tuple(_move_called(game, name) for name in found[1].split(" then "))
    if len(moves) > LONGEST_ROUTINE:
        raise BadInput(f"A routine has up to {LONGEST_ROUTINE} moves, and this has {len(moves)}.")
    times = int(found[3]) if found[3] else 1 if found[2] == "once" else NO_LIMIT
    return Habit(moves, min(NO_LIMIT, times * len(moves)), bool(found[4]))


def _move_called(game: Game, text: str) -> Move:
    known = list[str]()
    for listing in (listed_moves, met_moves):
        names = {move: plain(name) for move, name in listing(game).items()}
        if len(matching := [move for move, name in names.items() if name == text]) == 1:
            return matching[0]
        known += names.values()
    raise unknown("move", text, known)


def nameable(game: Game, moves: Sequence[Move]) -> dict[Move, str]:
    """Those of these moves that a routine can name, with their names."""
    names = listed_moves(game)
    names = names if all(move in names for move in moves) else met_moves(game) | names
    counts = Counter(map(plain, names.values()))
    found = {move: names[move] for move in moves if move in names}
    return {m: n for m, n in found.items() if counts[plain(n)] == 1 and " then " not in plain(n)}


def habit_text(habit: Habit, names: Mapping[Move, str]) -> str:
    """As it follows "with" in a bot's name."""
    times = habit.most // len(habit.moves)
    often = "forever" if habit.most == NO_LIMIT else "once" if times == 1 else f"{times} times"
    moves = " then ".join(written(names[move]) for move in habit.moves)
    return f"{moves} {often}" + " when losing" * habit.when_losing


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
