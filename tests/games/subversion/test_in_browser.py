"""The editor and the board in real JupyterLab, worked with the mouse and the keys."""

import re

from playwright.sync_api import expect

from tests.browser import is_beside
from tests.ui.driver import until
from workbench.games.subversion import maps
from workbench.games.subversion.tools.panel import UNIT
from workbench.parts import hexes

ANYTHING = re.compile(".")
NAME = "<img src=x onerror=alert(1)>"
START = "import workbench as wb\neditor = wb.edit_map('mine.json')\neditor"


class Hand:
    def __init__(self, output):
        self.output, self.page = output, output.page
        self.view = output.locator(".wb-map-view")
        expect(output.locator(".wb-map-world").first).to_have_attribute("transform", ANYTHING)

    def spot(self, at):
        return self.output.locator(".wb-map-drawing").evaluate(
            """(drawing, [x, y]) => {
                const point = new DOMPoint(x, y).matrixTransform(drawing.getScreenCTM());
                return [point.x, point.y];
            }""",
            [UNIT * part for part in hexes.centre(at)],
        )

    def click(self, at):
        self.page.mouse.click(*self.spot(at))

    def drag(self, *stops, button="left"):
        spots = [self.spot(at) for at in stops]
        self.page.mouse.move(*spots[0])
        self.page.mouse.down(button=button)
        for spot in spots[1:]:
            self.page.mouse.move(*spot, steps=3)
        self.page.mouse.up(button=button)

    def tool(self, key, name):
        self.page.keyboard.press(key)
        expect(self.view).to_have_attribute("data-tool", name)

    def button(self, name):
        self.output.get_by_role("button", name=name, exact=True).click()

    def type(self, label, text):
        self.output.get_by_label(label, exact=True).fill(text)
        self.page.keyboard.press("Enter")

    def sees_tiles(self, count):
        ground = ".wb-map-drawing > :is(.wb-fill-board, .wb-fill-shade)"
        expect(self.output.locator(ground)).to_have_count(count)


def test_a_map_is_drawn_tried_saved_and_played(notebook, page, jupyter):
    notebook.create(START)
    output = notebook.run("edit_map")
    hand = Hand(output)
    faults = output.locator(".wb-map-faults")
    expect(faults).to_contain_text("Blue has no node")

    output.get_by_label("Symmetry").select_option("half turn")
    hand.tool("1", "node")
    hand.type("Programs", "30")
    hand.click((-4, 0))
    hand.button("Neutral")
    hand.type("Threshold", "12")
    hand.click((1, -3))
    hand.sees_tiles(4)
    expect(faults).to_contain_text("Node C is unreachable")

    hand.tool("t", "route")
    hand.drag((-4, 0), (4, 0))
    hand.drag((-4, 0), (-1, -3), (0, -3))
    hand.drag((1, -3), (1, 0))
    hand.sees_tiles(23)
    expect(faults).to_contain_text("None.")
    expect(output.locator(".wb-map-trial")).to_contain_text("1,200 games, each")
    expect(output.locator(".wb-map-verdict")).to_contain_text("Fair")
    expect(output.locator(".wb-map-heat circle")).to_have_count(4)
    output.get_by_role("row", name="A – B 7 14").hover()
    expect(output.locator(".wb-map-lit")).to_have_attribute("d", ANYTHING)

    # Erase, rotate, and take both back.
    hand.button("Erase")
    expect(hand.view).to_have_attribute("data-tool", "erase")
    hand.click((-2, 0))
    hand.sees_tiles(21)
    expect(faults).to_contain_text("Dead end at (-3, 0), to the east.")
    page.keyboard.press("Control+z")
    hand.sees_tiles(23)
    page.keyboard.press("r")
    expect(faults).to_contain_text("Dead end at (-2, 0), to the south-east.")
    page.keyboard.press("Control+z")
    expect(faults).to_contain_text("None.")

    # Pan and zoom, then box three tiles, paste them, move them and delete them.
    before = hand.spot((0, 0))
    hand.drag((0, 2), (1, 2), button="right")
    assert hand.spot((0, 0))[0] > before[0] + 20
    page.mouse.wheel(0, 100)
    output.get_by_label("Symmetry").select_option("none")
    hand.tool("v", "select")
    page.mouse.move(*(part - 8 for part in hand.spot((-3, 0))))
    page.mouse.down()
    page.mouse.move(*(part + 8 for part in hand.spot((-1, 0))), steps=3)
    page.mouse.up()
    expect(output.get_by_role("button", name="Copy")).to_be_enabled()
    page.keyboard.press("Control+c")
    page.mouse.move(*hand.spot((1, -5)))
    page.keyboard.press("Control+v")
    hand.sees_tiles(26)
    expect(faults).to_contain_text("Dead end at (0, -5), to the west.")
    page.wait_for_timeout(100)  # the selection is drawn in the next frame
    hand.drag((1, -5), (-3, 5))
    expect(faults).to_contain_text("Dead end at (-4, 5), to the west.")
    page.keyboard.press("Delete")
    hand.sees_tiles(23)

    # A lopsided start is called unfair, and a name stays text.
    hand.click((-4, 0))
    hand.type("Node name", NAME)
    hand.type("Programs", "60")
    expect(output.locator(".wb-map-verdict")).to_have_text("Unfair: Blue's start is the best.")
    expect(output.locator(".wb-map-side")).to_contain_text(NAME)
    expect(output.locator("img")).to_have_count(0)

    # Unsaved work survives a reload, and then a restart.
    notebook.reload()
    Hand(page.locator(".jp-OutputArea")).sees_tiles(23)
    notebook.restart()
    output = notebook.run("edit_map")
    expect(output).to_contain_text("Your unsaved work is back")
    hand = Hand(output)
    hand.sees_tiles(23)
    hand.button("Select")
    expect(hand.view).to_have_attribute("data-tool", "select")
    hand.click((-4, 0))
    amount = output.get_by_label("Programs", exact=True)
    amount.fill("1000")
    page.keyboard.press("Control+s")
    expect(output).to_contain_text("Saved mine.json")
    expect(amount).to_have_value("60")
    assert is_beside(output.get_by_text("from 1 to 999"), amount)
    amount.fill("61")
    page.keyboard.press("Control+s")
    expect(output.locator(".wb-remark")).to_have_count(0)
    until(lambda: '"programs": 61' in (jupyter.folder / "mine.json").read_text())
    saved = maps.load(jupyter.folder / "mine.json")
    assert (saved.nodes[-4, 0].name, saved.nodes[-4, 0].amount) == (NAME, 61)
    assert saved.nodes[-1, 3].amount == 12
    assert saved.connectors[1, 0] == ((0, 3, 4),)

    (jupyter.folder / "square.tmx").write_text('<map orientation="orthogonal"/>')
    hand.button("Open…")
    hand.type("Open: file name", "square.tmx")
    expect(output.locator(".wb-error")).to_contain_text("not 'hexagonal'")
    hand.sees_tiles(23)

    page.keyboard.press("Escape")
    hand.button("▶ Play")
    expect(output.get_by_role("button", name="Connect from")).to_have_count(2)
    expect(output.locator(".wb-board .wb-status")).to_be_in_viewport()


def test_the_designers_cut_is_played_by_clicking(notebook, page):
    notebook.create(
        "import workbench as wb\n"
        "wb.play(wb.game('subversion').preset('example'), ['human', 'human'], seed=1)"
    )
    board = notebook.run("wb.play")
    board.get_by_role("button", name="Connect from Blue to the east").click()
    expect(board.locator(".wb-log")).to_contain_text("connect from Blue to the east")
    expect(board.locator("svg").get_by_role("button", name="Connect from Blue")).to_have_count(0)
    for turn in range(10):
        expect(board.locator(".wb-status")).to_contain_text(["Blue", "Red"][turn % 2])
        if turn == 9:
            expect(board.locator("svg").get_by_role("button", name="Oppose Blue")).to_be_visible()
        board.locator(".wb-moves").get_by_role("button", name="End turn").click()
    point = board.get_by_role("button", name="Cut here: 1 back to Blue, and 9 strike Red")
    point.hover()
    expect(board.get_by_text("1 back to Blue · 9 strike Red")).to_be_visible()
    point.click()
    expect(point).to_have_count(0)
    board.locator(".wb-moves").get_by_role("button", name="End turn").click()
    expect(board.get_by_role("row", name="● Blue 1 21")).to_be_visible()
    expect(board.get_by_role("row", name="■ Red 1 14")).to_be_visible()
