"""People's figures beside those of bots that sit at the same tables."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

import workbench as wb
from workbench.bots.arena import Arena
from workbench.games.resistance.game import GAME
from workbench.games.resistance.tools.referee import Played, Setup
from workbench.study.estimate import estimate_mean
from workbench.study.stats.digits import decimals_for

FIGURES = {
    "rebels_win": "Rebels win",
    "approved": "Teams approved",
    "early_sabotage": "Spies sabotage mission 1",
    "first_sabotage": "Mission of first sabotage",
    "merlin_found": "Merlin found",
}
COMMONEST_CASTS = 6


def _cast(setup: Setup) -> str:
    return ", ".join(role.title() for role in setup.roles) or "No special roles"


def people_table(games: Sequence[Played]) -> pd.DataFrame:
    rows = [(g.setup.players, _cast(g.setup), g.ending, *g.figures) for g in games]
    table = pd.DataFrame(rows, columns=["players", "roles", "ending", *GAME.metrics])
    return table.rename_axis("game")


def bots_table(
    games: Sequence[Played], bots: str, repeats: int, seed: int, **changes: Any
) -> pd.DataFrame:
    """Bots play each game's table size and roles `repeats` times."""
    parts, first = [], 0
    for setup, count in sorted(Counter(game.setup for game in games).items()):
        game = setup.applied_to(wb.game("resistance"), **changes)
        batch = Arena(game, bots, seed).play(first, count * repeats)
        parts.append(pd.DataFrame(batch.metrics).assign(players=setup.players, roles=_cast(setup)))
        first += batch.count
    return pd.concat(parts, ignore_index=True)


def side_by_side(people: pd.DataFrame, bots: pd.DataFrame) -> pd.DataFrame:
    rows = {}
    for figure, title in FIGURES.items():
        share = figure in GAME.shares
        for label, *both in _groups(people, bots, by_roles=figure == "rebels_win"):
            theirs, ours = (
                estimate_mean(table[figure].to_numpy(), title, is_share=share) for table in both
            )
            if theirs.games:
                gap = (ours.value - theirs.value) * (100 if share else 1)
                gap = round(gap, decimals_for(gap, [0], 1 if share else 2))
                rows[title, label] = theirs.games, theirs, ours, gap
    index = pd.MultiIndex.from_tuples(rows, names=["figure", "tables"])
    return pd.DataFrame(list(rows.values()), index, ["games", "people", "bots", "gap"])


def _groups(
    people: pd.DataFrame, bots: pd.DataFrame, *, by_roles: bool
) -> Iterator[tuple[str, pd.DataFrame, pd.DataFrame]]:
    yield "All", people, bots
    for players in sorted(set(people.players)):
        yield f"{players} players", people[people.players == players], bots[bots.players == players]
    for cast, _ in Counter(people.roles).most_common(COMMONEST_CASTS * by_roles):
        yield cast, people[people.roles == cast], bots[bots.roles == cast]
