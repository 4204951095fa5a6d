"""What holds after every move. `wb.check` tests it."""

import workbench as wb
from workbench.games.subversion.maps.model import NEUTRAL
from workbench.games.subversion.play import starting_bonus
from workbench.games.subversion.rules import Rules
from workbench.games.subversion.state import Phase, State


def invariants(s: State, rules: Rules) -> None:
    nodes, lines = s.nodes[: rules.board.node_count], s.lines
    at_start = sum(site.amount for site in rules.hexmap.nodes.values() if site.owner != NEUTRAL)
    at_start += sum(starting_bonus(rules, seat) for seat in range(rules.board.players))
    gained = s.ledger.generated + s.ledger.claimed
    lost = s.ledger.destroyed + s.ledger.spent + s.ledger.vanished + s.ledger.paid
    now = sum(node.programs for node in nodes) + sum(line.near + line.far for line in lines)
    assert now == at_start + gained - lost, "programs came or went outside the ledger"
    assert all(min(node.programs, node.points) >= 0 for node in nodes), (
        "a node has less than nothing"
    )

    edges_held = sum(map(wb.count_bits, s.held))
    tiles = sum(line.span for line in lines) // rules.tile_length
    assert edges_held == 2 * tiles, "a track holds two lines, or is held by none"
    claims: list[set[int]] = [set() for _ in nodes]
    for line in lines:
        assert 0 <= line.near <= line.near + line.far <= line.span, "a line overflows"
        if line.phase in (Phase.ESTABLISHED, Phase.PUSHING, Phase.OPPOSED):
            assert line.near + line.far == line.span, "a line between two nodes has a gap"
        if line.is_contested():
            assert nodes[line.source].owner != nodes[line.target].owner, "friends are opposed"
        if line.phase != Phase.GONE:
            claims[line.source].add(line.source_edge)
        if line.is_contested() or line.leaving:
            claims[line.target].add(line.target_edge)
    for node, claimed in zip(nodes, claims, strict=True):
        assert node.edges_in_use <= claimed, "a connection is in use with no line"
