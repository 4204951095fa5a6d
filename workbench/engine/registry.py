"""Finding a game by its name or its file."""

import importlib
from collections.abc import Callable
from importlib.metadata import entry_points
from pathlib import Path

from workbench.engine.blame import place_of
from workbench.engine.cards.sheet import kept_copy
from workbench.engine.errors import BadInput, unknown
from workbench.engine.game import Game, Home
from workbench.engine.storage import rules_file
from workbench.engine.storage.files import SIZE_LIMIT, PathLike, read_bytes, read_text
from workbench.engine.storage.game_folder import GameFolder
from workbench.engine.storage.named_files import named_files

ENTRY_POINT_GROUP = "workbench.games"
_SHIPPED = Path(__file__).parent.parent / "games"
_override: list[Callable[[Game], Game]] = []


def shipped() -> dict[str, str]:
    """The module of each game that comes with Workbench, by the game's name."""
    files = [*_SHIPPED.glob("[a-z]*.py"), *(p.parent for p in _SHIPPED.glob("*/game.py"))]
    return {
        path.stem.replace("_", "-"): f"workbench.games.{path.stem}" + ".game" * path.is_dir()
        for path in files
    }


def names() -> list[str]:
    """The games that `wb.game` knows by name: ours, and those that installed packages add."""
    return sorted({*shipped(), *entry_points(group=ENTRY_POINT_GROUP).names})


def override_rules(change: Callable[[Game], Game] | None) -> None:
    """Pass every game that `game` finds through `change`: how a scenario is run under `--set`."""
    _override[:] = [change] if change else []


def game(name: "PathLike | Game") -> Game:
    """A game by its name, its Python file, or a rules file that names it."""
    if isinstance(name, Game):
        return name
    found = _find(name)
    return _override[0](found) if _override else found


def _find(name: PathLike) -> Game:
    path = Path(str(name).strip()).expanduser()
    if path.suffix.lower() in (".toml", ".json"):
        document = rules_file.read(path)
        if not isinstance(document.get("game"), str):
            raise BadInput(f"{path} does not name its game. Use wb.game(NAME).with_rules(path).")
        return by_name(document["game"])._with_document(document, path)
    if path.suffix.lower() == ".py":
        return _from_file(path)
    if _tidied(str(name)) not in names() and (path / "game.py").is_file():
        return _from_file(path / "game.py")
    return by_name(str(name))


def _tidied(name: str) -> str:
    return name.strip().lower().replace("_", "-").replace(" ", "-")


def by_name(name: str) -> Game:
    """An installed game. This never runs a file, so a name from a stored file is safe here."""
    if module := shipped().get(_tidied(name)):
        found: Game = importlib.import_module(module).GAME
        return found
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        if _tidied(entry.name) == _tidied(name):
            loaded = entry.load()
            return loaded if isinstance(loaded, Game) else _game_in(loaded, entry.value)
    raise unknown("game", name, names())


def _from_file(path: Path) -> Game:
    """Reads the file and its neighbours anew each time, so that an edit shows at once."""
    text, folder = read_text(path), GameFolder(path)
    try:
        module = folder.run(text)
    except Exception as error:
        kind = "" if isinstance(error, BadInput) else f"{type(error).__name__}: "
        raise BadInput(f"Cannot load {path}. {kind}{error}\n{place_of(error)}".strip()) from error
    found = _game_in(module, path)
    if found.base is not found or not found._home.own_code:
        return found  # a variant, which its source rebuilds from the game that it changes
    texts = folder.texts | kept_copy(found.cards, folder.file.parent)
    home = Home(str(path), found._home.hashes, texts, folder.package.__name__, _data(found, folder))
    return Game(found.name, found._logic, {}, home, None)


def _data(game: Game, folder: GameFolder) -> dict[str, bytes]:
    root, sheet = folder.file.parent, game.cards.file and game.cards.file.resolve()
    files = named_files(folder.texts.values(), root) - {sheet}
    kept = (f for f in sorted(files) if f.is_relative_to(root) and f.stat().st_size <= SIZE_LIMIT)
    return {file.relative_to(root).as_posix(): read_bytes(file) for file in kept}


def _game_in(module: object, place: object) -> Game:
    games = {name: value for name, value in vars(module).items() if isinstance(value, Game)}
    if "GAME" not in games and len(games) != 1:
        raise BadInput(f"{place} should end with `GAME = wb.define(...)`.")
    return games.get("GAME") or next(iter(games.values()))
