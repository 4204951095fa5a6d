import pytest

import workbench as wb
from tests.ui.driver import send, text
from workbench.bots.arena import Arena
from workbench.engine.drawing.svg import scene_html
from workbench.ui.lab.controls import RuleControl

DECOYS = wb.game("decoys")
OPENING = ["B is the Spy", "number 1", "U is the Spy", "number 3"]
TO_B4 = ["B to b2", "B to b3", "B to b4", "end turn", "end turn"]


def after(moves):
    match = wb.Match(DECOYS)
    for move in moves:
        match.play(move)
    return match


def panels(scene):
    return {panel.title: {row[0]: row[1] for row in panel.rows} for panel in scene.panels}


@pytest.mark.parametrize("preset", DECOYS.presets)
def test_the_scene_offers_exactly_the_legal_moves(preset):
    game = Arena(DECOYS.preset(preset).variant(max_turns=8), "hunter", 1).replay(0)
    for step in range(len(game.history)):
        match = game.at(step)
        assert match.scene(match.player, ["suspicion"]).moves() == set(match.moves())
        assert match.scene(1 - match.player).moves() == set()


def test_the_opponents_view_is_the_same_whatever_my_secrets():
    spy, decoy = after(OPENING + TO_B4), after(["A is the Spy", "number 2", *OPENING[2:], *TO_B4])
    for seat in (1, None):
        assert spy.scene(seat, ["suspicion"]) == decoy.scene(seat, ["suspicion"])
    assert spy.scene(0) != decoy.scene(0)


def test_a_rest_on_an_objective_draws_suspicion():
    before, rested = (
        panels(after(moves).scene(1, ["suspicion"]))["Suspicion of Blue"]
        for moves in (OPENING, OPENING + TO_B4)
    )
    assert set(before.values()) == {"33%"}
    # B: (3 + 3 steps) x (4 + 0.5 + 0.5) = 30, against 9 each for A and C.
    assert (rested["Spy is B"], rested["Number 1"]) == ("62%", "62%")


def test_the_end_screen_shows_both_sides_secrets_and_the_turn_of_each_capture():
    match = wb.Match(DECOYS.variant(max_turns=2))
    for move in [*OPENING, *TO_B4, "end turn", "end turn"]:
        assert "■ Orange's secrets" not in panels(match.scene(0))
        match.play(move)
    assert panels(match.scene(0)) == {
        "● Blue's secrets": {"Spy ★": "B", "Number": "1", "Captures": "1 of 3", "✓ b4": "turn 2"},
        "■ Orange's secrets": {"Spy ★": "U", "Number": "3", "Captures": "0 of 3"},
    }


def test_the_heat_map_gives_each_squares_share():
    heat = wb.simulate(DECOYS, "rusher", 1, progress=False).tallies["heat"] * 0
    heat[0, 1, 3], heat[1, 8, 0] = 3, 1
    (scene,) = DECOYS.charts({"heat": heat}, 1).values()
    assert "b4: 75.0%" in scene_html(scene)
    assert "i1: 25.0%" in scene_html(scene)


class Painter:
    """The layout editor, with the part of the lab that checks its drafts."""

    def __init__(self):
        self.editor = RuleControl(DECOYS, DECOYS.fields["layout"], self.change).editor
        self.widget = self.editor.widget
        self.change(DECOYS.rules.layout)

    def change(self, draft):
        try:
            self.rows, error = DECOYS.variant(layout=draft).rules.layout.splitlines(), ""
        except wb.BadInput as problem:
            self.rows, error = None, str(problem)
        self.editor.show(draft, error)


def test_a_faulty_draft_is_kept_and_can_be_painted_on():
    painter = Painter()
    send(painter.widget, "paint", [f"{x},1" for x in range(9)])
    assert "no way to the Exit" in text(painter.widget)
    send(painter.widget, "brush", ".")
    send(painter.widget, "paint", ["4,1"])
    assert painter.rows[7] == "# # # # . # # # #"
    assert "wb-error" not in painter.widget.html


def test_resizing_keeps_the_exit_on_its_side_and_can_be_undone():
    painter = Painter()
    send(painter.widget, "paint", ["9,8"])
    send(painter.widget, "width", "11")
    assert painter.rows[0] == ". . . . . . . . . . . E"
    send(painter.widget, "width", "5")
    assert painter.rows is None
    for _ in range(3):
        send(painter.widget, "file undo")
    assert painter.rows == DECOYS.rules.layout.splitlines()


def test_a_mistyped_grid_stays_in_its_box():
    painter = Painter()
    send(painter.widget, "type", ". . <x>")
    assert "line 1 has '<'" in text(painter.widget)
    assert ". . &lt;x&gt;</textarea>" in painter.widget.html
