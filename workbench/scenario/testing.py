"""A pytest hook that runs each scenario at its quick size. scenarios/conftest.py imports it."""

from collections.abc import Generator, Iterator
from pathlib import Path

import pytest


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
    others = yield
    if file_path.suffix != ".ipynb":
        return others
    # In place of nbval, which would run the notebook at full size and with no baseline.
    is_output = file_path.name.endswith(".executed.ipynb")
    return [] if is_output else [ScenarioFile.from_parent(parent, path=file_path)]


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield ScenarioTest.from_parent(self, name="quick")


class ScenarioTest(pytest.Item):
    def runtest(self) -> None:
        from workbench.scenario.grid import Request
        from workbench.scenario.plan import plan
        from workbench.scenario.runner import run_job

        (job,) = plan([self.path], Request(quick=True))
        outcome = run_job(job)
        if outcome.standing not in ("passed", "skipped"):
            pytest.fail("\n".join([*outcome.details, f"To repeat: {job.command}"]), pytrace=False)
        if outcome.standing == "skipped":
            pytest.skip("\n".join(outcome.details))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"scenario {self.path.stem}"
