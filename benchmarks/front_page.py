"""What it costs to read a long front page, as it is pasted from a forum.

Run: python benchmarks/front_page.py

Times are processor time, without start-up. Each reading is of another hero's page, so that none
is answered from the one before.
"""

import statistics

from campaign import timed

from dantian.sheets.importing.sources import founding

HEROES = ["Wei Lan", "Su Ming", "Bai Ru", "He Tao", "Mo Yan", "Qiu Fen", "Du Kang", "Xu Ping"]
SKILLS = {
    "Strength": ["Climb", "Spear", "Craft (Weapon)", "Wrestling"],
    "Constitution": ["Endurance", "Swimming", "Survival"],
    "Dexterity": ["Stealth", "Dodge", "Archery", "Riding"],
    "Intelligence": ["Medicine", "Craft (Charm)", "Appraisal"],
    "Resolve": ["Cycling", "Meditation"],
    "Wits": ["Perception", "Tracking"],
    "Charisma": ["Persuade", "Haggling"],
}
TRAITS = {
    "Night Owl": "Sleep is for other people. Gain +2 dice on Climb at night.",
    "Gatekeeper": "{} rolls two additional dice on Perception checks.",
    "Old Burn": "The scar still pulls. -1 die to Archery and Spear in the rain.",
    "Second Wind": "Once per fight, {} may add 4 dice to a single roll.",
    "Full Cup": "While {} is above half anam, all damage taken is reduced by 1.",
    "Smith's Eye": "Years at the bellows were not wasted. +3 dice to all Craft checks.",
    "Haunted": "+1 Talent against spirits, who will not leave well alone.",
    "Country Manners": "-2 dice to Persuade when dealing with officials.",
    "Wide Channels": "Anam threshold grows by 15%.",
    "Lucky Coin": "It has never yet come up tails, and no one knows why.",
}
KINDS = ["Warrior", "Archer", "Defender", "Monk", "Scholar", "Traveller", "Sage"]
THINGS = ["Ember", "Gate", "Reed", "Lantern", "Anvil", "Heron", "Well", "Banner", "Thorn"]


def spoiler(title, lines):
    return [f'[SPOILER="{title}"]', *lines, "[/SPOILER]", ""]


def technique(n, thing):
    return [
        f"[B]Way of the {thing}[/B] (Resolve 3)",
        f"{KINDS[n % len(KINDS)]} Technique {1 + n % 4} (Fire {10 + n}, Earth 4)",
        f"Cost: {1 + n % 5} Anam",
        f"Phase: {1 + n % 3}/5",
        f"Description: Learned beside the {thing.lower()}, over one long winter.",
        "",
    ]


def charm(n, thing):
    effect = f"Description: +{1 + n} dice to {SKILLS['Dexterity'][n % 4]}."
    return [f"[B]Little {thing}[/B] (Equipped)", "Charges: 2/3", effect, ""]


def page(hero):
    lines = [f"[CENTER][SIZE=6][B]{hero}[/B][/SIZE][/CENTER]", ""]
    lines += ["[B]Age:[/B] 19", "[B]Drive:[/B] 1.2", "[B]Anam:[/B] 20/24", ""]
    lines += spoiler("Attributes", (f"{name}: 4" for name in SKILLS))
    lines += ["[B]Stress[/B]", "Physical: [X][ ][ ][ ]", "Mental: [ ][ ][ ][ ]", ""]
    skills = ([f"[B]{key}[/B]", *(f"{s} 6 (2/7)" for s in held)] for key, held in SKILLS.items())
    lines += spoiler("Skills", (line for each in skills for line in each))
    lines += spoiler("Traits", (f"[B]{k}:[/B] {text.format(hero)}" for k, text in TRAITS.items()))
    lines += spoiler("Techniques", (x for each in enumerate(THINGS) for x in technique(*each)))
    lines += spoiler("Charms", (x for each in enumerate(THINGS[:7]) for x in charm(*each)))
    lines += spoiler("Inventory", [*(f"{t} Token x2" for t in THINGS), *THINGS, "Rope", "Chalk"])
    lines += spoiler("Relationships", (f"Elder {t}: 2 (Friend)" for t in THINGS))
    return "\n".join(lines)


if __name__ == "__main__":
    pages = [page(hero) for hero in HEROES]
    first, *later = (timed(lambda p=p: founding(p, "", "unending", None)) for p in pages)
    length, warm = len(pages[0].split("\n")), statistics.median(later)
    print(f"A page of {length} lines: {first:.0f} ms at first, then {warm:.0f} ms.")
