"""Settings for every test.

Compiled code is cached in WORKBENCH_CACHE, by default the user's cache folder, so only the first
run of the tests pays for compiling.
"""

import os
import secrets
import signal

import pytest
from hypothesis import settings

from tests.browser import chromium, jupyter, notebook, page
from tests.commands import command
from tests.learners import brief_training, nothing_cached, shipped, small_bot

__all__ = [
    "brief_training",
    "chromium",
    "command",
    "jupyter",
    "notebook",
    "nothing_cached",
    "page",
    "shipped",
    "small_bot",
]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would ignore Ctrl-C


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.suffix == ".ipynb" or "chromium" in getattr(item, "fixturenames", ()):
            item.add_marker("slow")


@pytest.fixture(autouse=True)
def own_drafts(tmp_path_factory, monkeypatch):
    """Screens keep their work in the working folder, where one test would find another's."""
    name = f"drafts-{secrets.token_hex(4)}"
    monkeypatch.setattr("workbench.ui.kit.paths.DRAFTS", tmp_path_factory.getbasetemp() / name)
    designs = tmp_path_factory.getbasetemp() / f"{name}-designs"
    monkeypatch.setattr("workbench.ui.kit.paths.DESIGNS", designs)


@pytest.fixture(autouse=True)
def brisk_bots(monkeypatch):
    monkeypatch.setattr("workbench.ui.board.session.BEAT_SECONDS", 0.01)


def fail_if_skipped_in_ci(report):
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"In CI a skip is a failure. {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return fail_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return fail_if_skipped_in_ci((yield))
