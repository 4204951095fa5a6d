"""Each lesson runs as it is handed out, and again with the answers in its teacher's notes."""

import re
import shutil

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

import workbench as wb
from tests.paths import ROOT
from workbench.course import check, exercise, hint, marking, reveal

LESSONS = sorted((ROOT / "notebooks" / "lessons").glob("*.ipynb"))
ANSWER = re.compile(r"^```py\n# Exercise (\S+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
STEPS = {"Predict", "Play", "Change", "Measure", "Explain"}


def answers(lesson):
    notes = ROOT / "docs" / "course" / f"{lesson.stem}.md"
    return dict(ANSWER.findall(notes.read_text(encoding="utf-8")))


def exercise_in(cell):
    return next((tag.removeprefix("exercise-") for tag in cell.metadata.get("tags", [])), None)


def answered(cells, worked):
    for cell in cells:
        source = cell.source.replace("prediction = ...", "prediction = 50")
        source = source.replace('name = ""', 'name = "A student"')
        if number := exercise_in(cell):
            source = worked[number] + source.rpartition("\n\n")[2]
        if cell.cell_type == "code":
            yield nbformat.v4.new_code_cell(source, metadata=cell.metadata)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
@pytest.mark.slow
def test_its_checks_pass_with_the_answers_and_not_without(lesson, tmp_path):
    shutil.copytree(lesson.parent, tmp_path, dirs_exist_ok=True)
    notebook, worked = nbformat.read(lesson, 4), answers(lesson)
    minutes = dict(
        re.findall(
            r"^## (\w+) \((\d+) minutes", "\n".join(c.source for c in notebook.cells), re.MULTILINE
        )
    )
    assert (set(minutes), sum(map(int, minutes.values()))) == (STEPS, 50)
    notebook.cells += list(answered(notebook.cells, worked))
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    replies = [cell.outputs[-1].data["text/plain"] for cell in notebook.cells if exercise_in(cell)]
    assert [reply.split(".")[0][:10] for reply in replies[:4]] == [f"Exercise {lesson.name[0]}"] * 4
    assert all("waits for your answer" in reply for reply in replies[:4]), replies
    assert [reply[:14] for reply in replies[4:]] == [f"✓ Exercise {each}" for each in worked], (
        replies
    )


def test_there_are_seven_lessons_and_every_exercise_has_a_worked_answer():
    assert len(LESSONS) == 7
    assert [number for each in LESSONS for number in answers(each)] == list(marking.exercises())


def game(name, **changes):
    return lambda: wb.game(name).variant(**changes)


SLIPS = {
    "1.1": lambda: 0.8,
    "1.2": lambda: lambda s, rules, a, b: abs(a.x - b.x) + abs(a.y - b.y) <= 2,
    "1.3": game("decoys", pieces=6),
    "2.1": lambda: lambda players, spies, team: (1 - spies / players) ** team,
    "2.2": lambda: lambda spies, team, sabotages: len(spies & team) == sabotages,
    "2.3": game("resistance", players=7),
    "3.1": lambda: 3.5,
    "3.2": lambda: lambda harm: harm / 6,
    "3.3": lambda: 12,
    "3.4": lambda: 0.5,
    "4.1": lambda: 40,
    "4.2": lambda: lambda rules, node: 2 if node.programs <= 20 else 0,
    "4.3": game("subversion", random_board=True),
    "5.1": lambda: lambda rise, turns: (1 - rise / 20) ** turns,
    "5.2": lambda: 3.5,
    "5.3": game("goblins", ferocity=10),
    "6.1": lambda: 1000,
    "6.2": lambda: 1,
    "6.3": game(ROOT / "notebooks" / "lessons" / "dig.py", head_start=3),
    "7.1": lambda: "load silk; guard search",
    "7.2": lambda: 0.5,
    "7.3": game(ROOT / "notebooks" / "lessons" / "border.py", profit=12),
    **dict.fromkeys(("1.4", "2.4", "5.4", "6.4", "7.4"), lambda: "a"),
    "4.4": lambda: "b",
}


@pytest.mark.parametrize("number", marking.exercises())
def test_a_likely_slip_is_caught_and_brings_a_hint(number):
    reply = check(number, SLIPS[number]())
    assert not reply
    assert re.search(r"not yet\. [A-Z0-9].*\nHint \d of", repr(reply))
    assert "Error" not in repr(reply)


ODD_ANSWERS = [
    None,
    "a third",
    "50%",
    [1],
    {"a": 1},
    2j,
    float("nan"),
    10**400,
    True,
    np.ones(3),
    print,
]
ODD_ANSWERS += [wb.game("tic-tac-toe"), lambda: 1, lambda *_: "yes", lambda *_: np.ones(2)]


@pytest.mark.parametrize("number", marking.exercises())
def test_an_answer_of_the_wrong_type_brings_a_hint_and_no_python_error(number):
    for answer in ODD_ANSWERS:
        reply = repr(check(number, answer))
        assert re.search(r"not yet\. .*\nHint \d of", reply), reply
        assert "Error" not in reply


def test_a_whole_number_may_come_out_of_a_calculation():
    assert check("4.1", 31.0)
    assert check("4.1", np.int64(31))


def test_an_answer_that_only_just_meets_its_aim_is_right():
    assert check("2.3", wb.game("resistance").variant(merlin=True))


def test_no_seed_fails_a_figure_that_lies_on_the_edge_of_its_aim(monkeypatch):
    """With random play, the first player wins tic-tac-toe in exactly 737 games of 1,260."""

    def may_meet(low):
        noughts = wb.game("tic-tac-toe")
        return exercise.measure(noughts, "random", 500, lambda r: r.win_rate(0), low).may_meet_aim

    for seed in range(20):
        monkeypatch.setattr(exercise, "SEED", seed)
        assert may_meet(737 / 1260)
        assert not may_meet(0.63)


def test_hints_grow_plainer_and_an_error_names_its_line(monkeypatch):
    monkeypatch.setattr(marking, "_hints_given", marking.Counter())
    assert [hint("3.2").text[:6] for _ in range(3)] == ["Hint 1", "Hint 2", "Hint 2"]
    assert re.search(
        r"ZeroDivisionError.*\n.*test_lessons.py", repr(check("3.2", lambda harm: harm / 0))
    )
    assert "<b>" not in check("3.1", "<b>")._repr_html_()


def test_a_prediction_is_set_beside_the_interval():
    measured = wb.Estimate(0.3, 0.25, 0.35, 300, is_share=True)
    assert "within" in reveal(33, measured).text
    assert "plain number" in reveal("60%", measured).text
    assert "too high" in reveal(60, measured).text
