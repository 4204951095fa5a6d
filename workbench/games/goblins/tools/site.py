"""A tribe and its lair, written up as an adventure site for a role-playing game."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import workbench as wb
from workbench.games.goblins import chronicle, lair, people, stats, survey
from workbench.games.goblins.rules import Rules
from workbench.games.goblins.state import Entry, State
from workbench.games.goblins.terms import (
    DICE,
    HOME,
    SITES,
    SPAN,
    Event,
    Feature,
    Lurker,
    Stage,
    key_of,
    square_name,
    word,
)
from workbench.games.goblins.tools import site_pages
from workbench.games.goblins.tools.site_pages import Contents, Line, Place, Room
from workbench.parts.files import SEAL_COMMENT, PathLike, same_export, same_format, save
from workbench.study.text import count_of

VERSION = 1
MILES_A_SQUARE = 3
_AT_THE_TABLE = {
    Feature.NARROWS: "narrows, where big folk go in single file and fight at −2",
    Feature.ALCOVE: "alcove, with room for a goblin in ambush",
    Feature.SLOPE: "slope of 3 yards, down from the goblins' side",
    Feature.STEEP_SLOPE: "steep step, climbed at half speed",
    Feature.BOULDERS: "boulders and stalagmites, which give cover",
    Feature.FLOWSTONE: "flowstone or fissure, easily mined",
    Feature.HOLE: "natural hole, 10 feet deep",
    Feature.BRANCH: "blind branch",
    Feature.TWIST: "twist, which blocks sight and missiles",
    Feature.SMALL_WATER: "small pool",
    Feature.MEDIUM_WATER: "pool, waist-deep, with blind fish",
    Feature.BIG_WATER: "deep water, which blocks the way",
}
_MILESTONES = (
    *(Event.FOUNDING, Event.REBELLION, Event.CANNIBALISM, Event.FAMINE, Event.TOUGH_DIES),
    *(Event.LEARNED, Event.SPLIT, Event.DESTROYED, Event.STALLED),
)


@dataclass(frozen=True, repr=False)
class Site:
    """What `goblins.site` returns. It shows in a notebook, and `save` writes it."""

    _contents: Contents
    _sheet: State = field(compare=False)
    _rules: Rules = field(compare=False)

    def to_dict(self) -> dict[str, Any]:
        data = {"format": "workbench-adventure-site", "version": VERSION} | asdict(self._contents)
        plain: dict[str, Any] = json.loads(json.dumps(data))
        return plain

    def markdown(self) -> str:
        return site_pages.markdown(self._contents, self._sheet)

    def html(self) -> str:
        """A page to print, which needs no other file."""
        return site_pages.page(self._contents, self._sheet, self._rules)

    def save(self, path: PathLike, *, overwrite: bool = False) -> Path:
        """As .html, .md or .json."""
        page = same_export("a site", site_pages.SCALE)
        match Path(path).suffix.lower():
            case ".html" | ".htm":
                return save(path, f"{self.html()}\n{SEAL_COMMENT}", page, overwrite)
            case ".md":
                return save(path, f"{self.markdown()}\n{SEAL_COMMENT}", page, overwrite)
            case ".json":
                text = json.dumps(self.to_dict(), indent=1) + "\n"
                return save(path, text, same_format("adventure-site", VERSION), overwrite)
        raise wb.BadInput(f"A site's name ends in .html, .md or .json, and {path} does not.")

    def _repr_html_(self) -> str:
        return site_pages.article(self._contents, self._sheet, self._rules)

    def __repr__(self) -> str:
        return self.markdown()


def site(match: wb.Match, seat: int | None = 0) -> Site:
    """The tribe as it stands, as one seat knows it. Once the game is over, with every secret."""
    if not isinstance(match, wb.Match) or match.game.base_name != "goblins":
        raise wb.BadInput("goblins.site takes a match of goblins, such as board.match.")
    s, rules = match.state(seat), match.game.rules
    history = [_line(s, rules, entry) for entry in _entries(match)]
    if s.stage < Stage.BUILDING:
        lair.open_lair(s, rules)  # what the throw is sure to give
    roster = stats.roster(s, rules)
    contents = Contents(
        tribe=chronicle.tribe_name(s, rules),
        population=s.population(),
        summary=_summary(s),
        tactics=_tactics(s),
        rooms=list(_rooms(s, rules, roster)),
        roster=roster,
        possessions=_possessions(s, rules),
        surroundings=list(_surroundings(s, rules)),
        history=history,
    )
    return Site(contents, s, rules)


def _entries(match: wb.Match) -> Iterator[Entry]:
    """The sheet keeps only the latest entries, so they are gathered move by move."""
    told = 0
    for s in match.states():
        yield from chronicle.latest(s, s.entries - told)
        told = s.entries


def _line(s: State, rules: Rules, entry: Entry) -> Line:
    is_find = entry.event == Event.ROW and bool(rules.texts.rows[entry.subject].name)
    is_deadly = chronicle.is_reckoning(rules, entry) and entry.dead > 0
    text = chronicle.story(s, rules, entry) + f" ({entry.dead} dead.)" * bool(entry.dead)
    is_milestone = is_find or is_deadly or entry.event in _MILESTONES
    return Line(chronicle.date(rules, entry.turn), text, is_milestone)


def _summary(s: State) -> str:
    exits = count_of(lair.total(s, Feature.EXIT), "entrance")
    caves = f"four caves with {exits}, after {count_of(s.length, 'cycle')} of the moon"
    if s.population() == 0:
        return f"An empty lair of {caves}. The goblins are dead, but what they left is not tidied."
    temper = (
        "attack on sight" if s.mood < -3 else "would rather bargain" if s.mood > 3 else "are wary"
    )
    fed = "starving, and will do much for food" if s.deficit else "fed"
    packed = ", and badly crowded" * (4 * s.population() > 5 * lair.room(s))
    return (
        f"{count_of(s.population(), 'goblin')} in {caves}. They {temper}. They are {fed}{packed}."
    )


def _tactics(s: State) -> str:
    if s.population() == 0:
        return "Nobody resets the traps, so each works once."
    alert = min(5, 1 + lair.total(s, Feature.SECTION) // 4)
    ambush = min(5, 1 + lair.defence(s) // 5)
    cover = lair.armour_class(s, False) - lair.armour_class(s, True)
    holes = lair.escapes(s) - lair.total(s, Feature.EXIT)
    tunnels = f", or for {count_of(holes, 'hidden bolt-hole')} too tight for big folk"
    return (
        f"Sentries notice intruders on {alert} in 6, and a warned tribe surprises them on "
        f"{ambush} in 6. {f'At home, cover improves its armour class by {cover}. ' * bool(cover)}"
        f"When morale fails, the goblins run for the exits{tunnels * bool(holes)}."
    )


def _loot(s: State, rules: Rules) -> list[str]:
    things = rules.texts.words["loot"]
    first = s.name[0] + s.name[1]
    found = [things[(first + number) % len(things)] for number in range(min(s.loot, len(things)))]
    return found + [f"{25 * (s.loot - len(found))} gp in odds and ends"] * (s.loot > len(found))


def _occupants(s: State, roster: list[stats.StatLine]) -> list[list[str]]:
    """Toughs share the second cave and the weak the third. The rest fill the caves evenly."""
    caves: list[list[str]] = [[] for _ in range(DICE)]
    spare = [s.works.lair[cave][Feature.CUBE] for cave in range(DICE)]
    for line in sorted(roster, key=lambda line: line.kind in ("males", "females")):
        counts = [0] * DICE
        for _ in range(line.number):
            roomiest = max(range(DICE), key=spare.__getitem__)
            cave = {"tough": 1, "young": 2, "sick": 2, "wolves": 3}.get(line.kind, roomiest)
            if spare[cave] <= 0 and line.kind != "tough":
                cave = roomiest
            counts[cave] += 1
            spare[cave] -= 1
        for cave, count in enumerate(counts):
            group = line.kind.removesuffix("s") if count == 1 and "male" in line.kind else line.kind
            caves[cave] += [line.name if line.kind == "tough" else f"{count} {group}"] * bool(count)
    return caves


def _rooms(s: State, rules: Rules, roster: list[stats.StatLine]) -> Iterator[Room]:
    plan, words = survey.survey(s), rules.texts.words
    occupants, loot, traps = _occupants(s, roster), _loot(s, rules), survey.trap_sites(s)
    holes = lair.total(s, Feature.HOLE)
    for number in range(SITES):
        has, is_cave, die = s.works.lair[number], number < DICE, number % DICE
        texts = words["caves" if is_cave else "passages"]
        if is_cave:
            size = f"Cave of {count_of(has[Feature.CUBE], 'square')}"
            joined = [a + b - number for a, b, _, _ in plan.crawls if number in (a, b)]
            ways = [f"passage {key_of(DICE + die)}", *(f"a crawl to {key_of(n)}" for n in joined)]
        else:
            size = f"Passage of {10 * has[Feature.SECTION]} yards"
            ways = [f"cave {key_of(die)}", "an exit" if has[Feature.EXIT] else "a dead end"]
        yield Room(
            key=key_of(number),
            size=size,
            description=texts[die % len(texts)],
            ways=ways,
            features=[
                text + f" (×{has[feature]})" * (has[feature] > 1)
                for feature, text in _AT_THE_TABLE.items()
                if has[feature]
            ],
            traps=[
                # The first of the tables' traps is the one that a hole becomes.
                words["traps"][0 if place < holes else (place - holes + 1) % len(words["traps"])]
                for place, where in enumerate(traps)
                if where == number
            ],
            occupants=occupants[die] if is_cave else [],
            treasure={0: loot[1::3], 1: loot[::3], 3: loot[2::3]}.get(number, []),
            squares=plan.floors[number],
        )


def _possessions(s: State, rules: Rules) -> list[str]:
    food = max(0, s.nosh())
    meals = f", or {food / people.appetite(s):.1f} meals for the tribe" if s.population() else ""
    learned = [
        words for words, known in zip(rules.texts.skills, s.works.learned, strict=False) if known
    ]
    return [
        f"Food: {food} Nosh{meals}.",
        *(f"{skill.name}. {skill.line}" for skill in learned),
        *(f"{thing[0].upper()}{thing[1:]}." for thing in _loot(s, rules)),
    ]


def _bearing(square: int) -> str:
    across, down = square % SPAN - HOME % SPAN, square // SPAN - HOME // SPAN
    parts = ((down, "south", "north"), (across, "east", "west"))
    ways = [
        f"{MILES_A_SQUARE * abs(by)} miles {on if by > 0 else back}" for by, on, back in parts if by
    ]
    return f"{square_name(square)}: {', '.join(ways)}"


def _surroundings(s: State, rules: Rules) -> Iterator[Place]:
    for number, (row, square) in enumerate(zip(s.finds, s.find_squares, strict=True), 1):
        words = rules.texts.rows[row]
        yield Place(str(number), words.name, _bearing(square), words.line)
    for square, lurker in enumerate(s.lurking):
        if lurker:
            key, what = ("▲", "A war band") if lurker == Lurker.THREAT else ("■", "An outpost")
            name = word(Lurker(lurker)).title()
            yield Place(key, name, _bearing(square), f"{what} that the goblins have not found.")


REPORT = wb.Report("lair.html", site, (".html", ".md", ".json"), at_any_point=True)
