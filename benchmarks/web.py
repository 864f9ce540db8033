"""How long the web table takes to answer a tap, with 50 characters in each game.

Run: python benchmarks/web.py

Requests go to the application in this process. Times are medians of processor time, but for odds,
which are worked out in another process and are timed by the clock.
"""

import html
import re
import statistics
import tempfile
import time
from pathlib import Path
from urllib.parse import parse_qs

from campaign import crowd, starter

from dantian.games import BUILT_IN
from dantian.seat import Undo
from dantian.web.host import Host
from dantian.web.server import application

CHARACTERS = 50
RUNS = 5


def median(work, clock=time.process_time, after=lambda: None):
    times = []
    for _ in range(RUNS):
        start = clock()
        work()
        times.append((clock() - start) * 1000)
        after()
    return statistics.median(times)


def taps(campaign, link):
    # Imported here, since each process that works out odds loads this file again.
    from starlette.testclient import TestClient

    client = TestClient(application(Host(campaign.path, "")), headers={"X-Fragment": "1"})
    home, gm = f"/t/{link.token}/", campaign.seat()

    def get(url):
        return client.get(url).raise_for_status().text

    hand = get(home).partition('id="hand"')[2]
    move = html.unescape(re.search(r'class="chip" href="([^"]*/act/[^"]*)"', hand)[1])
    action, _, query = move.partition("?")
    known = campaign.seat_with(link.token).roster()
    cast = [each for each in known if each.section in gm.game.characters]

    def play():
        client.post(action, data=parse_qs(query)).raise_for_status()
        get(home)

    return {
        "the table": median(lambda: get(home)),
        "a foe's menu": median(lambda: get(f"{home}menu?about={cast[-1].id}")),
        "a form": median(lambda: get(move)),
        "its odds": median(
            lambda: client.post(f"{action}/odds", data=parse_qs(query)), time.perf_counter
        ),
        "a move, and the table": median(play, after=lambda: gm.request(Undo())),
        "a sheet": median(lambda: get(f"{home}sheet?id={cast[0].id}")),
        "search": median(lambda: get(f"{home}search?q=a")),
    }


def main():
    with tempfile.TemporaryDirectory() as folder:
        for game in BUILT_IN:
            with starter(game, Path(folder) / f"{game}.dantian") as campaign:
                crowd(campaign.seat(), CHARACTERS)
                for link, seat in zip(campaign.links(), ("GM", "player"), strict=False):
                    told = (f"{name} {ms:.0f}" for name, ms in taps(campaign, link).items())
                    print(f"{game}, {seat} (ms): {'; '.join(told)}")


if __name__ == "__main__":
    main()
