"""Dice pools. Every die is rolled in the open, so players at a board may type in real ones."""

from workbench.engine.state.dice import Dice, game_key


def total(count: int, sides: int, dice: Dice) -> int:
    """`total(2, 6, dice)` is 2d6."""
    return sum(dice.roll(sides) for _ in range(count))


def hits(count: int, sides: int, target: int, dice: Dice) -> int:
    """How many of the dice show `target` or more."""
    return sum(dice.roll(sides) >= target for _ in range(count))


def showing(count: int, sides: int, face: int, dice: Dice) -> int:
    """How many of the dice show exactly `face`."""
    return sum(dice.roll(sides) == face for _ in range(count))


def roll(faces: list[int], count: int, sides: int, dice: Dice) -> None:
    """Fill a pile with a new throw."""
    faces.clear()
    for _ in range(count):
        faces.append(dice.roll(sides))


def reroll(faces: list[int], kept: int, sides: int, dice: Dice) -> None:
    """Roll again every die whose bit is not set in `kept`: 0b101 keeps the first and the third."""
    for place in range(len(faces)):
        if not kept >> place & 1:
            faces[place] = dice.roll(sides)


def highest(faces: list[int], count: int) -> int:
    """The sum of the `count` highest dice."""
    points = 0
    for place in range(len(faces)):
        above = 0
        for other in range(len(faces)):
            above += faces[other] > faces[place] or (faces[other] == faces[place] and other < place)
        if above < count:
            points += faces[place]
    return points


def most_alike(faces: list[int]) -> int:
    """The size of the largest set of equal dice: 2 for a pair."""
    return max((faces.count(face) for face in faces), default=0)


def seeded_dice(seed: int) -> Dice:
    """Dice for use outside a match, as in a map generator. A seed always gives the same rolls."""
    return Dice(_key=game_key(seed, 0))
