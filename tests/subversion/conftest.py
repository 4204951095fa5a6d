import pytest

from tests.browser import chromium, jupyter, notebook, page

__all__ = ["chromium", "jupyter", "notebook", "page"]


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """The editor keeps its drafts in the working folder."""
    monkeypatch.chdir(tmp_path)
