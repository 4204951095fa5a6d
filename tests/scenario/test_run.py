"""Scenarios run for real, each in its own kernel."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

import workbench as wb
from workbench.engine.errors import BadInput
from workbench.study.keeping.scenario_file import notebook_text, save_scenario

pytestmark = pytest.mark.slow

HOSTILE = "<script>alert(1)</script>"
QUESTION = f"Is {HOSTILE} fair?"
PARAMETERS = 'games = 600\nseed = 1\nquick = {"games": 300}'
EXPERIMENT = [
    f"""import workbench as wb
game = wb.game("connect-four").variant({HOSTILE!r}, rows=5)
results = wb.simulate(game, "random", games, seed)
wb.answer(f"{HOSTILE} lasts {{results.mean('length')}} moves.")
results""",
    f"wb.chart({HOSTILE!r}, {{{HOSTILE!r}: results.win_rate(0)}})",
    "results.replay(0)",
    "wb.expect(results.mean('length'), above=15)\nwb.expect(results)",
]


def write(name, *code, title="A question"):
    path = Path("scenarios", f"{name}.ipynb")
    path.parent.mkdir(exist_ok=True)
    path.write_text(notebook_text(f"# {title}", [PARAMETERS, *code]))
    return path


def test_a_scenario_from_first_run_to_a_broken_finding(command, monkeypatch, tmp_path):
    rival = tmp_path / "jupyter" / "kernels" / "python3"
    rival.mkdir(parents=True)
    (rival / "kernel.json").write_text(json.dumps({"argv": ["false"], "display_name": "Other"}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    write("length", *EXPERIMENT)
    baseline, report = Path("scenarios/length.baseline.toml"), Path("reports/length.html")

    missing = command("scenario", "run")
    assert missing.code == 2
    assert f"{baseline} is missing" in missing.out

    accepted = command("scenario", "run", "--accept", "--workers", 1)
    assert accepted.code == 0
    assert re.search(r"recorded .*Length \(moves\): [\d.]+", accepted.out)
    recorded, answer = baseline.read_text(), re.search("lasts .* moves", report.read_text())[0]

    assert command("scenario", "run", "--workers", 3).code == 0
    assert answer in report.read_text()
    assert not Path("reports/length.executed.ipynb").exists()

    Path("rules.toml").write_text("columns = 6")
    changed = command("scenario", "run", "--set", "connect=3", "--rules", "rules.toml")
    assert changed.code == 1
    assert "expected above 15" in changed.out
    assert re.search(r"Length \(moves\): moved from [\d.]+ to [\d.]+", changed.out)
    assert "columns: 7 → 6; connect: 4 → 3" in changed.out
    assert answer not in report.read_text()
    assert "<mark>3</mark>" in report.read_text()
    nbformat.validate(nbformat.read("reports/length.executed.ipynb", 4))
    assert baseline.read_text() == recorded

    executed = Path("reports/length.executed.ipynb")
    executed.write_text(edited := executed.read_text().replace("did not pass", "needs a look"))
    assert command("scenario", "run").code == 0
    assert executed.read_text() == edited

    baseline.write_text(recorded[:150])
    damaged = command("scenario", "run")
    assert damaged.code == 2
    assert str(baseline) in damaged.out


def test_one_failure_does_not_stop_the_others(command):
    write("a-raises", "print('before')", "one = 1\none / 0")
    write("b-dies", "import os\nos._exit(1)")
    write("c-other-game", "import workbench as wb\nwb.game('tic-tac-toe')")
    write(
        "d-passes",
        "import workbench as wb\nwb.expect(games, equals=300)\nwb.expect(seed, equals=4)",
    )
    done = command("scenario", "run", "--quick", "-p", "seed", "4", "--set", "move_points=4")
    assert done.code == 1
    assert "ZeroDivisionError" in done.out
    assert "It stopped at `one / 0`, in the cell that begins `one = 1`." in done.out
    assert "The kernel died in the cell that begins `import os`" in done.out
    assert "2 failed, 1 skipped, 1 passed" in done.out
    assert "before\\n" in Path("reports/a-raises.executed.ipynb").read_text()
    assert Path("reports/index.html").read_text().count("<section") == 3


def test_a_misspelt_rule_is_bad_input(command):
    write("length", *EXPERIMENT)
    done = command("scenario", "run", "--set", "conect=3")
    assert done.code == 2
    assert "Did you mean 'connect'?" in done.out


def test_a_rule_change_that_reaches_no_scenario_is_bad_input(command):
    write("a-other-game", "import workbench as wb\nwb.game('tic-tac-toe')")
    write("b-meant", "import workbench as wb\nwb.game('connect-four')")
    write("c-no-game", "assert games")
    done = command("scenario", "run", "--set", "conect=3")
    assert done.code == 2
    assert "the rule change did not reach it" in done.out
    assert "fits no scenario. Unknown rule 'conect'. Did you mean 'connect'?" in done.err


def test_an_early_exit_is_no_pass(command):
    write("leaves", "raise SystemExit", "assert False")
    done = command("scenario", "run")
    assert done.code == 1
    assert "It exited in the cell that begins `raise SystemExit`" in done.out


def test_two_notebooks_of_one_name_keep_their_own_reports(command):
    for folder in ("ann", "bo", "bo"):
        Path(folder).mkdir(exist_ok=True)
        Path(folder, "q.ipynb").write_text(notebook_text(f"# Asked by {folder}", [PARAMETERS]))
        assert command("scenario", "run", folder).code == 0
    assert "Asked by ann" in Path("reports/q.html").read_text()
    assert "Asked by bo" in Path("reports/q-2.html").read_text()
    assert Path("reports/index.html").read_text().count("<section") == 2
    assert "Reports:" not in command("scenario", "run", "bo", "-p", "games", "many").out


def test_a_time_out(command):
    write("endless", "while True: pass")
    done = command("scenario", "run", "--timeout", 2)
    assert done.code == 1
    assert "Timed out after 2 seconds" in done.out


def test_an_interrupted_accept_changes_no_baseline(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("a", "import workbench as wb\nwb.expect(2, name='Two')")
    write(
        "b",
        "import os, time\nopen('pid', 'w').write(str(os.getpid()))\ntime.sleep(600)",
    )
    Path("scenarios/a.baseline.toml").write_text("the old one")
    arguments = [sys.executable, "-m", "workbench", "scenario", "run", "--accept"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as process:
        while not Path("scenarios/pid").exists() and process.poll() is None:
            time.sleep(0.2)
        time.sleep(0.2)
        process.send_signal(signal.SIGINT)
        assert process.stderr.read().endswith("Interrupted. No baseline was changed.\n")
    assert process.returncode == 130
    assert Path("scenarios/a.baseline.toml").read_text() == "the old one"
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("scenarios/pid").read_text()), 0)


def can_attack(s, rules, spy, target):
    return False


def test_a_saved_experiment_passes_with_its_replaced_function(command):
    base = wb.game("decoys")
    game = base.variant("peaceful", move_points=4, can_attack=can_attack)
    options = {"against": base, "bots": ["hunter", "rusher"], "games": 60, "seed": 5}
    path = save_scenario("scenarios/mine", game, question=f"*{QUESTION}", **options)
    with pytest.raises(BadInput, match="already exists"):
        save_scenario(path, game, question="Again?", **options)
    done = command("scenario", "run")
    assert done.code == 0, done.text
    assert f"PASSED  scenarios/mine.ipynb: *{QUESTION}" in done.out
    assert "clearly moved" in done.out
    assert "can_attack" in Path("reports/mine.html").read_text().partition("Rules in force")[2]


def test_a_report_works_offline_and_keeps_names_as_text(command, page):
    write("length", *EXPERIMENT, title=QUESTION)
    assert command("scenario", "run", "--accept").code == 0
    alerts = []
    page.on("dialog", lambda dialog: (alerts.append(dialog.message), dialog.dismiss()))
    page.goto(Path("reports/index.html").resolve().as_uri())
    page.get_by_role("link", name=QUESTION).click()
    expect(page.locator("h1")).to_have_text(QUESTION)
    expect(page.locator("h1 ~ .answer")).to_contain_text(f"{HOSTILE} lasts")
    expect(page.locator(".wb-charts canvas").first).to_be_visible()
    expect(page.locator("figcaption", has_text=HOSTILE)).to_be_visible()
    expect(page.get_by_text("import workbench")).to_be_hidden()
    expect(page.locator("mark")).to_have_text("5")
    frame = page.locator(".wb-frame")
    last = frame.inner_html()
    page.get_by_text("◀").click()
    assert frame.inner_html() != last
    assert alerts == []


def test_an_undecided_expectation_fails_at_full_size_and_is_skipped_at_the_quick_one(command):
    results = "wb.simulate(wb.game('tic-tac-toe'), 'random', games, seed)"
    write("close", f"import workbench as wb\nwb.expect({results}.win_rate(0), between=(0.56, 0.6))")
    full = command("scenario", "run")
    assert full.code == 1
    assert re.search(r"UNDECIDED .* [\d,]+ games.* decide", full.out)
    quick = command("scenario", "run", "--quick")
    assert quick.code == 0
    assert "1 skipped. Reports:" in quick.out
    Path("scenarios/conftest.py").write_text(
        "from workbench.scenario.testing import pytest_collect_file"
    )
    tests = subprocess.run(
        [sys.executable, "-m", "pytest", "scenarios"], capture_output=True, check=True
    )
    assert b"1 skipped" in tests.stdout


def test_parameters_reach_the_notebook_with_their_types(command):
    values = {"sizes": (5, 7), "by_size": {5: (1, "a")}, "kinds": {"x"}, "note": "it's\n\\"}
    full = "sizes = (1,)\nby_size = {1: None}\nkinds = {'a'}\nnote = ''\npair = (1, 2)"
    check = f"assert (sizes, by_size, kinds, note, pair) == {(*values.values(), (3, 4))!r}"
    Path("s.ipynb").write_text(notebook_text("# Types", [f"{full}\nquick = {values!r}", check]))
    assert command("scenario", "run", "s.ipynb", "--quick", "-p", "pair", "3,4").code == 0
