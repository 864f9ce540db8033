import re
from random import Random

import pytest

NODES = ["Porch", "Stair", "Loft", "Roof"]
NAMES = ["Ash", "Guard", "Imp", "Shade"]
TRAITS = {"Ash": ["Jab", "Drag"], "Guard": ["Club"], "Imp": ["Nip"], "Shade": ["Nip"]}


def any_command(random, due):
    who, other, node = (random.choice(some) for some in (due or NAMES, NAMES, NODES))
    roll = f"--spend {random.randint(1, 3)} --seed {random.randrange(1000)}"
    attack = f"flamepunk attack {who} {other} {random.choice(TRAITS[who])} {roll} --choose auto"
    return random.choice(
        [
            *[attack, f"flamepunk move {who} {node} {roll}"] * 3,
            f"{attack} --block {node} --raise 0",
            f"flamepunk control {who} Imp {roll}",
            f"flamepunk read {who} Shade {roll}",
            f"flamepunk set-aside {who}",
            f"flamepunk return {who}",
            f"flamepunk enter {other}",
            f"set {other} will {random.choice([0, 2, 4])}",
            f"set {other} at {node}",
        ]
    )


def in_range(sheets):
    here = sheets["Ash"]["at"]
    near = [n for n in NODES if here and abs(NODES.index(n) - NODES.index(here)) <= 1]
    return {"Ash", *(name for name, sheet in sheets.items() if sheet["at"] in near)}


@pytest.mark.parametrize("seed", range(3))
def test_play_never_stalls_and_never_names_the_distal(gm, seed):
    random = Random(seed)
    sheets = {sheet["name"]: sheet for sheet in gm("show")["entities"]}
    for _ in range(50):
        due = gm.result("flamepunk status")["next"]
        awake = [sheet for sheet in sheets.values() if sheet["status"] == "active"]
        assert bool(due) == any(not sheet["dormant"] for sheet in awake)

        line, sensed = any_command(random, due), in_range(sheets)
        ran = gm.run(f"{line} --as Ash --json")
        assert ran.status in (0, 2), (line, ran.err)
        sheets = {sheet["name"]: sheet for sheet in gm("show")["entities"]}
        # Ash's own sheet remembers a foe once blocked and a ghost once read.
        remembered = {name for name in NAMES if name in str(sheets["Ash"])}
        unsensed = set(NAMES) - sensed - in_range(sheets) - remembered
        assert not unsensed & set(re.findall(r"\w+", ran.out)), line
        board = gm.text("flamepunk status --as Ash")
        assert {name for name in NAMES if name in board} == in_range(sheets), line
