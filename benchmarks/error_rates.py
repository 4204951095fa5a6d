"""How often intervals miss a known truth, and true claims fail.

python benchmarks/error_rates.py [TRIALS]. The tests run a few of each.
"""

import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple

import numpy as np

import workbench as wb
from workbench.scenario import claims
from workbench.scenario.drift import judge_drift
from workbench.study.audit.luck import REPLAYS, luck_of
from workbench.study.classroom.by_player import by_player
from workbench.study.estimate import ALPHA, estimate_mean
from workbench.study.keeping.baseline import Recorded
from workbench.study.results.difference import paired_change
from workbench.study.results.figures import largest_gap
from workbench.study.skill.matchup import Score
from workbench.study.skill.ratings import ELO, rate_bots, skill_trace
from workbench.study.stats.intervals import ANYWHERE, SHARES, Ends

Dice = np.random.Generator
STRICT = claims.FALSE_ALARMS


class Source(NamedTuple):
    """Made-up games whose true mean is known."""

    draw: Callable[[Dice, int], np.ndarray]
    mean: float
    is_share: bool = False

    @property
    def limits(self) -> Ends:
        return SHARES if self.is_share else ANYWHERE

    def estimate(self, dice: Dice, games: int) -> wb.Estimate:
        return estimate_mean(self.draw(dice, games), is_share=self.is_share)


def coin(chance: float) -> Source:
    return Source(lambda dice, n: dice.random(n) < chance, chance, is_share=True)


def bonus(base: Source, size: float, chance: float) -> Source:
    def draw(dice: Dice, games: int) -> np.ndarray:
        return base.draw(dice, games) + size * (dice.random(games) < chance)

    return Source(draw, base.mean + size * chance)


TEN = Source(lambda _, n: np.full(n, 10.0), 10)
DIE = Source(lambda dice, n: dice.integers(1, 7, n), 3.5)
SOURCES = {
    "an even share": coin(0.5),
    "a share of 3%": coin(0.03),
    "a share of 1 in 600": coin(1 / 600),
    "a lopsided fraction": Source(lambda dice, n: dice.beta(0.1, 3.9, n), 0.025, is_share=True),
    "normal": Source(lambda dice, n: dice.normal(0, 1, n), 0),
    "a die": DIE,
    "geometric": Source(lambda dice, n: dice.geometric(0.1, n), 10),
    "log-normal": Source(lambda dice, n: dice.lognormal(0, 1, n), np.exp(0.5)),
    "a rare count": Source(lambda dice, n: dice.poisson(0.02, n), 0.02),
    "10, +5 in 1 game of 500": bonus(TEN, 5, 1 / 500),
    "10, +5 in 1 game of 100": bonus(TEN, 5, 1 / 100),
    "10, +5 or -5 now and then": bonus(bonus(TEN, 5, 1 / 50), -5, 1 / 200),
    "a die, +10 in 1 game of 100": bonus(DIE, 10, 1 / 100),
}
JACKPOT = bonus(DIE, 1000, 1 / 500)
"""No interval can allow for what it has no hint of. This shows what that limit costs."""


class Trial(NamedTuple):
    """Something that should go wrong at most `promise` of the time."""

    kind: str
    case: str
    goes_wrong: Callable[[Dice], bool]
    promise: float = ALPHA

    def count(self, trials: int) -> int:
        dice = np.random.default_rng(0)
        return sum(bool(self.goes_wrong(dice)) for _ in range(trials))


def misses(source: Source, games: int, dice: Dice) -> bool:
    return source.mean not in source.estimate(dice, games)


def misses_paired_change(source: Source, games: int, dice: Dice) -> bool:
    """Each game was at the lower of two draws, and is now at the first of them."""
    after = source.draw(dice, games)
    low, high, _ = paired_change(
        np.minimum(after, source.draw(dice, games)), after, ALPHA, source.limits
    )
    return not low <= source.mean - mean_of_lower(source) <= high


@cache
def mean_of_lower(source: Source) -> float:
    dice = np.random.default_rng(1)
    one, other = (source.draw(dice, 2_000_000) * 1.0 for _ in range(2))
    return source.mean - float(abs(one - other).mean()) / 2


def misses_unpaired_change(source: Source, games: int, dice: Dice) -> bool:
    low, high, _ = paired_change(
        source.draw(dice, 3 * games), source.draw(dice, games), ALPHA, source.limits
    )
    return not low <= 0 <= high


def fails_equals(source: Source, games: int, dice: Dice) -> bool:
    return claims.judge_equal(source.estimate(dice, games), source.mean, STRICT)[0] == "failed"


def fails_range(source: Source, games: int, dice: Dice) -> bool:
    """The truth is on the very edge of the range."""
    figure = source.estimate(dice, games)
    return claims.judge_range(figure, source.mean, np.inf, STRICT)[0] == "failed"


def passes_false_range(source: Source, games: int, dice: Dice) -> bool:
    figure = source.estimate(dice, games)
    return claims.judge_range(figure, -np.inf, source.mean, STRICT, strict=True)[0] == "held"


def fails_order(source: Source, games: int, dice: Dice) -> bool:
    """The rival is steady, and a hair lower."""
    rival = estimate_mean(dice.normal(source.mean - 1e-9, 1e-3, games))
    return claims.judge_order(source.estimate(dice, games), rival, 1, STRICT)[0] == "failed"


def fails_baseline(estimate: Callable[[Dice, int], wb.Estimate], games: int, dice: Dice) -> bool:
    """One of the two has ten times the other's games."""
    old, new = (estimate(dice, count) for count in dice.permutation([games, 10 * games]))
    return judge_drift("", new, Recorded.of(old), STRICT).status == "failed"


def seat_gap(rates: tuple[float, ...], dice: Dice, games: int) -> wb.Estimate:
    won = dice.multinomial(1, [*rates, max(0, 1 - sum(rates))], games)[:, :-1] > 0
    return largest_gap(won, "Gap between seats", ALPHA)


def misses_gap(rates: tuple[float, ...], games: int, dice: Dice) -> bool:
    return np.ptp(rates) not in seat_gap(rates, dice, games)


def fails_gap(rates: tuple[float, ...], games: int, dice: Dice) -> bool:
    return claims.judge_equal(seat_gap(rates, dice, games), np.ptp(rates), STRICT)[0] == "failed"


def score(chance: float, pairs: int, dice: Dice, names: str = "ab", ties: float = 0) -> Score:
    values = np.where(dice.random(pairs) < ties, 0.5, dice.binomial(2, chance, pairs) / 2)
    return Score(names[0], names[1], values, [])


def misses_score(chance: float, ties: float, pairs: int, dice: Dice) -> bool:
    return ties / 2 + (1 - ties) * chance not in score(chance, pairs, dice, ties=ties).estimate()


def rating(lead: float, pairs: int, dice: Dice) -> wb.Estimate:
    """Of the best of three bots, each `lead` above the next."""
    gaps = {"ab": lead, "bc": lead, "ac": 2 * lead}
    scores = [score(1 / (1 + np.exp(-gap / ELO)), pairs, dice, who) for who, gap in gaps.items()]
    return rate_bots(scores)["a"]


def trace(chance: float, pairs: int, dice: Dice) -> tuple[wb.Estimate, float]:
    edge = 2 * chance - 1
    return skill_trace([score(chance, pairs, dice) for _ in range(4)]), edge + (1 - edge) * edge**2


def luck(share: float, wins: float, deals: int, dice: Dice) -> tuple[wb.Estimate, wb.Estimate]:
    """The dice settle this `share` of the variance in winning."""
    size = 1 / share - 1 if share else 1e9
    chances = dice.beta(wins * size, (1 - wins) * size, deals)
    return luck_of(dice.binomial(REPLAYS, chances)[:, None] / REPLAYS)


def playtest(counts: tuple[int, ...], alike: float, dice: Dice) -> wb.Estimate:
    """Players who win half their games on average. The smaller `alike`, the more they differ."""
    players = np.repeat(np.arange(len(counts)), counts)
    won = dice.random(len(players)) < dice.beta(alike, alike, len(counts))[players]
    return by_player(won, players.astype(str).tolist(), is_share=True)


def misses_rating_of_five(players: int, dice: Dice) -> bool:
    marks = dice.choice([1.0, 4.0, 5.0], players, p=[0.1, 0.2, 0.7])
    return 4.4 not in estimate_mean(marks, limits=(1, 5))


def judged(kind: str, case: str, make: Callable[[Dice], tuple[wb.Estimate, float]]) -> list[Trial]:
    """The interval, and `equals`, for a figure that `make` gives with its truth."""

    def is_missed(dice: Dice) -> bool:
        figure, truth = make(dice)
        return figure.games > 0 and truth not in figure

    def is_failed(dice: Dice) -> bool:
        return claims.judge_equal(*make(dice), STRICT)[0] == "failed"

    return [Trial(kind, case, is_missed), Trial(f"{kind}: equals", case, is_failed, STRICT)]


def trials_of_means(sources: dict[str, Source], sizes: tuple[int, ...]) -> Iterator[Trial]:
    for name, source in sources.items():
        for games in sizes:
            case, given = f"{name}, {games:,} games", (source, games)
            yield Trial("mean or share", case, partial(misses, *given))
            yield Trial("paired change", case, partial(misses_paired_change, *given))
            yield Trial("unpaired change", case, partial(misses_unpaired_change, *given))
            yield Trial("a false range holds", case, partial(passes_false_range, *given))
            yield Trial("equals", case, partial(fails_equals, *given), STRICT)
            yield Trial("a range", case, partial(fails_range, *given), STRICT)
            yield Trial("an order", case, partial(fails_order, *given), STRICT)
            yield Trial("a baseline", case, partial(fails_baseline, source.estimate, games), STRICT)


def trials_of_studies() -> Iterator[Trial]:
    for rates in ((0.5, 0.5), (1 / 6,) * 6, (0.5, 0.3, 0.2), (0.01, 0.002, 0.002)):
        for games in (30, 300):
            case = f"{', '.join(f'{rate:.3f}' for rate in rates)}; {games} games"
            again = partial(fails_baseline, partial(seat_gap, rates), games)
            yield Trial("seat gap", case, partial(misses_gap, rates, games))
            yield Trial("seat gap: equals", case, partial(fails_gap, rates, games), STRICT)
            yield Trial("seat gap: a baseline", case, again, STRICT)
    for pairs in (10, 100):
        for chance, ties in ((0.5, 0), (0.98, 0), (0.9, 0.97)):
            case = f"{chance:.0%} wins, {ties:.0%} ties, {pairs} pairs"
            yield Trial("score", case, partial(misses_score, chance, ties, pairs))
        for lead in (0, 150, 500):
            make = partial(lambda lead, n, dice: (rating(lead, n, dice), lead), lead, pairs)
            yield from judged("bot's rating", f"a lead of {lead}, {pairs} pairs", make)
        for chance in (0.5, 0.6, 0.95):
            case = f"rungs of {chance:.0%}, {pairs} pairs"
            yield from judged("skill trace", case, partial(trace, chance, pairs))
    for share, wins in ((0, 0.5), (0.3, 0.5), (0.95, 0.5), (0.3, 0.05), (0.8, 0.05)):
        truths = share, np.sqrt(share * wins * (1 - wins))
        for deals in (20, 125):
            case = f"luck {share:.0%}, {wins:.0%} wins, {deals} deals"
            for at, kind in enumerate(("luck", "spread across dice")):
                make = partial(luck, share, wins, deals)
                yield from judged(kind, case, lambda d, m=make, at=at, t=truths: (m(d)[at], t[at]))
    for counts in ((20, 20, 20), (40, 1, 1, 1, 1), (10,) * 12, (1,) * 30):
        for alike in (0.3, 2, 1000):
            case = f"{sum(counts)} games by {len(counts)} players, alike {alike}"
            make = partial(playtest, counts, alike)
            yield from judged("people's win rate", case, lambda dice, m=make: (m(dice), 0.5))
    for players in (3, 20):
        yield Trial(
            "people's rating", f"{players} players", partial(misses_rating_of_five, players)
        )


def report(trials: list[Trial], repeats: int) -> None:
    print(f"{'':28}{'promised':>9}{'overall':>9}{'worst':>9}  in")
    for kind in dict.fromkeys(trial.kind for trial in trials):
        rates = {each: each.count(repeats) / repeats for each in trials if each.kind == kind}
        worst = max(rates, key=rates.__getitem__)
        shown = (worst.promise, np.mean(list(rates.values())), rates[worst])
        print(f"{kind:28}{''.join(f'{rate:9.2%}' for rate in shown)}  {worst.case}", flush=True)


if __name__ == "__main__":
    repeats = int(sys.argv[1]) if sys.argv[1:] else 2_000
    report([*trials_of_means(SOURCES, (10, 100, 1_000)), *trials_of_studies()], repeats)
    print("\nBeyond the promise:")
    report(list(trials_of_means({"a die, +1,000 in 1 game of 500": JACKPOT}, (1_000,))), repeats)
