"""Reading a long tally, as far as the list of what will be played.

Run: python benchmarks/tally.py
"""

import time
from random import Random

from dantian.games import load_game
from dantian.seat import Campaign

BALLOT = """
[ ] Scout the marsh
    unending check "Lan Yue" Survival
[ ] Cycle at ___ into ___
    unending cycle "Lan Yue" --at ___ --into ___
"""
LINES = ("Scout the marsh x2", "Cycle at Heron Falls into Still Pond", "Write poem number {}")


def tally(entries):
    random = Random(entries)
    return "".join(
        f"[B][X] Plan {n}[/B]\n"
        + "".join(f"-[X] {random.choice(LINES).format(n)}\n" for _ in range(3))
        + f"No. of Votes: {entries - n}\nVoter {n}\n\n"
        for n in range(entries)
    )


if __name__ == "__main__":
    voting = Campaign.create(None, load_game("unending").starter()).seat().voting
    voting.open(BALLOT, 3, prospects=False)
    for entries in (200, 2000):
        paste, start = tally(entries), time.process_time()
        voting.preview(paste)
        print(f"{entries} plans: {time.process_time() - start:.2f} s")
