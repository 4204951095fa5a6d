"""Games that can give different figures are never taken for one, in a cache or in a file."""

import json
import pickle
from pathlib import Path

import pytest

import workbench as wb
from tests.paths import STORED
from workbench import classroom
from workbench.engine.code import linking
from workbench.study.classroom import hand_in_file

GAME = """
import dataclasses, enum, functools, typing, types
import numpy as np
import workbench as wb
{top}
class Rules(wb.Rules):
    goal: int = wb.rule(20, "The score that wins.", low=10, high=200)
    {rules}
class Pawn(wb.Record):
    at: int
    {pawn}
class State(wb.State):
    pawns: list[Pawn] = wb.array(2)
    {state}
class Metrics(wb.Record):
    lead: float = wb.metric("The first pawn's lead.")
def setup(s, rules, dice):
    s.player = 0
def legal_moves(s, rules, moves):
    moves.add(0)
def apply(s, rules, move, dice{more}):
    {first}
    s.pawns[s.player].at += dice.roll(6) + {bonus}
    if s.pawns[s.player].at >= rules.goal:
        s.win(s.player)
    s.player = 1 - s.player
def observe(s, rules, move, metrics):
    metrics.lead = s.pawns[0].at - s.pawns[1].at + {lead}
GAME = wb.define("race", rules=Rules, state=State, setup=setup, legal_moves=legal_moves,
                 apply=apply, metrics=Metrics, observe=observe, {parts})
"""
PLAIN = dict.fromkeys(("top", "rules", "pawn", "state", "more", "first", "parts"), "")
PLAIN |= {"bonus": "0", "lead": "0"}
HELPER = "def bonus(): return X\n"

# Each way to reach the number X, which is 1 in one game and 2 in the other.
WAYS = {
    "a literal": {"bonus": "X"},
    "a global": {"top": "B = X", "bonus": "B"},
    "a field's default": {"state": "head: int = X", "bonus": "s.head"},
    "an array's fill": {"state": "h: list[int] = wb.array(1, fill=X)", "bonus": "s.h[0]"},
    "an inner record's default": {"pawn": "pace: int = X", "bonus": "s.pawns[0].pace"},
    "a method": {"state": "def gain(self): return X", "bonus": "s.gain()"},
    "an inner method": {"pawn": "def gain(self): return X", "bonus": "s.pawns[0].gain()"},
    "a method's global": {"top": "B = X", "state": "def g(self): return B", "bonus": "s.g()"},
    "a property": {"state": "g = property(lambda self: X)", "bonus": "s.g"},
    "a class constant": {"state": "G: typing.ClassVar[int] = X", "bonus": "s.G"},
    "a derived rule": {
        "rules": "@functools.cached_property\n    def g(self) -> int: return X",
        "bonus": "rules.g",
    },
    "a method of the rules": {"rules": "def g(self): return X", "bonus": "rules.g()"},
    "a default": {"more": ", b=X", "bonus": "b"},
    "a keyword default": {"more": ", *, b=X", "bonus": "b"},
    "a function as a default": {"top": HELPER, "more": ", f=bonus", "bonus": "f()"},
    "a closure": {"top": "f = (lambda b: lambda: b)(X)", "bonus": "f()"},
    "a list of functions": {"top": HELPER + "F = [bonus]", "bonus": "F[0]()"},
    "a dict of functions": {"top": HELPER + "F = {'a': bonus}", "bonus": "F['a']()"},
    "a partial": {"top": "f = functools.partial(max, X)", "bonus": "f(0)"},
    "a cached function": {"top": "@functools.cache\n" + HELPER, "bonus": "bonus()"},
    "a decorator": {
        "top": "def plus(f): return functools.wraps(f)(lambda: f() + X)\n@plus\ndef g(): return 0",
        "bonus": "g()",
    },
    "a function's attribute": {"top": "def f(): pass\nf.b = X", "bonus": "f.b"},
    "a static method": {"top": "class H:\n @staticmethod\n def f(): return X", "bonus": "H.f()"},
    "a base class": {"top": "class A: b = X\nclass H(A): pass", "bonus": "H.b"},
    "an object": {"top": "H = types.SimpleNamespace(b=X)", "bonus": "H.b"},
    "a callable object": {"top": "class H:\n def __call__(s): return X\nh = H()", "bonus": "h()"},
    "a bound method": {"top": "f = {0: X}.get", "bonus": "f(0)"},
    "a dataclass": {"top": "@dataclasses.dataclass\nclass H:\n b: int = X", "bonus": "H().b"},
    "a named tuple": {"top": "class H(typing.NamedTuple):\n b: int = X", "bonus": "H().b"},
    "an enum": {"top": "class H(enum.IntEnum): B = X", "bonus": "H.B"},
    "an enum's method": {
        "top": "class H(enum.Enum):\n B = 0\n def f(s): return X",
        "bonus": "H.B.f()",
    },
    "a read-only dict": {"top": "D = types.MappingProxyType({0: X})", "bonus": "D[0]"},
    "an array": {"top": "A = np.zeros(5000, int)\nA[2500] = X", "bonus": "A[2500]"},
    "a library's function": {"top": "f = [min, max][X - 1]", "bonus": "f(1, 2)"},
    "a module": {"top": "import cards", "bonus": "cards.bonus()"},
    "a module's function": {"top": "from cards import bonus", "bonus": "bonus()"},
    "a module in a list": {"top": "import cards\nM = [cards]", "bonus": "M[0].bonus()"},
    "an import in the rule": {"first": "from cards import bonus", "bonus": "bonus()"},
    "a package": {"top": "import box.inner", "bonus": "box.inner.bonus()"},
    "a package's own import": {"top": "from box import bonus", "bonus": "bonus()"},
}


def race(folder, number=1, **parts):
    folder = Path(folder, f"version-{number}")
    (folder / "box").mkdir(parents=True, exist_ok=True)
    files = {
        "game.py": GAME.format(**PLAIN | parts),
        "cards.py": HELPER,
        "box/inner.py": HELPER,
        "box/__init__.py": "from .inner import bonus",
    }
    for name, text in files.items():
        (folder / name).write_text(text.replace("X", str(number)))
    return wb.game(folder / "game.py")


def ending(game):
    match = wb.Match(game)
    while not match.over:
        match.play("move")
    return match


@pytest.mark.parametrize("way", WAYS)
def test_games_that_play_differently_are_told_apart(tmp_path, way):
    one, other = (race(tmp_path, number, **WAYS[way]) for number in (1, 2))
    assert ending(one).view(0) != ending(other).view(0)
    assert one != other
    assert one.fingerprint != other.fingerprint
    again = race(tmp_path / "elsewhere", **WAYS[way])
    assert (again, again.fingerprint) == (one, one.fingerprint)


@pytest.mark.parametrize(
    "parts",
    [
        {"lead": "X"},
        {"parts": "bots={'b': lambda s, rules, moves, dice: moves[X - X]}"},
        {"parts": "standing=lambda s, rules, seat: 1 / X"},
        {"parts": "search=wb.Search(budget=X)"},
        {"parts": "move_name=lambda s, rules, move: 'go X'"},
        {"parts": "max_moves=X00"},
    ],
)
def test_what_changes_only_the_figures_changes_the_key_and_not_the_stored_name(tmp_path, parts):
    one, other = (race(tmp_path, number, **parts) for number in (1, 2))
    assert one != other
    assert one.fingerprint == other.fingerprint


@pytest.mark.parametrize(
    "parts",
    [
        {"parts": "rulebook=lambda rules: {'Play': 'X'}, title='X'"},
        {"first": "'''Wording X.'''  # X\n    wb.log('Turn X of {}', s.length)"},
    ],
)
def test_wording_changes_neither(tmp_path, parts):
    one, other = (race(tmp_path, number, **parts) for number in (1, 2))
    assert (one, one.fingerprint) == (other, other.fingerprint)


@pytest.mark.parametrize("part", ["conceal", "imagine", "is_secret", "seats", "revision"])
def test_every_part_of_the_rules_counts(tmp_path, part):
    parts = {"conceal": "lambda s, r, seat: 0", "imagine": "lambda s, r, seat, dice: 0"}
    parts[part] = (
        "X" if part in ("seats", "revision") else parts.get(part, "lambda s, r, m: 0") + "+X"
    )
    text = ", ".join(f"{name}={value}" for name, value in parts.items())
    assert len({race(tmp_path, number, parts=text).fingerprint for number in (1, 2)}) == 2


def test_a_fingerprint_is_the_same_on_every_python(tmp_path):
    parts = {"first": """text = f"{s.player:>{2}}{'a'!r}" + f'{"b"}'""", **WAYS["a dataclass"]}
    assert race(tmp_path, **parts).fingerprint == "9b6b52f2a783"


def test_a_checkpoint_never_mixes_old_and_new_metrics(tmp_path):
    def lead(number, **more):
        game = race(tmp_path, number, lead="X00")
        return wb.simulate(game, "random", 50, progress=False, **more).mean("lead").value

    assert lead(1, checkpoint=tmp_path) + 100 == lead(2, checkpoint=tmp_path) == lead(2)


def in_cells(**parts):
    names = {"__name__": "__main__"}
    exec(GAME.format(**PLAIN | parts).replace("X", "1"), names)
    return names


def test_a_later_cell_cannot_change_a_method():
    names = in_cells(**WAYS["a method's global"])
    first, before = names["GAME"], ending(names["GAME"]).view(0)
    names["B"] = 3
    exec(GAME[GAME.index("GAME =") :].format(parts=""), names)
    assert ending(first).view(0) == before != ending(names["GAME"]).view(0)
    assert (
        wb.compare(first, names["GAME"], "random", 200, progress=False)["length"].verdict == "lower"
    )


def test_a_class_that_has_changed_since_is_refused():
    names = in_cells(**WAYS["a base class"])
    names["A"].b = 5
    with pytest.raises(wb.BadInput, match=r"H, or something that it uses, has changed since race"):
        wb.simulate(names["GAME"], "random", 5, progress=False)


@pytest.mark.parametrize(
    "parts",
    [
        WAYS["a dict of functions"],
        WAYS["a function as a default"],
        {"top": HELPER, "pawn": "def g(self): return bonus()", "bonus": "s.pawns[0].g()"},
    ],
)
def test_a_replacement_is_reached_wherever_the_original_was(tmp_path, parts):
    replaced = race(tmp_path, 1, **parts).variant(bonus=lambda: 2)
    assert ending(replaced).view(0) == ending(race(tmp_path, 2, **parts)).view(0)


def test_an_edit_to_a_neighbouring_module_shows_and_spares_the_game_already_open(tmp_path):
    first = race(tmp_path, **WAYS["a module"])
    before = ending(first).view(0)
    (tmp_path / "version-1" / "cards.py").write_text("def bonus(): return 5\n")
    assert ending(wb.game(tmp_path / "version-1")).view(0) != before
    assert ending(first).view(0) == ending(pickle.loads(pickle.dumps(first))).view(0) == before


def test_each_students_hand_in_brings_its_own_modules(tmp_path):
    games = [race(tmp_path, number, **WAYS["a package's own import"]) for number in (1, 2)]
    for student, game in zip("AB", games, strict=True):
        path = classroom.hand_in(game, student, tmp_path / f"{student}.toml")
        work = hand_in_file.read(path)
        assert "def bonus" in work.code_to_run([])
        assert hand_in_file.build(work, student, []) == game


DECOYS = wb.game("decoys")


def ranged(s, rules, spy, target):
    return abs(spy.x - target.x) + abs(spy.y - target.y) <= 2


def never(s, rules, spy, target):
    return False


def test_a_file_is_not_opened_with_other_code(tmp_path):
    v2, v5 = DECOYS.variant("v2", can_attack=ranged), DECOYS.variant("v5", can_attack=never)
    rules, replay = v2.save(tmp_path / "v2.toml"), wb.Match(v2).save(tmp_path / "v2.json")
    assert v2.with_rules(rules) == wb.Match.load(replay, v2).game == v2
    for attempt in (lambda: v5.with_rules(rules), lambda: wb.Match.load(replay, v5)):
        with pytest.raises(wb.BadInput, match="'v2', whose can_attack has other code"):
            attempt()
    fast = DECOYS.preset("fast").save(tmp_path / "fast.toml")
    assert v5.with_rules(fast).name == "v5 with the values of fast"


def test_a_new_bot_or_rulebook_orphans_nothing(tmp_path):
    variant = DECOYS.variant(
        rulebook=lambda rules: {"Play": "Hide."}, rusher=lambda s, rules, moves, dice: moves[0]
    )
    assert variant.fingerprint == DECOYS.fingerprint
    assert variant != DECOYS
    stored = STORED / "results-v1-decoys.csv"
    assert wb.Results.load(stored, variant).games == 3
    assert wb.Match.load(wb.Match(variant).save(tmp_path / "m.json")).game == DECOYS


def test_any_altered_roll_is_refused(tmp_path):
    game = race(tmp_path)
    document = json.loads(ending(game).save(tmp_path / "m.json").read_text())
    for step in document["moves"]:
        step["rolls"][0] = 7 - step["rolls"][0]
        (tmp_path / "m.json").write_text(json.dumps(document))
        with pytest.raises(wb.BadInput, match=r"is damaged|does not replay"):
            wb.Match.load(tmp_path / "m.json", game)
        step["rolls"][0] = 7 - step["rolls"][0]


def test_a_replay_that_reaches_another_position_is_refused(tmp_path):
    one, other = (race(tmp_path, number, bonus="X") for number in (1, 2))
    path = ending(one).at(2).save(tmp_path / "m.json")
    with pytest.raises(wb.BadInput, match=r"reaches another position .*\(in pawns\)"):
        wb.Match.load(path, other)


def test_a_preset_keeps_a_variants_name():
    assert DECOYS.preset("fast").name == "fast"
    assert DECOYS.variant("mine", pieces=4).preset("fast").name == "mine, fast"


def test_a_game_with_an_assert_does_not_take_in_the_test_runner():
    def invariants(s, rules):
        assert s.length >= 0

    assert linking.reachable(invariants) == [invariants]
