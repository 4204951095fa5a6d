"""`workbench import`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from workbench.cli import options
from workbench.cli.exits import BAD_INPUT, complain
from workbench.engine.errors import BadInput
from workbench.engine.storage.files import (
    SEAL_COMMENT,
    check_replaceable,
    objection,
    same_export,
    save,
)

if TYPE_CHECKING:
    import pandas as pd

    from workbench.study.logs.log_format import Imported

_TITLE = "Real games of "
_REPORT = same_export("an import's report", f"<title>{_TITLE}")
# An import writes a replay on one line, which tells it from a match that someone saved.
_REPLAY = same_export("an imported game", r'\A\{"format": "workbench-replay"')


def import_games(
    game: Annotated[str, typer.Argument(help="The game that was played. It needs a log format.")],
    path: Annotated[Path, typer.Argument(help="A log, a JSON Lines file, or a folder of them.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the counts as JSON.")] = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Write a replay of each game, and a report, here."),
    ] = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Replay logs of real games through the rules, and set their figures beside the bots'."""
    from workbench.study.logs.importing import read_games

    if out is not None and out.exists() and not out.is_dir():
        raise BadInput(f"--out needs a folder, but {out} is a file.")
    if out is not None and out.resolve() == path.resolve():
        raise BadInput("--out is the folder of logs. Choose another, so that none is replaced.")
    measured = out is not None or not as_json
    logs = read_games(game, path, keep=measured, leaving_out=out)
    summary = json.dumps(logs.to_dict(), indent=2) if as_json else logs._summary(logs.games)
    print(summary, flush=True)
    if logs._unreadable == logs.games:
        complain(f"No game could be read. {'. '.join(logs.rejected[0])}")
        raise typer.Exit(BAD_INPUT)
    if out is not None:
        _check(out, logs.accepted, path, overwrite)
    figures = cast(Any, logs).beside(logs.bot) if measured and logs.accepted and logs.bot else None
    if figures is not None and not as_json:
        print(f"\nPeople beside the {logs.bot} bot, with 95% intervals:\n{figures.to_string()}")
    if out is not None:
        _write(logs, figures, out, overwrite)


def _replay_path(folder: Path, index: int) -> Path:
    return folder / f"game-{index:05}.json"


def _check(folder: Path, games: int, source: Path, overwrite: bool) -> None:
    """Refuse before anything is written, so that the folder never holds parts of two imports."""
    replays = {_replay_path(folder, index): _REPLAY for index in range(games)}
    for target, guard in ({folder / "report.html": _REPORT} | replays).items():
        if target.exists() and target.samefile(source):
            raise BadInput(f"{target} is the log that is being read. Choose another --out.")
        check_replaceable(target, guard, overwrite)


def _write(logs: "Imported", figures: "pd.DataFrame | None", folder: Path, overwrite: bool) -> None:
    from tqdm import tqdm

    from workbench.scenario.templating import render

    page = render(
        "imported.html",
        title=_TITLE + logs.game.title,
        logs=logs,
        figures=[] if figures is None else figures.groupby(level="figure", sort=False),
    )
    for index, (_, played) in enumerate(tqdm(logs._played, "Replays", unit="game", disable=None)):
        text = json.dumps(played.to_dict(), ensure_ascii=False) + "\n"
        save(_replay_path(folder, index), text, _REPLAY, overwrite)
    for earlier in folder.glob("game-*.json"):
        number = earlier.stem.removeprefix("game-")
        is_beyond = number.isdecimal() and int(number) >= logs.accepted
        if is_beyond and not objection(earlier, _REPLAY):
            earlier.unlink()
    save(folder / "report.html", page + SEAL_COMMENT, _REPORT, overwrite)
