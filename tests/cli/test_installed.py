"""The built wheel, used far from the checkout."""

import json
import os
import re
import socket
import subprocess
import sys
import time
import tomllib
import urllib.request
import zipfile

import pytest
import yaml
from playwright.sync_api import expect

from tests.paths import ROOT

CHECKOUT = ROOT


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder with the wheel unpacked in it, which is all that installing a pure wheel does."""
    folder = tmp_path_factory.mktemp("site")
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder]
    subprocess.run([*build, CHECKOUT], check=True, capture_output=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder)
    return folder


@pytest.fixture
def outside(site, tmp_path):
    """Options for a subprocess that imports the wheel's copy, and has no Jupyter settings."""
    own = {f"JUPYTER_{name}_DIR": str(tmp_path / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    return {"cwd": tmp_path, "env": os.environ | own | {"PYTHONPATH": str(site)}, "text": True}


def test_the_wheel_has_every_file_that_the_package_has(site):
    wanted = [
        path.relative_to(CHECKOUT)
        for path in (CHECKOUT / "workbench").rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    ]
    assert [path for path in wanted if not (site / path).exists()] == []
    assert (
        "workbench = workbench.cli.main:main" in next(site.glob("*/entry_points.txt")).read_text()
    )


def test_the_manual_opens_and_is_searched_with_no_network(outside, page):
    command = [sys.executable, "-m", "workbench", "manual", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, **outside) as server:
        try:
            page.allowed.append(re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0])
            page.goto(page.allowed[0])
            assert page.get_by_alt_text("The lab").evaluate("picture => picture.naturalWidth") > 0
            page.get_by_role("textbox", name="Search").press_sequentially("new_ending", delay=20)
            page.locator(".md-search-result a[href*='reference/']").first.click()
            expect(page.get_by_text("Add a way for the game")).to_be_visible()
        finally:
            server.terminate()


def test_simulate(outside):
    arguments = ["-m", "workbench", "simulate", "tic-tac-toe", "--bots", "random", "--json"]
    assert (
        json.loads(subprocess.check_output([sys.executable, *arguments], **outside))["games"]
        == 1000
    )


@pytest.mark.slow
def test_lab_lays_out_the_notebooks_and_serves_them_in_this_python(outside, tmp_path):
    rival = tmp_path / "DATA" / "kernels" / "python3"
    rival.mkdir(parents=True)
    spec = {"argv": ["another-python"], "display_name": "Other", "language": "python"}
    (rival / "kernel.json").write_text(json.dumps(spec))
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = ["--no-browser", "--port", str(port), "--IdentityProvider.token=test"]
    server = subprocess.Popen([sys.executable, "-m", "workbench", "lab", *options], **outside)
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def get(path):
        request = urllib.request.Request(f"http://127.0.0.1:{port}/{path}")
        request.add_header("Authorization", "token test")
        deadline = time.monotonic() + 120
        while True:
            try:
                return direct.open(request)
            except urllib.error.URLError as error:
                waiting = isinstance(error.reason, ConnectionError) and server.poll() is None
                if not waiting or time.monotonic() > deadline:
                    raise
                time.sleep(0.2)

    try:
        assert re.search(r"/lab/tree/notebooks/start\.ipynb", get("").url)
        assert json.load(get("api/contents/notebooks/start.ipynb"))["type"] == "notebook"
        kernel = json.load(get("api/kernelspecs"))["kernelspecs"]["python3"]
        assert kernel["spec"]["argv"][0] == sys.executable
        news = json.load(get("lab/api/settings/@jupyterlab/apputils-extension:notification"))
        assert news["schema"]["properties"]["fetchNews"]["default"] == "false"
    finally:
        server.terminate()
        server.wait(60)
    assert list((tmp_path / "workbench-notebooks" / "scenarios").rglob("*.ipynb"))


def test_conda_gets_the_same_libraries_as_pip():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    conda = yaml.safe_load((CHECKOUT / "environment.yml").read_text())["dependencies"]
    through_pip = conda[-1]["pip"][:-1]
    wanted = project["dependencies"] + extras["tune"] + extras["app"]
    assert sorted(conda[1:-3] + through_pip) == sorted(wanted)
