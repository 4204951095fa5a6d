"""Hearts: an example of a game that is written as one script, in the order of its rulebook."""

import workbench as wb
from workbench.parts import pictures, sheets
from workbench.parts.cards import Card, Suit, of_suit, suit

PASSING = (1, 3, 2, 0)  # seats to the left, deal by deal: left, right, across, and then no pass


class Rules(wb.Rules):
    deals: int = wb.rule(4, "Deals in a game.", low=1, high=16)
    passed: int = wb.rule(3, "Cards that each player passes.", low=0, high=6, origin="stated")
    moon: bool = wb.rule(True, "Taking every point gives them to the others.", origin="stated")


class State(wb.CardState):
    deck: list[Card] = wb.pile(52, seen_by="nobody")
    hands: list[list[Card]] = wb.pile(4, 13, seen_by="owner")
    passing: list[list[Card]] = wb.pile(4, 6, seen_by="owner")
    trick: list[Card] = wb.pile(4)
    played: list[Card] = wb.pile(52)
    deal: int
    leader: wb.Seat
    hearts_broken: bool
    taken: list[int] = wb.array(4)  # points in this deal
    scores: list[int] = wb.array(4)


def play(s: State, rules: Rules, dice: wb.Dice) -> wb.Script:
    for deal in range(rules.deals):
        s.deal, s.hearts_broken = deal, False
        s.played.clear()
        s.deck.extend(Card)
        s.shuffle(s.deck, dice)
        for hand in s.hands:
            s.draw(s.deck, hand, 13)
        if PASSING[deal % 4]:
            yield from pass_cards(s, rules, PASSING[deal % 4])
        for seat in range(4):
            if s.announce(s.hands[seat], (Card.TWO_OF_CLUBS,)):
                s.leader = seat
        for _ in range(13):
            yield from play_a_trick(s)
        score_the_deal(s, rules)
    for seat in range(4):
        if s.scores[seat] == min(s.scores):
            s.win(seat)


def pass_cards(s: State, rules: Rules, to_the_left: int) -> wb.Script:
    """Everyone chooses cards at once, and then hands them on."""
    for _ in range(rules.passed):
        chosen = yield wb.ask_all(s.hands, "pass")
        for seat in range(4):
            s.move(chosen[seat], s.hands[seat], s.passing[seat])
    for seat in range(4):
        s.draw(s.passing[seat], s.hands[(seat + to_the_left) % 4], rules.passed)
    wb.log("The cards are passed.", reveal=True)


def play_a_trick(s: State) -> wb.Script:
    for turn in range(4):
        seat = (s.leader + turn) % 4
        hand = s.hands[seat]
        card = yield wb.ask(seat, [card for card in hand if can_play(s, hand, card)], "play")
        s.move(card, hand, s.trick)
        if suit(card) != suit(s.trick[0]):
            s.announce(hand, of_suit(suit(s.trick[0])))  # everyone sees that it cannot follow
        if points(card):
            s.hearts_broken = True
    best = max(card for card in s.trick if suit(card) == suit(s.trick[0]))
    s.leader = (s.leader + s.trick.index(best)) % 4
    s.taken[s.leader] += sum(points(card) for card in s.trick)
    wb.log("Seat {} takes the trick with {}.", s.leader, Card(best))
    s.draw(s.trick, s.played, 4)


def can_play(s: State, hand: list[Card], card: int) -> bool:
    """Whether this card of the hand may go to the trick."""
    if not s.trick:
        if not s.played:
            return card == Card.TWO_OF_CLUBS
        if suit(card) != Suit.HEARTS or s.hearts_broken:
            return True
        return all(suit(other) == Suit.HEARTS for other in hand)
    led = suit(s.trick[0])
    if suit(card) != led and any(suit(other) == led for other in hand):
        return False
    return len(s.played) > 0 or not points(card) or all(points(other) for other in hand)


def points(card: int) -> int:
    """What a card costs the player who takes it."""
    if card == Card.QUEEN_OF_SPADES:
        return 13
    return 1 if suit(card) == Suit.HEARTS else 0


def score_the_deal(s: State, rules: Rules) -> None:
    """A player who takes every point shoots the moon: the others score them instead."""
    total = sum(s.taken)
    is_shot = rules.moon and total in s.taken
    for seat in range(4):
        s.scores[seat] += total - s.taken[seat] if is_shot else s.taken[seat]
        s.taken[seat] = 0


def scene(s: State, rules: Rules, view: wb.Viewpoint) -> wb.Scene:
    passes = view.clicks("pass")
    way = ("left", "right", "across", "")[s.deal % 4]
    task = f"Choose a card to pass {way}." if passes else "Play a card. Follow suit if you can."
    picture = wb.Scene(14, 9.9, prompt=task if view.moves else "")
    picture.text(0.1, 0.25, f"Deal {s.deal + 1} of {rules.deals}", size=0.3, align="start")
    picture.text(12.9, 0.25, "" if any(s.passing) else "Trick", size=0.3, fill="muted")
    for seat in range(4):
        y, turn = 1.9 + 2.25 * seat, (seat - s.leader) % 4
        label = f"{view.names[seat]}: {s.scores[seat]}, and {s.taken[seat]} in this deal"
        picture.text(0.1, y - 1.1, label, size=0.3, align="start", bold=True)
        hand = sorted(s.hands[seat], key=lambda card: (card < 0, card))
        pictures.hand(picture, 0.1, y, hand, passes | view.clicks("play"), width=11.8)
        if s.passing[seat]:
            pictures.pile(picture, 12.9, y, s.passing[seat], "To pass")
        pictures.hand(picture, 12.35, y, s.trick[turn : turn + 1])
    return picture


def rulebook(rules: Rules) -> dict[str, str]:
    moon = " Take them all, and each other player scores them instead." * rules.moon
    return {
        "Pass": f"Deal 13 each. Pass {rules.passed} left; next deal right, then across, then none.",
        "Play": "The highest of the suit led takes the trick and leads. [can_play: The two of "
        "clubs leads first. Follow suit if you can. Unless you must, play no points to the first "
        "trick, and lead no heart until points have been played.]",
        "Score": "[points: Each heart is 1 point, and the queen of spades 13.] [score_the_deal: "
        f"Score those that you took.{moon}] After [deals] deals, the lowest score wins.",
    }


GAME = wb.define(
    "hearts",
    summary="Take no hearts and never the queen of spades, or else take them all.",
    rules=Rules,
    state=State,
    seats=4,
    play=play,
    replaceable=[pass_cards, can_play, points, score_the_deal],
    endings=("last_deal",),
    score=lambda s, rules, seat: s.scores[seat],
    best_score="lowest",
    search=wb.Search(budget=100),
    scene=scene,
    rulebook=rulebook,
    printables=lambda rules: sheets.cards("Cards", [(str(card), "") for card in Card]),
)
