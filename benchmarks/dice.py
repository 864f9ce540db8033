"""Odds against icepool, and rolling against d20.

Run: python benchmarks/dice.py [SEED]

Each odds figure is one call in a new process, after imports, so no cache is warm. Times are
CPU time, the median of several processes. The answers are compared. The seed picks a second set of
sizes, so that the figure is not tied to one list.
"""

import json
import os
import random
import resource
import statistics
import subprocess
import sys
import time
import timeit

TABLE = [
    "40d10s8", "120d10s8", "400d10s8", "100d6", "1000d6", "100d100",
    "4d6kh3", "50d20kh10", "100d10kh50", "10d10!!kh5",
]  # fmt: skip
ROLLS = ["1d20+5", "4d6kh3", "40d10e10"]
GROWTH = [
    ("100d6", "1000d6"),
    ("1000d6", "10000d6"),
    ("40d10s8", "400d10s8"),
    ("400d10s8", "4000d10s8"),
]
DEPTH = 12
RUNS = {"icepool": 3, "floats": 5, "exact": 3, "plain": 3}
LONG = 1.0
"""A call that takes this many seconds is timed only once."""


def other_sizes(seed):
    """The table's kinds of roll, with 0.6 to 1.2 times the dice, and other targets and keeps."""
    pick = random.Random(seed)

    def near(number):
        return round(number * pick.uniform(0.6, 1.2))

    def kept(dice, die, keep):
        dice = max(near(dice), 3)
        return f"{dice}{die}kh{min(near(keep), dice - 1)}"

    return [
        *(f"{near(dice)}d10s{pick.randint(6, 9)}" for dice in (40, 120, 400)),
        f"{near(100)}d6", f"{near(1000)}d6", f"{near(100)}d100",
        kept(4, "d6", 3), kept(50, "d20", 10), kept(100, "d10", 50), kept(10, "d10!!", 5),
    ]  # fmt: skip


def with_icepool(text):
    import icepool

    count, _, rest = text.partition("d")
    if rest.startswith("10s"):
        face = {1: -1, **dict.fromkeys(range(int(rest[3:]), 10), 1), 10: 1 + icepool.Again}
        die = icepool.Die([face.get(n, 0) for n in range(1, 11)], again_depth=DEPTH)
        return (int(count) @ die).clip(0)
    sides, _, keep = rest.partition("kh")
    die = icepool.d(int(sides.rstrip("!")))
    die = die.explode(depth=DEPTH) if "!" in sides else die
    return die.highest(int(count), int(keep)) if keep else int(count) @ die


def one_call(who, text):
    if who == "icepool":
        import icepool  # noqa: F401

        # icepool adds dice by recursion, one level for each.
        sys.setrecursionlimit(20_000)
    else:
        if who == "plain":
            sys.modules["flint"] = None
        else:
            import flint  # noqa: F401

        from dantian import odds
    start = time.process_time()
    found = with_icepool(text) if who == "icepool" else odds(text, exact=who != "floats")
    seconds = time.process_time() - start
    chances = (
        zip(found, found.probabilities(), strict=True)
        if who == "icepool"
        else found.chances.items()
    )
    print(json.dumps([seconds, {value: float(chance) for value, chance in chances}]))


def whole_table():
    import dantian

    for text in TABLE:
        dantian.odds(text), dantian.odds(text, exact=True)
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)


def child(*words):
    # numpy's spare threads spin for a while after it is imported, which would count as the call's.
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, __file__, *words]
    return json.loads(subprocess.run(command, env=env, capture_output=True, check=True).stdout)


def cold(who, text, runs):
    results = [child(who, text)]
    if results[0][0] < LONG:
        results += [child(who, text) for _ in range(runs - 1)]
    return statistics.median(seconds for seconds, _ in results), results[0][1]


def odds_table(texts):
    columns = "dantian | Ratio | `--exact` | Ratio | Ratio without FLINT"
    print(f"| Expression | icepool | {columns} | Largest difference |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    ratios = []
    for text in texts:
        (theirs, truth), (ours, found), (exact, _), (plain, _) = (
            cold(who, text, runs) for who, runs in RUNS.items()
        )
        worst = max(abs(found.get(value, 0) - chance) for value, chance in truth.items())
        assert worst < 1e-10, text
        ratios.append((theirs / ours, theirs / exact, theirs / plain))
        print(
            f"| `{text}` | {theirs * 1e3:,.1f} ms | {ours * 1e3:,.2f} ms | {theirs / ours:,.1f} "
            f"| {exact * 1e3:,.2f} ms | {theirs / exact:,.1f} | {theirs / plain:,.1f} "
            f"| {worst:.0e} |"
        )
    floats, exact, plain = (
        statistics.geometric_mean(column) for column in zip(*ratios, strict=True)
    )
    print(f"| Geometric mean | | | {floats:,.0f} | | {exact:,.0f} | {plain:,.0f} | |\n")


def memory_and_growth():
    print(f"Peak memory for the whole table, both ways: {child('memory'):.0f} MB\n")
    for small, large in GROWTH:
        growth = cold("floats", large, 5)[0] / cold("floats", small, 5)[0]
        print(f"{large} takes {growth:.1f} times as long as {small}")


def rolling_table():
    import d20

    import dantian

    print("\n| Expression | d20, rolls a second | dantian | Ratio |\n|---|--:|--:|--:|")
    ratios = []
    for text in ROLLS:
        rates = []
        for roll in (d20.roll, dantian.roll):
            timer = timeit.Timer(
                lambda roll=roll, text=text: roll(text).total, timer=time.process_time
            )
            rates.append(5000 / statistics.median(timer.repeat(7, 5000)))
        ratios.append(rates[1] / rates[0])
        print(f"| `{text}` | {rates[0]:,.0f} | {rates[1]:,.0f} | {ratios[-1]:.1f} |")
    print(f"| Geometric mean | | | {statistics.geometric_mean(ratios):.1f} |")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["memory"]:
            whole_table()
        case ["rolling"]:
            rolling_table()
        case [who, text]:
            one_call(who, text)
        case seed:
            odds_table(TABLE)
            odds_table(other_sizes(int(seed[0]) if seed else 1))
            memory_and_growth()
            rolling_table()
