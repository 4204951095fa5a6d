"""Results as CSV and Parquet files: a plain table for any tool, with its provenance inside."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from workbench.engine import registry
from workbench.engine.errors import BadInput
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.engine.outcome import checked_outcome
from workbench.engine.storage import replay_file
from workbench.engine.storage.files import Guard, check_format, saving
from workbench.study.estimate import ALPHA
from workbench.study.results import results_csv
from workbench.study.results.ledger import Outcomes
from workbench.study.results.provenance import Provenance
from workbench.study.results.results import Results, metric_columns

FORMAT_VERSION = 1
_PARQUET_KEY = b"workbench"
_ROWS_AT_ONCE = 100_000


def check_destination(path: Path) -> None:
    """Refuse a path that cannot take results, so that a command can say so before it plays."""
    if path.suffix.lower() not in (".csv", ".parquet"):
        raise BadInput(f"Results are saved as .csv or .parquet, and {path} is neither.")
    if path.is_dir():
        raise BadInput(f"{path} is a folder.")
    nearest = next(folder for folder in path.absolute().parents if folder.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise BadInput(f"Cannot write {path}: {nearest} is not a folder that you may write in.")


def earlier_results(games: int = 0, *, is_complete: bool = True) -> Guard:
    """Results replace results. An interrupted run's replace only fewer, also interrupted."""

    def guard(path: Path) -> str | None:
        try:
            columns, header = _outline(path)
            check_format(header, path, "results", FORMAT_VERSION)
            about = Provenance.model_validate(header["about"])
            kept, requested = int(header["games"]), int(header["requested"])
        except (ValueError, KeyError, TypeError, AttributeError, pa.ArrowException):
            return "is not a saved results file"
        ours = {name.lower() for name in ("winner", "about", *_needed_columns(about))}
        ours |= set() if about.outcome == "seats" else {"outcome"}
        if added := [name for name in columns if name.lower() not in ours]:
            return f"has a column that someone added, {added[0]!r}"
        if not is_complete and (kept >= requested or kept > games):
            run = "a complete run of " * (kept >= requested)
            return f"holds {run}{kept:,} games, while this run stopped at {games:,}"
        return None

    return guard


def _outline(path: Path) -> tuple[list[str], dict[str, Any]]:
    """A file's columns and header, without reading its games."""
    if _is_parquet(path):
        with path.open("rb") as file:
            schema = pq.read_schema(file)
        return schema.names, json.loads((schema.metadata or {})[_PARQUET_KEY])
    table, about = results_csv.read_top(path)
    return list(table.columns), json.loads(about)


def games_in(path: Path) -> int:
    return int(_outline(path)[1]["games"])


def write_results(
    results: Results,
    destination: str | os.PathLike[str],
    overwrite: bool = False,
    guard: Guard | None = None,
) -> None:
    path = Path(destination).expanduser()
    check_destination(path)
    if not results.games:
        raise BadInput("There are no games to save.")
    header = {
        "format": "workbench-results",
        "version": FORMAT_VERSION,
        "games": results.games,
        "requested": results.requested,
        "about": results.about.model_dump(mode="json"),
        "tallies": {name: tally.tolist() for name, tally in results.tallies.items()},
    }
    if results.outcomes.used is not None:
        header["used"] = sorted(results.outcomes.used)
    if results.alpha != ALPHA:
        header["alpha"] = results.alpha
    if results.start is not None:
        header["start"] = replay_file.describe(results.start)
    about = json.dumps(header, separators=(",", ":"))
    table = results.table.assign(signature=results.outcomes.signature).reset_index()
    guard = guard or earlier_results(results.games, is_complete=results.games >= results.requested)
    with saving(path, guard, overwrite) as draft, draft.open("wb") as file:
        if path.suffix.lower() == ".csv":
            results_csv.write(table, about, file)
        else:
            _write_parquet(table, about, file)


def _write_parquet(table: pd.DataFrame, about: str, file: BinaryIO) -> None:
    schema = pa.Schema.from_pandas(table.iloc[:1], preserve_index=False)
    schema = schema.with_metadata(schema.metadata | {_PARQUET_KEY: about})
    with pq.ParquetWriter(file, schema) as writer:
        for start in range(0, len(table), _ROWS_AT_ONCE):
            rows = table.iloc[start : start + _ROWS_AT_ONCE]
            writer.write_table(pa.Table.from_pandas(rows, schema, preserve_index=False))


def read_results(source: str | os.PathLike[str], game: Game | None) -> Results:
    path = Path(source).expanduser()
    if not path.is_file():
        raise BadInput(f"There is no file {path}.")
    try:
        table, text = _read_parquet(path) if _is_parquet(path) else results_csv.read(path)
        if not text:
            raise BadInput(f"{path} was not saved by Workbench, or has lost its 'about' entry.")
        header = json.loads(text)
        check_format(header, path, "results", FORMAT_VERSION)
        about = Provenance.model_validate(header["about"])
        checked_outcome(about.outcome, len(about.seat_names), about.endings)
        outcomes = _outcomes(table, about, header)
        requested, alpha = int(header["requested"]), float(header.get("alpha", ALPHA))
        if not 0 < alpha <= ALPHA:
            raise ValueError(f"'alpha' should be above 0 and at most {ALPHA}.")
    except BadInput:
        raise
    except json.JSONDecodeError:
        raise BadInput(f"{path} is damaged: its 'about' entry has been changed.") from None
    except KeyError as error:
        raise BadInput(f"{path} is damaged: {error} is missing.") from None
    except (ValueError, TypeError, AttributeError, OSError, pa.ArrowException) as error:
        raise BadInput(f"{path} is damaged: {' '.join(str(error).split())[:300]}") from None
    if game is not None and not _has_rules_of(game, about):
        raise BadInput(
            f"{path} holds games of {about.heading}, rules {about.fingerprint}, but the game "
            f"given has rules {game.fingerprint}."
        )
    game = game or _rebuilt(about)
    about = _with_outcome(about, game)
    start = _position(header.get("start"), game, path)
    return Results(about, outcomes, requested, game, start, is_loaded=True, alpha=alpha)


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
            return replay_file.restore(Match, replay, [game], path)
    return None


def _is_parquet(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"PAR1" or path.suffix.lower() == ".parquet"


def _read_parquet(path: Path) -> tuple[pd.DataFrame, str]:
    with path.open("rb") as file:
        arrow = pq.ParquetFile(file).read()
    about = (arrow.schema.metadata or {}).get(_PARQUET_KEY, b"")
    return arrow.to_pandas(ignore_metadata=True), about.decode()


def _needed_columns(about: Provenance) -> list[str]:
    seats = [f"won_{seat}" for seat in range(len(about.seat_names))]
    metrics = metric_columns(about).values()
    return ["game", *seats, "ending", "length", "moves", "signature", *metrics]


def _outcomes(table: pd.DataFrame, about: Provenance, header: dict[str, Any]) -> Outcomes:
    seats = [f"won_{seat}" for seat in range(len(about.seat_names))]
    metrics = metric_columns(about)
    needed = _needed_columns(about)
    by_lower_case = {name.lower(): name for name in needed}
    table = table.rename(
        columns=lambda name: name if name in needed else by_lower_case.get(name.lower())
    )
    for name in needed:
        if name not in table:
            raise ValueError(f"it has no column '{name}'.")
        if name != "ending" and table[name].dtype.kind not in "biuf":
            raise ValueError(f"the column '{name}' holds something that is not a number.")
    if not table["game"].is_monotonic_increasing:
        table = table.sort_values("game")
    if len(table) != header["games"] or (table["game"] != np.arange(len(table))).any():
        raise ValueError(
            f"it should hold games 0 to {header['games'] - 1:,}, once each, and has "
            f"{len(table):,} rows. Read a filtered table with pandas instead."
        )
    endings = pd.Categorical(table["ending"]).set_categories(about.endings).codes
    won = table[seats]
    counts = table[["length", "moves"]]
    faults = {
        "ending": endings < 0,
        "winner": ~won.isin([0, 1]).all(axis=1).to_numpy(),
        "length or count of moves": ~(counts % 1 == 0).all(axis=1).to_numpy(),
    }
    for what, is_faulty in faults.items():
        if is_faulty.any():
            raise ValueError(f"game {is_faulty.argmax()} has no valid {what}.")
    return Outcomes(
        winners=won.to_numpy(np.bool_),
        ending=endings.astype(np.int16),
        length=counts["length"].to_numpy(np.int32),
        moves=counts["moves"].to_numpy(np.int32),
        signature=table["signature"].to_numpy(np.uint64),
        metrics={name: table[column].to_numpy(np.float64) for name, column in metrics.items()},
        tallies={name: np.array(tally, np.int64) for name, tally in header["tallies"].items()},
        used=frozenset(header["used"]) if "used" in header else None,
    )


def _rebuilt(about: Provenance) -> Game | None:
    """The variant, if it only changes an installed game's fields. A file names no code."""
    if about.code_changes:
        return None
    try:
        game = registry.by_name(about.game).variant(about.variant, **about.rules)
    except BadInput:
        return None
    return game if _has_rules_of(game, about) else None
