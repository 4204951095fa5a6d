"""The conformance suite that every game passes, ours and the user's."""

import textwrap
from dataclasses import dataclass

import htpy as h

from workbench.engine import registry
from workbench.engine.errors import WorkbenchError
from workbench.engine.game import Game
from workbench.engine.storage.files import PathLike
from workbench.study.check import declared, play, reveals, scores, secrets
from workbench.study.check.sample import Fault, Sample


@dataclass(frozen=True)
class Finding:
    claim: str
    fault: str | None
    """None if the claim holds."""


@dataclass(frozen=True)
class CheckReport:
    game: str
    findings: tuple[Finding, ...]
    notes: tuple[str, ...] = ()
    """What the game shows of its secrets, for its author to read through."""

    @property
    def passed(self) -> bool:
        return not self.faults

    @property
    def faults(self) -> dict[str, str]:
        """What is wrong, by the claim that it breaks."""
        return {each.claim: each.fault for each in self.findings if each.fault is not None}

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        lines = []
        for each in self.findings:
            lines.append(f"{'ok    ' if each.fault is None else 'FAILED'}  {each.claim}")
            lines += [textwrap.indent(each.fault, " " * 8)] if each.fault else []
        lines += [f"note    {note}" for note in self.notes]
        count = len(self.findings)
        verdict = f"passes all {count}" if self.passed else f"fails {len(self.faults)} of {count}"
        return "\n".join([*lines, f"{self.game} {verdict} checks."])

    def _repr_html_(self) -> str:
        return str(h.pre(style="white-space: pre-wrap")[repr(self)])


def check(game: Game | PathLike, *, seed: int = 0) -> CheckReport:
    """Play the game in many ways, and say in plain words what is wrong with it."""
    sample = Sample(registry.game(game), seed)
    findings = []
    scoring = scores.CHECKS * bool(sample.game.best_score)
    hiding = secrets.CHECKS * sample.game.has_secrets
    with_cards = declared.CHECKS * bool(sample.game._logic.secrets.piles)
    for test in (*play.CHECKS, *scoring, *hiding, *with_cards):
        claim = (test.__doc__ or test.__name__).splitlines()[0]
        try:
            test(sample)
            findings.append(Finding(claim, None))
        except (Fault, WorkbenchError) as fault:
            findings.append(Finding(claim, str(fault)))
            if test is play.plays_to_the_end:
                return CheckReport(sample.game.name, tuple(findings))  # the rest need whole games
    notes = reveals.notes(sample) if sample.game.has_secrets else ()
    return CheckReport(sample.game.name, tuple(findings), tuple(notes))
