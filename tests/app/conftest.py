import fcntl
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.app.edition import PATH, Tab, chromium, hosted
from tests.kit import ROOT

expect.set_options(timeout=30_000)


@pytest.fixture
def built(tmp_path):
    """A copy of the edition, built from this source. The build keeps what has not changed."""
    (ROOT / "dist").mkdir(exist_ok=True)
    with (ROOT / "dist" / "app.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        subprocess.run([sys.executable, ROOT / "app" / "build.py"], check=True)
        return shutil.copytree(ROOT / "dist" / "app", tmp_path / "app")


@pytest.fixture
def host(built):
    with hosted(built) as server:
        yield server
    assert [path for path in server.asked if not path.startswith((PATH, "/favicon"))] == []


@pytest.fixture
def profile(tmp_path):
    """A browser with storage on disk. A script error, or a request to another site, fails."""
    faults = []
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            tmp_path / "profile", executable_path=chromium()
        )
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))
        yield context
        context.close()
    assert faults == []


@pytest.fixture
def new_tab(profile, host):
    def open_(address=""):
        page = profile.new_page()
        page.goto(host.url + address)
        return Tab(page)

    return open_
