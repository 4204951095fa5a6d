import pytest


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """The editor keeps its drafts in the working folder."""
    monkeypatch.chdir(tmp_path)
