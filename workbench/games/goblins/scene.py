"""The sheet, which is the board."""

import workbench as wb
from workbench.games.goblins import (
    cave_map,
    chronicle,
    decisions,
    lair,
    people,
    skills,
    stats,
    survey,
    toughs,
)
from workbench.games.goblins.decisions import Moves
from workbench.games.goblins.drawing import (
    NO_PREVIEW,
    chip,
    draw_wilderness,
    heading,
    paragraph,
    trend,
    wrapped,
    write,
)
from workbench.games.goblins.rules import Rules
from workbench.games.goblins.state import State
from workbench.games.goblins.tables import TREES
from workbench.games.goblins.terms import (
    CLASSES,
    NOBODY,
    SIDE_FACES,
    SITES,
    TOP_RATING,
    Effect,
    Feature,
    Kind,
    Role,
    Stage,
    site_name,
    word,
)
from workbench.games.goblins.wording import die_in_hand

WIDTH, HEIGHT = 850, 764
MAP = (0, 34, 470, 340)
RIGHT = 484
COLUMN = WIDTH - RIGHT
SKILLS_TOP = 676
PRIMER = (
    "Grow the tribe to {} goblins. Each turn you take up to two actions and leave the rest to the "
    "opposition, which rises until a d20 brings a reckoning. Keep a meal of Nosh in hand, dig "
    "before the caves are crowded, and procrastinate to breed. Noggin buys Toughs, levels and "
    "skills. When things go badly, a Tough can give up a level to turn them. Whatever is outlined "
    "in purple can be clicked."
)


def scene(s: State, rules: Rules, view: wb.Viewpoint) -> wb.Scene:
    picture = wb.Scene(WIDTH, HEIGHT, pixels=WIDTH)
    in_tribe = view.seat is not None and view.seat < rules.tribe_seats
    knows_works = view.revealed or rules.mode == "solo" or in_tribe
    _title(picture, s, rules, knows_works)
    _map(picture, s, view)
    _charts(picture, s, rules)
    _figures(picture, s, rules)
    _toughs(picture, s, rules, view.moves)
    _chronicle(picture, s, rules)
    _skills(picture, s, rules, view.moves)
    heading(picture, WIDTH - 96, SKILLS_TOP - 8, f"Discoveries {s.discoveries}")
    draw_wilderness(picture, s, rules, WIDTH - 86, SKILLS_TOP + 1, 86, labels=False)
    picture.rect(0, decisions.TOP - 10, MAP[2], 226, corner=6, stroke="line")
    decide = decisions.last_words if s.over else decisions.BY_STAGE[s.stage]
    prompt = decide(picture, s, rules, view.moves)
    if view.moves:
        picture.prompt = prompt
        picture.selected = {
            Stage.BUILDING: decisions.site_to_show(s, view.last),
            Stage.DECLARING: decisions.first_plan(s, rules),
            Stage.PLOTTING: "threat" if s.menace >= rules.threat_cost else None,
        }.get(s.stage)
    return picture


def _title(picture: wb.Scene, s: State, rules: Rules, knows_works: bool) -> None:
    name = chronicle.tribe_name(s, rules)
    write(picture, 0, 14, name, min(22, 700 / len(name)), True)
    turn = s.turn % rules.turns_per_cycle + 1
    date = f"Cycle {s.length}, turn {turn} of {rules.turns_per_cycle}"
    write(picture, RIGHT, 16, "The throw" if s.stage <= Stage.BUILDING else date, 14, True)
    noggin = f"Noggin {s.works.noggin}" if knows_works else "Works as last spied"
    picture.text(WIDTH, 16, noggin, size=14, bold=True, align="end", fill="accent")


def _map(picture: wb.Scene, s: State, view: wb.Viewpoint) -> None:
    if s.stage < Stage.BUILDING:
        _throw(picture, s)
        return
    clicks: dict[int, wb.Style] = {}
    if s.stage == Stage.BUILDING and view.moves:
        clicks = {site: {"select": site_name(site), "hover": NO_PREVIEW} for site in range(SITES)}
    plan = cave_map.draw_lair(picture, s, MAP, clicks)
    cave_map.legend(picture, plan, 0, MAP[1] + MAP[3] + 11, MAP[2], 10.5)
    write(picture, 6, MAP[1] + MAP[3] - 9, "One square is 10 feet", 9, fill="muted")


def _throw(picture: wb.Scene, s: State) -> None:
    frame = cave_map.rock(picture, MAP, (-10, -7, 21, 15))
    deciding = die_in_hand(s)
    for number, die in enumerate(s.throw):
        x, y = frame.at(*survey.landing(die))
        across, down = survey.outward(die)
        is_exit = die.face == s.throw[-1].face
        ends = [(x, y), (x + 52 * across, y + 52 * down)]
        picture.line(ends, arrow=True, stroke="good" if is_exit else "muted", dashed=not is_exit)
        if is_exit:
            picture.text(x + 74 * across, y + 52 * down, "exit", size=12, bold=True, fill="good")
        if number == deciding:
            picture.circle(x, y, 31, fill="accent", opacity=0.3)
        picture.die(x, y, die.face, size=42, glide=f"die {number}")
        people_word = ("males", "females", "children", "weak")[number]
        points = f"cave {SIDE_FACES - die.passage}, passage {die.passage}"
        use = "" if die.role == NOBODY else f" → {word(Role(die.role)).title()}"
        lines = f"Die {number + 1}{use}", f"{die.face} {people_word}"
        for row, line in enumerate((*lines, points if die.passage else "corner in doubt")):
            picture.text(x, y - down * 43 + 11.5 * (row - 1), line, size=10.5, bold=not row)


def _charts(picture: wb.Scene, s: State, rules: Rules) -> None:
    width, appetite, limit = COLUMN / 2 - 4, people.appetite(s), rules.mood_limit
    temper = ("aggressive", "sour", "calm", "content", "happy")[(s.mood + 12) // 5]
    target = rules.target_population
    charts = (
        ("Population", s.population(), s.past_population, {target: f"{target} wins"}, "good", ""),
        ("Nosh", s.nosh(), s.past_nosh, {appetite: "one meal"}, cave_map.OCHRE, ""),
        ("Mood", s.mood, s.past_mood, {limit: "only breed", -limit: "rebel"}, "accent", temper),
        ("Opposition", s.opposition, s.past_opposition, {TOP_RATING: "certain"}, "bad", ""),
    )
    for place, (title, now, past, limits, colour, words) in enumerate(charts):
        box = (RIGHT + place % 2 * (width + 8), MAP[1] + place // 2 * 82, width, 76)
        values = past if past and past[-1] == now else [*past, now]
        trend(picture, box, title, f"{words} {now}".strip(), values, limits, colour)


def _figures(picture: wb.Scene, s: State, rules: Rules) -> None:
    crowded = people.crowding_anger(s, rules) if s.stage > Stage.BUILDING else 0
    food = f"{s.deficit} short" if s.deficit else f"{s.fresh} fresh, {s.stored} stored"
    store = "" if s.deficit else f" of {rules.larder + s.perk(Effect.STORE)}"
    lines = {
        "Tribe": f"{s.males} males, {s.females} females, {sum(s.young)} young, {s.sick} sick",
        "Breeding": f"{sum(s.on_the_way)} on the way, {s.born} born",
        "Nosh": f"{food}{store}; eat {people.appetite(s)}, find {people.forage(s)} a turn",
        "Room": f"{lair.room(s)} cubes"
        + f"; crowded: −{crowded} mood a turn, fewer pups" * bool(crowded),
        "Lair": f"defence {lair.defence(s)}, cover {lair.cover(s)}, "
        f"warning {lair.total(s, Feature.SECTION)}, ways out {lair.escapes(s)}",
        "": f"seams {lair.total(s, Feature.FLOWSTONE)}, branches {lair.total(s, Feature.BRANCH)}, "
        f"holes {lair.total(s, Feature.HOLE)}, traps {lair.traps(s)}",
        "Armour": f"AC {lair.armour_class(s, False)}, at home {lair.armour_class(s, True)}; "
        f"saves {stats.saves_text(stats.common_saves(s))}",
    }
    alarming = {"Nosh": s.deficit, "Room": crowded}
    for row, (label, text) in enumerate(lines.items()):
        heading(picture, RIGHT, 208 + 15 * row, label)
        ink = "bad" if alarming.get(label) else "ink"
        write(picture, RIGHT + 64, 208 + 15 * row, text, 11, fill=ink)


def _toughs(picture: wb.Scene, s: State, rules: Rules, moves: Moves) -> None:
    y = 322
    heading(picture, RIGHT, y, "Toughs")
    for slot, tough in enumerate(s.toughs):
        if not tough.level():
            continue
        y += 18
        seat = f"{wb.Scene.seat_mark(tough.owner)} " * (rules.mode == "group")
        ink = wb.Scene.seat_colour(tough.owner) if seat else "ink"
        write(
            picture,
            RIGHT,
            y,
            seat + chronicle.tough_name(s, rules, tough.name)[:15],
            11,
            True,
            fill=ink,
        )
        calling = "Ogre" if tough.ogre else word(Role(tough.calling)).title()
        write(picture, RIGHT + 104, y, f"{calling} {tough.level()}", 11)
        scores = stats.scores_text(tough)
        brief = " ".join(scores.split()[:2]) + " …" * (scores.count(" ") > 1)
        write(picture, RIGHT + 180, y, brief, 11, tip=scores)
        health = f"{toughs.hit_points(tough)}/{toughs.full_hit_points(tough)} hp"
        write(picture, RIGHT + 238, y, health, 11, fill="bad" if tough.wounds else "muted")
        if s.stage > Stage.BUILDING:
            cost, move = toughs.promotion_cost(rules, tough), moves.get(wb.Move(Kind.PROMOTE, slot))
            tip = f"A level, and another d6, for {cost} Noggin"
            chip(picture, (WIDTH - 64, y - 8, 64, 16), f"+1 for {cost}", move=move, tip=tip)
    if toughs.free_slot(s) != NOBODY and s.stage > Stage.BUILDING:
        cost = toughs.recruit_cost(s, rules)
        write(picture, RIGHT, y + 21, f"New, {cost}", 9.5, fill="muted")
        for role in list(Role)[:CLASSES]:
            box, move = (
                (RIGHT + 38 + 55 * role, y + 12, 53, 18),
                moves.get(wb.Move(Kind.RECRUIT, role)),
            )
            tip = f"Recruit for {cost} Noggin: {decisions.ROLE_NOTES[role]}"
            chip(picture, box, f"{word(role).title():^9}", move=move, tip=tip)


def _chronicle(picture: wb.Scene, s: State, rules: Rules) -> None:
    """As many of the latest entries as fit under the Toughs. The newest turn's stand out."""
    top = 372 + 18 * min(7, max(2, toughs.count_toughs(s, True)))
    heading(picture, RIGHT, top, "Chronicle" if s.entries else "How to play")
    if not s.entries:
        paragraph(picture, RIGHT, top + 18, COLUMN, PRIMER.format(rules.target_population), 14)
    room = int((decisions.TOP + 212 - top) // 14)
    shown = []
    for entry in reversed(chronicle.latest(s, room)):
        lines = wrapped(chronicle.sentence(s, rules, entry), COLUMN - 24, 11)
        if (room := room - len(lines)) < 0:
            break
        shown.append((entry, lines))
    y, turn = top + 16, None
    for entry, lines in reversed(shown):
        if entry.turn != turn:
            write(picture, RIGHT, y, chronicle.date(rules, turn := entry.turn), 9.5, fill="muted")
        ink = "bad" if chronicle.is_reckoning(rules, entry) else "ink"
        for line in lines:
            is_new = entry.turn >= s.turn - 1
            write(picture, RIGHT + 28, y, line, 11, fill=ink, opacity=None if is_new else 0.7)
            y += 14


def _skills(picture: wb.Scene, s: State, rules: Rules, moves: Moves) -> None:
    works = s.works
    heading(picture, 0, SKILLS_TOP - 8, "Skills, bought with Noggin")
    for tree, title in enumerate(TREES):
        y = SKILLS_TOP + 2 + 44 * tree
        label, move = f"{title.title()} {works.trees[tree]}", moves.get(wb.Move(Kind.TRAIN, tree))
        chip(
            picture, (0, y, 84, 39), label, f"+1 for {rules.training_cost}", move=move, fill="board"
        )
        numbers = [n for n, words in enumerate(rules.texts.skills) if words.table == title]
        step = (WIDTH - 184) / max(7, len(numbers))
        for place, number in enumerate(numbers):
            skill, name = rules.book.skills[number], rules.texts.skills[number].name
            after = "" if skill.needs == NOBODY else rules.texts.skills[skill.needs].name
            note, fill = f"{skill.cost} Noggin", None
            if works.learned[number]:
                note, fill = "learned", "good"
            elif works.project == number:
                note, fill = f"turns left: {works.turns_left}", "shade"
            elif not skills.is_open(s, rules, number):
                note = (
                    f"at level {skill.level}"
                    if works.trees[tree] < skill.level
                    else f"after {after}"
                )
            tip = f"{name}: {', '.join(chronicle.effects_text(skill.perks))}. "
            tip += f"Noggin: {skill.cost}; turns: {skill.turns}" + f"; after {after}" * bool(after)
            move = moves.get(wb.Move(Kind.LEARN, number))
            chip(
                picture,
                (92 + step * place, y, step - 5, 39),
                name,
                note,
                move=move,
                fill=fill,
                tip=tip,
            )
