"""Old-school statistics for goblins and Toughs, from the sheet."""

from dataclasses import dataclass

from workbench.games.goblins import lair, toughs
from workbench.games.goblins.chronicle import tough_name
from workbench.games.goblins.rules import Rules
from workbench.games.goblins.state import State, Tough
from workbench.games.goblins.terms import ABILITIES, Effect, Role, word

SAVES = {"death": 14, "wands": 15, "paralysis": 16, "breath": 17, "spells": 18}
"""Of a common goblin: what a d20 must reach."""


@dataclass(frozen=True)
class StatLine:
    kind: str
    name: str
    number: int
    armour_class: int
    """Descending; the ascending class is 19 less this."""
    hit_dice: str
    hit_points: int
    attack: str
    saves: dict[str, int]
    morale: int
    notes: str


def saves(bonus: int) -> dict[str, int]:
    return {name: max(2, target - bonus) for name, target in SAVES.items()}


def saves_text(targets: dict[str, int]) -> str:
    return " ".join(f"{name[0].upper()}{target}" for name, target in targets.items())


def common_saves(s: State) -> dict[str, int]:
    return saves(s.perk(Effect.HEALTH) // 2)


def morale(s: State) -> int:
    """On 2d6. Angry goblins fight on, happy ones have too much to live for, and Leaders help."""
    return max(4, min(11, 7 - round(s.mood / 5) + min(2, toughs.best_level(s, Role.LEADER))))


def _weapon(s: State, to_hit: int, damage: int = 0) -> str:
    quality = s.perk(Effect.WEAPONS)
    weapon = ("club or rock (1d4", "spear (1d6", "spear or bow (1d6")[(quality > 0) + (quality > 4)]
    return f"{to_hit:+} {weapon}{f'+{damage}' * bool(damage)})"


def scores_text(tough: Tough) -> str:
    scores = {number: tough.score(number) for number in dict.fromkeys(tough.abilities)}
    return " ".join(f"{ABILITIES[n][:3].upper()} {score}" for n, score in scores.items())


def tough_line(s: State, rules: Rules, tough: Tough) -> StatLine:
    level, might = tough.level(), tough.score(Role.GRUNT) // 5
    kind = "ogre " if tough.ogre else "outsider " * tough.outsider
    full, now = toughs.full_hit_points(tough), toughs.hit_points(tough)
    return StatLine(
        kind="tough",
        name=tough_name(s, rules, tough.name),
        number=1,
        armour_class=lair.armour_class(s, False) - 1 - tough.score(Role.HUNTER) // 6,
        hit_dice=str(level + 2 * tough.ogre),
        hit_points=now,
        attack=f"+{level + 2} tree trunk (1d10)" if tough.ogre else _weapon(s, level, might),
        saves=saves(s.perk(Effect.HEALTH) // 2 + level),
        morale=min(12, morale(s) + 1),
        notes=f"Level {level} {kind}{word(Role(tough.calling)).title()}; {scores_text(tough)}"
        + f"; wounded, of {full} hp" * (now < full),
    )


def roster(s: State, rules: Rules) -> list[StatLine]:
    """Every goblin appears once."""
    armour, fit, nerve = lair.armour_class(s, False), common_saves(s), morale(s)
    males = s.males - toughs.count_toughs(s)
    unborn = f"{sum(s.on_the_way)} pups on the way" * any(s.on_the_way)
    lines = [tough_line(s, rules, tough) for tough in s.toughs if tough.level()]
    lines += [
        StatLine("males", "Males", males, armour, "1−1", 3, _weapon(s, 0), fit, nerve, ""),
        StatLine(
            "females", "Females", s.females, armour, "1−1", 3, _weapon(s, 0), fit, nerve, unborn
        ),
        StatLine("young", "Young", sum(s.young), 9, "½", 1, "−2 bite (1)", saves(-1), 4, "Hide"),
        StatLine("sick", "Sick and hurt", s.sick, 9, "½", 1, "none", saves(-2), 4, ""),
        StatLine(
            "wolves",
            "Wolves",
            s.perk(Effect.WOLVES),
            7,
            "2+2",
            11,
            "+2 bite (1d6)",
            saves(2),
            8,
            "Tame",
        ),
    ]
    return [line for line in lines if line.number]
