"""`wb.design`: every version of a game, kept in a folder with its figures, bots and playtests."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.bots.lineup import Bots
from workbench.engine import registry
from workbench.engine.errors import BadInput, FileTaken, shorten, unknown
from workbench.engine.game import Game
from workbench.engine.storage.files import PathLike, read_bytes, read_text
from workbench.study.changes import changes_between
from workbench.study.classroom.hand_in_file import HandIn, build, data_text, encoded
from workbench.study.compare import compare
from workbench.study.comparing.many import ManyWay
from workbench.study.estimate import Estimate
from workbench.study.page import Curves
from workbench.study.results.results import Results
from workbench.study.running import ambient
from workbench.study.running.job import Job
from workbench.study.simulate import DEFAULT_GAMES, DEFAULT_SEED, bots_for, require_game, simulate
from workbench.study.text import count_of, text_table, told_apart
from workbench.study.versions import figures_file, trust, version_file
from workbench.study.versions.difference import VersionDifference
from workbench.study.versions.tree import line_to, rows_of
from workbench.study.versions.version_file import DATA, GAME_FILE, Stored, Version

if TYPE_CHECKING:
    from workbench.study.classroom.playtests import Playtests

_NUMBERED = re.compile(r"v\d+( \d+)?")


class NotTrusted(BadInput):
    """A version holds code that this user has not written, and has not agreed to run."""


def design(
    folder: PathLike, game: Game | None = None, *, run_code: bool | Collection[str] = False
) -> Design:
    """Open a folder of versions. It is made when the first is kept.

    Args:
        game: A game of your own, so that the design's copy of it need not be run.
        run_code: The versions whose code may run though you did not write it, or True for all.
            It runs with your rights.
    """
    path = Path(folder).expanduser().absolute()
    if path.exists() and not path.is_dir():
        raise BadInput(f"{folder} is a file. A design is a folder.")
    allowed = [run_code] if isinstance(run_code, str) else run_code
    return Design(path, [] if game is None else [require_game(game)], allowed)


class Design:
    """What `wb.design` returns. It reads its folder afresh, so it sees what others keep there."""

    def __init__(self, folder: Path, known: list[Game], run_code: bool | Collection[str]) -> None:
        self.folder, self._run_code = folder, run_code
        self._bases = {game._home.own_code: game.base for game in known}
        self._games: dict[str, Game] = {}
        self._read: dict[Path, tuple[object, Stored | str]] = {}

    def _scan(self) -> dict[Path, Stored | str]:
        """Each version's folder, with what it holds or why that cannot be read."""
        found = {}
        for folder in sorted((self.folder / version_file.VERSIONS).glob("[!._]*/")):
            stamp = None
            with suppress(OSError):
                status = (folder / version_file.FILE).stat()
                stamp = status.st_mtime_ns, status.st_size, status.st_ino
            if folder not in self._read or self._read[folder][0] != stamp:
                try:
                    self._read[folder] = stamp, version_file.read(folder)
                except BadInput as error:
                    self._read[folder] = stamp, str(error)
            found[folder] = self._read[folder][1]
        return found

    @property
    def versions(self) -> dict[str, Version]:
        """By name, the oldest first."""
        sound = [
            (each, folder) for folder, each in self._scan().items() if isinstance(each, Stored)
        ]
        sound.sort(key=lambda pair: pair[0].kept)
        names = told_apart([stored.name for stored, _ in sound])
        name_of = {
            stored.id: name for (stored, _), name in zip(sound[::-1], names[::-1], strict=True)
        }
        return {
            name: Version(name, name_of.get(stored.parent), folder, stored)
            for name, (stored, folder) in zip(names, sound, strict=True)
        }

    @property
    def problems(self) -> dict[str, str]:
        """By a version's folder, why it or some of its figures cannot be read."""
        found = {
            folder.name: [each] if isinstance(each, str) else figures_file.read_all(folder)[1]
            for folder, each in self._scan().items()
        }
        return {name: " ".join(why) for name, why in found.items() if why}

    def _version(self, name: str | Version) -> Version:
        name, versions = name.name if isinstance(name, Version) else name, self.versions
        if name not in versions:
            damaged = "".join(f" {problem}" for problem in self.problems.values())
            raise BadInput(f"{unknown('version', name, versions)}{shorten(damaged, 500)}")
        return versions[name]

    def _with_id(self, wanted: str) -> Version | None:
        return next((each for each in self.versions.values() if each._stored.id == wanted), None)

    def version_of(self, variant: Game) -> Version | None:
        """The version that has these rules, if one has."""
        return self._with_id(version_file.id_of(require_game(variant)))

    def keep(
        self, variant: Game | Results, note: str = "", *, parent: str | Version | None = None
    ) -> Version:
        """Keep a variant, or results with their variant. One that is kept already gains the note.

        By default its parent is the version from which it differs least, and the latest of those.
        """
        game = require_game(variant.game if isinstance(variant, Results) else variant)
        self._bases.setdefault(game._home.own_code, game.base)
        is_named = game.name != game._described_by_changes() or not changes_between(game.base, game)
        if (version := self.version_of(game)) is None:
            with suppress(FileTaken):
                self._add(game, game.name if is_named else "", note, parent)
            version = self.version_of(game)
        assert version

        def with_note(stored: Stored) -> dict[str, str]:
            notes = [stored.note] + [note] * (f"\n{note}\n" not in f"\n{stored.note}\n")
            name = game.name if is_named and _NUMBERED.fullmatch(stored.name) else stored.name
            return {"note": "\n".join(filter(None, notes)), "name": name}

        version_file.amend(version.folder, with_note)
        self._games[version._stored.id] = game
        if isinstance(variant, Results):
            figures_file.write(version.folder, variant)
        return self._with_id(version._stored.id) or version

    def _add(self, game: Game, name: str, note: str, parent: str | Version | None) -> None:
        versions, outline = self.versions, version_file.outline_of(game)
        for other in versions.values():
            if other._stored.game != game.base_name:
                raise BadInput(f"{self.folder} holds {other._stored.game}, not {game.base_name}.")
        if parent is None and (outline.own_code or changes_between(game.base, game)):
            latest_first = list(versions.values())[::-1]
            distances = {v.name: len(changes_between(v._outline, outline)) for v in latest_first}
            parent = min(distances, key=distances.__getitem__, default=None)
        numbered = (f"v{number}" for number in count(len(versions) or 1))
        name = told_apart([*versions, name or next(n for n in numbered if n not in versions)])[-1]
        came_from = "" if parent is None else self._version(parent)._stored.id
        version_file.write(self.folder, game, name, note, came_from)
        if not (came_from or changes_between(game.base, game)):
            root = {"parent": version_file.id_of(game)}
            for early in versions.values():  # kept before the game that they change
                if not early._stored.parent and early._stored.own_code == outline.own_code:
                    version_file.amend(early.folder, lambda _: root)

    def amend(
        self, version: str | Version, *, name: str | None = None, note: str | None = None
    ) -> None:
        """Give a version another name, or another note."""
        kept = self._version(version)
        if name != kept.name and name in self.versions:
            raise BadInput(f"Another version is called {name!r}.")
        given = {key: text for key, text in (("name", name), ("note", note)) if text is not None}
        version_file.amend(kept.folder, lambda _: given)

    def __getitem__(self, name: str | Version) -> Game:
        version = self._version(name)
        if (key := version._stored.id) not in self._games:
            self._games[key] = self._built(version)
        return self._games[key].variant(version.name)

    def __iter__(self) -> Iterator[str]:
        return iter(self.versions)

    def __len__(self) -> int:
        return len(self.versions)

    def _code_to_run(self, version: Version) -> dict[str, str]:
        """By file. It leaves out a game that is at hand."""
        own_code = version._stored.own_code
        files = {} if not own_code or own_code in self._bases else version.game_files
        files |= {DATA: data_text(encoded(version._game_data))} if files else {}
        return {
            name: text for name, text in (files | {version_file.CODE: version.code}).items() if text
        }

    def _built(self, version: Version) -> Game:
        stored, texts = version._stored, self._code_to_run(version)
        allowed = self._run_code
        if allowed is True or (allowed and version.name in allowed):
            trust.trust(texts.values())
        elif not trust.are_trusted(texts.values()):
            raise NotTrusted(
                f"The version {version.name!r} holds code that was not written on this computer. "
                f"Read it in {version.folder}, then pass run_code={[version.name]!r} to wb.design."
            )
        code, base = texts.pop(version_file.CODE, ""), self._bases.get(stored.own_code)
        data = version._game_data if texts.pop(DATA, "") else {}
        base = base or (self._game_in_place(stored, texts, data) if texts else None)
        if stored.own_code and base is None and GAME_FILE not in texts:
            raise BadInput(
                f"{self.folder} has no copy of {stored.game}. Pass it: wb.design(folder, game)."
            )
        work = HandIn.model_construct(
            game=stored.game,
            name=version.name,
            base=base.fingerprint if base else stored.own_code,
            game_code=texts.pop(GAME_FILE, ""),
            game_modules=texts,
            game_data=encoded(data),
            code=code,
            rules=stored.rules,
            student="",
        )
        game = build(work, version.folder.name, [base] if base else [])
        self._bases.setdefault(stored.own_code, game.base)
        return game

    def _game_in_place(
        self, stored: Stored, texts: dict[str, str], data: dict[str, bytes]
    ) -> Game | None:
        """If its files are still as they were kept, it opens from them."""
        file = self.folder / stored.address
        places = {name: file if name == GAME_FILE else file.parent / name for name in texts}
        with suppress(BadInput):
            is_same = all(read_bytes(file.parent / name) == data[name] for name in data)
            if (
                is_same
                and file.suffix == ".py"
                and all(read_text(places[n]) == texts[n] for n in texts)
            ):
                return registry._find(file.resolve()).base
        return None

    def _recall(self, job: Job) -> Results | None:
        version = self.version_of(job.game)
        return figures_file.recall(version.folder, job) if version else None

    def measure(
        self,
        variant: Game | str,
        bots: Bots | None = None,
        games: int = DEFAULT_GAMES,
        seed: int = DEFAULT_SEED,
        **options: Any,
    ) -> Results:
        """As `simulate`, of a variant or a version's name. It keeps all, and replays nothing."""
        game = self[variant] if isinstance(variant, str | Version) else require_game(variant)
        job = Job(game, bots_for(game, bots), games, seed)
        self.keep(game)
        if (results := self._recall(job)) is not None:
            return ambient.announce(results)
        self.keep(results := simulate(game, bots, games, seed, **options))
        return results

    def compare(self, names: Iterable[str] | None = None, **settings: Any) -> ManyWay:
        """Some versions, or all, against the first of them. The settings are those of `measure`."""
        runs = {}
        for name in self.versions if names is None else names:
            runs[name] = results = self.measure(name, **settings)
            if results.games < results.requested:
                raise KeyboardInterrupt
        return compare(runs)

    def difference(self, before: str | Version, after: str | Version) -> VersionDifference:
        return VersionDifference(self._version(before), self._version(after))

    def _usual_bots(self) -> str:
        """The line-up that has played the most versions."""
        played = Counter(
            bots for v in self.versions.values() for bots in {m.bots for m in v.figures}
        )
        return max(sorted(played), key=played.__getitem__, default="")

    def _estimates(self, bots: str | None) -> dict[str, dict[str, Estimate]]:
        """Each version's, from its largest run by those bots."""
        bots = bots or self._usual_bots()
        return {
            name: next((run.estimates for run in version.figures if run.bots == bots), {})
            for name, version in self.versions.items()
        }

    def chart(self, figure: str, to: str | None = None, bots: str | None = None) -> Curves:
        """A kept figure, along the line from the first version `to` one, by default the latest."""
        bots = bots or self._usual_bots()
        kept = self._estimates(bots)
        labels = {key: each.name for figures in kept.values() for key, each in figures.items()}
        if figure not in labels:
            raise unknown("kept figure", figure, labels)
        names = [
            each.name for each in line_to(self._version(to or [*kept][-1]).name, self.versions)
        ]
        line = [kept[name].get(figure) for name in names]
        return Curves(f"{labels[figure]}, for {bots}", "version", names, {labels[figure]: line})

    def playtests(self, **options: Any) -> Playtests:
        """People's games of all its versions. The options are those of `load_playtests`."""
        from workbench.study.classroom.playtests import load_playtests

        played = [
            name for name, each in self.versions.items() if any(each.playtests.glob("*.json"))
        ]
        if not played:
            raise BadInput(f"No version in {self.folder} has a playtest yet.")
        return load_playtests(
            self.folder / version_file.VERSIONS, map(self.__getitem__, played), **options
        )

    def __repr__(self) -> str:
        rows = [
            (row.text, row.changes, shorten(" ".join(row.version.note.split())))
            for row in rows_of(self.versions)
        ]
        heading = f"{self.folder}: {count_of(len(rows), 'version')}"
        return "\n".join(
            filter(
                None, [heading, text_table(rows, "<<<") if rows else "", *self.problems.values()]
            )
        )
