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
    Box,
    Reflowed,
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
    Lurker,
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
PHONE_MAP = (0, 0, 380, 300)
ENTRIES_ON_A_PHONE = 8
PRIMER = (
    "Grow the tribe to {} goblins. Each turn you take up to two actions and leave the rest to the "
    "opposition, which rises until a d20 brings a reckoning. Keep a meal of Nosh in hand, dig "
    "before the caves are crowded, and procrastinate to breed. Noggin buys Toughs, levels and "
    "skills. When things go badly, a Tough can give up a level to turn them. Whatever is outlined "
    "in purple can be clicked."
)


def scene(s: State, rules: Rules, view: wb.Viewpoint) -> wb.Scene:
    in_tribe = view.seat is not None and view.seat < rules.tribe_seats
    knows_works = view.revealed or rules.mode == "solo" or in_tribe
    if view.narrow:
        return _for_phone(s, rules, view, knows_works)
    picture = wb.Scene(WIDTH, HEIGHT, pixels=WIDTH)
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
        picture.selected = _first_selected(s, rules, view)
    return picture


def _first_selected(s: State, rules: Rules, view: wb.Viewpoint) -> str | None:
    return {
        Stage.BUILDING: decisions.site_to_show(s, view.last),
        Stage.DECLARING: decisions.first_plan(s, rules),
        Stage.PLOTTING: "threat" if s.menace >= rules.threat_cost else None,
    }.get(s.stage)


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
        _throw(picture, s, MAP)
        return
    clicks: dict[int, wb.Style] = {}
    if s.stage == Stage.BUILDING and view.moves:
        clicks = {site: {"select": site_name(site), "hover": NO_PREVIEW} for site in range(SITES)}
    plan = cave_map.draw_lair(picture, s, MAP, clicks)
    cave_map.legend(picture, plan, 0, MAP[1] + MAP[3] + 11, MAP[2], 10.5)
    write(picture, 6, MAP[1] + MAP[3] - 9, "One square is 10 feet", 9, fill="muted")


def _throw(picture: wb.Scene, s: State, box: Box) -> None:
    frame = cave_map.rock(picture, box, (-10, -7, 21, 15))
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


def _crowding(s: State, rules: Rules) -> int:
    return people.crowding_anger(s, rules) if s.stage > Stage.BUILDING else 0


def _facts(s: State, rules: Rules) -> dict[str, str]:
    crowded = _crowding(s, rules)
    food = f"{s.deficit} short" if s.deficit else f"{s.fresh} fresh, {s.stored} stored"
    store = "" if s.deficit else f" of {rules.larder + s.perk(Effect.STORE)}"
    return {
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


def _figures(picture: wb.Scene, s: State, rules: Rules) -> None:
    alarming = {"Nosh": s.deficit, "Room": _crowding(s, rules)}
    for row, (label, text) in enumerate(_facts(s, rules).items()):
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


def _for_phone(s: State, rules: Rules, view: wb.Viewpoint, knows_works: bool) -> wb.Scene:
    """One picture, of the lair or the wilderness; then the choices as buttons; then the figures."""
    picture = wb.Scene(*PHONE_MAP[2:], pixels=PHONE_MAP[2])
    _phone_map(picture, s, rules, view)
    sheet = Reflowed()
    if s.over:
        decisions.last_words(sheet, s, rules, view.moves)
        sheet.prose = sheet.prose[: -decisions.LINES_OF_CODE]
    elif s.stage == Stage.DECLARING:
        decisions.list_plans(sheet, s, rules, view.moves)
    else:
        prompt = decisions.BY_STAGE[s.stage](sheet, s, rules, view.moves)
        sheet.prose += [prompt] * bool(view.moves)
    picture.prompt, picture.buttons = " ".join(sheet.prose), sheet.buttons
    picture.selected = _first_selected(s, rules, view) if view.moves else None
    _toughs(purchases := Reflowed(), s, rules, view.moves)
    _skills(purchases, s, rules, view.moves)
    tips = {each.style.get("move"): each.style.get("tip") for each in purchases.shapes}
    for each in purchases.buttons:
        move = each.style["move"]
        picture.button(move.capitalize(), move=move, tip=tips[move] or each.style.get("tip"))
    _phone_panels(picture, s, rules, knows_works)
    return picture


def _phone_map(picture: wb.Scene, s: State, rules: Rules, view: wb.Viewpoint) -> None:
    if s.stage in (Stage.SEARCHING, Stage.PLOTTING) and not s.over:
        boxes = draw_wilderness(picture, s, rules, 40, 0, PHONE_MAP[3], labels=False)
        for (kind, square, lurker, _), name in view.moves.items():
            if kind == Kind.PLACE or (s.stage == Stage.SEARCHING and kind == Kind.SEARCH):
                key = word(Lurker(lurker)) if kind == Kind.PLACE else None
                picture.rect(*boxes[square], fill="none", stroke="accent", move=name, when=key)
    elif s.stage < Stage.BUILDING:
        _throw(picture, s, PHONE_MAP)
    else:
        cave_map.draw_lair(picture, s, PHONE_MAP, {})
    for shape in picture.shapes:
        if shape.kind == "text":
            shape.geometry["size"] = max(12.5, shape.geometry["size"])


def _phone_panels(picture: wb.Scene, s: State, rules: Rules, knows_works: bool) -> None:
    turn = s.turn % rules.turns_per_cycle + 1
    figures = {
        "Goblins": f"{s.population()}, and {rules.target_population} wins",
        "Noggin": s.works.noggin if knows_works else f"{s.works.noggin}, as last spied",
        "Mood": f"{s.mood}, between −{rules.mood_limit} and {rules.mood_limit}",
        "Opposition": f"{s.opposition} of {TOP_RATING}",
        **_facts(s, rules),
        "Discoveries": s.discoveries,
    }
    title = f"{chronicle.tribe_name(s, rules)}: cycle {s.length}, turn {turn}"
    picture.table(title, [], figures.items())
    rows = [
        (
            f"{wb.Scene.seat_mark(each.owner)} " * (rules.mode == "group")
            + chronicle.tough_name(s, rules, each.name),
            f"{'Ogre' if each.ogre else word(Role(each.calling)).title()} {each.level()}",
            stats.scores_text(each),
            f"{toughs.hit_points(each)}/{toughs.full_hit_points(each)} hp",
        )
        for each in s.toughs
        if each.level()
    ]
    if rows:
        picture.table("Toughs", [], rows)
    names = [words.name for words in rules.texts.skills]
    known = [f"{tree.title()} {s.works.trees[n]}" for n, tree in enumerate(TREES)]
    known += [name for n, name in enumerate(names) if s.works.learned[n]]
    known += [f"learning {name}" for n, name in enumerate(names) if s.works.project == n]
    picture.note("Skills", ", ".join(known))
    if entries := chronicle.latest(s, ENTRIES_ON_A_PHONE):
        told = (chronicle.sentence(s, rules, entry) for entry in reversed(entries))
        picture.note("Chronicle, the latest first", *told)
