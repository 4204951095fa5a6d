import threading

import workbench as wb
from workbench.study.running import waits


def test_a_wait_is_named_while_it_lasts_and_only_if_it_is_ours(monkeypatch):
    monkeypatch.setattr(waits, "QUIET_SECONDS", 0.02)
    monkeypatch.setattr(waits, "POLL_SECONDS", 0.005)
    shown, seen = [], threading.Event()

    def show(activity, _seconds):
        shown.append(activity)
        if activity == "Checking the game":
            seen.set()

    monkeypatch.setattr("workbench.study.check.report.Sample", lambda *_: seen.wait(60) and 1 / 0)
    game, sign = wb.game("tic-tac-toe"), waits.Sign(show)
    try:
        wb.check(game)
    except ZeroDivisionError:
        sign.close()
    assert (seen.is_set(), shown[-1]) == (True, "")
