"""Where a set of results came from, as plain data that outlives the game object."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from workbench.bots.learning.training import Training, learner_of, shipped_bot
from workbench.bots.lineup import read_bot
from workbench.engine.outcome import Outcome
from workbench.engine.variants.additions import NamedMove, NewMove
from workbench.engine.version import VERSION
from workbench.study.text import listed

if TYPE_CHECKING:
    from workbench.bots.network.bot import LearnedBot
    from workbench.engine.game import Game
    from workbench.engine.match import Match

WINNING_MARGIN = "winning_margin"
AFRESH = "The game's trained bot was little help here, so some trainings began from nothing."


class Provenance(BaseModel):
    """The rules, bots, seed and version behind some games, and the names of their columns."""

    model_config = ConfigDict(frozen=True)

    game: str
    variant: str
    title: str
    fingerprint: str
    rules: dict[str, Any]
    changes: dict[str, Any]
    code_changes: dict[str, str]
    code_hashes: dict[str, str] = {}
    own_code: str = ""
    """A hash of the rules' code, if the game is a user's."""
    revision: int = 1
    former_fingerprint: str = ""
    """What a file of format version 1 calls the same rules."""
    kinds: tuple[str, ...] = ()
    new_rules: tuple[str, ...] = ()
    """The added moves and replaced rules: what games must use if they are to judge the variant."""
    bots: tuple[str, ...]
    """A trained bot goes by the hash of its weights, once it has them."""
    asked_bots: tuple[str, ...] = ()
    """The names that were given, if any of them had yet to be trained: "learned"."""
    learner: str = ""
    """For those, a hash of the learner and of the weights that it started from."""
    trainings: int = Field(1, ge=1, le=1_000_000)
    """Game i was played by training i % trainings."""
    notes: tuple[str, ...] = ()
    """What to bear in mind about the trained bots."""
    seed: int
    start_step: int | None = None
    """For games played onward from a position, how many moves had been made."""
    seen_by: int | None = None
    workbench: str = VERSION
    seat_names: tuple[str, ...]
    endings: tuple[str, ...]
    outcome: Outcome = "seats"
    best_score: Literal["highest", "lowest"] | None = None
    """None if the games have no scores."""
    played_for: Literal["score", "win"] = "win"
    length_unit: str
    metrics: dict[str, str]
    shares: tuple[str, ...]

    @classmethod
    def of(
        cls, game: Game, bots: tuple[str, ...], seed: int, start: Match | None, seen_by: int | None
    ) -> Self:
        seated = [read_bot(game, name) for name in dict.fromkeys(bots)]
        will_train = any(bot.needs_training for bot in seated)
        return cls(
            game=game.base_name,
            variant=game.name,
            title=game.title,
            fingerprint=game.fingerprint,
            rules={name: info.value for name, info in game.fields.items()},
            changes={name: game.fields[name].value for name in game.changes},
            code_changes=dict(game.code_changes),
            code_hashes={name: c.hashes.stored for name, c in game._logic.changes.items()},
            own_code=game._home.own_code,
            revision=game._definition.revision,
            former_fingerprint=game._fingerprints_over(game._values)[1],
            kinds=game.kinds,
            new_rules=(*game._logic.added(NewMove | NamedMove), *game._logic.replaced_rules),
            bots=bots,
            asked_bots=bots if will_train else (),
            learner=learner_of(game) if will_train else "",
            trainings=math.lcm(*(bot.trainings for bot in seated)),
            notes=_notes(game, bots, bots),
            seed=seed,
            start_step=None if start is None else len(start.history),
            seen_by=seen_by,
            seat_names=tuple(game.seat_names),
            endings=tuple(game.endings),
            outcome=game.outcome,
            best_score=game.best_score,
            played_for=game.played_for,
            length_unit=game.length_unit,
            metrics=dict(game.metrics),
            shares=tuple(sorted(game.shares)),
        )

    def with_trained(self, game: Game, bots: tuple[str, ...]) -> Self:
        """The same, once its bots have their weights and go by these names."""
        notes = _notes(game, bots, self.plain_bots)
        return self.model_copy(update={"bots": tuple(map(str, bots)), "notes": notes})

    def with_bots_of(self, other: Provenance) -> Self:
        return self.model_copy(update={"bots": other.bots, "notes": other.notes})

    @property
    def plain_bots(self) -> tuple[str, ...]:
        """Names that mean the same bots in every variant."""
        return self.asked_bots or self.bots

    @property
    def bots_for_any_variant(self) -> str | tuple[str, ...]:
        """One name fits another number of seats too."""
        bots = self.plain_bots
        return bots[0] if len(set(bots)) == 1 else bots

    @property
    def teams(self) -> list[tuple[int, ...]]:
        """The seats that always play together. Any other seat is a team of one."""
        seats = range(len(self.seat_names))
        if self.outcome == "won-lost":
            return [tuple(seats)]
        fixed = [] if self.outcome == "seats" else [s.seats for s in self.outcome if s.seats]
        return fixed + [(seat,) for seat in seats if not any(seat in team for team in fixed)]

    @property
    def heading(self) -> str:
        return self.title if self.variant == self.game else f"{self.title} ({self.variant})"

    @property
    def bots_text(self) -> str:
        return _lineup_text(self.plain_bots)

    @property
    def weights_text(self) -> str:
        """As `bots_text`, with each trained bot's hash."""
        return _lineup_text(self.bots) + f" ({self.trainings} trainings)" * (self.trainings > 1)

    def __str__(self) -> str:
        parts = [f"bots {self.weights_text}", f"seed {self.seed}", f"rules {self.fingerprint}"]
        if self.start_step is not None:
            seen = "" if self.seen_by is None else f" as {self.seat_names[self.seen_by]} sees it"
            parts.append(f"onward from a position{seen}")
        return "; ".join([*parts, f"Workbench {self.workbench}"])


def _lineup_text(bots: tuple[str, ...]) -> str:
    return bots[0] if len(set(bots)) == 1 else ", ".join(bots)


def _notes(game: Game, bots: tuple[str, ...], shown: tuple[str, ...]) -> tuple[str, ...]:
    notes = (
        f"About {plain.partition(' with')[0]}: {note}"
        for name, plain in dict(zip(bots, shown, strict=True)).items()
        if (learned := read_bot(game, name).learned)
        for note in [*learned.notes, *[AFRESH] * _began_afresh(game, plain, learned)]
    )
    return tuple(dict.fromkeys(notes))


def _began_afresh(game: Game, asked: str, learned: LearnedBot) -> bool:
    bot = read_bot(game, asked)
    if not (bot.needs_training and shipped_bot(game)):
        return False
    return learned.decisions == Training.behind_name(game, bot.effort).decisions


def notes_of(abouts: Iterable[Provenance]) -> list[str]:
    """The notes on the bots of several runs. One that holds for only some variants says which."""
    runs = [about for about in abouts if about.notes or about.learner]
    variants = {about.variant for about in runs}
    found = []
    for note in dict.fromkeys(note for about in runs for note in about.notes):
        having = list(dict.fromkeys(about.variant for about in runs if note in about.notes))
        found.append(note + f" (In {listed(having, 4)}.)" * (len(having) < len(variants)))
    return found


def differences(before: Provenance, after: Provenance) -> list[str]:
    """One line for each value, addition and function in which two variants differ."""
    code = (
        {name: text for name, text in side.code_changes.items() if text != f"the added rule {name}"}
        for side in (before, after)
    )
    old, new = code
    lines = rule_differences(before.rules, after.rules)
    lines += [f"with {text}" for name, text in new.items() if name not in old]
    lines += [f"without {text}" for name, text in old.items() if name not in new]
    for name, digest in before.code_hashes.items():
        if after.code_hashes.get(name, digest) != digest:
            lines.append(f"{name}: one version of its code → another")
    if before.revision != after.revision:
        lines.append(f"revision of the rules: {before.revision} → {after.revision}")
    if before.own_code != after.own_code and before.own_code and after.own_code:
        lines.append("the game's own code: one version → another")
    is_explained = lines or before.fingerprint in (after.fingerprint, after.former_fingerprint)
    if not is_explained and after.fingerprint != before.former_fingerprint:
        lines.append(f"the rules' code: {before.fingerprint} → {after.fingerprint}")
    return lines


def rule_differences(before: dict[str, Any], after: dict[str, Any]) -> list[str]:
    """One line for each rule that differs, such as "move_points: 3 → 6"."""
    return [
        f"{name}: {_brief(before, name)} → {_brief(after, name)}"
        if _brief(before, name) != _brief(after, name)
        else f"{name}: changed"
        for name in before | after
        if before.get(name) != after.get(name)
    ]


def _brief(rules: dict[str, Any], name: str) -> str:
    text = str(rules.get(name, "as shipped"))
    return text if len(text) <= 60 and "\n" not in text else "…"


def score_columns(about: Provenance) -> list[str]:
    """The keys of the figures that come from scores, beginning with the scores themselves."""
    if about.best_score is None:
        return []
    has_rivals = len(about.teams) > 1
    kinds = ("score", "margin", "place") if has_rivals else ("score",)
    by_seat = [f"{kind}_{seat}" for kind in kinds for seat in range(len(about.seat_names))]
    return by_seat + [WINNING_MARGIN] * has_rivals


def metric_columns(about: Provenance) -> dict[str, str]:
    """Each metric's column: its own name, unless one of ours has that name already."""
    taken = {"game", "winner", "ending", "length", "moves", "draws", "signature", "about"}
    taken |= {f"won_{seat}" for seat in range(len(about.seat_names))}
    taken |= {f"ending_{name}" for name in about.endings} | set(score_columns(about))
    return {name: f"metric_{name}" if name in taken else name for name in about.metrics}
