"""Running one notebook with papermill, in this very Python, within a time limit."""

import copy
import logging
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import papermill
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError
from nbformat.v4 import new_code_cell

from workbench.engine.errors import upgrade_step
from workbench.scenario.messages import Log, RunOptions
from workbench.scenario.session import LOG_FILE, OPTIONS_FILE

SETUP_TAG = "workbench-setup"
INJECTED_TAG = "injected-parameters"
_SCAFFOLDING = {SETUP_TAG, "papermill-error-cell-tag"}
_SPEC = KernelSpec(
    argv=[
        sys.executable,
        *("-m", "ipykernel_launcher", "-f", "{connection_file}"),
        "--IPKernelApp.log_level=CRITICAL",  # it logs an ordinary shutdown as an error
    ],
    display_name="Python 3",
    language="python",
)
_QUIET = logging.getLogger(__name__)
_QUIET.setLevel(logging.CRITICAL)


@dataclass
class Execution:
    notebook: Any
    log: Log
    problem: str | None
    """Why the notebook did not run to its end."""


def execute(
    notebook: Any, parameters: dict[str, Any], options: RunOptions, timeout: float, bar: str | None
) -> Execution:
    """Run a notebook. An interrupt ends its kernel and is raised again."""
    with tempfile.TemporaryDirectory(prefix="workbench-scenario-") as name:
        folder = Path(name)
        (folder / OPTIONS_FILE).write_text(options.model_dump_json(), encoding="utf-8")
        setup = f"__import__('importlib').import_module('workbench.scenario.session').begin({name!r}, get_ipython())"  # noqa: E501
        notebook = copy.deepcopy(notebook)
        _inject(notebook, parameters)
        notebook.cells.insert(0, new_code_cell(setup, metadata={"tags": [SETUP_TAG]}))
        thread = _PapermillThread(notebook, options.notebook.parent, bar, folder / "kernel.log")
        in_time = thread.run(timeout)
        saved = folder / LOG_FILE
        log = Log.model_validate_json(saved.read_bytes()) if saved.exists() else Log()
    executed = thread.notebook
    executed.metadata.pop("papermill", None)
    executed.cells = [c for c in executed.cells if not _SCAFFOLDING & {*c.metadata.get("tags", [])}]
    if in_time:
        return Execution(executed, log, thread.problem(log.stopped_at))
    limit = f"Timed out after {timeout:g} seconds{thread.place()}. Allow longer with --timeout."
    return Execution(executed, log, limit)


def _inject(notebook: Any, parameters: dict[str, Any]) -> None:
    """Papermill's own way writes tuples, sets and the keys of dicts as text."""
    cells = [cell for cell in notebook.cells if INJECTED_TAG not in cell.metadata.get("tags", [])]
    if parameters:
        lines = ["# Parameters", *(f"{name} = {value!r}" for name, value in parameters.items())]
        at = ["parameters" in cell.metadata.get("tags", []) for cell in cells].index(True) + 1
        cells.insert(at, new_code_cell("\n".join(lines), metadata={"tags": [INJECTED_TAG]}))
    notebook.cells = cells


class _PapermillThread:
    """Papermill on a thread: on the main one, it takes Ctrl-C for a kernel that died."""

    def __init__(self, notebook: Any, cwd: Path, bar: str | None, log: Path):
        self.notebook, self._kernel_log, self._last_words = notebook, log, ""
        self._arguments = {
            "cwd": cwd,
            "progress_bar": bar is not None and {"desc": bar, "leave": False},
        }
        self._managers: list[AsyncKernelManager] = []
        self._finished = threading.Event()
        self._error: BaseException | None = None
        self._cell: Any = None

    def run(self, timeout: float) -> bool:
        """Whether the notebook ended, well or badly, in time."""
        deadline = time.monotonic() + timeout
        threading.Thread(target=self._execute, daemon=True).start()
        try:
            while not self._finished.wait(0.1):
                if time.monotonic() > deadline:
                    return False
            return True
        finally:
            while not self._finished.is_set():
                self._kill_kernel()
                self._finished.wait(0.2)

    def place(self) -> str:
        if self._cell is None or SETUP_TAG in self._cell.metadata.get("tags", []):
            return ""
        first_line = self._cell.source.strip().partition("\n")[0][:60]
        return f" in the cell that begins `{first_line}`"

    def problem(self, line: str) -> str | None:
        error = self._error
        if isinstance(error, papermill.PapermillExecutionError):
            kind = "" if error.ename == "BadInput" else error.ename
            what = ": ".join(filter(None, [kind, error.evalue]))
            at_line = f" at `{line[:100]}`," if line else ""
            return f"{what}\nIt stopped{at_line}{self.place()}.{upgrade_step(what)}"
        if isinstance(error, DeadKernelError):
            return f"The kernel died{self.place()}: it crashed, or ran out of memory."
        if error is not None:
            return f"The kernel failed{self.place()}: {error}\n{self._last_words}".strip()
        # Papermill counts sys.exit() as success, though the later cells have checked nothing.
        code = [c for c in self.notebook.cells if c.cell_type == "code" and c.source.strip()]
        if any(out.get("ename") == "SystemExit" for cell in code[:-1] for out in cell.outputs):
            return f"It exited{self.place()}, so the cells after that did not run."
        return None

    def _kill_kernel(self) -> None:
        for manager in self._managers:
            process = getattr(manager.provisioner, "process", None)
            if process is not None:
                process.kill()

    def _execute(self) -> None:
        managers, log = self._managers, self._kernel_log

        class ThisPython(AsyncKernelManager):
            """Ignores the user's kernels, one of which may also be called python3."""

            def __init__(self, **options: Any) -> None:
                super().__init__(**options, log=_QUIET)
                managers.append(self)

            async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
                # Its own complaints, as while it shuts down, are no news about the scenario.
                with log.open("ab") as file:
                    await super().start_kernel(**options, stderr=file)

            @property
            def kernel_spec(self) -> KernelSpec:
                return _SPEC

        logging.getLogger("papermill").setLevel(logging.CRITICAL)  # we report its errors ourselves
        try:
            papermill.execute_notebook(
                self.notebook,
                None,
                kernel_name="python3",
                language="python",
                kernel_manager_class=ThisPython,
                store_widget_state=False,
                on_notebook_start=lambda notebook: setattr(self, "notebook", notebook),
                on_cell_execute=lambda cell, cell_index: setattr(self, "_cell", cell),
                **self._arguments,
            )
        except BaseException as error:  # noqa: BLE001 - whatever it is, the next scenario still runs
            self._error = error
            if log.exists():
                self._last_words = log.read_text(errors="replace").strip().rpartition("\n")[2]
        finally:
            self._finished.set()
