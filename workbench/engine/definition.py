"""What a game supplies to the engine."""

import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from enum import IntEnum
from typing import Any, Literal

from workbench.engine.errors import BadInput, unknown
from workbench.engine.outcome import Declared
from workbench.engine.state.base import State
from workbench.engine.state.layout import is_record_class, struct_of
from workbench.engine.state.questions import is_move
from workbench.engine.state.records import Record
from workbench.engine.state.rules import Rules

Hook = Callable[..., Any]
MOST_MOVES = 100_000
MOST_ADVISERS = 8

ARGUMENTS = {
    "setup": "s, rules, dice",
    "legal_moves": "s, rules, moves",
    "apply": "s, rules, move, dice",
    "conceal": "s, rules, seat",
    "imagine": "s, rules, seat, dice",
    "is_secret": "s, rules, move",
    "score": "s, rules, seat",
    "standing": "s, rules, seat",
    "features": "s, rules, move, found",
    "observe": "s, rules, move, metrics",
    "invariants": "s, rules",
    "move_name": "s, rules, move",
    "secret_line": "s, rules, move",
    "log_line": "s, rules, move",
    "scene": "s, rules, view",
    "charts": "rules, tallies, games",
    "rulebook": "rules",
    "printables": "rules",
    "play": "s, rules, dice",
    "grant": "s, rules, seat, card",
}
"""Every function that a game may supply, with what it is given."""
RULE_HOOKS = ("setup", "legal_moves", "apply", "conceal", "imagine", "is_secret", "score", "play")
"""Those that decide how the game is played."""
TOOLS = ("editors", "pages", "reports", "log_format", "lesson")
"""The parts that `Game.tool` loads on demand. Each tool is "module:name", or the object itself."""
PRESENTATION = (
    *("title", "summary", "seat_names", "secret_line", "invariants", "scene", "charts", "rulebook"),
    *("log_line", "printables", "overlays", "presets", "map_field", "read_map", "replaceable"),
    *("played_by", "things"),
    *TOOLS,
)
"""The parts that cannot change a simulated game or its figures. A cache key covers all others."""
BOT_ARGUMENTS = "s, rules, moves, dice"


class Preset:
    """A named variant that comes with a game: a sentence about it, and its changes."""

    def __init__(self, help: str, /, **changes: Any) -> None:
        self.help, self.changes = help, changes


@dataclass(frozen=True, kw_only=True)
class Search:
    """How the search bot should think about one game."""

    budget: int = 1000
    """Simulations for each decision, unless the bot's name gives another number."""
    guide: str | None = None
    """The scripted bot whose move the search keeps unless it finds a clearly better one."""
    playout: Hook | None = None
    """A quick bot with no memory that finishes imagined games. By default the guide, or random."""
    horizon: int = 1000
    """Moves after which an imagined game is scored by `standing` and not played on."""
    caution: float = 1.0
    """Standard errors by which another move must beat the guide's."""
    exploration: float = 0.6
    draw_value: float | None = None
    """What a game with no winner is worth, from 0 to 1. By default an equal share; alone, 0."""
    by_standing: bool = False
    """Whether `standing` scores finished games too, to grade them in a game that has no score."""


@dataclass(frozen=True, kw_only=True)
class Learning:
    """How the bots "learned" and "expert" come to play one game."""

    weights: str | os.PathLike[str] | None = None
    """A bot's file, trained on the standard rules. Every variant starts from it and adapts."""
    advisers: Sequence[str] | None = None
    """Scripted bots whose choices the learner sees, best first. By default all with no memory."""
    unpredictable: Sequence[str] = ()
    """Kinds of move, such as hiding a piece, that it must choose nearly at random."""
    expert_budget: int = 200
    """Simulations for each of the expert's decisions, unless its name gives another number."""
    expert_horizon: int = 40
    """Moves after which the network judges an imagined game, where there are dice or secrets."""
    expert_caution: float = 1.5
    """Standard errors by which another move must then beat the network's own."""

    def __post_init__(self) -> None:
        for part in ("advisers", "unpredictable"):
            if isinstance(getattr(self, part), str):
                object.__setattr__(self, part, (getattr(self, part),))


@dataclass(frozen=True)
class Report:
    """A file about a match, which the board offers to save."""

    file: str
    make: Callable[[Any, int | None], Any]
    """Takes the match and the viewer's seat. Returns text, or an object with a `save` method."""
    suffixes: tuple[str, ...] = ()
    at_any_point: bool = False
    """Whether it is offered before the game is over."""


@dataclass(frozen=True)
class Definition:
    """Put a game together from its parts. The manual's page on writing a game explains each."""

    name: str
    _: KW_ONLY
    state: type[State] | None = None
    setup: Hook | None = None
    moves: Sequence[Hook] = ()
    play: Hook | None = None
    effects: Sequence[Hook] = ()
    legal_moves: Hook | None = None
    apply: Hook | None = None
    rules: type[Rules] = Rules
    replaceable: Sequence[Any] | None = None
    revision: int = 1
    title: str = ""
    summary: str = ""
    seats: int | Callable[[Any], int] = 2
    seat_names: Sequence[str] | Callable[[Any], Sequence[str]] = ()
    kinds: type[IntEnum] | Sequence[str] = ()
    endings: type[IntEnum] | Sequence[str] = ("win", "draw")
    outcome: Declared | Callable[[Any], Declared] = "seats"
    score: Hook | None = None
    best_score: Literal["highest", "lowest"] = "highest"
    played_for: Literal["score", "win"] | None = None
    length_unit: str = "moves"
    max_moves: int = 10_000
    conceal: Hook | None = None
    imagine: Hook | None = None
    is_secret: Hook | None = None
    secret_line: Hook | None = None
    move_name: Hook | None = None
    log_line: Hook | None = None
    standing: Hook | None = None
    features: Hook | None = None
    invariants: Hook | None = None
    bots: Mapping[str, Hook] = field(default_factory=dict)
    memory: type[Record] = Record
    search: Search = field(default_factory=Search)
    learning: Learning = field(default_factory=Learning)
    metrics: type[Record] = Record
    observe: Hook | None = None
    scene: Hook | None = None
    charts: Hook | None = None
    rulebook: Hook | None = None
    printables: Hook | None = None
    overlays: Mapping[str, str] = field(default_factory=dict)
    presets: Mapping[str, Preset] = field(default_factory=dict)
    map_field: str | None = None
    read_map: Callable[[Any], Any] | None = None
    grant: Hook | None = None
    taken_by: Sequence[str] = ("buy",)
    played_by: Sequence[str] = ("play",)
    things: Callable[[Any], Mapping[str, Any]] | None = None
    editors: Mapping[str, Any] = field(default_factory=dict)
    pages: Mapping[str, Any] = field(default_factory=dict)
    reports: Mapping[str, Any] = field(default_factory=dict)
    log_format: Any = None
    lesson: Any = None

    def __post_init__(self) -> None:
        if self.apply and not self.kinds:
            object.__setattr__(self, "kinds", ("move",))
        self._check_classes()
        self._check_moves()
        self._check_functions()
        self._check_scoring()
        for part in ("kinds", "endings"):
            _check_numbering(getattr(self, part), part)
        for part in ("editors", "pages", "reports"):
            if not isinstance(getattr(self, part), Mapping):
                raise BadInput(f'`{part}=` is a dict, such as {{"Name": "module:name"}}.')
        if type(self.revision) is not int or self.revision < 1:
            raise BadInput(f"revision must be a whole number from 1, not {self.revision!r}.")
        if not 1 <= self.max_moves <= MOST_MOVES:
            raise BadInput(f"max_moves must be from 1 to {MOST_MOVES:,}, not {self.max_moves}.")

    def _check_classes(self) -> None:
        if not (inspect.isclass(self.state) and issubclass(self.state, State)):
            raise BadInput(f"{self.name} needs `state=`, a class that begins `class X(wb.State):`.")
        if not (inspect.isclass(self.rules) and issubclass(self.rules, Rules)):
            raise BadInput(f"{self.name}'s `rules=` must begin `class X(wb.Rules):`.")
        for part in ("state", "memory", "metrics"):
            if not is_record_class(getattr(self, part)):
                raise BadInput(f"{self.name}'s `{part}=` must begin `class X(wb.Record):`.")
            struct_of(getattr(self, part))

    def _check_moves(self) -> None:
        for move in self.moves if isinstance(self.moves, list | tuple) else [None]:
            if not is_move(move):
                raise BadInput(
                    "`moves=` is a list of functions that are marked @wb.move, and "
                    f"{getattr(move or self.moves, '__name__', repr(move))} is not one."
                )
        is_list = isinstance(self.effects, list | tuple)
        if not (is_list and all(map(inspect.isfunction, self.effects))):
            raise BadInput("`effects=` is a list of the functions that the cards may name.")
        for part in ("taken_by", "played_by"):
            if isinstance(getattr(self, part), str):
                object.__setattr__(self, part, (getattr(self, part),))
        for part in ("setup", "legal_moves", "apply", "grant"):
            if inspect.isgeneratorfunction(getattr(self, part)):
                raise BadInput(
                    f"`{part}` has a `yield`, so it would never run. Questions belong in `play`, "
                    "or in a function that is marked @wb.move."
                )

    def _check_functions(self) -> None:
        needed = [] if self.play or self.moves else ["setup", "legal_moves", "apply"]
        needed += ["legal_moves", "apply"] if self.legal_moves or self.apply else []
        needed += ["imagine"] if self.conceal else []
        for part, arguments in ARGUMENTS.items():
            if getattr(self, part) is not None:
                check_arguments(getattr(self, part), part, arguments)
            elif part in needed:
                raise BadInput(
                    f"{self.name} has no `{part}`. Write `def {part}({arguments}):` and pass it "
                    f"to wb.define as `{part}={part}`."
                )
        for function in self.replaceable or ():
            if not (inspect.isfunction(function) and function.__doc__):
                raise BadInput(
                    f"`replaceable` lists functions whose docstrings say what each rule does, and "
                    f"{getattr(function, '__name__', repr(function))} is not one."
                )
        for name, bot in self.bots.items():
            if name in ("random", "search", "human") or not name.replace("-", "_").isidentifier():
                raise BadInput(f"A bot cannot be called {name!r}. Choose another single word.")
            check_arguments(bot, f"The bot {name}", BOT_ARGUMENTS + ", memory" * has_memory(bot))
        if self.search.guide is not None and self.search.guide not in self.bots:
            raise unknown("guide bot", self.search.guide, self.bots)
        for name in self.learning.advisers or ():
            if name not in self.bots:
                raise unknown("adviser", name, self.bots)
        if len(self.learning.advisers or ()) > MOST_ADVISERS:
            raise BadInput(f"wb.Learning takes at most {MOST_ADVISERS} advisers.")
        if self.search.by_standing and self.standing is None:
            raise BadInput("wb.Search(by_standing=True) needs a `standing=` to score games with.")
        if self.playout is not None:
            check_arguments(self.playout, "The search's playout bot", BOT_ARGUMENTS)
            if has_memory(self.playout):
                raise BadInput("The guide has a memory, so wb.Search needs a `playout=` without.")

    def _check_scoring(self) -> None:
        if self.best_score not in ("highest", "lowest"):
            raise BadInput(f'best_score is "highest" or "lowest", not {self.best_score!r}.')
        if self.played_for not in ("score", "win", None):
            raise BadInput(f'played_for is "score" or "win", not {self.played_for!r}.')
        if self.score is None and (self.best_score == "lowest" or self.played_for == "score"):
            raise BadInput(
                f"{self.name} has no `score`. Write `def score({ARGUMENTS['score']}):` and pass it "
                "to wb.define as `score=score`."
            )
        if self.search.by_standing and self.is_played_for_score:
            raise BadInput(
                f"{self.name} is played for its score, so leave out wb.Search(by_standing=True)."
            )

    @property
    def is_played_for_score(self) -> bool:
        return self.score is not None and self.played_for != "win"

    @property
    def without_presentation(self) -> dict[str, Any]:
        parts = {name: part for name, part in vars(self).items() if name not in PRESENTATION}
        parts["learning"] = replace(self.learning, weights=None)  # a bot's name covers its weights
        if not (self.play or self.moves):
            del parts["play"], parts["moves"]
        return parts | {"kinds": words(self.kinds), "endings": words(self.endings)}

    @property
    def playout(self) -> Hook | None:
        return self.search.playout or self.bots.get(self.search.guide or "")


def has_memory(bot: Hook) -> bool:
    return inspect.isfunction(bot) and bot.__code__.co_argcount > len(BOT_ARGUMENTS.split(","))


def check_arguments(function: object, role: str, arguments: str) -> None:
    if not inspect.isfunction(function):
        raise BadInput(f"{role} must be a function written with `def`, not {function!r}.")
    try:
        inspect.signature(function).bind(*filter(None, arguments.split(",")))
    except TypeError:
        given = ", ".join(inspect.signature(function).parameters)
        raise BadInput(
            f"{role} must take ({arguments}), but {function.__name__} takes ({given})."
        ) from None


def _check_numbering(names: type[IntEnum] | Sequence[str], part: str) -> None:
    if isinstance(names, type) and [int(member) for member in names] != list(range(len(names))):
        raise BadInput(f"The {part} in {names.__name__} must be numbered 0, 1, 2 and so on.")


def words(names: type[IntEnum] | Sequence[str]) -> tuple[str, ...]:
    if isinstance(names, type):
        return tuple(member.name.lower() for member in names)
    return tuple(names)
