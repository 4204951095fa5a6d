"""The preset `hex-hand`: each player holds hexes, to change the map with."""

import workbench as wb
from workbench.games.subversion.nodes import spare
from workbench.games.subversion.rules import Rules
from workbench.games.subversion.state import MOST_HEXES_PLAYED, NONE, State


@wb.move("draw a hex")
def draw_hex(s: State, rules: Rules, dice: wb.Dice) -> None:
    """Pay programs to draw a hex."""
    wb.require(can_pay(s, rules, rules.draw_cost) and len(s.hands[s.player]) < rules.hand_size)
    pay(s, rules, rules.draw_cost)
    deal_hex(s, rules, s.player, dice)


@wb.move
def play_hex(s: State, rules: Rules, place: int) -> wb.Script:
    """Pay programs to lay a hex from your hand, where and which way round you choose."""
    wb.require(can_pay(s, rules, rules.play_cost) and has_room_for_hex(s, rules))
    wb.require(place in range(len(s.hands[s.player])))
    pay(s, rules, rules.play_cost)
    s.hex_in_play = s.hands[s.player].pop(place)
    cells = [cell for cell in range(len(s.held)) if can_take_hex(s, rules, cell)]
    s.hex_place = yield wb.ask(s.player, cells, "place_hex")
    tile = yield wb.ask(s.player, turnings(rules, s.hex_in_play), "turn_hex")
    s.played_cells.append(s.hex_place)
    s.played_tiles.append(tile)
    s.hex_in_play, s.hex_place = 0, NONE


def can_pay(s: State, rules: Rules, cost: int) -> bool:
    has_hexes = rules.hex_hand and len(s.played_cells) < MOST_HEXES_PLAYED
    return has_hexes and spare(s.nodes[largest_node(s, rules)]) >= cost


def largest_node(s: State, rules: Rules) -> int:
    """The mover's node with the most programs, which pays for hexes."""
    return max(
        (number for number in range(rules.board.node_count) if s.is_mine(number)),
        key=lambda number: s.nodes[number].programs,
        default=NONE,
    )


def pay(s: State, rules: Rules, cost: int) -> None:
    s.nodes[largest_node(s, rules)].programs -= cost
    s.ledger.paid += cost


def deal_hex(s: State, rules: Rules, seat: int, dice: wb.Dice) -> None:
    s.hands[seat].append(rules.board.deck[dice.below(len(rules.board.deck))])


def can_take_hex(s: State, rules: Rules, cell: int) -> bool:
    """Never on a node or under a line."""
    return cell >= rules.board.node_count and s.held[cell] == 0


def has_room_for_hex(s: State, rules: Rules) -> bool:
    return any(can_take_hex(s, rules, cell) for cell in range(len(s.held) - 1, -1, -1))


def turnings(rules: Rules, tile: int) -> list[int]:
    tiles = [tile]
    while rules.board.turned[tiles[-1]] != tile:
        tiles.append(rules.board.turned[tiles[-1]])
    return tiles
