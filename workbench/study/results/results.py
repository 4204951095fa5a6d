"""What a simulation found: one row a game, and estimates drawn from them."""

from __future__ import annotations

import operator
import os
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from workbench.bots.arena import Arena
from workbench.bots.learning.training import with_weights
from workbench.bots.lineup import lineup
from workbench.engine import registry
from workbench.engine.errors import BadInput, unknown
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.engine.outcome import checked_outcome
from workbench.engine.storage.files import Guard
from workbench.engine.version import VERSION
from workbench.study.estimate import ALPHA, Estimate, estimate_mean
from workbench.study.provenance import (
    WINNING_MARGIN,
    Provenance,
    metric_columns,
    score_columns,
)
from workbench.study.results.ledger import Column, Outcomes
from workbench.study.results.outcome import GROUPS, Figure, common_figures, ways, won_by_way
from workbench.study.results.scores import limits_of, score_figures
from workbench.study.text import count_of, text_table

if TYPE_CHECKING:
    import pandas as pd


def _named(flags: Column, names: Sequence[str]) -> Any:
    """For each row, the names of its true columns, such as "Blue & Green"."""
    import pandas as pd

    sets, set_of_row = np.unique(flags @ (1 << np.arange(len(names))), return_inverse=True)
    labels = [
        " & ".join(name for at, name in enumerate(names) if bits >> at & 1) or "nobody"
        for bits in sets
    ]
    return pd.Categorical(labels).take(set_of_row)


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """The games of one simulation. Every figure is an `Estimate` with a 95% interval."""

    about: Provenance
    outcomes: Outcomes
    requested: int
    """How many games were asked for: more than `games` if the run was stopped."""
    game: Game | None = None
    """The rules played, or None for a file whose variant cannot be rebuilt from data alone."""
    start: Match | None = None
    is_loaded: bool = False
    alpha: float = ALPHA
    """How often each interval may miss: under 5% where the run had several chances to stop."""
    remark: str = ""

    @property
    def games(self) -> int:
        """How many were played."""
        return len(self.outcomes.length)

    @property
    def seed(self) -> int:
        """The seed from which they all follow."""
        return self.about.seed

    @property
    def bots(self) -> tuple[str, ...]:
        """The name of the bot in each seat."""
        return self.about.bots

    @property
    def notes(self) -> tuple[str, ...]:
        """What to bear in mind about the trained bots that played."""
        return self.about.notes

    @property
    def fingerprint(self) -> str:
        """What stored files call the rules that were played."""
        return self.about.fingerprint

    @property
    def tallies(self) -> dict[str, Column]:
        """The game's counts, such as visits to each square, summed over all games."""
        return {name: rows.sum(axis=0) for name, rows in self.outcomes.tallies.items()}

    def __len__(self) -> int:
        return self.games

    def win_rate(self, seat: int | str) -> Estimate:
        """The share of games won by a side, or by a seat, alone or with its team."""
        sides = {way.name: way.key for way in ways(self.about)[:-1]}
        if isinstance(seat, str) and seat in sides:
            return self._estimate(sides[seat])
        return self._estimate(f"won_{self._seat(seat, sides)}")

    def score(self, seat: int | str) -> Estimate:
        """A seat's mean score."""
        return self._from_scores(f"score_{self._seat(seat)}")

    def margin(self, seat: int | str | None = None) -> Estimate:
        """How far a seat ends ahead of its best rival; with no seat, how far the best one does."""
        return self._from_scores(WINNING_MARGIN if seat is None else f"margin_{self._seat(seat)}")

    def place(self, seat: int | str) -> Estimate:
        """A seat's mean place by score, from 1. Seats that tie share the better place."""
        return self._from_scores(f"place_{self._seat(seat)}")

    def _from_scores(self, key: str) -> Estimate:
        if self.about.best_score is None:
            raise BadInput(
                f"These games of {self.about.title} have no scores. A game declares them with "
                "wb.define(score=...)."
            )
        if key not in score_columns(self.about):
            raise BadInput(f"Nobody has a rival in {self.about.title}, so it has only scores.")
        return self._estimate(key)

    def _seat(self, seat: int | str, other_names: Iterable[str] = ()) -> int:
        names = self.about.seat_names
        if isinstance(seat, str):
            if seat not in names:
                raise unknown("seat", seat, list(dict.fromkeys([*other_names, *names])))
            seat = names.index(seat)
        if seat not in range(len(names)):
            raise BadInput(f"There is no seat {seat}: the seats are 0 to {len(names) - 1}.")
        return int(seat)

    def draw_rate(self) -> Estimate:
        """The share of games that nobody won, those stopped by a limit included."""
        return self._estimate(ways(self.about)[-1].key)

    @property
    def outcome(self) -> dict[str, Estimate]:
        """How often the game came out in each way: by seat, by side, or won and lost."""
        return {way.key: self._estimate(way.key) for way in ways(self.about)}

    def ending_rate(self, ending: str) -> Estimate:
        """The share of games that ended in the named way."""
        if ending not in self.about.endings:
            raise unknown("ending", ending, self.about.endings)
        return self._estimate(f"ending_{ending}")

    def mean(self, column: str) -> Estimate:
        """The mean of "length", a score's column or a metric, over the games that have it."""
        if column in self.about.metrics and column != "length":
            return self._estimate(metric_columns(self.about)[column])
        if column not in (ours := ["length", *score_columns(self.about)]):
            raise unknown("metric", column, [*ours, *self.about.metrics])
        return self._estimate(column)

    def estimate(self, name: str, values: ArrayLike, *, share: bool = False) -> Estimate:
        """A figure of your own, from one number or one yes-or-no for each game that counts.

        For example, `results.estimate("Long games", results.table.length > 20)`.
        With `share`, numbers from 0 to 1 read as a percentage, as yes-or-no values always do.
        """
        column = np.asarray(values)
        if column.ndim != 1 or column.dtype.kind not in "biuf" or len(column) > self.games:
            raise BadInput(f"'{name}' needs at most one number, or one True or False, a game.")
        if share and ((column < 0) | (column > 1)).any():
            raise BadInput(f"'{name}' is a share, so its values must run from 0 to 1.")
        is_share = share or column.dtype.kind == "b"
        about, training = self.about, self._training_of(name, values, len(column))
        return estimate_mean(
            column, name, is_share=is_share, source=about, alpha=self.alpha, training=training
        )

    def _training_of(self, name: str, values: object, count: int) -> Column | None:
        """Rows of `table` know their games. Other values can be placed only if none is missing."""
        rows: Any = getattr(values, "index", None)
        if self.about.trainings > 1 and getattr(rows, "name", None) == "game":
            return np.asarray(rows % self.about.trainings)
        if self.about.trainings == 1 or count == self.games:
            return None
        warnings.warn(
            f"The interval of '{name}' leaves out the luck of the bots' training, since its values "
            "do not say which games they are of. Give rows of results.table, or NaN for each game "
            "that does not count.",
            stacklevel=3,
        )
        return np.zeros(count, int)

    @cached_property
    def figures(self) -> dict[str, Figure]:
        """Everything measured, by key: the outcome, won_0, score_0, ending_exit, length..."""
        about, games = self.about, self.outcomes
        figures = common_figures(about, games.winners, games.ending, games.length)
        figures |= self._score_figures
        for name, column in metric_columns(self.about).items():
            figures[column] = Figure("metrics", name, name in about.shares, games.metrics[name])
        return dict(sorted(figures.items(), key=lambda item: GROUPS.index(item[1].group)))

    @cached_property
    def _score_figures(self) -> dict[str, Figure]:
        return score_figures(self.about, self.outcomes.scores)

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        """An estimate for each of `figures`."""
        return {key: self._estimate(key) for key in self.figures}

    def _estimate(self, key: str, alpha: float | None = None) -> Estimate:
        figure = self.figures[key]
        return estimate_mean(
            figure.values,
            figure.label,
            is_share=figure.is_share,
            source=self.about,
            alpha=alpha or self.alpha,
            key=key,
            limits=limits_of(self.about, figure),
        )

    @property
    def table(self) -> pd.DataFrame:
        """One row a game: winner, won_0, won_1..., any scores, ending, length, moves, metrics."""
        # pandas copies a shallow copy's data on the first write, so edits never reach the figures.
        return self._table.copy(deep=False)

    @cached_property
    def _table(self) -> pd.DataFrame:
        import pandas as pd

        about, games, names = self.about, self.outcomes, self.about.seat_names
        columns: dict[str, Any] = {}
        if about.outcome != "seats" and "outcome" not in about.metrics:
            came_out = np.column_stack(won_by_way(about, games.winners, games.ending))
            columns["outcome"] = _named(came_out, [way.name for way in ways(about)])
        columns |= {
            "winner": _named(games.winners, names),
            **{f"won_{seat}": games.winners[:, seat] for seat in range(len(names))},
            **{key: figure.values for key, figure in self._score_figures.items()},
            "ending": pd.Categorical.from_codes(games.ending, pd.Index(self.about.endings)),
            "length": games.length,
            "moves": games.moves,
            **{column: games.metrics[name] for name, column in metric_columns(self.about).items()},
        }
        return pd.DataFrame(columns, index=pd.RangeIndex(self.games, name="game"), copy=False)

    def replay(self, index: int) -> Match:
        """Game number `index`, played again. A notebook shows it on the board."""
        index = operator.index(index)
        if not 0 <= index < self.games:
            raise BadInput(f"There is no game {index}: these are games 0 to {self.games - 1}.")
        about = self.about
        if self.game is None:
            raise BadInput(
                f"The rules of these games ({about.heading}, {about.fingerprint}) cannot be "
                "rebuilt from the file alone. Pass them: Results.load(path, game=variant)."
            )
        if about.start_step is not None and self.start is None:
            raise BadInput("These games began from a position, which could not be rebuilt.")
        arena = Arena(self.game, self.seated(), about.seed, self.start, about.seen_by)
        if self.is_loaded and arena.play(index, 1).signature[0] != self.outcomes.signature[index]:
            raise BadInput(
                f"Game {index} cannot be replayed: the bots now play its seed differently "
                f"(saved by Workbench {about.workbench}; this is {VERSION}). "
                "The saved figures still stand."
            )
        return arena.replay(index)

    def seated(self) -> tuple[str, ...]:
        """`bots`, ready to play. Weights that are not on this computer are trained again."""
        if (game := self.game) is None:
            return self.bots
        try:
            return lineup(game, self.bots)
        except BadInput:
            if not self.about.asked_bots:
                raise
        if (bots := with_weights(game, self.about.asked_bots)) != self.bots:
            raise BadInput(
                f"These games cannot be replayed: the weights of {self.about.weights_text} are not "
                "on this computer, and training now gives others. The saved figures still stand."
            )
        return bots

    def to_dict(self) -> dict[str, Any]:
        """The figures as plain data, as `workbench simulate --json` prints them."""
        about = self.about
        plain = {key: estimate.to_dict() for key, estimate in self.estimates.items()}
        scored = self._score_figures
        by_seat = {
            group: [plain[key] for key in scored if scored[key].group == group]
            for group in ("scores", "margins", "places")
        }
        return {
            "game": about.game,
            "variant": about.variant,
            "bots": list(about.bots),
            "trainings": about.trainings,
            "notes": list(about.notes),
            "workbench": about.workbench,
            "games": self.games,
            "seed": about.seed,
            "fingerprint": about.fingerprint,
            "outcome": {way.key: plain[way.key] for way in ways(about)},
            "seats": [plain[f"won_{seat}"] for seat in range(len(about.seat_names))],
            "draws": plain[ways(about)[-1].key],
            **by_seat,
            WINNING_MARGIN: plain[WINNING_MARGIN] if WINNING_MARGIN in scored else None,
            "endings": {name: plain[f"ending_{name}"] for name in about.endings},
            "length": plain["length"],
            "metrics": {name: plain[column] for name, column in metric_columns(self.about).items()},
        }

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write the table, and where it came from, as .csv or .parquet."""
        self._save(Path(path).expanduser(), overwrite)

    def _save(self, path: Path, overwrite: bool = False, guard: Guard | None = None) -> None:
        from workbench.study.results import results_file  # it loads pandas

        if not self.games:
            raise BadInput("There are no games to save.")
        header = {
            "games": self.games,
            "requested": self.requested,
            "about": self.about.model_dump(mode="json"),
            "tallies": {name: tally.tolist() for name, tally in self.tallies.items()},
        }
        if self.about.trainings > 1:
            header["by_training"] = {n: rows.tolist() for n, rows in self.outcomes.tallies.items()}
        if self.outcomes.used is not None:
            header["used"] = sorted(self.outcomes.used)
        if self.alpha != ALPHA:
            header["alpha"] = self.alpha
        if self.start is not None:
            header["start"] = self.start.to_dict()
        table = self.table.assign(signature=self.outcomes.signature).reset_index()
        is_complete = self.games >= self.requested
        guard = guard or results_file.earlier_results(self.games, is_complete=is_complete)
        results_file.write(path, header, table, guard, overwrite)

    @staticmethod
    def load(path: str | os.PathLike[str], game: Game | None = None) -> Results:
        """Read what `save` wrote. `game` is needed only to replay a variant with its own code."""
        from workbench.study.results import results_file

        path = Path(path).expanduser()
        header, outcomes = results_file.read(path)
        about = header.about
        if game is not None and not _has_rules_of(game, about):
            raise BadInput(
                f"{path} holds games of {about.heading}, rules {about.fingerprint}, but the game "
                f"given has rules {game.fingerprint}."
            )
        game = game or _rebuilt(about)
        about = _with_outcome(about, game)
        start = _position(header.start, game, path)
        return Results(
            about, outcomes, header.requested, game, start, is_loaded=True, alpha=header.alpha
        )

    @property
    def games_text(self) -> str:
        """The number of games in words, with why it fell short if it did."""
        stopped = f" (stopped before {self.requested:,})" if self.games < self.requested else ""
        return count_of(self.games, "game") + stopped + f" ({self.remark})" * bool(self.remark)

    def __repr__(self) -> str:
        heading = f"{self.about.heading}: {self.games_text}\n{self.about}"
        heading = "\n".join([heading, *self.notes])
        if not self.games:
            return heading
        rows = [("", "Estimate", "95% interval", "")]
        for figure in self.estimates.values():
            partial = f"in {count_of(figure.games, 'game')}" if figure.games < self.games else ""
            ends = figure.interval_text if figure.games else ""
            rows.append((figure.name, figure.show(figure.value), ends, partial))
        return f"{heading}\n\n{text_table(rows, '<><<')}"


def _has_rules_of(game: Game, about: Provenance) -> bool:
    return about.fingerprint in game._fingerprints_over(about.rules)


def _with_outcome(about: Provenance, game: Game | None) -> Provenance:
    """A file that names no outcome takes the one that its game now declares."""
    if "outcome" in about.model_fields_set:
        return about
    outcome = checked_outcome("seats", len(about.seat_names), about.endings)
    with suppress(BadInput):
        if game is None:
            base = registry.by_name(about.game)
            game = base.variant(**{k: v for k, v in about.rules.items() if k in base.fields})
        outcome = checked_outcome(game.outcome, len(about.seat_names), about.endings)
    return about.model_copy(update={"outcome": outcome})


def _position(replay: Any, game: Game | None, path: Path) -> Match | None:
    """The match that the games went on from. The figures stand without it."""
    if isinstance(replay, dict) and game is not None:
        with suppress(BadInput):
            return Match._from_document(replay, [game], path)
    return None


def _rebuilt(about: Provenance) -> Game | None:
    """The variant, if it only changes an installed game's fields. A file names no code."""
    if about.code_changes:
        return None
    try:
        game = registry.by_name(about.game).variant(about.variant, **about.rules)
    except BadInput:
        return None
    return game if _has_rules_of(game, about) else None
