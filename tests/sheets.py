"""Small campaigns for testing what all games share."""
# ruff: noqa: E501

# Mei's pool is 4d10s6: her spiritual talent is (4 + 4 + 4) / 3. She holds (4 + 4) x 4 = 32 anam.
QUEST = """
game = "unending"
title = "Plum Hill"

[[artists]]
name = "Mei"
player = true
anam = 10
attributes = { strength = 4, constitution = 4, dexterity = 4, intelligence = 3, resolve = 4, wits = 3, appearance = 2, charisma = 2, empathy = 4 }
skills.Cycling = { level = 4, attribute = "resolve" }
skills.Stealth = { level = 3, attribute = "dexterity" }
techniques = { "Crane's Beak" = 1 }
pills = [{ name = "Dew", aspect = "water", grade = 1, count = 2 }]

[[artists]]
name = "Ruan"
anam = 19
notes = "Spies for the Owl Court"
attributes = { strength = 3, constitution = 4, dexterity = 2, intelligence = 3, resolve = 4, wits = 3, appearance = 2, charisma = 2, empathy = 2 }
techniques = { "Crane's Beak" = 1 }

[[techniques]]
name = "Crane's Beak"
type = "warrior"
grade = 3
aspects = { air = 5 }
cost = 12
phases = 3

[[wonders]]
name = "Spring"
aspects = ["water"]
rating = 100
"""

# Ash acts first, and an attack on Brand waits for Brand's defence.
VAULT = """
game = "flamepunk"

[[nodes]]
name = "Hall"

[[entities]]
name = "Ash"
kind = "blazer"
player = true
focus = 6
at = "Hall"
attacks = [{ name = "Dart", hits = [5, 6] }]

[[entities]]
name = "Brand"
kind = "blazer"
player = true
focus = 4
at = "Hall"
defences = [{ name = "Ward", cost = 1, removes = 1 }]
"""

CYCLE = "unending cycle Mei --at Spring"
ATTACK = "flamepunk attack Ash Brand Dart --spend 2"
