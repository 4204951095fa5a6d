"""Measuring each thing, and judging it. docs/card-report.md gives the method."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from workbench.engine.state.card_types import NO_CARD
from workbench.study.cards.things import Thing
from workbench.study.cards.trials import Column, Trials
from workbench.study.cards.worth import Fit, Handout, PriceLine, change, random_gifts
from workbench.study.estimate import ALPHA, Estimate, estimate_mean

STRONG, WEAK, SOUND, UNMEASURED = "too strong", "never worth it", "sound", "not measured"
NEGLIGIBLE, DECISIVE = 0.03, 0.10
"""Changes of win rate."""
RARE = 0.02
"""A share of players. What so few take cannot gain them more than that."""
COST_STEP = 0.15
"""The share by which a fair cost that was not confirmed is changed."""
COPIES_FORCED = ("one", "three")
SUSPECTS_GAMES, PAIRS_GAMES, LEAST_GIFT_GAMES = 2, 3, 8
"""As multiples of the report's `games`."""
PAIRS_TRIED, LEAST_PAIR_SCORE = 3, 2.5
UNKNOWN = Estimate(math.nan, math.nan, math.nan, is_share=True)


@dataclass(frozen=True)
class Finding:
    """What the report found of one card. A figure that does not apply to it has no games."""

    name: str
    cost: float | None = None
    verdict: str = UNMEASURED
    effect: Estimate = UNKNOWN
    """How much more often a player wins who may take it than one who may not."""
    worth: Estimate = UNKNOWN
    """How much more often a player wins who is given one at the start."""
    forced: Estimate = UNKNOWN
    """As `effect`, for a player who takes one at the first chance."""
    taken: Estimate = UNKNOWN
    """The share of players who take any."""
    won_when_taken: Estimate = UNKNOWN
    """The naive figure, which also counts whatever let them afford it."""
    copies: float = math.nan
    first_taken: float = math.nan
    plays: float = math.nan
    """These three are means among the players who take it."""
    best_use: str = ""
    """Such as "three", if taking so many at once did clearly better than the bots' own way."""
    fair_cost: float | None = None
    at_fair_cost: "Finding | None" = None

    @property
    def is_confirmed(self) -> bool:
        """Whether, at its fair cost, it is sound and some players take it."""
        again = self.at_fair_cost
        return again is not None and again.verdict == SOUND and again.taken.value >= RARE


@dataclass(frozen=True)
class Pair:
    names: tuple[str, str]
    synergy: Estimate
    """What a free copy of each is worth together, beyond the sum of their worths apart."""


def verdict_of(finding: Finding, side: int | None, among: int) -> str:
    """`side` is its place by the price line, which is already corrected; None with no line."""
    low, high = finding.effect.interval(ALPHA / among if side is None else ALPHA)
    is_idle = low <= 0 and (
        high < NEGLIGIBLE or (finding.taken.value < RARE and not finding.best_use)
    )
    if side is not None:
        return STRONG if side > 0 and low > 0 else WEAK if side < 0 and is_idle else SOUND
    forced = finding.forced
    is_harmless = forced.games and forced.spread and forced.interval(ALPHA / among)[1] >= 0
    return STRONG if low > DECISIVE else WEAK if is_idle and not is_harmless else SOUND


class Survey:
    """Fills in `findings` step by step, so that an interrupt keeps what there is."""

    def __init__(self, things: Sequence[Thing]) -> None:
        self.things = things
        self.findings = {each.name: Finding(each.name, each.cost) for each in things}
        self.line: PriceLine | None = None
        self.pairs: list[Pair] = []
        self._fit: Fit | None = None

    def _note(self, thing: Thing, **figures: Any) -> None:
        self.findings[thing.name] = replace(self.findings[thing.name], **figures)

    def watch(self, trials: Trials) -> None:
        """Who takes what and when, and how they fare."""
        if self.things[0].variants:
            return
        game, diary, winners = trials.game, trials.diary(), trials.results.outcomes.winners
        player = diary["game"] * game.seats + diary["seat"]
        training = trials.training(len(winners))
        for thing in self.things:
            taking = thing.taken_in(game, diary)
            takers, firsts = np.unique(player[taking], return_index=True)
            holds = np.isin(np.arange(winners.size), takers).reshape(winners.shape)
            name = f"Players who take {thing.name}"
            taken = estimate_mean(holds.mean(axis=1), name, is_share=True, training=training)
            self._note(thing, taken=taken)
            if len(takers):
                self._note(
                    thing,
                    won_when_taken=_won_when_held(holds, winners, thing.name, training),
                    copies=float(taking.sum() / len(takers)),
                    first_taken=float(diary["length"][taking][firsts].mean()),
                    plays=float(
                        np.isin(player[thing.played_in(game, diary)], takers).sum() / len(takers)
                    ),
                )

    def hand_out(self, trials: Trials) -> None:
        """The worth of a free copy of each card, and the line of those against their costs."""
        game, cards = trials.game, len(self.things)
        if self.things[0].card is None or not game._definition.grant:
            return
        games, chance = trials.games * max(LEAST_GIFT_GAMES, cards // 3), trials.chance("gifts")
        gifts = random_gifts(games, game.seats, cards, chance)
        handout = Handout.of(gifts, game.outcome == "seats", chance)
        winners = trials.winners_given(handout.gifts, "gifts")
        self._fit = Fit(handout, handout.gifts, cards, winners)
        for card, thing in enumerate(self.things):
            name = f"A free {thing.name}"
            self._note(thing, worth=self._fit.estimate(card, name, trials.training(games)))
        judged = [self.findings[each.name] for each in self.things if not each.is_basic]
        dearest = max((each.cost or 0 for each in judged if each.taken.value), default=0)
        priced = [(f.cost, f) for f in judged if f.cost is not None and f.cost <= dearest]
        bought = PriceLine.through([(c, f.worth) for c, f in priced if f.taken.value >= RARE])
        self.line = bought or PriceLine.through([(cost, f.worth) for cost, f in priced])

    def withhold(self, trials: Trials, things: Sequence[Thing]) -> None:
        """Each thing's effect, and its verdict. The likeliest outliers come first."""
        among, plain = len(self.things), dict[int, Column]()
        sides = {thing.name: self._side(thing) for thing in things}
        for thing in sorted(things, key=lambda thing: sides[thing.name] == 0):
            side = sides[thing.name]
            if thing.variants:
                without, having = map(trials.first_seat_wins, thing.variants)
                self._note(thing, effect=_gain(trials, having, without, thing.name))
            else:
                games = trials.games * (SUSPECTS_GAMES if side else 1)
                if games not in plain:
                    (plain[games],) = trials.wins([""], games)
                self._try_orders(trials, thing, plain[games], side != 0)
            verdict = verdict_of(self.findings[thing.name], side, among)
            self._note(thing, verdict=SOUND if thing.is_basic else verdict)

    def _side(self, thing: Thing) -> int | None:
        if thing.is_basic:
            return 0
        if self.line is None or thing.cost is None:
            return None
        return self.line.side(thing.cost, self.findings[thing.name].worth, len(self.things))

    def _try_orders(self, trials: Trials, thing: Thing, plain: Column, forces: bool) -> None:
        """A bot may overlook a card, so one that is in doubt is also taken by order."""
        is_taken, counts = self.findings[thing.name].taken.value > 0, COPIES_FORCED * forces
        orders = [f"with {count} {thing.order}" for count in counts]
        *forced, without = (
            trials.wins([*orders, f"without {thing.order}"], len(plain))
            if is_taken or forces
            else [plain]
        )
        best, use = plain, ""
        for count, wins in zip(counts, forced, strict=True):
            lead = _gain(trials, wins, plain, "").interval(ALPHA / len(self.things) / len(counts))
            if lead[0] > 0 and wins.sum() > best.sum():
                best, use = wins, count
        self._note(thing, effect=_gain(trials, best, without, thing.name), best_use=use)
        if forced:
            self._note(thing, forced=_gain(trials, forced[0], without, f"One {thing.name} at once"))

    def try_pairs(self, trials: Trials) -> None:
        """The handout suggests pairs. Fresh games, with only those two cards, decide."""
        suggested = self._fit.likeliest_pairs(len(self.things))[:PAIRS_TRIED] if self._fit else []
        game, games = trials.game, trials.games * PAIRS_GAMES
        for _, *cards in (each for each in suggested if each[0] > LEAST_PAIR_SCORE):
            chance, (one, other) = trials.chance(cards), (self.things[card].name for card in cards)
            gifts = np.where(chance.random((games, game.seats, 2)) < 0.5, cards, NO_CARD)
            handout = Handout.of(gifts, game.outcome == "seats", chance)
            has = handout.gifts >= 0
            terms = np.where(np.dstack([has, has.all(axis=2)]), np.arange(3), NO_CARD)
            fit = Fit(handout, terms, 3, trials.winners_given(handout.gifts, cards))
            synergy = fit.estimate(2, f"{one} with {other}", trials.training(games))
            if synergy.interval(ALPHA / PAIRS_TRIED)[0] > NEGLIGIBLE:
                self.pairs.append(Pair((one, other), synergy))

    def mend(self, trials: Trials) -> None:
        """Put every outlier on the line at once. One that is not confirmed gets a second try."""
        costs = {thing.name: self._fair_cost(trials, thing) for thing in self.things}
        first = {name: cost for name, cost in costs.items() if cost is not None}
        self._try_costs(trials, first)
        failed = [name for name in first if not self.findings[name].is_confirmed]
        steps = {name: _next_cost(trials, self.findings[name]) for name in failed}
        if second := {name: cost for name, cost in steps.items() if cost is not None}:
            self._try_costs(trials, first | second)

    def _try_costs(self, trials: Trials, costs: dict[str, float]) -> None:
        """Judge those cards again at these costs, under adapted bots."""
        if not costs:
            return
        priced = [replace(each, cost=costs.get(each.name, each.cost)) for each in self.things]
        mended = [each for each in priced if each.name in costs]
        for thing in mended:
            self._note(thing, fair_cost=thing.cost, at_fair_cost=None)
        variant = trials.game.variant(**{f"{name}.cost": cost for name, cost in costs.items()})
        again, adapted = Survey(priced), trials.adapted_to(variant)
        again.watch(adapted)
        again.hand_out(adapted)
        again.withhold(adapted, mended)
        for thing in mended:
            self._note(thing, at_fair_cost=again.findings[thing.name])

    def _fair_cost(self, trials: Trials, thing: Thing) -> float | None:
        """None for a sound card, and for one that no price would mend."""
        found = self.findings[thing.name]
        if self.line is None or found.verdict not in (STRONG, WEAK) or found.worth.low <= 0:
            return None
        cost = _allowed(trials, found.worth.value / self.line.slope)
        return None if cost == thing.cost else cost


def _allowed(trials: Trials, cost: float) -> float:
    column = trials.game.cards.columns["cost"]
    cost = min(max(cost, column.low or 0), math.inf if column.high is None else column.high)
    return round(cost) if column.kind == "int" else float(f"{cost:.2g}")


def _next_cost(trials: Trials, found: Finding) -> float | None:
    """A step up for a card that is still too strong, and otherwise a step down."""
    assert found.at_fair_cost and found.fair_cost is not None  # noqa: PT018
    is_whole = trials.game.cards.columns["cost"].kind == "int"
    step = max(COST_STEP * found.fair_cost, is_whole)
    sign = 1 if found.at_fair_cost.verdict == STRONG else -1
    cost = _allowed(trials, found.fair_cost + sign * step)
    return None if cost in (found.cost, found.fair_cost) else cost


def _gain(trials: Trials, having: Column, without: Column, name: str) -> Estimate:
    return change(having.astype(int) - without, name, trials.training(len(having)), (-1, 1))


def _won_when_held(holds: Column, winners: Column, name: str, training: Column | None) -> Estimate:
    """A ratio of sums over the games, since two holders in one game are not independent."""
    held, won = holds.sum(axis=1), (holds & winners).sum(axis=1)
    share = float(won.sum() / held.sum())
    parts = share + (won - share * held) / held.mean()
    far = float(1 / held.mean())
    found = change(parts, f"Wins of players who take {name}", training, (share - far, share + far))
    return replace(found, low=max(0.0, found.low), high=min(1.0, found.high), basis=None)
