from playwright.sync_api import expect

from tests.browser import drag


def test_editing_playing_and_calculating_by_mouse(notebook, page):
    notebook.create(
        "import workbench as wb\nfrom workbench import herotable\n"
        'editor = herotable.edit_battle(wb.game("herotable").preset("duel"))\neditor',
        'wb.play(editor.game, ["human", "dodger"], seed=1)',
        "herotable.calculator()",
    )
    editor = notebook.run("edit_battle")
    drag(page, editor.locator('[data-paint="a8"]'), editor.locator('[data-paint="c8"]'))
    expect(editor.locator("svg text", has_text="♣")).to_have_count(3)
    for row, square in enumerate(("b2", "g7")):
        editor.get_by_role("button", name="Place").nth(row).click()
        expect(editor.get_by_role("button", name="Place").nth(row)).to_have_attribute(
            "aria-pressed", "true"
        )
        editor.locator(f'[data-paint="{square}"]').click()
        expect(editor.get_by_label(f"Band {row + 1} square")).to_have_value(square)
    for rank, outcome in (("2x6", "Band 1, column rank"), ("2D6", None)):
        editor.get_by_label("Band 1 rank").fill(rank)
        editor.get_by_label("Band 1 rank").blur()
        expect(editor.locator(".wb-error")).to_have_count(1 if outcome else 0)
    for count in (3, 4):
        editor.get_by_role("button", name="Mob").last.click()
        expect(editor.get_by_role("button", name="Place")).to_have_count(count)
    expect(editor.get_by_label("Band 4 name")).to_have_value("Mob 2")
    for count in (3, 2):
        editor.get_by_role("button", name="✕").last.click()
        expect(editor.get_by_role("button", name="Place")).to_have_count(count)
    editor.get_by_role("button", name="Save", exact=True).click()
    expect(editor).to_contain_text("Saved battle.toml")
    assert 'rank = "2d6"' in (notebook.server.folder / "battle.toml").read_text()

    board = notebook.run("wb.play")
    for square in ("c3", "c4"):
        board.locator(f'[data-move="Ninjas: move to {square}"]').click()
    expect(board.locator(".wb-drawing")).to_contain_text("move to c4: done after segment 5")
    board.get_by_role("button", name="Ninjas: done").click()
    board.get_by_role("button", name="Next segment").click()
    expect(board).to_contain_text("Phase 1, segment 2")
    board.get_by_role("button", name="Emergency stop").click()
    expect(board).to_contain_text("Attacker calls an emergency stop")
    expect(board).to_contain_text("1 conf.")

    calculator = notebook.run("calculator")
    expect(calculator).to_contain_text("Footmen take 5.8")
    calculator.get_by_label("Pick band 2").select_option("footmen")
    expect(calculator).to_contain_text("Footmen take 18.")
