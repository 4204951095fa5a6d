"""What scripts cost: python benchmarks/language.py

Needs the `bench` extra. Random games on one thread, in processor time: games that are written
twice, with numbered moves and with named ones; and one deal of Hearts beside OpenSpiel's C++.
Then what memory is worth in Go Fish.
"""

import time

import pyspiel
from timing import moves_a_second

import workbench as wb
from workbench.bots.arena import Arena
from workbench.games import connect_four, tic_tac_toe
from workbench.games.connect_four import makes_line
from workbench.games.tic_tac_toe import EMPTY, has_line


def empty_cells(s, rules, moves):
    for cell in range(9):
        if s.cells[cell] == EMPTY:
            moves.add(0, cell)


def mark_cell(s, rules, move, dice):
    s.cells[move.a] = s.player
    if has_line(s, s.player):
        s.win(1 - s.player if rules.line_loses else s.player)
    elif EMPTY not in s.cells:
        s.end()
    s.player = 1 - s.player


def open_columns(s, rules, moves):
    for column in range(rules.columns):
        if s.heights[column] < rules.rows:
            moves.add(0, column)


def drop_disc(s, rules, move, dice):
    column, row = move.a, s.heights[move.a]
    s.grid[column][row] = s.player
    s.heights[column] += 1
    if makes_line(s, rules, column, row):
        s.win(s.player)
    elif s.length == rules.columns * rules.rows:
        s.end()
    s.player = 1 - s.player


def drop_discs(s, rules, dice):
    for _ in range(rules.columns * rules.rows):
        column = yield wb.ask(
            s.player, [each for each in range(rules.columns) if s.heights[each] < rules.rows]
        )
        row = s.heights[column]
        s.grid[column][row] = s.player
        s.heights[column] += 1
        if makes_line(s, rules, column, row):
            s.win(s.player)
            return
        s.player = 1 - s.player
    s.end()


def as_a_users(module):
    """From its file, so that it has the checks of arithmetic that the code above has."""
    return wb.game(module.__file__)


def best(measure):
    return max(measure() for _ in range(3))


def deals_a_second():
    game, began = wb.game("hearts").variant(deals=1), time.thread_time()
    return Arena(game, "random", 1).play(0, 30_000).count / (time.thread_time() - began)


def open_spiels_deals_a_second():
    """Each game is one call: its loop, its deal and its random bots are all C++."""
    game, count = pyspiel.load_game("hearts"), 5_000
    bots, began = (
        [pyspiel.make_uniform_random_bot(seat, 1) for seat in range(4)],
        time.thread_time(),
    )
    for seed in range(count):
        state = game.new_initial_state()
        state.apply_action(1)  # to pass left
        pyspiel.evaluate_bots(state, bots, seed)
    return count / (time.thread_time() - began)


def main():
    for module, legal_moves, apply, named in (
        (tic_tac_toe, empty_cells, mark_cell, None),
        (connect_four, open_columns, drop_disc, None),
        (connect_four, open_columns, drop_disc, drop_discs),
    ):
        same = {"rules": module.Rules, "state": module.State}
        low_level = {
            "setup": lambda s, rules, dice: None,
            "legal_moves": legal_moves,
            "apply": apply,
        }
        numbered = wb.define("old", kinds=["move"], **low_level, **same)
        scripted = wb.define("new", play=named, **same) if named else as_a_users(module)
        old, new = (
            best(lambda game=game: moves_a_second(game, "random", compiled=True, at_least=0.3))
            for game in (numbered, scripted)
        )
        form = "wb.ask" if named else "@wb.move"
        print(f"{module.GAME.name}, with {form}: {new / old:.2f} times the speed")
    ours, theirs = best(deals_a_second), best(open_spiels_deals_a_second)
    print(f"hearts: {ours:,.0f} deals a second, OpenSpiel {theirs:,.0f}: {ours / theirs:.1f} times")
    fish = wb.simulate(wb.game("go-fish"), ["remembers", "random", "random"], 2000, progress=False)
    blank = wb.simulate(wb.game("go-fish"), "random", 2000, progress=False)
    print(f"go-fish: seat 0 wins {fish.win_rate(0)} by memory, and {blank.win_rate(0)} without")


if __name__ == "__main__":
    main()
