"""What a player may type in place of chance and choices: a throw, its uses, a lair and plans."""

import re
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

from workbench import BadInput
from workbench.games.goblins.terms import (
    CLASSES,
    DICE,
    FEATURES,
    PHASES,
    PLANS,
    SIDE_FACES,
    SITES,
    Feature,
    Role,
    corner_points,
    fits,
    has_opposition,
    plan_name,
    site_name,
    word,
)
from workbench.parts.files import shorten, unknown

Lair = dict[str, dict[str, int]]
PLAN_NAMES = [plan_name(plan) for plan in range(PLANS)]
ROLE_NAMES = [word(role) for role in Role]
FEATURE_NAMES = [word(feature) for feature in Feature]
SITE_NAMES = [site_name(site) for site in range(SITES)]


def _parts(given: Any) -> list[str]:
    if isinstance(given, str):
        return re.findall(r"[^\s,;/\[\]()]+", given.lower())
    listed = given if hasattr(given, "__iter__") and not isinstance(given, Mapping) else [given]
    return [str(part).strip().lower() for part in listed]


def _known(given: object, what: str, choices: Sequence[str], place: str) -> str:
    tidy = " ".join(str(given).lower().replace("_", " ").split())
    for choice in choices:
        if choice.lower() == tidy:
            return choice
    raise BadInput(f"{place}: {unknown(what, given, choices)}")


def four_numbers(given: Any, what: str, low: int, high: int) -> tuple[int, ...]:
    parts = _parts(given)
    if len(parts) not in (0, DICE):
        raise BadInput(f"{what} four dice, and {shorten(repr(given))} has {len(parts)}")
    for number, part in enumerate(parts, 1):
        if not (part.isdecimal() and len(part) < 3 and low <= int(part) <= high):
            raise BadInput(f"die {number} has {shorten(part)}, and must have {low} to {high}")
    return tuple(map(int, parts))


def roles(given: Any) -> tuple[str, ...]:
    parts = _parts(given)
    if len(parts) not in (0, DICE):
        raise BadInput(f"it names a use for each of four dice, not for {len(parts)}")
    named = [_known(part, "use", ROLE_NAMES, f"die {n}") for n, part in enumerate(parts, 1)]
    numbers = [ROLE_NAMES.index(name) for name in named]
    toughs = [role for role in numbers if role < CLASSES or role == Role.LEVEL]
    if named and (len(toughs) != 2 or len(set(numbers) - set(toughs)) != 2):
        raise BadInput("two dice go to Toughs, and two to different ones of the three skills")
    if named and toughs[0] == Role.LEVEL:
        raise BadInput(f"die {numbers.index(Role.LEVEL) + 1}: 'level' must come after a class")
    return tuple(named)


def plans(given: Any) -> tuple[str, ...]:
    listed = given if isinstance(given, list | tuple) else [given] * bool(given)
    names = []
    for number, each in enumerate(listed, 1):
        parts = _parts(each)
        if len(parts) != PHASES:
            raise BadInput(f"plan {number} needs three phases, as in 'opposition, hunt, gather'")
        for phase, part in enumerate(parts):
            choices = list(dict.fromkeys(name.split(", ")[phase] for name in PLAN_NAMES))
            _known(part, "choice", choices, f"plan {number}, phase {phase + 1}")
        names.append(", ".join(parts))
        if not has_opposition(PLAN_NAMES.index(names[-1])):
            raise BadInput(
                f"plan {number} ({names[-1]}) has no opposition, and at least one phase must be"
            )
    return tuple(names)


def lair(given: Any) -> Lair:
    if not isinstance(given, Mapping) or not all(isinstance(v, Mapping) for v in given.values()):
        raise BadInput("it gives each site's features, as in {'cave 1': {'cube': 8}}")
    tidy: Lair = {}
    for key, features in given.items():
        site = _known(key, "site", SITE_NAMES, "the lair")
        bought = tidy.setdefault(site, {})
        for feature, count in features.items():
            name = _known(feature, "feature", FEATURE_NAMES, site)
            if isinstance(count, bool) or not isinstance(count, Integral) or int(count) < 0:
                raise BadInput(f"{site}: {name} needs a count, not {shorten(repr(count))}")
            if not fits(FEATURE_NAMES.index(name), SITE_NAMES.index(site)):
                raise BadInput(f"{site}: a {site.split()[0]} cannot have a {name}")
            bought[name] = bought.get(name, 0) + int(count)
    if tidy and not any(features.get("exit") for features in tidy.values()):
        raise BadInput("the lair has no exit. Put one in the passage of the lowest die")
    return tidy


def check_passages(throw: Sequence[int], passages: Sequence[int]) -> None:
    for number, (top, points) in enumerate(zip(throw, passages, strict=True), 1):
        possible = sorted(corner_points(top, corner) for corner in range(4))
        if points not in possible:
            raise BadInput(
                f"the passage of die {number} has {points} points, but a die showing {top} gives "
                f"{', '.join(map(str, possible[:-1]))} or {possible[-1]}"
            )


def lair_counts(given: Lair, throw: Sequence[int]) -> list[list[int]]:
    """Each site's features. Room and a first section that are not mentioned are understood."""
    counts = [[0] * FEATURES for _ in range(SITES)]
    for die, top in enumerate(throw):
        counts[die][Feature.CUBE], counts[DICE + die][Feature.SECTION] = top, 1
    for site, features in given.items():
        for feature, count in features.items():
            counts[SITE_NAMES.index(site)][FEATURE_NAMES.index(feature)] = count
    return counts


def check_lair(
    given: Lair, throw: Sequence[int], passages: Sequence[int], costs: Sequence[int]
) -> None:
    for site, has in enumerate(lair_counts(given, throw)):
        top, points = throw[site % DICE], passages[site % DICE]
        needed = top * costs[Feature.CUBE]
        if site < DICE:
            points = SIDE_FACES - points
        else:
            needed = costs[Feature.SECTION] + costs[Feature.EXIT] * (top == min(throw))
        spent = sum(count * cost for count, cost in zip(has, costs, strict=True))
        if spent > max(points, needed):
            problem = f"is overspent: it costs {spent} points, and has {points}"
        elif not (problem := _flaw(has, site, top, top == min(throw))):
            continue
        raise BadInput(f"in the lair, {site_name(site)} {problem}")


def _flaw(has: Sequence[int], site: int, top: int, marked: bool) -> str:
    sections = has[Feature.SECTION] + (has[Feature.CUBE] + 2) // 3
    flaws = {
        f"needs at least {top} cubes of room": site < DICE and has[Feature.CUBE] < top,
        "needs a section": not sections,
        "has no exit, though its die marks one": site >= DICE and marked and not has[Feature.EXIT],
        "has more than one exit": has[Feature.EXIT] > 1,
        "has more than one water": sum(has[Feature.SMALL_WATER :]) > 1,
        "has big water, which blocks its exit": has[Feature.BIG_WATER] and has[Feature.EXIT],
        "has more boulders than sections": has[Feature.BOULDERS] > sections,
    }
    return next((flaw for flaw, found in flaws.items() if found), "")
