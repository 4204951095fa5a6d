"""Printed cards, and the deck for Tabletop Simulator."""

import json
import shutil

import pypdfium2
import pytest
from PIL import Image

import workbench as wb
from tests.cards.starter import FOLDER, GAME
from workbench.parts import sheets
from workbench.ui.cards.typesetting import SIZES

MM = 72 / 25.4
LONG = "When you play this card, choose a rival, who shows you their hand. Take one card from it. "


def one_card(**cells):
    return GAME.variant(cards=[{"name": "Thief", "cost": 4, "copies": 1, **cells}])


def pages(path):
    return list(pypdfium2.PdfDocument(path.read_bytes()))


def text_of(page):
    return " ".join(page.get_textpage().get_text_range().split())


@pytest.mark.parametrize(("size", "paper"), [("poker", "A4"), ("bridge", "Letter"), ("mini", "a4")])
def test_long_text_shrinks_and_all_of_it_is_inside_the_cut_lines(tmp_path, size, paper):
    text = LONG * 4 + "#panic() *$x$* <b>"
    (page,) = pages(wb.print_cards(one_card(text=text), tmp_path / "a.pdf", size=size, paper=paper))
    assert page.get_width() == pytest.approx((215.9 if paper == "Letter" else 210) * MM, abs=0.1)
    assert text in text_of(page)
    letters = page.get_textpage()
    lefts, lows, rights, highs = zip(
        *map(letters.get_rect, range(letters.count_rects())), strict=True
    )
    assert max(rights) - min(lefts) < (SIZES[size][0] - 5) * MM
    assert max(highs) - min(lows) < (SIZES[size][1] - 5) * MM


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ({"text": LONG * 20}, "the text of Thief would be smaller than 6 points"),
        ({"text": "w" * 70}, "the text of Thief"),
        ({"text": "{coyn}"}, "Thief cannot be printed.*Did you mean 'coin'"),
        ({"art": "gone.png"}, "Thief cannot be printed.*gone.png"),
        ({"art": "game.py"}, "is not a picture"),
    ],
)
def test_a_card_that_cannot_be_printed_is_refused_by_name(tmp_path, cells, words):
    with pytest.raises(wb.BadInput, match=words):
        wb.print_cards(one_card(**cells), tmp_path / "a.pdf")
    assert not list(tmp_path.iterdir())


def test_plain_cards_shrink_or_are_refused_too():
    (page,) = sheets.cards("Cards", [("Thief", LONG * 3)]).values()
    lines = [shape.geometry for shape in page.shapes if shape.kind == "text"]
    assert " ".join(line["text"] for line in lines[1:]) == (LONG * 3).strip()
    assert max(line["y"] + line["size"] for line in lines) < page.height
    with pytest.raises(wb.BadInput, match="The text of Thief is too long"):
        sheets.cards("Cards", [("Thief", LONG * 20)])


def test_art_icons_bleed_and_backs(tmp_path):
    (tmp_path / "icons").mkdir()
    Image.new("RGB", (60, 40), "#ff0000").save(tmp_path / "art.png")
    Image.new("RGBA", (9, 9), "#00ff00").save(tmp_path / "icons/gem.png")
    (tmp_path / "a.csv").write_text("name,cost,copies,art,text\nA,7,1,art.png,Pay {cost} {gem}")
    game = GAME.with_cards(tmp_path / "a.csv")
    both = pages(wb.print_cards(game, tmp_path / "a.pdf", bleed=3, backs=True))
    front, back = (page.render(scale=4 / MM).to_pil().convert("RGB") for page in both)
    assert "Pay 7" in text_of(both[0])
    assert {(254, 0, 0), (0, 255, 0)} <= {colour for _, colour in front.getcolors(1 << 20)}
    x, y = 4 * 37, 4 * 50  # in the bleed of the first card, which is cut at 39 mm
    assert front.getpixel((x, y)) != (255, 255, 255) == back.getpixel((x, y))
    assert back.getpixel((back.width - x, y)) != (255, 255, 255)


def test_only_what_changed_is_printed(command, tmp_path):
    shutil.copy(FOLDER / "cards.csv", "old.csv")
    edits = "--set", "Smith.draw=2", "--set", "Gold.copies=18", "--set", "Hut.start=2"
    done = command("deck", GAME._home.address, *edits, "--since", "old.csv", "--out", "swap.pdf")
    assert "10 cards" in done.out
    text = " ".join(map(text_of, pages(tmp_path / "swap.pdf")))
    assert [text.count(name) for name in ("Smith", "Gold", "Hut")] == [8, 2, 0]
    assert "nothing to print" in command("deck", GAME._home.address, "--since", "old.csv").err


@pytest.mark.parametrize("name", ["a.pdf", "a.html", "a.json"])
def test_it_replaces_only_its_own_files(tmp_path, name):
    for _ in range(2):
        path = wb.print_cards(one_card(text='"><script>'), tmp_path / name)
    assert name == "a.json" or b"<script>" not in path.read_bytes()
    path.write_text("mine")
    with pytest.raises(wb.BadInput, match="already exists"):
        wb.print_cards(one_card(), path)
    assert path.read_text() == "mine"


def test_the_deck_keeps_to_tabletop_simulators_format_and_limits(tmp_path):
    game = GAME.variant(cards=[{"name": f"C{n}", "cost": n, "copies": 2} for n in range(70)])
    path = wb.print_cards(game, tmp_path / "my deck.json", url="https://example.org/cards/")
    (deck,) = json.loads(path.read_bytes())["ObjectStates"]
    assert deck["Name"] == "DeckCustom"
    assert deck["DeckIDs"] == [card["CardID"] for card in deck["ContainedObjects"]]
    assert sorted(set(deck["DeckIDs"])) == [*range(100, 169), 200]
    assert [card["Nickname"] for card in deck["ContainedObjects"][-3:]] == ["C68", "C69", "C69"]
    for number, sheet in deck["CustomDeck"].items():
        assert sheet["FaceURL"] == f"https://example.org/cards/my%20deck-{number}.png"
        assert 2 <= sheet["NumWidth"] <= 10
        assert 2 <= sheet["NumHeight"] <= 7
        with Image.open(tmp_path / f"my deck-{number}.png") as picture:
            assert picture.mode == "RGB"
            assert max(picture.size) <= 4096
            assert picture.width % sheet["NumWidth"] == picture.height % sheet["NumHeight"] == 0
