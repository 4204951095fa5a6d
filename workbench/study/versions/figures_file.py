"""A version's figures: one line each in a TOML file, with the games beside it and the bots near."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import pydantic

from workbench.bots.learning.training import learner_of
from workbench.bots.lineup import read_bot
from workbench.bots.network.names import MARK, load_bot
from workbench.engine.code.digest import digest_of
from workbench.engine.errors import BadInput, FileTaken
from workbench.engine.storage.files import LATER, check_format, read_document, same_format, save
from workbench.engine.storage.validation import validated
from workbench.study.classroom.folder import file_stem
from workbench.study.estimate import Estimate
from workbench.study.keeping.baseline import toml_line
from workbench.study.results.results import Results
from workbench.study.running.job import Job

FORMAT_VERSION = 1
FIGURES, BOTS = "figures", "bots"
_GUARD = same_format("figures", FORMAT_VERSION)


class _Figure(pydantic.BaseModel):
    value: float
    low: float
    high: float
    games: int = pydantic.Field(ge=0)
    label: str
    share: bool = False


class _File(pydantic.BaseModel):
    bots: str
    seed: int
    games: int
    key: str = ""
    """Equal only if the same games would be played today."""
    figures: dict[str, _Figure]


@dataclass(frozen=True)
class Measured:
    """The figures of one run, by key."""

    bots: str
    seed: int
    games: int
    estimates: dict[str, Estimate]
    file: Path
    """Its games, for `wb.Results.load`."""
    _key: str


def _path(folder: Path, bots: str, seed: int, games: int) -> Path:
    return folder / FIGURES / f"{file_stem(bots)}-seed-{seed}-games-{games}.toml"


def _key(job: Job) -> str:
    return digest_of(job.key, learner_of(job.game))[:16]


def write(folder: Path, results: Results) -> None:
    game, about = results.game, results.about
    if game is None or about.start_step is not None:
        raise BadInput("Only whole games, with their rules at hand, can be kept with a version.")
    path = _path(folder, about.bots_text, about.seed, results.games)
    key = "" if results.is_loaded else _key(Job(game, about.plain_bots, results.games, about.seed))
    if _GUARD(path) == LATER:
        raise FileTaken(path, LATER)  # damaged figures are only measured again, but these are sound
    with suppress(BadInput):
        if key in ("", (kept := read(path))._key) and _games_of(kept, results):
            return
    for bot in filter(None, (read_bot(game, name).learned for name in set(results.seated()))):
        bot.save(folder / BOTS / f"{bot.hash}.bot", overwrite=True)
    results.save(path.with_suffix(".parquet"), overwrite=True)
    head = {"format": "workbench-figures", "version": FORMAT_VERSION, "bots": about.bots_text}
    head |= {"seed": about.seed, "games": results.games, "key": key}
    lines = [*(toml_line(*item) for item in head.items()), "", "[figures]"]
    for name, each in results.estimates.items():
        ends = {end: float(f"{getattr(each, end):.6g}") for end in ("value", "low", "high")}
        rest = {"games": each.games, "label": each.label} | (
            {"share": True} if each.is_share else {}
        )
        lines.append(toml_line(name, ends | rest))
    save(path, "\n".join(lines) + "\n", _GUARD, overwrite=True)


def _games_of(kept: Measured, like: Results) -> Results:
    return Results.load(kept.file, like.game)


def read(path: Path) -> Measured:
    if not path.is_file():
        raise BadInput(f"There is no file {path}.")
    status = path.stat()
    return _read(path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=4096)
def _read(path: Path, *_stamp: int) -> Measured:
    document = read_document(path)
    check_format(document, path, "figures", FORMAT_VERSION)
    file = validated(_File, document, f"{path} is damaged")
    estimates = {
        key: Estimate(each.value, each.low, each.high, each.games, each.label, each.share, key=key)
        for key, each in file.figures.items()
    }
    return Measured(
        file.bots, file.seed, file.games, estimates, path.with_suffix(".parquet"), file.key
    )


def read_all(folder: Path) -> tuple[list[Measured], list[str]]:
    """The largest run first; and why any file could not be read."""
    found, problems = [], []
    for path in sorted((folder / FIGURES).glob("[!.]*.toml")):
        try:
            found.append(read(path))
        except BadInput as error:
            problems.append(str(error))
    return sorted(found, key=lambda each: -each.games), problems


def recall(folder: Path, job: Job) -> Results | None:
    """The job's results, if they are kept whole and would be the same today."""
    unplayed = job.unplayed
    with suppress(BadInput):
        kept = read(_path(folder, unplayed.about.bots_text, unplayed.seed, unplayed.requested))
        if kept._key == _key(job):
            results = _games_of(kept, unplayed)
            for name in set(results.bots):
                if MARK in name:
                    load_bot(folder / BOTS / f"{file_stem(name.partition(MARK)[2][:12])}.bot")
            return replace(results, about=unplayed.about.with_bots_of(results.about))
    return None
