"""A packed scenario: one zip file with the notebook, and all that it needs to run elsewhere."""

import atexit
import io
import os
import platform
import shutil
import tempfile
import warnings
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from importlib import metadata
from pathlib import Path, PurePosixPath

import pydantic
import tomli_w

from workbench.engine.errors import BadInput
from workbench.engine.storage.files import check_format, read_bytes, read_document, save
from workbench.engine.storage.validation import validated
from workbench.engine.version import VERSION

FORMAT_VERSION = 1
SUFFIX, MANIFEST, WEIGHTS = ".zip", "workbench-pack.toml", "workbench-weights"
SIZE_LIMIT = 2_000_000_000


class _Manifest(pydantic.BaseModel):
    notebook: str
    workbench: str
    python: str
    packages: dict[str, str]


def earlier_pack(path: Path) -> str | None:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        if MANIFEST in archive.namelist():
            return None
    return "is not a packed scenario"


def write(
    path: Path,
    notebook: Path,
    files: Mapping[Path, Path],
    weights: Iterable[Path],
    modules: Iterable[str],
    overwrite: bool = False,
) -> Path:
    """`files` gives each file's place, and places keep their ways to each other."""
    root = Path(os.path.commonpath([place.parent for place in (notebook, *files.values())]))
    names = {place.relative_to(root).as_posix(): file for file, place in files.items()}
    names |= {f"{WEIGHTS}/{file.name}": file for file in weights}
    owners = metadata.packages_distributions()
    packages = sorted({package for module in modules for package in owners.get(module, ())})
    manifest = _Manifest(
        notebook=notebook.relative_to(root).as_posix(),
        workbench=VERSION,
        python=platform.python_version(),
        packages={package: metadata.version(package) for package in packages},
    )
    header = {"format": "workbench-pack", "version": FORMAT_VERSION}
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(MANIFEST, tomli_w.dumps(header | manifest.model_dump()))
        for name, file in sorted(({manifest.notebook: notebook} | names).items()):
            archive.writestr(name, read_bytes(file, SIZE_LIMIT))
    return save(path, content.getvalue(), earlier_pack, overwrite)


def unpack(path: Path) -> tuple[Path, Path]:
    """Into a folder that lasts as long as this process. Gives that, and the notebook."""
    folder = Path(tempfile.mkdtemp(prefix="workbench-pack-")).resolve()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    try:
        with zipfile.ZipFile(io.BytesIO(read_bytes(path, SIZE_LIMIT))) as archive:
            if sum(each.file_size for each in archive.infolist()) > SIZE_LIMIT:
                raise BadInput(f"{path} unpacks to over {SIZE_LIMIT:,} bytes, the limit.")
            archive.extractall(folder)  # it keeps every name inside the folder
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise BadInput(f"{path} is damaged, or is not a zip file: {error}.") from None
    # One that was unpacked and zipped again has a folder around it.
    file = next(iter([*folder.glob(MANIFEST), *folder.glob(f"*/{MANIFEST}")]), None)
    if file is None:
        raise BadInput(f"{path} is not a packed scenario: it has no {MANIFEST}.")
    document = read_document(file)
    check_format(document, path, "pack", FORMAT_VERSION)
    manifest = validated(_Manifest, document, f"{path} is damaged")
    notebook = file.parent.joinpath(*PurePosixPath(manifest.notebook).parts).resolve()
    if not (notebook.is_relative_to(folder) and notebook.is_file()):
        raise BadInput(f"{path} is damaged: it lacks its notebook, {manifest.notebook}.")
    _warn_of_other_versions(path, manifest)
    return file.parent, notebook


def _warn_of_other_versions(path: Path, manifest: _Manifest) -> None:
    others = [f"Workbench {manifest.workbench} (here {VERSION})"] * (manifest.workbench != VERSION)
    for package, packed in manifest.packages.items():
        here = "missing"
        with suppress(metadata.PackageNotFoundError, ValueError):
            here = metadata.version(package)
        others += [f"{package} {packed} (here {here})"] * (here != packed)
    if others:
        warnings.warn(f"{path} was packed with {', '.join(others)}.", stacklevel=1)
