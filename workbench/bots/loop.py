"""Playing whole games between bots. The same source runs interpreted and compiled."""

from typing import Any

from workbench.bots.context import UNFINISHED, BotKind, Context, Outcome, Request, Seat
from workbench.bots.orders import count_move, follow, obey
from workbench.engine.errors import Misplay
from workbench.engine.state.base import MAX_SEATS, NO_SUCH_WINNER
from workbench.engine.state.dice import PLAY_STREAM, SETUP_STREAM, decision_key, game_key
from workbench.engine.state.moves import Move
from workbench.engine.state.primitives import fill, scramble
from workbench.engine.variants.entries import position_of, without_kinds
from workbench.engine.variants.logic import MOST_KINDS

NEVER_ENDS = (
    "The game did not end within its `max_moves`. See that it can end, or give it a turn limit."
)
NO_SUCH_SEAT = "s.player is not one of the game's seats."
NO_SUCH_KIND = "A move has a kind that is not one of the game's `kinds`."
NO_SUCH_ENDING = "s.ending is not one of the game's `endings`."


def play_request(ctx: Context, request: Request) -> int:
    for slot in range(request.count):
        take_turns(ctx, request.first + slot)
        if not play_game(ctx, game_key(request.seed, request.first + slot), request.metrics[slot]):
            break
        write_outcome(ctx, request.outcomes[slot])
        request.finished = slot + 1
    return 0


def take_turns(ctx: Context, index: int) -> None:
    """A learned bot's trainings play one game each, in turn."""
    ctx.index = index
    for at in range(ctx.seat_count):
        seat = ctx.seats[at]
        if seat.network.versions:
            seat.first_row = index % seat.network.versions * seat.network.rows_each


def play_game(ctx: Context, key: int, metrics: Any) -> bool:
    """Play one game. Give False if it was stopped before its end."""
    s = ctx.state
    begin(ctx, key)
    for made in range(ctx.max_moves + 1):
        if s.over:
            return True
        if made == ctx.max_moves:
            break
        if made >= ctx.retraced:
            position = choose(ctx)
            if ctx.stop.is_set:
                return False
            if ctx.is_watched:
                position = ctx.watch(ctx, ctx.watcher, position)
            ctx.history.append(ctx.moves[position])
        else:
            list_moves(ctx)
            position_of(ctx.history[made], ctx.moves)
            ctx.seats[s.player].decisions += 1
        if ctx.seats[s.player].has_orders:
            count_move(ctx.seats[s.player].orders, ctx.history[made])
        if ctx.keeps_diary:
            note_move(ctx, ctx.history[made])
        if ctx.dice_by_move:
            made_by_kind, kind = ctx.seats[s.player].made, ctx.history[made].kind
            ctx.dice._restart(move_key(ctx.dice_key, s.player, kind, made_by_kind))
        ctx.apply(s, ctx.rules, ctx.history[made], ctx.dice)
        ctx.observe(s, ctx.rules, ctx.history[made], metrics)
    if not ctx.may_stall:
        raise Misplay(NEVER_ENDS)
    return True


def move_key(key: int, seat: int, kind: int, made_by_kind: list[int]) -> int:
    """Count a seat's move, and give a stream of dice for it alone."""
    slot = min(kind, MOST_KINDS)
    made_by_kind[slot] += 1
    return scramble(scramble(scramble(scramble(key, PLAY_STREAM), seat), slot), made_by_kind[slot])


def note_move(ctx: Context, move: Move) -> None:
    s = ctx.state
    for number in (ctx.index, s.player, s.length, move.kind, move.a, move.b, move.c):
        ctx.diary[0] += 1
        ctx.diary[ctx.diary[0]] = number


def begin(ctx: Context, key: int) -> None:
    ctx.key, ctx.choices = key, 0
    luck = key if ctx.dice_key < 0 else ctx.dice_key
    if not ctx.retraced:
        ctx.history.clear()
    ctx.dice._restart(scramble(luck, SETUP_STREAM))
    if not ctx.from_position:
        ctx.setup(ctx.state, ctx.rules, ctx.dice)
    else:
        ctx.copy(ctx.state, ctx.position)
        if ctx.seen_by >= 0 and not ctx.state.over:
            ctx.conceal(ctx.state, ctx.rules, ctx.seen_by)
            ctx.imagine(ctx.state, ctx.rules, ctx.seen_by, ctx.dice)
    ctx.dice._restart(scramble(luck, PLAY_STREAM))
    for seat in range(ctx.seat_count):
        ctx.seats[seat].decisions, ctx.seats[seat].is_fresh = 0, True
        ctx.forget(ctx.seats[seat].memory)
        if ctx.dice_by_move:
            fill(ctx.seats[seat].made, 0)
        if ctx.seats[seat].has_orders:
            fill(ctx.seats[seat].orders.made, 0)
        first = ((ctx.index - ctx.first_gifted) * ctx.seat_count + seat) * ctx.gifts_each
        for slot in range(first, first + ctx.gifts_each):
            if ctx.gifts[slot] >= 0:
                ctx.grant(ctx.state, ctx.rules, seat, ctx.gifts[slot])


def list_moves(ctx: Context) -> None:
    if not 0 <= ctx.state.player < ctx.seat_count:
        raise Misplay(NO_SUCH_SEAT)
    ctx.legal_moves(ctx.state, ctx.rules, ctx.moves)
    ctx.choices += len(ctx.moves)


def choose(ctx: Context) -> int:
    """Fill `ctx.moves`, and give the position of the one that the player's bot picks."""
    list_moves(ctx)
    player = ctx.state.player
    seat = ctx.seats[player]
    if seat.banned:
        without_kinds(ctx.moves, seat.banned)
    if seat.has_orders:
        obey(seat.orders, ctx.moves)
    ctx.bot_dice._restart(decision_key(ctx.key, player, seat.decisions))
    seat.decisions += 1
    position = own_choice(ctx, seat, player)
    return follow(seat.orders, ctx.moves, position, seat.is_losing) if seat.has_orders else position


def own_choice(ctx: Context, seat: Seat, player: int) -> int:
    if len(ctx.moves) == 1 or seat.kind == BotKind.RANDOM:
        return ctx.bot_dice.below(len(ctx.moves))
    ctx.copy(ctx.view, ctx.state)
    if ctx.has_secrets:
        ctx.conceal(ctx.view, ctx.rules, player)
    if seat.kind == BotKind.THINKING:
        return seat.think(ctx)
    return seat.script(ctx.view, ctx.rules, ctx.moves, ctx.bot_dice, seat.memory)


def choose_once(ctx: Context, request: Request) -> int:
    take_turns(ctx, request.first)
    return choose(ctx)


def write_outcome(ctx: Context, outcome: Outcome) -> None:
    s = ctx.state
    if s.over and not 0 <= s.ending < ctx.ending_count:
        raise Misplay(NO_SUCH_ENDING)
    for seat in range(MAX_SEATS):
        if s.winners[seat] and seat >= ctx.seat_count:
            raise Misplay(NO_SUCH_WINNER)
        outcome.winners[seat] = s.winners[seat]
    if ctx.has_scores:
        for seat in range(ctx.seat_count):
            outcome.scores[seat] = ctx.score(s, ctx.rules, seat)
    outcome.ending = s.ending if s.over else UNFINISHED
    outcome.length, outcome.moves = s.length, len(ctx.history)
    signature = kinds = 0
    for move in ctx.history:
        if not 0 <= move.kind < ctx.kind_count:
            raise Misplay(NO_SUCH_KIND)
        kinds |= 1 << min(move.kind, MOST_KINDS)
        signature = scramble(
            signature, ((move.kind * 65599 + move.a) * 65599 + move.b) * 257 + move.c
        )
    outcome.signature, outcome.kinds, outcome.choices = signature, kinds, ctx.choices
