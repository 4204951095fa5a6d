"""Every board on a phone, measured in Chromium."""

import random

import workbench as wb
from workbench.engine.drawing.svg import scene_html
from workbench.table.server import _asset
from workbench.ui import phone

WIDTH = 390
MEASURE = """() => {
  const shown = (each) => each.getClientRects().length;
  const size = (t) => parseFloat(getComputedStyle(t).fontSize) * (t.getScreenCTM?.().a ?? 1);
  const hasWords = (each) => [...each.childNodes].some((n) => n.nodeType == 3 && n.data.trim());
  const isLarge = ({ width, height }) => Math.min(width, height) >= 39.95;
  const fits = (each) => isLarge(each.getBoundingClientRect());
  const all = (selector) => [...document.querySelectorAll(selector)];
  for (const each of all("[data-when]")) each.classList.add("wb-shown");
  const choice = (each) => each.dataset.move ?? each.dataset.select ?? each.outerHTML;
  const targets = all("[data-move], [data-select], button, select, summary").filter(shown);
  const large = new Set(targets.filter(fits).map(choice));
  return {
    text: Math.min(...all("body *").filter(shown).filter(hasWords).map(size)),
    small: targets.map(choice).filter((each) => !large.has(each)),
    moves: all("[data-move]").map(choice),
    width: Math.max(...all("html, .wb-main").map((each) => each.scrollWidth)),
  };
}"""
VARIANTS = [
    *map(wb.game, wb.games()),
    wb.game("goblins").preset("two-player"),
    wb.game("subversion").preset("hex-hand"),
    wb.game("resistance").variant(players=10).preset("avalon-court").preset("table-talk"),
]


def positions(game):
    """In a random game, the first that offers each set of kinds of move, and the last."""
    match, chance, met = wb.Match(game, seed=1), random.Random(1), set()
    while not match.over and len(match.movers) < 90:
        if (kinds := frozenset(move.kind for move in match._legal())) not in met and len(met) < 9:
            met.add(kinds)
            yield match
        match.play(chance.choice(match.moves()))
    yield match


def test_a_wordy_board_of_ones_own_slides_sideways_and_its_small_targets_get_buttons():
    scene = wb.Scene(30, 2)
    for x in range(30):
        scene.rect(x, 0, move=f"space {x}")
        scene.text(x + 0.5, 1.5, x, size=0.4)
    fitted = phone.fitted(scene, WIDTH)
    sizes = [each.geometry["size"] for each in fitted.shapes if each.kind == "text"]
    assert min(sizes) * fitted.pixels / 30 >= 12
    assert WIDTH < fitted.pixels < 2 * WIDTH
    assert [each.label for each in fitted.buttons] == [f"Space {x}" for x in range(30)]


def test_every_board_has_legible_text_and_a_large_target_for_every_move(page):
    page.set_viewport_size({"width": WIDTH, "height": 760})
    page.set_content(f"<style>{_asset('table.css')}</style><div class='wb wb-surface'></div>")
    faults = []
    for game in VARIANTS:
        for match in positions(game):
            scene = phone.scene_for(match, match.player or 0, (), None, WIDTH)
            html = str(scene_html(phone.fitted(scene, WIDTH), live=True))
            page.evaluate("html => document.querySelector('.wb').innerHTML = html", html)
            found = page.evaluate(MEASURE)
            assert set(found.pop("moves")) == set(match.moves())
            if found["text"] < 12 or found["small"] or found["width"] > WIDTH:
                faults.append((game.name, len(match.movers), found))
    assert not faults, str(faults)
