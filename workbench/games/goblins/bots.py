"""Four tribes' temperaments. Each can also take the environment's seat."""

import workbench as wb
from workbench.games.goblins import checks, lair, people, play, toughs, wilderness
from workbench.games.goblins.rules import Rules
from workbench.games.goblins.state import State
from workbench.games.goblins.terms import (
    ACTIONS,
    HOME,
    PHASES,
    Degree,
    Effect,
    Kind,
    Lurker,
    Role,
    Stage,
    action_in,
)

BALANCED, FORAGER, RAIDER, BUILDER = 0, 1, 2, 3
LEANINGS = (
    (0.0, 0.0, 0.0, 0.0, 0.0, 0.0),
    (-99.0, 0.0, 1.0, 0.0, 3.0, 0.0),
    (6.0, -3.0, 0.0, 0.0, -2.0, 0.0),
    (0.0, 0.0, 0.0, 3.0, 0.0, 0.0),
)
"""What each temperament adds to the worth of each action."""
TASTES = (
    (6, 2, 1, 2, 6, 3, 3, 8, 9, 0),
    (2, 6, 3, 0, 5, 3, 3, 7, 8, 0),
    (1, 9, 0, 3, 4, 8, 2, 5, 1, 0),
    (3, 2, 1, 6, 5, 3, 8, 7, 4, 0),
)
"""And how much it likes each role for a die."""
LIVES_FOR_A_LEVEL = 0.5
CHOICES = ACTIONS + 1


def forager(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice) -> wb.Move:
    return choose(s, rules, moves, dice, FORAGER)


def raider(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice) -> wb.Move:
    return choose(s, rules, moves, dice, RAIDER)


def builder(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice) -> wb.Move:
    return choose(s, rules, moves, dice, BUILDER)


def balanced(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice) -> wb.Move:
    return choose(s, rules, moves, dice, BALANCED)


def choose(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice, style: int) -> wb.Move:
    worths = wb.floats(CHOICES)
    if s.stage == Stage.DECLARING:
        weigh_actions(s, rules, style, worths)
    best, best_worth = moves[0], -1e9
    for move in moves:
        kind, choice, detail, _ = move
        if kind == Kind.DECLARE:
            worth = plan_worth(s, rules, choice, worths)
        elif s.stage == Stage.DECLARING:
            worth = 100.0 + purchase_worth(s, rules, kind, choice, style)
            worth = worth if worth > 100.0 else -1e6
        elif s.stage in (Stage.PLOTTING, Stage.RECKONING):
            worth = scheme_worth(s, rules, kind, choice, detail, dice)
        else:
            worth = answer_worth(s, rules, kind, choice, dice, style)
        if worth > best_worth:
            best, best_worth = move, worth
    return best


def weigh_actions(s: State, rules: Rules, style: int, worths: list[float]) -> None:
    """What each action is worth now: its rows in the tables, priced by what the sheet lacks."""
    need = max(1, people.appetite(s))
    meals = (s.nosh() + people.forage(s)) / need
    hunger = 10.0 if meals < 1.2 else 1.0 if meals < 2.2 else 0.1
    squeeze = (s.population() + sum(s.on_the_way)) / lair.room(s)
    cramp = 0.1 if squeeze < 1.1 else 0.9 if squeeze < 1.4 else 1.3
    cheer = 4.5 if s.mood <= 4 - rules.mood_limit else 2.5 if s.mood < 2 else 0.0
    cheer = -0.4 if s.mood >= rules.mood_limit - 3 else cheer
    for action in range(ACTIONS):
        task = rules.book.tasks[action]
        needed = task.difficulty - checks.action_score(s, rules, action)
        success = min(1.0, max(0.0, (21 - needed) / 20))
        passing = min(1.0, max(0.0, (21 - needed + rules.partial_margin) / 20))
        worths[action] = LEANINGS[style][action]
        for degree, chance in enumerate((1 - passing, passing - success, success)):
            for roll in (2, 5):
                effects = rules.book.rows[task.outcomes[degree][roll]].effects
                worth = hunger * effects[Effect.NOSH] / 100 + cheer * effects[Effect.MOOD]
                worth += 0.6 * effects[Effect.NOGGIN] + 5.0 * effects[Effect.FINDS]
                worth += cramp * effects[Effect.DIG] * (1 + s.perk(Effect.DIGGING) / 4)
                worth += 2.8 * effects[Effect.PUPS] + 0.28 * effects[Effect.LITTERS]
                worth -= 0.4 * effects[Effect.KILLED] + 0.2 * effects[Effect.HURT]
                worths[action] += chance * worth / 2


def plan_worth(s: State, rules: Rules, plan: int, worths: list[float]) -> float:
    worth = -play.rise_of(rules, plan) * (0.3 + 0.04 * s.opposition)
    if not play.is_blissful(s, rules):
        for phase in range(PHASES):
            worth += worths[action_in(plan, phase)]
    return worth


def purchase_worth(s: State, rules: Rules, kind: int, bought: int, style: int) -> float:
    """Above zero if it is worth its Noggin."""
    if kind == Kind.LEARN:
        return 22.0 - 2.5 * rules.book.skills[bought].cost
    if kind == Kind.RECRUIT:
        worth = 5.0 + TASTES[style][bought] - 2.3 * toughs.count_toughs(s)
        return 0.0 if toughs.best_level(s, bought) > 0 else worth
    if kind == Kind.PROMOTE:
        tough = s.toughs[bought]
        return TASTES[style][tough.calling] + 1.5 * (s.works.noggin - tough.level()) - 3
    spare = s.works.noggin - rules.training_cost - 4
    return spare + TASTES[style][Role.MINING + bought] / 2 - s.works.trees[bought]


def answer_worth(
    s: State, rules: Rules, kind: int, choice: int, dice: wb.Dice, style: int
) -> float:
    if kind == Kind.GIVE_UP:
        tough, degree = s.toughs[choice], s.trouble.degree
        turned = min(int(Degree.SUCCESS), degree + toughs.steps_turned(s, rules, tough))
        saved = checks.toll_at(s, degree) - checks.toll_at(s, turned)
        price = LIVES_FOR_A_LEVEL + s.population() / 45 + (2 if tough.level() == 1 else 0)
        return saved - price
    if kind == Kind.SEARCH:
        stale = s.turn - s.searched[choice]
        return stale - 10.0 * wilderness.distance(choice, HOME) + dice.fraction()
    if kind in (Kind.ASSIGN, Kind.JOIN):
        return TASTES[style][choice] - 9.0 * toughs.best_level(s, choice)
    if kind == Kind.CORNER:
        return -choice if style == BUILDER else choice
    return 1.0 if kind == Kind.FURNISH else -1.0 if kind == Kind.BUY else 0.0


def scheme_worth(s: State, rules: Rules, kind: int, where: int, what: int, dice: wb.Dice) -> float:
    """The environment opens with a site, far off, and then keeps threats near the lair."""
    if kind == Kind.RECKON:
        bonus = wilderness.threat_bonus(rules, wilderness.nearest_threat(s)) if what else 0
        reckonings = rules.book.tasks[where].reckonings
        row = reckonings[min(len(reckonings) - 1, s.severity + bonus)]
        return checks.losses(s, rules, row, Effect.KILLED) - 0.5 * what
    if kind == Kind.PLACE:
        far = wilderness.distance(where, HOME)
        if what == Lurker.THREAT:
            return 4.0 - far + dice.fraction()
        return far + dice.fraction() if Lurker.SITE not in s.lurking else -1.0
    if kind == Kind.SPY:
        is_rich = s.lurking.count(Lurker.THREAT) >= 2 and s.turn % 10 == 0
        return 9.0 if is_rich else -1.0
    return 0.0


def standing(s: State, rules: Rules, seat: int) -> float:
    """Mostly the head count, with the unborn, and a little for what the tribe has learned."""
    strength = s.population() + 0.7 * sum(s.on_the_way) + min(0, s.nosh()) / 4
    strength += s.works.learned.count(True) + toughs.count_toughs(s, True)
    chance = min(1.0, max(0.0, strength / rules.target_population)) ** 0.7
    return float(0.95 * chance if seat < rules.tribe_seats else 1 - 0.95 * chance)
