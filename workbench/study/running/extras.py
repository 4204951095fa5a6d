"""Libraries that only some studies need."""

import importlib
from typing import Any

from workbench.engine.errors import WorkbenchError


def import_extra(module: str, extra: str, purpose: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise WorkbenchError(
            f"{purpose} needs the package {module}, which is not installed. "
            f'To get it: pip install "tabletop-workbench[{extra}]"'
        ) from None
