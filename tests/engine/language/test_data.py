"""Ordinary data in a state, and the moves and secrets that are made of it."""

import pytest

import workbench as wb
from tests.engine.language.writing import cell, written

IMPORTS = "from collections import Counter\nfrom typing import Literal\n"
VILLAGE = """
Good = Literal["salt", "silk"]

class Worker(wb.Record):
    strength: int = 1
    carries: Good | None

class State(wb.State):
    season: Literal["summer", "winter"]
    workers: list[Worker]
    stock: Counter[Good]
    prices: dict[Colour, int] = wb.array(fill=2)
    asleep: set[wb.Seat]
    trick: list[Colour] = []
    mayor: int | None
    wishes: list[Good] = wb.array(3, seen_by="owner")
    ayes: set[wb.Seat] = wb.secret(seen_by="owner")
    said: list[int] = wb.array(3)

@wb.move
def hire(s, dice):
    wb.require(len(s.workers) < 4)
    s.workers.append(Worker(strength=dice.roll()))

@wb.move("load {worker} with {good}")
def load(s, worker: Worker, good: Good):
    wb.require(worker in s.workers and worker.carries is None)
    colour = yield wb.ask(s.player, s.prices, "sack")
    worker.carries = good
    s.trick.append(colour)

@wb.move
def harvest(s):
    for worker in s.workers:
        if worker.carries is not None:
            s.stock[worker.carries] += worker.strength
    s.workers = [worker for worker in s.workers if worker.carries is None]
    s.trick = []
    return True

@wb.move
def approve(s):
    s.ayes.add(s.player)
    s.said[s.player] += 1

@wb.move
def pass_(s):
    s.said[s.player] += 1

def imagine(s, rules, seat, dice):
    for other in range(3):
        if other != seat:
            s.wishes[other] = dice.choice(("salt", "silk"))
            if s.said[other] and dice.chance(0.5):
                s.ayes.add(other)

def play(s, rules, dice):
    for seat in range(3):
        while not (yield wb.turn(seat)):
            s.asleep.add(seat)
        s.season = yield wb.ask(seat, ["summer", "winter"], "call")
    yield wb.together((2, 0, 1), approve, pass_, until=lambda seat: s.said[seat] > seat % 2)
    s.mayor = min(s.ayes - s.asleep, default=None)
    s.win(s.stock.total() % 3)
"""


def village():
    imagine = cell(IMPORTS + VILLAGE)["imagine"]
    return written(IMPORTS + VILLAGE, "hire", "load", "harvest", imagine=imagine)


def played(game, *moves):
    match = wb.Match(game)
    for move in moves:
        match.play(move)
    return match


TO_THE_VOTE = ["harvest", "call winter"] * 3


def test_a_view_shows_words_sets_dicts_and_records_as_they_were_written():
    match = played(village(), "hire", "hire", "load 1 with silk", "sack dark blue")
    strength = match.view(0)["workers"][1]["strength"]
    assert match.moves() == ["hire", "load 0 with salt", "load 0 with silk", "harvest"]
    match.play("harvest")
    view = match.view(0)
    assert (view["stock"], view["prices"]) == ({"silk": strength}, {"red": 2, "dark_blue": 2})
    assert (view["asleep"], view["trick"], view["mayor"], len(view["workers"])) == (
        [0],
        [],
        None,
        1,
    )
    assert wb.Match.from_dict(match.to_dict(), match.game) == match


def test_seats_move_together_in_any_order_and_unseen():
    match = played(village(), *TO_THE_VOTE)
    assert (match.player, match.waiting) == (2, (0, 1, 2))
    match.play("approve", seat=1)
    assert match.waiting == (0, 1, 2)
    assert [match.view(seat)["ayes"] for seat in (0, 1, None)] == [[], [1], []]
    assert match.log(0)[-1].text == "makes a secret choice"
    for seat in (0, 1, 2):
        match.play("pass", seat=seat)
    assert match.view(0)["mayor"] == 1
    assert wb.Match.from_dict(match.to_dict(), match.game) == match


@pytest.mark.slow
def test_all_of_it_compiles_and_passes_the_checks():
    assert wb.check(village()).faults == {}


def test_a_plain_function_replaces_what_a_move_does_and_keeps_its_tests():
    load = cell("def load(s, worker, good):\n worker.carries, worker.strength = good, 9\n")["load"]
    match = played(village().variant(load=load), "hire", "load 0 with salt")
    assert match.view(0)["workers"] == [{"strength": 9, "carries": "salt"}]
    assert match.moves() == ["hire", "harvest"]


def test_an_added_move_is_offered_beside_the_one_that_it_names():
    text = '@wb.move(beside="{}")\ndef shrug(s):\n s.said[s.player] = 2\n'
    game = village().variant(shrug=cell(text.format("approve"))["shrug"])
    assert "shrug" not in played(game).moves()
    assert played(game, *TO_THE_VOTE).moves() == ["approve", "pass", "shrug"]
    assert "@wb.move(beside='approve')" in game._logic.changes["shrug"].statements[-1]
    with pytest.raises(wb.BadInput, match=r"shrug: .*aprove.*approve"):
        village().variant(shrug=cell(text.format("aprove"))["shrug"])


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("old = s.trick; s.trick = []; s.trick.extend(old)", "keep a copy"),
        (
            "s.workers += [Worker()] * 2; w = s.workers[1]; del s.workers[0]; w.strength",
            "moved",
        ),
        ("s.season = 'spring'", "season.*spring"),
        ("s.asleep.add(10)", "asleep takes 0 to 9, not 10"),
        ("s.stock['tin'] += 1", "stock takes salt, silk"),
        ("s.prices = {Colour.RED: 1}", "always has all its keys"),
        ("s.said = [1]", "always has 3 items"),
        ("s.said[0] = None", r"\| None"),
    ],
)
def test_what_a_field_cannot_hold_is_an_error_at_its_line(lines, words):
    text = IMPORTS + VILLAGE + f"def setup(s, rules, dice):\n {lines}\n"
    game = written(text, "hire", imagine=cell(text)["imagine"])
    with pytest.raises(wb.RuleError, match=f"(?s){words}.*setup|setup.*{words}"):
        wb.Match(game)


def test_an_assigned_list_is_a_copy():
    names = cell(IMPORTS + VILLAGE)
    one, other, said = names["State"](), names["State"](), [1, 2, 3]
    one.said = other.said = said
    one.workers.append(names["Worker"]())
    other.workers = one.workers
    one.said[0] = one.workers[0].strength = 7
    assert (said, other.said, other.workers[0].strength) == ([1, 2, 3], [1, 2, 3], 1)


@pytest.mark.parametrize(
    ("field", "words"),
    [
        ("x: list[list[int]]", "number of its lists"),
        ("x: dict[int, int]", "keys that are known"),
        ("x: set[float]", "numbers from 0 to 63"),
        ("x: int = None", r"int \| None"),
        ("x: Literal['a'] = 'b'", "State.x.*'b'"),
        ("x: list[int] = [1, 2]", "Fill it in the set-up"),
        ("x: set[int] = wb.secret()", "own `imagine`"),
    ],
)
def test_a_field_that_has_no_fixed_form_is_refused_with_the_way_round(field, words):
    with pytest.raises(wb.BadInput, match=words):
        written(f"{IMPORTS}class State(wb.State):\n {field}\n@wb.move\ndef go(s): s.end()\n", "go")
