"""Any sequence of edit, open, undo, save and restart, on real screens, against a plain model."""

import base64
import os
import shutil
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path

import pytest
from hypothesis import settings, strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

import workbench as wb
from tests.ui.driver import send, text
from tests.ui.race import RACE
from workbench import herotable
from workbench.games.decoys.layout import STANDARD
from workbench.games.subversion import maps
from workbench.ui.kit import paths
from workbench.ui.kit.drafts import Draft

NAMES = st.sampled_from(["a", "b", "c"])


# Each screen's content is reduced to a number, which is START until it is edited.
START = 12


class LabScreen:
    suffix = ".toml"

    def __init__(self):
        self.screen = wb.lab(RACE)
        self.screen._repr_mimebundle_()
        self.surface, self.documents = self.screen._header, self.screen._documents

    def edit(self, number):
        self.screen._controls["goal"].entry.value = number

    def shown(self):
        assert self.screen._controls["goal"].entry.value == self.screen.game.rules.goal
        return self.screen.game.rules.goal

    @staticmethod
    def number(settings):
        return settings.values["goal"]


class BattleScreen:
    suffix = ".toml"

    def __init__(self):
        bands = [herotable.band("mob", side) for side in ("attacker", "defender")]
        self.screen = herotable.edit_battle(
            wb.game("herotable").variant(battle=herotable.battle(bands))
        )
        self.screen._repr_mimebundle_()
        self.surface, self.documents = self.screen._editor.widget, self.screen._editor._documents

    def edit(self, number):
        send(self.surface, "band 0 strength", number)

    def shown(self):
        return self.number(self.screen.game.rules.battle)

    @staticmethod
    def number(battle):
        return battle.bands[0].strength


class MapScreen:
    suffix = ".json"

    def __init__(self):
        self.screen = wb.edit_map(replace(maps.load("duel"), name=str(START)))
        self.surface, self.documents = self.screen._sheet, self.screen._documents

    def edit(self, number):
        send(self.surface, "title", str(number))

    def shown(self):
        return self.number(self.screen.map)

    @staticmethod
    def number(hexmap):
        return int(hexmap.name)


@dataclass(eq=False)
class Paper:
    """A document, as the model has it. `saved` is also what its file held when it was last seen."""

    content: int
    saved: int
    file: str | None = None
    history: list[int] = field(default_factory=list)
    is_stale: bool = False


class Sessions(RuleBasedStateMachine):
    screen_type = None

    def __init__(self):
        super().__init__()
        self.home, self.folder = Path.cwd(), tempfile.mkdtemp()
        os.chdir(self.folder)
        self.files, self.paper = {}, Paper(START, START)
        self.papers = [self.paper]
        self.ui = self.screen_type()

    def teardown(self):
        os.chdir(self.home)
        shutil.rmtree(self.folder)

    def do(self, action, value=None):
        assert "error" not in send(self.ui.surface, action, value)

    @rule(number=st.integers(11, 14))
    def edit(self, number):
        self.ui.edit(number)
        if number != self.paper.content:
            self.paper.history.append(self.paper.content)
            self.paper.content = number

    @rule()
    def undo(self):
        self.do("file undo")
        if self.paper.history:
            self.paper.content = self.paper.history.pop()

    @rule(name=NAMES)
    def open(self, name):
        if name not in self.files:
            assert name in send(self.ui.surface, "file open", name)["error"]
            return
        self.do("file open", name)
        known = [each for each in self.papers if each.file == name and not each.is_stale]
        self.paper = known[0] if known else Paper(self.files[name], self.files[name], name)
        self.papers += [self.paper] * (not known)

    @rule()
    def save(self):
        self.do("file save")
        if self.paper.file and not self.paper.is_stale:
            self.written(self.paper.file)

    @rule(name=NAMES, insist=st.booleans())
    def save_as(self, name, insist):
        self.do("file save as", name)
        is_own = self.paper.file == name and not self.paper.is_stale
        if name not in self.files or is_own:
            self.written(name)
        elif insist:
            self.do("file save as replace")
            self.written(name)

    def written(self, name):
        self.files[name] = self.paper.saved = self.paper.content
        for each in self.papers:
            each.is_stale |= each.file == name
        self.paper.file, self.paper.is_stale = name, False

    @rule()
    def restart(self):
        self.ui = self.screen_type()
        self.papers = [each for each in self.papers if each.content != each.saved]
        for each in self.papers:
            each.history = [each.saved]
        if self.paper not in self.papers:
            self.papers.append(paper := Paper(START, START))
            self.paper = paper

    @invariant()
    def the_screen_the_files_and_the_drafts_are_as_the_model_says(self):
        ui, paper, kind = self.ui, self.paper, self.ui.documents.kind
        assert ui.shown() == paper.content
        bar = getattr(ui.surface, "top", ui.surface.html)
        assert (">unsaved<" in bar) == (paper.content != paper.saved)
        assert f">{paper.file + ui.suffix if paper.file else 'Untitled'}</div></b>" in bar
        files = {path.stem: ui.number(kind.read(path)) for path in Path().glob(f"*{ui.suffix}")}
        assert files == self.files
        drafts = [Draft.model_validate_json(p.read_bytes()) for p in Path().glob(".drafts/*.json")]
        found = [(Path(d.file or "").stem, ui.number(kind.from_data(d.content))) for d in drafts]
        due = [
            (each.file or "", each.content) for each in self.papers if each.content != each.saved
        ]
        assert sorted(found) == sorted(due)


@pytest.fixture(autouse=True)
def quiet_screens(monkeypatch, tmp_path, own_drafts):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(paths, "DRAFTS", ".drafts")
    monkeypatch.setattr("workbench.ui.kit.document.GESTURE_SECONDS", -1)
    monkeypatch.setattr("workbench.ui.lab.measuring.Measurer.ask", lambda *_: None)
    monkeypatch.setattr("workbench.ui.board.widget.Board._compile", lambda *_: None)
    monkeypatch.setattr("workbench.games.subversion.tools.editor.Background.start", lambda *_: None)


@pytest.mark.parametrize("screen", [LabScreen, BattleScreen, MapScreen])
@pytest.mark.slow
def test_no_sequence_loses_work_or_writes_the_wrong_file(screen):
    machine = type(screen.__name__, (Sessions,), {"screen_type": screen})
    run_state_machine_as_test(machine, settings=settings(max_examples=25, stateful_step_count=25))


def test_a_file_that_something_else_changed_is_replaced_only_when_told():
    ui = LabScreen()
    send(ui.surface, "file save as", "mine")
    RACE.variant(goal=30).save("mine.toml")
    ui.edit(20)
    send(ui.surface, "file save")
    assert "changed by something else" in text(ui.surface)
    assert RACE.with_rules("mine.toml").rules.goal == 30
    send(ui.surface, "file save as replace")
    assert RACE.with_rules("mine.toml").rules.goal == 20


def test_two_screens_on_one_draft_each_keep_their_work():
    LabScreen().edit(20)
    one, other = LabScreen(), LabScreen()
    one.edit(21)
    other.edit(22)
    drafts = BattleScreen().documents.other_drafts(), one.documents.other_drafts()
    assert [[draft.content["values"]["goal"] for draft in each.values()] for each in drafts] == [
        [],
        [22],
    ]
    send(other.surface, "file save as", "other")
    assert [
        draft.content["values"]["goal"] for draft in other.documents.other_drafts().values()
    ] == [21]


def test_open_offers_only_files_of_its_kind_and_an_upload_is_unsaved_work():
    RACE.variant(goal=30).save("club/long.toml")
    wb.game("tic-tac-toe").save("other-game.toml")
    Path("pyproject.toml").write_text("[project]\nname = 'x'")
    ui = LabScreen()
    send(ui.surface, "file menu", "file open")
    assert [
        name for name in ("club/long", "other-game", "pyproject") if name in ui.surface.html
    ] == ["club/long"]
    send(ui.surface, "file open upload", [["typed.toml", base64.b64encode(b"goal = 7").decode()]])
    assert LabScreen().shown() == ui.shown() == 7
    refused = send(
        ui.surface, "file open upload", [["bad.toml", base64.b64encode(b"gaol = 7").decode()]]
    )
    assert refused["error"].startswith("bad.toml: Unknown rule")


def test_in_the_app_nobody_replaces_a_file_of_another_kind_or_reads_anothers_work(monkeypatch):
    folder = Path.cwd()

    def visit(name):
        (folder / name).mkdir()
        monkeypatch.chdir(folder / name)
        monkeypatch.setattr(paths, "_visit", paths._Visit(folder, name, folder / name))
        return LabScreen()

    ada = visit("ada")
    send(ada.surface, "file save as", "hers")
    ada.edit(20)
    ui = visit("ben")
    assert (ui.shown(), ui.documents.other_drafts()) == (START, {})
    for hers in (next(folder.glob(".drafts/ada/*.json")), next(folder.glob("ada/hers.*"))):
        assert "stay in" in send(ui.surface, "file open", str(hers))["error"]
    Path("marks.toml").write_text("ada = 7")
    send(ui.surface, "file save as", "marks")
    assert "Choose another name" in send(ui.surface, "file save as replace")["error"]
    assert Path("marks.toml").read_text() == "ada = 7"


def test_a_painted_layout_outlives_a_preset_a_restart_and_has_a_file_of_its_own():
    def open_lab():
        lab = wb.lab(wb.game("decoys"), "rusher")
        lab._repr_mimebundle_()
        return lab, lab._controls["layout"].editor.widget

    lab, painter = open_lab()
    send(painter, "paint", ["4,4"])
    painted = lab.game.rules.layout
    send(painter, "file save as", "walls")
    assert wb.game("decoys").with_map("walls.txt").rules.layout == painted != STANDARD
    send(lab._header, "preset", "fast")
    assert (lab.game.rules.layout, lab.game.rules.move_points) == (painted, 6)
    lab, painter = open_lab()
    assert (lab.game.rules.layout, lab.game.rules.move_points) == (painted, 6)
    assert "walls.txt" in text(painter)
    assert "Undo brings back yours" in send(lab._header, "preset", "opposite-sides")["remark"]
    assert "walls.txt" not in text(painter)
    send(lab._header, "file undo")
    assert lab.game.rules.layout == painted
    assert "walls.txt" in text(painter)


def test_a_roster_is_saved_as_the_roster_that_was_opened():
    ui = BattleScreen()
    for name in ("party.csv", "party.toml"):
        herotable.save_roster([herotable.band("mob")], name)
        send(ui.surface, "file open", name)
        ui.edit(20)
        send(ui.surface, "file save")
        assert [band.strength for band in herotable.load_roster(name)] == [20]
        assert "workbench-roster" in Path(name).read_text()
