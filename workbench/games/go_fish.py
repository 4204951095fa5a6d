"""Go Fish: an example of named moves, and of seats that remember what they have heard."""

import workbench as wb
from workbench.parts import pictures, sheets, tracks
from workbench.parts.cards import Card, Rank, of_rank, rank


class Rules(wb.Rules):
    players: int = wb.rule(3, "Players at the table.", low=2, high=5)
    hand_size: int = wb.rule(7, "Cards dealt to each player.", low=1, high=10)


class State(wb.CardState):
    pond: list[Card] = wb.pile(52, seen_by="nobody")
    hands: list[list[Card]] = wb.pile(5, 52, seen_by="owner")
    laid_down: list[Card] = wb.pile(52)
    books: list[int] = wb.array(5)


def play(s: State, rules: Rules, dice: wb.Dice) -> wb.Script:
    s.pond.extend(Card)
    s.shuffle(s.pond, dice)
    for seat in range(rules.players):
        s.draw(s.pond, s.hands[seat], rules.hand_size)
    lay_down_books(s, rules)
    while len(s.laid_down) < 52:
        goes_again = False
        if s.hands[s.player]:
            goes_again = yield wb.turn(s.player)
            lay_down_books(s, rules)
        if not goes_again:
            s.player = (s.player + 1) % rules.players
    tracks.leader_wins(s, s.books, rules.players)


@wb.move("ask {other} for {wanted}")
def ask(s: State, other: wb.Seat, wanted: Rank) -> bool:
    """Ask another player for a rank that you hold, and take all that they have of it. If they have
    none, draw. If you got that rank, go again."""
    mine, theirs = s.hands[s.player], s.hands[other]
    wb.require(other != s.player and len(theirs) > 0)
    wb.require(wanted in sorted(rank(card) for card in mine))
    s.announce(mine, of_rank(wanted))
    handed_over = [card for card in of_rank(wanted) if card in theirs]
    for card in handed_over:
        s.move(card, theirs, mine, shown=True)
    s.announce(theirs, of_rank(wanted))
    if handed_over:
        wb.log("{} handed over.", len(handed_over), reveal=True)
        return True
    wb.log("Go fish!", reveal=True)
    if s.pond and rank(s.pond[-1]) == wanted:
        s.draw(s.pond, mine, shown=True)
        return True
    s.draw(s.pond, mine)
    return False


def lay_down_books(s: State, rules: Rules) -> None:
    """Lay down four of a rank at once, as a book. Anyone who is left with no cards draws one."""
    for seat in range(rules.players):
        hand = s.hands[seat]
        for book in Rank:
            if len(hand) >= 4 and all(card in hand for card in of_rank(book)):
                wb.log("Seat {} lays down the {}s.", seat, Rank(book), reveal=True)
                s.books[seat] += 1
                for card in of_rank(book):
                    s.move(card, hand, s.laid_down)
        if not hand:
            s.draw(s.pond, hand)


def remembers(s: State, rules: Rules, moves: wb.Moves, dice: wb.Dice) -> wb.Move:
    """Asks for a rank that it knows a hand to have, or else where it is likeliest."""
    chances = []
    for _, other, wanted, _ in moves:
        if s.at_least(s.player, s.hands[other], of_rank(wanted)):
            return wb.Move(moves[0].kind, other, wanted)
        chances.append(s.at_most(s.player, s.hands[other], of_rank(wanted)) + 0.001)
    return moves[dice.weighted(chances)]


def scene(s: State, rules: Rules, view: wb.Viewpoint) -> wb.Scene:
    prompt = "Ask a player for a rank that you hold." if view.moves else ""
    picture = wb.Scene(12, 2.3 + 2.3 * rules.players, prompt=prompt)
    pictures.pile(picture, 1, 0.9, s.pond, "Pond")
    picture.text(2.2, 0.9, "Books:", align="start")
    pictures.hand(picture, 3.6, 0.9, s.laid_down[::4], face=lambda card: str(Rank(rank(card))))
    for seat in range(rules.players):
        y = 3.8 + 2.3 * seat
        label = f"{view.names[seat]}, books: {s.books[seat]}"
        picture.text(0.1, y - 1.15, label, size=0.3, align="start", bold=True)
        pictures.hand(picture, 0.1, y, sorted(s.hands[seat], key=lambda c: (c < 0, rank(c), c)))
    for (other, wanted), name in view.clicks("ask", parts=2).items():
        picture.button(f"{view.names[other]}: any {Rank(wanted)}s?", move=name)
    return picture


def rulebook(rules: Rules) -> dict[str, str]:
    return {
        "Play": "Deal [hand_size] each, and take turns. [ask]",
        "Books": "[lay_down_books] The most books win.",
    }


GAME = wb.define(
    "go-fish",
    summary="Ask for the ranks that you hold, and remember who asked for what.",
    rules=Rules,
    state=State,
    seats=lambda rules: rules.players,
    play=play,
    moves=[ask],
    replaceable=[ask, lay_down_books],
    score=lambda s, rules, seat: s.books[seat],
    played_for="win",
    bots={"remembers": remembers},
    search=wb.Search(budget=100, guide="remembers"),
    scene=scene,
    rulebook=rulebook,
    printables=lambda rules: sheets.cards("Cards", [(str(card), "") for card in Card]),
)
