"""How long it takes to write a post, to publish a site, and to search a long log.

Run: python benchmarks/posts.py

Commands run in this process, so start-up is not counted. Times are medians of CPU time.
"""

import contextlib
import io
import statistics
import tempfile
import time
from pathlib import Path

from msgspec import structs

from dantian.cli import run
from dantian.games import load_game
from dantian.play.chronicle import Chronicle
from dantian.seat import Campaign, Script

WEEK = [
    *['unending cycle "Lan Yue" --at "Heron Falls" --aspect water'] * 3,
    *['unending check "Lan Yue" Survival', 'unending check "Bo Shan" Cycling'] * 5,
    'set "Lan Yue" anam=5 money+=3',
    'set "Lan Yue" stress.physical=0 stress.mental=0',
    "roll 1d20 --secret --note 'Does the traitor strike'",
    "note The reeds whisper.",
    "note Gu Wen is seen at the weir.",
    "roll 2d6",
    "unending week",
]
SEARCHES = {
    "a word in one entry": ["needle"],
    "a name in most entries": ["lan"],
    "two names that never meet": ["heron shan"],
    "a name, as a player": ["lan", "--as", "Bo Shan"],
    "a secret word, as a player": ["traitor", "--as", "Bo Shan"],
}


def played(path, weeks):
    """A campaign of 20 entries a week, with a post at the end of each."""
    with Campaign.create(path, load_game("unending").starter()) as campaign:
        gm = campaign.seat()
        gm.request(Script("note A needle lies in the hay."))
        for number in range(1, weeks * len(WEEK)):
            gm.request(Script(WEEK[number % len(WEEK)], seed=number))
            if number % len(WEEK) == len(WEEK) - 1:
                gm.posting.mark_posted(gm.posting.post().mark)


def lengthen(path, size):
    """Log the same entries over and over: only the size of the log matters to a search."""
    chronicle = Chronicle.open(path)
    with chronicle.writing():
        entries = list(chronicle.history.after(1))
        for number in range(size - chronicle.history.last):
            again = structs.replace(entries[number % len(entries)], origin=0, told=0)
            logged = chronicle.history.append(again)
            chronicle.news.heard(logged.origin, logged.hearers)
    chronicle.store.db.close()


def took(runs, *words):
    times = []
    for _ in range(runs):
        with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")):
            start = time.process_time()
            assert run([*map(str, words)]) == 0
            times.append(time.process_time() - start)
    return statistics.median(times)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "quest.dantian"
        played(path, 100)
        for what, more in (("a week of 20 entries", ["--again"]), ("nothing but the sheets", [])):
            seconds = took(21, "-c", path, "post", "--draft", "--format", "bbcode", *more)
            print(f"Posting {what}: {seconds * 1000:.1f} ms")
        seconds = took(3, "-c", path, "publish", Path(folder) / "site")
        print(f"Publishing 2,000 entries in 100 updates: {seconds:.1f} s")
        lengthen(path, 100_000)
        for name, words in SEARCHES.items():
            seconds = took(7, "-c", path, "log", "--search", *words)
            print(f"Searching 100,000 entries for {name}: {seconds * 1000:.0f} ms")
