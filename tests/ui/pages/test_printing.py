"""Print and play."""

import re

import pytest

import workbench as wb
from workbench.parts import sheets

PAGE = tuple(side * sheets.PIXELS_PER_MM + 9 for side in (sheets.WIDTH, sheets.HEIGHT))


def printed(game, folder):
    return wb.print_and_play(game, folder / "game.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", wb.games())
def test_every_preset_prints_and_its_pictures_fit_the_page(name, tmp_path):
    base = wb.game(name)
    for game in (base, *map(base.preset, base.presets)):
        page = printed(game, tmp_path)
        sizes = re.findall(r'<svg [^>]* width="(\d+)" height="(\d+)"', page)
        assert sizes
        assert all(int(w) <= PAGE[0] and int(h) <= PAGE[1] for w, h in sizes)
        assert ("<mark>" in page) == (game != base)
        assert all(rule.replace("_", " ") in page for rule in game.fields)


def test_changes_are_marked_in_the_table_the_text_and_the_code(tmp_path):
    def can_attack(s, rules, spy, target):
        return spy.x < target.x

    game = wb.game("decoys").variant("<b>mine", max_turns=25, can_attack=can_attack)
    page = printed(game, tmp_path)
    assert "<td>max turns</td><td><del>60</del> <mark>25</mark></td>" in page
    assert "drawn after <del>60</del> <mark>25</mark> turns" in page
    assert "return spy.x &lt; target.x" in page
    assert "<b>mine" not in page


def test_the_cards_follow_the_rules(tmp_path):
    page = printed(wb.game("resistance").variant(players=8, merlin=True), tmp_path)
    counts = [page.count(f">{name}</text>") for name in ("Merlin", "Rebel", "Spy", "Approve")]
    assert counts == [1, 4, 3, 8]


def test_the_command(command, tmp_path):
    assert command("print", "connect-four", "--set", "connect=5").code == 0
    assert "<mark>5</mark> wins" in next(tmp_path.glob("*.html")).read_text(encoding="utf-8")
    assert "For a PDF" in command("print", "decoys", "--out", "decoys.pdf").err
