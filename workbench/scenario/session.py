"""The kernel's side of `workbench scenario run`: it changes the rules, and keeps the log."""

import linecache
import os
import sys
import traceback
from pathlib import Path
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

from workbench.bots.network.names import load_bot
from workbench.engine import registry
from workbench.engine.errors import BadInput
from workbench.engine.game import Game
from workbench.engine.storage.files import read_document, write_scratch
from workbench.scenario.messages import Log, Played, RuleNote, RunOptions
from workbench.scenario.needs import Needs
from workbench.scenario.pack_file import WEIGHTS
from workbench.study.changes import changes_between
from workbench.study.results.results import Results
from workbench.study.running import ambient
from workbench.study.versions import trust

OPTIONS_FILE = "options.json"
LOG_FILE = "log.json"


class Session:
    def __init__(self, folder: Path) -> None:
        self.options = RunOptions.model_validate_json((folder / OPTIONS_FILE).read_bytes())
        self.log = Log()
        self._log_path = folder / LOG_FILE
        self._needs = Needs(folder, every_file=self.options.is_packing)

    def change_rules(self, game: Game) -> Game:
        rules, settings, name = self.options.rules, self.options.settings, game.name
        if rules is not None:
            self.log.rules_do_not_apply = read_document(rules).get("game") not in (
                None,
                game.base_name,
            )
            game = game.with_rules(rules)
        self.log.rules_do_not_apply = any(rule not in game.fields for rule in settings)
        # It keeps its name, under which the baseline knows its figures.
        game = game.variant(name, **settings)
        self.log.rules_changed = True
        return game

    def note_results(self, results: Results, games: int) -> None:
        fields = {} if results.game is None else results.game.fields
        notes = {
            name: RuleNote(default=info.default, origin=info.origin, help=info.help)
            for name in (*fields, *(results.about.changes if fields else ()))
            for info in [fields[name]]
        }
        played = Played(about=results.about, games=games, notes=notes)
        if game := results.game:
            played.summary = game.summary
            changes = changes_between(game.base, game)
            played.changes = {each.name: each.text for each in changes if each.is_rule}
        self.log.played.append(played)

    def after_cell(self, result: Any) -> None:
        """Save the log after each cell, since the kernel may not live through the next."""
        self.log.bad_input = isinstance(result.error_in_exec, BadInput)
        self.log.stopped_at = _line_in_notebook(result.error_in_exec)
        cell = TransformerManager().transform_cell(result.info.raw_cell)
        self.log.needs = self._needs.files(self.options.notebook.parent, cell)
        self.log.modules = [name for name in [*sys.modules] if "." not in name]
        write_scratch(self._log_path, self.log.model_dump_json())


def _line_in_notebook(error: BaseException | None) -> str:
    """The innermost line of the user's own cells on an error's way out."""
    line = ""
    for frame, number in traceback.walk_tb(error.__traceback__ if error else None):
        if frame.f_globals.get("__name__") == "__main__":
            line = linecache.getline(frame.f_code.co_filename, number).strip()
    return line


current: Session | None = None


def begin(folder: str, shell: Any) -> None:
    """Called by a cell that the command puts before the notebook's own."""
    global current  # noqa: PLW0603 - a kernel runs one scenario
    current = session = Session(Path(folder))
    os.environ["WORKBENCH_REPORT"] = "1"
    ambient.workers = session.options.workers
    ambient.scheduler, ambient.checkpoint = session.options.scheduler, session.options.checkpoint
    ambient.listeners.append(session.note_results)
    if unpacked := session.options.unpacked:
        trust.trusts_everything = True
        for file in unpacked.glob(f"{WEIGHTS}/*.bot"):
            load_bot(file)
    if session.options.rules or session.options.settings:
        registry.override_rules(session.change_rules)
    shell.events.register("post_run_cell", session.after_cell)
