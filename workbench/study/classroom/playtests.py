"""A folder of people's games, beside what bots do with the same variants."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.bots.lineup import Player
from workbench.engine.errors import RuleError, unknown
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.engine.storage.files import PathLike
from workbench.study.classroom import playtest_file
from workbench.study.classroom.by_player import by_player
from workbench.study.classroom.folder import given_games, problem_sections, read_all
from workbench.study.classroom.playtest_file import HUMAN, RATINGS, Remarks
from workbench.study.estimate import ALPHA, Estimate, estimate_mean
from workbench.study.page import Bars, Example, Page, Section, Study, Table
from workbench.study.provenance import notes_of
from workbench.study.results.difference import paired_change
from workbench.study.results.outcome import Figure, common_figures, outcome_text, ways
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
        """A game kept under no name counts as a player of its own."""
        return self.remarks.player.strip().casefold() or self.file

    @property
    def people(self) -> list[int]:
        return [seat for seat, name in enumerate(self.remarks.seats) if name == HUMAN]


@dataclass(frozen=True)
class Variant:
    label: str
    played: Sequence[Played]
    bots: Results

    @cached_property
    def ratings(self) -> dict[str, float]:
        """One for each player, so that someone who plays ten games does not get ten votes."""
        given: dict[str, list[int]] = {}
        for each in self.played:
            if each.remarks.rating is not None:
                given.setdefault(each.who, []).append(each.remarks.rating)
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
        """One row a game."""
        rows = [
            {"file": file, "variant": variant.label}
            | remarks.model_dump(include={"player", "rating", "comment", "blind", "helped"})
            | {"seats": ", ".join(remarks.seats), "winner": variant.winner(match)}
            | {"ending": match.ending, "length": match.length}
            for variant in self._variants
            for file, remarks, match in variant.played
        ]
        return pd.DataFrame(rows)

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


def _sections(variant: Variant) -> list[Section]:
    played, bots = variant.played, variant.bots
    rows = [
        (figure.name, repr(figure), repr(bots.estimates[key]))
        for key, figure in variant.people.items()
    ]
    facing = [each for each in played if 0 < len(each.people) < len(each.remarks.seats)]
    players = count_of(len({each.who for each in played}), "player")
    text = f"{count_of(len(played), 'game')} by {players}."
    if facing and bots.games:
        won = np.array([np.mean([s in e.match.winners for s in e.people]) for e in facing])
        par = np.mean([np.mean([bots.win_rate(s).value for s in e.people]) for e in facing])
        rivals = sorted({name for each in facing for name in each.remarks.seats} - {HUMAN})
        rate = by_player(won, [each.who for each in facing], is_share=True)
        text += (
            f" With {listed(rivals)} at the table, people won {rate} of "
            f"{count_of(len(facing), 'game')}; among bots, the same seats win "
            f"{percent_text(float(par))}."
        )
    if helped := sum(each.remarks.helped for each in played):
        text += f" Hints or undone moves helped in {count_of(helped, 'game')}."
    said = [
        (
            remarks.player or "(no name)",
            f"{remarks.rating or '-'}{' (blind)' * remarks.blind}",
            f"{variant.winner(match)}, in {match.length} {match.game.length_unit}",
            remarks.comment,
        )
        for _, remarks, match in played
    ]
    tables = [
        Table("Figures", ("", "People's games", "Bots' games"), rows),
        Table("What they said", ("Player", "Rating", "Outcome", "Comment"), said),
    ]
    worst = min(played, key=lambda each: each.remarks.rating or BEST + 1)
    caption = "the lowest-rated game" if worst.remarks.rating else "one of these games"
    return [Section(variant.label, text, tables, example=Example(caption, worst.match.copy))]


def load_playtests(
    folder: PathLike,
    games: Game | Iterable[Game] = (),
    *,
    bots: Player | None = None,
    bot_games: int = 200,
    seed: int = 0,
    progress: bool = True,
) -> Playtests:
    """Read the games that people kept in a folder, and have bots play each variant among them.

    Args:
        folder: Its sub-folders are read too. A damaged file is named, and the rest load.
        games: Your own games and the variants with code that people played: files hold no code.
        bots: The bot to set beside people. By default, each game's `default_bot`.
        bot_games: How many games it plays of each variant.
    """
    known = given_games(games)
    found, problems = read_all(folder, ".json", lambda path: playtest_file.read(path, known))
    once = {remarks.id: Played(file, remarks, match) for file, (remarks, match) in found.items()}
    groups: dict[Game, list[Played]] = {}
    for each in once.values():
        groups.setdefault(each.match.game, []).append(each)
    jobs = [Job(game, bots_for(game, bots), bot_games, seed) for game in groups]
    with Runner("Bots", progress=progress, total=bot_games * len(jobs)) as runner:
        for job in jobs:
            try:
                runner.one(job)
            except RuleError as error:  # people's games of it still stand
                problems[f"the bots' games of {job.game.name}"] = str(error)
    headings = [job.unplayed.about.heading for job in jobs]
    variants = [
        Variant(
            heading + f" {job.game.fingerprint[:6]}" * (headings.count(heading) > 1),
            groups[job.game],
            runner.so_far(job),
        )
        for heading, job in zip(headings, jobs, strict=True)
    ]
    variants.sort(key=lambda each: each.label)
    return Playtests(variants, problems, not runner.interrupted)
