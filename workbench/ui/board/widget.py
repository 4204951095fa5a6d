"""`wb.play`: a live board for any game."""

from __future__ import annotations

import contextlib
import re
import secrets
import threading
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from markupsafe import Markup

from workbench.bots import compiling
from workbench.bots.backends import CHOOSE
from workbench.bots.learning.training import as_shipped
from workbench.bots.lineup import Player, seated_bots
from workbench.bots.own import ADDED, MARK, Recalling, function_named
from workbench.engine.definition import Report
from workbench.engine.errors import LARGEST_SEED, BadInput, WorkbenchError, unknown, whole_number
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.engine.storage.files import PathLike, never, save
from workbench.study.simulate import require_game
from workbench.ui.board.files import game_documents
from workbench.ui.board.forecast import Forecast
from workbench.ui.board.playtesting import Playtesting
from workbench.ui.board.session import HUMAN, Session, fits, move_of, opponent, seating
from workbench.ui.board.view import VALUES, BoardState, board_html
from workbench.ui.kit.file_bar import FileBar
from workbench.ui.kit.file_forms import SaveForm, packed
from workbench.ui.kit.markup import box, button, error_text, join, words
from workbench.ui.kit.surface import Download, Reply, Surface
from workbench.ui.pages.static_html import in_report, match_html

_HELP = ("hint", "forecast", "undo", "branch")


def play(
    game: Game | Match,
    seats: Player | Sequence[Player] | None = None,
    seed: int | None = None,
    *,
    real_dice: bool = False,
    overlays: Sequence[str] = (),
    playtests: PathLike | None = None,
) -> Board:
    """A board to play on by clicking.

    Args:
        game: The rules to play, or a match to carry on. The board plays on a copy.
        seats: "human" or a bot for each seat. By default you have the first, against
            "expert" if the game comes trained, or else "search".
        seed: Fixes the dice and the bots' choices. By default every board differs.
        real_dice: Whether to ask for each roll, so that you can throw dice on the table.
        overlays: The game's overlays to begin with, such as "suspicion".
        playtests: A folder. After each game, the board asks for a rating and keeps it there.
    """
    if isinstance(game, Match):
        if seed is not None:
            raise BadInput("A match already has its seed. Pass the game to start afresh.")
        match = game.copy()
    else:
        seed = secrets.randbelow(10**9) if seed is None else seed
        match = Match(require_game(game), whole_number("seed", seed, 0, LARGEST_SEED))
    overlays = [overlays] if isinstance(overlays, str) else overlays
    for name in overlays:
        if name not in match.game.overlays:
            raise unknown("overlay", name, list(match.game.overlays))
    playtest = Playtesting(None if playtests is None else str(playtests))
    board = Board(match, seating(match.game, seats), overlays, playtest)
    board._open(real_dice=real_dice, deal=not isinstance(game, Match))
    return board


def replay_board(match: Match, caption: str = "") -> Board:
    """A board on which nobody moves until asked, for stepping through a match."""
    board = Board(match.copy(), [opponent(match.game)] * match.game.seats)
    board._review(match, caption)
    return board


class Board:
    """What `wb.play` returns. `match` is the game on it."""

    def __init__(
        self,
        match: Match,
        seats: list[str],
        overlays: Sequence[str] = (),
        playtest: Playtesting | None = None,
    ) -> None:
        self._session = Session(match, seats, self._moved)
        self._state = BoardState(self._session, playtest or Playtesting(), set(overlays))
        for name in (name for name in seats if MARK in name):
            bot = function_named(re.split(ADDED, name)[0])
            if isinstance(bot, Recalling) and (solution := getattr(bot, "solution", None)):
                self._state.solution = solution
                self._state.overlays.add(VALUES)
        self._forecast: Forecast | None = None
        self.sequel: tuple[str, Callable[[Match], Reply]] | None = None
        """A button for the end of the game: its label, and what to do with the match."""
        self._variants = [*self._state.playtest.blind] or [match.game]
        is_blind = bool(self._state.playtest.blind)
        self._documents = game_documents(match, lambda: self._variants, is_blind=is_blind)
        self._files = FileBar(self._documents, with_undo=False)
        self._holds_work = self._follows_rules = False
        self._reports: list[tuple[Report, SaveForm]] = []
        for number, label in enumerate(match.game.reports):
            report = match.game.tool("reports", label)
            write = partial(self._report, report)
            form = SaveForm(f"report {number}", label, report.file, write, report.suffixes)
            self._reports.append((report, form))
        self.widget = Surface(self._receive).add_class("wb-screen")

    @property
    def match(self) -> Match:
        """A copy of the game so far, secrets and all."""
        return self._session.match.copy()

    def close(self) -> None:
        """Stop the bots and remove the board."""
        with self._session.lock:
            self._session.stop()
            self._forget_position()
            self.widget.close()

    def __repr__(self) -> str:
        return f"<A board of {self._session.match.game.title}: it shows in a running notebook>"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        if in_report():
            return {"text/html": match_html(self._session.match)}
        data, metadata = self.widget._repr_mimebundle_(**options) or ({}, {})
        return data | {"text/plain": repr(self)}, metadata

    def _open(self, *, real_dice: bool, deal: bool) -> None:
        session, match = self._session, self._session.match
        with session.lock:
            session.real_dice, session.paused = real_dice, in_report()
            if deal:
                session.deal(match.game, match.seed, match.index)
            else:
                session.resume()
            self._state.left_unsaved = self._documents.left_unsaved()
            self._compile()
            self._moved()

    def _resume(self) -> None:
        """Go on with the game that this page was left on. New rules wait for the next game."""
        with self._session.lock:
            rules = self._session.match.game
            self._state.left_unsaved, before = "", self._documents.current
            self._files.resume()
            if self._documents.current is not before:
                self._take_document()
                notes = self._documents.notes
                if "playtest" in notes:
                    self._state.playtest.restore(notes["playtest"])
                if "seats" in notes:
                    self._seat(notes["seats"].split("\n"), self._session.match.game)
                    self._session.resume()
                if not self._state.playtest.blind and rules != self._session.match.game:
                    self._state.next_game = rules
            self._moved()

    def _take_document(self) -> None:
        """Put the game that was just opened on the table."""
        state, session, match = self._state, self._session, self._documents.content
        state.playtest.begin_again()
        rules = state.next_game or session.match.game
        state.next_game = rules if self._follows_rules and rules != match.game else None
        state.cursor = state.seen_as = None
        state.caption, self._holds_work = "", True
        self._seat(session.seats, match.game)
        session.go_to(match)
        self._compile()

    def _seat(self, players: Sequence[str], game: Game) -> None:
        known = [name if fits(game, name) else opponent(game) for name in players]
        self._session.seats = (known + [opponent(game)] * game.seats)[: game.seats]

    def _leave_document(self) -> None:
        """Before another game takes the table. The last one stays a draft, if it is unsaved."""
        if self._holds_work:
            self._documents.new(
                self._session.match, f"{self._session.match.game.base_name}-game.json"
            )
        self._holds_work = False

    def _keep_document(self) -> None:
        documents, session = self._documents, self._session
        if not self._holds_work:
            documents.begin_at(session.match)
            return
        documents.edit(session.match)
        documents.note("playtest", self._state.playtest.to_text())
        # A bot of the user's own does not outlive its kernel.
        usual = opponent(session.match.game)
        documents.note("seats", "\n".join(usual if MARK in s else s for s in session.seats))

    def _review(self, match: Match, caption: str) -> None:
        with self._session.lock:
            self._leave_document()
            self._variants = [match.game]
            self._session.paused = self._state.reviewing = True
            self._session.seats = [opponent(match.game)] * match.game.seats
            self._session.go_to(match.copy())
            self._state.caption, self._state.cursor, self._state.seen_as = caption, None, None
            self._moved()

    def _look_back(self, step: int) -> None:
        with self._session.lock:
            self._state.seek_step(step)
            self._forget_position()
            self._draw()

    def offer(self, game: Game) -> None:
        """Switch to new rules, unless that would throw away a game under way."""
        session = self._session
        with session.lock:
            changed = game != session.match.game
            self._state.next_game = game if changed else None
            self._variants, self._follows_rules = [game, session.match.game], True
            if changed and not self._holds_work:
                self._on_new(None)
                self._forget_position()
            self._draw()

    def _compile(self) -> None:
        """Bots think less until the rules are compiled, so begin on that in the background."""
        game = self._session.match.game
        bots = seated_bots(game, as_shipped(game, opponent(game)))
        self._state.compiling = not in_report() and not compiling.is_ready(game, bots, CHOOSE)

        def compile_rules() -> None:
            with contextlib.suppress(WorkbenchError):  # the move that breaks a rule will say so
                compiling.obstacle(game, bots, CHOOSE)
            with self._session.lock:
                if self._session.match.game is game:
                    self._state.compiling = False
                    self._draw()

        if self._state.compiling:
            threading.Thread(target=compile_rules, daemon=True).start()

    def _receive(self, action: str, value: Any, stamp: str | None) -> Reply:
        with self._session.lock:
            if action == "move" and stamp != self._state.stamp:
                return None  # a second click on a picture that has since changed
            before = self._state.position_key()
            self._state.playtest.helped |= action == "move" and self._state.shows_values
            self._state.notice = self._state.error = self._state.left_unsaved = ""
            try:
                return self._act(action, value)
            finally:
                self._state.playtest.helped |= action in _HELP and not self._session.match.over
                if self._state.position_key() != before:
                    self._forget_position()
                self._draw()

    def _act(self, action: str, value: Any) -> Reply:
        for _, form in self._reports:
            if form.takes(action):
                return form.receive(action, value)
        if not self._files.takes(action):
            reply: Reply = getattr(self, f"_on_{action}")(value)
            return reply
        if self._state.playtest.blind and action != "file draft":
            raise BadInput("A file would say which rules these are.")
        before = self._documents.current
        reply = self._files.receive(action, value)
        if self._documents.current is not before:
            self._take_document()
        self._holds_work |= self._documents.current.file is not None
        return reply

    def _moved(self) -> None:
        if self._state.cursor is None:
            self._forget_position()
        self._draw()

    def _forget_position(self) -> None:
        # Random, because a count would tell how many secret moves were made.
        self._state.stamp = secrets.token_hex(4)
        self._state.hint = ""
        if self._forecast is not None:
            self._forecast.cancel()
        self._forecast = None

    def _draw(self) -> None:
        with self._session.lock:
            self._keep_document()
            try:
                files = "" if self._state.playtest.blind else self._files.html()
                forecast = self._forecast.html if self._forecast else ""
                html = board_html(self._state, forecast, files, self._reports_html())
            except Exception as error:  # noqa: BLE001 - and so may a designer's scene
                html = words("wb-error", f"The board cannot be drawn. {error_text(error)}")
            self.widget.html = html

    def _reports_html(self) -> Markup:
        is_over = self._session.match.over
        forms = [form.html() for each, form in self._reports if is_over or each.at_any_point]
        if self.sequel and is_over:
            forms.insert(0, box("wb-row", button(self.sequel[0], "sequel")))
        return join(forms)

    def _on_move(self, move: str) -> None:
        if self._state.cursor is None:
            try:
                self._session.play(move)
            except WorkbenchError as error:  # a fault in the rules stays in view, to be read
                self._state.error = error_text(error)
            else:
                self._holds_work = True

    def _on_roll(self, text: str) -> None:
        self._session.type_roll(text)

    def _on_dice(self, real: bool) -> None:
        self._session.use_real_dice(bool(real))

    def _on_lift(self, _: None) -> None:
        self._session.lift_curtain()

    def _on_undo(self, _: None) -> None:
        self._state.cursor = None
        self._session.undo()

    def _on_new(self, _: None) -> None:
        state, session, old = self._state, self._session, self._session.match
        game = state.next_game or state.playtest.next_game(old.game)
        state.playtest.begin_again()
        self._leave_document()
        self._seat(session.seats, game)
        state.next_game = state.cursor = state.seen_as = None
        session.paused = False
        session.deal(game, old.seed, old.index + 1)
        self._compile()

    def _on_seat(self, choice: str) -> None:
        seat, _, name = choice.partition(" ")
        seats = list(self._session.seats)
        seats[int(seat)] = name
        self._state.playtest.helped |= self._session.undo_step is not None
        self._session.seats = seating(self._session.match.game, seats)
        self._state.cursor = None
        self._session.resume()

    def _on_pause(self, _: None) -> None:
        self._session.paused = not self._session.paused
        self._session.resume()

    def _on_overlay(self, name: str) -> None:
        self._state.overlays ^= {name}

    def _on_seen_as(self, seat: str) -> None:
        state = self._state
        step = len(state.position().history)
        state.seen_as = int(seat) if seat and state.may_choose_view else None
        if state.cursor is not None:  # each seat's log has its own length, so keep the moment
            state.seek_step(step)

    def _on_seek(self, line: str) -> None:
        self._state.seek(int(line))

    def _on_step(self, by: str) -> None:
        self._state.seek(self._state.line + int(by))

    def _on_branch(self, _: None) -> None:
        state, session = self._state, self._session
        match = state.position()
        if not session.humans and match.player is not None:
            session.seats[match.player] = HUMAN
        state.cursor = state.seen_as = None
        state.reviewing = session.paused = False
        state.caption = ""
        session.go_to(match)
        self._compile()

    def _on_hint(self, _: None) -> None:
        state, match = self._state, self._session.match
        stamp = state.stamp

        def think() -> None:
            try:
                hint, problem = move_of(match, opponent(match.game)), ""
            except Exception as error:  # noqa: BLE001 - a designer's rule may raise anything
                hint, problem = "", error_text(error)
            with self._session.lock:
                if state.stamp == stamp:
                    state.hint, state.error, state.notice = hint, problem, ""
                    self._draw()

        if state.may_move:
            state.notice = "Thinking of a hint…"
            threading.Thread(target=think, daemon=True).start()

    def _on_forecast(self, _: None) -> None:
        if self._forecast is None and self._state.may_forecast:
            match = self._state.position()
            seen_by = self._state.seat if match.game.has_secrets else None
            self._forecast = Forecast(match, seen_by, self._draw)

    def _on_rating(self, rating: str) -> None:
        self._state.playtest.rating = int(rating)

    def _on_player(self, name: str) -> None:
        self._state.playtest.player = name

    def _on_folder(self, name: str) -> None:
        self._state.playtest.typed_folder = name

    def _on_comment(self, comment: str) -> None:
        self._state.playtest.comment = comment

    def _on_keep(self, comment: str) -> None:
        self._on_comment(comment)
        self._state.playtest.keep(self._session.match, self._session.seats)

    def _on_playtest(self, _: None) -> Download:
        return packed([Path(self._state.playtest.kept_in)])

    def _on_sequel(self, _: None) -> Reply:
        return self.sequel[1](self.match) if self.sequel else None

    def _report(self, report: Report, path: Path, overwrite: bool) -> None:
        made = report.make(self._session.match.copy(), self._state.seat)
        if isinstance(made, str):
            save(path, made, never, overwrite)
        else:
            made.save(path, overwrite=overwrite)
