"""A league of replies to replies (PSRO), and the faults that it can show."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import NDArray

from workbench.bots.lineup import name_of, read_bot
from workbench.bots.plans import written
from workbench.bots.replies.rivals import draw_share
from workbench.study.breaking.ring import NOTED_GAMES, Mix, Plan, Ring, as_points
from workbench.study.breaking.style import Style, routine_text
from workbench.study.estimate import Estimate
from workbench.study.page import Example
from workbench.study.text import listed

MOST_SCRIPTS, LEAST_SHARE = 4, 0.03
LEAST_SKILL, SLACK = 0.10, 0.1
"""Skill must be worth this much, and a dominant plan may fall short by this share of that."""
LEAST_TRICK, LEAST_STALLS, LEAST_SAVED = 0.25, 0.1, 0.02
LEAST_COUNTER = 120_000
"""Decisions. A weaker reply might miss the answer to a plan that has one."""
DOMINANT, STALL = "dominant", "stall"


@dataclass(frozen=True)
class Fault:
    kind: str
    text: str
    bot: str
    example: Example | None


def equilibrium(table: NDArray[np.float64]) -> NDArray[np.float64]:
    """The mix whose worst result is best, in the zero-sum part of the table."""
    count, leads = len(table), (table - table.T) / 2
    found = scipy.optimize.linprog(
        np.append(np.zeros(count), -1),
        np.column_stack([-leads.T, np.ones(count)]),
        np.zeros(count),
        [np.append(np.ones(count), 0)],
        [1],
        [(0, 1)] * count + [(None, None)],
    )
    shares = np.where(found.x[:count] < min(LEAST_SHARE, 1 / count), 0, found.x[:count])
    return np.asarray(shares / shares.sum())


class League:
    def __init__(self, ring: Ring, games: int) -> None:
        self.ring, self.games = ring, games
        self.plans: list[Plan] = []
        self.faults: list[Fault] = []
        self.shortfall: Estimate | None = None
        """How the best mindless plan does, less how skilled play does."""
        self.mindless = ""
        self._worths: dict[tuple[str, str], NDArray[np.float64]] = {}
        self._styles: dict[str, Style] = {}
        scripts = sorted(ring.game.scripts, key=lambda name: name != ring.game.quick_bot)
        for name in (*scripts[:MOST_SCRIPTS], ring.self_taught("league")):
            self._admit(Plan(name, None, name))

    def _admit(self, plan: Plan) -> None:
        if all(plan.name != each.name for each in self.plans):
            for other in (*self.plans, plan):
                for pair in {(plan.name, other.name), (other.name, plan.name)}:
                    self._worths[pair] = self.ring.bout(*pair, self.games, "table").worths
            self.plans.append(plan)

    def edge(self, plan: Plan, rival: Plan) -> Estimate:
        """What a plan gains in one seat, over playing as its rivals do."""
        ours, par = (self._worths[each.name, rival.name] for each in (plan, rival))
        return as_points((ours - par) / self.ring.unit)

    @property
    def shares(self) -> NDArray[np.float64]:
        return equilibrium(
            np.array([[self.edge(a, b).value for b in self.plans] for a in self.plans])
        )

    @property
    def mix(self) -> Mix:
        return {
            p.name: float(share) for p, share in zip(self.plans, self.shares, strict=True) if share
        }

    @property
    def leader(self) -> Plan:
        return self.plans[int(self.shares.argmax())]

    def style(self, name: str) -> Style:
        if name not in self._styles:
            bout = self.ring.bout(name, self.leader.name, NOTED_GAMES, "style", is_noted=True)
            self._styles[name] = Style(bout, self.ring.names)
        return self._styles[name]

    def grow(self, rounds: int) -> None:
        for number in range(rounds):
            self._admit(self.ring.reply_to(self.mix, ("round", number)))

    def judge(self) -> None:
        found = self._mindless_plan() or self._trick(), self._stall()
        self.faults = list({each.kind: each for each in found if each}.values())

    def _gain(self, bot: str, other: str, mix: Mix) -> Estimate:
        return self.ring.gain(bot, other, mix, 2 * self.games, "judging")

    def _is_beaten(self, plan: Plan, slack: float) -> bool:
        """Whether a reply that is trained against it alone may gain more than that."""
        alone = {plan.name: 1.0}
        return (
            self._gain(
                self.ring.trained_against(alone, "counter", LEAST_COUNTER), plan.name, alone
            ).high
            > slack
        )

    def _fault(self, kind: str, text: str, plan: Plan) -> Fault:
        examples = self.style(plan.name).examples()
        return Fault(kind, text, plan.name, examples[-(kind == STALL)] if examples else None)

    def _mindless_plan(self) -> Fault | None:
        """A routine, with random moves besides, that does as well as skill and has no answer."""
        mix, leader = self.mix, self.leader.name
        plan = self.ring.scouted("random", mix, "mindless")
        if plan.habit is None:
            return None
        self.mindless = routine_text(plan.habit, self.ring.names)
        self.shortfall, skill = (
            self._gain(plan.name, leader, mix),
            self._gain(leader, "random", mix),
        )
        slack = SLACK * skill.value
        if self.shortfall.low < -slack or self._gain(plan.name, "random", mix).low < LEAST_SKILL:
            return None
        if self._is_beaten(plan, max(slack, SLACK * self.shortfall.value)):
            return None
        self._admit(plan)
        if self._stalled(plan) > 0.5:
            return self._fault(STALL, f"Anyone can force a draw: play {self.mindless}.", plan)
        text = (
            f"One simple plan is as good as any: play {self.mindless}, and otherwise move at "
            f"random. Beside the best trained bot it gains {self.shortfall.signed_text}, and a "
            "reply that was trained against it does not beat it."
        )
        return self._fault(DOMINANT, text, plan)

    def _trick(self) -> Fault | None:
        """A routine that needs some skill besides, which decides the game and has no answer."""
        for plan in self.plans:
            if plan.habit and not plan.habit.when_losing:
                gain = self._gain(plan.name, plan.base, {plan.base: 1.0})
                if gain.low > LEAST_TRICK and not self._is_beaten(plan, SLACK * gain.value):
                    trick = routine_text(plan.habit, self.ring.names)
                    text = (
                        f"One trick decides the game: play {trick}. It gains a trained bot "
                        f"{gain.signed_text}, and a reply that was trained against it does not "
                        "beat it."
                    )
                    return self._fault(DOMINANT, text, plan)
        return None

    def _stalled(self, plan: Plan) -> float:
        """The share of its games that it saves by a stall, where a draw is worth having."""
        game, style = self.ring.game, self.style(plan.name)
        has_draws = game.played_for == "win" and draw_share(game) > 0
        return has_draws * len(style.stalls) / max(1, len(style.choices))

    def _stall(self) -> Fault | None:
        """A viable plan that often goes round until nobody wins, and does worse if it may not."""
        game, mix = self.ring.game, self.mix
        for plan in (each for each in self.plans if each.name in mix):
            style = self.style(plan.name)
            if (share := self._stalled(plan)) < LEAST_STALLS:
                continue
            moves = Counter(style.stalls.values()).most_common(1)[0][0]
            barred = "; ".join(written(style.name(move)) for move in moves)
            bot = read_bot(game, plan.base)
            honest = name_of(bot._replace(orders=(*bot.orders, f"without {barred}")), numbered=True)
            ours, theirs = (
                self.ring.worths(each, mix, 2 * self.games, "judging")
                for each in (plan.name, honest)
            )
            saved, more_wins = as_points(ours - theirs), np.mean(ours == 1) - np.mean(theirs == 1)
            # A move that it also needs in order to win, such as ending its turn, is no stall.
            if saved.low > LEAST_SAVED >= more_wins:
                named = listed([f"“{style.name(move)}”" for move in moves])
                text = (
                    f"A stall saves lost games: repeat {named} until nobody wins. The best plan "
                    f"does so in {share:.0%} of its games, and gains {saved.signed_text} by it."
                )
                return self._fault(STALL, text, plan)
        return None
