"""Changes that the games never put to the test: a move never played, or a rule that never ran."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from workbench.study.results.results import Results
from workbench.study.text import listed


def untried(runs: Collection[Results]) -> list[str]:
    """The added moves and replaced rules, and kinds that only some runs have, that none used."""
    known = [run for run in runs if run.outcomes.used is not None and run.games]
    common = [set(run.about.kinds) for run in known]
    new = [
        name
        for run in known
        for name in (*run.about.new_rules, *run.about.kinds)
        if name in run.about.new_rules or any(name not in kinds for kinds in common)
    ]
    having = {
        name: [r for r in known if name in (*r.about.new_rules, *r.about.kinds)] for name in new
    }
    return [n for n, each in having.items() if not any(n in (r.outcomes.used or ()) for r in each)]


def untried_between(before: Results, after: Results) -> list[str]:
    """Those that a comparison is about. One that both sides share counts if nothing else did."""
    names, games = untried([before, after]), min(before.games, after.games)
    a, b = before.about, after.about
    if not names or (a.fingerprint == b.fingerprint):
        return []
    if np.array_equal(before.outcomes.signature[:games], after.outcomes.signature[:games]):
        return names
    return [n for n in names if n not in a.code_hashes or a.code_hashes[n] != b.code_hashes.get(n)]


def cannot_judge(names: Sequence[str], kinds: Iterable[str]) -> str:
    """The sentence that takes the place of a verdict; empty if there are no such names."""
    moves = set(kinds)
    reasons = [
        f"“{name}” was never played" if name in moves else f"the rule {name} never ran"
        for name in names
    ]
    advice = "Try other bots, such as learned or search, or more games."
    return f"These bots cannot judge this: {listed(reasons)}. {advice}" if names else ""


def untried_text(runs: Collection[Results]) -> str:
    return cannot_judge(untried(runs), (kind for run in runs for kind in run.about.kinds))
