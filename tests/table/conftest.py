import pytest

import workbench as wb
from workbench.table import hosting, server


@pytest.fixture(autouse=True)
def hasty_devices(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(server, "ACTIONS_A_SECOND", 100_000)
    monkeypatch.setattr(server, "USUAL_PORT", 0)
    monkeypatch.setattr("workbench.table.room.OVERVIEW_SECONDS", 0.01)
    yield
    for each in list(hosting._servers.values()):
        hosting.stop(each)


@pytest.fixture
def host():
    def host(game, **options):
        return wb.host(wb.game(game), **{"bots": "random"} | options)

    return host
