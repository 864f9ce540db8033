"""Sheets as a forum shows them."""

import re

import pytest

from dantian.games import BUILT_IN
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
        "A spy\nCooking (Wits): 4 (3/15)",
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
