"""The sheet is a rule: how it is read, varied and stored."""

import json
import pickle
import shutil
import tomllib
import zipfile

import openpyxl
import pandas as pd
import pytest

import workbench as wb
from tests.cards.starter import FOLDER, GAME, PLAIN, with_more
from workbench import classroom
from workbench.bots import compiling
from workbench.engine.cards.columns import Column
from workbench.engine.variants.entries import entry_points
from workbench.study.classroom.hand_in_file import HandIn, build

WANTED = [("Crème", 3, 2), ("Ale, dark", 0, 0)]
TYPED = [["My cards"], [], ["Notes", "Name", " COST ", "Coins"], ["x", "Crème", 3.0, "2"], []]
TYPED += [["# To do"], ["a note alone"], [None, " Ale, dark ", 0], [None, "Total", 3, 2]]
TYPED = [row + [None] * (4 - len(row)) for row in TYPED]


def read(path):
    return [(row.name, row.cost, row.coins) for row in GAME.with_cards(path).cards]


def workbook(path, rows):
    book = openpyxl.Workbook()
    book.active.append(["name", "of the designer"])
    sheet = book.create_sheet("Cards")
    for row in rows:
        sheet.append(row)
    book.save(path)
    return path


def patched(path, part, old, new):
    with zipfile.ZipFile(path) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    assert old in parts[part]
    with zipfile.ZipFile(path, "w") as book:
        for name, content in parts.items():
            book.writestr(name, content.replace(old, new) if name == part else content)
    return path


@pytest.mark.parametrize(
    ("separator", "encoding"), [(",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16")]
)
def test_a_csv_is_read_as_spreadsheets_save_it(tmp_path, separator, encoding):
    table, path = pd.DataFrame(TYPED, dtype=object), tmp_path / "a.csv"
    table.to_csv(path, sep=separator, encoding=encoding, header=False, index=False)
    assert read(path) == WANTED


def test_a_workbook_is_read_from_the_sheet_that_has_the_cards(tmp_path):
    assert read(workbook(tmp_path / "a.xlsx", TYPED)) == WANTED
    pd.DataFrame(TYPED).to_excel(tmp_path / "a.ods", engine="odf", header=False, index=False)
    assert read(tmp_path / "a.ods") == WANTED


def test_a_formula_gives_its_value_and_never_a_silent_default(tmp_path):
    def saved(cell=None):
        path = workbook(tmp_path / "a.xlsx", [["name", "cost", "coins"], ["A", 1, "=B2*2"]])
        old = b'<c r="C2"><f>B2*2</f><v />'
        return patched(path, "xl/worksheets/sheet2.xml", old, cell or old)

    assert read(saved(b'<c r="C2"><f>B2*2</f><v>2</v>')) == [("A", 1, 2)]
    with pytest.raises(wb.BadInput, match=r"sheet 'Cards', row 2, column C \(coins\).*#DIV/0!"):
        read(saved(b'<c r="C2" t="e"><f>B2/0</f><v>#DIV/0!</v>'))
    with pytest.raises(wb.BadInput, match="has no saved value"):
        read(saved())


def test_an_error_in_an_ods_file_is_named(tmp_path):
    path = tmp_path / "a.ods"
    pd.DataFrame({"name": ["A"], "cost": [1], "coins": ["#REF!"]}).to_excel(
        path, engine="odf", index=False
    )
    as_saved = b'office:string-value="" calcext:value-type="error"'
    with pytest.raises(wb.BadInput, match=r"row 2, column C \(coins\).*#REF!"):
        read(patched(path, "content.xml", b'office:string-value="#REF!"', as_saved))


@pytest.mark.parametrize(
    ("typed", "mark", "value"),
    [
        ("1,5", ",", 1.5),
        ("−2", "", -2),
        ("０．５", "", 0.5),
        ("25 %", "", 0.25),
        ("1,250", ",", 1.25),
        ("0.125", ",", 0.125),
    ],
)
def test_numbers_are_read_as_people_type_them(typed, mark, value):
    assert Column("odds", "float", 0.0, False).read(typed, mark) == value


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "Title\nname,cost\nA,1\n\nB,two",
            r"a.csv, row 5, column B \(cost\): .*whole number, not 'two'",
        ),
        ("name,cost\nA,1.5", "whole number"),
        ('name,cost\nA,"1,000"', "could be read in two ways"),
        ("name,cost\nA,", "it is empty"),
        ("name,cost\nA,1\na ,2", "row 3, column A .*another card"),
        ("name,cost,cions\nA,1,2", "Did you mean 'coins'"),
        ("name,price\nA,1", "no column called cost"),
        ("name,cost,cost\nA,1,2", "two columns"),
        ("name,cost\nA,1,5", "more cells than there are titles"),
        ("name,cost,kind\nA,1,tresure", "column C .*Did you mean 'treasure'"),
        ("name,cost,effect\nA,1,swep", "row 2, column C .*Did you mean 'sweep'"),
        ("name,cost,partner\nA,1,Nobody", "row 2, column C .*Unknown card"),
        ("name,cost\n", "from 1 to 1,000 cards"),
        ("", "no row of column titles"),
    ],
)
def test_a_bad_cell_is_named_by_its_place(tmp_path, text, words):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(wb.BadInput, match=words):
        read(tmp_path / "a.csv")


def test_what_is_no_workbook_is_refused_and_text_never_opens_a_file(tmp_path):
    (tmp_path / "a.xlsx").write_text("name,cost")
    with pytest.raises(wb.BadInput, match="cannot be read as a workbook"):
        read(tmp_path / "a.xlsx")
    with pytest.raises(wb.BadInput, match="with_cards"):
        GAME.variant(cards=str(PLAIN))


def test_one_cell_is_a_rule():
    dear = GAME.variant(**{"smith.cost": "5"})
    assert (dear.name, dear.changes) == ("Smith.cost=5", {"Smith.cost": 5})
    assert (dear.fields["Smith.cost"].value, dear.fields["Smith.cost"].default) == (5, 4)
    assert dear.variant(**{"Smith.cost": 4}) == GAME != dear
    assert dear.cards.file == GAME.cards.file
    exec(dear.python(), names := {"wb": wb})
    assert names["game"] == dear == pickle.loads(pickle.dumps(dear))
    with pytest.raises(wb.BadInput, match="Did you mean 'smith'"):
        wb.sweep(GAME, {"Smth.cost": [1]})


def test_a_stored_variant_carries_its_table(tmp_path):
    variant = GAME.with_cards(PLAIN).variant(**{"Smith.partner": "Gold", "Smith.effect": "sweep"})
    assert GAME.with_rules(variant.save(tmp_path / "rules.toml")) == variant
    match = wb.Match(variant)
    match.play(match.moves()[0])
    assert wb.Match.load(match.save(tmp_path / "game.json"), GAME) == match


@pytest.mark.parametrize("name", ["cards.csv", "my cards.xlsx"])
def test_a_hand_in_and_a_kept_version_open_without_the_games_folder(tmp_path, name):
    (folder := tmp_path / "mine").mkdir()
    (folder / "game.py").write_text((FOLDER / "game.py").read_text().replace("cards.csv", name))
    table = pd.read_csv(PLAIN)
    (table.to_csv if name == "cards.csv" else table.to_excel)(folder / name, index=False)
    variant = wb.game(folder).variant(**{"Smith.cost": 5})
    classroom.hand_in(variant, "A", tmp_path / "in/a.toml")
    wb.design(tmp_path / "design").keep(variant.variant("dear"))
    shutil.rmtree(folder)
    work = HandIn.model_validate(tomllib.loads((tmp_path / "in/a.toml").read_text()))
    for game in (build(work, "a.toml", []), wb.design(tmp_path / "design")["dear"]):
        assert game.changes == {"Smith.cost": 5}


@pytest.mark.slow
def test_no_edit_compiles_anything_and_500_cards_play():
    wb.simulate(GAME, "search:2", 2)
    more = ({"name": f"Coin {n}", "kind": "treasure", "cost": 3, "coins": 2} for n in range(490))
    large = with_more(*more)
    assert entry_points(large._logic) is entry_points(GAME._logic)
    assert compiling.is_compiled(large, "search:2")
    match = wb.simulate(large, ["buy Castle; Gold; Coin 489", "search:2"], 2).replay(0)
    assert "buy Coin 489" in match.history


@pytest.mark.slow
def test_a_cell_can_be_swept_and_tuned():
    swept = wb.sweep(GAME, {"Castle.points": [3, 9]}, bots="keen", games=200, progress=False)
    assert swept[3].table.length.mean() > swept[9].table.length.mean() + 2
    tuned = wb.tune(
        GAME, {"length": (11.5, 13)}, {"Castle.points": (3, 12)}, bots="keen", progress=False
    )
    assert tuned.best.changes["Castle.points"] > 6


@pytest.mark.slow
def test_commands_take_a_sheet_and_a_cell(command):
    game = GAME._home.address
    done = command(
        "simulate", game, "--cards", PLAIN, "--set", "Prize.points=9", "--bots", "keen", "--json"
    )
    assert done.code == 0
    assert json.loads(done.out)["length"]["high"] < 13
    assert "has no table of cards" in command("simulate", "hearts", "--cards", PLAIN).err
