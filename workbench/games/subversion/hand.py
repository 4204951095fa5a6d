"""The hand of hexes. Playing one is three small moves: which hex, where, and which way round."""

import workbench as wb
from workbench.games.subversion.nodes import spare
from workbench.games.subversion.rules import Rules
from workbench.games.subversion.state import MOST_HEXES_PLAYED, NONE, Kind, State


def largest_node(s: State, rules: Rules) -> int:
    """The mover's node with the most programs, which pays for hexes."""
    return max(
        (number for number in range(rules.board.node_count) if s.nodes[number].owner == s.player),
        key=lambda number: s.nodes[number].programs,
        default=NONE,
    )


def pay(s: State, rules: Rules, cost: int) -> None:
    s.nodes[largest_node(s, rules)].programs -= cost
    s.ledger.paid += cost


def draw_hex(s: State, rules: Rules, seat: int, dice: wb.Dice) -> None:
    s.hands[seat].append(rules.board.deck[dice.below(len(rules.board.deck))])


def can_take_hex(s: State, rules: Rules, cell: int) -> bool:
    """Never on a node or under a line."""
    return cell >= rules.board.node_count and s.held[cell] == 0


def offer_hand(s: State, rules: Rules, moves: wb.Moves) -> None:
    hand, funds = s.hands[s.player], spare(s.nodes[largest_node(s, rules)])
    if len(s.played_cells) == MOST_HEXES_PLAYED:
        return
    if len(hand) < rules.hand_size and funds >= rules.draw_cost:
        moves.add(Kind.DRAW_HEX)
    if funds >= rules.play_cost and has_room_for_hex(s, rules):
        for place in range(len(hand)):
            moves.add(Kind.PLAY_HEX, place)


def has_room_for_hex(s: State, rules: Rules) -> bool:
    return any(can_take_hex(s, rules, cell) for cell in range(len(s.held) - 1, -1, -1))


def offer_placing(s: State, rules: Rules, moves: wb.Moves) -> None:
    if s.hex_place == NONE:
        for cell in range(len(s.held)):
            if can_take_hex(s, rules, cell):
                moves.add(Kind.PLACE_HEX, cell)
        return
    tile = int(s.hex_in_play)
    for _ in range(6):
        moves.add(Kind.TURN_HEX, tile)
        tile = rules.board.turned[tile]
        if tile == s.hex_in_play:
            break


def lay_hex(s: State, tile: int) -> None:
    s.played_cells.append(s.hex_place)
    s.played_tiles.append(tile)
    s.hex_in_play, s.hex_place = 0, NONE
