import pytest
from playwright.sync_api import expect

import workbench as wb
from tests.games.resistance.tables import (
    BASE,
    EVERYTHING,
    mission,
    propose,
    rebels,
    spies,
    start,
    vote,
)
from tests.ui.driver import attributes, record, send, text
from workbench.bots.arena import Arena
from workbench.games.resistance.deduction import deduce
from workbench.games.resistance.panel import follow


@pytest.fixture
def play(monkeypatch):
    monkeypatch.setattr("workbench.ui.board.widget.Board._compile", lambda board: None)
    boards = []

    def open_board(*arguments, **options):
        boards.append(wb.play(*arguments, **options))
        return boards[-1].widget

    yield open_board
    for board in boards:
        board.close()


def test_on_one_screen_roles_and_votes_stay_behind_the_curtain(play):
    between_turns = []
    for ballot in ("approve", "reject"):
        surface = play(BASE, "human", seed=1)
        for _ in range(5):
            assert "You are" not in text(surface)
            send(surface, "lift")
            assert "You are" in text(surface)
            send(surface, "move", "ready")
        send(surface, "lift")
        for move in ("pick Alder", "pick Birch"):
            send(surface, "move", move)
        assert attributes(surface, "move") == ["approve", "reject"]
        pictures = record(surface)
        send(surface, "move", ballot)
        assert "Pass the screen" in pictures[-1]
        between_turns.append(pictures)
    assert between_turns[0] == between_turns[1]


def test_another_seats_view_is_offered_only_if_no_human_plays(play):
    surface = play(BASE, "logician", seed=1, overlays="deduction")
    send(surface, "pause")
    send(surface, "seen_as", "2")
    assert "Chance of being a spy, to Cedar" in text(surface)
    send(surface, "seat", "0 human")
    send(surface, "seen_as", "2")
    assert "Chance of being a spy, to Alder" in text(surface)
    assert "Cedar, you are" not in text(surface)


def test_the_panel_shows_what_an_event_changed():
    match = start()
    mission(match, spies(match)[:1])
    bars, sets, events = match.scene(rebels(match)[0], ["no-votes"]).panels
    assert sorted(row[1] for row in bars.rows) == ["0%", "100%", "33%", "33%", "33%"]
    assert (sets.title, len(sets.rows)) == ("Spy sets still possible: 3 of 10", 3)
    spy = match.game.seat_names[spies(match)[0]]
    assert events.rows[0][0].startswith(f"Mission 1: 1 sabotage. {spy} 50% → 100%")
    assert events.rows[0][0].endswith("3 ruled out.")


def test_the_panel_trusts_votes_and_proposals_less_than_the_bots_do():
    match = start()
    mission(match, spies(match)[:1])
    propose(match)
    vote(match, spies(match))
    s, rules, seat = match._state, BASE.rules, rebels(match)[0]
    exact = [0.0] * len(rules.plan.spy_sets)
    deduce(s, rules, seat, exact)
    without = follow(s, BASE.variant(deduce_from_votes=False).rules, seat)[1]
    blend = [plain**0.6 * full**0.4 for plain, full in zip(without, exact, strict=True)]
    assert exact != pytest.approx(without)
    assert follow(s, rules, seat)[1] == pytest.approx([each / sum(blend) for each in blend])


def test_the_table_offers_each_move_itself():
    whole = Arena(EVERYTHING, "logician", 1).replay(0)
    for match in map(whole.at, range(len(whole.history))):
        missing = set(match.moves()) - match.scene(match.player).moves()
        assert all(
            move.startswith("take '") for move in missing
        )  # the board makes buttons of these


def test_two_people_and_three_bots_play_a_mission_in_a_browser(notebook):
    notebook.create(
        "import workbench as wb, workbench.ui.board.session\n"
        "workbench.ui.board.session.BEAT_SECONDS = 0.01\n"
        "game = wb.game('resistance').variant(names=['<img src=x>', 'Bo'])\n"
        "seed = next(n for n in range(99) if wb.Match(game, n).player == 0)\n"
        "wb.play(game, ['human'] * 2 + ['trusting'] * 3, seed)"
    )
    board = notebook.run("wb.play")

    def turn(player, *moves):
        lift = board.get_by_role("button", name=f"I am {player}:")
        expect(lift).to_be_visible()
        expect(board).not_to_contain_text("You are")
        lift.click()
        for move in moves:
            board.get_by_role("button", name=move, exact=True).click()
            expect(board.get_by_role("button", name=move, exact=True)).to_have_count(0)

    turn("<img src=x>", "ready")
    turn("Bo", "ready")
    turn("<img src=x>", "pick Bo", "pick <img src=x>", "approve")
    turn("Bo", "approve")
    turn("<img src=x>", "play success")
    turn("Bo", "play success")
    expect(board).to_contain_text("Mission 1 succeeds: no sabotage.")
    board.get_by_role("button", name="Deduction", exact=True).click()
    expect(board).to_contain_text("Spy sets still possible")
    expect(board.locator("img")).to_have_count(0)
