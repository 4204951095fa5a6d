"""`workbench app`, as a student who does not program meets it."""

import socket
import sys

import pypdfium2
import pytest
from playwright.sync_api import expect

import workbench as wb
from tests.browser import downloaded, save_as, serving
from tests.ui.driver import until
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
    mark, rating = page.locator("[data-move]"), page.get_by_role("button", name="4", exact=True)
    while expect(mark.or_(rating).first).to_be_visible() or not rating.count():
        mark.first.press("Enter")
        expect(page.locator(".wb-yours")).to_have_count(0)
    rating.click()
    page.get_by_label("Comment").fill("Short.\nBut fun.")
    page.get_by_role("button", name="2", exact=True).click()
    expect(page.get_by_role("button", name="2", pressed=True)).to_be_visible()
    visit(page, app, None, "Blind playtest")
    expect(page.get_by_label("Comment")).to_have_value("Short.\nBut fun.")
    assert "misere" not in page.content()
    kept = classroom.load_playtests(app.folder / "playtests", bots="random", progress=False).table
    assert kept[["blind", "rating", "comment"]].to_numpy().tolist() == [
        [True, 2, "Short.\nBut fun."]
    ]


def test_a_student_changes_a_rule_and_hands_it_in(page, app):
    visit(page, app, "Tic-tac-toe", "Change the rules")
    page.get_by_label("Preset").select_option("misere")
    expect(page.locator(".wb-charts canvas").first).to_be_visible()
    page.get_by_role("tab", name="Python and files").click()
    expect(page.locator(".wb-code")).to_contain_text("line_loses=True")
    save_as(page.locator("body"), "../../hand-ins/another.toml")
    expect(page.get_by_text("stay in your own folder")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_label("What were you aiming for?").fill("A turnabout.")
    page.get_by_label("Your name").fill("A student")
    page.get_by_role("button", name="Hand in").dblclick(delay=150)
    expect(page.get_by_text("Saved hand-ins")).to_be_visible()
    name, content = downloaded(page.locator(".wb-outcome").get_by_role("button", name="Download"))
    assert [(p.name, p.read_bytes()) for p in (app.folder / "hand-ins").iterdir()] == [
        (name, content)
    ]
    loaded = classroom.load_hand_ins(app.folder / "hand-ins", bots="random", progress=False)
    assert [game.changes for game in loaded.variants.values()] == [{"line_loses": True}]
    assert "A turnabout." in repr(loaded)


@pytest.mark.parametrize(
    ("game", "link", "sign"),
    [
        ("Subversion", "Map editor", "svg polygon"),
        ("Herotable", "Battle editor", "[data-paint]"),
    ],
)
def test_the_editors_open(page, app, game, link, sign):
    visit(page, app, game, link)
    expect(page.locator("nav [aria-current]")).to_have_text(link)
    expect(page.locator(sign).first).to_be_visible()


def sheets(pdf):
    """Each page's text, and the share of it that is dark."""
    for sheet in pypdfium2.PdfDocument(pdf):
        greys = sheet.render(scale=0.5, grayscale=True).to_numpy()
        yield " ".join(sheet.get_textpage().get_text_range().split()), (greys < 60).mean()


def test_a_students_variant_follows_them_to_the_board_and_the_printer(
    page, app, chromium, tmp_path
):
    visit(page, app, "Decoys", "Change the rules")
    page.get_by_label("Preset").select_option("fast")
    expect(page.get_by_text("unsaved", exact=True)).to_be_visible()
    page.get_by_role("link", name="Play").click()
    expect(page.locator(".wb-part-head .wb-title")).to_have_text("Decoys (fast)")
    page.go_back()
    expect(page.locator(".wb-rule--move_points")).to_contain_text("was 3")

    page.get_by_role("link", name="Print").click()
    expect(page.locator(".wb-print h1")).to_have_text("Decoys (fast)")
    printed = list(sheets(page.pdf()))
    page.goto(wb.print_and_play(wb.game("decoys").preset("fast"), tmp_path / "p.html").as_uri())
    due = list(sheets(page.pdf()))
    assert len(printed) == len(due) > 2
    assert [text[:20] for text, _ in printed] == [text[:20] for text, _ in due]
    assert max(dark for _, dark in printed) < 0.2

    with chromium.new_context() as other_browser:
        other = other_browser.new_page()
        other.goto(f"{app.url}/?token={app.token}")
        other.locator("section", has_text="Decoys").get_by_role("link", name="Print").click()
        expect(other.locator(".wb-print h1")).to_have_text("Decoys")


@pytest.fixture
def opened(tmp_path, monkeypatch):
    """An app, and the address at which it opened a browser."""
    noted, browser = tmp_path / "address", tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\nprintf %s "$1" > "{noted}"\n')
    browser.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(browser))
    with serving(tmp_path, "app", "--game", "tic-tac-toe", "--browser") as app:
        yield app, until(lambda: noted.exists() and noted.read_text())


@pytest.mark.skipif(sys.platform == "win32", reason="The stand-in browser is a shell script.")
def test_the_browser_that_it_opens_lands_on_the_games(opened, page):
    app, address = opened  # made before the page, so that it outlasts the page's loading
    page.allowed.append(f"{app.url}/")
    assert app.token not in address
    page.goto(address)
    expect(page.locator(".wb-app-games")).to_contain_text("Tic-tac-toe")


def test_it_needs_its_link_and_opens_only_the_games_on_offer(page, app):
    page.allowed.append(f"{app.url}/")
    addresses = "/?page=Print&game=", "/play?game="
    for address in addresses:
        page.goto(f"{app.url}{address}0")
        assert "/t/" not in page.url
        expect(page.locator(".wb")).to_have_count(0)
    for address in addresses:
        page.goto(f"{app.url}{address}game.py&token={app.token}")
        expect(page.locator(".wb-error")).to_contain_text("no such page")


def test_bad_options_are_refused_before_it_starts(command, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Try --port" in command("app", "--port", taken.getsockname()[1]).err
    assert "Did you mean" in command("app", "--game", "decoy").err
    assert "two variants of one game" in command("app", "--blind", "decoys", "tic-tac-toe").err
    assert list(tmp_path.iterdir()) == []
