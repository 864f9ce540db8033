"""The search of a ballot, against trying every plan that makes the same picks each week.

Run: python benchmarks/plans.py
"""

import time
from itertools import combinations_with_replacement

from dantian.games import load_game
from dantian.seat import Campaign

PICKS, TRIALS, CAP = 3, 60, 12
OPTIONS = {
    "Cycle": "unending cycle Lan --at Heron --aspect water",
    "Study": "unending cycle Lan --at Heron --aspect water --into Still",
    "Swallow": "unending pill Lan Dew",
    "Channel": "unending channel Lan Still",
    "Work": 'set "Lan Yue" money+=10',
}
PHASE = "techniques.Still Pond Mirror.phase"
GOALS = [f"{PHASE}>=3", f"{PHASE}>=3 and money>=90", "anam>=45 and money>=70"]


def timed(work):
    start = time.process_time()
    return work(), time.process_time() - start


def weeks(odds):
    """As the search counts them: a trial that falls short is one past the cap."""
    chances = odds["repeats"].chances.items()
    return sum((CAP + 1 if isinstance(value, str) else value) * p for value, p in chances)


def main():
    steady = {
        " ".join(picks): "\n".join([*map(OPTIONS.get, picks), "unending week"])
        for picks in combinations_with_replacement(OPTIONS, PICKS)
    }
    print(f"| Goal | Search | CPU | Best of {len(steady)} steady plans | CPU |")
    print("|---|--:|--:|--:|--:|")
    with Campaign.create(None, load_game("unending").starter()) as campaign:
        seat = campaign.seat()
        seat.voting.open("\n".join(f"[ ] {k}\n{v}" for k, v in OPTIONS.items()), PICKS)
        for goal in GOALS:
            ranking, ours = timed(lambda goal=goal: seat.studies.best(goal, cap=CAP))
            how = {"until": goal, "cap": CAP, "trials": TRIALS, "seed": 1}
            every, theirs = timed(lambda how=how: seat.studies.plans(steady, **how))
            best = ranking.plans[0]
            print(
                f"| `{goal.replace(PHASE, 'phase')}` | {best.mean:.2f} ± {best.error:.2f} weeks "
                f"| {ours:.0f} s | {min(map(weeks, every)):.2f} weeks | {theirs:.0f} s |",
                flush=True,
            )


if __name__ == "__main__":
    main()
