"""Running the `workbench` command from tests."""

import sys
import warnings
from types import SimpleNamespace

import pytest

from workbench.cli.main import main


@pytest.fixture
def command(monkeypatch, capfd, tmp_path):
    """Runs the command in this process, in an empty folder, and returns its code and output."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(warnings, "formatwarning", warnings.formatwarning)  # main replaces it

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["workbench", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capfd.readouterr()
        assert "Traceback" not in out + err, out + err
        return SimpleNamespace(code=ended.value.code, out=out, err=err, text=out + err)

    return run
