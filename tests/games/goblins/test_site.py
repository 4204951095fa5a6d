import json
import re
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

import workbench as wb
from tests.games.goblins.tribes import BASE, EXAMPLE, settled, whole_game
from workbench import goblins
from workbench.engine.drawing.svg import scene_html
from workbench.games.goblins import lair, printing, survey
from workbench.games.goblins.terms import Stage

NASTY = "<script>x()</script> *a* [b](c) {name} `d` & {{ 7 }} |"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def won():
    games = (whole_game(BASE, index=index) for index in range(20))
    return next(match for match in games if match.winners)


def test_every_goblin_and_square_is_in_the_site(won):
    site, s = goblins.site(won).to_dict(), won._state
    outsiders = sum(tough.outsider and tough.level() > 0 for tough in s.toughs)
    listed = sum(line["number"] for line in site["roster"] if line["kind"] != "wolves")
    assert listed - outsiders == site["population"] == s.population()
    housed = [re.match(r"\d*", who)[0] or 1 for room in site["rooms"] for who in room["occupants"]]
    assert sum(map(int, housed)) == sum(line["number"] for line in site["roster"])
    assert sum(len(room["squares"]) for room in site["rooms"][:4]) == lair.room(s)
    assert len(site["history"]) == s.entries
    assert len(site["surroundings"]) == len(s.finds)


def test_digging_adds_squares_and_none_overlap(won):
    early, late = (survey.survey(won.at(step)._state) for step in (12, len(won.history)))
    for before, after in zip(early.floors, late.floors, strict=True):
        assert after[: len(before)] == before
    cells = [cell for floor in late.floors for cell in floor]
    assert len(set(cells)) == len(cells) > sum(map(len, early.floors))


def test_holes_become_traps_on_the_map_and_in_the_key():
    game = EXAMPLE.variant(lair={"cave 1": {"hole": 1}, "passage D": {"exit": 1}})
    match = wb.Match(game)
    match._state.works.perks[11] = 1
    site = goblins.site(match)
    traps = {room["key"]: room["traps"] for room in site.to_dict()["rooms"] if room["traps"]}
    assert list(traps) == ["1", "D"]
    assert traps["1"][0].startswith("Covered pit")
    assert Page(site.html()).text.count("Ttrap") == 1


def test_a_game_saves_and_resumes_at_every_kind_of_decision(tmp_path):
    match = whole_game(BASE.preset("group").variant(doubt=1.0, max_cycles=3))
    steps = {match.at(step)._state.stage: step for step in range(len(match.history))}
    assert set(steps) == set(Stage)
    for step in steps.values():
        loaded = wb.Match.load(match.at(step).save(tmp_path / "game.json"))
        loaded.play(match.history[step])
        assert loaded.view(0) == match.at(step + 1).view(0)


def test_a_name_stays_text_in_every_export(tmp_path):
    match = settled(EXAMPLE.variant(tribe_name=NASTY))
    site, plain = goblins.site(match), goblins.site(settled())
    html, markdown, data = (
        site.save(tmp_path / f"a.{end}").read_text("utf-8") for end in ("html", "md", "json")
    )
    render = MarkdownIt("commonmark").enable("table").render
    assert json.loads(data)["tribe"] == NASTY
    assert Page(html).tags == Page(plain.html()).tags
    assert Page(render(markdown)).tags == Page(render(plain.markdown())).tags
    for text in (html, render(markdown), str(scene_html(match.scene(0)))):
        assert NASTY in Page(text).text
        assert "script" not in Page(text).tags
    assert f"{NASTY} move into" in Page(html).text


def test_a_site_can_be_exported_at_any_point():
    match = whole_game(BASE.preset("two-player"), "random")
    assert match.ending == "destroyed"
    for step in (0, 3, 8, len(match.history)):
        assert (
            goblins.site(match.at(step)).to_dict()["population"]
            == match.at(step)._state.population()
        )
    assert "An empty lair" in goblins.site(match).html()
    with pytest.raises(wb.BadInput, match=r"ends in \.html, \.md or \.json"):
        goblins.site(match).save("lair.pdf")
    with pytest.raises(wb.BadInput, match="a match of goblins"):
        goblins.site(wb.Match("tic-tac-toe"))


def test_the_printed_game_has_every_row_and_the_values_in_force():
    rules = BASE.preset("two-player").variant(hole_cost=7).rules
    pages = printing.printables(rules).values()
    shapes = [shape for page in pages for shape in page.shapes if shape.kind == "text"]
    printed = " ".join(shape.geometry["text"] for shape in shapes)
    assert all(row.line[:30] in printed for row in rules.texts.rows)
    assert "hole 7" in printing.rulebook(rules)["The lair"]
    assert printing.rulebook(rules)["The environment"]
    assert not printing.rulebook(BASE.rules)["The environment"]
