"""A class's variants side by side, each against the game that it changes, ready for marking."""

import csv
import io
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from workbench.bots.lineup import Player
from workbench.engine.errors import BadInput, WorkbenchError, unknown
from workbench.engine.game import Game
from workbench.engine.storage.files import PathLike, save
from workbench.engine.storage.spreadsheet import guard_formula
from workbench.study.classroom import hand_in_file
from workbench.study.classroom.folder import given_games, problem_sections, read_all
from workbench.study.classroom.hand_in_file import HandIn
from workbench.study.compare import Comparison
from workbench.study.estimate import Estimate
from workbench.study.page import Example, Page, Section, Study, Table, value_text
from workbench.study.provenance import notes_of
from workbench.study.results.figures import outcome_table
from workbench.study.running.job import Job
from workbench.study.running.runner import Runner
from workbench.study.simulate import bots_for
from workbench.study.text import count_of, listed

RUBRIC = {
    "Aim": "Names something that players feel, and predicts which figure will move and which way.",
    "Change": "Is small, serves the aim, and leaves a game that ends and that any seat can win.",
    "Evidence": "Gives games, bots and intervals, and calls noise no clear difference.",
    "Explanation": "Says why the figures moved, and what bots cannot tell about people.",
}
SCALE = "0: missing; 1: in part; 2: in full"


@dataclass(frozen=True)
class Entry:
    file: str
    work: HandIn
    code: str
    game: Game | None = None
    """None while its code waits for the teacher."""
    comparison: Comparison | None = None
    failed: bool = False
    """Whether its code was run and raised an error, which `HandIns.problems` has."""

    @property
    def changes(self) -> str:
        if self.game is None:
            return "holds code, which " + ("failed" if self.failed else "was not run")
        fields = self.game.fields
        values = [
            f"{name} changed"
            if fields[name].kind == "data"
            else f"{name} {value_text(fields[name].default)} → {value_text(value)}"
            for name, value in self.game.changes.items()
        ]
        own = ["a game of their own"] * bool(self.work.game_code)
        return "; ".join([*own, *values, *self.game.code_changes.values()]) or "none"

    @property
    def findings(self) -> str:
        if self.comparison is None:
            return ""
        moved = [self.comparison[key] for key in self.comparison.changed]
        findings = [
            *(f"{each.label} {each.change_text}" for each in moved),
            self.comparison.untried,
        ]
        return "; ".join(filter(None, findings)) or "nothing"


@dataclass(frozen=True, repr=False)
class HandIns(Study):
    """What `load_hand_ins` returns."""

    _entries: Sequence[Entry]
    problems: dict[str, str]
    """Each file that could not be read or played, and why."""
    rubric: Mapping[str, str]
    complete: bool = True

    @property
    def variants(self) -> dict[str, Game]:
        """By file, ready for `wb.play`."""
        return {each.file: each.game for each in self._entries if each.game is not None}

    @property
    def waiting(self) -> dict[str, str]:
        """The code that was not run, by file."""
        return {each.file: each.code for each in self._entries if each.game is None}

    @property
    def estimates(self) -> dict[str, Estimate]:
        return {
            f"{entry.file}: {figure.name}": figure
            for entry in self._entries
            if entry.comparison
            for figure in entry.comparison.after.estimates.values()
        }

    @property
    def verdict(self) -> str:
        played = [entry.comparison for entry in self._entries if entry.comparison]
        moved = sum(bool(each.changed) for each in played)
        text = f"Of {count_of(len(played), 'variant')} played, {moved} clearly changed a figure."
        swings = [
            f"{entry.work.student} ({change.name} {' to '.join(change.values_text)})"
            for entry in self._entries
            if entry.comparison
            for change in entry.comparison.outcome_changes[:1]
        ]
        text += f" The outcome clearly moved for {listed(swings)}." * bool(swings)
        if self.waiting:
            text += (
                f" Not run, because of the code in it: {listed(list(self.waiting))}. Read it "
                "below, and allow the files that you trust (in Python, run_code=[...])."
            )
        return text + f" Left out: {listed(list(self.problems))}." * bool(self.problems)

    def save_marking_sheet(self, path: PathLike, *, overwrite: bool = False) -> Path:
        """A CSV file with a row for each hand-in, and an empty column for each criterion."""
        return save(path, self._marking_sheet(), lambda _: "may hold marks", overwrite)

    def _marking_sheet(self) -> bytes:
        rows = [["Student", "File", "Changes", "Clearly moved", "Their aim", "Their evidence"]]
        rows[0] += [*(f"{name} (0 to 2)" for name in self.rubric), "Feedback"]
        for each in self._entries:
            work = each.work
            rows.append([work.student, each.file, each.changes, each.findings, work.aim])
            rows[-1].append(work.evidence)
        rows += [["", file, problem] for file, problem in self.problems.items()]
        sheet = io.StringIO()
        csv.writer(sheet).writerows(
            [*map(guard_formula, row), *[""] * (len(rows[0]) - len(row))] for row in rows
        )
        return sheet.getvalue().encode("utf-8-sig")  # or Excel guesses

    def _page(self) -> Page:
        played = [(entry, entry.comparison) for entry in self._entries if entry.comparison]
        sections = problem_sections(self.problems)
        bases = {each.before.fingerprint: each.before for _, each in played}
        for fingerprint, base in bases.items():
            rows = [(("As it was", ""), base)] + [
                ((entry.work.student, entry.changes), each.after)
                for entry, each in played
                if each.before.fingerprint == fingerprint
            ]
            table = outcome_table("Side by side", rows, ("", "Changes"))
            sections.append(Section(base.about.title, charts=[table]))
        sections += map(_section, self._entries)
        rubric = Table(SCALE, ("Criterion", "For full marks"), list(self.rubric.items()))
        sections.append(Section("Marking rubric", charts=[rubric]))
        basis = dict.fromkeys(f"{b.games_text} by {b.about.bots_text}" for b in bases.values())
        notes = notes_of(side.about for _, each in played for side in (each.before, each.after))
        return Page("The class's variants", "; ".join(basis), sections, notes=notes)


def _section(entry: Entry) -> Section:
    work, comparison = entry.work, entry.comparison
    told = {
        "Changes": entry.changes,
        "Their aim": work.aim,
        "Their evidence": work.evidence,
        "Clearly moved": entry.findings,
    }
    return Section(
        f"{work.student}: {work.name}",
        charts=[Table("Handed in", ("File", entry.file), [row for row in told.items() if row[1]])],
        status="note" if entry.game is None else "",
        code=entry.code,
        example=Example("a game of it", lambda: comparison.after.replay(0)) if comparison else None,
    )


def load_hand_ins(
    folder: PathLike,
    games: Game | Iterable[Game] = (),
    *,
    run_code: bool | Collection[str] = False,
    rubric: Mapping[str, str] | None = None,
    bots: Player | None = None,
    bot_games: int = 200,
    seed: int = 0,
    progress: bool = True,
) -> HandIns:
    """Read the variants in a folder, and have bots play each beside the game that it changes.

    Args:
        folder: Its sub-folders are read too. A damaged file is named, and the rest load.
        games: Games of your own that the class changed, so that their copies need not be run.
        run_code: The files whose code may run, or True for all. It runs with your rights.
        rubric: Each criterion, and what earns full marks.
    """
    known = given_games(games)

    def read(path: Path) -> Entry:
        work = hand_in_file.read(path)
        try:
            return Entry("", work, work.code_to_run(known))
        except BadInput as error:
            raise BadInput(f"{path}: {error}") from None

    found, problems = read_all(folder, ".toml", read)
    trusted = _trusted(run_code, [*found, *problems])
    entries = []
    with Runner("Hand-ins", progress=progress) as runner:
        for file, entry in found.items():
            try:
                if entry.code and file not in trusted:
                    entries.append(replace(entry, file=file))
                    continue
                game = hand_in_file.build(entry.work, file, known)
            except BadInput as error:
                problems[file] = str(error)
                entries += [replace(entry, file=file, failed=True)] * bool(entry.code)
                continue
            jobs = [Job(each, bots_for(game, bots), bot_games, seed) for each in (game.base, game)]
            jobs[0].unplayed  # noqa: B018 - a bad argument is the teacher's, and raises here
            try:
                before, after = runner.play(jobs)
                entries.append(Entry(file, entry.work, entry.code, game, Comparison(before, after)))
            except WorkbenchError as error:
                problems[file] = f"{file}: {error}"
    entries.sort(key=lambda entry: entry.work.student.casefold())
    return HandIns(entries, problems, dict(rubric or RUBRIC), not runner.interrupted)


def _trusted(run_code: bool | Collection[str], files: Sequence[str]) -> Collection[str]:
    if isinstance(run_code, bool):
        return files if run_code else ()
    names = [run_code] if isinstance(run_code, str) else list(run_code)
    for name in names:
        if name not in files:
            raise unknown("file to run", name, files)
    return names
