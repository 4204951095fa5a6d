"""Writing an experiment as a scenario notebook, with the baseline that it passes."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from workbench.bots.lineup import Bots, lineup, read_bot
from workbench.bots.network.bot_file import SUFFIX
from workbench.engine.errors import BadInput
from workbench.engine.game import Game
from workbench.engine.storage.files import never, save
from workbench.engine.variants.game_source import source_of
from workbench.parts.markdown import as_text
from workbench.study.keeping.baseline import Record, Recorded, baseline_path, write_baseline
from workbench.study.results.results import Results
from workbench.study.running.job import Job
from workbench.study.simulate import simulate

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def save_scenario(
    path: str | os.PathLike[str],
    game: Game,
    *,
    against: Game | None,
    bots: Bots,
    games: int,
    seed: int,
    question: str,
    results: Iterable[Results] = (),
) -> Path:
    """Write a new notebook that compares `game` with `against`, and its baseline beside it.

    Each side is simulated for the baseline, unless `results` already holds exactly its games.
    A bot that is given by its weights is saved beside it too.
    """
    path = Path(path).expanduser()
    if path.suffix != ".ipynb":
        path = path.with_name(f"{path.name}.ipynb")
    if against == game:
        against = None
    sides = {"after": game} if against is None else {"before": against, "after": game}
    files = _game_files(path, sides.values())
    names = lineup(game, bots)
    trained = filter(None, (read_bot(game, name).learned for name in names))
    weights = {path.with_suffix(f".{bot.hash}{SUFFIX}"): bot for bot in trained}
    for taken in filter(os.path.lexists, (path, baseline_path(path), *files.values(), *weights)):
        raise BadInput(f"{taken} already exists. Choose another name.")
    sources = {file: source_of(base._definition, "GAME") for base, file in files.items()}
    for name in names:
        if read_bot(game, name).is_own:
            raise BadInput(
                f"The bot {name} is a function of your own, which a saved scenario cannot hold. "
                "Save it with another bot, and then put your function into the notebook."
            )
    bots = bots if isinstance(bots, str) and not weights else ",".join(names)
    rules = {
        side: each._python_from(f"wb.game({_address(each, path, files)!r})", f"{side}_rules")
        for side, each in sides.items()
    }
    cells = _cells(rules, f"bots = {bots!r}\ngames = {games}\nseed = {seed}", weights)
    known = list(results)
    figures = {
        f"{side}: {key}": Recorded.of(estimate)
        for side, variant in sides.items()
        for key, estimate in _played(variant, bots, games, seed, known).estimates.items()
    }
    title = as_text(" ".join(question.split())) or "What does this change do?"
    for file, source in sources.items():
        save(file, f"{source}\n", never)
    for file, bot in weights.items():
        bot.save(file)
    save(path, notebook_text(f"# {title}", cells), never)
    write_baseline(baseline_path(path), {"full": Record(figures=figures)})
    return path


def _game_files(notebook: Path, games: Iterable[Game]) -> dict[Game, Path]:
    """Where to write each game that so far lives only in notebook cells."""
    bases = dict.fromkeys(game.base for game in games if game._is_in_cells)
    files = map(notebook.with_suffix, (".game.py", ".game-2.py"))
    return dict(zip(bases, files, strict=False))


def _address(game: Game, notebook: Path, files: dict[Game, Path]) -> str:
    """A scenario runs in its own folder, so a game's file is named from there."""
    address = str(files.get(game.base, game._home.address))
    if not address.lower().endswith(".py"):
        return address
    return Path(os.path.relpath(Path(address).resolve(), notebook.resolve().parent)).as_posix()


def notebook_text(opening: str, code: Sequence[str]) -> str:
    """A notebook of one Markdown cell, a parameters cell, and the rest of the code."""
    cells = [new_markdown_cell(opening), *map(new_code_cell, code)]
    cells[1].metadata["tags"] = ["parameters"]
    return f"{nbformat.writes(new_notebook(cells=cells, metadata={'kernelspec': KERNEL}))}\n"


def _played(game: Game, bots: Bots, games: int, seed: int, known: list[Results]) -> Results:
    wanted = Job(game, bots, games, seed).trained.about
    fitting = (r for r in known if r.about == wanted and r.games == games)
    return next(fitting, None) or simulate(game, bots, games, seed, progress=False)


def _cells(sides: dict[str, str], parameters: str, bot_files: Iterable[Path]) -> list[str]:
    plays = [f"{side} = wb.simulate({side}_rules, bots, games, seed)" for side in sides]
    if "before" in sides:
        plays += ["comparison = wb.compare(before, after)", "wb.answer(comparison)", "comparison"]
    else:
        plays += ["wb.answer(after)", "after"]
    expected = ", ".join(f'"{side}": {side}' for side in sides)
    loading = (f"\nwb.load_bot({file.name!r});" for file in bot_files)
    return [
        parameters,
        "import workbench as wb" + "".join(loading),
        *(source.strip() for source in sides.values()),
        "\n".join(plays),
        "after.replay(0)",
        f"wb.expect({{{expected}}})",
    ]
