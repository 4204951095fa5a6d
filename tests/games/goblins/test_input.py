import pytest

import workbench as wb
from tests.games.goblins.tribes import BASE, EXAMPLE, play, settled
from workbench import goblins
from workbench.bots.compiling import prepare
from workbench.engine.native.machine_code import assembled

EXIT = {"passage D": {"exit": 1}}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"plans": ["opposition hunt gather", "Steal, Hunt, Gather"]}, r"plan 2 .* no opposition"),
        ({"plans": "hunt, steal, opposition"}, "plan 1, phase 1: Unknown choice 'hunt'"),
        ({"plans": ["steal"]}, "plan 1 needs three phases"),
        ({"throw": [5, 4, 4]}, r"Rule throw: a throw is four dice, and \[5, 4, 4\] has 3"),
        ({"throw": 5441}, "a throw is four dice"),
        ({"throw": "5 4 7 1"}, "die 3 has 7, and must have 1 to 6"),
        ({"passages": "4 6 8 11"}, "die 4 has 11 points, but a die showing 1 gives 5, 6, 8 or 9"),
        ({"assignment": "mining mining shaman leader"}, "two to different ones"),
        ({"assignment": "mining shamen leader crafting"}, "die 2: .* Did you mean 'shaman'"),
        ({"lair": {"cave 2": {"hole": 2}, **EXIT}}, "cave 2 is overspent: it costs 12 .* has 8"),
        ({"lair": {"cave 1": {"cube": 9}}}, "the lair has no exit"),
        ({"lair": {"passage a": {"exit": 1}}}, "passage D has no exit, though its die marks one"),
        ({"lair": {"cave 1": {"twist": 1}}}, "cave 1: a cave cannot have a twist"),
        ({"lair": {"cave 1": {"cube": 2}, **EXIT}}, "cave 1 needs at least 5 cubes"),
        ({"lair": {"cave 1": {"cube": 10**30}, **EXIT}}, "cave 1 is overspent"),
        ({"tribe_name": "x" * 61}, "up to 60 printable"),
    ],
)
def test_bad_rules_name_their_place(changes, message):
    with pytest.raises(wb.BadInput, match=message):
        EXAMPLE.variant(**changes)


def test_a_plan_with_no_opposition_cannot_be_played():
    with pytest.raises(wb.BadInput, match=r"'steal, hunt, gather' is not a legal move.*opposition"):
        settled().play("steal, hunt, gather")


def test_a_given_lair_is_moved_into():
    match = wb.Match(EXAMPLE.variant(lair={"Cave 1": {"cube": 6, "hole": 1}, **EXIT}))
    assert match.view(0)["stage"] == "declaring"
    assert goblins.site(match).to_dict()["rooms"][0]["size"] == "Cave of 6 squares"


def edited(tmp_path, old, new, encoding="utf-8"):
    path = goblins.copy_tables(tmp_path / "mine.toml")
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding=encoding, newline="\r\n")
    return path


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('roll = "6-8"', 'roll = "7-8"', "actions.steal.reckonings: there is a gap.* roll of 6"),
        ('roll = "6-8"', 'roll = "5-8"', "steal.reckonings, row 2: a roll of 5 overlaps row 1"),
        ('roll = "6-8"', 'roll = "8-6"', "steal.reckonings, row 2: roll should be like"),
        (
            "hunt = 2",
            "hunts = 2",
            "discoveries, row 3: Unknown key 'hunts'. Did you mean 'hunt'",
        ),
        ("hunt = 2", "hunt = 2.5", "discoveries, row 3, hunt: .* valid integer, not 2.5"),
        ("store = 120", "nosh = 60", "skills, row 2: Unknown key 'nosh'"),
        ('needs = "Tools"', 'needs = "Tool"', "skills, row 11: Unknown earlier skill 'Tool'"),
        ("risk = 6\n", "", "actions, steal: 'risk' is missing"),
        ("version = 1", "version = 2", "Upgrade Workbench"),
    ],
)
def test_bad_tables_name_their_place(tmp_path, old, new, message):
    with pytest.raises(wb.BadInput, match=f"mine.toml.*{message}"):
        BASE.with_map(edited(tmp_path, old, new))


def test_edited_tables_compile_nothing_and_travel_with_a_saved_game(tmp_path):
    prepare(EXAMPLE, "balanced")
    before = len(assembled)
    path = edited(tmp_path, "A stag laughs", "Ein Hirsch lächelt", "utf-16")
    game = EXAMPLE.with_map(path)
    wb.simulate(game, "balanced", 10, workers=1, progress=False)
    assert len(assembled) == before
    match = settled(game)
    play(match, "opposition, hunt, opposition", 20, 20, 1)
    path.unlink()
    loaded = wb.Match.load(match.save(tmp_path / "game.json"))
    assert loaded.log(0)[-1].text.startswith("Ein Hirsch lächelt")


def test_copying_the_tables_never_overwrites_edits(tmp_path):
    path = edited(tmp_path, "Puddle", "Pond")
    with pytest.raises(wb.BadInput, match="already exists"):
        goblins.copy_tables(path)
    assert "Pond" in path.read_text(encoding="utf-8")


def test_each_action_has_six_outcomes_and_six_growing_reckonings():
    for name, action in goblins.load_tables()["actions"].items():
        killed = [row.get("killed", 0) for row in action["reckonings"]]
        assert len(killed) >= 6
        assert killed == sorted(killed)
        if name != "opposition":
            assert len(action["success"] + action["partial"] + action["failure"]) >= 6


def test_a_tribe_with_no_name_rolls_one():
    assert EXAMPLE.variant(tribe_name=None).rules.tribe_name == ""
