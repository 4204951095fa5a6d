"""A small game with dice and a secret, to be broken in many ways."""

import workbench as wb

ROLL, HIDE, GUESS = range(3)


class Rules(wb.Rules):
    goal: int = wb.rule(12, "The score that wins.", low=1, high=500)


class State(wb.State):
    scores: list[wb.Int8] = wb.array(2)
    coins: list[int] = wb.array(2)
    hidden: int


def setup(s, rules, dice):
    s.player = 0


def legal_moves(s, rules, moves):
    for coin in (1, 2, 3):
        moves.add(HIDE if s.hidden < 2 else GUESS, coin)
    if s.hidden == 2:
        moves.add(ROLL)


def gain(s, rules, move, dice):
    if move.kind == ROLL:
        return dice.roll(6)
    return 5 if move.a == s.coins[1 - s.player] else 1


def apply(s, rules, move, dice):
    if move.kind == HIDE:
        s.coins[s.player] = move.a
        s.hidden += 1
    else:
        s.scores[s.player] += gain(s, rules, move, dice)
        if s.scores[s.player] >= rules.goal:
            s.win(s.player)
    s.player = 1 - s.player


def conceal(s, rules, seat):
    for owner in range(2):
        if owner != seat:
            s.coins[owner] = 0


def imagine(s, rules, seat, dice):
    for owner in range(s.hidden):
        if owner != seat:
            s.coins[owner] = 1 + dice.below(3)


def is_secret(s, rules, move):
    return move.kind == HIDE


def coins(**parts):
    """Each player hides a coin, then scores by a die or by guessing the other's."""
    sound = {
        "rules": Rules,
        "state": State,
        "setup": setup,
        "legal_moves": legal_moves,
        "apply": apply,
        "conceal": conceal,
        "imagine": imagine,
        "is_secret": is_secret,
        "kinds": ("roll", "hide", "guess"),
        "max_moves": 300,
    }
    return wb.define("coins", **(sound | parts))


def played(game, *moves, seed=0):
    match = wb.Match(game, seed)
    for move in moves:
        match.play(move)
    return match
