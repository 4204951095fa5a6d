"""The map editor's state and editing commands, apart from any widget."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from workbench import BadInput
from workbench.games.subversion.maps import edits
from workbench.games.subversion.maps.edits import Piece
from workbench.games.subversion.maps.model import HexMap, Site
from workbench.parts import hexes
from workbench.parts.hexes import Hex
from workbench.ui.kit.document import Documents


class Desk:
    """The map, selection, clipboard and tool. A refused edit raises and changes nothing."""

    def __init__(self, documents: Documents[HexMap]) -> None:
        self.documents = documents
        self.selection: set[Hex] = set()
        self.clipboard: Piece = {}
        self.tool = "route"
        self.symmetry_name = "none"
        self.brush = Site("")

    @property
    def map(self) -> HexMap:
        return self.documents.content

    @property
    def symmetry(self) -> edits.Symmetry:
        return edits.SYMMETRIES[self.symmetry_name]

    @property
    def inspected(self) -> Hex | None:
        """The selected node, if one node alone is selected."""
        chosen = list(self.selection)
        return chosen[0] if len(chosen) == 1 and chosen[0] in self.map.nodes else None

    def change(self, hexmap: HexMap, selection: Iterable[Hex] = ()) -> None:
        self.documents.edit(hexmap)
        self.select(selection)

    def select(self, chosen: Iterable[Hex]) -> None:
        self.selection = set(chosen) & set(self.map.hexes)

    def lay_route(self, stops: Sequence[Hex]) -> None:
        self.change(edits.lay_route(self.map, stops, self.symmetry))

    def place_node(self, at: Hex) -> None:
        site = replace(self.brush, name=self.map.nodes[at].name if at in self.map.nodes else "")
        self.change(edits.stamp(self.map, {at: site}, self.symmetry))

    def set_node(self, **fields: Any) -> None:
        """Change the selected node or, with none, the nodes to come."""
        if fields.get("owner", 0) >= self.map.players:
            raise BadInput(f"The map has {self.map.players} players. Choose more players first.")
        if (at := self.inspected) is None:
            self.brush = replace(self.brush, **fields)
            return
        site = replace(self.map.nodes[at], **fields)
        changed = replace(self.map, nodes={**self.map.nodes, at: site})
        twins = [image for image in self.symmetry if image.hex(at) in changed.nodes]
        self.change(edits.stamp(changed, {at: site}, twins), self.selection)

    def set_players(self, players: int) -> None:
        self.change(replace(self.map, players=players), self.selection)
        self.brush = replace(self.brush, owner=min(self.brush.owner, players - 1))

    def erase(self, chosen: Iterable[Hex]) -> None:
        self.change(edits.erase(self.map, chosen, self.symmetry))

    def move(self, by: Hex) -> None:
        self._rearrange(self.selection, lambda piece: edits.shifted(piece, by))

    def rotate(self, sixths: int, pointed_at: Hex | None) -> None:
        """Turn the selection about its middle or, with none, the tile under the pointer."""
        chosen = self.selection or ([pointed_at] if pointed_at else [])
        if piece := edits.lifted(self.map, sorted(chosen)):
            about = edits.middle(piece)
            self._rearrange(set(piece), lambda part: edits.turned(part, sixths, about))

    def _rearrange(self, chosen: set[Hex], change: Callable[[Piece], Piece]) -> None:
        selection = change(edits.lifted(self.map, self.selection))
        self.change(edits.rearrange(self.map, chosen, change, self.symmetry), selection)

    def copy(self) -> None:
        if piece := edits.lifted(self.map, [at for at in self.map.hexes if at in self.selection]):
            self.clipboard = edits.shifted(piece, hexes.subtract(hexes.ORIGIN, edits.middle(piece)))

    def paste(self, at: Hex) -> None:
        piece = edits.shifted(self.clipboard, at)
        self.change(edits.stamp(self.map, piece, self.symmetry), piece)
        self.tool = "select"
