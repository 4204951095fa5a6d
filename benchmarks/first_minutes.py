"""A newcomer's waits: python -m benchmarks.first_minutes

From a wheel, in an empty folder and with an empty cache, it follows the start notebook in Chromium
with no pause to read. Then it does the same for the tutorial, with the cache emptied again.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

from playwright.sync_api import Browser, expect, sync_playwright

from tests.browser import PATIENCE_MS, Notebook, find_chromium, serving

ROOT = Path(__file__).parents[1]


@contextmanager
def timed(what: str) -> Iterator[None]:
    began = time.perf_counter()
    yield
    print(f"{what}: {time.perf_counter() - began:.1f} s", flush=True)


@contextmanager
def fresh(browser: Browser) -> Iterator[Notebook]:
    with tempfile.TemporaryDirectory() as home, chdir(home):
        os.environ["WORKBENCH_CACHE"] = f"{home}/cache"
        with serving(
            Path(home), "lab", "--ip=127.0.0.1", "--LabApp.expose_app_in_browser=True"
        ) as lab:
            page = browser.new_page(viewport={"width": 1360, "height": 1500})
            page.allowed = []
            page.set_default_timeout(PATIENCE_MS)
            yield Notebook(page, lab)
            page.close()


def start_notebook(notebook: Notebook) -> None:
    notebook.open("notebooks/start.ipynb")
    with timed("The first board"):
        expect(notebook.run("wb.play(").locator("[data-move]").first).to_be_visible()
    with timed("The lab's controls"):
        lab = notebook.run("lab = wb.lab(")
        expect(value := lab.locator(".wb-rule--move_points .widget-readout")).to_be_visible()
    with timed("A changed value, to the adapted bots' verdict"):
        with timed("A changed value, to the first clear verdict"):
            value.fill("6")
            value.press("Enter")
            expect(lab).to_contain_text(re.compile("ith move_points at 6: .* (falls|rises)"))
        expect(lab.locator('[data-phase="done"]')).to_be_visible()
    with timed("A replaced rule, to its comparison"):
        expect(notebook.run("def can_attack").locator("[data-ready]")).to_be_visible()


def tutorial(notebook: Notebook) -> None:
    page = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    notebook.create(*(f"# step {n}\n{block}" for n, block in enumerate(blocks, 1)))
    for step in range(1, len(blocks) + 1):
        with timed(f"The tutorial's step {step}"):
            notebook.run(f"# step {step}")


def main() -> None:
    expect.set_options(timeout=PATIENCE_MS)
    with tempfile.TemporaryDirectory() as site, sync_playwright() as playwright:
        build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", site, ROOT]
        subprocess.run(build, check=True, capture_output=True)
        with zipfile.ZipFile(next(Path(site).glob("*.whl"))) as wheel:
            wheel.extractall(site)
        subprocess.run([sys.executable, "-m", "compileall", "-q", site], check=True)  # as pip does
        os.environ["PYTHONPATH"] = site
        browser = playwright.chromium.launch(executable_path=find_chromium())
        for follow in (start_notebook, tutorial):
            with fresh(browser) as notebook:
                follow(notebook)


if __name__ == "__main__":
    main()
