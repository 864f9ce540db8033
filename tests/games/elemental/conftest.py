import pytest

FIELD = """
game = "elemental"

[encounter]
name = "Field"
sources = { earth = "plentiful", air = "plentiful", water = "plentiful", fire = "plentiful" }

[[casters]]
name = "Ana"
player = true
creates = { earth = 8, air = 7, water = 6, fire = 14 }

[[casters]]
name = "Bo"
player = true
creates = { air = 5 }
perception = 3

[[casters]]
name = "Witch"
creates = { earth = 9 }

[[creatures]]
name = "Guard"
defence = 4
dodge = 2

[[creatures]]
name = "Archer"
defence = 3

[[creatures]]
name = "Pony"
size = 1
defence = 1
revealed = true

[[creatures]]
name = "Hippo"
size = 3
defence = 2

[[groups]]
name = "Watch"
members = ["Guard", "Archer"]
"""


@pytest.fixture
def gm(start):
    """A field where every element is balanced and plentiful."""
    return start(FIELD)


@pytest.fixture
def walled(gm):
    """The same, with a stone block of 1 x 3 x 4 that Ana made in plain sight."""
    gm("elemental cast Ana earth --form stone --block 1x3x4 --called Wall --totals 3")
    return gm
