"""The tables by which the humanlike bot plays. habits.json holds those fitted to real games."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import workbench as wb

OUTLOOKS = 3  # a rebel in the dark, Merlin, a spy
TABLE_SIZES = 6
PLACES = 3  # off the team, on it, leading it
STAGES = 4  # the first mission, a later one, the last chance but one, the last chance
OPINIONS = 4  # of a team, from worst to best
SUSPICIONS = 6  # of a player, from least to most

VOTE_CASES = OUTLOOKS * TABLE_SIZES * PLACES * STAGES * OPINIONS
CANDIDATE_KINDS = 1 + SUSPICIONS * 2 * 2  # oneself; or by suspicion, known side and last team
PICK_CASES = OUTLOOKS * CANDIDATE_KINDS
CARD_CASES = TABLE_SIZES * 5 * 3 * 2  # by mission, spies aboard, and whether it can end the game


class Habits(wb.Record):
    approve: list[float] = wb.array(VOTE_CASES)  # chances
    pick: list[float] = wb.array(PICK_CASES)  # weights
    sabotage: list[float] = wb.array(CARD_CASES)  # chances
    best_guess: list[float] = wb.array(TABLE_SIZES)  # that an Assassin goes by the evidence


def _by_size(tables: Mapping[str, Sequence[float]]) -> dict[str, list[float]]:
    """One chance of a best guess stands for every size of table."""
    return {
        name: list(values) * (TABLE_SIZES if (name, len(values)) == ("best_guess", 1) else 1)
        for name, values in tables.items()
    }


def check_habits(tables: Mapping[str, Sequence[float]]) -> None:
    blank = vars(Habits())
    for name, values in _by_size(tables).items():
        if name not in blank:
            raise ValueError(f"there is no table {name!r}; the tables are {', '.join(blank)}")
        if len(values) != len(blank[name]) or not all(0 <= value <= 1 for value in values):
            raise ValueError(f"{name} must be {len(blank[name])} numbers from 0 to 1")
    if 0 in tables.get("pick", ()):
        raise ValueError("every weight in pick must be above 0")


@cache
def _fitted() -> dict[str, list[float]]:
    document = json.loads(Path(__file__).with_name("habits.json").read_text(encoding="utf-8"))
    tables: dict[str, list[float]] = document["habits"]
    return tables


def build_habits(tables: Mapping[str, Sequence[float]]) -> Habits:
    return Habits(**_by_size({**_fitted(), **tables}))
