"""Findings on how games come out: balance, completion, length and variety."""

from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np

from workbench.study.audit.finding import ALARM_ALPHA, Finding
from workbench.study.audit.survey import UNFINISHED, Survey
from workbench.study.estimate import ALPHA, Estimate
from workbench.study.page import Bars, Curves, Status
from workbench.study.results.figures import largest_gap
from workbench.study.results.ledger import Column
from workbench.study.results.outcome import Way, seat_ways
from workbench.study.text import count_of

UNFAIR_GAP = 0.2
FORCED = 0.9
FOREGONE = 0.05
"""A game against the rules is no contest if it is won, or lost, less often than this."""
LEAST_COMPLETION = 0.75
MOST_REPEATS = 0.5
LENGTH_STEPS = 12


def balance(survey: Survey) -> Finding:
    if survey.is_one_sided:
        return _difficulty(survey)
    seats = dict(zip(seat_ways(survey.job.unplayed.about), survey.winners.T, strict=True))
    by_seat, declared = _evenness(survey, "seats", seats), survey.game.outcome
    if declared == "seats":
        sides = _dealt_sides(survey)
    else:
        sides = {way: won for way, won in survey.outcome.items() if way.place is not None}
    if not sides:
        return by_seat
    by_side = _evenness(survey, "sides", sides)
    figures = {**by_side.figures, **by_seat.figures}
    if not isinstance(declared, str) and all(side.seats for side in declared):
        return replace(by_side, figures=figures)  # a seat that keeps its side wins as that does
    worse = max(by_side, by_seat, key=lambda each: ("fine", "note", "problem").index(each.status))
    chart = Bars("Wins by side and by seat", _rates(survey, sides | seats))
    return Finding(worse.status, f"{by_side.text} {by_seat.text}", figures, chart, worse._example)


def _rates(survey: Survey, sides: dict[Way, Column]) -> dict[str, Estimate]:
    return {way.name: survey.mean(way.label, won, key=way.key) for way, won in sides.items()}


def _evenness(survey: Survey, what: str, sides: dict[Way, Column]) -> Finding:
    rates, won = _rates(survey, sides), np.column_stack(list(sides.values()))
    name = f"Gap between {what}"
    gap, sure = (largest_gap(won, name, a, survey.job.unplayed.about) for a in (ALPHA, ALARM_ALPHA))
    best, *_, worst = sorted(rates, key=lambda side: -rates[side].value)
    won_by_best = won[:, list(rates).index(best)]
    ends = f"{rates[best].name} {rates[best]} of games, and {worst} {rates[worst]}."
    status: Status = "problem" if sure.low > UNFAIR_GAP else "note" if gap.low > 0 else "fine"
    if len(set(survey.job.unplayed.bots)) > 1:
        status, text = "note", f"The bots differ, so this says little of the {what}: {ends}"
    elif survey.mean("", won_by_best, alpha=ALARM_ALPHA).low > FORCED:
        text = f"The game looks like a forced win for {best}: {ends}"
    elif status == "fine":
        text = f"The {what} show no clear imbalance: {ends}"
    elif sure.low <= 0:
        text = f"The {what} may not be even, and more games would tell: {ends}"
    else:
        text = f"The {what} are {'far from' if status == 'problem' else 'not quite'} even: {ends}"
    shown = [trace for trace, is_won in zip(survey.finished, won_by_best, strict=True) if is_won]
    figures = {figure.name: figure for figure in (*rates.values(), gap)}
    return Finding(
        status, text, figures, Bars("Who wins", rates), survey.example(f"won by {best}", shown)
    )


def _dealt_sides(survey: Survey) -> dict[Way, Column]:
    """In a game that declares none: two teams that are dealt afresh, told apart by their sizes."""
    counts = survey.winners.sum(axis=1)
    sizes = sorted(set(counts.tolist()) - {0})
    teams = {row.tobytes() for row in survey.winners if row.any()}
    seats = survey.game.seats
    if not sizes or len(teams) <= 2 or sizes[-1] in (1, seats):
        return {}
    pair = sorted({sizes[0], seats - sizes[0]})
    if len(pair) < 2 or not set(sizes) <= set(pair):
        return {}
    names = {size: f"the side of {size}" for size in pair}
    return {Way("", name, f"{name} wins", None): counts == size for size, name in names.items()}


def _difficulty(survey: Survey) -> Finding:
    won = np.asarray(survey.winners.any(axis=1))
    rate, sure = (survey.mean("Games won", won, alpha=alpha) for alpha in (ALPHA, ALARM_ALPHA))
    text = f"Against the game, {survey.bots_text} wins {rate} of the time, and loses the rest."
    if sure.high < FOREGONE:
        text += " That is almost never."
    elif sure.low > 1 - FOREGONE:
        text += " That is almost always."
    is_foregone = sure.high < FOREGONE or sure.low > 1 - FOREGONE
    wins = [trace for trace in survey.finished if trace.winners.any()]
    example = survey.example("a win", wins) or survey.example("a loss", survey.finished)
    chart = Bars("Who wins", {"won": rate, "lost": survey.mean("Games lost", ~won)})
    return Finding("problem" if is_foregone else "fine", text, {rate.name: rate}, chart, example)


def completion(survey: Survey) -> Finding:
    game, traces = survey.game, survey.traces
    endings = np.array([trace.ending for trace in traces])
    stalled = endings == UNFINISHED
    decided = ~stalled & [survey.is_one_sided or trace.winners.any() for trace in traces]
    share, sure = (survey.mean("Completion", decided, alpha=a) for a in (ALPHA, ALARM_ALPHA))
    bars = {
        name.replace("_", " "): survey.mean(f"Ending: {name}", endings == number)
        for number, name in enumerate(game.endings)
    }
    undecided = [trace for trace, is_decided in zip(traces, decided, strict=True) if not is_decided]
    status: Status = "problem" if sure.high < LEAST_COMPLETION else "fine"
    example = survey.example("which nobody wins", undecided)
    if stalled.any():
        status, bars["never ends"] = "problem", survey.mean("Never ends", stalled)
        text = (
            f"The game can stall: {stalled.sum():,} of {count_of(len(traces), 'game')} had not "
            f"ended after {survey.patience:,} moves. Give it a limit, or a reason to move on."
        )
        example = survey.example("as it stalls", [t for t in traces if t.ending == UNFINISHED])
    elif survey.is_one_sided:
        text = f"All {count_of(len(traces), 'game')} came to an end."
    else:
        text = f"{'Only ' * (status == 'problem')}{share} of games end with a winner."
        if not decided.any():
            text = f"None of {count_of(len(traces), 'game')} had a winner."
        if undecided:
            usual = Counter(trace.ending for trace in undecided).most_common(1)[0][0]
            text += f" The usual ending without one is “{game.endings[usual]}”."
    example = example or survey.example("played to its end", traces)
    return Finding(status, text, {share.name: share}, Bars("How games end", bars), example)


def length(survey: Survey) -> Finding:
    unit, lengths = survey.game.length_unit, np.array([t.length for t in survey.finished])
    mean = survey.mean(f"Length ({unit})", lengths, key="length")
    short, long = np.quantile(lengths, [0.05, 0.95], method="nearest").tolist()
    text = (
        f"A game lasts {mean} {unit} on average, and nine in ten last from {short:,} to {long:,}."
    )
    if short == long:
        text = f"{'Almost every' if np.ptp(lengths) else 'Every'} game lasts {short:,} {unit}."
    steps = np.unique(np.linspace(0, lengths.max(), LENGTH_STEPS).round().astype(int)).tolist()
    going = {"Still going": [survey.mean("Still going", lengths > step) for step in steps]}
    example = survey.example("of middling length", survey.finished)
    return Finding(
        "fine", text, {mean.name: mean}, Curves("Games still going", unit, steps, going), example
    )


def variety(survey: Survey) -> Finding:
    """Each game is set beside one other of its training, so that the pairs are independent."""
    trainings = survey.job.unplayed.about.trainings
    own = ([t for t in survey.finished if t.index % trainings == each] for each in range(trainings))
    pairs = [pair for games in own for pair in zip(games[::2], games[1::2], strict=False)]
    mean = partial(survey.mean, of=[first for first, _ in pairs])
    same_moves = np.array([a.signature == b.signature for a, b in pairs], bool)
    same_end = [a.ending == b.ending and (a.winners == b.winners).all() for a, b in pairs]
    same_length = [a.length == b.length for a, b in pairs]
    repeats, sure = (mean("Repeats", same_moves, alpha=a) for a in (ALPHA, ALARM_ALPHA))
    counts = Counter(trace.signature for trace in survey.finished)
    commonest, times = counts.most_common(1)[0]
    games = count_of(len(survey.finished), "game")
    text = f"No two of the {games} had the same moves."
    if len(counts) == 1:
        text = f"All {games} had the very same moves."
    elif times > 1:
        text = (
            f"The {games} were played in {count_of(len(counts), 'different way')}. Two games "
            f"have the very same moves {repeats} of the time."
        )
    bars = {
        "moves": repeats,
        "length": mean("Same length", np.array(same_length, bool)),
        "ending and winner": mean("Same outcome", np.array(same_end, bool)),
    }
    shown = [trace for trace in survey.finished if trace.signature == commonest]
    caption = "like no other" if times == 1 else f"which was played {times:,} times"
    return Finding(
        "problem" if sure.low > MOST_REPEATS else "fine",
        text,
        {repeats.name: repeats},
        Bars("How often two games have the same…", bars),
        survey.example(caption, shown),
    )
