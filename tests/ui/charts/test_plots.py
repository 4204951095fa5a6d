import math

from playwright.sync_api import expect

from workbench.study.estimate import Estimate
from workbench.study.page import Bars, Curves, Grid
from workbench.ui.charts.plots import chart_html
from workbench.ui.pages.static_html import page_head

WORDS = "$$<img src=x>$$"
LABEL = "text:not([fill=none])"  # Bokeh writes each text twice: filled, and as an outline
HALF = Estimate(0.5, 0.4, 0.6, 100, is_share=True)
ENDLESS = Estimate(3.0, -math.inf, math.inf, 1)
UNPLAYED = Estimate(math.nan, math.nan, math.nan)


def test_every_kind_is_drawn_once_its_fold_opens_and_words_stay_text(page, tmp_path):
    charts = [
        Bars(WORDS, {WORDS: HALF, "endless": ENDLESS, "unplayed": UNPLAYED}, band=(0.4, 0.6)),
        Bars(WORDS, {WORDS: UNPLAYED}),
        Curves(WORDS, WORDS, [1, 2, 4], {WORDS: [HALF, None, ENDLESS], "b": [None] * 3}, 0, 0.5),
        Curves(WORDS, "a", [WORDS, True], {"a": [UNPLAYED, None]}),
        Grid(WORDS, "a", "b", [WORDS], [1, 2, 3], [[HALF, None, ENDLESS]], 0.5, (0, 1)),
        Grid(WORDS, WORDS, "b", [1], [1], [[UNPLAYED]]),
    ]
    body = "".join(map(chart_html, charts))
    path = tmp_path / "charts.html"
    path.write_text(f"<meta charset=utf-8>{page_head()}<details class=wb>{body}", "utf-8")
    page.goto(path.as_uri())
    page.locator("details").click()
    expect(page.get_by_text("No games to show.")).to_have_count(3)
    for number in range(3):
        expect(page.locator("wb-plot").nth(number).locator(LABEL, has_text=WORDS)).to_have_count(1)
    expect(page.locator("img")).to_have_count(0)


def test_a_notebook_keeps_its_charts_small_and_through_a_reload(notebook):
    notebook.create('import workbench as wb\nwb.chart("Wins", {"red": wb.Estimate(2, 1, 3, 9)})')
    label = notebook.page.locator(f"wb-plot {LABEL}", has_text="red")
    notebook.run("wb.chart")
    expect(label).to_have_attribute("fill", "#1f2329")
    notebook.reload()
    expect(label).to_have_attribute("fill", "#1f2329")
    notebook.use_theme("JupyterLab Dark")
    expect(label).to_have_attribute("fill", "#eceef2")
    notebook.use_theme("JupyterLab Light")
    assert max(path.stat().st_size for path in notebook.server.folder.glob("test-*")) < 50_000
