"""Builds the manual into the wheel, so that an installed copy can open it with no network."""

import subprocess
import sys
import tempfile
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Manual(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._site = tempfile.TemporaryDirectory()
        if version != "editable":  # a checkout builds its own, when it is asked for
            command = [sys.executable, "-m", "mkdocs", "build", "-q", "-d", self._site.name]
            subprocess.run(command, cwd=self.root, check=True)
            build_data["force_include"][self._site.name] = "workbench/shipped/manual"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._site.cleanup()
