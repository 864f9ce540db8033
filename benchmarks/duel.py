"""Times the duel solver against a plain numpy sketch and icepool, and checks that they agree.

    python benchmarks/duel.py

Each run is a fresh process on one thread. Times are the median CPU time of the solving alone, and
memory is the whole process's peak.
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import time
from functools import cache

# Name: type, grade, dice, cost.
TECHNIQUES = {
    "Arrow": ("archer", 2, 15, 1),
    "Wall": ("defender", 2, 25, 5),
    "Fist": ("warrior", 2, 20, 2),
    "Spark": ("archer", 3, 3, 1),
}
# The second fighter starts with this tally, or an even duel would come to 0.5 by any method.
HEAD_START = 2
BEATS = {"archer": "defender", "defender": "warrior", "warrior": "archer"}

# Techniques, each side's anam, damage threshold, boxes.
DUELS = {
    "large": (["Arrow", "Wall", "Fist"], (36, 36), 16, 4),
    "ten times the anam": (["Arrow", "Wall", "Fist"], (360, 360), 16, 4),
    "fixed": (["Spark"], (8, 7), 4, 2),
}
RUNS = [
    ("large", "dantian", 5),
    ("large", "sketch", 5),
    ("fixed", "dantian", 5),
    ("fixed", "icepool", 3),
    ("ten times the anam", "dantian", 1),
]


def sheets(names, anam, threshold, boxes):
    """Two artists who differ only in their anam."""
    known = ", ".join(f"{name} = 1" for name in names)
    text = 'game = "unending"\n'
    for name, held in zip("AB", anam, strict=True):
        text += f"""
            [[artists]]
            name = "{name}"
            anam = {held}
            techniques = {{ {known} }}
            overrides.damage_threshold = {{ value = {threshold}, why = "benchmark" }}
            overrides.physical_boxes = {{ value = {boxes}, why = "benchmark" }}
        """
    for name, (kind, grade, dice, cost) in TECHNIQUES.items():
        text += f"""
            [[techniques]]
            name = "{name}"
            type = "{kind}"
            grade = {grade}
            aspects = {{ fire = {dice} }}
            cost = {cost}
            phases = 1
        """
    return text


def with_dantian(*duel):
    from dantian.campaign.document import world_from

    from dantian.engine import Table
    from dantian.games.unending.combat.position import worth
    from dantian.games.unending.combat.ring import Ring
    from dantian.games.unending.combat.solver import Solution
    from dantian.games.unending.sheets.fight import Bout

    table = Table(world_from(sheets(*duel)))

    def solve():
        position = Ring(table).position(Bout(pair=("A", "B"), tempo="A", tallies=(0, HEAD_START)))
        # The product stops at its budget; here that is lifted, to measure the growth.
        solution = Solution(position, work=10**12)
        return max(map(worth, solution.chances(position).values())), solution.survey.states

    return solve


def with_sketch(names, anam, threshold, boxes):
    """What one would write for this duel alone: dense matrices, and a cache over anam."""
    import numpy as np

    size = threshold * boxes
    bare = ("", 0, 1, 0)

    @cache
    def successes(dice, grade):
        die = np.zeros(24)  # From -1 up.
        for tens in range(20):
            die[tens : tens + 3] += 0.1**tens * np.array([1, 8 - grade, grade]) / 10
        total = np.ones(1)
        for _ in range(dice):
            total = np.convolve(total, die)
        return np.concatenate([[total[: dice + 1].sum()], total[dice + 1 : dice + 80]])

    def scores(move, against):
        chances = successes(move[2], move[1])
        counts = np.arange(len(chances))
        if BEATS.get(move[0]) == against[0]:
            counts = (3 * counts + 1) // 2
        return np.bincount(counts, chances, minlength=120)

    def damage(margins):
        """From each state to each state, and in the last column to defeat."""
        matrix = np.zeros((size, size + 1))
        for state in range(size):
            room = threshold - state % threshold
            matrix[state, state + 1 : state + room] = margins[: room - 1]
            matrix[state, state + room] = margins[room - 1 :].sum()
        return matrix[:, :-1].copy(), matrix[:, -1]

    @cache
    def tables(ours, theirs):
        lead = np.convolve(scores(ours, theirs), scores(theirs, ours)[::-1])
        return damage(lead[120:]), damage(lead[118::-1])[0], lead[119]

    def weigh(ours, theirs, after):
        (dealt, finished), taken, tie = tables(ours, theirs)
        return after[0] @ dealt.T + finished + taken @ after[1] + tie * after

    def moves(held):
        return [TECHNIQUES[name] for name in names if TECHNIQUES[name][3] <= held] or [bare]

    @cache
    def value(first, second):
        if not first and not second:
            values, before = np.zeros((2, size, size)), 1
            while np.abs(values - before).max() > 1e-13:
                before, values = values, weigh(bare, bare, values)
            return values
        options = np.array(
            [
                [weigh(a, b, value(first - a[3], second - b[3])) for b in moves(second)]
                for a in moves(first)
            ]
        )
        return np.stack([options[:, :, 0].min(1).max(0), options[:, :, 1].max(0).min(0)])

    return lambda: (value(*anam)[0, HEAD_START, 0], value.cache_info().currsize * 2 * size**2)


def with_icepool(names, anam, threshold, boxes):
    """The same rules as an absorbing Markov chain. With one technique the tempo does not matter."""
    import icepool

    _, grade, dice, cost = TECHNIQUES[names[0]]

    def pool(count, target):
        faces = [-1, *(int(face >= target) for face in range(2, 10)), 1 + icepool.Again]
        die = icepool.Die(faces, again_depth=9, again_end=0)
        return (count @ die).clip(0, None)

    def solve():
        technique, bare = pool(dice, 10 - grade), pool(1, 10)
        leads = {
            (a, b): ((technique if a else bare) - (technique if b else bare))
            .clip(-threshold, threshold)
            .simplify()
            for a in (False, True)
            for b in (False, True)
        }

        def struck(points, margin):
            return min(points + max(margin, 0), (points // threshold + 1) * threshold)

        def step(first, second, dealt, taken):
            if max(dealt, taken) == threshold * boxes:
                return first, second, dealt, taken
            left = max(first - cost, 0), max(second - cost, 0)
            return leads[first >= cost, second >= cost].map(
                lambda lead: (*left, struck(dealt, lead), struck(taken, -lead))
            )

        end = icepool.Die([(*anam, 0, HEAD_START)]).map(step, star=True, repeat="inf")
        return float(end.marginals[2].probability(threshold * boxes)), None

    return solve


def measure(duel, way):
    solve = {"dantian": with_dantian, "sketch": with_sketch, "icepool": with_icepool}[way]
    solve = solve(*DUELS[duel])
    start = time.process_time()
    chance, states = solve()
    seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    return {"chance": chance, "states": states, "seconds": seconds, "megabytes": megabytes}


def main():
    print(f"{'duel':20}{'solver':9}{'states':>15}{'CPU s':>9}{'peak MB':>9}  the first wins")
    chances = {}
    for duel, way, repeats in RUNS:
        command = [sys.executable, __file__, duel, way]
        env = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        runs = [json.loads(subprocess.check_output(command, env=env)) for _ in range(repeats)]
        seconds = statistics.median(run["seconds"] for run in runs)
        peak, chance = max(run["megabytes"] for run in runs), runs[0]["chance"]
        states = f"{runs[0]['states']:,}" if runs[0]["states"] else ""
        print(f"{duel:20}{way:9}{states:>15}{seconds:9.2f}{peak:9.0f}  {chance:.12f}", flush=True)
        if abs(chances.setdefault(duel, chance) - chance) > 1e-7:
            sys.exit(f"{way} disagrees about the {duel} duel.")


if __name__ == "__main__":
    if sys.argv[1:]:
        print(json.dumps(measure(*sys.argv[1:])))
    else:
        main()
