"""`wb.solve`, and what it gives."""

import math
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from workbench.bots import own
from workbench.bots.arena import Arena, start_position
from workbench.bots.learning.training import trained
from workbench.bots.lineup import Player, read_bot
from workbench.engine.drawing.scene import Scene
from workbench.engine.errors import BadInput, shorten, whole_number
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.engine.state.dice import Dice
from workbench.engine.state.moves import Move
from workbench.study.estimate import Estimate
from workbench.study.page import Example, Page, Section, Study, Table
from workbench.study.running import ambient
from workbench.study.running.progress import Progress
from workbench.study.simulate import require_game
from workbench.study.solving.asking import weigh_options
from workbench.study.solving.graph import Column, Graph, Watch
from workbench.study.solving.labels import label_moves
from workbench.study.solving.sequences import SequenceForm
from workbench.study.solving.size import TooLarge, refusal, refuse_if_vast
from workbench.study.solving.walk import code_of
from workbench.study.text import count_of, listed

DEFAULT_GAP, DEFAULT_MEMORY = 1e-4, 1_000
LEAST_MEMORY, MOST_MEMORY = 16, 16_000
DIGITS = 10
SAMPLED_DEALS, MOST_OPENINGS, MOST_ROWS = 60, 12, 40


def solve(
    game: Game,
    *,
    gap: float = DEFAULT_GAP,
    memory: int = DEFAULT_MEMORY,
    start: Match | None = None,
    progress: bool = True,
) -> "Solution":
    """Work out perfect play in a small game, from its rules.

    Args:
        game: The rules. With secrets, they must be for one or two.
        gap: With secrets: stop once a best reply gains no more than this.
        memory: The most megabytes that solving may take.
        start: With no secrets: a match whose position to solve, such as an endgame.
        progress: Whether to show a progress bar.
    """
    require_game(game)._check_unchanged()
    if not (isinstance(gap, Real) and 0 < float(gap) < math.inf):
        raise BadInput(f"gap must be a number above 0, such as 0.001, not {shorten(repr(gap))}.")
    memory = whole_number("memory", memory, LEAST_MEMORY, MOST_MEMORY)
    position = start_position(game, start, None)
    if game.has_secrets and position:
        raise BadInput("A game with secrets is solved from its deal, so leave out start=.")
    if game.has_secrets and game.seats > 2:
        raise BadInput(
            f"A game with secrets can be solved for one or two players, and {game.name} has "
            f"{game.seats}. Set its number of players to 2, or use wb.exploit."
        )
    with _watching(game, memory, progress) as watch:
        if position is None:
            refuse_if_vast(game)
        return Solution(game, float(gap), memory, position and position.match, watch)


@contextmanager
def _watching(game: Game, memory: int, is_shown: bool) -> Iterator[Watch]:
    observer = ambient.observer_of_study(is_shown=is_shown)
    bar = Progress(f"Solving {game.name}", None, is_shown, "positions")

    def watch(positions: int, activity: str) -> None:
        bar.count(positions, activity)
        if observer.wants_stop:
            raise KeyboardInterrupt

    try:
        with closing(bar), closing(observer):
            yield watch
    except TooLarge as reason:
        raise refusal(game, reason, memory) from None


class Solution(Study):
    """What `wb.solve` gives."""

    def __init__(
        self, game: Game, gap: float, memory: int, start: Match | None, watch: Watch
    ) -> None:
        self.game, self._start, self._settings = game, start, (game, gap, memory, start)
        self._graph = graph = Graph(game, memory, watch, start and start._state)
        self.positions, self.gap, self.complete = graph.positions - 1, 0.0, True
        self._form = SequenceForm(graph) if game.has_secrets else None
        if form := self._form:
            self._policies = form.equilibrium(gap, watch)
            self._plans = form.plans(self._policies)
            values, self.gap = form.values(self._plans), form.gap(self._plans)
            self.complete = not form.was_stopped
        else:
            values = graph.settle(watch)
            self._values, self._choices = graph.values.copy(), graph["choices"].copy()
        self.values: list[float] = self._in_own_units(values)
        """For each seat: its chance of a win plus half that of a draw, or its mean score."""
        self.bot = PerfectBot(self)

    def _in_own_units(self, values: Column) -> list[float]:
        return list((np.round(self._graph.sign * values, DIGITS) + 0.0).tolist())

    def _position(self, past: own.Past) -> int:
        """It follows the true states, but gives away only what the player's situation does."""
        graph, position = self._graph, 0
        if not self._form:
            found = graph.find(past.state)
            return found if graph.option_counts[found] else 0
        for move, state in past.steps():
            options = graph.options(position)
            code = code_of(move) if move else 0
            option = options.start + graph["codes"][options].tolist().index(code)
            targets = graph["targets"][graph.outcomes(option)]
            position = int(targets[graph["marks"][targets] == graph.key_of(state)][0])
        return position

    def _located(self, past: own.Past) -> tuple[Graph, int, Column, Column]:
        """The graph and position; and for each option, its chance and its value."""
        graph, position = self._graph, self._position(past)
        if self._form:
            player, keys = past.state.player, graph["sequences"][graph.options(position)]
            chances = self._policies[player][self._form.seats[player].numbers(keys)]
            return graph, position, chances, np.zeros(0)
        values, choices = self._values, self._choices
        if not position:  # before the start, or after many wins were passed up
            with _watching(self.game, graph.megabytes, False) as watch:
                graph, position = Graph(self.game, graph.megabytes, watch, past.state), 1
                graph.settle(watch)
            values, choices = graph.values, graph["choices"]
        options = graph.options(position)
        spans = map(graph.outcomes, range(options.start, options.stop))
        worths = [graph["odds"][s] @ values[graph["targets"][s], past.state.player] for s in spans]
        return graph, position, np.arange(len(worths)) == choices[position], np.array(worths)

    def _by_name(self, match: Match, *, of_values: bool) -> dict[str, float]:
        if not isinstance(match, Match):
            raise BadInput(f"Give a Match, such as board.match, not {type(match).__name__}.")
        self._check_game(match.game)
        if match.over:
            return {}
        graph, position, chances, values = self._located(own.Past.of(match))
        if self._form and of_values:
            values = self._form.option_values(position, self._plans)
        figures = self._in_own_units(values) if of_values else chances.astype(float).tolist()
        by_code = dict(zip(graph["codes"][graph.options(position)].tolist(), figures, strict=True))
        return {name: by_code[code_of(move)] for move, name in match._legal().items()}

    def _check_game(self, game: Game) -> None:
        if game != self.game:
            raise BadInput(f"That is the solution of {self.game.name}. Solve {game.name} too.")

    def move_values(self, match: Match) -> dict[str, float]:
        """What each legal move is worth to the player, by what that player knows."""
        return self._by_name(match, of_values=True)

    def policy(self, match: Match) -> dict[str, float]:
        """How often perfect play makes each legal move."""
        return self._by_name(match, of_values=False)

    def scene(self, match: Match) -> Scene:
        """The board as the player sees it, with its value on each move."""
        picture = match.scene(match.player)
        self._draw_values(picture, match)
        return picture

    def _draw_values(self, scene: Scene, match: Match) -> None:
        values, sign = self.move_values(match), self._graph.sign
        form = "+z.2f" if self._graph.is_scored else ".0%"
        labels = {move: format(value, form) for move, value in values.items()}
        top = format(max(values.values(), key=lambda value: sign * value, default=0), form)
        label_moves(scene, labels, {move for move in labels if labels[move] == top})
        value = "Mean score" if self._graph.is_scored else "Wins, with a draw as half"
        scene.table("With perfect play", ["Move", value, "Played"], self._rows(match)[:MOST_ROWS])

    def _rows(self, match: Match) -> list[list[str]]:
        values, chances = self.move_values(match), self.policy(match)
        ranked = sorted(values, key=lambda move: (-chances[move], -self._graph.sign * values[move]))
        return [[move, self._text(values[move]), f"{chances[move]:.0%}"] for move in ranked]

    def exploitability(self, bot: Player, *, progress: bool = True) -> float:
        """What a perfect reply gains over the bot itself, as a mean over the seats."""
        graph, form, seats = self._graph, self._form, self.game.seats
        if isinstance(bot, PerfectBot):
            self._check_game(bot.solution.game)
            return bot.solution.gap
        seated, gains = trained(self.game, read_bot(self.game, bot)), []
        positions = np.arange(1, graph.positions)
        if form:
            positions = np.concatenate([seat.positions for seat in form.seats])
        with _watching(self.game, graph.megabytes, progress) as watch:
            for share in weigh_options(graph, seated, positions, watch):
                if form:
                    policies = [np.append(1, graph["weights"][s.options]) for s in form.seats]
                    gains.append(share * form.gap(form.plans(policies)))
                else:
                    everyone = (1 << seats) - 1
                    best = [graph.settle(watch, everyone ^ 1 << n)[n] for n in range(seats)]
                    gains.append(share * float(np.mean(best - graph.settle(watch, everyone))))
        return max(0.0, round(math.fsum(gains), DIGITS))

    def _text(self, value: float) -> str:
        return f"{value:+z.4f}" if self._graph.is_scored else f"{value:.2%}"

    @property
    def estimates(self) -> dict[str, Estimate]:
        """With secrets, the intervals are bounds: twice the gap either way."""
        reach, is_share = 2 * self.gap, not self._graph.is_scored
        return {
            name: Estimate(value, value - reach, value + reach, self.positions, name, is_share)
            for name, value in zip(self.game.seat_names, self.values, strict=True)
        }

    @property
    def verdict(self) -> str:
        pairs = list(zip(self.game.seat_names, self.values, strict=True))
        figures = listed([f"{name} {self._text(value)}" for name, value in pairs], len(pairs))
        if self._graph.is_scored:
            said = f"With perfect play the mean scores are: {figures}."
        elif winners := [name for name, value in pairs if value == 1]:
            said = f"With perfect play {listed(winners)} always win{'s' * (len(winners) == 1)}."
        elif self._is_sure_draw:
            said = "With perfect play it is a draw."
        else:
            draws = ", with a draw as half," * bool(self._graph.endless)
            said = f"With perfect play the chances of winning{draws} are: {figures}."
        if self._form:
            return f"{said} A best reply gains {self.gap:.2g} at most."
        return said + " That is one equilibrium, and there may be others." * (len(pairs) > 2)

    @property
    def _is_sure_draw(self) -> bool:
        has_luck = (self._graph["odds"][: self._graph["first_outcome"].max()] < 1).any()
        return not (has_luck or self._form) and set(self.values) == {0.5}

    @cached_property
    def _openings(self) -> list[Match]:
        """One position for each way in which the first player may see the start."""
        deals = (
            [self._start] if self._start else [Match(self.game, 0, n) for n in range(SAMPLED_DEALS)]
        )
        found = {repr(match.view(match.player)): match for match in deals if not match.over}
        return [found[view] for view in sorted(found)][:MOST_OPENINGS]

    def to_dict(self) -> dict[str, Any]:
        return {
            "game": self.game.base_name,
            "variant": self.game.name,
            "fingerprint": self.game.fingerprint,
            "seats": list(self.game.seat_names),
            "played_for": self.game.played_for,
            "values": self.values,
            "gap": self.gap,
            "positions": self.positions,
            "complete": self.complete,
            "verdict": self.verdict,
        }

    def _page(self) -> Page:
        title = "Mean score" if self._graph.is_scored else "Chance of winning"
        example = Example(
            "perfect play", lambda: Arena(self.game, self.bot, 0, self._start).replay(0)
        )
        rows = [[name, self._text(figure.value)] for name, figure in self.estimates.items()]
        sections = [Section(charts=[Table(title, ["Seat", "Value"], rows)], example=example)]
        views = [match.view(match.player) for match in self._openings]
        tables = []
        for match, view in zip(self._openings, views, strict=True):
            dealt = [key for key in view if any(view[key] != other[key] for other in views)]
            parts = [f"{key}: {', '.join(_known_in(view[key]))}" for key in dealt]
            heading = (
                shorten(f"The first move, with {'; '.join(parts)}") if parts else "The first move"
            )
            tables.append(
                Table(heading, ["Move", "Value", "Played"], self._rows(match)[:MOST_ROWS])
            )
        sections += [Section(charts=tables)] * bool(tables)
        basis = f"{count_of(self.positions, 'position')}; rules {self.game.fingerprint}"
        return Page(f"{self.game.title}: solved", basis, sections)


def _known_in(value: Any) -> list[str]:
    """What a field of a view holds, less what is hidden."""
    if isinstance(value, list | dict):
        items = value.values() if isinstance(value, dict) else value
        return [word for item in items for word in _known_in(item)]
    return [] if value == -1 else [str(value)]


class PerfectBot(own.Recalling):
    """Pass it wherever a bot is named."""

    def __init__(self, solution: Solution) -> None:
        self.solution, self.__name__ = solution, "perfect"

    def choose(self, game: Game, past: own.Past, moves: list[Move], dice: Dice) -> int:
        self.solution._check_game(game)
        graph, position, chances, _ = self.solution._located(past)
        by_code = dict(zip(graph["codes"][graph.options(position)].tolist(), chances, strict=True))
        weights = [float(by_code[code_of(move)]) for move in moves]
        return dice.weighted(weights) if any(weights) else 0  # its own choice may be barred

    def __deepcopy__(self, memo: object) -> "PerfectBot":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process solves the game again, which is quicker than sending every position."""
        game, gap, memory, start = self.solution._settings
        return _solved_again, (game, gap, memory, () if start is None else (start,))

    def __repr__(self) -> str:
        return f"<perfect play in {self.solution.game.name}>"


def _solved_again(game: Game, gap: float, memory: int, start: tuple[Match, ...]) -> PerfectBot:
    return solve(game, gap=gap, memory=memory, start=next(iter(start), None), progress=False).bot
