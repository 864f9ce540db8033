import os
import shutil
import subprocess
from contextlib import ExitStack, suppress
from dataclasses import dataclass

import pytest
from playwright.sync_api import Error, expect, sync_playwright
from starlette.testclient import TestClient

from dantian.seat import Campaign
from dantian.web.host import Host
from dantian.web.server import application
from tests.kit import COMMAND
from tests.web.pages import Page

expect.set_options(timeout=30_000)


@pytest.fixture
def serve():
    """Run `dantian serve` on a free port, and give each seat's link."""
    with ExitStack() as stack:

        def start(gm=None):
            words = [*COMMAND, "serve", "--port", "0", *(["-c", gm.path] if gm else [])]
            process = subprocess.Popen(
                words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
            )
            stack.enter_context(process)
            stack.callback(process.terminate)
            found = {}
            while ": http" in (line := process.stdout.readline()):
                seat, link = line.strip().rsplit(": ", 1)
                found[seat] = link
            assert found, line
            start.process = process
            return found

        yield start


@dataclass
class Seated:
    """One seat at a table that is served in this process."""

    client: TestClient
    token: str

    def url(self, path):
        return path if path.startswith("/") else f"/t/{self.token}/{path}"

    def get(self, path, /, **query):
        return self.client.get(self.url(path), params=query or None)

    def open(self, path, /, **query):
        """A menu or a form, as a tap opens it."""
        reply = self.client.get(self.url(path), params=query or None, headers={"X-Fragment": "1"})
        assert reply.status_code == 200, reply.text
        return Page(reply.text)

    def id(self, name):
        return Page(self.get("sheets").text).link(name).rpartition("id=")[2].replace("%3A", ":")

    def post(self, path, data=None, **how):
        headers = {"X-Fragment": "1"} | how.pop("headers", {})
        return self.client.post(self.url(path), data=data, headers=headers, **how)

    def api(self, path, body=None):
        headers = {"Authorization": f"Bearer {self.token}"}
        return self.client.request(
            "GET" if body is None else "POST", f"/api/{path}", json=body, headers=headers
        )


@pytest.fixture
def seats():
    def seat(gm):
        client = TestClient(application(Host(gm.path, "http://testserver")))
        with Campaign.open(gm.path) as campaign:
            return {link.name: Seated(client, link.token) for link in campaign.links()}

    return seat


@pytest.fixture(scope="module")
def browser():
    """Chromium from CHROMIUM or the PATH, or else the one from `playwright install chromium`."""
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    with sync_playwright() as playwright:
        path = next(filter(None, map(shutil.which, names)), None)
        yield playwright.chromium.launch(executable_path=path)


def _leave(page):
    """Closing has no time limit, so no page is left to close in the middle of a navigation."""
    with suppress(Error):
        page.goto("about:blank", timeout=5_000)


@pytest.fixture
def visit(browser):
    """Open a link in a browser of its own. A script error or a dialog fails the test."""
    faults = []

    def refuse(dialog):
        faults.append(dialog)
        dialog.dismiss()

    with ExitStack() as stack:

        def open_(link, **settings):
            page = stack.enter_context(browser.new_context(**settings)).new_page()
            page.on("pageerror", lambda error: faults.append(error))
            page.on("dialog", refuse)
            stack.callback(_leave, page)
            # Leaving a form that was typed in is rightly asked about.
            stack.callback(page.remove_listener, "dialog", refuse)
            page.goto(link)
            return page

        yield open_
    assert faults == []
