"""Subversion's cost of a move, its editor and its bots: python benchmarks/subversion.py [PART]...

The parts are cost, editor and bots. The editor's needs Chromium on PATH.
"""

import contextlib
import shutil
import statistics
import sys
import tempfile
import time

from playwright.sync_api import sync_playwright
from timing import duel, moves_a_second

import workbench as wb
from workbench.games.subversion import maps
from workbench.games.subversion.maps import HexMap
from workbench.games.subversion.maps.model import MOST_TILES, Site

GAMES = 1_000
BASE = wb.game("subversion")
STRAIGHT = ((0, 3),)


def rows(count: int, idle: int = 0) -> HexMap:
    """Pairs of nodes that face each other over five tiles, and some track that nobody can reach."""
    nodes = {(6 * seat, r): Site(f"{seat} {r}", seat, 30) for r in range(count) for seat in (0, 1)}
    track = {(q, r): STRAIGHT for r in range(count) for q in range(1, 6)}
    return HexMap("Rows", 2, nodes, track | {(n % 50, -5 - n // 50): STRAIGHT for n in range(idle)})


def cost() -> None:
    trials = {
        "2 nodes": rows(1),
        "2 nodes, 2,000 tiles": rows(1, MOST_TILES - 7),
        "8 nodes": rows(4),
        "64 nodes": rows(32),
    }
    for bot in ("random", "tactician"):
        speeds = {
            name: moves_a_second(BASE.variant(map=hexmap), bot, compiled=True)
            for name, hexmap in trials.items()
        }
        ratios = (f"{name} {speeds['2 nodes'] / speed:.1f}" for name, speed in speeds.items())
        print(f"Cost of a {bot} move, against 2 nodes: {'; '.join(ratios)}")
        slow, fast = (moves_a_second(BASE, bot, compiled=each) for each in (False, True))
        print(f"  default map: {fast:,.0f} moves a second, {fast / slow:.0f} times interpreted")


MOUNT = """async ([script, traits]) => {
    const widget = await import(`data:text/javascript,${encodeURIComponent(script)}`);
    const model = { get: (name) => traits[name], on() {}, send() {} };
    widget.default.render({ model, el: document.body });
}"""
REDRAW = """async (drawing) => {
    const began = performance.now();
    document.querySelector(".wb-map-drawing").innerHTML = drawing;
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    return performance.now() - began;
}"""


def editor() -> None:
    large = maps.generate(1, rings=3)
    spare = [(q, r) for r in range(-11, 12) for q in range(-14, 15) if (q, r) not in large.hexes]
    filler = dict.fromkeys(spare[: 500 - len(large.hexes)], STRAIGHT)
    large = HexMap("Large", 2, large.nodes, {**large.connectors, **filler})
    paces = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for hexmap in (HexMap(), large):
            opened = wb.edit_map(hexmap)
            strokes = []
            for r in range(9):
                began = time.perf_counter()
                opened._receive("route", [[-3, r], [3, r]])
                strokes.append(1000 * (time.perf_counter() - began))
                opened._receive("file undo", None)
            sheet, page = opened._sheet, browser.new_page()
            traits = {name: getattr(sheet, name) for name in sheet.keys if name != "layout"}
            opened.close()
            page.add_style_tag(content=traits["_css"])
            page.evaluate(MOUNT, [traits["_esm"], traits])
            page.mouse.move(100, 200)
            page.mouse.down()
            began = time.perf_counter()
            page.mouse.move(700, 550, steps=120)  # each step waits for its frame
            paces.append(120 / (time.perf_counter() - began))
            redraw = statistics.median(page.evaluate(REDRAW, traits["drawing"]) for _ in range(5))
            print(
                f"{len(hexmap.hexes)} hexes: a drag follows at {paces[-1]:.0f} frames a second. "
                f"Release: {statistics.median(strokes):.0f} ms in Python, {redraw:.0f} in the page."
            )
    print(f"Dragging on 500 hexes runs at {paces[1] / paces[0]:.2f} times the pace on none.")


def bots() -> None:
    for rival in ("random", *BASE.scripts):
        print(duel(BASE, "learned", rival, GAMES), flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for part in (cost, editor, bots):
            if part.__name__ in (sys.argv[1:] or [part.__name__]):
                part()
