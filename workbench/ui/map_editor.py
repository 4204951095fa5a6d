"""`wb.edit_map`: opens the page that a game calls "Map editor"."""

from typing import Any

from workbench.engine import registry
from workbench.engine.errors import BadInput
from workbench.engine.game import Game

PAGE = "Map editor"


def edit_map(source: Any = None) -> Any:
    """An editor for maps, in which bots try the map after every change.

    Args:
        source: A game, whose map is drawn on and whose rules the bots play by. Or, for the shipped
            game that has a map editor: a map, its name, or its file (our JSON, or Tiled's TMX or
            JSON). A .json file that does not exist yet begins as a blank map.
    """
    games = (registry.by_name(name) for name in registry.shipped())
    game = source if isinstance(source, Game) else next(g for g in games if PAGE in g.pages)
    if PAGE not in game.pages:
        raise BadInput(f"{game.title} has no map editor of its own. Use wb.lab for it.")
    return game.tool("pages", PAGE)(source)
