"""What a long log and a large cast cost, and how long a roll takes from the shell.

Run: python benchmarks/campaign.py

Commands run in this process, so that start-up does not hide growth. Times are medians of
processor time.
"""

import contextlib
import io
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from dantian.cli import run
from dantian.engine.world import record_of
from dantian.games import BUILT_IN, load_game
from dantian.seat import Amend, Answer, Campaign, Play, Seal

COMMANDS = {
    "an action": ["unending", "cycle", "Lan Yue", "--at", "Cold Kiln"],
    "undo": ["undo"],
    "show": ["show"],
    "show NAME": ["show", "Lan Yue"],
    "log": ["log"],
}
RUNS = 31


def timed(work):
    start = time.process_time()
    work()
    return (time.process_time() - start) * 1000


def median(work, runs=RUNS):
    return statistics.median(timed(work) for _ in range(runs))


def starter(game, path=None):
    return Campaign.create(path, load_game(game).starter())


def crowd(gm, size):
    """Copy one of the GM's characters until there are so many characters."""
    model = next(sheet for sheet in gm.sheets("*characters") if not sheet.values["player"])
    while (missing := size - len(gm.sheets("*characters"))) > 0:
        gm.request(Play("copies", {"sheet": model.id, "count": min(missing, 100)}))


def build(path, entries, characters=0):
    with starter("unending", path) as campaign, (chronicle := campaign._chronicle).writing():
        crowd(campaign.seat(), characters)
        # One real action, logged over and over: the log's size is what is measured.
        play = Play("unending.check", {"artist": "Lan Yue", "skill": "Survival"}, seed=1)
        entry = campaign.seat().request(play).source
        again = type(entry)(steps=entry.steps, reports=entry.reports)
        for _ in range(entries - 1):
            chronicle.news.heard(chronicle.history.append(again).origin, again.hearers)
    return path


def long_campaigns(folder):
    sizes = {"short": [100], "long": [100_000], "crowded": [100, 1000]}
    paths = [build(folder / name, *size) for name, size in sizes.items()]
    times = {(name, path): [] for name in COMMANDS for path in paths}
    # Each command on each file in turn, so that a drift in the machine's speed hits all alike.
    for _ in range(RUNS):
        for name, path in sorted(times, key=lambda each: each[1]):
            with contextlib.redirect_stdout(io.StringIO()):
                words = ["-c", str(path), *COMMANDS[name]]
                record_of.cache_clear()  # A real command starts with no sheet read.
                times[name, path].append(timed(lambda words=words: run(words)))
    print("| Command | 100 entries | 100,000 entries | Ratio | 1,000 characters |")
    print("|---|--:|--:|--:|--:|")
    for name in COMMANDS:
        few, many, cast = (statistics.median(times[name, path]) for path in paths)
        print(f"| {name} | {few:.1f} ms | {many:.1f} ms | {many / few:.2f} | {cast:.1f} ms |")
    print(f"\nThe long campaign's file is {paths[1].stat().st_size / 1e6:.0f} MB.\n")


def offers(folder):
    """Each time from a newly opened campaign, as a web request has it."""
    print("| Offers among 50 characters | A player | The GM |\n|---|--:|--:|")
    for game in BUILT_IN:
        with starter(game, path := folder / game) as campaign:
            crowd(campaign.seat(), 50)
            player = campaign.links()[1].seat

        def ask(who, path=path):
            with Campaign.open(path) as opened:
                opened.seat(who).offers()

        took = (f"{median(lambda who=who: ask(who), 9):.0f} ms" for who in (player, None))
        print(f"| {load_game(game).title} | {' | '.join(took)} |")


def post_after_amendment():
    gm = starter("unending").seat()
    gm.request(Seal())
    gm.request(Seal("First light"))
    for _ in range(2000):
        gm.request(Play("roll", {"expression": ["1d20"]}))
    posting = gm.looking_as().posting
    before = median(lambda: posting.post().blocks(), 3)
    gm.request(Amend(3, {"expression": ["2d20"]}))
    after = median(lambda: posting.post().blocks(), 3)
    print(
        f"\nA post of 2,000 sealed rolls: {before:.0f} ms; with the first amended: {after:.0f} ms."
    )


def stored_match():
    def stored(campaign):
        return campaign._chronicle.store.one("SELECT sum(length(body) + length(facts)) FROM log")

    stepwise, whole, answers = starter("seln"), starter("seln"), 0
    teams = {"home": "Kingfishers", "away": "Millstones"}
    for campaign, choose in ((stepwise, ()), (whole, ("auto",) * 200)):
        gm = campaign.seat()
        gm.request(Play("seln.soccer.start", teams, seed=1))
        for number in range(1, 100):
            if "seln.soccer.round" not in [offer.action for offer in gm.offers().offers]:
                break
            view = gm.request(Play("seln.soccer.round", seed=number, choose=choose))
            while view.asks:
                view, answers = gm.request(Answer("auto")), answers + 1
    sizes = f"{stored(stepwise) / 1000:.0f} kB; answered in advance, {stored(whole) / 1000:.0f} kB"
    print(f"A soccer match with {answers} answers stores {sizes}.\n")


def start_up(folder):
    commands = {
        "dantian roll 1d20": [Path(sys.executable).with_name("dantian"), "roll", "1d20"],
        "importing d20 and rolling once": [sys.executable, "-c", "import d20; d20.roll('1d20')"],
    }
    times = {name: [] for name in commands}
    for _ in range(RUNS):
        for name, words in commands.items():
            usage = os.wait4(subprocess.Popen(words, cwd=folder, stdout=subprocess.DEVNULL).pid, 0)[
                2
            ]
            times[name].append(usage.ru_utime + usage.ru_stime)
    for name, each in times.items():
        print(f"{name}: {statistics.median(each) * 1000:.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        start_up(Path(name))
        offers(Path(name))
        post_after_amendment()
        stored_match()
        long_campaigns(Path(name))
