"""Try or check dantian from a clone, with nothing installed but Python 3.11 or later.

    python3 tasks.py demo [OPTIONS]    play a quest's vote and print its post; options go to `post`
    python3 tasks.py check             run every check and test
    python3 tasks.py app               build the browser edition in dist/app
    python3 tasks.py try-app [PORT]    build it, and serve it to this computer's browser

They set up `.venv` the first time.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
BROWSERS = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")


def run(tool: str, *words: str, **how: object) -> None:
    if status := subprocess.call([BIN / tool, *words], cwd=ROOT, **how):
        sys.exit(status)


def install(target: str) -> None:
    """Install the project, unless it is already there as pyproject.toml now describes it."""
    stamp = VENV / f"installed{target[1:]}"
    wanted = (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Setting up .venv ...", file=sys.stderr)
    if not (VENV / "pyvenv.cfg").exists():
        venv.create(VENV, with_pip=True)
    run("python", "-m", "pip", "install", "-qq", "--editable", target, stdout=sys.stderr)
    run("python", "-m", "compileall", "-q", "src")
    stamp.write_bytes(wanted)


def demo(*options: str) -> None:
    install(".")
    quest = "examples/quest"
    with tempfile.TemporaryDirectory() as folder:
        campaign = str(Path(folder) / "quest.dantian")
        for words in (
            ("new", campaign, "--from", f"{quest}/sheets.toml"),
            ("-c", campaign, "ballot", f"{quest}/ballot-1.txt", "--picks", "3"),
            ("-c", campaign, "vote", f"{quest}/vote-1.txt"),
            ("-c", campaign, "unending", "week"),
            ("-c", campaign, "ballot", f"{quest}/ballot-2.txt", "--picks", "3"),
        ):
            run("dantian", *words, stdout=subprocess.DEVNULL)
        run("dantian", "-c", campaign, "post", *(options or ("--into", f"{quest}/chapter-1.txt")))


def app() -> None:
    if not (VENV / "pyvenv.cfg").exists():
        venv.create(VENV, with_pip=True)
    run("python", "app/build.py")


def try_app(port: str = "8766") -> None:
    app()
    run("python", "-m", "http.server", port, "--bind", "127.0.0.1", "--directory", "dist/app")


def check(*options: str) -> None:
    install(".[dev]")
    if not any(map(shutil.which, BROWSERS)):
        run("playwright", "install", "chromium")
    run("ruff", "check")
    run("ruff", "format", "--check")
    run("mypy")
    run("deno", "lint", "--quiet", "src/dantian/web/static/js", "app")
    run("lint-imports")
    run("pytest", "-q", "-n", "auto", "--dist", "worksteal", *options)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("dantian needs Python 3.11 or later.")
    tasks = {"demo": demo, "check": check, "app": app, "try-app": try_app}
    task = tasks.get("".join(sys.argv[1:2]))
    sys.exit(task(*sys.argv[2:]) if task else __doc__)
