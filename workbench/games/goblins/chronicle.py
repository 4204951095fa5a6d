"""The chronicle: kept as numbers on the sheet, and put into words for whoever reads it."""

import re

import workbench as wb
from workbench.games.goblins.rules import Rules
from workbench.games.goblins.state import ENTRIES_KEPT, Entry, State
from workbench.games.goblins.terms import LASTING, Degree, Effect, Event, square_name, word

DEGREES = ("failure", "partial success", "success")
_NAMES_A_TOUGH = (Event.RECRUIT, Event.LEVEL_GIVEN, Event.TOUGH_DIES)
_SCALED = (Effect.NOSH, Effect.KILLED, Effect.HURT, Effect.LITTERS, Effect.PUPS, Effect.DIG)


def record(
    s: State,
    rules: Rules,
    event: Event,
    subject: int = 0,
    number: int = 0,
    nosh: int = 0,
    dead: int = 0,
    hurt: int = 0,
) -> None:
    entry = s.chronicle[s.entries % ENTRIES_KEPT]
    entry.turn, entry.event, entry.subject, entry.number = s.turn, event, subject, number
    entry.nosh, entry.dead, entry.hurt = nosh, dead, hurt
    s.entries += 1
    tell(s, rules, entry)


@wb.narration
def tell(s: State, rules: Rules, entry: Entry) -> None:
    wb.log(sentence(s, rules, entry))


@wb.narration
def tell_tribe_of_skill(rules: Rules, skill: int, finished: bool) -> None:
    words = rules.texts.skills[skill]
    line = f"{words.name}: {words.line}" if finished else f"Work begins on {words.name}."
    wb.log(line, to=range(rules.tribe_seats))


def tribe_name(s: State, rules: Rules) -> str:
    words = rules.texts.words
    rolled = f"The {words['tribe_first'][s.name[0]]}{words['tribe_second'][s.name[1]]}"
    return rules.tribe_name or rolled


def tough_name(s: State, rules: Rules, number: int) -> str:
    """Each tribe starts at its own place in the list, and numbers the names that come round."""
    names = rules.texts.words["toughs"]
    name = names[(7 * s.name[0] + 3 * s.name[1] + number) % len(names)]
    return name if number < len(names) else f"{name} {number // len(names) + 1}"


def latest(s: State, count: int) -> list[Entry]:
    first = max(0, s.entries - min(count, ENTRIES_KEPT))
    return [s.chronicle[number % ENTRIES_KEPT] for number in range(first, s.entries)]


def date(rules: Rules, turn: int) -> str:
    cycle, within = divmod(turn, rules.turns_per_cycle)
    return f"{cycle + 1}.{within + 1}"


def is_reckoning(rules: Rules, entry: Entry) -> bool:
    return entry.event == Event.ROW and rules.texts.rows[entry.subject].table.endswith("reckonings")


def row_line(rules: Rules, row: int, turn: int) -> str:
    lines = rules.texts.rows[row].lines
    return lines[turn % len(lines)]


def story(s: State, rules: Rules, entry: Entry) -> str:
    if entry.event == Event.ROW:
        return row_line(rules, entry.subject, entry.turn)
    lines = rules.texts.lines[Event(entry.event).name.lower()]
    name, after = square_name(entry.subject), ""
    if entry.event in _NAMES_A_TOUGH:
        name = tough_name(s, rules, entry.subject)
    elif entry.event == Event.LEARNED:
        skill = rules.texts.skills[entry.subject]
        name, after = skill.name, f" {skill.line}"
    blanks = {"{name}": name, "{tribe}": tribe_name(s, rules)}
    line = lines[(entry.turn + entry.subject) % len(lines)]
    return re.sub(r"\{name\}|\{tribe\}", lambda found: blanks[found[0]], line) + after


def effects_text(effects: list[int], skip: tuple[int, ...] = ()) -> list[str]:
    """Effects in the tables' own terms."""
    names = {
        Effect.NOGGIN: "Noggin",
        Effect.DISCOVERIES: "Discoveries",
        Effect.FORAGE: "Nosh a turn",
    }
    shares = (Effect.NOSH, Effect.KILLED, Effect.HURT, Effect.SPOILT, Effect.LITTERS)
    return [
        f"{amount}% {'of the food ' * (effect == Effect.SPOILT)}{word(effect)}"
        if effect in shares
        else f"{amount:+} {names.get(effect, word(effect))}"
        for effect, amount in zip(Effect, effects, strict=False)
        if amount and effect not in skip
    ]


def consequences(rules: Rules, entry: Entry) -> str:
    parts = [f"{entry.nosh:+} Nosh"] * bool(entry.nosh)
    parts += [f"{entry.dead} dead"] * bool(entry.dead) + [f"{entry.hurt} hurt"] * bool(entry.hurt)
    if entry.event == Event.CYCLE:
        parts.append(f"{entry.number} of the weak become active")
    elif entry.event == Event.LEARNED:
        parts += effects_text(rules.book.skills[entry.subject].perks[:LASTING])
    elif entry.event == Event.ROW:
        effects = rules.book.rows[entry.subject].effects
        if is_reckoning(rules, entry):
            parts[:0] = [("routed", "partly held off", "held off")[Degree(entry.number)]]
        elif entry.number:
            parts.append(f"+{entry.number} {'room' if effects[Effect.DIG] else 'on the way'}")
        parts += effects_text(effects, (*_SCALED, Effect.FINDS, Effect.SPOILT))
    return ", ".join(parts)


def sentence(s: State, rules: Rules, entry: Entry) -> str:
    results = consequences(rules, entry)
    return (
        "Reckoning! " * is_reckoning(rules, entry)
        + story(s, rules, entry)
        + (f" ({results})" if results else "")
    )
