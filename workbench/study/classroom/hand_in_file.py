"""A student's variant as one TOML file. Any code in it is text until a teacher says to run it."""

import atexit
import hashlib
import linecache
import re
import shutil
import tempfile
import unicodedata
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from contextlib import chdir, nullcontext
from pathlib import Path
from typing import Annotated, Any

import pydantic
import tomli_w

import workbench
from workbench.engine import registry
from workbench.engine.blame import place_of
from workbench.engine.code.linking import is_installed, is_library
from workbench.engine.errors import BadInput, WorkbenchError, upgrade_step
from workbench.engine.game import Game
from workbench.engine.storage import rules_file
from workbench.engine.storage.files import (
    Guard,
    PathLike,
    check_format,
    first_free,
    never,
    read_document,
    read_text,
    same_format,
    save,
    write_scratch,
)
from workbench.engine.storage.validation import validated
from workbench.engine.variants.game_source import source_of
from workbench.study.classroom.folder import LONGEST_NAME, LONGEST_TEXT, file_stem
from workbench.study.simulate import require_game

VERSION = 2
_MODULE_FILE = r"^((\w+/)*\w+\.py|([\w-]+/)*\w[\w .-]*\.csv)$"
_DATA_FILE = r"^(\.?[^./\\:][^/\\:]*/)*\.?[^./\\:][^/\\:]*$"
_Base64 = Annotated[str, pydantic.Field(pattern=r"^([\w+/]{4})*([\w+/]{2}[\w+/=]=)?$")]
EARLIER = "__earlier__"
"""A folder that `load_hand_ins` passes over."""


class HandIn(pydantic.BaseModel):
    student: str = pydantic.Field(max_length=LONGEST_NAME, pattern=r"\S")
    aim: str = pydantic.Field("", max_length=LONGEST_TEXT)
    evidence: str = pydantic.Field("", max_length=LONGEST_TEXT)
    game: str
    name: str
    base: str = ""
    """The fingerprint of the unchanged game, if it is not an installed one."""
    game_code: str = ""
    """The file of a game that is not installed."""
    game_modules: dict[Annotated[str, pydantic.Field(pattern=_MODULE_FILE)], str] = {}
    """The modules beside that file which it uses, by their paths from its folder."""
    game_data: dict[Annotated[str, pydantic.Field(pattern=_DATA_FILE)], _Base64] = {}
    """Likewise, the other files that it names."""
    code: str = ""
    """Statements that make `game` from `base`."""
    needs: dict[str, str] = {}
    code_hashes: dict[str, str] = {}
    rules: dict[str, Any] = {}

    def known_base(self, games: Sequence[Game]) -> Game | None:
        if not self.base:
            return registry.by_name(self.game)
        bases = (game.base for game in games)
        return next((b for b in bases if self.base in b._fingerprints_over(b._values)), None)

    def code_to_run(self, games: Sequence[Game]) -> str:
        modules = [f"# {name}\n{text}" for name, text in self.game_modules.items()]
        modules += [data_text(self.game_data)]
        parts = [*[*modules, self.game_code] * (self.known_base(games) is None), self.code]
        return "\n\n".join(filter(None, parts))


def encoded(data: Mapping[str, bytes]) -> dict[str, str]:
    return {name: b64encode(content).decode() for name, content in data.items()}


def data_text(data: Mapping[str, str]) -> str:
    """Data can steer code, so leave to run that code is for these very files."""
    marks = ((name, hashlib.sha256(text.encode()).hexdigest()) for name, text in data.items())
    return "\n".join(f"# It has the file {name!r} ({mark})." for name, mark in sorted(marks))


def hand_in(
    variant: Game,
    student: str,
    path: PathLike | None = None,
    *,
    aim: str = "",
    evidence: str = "",
    overwrite: bool = False,
) -> Path:
    """Write a variant, with any code that it needs, as one file for a teacher.

    Args:
        student: Your name.
        path: By default, a .toml file here that is named after you and the game.
        aim: What you set out to change about the game, and what you predicted.
        evidence: What you measured, and what you make of it.
        overwrite: Replace the file even if it is not an earlier hand-in of yours.
    """
    work = work_of(require_game(variant), student, aim, evidence)
    guard = _by(work.student)
    stem = Path(f"{file_stem(student) or 'student'}-{file_stem(work.game)}")
    target = Path(path) if path else first_free(stem, ".toml", guard)
    if target.suffix.lower() != ".toml":
        raise BadInput(f"A hand-in's name ends in .toml, and {target} does not.")
    return save(target, text_of(work), guard, overwrite)


def work_of(game: Game, student: str, aim: str = "", evidence: str = "") -> HandIn:
    if not str(student).strip():
        raise BadInput("A hand-in needs your name.")
    values = game._to_document() | {"student": student, "aim": aim, "evidence": evidence}
    if game.code_changes:
        values["code"] = game._python_from("base", "game") + "\n"
        # The file holds the code itself, unless that imports a module which may differ elsewhere.
        imported = re.findall(r"^(?:from|import) (\w+)", values["code"], re.MULTILINE)
        if all(is_library(name) or is_installed(name) for name in imported):
            del values["needs"], values["code_hashes"]
    if game._home.own_code and not _is_installed(game):
        values |= {"base": game.base.fingerprint, **_own_files(game)}
    return validated(HandIn, values, "The hand-in")


def text_of(work: HandIn) -> str:
    document = {"format": "workbench-hand-in", "version": VERSION}
    document |= rules_file.without_nulls(work.model_dump(exclude_defaults=True))
    return tomli_w.dumps(document, multiline_strings=True)


def earlier_than(path: Path) -> list[Path]:
    return sorted((path.parent / EARLIER / path.stem).glob("*.toml"))


def keep_earlier(path: Path, work: HandIn) -> None:
    """Copy the file that `work` is about to replace, unless they are the same."""
    if path.exists() and (text := read_text(path)) != text_of(work):
        name = f"{len(earlier_than(path)) + 1:03}"
        save(first_free(path.parent / EARLIER / path.stem / name, ".toml", never), text, never)


def _is_installed(game: Game) -> bool:
    return game.base_name in registry.names() and registry.by_name(game.base_name) == game.base


def _own_files(game: Game) -> dict[str, Any]:
    if not game._home.files:
        return {"game_code": source_of(game.base._definition, "GAME") + "\n"}
    (file, text), *others = game._home.files.items()
    if registry._find(file).base != game.base:
        address = game._home.address
        raise BadInput(f"{address} has changed since it was opened. Open it again with wb.game.")
    for path, _ in others:
        if not path.is_relative_to(file.parent):
            raise BadInput(f"The game uses {path}. To hand it in, move that beside {file.name}.")
    modules = {path.relative_to(file.parent).as_posix(): each for path, each in others}
    return {"game_code": text, "game_modules": modules, "game_data": encoded(game._home.data)}


def _by(student: str) -> Guard:
    def plain(name: object) -> list[str]:
        return unicodedata.normalize("NFC", str(name)).casefold().split()

    def guard(path: Path) -> str | None:
        if reason := same_format("hand-in", VERSION)(path):
            return reason
        is_theirs = plain(read_document(path).get("student")) == plain(student)
        return None if is_theirs else "is another student's hand-in"

    return guard


def read(path: Path) -> HandIn:
    document = read_document(path)
    check_format(document, path, "hand-in", VERSION)
    return validated(HandIn, document, path)


def build(work: HandIn, name: str, games: Sequence[Game]) -> Game:
    """This runs whatever `code_to_run` gives, with the rights of whoever calls it."""
    try:
        game = work.known_base(games) or _own_game(work)
        if work.code:
            game = _run(work.code, f"<{name}>", game)
    except WorkbenchError as error:
        raise BadInput(f"{name}: {error}") from None
    except (Exception, SystemExit) as error:
        what = f"{type(error).__name__}: {error}\n{place_of(error)}{upgrade_step(str(error))}"
        raise BadInput(f"{name}: {what}") from error
    return game._with_document(
        work.model_dump(include={"game", "name", "needs", "code_hashes", "rules"}), name
    )


def _own_game(work: HandIn) -> Game:
    """Its folder lasts as long as this process, since a rule may read a file at any time."""
    folder = tempfile.mkdtemp(prefix="workbench-game-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    for name, text in work.game_data.items():
        write_scratch(Path(folder, name), b64decode(text))
    for name, text in work.game_modules.items():
        write_scratch(Path(folder, name), text)
    path = write_scratch(Path(folder, "the game.py"), work.game_code)  # no module's name
    try:
        with chdir(folder) if work.game_data else nullcontext():  # for open("map.txt")
            return registry._find(path)
    except BadInput as error:
        raise BadInput(str(error).replace(str(path), "its game_code")) from None


def _run(code: str, filename: str, base: Game) -> Game:
    _remember(code, filename)
    names: dict[str, Any] = {"__name__": "__main__", "wb": workbench, "base": base}
    exec(compile(code, filename, "exec"), names)
    return require_game(names.get("game"))


def _remember(code: str, filename: str) -> None:
    """So that errors can quote its lines, and fingerprints follow its text."""
    linecache.cache[filename] = len(code), None, code.splitlines(keepends=True), filename
