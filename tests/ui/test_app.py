"""`workbench app`, as a student who does not program meets it."""

import socket

import pytest
from playwright.sync_api import expect

import workbench as wb
from tests.browser import serving
from workbench import classroom


@pytest.fixture(scope="module")
def app(chromium, tmp_path_factory):
    home = tmp_path_factory.mktemp("app")
    misere = wb.game("tic-tac-toe").preset("misere").save(home / "misere.toml")
    with serving(home, "app", "--blind", "tic-tac-toe", misere) as server:
        yield server
    assert "403 POST" not in (home / "server.log").read_text()  # a closed page could not stop


def visit(page, app, game, link):
    page.allowed.append(f"{app.url}/")
    page.goto(f"{app.url}/?token={app.token}")
    within = page.locator(".wb-app-games > section", has_text=game) if game else page
    within.get_by_role("link", name=link).click()


def test_a_student_plays_blind_and_rates_the_game(page, app):
    visit(page, app, None, "Blind playtest")
    expect(page.locator(".wb-title")).to_have_text("Tic-tac-toe (blind playtest)")
    page.get_by_label("Player of Crosses").select_option("1 human")
    for square in ("a3", "a2", "b3", "b2", "c3"):
        page.locator(f'[data-move="{square}"]').click()
        expect(page.locator(".wb-log")).to_contain_text(square)
    page.get_by_role("button", name="4", exact=True).click()
    page.get_by_label("Your name").fill("A student")
    page.get_by_label("What stood out?").fill("Short.\nBut fun.")
    page.get_by_role("button", name="Keep this playtest").click()
    expect(page.get_by_text("Thank you")).to_be_visible()
    kept = classroom.load_playtests(app.folder / "playtests", bots="random", progress=False).table
    assert kept[["player", "rating", "comment"]].to_numpy().tolist() == [
        ["A student", 4, "Short.\nBut fun."]
    ]


def test_a_student_changes_a_rule_and_hands_it_in(page, app):
    visit(page, app, "Tic-tac-toe", "Change the rules")
    page.get_by_label("Preset").select_option("misere")
    expect(page.locator(".wb-charts canvas").first).to_be_visible()
    page.get_by_role("tab", name="Python and files").click()
    expect(page.locator(".wb-code")).to_contain_text("line_loses=True")
    page.get_by_label("Save rules").fill("../outside.toml")
    page.get_by_role("button", name="Save rules").click()
    expect(page.get_by_text("stay in the class's folder")).to_be_visible()
    page.get_by_text("Hand in to a teacher").click()
    page.get_by_label("What were you aiming for?").fill("A turnabout.")
    page.get_by_label("Your name").fill("A student")
    page.get_by_role("button", name="Hand in").click()
    expect(page.get_by_text("Saved hand-ins")).to_be_visible()
    loaded = classroom.load_hand_ins(app.folder, bots="random", progress=False)
    assert [game.changes for game in loaded.variants.values()] == [{"line_loses": True}]
    assert "A turnabout." in repr(loaded)


@pytest.mark.parametrize(
    ("game", "link", "sign"),
    [
        ("Subversion", "Map editor", "svg polygon"),
        ("Herotable", "Battle editor", "[data-paint]"),
        ("Decoys", "Print", ".wb-print svg"),
    ],
)
def test_the_editors_and_the_printable_pages_open(page, app, game, link, sign):
    visit(page, app, game, link)
    expect(page.locator("nav [aria-current]")).to_have_text(link)
    expect(page.locator(sign).first).to_be_visible()


def test_it_needs_its_link_and_opens_only_the_games_on_offer(page, app):
    page.allowed.append(f"{app.url}/")
    page.goto(f"{app.url}/?game=0&page=Play")
    expect(page.locator(".wb")).to_have_count(0)
    page.goto(f"{app.url}/?token={app.token}&game=game.py&page=Play")
    expect(page.locator(".wb-error")).to_contain_text("no such page")


def test_bad_options_are_refused_before_it_starts(command, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Try --port" in command("app", "--port", taken.getsockname()[1]).err
    assert "Did you mean" in command("app", "--game", "decoy").err
    assert "two variants of one game" in command("app", "--blind", "decoys", "tic-tac-toe").err
    assert list(tmp_path.iterdir()) == []
