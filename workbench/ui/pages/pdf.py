"""A page as a PDF. A browser prints it, so it looks as it does on screen, charts and all."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from workbench.engine.errors import WorkbenchError
from workbench.engine.storage.files import read_bytes, save
from workbench.study.running.extras import import_extra

_MARK = b"\n% Written by Workbench\n"
_CHARTS_ARE_DRAWN = """() => [...document.querySelectorAll("wb-plot")].every(
    (plot) => !plot.checkVisibility() || plot.documents?.length)
    && (window.Bokeh?.documents ?? []).every((each) => each.is_idle)"""


def save_pdf(path: Path, page: str, overwrite: bool = False) -> Path:
    with ThreadPoolExecutor(1) as thread:  # Playwright cannot share a notebook's event loop
        return save(path, thread.submit(_printed, page).result() + _MARK, earlier_pdf, overwrite)


def earlier_pdf(path: Path) -> str | None:
    """A program that edits a PDF writes it a new ending."""
    is_ours = read_bytes(path, limit=1 << 30).endswith(_MARK)
    return None if is_ours else "is not a PDF as Workbench wrote it"


def _printed(html: str) -> bytes:
    api = import_extra("playwright.sync_api", "pdf", "A PDF")
    program = shutil.which(os.environ.get("WORKBENCH_CHROMIUM") or "chromium")
    try:
        with api.sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=program)
            page = browser.new_page(offline=True)
            page.set_content(html)
            page.wait_for_function(_CHARTS_ARE_DRAWN)
            return bytes(page.pdf(format="A4", prefer_css_page_size=True, print_background=True))
    except api.Error as error:
        raise WorkbenchError(
            f"Cannot print a PDF: {str(error).splitlines()[0]}\nIt needs a browser: run "
            "`playwright install chromium`, or put Chrome's or Edge's path in WORKBENCH_CHROMIUM."
        ) from None
