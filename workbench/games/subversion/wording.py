"""The names of moves, the lines of the log, and the report of a hacking scene."""

import workbench as wb
from workbench.games.subversion.maps.model import NEUTRAL, SEAT_NAMES, TILES, track_name
from workbench.games.subversion.rules import INTRUDER, Rules
from workbench.games.subversion.state import DICE_SHOWN, NONE, Ending, Kind, Line, State
from workbench.games.subversion.themes import THEMES
from workbench.parts.hexes import EDGE_NAMES, EDGE_WORDS

_NEWS = {
    "arrives": "The {line} from {source} reaches {target}.",
    "dry": "{source} runs out of {programs}, and its {line} is withdrawn.",
    "blocked": "The {line} from {source} is blocked, and is withdrawn.",
    "head-on": "{source} and {target} meet head-on.",
    "even": "The {line} between {source} and {target} is split evenly.",
    "gives way": "{target} runs out of {programs}, and gives way.",
}


def seat_names(rules: Rules) -> tuple[str, ...]:
    return ("Intruder", "System") if rules.hack else SEAT_NAMES[: rules.hexmap.players]


def node_name(rules: Rules, number: int) -> str:
    return rules.hexmap.nodes[rules.cells[number]].name


def tile_name(tile: int) -> str:
    return " and ".join(map(track_name, TILES[tile]))


def move_name(s: State, rules: Rules, move: wb.Move) -> str:
    """A line is named by the mover's own node, and the edge at which it touches that node."""
    match move:
        case Kind.CONNECT, node, edge, _:
            return f"connect {node_name(rules, node)} {EDGE_NAMES[edge]}"
        case Kind.FORK, edge, *_:
            return f"fork {EDGE_NAMES[edge]}"
        case Kind.OPPOSE | Kind.LEAVE as kind, line, *_:
            return f"{Kind(kind).name.lower()} {_own_end(s, rules, s.lines[line])}"
        case Kind.CUT, line, going_home, _:
            return f"cut {_own_end(s, rules, s.lines[line])} at {going_home}"
        case Kind.PLAY_HEX, place, *_:
            return f"play hex {place + 1}"
        case Kind.PLACE_HEX, cell, *_:
            return "place at {},{}".format(*rules.cells[cell])
    _, tile, *_ = move
    return f"lay {tile_name(tile)}"


def log_line(s: State, rules: Rules, move: wb.Move) -> str:
    """Directions are spelt out, since a node may be called E. Empty if the name will do."""
    match move:
        case Kind.CONNECT, node, edge, _:
            return f"connect from {node_name(rules, node)} to the {EDGE_WORDS[edge]}"
        case Kind.FORK, edge, *_:
            return f"fork to the {EDGE_WORDS[edge]}"
        case Kind.OPPOSE | Kind.LEAVE | Kind.CUT as kind, index, going_home, _:
            line = s.lines[index]
            ends = f"from {node_name(rules, line.source)} to {node_name(rules, line.target)}"
            place = f" at {going_home}" * (kind == Kind.CUT)
            return f"{Kind(kind).name.lower()} the {THEMES[rules.theme].line} {ends}{place}"
        case Kind.TURN_HEX, tile, *_:
            return f"lay {tile_words(tile)}"
    return ""


def tile_words(tile: int) -> str:
    return " and ".join("/".join(EDGE_WORDS[edge] for edge in track) for track in TILES[tile])


def _own_end(s: State, rules: Rules, line: Line) -> str:
    if s.nodes[line.source].owner == s.player:
        return f"{node_name(rules, line.source)} {EDGE_NAMES[line.source_edge]}"
    return f"{node_name(rules, line.target)} {EDGE_NAMES[line.target_edge]}"


@wb.narration
def tell_line(s: State, rules: Rules, line: Line, news: str) -> None:
    target = "" if line.target == NONE else node_name(rules, line.target)
    words = THEMES[rules.theme]._asdict()
    wb.log(_NEWS[news].format(source=node_name(rules, line.source), target=target, **words))


@wb.narration
def tell_attack(
    s: State, rules: Rules, attacker: int, victim: int, total: int, first_die: int
) -> None:
    faces = s.rolled[s.player][first_die:]
    is_whole = 1 < len(faces) < DICE_SHOWN - first_die and sum(faces) == total
    roll = f"{' + '.join(map(str, faces))} = {total}" if is_whole else total
    verb = THEMES[rules.theme].attacks
    wb.log(f"{node_name(rules, attacker)} {verb} {node_name(rules, victim)}: {roll}.")


@wb.narration
def tell_cut_arriving(s: State, rules: Rules, target: int, arriving: int) -> None:
    owner = s.nodes[target].owner
    effect = "joins" if owner == s.player else "claims" if owner == NEUTRAL else "strikes"
    wb.log(f"A cut {THEMES[rules.theme].line} {effect} {node_name(rules, target)} with {arriving}.")


@wb.narration
def tell_capture(s: State, rules: Rules, number: int) -> None:
    name = seat_names(rules)[s.player]
    wb.log(f"{name} {THEMES[rules.theme].takes} {node_name(rules, number)}.")


@wb.narration
def tell_report(s: State, rules: Rules) -> None:
    wb.log(" ".join(report(s, rules)))


def report(s: State, rules: Rules) -> list[str]:
    """How a hacking scene ended, for the referee to read out."""
    held = [n for n in range(rules.board.node_count) if s.nodes[n].owner == INTRUDER]
    taken = [node_name(rules, n) for n in rules.board.targets if n in held]
    missed = [node_name(rules, n) for n in rules.board.targets if n not in held]
    when = f"on turn {s.length} of {rules.max_turns}"
    if s.winners[INTRUDER]:
        outcome = f"Success: the intruder is in, {when}."
    elif s.ending == Ending.TRACED:
        outcome = f"{'Partial success' if taken else 'Failure'}: the intruder is traced {when}."
    else:
        outcome = f"Failure: the intruder is thrown out {when}."
    left = sum(s.nodes[n].programs for n in held)
    return [
        outcome,
        f"Targets taken: {', '.join(taken) or 'none'}.",
        f"Targets missed: {', '.join(missed) or 'none'}.",
        f"Skill {rules.skill}; {THEMES[rules.theme].programs} left: {left}.",
    ]
