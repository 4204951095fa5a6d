import pytest
from hypothesis import given, strategies as st

from workbench.parts import hexes

HEXES = st.tuples(st.integers(-40, 40), st.integers(-40, 40))


@given(HEXES, HEXES)
def test_a_line_is_a_shortest_walk(start, end):
    line = hexes.line(start, end)
    assert (line[0], line[-1], len(line)) == (start, end, hexes.distance(start, end) + 1)
    assert all(hexes.distance(line[n], line[n + 1]) == 1 for n in range(len(line) - 1))


@given(HEXES, st.integers(0, 5), st.integers(-6, 6))
def test_edges_turn_and_mirror_with_their_hexes(at, edge, sixths):
    beside = hexes.neighbour(at, edge)
    turned = hexes.turned(at, sixths), hexes.turned(beside, sixths)
    assert hexes.edge_towards(*turned) == (edge + sixths) % 6
    assert hexes.edge_towards(hexes.mirrored(at), hexes.mirrored(beside)) == (3 - edge) % 6


@pytest.mark.parametrize(
    ("axis", "stagger", "around"),
    [
        ("y", "odd", [(3, 2), (2, 3), (1, 3), (1, 2), (1, 1), (2, 1)]),
        ("y", "even", [(3, 2), (3, 3), (2, 3), (1, 2), (2, 1), (3, 1)]),
        ("x", "odd", [(3, 2), (2, 3), (1, 2), (1, 1), (2, 1), (3, 1)]),
        ("x", "even", [(3, 3), (2, 3), (1, 3), (1, 2), (2, 1), (3, 2)]),
    ],
)
@pytest.mark.parametrize("shift", [0, -6])
def test_known_neighbours_in_the_four_staggered_layouts(axis, stagger, around, shift):
    at = hexes.from_offset(2 + shift, 2 + shift, axis, stagger)
    found = [hexes.to_offset(hexes.neighbour(at, edge), axis, stagger) for edge in range(6)]
    assert found == [(column + shift, row + shift) for column, row in around]
