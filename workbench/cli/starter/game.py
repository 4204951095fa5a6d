"""My Game: roll to run, and stop before you stumble. Change anything, and it is yours."""

import workbench as wb
from workbench.parts import pictures, pools, tracks


class Rules(wb.Rules):
    """Each rule gets a control in the lab, and can be swept and tuned."""

    players: int = wb.rule(2, "Runners in the race.", low=2, high=4)
    finish: int = wb.rule(39, "The space that wins.", low=9, high=99)
    dice: int = wb.rule(2, "Dice in a roll. Any 1 is a stumble.", low=1, high=4)
    head_start: int = wb.rule(0, "Spaces that each seat starts ahead of the last.", low=0, high=8)


class State(wb.State):
    """Everything that changes during a game."""

    spaces: list[int] = wb.array(4)
    at_stake: int  # spaces run this turn, which a stumble loses
    faces: list[int] = wb.pile(4)


def setup(s: State, rules: Rules, dice: wb.Dice) -> None:
    for seat in range(rules.players):
        s.spaces[seat] = tracks.advance(0, seat * rules.head_start, rules.finish - 1)


@wb.move
def roll(s: State, rules: Rules, dice: wb.Dice) -> None:
    """Each kind of move is a function like this, listed in `moves` at the bottom."""
    pools.roll(s.faces, rules.dice, 6, dice)
    if stumbles(s, rules):
        wb.log("A stumble! {} spaces are lost.", s.at_stake)
        end_turn(s, rules)
        return
    s.at_stake += sum(s.faces)
    if s.spaces[s.player] + s.at_stake >= rules.finish:
        s.spaces[s.player], s.at_stake = rules.finish, 0
        s.win(s.player)


@wb.move
def stop(s: State, rules: Rules) -> None:
    wb.require(s.at_stake > 0)  # the move is offered only where this holds
    s.spaces[s.player] += s.at_stake
    end_turn(s, rules)


def stumbles(s: State, rules: Rules) -> bool:
    """A small named rule like this can be replaced from a notebook."""
    return 1 in s.faces


def end_turn(s: State, rules: Rules) -> None:
    s.at_stake = 0
    s.player = tracks.around(s.player, 1, rules.players)


def steady(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice) -> wb.Move:
    """A scripted bot: it stops, which is the last of its moves, once 18 spaces are at stake."""
    return moves[-1] if s.at_stake >= 18 else moves[0]


def scene(s: State, rules: Rules, view: wb.Viewpoint) -> wb.Scene:
    prompt = f"{s.at_stake} spaces are at stake. Roll, or stop and keep them." if view.moves else ""
    picture = wb.Scene(10, rules.finish // 10 + 2.4, prompt=prompt)
    marks = {s.spaces[s.player] + s.at_stake: "stop"} if s.at_stake else {}
    pictures.track(picture, 0, 0, rules.finish, s.spaces[: rules.players], marks=marks)
    pictures.dice(picture, 0, rules.finish // 10 + 1.8, s.faces)
    return picture


GAME = wb.define(
    "my-game",
    summary="Roll to run, and stop before you stumble.",
    rules=Rules,
    state=State,
    seats=lambda rules: rules.players,
    setup=setup,
    moves=[roll, stop],
    endings=("finish",),
    bots={"steady": steady},
    search=wb.Search(budget=100, guide="steady"),
    scene=scene,
)
