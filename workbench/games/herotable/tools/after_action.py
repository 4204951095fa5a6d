"""The after-action report of a battle: who fled, scattered or fell, and who can fight again."""

import json
from dataclasses import asdict, dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import htpy as h

import workbench as wb
from workbench.engine.drawing.svg import table_html
from workbench.games.herotable.battle import Heroband
from workbench.games.herotable.files import VERSION
from workbench.games.herotable.state import Band, Status
from workbench.parts.files import SEAL_COMMENT, PathLike, same_export, same_format, save
from workbench.parts.markdown import as_text
from workbench.study.text import count_of

_FATES = {
    Status.UNPLACED: "not yet placed",
    Status.COMING: "never arrived",
    Status.FIGHTING: "on the field",
    Status.RETREATED: "fled",
    Status.SCATTERED: "scattered",
    Status.FALLEN: "fell",
}
_EVENTS = {
    (Status.COMING, Status.FIGHTING): "{} came to help",
    (Status.FIGHTING, Status.RETREATED): "{} left the field",
    (Status.FIGHTING, Status.SCATTERED): "{} scattered, their hero among them",
    (Status.FIGHTING, Status.FALLEN): "the hero of {} fell",
}
_COLUMNS = ("Band", "Side", "Fate", "Casualties", "Exhaustion")


@dataclass(frozen=True)
class Fate:
    name: str
    side: str
    fate: str
    casualties: int
    exhaustion: int


@dataclass(frozen=True, repr=False)
class AfterAction:
    battle: str
    winner: str | None
    story: tuple[str, ...]
    bands: tuple[Fate, ...]
    survivors: tuple[Heroband, ...]
    """The next battle's roster. Casualties are kept, and a lone hero has no Strength or Skill."""

    def markdown(self) -> str:
        rows = [_COLUMNS, ["---"] * len(_COLUMNS)]
        rows += [[as_text(str(cell)) for cell in asdict(band).values()] for band in self.bands]
        table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
        story = "\n".join(f"- {as_text(sentence)}" for sentence in self.story)
        return f"# After action: {as_text(self.battle)}\n\n{story}\n\n{table}\n"

    def to_dict(self) -> dict[str, Any]:
        survivors = [band.model_dump(mode="json") for band in self.survivors]
        header = {"format": "workbench-after-action", "version": VERSION}
        return header | asdict(self) | {"survivors": survivors}

    def save(self, path: PathLike, *, overwrite: bool = False) -> Path:
        """As .md to read, or as .json, which also loads as the survivors' roster."""
        match Path(path).suffix.lower():
            case ".md":
                guard = same_export("a report", r"\A# After action: ")
                return save(path, f"{self.markdown()}\n{SEAL_COMMENT}", guard, overwrite)
            case ".json":
                text = json.dumps(self.to_dict(), indent=2) + "\n"
                return save(path, text, same_format("after-action", VERSION), overwrite)
        raise wb.BadInput(f"A report's name ends in .md or .json, and {path} does not.")

    def __repr__(self) -> str:
        return "\n".join(self.story)

    def _repr_html_(self) -> str:
        story = h.ul[(h.li[sentence] for sentence in self.story)]
        table = table_html(_COLUMNS, (map(str, asdict(band).values()) for band in self.bands))
        return str(h.fragment[h.h4[f"After action: {self.battle}"], story, table])


def after_action(match: wb.Match) -> AfterAction:
    """The referee's report on a battle, finished or not."""
    if not isinstance(match, wb.Match) or match.game.base_name != "herotable":
        raise wb.BadInput("An after-action report needs a match of herotable, such as board.match.")
    battle = match.game.rules.battle
    pairs = list(zip(battle.bands, match.state(None, reveal=True).bands, strict=False))
    return AfterAction(
        battle=battle.name,
        winner=match.game.seat_names[match.winners[0]].lower() if match.winners else None,
        story=(_outcome(match), *_events(match)),
        bands=tuple(
            Fate(given.name, given.side, _fate(band), band.casualties, band.exhaustion)
            for given, band in pairs
        ),
        survivors=tuple(
            _survivor(given, band)
            for given, band in pairs
            if band.status not in (Status.SCATTERED, Status.FALLEN)
        ),
    )


def _fate(band: Band) -> str:
    fate = _FATES[Status(band.status)]
    return (
        f"scattered; the hero {'is ' * (band.status == Status.FIGHTING)}{fate}"
        if band.alone
        else fate
    )


def _survivor(given: Heroband, band: Band) -> Heroband:
    after = {"casualties": min(band.casualties, 30), "square": "", "arrives": 1}
    alone = {"strength": 0, "skill": 0, "casualties": 0} if band.alone else {}
    return given.model_copy(update=after | alone)


def _outcome(match: wb.Match) -> str:
    if not match.history:
        return "Nobody has moved on this board yet."
    span = f"after {match.state(None).clock} segments in {count_of(match.length, 'phase')}"
    if match.winners:
        return f"The {match.game.seat_names[match.winners[0]].lower()} held the field {span}."
    verdicts = {None: "The battle was still undecided", "both_gone": "Nobody was left on the field"}
    return f"{verdicts.get(match.ending, 'Both sides drew off')} {span}."


def _events(match: wb.Match) -> list[str]:
    told, rules = [], match.game.rules
    for before, s in pairwise(match.states()):
        if s.first_melee and not before.first_melee:
            *others, last = (rules.battle.name_of(band.index) for band in s.bands if band.in_melee)
            names = f"{', '.join(others)} and {last}"
            told.append(f"In phase {s.length}, {names} were the first to come to blows.")
        for was, band in zip(before.bands, s.bands, strict=True):
            name = rules.battle.name_of(band.index)
            # One move can settle a scattering and then play the segment in which the hero falls.
            if band.alone and not was.alone:
                event = f"{name} scattered, and their hero fought on alone"
                told.append(f"In phase {before.length}, {event}.")
            if event := _EVENTS.get((was.status, band.status), ""):
                told.append(f"In phase {band.left_in or s.length}, {event.format(name)}.")
    return told


REPORT = wb.Report("battle.md", lambda match, _seat: after_action(match), (".md", ".json"))
SURVIVORS = wb.Report("survivors.json", REPORT.make)
