"""Edits, the graph, and generated boards."""

import networkx as nx
import pytest
from hypothesis import given, strategies as st

import workbench as wb
from tests.games.subversion.table import BASE, BLUE, NEUTRAL, RED, drawn
from workbench.games.subversion import maps
from workbench.games.subversion.maps import HexMap, edits
from workbench.games.subversion.maps.document import SHIPPED
from workbench.games.subversion.maps.graph import survey

ENDS = {"A": ((0, 0), BLUE, 30), "B": ((6, 0), RED, 30)}
STRAIGHT = [(0, 0), (6, 0)]


def test_a_route_bends_forks_and_crosses():
    hexmap = drawn(ENDS, STRAIGHT, [(2, 0), (2, 2), (4, 2)], [(4, -1), (4, 1)])
    assert hexmap.connectors[2, 0] == ((0, 1, 3),)
    assert hexmap.connectors[2, 2] == ((0, 4),)
    assert hexmap.connectors[4, 0] == ((0, 3), (1, 4))
    assert edits.erase(hexmap, [(2, 1)]).connectors[2, 0] == ((0, 3),)


def test_a_route_carries_on_from_a_loose_end_without_a_stub():
    hexmap = drawn(ENDS, [(0, 0), (0, 2)], [(0, 2), (4, 2), (6, 0)])
    assert hexmap.connectors[0, 2] == ((0, 4),)
    assert survey(hexmap).faults == []


@given(st.tuples(st.integers(-9, 9), st.integers(-9, 9)), st.integers(0, 5))
def test_pasting_anywhere_at_any_angle_keeps_adjacency(offset, sixths):
    duel = maps.load("duel")
    piece = edits.shifted(edits.turned(edits.lifted(duel, duel.hexes), sixths, (1, 2)), offset)
    pasted = survey(edits.stamp(HexMap(), piece))
    assert pasted.faults == []
    assert [route[:3] for route in pasted.routes] == [route[:3] for route in survey(duel).routes]


def test_the_graph_has_nodes_forks_and_lengths():
    example = maps.map_graph(maps.load("example"))
    assert sorted(length for *_, length in example.edges(data="length")) == [10, 12]
    found = survey(drawn(ENDS | {"C": ((2, 3), NEUTRAL, 9)}, STRAIGHT, [(2, 0), (2, 3)]))
    assert sorted(kind for _, kind in found.graph.nodes(data="kind")) == ["fork", *["node"] * 3]
    assert [route[:3] for route in found.routes] == [
        (("A", "B"), 10, 5),
        (("A", "C"), 8, 4),
        (("B", "C"), 12, 6),
    ]
    assert found.reach == {"C": [4, 6]}
    assert found.chokes[0] == ("The fork at (2, 0)", ((2, 0),))


def test_faults_are_named_and_placed():
    hexmap = drawn(ENDS | {"C": ((0, 5), NEUTRAL, 9)}, STRAIGHT, [(2, 0), (2, 1)])
    assert survey(hexmap).faults == [
        ("Node C is unreachable for Blue, Red.", ((0, 5),)),
        ("Dead end at (2, 1), to the south-east.", ((2, 1),)),
    ]


@pytest.mark.parametrize("name", SHIPPED)
def test_shipped_maps_are_sound_and_most_games_end(name):
    assert survey(maps.load(name)).faults == []
    if name != "mainframe":
        assert wb.simulate(BASE.variant(map=name), "tactician", 100, 1).draw_rate().value < 0.5


@given(st.integers(0, 999_999), st.integers(2, 4), st.integers(1, 3), st.booleans())
def test_random_boards_are_connected_and_symmetric_if_asked(seed, players, rings, symmetric):
    board = maps.generate(seed, players, rings=rings, symmetric=symmetric)
    board.check_playable()
    graph = maps.map_graph(board)
    assert nx.is_connected(graph)
    assert survey(board).faults == []
    if symmetric:
        homes = [site.name for site in board.nodes.values() if site.owner != NEUTRAL]
        views = [nx.shortest_path_length(graph, home, weight="length") for home in homes]
        assert len({tuple(sorted(view.values())) for view in views}) == 1


def test_a_seed_gives_one_board_and_seeds_differ():
    boards = [maps.generate(seed, rings=2).connectors for seed in (1, 1, 2)]
    assert boards[0] == boards[1] != boards[2]
