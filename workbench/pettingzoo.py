"""Any game as a PettingZoo AEC environment, for learning agents: `env(game)`."""

import random
from collections.abc import Iterator
from typing import Any

import numpy as np

from workbench.bots.move_survey import survey
from workbench.engine import registry
from workbench.engine.errors import BadInput, shorten, whole_number
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.engine.state.layout import (
    Array,
    Choice,
    Flags,
    Maybe,
    MoveShape,
    Pile,
    Shape,
    Struct,
    struct_of,
)
from workbench.engine.state.moves import Move
from workbench.engine.state.records import blank_value
from workbench.engine.storage.files import PathLike

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils import OrderEnforcingWrapper
except ImportError:
    raise BadInput('This needs PettingZoo: pip install "tabletop-workbench[pettingzoo]".') from None

__all__ = ["env"]

_LARGEST = float(np.finfo(np.float32).max)


def env(game: Game | PathLike, *, render_mode: str | None = None, spare: int | None = None) -> Any:
    """An environment whose agents are "seat_0", "seat_1" and so on.

    Args:
        game: A game, or what `wb.game` takes.
        render_mode: None, "ansi" for the spectators' log as text, or "human" to print it.
        spare: How many actions to keep for moves that the opening survey of the game did not meet.
    """
    if render_mode not in (None, *_Environment.metadata["render_modes"]):
        raise BadInput(f"render_mode is None, 'ansi' or 'human', not {shorten(repr(render_mode))}.")
    return OrderEnforcingWrapper(_Environment(registry.game(game), render_mode, spare))


def _numbers(shape: Shape, value: Any) -> Iterator[float]:
    match shape:
        case Struct():
            for field in shape.fields:
                if field.name != "_quiet":  # it is blank in every view
                    yield from _numbers(field.shape, getattr(value, field.name))
        case Pile(item, size):
            yield len(value)
            padded = [*value, *[blank_value(item, 0)] * (size - len(value))]
            yield from _numbers(Array(item, size), padded)
        case Array(item, size):
            for key in getattr(shape, "keys", range(size)):
                yield from _numbers(item, value[key])
        case Flags(keys=keys):
            yield from (key in value for key in keys)
        case Maybe(item):
            yield value is not None
            yield from [0] if value is None else _numbers(item, value)
        case Choice(words):
            yield words.index(value)
        case MoveShape():
            yield from value
        case _:
            yield value


def _rewards(match: Match) -> list[float]:
    game, winners = match.game, match.winners
    if match.over and game.played_for == "score":
        return [score if game.best_score == "highest" else 0.0 - score for score in match.scores]
    return [1.0 if seat in winners else -1.0 if winners else 0.0 for seat in range(game.seats)]


class _Environment(AECEnv):  # type: ignore[misc]
    metadata: dict[str, Any] = {"render_modes": ["ansi", "human"], "is_parallelizable": False}  # noqa: RUF012

    def __init__(self, game: Game, render_mode: str | None, spare: int | None) -> None:
        super().__init__()
        self.game, self.render_mode = game, render_mode
        self.metadata = self.metadata | {"name": game.base_name}
        known, needed = survey(game)
        self._known = {move: action for action, move in enumerate(known)}
        self._size = len(known) + (
            needed if spare is None else whole_number("spare", spare, 0, 4096)
        )
        self._shape = struct_of(game._logic.state)
        self._seed, self._index = random.SystemRandom().getrandbits(62), -1
        self.possible_agents = [f"seat_{seat}" for seat in range(game.seats)]
        length = game.seats + len(list(_numbers(self._shape, game._logic.state())))
        self.action_spaces = {agent: spaces.Discrete(self._size) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-_LARGEST, _LARGEST, (length,), np.float32),
                action_mask=spaces.Box(0, 1, (self._size,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """With a seed, its game 0; without, the next game of the last seed."""
        self._seed, self._index = (self._seed, self._index + 1) if seed is None else (seed, 0)
        self.match = Match(self.game, self._seed, self._index)
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.agent_selection = self.agents[0]
        self._take_stock()

    def step(self, action: int | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if action is None or int(action) not in self._actions:
            legal = shorten(repr(sorted(self._actions)))
            raise BadInput(f"Action {action} is not legal for {agent}. Its mask allows {legal}.")
        self._cumulative_rewards[agent] = 0.0
        self.match._play(self._actions[int(action)])
        self._take_stock()
        if self.render_mode == "human":
            self.render()

    def _take_stock(self) -> None:
        match, agents = self.match, self.agents
        cut_short = not match.over and len(match._frames) > self.game._definition.max_moves
        self.terminations = dict.fromkeys(agents, match.over)
        self.truncations = dict.fromkeys(agents, cut_short)
        self.rewards = dict(zip(agents, _rewards(match), strict=True))
        self._accumulate_rewards()
        self._actions = self._numbered(list(match._legal()))
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in agents}
        if match.player is not None:
            self.agent_selection = agents[match.player]
            names = {action: match._legal()[move] for action, move in self._actions.items()}
            self.infos[self.agent_selection]["moves"] = names

    def _numbered(self, moves: list[Move]) -> dict[int, Move]:
        new = [move for move in moves if move not in self._known]
        if len(self._known) + len(new) > self._size:
            raise BadInput(
                f"This position has {len(new)} moves that the survey of {self.game.name} did not "
                f"meet. Make room for them with env(game, spare={2 * len(new)})."
            )
        usual = {self._known[move]: move for move in moves if move in self._known}
        return usual | dict(enumerate(new, len(self._known)))

    def observe(self, agent: str) -> dict[str, Any]:
        seat = self.possible_agents.index(agent)
        whose = [other == seat for other in range(self.game.seats)]
        numbers = [*whose, *_numbers(self._shape, self.match.state(seat))]
        mask = np.zeros(self._size, np.int8)
        if seat == self.match.player:
            mask[list(self._actions)] = 1
        return {"observation": np.nan_to_num(np.array(numbers, np.float32)), "action_mask": mask}

    def render(self) -> str | None:
        names = self.game.seat_names
        text = "\n".join(
            line.text if line.seat is None else f"{names[line.seat]}: {line.text}"
            for line in self.match.log(None)
        )
        if self.render_mode == "human":
            print(text)
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""
