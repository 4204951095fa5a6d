"""Random rule functions in the subset that compiles, run at both speeds."""

import linecache
import math
import random
from collections import Counter
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

import workbench as wb
from workbench.engine.code.snapshot import Snapshot
from workbench.engine.native import machine_code
from workbench.engine.state.checked import checked_copy
from workbench.engine.state.layout import struct_of
from workbench.engine.state.packing import pack, unpack
from workbench.engine.state.records import first_difference


class Suit(IntEnum):
    CUPS = 0
    COINS = 1


@dataclass(frozen=True)
class Ware:
    name: str
    cost: int
    weight: float = 0.5


class Card(wb.Record):
    rank: int
    suit: Suit

    def worth(self, bonus=1):
        return self.rank + bonus * (self.suit == Suit.COINS)


Hour = Literal["night", "day", "dusk"]


class Things(wb.Record):
    case: int
    a: wb.Int64
    b: wb.Int64
    x: float
    y: float
    flag: bool
    hand: list[int] = wb.pile(12)
    row: list[int] = wb.array(4)
    shares: list[float] = wb.array(3)
    cards: list[Card] = wb.array(2)
    out: list[float] = wb.pile(40)
    hour: Hour
    hours: list[Hour]
    passed: set[Hour]
    maybe: int | None
    seats: set[wb.Seat]
    marks: set[int]
    prices: dict[Suit, int]
    light: dict[Hour, float]
    stock: Counter[int] = wb.array(6)
    piles: dict[Suit, list[int]] = wb.pile(5)
    deck: list[Card] = wb.pile(5)


def clamp(value, low=-2, high=3):
    return max(low, min(value, high))


SHAPE = struct_of(Things)
NAMES = {
    "wb": wb,
    "math": math,
    "Suit": Suit,
    "Card": Card,
    "Counter": Counter,
    "clamp": clamp,
    "COSTS": [3, 1, 4, 1],
    "POINTS": {0: 5, 2: 7, -1: 1},
    "WARES": [Ware("salt", 2), Ware("silk", 9, 0.1), Ware("tin", -1)],
    "SHOP": {Suit.CUPS: {"name": "cups", "cost": 3}, Suit.COINS: {"name": "coins", "cost": 4}},
    "BEATS": {0: {1: 5, 2: 6}, 1: {0: -5}},
    "CORNERS": {0, 3},
    "LINES": [[0, 1], [1, 2, 3], []],
}

# I is a whole number, F a fraction, B a truth, L a list of the state, N a new list, S a statement,
# W a word, G a set of the state, H any set, and C a Counter.
GRAMMAR = {
    "I": """t.a; t.b; 0; 1; 2; -3; 7; n; len(t.hand); Suit.COINS; t.cards[0].rank
        ({I} + {I}); ({I} - {I}); ({I} * {I}); ({I} // {I}); ({I} % {I}); (-{I}); (~{I})
        ({I} & {I}); ({I} | {I}); ({I} ^ {I}); ({I} << {I} % 5); ({I} >> abs({I})); abs({I})
        ({I} ** ({I} % 4)); ({B} + {B}); ({I} * {B}); int({F}); round({F}); int({B})
        math.floor({F}); math.ceil({F}); math.gcd({I}, {I}); divmod({I}, {I})[1]
        min({I}, {I}); max({I}, {I}, {I}); ({I} if {B} else {I}); ({I} or {I}); ({I} and {I})
        {L}[{I} % 3]; t.row[{I}]; COSTS[{I}]; POINTS[{I}]; POINTS.get({I}, {I}); len(LINES[{I} % 3])
        sum({L}); sum({N}); max({L}); min({N}); len({N}); {L}.count({I}); {L}.index({I})
        sum({I} + c for c in {L} if {B}); max((c * {I} for c in {L}), default={I})
        min({L}, key=lambda c: abs(c - {I})); next((c for c in {L} if c > {I}), -1)
        len({{c % 3 for c in {L}}}); wb.count_bits({I}); clamp({I}); clamp({I}, high={I})
        t.cards[{I} % 2].worth({I}); sum({N}, {I}); sum(range({I} % 9)); sum(POINTS.values())
        WARES[{I}].cost; WARES[1].cost; SHOP[{I}]['cost']; BEATS[{I} % 2][{I} % 3]; BEATS[0][{I}]
        Suit({I}); len(Suit); sum(c + {I} for c in Suit)
        len({H}); sum({H}); max({H}); t.prices[{I}]; t.prices.get({I}, 7); sum(t.prices.values())
        {C}[{I}]; {C}.total(); len({C}); {C}.most_common(1)[0][0]; max(t.prices, key=t.prices.get)
        (t.maybe if t.maybe is not None else {I}); t.deck[{I}].rank; len(t.piles[{I} % 2])
        t.deck.count(t.cards[0]); Card(rank={I}).worth(); t.hours.count({W})""",
    "W": """t.hour; 'day'; 'night'
        t.hours[{I}]; ('dusk' if {B} else {W}); min(t.light, key=t.light.get)""",
    "G": "t.seats; t.marks",
    "H": """t.seats; t.marks
        ({H} | {H}); ({H} & {H}); ({H} - {H}); ({H} ^ {H}); ({H} - {{{I} % 4}}); {G}.copy()
        ({{c % 5 for c in {L}}} - {H})""",
    "C": "t.stock; Counter(t.row)\n Counter({N}); Counter({H}); Counter(t.stock)",
    "F": """t.x; t.y; 0.1; 2.5; -0.5; 2.675; f; t.shares[1]
        ({F} + {F}); ({F} - {I}); ({I} * {F}); ({F} * {F}); ({I} / {I}); ({F} / {F}); (-{F})
        ({F} // {F}); ({F} % {F}); ({F} % {I}); ({F} ** 2); (abs({F}) ** {F}); ({F} ** {I})
        abs({F}); float({I}); round({F}, 2); round({F}, 1); min({F}, {F}); max({F}, {F}, 0.3)
        math.sqrt({F}); math.exp({F}); math.log({F}); math.hypot({F}, {I}); math.sin({F})
        math.tanh({F}); math.atan2({F}, {F}); math.copysign({F}, {F}); math.fabs({F})
        sum(t.shares); max(t.shares); min([{F}, {F}]); sum([{F}, {F}, {F}]); ({F} if {B} else {F})
        (sum(c * {F} for c in t.row) + 0.0); t.shares[{I} % 3]; clamp({F}, -1.5, 2.5)
        WARES[{I} % 3].weight; t.light[{W}]""",
    "B": """t.flag; True; False
        ({I} < {I}); ({I} == {I}); ({I} != {I}); ({F} <= {F}); ({I} > {F}); ({I} <= {I} < {I})
        (not {I}); (not {F}); (not {L}); ({B} and {B}); ({B} or {B}); ({B} ^ {B}); bool({F})
        ({I} in {L}); ({I} not in {N}); ({F} in t.shares); ({I} in CORNERS); ({I} in POINTS)
        ({I} in (1, 2, {I})); ({I} in range({I}, {I})); ({L} == {N}); ({L} != []); ({L} == {L})
        any({L}); all({L}); any(c > {I} for c in {L}); all({B} for _ in {L}); math.isnan({F})
        (({I}, {I}) < ({I}, {I})); (t.cards[{I} % 2] is t.cards[0]); ({N} == COSTS)
        ({W} == {W}); (t.hour != 'day'); ({W} in ('day', 'dusk')); ({W} in t.passed); ({I} in {H})
        ({H} == {H}); ({H} <= {H}); (not {H}); ({I} in {C}); bool({C}); (t.maybe is None)
        (t.maybe == {I}); (t.cards[0] in t.deck); (t.cards[0] != t.cards[1]); ({W} in t.hours)""",
    "L": "t.hand; t.row",
    "N": """[1, 2]; list(t.row)
        [{I}, {I}]; [c + {I} for c in {L}]; [c for c in {L} if {B}]; sorted({L}); {L}.copy()
        sorted({N}, reverse={B}); sorted({L}, key=lambda c: c % 3, reverse={B}); ({L} + {N})
        {L}[{I}:]; {L}[:{I}]; {L}[{I}:{I}:-1]; {L}[::2]; {N}[{I}:{I}]; ([{I}] * ({I} % 3))
        list(reversed({L})); list(range({I} % 5, {I} % 5)); sorted({{c % 3 for c in {L}}})
        [c * d for c, d in zip({L}, {N})]; [i + c for i, c in enumerate({L})]
        ({L} + {L} + {L}); list(Suit); [c for c in Suit if {B}]
        list({H}); sorted({H}); list({C}); list({C}.values()); list({C}.elements())
        [k * v for k, v in t.prices.items()]; [k + v for k, v in {C}.most_common()]""",
    "S": """t.out.append({I}); t.out.append({F}); t.out.append({B}); n = {I}; f = {F}
        n += {I}; f *= {F}; t.a = {I}; t.x = {F}; t.y = {I}; t.flag = {B}; t.flag = {I}
        t.row[{I} % 4] += {I}; t.hand.append({I}); t.hand.insert({I}, {I}); t.hand.remove({I})
        n = t.hand.pop(); n = t.hand.pop({I}); del t.hand[{I}]; t.hand.extend({N}); t.hand += {L}
        t.hand[:] = {N}; t.hand[{I}:{I}] = {N}; t.row[::-1] = t.row; {L}.sort(); {L}.reverse()
        {L}.sort(key=lambda c: -c % 3); t.hand.clear(); t.out.extend({N}); wb.fill(t.row, {I})
        t.row[0], t.row[{I} % 4] = t.row[{I} % 4], n; wb.copy_into(t.cards[0], t.cards[{I} % 2])
        t.hand.extend(c + 1 for c in t.row if c > n); wb.log("{{}}", t.a)
        if {B}:/ {S}; if {I}:/ {S}/else:/ {S}; for n in {N}:/ {S}; for _ in range({I} % 3):/ {S}
        for n in reversed(t.row):/ if {B}:/  continue/ {S}; for n, m in POINTS.items():/ t.a += m
        for n in t.row:/ if {B}:/  break/else:/ {S}; while 0 < n < 9:/ n += 2/ t.b = {I}
        match {I}:/ case 0 | 1:/  t.a = {I}/ case Suit.CUPS:/  pass/ case _:/  t.b = {I}
        if {B}:/ late = {I}/t.out.append(late); new = {N}/new.append({I})/t.out.extend(new)
        for n in Suit:/ {S}; t.hand.extend(Suit); wb.log("{{}}", Suit(t.cards[0].suit).name)
        counts = wb.ints(3)/counts[{I} % 3] += {I}/t.out.extend(counts)
        trial = wb.copy_of(t.cards[1])/trial.rank += {I}/t.a = trial.worth()
        t.hour = {W}; t.hours.append({W}); t.passed.add({W}); t.light[{W}] += {F}; t.maybe = None
        t.maybe = {I}; {G}.add({I}); {G}.discard({I}); {G}.remove({I}); {G} = {H}; {G} |= {H}
        {G} -= {H}; {G} = set(); {G}.update({N}); {G} = {{1, {I}}}; for n in {H}:/ t.out.append(n)
        for word in t.passed:/ t.hours.append(word); t.prices[{I}] += {I}; t.stock[{I}] -= 1
        t.stock.update({N}); t.stock.subtract({C}); t.stock = Counter({N}); del t.stock[{I} % 6]
        t.prices = {{Suit.COINS: {I}, Suit.CUPS: 2}}; t.stock = Counter(); t.piles[{I} % 2] = {N}
        t.hand = []; t.hand = {N}; t.row = {L}; t.hand, t.piles[0] = t.piles[0], []
        t.deck.append(Card(rank={I}, suit=Suit.COINS)); t.deck.insert({I}, t.cards[1]); t.deck = []
        t.cards[0] = t.deck.pop({I}); del t.deck[{I}]; t.deck.reverse(); t.deck.remove(t.cards[0])
        t.deck = [c for c in t.deck if c.rank > {I}]; t.deck.sort(key=lambda c: -c.rank)
        t.deck[{I}:] = t.deck[:1]; t.deck.append(t.deck.pop(0)); for c in t.deck:/ c.rank += {I}
        tally = Counter()/tally[{I}] += 2/tally.update({N})/t.out.extend(list(tally))""",
}


def _forms(text):
    """The first line's forms, which hold no further choices but for a statement's, and all."""
    lines = [[form.strip() for form in line.split(";")] for line in text.splitlines()]
    return lines[0], [form for line in lines for form in line]


FORMS = {kind: _forms(text) for kind, text in GRAMMAR.items()}


def generate(kind, chance, depth):
    class Choices(dict):
        def __missing__(self, inner):
            return generate(inner, chance, depth - 1).replace("\n", "\n ")

    form = chance.choice(FORMS[kind][depth > 0])
    return (form.replace("/", "\n") if kind == "S" else form).format_map(Choices())


def random_case(chance):
    return "\n".join(generate("S", chance, 3) for _ in range(2)) + "\nt.out.extend([n, f])"


def rule_of(cases):
    """One function that runs the case that `t.case` names: compiling is the slow part."""
    lines = ["def rule(t, rules, dice):"]
    for number, case in enumerate(cases):
        body = [" " + line for line in ["n, f = t.b, t.y", *case.splitlines()]]
        lines[:0] = [f"def case_{number}(t):", *body]
        lines += [f" if t.case == {number}:", f"  case_{number}(t)"]
    text = "\n".join([*lines, " return 0\n"])
    file, names = f"<fuzz {hash(text)}>", dict(NAMES, __name__="fuzzed")
    linecache.cache[file] = len(text), None, text.splitlines(keepends=True), file
    exec(compile(text, file, "exec"), names)
    return Snapshot()(names["rule"])


def random_things(chance, case):
    def whole():
        return chance.choice([0, 1, 1, 2, 3, -1, -2, 5, 70])

    def fraction():
        tricky = chance.choice([0.0, 0.1, 0.3, -2.5, 1.005, 0.125, math.nan, 3.0])
        return chance.choice([tricky, chance.uniform(-4, 9)])

    def cards(count):
        return [Card(rank=whole(), suit=chance.randrange(2)) for _ in range(count)]

    hours = ["night", "day", "dusk"]
    return Things(
        case=case,
        a=whole(),
        b=whole(),
        x=fraction(),
        y=fraction(),
        flag=chance.random() < 0.5,
        hand=[whole() for _ in range(chance.randrange(6))],
        row=[whole() for _ in range(4)],
        shares=[fraction() for _ in range(3)],
        cards=cards(2),
        hour=chance.choice(hours),
        hours=chance.choices(hours, k=chance.randrange(4)),
        passed=chance.choices(hours, k=chance.randrange(3)),
        maybe=chance.choice([None, whole()]),
        seats=chance.choices(range(10), k=chance.randrange(5)),
        marks=chance.choices([0, 1, 2, 3, 8, 63], k=chance.randrange(5)),
        prices={suit: whole() for suit in Suit},
        light={hour: chance.random() for hour in hours},
        stock=Counter(chance.choices(range(6), k=chance.randrange(7))),
        deck=cards(chance.randrange(5)),
    )


def outcomes(cases, seed=0, inputs=30):
    """For each input: "same", "both fail", "stops" (compiled code alone), or what differs."""
    rule, chance = rule_of(cases), random.Random(seed)
    address = machine_code.address_of(rule, (SHAPE,) * 3)
    for number, case in enumerate(cases):
        for _ in range(inputs):
            given = random_things(chance, number)
            things, packed = checked_copy(Things, given), pack(SHAPE, given)
            stopped = machine_code.run(address, packed.ctypes.data, 0, 0) is None
            try:
                rule(things, None, None)
            except Exception as error:  # noqa: BLE001 - whatever it is, compiled code must stop too
                verdict = "both fail" if stopped else f"only Python raises {error!r}"
            else:
                differs = first_difference(things, unpack(SHAPE, packed[0]), "t")
                verdict = "stops" if stopped else differs or "same"
            is_sound = verdict in ("same", "both fail", "stops")
            yield verdict if is_sound else f"{verdict}\n{case}\n{given}"
