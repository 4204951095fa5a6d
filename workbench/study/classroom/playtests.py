"""A folder of people's games, beside what bots do with the same variants."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.bots.learning.training import as_shipped
from workbench.bots.lineup import Player
from workbench.engine.errors import RuleError, unknown
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.engine.storage.files import PathLike
from workbench.study.classroom import playtest_file
from workbench.study.classroom.by_player import by_player
from workbench.study.classroom.by_role import (
    Disagreement,
    Sitting,
    disagreement_table,
    disagreements,
    role_of,
    wins_by_role,
)
from workbench.study.classroom.folder import given_games, problem_sections, read_all
from workbench.study.classroom.playtest_file import HUMAN, RATINGS, Remarks, Review
from workbench.study.estimate import ALPHA, Estimate, estimate_mean
from workbench.study.page import Bars, Example, Page, Section, Study, Table
from workbench.study.provenance import notes_of
from workbench.study.results.difference import paired_change
from workbench.study.results.outcome import Figure, common_figures, outcome_text, seat_ways, ways
from workbench.study.results.results import Results
from workbench.study.running.job import Job
from workbench.study.running.runner import Runner
from workbench.study.simulate import bots_for
from workbench.study.stats.digits import percent_text
from workbench.study.text import count_of, listed

WORST, BEST = RATINGS[0], RATINGS[-1]


class Played(NamedTuple):
    file: str
    remarks: Remarks
    match: Match

    @property
    def who(self) -> str:
        """Its player, or its group. A game kept under no name counts as a player of its own."""
        return " & ".join(sorted(map(self.name_of, self.remarks.voices)))

    def name_of(self, review: Review) -> str:
        return review.player.strip().casefold() or self.file

    @property
    def people(self) -> list[int]:
        return [seat for seat, name in enumerate(self.remarks.seats) if name == HUMAN]


@dataclass(frozen=True)
class Variant:
    label: str
    played: Sequence[Played]
    bots: Results
    adviser: str = ""
    disagreements: Sequence[Disagreement] = ()

    @cached_property
    def roles(self) -> dict[str, Estimate]:
        return wins_by_role(_sittings(self.played))

    def par(self, role: str) -> Estimate:
        """How often that role wins among bots."""
        about = self.bots.about
        keys = {way.name: way.key for way in (*seat_ways(about), *ways(about))}
        return self.bots.estimates[keys[role]]

    @cached_property
    def ratings(self) -> dict[str, float]:
        """One for each player, so that someone who plays ten games does not get ten votes."""
        given: dict[str, list[int]] = {}
        for each in self.played:
            for review in each.remarks.voices:
                if review.rating is not None:
                    given.setdefault(each.name_of(review), []).append(review.rating)
        return {who: float(np.mean(marks)) for who, marks in given.items()}

    @property
    def rating(self) -> Estimate:
        marks = np.array(list(self.ratings.values()), float)
        return estimate_mean(marks, "Rating", limits=(WORST, BEST))

    @cached_property
    def people(self) -> dict[str, Estimate]:
        """Under the keys of `Results.figures`."""
        figures = self._figures([each.match for each in self.played])
        players = [each.who for each in self.played]
        return {
            key: by_player(values, players, label, is_share=is_share, key=key)
            for key, (_, label, is_share, values) in figures.items()
        }

    def winner(self, match: Match) -> str:
        """Who won one of its games, as the game counts that."""
        figures = self._figures([match])
        came_out = (way for way in ways(self.bots.about) if figures[way.key].values[0])
        return " & ".join(way.name for way in came_out if way.key != "draws") or "nobody"

    def _figures(self, matches: Sequence[Match]) -> dict[str, Figure]:
        about = self.bots.about
        seats = range(len(about.seat_names))
        return common_figures(
            about,
            np.array([[seat in match.winners for seat in seats] for match in matches]),
            np.array([about.endings.index(match.ending or "") for match in matches]),
            np.array([match.length for match in matches]),
        )


@dataclass(frozen=True, repr=False)
class Playtests(Study):
    """What `load_playtests` returns."""

    _variants: Sequence[Variant]
    problems: dict[str, str]
    """Each file that could not be read, and why."""
    complete: bool = True

    @property
    def _played(self) -> list[tuple[str, Played]]:
        return [(variant.label, each) for variant in self._variants for each in variant.played]

    @property
    def table(self) -> pd.DataFrame:
        """One row a game; or from a table, one for each person in it."""
        rows = [
            {"file": file, "variant": variant.label}
            | review.model_dump(exclude={"seat"})
            | remarks.model_dump(include={"blind", "helped"})
            | {"role": role_of(match, review.seat) if remarks.reviews else ""}
            | {"seats": ", ".join(remarks.seats), "winner": variant.winner(match)}
            | {"ending": match.ending, "length": match.length}
            for variant in self._variants
            for file, remarks, match in variant.played
            for review in remarks.voices
        ]
        return pd.DataFrame(rows)

    @property
    def roles(self) -> dict[str, dict[str, Estimate]]:
        """By variant, how often people won in each role."""
        return {variant.label: variant.roles for variant in self._variants}

    @property
    def disagreements(self) -> dict[str, Sequence[Disagreement]]:
        """By variant, the kinds of move on which people and the adviser differ most often."""
        return {variant.label: variant.disagreements for variant in self._variants}

    def replay(self, file: str) -> Match:
        matches = {each.file: each.match for _, each in self._played}
        if file not in matches:
            raise unknown("playtest", file, matches)
        return matches[file].copy()

    @property
    def estimates(self) -> dict[str, Estimate]:
        return {
            f"{variant.label}: {figure.name}": figure
            for variant in self._variants
            for figure in (variant.rating, *variant.people.values())
        }

    @property
    def verdict(self) -> str:
        games, variants = count_of(len(self._played), "game"), len(self._variants)
        sentences = [f"People played {games} of {count_of(variants, 'variant')}."]
        sentences += [
            f"{variant.label}: {outcome_text(variant.bots.about, variant.people)}."
            for variant in self._variants
            if variant.bots.about.outcome != "seats"
        ]
        rated = [variant for variant in self._variants if variant.ratings]
        pairs = list(combinations(rated, 2))
        leads = [lead for a, b in pairs if (lead := _clear_lead(a, b, ALPHA / len(pairs)))]
        if pairs:
            sentences += leads or ["No variant is clearly rated above another."]
        if self.problems:
            sentences.append(f"Left out: {listed(list(self.problems))}.")
        return " ".join(sentences)

    def _page(self) -> Page:
        sections = problem_sections(self.problems)
        ratings = {each.label: each.rating for each in self._variants if each.ratings}
        if ratings:
            sections.append(Section(charts=[Bars("Rating, from 1 to 5", ratings, WORST)]))
        for variant in self._variants:
            sections += _sections(variant)
        runs = [variant.bots for variant in self._variants]
        bots = dict.fromkeys(f"{run.games_text} by {run.about.bots_text}" for run in runs)
        basis = f"Beside {listed(list(bots))} of each variant; 95% intervals." * bool(bots)
        return Page("People beside bots", basis, sections, notes=notes_of(r.about for r in runs))


def _clear_lead(one: Variant, other: Variant, alpha: float) -> str:
    """Those who rated both are paired."""
    players = list(one.ratings | other.ratings)
    before, after = (
        np.array([each.ratings.get(who, np.nan) for who in players]) for each in (one, other)
    )
    low, high, _ = paired_change(before, after, alpha, (WORST, BEST))
    better, worse = (other, one) if low > 0 else (one, other)
    return f"They clearly rate {better.label} above {worse.label}." * (low > 0 or high < 0)


def _sittings(played: Sequence[Played]) -> list[Sitting]:
    return [Sitting(e.match, seat, e.file, e.who) for e in played for seat in e.people]


def _lowest_rating(played: Played) -> int:
    return min(review.rating or BEST + 1 for review in played.remarks.voices)


def _advice(
    game: Game, played: Sequence[Played], bot: Player | None
) -> tuple[str, list[Disagreement]]:
    """A trained bot advises with the weights that come with the game, as at a board."""
    bot = bot or ("expert" if game.default_bot == "learned" else game.default_bot)
    name = bot if isinstance(bot, str) else "the bot"
    return name, disagreements(_sittings(played), as_shipped(game, bot)[0])


def _sections(variant: Variant) -> list[Section]:
    played, bots = variant.played, variant.bots
    by_seat = {way.key for way in seat_ways(bots.about)} - {way.key for way in ways(bots.about)}
    rows = [
        (figure.name, repr(figure), repr(bots.estimates[key]))
        for key, figure in variant.people.items()
        if key not in by_seat
    ]
    facing = [each for each in played if 0 < len(each.people) < len(each.remarks.seats)]
    names = {each.name_of(review) for each in played for review in each.remarks.voices}
    players = count_of(len(names), "player")
    text = f"{count_of(len(played), 'game')} by {players}."
    if facing and bots.games:
        won = np.array([np.mean([s in e.match.winners for s in e.people]) for e in facing])
        par = np.mean(
            [np.mean([variant.par(role_of(e.match, s)).value for s in e.people]) for e in facing]
        )
        places = "seats" if isinstance(bots.about.outcome, str) else "roles"
        rivals = sorted({name for each in facing for name in each.remarks.seats} - {HUMAN})
        rate = by_player(won, [each.who for each in facing], is_share=True)
        text += (
            f" With {listed(rivals)} at the table, people won {rate} of "
            f"{count_of(len(facing), 'game')}; among bots, the same {places} win "
            f"{percent_text(float(par))}."
        )
    if helped := sum(each.remarks.helped for each in played):
        text += f" Hints or undone moves helped in {count_of(helped, 'game')}."
    said = [
        (
            (review.player or "(no name)")
            + (f" ({role_of(match, review.seat)})" if remarks.reviews else ""),
            f"{review.rating or '-'}{' (blind)' * remarks.blind}",
            f"{variant.winner(match)}, in {match.length} {match.game.length_unit}",
            review.comment,
        )
        for _, remarks, match in played
        for review in remarks.voices
    ]
    roles = [
        (role, str(won.games), repr(won), repr(variant.par(role)))
        for role, won in variant.roles.items()
    ]
    tables = [
        Table("Figures", ("", "People's games", "Bots' games"), rows),
        *[Table("By role", ("As", "Games", "People win", "Bots win"), roles)] * bool(roles),
        *[disagreement_table(variant.disagreements, variant.adviser)] * bool(variant.disagreements),
        Table("What they said", ("Player", "Rating", "Outcome", "Comment"), said),
    ]
    worst = min(played, key=_lowest_rating)
    caption = "the lowest-rated game" if _lowest_rating(worst) <= BEST else "one of these games"
    return [Section(variant.label, text, tables, example=Example(caption, worst.match.copy))]


def load_playtests(
    folder: PathLike,
    games: Game | Iterable[Game] = (),
    *,
    bots: Player | None = None,
    adviser: Player | None = None,
    bot_games: int = 200,
    seed: int = 0,
    progress: bool = True,
) -> Playtests:
    """Read the games that people kept in a folder, and have bots play each variant among them.

    Args:
        folder: Its sub-folders are read too. A damaged file is named, and the rest load.
        games: Your own games and the variants with code that people played: files hold no code.
        bots: The bot to set beside people. By default, each game's `default_bot`.
        adviser: The bot whose moves people's are set against. By default `bots`, if that is given;
            or else `expert`, or `search` in a game that does not come trained.
        bot_games: How many games it plays of each variant.
    """
    known = given_games(games)
    found, problems = read_all(folder, ".json", lambda path: playtest_file.read(path, known))
    once = {remarks.id: Played(file, remarks, match) for file, (remarks, match) in found.items()}
    groups: dict[Game, list[Played]] = {}
    for each in once.values():
        groups.setdefault(each.match.game, []).append(each)
    jobs = [Job(game, bots_for(game, bots), bot_games, seed) for game in groups]
    advice: dict[Game, tuple[str, list[Disagreement]]] = {}
    with Runner("Bots", progress=progress, total=bot_games * len(jobs)) as runner:
        for job in jobs:
            try:
                runner.one(job)
                advice[job.game] = _advice(job.game, groups[job.game], adviser or bots)
            except RuleError as error:  # people's games of it still stand
                problems[f"the bots' games of {job.game.name}"] = str(error)
    headings = [job.unplayed.about.heading for job in jobs]
    variants = [
        Variant(
            heading + f" {job.game.fingerprint[:6]}" * (headings.count(heading) > 1),
            groups[job.game],
            runner.so_far(job),
            *advice.get(job.game, ("", [])),
        )
        for heading, job in zip(headings, jobs, strict=True)
    ]
    variants.sort(key=lambda each: each.label)
    return Playtests(variants, problems, not runner.interrupted)
