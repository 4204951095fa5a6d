"""What each study asks for in the lab, and the call that the answers make."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import workbench as wb
from workbench.engine.errors import BadInput, shorten
from workbench.engine.game import Game
from workbench.study.results.figures import GAP_NAMES, gaps, labels_of
from workbench.study.running.job import Job
from workbench.study.tuning.fields import MOST_VALUES, all_values, checked_values
from workbench.study.tuning.sweep import WHOLE_RANGE_STEPS
from workbench.study.tuning.tune import brisk_bot
from workbench.ui.kit.paths import is_shared
from workbench.ui.lab.measuring import Question

Arguments = dict[str, Any]
MOST_WHOLE_VALUES = 31
"""A whole-number rule with no more values than this is swept at every one."""
_SPAN = re.compile(r"(-?\d+) ?(?:to|-|–|\.\.) ?(-?\d+)(?: by (\d+))?")


class Entry(NamedTuple):
    name: str
    label: str
    options: Mapping[str, str] | None = None
    default: str = ""
    hint: str = ""
    pixels: int = 170

    def read(self, typed: Mapping[str, str]) -> str:
        value = typed.get(self.name, self.default).strip()
        if self.options is not None and value not in self.options:
            return next(iter(self.options), "")
        return value


@dataclass(frozen=True)
class Form:
    title: str
    help: str
    entries: Callable[[Question], list[Entry]]
    arguments: Callable[[Question, Mapping[str, str]], Arguments]
    has_checkpoint: bool = False


@dataclass(frozen=True)
class Call:
    function: str
    game: Game
    positional: tuple[Any, ...]
    named: Arguments
    against: Game | None = None
    why: str | None = None
    """The figure whose difference is to be explained, or "" for whichever moved."""

    def run(self) -> Any:
        games = filter(None, (self.against, self.game))
        found = getattr(wb, self.function)(*games, *self.positional, **self.named, progress=False)
        if self.why is None:
            return found
        means = {k: v for k, v in self.named.items() if k in ("scheduler", "checkpoint")}
        return found.why(self.why or None, **means, progress=False)

    @property
    def python(self) -> str:
        """The same call, for a cell or a scenario."""
        given = [*map(repr, self.positional), *(f"{k}={v!r}" for k, v in self.named.items())]
        games = ["lab.against"] * bool(self.against) + ["lab.game"]
        then = "" if self.why is None else f".why({self.why and repr(self.why)})"
        return f"wb.{self.function}({', '.join([*games, *given])}){then}"


def call_for(name: str, question: Question, typed: Mapping[str, str]) -> Call:
    form = FORMS[name]
    answers = {entry.name: entry.read(typed) for entry in form.entries(question)}
    named = form.arguments(question, answers) | {"seed": question.seed}
    for means in ("scheduler", *["checkpoint"] * form.has_checkpoint):
        # The app's visitors may not name an address to connect to, or a folder to write in.
        if typed.get(means, "").strip() and not is_shared():
            named[means] = typed[means].strip()
    if name in ("why", "by"):
        why = answers.get("figure")
        named.pop("figure", None)
        return Call("compare", question.game, (), named, question.against, why)
    positional = (named.pop("fields"),) if name == "sweep" else ()
    return Call(name, question.game, positional, named)


def _bots(question: Question) -> Any:
    return question.bots[0] if len(set(question.bots)) == 1 else list(question.bots)


def _as_in_lab(question: Question) -> Arguments:
    return {"bots": _bots(question), "games": question.games}


def _figures(question: Question) -> dict[str, str]:
    unplayed = Job(question.game, "random", 1, 0).unplayed
    return labels_of([unplayed]) | {key: GAP_NAMES[key] for key in gaps(unplayed.about)}


def _paired_figures(question: Question) -> dict[str, str]:
    labels = {key: label for key, label in _figures(question).items() if key not in GAP_NAMES}
    return {"": "whichever moved"} | labels


def _plain_rules(question: Question) -> dict[str, str]:
    return {name: name for name, info in question.game.fields.items() if info.kind != "data"}


def _any_of(names: Iterable[str]) -> dict[str, str]:
    return {"": "any"} | {name: name for name in names}


def _as_chosen(question: Question, answers: Mapping[str, str]) -> Arguments:
    return {name: answer for name, answer in answers.items() if answer} | _as_in_lab(question)


def _sweep_entries(question: Question) -> list[Entry]:
    rules = _plain_rules(question)
    hint = "2 to 6, or 1, 2, 4; blank: end to end"
    return [
        Entry("rule", "Rule", rules),
        Entry("values", "at", hint=hint, pixels=240),
        Entry("second_rule", "Second rule", {"": "none"} | rules),
        Entry("second_values", "at", hint=hint, pixels=240),
    ]


def _sweep_arguments(question: Question, answers: Mapping[str, str]) -> Arguments:
    if not answers["rule"]:
        raise BadInput(f"{question.game.title} has no rule to sweep.")
    if answers["rule"] == answers["second_rule"]:
        raise BadInput("Choose two different rules, or none for the second.")
    fields = {
        rule: _values(question.game, rule, answers[f"{which}values"])
        for which in ("", "second_")
        if (rule := answers[f"{which}rule"])
    }
    return {"fields": fields} | _as_in_lab(question)


def _values(game: Game, rule: str, text: str) -> Any:
    if not text:
        info = game.fields[rule]
        if info.kind == "int" and info.low is not None and info.high is not None:
            every = range(int(info.low), int(info.high) + 1)
            if len(every) <= MOST_WHOLE_VALUES:
                return every
        return all_values(info, WHOLE_RANGE_STEPS)
    if span := _SPAN.fullmatch(" ".join(text.split())[:100]):
        return range(int(span[1]), int(span[2]) + 1, max(1, int(span[3] or 1)))
    return checked_values(game, rule, re.findall(r"[^,;\s]+", text)[: MOST_VALUES + 1])


def _tune_entries(question: Question) -> list[Entry]:
    game = question.game
    guesses = [n for n, i in game.fields.items() if i.origin == "placeholder" and i.kind != "data"]
    balance = "seats within 5 points" if game.seats > 1 else "40 to 60% wins"
    bots = (brisk_bot(game), *game.bots)
    return [
        Entry("targets", "Targets", hint=f"{balance}, 12 to 20 {game.length_unit}", pixels=380),
        Entry("fields", "May change", default=", ".join(guesses), hint="rule, rule", pixels=260),
        Entry("bots", "Bots", {bot: bot for bot in bots}),
    ]


def _precision(question: Question, answers: Mapping[str, str]) -> Arguments:
    try:
        points = float(answers["points"].lstrip("±+- ").rstrip("% "))
    except ValueError:
        points = math.nan
    if not 0 < points < 50:
        raise BadInput(f"Give a number of points, such as 1, not {shorten(answers['points'])!r}.")
    return {"bots": _bots(question), "precision": points / 100}


FORMS = {
    "audit": Form(
        "Audit",
        "A health check of the rules above. It uses the bots chosen above.",
        lambda _: [],
        lambda question, _: {"bots": _bots(question)},
    ),
    "strategies": Form(
        "Try to break it",
        "Trains replies to replies, and looks for one simple plan that beats everything.",
        lambda _: [],
        lambda question, _: {"games": question.games},
    ),
    "sweep": Form(
        "Sweep",
        "How the figures move with one rule, or two. It uses the bots and games chosen above.",
        _sweep_entries,
        _sweep_arguments,
        has_checkpoint=True,
    ),
    "rank_rules": Form(
        "Rank rules",
        "Which rules matter most to one figure. It uses the bots and games chosen above.",
        lambda question: [Entry("figure", "Figure", _figures(question))],
        _as_chosen,
        has_checkpoint=True,
    ),
    "tune": Form(
        "Tune",
        "The variants nearest to the rules above that meet your targets.",
        _tune_entries,
        lambda _, answers: dict(answers),
        has_checkpoint=True,
    ),
    "skill": Form(
        "Skill",
        "What thought is worth, which bots beat which, and what each kind of move is worth.",
        lambda _: [],
        lambda question, _: {"games": question.games},
        has_checkpoint=True,
    ),
    "simulate": Form(
        "Precise figures",
        "Plays the bots chosen above until every win rate is known this well.",
        lambda _: [Entry("points", "Points either way", default="2", pixels=60)],
        _precision,
        has_checkpoint=True,
    ),
    "why": Form(
        "Which change?",
        "Shares a difference from the hatched rules among your changes.",
        lambda question: [Entry("figure", "Figure", _paired_figures(question))],
        lambda question, answers: dict(answers) | _as_in_lab(question),
        has_checkpoint=True,
    ),
    "by": Form(
        "By rule",
        "What your changes do at each value of another rule, such as the number of players.",
        lambda question: [Entry("by", "At each value of", _plain_rules(question))],
        _as_chosen,
        has_checkpoint=True,
    ),
    "move_report": Form(
        "Moves",
        "How often each kind of move is legal and played, by whom, and when.",
        lambda _: [],
        _as_chosen,
    ),
    "lead_report": Form(
        "Leads",
        "When the game is decided, and whether the leader runs away.",
        lambda _: [],
        _as_chosen,
    ),
    "opening_report": Form(
        "Openings",
        "Forces each move of the first choice, in the same games.",
        lambda question: [
            Entry("seat", "Seat", _any_of(question.game.seat_names)),
            Entry("kind", "Kind of move", _any_of(question.game.kinds)),
        ],
        _as_chosen,
    ),
    "typical_game": Form(
        "Typical game",
        "The most usual game with an ending or a move, and its turning point.",
        lambda question: [
            Entry("ending", "Ending", _any_of(question.game.endings)),
            Entry("move", "Move", _any_of(question.game.kinds)),
        ],
        _as_chosen,
    ),
}
