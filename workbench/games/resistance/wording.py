"""The lines of the log."""

import workbench as wb
from workbench.games.resistance.groups import everyone, group_of, has, members, only
from workbench.games.resistance.rules import POWER_NAMES, Power, Rules
from workbench.games.resistance.state import ALL_SEE, UNSEEN, Ending, Event, Role, State

POWER_HELP = {
    Power.VETO: "its holder may once reject an approved team",
    Power.SEE_CARD: "its holder may once see a member's mission card",
    Power.TAKE_LEAD: "its holder may once take the lead",
    Power.FACE_UP: "its holder may once make a member play face up",
    Power.VOTE_OPENLY: "whoever gets it votes first and openly from now on",
    Power.SEE_NEIGHBOUR: "whoever gets it sees a neighbour's side",
    Power.SHOW_SIDE: "whoever gets it shows their side to one player",
    Power.LEADER_SHOWS: "whoever gets it sees the leader's side",
    Power.TAKE_CARD: "whoever gets it takes another player's card",
}


def secret_line(s: State, rules: Rules, move: wb.Move) -> str:
    """Nothing: the others see a whole vote, or a whole mission, as one event."""
    return ""


def listed(rules: Rules, group: int, last_word: str = "and") -> str:
    *most, last = [rules.seat_names()[seat] for seat in members(group)] or ["nobody"]
    return f"{', '.join(most)} {last_word} {last}" if most else last


def role_name(role: int) -> str:
    name = Role(role).name
    return f"a {name.lower()}" if role in (Role.REBEL, Role.SPY) else name.title()


def briefing(s: State, rules: Rules, seat: int) -> tuple[str, str]:
    """Who a seat is, and what it was shown."""
    role, shown = s.roles[seat], group_of(s.sees[seat] - {seat})
    side = {Role.REBEL: "", Role.SPY: ""}.get(role, ", a spy" if role > Role.SPY else ", a rebel")
    who = role_name(role) + side + ", and the Assassin" * (s.assassin == seat)
    if role == Role.REBEL:
        return who, "You know only your own side."
    if role == Role.OBERON:
        return who, "You and the other spies do not know each other."
    if role == Role.PERCIVAL and rules.merlin:
        return who, f"Merlin is {listed(rules, shown, 'or')}."
    if role == Role.PERCIVAL:
        return who, f"There is no Merlin. Morgana is {listed(rules, shown)}."
    if role == Role.MERLIN:
        return who, f"Spies: {listed(rules, shown)}." + " Mordred is hidden." * rules.mordred
    return who, f"With you: {listed(rules, shown)}." + " Oberon is hidden." * rules.oberon


def sabotages_text(count: int) -> str:
    return f"{count or 'no'} sabotage{'s' * (count > 1)}"


def event_text(s: State, rules: Rules, index: int) -> str:
    kind, a, b, c = s.events[index]
    names = rules.seat_names()
    match kind:
        case Event.PROPOSAL:
            return f"{names[a]} proposes {listed(rules, b)}"
        case Event.VETO:
            return f"{names[a]} vetoes"
        case Event.MISSION:
            return f"Mission {a + 1}: {sabotages_text(c)}"
        case Event.ACCUSATION:
            return f"{names[a]} accuses {names[b]}"
        case Event.VOUCHING:
            return f"{names[a]} vouches for {names[b]}"
        case Event.SIGHT if a == ALL_SEE:
            return f"{names[b]} is the Assassin"
        case Event.SIGHT if c == UNSEEN:
            return f"{names[a]} sees the side of {names[b]}"
        case Event.SIGHT:
            return f"{names[a]} sees that {names[b]} is a {'spy' if c else 'rebel'}"
    return f"The vote is {c} to {rules.players - c}"


def ending_text(s: State, rules: Rules) -> str:
    guess = f"The Assassin names {listed(rules, only(s.named))}, who is"
    match s.ending:
        case Ending.MISSIONS_FAILED:
            return "Too many missions have failed: the spies win."
        case Ending.REJECTIONS:
            return "Too many teams were rejected in a row: the spies win."
        case Ending.ASSASSINATED:
            return f"{guess} Merlin: the spies win."
    return f"{guess} not Merlin: the rebels win." if rules.merlin else "The rebels win."


@wb.narration
def tell_briefing(s: State, rules: Rules) -> None:
    for seat, name in enumerate(rules.seat_names()):
        wb.log("{}, you are {}. {}", name, *briefing(s, rules, seat), to=seat)


@wb.narration
def tell_event(s: State, rules: Rules) -> None:
    wb.log(f"{event_text(s, rules, -1)}.")


@wb.narration
def tell_vote(s: State, rules: Rules, approved: bool) -> None:
    _, shown, ayes, tally = s.events[-1]
    who = f" For: {listed(rules, ayes)}." if shown == everyone(rules.players) else ""
    wb.log(f"{'Approved' if approved else 'Rejected'}, {tally} to {rules.players - tally}.{who}")


@wb.narration
def tell_mission(s: State, rules: Rules, failed: bool) -> None:
    _, mission, saboteurs, count = s.events[-1]
    names = rules.seat_names()
    for seat in s.team:
        card = f"{names[seat]} played {'sabotage' if has(saboteurs, seat) else 'success'}."
        watchers = [other for other, group in enumerate(s.watched[mission]) if has(group, seat)]
        if seat in s.face_up[mission]:
            wb.log(card)
        elif watchers:
            wb.log(card, to=watchers)
    wb.log(f"Mission {mission + 1} {'fails' if failed else 'succeeds'}: {sabotages_text(count)}.")


@wb.narration
def tell_draw(s: State, rules: Rules) -> None:
    leader = rules.seat_names()[s.leader]
    wb.log(f"{leader} draws '{POWER_NAMES[s.drawn]}': {POWER_HELP[s.drawn]}.")


@wb.narration
def tell_sight(s: State, rules: Rules) -> None:
    wb.log(f"{event_text(s, rules, -1)}.", to=s.events[-1].a)


@wb.narration
def tell_ending(s: State, rules: Rules) -> None:
    wb.log(f"{ending_text(s, rules)} Spies: {listed(rules, group_of(s.spies))}.")
