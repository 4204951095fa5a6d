from playwright.sync_api import expect

from tests.browser import drag, is_beside, open_file, save_as
from workbench import herotable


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
    save_as(editor, "battle")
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
    strength = calculator.get_by_label("Band 1 strength")
    melee = calculator.locator(".wb-prompt").first
    before = melee.inner_text()
    strength.fill("20")
    strength.press("Enter")
    expect(melee).not_to_have_text(before)
    odds = calculator.locator(".wb-prompt").all_inner_texts()
    strength.fill("40")
    strength.press("Enter")
    expect(strength).to_have_value("20")
    assert is_beside(calculator.locator(".wb-error"), strength)
    assert calculator.locator(".wb-prompt").all_inner_texts() == odds
    strength.hover()  # which brings out the arrows that once hid a digit
    assert strength.evaluate("field => field.scrollWidth <= field.clientWidth")


def test_a_campaign_goes_on_with_the_survivors_and_outlives_a_restart(notebook, page):
    page.set_viewport_size({"width": 1366, "height": 700})
    notebook.create(
        "import workbench as wb\nfrom workbench import herotable as h\n"
        'bands = [h.band("knights", square="d4", strength=30, defense=30),\n'
        '    h.band("mob", "defender", square="d5", strength=1)]\n'
        'h.edit_battle(wb.game("herotable").variant(battle=h.battle(bands), attacker_seat=0))'
    )
    editor, folder = notebook.run("edit_battle"), notebook.server.folder
    save_as(editor, "day-one")
    editor.get_by_label("Battle's name").fill("Day one")
    page.keyboard.press("Control+s")
    expect(editor).to_contain_text("Saved day-one.toml")
    editor.get_by_role("button", name="Play this battle").click()
    expect(editor.locator(".wb-board .wb-status")).to_be_in_viewport()
    for seat in range(2):
        editor.locator(".wb-board select[data-action=seat]").nth(seat).select_option(
            f"{seat} aggressor"
        )
    editor.get_by_role("button", name="Save survivors").click()
    expect(editor).to_contain_text("Saved survivors.json")
    assert [band.name for band in herotable.load_roster(folder / "survivors.json")] == ["Knights"]
    editor.get_by_role("button", name="Next battle, with the survivors").click()
    expect(editor.get_by_role("button", name="Place")).to_have_count(1)
    expect(editor.get_by_text("These are the survivors")).to_be_in_viewport()

    notebook.restart()
    editor = notebook.run("edit_battle")
    expect(editor).to_contain_text("Your unsaved work is back")
    expect(editor.get_by_role("button", name="Place")).to_have_count(1)
    open_file(editor, "day-one.toml")
    expect(editor.get_by_label("Battle's name")).to_have_value("Day one")
    expect(editor.get_by_role("button", name="Place")).to_have_count(2)
    editor.get_by_role("button", name="Load a roster…").click()
    editor.get_by_label("Upload").set_input_files(folder / "survivors.json")
    expect(editor.get_by_role("button", name="Place")).to_have_count(1)
    expect(editor).to_contain_text("defender needs a band")
