"""`wb.strategies`: whether one simple plan beats everything, or several are viable."""

from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import Any

from workbench.bots.lineup import read_bot
from workbench.engine.errors import whole_number
from workbench.engine.game import Game
from workbench.study.breaking.league import DOMINANT, League
from workbench.study.breaking.ring import Plan, Ring
from workbench.study.breaking.style import routine_text
from workbench.study.estimate import Estimate
from workbench.study.page import Grid, Page, Section, Study, Table
from workbench.study.running.runner import Runner
from workbench.study.simulate import DEFAULT_SEED, require_game
from workbench.study.text import count_of
from workbench.study.train import decisions_of

DEFAULT_ROUNDS, MOST_ROUNDS, DEFAULT_EFFORT = 3, 20, 0.25
DEFAULT_GAMES, FEWEST_GAMES, MOST_GAMES = 1_000, 20, 1_000_000
SAME_PLAN = 0.1
"""Bots whose shares of each move differ by less than this follow one plan."""


def strategies(
    game: Game,
    rounds: int = DEFAULT_ROUNDS,
    games: int = DEFAULT_GAMES,
    seed: int = DEFAULT_SEED,
    *,
    effort: float = DEFAULT_EFFORT,
    workers: int | None = None,
    scheduler: object = None,
    progress: bool = True,
) -> "Strategies":
    """Try to break a game: train replies to replies, and look for a plan that beats everything.

    Args:
        game: The rules.
        rounds: How many replies join the league, each against the best mix so far.
        games: How many games each pair of plans plays.
        seed: The same seed gives the same league.
        effort: How long each bot trains: 1 is two million decisions.
        workers: How many threads to use.
        scheduler: A Dask cluster for the games. Training stays on this machine.
        progress: Whether to show a progress bar.
    """
    require_game(game)._check_unchanged()
    rounds, seed = whole_number("rounds", rounds, 1, MOST_ROUNDS), whole_number("seed", seed)
    games, decisions = whole_number("games", games, FEWEST_GAMES, MOST_GAMES), decisions_of(effort)
    with Runner(f"Breaking {game.name}", workers, scheduler, progress=progress) as runner:
        return find_strategies(Ring(game, runner, seed, decisions), rounds, games)
    raise KeyboardInterrupt


def find_strategies(ring: Ring, rounds: int, games: int) -> "Strategies":
    league = League(ring, games)
    league.grow(rounds)
    league.judge()
    return Strategies(league)


@dataclass(frozen=True)
class Strategy:
    label: str
    description: str
    share: float
    """Of the league's equilibrium."""
    bot: str
    """A name that plays it, wherever a bot is named."""


class Strategies(Study):
    """What `wb.strategies` gives."""

    complete = True

    def __init__(self, league: League) -> None:
        ring, members = league.ring, league.plans
        self.game, self.faults, self._seed = ring.game, league.faults, ring.seed
        self._games, self._decisions = league.games, ring.decisions
        self._mindless, self._shortfall = league.mindless, league.shortfall
        labels = [_label(league, plan) for plan in members]
        self.league = [
            Strategy(label, _description(league, plan), float(share), plan.name)
            for plan, label, share in zip(members, labels, league.shares, strict=True)
        ]
        self._edges = [[league.edge(plan, rival) for rival in members] for plan in members]
        self.plans = _merged(league, self.league)
        """The viable ones, the commonest first. Bots that play alike count as one."""

    @property
    def is_broken(self) -> bool:
        return bool(self.faults)

    @property
    def dominant(self) -> str | None:
        """The bot whose simple plan beats everything, if there is one."""
        return next((each.bot for each in self.faults if each.kind == DOMINANT), None)

    @property
    def estimates(self) -> dict[str, Estimate]:
        return {"The best mindless plan's gain": self._shortfall} if self._shortfall else {}

    @property
    def verdict(self) -> str:
        if self.faults:
            return " ".join(each.text for each in self.faults)
        said = "No dominant strategy was found."
        if self._shortfall and self._shortfall.high < 0:
            said += (
                f" The best mindless plan, {self._mindless}, gains {self._shortfall.signed_text} "
                "beside skilled play."
            )
        if len(self.plans) == 1:
            return f"{said} The best plan found is: {self.plans[0].label}."
        mix = "; ".join(f"{each.share:.0%}, {each.label}" for each in self.plans)
        return f"{said} {len(self.plans)} plans are viable, in this mix: {mix}."

    def to_dict(self) -> dict[str, Any]:
        return {
            "game": self.game.base_name,
            "variant": self.game.name,
            "fingerprint": self.game.fingerprint,
            "seed": self._seed,
            "verdict": self.verdict,
            "faults": [{"kind": f.kind, "text": f.text, "bot": str(f.bot)} for f in self.faults],
            "plans": [vars(each) | {"bot": str(each.bot)} for each in self.plans],
            "league": [each.label for each in self.league],
            "table": [[cell.to_dict() for cell in row] for row in self._edges],
        }

    @property
    def _mix_table(self) -> Table:
        rows = [[f"{each.share:.0%}", each.label] for each in self.plans]
        return Table("The mix that nothing in the league beats", ["Share", "Plan"], rows)

    def _page(self) -> Page:
        titles = {DOMINANT: "A dominant strategy"}
        sections = [
            Section(titles.get(f.kind, "A stall"), status="problem", example=f.example)
            for f in self.faults
        ]
        sections.append(Section(charts=[self._mix_table]))
        sections += [
            Section(each.label[:1].upper() + each.label[1:], each.description)
            for each in self.plans
        ]
        labels = list(ascii_uppercase[: len(self.league)])
        members = [[mark, each.label] for mark, each in zip(labels, self.league, strict=True)]
        title = "What a plan gains in one seat, over playing as its rivals do"
        grid = Grid(title, "Plan", "Rivals", labels, labels, self._edges, centre=0)
        sections.append(
            Section(
                "The league", charts=[Table("Its bots", ["", "Plan"], members), grid], folded=True
            )
        )
        basis = (
            f"{count_of(len(labels), 'bot')}, {self._games:,} games a pair, and "
            f"{self._decisions:,} decisions a training; seed {self._seed}; "
            f"rules {self.game.fingerprint}"
        )
        return Page(f"{self.game.title}: strategies", basis, sections)


def _label(league: League, plan: Plan) -> str:
    if plan.habit:
        rest = "random moves" if plan.base == "random" else "trained play"
        return f"{rest} with {routine_text(plan.habit, league.ring.names)}"
    if not read_bot(league.ring.game, plan.name).learned:
        return str(plan.name)
    style = league.style(plan.name)
    if not style.openings:
        return "it never has a choice"
    return f"open with “{next(iter(style.openings))}”, and mostly play {style.favourites}"


def _description(league: League, plan: Plan) -> str:
    other = league.leader.name if plan != league.leader else "random"
    whose = "the commonest plan" if plan != league.leader else "random play"
    said = league.style(plan.name).told_against(league.style(other))
    return " ".join([f"Beside {whose}:", *said]) if said else ""


def _merged(league: League, members: list[Strategy]) -> list[Strategy]:
    found: list[Strategy] = []

    def are_alike(one: Strategy, other: Strategy) -> bool:
        ours, theirs = league.style(one.bot), league.style(other.bot)
        gaps = [*ours.differences(theirs, by_kind=True), *ours.differences(theirs, by_kind=False)]
        return all(abs(gap.ours - gap.theirs) < SAME_PLAN for gap in gaps)

    for member in sorted((each for each in members if each.share), key=lambda each: -each.share):
        if (at := next((n for n, f in enumerate(found) if are_alike(f, member)), None)) is None:
            found.append(member)
        else:
            found[at] = replace(found[at], share=found[at].share + member.share)
    return sorted(found, key=lambda each: -each.share)
