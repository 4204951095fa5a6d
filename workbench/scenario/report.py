"""Reports: one self-contained page a run, and an index of all the pages in a folder."""

import hashlib
import html
import os
import platform
import re
from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import nbformat
from nbformat.v4 import new_markdown_cell
from pydantic import BaseModel, ValidationError

from workbench.engine.commands import command_text
from workbench.engine.errors import BadInput
from workbench.engine.storage.files import (
    SEAL,
    SEAL_COMMENT,
    check_replaceable,
    first_free,
    same_export,
    save,
)
from workbench.engine.version import VERSION
from workbench.scenario import cells
from workbench.scenario.messages import STATUS_WORDS, Played
from workbench.scenario.plan import EXECUTED_SUFFIX, Job, slugs
from workbench.scenario.rule_tables import rule_tables
from workbench.scenario.runner import Outcome
from workbench.scenario.templating import render
from workbench.study.provenance import notes_of
from workbench.study.text import count_of
from workbench.ui.kit.assets import CHART_MARK
from workbench.ui.pages.pdf import save_pdf
from workbench.ui.pages.static_html import page_head

INDEX = "index.html"
MOST_VARIANTS_TOLD = 6
_REPORT = same_export("a report", '<meta name="workbench-summary"')
_INDEX = same_export(
    "an index", r'(?s)<meta name="generator" content="Workbench.*<title>Scenarios<'
)
_EXECUTED = same_export("an executed notebook", SEAL.rstrip("0"))
_SUMMARY = re.compile('<meta name="workbench-summary" content="([^"]*)">')


class Summary(BaseModel):
    """A page's entry in the index. The page carries it, so the index can list earlier runs too."""

    version: int = 1
    question: str
    answer: str
    standing: str
    extent: str
    options: str
    source: str = ""
    """Tells one notebook from another of the same name, without publishing its path."""


def sparing_other_reports(folder: Path, jobs: Sequence[Job]) -> list[Job]:
    """The jobs, renamed where a page would replace that of another notebook of the same name."""
    renamed: list[Job] = []
    taken: set[str] = set()
    for job in jobs:
        source = _source(job, folder)
        for slug in slugs(job.request.notebook):
            if slug not in taken:
                earlier = _summary(folder / f"{slug}.html")
                if earlier is None or earlier.source in ("", source):
                    break
        taken.add(slug)
        renamed.append(replace(job, slug=slug))
    return renamed


def _source(job: Job, folder: Path) -> str:
    notebook, folder = (job.request.pack or job.request.notebook).resolve(), folder.resolve()
    # From the reports' folder, so that it stays the same when the whole project moves.
    way = Path(os.path.relpath(notebook, folder)) if notebook.drive == folder.drive else notebook
    return hashlib.sha256(os.fsencode(way.as_posix())).hexdigest()[:12]


def check_folder(folder: Path, jobs: Sequence[Job], overwrite: bool = False) -> None:
    """Refuse, before anything runs, a folder in which a report would replace someone's page."""
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"{folder} is a file. --out takes a folder.")
    check_replaceable(folder / INDEX, _INDEX, overwrite)
    for job in jobs:
        check_replaceable(folder / f"{job.slug}.html", _REPORT, overwrite)
    folder.mkdir(parents=True, exist_ok=True)


def publish(
    outcome: Outcome, folder: Path, overwrite: bool = False, pdf: bool = False
) -> Path | None:
    """Write a run's page and the index. If the run went wrong, returns its executed notebook."""
    if outcome.executed is None or outcome.is_left_out:
        return None
    slug = outcome.job.slug
    page = _page(outcome, folder)
    save(folder / f"{slug}.html", page + SEAL_COMMENT, _REPORT, overwrite)
    save(folder / INDEX, _index(folder) + SEAL_COMMENT, _INDEX, overwrite)
    if pdf:
        save_pdf(folder / f"{slug}.pdf", page, overwrite)
    # One that someone has worked in since is theirs: it is neither replaced nor cleared away.
    executed = first_free(folder / slug, EXECUTED_SUFFIX, _EXECUTED)
    if outcome.standing in ("passed", "skipped"):
        executed.unlink(missing_ok=True)
        return None
    notebook = outcome.executed.copy()
    note = "\n".join(f"    {line}" for line in [outcome.job.command, "", *outcome.details])
    notebook.cells = [new_markdown_cell(f"**This run did not pass.**\n\n{note}"), *notebook.cells]
    notebook.metadata = {**notebook.metadata, "workbench": SEAL}
    return save(executed, nbformat.writes(notebook), _EXECUTED)


def _page(outcome: Outcome, folder: Path) -> str:
    job, log = outcome.job, outcome.log
    body = cells.cells_html(outcome.executed, job.request.notebook.parent)
    played = [run for index, run in enumerate(log.played) if run not in log.played[:index]]
    steady = [f for f in log.findings if f.against_baseline and f.status in ("held", "recorded")]
    summary = Summary(
        question=job.question,
        answer=next(iter(log.answers), ""),
        standing=outcome.standing,
        extent=_extent(played),
        options=command_text(job.options),
        source=_source(job, folder),
    )
    return render(
        "report.html",
        title=job.question,
        summary=summary,
        outcome=outcome,
        head=page_head(charts=CHART_MARK in body),
        code_style=cells.CODE_STYLE,
        body=body,
        games=list(dict.fromkeys(run.about.title for run in played)),
        summaries={run.about.title: run.summary for run in played if run.summary},
        changes={run.about.heading: run.changes for run in played if run.changes},
        most_variants=MOST_VARIANTS_TOLD,
        needs=_needs(outcome),
        prominent=[finding for finding in log.findings if finding not in steady],
        steady=steady,
        status_words=STATUS_WORDS,
        rule_tables=rule_tables(played),
        played=played,
        notes=notes_of(run.about for run in played),
        versions=f"Workbench {VERSION}, Python {platform.python_version()}, "
        f"Numba {version('numba')}, NumPy {version('numpy')}",
    )


def _needs(outcome: Outcome) -> list[str]:
    """By their ways from the notebook, so that a page gives away no folder of the author's."""
    request = outcome.job.request
    home = request.notebook.resolve().parent
    places = [] if request.pack else outcome.log.needs.values()
    return [p.relative_to(home).as_posix() if p.is_relative_to(home) else p.name for p in places]


def _extent(played: Sequence[Played]) -> str:
    if not played:
        return ""
    titles = " and ".join(dict.fromkeys(run.about.title for run in played))
    return f"{count_of(sum(run.games for run in played), 'game')} of {titles}, played by bots."


def _index(folder: Path) -> str:
    pages = sorted(folder.glob("*.html"), key=_in_natural_order)
    entries = [(page.name, summary) for page in pages if (summary := _summary(page))]
    return render("index.html", title="Scenarios", entries=entries)


def _summary(page: Path) -> Summary | None:
    found = _SUMMARY.search(_opening(page)) if page.is_file() else None
    try:
        return Summary.model_validate_json(html.unescape(found[1])) if found else None
    except ValidationError:
        return None


def _in_natural_order(page: Path) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), page.stem)


def _opening(page: Path) -> str:
    with page.open(encoding="utf-8", errors="replace") as file:
        return file.read(100_000)
