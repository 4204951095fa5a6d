"""`wb.skill`: what thought is worth, which bots beat which, and what each move is worth."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, islice
from typing import Any

import numpy as np

from workbench.bots.lineup import MOST_SIMULATIONS, Player, lineup, read_bot
from workbench.engine.errors import BadInput, RuleError, shorten, whole_number
from workbench.engine.game import Game
from workbench.study.estimate import Estimate, estimate_mean
from workbench.study.page import Bars, Chart, Curves, Grid, Page, Section, Study
from workbench.study.provenance import notes_of
from workbench.study.results.figures import outcome_table
from workbench.study.results.outcome import outcome_text
from workbench.study.results.results import Results
from workbench.study.results.untried import cannot_judge
from workbench.study.running import ambient
from workbench.study.running.job import Job
from workbench.study.running.runner import Folder, Runner, never_ends
from workbench.study.simulate import DEFAULT_SEED, require_game
from workbench.study.skill.matchup import EVEN, Matchup, Score, is_one_sided
from workbench.study.skill.ratings import rate_bots, skill_trace
from workbench.study.text import count_of, listed

DEFAULT_GAMES = 200
RUNGS = 4
MOST_ENTRIES = 64
LONGEST_CYCLE = 6


@dataclass(frozen=True, eq=False, repr=False)
class Skill(Study):
    """A score is 50% between equals. For two players it is the share of wins, a draw as half."""

    game: Game
    _basis: str
    _rungs: dict[int, Score]
    _pairings: list[Score]
    _restrictions: dict[str, Score]
    _endless: list[str]
    _deadlocks: list[str]
    _is_one_sided: bool
    _tables: dict[str, Results]
    """Where seats are not what wins: games with one bot in every seat."""
    _unplayed: list[str]
    """Kinds of move that the bot never made, so that denying them shows nothing."""
    complete: bool

    @property
    def ladder(self) -> dict[int, Estimate]:
        """By budget: the score of the search against one with half that budget."""
        return {budget: score.estimate() for budget, score in self._rungs.items()}

    @cached_property
    def trace(self) -> Estimate:
        """The ladder as one number, from 0 (more thought gains nothing) to 1 (it always wins)."""
        return skill_trace(list(self._rungs.values()))

    @cached_property
    def _both_ways(self) -> dict[tuple[str, str], Score]:
        scores = [*self._pairings, *(score.reversed() for score in self._pairings)]
        return {(score.bot, score.rival): score for score in scores}

    @property
    def scores(self) -> dict[tuple[str, str], Estimate]:
        """The round robin: `scores[a, b]` is the score of bot a against bot b."""
        return {pair: score.estimate() for pair, score in self._both_ways.items()}

    @cached_property
    def ratings(self) -> dict[str, Estimate]:
        """On Elo's scale, the strongest first: a lead of 400 is odds of ten to one."""
        return rate_bots(self._pairings)

    @cached_property
    def _beats(self) -> list[tuple[str, str]]:
        return [pair for pair, s in self._both_ways.items() if s.side(len(self._pairings)) > 0]

    def _best_of(self, bots: Sequence[str]) -> str | None:
        best = (a for a in bots if all((a, b) in self._beats for b in bots if b != a))
        return next(best, None) if len(bots) > 1 else None

    @property
    def dominant(self) -> str | None:
        """The bot that clearly beats every other, if there is one."""
        return self._best_of(list(self.ratings))

    @cached_property
    def cycles(self) -> list[tuple[str, ...]]:
        """Rings of bots in which each clearly beats the next, and the last beats the first."""
        import networkx

        rings = networkx.simple_cycles(networkx.DiGraph(self._beats), LONGEST_CYCLE)
        turned = (min((*r[at:], *r[:at]) for at in range(len(r))) for r in islice(rings, 1_000))
        return sorted(turned, key=lambda ring: (len(ring), ring))

    @property
    def worth(self) -> dict[str, Estimate]:
        """By kind of move: a bot's score against the same bot when it may not use that kind."""
        unknown = {kind: estimate_mean(np.empty(0), kind, is_share=True) for kind in self._unplayed}
        return {kind: score.estimate() for kind, score in self._restrictions.items()} | unknown

    @property
    def estimates(self) -> dict[str, Estimate]:
        scores = [*self._rungs.values(), *self._pairings, *self._restrictions.values()]
        return {figure.name: figure for figure in map(Score.estimate, scores)}

    @property
    def verdict(self) -> str:
        sentences = [self._on_outcome, self._on_ladder, self._on_round_robin, self._on_worth]
        if self._deadlocks:
            sentences.append(f"Left out, since a game never ended: {listed(self._deadlocks)}.")
        return " ".join(filter(None, sentences)) or "No games have finished yet."

    @property
    def _on_outcome(self) -> str:
        if not self._tables:
            return ""
        bot = next(bot for bot in (*self.ratings, *reversed(self._tables)) if bot in self._tables)
        results = self._tables[bot]
        return f"Played by {bot} alone: {outcome_text(results.about, results.outcome)}."

    @property
    def _on_ladder(self) -> str:
        if not self._rungs:
            return ""
        paying = [b for b, score in self._rungs.items() if score.side(len(self._rungs)) > 0]
        if not paying:
            finding = "No doubling of the search's budget clearly pays"
        elif len(paying) == len(self._rungs):
            finding = "Every doubling of the search's budget pays"
        else:
            finding = (
                f"Doubling the search's budget clearly pays at {listed([f'{b:,}' for b in paying])}"
            )
        return f"{finding}; the skill trace is {self.trace}."

    @property
    def _on_round_robin(self) -> str:
        if not self._pairings:
            return ""
        strategies = [
            b for b in self.ratings if b != "random" and not read_bot(self.game, b).is_heavy
        ]
        sentences = []
        if self.dominant:
            sentences.append(f"The bot {self.dominant} beats every other.")
        if self.dominant not in strategies and (best := self._best_of(strategies)):
            sentences.append(f"Among the fixed strategies, {best} is dominant.")
        if self.cycles:
            ring = self.cycles[0]
            turns = ", which beats ".join([*ring[1:], ring[0]])
            sentences.append(f"There is a cycle: {ring[0]} beats {turns}.")
        return (
            " ".join(sentences)
            or "No bot clearly beats all the others, and there is no clear cycle."
        )

    @property
    def _on_worth(self) -> str:
        sides = {kind: s.side(len(self._restrictions)) for kind, s in self._restrictions.items()}
        costs = {
            kind: f"“{kind}” ({self.worth[kind].show(self.worth[kind].value - EVEN, signed=True)})"
            for kind in sorted(sides, key=lambda kind: -self.worth[kind].value)
        }
        openings = {
            1: "Kinds of move that are worth having",
            -1: "The bot does better without",
            0: "Of no clear worth",
        }
        sentences = [
            f"{opening}: {listed(kinds)}."
            for side, opening in openings.items()
            if (kinds := [costs[k] if side else f"“{k}”" for k in costs if sides[k] == side])
        ]
        sentences += [cannot_judge(self._unplayed, self._unplayed)] * bool(self._unplayed)
        if self._endless:
            sentences.append(f"Games cannot be finished without {listed(self._endless)}.")
        return " ".join(sentences)

    def _page(self) -> Page:
        sections = [self._ladder_section(), self._round_robin_section(), self._worth_section()]
        if rows := [((bot,), results) for bot, results in self._tables.items()]:
            table = outcome_table("With one bot in every seat", rows, ["bot"])
            sections.insert(0, Section("The outcome", charts=[table]))
        if self.game.played_for == "score":
            meaning = "A score is 50%, plus half of a bot's lead in points, over their whole range."
        elif self.game.seats == 2 and not self._is_one_sided:
            meaning = "A score is the share of wins, with a draw as half."
        else:
            meaning = "A score is 50%, plus half of a bot's lead in wins from the same seat."
        title = f"{self.game.title}: skill"
        scores = [*self._pairings, *self._restrictions.values()]
        notes = notes_of(results.about for score in scores for results in score.played)
        return Page(title, f"{self._basis}. {meaning}", [s for s in sections if s], notes=notes)

    def _ladder_section(self) -> Section | None:
        title = "Score against a search with half the budget"
        line = {"Score": list(self.ladder.values())}
        chart = Curves(title, "simulations a move", list(self.ladder), line, None, EVEN, even=True)
        return Section("The ladder", charts=[chart]) if self._rungs else None

    def _round_robin_section(self) -> Section | None:
        bots, scores = list(self.ratings), self.scores
        cells = [[scores.get((bot, rival)) for rival in bots] for bot in bots]
        charts: list[Chart] = [
            Grid("Each bot's score against each other", "bot", "against", bots, bots, cells, EVEN),
            Bars("Ratings (a lead of 400 is odds of ten to one)", self.ratings),
        ]
        note = "Ratings put the bots in one order, which a cycle defies." * bool(self.cycles)
        return Section("The round robin", note, charts) if bots else None

    def _worth_section(self) -> Section | None:
        if not self._restrictions:
            return None
        bot = next(iter(self._restrictions.values())).bot
        title = f"What each is worth: the score of {bot} against a {bot} that may not use it"
        worth = {kind: self.worth[kind] for kind in self._restrictions}
        note = "A denied bot still makes that kind of move when it has no other."
        return Section("Restricted play", note, [Bars(title, worth, origin=EVEN)])


def skill(
    game: Game,
    bots: Sequence[Player] | None = None,
    *,
    budgets: Iterable[int] | None = None,
    without: Iterable[str] | None = None,
    expert: Player | None = None,
    games: int = DEFAULT_GAMES,
    seed: int = DEFAULT_SEED,
    workers: int | None = None,
    scheduler: object = None,
    checkpoint: Folder = None,
    progress: bool = True,
) -> Skill:
    """Measure skill in three ways. Name any of the three, and only those are played.

    Args:
        game: The rules to play.
        bots: The bots of the round robin. By default, all the game's own.
        budgets: The ladder's search budgets, each played against its half. By default, the
            game's own budget and three halvings of it.
        without: The kinds of move to deny in restricted play. By default, each in turn.
        expert: The bot that plays in restricted play. By default, `game.default_bot`.
        games: How many games each pairing plays.

    The other arguments are those of `simulate`.
    """
    base = Job(require_game(game), "random", games, seed)
    base = replace(base, games=base.unplayed.requested, seed=base.unplayed.seed)
    if bots is None and budgets is None and without is None:
        top = max(read_bot(game, "search").budget, 2**RUNGS)
        budgets = [top >> halvings for halvings in range(RUNGS)]
        bots = ("random", *game.scripts, "search", game.default_bot)
        without = game.kinds * (len(game.kinds) > 1)
    names = list(dict.fromkeys(_name(game, bot) for bot in _items("bots", bots)))
    if len(names) == 1:
        raise BadInput("A round robin needs at least two different bots.")
    steps = {whole_number("A budget", b, 2, MOST_SIMULATIONS) for b in _items("budgets", budgets)}
    rungs = {step: (f"search:{step}", f"search:{step // 2}") for step in sorted(steps)}
    player = _name(game, game.default_bot if expert is None else expert)
    bans = {k: (player, _name(game, f"{player} without {k}")) for k in _items("without", without)}
    pairs = [*rungs.values(), *combinations(names, 2), *bans.values()]
    if not pairs:
        raise BadInput("There is nothing to play: bots, budgets and without are all empty.")
    alone = [*names, *(bot for bot, _ in list(rungs.values())[-1:])] or [player]
    tables = {
        bot: replace(base, bots=bot, games=math.ceil(base.games / 2))
        for bot in alone * (game.outcome != "seats")
    }
    matchups: dict[tuple[str, str], Matchup] = {}
    endless: list[str] = []
    deadlocks: list[str] = []
    basis = f"{count_of(base.games, 'game')} a pairing; seed {base.seed}; rules {game.fingerprint}"

    def found(*, complete: bool = False) -> Skill:
        scores = {pair: matchup.score(runner) for pair, matchup in matchups.items()}
        scores = {pair: score for pair, score in scores.items() if len(score.values)}
        denied = {kind: scores[pair] for kind, pair in bans.items() if pair in scores}
        unplayed = [
            kind
            for kind, score in denied.items()
            if not any(kind in (each.outcomes.used or ()) for each in score.played)
        ]
        return Skill(
            game,
            basis,
            {step: scores[pair] for step, pair in rungs.items() if pair in scores},
            [scores[pair] for pair in combinations(names, 2) if pair in scores],
            {kind: score for kind, score in denied.items() if kind not in unplayed},
            list(endless),
            list(deadlocks),
            any(matchup.is_one_sided for matchup in matchups.values()),
            {bot: games for bot, job in tables.items() if (games := runner.so_far(job))},
            unplayed,
            complete,
        )

    with Runner("Skill", workers, scheduler, checkpoint, progress) as runner:
        one_sided = is_one_sided(base, runner)
        matchups |= {pair: Matchup(base, *pair, one_sided) for pair in pairs}
        samples = [matchup.jobs[0] for matchup in matchups.values()][:: -(-len(pairs) // 6)]
        with suppress(RuleError):
            runner.forecast(f"These are {len(pairs)} pairings", samples, len(pairs) * base.games)
        runner.draft = found
        for pair in list(matchups):
            try:
                runner.play(matchups[pair].jobs)
            except RuleError as error:
                is_ban = pair in bans.values()
                if not never_ends(error) or (len(matchups) == 1 and not is_ban):
                    raise
                endless += [f"“{kind}”" for kind in bans if bans[kind] == pair]
                deadlocks += [" against ".join(pair)] * (not is_ban)
                del matchups[pair]
        runner.passes_over_endless = True
        runner.play(list(tables.values()))
    for matchup in matchups.values():
        for results in filter(None, matchup.score(runner).played):
            ambient.announce(results)
    return found(complete=not runner.interrupted)


def _name(game: Game, bot: Player) -> str:
    return lineup(game, [bot])[0]


def _items(argument: str, given: Any) -> list[Any]:
    if isinstance(given, str):
        given = [part.strip() for part in given.split(",")]
    if not isinstance(given, Iterable | None):
        raise BadInput(f"{argument} must be a list, not {shorten(repr(given))}.")
    items = [] if given is None else list(islice(given, MOST_ENTRIES + 1))
    if len(items) > MOST_ENTRIES:
        raise BadInput(f"{argument} may have up to {MOST_ENTRIES} entries.")
    return items
