"""Baselines: a scenario's recorded figures, in a TOML file beside its notebook."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self

import tomli_w
from pydantic import BaseModel, ConfigDict, Field

from workbench.engine.storage.files import check_format, read_document, same_format, save
from workbench.engine.storage.validation import validated
from workbench.engine.version import VERSION
from workbench.study.estimate import Estimate
from workbench.study.provenance import Provenance, rule_differences

FORMAT_VERSION = 1
Size = Literal["full", "quick"]
SIZES: tuple[Size, ...] = ("full", "quick")
Scalar = bool | int | float | str


class _Data(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", ser_json_inf_nan="constants")


class Setup(_Data):
    """What was played to get a figure."""

    variant: str
    fingerprint: str
    bots: str
    seed: int
    learner: str = ""
    """What made its bots, other than the rules, if they were trained for it."""
    rules: dict[str, Scalar] = {}
    former_fingerprint: str = Field("", exclude=True)

    @classmethod
    def of(cls, about: Provenance) -> Self:
        rules = about.code_changes | about.rules
        return cls(
            variant=about.variant,
            fingerprint=about.fingerprint,
            former_fingerprint=about.former_fingerprint,
            bots=about.bots_text,
            seed=about.seed,
            learner=about.learner,
            rules={name: brief(value) for name, value in rules.items()},
        )

    def has_another_learner(self, old: Setup) -> bool:
        return bool(self.learner and old.learner) and self.learner != old.learner

    def differences_from(self, old: Setup) -> list[str]:
        is_same = old.fingerprint in (self.fingerprint, self.former_fingerprint)
        is_known = old.fingerprint == self.former_fingerprint != self.fingerprint
        lines = [] if is_known else rule_differences(old.rules, self.rules)
        if not (lines or is_same):
            lines = [f"the game's code (fingerprint {old.fingerprint} → {self.fingerprint})"]
        if old.bots != self.bots:
            lines.append(f"bots: {old.bots} → {self.bots}")
        if self.has_another_learner(old):
            lines.append("the learner, or the weights that the game comes with")
        return lines


class Recorded(_Data):
    """One figure: the `share` of games, a `mean` with its `spread`, or an `exact` value."""

    share: float | None = Field(None, ge=0, le=1)
    mean: float | None = Field(None, allow_inf_nan=False)
    spread: float = Field(0.0, ge=0, allow_inf_nan=False)
    exact: Scalar | None = None
    games: int = Field(0, ge=0)
    trainings: int = Field(1, ge=1)
    training_error: float = Field(0.0, ge=0, allow_inf_nan=False)
    """The standard error that the differences between its `trainings` give."""
    setup: Setup | None = None

    @classmethod
    def of(cls, figure: object) -> Self:
        if not isinstance(figure, Estimate):
            return cls(exact=brief(figure, longest=500))
        setup = None if figure.source is None else Setup.of(figure.source)
        if not figure.games:
            return cls(setup=setup)
        value = _rounded(figure.value)
        error, freedom = figure.scatter or (0.0, 0)
        basis: Any = {"trainings": round(freedom) + 1, "training_error": _rounded(error)}
        if figure.is_binary:
            return cls(share=value, games=figure.games, setup=setup, **basis)
        spread = _rounded(figure.spread) if figure.games > 1 else 0.0
        return cls(mean=value, spread=spread, games=figure.games, setup=setup, **basis)

    def model_post_init(self, _: object) -> None:
        if self.games and (self.share is None) == (self.mean is None):
            raise ValueError("a figure needs either a share or a mean")


class Record(_Data):
    """The figures of one size of a scenario."""

    workbench: str = VERSION
    figures: dict[str, Recorded]


def brief(value: object, longest: int = 60) -> Scalar:
    """A value as TOML can hold it in one line. Long data, such as a map, becomes a digest."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, bool | int | float):
        return value
    text = value if isinstance(value, str) else json.dumps(value, default=_plain)
    if len(text) <= longest and "\n" not in text:
        return text
    return f"data {hashlib.sha256(text.encode()).hexdigest()[:8]}"


def _plain(value: object) -> object:
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _rounded(number: float) -> float:
    return float(f"{number:.7g}")


def baseline_path(notebook: Path) -> Path:
    return notebook.with_suffix(".baseline.toml")


def read_baseline(path: Path) -> dict[Size, Record]:
    """The records in a baseline file, or none if there is no such file."""
    if not path.exists():
        return {}
    document = read_document(path)
    check_format(document, path, "baseline", FORMAT_VERSION)
    return {
        size: _record(document[size], f"The baseline {path} is damaged, {size}")
        for size in SIZES
        if size in document
    }


class _Section(BaseModel):
    """A record as it is stored: figures name a numbered setup, and setups share their rules."""

    workbench: str
    figures: dict[str, dict[str, Any]]
    setups: dict[str, Setup]
    rules: dict[str, Scalar]


def _record(stored: object, place: str) -> Record:
    section = validated(_Section, stored, place)
    setups = {
        number: setup.model_copy(update={"rules": section.rules | setup.rules})
        for number, setup in section.setups.items()
    }
    for figure in section.figures.values():
        if "setup" in figure:
            figure["setup"] = setups.get(str(figure["setup"]), figure["setup"])
    return validated(Record, {"workbench": section.workbench, "figures": section.figures}, place)


def write_baseline(path: Path, records: Mapping[Size, Record]) -> None:
    lines = [
        "# Recorded by `workbench scenario run --accept`.",
        toml_line("format", "workbench-baseline"),
        toml_line("version", FORMAT_VERSION),
    ]
    for size in SIZES:
        if size in records:
            lines += _section(size, records[size])
    save(path, "\n".join(lines) + "\n", same_format("baseline", FORMAT_VERSION))


def _section(size: Size, record: Record) -> list[str]:
    """One line a figure, so that a diff shows just the figures that moved."""
    setups: list[Setup] = []
    figures = {}
    for name, figure in record.figures.items():
        figures[name] = figure.model_dump(exclude={"setup"}, exclude_defaults=True)
        if figure.setup is not None:
            if figure.setup not in setups:
                setups.append(figure.setup)
            figures[name]["setup"] = setups.index(figure.setup) + 1
    first = setups[0].rules if setups else {}
    common = {name: value for name, value in first.items() if all(name in s.rules for s in setups)}
    listed = {
        str(number): setup.model_dump(exclude_defaults=True)
        | {"rules": {name: v for name, v in setup.rules.items() if common.get(name) != v}}
        for number, setup in enumerate(setups, 1)
    }
    lines = ["", f"[{size}]", toml_line("workbench", record.workbench)]
    for title, table in (("figures", figures), ("setups", listed), ("rules", common)):
        lines += ["", f"[{size}.{title}]", *(toml_line(key, value) for key, value in table.items())]
    return lines


def toml_line(key: str, value: object) -> str:
    if not isinstance(value, dict):
        return tomli_w.dumps({key: value}).strip()
    inside = ", ".join(toml_line(*item) for item in value.items())
    return f"{toml_line(key, 0).removesuffix('0')}{{{inside}}}"
