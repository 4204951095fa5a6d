"""A map: nodes and connectors on hexes. Maps never change; an edit gives a new one."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count, product
from string import ascii_uppercase

from workbench import BadInput
from workbench.parts import hexes
from workbench.parts.files import shorten
from workbench.parts.hexes import Hex

MOST_NODES = 64
MOST_TILES = 2_000
MOST_PROGRAMS = 999
FEWEST_PLAYERS, MOST_PLAYERS = 2, 4
FARTHEST = 2_000
"""The largest coordinate, either way."""
LONGEST_NAME = 40
SEAT_NAMES = ("Blue", "Red", "Green", "Pink")
NEUTRAL = -1
_JOINERS = dict.fromkeys([0x200C, 0x200D])  # unseen, but needed by emoji and by Persian

Track = tuple[int, ...]
"""The edges that a track joins, in order."""
Tile = tuple[Track, ...]
"""A connector's tracks, in order."""


@dataclass(frozen=True)
class Site:
    """A node as a game begins."""

    name: str
    owner: int = NEUTRAL
    amount: int = 10
    """Its programs or, if it is neutral, its threshold."""
    target: bool = False
    """Whether the intruder of a hacking scene must take it."""


@dataclass(frozen=True, repr=False)
class HexMap:
    """A map within the limits. One that is still being drawn may not yet be playable."""

    name: str = "Untitled"
    players: int = FEWEST_PLAYERS
    nodes: Mapping[Hex, Site] = field(default_factory=dict)
    connectors: Mapping[Hex, Tile] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_name(self.name, "The map's name")
        check_number(self.players, "The number of players", FEWEST_PLAYERS, MOST_PLAYERS)
        check_size(list(self.nodes), self.hexes)
        named: dict[str, Hex] = {}
        for at, site in self.nodes.items():
            self._check_site(at, site)
            if (first := named.setdefault(site.name.casefold(), at)) != at:
                raise BadInput(f"The nodes at {first} and {at} are both called {site.name!r}.")

    def _check_site(self, at: Hex, site: Site) -> None:
        check_name(site.name, f"The name of the node at {at}")
        if at in self.connectors:
            raise BadInput(f"There are two tiles on the hex {at}.")
        if not NEUTRAL <= site.owner < self.players:
            owner = SEAT_NAMES[site.owner] if 0 <= site.owner < MOST_PLAYERS else site.owner
            raise BadInput(
                f"The node at {at} belongs to {owner}, but the map has {self.players} players."
            )
        what = "threshold" if site.owner == NEUTRAL else "programs"
        check_number(site.amount, f"The {what} of the node at {at}", 1, MOST_PROGRAMS)

    @property
    def hexes(self) -> list[Hex]:
        """Every hex that holds a tile, the nodes first."""
        return [*self.nodes, *self.connectors]

    def check_playable(self) -> None:
        owners = {site.owner for site in self.nodes.values()}
        for seat in range(self.players):
            if seat not in owners:
                raise BadInput(
                    f"{SEAT_NAMES[seat]}, player {seat + 1} of {self.players}, has no node."
                )

    def __repr__(self) -> str:
        size = f"{len(self.nodes)} nodes, {len(self.connectors)} connectors"
        return f"<Map {self.name!r} for {self.players} players: {size}>"


def check_size(nodes: list[Hex], tiles: list[Hex]) -> None:
    for what, found, most in (("nodes", nodes, MOST_NODES), ("tiles", tiles, MOST_TILES)):
        if len(found) > most:
            raise BadInput(
                f"A map holds up to {most:,} {what}; the one at {found[most]} is one too many."
            )
    for at in tiles:
        if max(abs(at[0]), abs(at[1])) > FARTHEST:
            raise BadInput(
                f"The hex {shorten(str(at))} is too far out: coordinates run to ±{FARTHEST:,}."
            )


def check_name(name: object, what: str) -> None:
    is_text = isinstance(name, str) and 0 < len(name) <= LONGEST_NAME
    if not (is_text and str(name).translate(_JOINERS).isprintable()):
        raise BadInput(
            f"{what} must be text of 1 to {LONGEST_NAME} printable characters, "
            f"not {shorten(repr(name))}."
        )


def check_number(number: object, what: str, low: int, high: int) -> None:
    if type(number) is not int or not low <= number <= high:
        raise BadInput(
            f"{what} must be a whole number from {low} to {high:,}, not {shorten(repr(number))}."
        )


def unused_names(taken: Iterable[str]) -> Iterator[str]:
    """A, B, ... Z, AA, AB and so on, less those that are taken."""
    used = {name.casefold() for name in taken}
    for length in count(1):
        for letters in product(ascii_uppercase, repeat=length):
            if "".join(letters).casefold() not in used:
                yield "".join(letters)


def tile_of(tracks: Iterable[Iterable[int]]) -> Tile:
    """Tracks in their one written order. Any with fewer than two edges is dropped."""
    ordered = (tuple(sorted(set(track))) for track in tracks)
    return tuple(sorted(track for track in ordered if len(track) > 1))


def with_edges(tile: Tile, change: Callable[[int], int]) -> Tile:
    return tile_of([change(edge) % 6 for edge in track] for track in tile)


def turned_tile(tile: Tile, sixths: int) -> Tile:
    return with_edges(tile, lambda edge: edge + sixths)


def track_through(tile: Tile, edge: int) -> Track:
    """The track that reaches an edge, which is empty if none does."""
    return next((track for track in tile if edge in track), ())


def track_name(track: Track) -> str:
    return "-".join(hexes.EDGE_NAMES[edge] for edge in track)


def _every_tile() -> tuple[Tile, ...]:
    groupings: list[list[Track]] = [[]]
    for edge in range(6):
        groupings = [
            [*groups[:place], (*joined, edge), *groups[place + 1 :]]
            for groups in groupings
            for place, joined in enumerate([*groups, ()])
        ]

    def simplest_first(tile: Tile) -> tuple[object, ...]:
        shape = min(turned_tile(tile, sixths) for sixths in range(6))
        return sum(map(len, tile)), len(tile), shape, tile

    return tuple(sorted(map(tile_of, groupings), key=simplest_first))


TILES = _every_tile()
"""All 202 connectors, after the empty hex. Exported tilesets rely on this order."""
TILE_NUMBERS = {tile: number for number, tile in enumerate(TILES)}
