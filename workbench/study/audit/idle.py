"""The finding on rules that never came into play: endings, moves, values and functions."""

import sys
from dataclasses import replace
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from workbench.bots import loop
from workbench.bots.arena import Arena
from workbench.bots.backends import Interpreted, Stop
from workbench.bots.lineup import Bots, read_bot
from workbench.bots.seating import new_context
from workbench.bots.trace import Trace
from workbench.engine.code.linking import is_game_code, references
from workbench.engine.errors import RuleError
from workbench.engine.game import Game
from workbench.engine.state.dice import game_key
from workbench.study.audit.finding import Finding
from workbench.study.audit.survey import Survey
from workbench.study.estimate import Estimate, estimate_mean
from workbench.study.page import Bars, Status
from workbench.study.results.ledger import Column
from workbench.study.results.results import Results
from workbench.study.running.job import Job
from workbench.study.running.runner import Runner
from workbench.study.text import count_of, listed
from workbench.study.tuning.ranking import nudges

FIRST_GAMES, MOST_GAMES = 8, 200
MOVES_A_NUDGE = 20_000
WATCHED_MOVES, MOST_WATCHED = 2_500, 100
MOST_BARS = 8


def idle_rules(survey: Survey, runner: Runner) -> Finding:
    game, traces = survey.game, survey.traces
    offered = np.array([np.bitwise_or.reduce(trace.offered) for trace in traces])
    reach = {
        f"ending {name}": survey.mean(name, [trace.ending == number for trace in traces])
        for number, name in enumerate(game.endings)
    } | {
        f"move {kind}": survey.mean(kind, offered >> number & 1 == 1)
        for number, kind in enumerate(game.kinds)
    }
    values = {} if survey.has_stalls else _games_changed(survey, runner)
    watched = _worth_watching(survey.finished)
    calls = [(survey.job.seating[0], survey.job.seed, [trace.index for trace in watched])]
    idle = {
        "Endings never reached": [
            name for name in game.endings if not reach[f"ending {name}"].value
        ],
        "Kinds of move never legal": [
            kind for kind in game.kinds if not reach[f"move {kind}"].value
        ],
        "Rules that could be changed without altering any game tried": [
            n for n, e in values.items() if not e.value
        ],
        f"Rule functions never called in {count_of(len(watched), 'game')}": (
            runner.each(_uncalled, game, calls)[0] if watched else []
        ),
    }
    text = " ".join(f"{what}: {listed(names, 12)}." for what, names in idle.items() if names)
    status: Status = "note" if text else "fine"
    reach |= {f"rule {name}": figure for name, figure in values.items()}
    rarest = dict(sorted(reach.items(), key=lambda item: item[1].value)[:MOST_BARS])
    endings = [trace.ending for trace in survey.finished]
    rare = min(endings, key=np.bincount(endings).__getitem__) if endings else None
    shown = [trace for trace in survey.finished if trace.ending == rare]
    return Finding(
        status,
        text or "Every ending, kind of move, rule and rule function came into play.",
        {},
        Bars("The rules that touch the fewest games", rarest),
        survey.example("with the rarest ending", shown),
        tuple(name for names in idle.values() for name in names),
    )


def _games_changed(survey: Survey, runner: Runner) -> dict[str, Estimate]:
    """For each rule, the share of games that go otherwise when it is nudged."""
    game, found = survey.game, dict[str, Column]()
    for bot in dict.fromkeys((game.quick_bot, "random")):
        base = Job(game, bot, FIRST_GAMES, survey.job.seed)
        try:
            moves = runner.one(base).outcomes.moves.mean()
        except RuleError:  # the rules need not let a weak bot finish
            continue
        games = int(min(max(MOVES_A_NUDGE / max(1, moves), FIRST_GAMES), MOST_GAMES))
        untouched = [name for name, changed in found.items() if not changed.any()]
        fresh: dict[str, Column] = {}
        for rule, _, job in nudges(base, untouched if found else None):
            changed = _changed(runner, base, job, FIRST_GAMES)
            changed = changed if changed.any() else _changed(runner, base, job, games)
            if rule not in fresh or changed.mean() > fresh[rule].mean():
                fresh[rule] = changed
        found |= {rule: np.append(found.get(rule, []), fresh[rule]) > 0 for rule in fresh}
    return {rule: estimate_mean(changed, rule, is_share=True) for rule, changed in found.items()}


def _changed(runner: Runner, base: Job, nudged: Job, games: int) -> Column:
    try:
        before, after = runner.play([replace(job, games=games) for job in (base, nudged)])
    except RuleError:  # whatever breaks the game is in play
        return np.ones(1, bool)
    return _differs(before, after)


def _differs(before: Results, after: Results) -> Column:
    changed: Column = before.outcomes.signature != after.outcomes.signature
    for key in before.figures.keys() & after.figures.keys():
        changed |= ~np.isclose(
            before.figures[key].values, after.figures[key].values, equal_nan=True
        )
    return changed


def _worth_watching(traces: list[Trace]) -> list[Trace]:
    """A game with each ending and each kind of move, and then others while there is time."""
    covering = {
        mark: trace
        for trace in sorted(traces, key=lambda trace: -len(trace.kind))
        for mark in (f"ending {trace.ending}", *np.unique(trace.kind).tolist())
    }
    chosen = {trace.index: trace for trace in covering.values()}
    for trace in traces[:MOST_WATCHED]:
        if sum(len(each.kind) for each in chosen.values()) < WATCHED_MOVES:
            chosen[trace.index] = trace
    return list(chosen.values())


def _uncalled(
    game: Game, bots: Bots, seed: int, indexes: list[int], stop: Stop | None
) -> list[str]:
    """Go through some games interpreted, and name the branches of the rules that none entered."""
    arena = Arena(game, bots, seed, stop=stop)
    context = new_context(game, [read_bot(game, "random")] * game.seats, Interpreted(), None)
    called: set[CodeType] = set()
    for index in indexes:
        if not len(arena.outcomes(index, 1)[0]):
            return []
        history, profiler = arena.last_moves(), sys.getprofile()
        sys.setprofile(lambda frame, *_: called.add(frame.f_code))
        try:
            loop.begin(context, game_key(seed, index))
            for move in history:
                context.legal_moves(context.state, context.rules, context.moves)
                context.apply(context.state, context.rules, move, context.dice)
        finally:
            sys.setprofile(profiler)
    functions = game._logic.public.named_functions | game.functions
    names = {function.__code__: name for name, function in functions.items()}
    reached: list[Any] = [game._logic.hooks[name] for name in ("setup", "legal_moves", "apply")]
    for function in reached:
        if function.__code__ in called:
            reached += [callee for callee in _callees(function) if callee not in reached]
    idle = (f for f in reached if f.__code__ not in called)
    return sorted({names[f.__code__] for f in idle if f.__code__ in names})


def _callees(function: FunctionType) -> list[FunctionType]:
    """The rules that it names. Words for the log, and the shared parts, are no rules."""
    return [
        value
        for _, value in references(function)
        if is_game_code(value)
        and not hasattr(value, "only_narrates")
        and not value.__module__.startswith("workbench.parts")
    ]
