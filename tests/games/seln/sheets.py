"""Sheets with round numbers: Fire is 4d10 with no attribute, so a total is the result."""

PARTY = """
game = "seln"

[[characters]]
name = "Ada"
player = true
primary = "fire"
bane = "water"
ki = { fire = "4d10", air = "4d10", earth = "0d8+3" }
charge = { fire = 1, earth = 1 }
charge_max = { fire = 2, earth = 3 }
speed = 3
zone = "Ridge"
hearth = { fire = 3 }
cores = { AirFire = 3 }
items = ["Sabre", "Jian", "Snare", "Cuff", "Ring"]

[[characters]]
name = "Bo"
player = true
bane = "fire"
ki = { fire = "4d10" }
zone = "Ridge"

[[characters]]
name = "Foe"
ki = { fire = "4d10" }
zone = "Road"
items = ["Pit", "Club"]
synced = { earth = ["Club"] }
abilities = ["Roar"]

[[items]]
name = "Sabre"
reagents = [{ name = "Oak", price = 1 }, "Hide", { name = "Iron", metal = true, price = 5 }]

[[items]]
name = "Jian"
circle = 2
cultivated = true
cores = ["Keen", "Swift", "Bright"]
last_wielder = "Old Mo"

[[items]]
name = "Snare"
trap = true
effect = { damage = "1d6+1" }

[[items]]
name = "Pit"
trap = true

[[items]]
name = "Club"

[[items]]
name = "Ring"
bonus = { fire = 2 }

[[items]]
name = "Cuff"
circle = 2
restraint = {}

[[recipes]]
name = "Lamp"
standard = 20
cores = ["FireAir x2"]

[[recipes]]
name = "Sabre"
standard = 25

[[arts]]
name = "Spark"
circle = 2
element = "fire"

[[ley_lines]]
name = "Vein"
elements = ["fire"]
zone = "Ridge"
difficulty = 15
reserve = 10

[[ley_lines]]
name = "Seam"
elements = ["earth"]
zone = "Ridge"
difficulty = 15
reserve = 10
fouled = { stealth = 17 }
"""

_PLAYER = """
[[characters]]
name = "{}"
ki = {{ air = "2d10", water = "2d10", earth = "2d10", fire = "2d10" }}
charge_max = {{ air = 4, water = 4, earth = 4, fire = 4 }}
"""
HOME, AWAY = ["Ab", "Ai", "Aj", "As", "At"], ["Zb", "Zi", "Zj", "Zs", "Zt"]

# Every Standard Value is 10. A name's second letter is the position: Breaker, Interceptors (i, j)
# and Strikers (s, t).
TEAMS = """
game = "seln"

[[teams]]
name = "Home"
breaker = "Ab"
interceptors = ["Ai", "Aj"]
strikers = ["As", "At"]

[[teams]]
name = "Away"
breaker = "Zb"
interceptors = ["Zi", "Zj"]
strikers = ["Zs", "Zt"]
""" + "".join(map(_PLAYER.format, HOME + AWAY))
