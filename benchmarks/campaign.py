"""What a long log and a large cast cost, and how long a roll takes from the shell.

Run: python benchmarks/campaign.py

Commands run in this process, so that start-up does not hide growth. Times are medians.
"""

import contextlib
import io
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from dantian.campaign import document
from dantian.campaign.campaign import Campaign, Request
from dantian.engine.report import Call
from msgspec import structs

from dantian.cli import run
from dantian.games import load_game

ACTION = ["unending", "cycle", "Lan Yue", "--at", "Cold Kiln"]
COMMANDS = {
    "an action": ACTION,
    "undo": ["undo"],
    "show": ["show"],
    "show NAME": ["show", "Lan Yue"],
    "log": ["log"],
}
RUNS = 31


def build(path, entries, artists=0):
    world = document.world_from(load_game("unending").starter())
    model = world.get(("artists", "Gu Wen"))
    for number in range(artists):
        world.put(("artists", f"Extra {number}"), structs.replace(model, name=f"Extra {number}"))
    with Campaign.create(path, world) as campaign, campaign.store.writing():
        # One real action, logged over and over: the log's size is what is measured.
        entry = campaign.act(
            Request([Call("unending.cycle", {"artist": "Lan Yue", "at": "Cold Kiln"}, seed=1)])
        ).entry
        facts = campaign.history.facts(entry.id)
        for _ in range(entries - 1):
            campaign.history.append(entry, facts)
    return path


def timings(paths):
    """Each command on each file, in turn, so that a drift in the machine's speed hits all alike."""
    times = {(name, path): [] for name in COMMANDS for path in paths}
    for _ in range(RUNS):
        for path in paths:
            for name, words in COMMANDS.items():
                with contextlib.redirect_stdout(io.StringIO()):
                    start = time.perf_counter()
                    assert run(["-c", str(path), *words]) == 0
                    times[name, path].append(time.perf_counter() - start)
    return {key: statistics.median(each) * 1000 for key, each in times.items()}


def start_up(folder):
    commands = {
        "dantian roll 1d20": [Path(sys.executable).with_name("dantian"), "roll", "1d20"],
        "importing d20 and rolling once": [
            sys.executable,
            "-c",
            "import d20; print(d20.roll('1d20'))",
        ],
    }
    times = {name: [] for name in commands}
    for _ in range(RUNS):
        for name, words in commands.items():
            start = time.perf_counter()
            subprocess.run(words, cwd=folder, check=True, capture_output=True)
            times[name].append(time.perf_counter() - start)
    for name, each in times.items():
        print(f"{name}: {statistics.median(each) * 1000:.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        short, long, crowded = files = [
            build(Path(folder) / name, *size)
            for name, size in {"short": [100], "long": [100_000], "crowded": [100, 1000]}.items()
        ]
        took = timings(files)
        print("| Command | 100 entries | 100,000 entries | Ratio | 1,000 more characters |")
        print("|---|--:|--:|--:|--:|")
        for name in COMMANDS:
            few, many, cast = (took[name, path] for path in files)
            print(f"| {name} | {few:.1f} ms | {many:.1f} ms | {many / few:.2f} | {cast:.1f} ms |")
        print(f"\nThe long campaign's file is {long.stat().st_size / 1e6:.0f} MB.\n")
        start_up(folder)
