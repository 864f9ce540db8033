"""The browser edition's long checks. Build it first, with `python3 tasks.py app`. Linux only.

Run: python benchmarks/browser.py timings | long | kills [COUNT] | week chromium|firefox|webkit

No driver is used. A copy of the edition gains the script browser.js, which plays and reports back.
"""

import json
import os
import queue
import random
import shutil
import signal
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing, contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from campaign import build

from dantian.seat import Campaign

HERE = Path(__file__).resolve().parent
PATIENCE = 600
QUIET = "--no-first-run --disable-gpu --disable-background-networking --disable-component-update"


def command(browser, profile, url):
    if browser == "firefox":
        return ["firefox-esr", "--headless", "--no-remote", "--profile", profile, url]
    if browser == "webkit":
        return ["xvfb-run", "-a", next(Path("/usr/lib").glob("*/webkit2gtk-4*/MiniBrowser")), url]
    flags = ["--headless", "--remote-debugging-port=0", *QUIET.split()]
    if os.geteuid() == 0:
        flags.append("--no-sandbox")
    return ["chromium", *flags, "--window-size=1280,800", f"--user-data-dir={profile}", url]


class Handler(SimpleHTTPRequestHandler):
    def do_POST(self):
        report = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if report["what"] != "task":
            self.server.reports.put(report)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(self.server.task).encode())

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    def __init__(self, folder):
        self.folder, self.group = Path(folder), 0
        app = shutil.copytree(HERE.parent / "dist/app", self.folder / "site/some/path")
        shutil.copy(HERE / "browser.js", self.folder / "site")
        page = (app / "index.html").read_text()
        script = '<script type="module" src="/browser.js"></script></head>'
        (app / "index.html").write_text(page.replace("</head>", script))
        super().__init__(("127.0.0.1", 0), partial(Handler, directory=self.folder / "site"))
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, *_):
        """A browser that is killed drops its connections."""

    @contextmanager
    def visit(self, task, browser="chromium", profile="profile", **given):
        """Start a browser on a task. Leaving the block kills it, with no time to tidy up."""
        self.task, self.reports = {"task": task, **given}, queue.Queue()
        (home := self.folder / profile).mkdir(exist_ok=True)
        words = command(browser, home, f"http://127.0.0.1:{self.server_port}/some/path/")
        env = os.environ | {f"XDG_{kind}_HOME": str(home) for kind in ("DATA", "CACHE")}
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(words, env=env, start_new_session=True, **quiet) as process:
            self.group = process.pid
            try:
                yield
            finally:
                os.killpg(process.pid, signal.SIGKILL)

    def heard(self):
        report = self.reports.get(timeout=PATIENCE)
        if report["what"] == "fault":
            sys.exit(report["value"])
        return report

    def processes(self):
        """The folder in /proc of each of the browser's processes, with its CPU seconds."""
        for folder in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                stat = (folder / "stat").read_text().rpartition(")")[2].split()
                if int(stat[2]) == self.group:
                    yield folder, (int(stat[11]) + int(stat[12])) / os.sysconf("SC_CLK_TCK")

    def memory(self):
        """The megabytes of the largest process, which is the tab with its workers: resident, and
        not shared with another process."""
        pages = [(folder / "statm").read_text().split() for folder, _ in self.processes()]
        return max(int(each[1]) - int(each[2]) for each in pages) * os.sysconf("SC_PAGESIZE") / 1e6

    def print_reports(self):
        spent = 0
        while (report := self.heard())["what"] != "done":
            before, spent = spent, sum(seconds for _, seconds in self.processes())
            value = report["value"]
            if isinstance(value, list):
                value = f"median {statistics.median(value):.0f} ms of {len(value)}"
            print(
                f"{report['what']}: {value}; CPU since the last line {spent - before:.2f} s; "
                f"tab {self.memory():.0f} MB; "
                f"load {os.getloadavg()[0]:.1f}",
                flush=True,
            )


def timings(site):
    files = json.loads((HERE.parent / "dist/app/files.js").read_text().partition("=")[2][:-2])
    for later, when in ((False, "before the table opens"), (True, "afterwards")):
        size = sum(each["size"] for each in files.values() if each["later"] == later)
        print(f"fetched {when}: {size / 1e6:.2f} MB")
    for task in ("taps", "opening", "opening"):
        with site.visit(task):
            site.print_reports()


def long(site):
    path = build(site.folder / "site/long.dantian", 20_000)
    print(f"20,000 entries, {path.stat().st_size / 1e6:.1f} MB")
    for given in ({"restore": "/long.dantian"}, {}):
        with site.visit("taps", **given):
            site.print_reports()


def rolls_in(path, data):
    """What the command line's own Python finds in a campaign's bytes, which must be sound."""
    path.write_bytes(data)
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    with Campaign.open(path) as campaign:
        return {entry.source.reports[0].title for entry in campaign.seat().log(None).entries}


def kills(site, count="100"):
    """Roll without a pause, kill the browser, and look for every roll that the page had shown."""
    chance, shown = random.Random(1), set()
    for kill in range(int(count) + 1):
        with site.visit("rolls", first=kill * 1000):
            lost = shown - rolls_in(site.folder / "copy.dantian", bytes(site.heard()["value"]))
            print(f"{kill} kills, {len(shown)} rolls shown, {len(lost)} lost", flush=True)
            if kill == int(count):
                break
            shown |= {site.heard()["value"] for _ in range(chance.randint(1, 4))}
            # Half die the moment that a roll is shown, and the rest somewhere in a later one.
            time.sleep(chance.choice([0, chance.uniform(0, 1)]))
        shown |= {report["value"] for report in site.reports.queue}


def week(site, browser):
    for task in ("week", "return"):
        with site.visit(task, browser):
            site.print_reports()


if __name__ == "__main__":
    check = {each.__name__: each for each in (timings, long, kills, week)}[sys.argv[1]]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        check(Site(folder), *sys.argv[2:])
