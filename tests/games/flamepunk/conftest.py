import pytest

# Porch - Stair - Loft - Roof, in a line. Ash (6 dice) is first, then Guard (5), then Imp (4).
SHEETS = """
game = "flamepunk"
nodes = [
  { name = "Porch", videra = "A red door." },
  { name = "Stair", videra = "Steps of smoke." },
  { name = "Loft" },
  { name = "Roof" },
]
pathways = [
  { between = ["Porch", "Stair"] },
  { between = ["Stair", "Loft"], defence = 2 },
  { between = ["Loft", "Roof"], defence = 4 },
]
flames = [
  { name = "Grate", size = "hearth", shows = "An empty chair." },
  { name = "Stub", size = "candle", zone = "Loft" },
]

[[entities]]
name = "Ash"
player = true
at = "Porch"
attacks = [
  "Jab",
  { name = "Spear", add = 1, multiply = 2 },
  { name = "Drag", slowdown = true },
  { name = "Sure", hits = [4, 5, 6] },
]
defences = ["Duck"]

[[entities]]
name = "Guard"
avatar = "a tin soldier"
focus = 5
pyros = 5
at = "Porch"
attacks = ["Club"]
defences = [{ name = "Shield", removes = 2 }, { name = "Wall", cost = 3, removes = 4 }]

[[entities]]
name = "Imp"
kind = "elemental"
pyros = 4
at = "Loft"
defence = 1
attacks = ["Nip"]

[[entities]]
name = "Shade"
kind = "ghost"
at = "Porch"
dormant = true
defence = 1
data = "The key is under the mat."
"""


@pytest.fixture
def sheets():
    return SHEETS


@pytest.fixture
def gm(start):
    return start(SHEETS)
