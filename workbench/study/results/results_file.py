"""Results as CSV and Parquet files: a plain table for any tool, with its provenance inside."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pydantic

from workbench.engine.errors import BadInput
from workbench.engine.outcome import checked_outcome
from workbench.engine.storage.files import Guard, check_format, check_writable, saving
from workbench.engine.storage.validation import validated
from workbench.study.estimate import ALPHA
from workbench.study.provenance import Provenance, metric_columns, score_columns
from workbench.study.results import results_csv
from workbench.study.results.ledger import Outcomes

FORMAT_VERSION = 1
_PARQUET_KEY = b"workbench"
_ROWS_AT_ONCE = 100_000


class Header(pydantic.BaseModel):
    """What a results file holds besides its table."""

    about: Provenance
    games: int
    requested: int
    alpha: float = pydantic.Field(ALPHA, gt=0, le=ALPHA)
    tallies: dict[str, Any]
    by_training: dict[str, Any] = {}
    used: frozenset[str] | None = None
    start: Any = None


def _header(text: str | bytes, path: Path) -> Header:
    document = json.loads(text)
    check_format(document, path, "results", FORMAT_VERSION)
    return validated(Header, document, f"{path} is damaged")


def check_destination(path: Path) -> None:
    """Refuse a path that cannot take results, so that a command can say so before it plays."""
    if path.suffix.lower() not in (".csv", ".parquet"):
        raise BadInput(f"Results are saved as .csv or .parquet, and {path} is neither.")
    check_writable(path)


def earlier_results(games: int = 0, *, is_complete: bool = True) -> Guard:
    """Results replace results. An interrupted run's replace only fewer, also interrupted."""

    def guard(path: Path) -> str | None:
        try:
            columns, header = _outline(path)
        except (ValueError, KeyError, TypeError, AttributeError, pa.ArrowException):
            return "is not a saved results file"
        about, kept, requested = header.about, header.games, header.requested
        ours = {name.lower() for name in ("winner", "about", *_needed_columns(about))}
        ours |= set(score_columns(about))
        ours |= set() if about.outcome == "seats" else {"outcome"}
        if added := [name for name in columns if name.lower() not in ours]:
            return f"has a column that someone added, {added[0]!r}"
        if not is_complete and (kept >= requested or kept > games):
            run = "a complete run of " * (kept >= requested)
            return f"holds {run}{kept:,} games, while this run stopped at {games:,}"
        return None

    return guard


def _outline(path: Path) -> tuple[list[str], Header]:
    """A file's columns and header, without reading its games."""
    if _is_parquet(path):
        with path.open("rb") as file:
            schema = pq.read_schema(file)
        return schema.names, _header((schema.metadata or {})[_PARQUET_KEY], path)
    table, about = results_csv.read_top(path)
    return list(table.columns), _header(about, path)


def games_in(path: Path) -> int:
    return _outline(path)[1].games


def write(
    path: Path, entries: dict[str, Any], table: pd.DataFrame, guard: Guard, overwrite: bool
) -> None:
    check_destination(path)
    header = {"format": "workbench-results", "version": FORMAT_VERSION, **entries}
    about = json.dumps(header, separators=(",", ":"))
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


def read(path: Path) -> tuple[Header, Outcomes]:
    if not path.is_file():
        raise BadInput(f"There is no file {path}.")
    try:
        table, text = _read_parquet(path) if _is_parquet(path) else results_csv.read(path)
        if not text:
            raise BadInput(f"{path} was not saved by Workbench, or has lost its 'about' entry.")
        header = _header(text, path)
        about = header.about
        checked_outcome(about.outcome, len(about.seat_names), about.endings)
        outcomes = _outcomes(table, about, header)
    except BadInput:
        raise
    except json.JSONDecodeError:
        raise BadInput(f"{path} is damaged: its 'about' entry has been changed.") from None
    except (ValueError, TypeError, AttributeError, OSError, pa.ArrowException) as error:
        raise BadInput(f"{path} is damaged: {' '.join(str(error).split())[:300]}") from None
    return header, outcomes


def _is_parquet(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"PAR1" or path.suffix.lower() == ".parquet"


def _read_parquet(path: Path) -> tuple[pd.DataFrame, str]:
    with path.open("rb") as file:
        arrow = pq.ParquetFile(file).read()
    about = (arrow.schema.metadata or {}).get(_PARQUET_KEY, b"")
    return arrow.to_pandas(ignore_metadata=True), about.decode()


def _scores(about: Provenance) -> list[str]:
    """Margins and places are written for other tools, and worked out afresh from these."""
    return score_columns(about)[: len(about.seat_names)]


def _needed_columns(about: Provenance) -> list[str]:
    seats = [f"won_{seat}" for seat in range(len(about.seat_names))]
    metrics = metric_columns(about).values()
    return ["game", *seats, *_scores(about), "ending", "length", "moves", "signature", *metrics]


def _outcomes(table: pd.DataFrame, about: Provenance, header: Header) -> Outcomes:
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
    if len(table) != header.games or (table["game"] != np.arange(len(table))).any():
        raise ValueError(
            f"it should hold games 0 to {header.games - 1:,}, once each, and has "
            f"{len(table):,} rows. Read a filtered table with pandas instead."
        )
    endings = pd.Categorical(table["ending"]).set_categories(about.endings).codes
    won = table[seats]
    counts = table[["length", "moves"]]
    scores = table[_scores(about)].to_numpy(np.float64)
    faults = {
        "score": ~np.isfinite(scores).all(axis=1),
        "ending": endings < 0,
        "winner": ~won.isin([0, 1]).all(axis=1).to_numpy(),
        "length or count of moves": ~(counts % 1 == 0).all(axis=1).to_numpy(),
    }
    for what, is_faulty in faults.items():
        if is_faulty.any():
            raise ValueError(f"game {is_faulty.argmax()} has no valid {what}.")
    return Outcomes(
        winners=won.to_numpy(np.bool_),
        scores=scores,
        ending=endings.astype(np.int16),
        length=counts["length"].to_numpy(np.int32),
        moves=counts["moves"].to_numpy(np.int32),
        signature=table["signature"].to_numpy(np.uint64),
        metrics={name: table[column].to_numpy(np.float64) for name, column in metrics.items()},
        tallies={
            name: np.array(header.by_training.get(name, [tally]), np.int64)
            for name, tally in header.tallies.items()
        },
        used=header.used,
    )
