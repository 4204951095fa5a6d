"""The part of the sheet on which the player decides. Each function gives its prompt."""

from collections.abc import Callable, Mapping

import workbench as wb
from workbench.games.goblins import checks, lair, play, toughs, wilderness
from workbench.games.goblins.chronicle import DEGREES, effects_text, row_line, tough_name
from workbench.games.goblins.drawing import (
    NO_PREVIEW,
    Box,
    Reflowed,
    chip,
    draw_wilderness,
    paragraph,
    write,
)
from workbench.games.goblins.rules import Rules
from workbench.games.goblins.state import State
from workbench.games.goblins.tables import TOP_ROLL
from workbench.games.goblins.terms import (
    ACTIONS,
    CLASSES,
    DICE,
    NOBODY,
    PHASES,
    PLANS,
    SIDE_FACES,
    SITES,
    TOP_RATING,
    Action,
    Degree,
    Effect,
    Event,
    Feature,
    Kind,
    Lurker,
    Role,
    Stage,
    action_in,
    fits,
    has_opposition,
    key_of,
    plan_name,
    site_name,
    word,
)
from workbench.games.goblins.wording import die_in_hand

LEFT, TOP, WIDTH = 10, 436, 450
BLISS = "The goblins are too happy: whatever you declare, they will only breed."
LINES_OF_CODE = 3
"""At the end of `last_words`."""
Moves = Mapping[wb.Move, str]
ROLE_NOTES = (
    *("explores, scares foes", "hunts, steals, fights", "gathers", "builds, guards the lair"),
    *("heals the weak", "breeding", "digging, traps", "tools, weapons", "better finds"),
    "for the first Tough",
)
FEATURE_NOTES = (
    *("+1 way out", "+1 warning", "+1 room", "+2 defence", "+1 defence", "+1 defence"),
    *("+1 cover", "+1 cover", "+1 seam: Build", "a later trap", "+1 exploring", "+2 defence"),
    *("+1 Nosh a turn", "+2 Nosh a turn", "+3 Nosh a turn"),
)
ACTION_NOTES = ("Nosh, Noggin", "finds, Noggin", "Nosh", "room", "Nosh", "mood, pups")


def _cell(number: int, columns: int, top: float, height: float) -> Box:
    down, across = divmod(number, columns)
    step = (WIDTH + 6) / columns
    return LEFT + across * step, TOP + top + down * (height + 6), step - 6, height


def pick_corner(picture: wb.Scene, s: State, rules: Rules, moves: Moves) -> str:
    number = die_in_hand(s)
    text = f"Die {number + 1} lies askew. Its side faces are shared between a passage, for defence "
    paragraph(picture, LEFT, TOP + 12, WIDTH, text + "and water, and a cave, for room.")
    for place, ((_, points, *_), name) in enumerate(moves.items()):
        note = f"and {SIDE_FACES - points} for the cave"
        chip(picture, _cell(place, 2, 50, 48), f"{points} for the passage", note, move=name)
    return f"Pick the corner of die {number + 1} that points away from the lair."


def assign_die(picture: wb.Scene, s: State, rules: Rules, moves: Moves) -> str:
    number = die_in_hand(s)
    joining = s.stage == Stage.JOINING
    text = "Two dice become Toughs, with the die as their score. Two go to different skills."
    paragraph(
        picture, LEFT, TOP + 12, WIDTH, "Your Tough rolls its own score." if joining else text
    )
    for role in list(Role)[: CLASSES if joining else None]:
        move = wb.Move(Kind.JOIN if joining else Kind.ASSIGN, role)
        label = "A second level" if role == Role.LEVEL else word(role).title()
        chip(picture, _cell(role, 3, 40, 36), label, ROLE_NOTES[role], move=moves.get(move))
    if joining:
        return "Pick your Tough's class."
    return f"What does die {number + 1}, the {s.throw[number].face}, become?"


def site_to_show(s: State, last: wb.Move | None) -> str:
    match last:
        case (Kind.BUY, site, *_) if s.works.points[site]:
            return site_name(site)
    return site_name(next((site for site in range(SITES) if s.works.points[site]), 0))


def buy_features(picture: wb.Scene, s: State, rules: Rules, moves: Moves) -> str:
    for site in range(SITES):
        key, points = site_name(site), s.works.points[site]
        label = f"{'Cave' if site < DICE else 'Pass.'} {key_of(site)}"
        chip(
            picture,
            _cell(site, SITES, 0, 32),
            label,
            f"{points} left",
            select=key,
            hover=NO_PREVIEW,
        )
        for place, feature in enumerate(each for each in Feature if fits(each, site)):
            box, cost = _cell(place, 5, 42, 36), rules.opening.costs[feature]
            move = moves.get(wb.Move(Kind.BUY, site, feature))
            label, note = f"{word(feature)} ({cost})", FEATURE_NOTES[feature]
            tip = f"{word(feature)}, for {cost} of this site's points: {FEATURE_NOTES[feature]}"
            chip(picture, box, label, note, move=move, when=key, tip=tip)

    furnish, done = (moves.get(wb.Move(kind)) for kind in (Kind.FURNISH, Kind.MOVE_IN))
    chip(picture, _cell(0, 2, 174, 32), "Let a bot spend the rest", move=furnish)
    note = f"{sum(s.works.points)} points would be lost" if furnish else ""
    chip(
        picture,
        _cell(1, 2, 174, 32),
        "Move in",
        note,
        move=done,
        fill=None if furnish or not done else "accent",
    )
    return "Pick a cave or passage, and spend its points. Prices are in brackets."


def _chance(score: int, difficulty: int) -> float:
    return min(1.0, max(0.0, (21 + score - difficulty) / 20))


def declare_plan(picture: wb.Scene, s: State, rules: Rules, moves: Moves) -> str:
    rises = (rules.first_rise, rules.second_rise, rules.third_rise)
    boxes = [_cell(place, 3, 0, 40) for place in range(3 * PHASES)]
    for place, box in enumerate(boxes):
        phase, choice = divmod(place, 3)
        if choice == 2:
            chip(picture, box, "Opposition", f"rises by {rises[phase]}", fill="paper")
            continue
        action = 2 * phase + choice
        odds = _chance(checks.action_score(s, rules, action), rules.book.tasks[action].difficulty)
        label = f"{word(Action(action)).title()} {odds:.0%}"
        chip(picture, box, label, ACTION_NOTES[action], fill="paper")
    for plan in range(PLANS if moves else 0):
        key = plan_name(plan)
        for place, box in enumerate(boxes):
            phase, choice = divmod(place, 3)
            weight = 3 ** (PHASES - 1 - phase)
            if (shift := choice - plan // weight % 3) == 0:
                colour = "bad" if choice == 2 else "accent"
                picture.rect(*box, corner=5, fill=colour, opacity=0.16, when=key)
                picture.rect(*box, corner=5, fill="none", stroke=colour, stroke_width=2.5, when=key)
            else:
                other = plan + shift * weight
                tip = f"Phase {phase + 1}: {word(Action(action_in(other, phase)))}"
                picture.rect(
                    *box,
                    corner=5,
                    fill="none",
                    select=plan_name(other),
                    hover=NO_PREVIEW,
                    when=key,
                    tip=tip,
                )
        _declaration(picture, s, rules, plan, moves.get(wb.Move(Kind.DECLARE, plan)))
    if play.is_blissful(s, rules):
        return BLISS
    return "Pick one box in each row, then declare. The percentages are chances of full success."


def list_plans(sheet: Reflowed, s: State, rules: Rules, moves: Moves) -> None:
    """For a phone: a button for each plan, with its odds."""
    odds = {
        action: _chance(checks.action_score(s, rules, action), rules.book.tasks[action].difficulty)
        for action in range(ACTIONS)
    }
    for plan in range(PLANS):
        if move := moves.get(wb.Move(Kind.DECLARE, plan)):
            risk = min(TOP_RATING, s.opposition + play.rise_of(rules, plan)) / 20
            sheet.button(plan_name(plan).capitalize(), move=move, tip=f"reckoning {risk:.0%}")
    chances = ", ".join(f"{word(Action(action))} {chance:.0%}" for action, chance in odds.items())
    sheet.prose.append("Declare a plan. " * bool(moves) + f"Chances of full success: {chances}.")
    if play.is_blissful(s, rules):
        sheet.prose.append(BLISS)


def _declaration(picture: wb.Scene, s: State, rules: Rules, plan: int, move: str | None) -> None:
    key, y = plan_name(plan), TOP + 148
    if move is None:
        barred = "These rules bar that plan." if has_opposition(plan) else ""
        text = barred or "At least one phase must be opposition."
        write(picture, LEFT, y + 24, text, 13, True, fill="bad", when=key)
        return
    rating = min(TOP_RATING, s.opposition + play.rise_of(rules, plan))
    write(picture, LEFT, y + 8, f"Chance of a reckoning: {rating / 20:.0%}", 14, True, when=key)
    picture.rect(LEFT, y + 22, 280, 9, corner=4, fill="line", when=key)
    picture.rect(LEFT, y + 22, 14 * rating, 9, corner=4, fill="bad", when=key)
    worst = rating + play.notoriety(s, rules)
    text = f"Opposition {s.opposition} → {rating}. Severity would be d6 + {worst}."
    write(picture, LEFT, y + 44, text, 11, fill="muted", when=key)
    box = (LEFT + 304, y, WIDTH - 304, 50)
    chip(picture, box, "Declare", move=move, when=key, fill="accent", tip=f"Declare {key}")


def _trouble_text(s: State, rules: Rules) -> tuple[str, str]:
    trouble = s.trouble
    if trouble.event != Event.ROW:
        what = {
            Event.REBELLION: "The goblins are so angry that they turn on each other.",
            Event.CANNIBALISM: "The goblins are so hungry that they eye each other.",
            Event.FAMINE: "The cycle ends with too little food, and the weak are starving.",
        }
        return f"{word(Event(trouble.event)).title()}!", what[trouble.event]
    score = f" + {trouble.score}" * bool(trouble.score)
    rolled = f"The check was {trouble.roll}{score}, against {trouble.difficulty}."
    if trouble.reckoning:
        where = "in the lair" if rules.book.rows[trouble.row].inside else "outside"
        return f"A reckoning, {where}!", f"{row_line(rules, trouble.row, s.turn)} {rolled}"
    return f"{word(Action(trouble.action)).title()}: a failure", rolled


def _yield(s: State, rules: Rules, degree: int) -> str:
    """What an action mostly gives at a degree, over the six faces of its die."""
    rows = [rules.book.rows[row] for row in rules.book.tasks[s.trouble.action].outcomes[degree][1:]]
    mean = [sum(row.effects[effect] for row in rows) / len(rows) for effect in Effect]
    if s.trouble.action == Action.EXPLORE:
        return f"{mean[Effect.FINDS]:.1f} finds"
    if s.trouble.action == Action.BUILD:
        return f"{mean[Effect.DIG] + checks.extra_digging(s):.0f} cubes"
    if s.trouble.action == Action.PROCRASTINATE:
        return f"{mean[Effect.PUPS] + s.females * mean[Effect.LITTERS] / 100:.0f} pups"
    return f"{s.active() * mean[Effect.NOSH] * rules.harvest / 10_000:.0f} Nosh"


def _outcome(s: State, rules: Rules, degree: int) -> str:
    if s.trouble.event == Event.ROW and not s.trouble.reckoning:
        return f"{DEGREES[degree]}, about {_yield(s, rules, degree)}"
    return f"{min(s.population(), checks.toll_at(s, degree)) or 'none'} would die"


def turn_trouble(picture: wb.Scene, s: State, rules: Rules, moves: Moves) -> str:
    title, text = _trouble_text(s, rules)
    write(picture, LEFT, TOP + 10, title, 15, True, fill="bad")
    paragraph(picture, LEFT, TOP + 32, WIDTH, text)
    for place, ((kind, slot, *_), name) in enumerate(moves.items()):
        box = _cell(place, 2 if len(moves) <= 6 else 3, 78, 38)
        if kind == Kind.ACCEPT:
            chip(
                picture,
                box,
                "Let it happen",
                _outcome(s, rules, s.trouble.degree),
                move=name,
                fill="accent",
            )
            continue
        tough = s.toughs[slot]
        degree = min(Degree.SUCCESS, s.trouble.degree + toughs.steps_turned(s, rules, tough))
        price = "dies" if tough.level() == 1 else f"drops to {tough.level() - 1}"
        label = f"{tough_name(s, rules, tough.name)}, {word(Role(tough.calling))}, {price}"
        chip(picture, box, label, _outcome(s, rules, degree), move=name)
    return "Will a Tough give up a level to turn it?"


def search_square(picture: wb.Scene, s: State, rules: Rules, moves: Moves) -> str:
    boxes = draw_wilderness(picture, s, rules, LEFT, TOP, 205, labels=True)
    for (_, square, *_), name in moves.items():
        picture.rect(*boxes[square], fill="none", stroke="accent", move=name, tip=name)
    text = (
        "The scouts clear their square of whatever lurks there. On a partial success they clear "
        "the four beside it too, and on a success all eight. Threats near the lair are the "
        "worst. Unshaded squares were searched lately."
    )
    paragraph(picture, LEFT + 220, TOP + 12, WIDTH - 220, text, 12)
    return "Pick a square for the scouts to search."


def plot(picture: wb.Scene, s: State, rules: Rules, moves: Moves) -> str:
    boxes = draw_wilderness(picture, s, rules, LEFT, TOP, 205, labels=True)
    if not moves:
        paragraph(picture, LEFT + 220, TOP + 12, WIDTH - 220, "Something stirs in the wilderness.")
        return ""
    affordable = set()
    for (kind, square, lurker, _), name in moves.items():
        if kind == Kind.PLACE:
            affordable.add(key := word(Lurker(lurker)))
            picture.rect(
                *boxes[square], fill="none", stroke="accent", move=name, tip=name, when=key
            )
    x, width = LEFT + 220, WIDTH - 220
    write(picture, x, TOP + 10, f"Menace to spend: {s.menace}", 14, True)
    near = 2 * rules.threat_strength
    offers = {
        "threat": (
            f"▲ Threat, for {rules.threat_cost}",
            f"+{near} to a reckoning; +{near // 2} if far",
        ),
        "site": (
            f"■ Site, for {rules.site_cost}",
            f"yields {wilderness.SITE_YIELD} menace a cycle",
        ),
    }
    for place, (key, (label, note)) in enumerate(offers.items()):
        choice = key if key in affordable else None
        chip(picture, (x, TOP + 28 + 45 * place, width, 39), label, note, select=choice)
    spy, wait = moves.get(wb.Move(Kind.SPY)), moves.get(wb.Move(Kind.WAIT))
    note = "see its works; halve its traps"
    chip(picture, (x, TOP + 118, width, 39), f"Spy, for {rules.spy_cost}", note, move=spy)
    chip(picture, (x, TOP + 163, width, 42), "Wait for the tribe", move=wait, fill="accent")
    return "Pick a threat or a site, then its square. The tribe sees neither until it finds them."


def choose_reckoning(picture: wb.Scene, s: State, rules: Rules, moves: Moves) -> str:
    write(
        picture, LEFT, TOP + 10, f"A reckoning falls on: {plan_name(s.plan)}", 14, True, fill="bad"
    )
    for place, ((_, action, threat, _), name) in enumerate(moves.items()):
        bonus = wilderness.threat_bonus(rules, wilderness.nearest_threat(s)) if threat else 0
        row = rules.book.tasks[action].reckonings[min(TOP_ROLL, s.severity + bonus)]
        struck = "The lair" if action == ACTIONS else word(Action(action)).title()
        where = "inside" if rules.book.rows[row].inside else "outside"
        toll = min(s.population(), checks.losses(s, rules, row, Effect.KILLED))
        label = f"{struck}{', with your nearest threat' * threat}: about {toll} could die, {where}"
        tip = ", ".join(effects_text(rules.book.rows[row].effects))
        chip(
            picture,
            _cell(place, 1, 26, 40),
            label,
            row_line(rules, row, s.turn),
            move=name,
            tip=tip,
        )
    return "Choose the reckoning."


def last_words(picture: wb.Scene, s: State, rules: Rules, moves: Moves) -> str:
    verdict = ("The tribe splits: a win!", "The tribe is destroyed.", "The tribe has stalled.")
    write(picture, LEFT, TOP + 16, verdict[s.ending], 20, True, fill="bad" if s.ending else "good")
    text = (
        f"Turns: {s.turn + 1}. Born: {s.born}. Joined: {s.joined}. Dead: {sum(s.dead)}. "
        f"Reckonings: {s.reckonings}. Discoveries: {len(s.finds)}. Cubes of cave: {lair.room(s)}."
    )
    y = paragraph(picture, LEFT, TOP + 48, WIDTH, text) + 16
    paragraph(picture, LEFT, y, WIDTH, "To print the lair as an adventure site for a referee:")
    for line in ("from workbench import goblins", 'goblins.site(board.match).save("lair.html")'):
        write(picture, LEFT + 16, y := y + 20, line, fill="accent")
    return ""


def first_plan(s: State, rules: Rules) -> str:
    """The plan that is picked to begin with: the last one, or else a quiet day's hunting."""
    allowed, usual = rules.opening.plans, 2 * 9
    return plan_name(s.plan if s.plan != NOBODY else usual if usual in allowed else allowed[0])


BY_STAGE: dict[Stage, Callable[[wb.Scene, State, Rules, Moves], str]] = {
    Stage.CORNERS: pick_corner,
    Stage.ASSIGNING: assign_die,
    Stage.JOINING: assign_die,
    Stage.BUILDING: buy_features,
    Stage.PLOTTING: plot,
    Stage.DECLARING: declare_plan,
    Stage.RECKONING: choose_reckoning,
    Stage.SEARCHING: search_square,
    Stage.TROUBLE: turn_trouble,
}
