import secrets

from playwright.sync_api import expect

RUN_SECOND_CELL = """() => {
    jupyterapp.shell.currentWidget.content.activeCellIndex = 1;
    jupyterapp.commands.execute("notebook:run-cell");
}"""


def test_the_learning_curve_grows_under_the_cell_and_a_stop_keeps_the_bot(notebook, page):
    uncached = secrets.randbelow(10**9)
    notebook.create(
        'import workbench as wb\ngame = wb.game("tic-tac-toe")\nwb.train(game, 0.003)',
        f"bot = wb.train(game, 5, seed={uncached}, workers=1)",
    )
    expect(notebook.run("import workbench").locator("wb-plot svg").first).to_be_visible()
    page.evaluate(RUN_SECOND_CELL)
    expect(page.locator(".jp-OutputArea").nth(1).locator("wb-plot svg").first).to_be_visible()
    page.evaluate("jupyterapp.commands.execute('notebook:interrupt-kernel')")
    expect(notebook.run("bot = ", "bot")).to_contain_text("stopped early")
