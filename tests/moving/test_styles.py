"""Pages in the styles of different GMs, with the values that a person reads in them."""

import pytest

from dantian.engine.schema.plain import plain
from dantian.sheets.importing.front_page.holdings import at
from dantian.sheets.importing.readback import indexed
from dantian.sheets.importing.sources import founding

WIKI = """= Marit Oule =
''Ferrywoman of the Upper Locks''

{| class="wikitable"
! Circle !! Aura !! Health !! Speed
|-
| 2 || 5/6 || 3 || 4
|}

== Elements ==
* Primary: Water
* Secondary: Earth
* Bane: Fire

== Ki ==
* Water: 3d10+3
* Earth: 2d8+2
* Air: 2d6+1

== Cores ==
* WaterEarth x3
"""
CHAT = """ok so for anyone who joined late
**Teodor Vask** (PC)
> Circle 3 | primary Fire | secondary Air | bane Water
> Aura 6/9 | Health 2/3
> Fire ki 4d10+4, Air ki 3d8+2
> Reagents: Saltpetre x4, Amber x1

**Hanne Brill** (NPC)
> Circle 1 | primary Earth
> Aura 3/3 | Speed 2
"""
FORM = """CHARACTER APPLICATION
---------------------
Character Name..... Nefru
Player............. Sam
Size............... 0
Defence............ 4
Perception......... 5

CREATES
Water - Advanced (characteristic 3)
Air - 6 dice

TRAITS
River-born: +1 die on perception
"""
BESTIARY = """# Things in the Salt Tombs

### Tomb Jackal
*Small, quick, always hungry*
- **Size** -1
- **Attack** 5
- **Defence** 3
- **Dodge** 6

### Salt Golem
- **Size** 2
- **Attack** 7
- **Defence** 8

### Hapu the Robber
- **Defence** 3
- **Perception** 4
- **Creates** Earth 5, Fire 3
"""
PLAYBOOK = """# Asha Venn
*The Pathfinder*

**Stats:** Edge +2, Heart +1, Iron 0, Shadow -1
**Health:** 4/5
**Supply:** ●●●○○
Momentum 3

## Moves
- Scout Ahead: when you go first, roll +Edge
- Light Sleeper

## Gear
- Rope x2
- Lantern
"""
NOTEBOOK = """the crew, as of session 9

Bram - Grit 3, Wits 1, Coin 12
Old Sella - Grit 1, Wits 4, Coin 0

[B]Captain Orlo[/B]
[TABLE]
[TR][TH]Grit[/TH][TH]Wits[/TH][TH]Coin[/TH][/TR]
[TR][TD]4[/TD][TD]2[/TD][TD]1,200[/TD][/TR]
[/TABLE]
Secret debt: 300
"""
ANY_OUTCOME = 'outcomes = [{ on = "otherwise", name = "done" }]'
STYLES = {
    "wiki": (
        "seln",
        WIKI,
        {
            "Marit Oule": "circle=2 aura=5 aura_max=6 health=3 speed=4 primary=water "
            "secondary=earth bane=fire ki.water=3d10+3 ki.earth=2d8+2 ki.air=2d6+1 "
            "cores.WaterEarth=3"
        },
    ),
    "chat": (
        "seln",
        CHAT,
        {
            "Teodor Vask": "player=True circle=3 primary=fire secondary=air bane=water aura=6 "
            "aura_max=9 health=2 ki.fire=4d10+4 ki.air=3d8+2 reagents.Saltpetre=4 reagents.Amber=1",
            "Hanne Brill": "player=False circle=1 primary=earth aura=3 speed=2",
        },
    ),
    "form": (
        "elemental",
        FORM,
        {
            "Nefru": "player=True defence=4 perception=5 creates.water.rank=advanced "
            "creates.water.characteristic=3 creates.air=6 traits.#=1"
        },
    ),
    "bestiary": (
        "elemental",
        BESTIARY,
        {
            "Tomb Jackal": "size=-1 attack=5 defence=3 dodge=6",
            "Salt Golem": "size=2 attack=7 defence=8",
            "Hapu the Robber": "defence=3 perception=4 creates.earth=5 creates.fire=3",
        },
    ),
    "playbook": (
        "plain",
        PLAYBOOK,
        {
            "Asha Venn": "counters.Edge.value=2 counters.Heart.value=1 counters.Iron.value=0 "
            "counters.Shadow.value=-1 counters.Health.value=4 counters.Health.max=5 "
            "counters.Supply.value=3 counters.Supply.max=5 counters.Momentum.value=3 "
            "counters.#=7 inventory.Rope.count=2 inventory.#=2"
        },
    ),
    "notebook": (
        "plain",
        NOTEBOOK,
        {
            "Bram": "counters.Grit.value=3 counters.Wits.value=1 counters.Coin.value=12",
            "Old Sella": "counters.Grit.value=1 counters.Wits.value=4 counters.Coin.value=0",
            "Captain Orlo": "counters.Grit.value=4 counters.Wits.value=2 counters.Coin.value=1200 "
            "counters.#=3",
        },
    ),
}


def read(game, page, kind=None):
    world, account = founding(page, "", game, kind)
    listed = {line.text: line.read_as for line in account if not line.understood}
    return world, {s.name: indexed(plain(s)) for s in world.records("*characters")}, listed


@pytest.mark.parametrize("style", STYLES)
def test_a_page_gives_its_values(style):
    game, page, wanted = STYLES[style]
    world, sheets, _ = read(game, page)
    pairs = [(n, *pair.split("=")) for n, text in wanted.items() for pair in text.split()]
    found = [(n, path, str(at(sheets.get(n), (*path.split("."),)))) for n, path, _ in pairs]
    assert [each for each in found if each not in pairs] == []
    assert sheets.keys() == wanted.keys()
    assert world.names("moves") == []


def test_a_rosters_numbers_are_counters_that_a_move_reads(start, written):
    gm = start('game = "plain"\n[[moves]]\nname = "Rest"\nroll = "1d6"\n' + ANY_OUTCOME)
    roster = 'Name,Edge,Health,Moves,Cost\nAsha,+2,4/5,"Scout, Sleep",1\nBram,-1,3/3,Haul,2\n'
    assert gm.result("import", written(roster, "crew.csv"))
    assert gm.show("Bram")["about"] == {"Moves": "Haul"}
    assert gm.show("Asha")["counters"]["Health"] | {"refills": None} == {
        "value": 4,
        "max": 5,
        "refills": None,
    }
    gm("set Rest 'roll=1d6 + @{edge}'")
    assert gm.result("play Rest Bram --dice 4")["total"] == 3


@pytest.mark.parametrize("game", ["unending", "qi", "flamepunk", "seln", "elemental", "plain"])
@pytest.mark.parametrize(
    "page", ["Name: Lu\n\n## Moves\nFeint\nLunge: roll 2d6\n", "Name,Moves,Roll\nLu,Feint,2d6\n"]
)
def test_a_characters_moves_are_not_the_campaigns(game, page):
    world, sheets, _ = read(game, page)
    assert (world.names("moves"), [*sheets]) == ([], ["Lu"])
    assert "Feint" in str(sheets["Lu"])


@pytest.mark.parametrize(
    ("page", "line", "told"),
    [
        ("Iron Road\nLu Wen\nDrive: 1.2\n", "Iron Road", 'could also be "Lu Wen"'),
        ("Name: Lu\nDrive: 1.2\n[QUOTE]Money: 90[/QUOTE]\nWits: 3\n", "Money: 90", "quoted"),
        ("Name: Lu\nInventory\nRope\nSack: Key, 6x Nail\n", "Sack: Key, 6x Nail", "a list"),
        (
            "Name: Lu\nDrive: 1.2\n\n**Skills**\nClimb (Str) 2\n\n[SPOILER=Bo Shan]\n"
            + "He was born by the sea.\n" * 13
            + "**Skills**\nSwim (Con) 4\n[/SPOILER]\n",
            "Swim (Con) 4",
            "If it is Bo Shan's",
        ),
    ],
)
def test_a_doubt_is_listed(page, line, told):
    assert told in read("unending", page)[2].get(line, "")


def test_a_figure_that_is_in_no_value_is_listed():
    page = "Name: Lu\nStage: Copper\nScars\nScorched Throat (minor, -2 to Persuade)\n"
    assert "2 gave no value" in str(read("qi", page)[2])


def test_a_page_with_a_table_of_names_is_no_roster():
    table = "| Name | Mood |\n|---|---|\n| Bo | glum |\n"
    page = f"Lu Wen\n{table}\nDrive: 1.2\nWits: 3\nMoney: 4\nStrength: 2\nResolve: 5\nAnam: 3\n"
    assert [sheet["drive"] for sheet in read("unending", page)[1].values()] == [1.2]


def test_many_lines_that_fail_cost_only_themselves():
    names = [f"{a} {b} Lore" for a in ("Ash", "Elm", "Oak", "Yew") for b in "ABCDEFGH"]
    skills = "".join(f"{name} (Str) {40 if n % 2 else 4}\n" for n, name in enumerate(names))
    _, sheets, listed = read("unending", f"Name: Lu\nStrength: 1\nSkills\n{skills}")
    assert [*sheets["Lu"]["skills"]] == names[::2]
    assert len(listed) == len(names[1::2])


def test_in_a_long_roster_a_failing_cell_costs_only_itself():
    rows = "".join(f'Guard {n},1,"Climb (Str) 40; Swim (Str) 2"\n' for n in range(50))
    _, sheets, _ = read("unending", "Name,Str,Skills\n" + rows)
    assert [[*sheet["skills"]] for sheet in sheets.values()] == [["Swim"]] * 50
