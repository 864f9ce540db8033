import pytest

# The people and places of the quest's worked examples, with the figures that those give.
SHEETS = """
game = "unending"

[[artists]]
name = "Zi Chen"
player = true
step = "Farmer"
drive = 0.7
anam = 20
attuned = ["water"]
skills.Cycling = { level = 6, attribute = "resolve" }
skills.Survival = { level = 6, attribute = "wits" }
techniques = { "Hummingbird's Spear" = 1, "Monsoon's Skin" = 1 }
pills = [
  { name = "Scouring Jewel", aspect = "steel", grade = 2, count = 6 },
  { name = "Ember Pearl", aspect = "fire", grade = 3, count = 2 },
]
[artists.attributes]
strength = 4
constitution = 5
dexterity = 3
intelligence = 2
resolve = 4
wits = 4
appearance = 2
charisma = 3
empathy = 4

[[artists]]
name = "Teng Huan"
anam = 24
attributes = { strength = 4, constitution = 4, dexterity = 2, resolve = 5, wits = 3, charisma = 5 }
techniques = { "Sandalwood Cloak" = 1, "Viper's Thrashing Dance" = 1 }

[[artists]]
name = "Kong Zhi"
player = true
supplies = 5
attributes = { strength = 3, constitution = 4, dexterity = 3, intelligence = 5, resolve = 5 }
skills.Cycling = { level = 20, attribute = "resolve" }
skills."Craft (Charm)" = { level = 20, attribute = "intelligence" }
skills."Craft (Armor)" = { level = 15, attribute = "dexterity" }
techniques = { "Monsoon's Skin" = 0 }
materials = [
  { name = "Shark Teeth", aspects = ["water"], grade = 23 },
  { name = "Eel Skin", aspects = ["water"], grade = 14 },
  { name = "Root", aspects = ["wood", "earth"], grade = 6 },
]

[[artists]]
name = "Tortoise"
hardness = 2
fights_with = "Bite"
attributes = { strength = 5, constitution = 6, wits = 2 }
skills.Bite = { level = 12, attribute = "strength" }

[[techniques]]
name = "Hummingbird's Spear"
type = "archer"
grade = 2
aspects = { wood = 15 }
cost = 5
phases = 2

[[techniques]]
name = "Monsoon's Skin"
requires = { constitution = 3 }
type = "defender"
grade = 2
aspects = { water = 30, steel = 10 }
cost = 10
phases = 6

[[techniques]]
name = "Sandalwood Cloak"
type = "soul"
grade = 3
aspects = { wood = 10 }
cost = 2
phases = 3

[[techniques]]
name = "Viper's Thrashing Dance"
type = "warrior"
grade = 2
aspects = { poison = 20 }
cost = 4
phases = 5

[[wonders]]
name = "House of the Ape"
aspects = ["beast"]
rating = 200

[[wonders]]
name = "Footstep"
aspects = ["water"]
rating = 400

[[wonders]]
name = "Grove"
aspects = ["wood", "earth"]
rating = 300

[[wonders]]
name = "Forge"
aspects = ["steel"]
rating = 10
"""


@pytest.fixture
def gm(start):
    return start(SHEETS)
