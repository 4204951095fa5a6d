"""Lanterns: put out one or two in turn. Whoever puts out the last one wins."""

import workbench as wb


class Rules(wb.Rules):
    row: list[str] = wb.rule(["red", "gold", "blue", "green"], "The lanterns' colours.")


class State(wb.State):
    lit: int


def setup(s, rules, dice):
    s.lit = 4


def legal_moves(s, rules, moves):
    for count in range(1, min(2, s.lit) + 1):
        moves.add(0, count)


def apply(s, rules, move, dice):
    s.lit -= move.a
    if s.lit == 0:
        s.win(s.player)
    s.player = 1 - s.player


def move_name(s, rules, move):
    return f"put out {move.a}"


GAME = wb.define(
    "lanterns",
    rules=Rules,
    state=State,
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    move_name=move_name,
    editors={"row": "lanterns.tools:RowEditor"},
    pages={"Colours": "lanterns.tools:colours"},
    reports={"Save the story": "lanterns.tools:STORY"},
    log_format="lanterns.tools:Logs",
    lesson="lanterns.tools:LESSON",
)
