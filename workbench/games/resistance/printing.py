"""The Resistance on paper."""

import workbench as wb
from workbench.games.resistance.rules import POWER_NAMES, Power, Rules
from workbench.games.resistance.wording import POWER_HELP
from workbench.parts import sheets

_REBELS = {
    "merlin": "A rebel. You see the spies. Do not let them find you.",
    "percival": "A rebel. You see Merlin.",
}
_SPIES = {
    "morgana": "A spy. To Percival you look like Merlin.",
    "mordred": "A spy. Merlin does not see you.",
    "oberon": "A spy. You and the other spies do not see each other.",
}


def _night(rules: Rules) -> str:
    steps = [f"the spies{', but for Oberon,' * rules.oberon} open their eyes and see each other"]
    if rules.merlin:
        hidden = ", but for Mordred," * rules.mordred
        steps.append(f"the spies{hidden} raise a thumb while Merlin looks")
    if rules.percival:
        steps.append(f"Merlin{' and Morgana' * rules.morgana} raise a thumb while Percival looks")
    return "; then ".join(steps)


def rulebook(rules: Rules) -> dict[str, str]:
    plan = rules.plan
    votes = int(rules.majority * rules.players) + 1
    sturdy = [n for n, needed in enumerate(plan.sabotages_needed, 1) if needed > 1]
    return {
        "Setting up": (
            f"Deal a role to each of the {rules.players} players: {plan.spies} are spies. With all "
            f"eyes closed, {_night(rules)}. Choose the first leader by lot."
        ),
        "Power cards": (
            f"At the start of each mission the leader draws {plan.draws}, face up, and gives each "
            "to another player. The last chance before the spies win cannot be vetoed."
        )
        * rules.leader_powers,
        "Choosing a team": (
            "[team_size: The leader names a team of the size on the board.] "
            + "Each player may then accuse or vouch for one other. " * rules.table_talk
            + "Everyone votes at once, "
            + ("and the cards are shuffled first. " if rules.secret_ballot else "in the open. ")
            + f"[is_approved: It takes {votes} to approve.] Otherwise the lead passes, and "
            f"{rules.max_rejections} rejections in a row win for the spies. "
            "[next_leader: The lead always passes left.]"
        ),
        "The mission": (
            "Each member plays success or sabotage face down. "
            + "[may_sabotage: Rebels must play success.] " * (not rules.rebels_may_sabotage)
            + "Shuffle the cards and show them. [sabotages_needed: One sabotage fails a mission"
            + "".join(f", but mission {number} takes two" for number in sturdy)
            + ".] The lead then passes."
        ),
        "Winning": (
            f"The rebels win with {rules.missions_to_win} successes, and the spies with as many "
            "failures."
            + " [assassinate: But first one spy, chosen by lot, names a player, and wins for the "
            "spies by naming Merlin.]" * rules.merlin
        ),
    }


def _roles(rules: Rules) -> list[tuple[str, str]]:
    def side(special: dict[str, str], plain: tuple[str, str], count: int) -> list[tuple[str, str]]:
        named = [(role.title(), text) for role, text in special.items() if getattr(rules, role)]
        return named + [plain] * (count - len(named))

    rebels = side(
        _REBELS, ("Rebel", "Make the missions succeed."), rules.players - rules.plan.spies
    )
    return rebels + side(_SPIES, ("Spy", "Make the missions fail."), rules.plan.spies)


def _board(rules: Rules) -> wb.Scene:
    plan, board = rules.plan, wb.Scene(180, 90)
    for mission, size in enumerate(plan.team_size):
        x = 18 + 36 * mission
        board.text(x, 5, f"Mission {mission + 1}", size=4.5)
        board.circle(x, 26, 16, stroke="ink")
        board.text(x, 26, size, size=14, bold=True)
        board.text(x, 47, "two sabotages" * (plan.sabotages_needed[mission] > 1), size=4)
    board.text(0, 62, "Rejections in a row", size=4.5, align="start")
    for count in range(rules.max_rejections):
        board.rect(18 * count, 68, 17, 17, corner=2, stroke="ink")
        board.text(18 * count + 8.5, 76.5, count + 1, size=7)
    return sheets.fitted(board, 1)


def printables(rules: Rules) -> dict[str, wb.Scene]:
    faces = _roles(rules) + [("Approve", ""), ("Reject", "")] * rules.players
    faces += [("Success", ""), ("Sabotage", "")] * max(rules.plan.team_size)
    for power in Power if rules.leader_powers else ():
        faces += [(POWER_NAMES[power], f"{POWER_HELP[power].capitalize()}.")] * rules.plan.deck[
            power
        ]
    marks = ["Leader", "No", *["Team"] * max(rules.plan.team_size)]
    marks += ["✓", "✗"] * rules.missions_to_win
    return {
        "The board": _board(rules),
        **sheets.counters("Markers", [(None, mark) for mark in marks]),
        **sheets.cards("Cards", faces),
    }
