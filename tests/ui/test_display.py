import subprocess
import sys

import pytest
from playwright.sync_api import expect

import workbench as wb
from tests.browser import chart_columns
from tests.ui.race import RACE
from workbench.ui import display
from workbench.ui.charts.data import FIRST_DOTS, notable_games
from workbench.ui.pages.static_html import match_html, page_head

MARKUP = "</script><img src=x>"


def test_registering_displays_loads_no_widget_or_chart():
    code = "import sys, workbench.ui.display; print({'bokeh', 'ipywidgets'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_oddest_games_are_in_the_chart_however_late_they_come():
    results = wb.simulate(RACE, "random", 5_000, progress=False)
    lengths, shown = results.table["length"], notable_games(results)
    longest = [list(games.nlargest(5)) for games in (lengths[shown], lengths, lengths[:FIRST_DOTS])]
    assert longest[0] == longest[1] != longest[2]
    assert len(shown) < FIRST_DOTS + 20


def test_an_unfinished_match_keeps_its_secrets_in_a_report():
    pages = set()
    for moves in (["hide 1", "hide 1"], ["hide 2", "hide 3", "fidget"]):
        match = wb.Match(RACE)
        for move in moves:
            match.play(move)
        pages.add(match_html(match))
    assert len(pages) == 1


@pytest.fixture
def report(monkeypatch):
    monkeypatch.setenv("WORKBENCH_REPORT", "1")


@pytest.mark.usefixtures("report")
def test_a_report_works_with_no_kernel_and_no_network(page, tmp_path):
    game = wb.game("connect-four")
    three = game.variant(MARKUP, connect=3)
    comparison = wb.compare(game, three, "random", 100, progress=False)
    results, match = comparison.after, comparison.after.replay(0)
    parts = {
        "game": display.show_game(three),
        "estimate": display.show_estimate(results.win_rate(0)),
        "results": display.show_results(results),
        "comparison": display.show_comparison(comparison),
        "match": display.show_match(match),
        "board": wb.play(three)._repr_mimebundle_(),
        "lab": wb.lab(three)._repr_mimebundle_(),
    }
    assert all(list(bundle) == ["text/html"] for bundle in parts.values())
    body = "".join(f"<div id={name}>{bundle['text/html']}</div>" for name, bundle in parts.items())
    path = tmp_path / "report.html"
    path.write_text(f"<!doctype html><meta charset=utf-8>{page_head()}<body>{body}", "utf-8")
    page.goto(path.as_uri())

    expect(page.locator("#comparison .bk-Figure")).to_have_count(4)
    expect(page.locator("#results .bk-Figure")).to_have_count(4)
    assert chart_columns(page.locator("#results"), "wins")["value"][0] == results.win_rate(0).value
    expect(page.locator("#comparison")).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)

    replay = page.locator("#match")
    ending = replay.locator(".wb-frame").inner_html()
    replay.get_by_title("Back").click()
    expect(replay).to_contain_text(f"{match.length - 1} of {match.length}")
    replay.get_by_role("slider").fill("0")
    expect(replay).to_contain_text("The start")
    replay.get_by_role("slider").press("End")
    assert replay.locator(".wb-frame").inner_html() == ending
