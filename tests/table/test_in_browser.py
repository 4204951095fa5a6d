"""Five phones play The Resistance, through a reload and a killed server."""

import re
import subprocess
import sys
import time
from contextlib import ExitStack, suppress

from playwright.sync_api import TimeoutError as PlaywrightTimeout, expect

from tests.browser import PATIENCE_MS
from tests.table.test_phones import MEASURE, WIDTH
from workbench import classroom

PHONE = {"viewport": {"width": WIDTH, "height": 760}, "has_touch": True, "is_mobile": True}
NAMES = "Ann", "Bob", "Cy", "Di", "<i>Ed"


def serve(stack, *options):
    command = [sys.executable, "-m", "workbench", "host", "resistance", "--no-browser", *options]
    process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    stack.callback(process.kill)
    return process, next(
        found[1] for line in process.stdout if (found := re.match("Players join at: (.*)", line))
    )


def play_until(phones, sign):
    """Whoever sits last goes first, so that nobody waits their turn."""
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not sign.count():
        assert time.monotonic() < deadline
        for phone in reversed(phones):
            if (moves := phone.locator("[data-move]")).count():
                stamp = phone.locator("[data-stamp]").get_attribute("data-stamp")
                phone.evaluate("lastTap = {}")  # or this could be taken for a double tap
                with suppress(PlaywrightTimeout):  # a slow answer may just have taken it away
                    moves.first.tap(timeout=2000)
                with suppress(AssertionError):  # a tap that comes too soon is dropped: tap again
                    status = expect(phone.locator("[data-stamp]"))
                    status.not_to_have_attribute("data-stamp", stamp, timeout=2000)
                break


def test_five_phones_play_a_whole_game(chromium, tmp_path):
    with ExitStack() as stack:
        server, link = serve(stack, "--port", "0")
        phones = [stack.enter_context(chromium.new_context(**PHONE)).new_page() for _ in NAMES]
        errors = []
        for phone, name in zip(phones, NAMES, strict=True):
            phone.on("pageerror", lambda error: errors.append(error.message))
            phone.goto(link)
            phone.get_by_label("Your name").fill(name)
            phone.get_by_role("button", name="Take a seat").tap()
            expect(phone.locator(".wb-roster")).to_contain_text(f"{name} (you)")
        for phone in phones:
            expect(phone.get_by_role("button", name="Ready")).to_be_visible()
        phones[1].get_by_text("How to play").tap()
        play_until(phones, phones[4].locator(".wb-news", has_text="approve"))
        expect(phones[1].locator(".wb-rulebook")).to_be_visible()
        found = phones[1].evaluate(MEASURE)
        assert (found["text"] >= 12, found["small"], found["width"]) == (True, [], WIDTH)
        phones[1].get_by_text("How to play").tap()

        phones[2].goto(link)
        expect(phones[2].locator(".wb-roster")).to_contain_text("Cy (you)")
        play_until(phones, phones[3].locator(".wb-drawing", has_text="✓"))
        phones[3].reload()
        seen = phones[3].locator(".wb-news").inner_text()
        server.kill()
        expect(phones[3].get_by_role("alert")).to_contain_text("Reconnecting")
        assert serve(stack)[1] == link
        for phone in phones:
            expect(phone.locator(".wb-offline")).to_be_empty()
        assert phones[3].locator(".wb-news").inner_text() == seen
        play_until(phones, phones[0].get_by_text("How was that game?"))

        for phone in phones:
            phone.get_by_role("button", name="4", exact=True).tap()
            expect(phone.get_by_text("It is saved")).to_be_visible()
    assert errors == []
    folder = tmp_path / "workbench-tables/playtests"
    kept = classroom.load_playtests(folder, bots="trusting", bot_games=2, progress=False).table
    assert (list(kept.player), set(kept.rating)) == (list(NAMES), {4})
