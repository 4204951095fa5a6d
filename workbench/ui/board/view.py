"""What a live board shows. Everything here reaches the browser, so it is all one seat's view."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import htpy as h
from markupsafe import Markup

from workbench.engine.drawing.scene import Scene
from workbench.engine.drawing.svg import scene_html
from workbench.engine.errors import BadInput
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.ui.board.playtesting import Playtesting
from workbench.ui.board.session import HUMAN, Session, opponent
from workbench.ui.kit import markup
from workbench.ui.kit.markup import box, button, join, seat_label, words
from workbench.ui.pages.static_html import game_name, outcome_html, position_after

VALUES = "move values"
"""The overlay of a solved game."""
KEYS = "Arrows move between choices, Enter picks, U undoes, H hints, [ and ] step through the game."


@dataclass
class BoardState:
    """What the board shows of a session: whose view, which moment, and any messages."""

    session: Session
    playtest: Playtesting
    overlays: set[str] = field(default_factory=set)
    cursor: int | None = None  # log lines played so far when looking back; None for the present
    seen_as: int | None = None  # None is a spectator, who sees every secret once the game is over
    solution: Any = None  # of a perfect bot that has had a seat
    next_game: Game | None = None
    reviewing: bool = False
    compiling: bool = False
    stamp: str = ""
    caption: str = ""
    hint: str = ""
    notice: str = ""
    error: str = ""
    left_unsaved: str = ""  # the draft of an earlier game, until anything is done in this one

    @property
    def may_choose_view(self) -> bool:
        """Any seat's view may be shown once the game is over, or while only bots play it."""
        match = self.session.match
        return match.game.has_secrets and (
            match.over or not (self.session.humans or self.reviewing)
        )

    @property
    def seat(self) -> int | None:
        return (
            self.seen_as if self.may_choose_view or self.session.match.over else self.session.viewer
        )

    @property
    def lines(self) -> int:
        return len(self.session.match.log(self.seat))

    @property
    def line(self) -> int:
        return self.lines if self.cursor is None else self.cursor

    @property
    def may_move(self) -> bool:
        return self.cursor is None and self.session.awaits_click

    @property
    def may_forecast(self) -> bool:
        """A spectator may not, since the odds from the true position would give secrets away."""
        match = self.session.match
        if match.over:
            return not self.position().over
        return self.session.roll is None and (self.seat is not None or not match.game.has_secrets)

    @property
    def is_solved(self) -> bool:
        return self.solution is not None and self.solution.game == self.session.match.game

    @property
    def shows_values(self) -> bool:
        """Only to someone who may see the player's view, since they follow from it."""
        match = self.position()
        may_know = self.seat == match.player or not match.game.has_secrets
        is_wanted = self.is_solved and VALUES in self.overlays and not match.over
        return is_wanted and may_know and (self.may_move or self.cursor is not None)

    def seek(self, line: int) -> None:
        self.cursor = max(0, line) if line < self.lines else None

    def seek_step(self, step: int) -> None:
        self.seek(sum(position <= step for position, _ in self.session.match._log(self.seat)))

    def position(self) -> Match:
        match = self.session.match
        return match if self.cursor is None else position_after(match, self.seat, self.cursor)

    def position_key(self) -> object:
        return self.session.match, self.seat, self.cursor


def board_html(state: BoardState, forecast: str, files: str, reports: str) -> Markup:
    session = state.session
    parts = [_heading(state), _toolbar(state)]
    if session.roll is not None and session.roll.is_setup:
        parts.append(_banners(state))
    else:
        stage = box("wb-stage", _banners(state), box("wb-status", _status(state)), _scene(state))
        asking = session.match.over and session.humans and not state.reviewing
        verdict = box("", state.playtest.html(session.match) if asking else "")
        # What comes and goes is below the log, so that its slider stays under the mouse.
        news = _notices(state), box("", forecast), verdict, box("", reports)
        side = box("wb-side", box("", files), _history(state), *news, _settings(state))
        parts.append(box("wb-columns", stage, side))
    return join(h.div(".wb-board", data_stamp=state.stamp)[parts])


def _heading(state: BoardState) -> Markup:
    session = state.session
    game = session.match.game
    name = f"{game.title} (blind playtest)" if state.playtest.blind else game_name(game)
    title = words("wb-title", name)
    seats = [] if state.reviewing else [_seat(session, seat) for seat in range(len(session.seats))]
    compiling = "Compiling… play on: bots think less until it is done." * state.compiling
    training = session.activity and f"{session.activity.capitalize()}…"
    return box("wb-row", title, *seats, words("wb-muted", state.caption or training or compiling))


def _seat(session: Session, seat: int) -> Markup:
    game, sitting = session.match.game, session.seats[seat]
    options = {f"{seat} {name}": name for name in (HUMAN, *game.bots, sitting)}
    name = game.seat_names[seat]
    menu = markup.choice(f"Player of {name}", "seat", options, f"{seat} {sitting}")
    return markup.labelled(seat_label(seat, name), menu)


def _toolbar(state: BoardState) -> Markup:
    session, match = state.session, state.session.match
    buttons = []
    if not state.reviewing:
        buttons.append(button("New game", "new"))
    if session.humans:
        can_undo = session.undo_step is not None or session.roll is not None
        buttons.append(button("Undo", "undo", enabled=can_undo, keys="u U Ctrl+z", repeats=True))
        buttons.append(button("Hint", "hint", enabled=state.may_move, keys="h H"))
    elif not state.reviewing and not match.over:
        buttons.append(button("Resume" if session.paused else "Pause", "pause", keys="p P"))
    buttons.append(button("Who wins from here?", "forecast", enabled=state.may_forecast))
    is_looking_back = state.cursor is not None or state.reviewing
    playable = is_looking_back and not state.position().over
    buttons.append(button("Play on from here", "branch", enabled=playable))
    for name, label in match.game.overlays.items():
        buttons.append(button(label, "overlay", name, pressed=name in state.overlays))
    if state.is_solved:
        buttons.append(button("Move values", "overlay", VALUES, pressed=VALUES in state.overlays))
    if state.may_choose_view:
        nobody, sees = ("All secrets", "saw") if match.over else ("As an onlooker", "sees")
        names = match.game.seat_names
        views = {str(seat): f"As {name} {sees} it" for seat, name in enumerate(names)}
        chosen = "" if state.seen_as is None else str(state.seen_as)
        buttons.append(markup.choice("View", "seen_as", {"": nobody} | views, chosen))
    if state.left_unsaved:
        buttons.append(button("Carry on with your unsaved game", "file draft", state.left_unsaved))
    return box("wb-row", *buttons)


def _banners(state: BoardState) -> Markup:
    session = state.session
    parts = []
    if session.roll is not None:
        so_far = f" (so far: {', '.join(map(str, session.roll.rolls))})" * bool(session.roll.rolls)
        entry = markup.field("text", None, "Roll", inputmode="numeric", data_autofocus="")
        ask = f"Roll a d{session.roll.sides} and type what it shows{so_far}."
        parts.append(box("wb-notice", ask, markup.form("roll", entry, "Enter")))
    if session.curtain and session.match.player is not None:
        name = session.match.game.seat_names[session.match.player]
        lift = button(f"I am {name}: show my view", "lift", keys="v V", tip="Key: V")
        whom = seat_label(session.match.player, name)
        parts.append(box("wb-curtain", "Pass the screen to ", whom, ". Others, look away. ", lift))
    return box("wb-banners", *parts)


def _status(state: BoardState) -> str:
    match, session = state.position(), state.session
    if match.player is None:
        return outcome_html(match)
    if state.cursor is not None:
        return f"Looking back: {state.cursor} of {state.lines}"
    waiting = match.player in session.humans or session.paused or session.roll or session.error
    name = match.game.seat_names[match.player]
    return seat_label(match.player, f"{name} to play" if waiting else f"{name} is thinking…")


def _scene(state: BoardState) -> Markup:
    match = state.position()
    reveal = state.session.match.over and state.seen_as is None
    scene = match.scene(state.seat, overlays=state.overlays - {VALUES}, reveal=reveal)
    if state.may_move:
        _offer_missing_moves(scene, match)
    if state.shows_values:
        with suppress(BadInput):  # a match that did not begin at its deal
            state.solution._draw_values(scene, match)
    return scene_html(scene, live=state.may_move)


def _offer_missing_moves(scene: Scene, match: Match) -> None:
    """A move that a variant adds is playable before any scene draws it."""
    drawn = scene.moves()
    for move in match.moves():
        if move not in drawn:
            scene.button(move, move=move)


def _notices(state: BoardState) -> Markup:
    parts = [
        words("wb-error", state.error or state.session.error),
        words("wb-notice", state.notice),
    ]
    if state.hint:
        follow = h.button(type="button", data_move=state.hint)[state.hint]
        parts.append(
            box(
                "wb-notice wb-hint",
                f"The {opponent(state.session.match.game)} bot would play ",
                follow,
            )
        )
    if state.next_game is not None:
        text = "The rules have changed. This game goes on under the old ones. "
        parts.append(box("wb-notice", text, button("Start with the new rules", "new")))
    return box("", *parts)


def _history(state: BoardState) -> Markup:
    log, now = state.session.match.log(state.seat), state.line
    seek = {"type": "button", "tabindex": "-1", "data-action": "seek"}
    entries = [
        h.button(seek, class_=n == now and "wb-now", data_value=n)[seat_label(line.seat, line.text)]
        for n, line in enumerate(log, start=1)
    ]
    scrubber = box(
        "wb-row",
        button("|◀", "seek", 0, keys="Home", tip="To the start"),
        button("◀", "step", -1, keys="[ ArrowLeft", tip="Back", repeats=True),
        markup.field("range", "seek", "Position in the game", min=0, max=len(log), value=now),
        button("▶", "step", 1, keys="] ArrowRight", tip="Forward", repeats=True),
        button("▶|", "seek", len(log), keys="End", tip="To the latest move"),
    )
    return box("", words("wb-heading", "Moves"), scrubber, box("wb-log", *entries))


def _settings(state: BoardState) -> Markup:
    match = state.session.match
    # The seed decides the deal, so it is a secret too.
    seed = f"Seed {match.seed}, game {match.index}." if match.over else ""
    return markup.folded(
        "Real dice and keys",
        box("wb-row", markup.checkbox("Type in real dice", "dice", state.session.real_dice)),
        words("wb-muted", f"{KEYS} {seed}"),
    )
