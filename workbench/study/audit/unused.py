"""The finding on kinds of move that good play does not use."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from workbench.bots.lineup import read_bot
from workbench.bots.trace import Trace
from workbench.engine.errors import RuleError
from workbench.study.audit.finding import Finding
from workbench.study.audit.survey import UNFINISHED, Survey
from workbench.study.estimate import Estimate
from workbench.study.page import Bars, Status
from workbench.study.results.untried import cannot_judge
from workbench.study.running.runner import Runner
from workbench.study.skill.matchup import EVEN, Matchup
from workbench.study.text import count_of, listed

ENOUGH_GAMES = 30
SELDOM = 0.1
"""Of the times that a kind is on offer; it must also be under half of what chance would give."""
MOST_WORTH = 0.57
DENIED_GAMES = 800
"""Enough to tell that worth from none, and affordable where the survey had a third as many."""
MOST_DENIED = 2


@dataclass(frozen=True)
class Use:
    """What players did when one kind of move was on offer beside another."""

    kind: str
    games: list[Trace]
    uses: int
    by_winners: Estimate
    """A search that has lost anyway plays anything, so the losers' moves say little."""
    by_chance: float
    is_forced: bool
    """Whether winners play it when no other kind is on offer."""
    concedes: bool
    """Whether each use ended the game with a loss, as a fold does. No winner can choose that."""

    @classmethod
    def of(cls, survey: Survey, number: int) -> Use:
        games, uses, rates, chances, rated = [], 0, [], [], []
        is_forced, concessions = False, 0
        for trace in survey.traces:
            offered = (trace.offered >> number & 1 == 1) & (trace.offered != 1 << number)
            taken = trace.kind == number
            games += [trace] * bool(offered.any())
            uses += int(taken[offered].sum())
            is_forced |= bool(taken[~offered & trace.winners[trace.seat]].any())
            if len(taken) and taken[-1] and offered[-1] and trace.ending != UNFINISHED:
                concessions += not trace.winners[trace.seat[-1]]
            if (telling := offered & trace.winners[trace.seat]).any():
                rated.append(trace)
                rates.append(taken[telling].mean())
                chances.append((1 / trace.legal[telling]).mean())
        kind = survey.game.kinds[number]
        rate = survey.mean(f"Chosen: {kind}", np.array(rates, float), share=True, of=rated)
        by_chance = float(np.mean(chances or [0]))
        return cls(kind, games, uses, rate, by_chance, is_forced, 0 < uses == concessions)

    @property
    def is_shunned(self) -> bool:
        return self.by_winners.games >= ENOUGH_GAMES and not self.by_winners.value

    @property
    def is_seldom(self) -> bool:
        is_low = self.by_winners.high < min(SELDOM, self.by_chance / 2)
        return is_low and self.by_winners.games >= ENOUGH_GAMES


def unused_moves(survey: Survey, runner: Runner) -> Finding:
    every = (Use.of(survey, number) for number in range(len(survey.game.kinds)))
    offered = [use for use in every if use.games]
    if not offered:
        return _no_choice(survey)
    last_resorts = [use for use in offered if use.is_forced and use.by_winners.value == 0]
    concessions = [use for use in offered if use.concedes and not use.is_forced]
    added = survey.job.unplayed.about.new_rules
    untried = [use.kind for use in offered if use.kind in added and not use.uses]
    explained = {*untried, *(use.kind for use in last_resorts + concessions)}
    suspects = [use for use in offered if use.kind not in explained]
    faults = {
        use.kind: f"Winners never chose “{use.kind}”, though they could have in "
        f"{count_of(use.by_winners.games, 'game')}."
        for use in suspects
        if use.is_shunned and (not use.uses or _picks_by_mistake(survey))
    }
    seldom = [use for use in suspects if use.is_seldom and use.kind not in faults]
    seldom.sort(key=lambda use: use.by_winners.value)
    if _picks_by_mistake(survey) and 3 * survey.job.games >= DENIED_GAMES and not survey.has_stalls:
        for use in seldom[:MOST_DENIED]:
            with suppress(RuleError):  # a game that cannot end without it needs it
                faults |= _if_worthless(survey, runner, use)
    doubts = {
        "Seldom chosen": [use for use in seldom if use.kind not in faults],
        "Never chosen, but in too few won games to tell": [
            use for use in suspects if not use.uses and use.kind not in faults
        ],
        "Played by winners only when nothing else is legal": last_resorts,
        "Chosen only to give a game up": concessions,
    }
    remarks = [f"{what}: {_kinds(uses)}." for what, uses in doubts.items() if uses]
    remarks += [cannot_judge(untried, untried)] * bool(untried)
    status: Status = "problem" if faults else "note" if remarks else "fine"
    rarest = min(offered, key=lambda use: (use.kind not in faults, use.by_winners.value))
    return Finding(
        status,
        " ".join([*faults.values(), *remarks]) or "Good play uses every kind of move.",
        {use.by_winners.name: use.by_winners for use in offered if use.by_winners.games},
        Bars("How often winners choose a kind on offer", {u.kind: u.by_winners for u in offered}),
        survey.example(f"where “{rarest.kind}” is on offer", rarest.games),
        tuple(faults),
    )


def _picks_by_mistake(survey: Survey) -> bool:
    """A search with no guide now and then makes a bad move by chance. Other bots mean theirs."""
    is_search = read_bot(survey.game, survey.job.unplayed.bots[0]).budget > 0
    return is_search and survey.game._definition.playout is None


def _kinds(uses: list[Use]) -> str:
    return listed([f"“{use.kind}”" for use in uses])


def _no_choice(survey: Survey) -> Finding:
    bars = {
        kind: survey.mean(kind, [(trace.kind == number).any() for trace in survey.traces])
        for number, kind in enumerate(survey.game.kinds)
    }
    text = "No position offers a choice between kinds of move."
    example = survey.example("of middling length", survey.traces)
    return Finding("fine", text, {}, Bars("Games in which each kind is played", bars), example)


def _if_worthless(survey: Survey, runner: Runner, use: Use) -> dict[str, str]:
    """A rare move that is good wins games."""
    job = replace(survey.job, games=max(survey.job.games, DENIED_GAMES))
    bot = job.unplayed.bots[0]
    matchup = Matchup(job, bot, f"{bot} without {use.kind}", survey.is_one_sided)
    runner.play(matchup.jobs)
    score = matchup.score(runner)
    if score.estimate().low > EVEN or score.estimate().high >= MOST_WORTH:
        return {}
    text = (
        f"“{use.kind}” looks useless: winners choose it {use.by_winners} of the times they could, "
        f"and a bot that may never use it still scores {score.reversed().estimate()}."
    )
    return {use.kind: text}
