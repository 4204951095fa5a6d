"""The games that come with Workbench. Call this, as `wb.games()`, for the name of every game."""

import sys
from types import ModuleType

from workbench.engine import registry


class _Listing(ModuleType):
    """`wb.games` is both this package and the function that lists the games."""

    def __call__(self) -> list[str]:
        return registry.names()


sys.modules[__name__].__class__ = _Listing
