"""A card game in JupyterLab: its board, and the lab's table."""

from playwright.sync_api import expect


def test_a_card_is_bought_with_a_click_and_a_cell_is_edited(notebook):
    notebook.create(
        "import workbench as wb, workbench.bots.compiling\n"
        "from workbench.ui.lab import measuring\n"
        "measuring.Measurer.ask = workbench.bots.compiling.start_compiling = lambda *_: None\n"
        "lab = wb.lab(wb.game('bazaar'), 'trader')\nlab",
        "print(lab.game.changes)",
    )
    lab = notebook.run("wb.lab")
    lab.locator("[data-move='buy Debt']").click()
    expect(lab).to_contain_text("19 left")
    lab.get_by_role("tab", name="Cards").click()
    lab.get_by_label("Ducat: cost").fill("5")
    notebook.page.keyboard.press("Enter")
    expect(lab.locator(".wb-edited")).to_have_count(1)
    assert lab.locator(".wb-card-table").bounding_box()["width"] < 1360
    expect(notebook.run("print(")).to_contain_text("{'Ducat.cost': 5}")
