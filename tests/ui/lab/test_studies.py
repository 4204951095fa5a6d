import re

import pytest
from playwright.sync_api import expect

import workbench as wb
from tests.study.audit.planted import DASH
from tests.ui.driver import attributes, send, text, until
from tests.ui.lab.test_lab import open_lab, set_rule, settled
from workbench.ui.kit import paths
from workbench.ui.lab.measuring import Question
from workbench.ui.lab.study_forms import call_for
from workbench.ui.pages.study_html import study_html

__all__ = ["open_lab"]


def run(lab, study, **entries):
    studies = lab._studies
    send(studies.form, "choose", study)
    for name, value in entries.items():
        send(studies.form, name, value)
    studies.status.html = ""
    send(studies.form, "run")
    until(lambda: {"done", "failed"} & set(attributes(studies.status, "phase")))
    return text(studies.status)


@pytest.mark.parametrize(
    ("study", "entries", "shown"),
    [
        ("audit", {}, "Dash (goal=5): audit"),
        ("sweep", {"rule": "handicap", "values": "0 to 4 by 2"}, "each of 3 variants"),
        ("sweep", {"values": "8, 10", "second_rule": "trap"}, "a sweep of goal and trap"),
        ("rank_rules", {"figure": "won_1"}, "the rules that matter to “Seat 1 wins”"),
        ("tune", {"targets": "8 to 10 moves", "fields": "goal"}, "The nearest variant found"),
        ("skill", {}, "The round robin"),
        ("simulate", {"points": "±5"}, "Dash (goal=5): 422 games"),
    ],
)
def test_the_lab_runs_each_study_and_shows_the_call(open_lab, study, entries, shown):
    lab = open_lab(DASH.variant(goal=5), bots="bold")
    status = run(lab, study, **entries)
    heading, _, call = status.partition("wb.")
    assert heading == "Done.Of Dash with goal at 5."
    assert shown in text(lab._studies.view.surface)
    if study == "audit":
        assert "bots bold" in text(lab._studies.view.surface)
    else:
        assert repr(eval(f"wb.{call}", {"wb": wb, "lab": lab})) == repr(lab.study)


def test_the_lab_tries_to_break_the_game(open_lab, monkeypatch):
    monkeypatch.setattr("workbench.study.train.DECISIONS_AN_EFFORT", 20_000)
    lab = open_lab(DASH, bots="bold")
    assert "wb.strategies(lab.game" in run(lab, "strategies")
    assert "No dominant strategy was found" in text(lab._studies.view.surface)


def test_a_study_says_when_the_lab_has_moved_on(open_lab):
    lab = open_lab(DASH, bots="bold")
    status, goal = lab._studies.status, DASH.rules.goal
    run(lab, "simulate", points="10")
    set_rule(lab, "goal", goal + 1)
    assert text(status).startswith("Out of date: the lab's rules")
    assert "Of Dash, unchanged" in text(status)
    set_rule(lab, "goal", goal)
    assert text(status).startswith("Done.")
    send(lab._header, "bots", "random")
    assert text(status).startswith("Out of date: the lab's bots")


def test_a_blank_sweep_skips_no_value_of_a_small_rule():
    decoys = wb.game("decoys")
    question = Question(decoys, decoys, ("random",) * 2, 50, 0)
    (fields,) = call_for("sweep", question, {"rule": "move_points"}).positional
    assert list(fields["move_points"]) == list(range(1, 11))


def test_bad_entries_are_explained_and_a_long_study_can_be_stopped(open_lab):
    lab = open_lab(DASH, bots="bold", games=20_000_000)
    lab._measurer.cancel()
    assert "is empty" in run(lab, "sweep", values="9 to 3")
    assert "whole number from 2 to 60" in run(lab, "sweep", values="<b>")
    assert "<b>" not in lab._studies.status.html + lab._studies.form.html
    assert "contradict" in run(lab, "tune", targets="under 3 moves, over 9 moves")
    send(lab._studies.form, "choose", "sweep")
    send(lab._studies.form, "values", "")
    send(lab._studies.form, "run")
    until(lambda: "a sweep of goal" in text(lab._studies.view.surface))
    assert "will take about" in text(lab._studies.view.surface)
    send(lab._studies.form, "stop")
    until(lambda: text(lab._studies.status).startswith("Stopped"))
    assert not lab.study.complete


def test_the_lab_warns_when_its_quick_bot_and_the_search_disagree(open_lab, monkeypatch):
    monkeypatch.setattr("workbench.ui.lab.measuring.QUICK_SECONDS", 60)  # however busy the machine
    lab = open_lab(DASH, games=200)
    set_rule(lab, "trap", True)
    assert "depends on how well the game is played" in settled(lab)


def test_a_designers_words_stay_text():
    game = DASH.variant("<i>x</i>", mood=wb.rule("<b>", "Words."))
    pages = [
        wb.sweep(game, mood=["<b>", "</svg>"], bots="bold", games=20),
        wb.sweep(game, mood=["<b>", "</svg>"], goal=[5], bots="bold", games=1),
        wb.audit(game, "bold", 4),
    ]
    for html in map(study_html, pages):
        assert "&lt;" in html
        assert "<i>x" not in html
        assert "=<b>" not in html
        assert not re.search(r"\bnan\b", re.sub('data-bokeh="[^"]*"', "", html))


def test_in_jupyterlab_a_sweep_fills_in_and_an_audit_opens_its_games(notebook):
    notebook.create(
        'import workbench as wb\ngame = wb.game("connect-four")',
        'wb.sweep(game, rows=range(4, 8), columns=[6, 7], bots="search:60", games=400)',
        'wb.audit(game, "search:50", 100)',
        'wb.lab(game, bots="random")',
    )
    notebook.run("import")
    notebook.page.evaluate(
        """new MutationObserver(() => {
            const title = document.querySelector(".wb-study .wb-title")?.textContent;
            if (title?.includes("unfinished")) window.sawDraft = true;
        }).observe(document.body, { childList: true, subtree: true })"""
    )
    sweep = notebook.run("wb.sweep")
    expect(sweep.locator(".wb-title")).to_have_text("Connect Four: a sweep of rows and columns")
    expect(
        sweep.locator(".wb-plot-grid").first.locator("text:not([fill=none])", has_text="±")
    ).to_have_count(8)
    assert notebook.page.evaluate("window.sawDraft")
    audit = notebook.run("wb.audit")
    expect(audit.locator("section figure")).to_have_count(12)
    audit.get_by_role("button", name="Watch").first.click()
    expect(audit.locator(".wb-replays .wb-drawing")).to_be_in_viewport()
    lab = notebook.run("wb.lab")
    lab.get_by_role("tab", name="Studies").click()
    lab.get_by_role("button", name="Tune").click()
    lab.get_by_label("Targets").fill("under 15 moves")
    lab.get_by_label("May change").fill("connect")
    lab.locator(".wb-lab-studies").get_by_label("Bots").select_option("random")
    lab.get_by_role("button", name="Run", exact=True).click()
    expect(lab.locator(".wb-verdict")).to_contain_text("connect at 3 (was 4)")


def test_the_apps_visitors_name_no_scheduler_and_no_folder(monkeypatch, tmp_path):
    question = Question(wb.game("tic-tac-toe"), wb.game("tic-tac-toe"), ("random",) * 2, 50, 0)
    typed = {"checkpoint": "elsewhere", "scheduler": "an address"}
    assert set(typed) <= set(call_for("skill", question, typed).named)
    monkeypatch.setattr(paths, "_visit", paths._Visit(tmp_path, "someone", tmp_path))
    assert not set(typed) & set(call_for("skill", question, typed).named)
