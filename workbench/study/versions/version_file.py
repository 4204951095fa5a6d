"""One version's folder: `version.toml`, and its code as `variant.py`. Reading runs nothing."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

import pydantic
import tomli_w

from workbench.engine.code.digest import digest_of
from workbench.engine.errors import BadInput, FileTaken
from workbench.engine.game import Game
from workbench.engine.storage.files import (
    check_format,
    never,
    parse_document,
    read_bytes,
    read_text,
    save,
)
from workbench.engine.storage.rules_file import without_nulls
from workbench.engine.storage.validation import validated
from workbench.engine.variants.game_source import source_of, variant_source
from workbench.study.changes import Code, CodeKind, Outline
from workbench.study.classroom.folder import LONGEST_NAME, LONGEST_TEXT, file_stem
from workbench.study.classroom.hand_in_file import data_text, encoded
from workbench.study.versions import figures_file, trust
from workbench.study.versions.figures_file import Measured

FORMAT_VERSION = 1
FILE, CODE, GAME_FILE = "version.toml", "variant.py", "game.py"
VERSIONS, GAMES, DATA = "versions", "games", ".data"
_HEADING = "# Makes `game` from `base`, the unchanged game. The values are in version.toml.\n"
_Hash = Annotated[str, pydantic.Field(pattern=r"^[0-9a-f]*$")]


class _Code(pydantic.BaseModel):
    kind: CodeKind
    hash: str
    sentence: str = ""


class Stored(pydantic.BaseModel):
    name: str = pydantic.Field(max_length=LONGEST_NAME, pattern=r"\S")
    note: str = pydantic.Field("", max_length=LONGEST_TEXT)
    id: _Hash = pydantic.Field(min_length=1)
    parent: _Hash = ""
    kept: pydantic.AwareDatetime
    game: str
    fingerprint: str
    own_code: _Hash = ""
    """For a game that is not installed. Its files are in the design's `games`, under this name."""
    address: str = ""
    """Where that game's file was, from the design's folder."""
    code: dict[str, _Code] = {}
    rules: dict[str, Any] = {}


@dataclass(frozen=True, eq=False, repr=False)
class Version:
    """What is kept of one variant. `design[version.name]` is that variant itself."""

    name: str
    parent: str | None
    """The name of the version that it came from."""
    folder: Path
    _stored: Stored

    @property
    def note(self) -> str:
        return self._stored.note

    @property
    def kept(self) -> datetime:
        return self._stored.kept

    @property
    def fingerprint(self) -> str:
        return self._stored.fingerprint

    @property
    def values(self) -> dict[str, Any]:
        return dict(self._stored.rules)

    @property
    def code(self) -> str:
        """Its replaced functions and additions, as text."""
        path = self.folder / CODE
        return read_text(path).removeprefix(_HEADING) if self._stored.code or path.exists() else ""

    @property
    def game_files(self) -> dict[str, str]:
        """The text of a game that is not installed, by file."""
        return {name: read_text(path) for name, path in self._game_paths(is_data=False).items()}

    @property
    def _game_data(self) -> dict[str, bytes]:
        return {name: read_bytes(path) for name, path in self._game_paths(is_data=True).items()}

    def _game_paths(self, *, is_data: bool) -> dict[str, Path]:
        folder = self.folder.parent.parent / GAMES / self._stored.own_code
        folder = folder.with_suffix(DATA) if is_data else folder
        patterns = ("*",) if is_data else ("*.py", "*.csv")
        paths = [p for each in patterns if self._stored.own_code for p in folder.rglob(each)]
        return {p.relative_to(folder).as_posix(): p for p in sorted(paths) if p.is_file()}

    @property
    def figures(self) -> list[Measured]:
        """One for each line-up, seed and number of games. Damaged ones are left out."""
        return figures_file.read_all(self.folder)[0]

    @property
    def bots(self) -> list[Path]:
        """The trained bots that played them, for `wb.load_bot`."""
        return sorted((self.folder / figures_file.BOTS).glob("*.bot"))

    @property
    def playtests(self) -> Path:
        """The folder for people's games of it."""
        return self.folder / "playtests"

    @cached_property
    def _outline(self) -> Outline:
        stored = self._stored
        code = {name: Code(c.kind, c.hash, c.sentence) for name, c in stored.code.items()}
        return Outline(stored.rules, code, stored.own_code)

    def __repr__(self) -> str:
        return f"<Version {self.name!r}{f': {self.note}' * bool(self.note)}>"


def id_of(game: Game) -> str:
    """Equal for variants with the same rules, additions and sentences, whatever their names."""
    return digest_of(game.fingerprint, sorted(map(list, Outline.of(game).code.items()), key=str))[
        :12
    ]


def outline_of(game: Game) -> Outline:
    """As it will be read back."""
    outline = Outline.of(game)
    return Outline(without_nulls(dict(outline.values)), outline.code, outline.own_code)


def read(folder: Path) -> Stored:
    return _parsed(read_text(folder / FILE), folder / FILE)


def _parsed(text: str, path: Path) -> Stored:
    document = parse_document(text, path)
    check_format(document, path, "version", FORMAT_VERSION)
    return validated(Stored, document, f"{path} is damaged")


def _text(stored: Stored) -> str:
    document = {"format": "workbench-version", "version": FORMAT_VERSION}
    return tomli_w.dumps(
        document | stored.model_dump(exclude_defaults=True), multiline_strings=True
    )


def write(design: Path, game: Game, name: str, note: str, parent: str) -> Path:
    """Raises `FileTaken` if another process has just kept the same version."""
    outline, changes, address = outline_of(game), game._logic.changes, game._home.address
    source = variant_source("", {}, changes, "base", "game") + "\n" if changes else ""
    fields = {
        "name": name,
        "note": note,
        "id": id_of(game),
        "parent": parent,
        "kept": datetime.now(UTC),
        "game": game.base_name,
        "fingerprint": game.fingerprint,
        "own_code": outline.own_code,
        "code": {name: code._asdict() for name, code in outline.code.items()},
        "rules": outline.values,
    }
    if game._home.files and Path(address).resolve().drive == design.resolve().drive:
        way = os.path.relpath(next(iter(game._home.files)), design.resolve())
        fields["address"] = Path(way).as_posix()
    stored = validated(Stored, fields, "This version")
    folder = _free_folder(design / VERSIONS / f"{file_stem(name)}-{stored.id[:6]}".lstrip("-"))
    if outline.own_code and not (design / GAMES / outline.own_code / GAME_FILE).exists():
        _write_game(design / GAMES / outline.own_code, game.base)
    if source:
        trust.trust([source])
        with suppress(FileTaken):
            save(folder / CODE, _HEADING + source, never)
    return save(folder / FILE, _text(stored), never).parent


def _free_folder(folder: Path) -> Path:
    """A damaged version keeps its folder."""
    while (folder / FILE).exists():
        with suppress(BadInput):
            read(folder)
            break
        folder = folder.with_name(f"{folder.name}-again")
    return folder


def _write_game(folder: Path, base: Game) -> None:
    """If its text cannot be had, its versions open only where the game itself is given."""
    texts = {}
    if base._home.files:
        (file, text), *others = base._home.files.items()
        beside = [(path, each) for path, each in others if path.is_relative_to(file.parent)]
        texts = {path.relative_to(file.parent).as_posix(): each for path, each in beside}
        texts[GAME_FILE] = text
    else:
        with suppress(BadInput):
            texts[GAME_FILE] = source_of(base._definition, "GAME") + "\n"
    trust.trust([*texts.values(), data_text(encoded(base._home.data))])
    for name, content in base._home.data.items():
        with suppress(FileTaken):
            save(folder.with_suffix(DATA) / name, content, never)
    for name, text in texts.items():
        with suppress(FileTaken):
            save(folder / name, text, never)


def amend(folder: Path, change: Callable[[Stored], dict[str, str]]) -> None:
    """`change(stored)` gives new fields. It is asked again if another process saves meanwhile."""
    path = folder / FILE
    text = read_text(path)
    stored = _parsed(text, path)
    amended = validated(Stored, stored.model_dump() | change(stored), "This version")
    if amended == stored:
        return
    try:
        save(path, _text(amended), lambda _: None if read_text(path) == text else "has changed")
    except FileTaken:
        if read_text(path) == text:
            raise
        amend(folder, change)
