"""The GM's own page, given back with today's values."""

import random
import re

import pytest

import dantian
from dantian.games.unending import Artist
from tests.moving.test_pasted import PASTED_AS

PAGE = """[CENTER][SIZE=6][B]Wei Lan[/B][/SIZE]
[I]Keeper of the East Gate[/I][/CENTER]

[B]Drive:[/B] 1.2
[B]Anam:[/B] 20/24
[B]Spirit Stones:[/B] 1,250
Strength: 3 | Constitution: 4 | Resolve: 4

[B]Stress[/B]
Physical: [X][ ][ ][ ]

[SPOILER="Skills"]
[B]Strength[/B]
Climb 6
Spear 9
[B]Resolve[/B]
Cycling 12
[/SPOILER]
[SPOILER="Traits"]
[LIST]
[*][B]Night Owl:[/B] Sleep is for others. Gain +2 dice on Climb at night.
[*][B]Marked:[/B] +1 die on Spear
[/LIST][/SPOILER]
[SPOILER="Techniques"]
[B]Banked Wick[/B]
Monk Technique 2 (Fire 12, Air 3)
Cost: 4 Anam
Phase: 2/6
Description: Keep the flame low.

[B]Gate Bar[/B]
Defender Technique 1 (Earth 8)
Cost: 1 Anam
Phase: 1/3[/SPOILER]
[B]Inventory:[/B] Rope x2, Lamp, Chalk
[B]Charms:[/B] none

[SPOILER="Relationships"]
Old Fen: 2 (Friend)
[/SPOILER]
"""
SECRETS = """[SPOILER="GM only"]
She is the heir.

The seal is in the well.
[/SPOILER]
"""
TABLES = """# Wei Lan

**Drive:** 1.2

## Skills

| Skill | Attribute | Level |
|---|---|---|
| Climb | Strength | 2 |
| Spear | Dexterity | 2 |

## Inventory
- Rope x2
- Lamp
"""
PARTY = """[SPOILER="Cast"]
Name: Wei Lan
Drive: 1.2

Name: Bo
Drive: 1.1

Name: Red Hand
Drive: 1.9
[/SPOILER]
"""


@pytest.fixture
def pasted(start, written):
    def paste(page, *players):
        gm = start('game = "unending"')
        flags = [word for name in players or ["Wei Lan"] for word in ("--player", name)]
        gm("import", written(page.encode(), "page.txt"), *flags)
        return gm

    return paste


def page_of(gm, name="Wei Lan"):
    return dantian.Campaign.open(gm.path).as_pasted(name)


@pytest.mark.parametrize("page", [PAGE, PAGE.replace("\n", "\r\n"), PAGE.rstrip(), TABLES])
def test_with_nothing_changed_it_is_the_page_byte_for_byte(pasted, page, tmp_path):
    gm = pasted(page)
    gm.text("show Wei --as-pasted --out again.txt")
    assert (tmp_path / "again.txt").read_bytes() == page.encode()


@pytest.mark.parametrize("style", PASTED_AS)
def test_so_it_is_in_every_markup(pasted, style):
    assert page_of(pasted(PASTED_AS[style], "Shen Ruolan"), "Shen") == PASTED_AS[style]


@pytest.mark.parametrize(
    ("change", "old", "new"),
    [
        ("drive=1.5", "[/B] 1.2", "[/B] 1.5"),
        ("anam=7", "20/24", "7/24"),
        ("money+=1000", "1,250", "2,250"),
        ("attributes.strength=4", "Strength: 3 |", "Strength: 4 |"),
        ("stress.physical.filled=3", "[X][ ][ ][ ]", "[X][X][X][ ]"),
        ("skills.Spear.level=10", "Spear 9", "Spear 10"),
        ("'relationships.Old Fen=4'", "2 (Friend)", "4 (Ally)"),
        ("'techniques.Gate Bar.phase=2'", "Phase: 1/3", "Phase: 2/3"),
        ("inventory.Rope.count=5", "Rope x2", "Rope x5"),
        ("inventory-=Lamp", "Lamp, ", ""),
        ("inventory-=Rope", "Rope x2, ", ""),
        ("inventory-=Chalk", ", Chalk", ""),
        ("inventory+=Map", "Chalk", "Chalk, Map"),
        ("'skills.Haul={level=2, attribute=\"strength\"}'", "Spear 9\n", "Spear 9\nHaul 2\n"),
        (
            "'skills.Dance={level=1, attribute=\"wits\"}'",
            "Cycling 12\n",
            "Cycling 12\n[B]Wits[/B]\nDance 1\n",
        ),
        ("'relationships.Ma=-2'", "(Friend)\n", "(Friend)\nMa: -2 (Rival)\n"),
        ("'charms+={name=\"Cord\"}'", "[/B] none", "[/B] Cord"),
        ("unseen=Marked", "[*][B]Marked:[/B] +1 die on Spear\n", ""),
        ("'name=Wei Yun'", "Wei Lan", "Wei Yun"),
        ("'alias=The Keeper'", "Wei Lan", "The Keeper"),
    ],
)
def test_a_change_is_made_in_its_place_and_undone(pasted, change, old, new):
    gm = pasted(PAGE)
    gm(f"set Wei {change}")
    assert page_of(gm, "Wei") == PAGE.replace(old, new)
    gm("undo")
    assert page_of(gm) == PAGE


def test_what_the_rules_work_out_is_todays(pasted):
    gm = pasted(PAGE)
    gm("set Wei attributes.constitution=7")
    assert f"20/{gm.show('Wei Lan')['anam_threshold']}\n" in page_of(gm)
    assert "20/24" not in page_of(gm)


def test_a_new_entry_has_its_neighbours_manner_and_none_of_its_words(pasted):
    gm = pasted(PAGE)
    gm("add technique 'Ash Veil' type=sage grade=3 'aspects={fire=9}' cost=2 phases=4")
    gm("set Wei 'techniques.Ash Veil={phase=1}'")
    gm("unending trait gain Wei Sure '+1 die on Cycling'")
    veil = "\n\n[B]Ash Veil[/B]\nSage Technique 3 (Fire 9)\nCost: 2 Anam\nPhase: 1/4[/SPOILER]"
    sure = "Spear\n[*][B]Sure:[/B] +1 die on Cycling\n"
    assert page_of(gm) == PAGE.replace("1/3[/SPOILER]", "1/3" + veil).replace("Spear\n", sure)


def test_a_table_gains_and_loses_rows(pasted):
    gm = pasted(TABLES)
    gm("remove Wei skills.Climb")
    gm("set Wei skills.Spear.level=3 'skills.Haul={level=1, attribute=\"wits\"}'")
    rows = "|---|---|---|\n| Spear | Dexterity | 3 |\n| Haul | Wits | 1 |\n\n"
    assert rows in page_of(gm)


def test_a_new_entry_has_none_of_its_neighbours_remarks(pasted):
    page = "Name: Wei Lan\n\nRelationships\n- Old Fen: 2, who owes her money\n"
    gm = pasted(page)
    gm("set Wei relationships.Ma=1")
    assert page_of(gm) == page + "- Ma: 1\n"


def test_skills_with_set_names_come_and_go(start, written):
    gm = start('game = "qi"')
    gm("import --player Lu", written("Name: Lu\nSkills: Staff II, Guard I\n", "page.txt"))
    gm("remove Lu skills.staff")
    gm("set Lu skills.sword=3")
    assert page_of(gm, "Lu") == "Name: Lu\nSkills: Guard I, Sword III\n"


def test_a_new_name_is_text_and_no_markup(pasted):
    gm = pasted(PAGE)
    gm("set Wei 'inventory+=A [/SPOILER] trick'")
    assert page_of(gm).count("[/SPOILER]") == PAGE.count("[/SPOILER]")


def test_a_renamed_sheet_keeps_its_place(pasted):
    gm = pasted(PAGE)
    gm("set 'Banked Wick' name=Ember")
    gm("set Ember name=Coal")
    assert page_of(gm) == PAGE.replace("Banked Wick", "Coal")


def test_what_is_hidden_goes_whole_and_its_spoiler_still_closes(pasted):
    gm = pasted(PAGE)
    gm("set 'Gate Bar' hidden=true")
    assert page_of(gm) == re.sub(r"(?s)\[B\]Gate Bar.*?1/3", "", PAGE)


@pytest.mark.parametrize(
    "secret", [SECRETS, "GM note: she is the heir\n", "Notes: the heir\n", "True name: Heir\n"]
)
def test_the_gms_own_lines_are_never_on_it(pasted, secret):
    gm = pasted(PAGE.replace("[B]Stress", secret + "[B]Stress"))
    assert page_of(gm) == PAGE


def test_an_entry_that_is_the_gms_goes_with_all_its_lines(pasted):
    secret = "[B]Last Breath[/B] (GM only)\nSage Technique 5 (Death 30)\nCost: 9 Anam\n\n"
    page = PAGE.replace("[B]Gate Bar", secret + "[B]Gate Bar")
    assert (
        page_of(pasted(page.replace("Spear 9\n", "Spear 9\nAxe [ISPOILER]4[/ISPOILER]\n"))) == PAGE
    )


def test_a_player_cannot_read_the_saved_page(pasted):
    campaign = dantian.Campaign.open(pasted(PAGE).path)
    assert campaign.sheet(Artist, "Wei Lan").pasted_page
    assert campaign.seat("Wei Lan").sheet(Artist, "Wei Lan").pasted_page is None


def test_a_foes_stretch_of_the_page_is_left_out(pasted):
    gm = pasted(PARTY, "Wei Lan", "Bo")
    assert page_of(gm) == PARTY.partition("\n\nName: Red")[0] + "[/SPOILER]\n\n"
    gm("set 'Red Hand' player=true unmet=false")
    assert page_of(gm, "Bo") == PARTY


def test_a_secret_name_stops_it_like_any_post(pasted):
    gm = pasted(PAGE.replace("Keeper of the East Gate", "Ward of Mistress Quill"))
    gm("add artist 'Ana Quill' hidden=true")
    assert "may name Ana Quill" in gm.refused("show Wei --as-pasted")
    assert "Mistress Quill" in gm.text("show Wei --as-pasted --yes")


def test_a_line_that_names_someone_hidden_is_left_out(pasted):
    gm = pasted(PAGE)
    gm("add artist 'Old Fen' hidden=true")
    assert page_of(gm) == PAGE.replace("Old Fen: 2 (Friend)\n", "")


def test_a_chapter_has_the_page_if_it_is_in_the_same_markup(pasted):
    gm = pasted(PAGE)
    campaign, chapter = dantian.Campaign.open(gm.path), "Rain.\n{{sheets}}\n{{update}}"
    assert campaign.post(into=chapter, draft=True)[0].startswith("Rain.\n" + PAGE)
    other = campaign.post("markdown", into=chapter, draft=True)[0]
    assert "Wei Lan" in other
    assert "[B]" not in other


def test_the_page_is_in_no_export_sheet_or_copy(pasted):
    gm = pasted(PAGE)
    gm("copies Wei 1")
    for line in ("export", "export --as 'Wei Lan'", "show 'Wei Lan' --json"):
        assert not re.search("pasted.page|SPOILER", gm.text(line)), line
    assert "not imported from a pasted page" in gm.refused("show 'Wei Lan 2' --as-pasted")


def test_a_whole_page_replaces_it_and_a_few_lines_do_not(pasted, written):
    gm = pasted(PAGE)
    gm("import --update", written("Name: Wei Lan\nDrive: 1.4\n", "few.txt"))
    assert page_of(gm) == PAGE.replace("1.2", "1.4")
    gm("import --update", written(again := PAGE.replace("East", "West"), "again.txt"))
    gm("set Wei 'techniques.Gate Bar.phase=2'")
    gm("set 'Gate Bar' cost=2")
    assert page_of(gm) == again.replace("1 Anam\nPhase: 1/3", "2 Anam\nPhase: 2/3")


@pytest.mark.parametrize("seed", range(3))
def test_the_page_of_a_changed_sheet_imports_as_that_sheet(pasted, seed):
    gm, dice = pasted(PAGE), random.Random(seed)
    attribute = dice.choice(["strength", "resolve", "empathy"])
    changes = [
        f"money={dice.randrange(5000)}",
        f"anam={dice.randrange(30)}",
        f"attributes.resolve={dice.randint(3, 8)}",
        f"skills.Climb.level={dice.randint(1, 12)}",
        f"'skills.Haul={{level={dice.randint(1, 5)}, attribute=\"{attribute}\"}}'",
        f"'inventory+={{name=\"Nail\", count={dice.randint(1, 9)}}}'",
        f"'relationships.Ma={dice.randint(-5, 5)}'",
        "traits-=Marked",
        "hardness=2",
    ]
    gm(f"set Wei {' '.join(dice.sample(changes, 7))}")
    again = dantian.Campaign.create(None, page_of(gm), game="unending")
    read, sheet = again.show("Wei Lan"), gm.show("Wei Lan")
    for key in ("money", "anam", "attributes", "skills", "inventory", "relationships", "traits"):
        assert read[key] == sheet[key], key
    assert read["hardness"] == sheet["hardness"]
