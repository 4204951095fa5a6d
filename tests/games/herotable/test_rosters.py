import csv

import pytest

import workbench as wb
from tests.games.herotable.little_battles import BASE, band, battle
from tests.paths import STORED
from workbench import herotable
from workbench.bots.arena import Arena

HEADER = "name,side,rank,strength,skill,defense,traits,square\n"
ROW = "Guards,defender,d20,8,4,3,bows,d4\n"


def loaded(tmp_path, text, name="roster.csv"):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return herotable.load_roster(tmp_path / name)


@pytest.mark.parametrize(
    "text",
    [
        HEADER + ROW.replace("d20", "D20"),
        HEADER + ROW.replace("d20", "1d20").replace("8", "8.0"),
        (HEADER + ROW).replace(",", ";"),
        "notes," + HEADER + "loyal," + ROW,
        (HEADER.upper().replace("DEFENSE", "Defence") + ROW).replace(",", " ,  "),
        "\ufeffMy army,,\n\n" + HEADER + ",,,\n" + ROW.replace("bows,d4", "Bows,D4"),
    ],
)
def test_an_ordinary_sheet_loads(tmp_path, text):
    expected = herotable.band(
        "footmen", "defender", name="Guards", traits="bows", feats="", square="d4"
    )
    assert loaded(tmp_path, text) == (expected,)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("d20", "d0", "row 3, column rank: 'd0' is not a Rank"),
        ("d20", "2x6", "row 3, column rank: '2x6' is not a Rank"),
        (",8,", ",-8,", "row 3, column strength: .*greater than or equal to 0, not '-8'"),
        (",8,", ",,", "row 3: column 'strength' is missing"),
        ("bows", "bowz", "row 3, column traits: Unknown trait 'bowz'. Did you mean 'bows'"),
        ("d4", "j9", "row 3, column square: 'j9' is off the board"),
        ("d4", "d4,extra", "row 3: it has more cells"),
        ("Guards", "First", "row 3, column name: the defender has two"),
    ],
)
def test_a_bad_cell_is_named_by_row_and_column(tmp_path, old, new, message):
    with pytest.raises(wb.BadInput, match=message):
        loaded(tmp_path, HEADER + ROW.replace("Guards", "First") + ROW.replace(old, new))


def test_a_seventh_band_and_a_bad_toml_band_are_named(tmp_path):
    with pytest.raises(wb.BadInput, match="row 8, column side: a side has at most 6"):
        loaded(tmp_path, HEADER + "".join(f"{n}{ROW}" for n in range(7)))
    with pytest.raises(wb.BadInput, match=r"roster\.toml, band 1, column rank"):
        loaded(tmp_path, '[[bands]]\nname = "A"\nrank = "3d6"', "roster.toml")
    with pytest.raises(wb.BadInput, match="row 1: Unknown column 'sqare'"):
        loaded(tmp_path, HEADER.replace("square", "sqare") + ROW)
    with pytest.raises(wb.BadInput, match="The defender needs a band"):
        herotable.battle([herotable.band("mob")])


@pytest.mark.parametrize("name", ["roster.csv", "roster.toml"])
def test_a_roster_comes_back_whole_and_names_stay_text(tmp_path, name):
    roster = tuple(
        herotable.band("archers", name=n, rank="d8+d6") for n in ("=1+1", "'=x", 'a,"é"')
    )
    path = herotable.save_roster(roster, tmp_path / name)
    assert herotable.load_roster(path) == roster
    if name.endswith("csv"):
        assert list(csv.reader(path.read_text("utf-8-sig").splitlines()))[2][0] == "'=1+1"


def test_a_battle_comes_back_whole(tmp_path):
    relief = BASE.preset("relief")
    path = herotable.save_battle(relief.rules.battle, tmp_path / "battle.toml")
    assert BASE.variant(terrain=True).with_map(path) == relief
    assert wb.game(relief.save(tmp_path / "rules.toml")) == relief


def test_the_survivors_are_the_next_roster(tmp_path):
    game = battle(band("<B>|*", "d4", "knights", strength=30), band("mob", "d5", "mob"))
    match = Arena(game, "aggressor", 1).replay(0)
    report = herotable.after_action(match)
    assert (report.winner, report.bands[1].fate) == ("attacker", "scattered; the hero fell")
    assert report.story[-1].endswith("the hero of mob fell.")
    survivors = herotable.load_roster(report.save(tmp_path / "report.json"))
    assert [(each.name, each.square) for each in survivors] == [("<B>|*", "")]
    assert r"| \<B\>\|\* | attacker |" in report.save(tmp_path / "report.md").read_text()
    assert "<B>" not in report._repr_html_()


@pytest.mark.parametrize(
    "name", ["roster-v1.csv", "roster-v1.toml", "battle-v1.toml", "after-action-v1.json"]
)
def test_version_1_files_open(name):
    assert "Footmen" in {each.name for each in herotable.load_roster(STORED / name)}


@pytest.mark.parametrize(("separator", "note"), [(";", "Cost, in gold"), (",", "Notes; mine")])
def test_a_title_of_your_own_may_hold_another_separator(tmp_path, separator, note):
    rows = [
        ["Name, rank and skill of my army"],
        [note, "Name", "Rank", "Strength", "Skill", "Defence"],
        ["", "''Tis Zoë", "d8", "3", "2", "1"],
    ]
    (tmp_path / "army.csv").write_text("\n".join(map(separator.join, rows)), "cp1252")
    (band,) = herotable.load_roster(tmp_path / "army.csv")
    assert (band.name, band.defense) == ("'Tis Zoë", 1)
