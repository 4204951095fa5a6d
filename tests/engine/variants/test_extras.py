"""Endings, metrics, bots and paragraphs that a variant adds, and its fields on the board."""

import linecache
import math
import pickle

import pytest

import workbench as wb
from tests.toys import played

BASE = wb.game("tic-tac-toe")


def centre(s, rules):
    """Whoever holds the centre after five moves wins."""
    if s.length == 5 and s.cells[4] >= 0:
        s.win(s.cells[4])


def lowest(s, rules, moves, dice):
    return moves[0]


def holds_centre(s, rules):
    return s.cells[4] == 0 if s.cells[4] >= 0 else math.nan


VARIANT = BASE.variant(
    "extras",
    centre=wb.new_ending(centre),
    lowest=wb.new_bot(lowest),
    marks=wb.new_metric("Marks made.", "mark"),
    centred=wb.new_metric("Noughts hold the centre.", holds_centre, share=True),
    tops=wb.new_metric("Marks in the top row.", lambda s, rules, move: move.a < 3),
    manners=wb.new_paragraph("Manners", "No gloating."),
)


def test_the_additions_are_played_and_measured_compiled(recwarn):
    results = wb.simulate(VARIANT, "random", 200, progress=False)
    table = results.table
    assert (table.marks == table.moves).all()
    assert set(table[table.ending == "centre"].length) == {5}
    for index in range(20):
        cells = results.replay(index).view(None)["cells"]
        assert table.tops[index] == sum(cell >= 0 for cell in cells[:3])
        assert str(table.centred[index]) == {-1: "nan", 0: "1.0", 1: "0.0"}[cells[4]]
    assert results.mean("centred").is_share
    game = wb.simulate(VARIANT, "lowest", 1, progress=False).replay(0)
    assert (game.history[-1], game.ending, game.winners) == ("b2", "centre", (0,))
    assert wb.CompileWarning not in [each.category for each in recwarn]


def test_only_the_ending_is_a_rule():
    assert VARIANT.fingerprint == BASE.variant(centre=wb.new_ending(centre)).fingerprint
    assert VARIANT.fingerprint != BASE.fingerprint
    assert BASE.variant(manners=wb.new_paragraph("Manners", "No gloating.")) == BASE
    assert VARIANT.quick_bot == "random"


def test_its_source_and_its_pickle_build_it_again():
    names = {"wb": wb, "__name__": "__main__"}
    source = VARIANT.variant(seen=wb.state_field(0, help="Seen.")).python()
    assert "wb.state_field(0, help='Seen.')" in source
    assert pickle.loads(pickle.dumps(VARIANT)) == VARIANT
    with pytest.MonkeyPatch.context() as patch:
        lines = VARIANT.python().splitlines(keepends=True)
        patch.setitem(linecache.cache, "<cell>", (0, None, lines, "<cell>"))
        exec(compile(VARIANT.python(), "<cell>", "exec"), names)
        assert names["game"] == VARIANT


def test_an_ending_counts_for_the_side_that_it_names():
    base = wb.game("resistance")
    side = base.outcome[1].name
    game = base.variant(late=wb.new_ending(lambda s, rules: None, side=side))
    assert ["late" in each.endings for each in game.outcome] == [False, True]
    with pytest.raises(wb.BadInput, match="Unknown side"):
        base.variant(late=wb.new_ending(lambda s, rules: None, side="Nobody"))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"draw": wb.new_ending(centre)}, "already has a draw"),
        ({"search": wb.new_bot(lowest)}, "already has a search"),
        ({"line_loses": wb.new_metric("Lines.", "mark")}, "already has a line_loses"),
        ({"marks": wb.new_metric("Marks.", "marks")}, "Did you mean 'mark'"),
        ({"marks": wb.metric("Marks.")}, "wb.new_metric"),
    ],
)
def test_a_faulty_addition_is_refused(changes, message):
    with pytest.raises(wb.BadInput, match=message):
        BASE.variant(**changes)


def test_added_fields_show_on_the_board_to_those_who_may_see_them():
    @wb.move
    def plot(s):
        s.plans[s.player] = 7
        s.fog = True

    fields = {
        "fog": wb.state_field(False),
        "plans": wb.state_field(0, 2, secret=True, help="Plan."),
    }
    game = BASE.variant(**fields, plot=plot)

    def panels(game, seat):
        return {each.title: each.rows for each in played(game, "plot").scene(seat).panels}

    assert panels(game, 0) == {"fog": [["yes"]], "Plan": [["Noughts", "7"], ["Crosses", "?"]]}
    assert panels(game, 1)["Plan"] == [["Noughts", "?"], ["Crosses", "0"]]
    redrawn = game.variant(scene=lambda s, rules, view: wb.Scene(prompt=str(s.fog)))
    assert list(panels(redrawn, 0)) == ["Plan"]
