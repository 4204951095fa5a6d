"""One table: its seats, its match and its bots. A change is saved before anyone is shown it."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from workbench.bots.lineup import lineup
from workbench.engine.errors import BadInput, unknown
from workbench.engine.game import Game
from workbench.engine.match import Match
from workbench.engine.storage.validation import validated
from workbench.study.classroom import playtest_file
from workbench.study.classroom.playtest_file import HUMAN, Remarks, Review
from workbench.table import playing
from workbench.table.apart import apart, begin
from workbench.table.records import Deal, Kept, Seat, TableRecord, checked_name
from workbench.table.screens import Audience
from workbench.table.shelf import Shelf
from workbench.table.store import Step, Store
from workbench.ui.board import session
from workbench.ui.board.pace import Pace
from workbench.ui.kit.markup import error_text

BOT_PATIENCE = 20
STALE = "The game has moved on since your page showed that."
BROKEN = "The game's rules failed on that move. The host's page says why."
NOT_YOURS = "This link no longer has a seat."


class Table:
    """Methods that are not `async` are for use within `changing()`."""

    game: Game
    next_game: Game

    def __init__(
        self,
        record: TableRecord,
        store: Store,
        shelf: Shelf,
        playtests: Path,
        on_change: Callable[[], None],
    ) -> None:
        self.record, self._store, self._shelf, self._on_change = record, store, shelf, on_change
        self.playtests = playtests
        self._folders = [*[Path(record.playtests)] * bool(record.playtests), playtests]
        self.audience = Audience()
        self.match: Match | None = None
        self.reviews: dict[int, Review] = {}
        self.is_ready = self.is_closed = False
        self.problem = ""
        """Why the game cannot go on. It may quote a secret, so it is for the host alone."""
        self._moves_kept: int | None = None
        self._bots: dict[int, tuple[object, asyncio.Task[None]]] = {}
        self._pace = Pace()

    async def load(self) -> None:
        """Take the game up from the store."""
        async with self.audience.lock:
            if not self.is_ready:
                steps = self._store.moves(self.record)
                try:
                    await apart(partial(self._load, steps), 1 + len(steps) / 500)
                    self.is_ready, self.problem = True, ""
                except Exception as error:  # noqa: BLE001 - a designer's rule may raise anything
                    self.problem = error_text(error)
                await self._settle()

    def _load(self, steps: Sequence[Step]) -> None:
        record = self.record
        self.game = self._shelf.take(record.variants[0])
        self.next_game = self._rules_of_rematch()
        self.match = playing.dealt(self.game, record.deal, steps) if record.deal else None
        if record.kept:
            self.reviews = playtest_file.reviews_in(self.playtests / record.kept.file)

    def _rules_of_rematch(self) -> Game:
        variants = self.record.variants
        return self._shelf.take(self.record.changed or variants[1 % len(variants)])

    @asynccontextmanager
    async def changing(self) -> AsyncIterator[None]:
        """Whatever is done within is saved and shown; or, if it raises, is not done at all."""
        async with self.audience.lock:
            self._check_open()
            before, self._moves_kept = dict(vars(self)), None
            self.record = self.record.model_copy(deep=True)
            try:
                yield
                self._store.save(self.record, self._moves_kept)
            except BaseException:
                vars(self).update(before)
                raise
            await self._settle()

    def _check_open(self) -> None:
        if self.is_closed or not self.is_ready:
            raise BadInput("This table is not open.")

    async def _settle(self) -> None:
        if self.is_closed:
            return
        match, record = self.match, self.record
        if match and match.over and record.deal and record.deal.id != getattr(record.kept, "id", 0):
            await self._keep_playtest(match, record.deal)
        self._wake_bots()
        await self.audience.show()
        self._on_change()

    async def close(self) -> None:
        async with self.audience.lock:
            self._store.remove(self.record)
            self.is_closed = True
            self._wake_bots()
            await self.audience.show()

    def seat_with(self, key: str) -> int | None:
        return next((n for n, seat in enumerate(self.record.seats) if seat.key == key), None)

    def _own_seat(self, key: str) -> int:
        if (seat := self.seat_with(key)) is None:
            raise BadInput(NOT_YOURS)
        return seat

    @property
    def waiting(self) -> tuple[int, ...]:
        return self.match.waiting if self.match else ()

    def stamp(self, seat: int) -> str:
        """Stands for one question to one seat. It counts no other seat's moves."""
        made = self.match.movers.count(seat) if self.match else 0
        return f"{self.record.epoch}.{made}.{seat in self.waiting:d}"

    # Seats

    @property
    def free_seats(self) -> list[int]:
        """Those that the table's link gives. Once the game is dealt, a seat holds secrets."""
        seats = () if self.record.deal else self.record.seats
        return [n for n, seat in enumerate(seats) if seat.is_free]

    async def join(self, name: object, key: str | None = None) -> str:
        """Take a free seat, or with `key` the one that the host has handed over. Gives its key."""
        async with self.changing():
            seats = self.record.seats
            if key is None and not self.free_seats:
                raise BadInput("Every seat is taken, but you may watch.")
            seat = seats[self.free_seats[0] if key is None else self._own_seat(key)]
            if not seat.is_free:
                raise BadInput("This seat already has its player.")
            seat.name = checked_name(name, [each.name for each in seats])
            if not (self.record.deal or self.free_seats):
                await self.deal()
        return seat.key

    def hand_over(self, seat: int, bot: str) -> None:
        """To a bot, or with none to whoever is given the new link. The old link stops working."""
        if bot and bot not in (*self.game.bots, self.bot):
            raise unknown("bot", bot, self.game.bots)
        self.record.seats[seat], self.problem = Seat(bot=bot), ""
        if self.record.deal and self.match and self.match.movers:
            self.record.deal.helped = True

    @property
    def bot(self) -> str:
        return self.record.bot or session.opponent(self.game)

    # Games

    async def deal(self) -> None:
        """Begin, with bots in the empty seats."""
        record, game = self.record, self.game
        lineup(game, self.bot)
        record.seats = [Seat(bot=self.bot) if seat.is_free else seat for seat in record.seats]
        people = [seat.name for seat in record.seats]
        spare = (name for name in game.seat_names if name not in people)
        names = [
            name or (next(spare) if own in people else own)
            for name, own in zip(people, game.seat_names, strict=True)
        ]
        if len(set(names)) < len(names):  # someone is called as another seat is
            names = [name or f"Bot {n + 1}" for n, name in enumerate(people)]
        deal = record.deal = Deal(names=names)
        self._go_to(await apart(lambda: playing.dealt(game, deal)))

    def _go_to(self, match: Match | None) -> None:
        self.match, self.problem, self.audience.fault = match, "", ""
        self._moves_kept = len(match.movers) if match else 0
        self.record.epoch += 1

    async def change_rules(self, change: Callable[[Game], Game]) -> None:
        """Of the rematch; or at once, while people are still joining."""
        record = self.record
        game = await apart(partial(change, self.next_game if record.deal else self.game))
        if (people := sum(bool(seat.name) for seat in record.seats)) > game.seats:
            raise BadInput(f"That leaves {game.seats} seats for {people} people. Free one first.")
        self.next_game, record.changed = game, await apart(lambda: self._shelf.keep(game))
        if not record.deal:
            await self._take_next_rules()

    async def _take_next_rules(self) -> None:
        record, self.game = self.record, self.next_game
        first, *others = record.variants
        record.variants = [record.changed] if record.changed else [*others, first]
        record.changed, self.next_game = None, self.game
        if others:
            self.next_game = await apart(self._rules_of_rematch)
        seats = record.seats + [Seat() for _ in range(self.game.seats - len(record.seats))]
        while len(seats) > self.game.seats:
            seats.remove(min(reversed(seats), key=lambda seat: bool(seat.name)))
        record.seats = seats

    async def rematch(self) -> None:
        """With the same people. If the new rules have more seats, others may join first."""
        before = self.game.seats
        await self._take_next_rules()
        if self.game.seats > before:
            self.record.deal = None
            self._go_to(None)
        else:
            await self.deal()

    async def play(self, key: str, move: object, stamp: object) -> None:
        async with self.audience.lock:
            self._check_open()
            seat, match = self._own_seat(key), self.match
            if match is None or stamp != self.stamp(seat) or seat not in self.waiting:
                raise BadInput(STALE)
            if not await self._commit(match, seat, [move]):
                raise BadInput(BROKEN if self.problem else "That is not one of your moves now.")

    async def _commit(self, match: Match, seat: int, moves: Sequence[object]) -> bool:
        def attempt() -> tuple[Match, list[Step]] | None:
            is_legal = moves[0] in match.moves(seat)
            return playing.played(match, seat, [*map(str, moves)]) if is_legal else None

        try:
            if (made := await apart(attempt)) is None:
                return False
            self._store.add_moves(self.record, len(match.movers), made[1])
            self.match, self.problem = made[0], ""
        except Exception as error:  # noqa: BLE001 - a designer's rule may raise anything
            self.problem = error_text(error)
        await self._settle()
        return self.match is not match

    def undo_step(self, seat: int) -> int | None:
        """Where that seat's last move began. A finished game has shown its secrets."""
        movers = self.match.movers if self.match and not self.match.over else []
        return len(movers) - 1 - movers[::-1].index(seat) if seat in movers else None

    def undo(self, seat: int) -> None:
        step, deal = self.undo_step(seat), self.record.deal
        if step is None or not (deal and self.match):
            raise BadInput("There is no move to take back.")
        deal.helped, deal.undo_for = True, None
        self._go_to(self.match.at(step))

    # Bots

    def _wake_bots(self) -> None:
        seats, is_halted = self.record.seats, self.is_closed or self.problem
        waited = () if is_halted else self.waiting
        wanted = {n: (seats[n].key, self.stamp(n)) for n in waited if seats[n].bot}
        for seat, (question, task) in list(self._bots.items()):
            if wanted.get(seat) != question:
                del self._bots[seat]
                task.cancel()
        for seat in sorted(wanted.keys() - self._bots.keys()):
            self._bots[seat] = wanted[seat], begin(self._play_bot(seat, seats[seat].bot))

    async def _play_bot(self, seat: int, bot: str) -> None:
        assert self.match
        think, game = partial(playing.bots_moves, self.match, seat, bot), self.match.game
        timed = partial(
            self._pace.timed, think, session.BEAT_SECONDS, game, [bot] * game.has_secrets
        )
        moves, pause, problem = list[str](), 0.0, ""
        try:
            moves, pause = await apart(timed, BOT_PATIENCE)
        except Exception as error:  # noqa: BLE001 - a designer's bot may raise anything
            problem = error_text(error)
        await asyncio.sleep(pause)
        async with self.audience.lock:
            del self._bots[seat]
            if problem or not await self._commit(self.match, seat, moves):
                self.problem = problem or self.problem
                await self._settle()

    # Playtests

    async def _keep_playtest(self, match: Match, deal: Deal) -> None:
        record = self.record
        people = {n: seat for n, seat in enumerate(record.seats) if seat.name}
        if not people:
            return
        reviews = {n: Review(seat=n, player=seat.name) for n, seat in people.items()}
        remarks = Remarks(
            id=deal.id,
            seats=[seat.bot or HUMAN for seat in record.seats],
            blind=record.blind,
            helped=deal.helped,
            reviews=list(reviews.values()),
        )

        def write() -> Path:
            plain = playing.without_names(match, self.game)
            written = [playtest_file.write(folder, plain, remarks) for folder in self._folders]
            return written[0]

        try:
            seats = {seat.key: n for n, seat in people.items()}
            kept = Kept(id=deal.id, file=(await apart(write)).name, seats=seats)
            self._store.save(record.model_copy(update={"kept": kept}))
            record.kept, self.reviews = kept, reviews
        except Exception as error:  # noqa: BLE001 - the game stands, and the next change tries again
            self.problem = f"The playtest is not kept. {error_text(error)}"

    def review_by(self, key: str) -> Review | None:
        kept = self.record.kept
        return self.reviews.get(kept.seats.get(key, -1)) if kept else None

    async def review(self, key: str, **said: object) -> None:
        async with self.changing():
            if not ((old := self.review_by(key)) and (kept := self.record.kept)):
                raise BadInput("A game is rated by its players, once it is over.")
            new = validated(Review, old.model_dump() | said, "Your playtest")
            for folder in self._folders:
                await apart(partial(playtest_file.add_review, folder / kept.file, new))
            self.reviews = self.reviews | {new.seat: new}
