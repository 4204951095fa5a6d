"""`workbench lab`."""

import json
import os
import sys
import tempfile
from pathlib import Path
from typing import Annotated, Any

import typer

from workbench.engine.errors import BadInput
from workbench.engine.storage.files import never, save

PASS_OPTIONS_ON = {"allow_extra_args": True, "ignore_unknown_options": True}
START_NOTEBOOK = "notebooks/start.ipynb"
OWN_NOTEBOOK = "design.ipynb"  # of a folder that `workbench new` laid out
DEFAULT_FOLDER = Path("workbench-notebooks")
PACKAGE = Path(__file__).resolve().parent.parent
SHIPPED = PACKAGE / "shipped"  # only in a wheel; a checkout keeps them beside the package


def lab(
    context: typer.Context,
    folder: Annotated[
        str | None,
        typer.Argument(
            help="Where your notebooks live. Ours are copied there, never over a file of yours.",
            show_default=f"the checkout, or ./{DEFAULT_FOLDER}",
        ),
    ] = None,
) -> None:
    """Open JupyterLab on the start notebook.

    Options after FOLDER, such as --no-browser and --port 8890, go to JupyterLab.
    """
    extra = list(context.args)
    if folder is not None and folder.startswith("-"):
        extra.insert(0, folder)
        folder = None
    root = prepare_folder(None if folder is None else Path(folder).expanduser())
    print(f"Your notebooks are in {root}", file=sys.stderr)
    with tempfile.TemporaryDirectory(prefix="workbench-lab-") as settings:
        use_own_kernel(Path(settings))
        _serve(root, extra)


def prepare_folder(folder: Path | None) -> Path:
    """The folder to serve, with any of our notebooks and scenarios that it lacks."""
    if _is_own_game(folder or Path.cwd()):
        return (folder or Path.cwd()).resolve()
    source = SHIPPED if SHIPPED.is_dir() else PACKAGE.parent
    if folder is None:
        if source != SHIPPED:
            return source
        folder = Path.cwd() if Path(START_NOTEBOOK).exists() else DEFAULT_FOLDER
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"{folder} is a file. Give the folder for your notebooks.")
    for original in [*source.glob("notebooks/**/*"), *source.glob("scenarios/**/*")]:
        relative = original.relative_to(source)
        is_litter = any(part.startswith((".", "__")) for part in relative.parts)
        if original.is_file() and not is_litter and not os.path.lexists(folder / relative):
            save(folder / relative, original.read_bytes(), never)
    return folder.resolve()


def _is_own_game(folder: Path) -> bool:
    return (folder / OWN_NOTEBOOK).is_file() and (folder / "game.py").is_file()


def use_own_kernel(folder: Path) -> None:
    """Settings for this one server, so that the user's own Jupyter is left as it is."""
    files: dict[str, Any] = {
        # First on the path, this wins over any other kernel that is called python3.
        "kernels/python3/kernel.json": {
            "argv": [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"],
            "display_name": "Python 3 (Workbench)",
            "language": "python",
            "metadata": {"debugger": True},
        },
        "labconfig/default_setting_overrides.json": {
            "@jupyterlab/apputils-extension:notification": {
                "fetchNews": "false",
                "checkForUpdates": False,
            }
        },
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True)
        (folder / name).write_text(json.dumps(content), encoding="utf-8")
    for variable in ("JUPYTER_PATH", "JUPYTER_CONFIG_PATH"):
        paths = filter(None, [str(folder), os.environ.get(variable)])
        os.environ[variable] = os.pathsep.join(paths)


def _serve(root: Path, extra: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    first = OWN_NOTEBOOK if _is_own_game(root) else START_NOTEBOOK
    settings = {
        "--ServerApp.root_dir": str(root),
        "--LabApp.default_url": f"/lab/tree/{first}",
        "--LabApp.extension_manager": "readonly",  # the default one looks things up online
    }
    given = {argument.partition("=")[0] for argument in extra}
    arguments = [f"{name}={value}" for name, value in settings.items() if name not in given]
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in given:
        arguments.append("--allow-root")  # as in a container, where Jupyter would refuse to start
    LabApp.launch_instance(arguments + extra)  # type: ignore[no-untyped-call]
