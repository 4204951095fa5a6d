"""The moves of the game, in the order of a rulebook."""

import workbench as wb
from workbench.games.goblins import lair, opening, toughs, turn, wilderness
from workbench.games.goblins.chronicle import record, tell_tribe_of_skill
from workbench.games.goblins.rules import Rules
from workbench.games.goblins.state import State, Tough
from workbench.games.goblins.tables import TOP_ROLL
from workbench.games.goblins.terms import (
    ACTIONS,
    CLASSES,
    FEATURES,
    HOME,
    MOST_LEVELS,
    NOBODY,
    ROLES,
    SITES,
    SQUARES,
    TOP_RATING,
    Degree,
    Event,
    Kind,
    Lurker,
    Stage,
    corner_points,
)
from workbench.games.goblins.wording import tell_tribe


def setup(s: State, rules: Rules, dice: wb.Dice) -> None:
    opening.throw_dice(s, rules, dice)
    for half in range(2):
        s.name[half] = dice.below(rules.book.name_counts[half])
    s.stored, s.length = rules.first_nosh, 1
    go_on_with_setup(s, rules, dice)


def go_on_with_setup(s: State, rules: Rules, dice: wb.Dice) -> None:
    opening.next_in_setup(s, rules, dice)
    if s.stage == Stage.BUILDING and rules.opening.has_lair:
        wb.copy_into(s.works.lair, rules.opening.lair)
        move_in(s, rules)


def move_in(s: State, rules: Rules) -> None:
    wb.fill(s.works.points, 0)
    record(s, rules, Event.FOUNDING)
    turn.mark_charts(s)
    turn.begin_turn(s, rules)


def legal_moves(s: State, rules: Rules, moves: wb.Moves) -> None:
    if s.stage == Stage.DECLARING:
        for plan in rules.opening.plans:
            moves.add(Kind.DECLARE, plan)
        offer_spending(s, rules, moves)
    elif s.stage == Stage.TROUBLE:
        moves.add(Kind.ACCEPT)
        for slot, tough in enumerate(s.toughs):
            if tough.level() > 0 and tough.owner == s.player:
                moves.add(Kind.GIVE_UP, slot)
    elif s.stage == Stage.SEARCHING:
        for square in range(SQUARES):
            if square != HOME:
                moves.add(Kind.SEARCH, square)
    elif s.stage in (Stage.PLOTTING, Stage.RECKONING):
        offer_to_environment(s, rules, moves)
    else:
        offer_setup(s, rules, moves)


def offer_setup(s: State, rules: Rules, moves: wb.Moves) -> None:
    if s.stage == Stage.CORNERS:
        number = opening.die_in_doubt(s)
        die = s.throw[number]
        for turned in range(die.corners):
            moves.add(Kind.CORNER, number, corner_points(die.face, die.corner + turned))
    elif s.stage == Stage.ASSIGNING:
        for role in range(ROLES):
            if opening.may_assign(s, rules, role):
                moves.add(Kind.ASSIGN, opening.die_to_assign(s), role)
    elif s.stage == Stage.JOINING:
        for calling in range(CLASSES):
            moves.add(Kind.JOIN, calling)
    else:
        for site in range(SITES):
            for feature in range(FEATURES):
                if lair.can_buy(s, rules, site, feature):
                    moves.add(Kind.BUY, site, feature)
        if len(moves) > 0:
            moves.add(Kind.FURNISH)
        moves.add(Kind.MOVE_IN)


def recruit_cost(s: State, rules: Rules) -> int:
    """The Noggin that a new Tough costs."""
    return rules.tough_cost + toughs.count_toughs(s)


def promotion_cost(rules: Rules, tough: Tough) -> int:
    """The Noggin that a Tough's next level costs."""
    return rules.level_cost + tough.level()


def is_open(s: State, rules: Rules, number: int) -> bool:
    """Whether the tribe has the level, and the earlier skill, that a skill needs."""
    skill, works = rules.book.skills[number], s.works
    rooted = skill.needs == NOBODY or works.learned[skill.needs]
    return rooted and not works.learned[number] and works.trees[skill.tree] >= skill.level


def offer_spending(s: State, rules: Rules, moves: wb.Moves) -> None:
    works = s.works
    has_male = toughs.count_toughs(s) < s.males and toughs.free_slot(s) != NOBODY
    if has_male and works.noggin >= recruit_cost(s, rules):
        for calling in range(CLASSES):
            moves.add(Kind.RECRUIT, calling)
    for slot, tough in enumerate(s.toughs):
        if 0 < tough.level() < MOST_LEVELS and works.noggin >= promotion_cost(rules, tough):
            moves.add(Kind.PROMOTE, slot)
    for tree in range(2):
        if works.trees[tree] < TOP_RATING and works.noggin >= rules.training_cost:
            moves.add(Kind.TRAIN, tree)
    if works.project == NOBODY:
        for skill in range(rules.book.skill_count):
            if works.noggin >= rules.book.skills[skill].cost and is_open(s, rules, skill):
                moves.add(Kind.LEARN, skill)


def offer_to_environment(s: State, rules: Rules, moves: wb.Moves) -> None:
    if s.stage == Stage.RECKONING:
        for action in range(ACTIONS + 1):
            if turn.fits_reckoning(s, action):
                moves.add(Kind.RECKON, action, 0)
                if wilderness.nearest_threat(s) != NOBODY:
                    moves.add(Kind.RECKON, action, 1)
        return
    moves.add(Kind.WAIT)
    if s.menace >= rules.spy_cost:
        moves.add(Kind.SPY)
    for lurker in (Lurker.SITE, Lurker.THREAT):
        if s.menace >= wilderness.lurker_cost(rules, lurker):
            for square in range(SQUARES):
                if square != HOME and s.lurking[square] == Lurker.NOTHING:
                    moves.add(Kind.PLACE, square, lurker)


def apply(s: State, rules: Rules, move: wb.Move, dice: wb.Dice) -> None:
    if move.kind in (Kind.BUY, Kind.FURNISH, Kind.TRAIN):
        tell_tribe(s, rules, move)
    if s.stage <= Stage.BUILDING:
        apply_setup(s, rules, move, dice)
    elif move.kind == Kind.DECLARE:
        turn.declare(s, rules, move.a, dice)
    elif s.stage == Stage.DECLARING:
        spend_noggin(s, rules, move, dice)
    elif s.stage == Stage.TROUBLE:
        answer_trouble(s, rules, move, dice)
    elif move.kind == Kind.SEARCH:
        s.scouting, s.stage = move.a, Stage.PLAYING_OUT
    else:
        apply_environment(s, rules, move)
    turn.play_out(s, rules, dice)


def apply_setup(s: State, rules: Rules, move: wb.Move, dice: wb.Dice) -> None:
    if move.kind == Kind.BUY:
        lair.buy(s, rules, move.a, move.b)
    elif move.kind == Kind.FURNISH:
        lair.furnish(s, rules)
    elif move.kind == Kind.MOVE_IN:
        move_in(s, rules)
    else:
        if move.kind == Kind.CORNER:
            s.throw[move.a].passage = move.b
        elif move.kind == Kind.ASSIGN:
            opening.assign(s, rules, move.a, move.b)
        else:
            opening.join(s, rules, move.a, dice.roll(6))
        go_on_with_setup(s, rules, dice)


def spend_noggin(s: State, rules: Rules, move: wb.Move, dice: wb.Dice) -> None:
    works = s.works
    if move.kind == Kind.RECRUIT:
        works.noggin -= recruit_cost(s, rules)
        tough = toughs.add_tough(s, rules, move.a, dice.roll(6), False)
        record(s, rules, Event.RECRUIT, tough.name)
    elif move.kind == Kind.PROMOTE:
        works.noggin -= promotion_cost(rules, s.toughs[move.a])
        toughs.add_level(s, rules, s.toughs[move.a], dice.roll(6))
    elif move.kind == Kind.TRAIN:
        works.noggin -= rules.training_cost
        works.trees[move.a] += 1
    else:
        works.noggin -= rules.book.skills[move.a].cost
        works.project, works.turns_left = move.a, rules.book.skills[move.a].turns
        tell_tribe_of_skill(rules, move.a, False)


def answer_trouble(s: State, rules: Rules, move: wb.Move, dice: wb.Dice) -> None:
    trouble = s.trouble
    if move.kind == Kind.ACCEPT:
        trouble.asked += 1
    else:
        tough = s.toughs[move.a]
        trouble.degree = min(
            int(Degree.SUCCESS), trouble.degree + toughs.steps_turned(s, rules, tough)
        )
        toughs.lose_level(s, rules, tough)
    turn.offer_rescue(s, rules, dice)


def apply_environment(s: State, rules: Rules, move: wb.Move) -> None:
    if move.kind == Kind.PLACE:
        s.lurking[move.a] = move.b
        s.menace -= wilderness.lurker_cost(rules, move.b)
    elif move.kind == Kind.SPY:
        wilderness.spy(s, rules)
    elif move.kind == Kind.WAIT:
        s.stage, s.player = Stage.DECLARING, turn.declarer(s, rules)
    else:
        s.struck, s.stage = move.a, Stage.PLAYING_OUT
        if move.b:
            s.severity = min(TOP_ROLL, s.severity + wilderness.loose_threat(s, rules))
