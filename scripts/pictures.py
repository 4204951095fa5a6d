"""Take the manual's pictures again, in Chromium: python -m scripts.pictures [NAME ...]"""

import io
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image
from playwright.sync_api import Locator, Page, expect, sync_playwright

from tests.browser import Notebook, find_chromium, serving

PATIENCE_MS = 90_000
ROOT = Path(__file__).parents[1]
START = """import workbench as wb

decoys = wb.game("decoys")
small = wb.game("connect-four").variant("small", columns=4, rows=4, connect=3)


def midway(game, bot, share):
    match = wb.simulate(game, bot, 1, seed=3, progress=False).replay(0)
    return match.at(int(len(match.history) * share))
"""
PHONE = {"viewport": {"width": 390, "height": 760}, "is_mobile": True}
PICTURES: dict[str, Callable[[Notebook], Locator | Page]] = {}


def picture(take: Callable[[Notebook], Locator | Page]) -> None:
    PICTURES[take.__name__.replace("_", "-")] = take


def shown(notebook: Notebook, source: str, ready: str) -> Locator:
    output = notebook.run("# picture", f"# picture\n{source}")
    expect(output.locator(ready).first).to_be_visible()
    return output.locator(".jp-OutputArea-output").last


def opened(notebook: Notebook, address: str, width: int = 1000, height: int = 900) -> Page:
    page = notebook.page.context.new_page()
    page.set_viewport_size({"width": width, "height": height})
    page.goto(address)
    return page


def board(name: str, bot: str, share: float) -> None:
    source = f"match = midway(wb.game({name!r}), {bot!r}, {share})\n"
    seats = f"['human' if n == match.player else {bot!r} for n in range(match.game.seats)]"
    PICTURES[name] = lambda notebook: shown(notebook, f"{source}wb.play(match, {seats})", "svg")


board("decoys", "veteran", 0.5)
board("resistance", "logician", 0.6)
board("herotable", "aggressor", 0.4)
board("subversion", "tactician", 0.25)
board("goblins", "balanced", 0.6)
board("bazaar", "trader", 0.3)


@picture
def comparison(notebook: Notebook) -> Locator:
    source = "wb.compare(decoys, decoys.variant('brisk', move_points=4), games=2000)"
    return shown(notebook, source, "[data-ready]")


@picture
def lab(notebook: Notebook) -> Locator:
    source = "wb.lab(decoys.variant(move_points=6))"
    return shown(notebook, source, '[data-phase="done"]').locator(".wb-lab-top")


@picture
def versions(notebook: Notebook) -> Locator:
    source = """design = wb.design("my-design")
for game in (decoys, decoys.variant("brisk", move_points=4), decoys.preset("fast")):
    design.measure(game, "veteran", 200)
wb.lab(game, "veteran", design=design)"""
    output = shown(notebook, source, '[data-phase="done"]')
    output.get_by_role("tab", name="Versions").click()
    return output.locator(".wb-lab > :last-child")


@picture
def audit(notebook: Notebook) -> Locator:
    return shown(notebook, "wb.audit(small, 'search:100', 100)", "button:has-text('Watch game')")


@picture
def solved(notebook: Notebook) -> Locator:
    source = """match = wb.Match("tic-tac-toe")
match.play("a1")
wb.play(match, [wb.solve(match.game).bot, "human"])"""
    return shown(notebook, source, "svg")


@picture
def card_report(notebook: Notebook) -> Locator:
    return shown(notebook, "wb.card_report(wb.game('bazaar'), 'trader', 1000)", "svg")


@picture
def cards(notebook: Notebook) -> Page:
    notebook.run("# picture", "# picture\nwb.print_cards(wb.game('bazaar'), 'cards.html')")
    page = opened(notebook, (notebook.server.folder / "cards.html").as_uri(), 860, 760)
    page.evaluate("document.body.children[25].scrollIntoView()")
    return page


@picture
def map_editor(notebook: Notebook) -> Locator:
    return shown(notebook, "wb.edit_map('triad')", ':text("games")')


def tutorial(*steps: int) -> str:
    page = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    return "\n".join(blocks[step - 1] for step in steps)


@picture
def auction_plain(notebook: Notebook) -> Locator:
    return shown(notebook, tutorial(1), "[data-move]")


@picture
def auction_results(notebook: Notebook) -> Locator:
    return shown(notebook, tutorial(1, 2), "[data-ready]")


@picture
def auction(notebook: Notebook) -> Locator:
    return shown(notebook, tutorial(1, 3, 4), "svg")


@picture
def report(notebook: Notebook) -> Page:
    command = ["-m", "workbench", "scenario", "run", "scenarios/decoys/fairness.ipynb", "--quick"]
    subprocess.run([sys.executable, *command], cwd=notebook.server.folder, check=True)
    return opened(notebook, next(notebook.server.folder.glob("reports/**/*fair*.html")).as_uri())


@contextmanager
def dealt_class(notebook: Notebook) -> Iterator[tuple[Page, Page]]:
    """The teacher's page, and the phone of one of seven students who play The Resistance."""
    command = [sys.executable, "-m", "workbench", "class", "monday", "--no-browser", "--port", "0"]
    command += ["--game", "resistance"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server,
    ):
        try:
            links = (found[0] for line in server.stdout if (found := re.search("http.*", line)))
            joining, teacher = next(links), opened(notebook, next(links))
            for number in range(7):
                phone = notebook.page.context.browser.new_page(**PHONE)
                phone.goto(joining)
                phone.get_by_label("Your name").fill(f"Student {number + 1}")
                phone.keyboard.press("Enter")
                expect(teacher.get_by_text(f"Student {number + 1}").first).to_be_attached()
            teacher.get_by_role("button", name="Deal").click()
            phone.goto(phone.get_by_role("link", name="Go to table").evaluate("link => link.href"))
            expect(phone.get_by_role("button", name="Ready")).to_be_visible()
            yield teacher, phone
        finally:
            server.terminate()


def keep(name: str, subject: Locator | Page) -> None:
    (subject if isinstance(subject, Page) else subject.page).wait_for_timeout(2000)  # for charts
    image = Image.open(io.BytesIO(subject.screenshot())).convert("RGB")
    image = image.crop((0, 0, image.width, min(image.height, 660 if name == "lab" else 1000)))
    image.quantize(256, dither=Image.Dither.NONE).save(
        ROOT / f"docs/images/{name}.png", optimize=True
    )
    print(name, flush=True)


def main(names: list[str]) -> None:
    expect.set_options(timeout=PATIENCE_MS)
    with (
        tempfile.TemporaryDirectory() as home,
        serving(Path(home), "lab", "--ip=127.0.0.1", "--LabApp.expose_app_in_browser=True") as lab,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=find_chromium())
        page = browser.new_context(viewport={"width": 1360, "height": 2400}).new_page()
        page.allowed = []
        page.set_default_timeout(PATIENCE_MS)
        notebook = Notebook(page, lab)
        notebook.create(START, "# picture")
        notebook.run("def midway")
        for name in [each for each in PICTURES if each in (names or PICTURES)]:
            keep(name, PICTURES[name](notebook))
        if not names or {"class", "phone"} & {*names}:
            with dealt_class(notebook) as (teacher, phone):
                keep("class", teacher)
                keep("phone", phone)


if __name__ == "__main__":
    main(sys.argv[1:])
