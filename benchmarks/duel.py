"""Measures the odds of fights: their speed beside baselines, and their error against exact answers.

    python benchmarks/duel.py [exact] [hero] [match] [groups] [long] [errors]

Each timing is the CPU time of a fresh process on one thread, and memory is its peak.
"""

import json
import math
import os
import random
import shlex
import subprocess
import sys
import tempfile
import time
from functools import cache
from itertools import count, islice, product
from pathlib import Path
from typing import NamedTuple

BEATS = {"archer": "defender", "defender": "warrior", "warrior": "archer"}
TYPES = [*BEATS, "monk", "scholar", "sage", "traveller"]


class Artist(NamedTuple):
    anam: int
    threshold: int
    boxes: int
    techniques: list  # Each is a type, grade, dice and cost.
    skill: tuple = (0, 1)  # The dice and talent that they fall back on.
    dexterity: int = 1
    hardness: int = 0
    belongings: str = ""  # More lines of the sheet.


def sheets(artists):
    text = 'game = "unending"\n'
    for name, artist in artists.items():
        known = {f"{name} {number}": each for number, each in enumerate(artist.techniques)}
        stated = {
            "damage_threshold": artist.threshold,
            "physical_boxes": artist.boxes,
            "mental_boxes": artist.boxes,
            "anam_threshold": artist.anam,
            "physical_talent": artist.skill[1],
        }
        text += f"""
            [[artists]]
            name = "{name}"
            anam = {artist.anam}
            hardness = {artist.hardness}
            attributes = {{ strength = 9, constitution = 5, dexterity = {artist.dexterity} }}
            skills.Staff = {{ level = {artist.skill[0]}, attribute = "strength" }}
            fights_with = "Staff"
            techniques = {{ {", ".join(f'"{each}" = 1' for each in known)} }}
            {artist.belongings}
        """
        text += "".join(
            f'overrides.{k} = {{ value = {n}, why = "-" }}\n' for k, n in stated.items()
        )
        for each, (kind, grade, dice, cost) in known.items():
            text += f"""
                [[techniques]]
                name = "{each}"
                type = "{kind}"
                grade = {grade}
                aspects = {{ fire = {dice} }}
                cost = {cost}
                phases = 1
            """
    return text


def position_of(first, second):
    from dantian.engine import Table
    from dantian.games.unending.combat.advice import guide_for
    from dantian.games.unending.sheets import Artist
    from dantian.sheets.document import world_from

    table = Table(world_from(sheets({"A": first, "B": second})))
    return guide_for(table, tuple(table.all(Artist))).start


def outlook_at(position, resolution, playouts=0):
    """At any resolution, whatever the work and the memory."""
    from dantian.games.unending.combat.odds.outlook import outlook_by
    from dantian.games.unending.combat.odds.resolution import Rung
    from dantian.games.unending.combat.odds.solution import Solution

    rung = Rung(resolution.levels, None, math.inf, playouts=playouts)
    return outlook_by(position, Solution.of(position, resolution), rung, corrected=True)


def fresh(*words):
    """A fresh process's JSON, its CPU seconds and its peak megabytes."""
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, *words], env=env, **pipes) as process:
        out = process.stdout.read()
        _, status, used = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{words} failed.")
    megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return json.loads(out), used.ru_utime + used.ru_stime, megabytes


def command(artists, *words):
    """The odds from a whole command."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "sheets.toml").write_text(sheets(artists))
        run = "-m", "dantian", "-c", str(path), "unending", "duel"
        return fresh(*run, *words, "--odds", "--json")


# Exact answers, beside a plain numpy sketch and icepool

THREE = [("archer", 2, 15, 1), ("defender", 2, 25, 5), ("warrior", 2, 20, 2)]
SMALL = {
    "three techniques": (Artist(36, 16, 4, THREE), Artist(35, 16, 4, THREE)),
    "one technique": (
        Artist(8, 4, 2, [("archer", 3, 3, 1)]),
        Artist(7, 4, 2, [("archer", 3, 3, 1)]),
    ),
}


def with_dantian(first, second):
    from dantian.games.unending.combat.odds.outlook import outlook

    position = position_of(first, second)
    return lambda: outlook(position).chance


def with_sketch(first, second):
    """What one would write for this duel alone: dense matrices, and a cache over anam."""
    import numpy as np

    threshold, size = first.threshold, first.threshold * first.boxes
    techniques, bare = first.techniques, ("", 0, 1, 0)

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
        return [each for each in techniques if each[3] <= held] or [bare]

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

    return lambda: value(first.anam, second.anam)[0, 0, 0]


def with_icepool(ours, theirs):
    """The same rules as an absorbing Markov chain. With one technique the tempo does not matter."""
    import icepool

    (_, grade, dice, cost), threshold, boxes = ours.techniques[0], ours.threshold, ours.boxes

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

        end = icepool.Die([(ours.anam, theirs.anam, 0, 0)]).map(step, star=True, repeat="inf")
        return float(end.marginals[2].probability(threshold * boxes))

    return solve


def solve_once(duel, way):
    solve = {"dantian": with_dantian, "sketch": with_sketch, "icepool": with_icepool}[way]
    solve, start = solve(*SMALL[duel]), time.process_time()
    print(json.dumps([solve(), time.process_time() - start]))


def exact():
    print(f"{'duel':18}{'solver':9}{'solving s':>10}{'peak MB':>9}  the first wins")
    for duel, baseline in (("three techniques", "sketch"), ("one technique", "icepool")):
        chances = []
        for way in ("dantian", baseline):
            (chance, seconds), _, megabytes = fresh(__file__, "--once", duel, way)
            print(f"{duel:18}{way:9}{seconds:10.2f}{megabytes:9.0f}  {chance:.10f}", flush=True)
            chances.append(chance)
        if abs(chances[0] - chances[1]) > 1e-7:
            sys.exit(f"{baseline} disagrees about the duel with {duel}.")


# Long duels, beside greedy picks and a far finer solution

# fmt: off
SEASONED = (
    Artist(50, 17, 4, [("scholar", 3, 48, 5), ("archer", 3, 40, 3), ("defender", 3, 46, 4),
                       ("traveller", 2, 28, 1), ("warrior", 3, 36, 2)], (12, 5), 5),
    Artist(44, 18, 4, [("archer", 3, 42, 3), ("sage", 3, 47, 5), ("defender", 3, 39, 2),
                       ("warrior", 4, 38, 4)], (12, 4), 4),
)
ELDERS = (
    Artist(220, 32, 6, [("archer", 5, 150, 21), ("defender", 5, 130, 13), ("warrior", 5, 112, 8),
                        ("monk", 5, 140, 17), ("scholar", 4, 128, 10), ("traveller", 4, 90, 3)],
           (35, 8), 8),
    Artist(205, 32, 6, [("warrior", 5, 146, 19), ("defender", 5, 126, 12), ("archer", 5, 118, 9),
                        ("sage", 5, 138, 16), ("monk", 4, 104, 5)], (35, 8), 7),
)
# fmt: on


def long():
    from dantian.games.unending.combat.odds.solution import EXACT, Resolution

    print(f"{'duel':10}{'way':32}{'CPU s':>7}{'peak MB':>9}  the first wins")
    duels = ("seasoned", SEASONED, EXACT), ("elders", ELDERS, Resolution(5, (3, 5), 2))
    for name, pair, _ in duels:
        artists = dict(zip("AB", pair, strict=True))
        for styles in ((), ("--first", "greedy", "--second", "greedy")):
            odds, seconds, megabytes = command(artists, "A", "B", *styles)
            wins, way = odds["odds"]["winner"]["distribution"]["A"], "greedy" if styles else "best"
            told = f"{wins:.2%} within {odds['error']:.1%}"
            print(f"{name:10}{way + ', whole command':32}{seconds:7.1f}{megabytes:9.0f}  {told}")
    # These come last, since a child's peak memory starts from its parent's.
    for name, pair, fine in duels:
        start, way = time.process_time(), "exact" if fine == EXACT else "5 levels, steps of 3 and 5"
        wins = outlook_at(position_of(*pair), fine, 0 if fine == EXACT else 2_000).chance
        print(f"{name:10}{way:32}{time.process_time() - start:7.1f}{'':9}  {wins:.3%}", flush=True)


# A hero with pills, a ward, a charged charm and traits that turn on anam and stress

# fmt: off
HERO = Artist(
    40, 17, 4,
    [("archer", 4, 34, 6), ("archer", 3, 18, 3), ("warrior", 2, 26, 3), ("defender", 3, 24, 4),
     ("scholar", 3, 18, 3), ("monk", 1, 20, 2), ("traveller", 2, 22, 3)],
    (9, 4), 4, belongings="""
    pills = [{ name = "Pearl", aspect = "fire", grade = 2, count = 4 },
             { name = "Salve", grade = 1, heals = 10, count = 2 }]
    traits = [{ name = "Hide", effects = ["-2 damage taken while anam above 50%"] },
              { name = "Grudge", effects = ["+5 dice while stress at least 2 once per fight"] },
              { name = "Breath", effects = ["negate 1 box once per week"] }]
    charms = [{ name = "Gong", charges = 1, attack = { type = "warrior", dice = 28, grade = 4 } }]
    """,
)
RIVAL = Artist(60, 18, 4, [("archer", 3, 38, 3), ("defender", 3, 32, 2), ("scholar", 4, 34, 5)],
               (11, 4), 6)
LESSER = [(kind, grade, dice - 12, cost) for kind, grade, dice, cost in RIVAL.techniques]
# fmt: on


def hero():
    from dantian.games.unending.combat.odds.solution import Resolution

    rivals = {
        "a lesser foe": RIVAL._replace(anam=36, techniques=LESSER),
        "her equal, 36 anam": RIVAL._replace(anam=36, skill=(16, 4)),
        "her equal, 60 anam": RIVAL,
    }
    ways = ("solved", ()), ("by the real rules", ("--simulate", "2000", "--seed", "1"))
    for (name, rival), (way, more) in product(rivals.items(), ways):
        odds, seconds, megabytes = command(
            {"A": HERO, "B": rival}, "A", "B", *more, "--workers", "1"
        )
        wins = odds["odds"]["winner"]["distribution"]["A"]
        error = odds.get("error") or 1.96 * (wins * (1 - wins) / odds["trials"]) ** 0.5
        told = f"{wins:.1%} within {error:.1%}{seconds:7.1f} s{megabytes:6.0f} MB"
        print(f"{name:20}{way:19}{told}", flush=True)
    # These come last, since a child's peak memory starts from its parent's.
    for name, rival in rivals.items():
        finer = outlook_at(position_of(HERO, rival), Resolution(6), 2_000)
        print(f"{name:20}{'6 levels':19}{finer.chance:.1%}", flush=True)


def match():
    """A foe who is far too weak is matched, and each change is then solved as any duel is."""
    weak = RIVAL._replace(anam=36, techniques=LESSER)
    for name, pair in (("a hero", (HERO, weak)), ("seasoned", SEASONED), ("elders", ELDERS)):
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder) / "sheets.toml").write_text(
                sheets(dict(zip("AB", pair, strict=True)))
            )
            campaign = "-m", "dantian", "-c", str(Path(folder) / "duel.dantian")
            fresh("-m", "dantian", "new", campaign[-1], "--from", str(path), "--json")
            found, seconds, megabytes = fresh(*campaign, "unending", "match", "A", "B", "--json")
            print(f"{name}: {seconds:.1f} s, {megabytes:.0f} MB")
            for change in found["result"]["changes"]:
                fresh(*campaign, *shlex.split(change["command"]), "--json")
                odds = fresh(*campaign, "unending", "duel", "A", "B", "--odds", "--json")[0]
                fresh(*campaign, "undo", "--json")
                print(
                    f"  {change['change']}: {change['chance']:.1%} within {change['error']:.1%}; "
                    f"solved, {odds['odds']['winner']['distribution']['A']:.1%}"
                )


# The error that each rung claims, against exact answers


def random_duel(seed):
    """Two of about one strength, from novices to elders, with few enough boxes to solve exactly."""
    draw = random.Random(seed)
    dice, price = draw.choice([(20, 3), (40, 4), (40, 6), (80, 8), (130, 14)])
    rounds, threshold = draw.randint(8, 16), draw.randint(8, 16) + dice // 12
    types = TYPES if draw.random() < 0.5 else draw.choice([TYPES[:3], TYPES[3:6]])
    boxes, skilled = draw.randint(2, 3 if types is TYPES else 5), draw.random() < 0.8

    def technique():
        power = draw.uniform(0.6, 1.2)
        cost = max(round(price * power**3 * draw.uniform(0.8, 1.2)), 1)
        return draw.choice(types), 3 + dice // 60, round(dice * power), cost

    def belongings():
        """Every other duel has some of what a hero collects."""
        pills = [
            f'{{ name = "Pearl", aspect = "fire", grade = {max(price // 3, 1)}, count = 2 }}',
            f'{{ name = "Salve", grade = 1, heals = {threshold + 2} }}',
        ]
        spite = f"+{dice // 4} dice while stress at least 1 once per fight"
        traits = [
            f'{{ name = "Spite", effects = ["{spite}"] }}',
            '{ name = "Hide", effects = ["-2 damage taken while anam above 50%"] }',
            '{ name = "Breath", effects = ["negate 1 box once per week"] }',
        ]
        held = [[each for each in kind if draw.random() < 0.35] for kind in (pills, traits)]
        return "pills = [{}]\ntraits = [{}]".format(*map(", ".join, held)) if seed % 2 else ""

    return [
        Artist(
            round(price * rounds * draw.uniform(0.85, 1.15)),
            threshold + draw.randint(-2, 2),
            boxes,
            [technique() for _ in range(draw.randint(2, 4))],
            (dice // 3 * skilled, 3),
            hardness=draw.choice([0, 0, 0, 2]) * skilled,
            belongings=belongings(),
        )
        for _ in "AB"
    ]


def random_hero(seed):
    """A hero of some years, and a function that gives their foe at any strength."""
    draw = random.Random(seed)
    dice, price = draw.choice([(20, 3), (26, 4), (40, 5), (60, 8)])

    def technique():
        power = draw.uniform(0.6, 1.3)
        cost = max(round(price * power**2 * draw.uniform(0.7, 1.3)), 1)
        return draw.choice(TYPES), draw.randint(2, 4), round(dice * power), cost

    def artist(techniques):
        return Artist(
            round(price * draw.uniform(6, 13)),
            draw.randint(13, 22) + draw.choice([0, 0, 0, 12]),
            draw.randint(3, 4),
            [technique() for _ in range(techniques)],
            (round(dice * draw.choice([0, 0.3, 0.3, 0.4, 0.5])), draw.randint(3, 4)),
            draw.randint(3, 6),
            draw.choice([0, 0, 0, 1]),
        )

    gong = f'attack = {{ type = "{draw.choice(TYPES)}", dice = {round(1.2 * dice)}, grade = 4 }}'
    spite = f"+{dice // 4} dice while stress at least {draw.randint(1, 2)} once per fight"
    owned = {
        "pills": [
            f'{{ name = "Pearl", aspect = "fire", grade = 2, count = {draw.randint(1, 3)} }}',
            '{ name = "Salve", grade = 1, heals = 10, count = 2 }',
        ],
        "traits": [
            f'{{ name = "Spite", effects = ["{spite}"] }}',
            '{ name = "Hide", effects = ["-2 damage taken while anam above 50%"] }',
            '{ name = "Breath", effects = ["negate 1 box once per week"] }',
        ],
        "charms": [f'{{ name = "Gong", charges = 1, {gong} }}'],
    }
    lines = (f"{k} = [{', '.join(e for e in v if draw.random() < 0.6)}]" for k, v in owned.items())
    hero = artist(draw.randint(3, 7))._replace(belongings="\n".join(lines))
    foe = artist(draw.randint(2, 4))

    def at(strength):
        known = [(t, g, max(round(d * strength), 1), c) for t, g, d, c in foe.techniques]
        return foe._replace(
            techniques=known, skill=(min(round(foe.skill[0] * strength), 45), foe.skill[1])
        )

    return hero, at


def close_heroes(first_seed):
    """Random heroes, each against a foe who is scaled until either could win."""
    from dantian.dice import TooWide
    from dantian.games.unending.combat.odds.outlook import glance_at

    for hero, foe_at in map(random_hero, count(first_seed)):
        low, high = 0.4, 4
        for _ in range(7):
            position = position_of(hero, foe_at(strength := (low * high) ** 0.5))
            try:
                chance = glance_at(position, 0.3).chance
            except TooWide:
                break
            if 0.25 < chance < 0.75:
                yield position
                break
            low, high = (strength, high) if chance > 0.5 else (low, strength)


def close_duels(first_seed):
    """Random duels that either could win."""
    from dantian.games.unending.combat.odds.solution import Resolution

    for position in (position_of(*random_duel(seed)) for seed in count(first_seed)):
        if 0.02 < outlook_at(position, Resolution(3, (4, 4), 2)).chance < 0.98:
            yield position


def with_references(positions):
    """Each with its exact answer, or else that of seven levels, all anam and playouts."""
    from dantian.games.unending.combat.odds.resolution import work_of
    from dantian.games.unending.combat.odds.solution import EXACT, Resolution, Solution

    for position in positions:
        for resolution, most, playouts in ((EXACT, 4, 0), (Resolution(7), 20, 2_000)):
            if work_of(Solution.of(position, resolution), position, most, math.inf) < math.inf:
                yield position, outlook_at(position, resolution, playouts).chance, not playouts
                break


def errors(each=25, first_seed=30_000):
    """The claims were set on duels from seeds below 21,000, so these are others."""
    from dantian.games.unending.combat.odds.outlook import outlook_by
    from dantian.games.unending.combat.odds.resolution import LADDER, resolution_of
    from dantian.games.unending.combat.odds.solution import Solution

    kinds = close_duels(first_seed), close_heroes(first_seed)
    seen, exact_ones = {rung: [] for rung in LADDER[1:]}, 0
    for position, true, is_exact in (d for k in kinds for d in islice(with_references(k), each)):
        exact_ones += is_exact
        for rung, found in seen.items():
            ways = (
                outlook_by(
                    position,
                    Solution.of(position, resolution_of(position, rung, to_play=way)),
                    rung,
                    corrected=way,
                )
                for way in (False, True)
            )
            found.append([(abs(way.chance - true), way.error) for way in ways])
    print(f"Points of error in {2 * each} duels, {exact_ones} of them against an exact answer")
    print("levels  anam  playouts  mean claim   mean  worst  past claim")
    broken = 0
    for rung, found in seen.items():
        for way in (False, True):
            off, claims = zip(*(duel[way] for duel in found), strict=True)
            past = sum(duel[way][0] > duel[way][1] for duel in found)
            figures = (sum(claims) / len(found), sum(off) / len(found), max(off))
            told = "".join(f"{100 * figure:7.2f}" for figure in figures)
            print(f"{rung.levels:6}{rung.points or 'all':>6}{way!s:>10}     {told}{past:12}")
            broken += past > len(found) / 20
    if broken:
        sys.exit("A claimed error fails in more than one duel in twenty.")


# Groups, beside greedy play and playing each trial out


def groups():
    plain = [("warrior", 3, 36, 2), ("defender", 3, 46, 4)], [("archer", 3, 42, 3)]
    modest = Artist(36, 14, 4, plain[0], (14, 4), 3), Artist(24, 10, 3, plain[1], (9, 4), 5)
    print(f"{'mirrored pair':15}{'team play beats greedy':>23}{'CPU s':>7}{'trials':>8}")
    for name, pair in (("modest", modest), ("seasoned", SEASONED), ("elders", ELDERS)):
        artists, wins = dict(zip("ABCD", pair * 2, strict=True)), 0
        for greedy, team in (("--second", "A and B"), ("--first", "C and D")):
            sides = "A", "B", "--against", "C", "--against", "D"
            odds, seconds, _ = command(artists, *sides, greedy, "greedy")
            wins += odds["odds"]["winner"]["distribution"].get(team, 0) / 2
        print(f"{name:15}{wins:23.1%}{seconds:7.1f}{odds['trials']:8,}", flush=True)
    artists = dict(
        zip("ABCDE", (SEASONED[0], modest[0], SEASONED[1], *modest[1:] * 2), strict=True)
    )
    sides = "A", "B", *(word for name in "CDE" for word in ("--against", name))
    # A limit on rounds that is never met makes the real rules play each trial.
    played = "--rounds", "9999", "--simulate", "2000", "--seed", "1"
    for way, more in (("all trials at once", ()), ("each played out", played)):
        odds, seconds, _ = command(artists, *sides, *more)
        wins = odds["odds"]["winner"]["distribution"]["A and B"]
        print(f"two against three, {way}: {wins:.1%} in {odds['trials']:,} trials, {seconds:.1f} s")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (exact, match, groups, hero, long, errors)}
    if sys.argv[1:2] == ["--once"]:
        solve_once(*sys.argv[2:])
    else:
        for name in sys.argv[1:] or parts:
            parts[name]()
