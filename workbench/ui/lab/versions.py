"""The lab's Versions tab: it keeps what the lab measures, and shows the tree to go back along."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import htpy as h
from markupsafe import Markup

from workbench.engine.errors import BadInput, WorkbenchError
from workbench.engine.game import Game
from workbench.study.classroom.folder import file_stem
from workbench.study.results.results import Results
from workbench.study.text import count_of, listed
from workbench.study.versions import trust
from workbench.study.versions.design import Design, NotTrusted
from workbench.study.versions.tree import Row
from workbench.study.versions.version_file import Version
from workbench.ui.charts.plots import chart_html
from workbench.ui.kit import markup
from workbench.ui.kit.file_forms import download_of
from workbench.ui.kit.markup import badge, box, button, error_text, join, words
from workbench.ui.kit.paths import is_shared, short
from workbench.ui.kit.surface import Reply, Surface
from workbench.ui.pages.design_html import tree_html
from workbench.ui.pages.printing import change_sheet
from workbench.ui.pages.study_html import study_html

_WAYS_BACK = {
    "back": ("Go back", "Put its rules on the controls"),
    "play": ("Play", "Go back to it, and start a game"),
    "branch": ("Branch", "Go back to it, and measure your next changes against it"),
}


class Versions:
    """`go` takes a key of `_WAYS_BACK`, the version and its variant."""

    def __init__(self, design: Design, go: Callable[[str, Version, Game], None]) -> None:
        self.design, self._go = design, go
        self._lock = threading.RLock()
        self._at = self._chosen = self._other = self._unread = ""
        """Ids: of the version that the lab was last at, and of those that the tab is showing."""
        self._figure = self._bots = self._error = ""
        self.widget = Surface(self._receive)
        self.draw()

    def keep(self, series: Sequence[Results], is_current: Callable[[], bool]) -> None:
        """The lab's results, and then those that it is set against."""
        with self._lock:
            try:
                for results in series[:0:-1]:
                    self.design.keep(results)
                version = self.design.keep(series[0], parent=self.design._with_id(self._at))
                if is_current():
                    self._at, self._bots = version._stored.id, series[0].about.bots_text
                self._error = ""
            except WorkbenchError as error:
                self._error = f"The lab's last version is not kept. {error}"
            self.draw()

    def playtests_of(self, game: Game) -> Path:
        with self._lock:
            return self.design.keep(game, parent=self.design._with_id(self._at)).playtests

    def _receive(self, action: str, value: Any, _stamp: str | None) -> Reply:
        try:
            return self._act(action, value)
        finally:
            self.draw()

    def _act(self, action: str, value: Any) -> Reply:
        match action:
            case "back" | "play" | "branch":
                self._open(action, self._find(value))
            case "trust" if not is_shared():
                trust.trust(self.design._code_to_run(self._find(value)).values())
                self._open("back", self._find(value))
            case "choose":
                self._chosen, self._other = value, ""
            case "other" | "figure":
                setattr(self, f"_{action}", value)
            case "sheet":
                since, game = (self.design[self._find(each)] for each in value.split())
                name = f"{file_stem(game.name)}-changes.html"
                return download_of(name, lambda path: change_sheet(game, path, since=since))
            case _ if action.startswith(("name ", "note ")):
                field, _, version = action.partition(" ")
                self.design.amend(self._find(version), **{field: value.strip()})
        return None

    def _find(self, wanted: str) -> Version:
        if (version := self.design._with_id(wanted)) is None:
            raise BadInput("That version is no longer in the design's folder.")
        return version

    def _open(self, way: str, version: Version) -> None:
        self._unread = ""
        try:
            game = self.design[version]
        except NotTrusted:
            self._chosen = self._unread = version._stored.id
            return
        self._at, self._chosen, self._other = version._stored.id, "", ""
        self._go(way, version, game)

    def draw(self) -> None:
        with self._lock:
            try:
                self.widget.html = words("wb-error", self._error) + self._html()
            except WorkbenchError as error:
                self.widget.html = words("wb-error", error_text(error))

    def _html(self) -> Markup:
        design, versions = self.design, self.design.versions
        where = "for you" if is_shared() else f"in {short(design.folder)}"
        about = words("wb-muted", f"Each version that the lab measures is kept {where}.")
        if not versions:
            return about + tree_html(design, {})
        bots = self._bots or design._usual_bots()
        kept = design._estimates(bots)
        labels = {key: each.name for figures in kept.values() for key, each in figures.items()}
        figure = self._figure if self._figure in labels else next(iter(labels), "")
        chosen = design._with_id(self._chosen or self._at) or [*versions.values()][-1]

        def name(row: Row) -> h.Node:
            key, is_chosen = row.version._stored.id, row.version.name == chosen.name
            here = badge("in the lab", "changed") if key == self._at else None
            return button(row.version.name, "choose", key, pressed=is_chosen), here

        def actions(row: Row) -> h.Node:
            key = row.version._stored.id
            return [button(label, way, key, tip=tip) for way, (label, tip) in _WAYS_BACK.items()]

        menu = markup.labelled("Figure", markup.choice("Figure", "figure", labels, figure))
        tree = tree_html(design, {n: each.get(figure) for n, each in kept.items()}, name, actions)
        chart = chart_html(design.chart(figure, chosen.name, bots)) if labels else None
        below = box("wb-side", chart), box("wb-version", self._details(chosen))
        return join(box("wb-row", menu if labels else None, about), tree, box("wb-columns", *below))

    def _details(self, version: Version) -> h.Node:
        key = version._stored.id
        entries = (
            markup.labelled(label, markup.field("text", f"{label.lower()} {key}", label, **look))
            for label, look in (
                ("Name", {"value": version.name}),
                ("Note", {"value": version.note.replace("\n", "; "), "style": "width:340px"}),
            )
        )
        if key == self._unread:
            code = self.design._code_to_run(version)
            told = (
                "This version holds code that was not written here. It would run with your rights."
            )
            agree = None if is_shared() else button("Run this code", "trust", key)
            return words("wb-notice", told), agree, [h.pre[f"# {n}\n{t}"] for n, t in code.items()]
        return box("wb-row", entries), self._holdings(version), self._difference(version)

    def _holdings(self, version: Version) -> Markup:
        runs = [f"{run.games:,} games by {run.bots}" for run in version.figures]
        bots, played = len(version.bots), len([*version.playtests.glob("*.json")])
        runs += [
            count_of(n, noun) for n, noun in ((bots, "trained bot"), (played, "playtest")) if n
        ]
        when = f"{version.kept.astimezone():%Y-%m-%d %H:%M}"
        return words("wb-muted", f"Kept {when}" + f", with {listed(runs)}" * bool(runs) + ".")

    def _difference(self, version: Version) -> h.Node:
        versions = self.design.versions
        others = {v._stored.id: name for name, v in versions.items() if name != version.name}
        if not others:
            return None
        other = versions[others.get(self._other) or version.parent or next(iter(others.values()))]
        menu = markup.choice("Difference from", "other", others, other._stored.id)
        sheet = button("Change sheet", "sheet", f"{other._stored.id} {version._stored.id}")
        row = box("wb-row", markup.labelled("Difference from", menu), sheet)
        return row, study_html(self.design.difference(other, version))
