"""A script means what the same generator means to Python."""

import pickle
import random
import types
from pathlib import Path

import pytest

import workbench as wb
from tests.engine.language.writing import State, cell, written
from tests.toys import played
from workbench.bots.arena import Arena

STATEMENTS = """
    a = {I}; b += {I} % 5; s.n = {I} % 9; s.out.append({I}); flag = {B}; s.out.append(flag)
    a = yield wb.ask({I} % 3, range({I} % 3 + 1), "number"); side = s.sides[{I} % 3]
    b = yield wb.ask(s.player, [c % 4 for c in (a, b, s.n, s.player) if c >= 0] or [7], "number")
    flag = yield wb.ask(1, (True, False), "truth"); side.gold += 1; s.out.append(side.gold)
    a, b = yield wb.ask(2, [(c, side.gold) for c in range(2)], "pair"); s.player = {I} % 3
    s.out.extend([a, b]); {CALL}; s.sides[a % 3].bag[:] = [a % 4, 5]
    each = yield wb.ask_all(lambda who: range(who + b % 2 + 1), "all")/s.out.extend(each)"""
BLOCKS = """
    if {B}:/ {S}/ {S}; if {B}:/ {S}/elif {B}:/ {S}/else:/ {S}; {S}/{S}
    for a in range({I} % 3):/ {S}/ {S}; for _ in range(3, {I} % 3, -2):/ {S}/else:/ {S}
    for b in side.bag:/ if {B}:/  continue/ {S}; for a, side in enumerate(s.sides):/ {S}
    for a in (b, 2):/ {S}/ if {B}:/  break/ {S}; for b in Colour:/ {S}; if {B}:/ {S}/ return a
    while True:/ {S}/ if not (yield wb.ask(0, (False, False, True), "truth")):/  break"""
NUMBERS = ["a", "b", "2", "s.n", "s.player", "side.gold", "(a + b)", "len(s.out)"]
TRUTHS = ["flag", "a < b", "s.n % 2 == 0", "not flag", "side.gold > 1"]


def forms(text):
    return [form.strip() for line in text.strip().splitlines() for form in line.split(";")]


def statement(chance, depth, callees):
    class Holes(dict):
        def __missing__(self, kind):
            if kind == "S":
                return statement(chance, depth - 1, callees).replace("\n", "\n" + self["indent"])
            if kind == "CALL" and callees:
                return f"a = yield from {chance.choice(callees)}(s, s.sides[b % 3], a + 1)"
            return chance.choice({"I": NUMBERS, "B": TRUTHS, "CALL": ["pass"]}[kind])

    form = chance.choice(forms(BLOCKS if depth > 0 and chance.random() < 0.8 else STATEMENTS))
    lines = form.split("/")
    indents = (line[: len(line) - len(line.lstrip())] for line in lines)
    return "\n".join(x.format_map(Holes(indent=i)) for x, i in zip(lines, indents, strict=True))


def random_script(seed):
    chance, text, callees = random.Random(seed), "", []
    for name in ("inner", "outer"):
        body = ["b, flag = 1, False", "side = s.sides[1]", "own.gold += 1"]
        body += [statement(chance, 2, callees) for _ in range(2)]
        body += ["yield wb.ask(0, [own.gold], 'number')", "return a + b"]
        text += f"def {name}(s, own, a):\n " + "\n".join(body).replace("\n", "\n ") + "\n"
        callees = [name]
    return f"""{text}def play(s, rules, dice):
 for turn in range(2):
  got = yield from outer(s, s.sides[turn], turn)
  s.out.append(got)
 s.end()
"""


PYTHONS = types.SimpleNamespace(
    ask=lambda seat, options, name: [(seat, options)],
    ask_all=lambda options, name: [(seat, options(seat)) for seat in range(3)],
)


def hold_equal_to_python(text, seed):
    match, chance, s = wb.Match(written(text)), random.Random(seed), State()
    script, answer = cell(text, wb=PYTHONS)["play"](s, None, None), None
    while not match.over and len(s.out) < 300:
        answers, questions = [], script.send(answer)
        for seat, given in questions:
            options = list(dict.fromkeys(given))
            parts = [each if type(each) is tuple else (each, 0) for each in options]
            assert (match.player, [move[1:3] for move in match._legal()]) == (seat, parts), text
            pick = chance.randrange(len(options))
            assert (match._state.out, match._state.sides) == (s.out, s.sides), text
            match.play(match.moves()[pick])
            answers.append(options[pick])
        answer = answers if len(questions) > 1 else answers[0]
    if match.over:
        with pytest.raises(StopIteration):
            script.send(answer)
        assert (match._state.out, match._state.sides) == (s.out, s.sides), text


@pytest.mark.parametrize("seed", range(25))
def test_a_random_script_does_what_pythons_generator_does(seed):
    hold_equal_to_python(random_script(seed), seed)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_random_script_plays_the_same_when_compiled(seed):
    game = written(random_script(seed))
    slow, fast = (Arena(game, "random", 1, compiled=each) for each in (False, True))
    assert list(slow.play(0, 20).signature) == list(fast.play(0, 20).signature)
    assert not fast.fell_back


DUEL = """
def pay(s, seat, count):
    for _ in range(count):
        colour = yield wb.ask(seat, Colour)
        s.sides[seat].gold += colour

@wb.move
def raid(s, dice, victim: wb.Seat, hard: bool):
    wb.require(victim != s.player)
    yield from pay(s, victim, 1 + hard)
    s.out.append(s.player)
    s.player = victim

@wb.move("rest for {days} days")
def rest(s, days: int):
    most = 2 + s.n
    wb.require(days in range(1, most + 1))
    wb.require(days != 1)
    s.win(s.player)
"""


def test_moves_are_named_and_listed_from_their_types():
    assert wb.Match(written(DUEL, "raid", "rest")).moves() == [
        *("raid seat 1 no", "raid seat 1 yes", "raid seat 2 no", "raid seat 2 yes"),
        "rest for 2 days",
    ]


def test_a_match_is_undone_copied_and_saved_in_the_middle_of_an_effect(tmp_path):
    game = written(DUEL, "raid", "rest")
    match = played(game, "raid seat 2 yes", "colour dark blue")
    assert (match.player, match.moves()) == (2, ["colour red", "colour dark blue"])
    twins = wb.Match.load(match.save(tmp_path / "a.json"), game), pickle.loads(pickle.dumps(match))
    match.play("colour red")
    match.undo()
    for each in (match, *twins):
        each.play("colour dark blue")
        assert (each.view(0)["sides"][2]["gold"], each.view(0)["out"]) == (2, [0])
    assert match._state._script == wb.Match(game)._state._script  # nothing is left behind


def test_a_type_is_a_part_of_the_rules():
    other = written(DUEL.replace("hard: bool", "hard: Colour"), "raid", "rest")
    assert other.fingerprint != written(DUEL, "raid", "rest").fingerprint


SWAP = """
@wb.move
def swap(s, cell: int):
    wb.require(cell in range(9) and s.cells[cell] == 1 - s.player)
    if (yield wb.ask(1 - s.player, (True, False), "allow")):
        s.cells[cell] = s.player
    s.player = 1 - s.player
"""


def test_a_variant_adds_a_move_to_a_game_of_numbered_moves_with_one_function():
    base = wb.game("tic-tac-toe")
    game = base.variant(steal=cell(SWAP)["swap"])
    assert game.kinds == ("mark", "steal", "allow")
    match = played(game, "b2", "steal 4")
    assert (match.player, match.moves()) == (0, ["allow yes", "allow no"])
    with pytest.raises(wb.BadInput, match="cannot go on from its position"):
        Arena(base, "random", 0, start=match, compiled=False).replay(0)
    match.play("allow yes")
    assert (match.view(0)["cells"][4], match.player) == (1, 0)
    assert cell(game.python())["game"] == game
    for rules, start in ((base, match), (game, played(base, "a1"))):
        assert Arena(rules, "random", 0, start=start, compiled=False).replay(0).over


@pytest.mark.slow
def test_added_and_replaced_moves_pass_the_checks():
    assert wb.check(wb.game("tic-tac-toe").variant(steal=cell(SWAP)["swap"])).faults == {}


def test_a_variant_replaces_a_function_that_asks_and_may_call_the_old_one():
    base = written(DUEL, "raid", "rest")
    text = """
    def pay(s, seat, count):
        extra = yield wb.ask(s.player, range(2))
        yield from usual(s, seat, count + extra)
    """
    game = base.variant(pay=cell(text, usual=base.functions["pay"])["pay"])
    assert game.kinds == (*base.kinds, "extra")
    match = played(game, "raid seat 1 no", "extra 1", "colour red", "colour red")
    assert match.movers == [0, 0, 1, 1]
    free = base.variant(pay=cell("def pay(s, seat, count):\n s.n = count\n")["pay"])
    assert played(free, "raid seat 1 yes").view(0)["n"] == 2


BIDS = """
def play(s, rules, dice):
    s.out[:] = yield wb.ask_all(lambda seat: range(seat + 2), "bid", seats=(0, 2))
    wb.log("The bids are {}.", s.out, reveal=True)
    yield wb.ask(1, [0])
    s.end()
"""


def test_everyone_chooses_at_once_in_any_order(tmp_path):
    match = wb.Match(game := written(BIDS))
    assert (match.waiting, match.moves(1), len(match.moves(2))) == ((0, 2), [], 4)
    with pytest.raises(wb.BadInput, match="waiting for Seat 0 and Seat 2, not Seat 1"):
        match.play("bid 0", seat=1)
    match.play("bid 3", seat=2)
    assert (match.waiting, match.movers, match.log(0)[-1].text) == ((0,), [2], "bid ?")
    other = wb.Match(game)
    other.play("bid 1", seat=2)
    assert match.state(0) == other.state(0)
    assert match.state(2) != other.state(2)
    match.play("bid 1")
    assert match.view(1)["out"] == [1, -1, 3]
    assert wb.Match.load(match.save(tmp_path / "bids.json"), game) == match
    match.undo()
    match.undo()
    assert match == wb.Match(game)


def test_an_answer_that_is_not_seen_is_imagined_among_its_options():
    game, start = written(BIDS), played(written(BIDS), "bid 1")
    arena = Arena(game, "random", 0, start=start, seen_by=2, compiled=False)
    assert {arena.replay(index).view(0)["out"][0] for index in range(12)} == {0, 1}


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("n = 1 + (yield wb.ask(0, [1]))", "a line of its own"),
        ("yield 3", "`yield` goes before"),
        ("yield from wb.ask(0, [1])", "`yield` goes before"),
        ("yield wb.ask(0)", "missing a required argument"),
        ("yield from play(s, rules, dice)", "cannot lead to itself"),
        ("for c in sorted(s.out): yield wb.ask(0, [c])", "Keep this list in the state"),
        ("x = [1]; yield wb.ask(0, [1]); s.out.extend(x)", "`x` would have to last"),
        ("x = s.out if s.n else s.table; yield wb.ask(0, [1]); x.pop()", "`x` would have to last"),
        ("x = s.deck[-1]; yield wb.ask(0, [1]); s.n = x", "`x` comes from a secret"),
        ("x = s.draw(s.deck, s.hands[0]) + 1; yield wb.ask(0, [x])", "`x` comes from a secret"),
        ("x: wb.Secret[int] = yield wb.ask(0, [1]); yield wb.ask(0, [x])", "from a secret"),
        ("for c in s.hands[0]: yield wb.ask(0, [c])", "`c` comes from a secret"),
        ("yield wb.ask(0, [dice.roll()])", "cannot use the dice"),
        ("yield wb.ask(0, [(1, 2)])", "For pairs"),
        ("yield wb.ask(0, Suit); yield wb.ask(0, Colour)", "a name of its own"),
        ("yield wb.turn(0)", "marked @wb.move"),
        ("yield wb.ask(0, [1]); helper(s)", r"write `yield from helper\(...\)`"),
        ("s.end()", "never asks"),
    ],
)
def test_what_a_script_cannot_hold_is_refused_with_the_way_round(lines, words):
    with pytest.raises(wb.BadInput, match=words):
        written(f"def helper(s):\n yield wb.ask(0, [1])\ndef play(s, rules, dice):\n {lines}\n")


def test_every_refusal_is_given_at_once_with_its_line():
    text = """
    @wb.move("go {where}")
    def go(s, dice, steps: int):
        s.n += 1
        wb.require(dice.roll() > 2)
        if s.n:
            wb.require(s.n > 1)
    """
    with pytest.raises(wb.BadInput) as raised:
        written(text, "go")
    for words in ("5 changes", "{steps}", "what `steps` may be", "line 4: s.n += 1", "line 7"):
        assert words in str(raised.value)


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("yield wb.ask(0, [1])", "came to its end"),
        ("yield wb.ask(0, [1])\n yield wb.ask(0, s.out)", r"(?s)nothing to choose from.*line 3"),
        ("yield wb.ask(0, [1])\n wb.ask(0, [1])", "needs `yield` before it"),
        ("yield wb.ask(0, [1])\n s.n = 1 // s.n", r"play, <cell.*line 3: s.n = 1 // s.n"),
    ],
)
def test_a_fault_in_play_names_its_line(lines, words):
    with pytest.raises(wb.RuleError, match=words):
        played(written(f"def play(s, rules, dice):\n {lines}\n"), "choose 1").moves()


def test_a_yield_in_apply_is_refused():
    apply = cell("def apply(s, rules, move, dice):\n yield wb.ask(0, [1])\n")["apply"]
    with pytest.raises(wb.BadInput, match="would never run"):
        wb.define("x", state=State, apply=apply)
    has_line = cell("def has_line(s, seat):\n yield wb.ask(0, [1])\n")["has_line"]
    with pytest.raises(wb.BadInput, match="mark uses has_line, which asks"):
        wb.game("tic-tac-toe").variant(has_line=has_line)


@pytest.mark.slow
def test_a_deck_builder_compiles_and_passes_the_checks():
    assert wb.check(Path(__file__).with_name("deck_builder.py")).faults == {}
