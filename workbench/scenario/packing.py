"""`workbench scenario pack`: running a notebook to see what it needs, and trying the pack."""

import re
import tempfile
from pathlib import Path

from workbench.bots.network.names import MARK, bot_with
from workbench.engine.errors import BadInput
from workbench.engine.storage.files import check_replaceable, read_bytes, save
from workbench.scenario import pack_file
from workbench.scenario.grid import Request
from workbench.scenario.plan import plan
from workbench.scenario.runner import Outcome, run_job
from workbench.study.keeping.baseline import baseline_path


def pack(notebook: Path, out: Path, timeout: float, overwrite: bool = False) -> Outcome:
    """Gives the run at full size from which the pack was made."""
    if notebook.suffix != ".ipynb" or out.suffix.lower() != pack_file.SUFFIX:
        raise BadInput("This packs one .ipynb file into a .zip file.")
    check_replaceable(out, pack_file.earlier_pack, overwrite)
    outcome = _run(notebook, timeout, quick=False)
    log, notebook = outcome.log, notebook.resolve()
    baseline = baseline_path(notebook)
    files = log.needs | ({baseline: baseline} if baseline.exists() else {})
    given = " ".join(bot for run in log.played for bot in run.about.plain_bots)
    with tempfile.TemporaryDirectory() as folder:
        hashes = set(re.findall(rf"{MARK}(\w+)", given))
        weights = [bot_with(each).save(Path(folder, f"{each}.bot")) for each in hashes]
        draft = pack_file.write(Path(folder, out.name), notebook, files, weights, log.modules)
        trial = _run(draft, timeout, quick=True)
        unpacked = trial.job.request.unpacked
        for file in (f for f in trial.log.needs if unpacked and not f.is_relative_to(unpacked)):
            raise BadInput(
                f"{notebook.name} names {file} by its whole path, which another computer will not "
                "have. Name it from the notebook's folder."
            )
        save(out, read_bytes(draft, pack_file.SIZE_LIMIT), pack_file.earlier_pack, overwrite)
    return outcome


def _run(path: Path, timeout: float, *, quick: bool) -> Outcome:
    (job,) = plan([path], Request(quick=quick))
    outcome = run_job(job, timeout, is_packing=True)
    if outcome.problem is not None:
        raise BadInput(f"Nothing is packed, since {path.name} does not run. {outcome.problem}")
    return outcome
