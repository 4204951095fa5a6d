"""Makes pytest run every notebook in this folder as a scenario, at its quick size."""

from workbench.scenario.testing import pytest_collect_file

__all__ = ["pytest_collect_file"]
