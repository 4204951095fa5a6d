import pytest

from tests.browser import chromium, jupyter, notebook, page

__all__ = ["chromium", "jupyter", "notebook", "page"]


@pytest.fixture(autouse=True)
def brisk_bots(monkeypatch):
    monkeypatch.setattr("workbench.ui.board.session.BEAT_SECONDS", 0.01)
