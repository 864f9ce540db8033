"""What names, amendments and a GM's own moves cost, beside an earlier release.

Run: python benchmarks/core.py [PYTHON]

PYTHON is the interpreter of an environment that has the earlier release. Both take their turns
in one run, with compiled bytecode. Times are processor time.
"""

import contextlib
import io
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from campaign import build, median, starter, timed

from dantian.cli import run
from dantian.seat import Amend, Campaign, Play
from dantian.sheets.document import as_toml

RUNS = 7
CHECK = ["unending", "check", "Lan Yue", "Survival"]
WHOLE = {
    "Start-up: `roll 1d20`": ["roll", "1d20"],
    "An action": CHECK,
    "`post`": ["post", "--draft"],
}


def process(python, folder, words):
    env = os.environ | {"PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    env.pop("PYTHONDONTWRITEBYTECODE", None)
    command = [python, "-m", "dantian", *map(str, words)]
    child = subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, command
    return (usage.ru_utime + usage.ru_stime) * 1000


def beside_a_release(folder, earlier):
    (folder / "play.txt").write_text("unending check Yue Survival\n" * 50)
    files = {earlier: folder / "earlier.campaign", sys.executable: folder / "now.campaign"}
    for python, path in files.items():
        process(python, folder, ["new", path, "--game", "unending", "--starter"])
        process(python, folder, ["-c", path, "run", "play.txt"])
    print("| Whole process | The earlier release | Now | Ratio |\n|---|--:|--:|--:|")
    for name, words in WHOLE.items():
        times = {python: [] for python in files}
        for _ in range(RUNS + 1):
            for python, path in files.items():
                campaign = ["-c", shutil.copy(path, folder / "copy")] if words[0] != "roll" else []
                times[python].append(process(python, folder, [*campaign, *words]))
        old, new = (statistics.median(each[1:]) for each in times.values())
        print(f"| {name} | {old:.0f} ms | {new:.0f} ms | {new / old:.2f} |")


def amending(folder):
    path = build(folder / "long", 20_000)
    size = path.stat().st_size
    with Campaign.open(path) as campaign:
        took = timed(lambda: campaign.seat().request(Amend(3, note="A typo")).blocks())
    grown = (path.stat().st_size - size) / 1000
    print(f"\nAmending a note at 20,000 entries: {took:.0f} ms, and {grown:.0f} kB more.\n")


def moves(folder):
    """Whole commands, without Python's start-up."""
    with starter("plain", folder / "moves"):
        pass

    def command(words):
        with contextlib.redirect_stdout(io.StringIO()):
            assert run(["-c", str(folder / "moves"), *words]) == 0

    move, dice = ["play", "Test", "Asha", "--with", "stat=wits"], "1d20 + 2 vs 12"
    jobs = {"Playing": (["roll", dice], move), "Odds": (["odds", dice], [*move, "--odds"])}
    print("| Job | The same dice | A move | Ratio |\n|---|--:|--:|--:|")
    for name, pair in jobs.items():
        plain, own = (median(partial(command, words)) for words in pair)
        print(f"| {name} | {plain:.2f} ms | {own:.2f} ms | {own / plain:.2f} |")


def tapping(folder):
    bands = [{"on": "7+", "name": "hit", "do": ["xp += 1"]}, {"on": "otherwise", "name": "miss"}]
    many = [{"name": f"Move {n}", "roll": "2d6 + @{wits}", "outcomes": bands} for n in range(200)]
    many.append({"name": "Loot", "outcomes": [{"say": f"Thing {n}"} for n in range(1000)]})
    with starter("plain", folder / "few"):
        pass
    with starter("plain", folder / "many") as campaign:
        campaign.seat().request(Play("import", {"sheets": as_toml({"moves": many})}))
    taps = {
        "Offers": lambda seat: seat.offers(),
        "A foe's offers": lambda seat: seat.offers("Reed Wight"),
        "The overview": lambda seat: seat.overview().blocks(),
    }

    def tap(name, who, look):
        with Campaign.open(folder / name) as opened:
            look(opened.seat(who))

    print("\n| Tap | 6 moves | 200 more, and 1,000 rows |\n|---|--:|--:|")
    for title, look in taps.items():
        for who in ("Asha", None):
            took = (median(partial(tap, name, who, look), 5) for name in ("few", "many"))
            cells = " | ".join(f"{each:.0f} ms" for each in took)
            print(f"| {title}, for {'a player' if who else 'the GM'} | {cells} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        moves(Path(name))
        tapping(Path(name))
        if sys.argv[1:]:
            beside_a_release(Path(name), sys.argv[1])
        amending(Path(name))
