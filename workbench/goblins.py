"""The Goblin-Tribe Simulator's export, tables and studies: `from workbench import goblins`."""

from workbench.games.goblins.tables import copy_tables, load_tables
from workbench.games.goblins.tools.site import site
from workbench.games.goblins.tools.studies import (
    by_assignment,
    by_throw,
    causes,
    population,
    survival,
)

__all__ = [
    "by_assignment",
    "by_throw",
    "causes",
    "copy_tables",
    "load_tables",
    "population",
    "site",
    "survival",
]
