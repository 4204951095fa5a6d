"""Print and play."""

import html
import re

import pytest

import workbench as wb
from workbench.parts import sheets
from workbench.study.rulebook import rulebook_of

PAGE = tuple(side * sheets.PIXELS_PER_MM + 9 for side in (sheets.WIDTH, sheets.HEIGHT))


def printed(game, folder):
    return wb.print_and_play(game, folder / "game.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", wb.games())
def test_every_preset_prints_and_its_pictures_fit_the_page(name, tmp_path):
    base = wb.game(name)
    for game in (base, *map(base.preset, base.presets)):
        page = printed(game, tmp_path)
        sizes = re.findall(r'<svg [^>]* width="(\d+)" height="(\d+)"', page)
        assert sizes or game.cards
        assert all(int(w) <= PAGE[0] and int(h) <= PAGE[1] for w, h in sizes)
        assert not re.findall(r"\[\w+[:\]]", " ".join(rulebook_of(game).values()))
        assert ("<mark>" in page) == (game != base)
        assert all(rule.replace("_", " ") in page for rule in game.fields)


def prose(page):
    return html.unescape(re.sub("<del>.*?</del> |<[^>]*>", "", page.partition("</style>")[2]))


def makes_line(s, rules, column, row):
    """A disc in the top <row> wins, if [connect] discs have been played.

    This is for programmers.
    """
    return row == rules.rows - 1 and s.length >= rules.connect


@wb.move
def skip(s, rules):
    """Up to [skips] times a game, you may pass."""
    wb.require(s.skipped[s.player] < rules.skips)
    s.skipped[s.player] += 1
    s.player = 1 - s.player


def leftmost(s, rules, moves, dice):
    """Drops on the left."""
    return moves[0]


FOUR = wb.game("connect-four")
TOPPED = FOUR.variant("<b>topped", makes_line=makes_line, rows=5)
SKIPPING = TOPPED.variant(
    "skipping",
    connect=6,
    skips=wb.rule(2, "Passes for each player.", low=0, high=5),
    skipped=wb.state_field(0, 2, help="Passes made."),
    skip=skip,
    leftmost=wb.new_bot(leftmost),
    passes=wb.new_metric("Passes a game.", "skip"),
    manners=wb.new_paragraph("Play", "Knock when you pass."),
)


def test_a_variants_rules_are_stated_in_their_places_with_no_code(tmp_path):
    page = printed(SKIPPING, tmp_path)
    assert rulebook_of(SKIPPING) == {
        "Play": "Take turns to put a disc on the lowest free space of a column. A disc in the top "
        "<row> wins, if 6 discs have been played. Knock when you pass.",
        "New move: skip": "Up to 2 times a game, you may pass.",
    }
    assert all(text in prose(page) for text in rulebook_of(SKIPPING).values())
    assert "<td>rows</td><td><del>6</del> <mark>5</mark></td>" in page
    for absent in (
        "straight line of",
        "programmers",
        "return",
        "leftmost",
        "left.",
        "a game.<",
        "_",
    ):
        assert absent not in page.partition("</style>")[2].partition("<svg")[0]
    assert "<b>topped" not in printed(TOPPED, tmp_path)


def test_a_change_sheet_has_only_what_is_new_since_the_known_version(tmp_path):
    page = wb.change_sheet(SKIPPING, tmp_path / "new.html", since=TOPPED).read_text("utf-8")
    assert re.findall("<li>(.*?)</li>", page) == [
        "A new move “skip”: Up to 2 times a game, you may pass.",
        "Knock when you pass.",
        "Discs in a winning line: 6 (was 4).",
        "Passes for each player: 2.",
        "Keep track of: Passes made.",
    ]
    assert "if <del>4</del> <mark>6</mark> discs" in page
    assert "Take turns" not in page
    assert "To print again" not in page
    back = wb.change_sheet(FOUR, tmp_path / "new.html", since=TOPPED).read_text("utf-8")
    assert "The rule “makes line” is as usual again." in back
    assert "The grid and Discs." in back


def test_a_changed_rule_with_no_sentence_of_its_own_is_named_first(tmp_path):
    def makes_line(s, rules, column, row):
        """Whether the disc that has just landed here completes a line."""
        return row == 3

    def run_length(s, rules, column, row, across, up):
        """Lines run upwards only."""
        return 0

    game = FOUR.variant(makes_line=makes_line, run_length=run_length)
    with pytest.warns(UserWarning, match="no sentence for makes_line. Give"):
        page = prose(printed(game, tmp_path))
    assert "column. (The designer will explain “makes line”.) Lines run upwards only." in page


def test_a_game_with_no_rulebook_has_its_docstrings():
    @wb.move
    def stop(s):
        """Stop, and win."""
        s.win(s.player)

    game = wb.define("brief", state=wb.State, moves=[stop])
    assert rulebook_of(game) == {"Stop": "Stop, and win."}


def test_the_cards_follow_the_rules(tmp_path):
    page = printed(wb.game("resistance").variant(players=8, merlin=True), tmp_path)
    counts = [page.count(f">{name}</text>") for name in ("Merlin", "Rebel", "Spy", "Approve")]
    assert counts == [1, 4, 3, 8]


def test_the_command(command, tmp_path):
    assert command("print", "connect-four", "--set", "connect=5").code == 0
    assert "<mark>5</mark> wins" in next(tmp_path.glob("*.html")).read_text(encoding="utf-8")
    assert ".html or .pdf" in command("print", "decoys", "--out", "decoys.doc").err
