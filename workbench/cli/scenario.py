"""`workbench scenario run` and `pack`."""

from __future__ import annotations

import sys
import textwrap
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from workbench.cli import options
from workbench.cli.exits import BAD_INPUT, FAILED, INTERRUPTED
from workbench.engine.errors import BadInput
from workbench.engine.storage.files import read_document

if TYPE_CHECKING:
    from workbench.scenario.runner import Outcome

app = typer.Typer(no_args_is_help=True, help="Run scenarios, as tests and as reports.")


class _WithPairs(TyperCommand):
    """Typer cannot repeat an option of two values, so `-p NAME VALUE` becomes `-p NAME=VALUE`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        joined: list[str] = []
        for word in args:
            if len(joined) > 1 and joined[-2] in ("-p", "--parameter") and "=" not in joined[-1]:
                joined[-1] += f"={word}"
            else:
                joined.append(word)
        return super().parse_args(ctx, joined)


@app.command(cls=_WithPairs)
def run(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[NOTEBOOK]...",
            help="Notebooks, folders of them, packs, or TOML or YAML grids.",
            show_default="scenarios",
        ),
    ] = None,
    parameters: Annotated[
        list[str] | None,
        typer.Option("--parameter", "-p", metavar="NAME VALUE", help="Set a notebook's parameter."),
    ] = None,
    settings: options.Settings = None,
    rules: options.RulesFile = None,
    quick: Annotated[bool, typer.Option("--quick", help="Use the tests' small size.")] = False,
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="Where reports go.")] = Path(
        "reports"
    ),
    pdf: Annotated[bool, typer.Option("--pdf", help="Write each report as a PDF too.")] = False,
    accept: Annotated[bool, typer.Option("--accept", help="Record new baselines.")] = False,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    checkpoint: options.Checkpoint = None,
    timeout: Annotated[float, typer.Option(min=1, help="Seconds allowed for each run.")] = 1800,
    overwrite: options.Overwrite = False,
) -> None:
    """Run scenarios, check what they expect, and write a report on each."""
    from workbench.scenario import report, runner
    from workbench.scenario.grid import Request
    from workbench.scenario.plan import plan
    from workbench.study.running.runner import Runner

    common = Request(Path(), _typed(parameters), options.parse_settings(settings), rules, quick)
    if rules is not None:
        read_document(rules)
    with Runner("", workers, scheduler, checkpoint, progress=False):
        pass  # refuses a bad option, or a scheduler that is not there, before any notebook starts
    jobs = plan(paths or [], common)
    if accept:
        runner.check_acceptable(jobs)
    jobs = report.sparing_other_reports(out, jobs)
    report.check_folder(out, jobs, overwrite)
    means = {"workers": workers, "scheduler": scheduler, "accept": accept}
    kept_in = checkpoint and checkpoint.expanduser().resolve()
    outcomes = []
    index = None
    try:
        for number, job in enumerate(jobs, 1):
            print(f"[{number}/{len(jobs)}] {job.label}", file=sys.stderr, flush=True)
            bar = "Cells" if sys.stderr.isatty() else None
            outcome = runner.run_job(job, timeout, bar, checkpoint=kept_in, **means)
            outcome.may_skip = len({other.request.notebook for other in jobs}) > 1
            _print_outcome(outcome, report.publish(outcome, out, overwrite, pdf))
            if outcome.executed is not None and not outcome.is_left_out:
                index = out / report.INDEX
            outcome.executed = None  # a large grid must not keep every page in memory
            outcomes.append(outcome)
    except KeyboardInterrupt:
        print("Interrupted. No baseline was changed.", file=sys.stderr)
        raise typer.Exit(INTERRUPTED) from None
    if accept:
        changed = runner.accept_baselines(outcomes)
        print("\n".join(f"Recorded {path}" for path in changed) or "No baseline changed.")
    _finish(outcomes, index)


@app.command()
def pack(
    notebook: Annotated[Path, typer.Argument(metavar="NOTEBOOK", help="A scenario.")],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The .zip file.", show_default="NAME.zip")
    ] = None,
    timeout: Annotated[float, typer.Option(min=1, help="Seconds allowed for each run.")] = 1800,
    overwrite: options.Overwrite = False,
) -> None:
    """Run a scenario, and write one file with all that it needs to run elsewhere."""
    from workbench.scenario import packing

    out = out or Path(f"{notebook.stem}.zip")
    outcome = packing.pack(notebook, out, timeout, overwrite)
    _print_outcome(outcome, None)
    names = ", ".join(file.name for file in (notebook, *outcome.log.needs))
    print(f"Packed {names} into {out}. To run it: workbench scenario run {out}")


def _typed(parameters: list[str] | None) -> dict[str, Any]:
    from workbench.scenario.notebook import Typed

    typed = {}
    for parameter in parameters or []:
        name, equals, value = parameter.partition("=")
        if not equals:
            raise BadInput(f"-p takes a name and a value, such as -p games 500, not '{parameter}'.")
        typed[name.strip()] = Typed(value)
    return typed


def _print_outcome(outcome: Outcome, executed: Path | None) -> None:
    colour = {"passed": "green", "skipped": "yellow"}.get(outcome.standing, "red")
    standing = typer.style(outcome.standing.upper(), fg=colour, bold=True)
    typer.echo(f"{standing}  {outcome.job.label}: {outcome.job.question}")
    for answer in outcome.log.answers[:1]:
        typer.echo(textwrap.fill(answer, 100, initial_indent="  ", subsequent_indent="  "))
    for line in outcome.details:
        typer.echo(f"    {line}")
    if executed is not None:
        typer.echo(f"    The executed notebook is {executed}")


def _finish(outcomes: list[Outcome], index: Path | None) -> None:
    counts = Counter(outcome.standing for outcome in outcomes)
    went_wrong = counts["bad input"] or counts["failed"]
    if not went_wrong and all(outcome.missed_rule_change for outcome in outcomes):
        raise BadInput(f"The rule change fits no scenario. {_likeliest_reason(outcomes)}")
    tally = ", ".join(f"{count} {standing}" for standing, count in counts.items())
    print(f"\n{tally}." if index is None else f"\n{tally}. Reports: {index}")
    if went_wrong:
        raise typer.Exit(BAD_INPUT if counts["bad input"] else FAILED)


def _likeliest_reason(outcomes: list[Outcome]) -> str:
    """Each game refuses a misspelt rule, but only the one that was meant knows a near name."""
    reasons = [outcome.problem.splitlines()[0] for outcome in outcomes if outcome.problem]
    near = [reason for reason in reasons if "Did you mean" in reason]
    return (near or reasons or ["No notebook calls wb.game."])[0]
