"""The Goblin-Tribe Simulator's export, tables and studies: `from workbench import goblins`."""

from workbench.games.goblins.tables import copy_tables as copy_tables, load_tables as load_tables
from workbench.games.goblins.tools.site import site as site
from workbench.games.goblins.tools.studies import (
    by_assignment as by_assignment,
    by_throw as by_throw,
    causes as causes,
    population as population,
    survival as survival,
)
