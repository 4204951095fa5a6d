"""Crazy Eights at the low level: numbered moves, and the ready parts' `conceal` and `imagine`."""

import workbench as wb
from workbench.parts import cards, pictures, sheets, tracks

PLAY, CALL, DRAW, PASS = range(4)


class Rules(wb.Rules):
    players: int = wb.rule(2, "Players at the table.", low=2, high=5)
    hand_size: int = wb.rule(7, "Cards dealt to each player.", low=1, high=10)
    wild_rank: int = wb.rule(8, "The rank that goes on anything; 0 for none.", low=0, high=14)


class State(wb.State):
    deck: list[wb.Int8] = wb.pile(52)
    hands: list[list[wb.Int8]] = wb.pile(5, 52)
    unseen: list[wb.Int8] = wb.pile(52)  # in a view, the cards that its seat cannot see
    discards: list[wb.Int8] = wb.pile(52)
    suit: wb.Int8  # the suit to follow
    calling: bool  # a wild card was played, and its player names the suit
    passes: wb.Int8


def setup(s: State, rules: Rules, dice: wb.Dice) -> None:
    cards.new_deck(s.deck, 52, dice)
    cards.deal(s.deck, s.hands, rules.players, rules.hand_size)
    cards.draw(s.deck, s.discards)
    s.suit = cards.suit(s.discards[-1])


def can_play(s: State, rules: Rules, card: int) -> bool:
    """Whether this card may go on the discards."""
    ranks = rules.wild_rank, cards.rank(s.discards[-1])
    return cards.suit(card) == s.suit or cards.rank(card) in ranks


def legal_moves(s: State, rules: Rules, moves: wb.Moves) -> None:
    if s.calling:
        for suit in range(4):
            moves.add(CALL, suit)
        return
    for card in s.hands[s.player]:
        if can_play(s, rules, card):
            moves.add(PLAY, card)
    if len(moves) == 0:
        moves.add(DRAW if s.deck else PASS)


def apply(s: State, rules: Rules, move: wb.Move, dice: wb.Dice) -> None:
    hand = s.hands[s.player]
    s.passes = s.passes + 1 if move.kind == PASS else 0
    s.calling = move.kind == PLAY and cards.rank(move.a) == rules.wild_rank
    if move.kind == PLAY:
        cards.move(move.a, hand, s.discards)
        s.suit = cards.suit(move.a)
    elif move.kind == CALL:
        s.suit = move.a
    elif move.kind == DRAW:
        cards.draw(s.deck, hand)
    if len(hand) == 0:
        s.win(s.player)
    elif s.passes == rules.players:
        s.end()
    elif move.kind != DRAW and not s.calling:
        s.player = tracks.around(s.player, 1, rules.players)


def move_name(s: State, rules: Rules, move: wb.Move) -> str:
    if move.kind in (DRAW, PASS):
        return "draw" if move.kind == DRAW else "pass"
    return f"play {cards.name(move.a)}" if move.kind == PLAY else f"call {cards.SUITS[move.a]}"


def scene(s: State, rules: Rules, view: wb.Viewpoint) -> wb.Scene:
    task = "Name the suit." if s.calling else "Match the suit or the rank. Draw until you can."
    picture = wb.Scene(10, 2.3 + 2.3 * rules.players, prompt=task if view.moves else "")
    pictures.pile(picture, 1, 0.9, s.deck, "Deck", view.moves.get(wb.Move(DRAW)))
    pictures.pile(picture, 3, 0.9, s.discards, "Discards")
    picture.text(4.4, 0.9, f"Suit to follow: {cards.SUITS[s.suit]}", align="start")
    playable = {move.a: name for move, name in view.moves.items() if move.kind == PLAY}
    for seat in range(rules.players):
        y = 3.8 + 2.3 * seat
        picture.text(0.1, y - 1.15, view.names[seat], size=0.3, align="start", bold=True)
        pictures.hand(picture, 0.1, y, sorted(s.hands[seat]), playable)
    return picture


def rulebook(rules: Rules) -> dict[str, str]:
    return {
        "Play": "Deal [hand_size] each, and turn one up. In turn, play on it, drawing until you "
        "can. [can_play: Match its suit or rank.] "
        "With no deck, pass; if all pass, it is a draw. Cards left score 1.",
        "Wild cards": f"Rank {rules.wild_rank} goes on anything, and its player names the suit.",
    }


GAME = wb.define(
    "numbered-eights",
    summary="Match the suit or the rank; an eight goes on anything. The first empty hand wins.",
    rules=Rules,
    state=State,
    seats=lambda rules: rules.players,
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    replaceable=[can_play],
    conceal=cards.conceal,
    imagine=cards.imagine,
    kinds=("play", "call", "draw", "pass"),
    endings=("empty_hand", "blocked"),
    score=lambda s, rules, seat: len(s.hands[seat]),
    best_score="lowest",
    played_for="win",
    move_name=move_name,
    scene=scene,
    rulebook=rulebook,
    printables=lambda rules: sheets.cards("Cards", [(cards.name(card), "") for card in range(52)]),
    search=wb.Search(budget=200),
)
