"""What the command tells a scenario's kernel, and what the kernel reports back."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from workbench.study.keeping.baseline import Recorded, Size
from workbench.study.provenance import Provenance

Status = Literal["held", "recorded", "unsure", "failed", "no baseline"]
STATUS_WORDS: dict[Status, str] = {
    "held": "holds",
    "recorded": "recorded",
    "unsure": "too few games to know",
    "failed": "failed",
    "no baseline": "no baseline",
}


class _Message(BaseModel):
    model_config = ConfigDict(ser_json_inf_nan="constants")


class RunOptions(_Message):
    """How to run one notebook, apart from its parameters."""

    notebook: Path
    size: Size = "full"
    settings: dict[str, Any] = {}
    rules: Path | None = None
    workers: int | None = None
    scheduler: str | None = None
    checkpoint: Path | None = None
    accept: bool = False
    is_packing: bool = False
    unpacked: Path | None = None
    """The folder of the pack that it came in."""


class Finding(_Message):
    """How one expectation about one figure came out."""

    name: str
    status: Status
    text: str
    rule_changes: list[str] = []
    """How the rules differ from the baseline's."""
    against_baseline: bool = False

    def __str__(self) -> str:
        return f"{self.name}: {self.text}"


class RuleNote(_Message):
    default: Any
    origin: str
    help: str


class Played(_Message):
    """One simulation that a scenario made."""

    about: Provenance
    games: int
    notes: dict[str, RuleNote]
    summary: str = ""
    changes: dict[str, str] = {}
    """How its rules differ from the unchanged game's, in words."""


class Log(_Message):
    """Everything that a kernel has to report."""

    answers: list[str] = []
    findings: list[Finding] = []
    figures: dict[str, Recorded] = {}
    played: list[Played] = []
    needs: dict[Path, Path] = {}
    """The user's files that it read, each with where a copy must lie."""
    modules: list[str] = []
    bad_input: bool = False
    """Whether the notebook stopped on bad input, and not on a fault."""
    stopped_at: str = ""
    """The notebook's line that raised an error."""
    rules_do_not_apply: bool = False
    rules_changed: bool = False
    """Whether a game took the command's rule change."""
