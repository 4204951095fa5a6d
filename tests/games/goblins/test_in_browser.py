from playwright.sync_api import expect


def test_from_the_throw_to_a_saved_game_by_mouse(notebook, page):
    notebook.create(
        "import workbench as wb\nfrom workbench import goblins\n"
        'game = wb.game("goblins").preset("example").variant(assignment=(), ferocity=0)\n'
        "board = wb.play(game, seed=2)\nboard",
        'goblins.site(wb.Match.load("goblins-game.json"))',
    )
    board = notebook.run("wb.play")
    sheet = board.locator(".wb-drawing")

    def click(move):
        stamp = board.locator(".wb-board").get_attribute("data-stamp")
        sheet.locator(f'[data-move="{move}"]:visible').click()
        expect(board.locator(".wb-board")).not_to_have_attribute("data-stamp", stamp)

    for die, use in enumerate(("mining", "shaman", "leader", "discoveries"), 1):
        click(f"die {die}: {use}")
    sheet.locator('polygon[data-select="passage C"]').last.click()
    click("passage C: twist")
    expect(sheet).to_contain_text("defence 2,")
    click("let a bot build the lair")
    click("move in")

    sheet.locator('[aria-label="Phase 1: steal"]:visible').click()
    expect(sheet.locator("text:visible", has_text="must be opposition")).to_have_count(1)
    sheet.locator('[aria-label="Phase 3: opposition"]:visible').click()
    expect(sheet.locator("text:visible", has_text="reckoning: 15%")).to_have_count(1)
    click("steal, hunt, opposition")
    expect(board).to_contain_text("The opposition rises to 3")

    board.get_by_role("button", name="Save game").click()
    board.get_by_role("button", name="Save", exact=True).click()
    expect(board).to_contain_text("Saved goblins-game.json")
    expect(notebook.run("goblins.site")).to_contain_text("twist, which blocks sight")
