"""Playing whole games between bots. The same source runs interpreted and compiled."""

from typing import Any

from workbench.bots.context import UNFINISHED, Context, Method, Outcome, Request
from workbench.bots.search.ismcts import search
from workbench.engine.errors import Misplay
from workbench.engine.state.base import MAX_SEATS, NO_SUCH_WINNER
from workbench.engine.state.dice import PLAY_STREAM, SETUP_STREAM, decision_key, game_key
from workbench.engine.state.primitives import scramble
from workbench.engine.variants.entries import position_of, without_kinds
from workbench.engine.variants.logic import MOST_KINDS

NEVER_ENDS = (
    "The game did not end within its `max_moves`. See that it can end, or give it a turn limit."
)
NO_SUCH_SEAT = "s.player is not one of the game's seats."
NO_SUCH_KIND = "A move has a kind that is not one of the game's `kinds`."
NO_SUCH_ENDING = "s.ending is not one of the game's `endings`."


def play_request(t: Context, request: Request) -> int:
    for slot in range(request.count):
        if not play_game(t, game_key(request.seed, request.first + slot), request.metrics[slot]):
            break
        write_outcome(t, request.outcomes[slot])
        request.finished = slot + 1
    return 0


def play_game(t: Context, key: int, metrics: Any) -> bool:
    """False if it was stopped before its end."""
    s = t.state
    begin(t, key)
    for made in range(t.max_moves + 1):
        if s.over:
            return True
        if made == t.max_moves:
            break
        if made >= t.retraced:
            position = choose(t)
            if t.stop.is_set:
                return False
            t.history.append(t.moves[position])
        else:
            list_moves(t)
            position_of(t.history[made], t.moves)
            t.seats[s.player].decisions += 1
        t.apply(s, t.rules, t.history[made], t.dice)
        t.observe(s, t.rules, t.history[made], metrics)
    if not t.may_stall:
        raise Misplay(NEVER_ENDS)
    return True


def begin(t: Context, key: int) -> None:
    t.key, t.choices = key, 0
    luck = key if t.dice_key < 0 else t.dice_key
    if not t.retraced:
        t.history.clear()
    t.dice._restart(scramble(luck, SETUP_STREAM))
    if not t.from_position:
        t.setup(t.state, t.rules, t.dice)
    else:
        t.copy(t.state, t.position)
        if t.seen_by >= 0 and not t.state.over:
            t.conceal(t.state, t.rules, t.seen_by)
            t.imagine(t.state, t.rules, t.seen_by, t.dice)
    t.dice._restart(scramble(luck, PLAY_STREAM))
    for seat in range(t.seat_count):
        t.seats[seat].decisions = 0
        t.forget(t.seats[seat].memory)


def list_moves(t: Context) -> None:
    if not 0 <= t.state.player < t.seat_count:
        raise Misplay(NO_SUCH_SEAT)
    t.legal_moves(t.state, t.rules, t.moves)
    t.choices += len(t.moves)


def choose(t: Context) -> int:
    """Fill `t.moves`, and give the position of the one that the player's bot picks."""
    list_moves(t)
    player = t.state.player
    seat = t.seats[player]
    if seat.banned:
        without_kinds(t.moves, seat.banned)
    t.bot_dice._restart(decision_key(t.key, player, seat.decisions))
    seat.decisions += 1
    if len(t.moves) == 1 or seat.method == Method.RANDOM:
        return t.bot_dice.below(len(t.moves))
    t.copy(t.view, t.state)
    if t.has_secrets:
        t.conceal(t.view, t.rules, player)
    if seat.method == Method.SEARCH:
        return search(t, seat)
    return seat.script(t.view, t.rules, t.moves, t.bot_dice, seat.memory)


def choose_once(t: Context, request: Request) -> int:
    return choose(t)


def write_outcome(t: Context, outcome: Outcome) -> None:
    s = t.state
    if s.over and not 0 <= s.ending < t.ending_count:
        raise Misplay(NO_SUCH_ENDING)
    for seat in range(MAX_SEATS):
        if s.winners[seat] and seat >= t.seat_count:
            raise Misplay(NO_SUCH_WINNER)
        outcome.winners[seat] = s.winners[seat]
    outcome.ending = s.ending if s.over else UNFINISHED
    outcome.length, outcome.moves = s.length, len(t.history)
    signature = kinds = 0
    for move in t.history:
        if not 0 <= move.kind < t.kind_count:
            raise Misplay(NO_SUCH_KIND)
        kinds |= 1 << min(move.kind, MOST_KINDS)
        signature = scramble(
            signature, ((move.kind * 65599 + move.a) * 65599 + move.b) * 257 + move.c
        )
    outcome.signature, outcome.kinds, outcome.choices = signature, kinds, t.choices
