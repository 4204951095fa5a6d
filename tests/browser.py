"""Fixtures that drive real JupyterLab in Chromium, with every outside request blocked.

Import all of `chromium`, `jupyter`, `page` and `notebook` in a conftest.py. A test that uses
`page` fails if the page asked for anything outside the test's own server, or a script raised.
"""

import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 180_000  # a cold compile on a busy machine
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


def find_chromium():
    named = os.environ.get("WORKBENCH_CHROMIUM")
    return next(filter(None, map(shutil.which, [named] if named else BROWSERS)), None)


@pytest.fixture(scope="module")
def chromium():
    path = find_chromium()
    if path is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("No Chromium: put `chromium` on PATH, or its path in WORKBENCH_CHROMIUM.")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@dataclass
class Server:
    url: str
    token: str
    folder: Path

    def answers(self):
        try:
            socket.create_connection(("127.0.0.1", int(self.url.rpartition(":")[2])), 5).close()
        except OSError:
            return False
        return True


@contextmanager
def serving(home, command, *options):
    """A server that `workbench` starts on a fresh folder, with none of the user's settings."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    folder = home / "work"
    arguments = [sys.executable, "-m", "workbench", command, folder, "--no-browser", *options]
    places = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = os.environ | {name: str(home / name) for name in places}
    log, server = home / "server.log", Server(f"http://127.0.0.1:{port}", "", folder)
    with log.open("w") as output:
        process = subprocess.Popen(
            [*arguments, f"--port={port}"], env=environment, stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not (server.answers() and (shown := re.search(r"token=([\w-]+)", log.read_text()))):
            assert process.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        server.token = shown[1]
        yield server
    finally:
        process.terminate()
        process.wait(60)


@pytest.fixture(scope="module")
def jupyter(chromium, tmp_path_factory):
    options = "--ip=127.0.0.1", "--ServerApp.port_retries=0", "--LabApp.expose_app_in_browser=True"
    with serving(tmp_path_factory.mktemp("jupyter"), "lab", *options) as server:
        yield server


@pytest.fixture
def page(chromium):
    """A page that may reach only the addresses that a test adds to `page.allowed`."""
    context = chromium.new_context(viewport={"width": 1360, "height": 1500})
    context.set_default_timeout(PATIENCE_MS)
    page = context.new_page()
    page.allowed = []
    outside, errors = [], []

    def is_outside(url):
        return not url.startswith(("data:", "blob:", "file:", *page.allowed))

    def block(route):
        outside.append(route.request.url)
        route.abort()

    context.route(is_outside, block)
    page.on("pageerror", lambda error: errors.append(f"{error.message}\n{error.stack}"))
    yield page
    context.close()
    assert not outside, f"The page asked for {outside}"
    assert not errors, "\n".join(["A script raised:", *errors])


class Notebook:
    """A notebook open in JupyterLab."""

    def __init__(self, page, server):
        self.page, self.server = page, server
        page.allowed.append(f"{server.url}/")

    def create(self, *sources):
        name = f"test-{secrets.token_hex(3)}.ipynb"
        cells = [nbformat.v4.new_code_cell(source) for source in sources]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(
            nbformat.v4.new_notebook(cells=cells, metadata=kernel), self.server.folder / name
        )
        self.open(name)

    def open(self, path):
        space = secrets.token_hex(3)
        self.page.goto(
            f"{self.server.url}/lab/workspaces/{space}/tree/{path}?token={self.server.token}"
        )
        self.wait_for_kernel()
        self.page.evaluate("jupyterapp.shell.collapseLeft()")

    def reload(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.context.save()")
        self.page.reload()
        self.wait_for_kernel()

    def restart(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        self.wait_for_kernel()

    def wait_for_kernel(self):
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
            " === 'idle'"
        )

    def run(self, containing, source=None):
        """Run the first cell that holds some text, perhaps rewritten. Returns its output."""
        index = self.page.evaluate(
            """async ([containing, source]) => {
                const notebook = jupyterapp.shell.currentWidget.content;
                const index = notebook.widgets.findIndex(({ model }) =>
                    model.type === "code" && model.sharedModel.getSource().includes(containing));
                if (index < 0) throw new Error(`No cell holds ${containing}`);
                notebook.activeCellIndex = index;
                notebook.deselectAll();
                await notebook.scrollToItem(index);
                notebook.activeCell.node.dataset.testCell = index;
                if (source) notebook.activeCell.model.sharedModel.setSource(source);
                await jupyterapp.commands.execute("notebook:run-cell");
                return index;
            }""",
            [containing, source],
        )
        output = self.page.locator(f'[data-test-cell="{index}"] .jp-OutputArea')
        tracebacks = output.locator('[data-mime-type$="error"], [data-mime-type$="stderr"]')
        assert not [text for text in tracebacks.all_inner_texts() if "Traceback" in text]
        return output

    def use_theme(self, name):
        self.page.evaluate(
            "theme => jupyterapp.commands.execute('apputils:change-theme', { theme })", name
        )
        expect(self.page.locator("body")).to_have_attribute("data-jp-theme-name", name)
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)


@pytest.fixture
def notebook(page, jupyter):
    yield Notebook(page, jupyter)
    page.evaluate("window.jupyterapp?.serviceManager.sessions.shutdownAll()")


# Finds the Bokeh view that draws the source `name` inside an element.
_PLOT = """(element, name) => {
    const Bokeh = Object.values(window.workbenchBokeh ?? { page: window })[0].Bokeh;
    const plot = [...Bokeh.index].find((view) => element.contains(view.el)
        && view.model.renderers.some((marks) => marks.data_source.name === name));
    return [plot, plot.model.renderers[0].data_source.data];
}"""


def chart_columns(output, name):
    """What the browser's chart holds for "wins", "endings", "lengths" or "games"."""
    return output.locator(".wb-charts").evaluate(f"(el, name) => ({_PLOT})(el, name)[1]", name)


def click_game(output, row):
    """Click, with the mouse, the dot in one row of the chart of games."""
    charts = output.locator(".wb-charts")
    charts.scroll_into_view_if_needed()
    x, y = charts.evaluate(
        f"""async (element, row) => {{
            const [plot, data] = ({_PLOT})(element, "games");
            // Bokeh's promise is never kept if a paint was called off.
            await Promise.race([plot.ready, new Promise((done) => setTimeout(done, 1000))]);
            const corner = plot.canvas_view.el.getBoundingClientRect();
            return [corner.x + plot.frame.x_scale.compute(data.length[row]),
                    corner.y + plot.frame.y_scale.compute(data.row[row])];
        }}""",
        row,
    )
    output.page.mouse.click(x, y)


def save_as(screen, name):
    screen.get_by_role("button", name="Save as…").first.click()
    screen.get_by_label("Save: file name").fill(name)
    screen.page.keyboard.press("Enter")


def open_file(screen, name):
    screen.get_by_role("button", name="Open…").first.click()
    screen.locator(".wb-list").get_by_role("button", name=name, exact=True).click()


def downloaded(button):
    with button.page.expect_download() as download:
        button.click()
    return download.value.suggested_filename, Path(download.value.path()).read_bytes()


def is_beside(message, control):
    """Whether a message is in the window, and within a few lines of a control."""
    expect(message).to_be_in_viewport()
    one, other = message.bounding_box(), control.bounding_box()
    gap = max(one["y"] - other["y"] - other["height"], other["y"] - one["y"] - one["height"])
    return gap < 60


def drag(page, start, end):
    """Drag the mouse from the middle of one element to the middle of another, or to a point."""
    start.hover()
    page.mouse.down()
    if not isinstance(end, tuple):
        box = end.bounding_box()
        end = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.move(*end, steps=4)
    page.mouse.up()
