"""Weeks to a goal for a seasoned hero, and the search of a ballot against trying every plan.

Run: python benchmarks/plans.py [weeks | ballot]
"""

import statistics
import sys
import tempfile
import time
from itertools import combinations_with_replacement
from pathlib import Path

from core import process

from dantian.games import load_game
from dantian.seat import Campaign

HERO = Path(__file__).with_name("hero.toml")
WEEK = [
    "unending cycle Qiu --at Salt --aspect water --into Soldier",
    "unending cycle Qiu --at Kite --aspect wind --into Soldier",
    "unending week",
]
READY = "Qiu ready to ascend"
RUNS, SEEDS, LONG_RUN = 5, 100, 20_000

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


def weeks_to_ascend():
    """The whole command on one core, and then its claim against one long run."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        process(sys.executable, folder, ["new", "hero.dantian", "--from", HERO])
        words = ["-c", "hero.dantian", "plan", "--until", READY, "--workers", 1]
        words += [word for line in WEEK for word in ("--do", line)]
        _, *times = (
            process(sys.executable, folder, [*words, "--seed", n]) for n in range(RUNS + 1)
        )
    print(f"The whole command: {statistics.median(times) / 1000:.2f} s", flush=True)
    with Campaign.create(None, HERO.read_text(encoding="utf-8")) as campaign:

        def repeats(**how):
            (odds,) = campaign.seat().studies.plans({"week": "\n".join(WEEK)}, until=READY, **how)
            return odds["repeats"]

        truth = repeats(trials=LONG_RUN, seed=SEEDS).mean
        found = [repeats(seed=seed) for seed in range(SEEDS)]
    claims = [each.mean_interval() for each in found]
    print(f"{LONG_RUN:,} trials: {truth:.3f} weeks")
    print(f"Trials: {min(s.trials for s in found)} to {max(s.trials for s in found)}")
    print(f"Widest claim: {max((high - low) / (high + low) for low, high in claims):.2%}")
    print(f"Claims that hold: {sum(low <= truth <= high for low, high in claims)} of {SEEDS}")
    print(f"Within 2%: {sum(abs(s.mean / truth - 1) <= 0.02 for s in found)} of {SEEDS}")


def ballot():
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
    for name, part in {"weeks": weeks_to_ascend, "ballot": ballot}.items():
        if name in (sys.argv[1:] or [name]):
            part()
