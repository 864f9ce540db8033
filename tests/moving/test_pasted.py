"""Sheets as a forum shows them."""

import re
from itertools import cycle

import pytest

from dantian.errors import Refused
from dantian.games import BUILT_IN
from dantian.sheets.document import export
from dantian.sheets.importing.sources import founding
from tests.sheets import QUEST

POST = """[CENTER][SIZE=6][B]Character Sheet[/B][/SIZE][/CENTER]
[B]Name:[/B] Shen Ruolan
[B]Age:[/B] 17
[B]Drive:[/B] [S]1.2[/S] 1.4
[B]Anam:[/B] 20/36
[B]Patience:[/B] 2/6

[SPOILER="Attributes"]
Str: 3 | Con: 5 | Dex: 4
Resolve: 4
[/SPOILER]
[SPOILER="Skills"]
[LIST]
[*]Stealth (Dex): 11
[*]Craft (Charm) (Res) 7
[*]Cycling: 12
[/LIST]
[/SPOILER]
[SPOILER="Traits"]
[B]Night Owl:[/B] +2 dice on Stealth, Cycling
[/SPOILER]
[SPOILER="Inventory"]
Father's letter
Lamp oil x3 (smokes blue)
[/SPOILER]
[SPOILER="Techniques"]
[B]Banked Wick[/B]
Type: Monk
Grade: 2
Aspects: Fire 12, Air 3
Cost: 4 Anam
Phases: 2/6
Description: Keep the flame low.
[/SPOILER]
[SPOILER="Backstory"]
Third daughter of a lamplighter.
[/SPOILER]
"""


def without_bbcode(post, heading, bold):
    post = re.sub(r"\[S\](.*?)\[/S\]", r"~~\1~~", re.sub(r'\[SPOILER="(\w+)"\]', heading, post))
    return re.sub(r"\[/?[A-Z]+(=\d)?\]", "", re.sub(r"\[/?B\]", bold, post)).replace("[*]", "- ")


PASTED_AS = {
    "BBCode": POST,
    "lower-case tags": re.sub(r"\[/?[A-Z]+", lambda tag: tag[0].lower(), POST),
    "Windows line ends": POST.replace("\n", "\r\n"),
    "Markdown": without_bbcode(POST, r"## \1", "**"),
    "plain": without_bbcode(POST, r"\1", ""),
    "plain, with colons": without_bbcode(POST, r"\1:", ""),
    "fenced": "```\n" + without_bbcode(POST, r"\1", "") + "```",
}


@pytest.mark.parametrize("way", PASTED_AS)
def test_a_sheet_from_a_forum(quest, written, way):
    readings = quest.result("import", written(PASTED_AS[way]))["readings"]
    shen, wick = quest.show("Shen"), quest.show("Banked Wick")
    assert (shen["drive"], shen["anam"], shen["attributes"]["constitution"]) == (1.4, 20, 5)
    assert {name: (s["level"], s["attribute"]) for name, s in shen["skills"].items()} == {
        "Stealth": (11, "dexterity"),
        "Craft (Charm)": (7, "resolve"),
        "Cycling": (12, "resolve"),
    }
    assert shen["traits"][0]["effects"] == ["+2 dice on Stealth, Cycling"]
    assert shen["inventory"][1] == {"name": "Lamp oil", "count": 3, "note": "smokes blue"}
    assert shen["about"] == {"Age": 17, "Backstory": "Third daughter of a lamplighter."}
    assert shen["counters"]["Patience"] == {"value": 2, "max": 6, "refills": None}
    assert (shen["techniques"]["Banked Wick"]["phase"], wick["phases"], wick["cost"]) == (2, 6, 4)
    assert (wick["aspects"], wick["description"]) == ({"fire": 12, "air": 3}, "Keep the flame low.")
    listed = {each["text"] for each in readings if not each["understood"]}
    assert {"1.2", "Age: 17", "Third daughter of a lamplighter."} <= listed


def test_every_mistake_has_its_line(quest, written):
    post = "Name: Wei\nDrvie: 1.1\nStrength: high\nMoney: 3\nMoney: 4\nTechniques\nCloud Palm 1"
    lines = quest.result("import", written(post))["readings"]
    assert [each["line"] for each in lines if not each["understood"]] == [2, 3, 5, 7]
    assert "Strength: high" in quest.show("Wei")["notes"]


def test_a_figure_that_the_rules_work_out_otherwise_is_kept(quest, written):
    post = "Name: Wei\nStr: 2\nCon: 2\nDamage threshold: 99\nAnam: 1/99"
    assert "Not understood" in quest.text("import", written(post))
    assert quest.show("Wei")["about"] == {"Damage threshold (as pasted)": 99}


def test_natural_is_no_aspect_of_a_natural_wonder(quest, written):
    quest("import", written("[B]Cold Well[/B] (Natural Wonder)\nAspects: Water, Air\nRating: 9"))
    assert quest.show("Cold Well")["aspects"] == ["water", "air"]


def test_several_sheets_and_one_with_no_name(quest, written):
    quest("import", written("Name: Wei\nDrive: 2\n\nName: Well\nAspects: water\nRating: 9"))
    assert (quest.show("Wei")["drive"], quest.show("Well")["rating"]) == (2, 9)
    assert "Name: " in quest.refused("import", written("Drive: 2"))


MORE = """
drive = 1.25
money = 1200
tags = ["mortal"]
about.Motto = "[b]Never[/b] *twice*"
counters.Patience = { value = 2, max = 6 }
inventory = ["Letter", { name = "梅 oil", count = 3, note = "Smokes, and stinks" }]
stress.mental = 1
traits = [{ name = "Owl", effects = ["+2 dice on Stealth, Cycling", "reroll 1s once per fight"] }]
spent = [{ name = "Owl", per = "fight" }]
ongoing = [{ name = "Blessed", effects = ["+1 die on Stealth"], lasts = "2 weeks" }]
charms = [{ name = "Sash", effects = ["+1 dexterity"], charges = 2, max_charges = 3 },
  { name = "Pin", attack = "9d10s7 archer for 2 anam (fire, mental)", stowed = true }]
goals = [{ name = "Find her", target = 10, banked = 3 }]
"""


@pytest.mark.parametrize("format", ["bbcode", "markdown", "text", "discord", "phpbb"])
def test_the_front_page_comes_back_whole(start, bare, written, format):
    gm = start(QUEST.replace("anam = 10", "anam = { water = 4, unaspected = 6 }" + MORE))
    gm("set Mei", "techniques.Crane's Beak.paid.air=2")
    bare("new q.dantian --game unending --from", written(gm.text("show Mei --format", format)))
    assert bare.show("Mei") == gm.show("Mei")
    assert bare.show("Crane") == gm.show("Crane")


def test_tables_say_which_are_counters_and_which_are_about(quest, written):
    post = """Name: Wei
        Dexterity - 4
        Stealth [Dex]: 11

        | Counter | Value | Max | Refills |
        |---|---|---|---|
        | stones | 14 | | |
        | luck | 1 | 3 | week |

        | About | Value |
        |---|---|
        | money owed | 17 |"""
    assert "Not understood" not in quest.text("import", written(post))
    wei = quest.show("Wei")
    assert (wei["about"], wei["skills"]["Stealth"]["level"]) == ({"money owed": 17}, 11)
    assert wei["counters"] == {
        "stones": {"value": 14, "max": None, "refills": None},
        "luck": {"value": 1, "max": 3, "refills": "week"},
    }


def test_a_holders_figures_leave_the_campaigns_technique_alone(quest, written):
    before = quest.show("Crane")
    line = "Crane's Beak\nWarrior Technique 3 (Air 9)\nCost: 12 Anam\nPhases: 2/5"
    assert "differs" in quest.text("import", written(f"Name: Wei\n\nTechniques\n{line}"))
    held = quest.show("Wei")["techniques"]["Crane's Beak"]
    assert (held["phase"], held["aspects"], quest.show("Crane")) == (2, {"air": 9}, before)


def test_a_technique_in_the_quests_own_format(quest, written):
    post = """[B]Banked Wick[/B] (Resolve 2)
        Cycling Technique 2 (Fire 12)
        Cost: Passive
        Phases: 6
        Description: Keep the flame low.
        It lasts the night."""
    quest("import", written(post))
    wick = quest.show("Banked Wick")
    assert (wick["requires"], wick["cost"], wick["phases"]) == ({"resolve": 2}, "passive", 6)
    assert wick["description"] == "Keep the flame low.\nIt lasts the night."


@pytest.mark.parametrize("format", ["bbcode", "markdown", "text"])
@pytest.mark.parametrize("game", BUILT_IN)
def test_a_page_that_is_pasted_over_its_sheet_changes_nothing(start, written, game, format):
    gm = start(game)
    sheets = [held for each in gm("show").values() if isinstance(each, list) for held in each]
    for name in [sheet["name"] for sheet in sheets if sheet.get("player")][:2]:
        before = gm.text("export")
        readings = gm.result("import", written(gm.text("show --gm", name, "--format", format)))
        assert [each for each in readings["readings"] if not each["understood"]] == []
        assert gm.text("export") == before


def test_a_page_that_was_edited_changes_only_that(quest, written):
    quest("set Mei notes=Orphan 'inventory=[\"Letter\"]'")
    before = quest.show("Mei")
    page = quest.text("show Mei --format bbcode").replace("Wit 3", "Wit 4")
    changes = quest("import --update", written(page))["changes"]
    assert ("attributes.wits", 3, 4) in [(c["field"], c["before"], c["after"]) for c in changes]
    assert [quest.show("Mei")[key] for key in ("notes", "inventory", "skills")] == [
        before[key] for key in ("notes", "inventory", "skills")
    ]


def test_lines_that_could_be_taken_for_something_else(quest, written):
    post = """Name: Wei
        Player: Tom
        GM notes: A spy
        Skills
        Cooking (Wits): 4 (3/15)
        Traits
        Iron Gut: +2 dice on Cooking
        Slow to Anger - He never strikes first.
        Techniques
        Lid Stance
        Type: Warrior
        Ongoing: 2 anam per week
        Step: the third
        Grade: 1
        Aspects: Steel 12
        Cost: 1
        Phases: 1/3"""
    quest("import", written(post))
    wei, lid = quest.show("Wei"), quest.show("Lid")
    assert (wei["player"], wei["about"]["Played by"], wei["notes"]) == (
        True,
        "Tom",
        "A spy",
    )
    assert (wei["skills"]["Cooking"]["level"], wei["skills"]["Cooking"]["effects"]) == (4, [])
    assert [trait["name"] for trait in wei["traits"]] == ["Iron Gut", "Slow to Anger"]
    assert (lid["upkeep"], lid["upkeep_per"], lid["phases"]) == (2, "week", 3)


@pytest.mark.parametrize("format", ["text", "bbcode", "markdown"])
@pytest.mark.parametrize("effects", [["+1 die"], ["+1 on Stealth, Cycling", "-1 die for 2 weeks"]])
def test_a_page_with_ongoing_effects_comes_back(quest, bare, written, format, effects):
    quest("effect Mei Blessed", *effects)
    page = written(quest.text("show Mei --format", format))
    bare("new q.dantian --game unending --from", page)
    assert bare.show("Mei")["ongoing"] == quest.show("Mei")["ongoing"]


def test_other_games_own_ways_of_writing(start, written):
    gm = start("elemental")
    gm("import --kind caster", written("Name: Wei\nCarries: fire (makeshift)"))
    assert gm.show("Wei")["carries"] == {"fire": "makeshift"}
    gm = start("flamepunk")
    gm("import --kind entity", written("Name: Wei\nDefense: 2\nAttacks: Lash (hits 4-6)"))
    assert gm.show("Wei")["defence"] == 2
    assert "hits on 4, 5 or 6" in gm.text("show Wei")
    assert "with its qi" in start("qi").text("import", written("Name: Wei\nPath: Path of Ash"))


def imported(gm, written, page, *more):
    """Import a page, and give the text of each line that was listed."""
    lines = gm.result("import", written(page), *more)["readings"]
    return [each["text"] for each in lines if not each["understood"]]


def test_a_front_page_as_a_quest_has_it(quest, written):
    page = """[CENTER][SIZE=6][B]Hua Ning[/B][/SIZE][/CENTER]
[B]Core:[/B] Rain/Iron
[B]Str[/B] 3 [B]Con[/B] 4 [B]Dex[/B] 4 [B]Res[/B] 4 [B]Int[/B] 3 [B]Wits[/B] 3

[B]Stress[/B]
Physical: [X][X][ ][ ]
Mental: 3/3

[SPOILER="Skills"]
[B]Dexterity[/B]
Craft (Kites) 9 (2/10)
[B]Resolve[/B]
Cycling 7
[/SPOILER]
[SPOILER="Techniques"]
[B]Anvil Song[/B] (Strength 2)
Warrior Technique 2 (Iron 18, Rain 6)
Cost: 2 Anam
Phase: 5/5 (Integrated)

[B]Drizzle[/B]
Archer Technique 3 (Rain 20)
Cost: 1 Anam
Phase: 1/6 (Rain 14/20)
[/SPOILER]
[SPOILER="Charms"]
[B]A Kite, Lost[/B] (In storage)
Archer Charm 3 (Wind 18)
Cost: 2 Anam
[/SPOILER]
[SPOILER="Inventory"]
Spirit Stones: 77
Mundane Crafting Supplies: 5
2x Dew Pill (Grade 2 Rain)
Old Nail (Iron/Death 6)
String
[/SPOILER]
[SPOILER="Relationships"]
Uncle Gou: - 2 (Rival)
The Stranger: ???
[/SPOILER]"""
    listed = imported(quest, written, page)
    hua = quest.show("Hua Ning")
    assert (hua["attuned"], hua["money"], hua["supplies"]) == (["rain", "iron"], 77, 5)
    assert [hua["stress"][track]["filled"] for track in ("physical", "mental")] == [2, 3]
    assert {name: (s["level"], s["attribute"]) for name, s in hua["skills"].items()} == {
        "Craft (Kites)": (9, "dexterity"),
        "Cycling": (7, "resolve"),
    }
    song, drizzle = hua["techniques"].values()
    assert (song["phase"], song["dice"], drizzle["paid"]) == (5, 24, {"rain": 14})
    (kite,) = hua["charms"]
    attack = [kite["attack"][key] for key in ("type", "dice", "grade", "cost")]
    assert (kite["name"], kite["stowed"], attack) == ("A Kite, Lost", True, ["archer", 18, 3, 2])
    assert [(p["aspect"], p["grade"], p["count"]) for p in hua["pills"]] == [("rain", 2, 2)]
    assert [(m["aspects"], m["grade"]) for m in hua["materials"]] == [(["iron", "death"], 6)]
    assert [thing["name"] for thing in hua["inventory"]] == ["String"]
    assert hua["relationships"] == {"Uncle Gou": -2}
    assert "The Stranger: ???" in listed
    assert "The Stranger: ???" in hua["notes"]


@pytest.mark.parametrize(
    "page",
    [
        "[B]Ada Lin[/B]\nDrive: 1.5\n\nName: Bo Wu\nDrive: 2",
        "Cast notes\n\nAda Lin\nDrive 1.5\n\nBo Wu\nMoney 3\nDrive 2",
        "# Foes\n## Ada Lin\n- Drive: 1,5\n## Bo Wu\n- Drive: 2",
        "[B]RECORD: Ada Lin[/B]\nDrive .... 1.5\n\n[B]RECORD: Bo Wu[/B]\nDrive .... 2",
        "Ada Lin - drive 1.5, money 1\nBo Wu - drive 2, money 3",
    ],
)
def test_each_value_goes_to_its_own_sheet(quest, written, page):
    quest("import", written(page))
    assert (quest.show("Ada Lin")["drive"], quest.show("Bo Wu")["drive"]) == (1.5, 2)


def test_values_with_no_name_above_them_go_to_no_one(quest, written):
    listed = imported(quest, written, "Name: Ada\nStr: 2\nDex: 2\n\nStr: 5\nDex: 5\nMoney: 9")
    assert (listed, quest.show("Ada")["money"]) == (["Str: 5", "Dex: 5", "Money: 9"], 0)


def test_a_page_copied_from_the_browser(quest, written):
    page = "Ada Lin\nDrive: 1.5\nSpoiler: Traits\nSpoiler: Skills\nCycling (Res) - 4"
    told = quest.result("import", written(page))["readings"]
    assert quest.show("Ada")["skills"]["Cycling"]["level"] == 4
    assert [each["text"] for each in told if "Open every spoiler" in each["read_as"]] == ["Traits"]


@pytest.mark.parametrize(
    "secret",
    [
        "GM note: XYZZY",
        "Origin: the coast (GM only: XYZZY)",
        "Origin: [ISPOILER]XYZZY[/ISPOILER]",
        "Origin: ||XYZZY||",
        "Note to self: XYZZY",
        "Traits\nXYZZY (hidden)\nShe glows.",
        "Traits\nBrave: She is.\nQM note: XYZZY",
        "[B]Hidden Traits[/B]\nXYZZY: +1 die",
        '[SPOILER="GM only"]\nOrigin: XYZZY\n[B]Inventory[/B]\nXYZZY\n[/SPOILER]',
        '[SPOILER="GM only"]\nName: Bo\nDrive: 1\nName: XYZZY\nDrive: 2\n[/SPOILER]',
        "Drive: XYZZY",
    ],
)
def test_what_is_the_gms_stays_the_gms(quest, written, secret):
    quest("import --player Ada", written(f"Name: Ada\nMoney: 3\n{secret}"))
    assert "XYZZY" in quest.text("export")
    assert "XYZZY" not in quest.text("export --as Ada")


def test_a_hero_is_not_left_as_no_ones_in_silence(bare, written):
    bare("new q.dantian --game seln")
    page = written("Name: Ada Lin\nCircle: 3")
    assert "--player NAME" in bare.text("import --what-if", page)
    assert "Ada Lin" in bare.refused("import --player Bo", page)
    assert "--player" not in bare.text("import --player ada", page)
    assert (bare.show("Ada")["player"], bare.show("Ada")["side"]) == (True, "party")


def test_a_trait_whose_rule_is_refused_keeps_its_words(quest, written):
    page = "Name: Ada\nTraits\nQuiet: +2 dice on Stealh"
    assert imported(quest, written, page) == ["Quiet: +2 dice on Stealh"]
    assert [trait["name"] for trait in quest.show("Ada")["traits"]] == ["Quiet"]


def test_each_value_is_printed_back_with_its_place(quest, written):
    page = "[B]Name:[/B] Ada\r\n[B]Money[/B]: [COLOR=red]1,200[/COLOR] | Dex 4"
    lines = quest.result("import", written(page))["readings"]
    taken = [
        (t["path"], t["value"], page[slice(*t["span"])]) for each in lines for t in each["taken"]
    ]
    assert taken == [(["money"], "1200", "1,200"), (["attributes", "dexterity"], "4", "4")]


OTHER_GAMES = {
    "qi": (
        "Name: Ada\nStage: Iron\nPath of Reeds (Wind/Water)\nSkills: Sword II, Guard 1\n"
        "Martial Arts\n- Reed, Bent (II) - Defensive, wind. It sways.\nRefining Technique: Sieve I",
        {
            "skills": {"sword": 2, "guard": 1},
            "path": {"name": "Path of Reeds", "qi": ["wind", "water"]},
        },
    ),
    "seln": (
        "# Ada\nAura: 4/7\n- Fire: Ki 3d10 + 4, Charge 2/5\n## Gear\n- Tongs (2nd Circle, +1 Fire)"
        " - synced to Fire\n## Reagents\n- Oak x2",
        {"aura": 4, "aura_max": 7, "synced": {"fire": ["Tongs"]}, "reagents": {"Oak": 2}},
    ),
    "flamepunk": (
        "Ada [Ghost]\nFocus 4 / Pyros 5 / Will 7\nDefences: none\nData: a code",
        {"kind": "ghost", "focus": 4, "will": 7, "defences": [], "data": "a code"},
    ),
    "elemental": (
        "Ada\nCreate Fire 8d\nDismiss Water: 5 dice\nCarries: 2 m³ of earth\nDefense 4, Dodge 3",
        {"carries": {"earth": 2}, "defence": 4, "dodge": 3},
    ),
}


@pytest.mark.parametrize("game", OTHER_GAMES)
def test_a_page_of_each_game(start, written, game):
    gm, (page, wanted) = start(game), OTHER_GAMES[game]
    assert imported(gm, written, page) == []
    assert {key: gm.show("Ada")[key] for key in wanted} == wanted


@pytest.mark.parametrize("typed", ["earth and fire", "earth; fire", "Earth/Fire"])
def test_aspects_are_parted_however_they_are_joined(quest, typed):
    quest("add wonder Kiln rating=5", f"aspects={typed}")
    assert quest.show("Kiln")["aspects"] == ["earth", "fire"]


def test_a_count_in_a_reagents_name(start):
    gm = start("seln")
    gm("add item Bow", 'reagents=[{ name = "Oak x2" }]')
    assert [(each["name"], each["count"]) for each in gm.show("Bow")["reagents"]] == [("Oak", 2)]


DAMAGED = {
    "unending": "Name: Ada\nStep: Farmer\nDrive: 1.5\nAttuned: Fire, Air\nStr 3, Dex 4\n"
    "Physical: 1/2\nSkills\nStealth (Dex): 9\nTechniques\nDart\nArcher Technique 2 (Fire 12)\n"
    "Cost: 2 Anam\nPhase: 1/4 (Fire 3/12)\nPills\n2x Dew (Grade 2, Water)\nCharms\n"
    "Pin (Equipped)\nCharges: 1/2\nRelationships\nBo: +2 (Friend)",
    **{game: page for game, (page, _) in OTHER_GAMES.items()},
}


def as_read(game, page):
    try:
        world, lines = founding(page, "page.txt", game, None)
    except Refused:
        return None
    return export(world) if all(line.understood for line in lines) else None


@pytest.mark.parametrize("game", DAMAGED)
def test_a_stray_word_changes_a_value_or_is_listed(game):
    page = DAMAGED[game]
    whole = as_read(game, page)
    assert whole
    gaps = [gap.start() for gap in re.finditer(r" |$", page, re.MULTILINE)]
    for at, stray in zip(gaps, cycle(("not", "quokka", "37")), strict=False):
        damaged = f"{page[:at]} {stray}{page[at:]}"
        assert as_read(game, damaged) != whole, damaged
