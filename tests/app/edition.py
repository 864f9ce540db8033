"""The browser edition on a plain static host, and a GM who uses it in Chromium."""

import os
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

PATH = "/some%20one/quest.tools/"
PATIENCE = 60_000


def chromium():
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


class _Files(SimpleHTTPRequestHandler):
    """Sends no header of its own, and knows no type but a page's and a script's."""

    def guess_type(self, path):
        known = {"html": "text/html", "js": "text/javascript", "css": "text/css"}
        return known.get(path.rpartition(".")[2], "application/octet-stream")

    def do_GET(self):
        self.server.asked.append(self.path)
        if self.server.is_down:
            self.close_connection = True
        elif self.path.startswith(PATH):
            self.path = self.path.removeprefix(PATH[:-1])
            super().do_GET()
        else:
            self.send_error(404)

    def log_message(self, *_):
        pass


@contextmanager
def hosted(folder):
    """Serve a folder under PATH. The server has its `url`, what it was `asked`, and `is_down`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Files, directory=folder)) as server:
        server.asked, server.is_down = [], False
        server.url = f"http://127.0.0.1:{server.server_port}{PATH}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


class Tab:
    """A tab of the edition. It stands in for a Playwright page, as the table's frame."""

    def __init__(self, shell):
        self.shell = shell
        shell.set_default_timeout(PATIENCE)
        self.keyboard = shell.keyboard

    def __getattr__(self, name):
        frame = self.shell.locator("iframe").element_handle().content_frame()
        frame.wait_for_load_state()
        return getattr(frame, name)

    def opened(self):
        self.shell.locator("iframe:visible, #way-in:visible:text('Try again')").wait_for()
        assert self.shell.locator("iframe").count(), self.shell.inner_text("#told")
        return self

    def tap(self, name):
        role = self.get_by_role
        role("link", name=name, exact=True).or_(role("button", name=name, exact=True)).last.click()

    def press(self, name):
        """Press one of the buttons around the frame."""
        self.shell.get_by_role("button", name=name, exact=True).click()

    def restore(self, path):
        """From the start page, bring in a campaign's file."""
        self.locator("[type=file]").set_input_files(path)
        self.tap("Read it")
        self.locator("body[data-home]").wait_for()

    def roll(self, dice):
        """From the table, send a roll. Gives where its entry or its refusal will be."""
        self.locator("form[aria-busy=true]").first.wait_for(state="detached")
        self.get_by_label("Dice to roll").fill(dice)
        self.tap("Roll")
        return self.locator("#latest .entry", has_text=dice).or_(self.locator(".refusal[role]"))

    def saved(self, act, path):
        """Do something that downloads a file, and keep it at `path`."""
        with self.shell.expect_download() as download:
            act()
        download.value.save_as(path)
        return download.value.suggested_filename
