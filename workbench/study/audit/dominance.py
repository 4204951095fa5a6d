"""The finding on dominant strategies and stalls, from a short league."""

from workbench.bots import compiling
from workbench.study.audit.finding import Finding, unmeasured
from workbench.study.audit.survey import Survey
from workbench.study.breaking.ring import Ring
from workbench.study.breaking.strategies import find_strategies
from workbench.study.running.runner import Runner

DECISIONS_A_GAME, MOST_DECISIONS = 400, 100_000
MOVES_A_PAIR, FEWEST_GAMES, MOST_GAMES = 60_000, 100, 400


def dominance(survey: Survey, runner: Runner) -> Finding:
    game = survey.game
    if survey.has_stalls:
        return unmeasured("some games never end")
    if not compiling.prepare(game, game.quick_bot):
        return unmeasured("these rules run interpreted, which is too slow to train replies")
    decisions = min(DECISIONS_A_GAME * survey.job.games, MOST_DECISIONS)
    ring = Ring(game, runner, survey.job.seed, decisions)
    games = min(max(int(MOVES_A_PAIR / ring.usual_moves), FEWEST_GAMES), MOST_GAMES)
    found = find_strategies(ring, 1, games)
    examples = [fault.example for fault in found.faults] or [
        survey.example("of middling length", survey.finished)
    ]
    text = found.verdict + " For a longer look, run wb.strategies." * (not found.faults)
    status = "problem" if found.faults else "fine"
    return Finding(status, text, {}, found._mix_table, examples[0])  # type: ignore[arg-type]
