"""What a page or a roster leaves unsaid, or says in another place than the sheet has it."""

import re

import pytest

from tests.kit import GM

PALM = "Ash Palm (Strength 2) Warrior Technique 2 (Fire 9) Cost: 2 Anam Phases: 3"
THINGS = ("2x Grade 3 Fire Pill", "Grade 2 Bog Oak (Wood/Earth)", "Supplies x6", "Odd Pill")


@pytest.fixture
def bring(quest, written):
    """Import a text, and give the lines that are listed, each with what came of it."""

    def bring(text, *options):
        readings = quest.result("import", written(text), *options)["readings"]
        return {each["text"]: each["read_as"] for each in readings if not each["understood"]}

    return bring


@pytest.mark.parametrize(
    "text",
    [f"Name,Str,Anam,Techniques\nKo,3,8,{PALM}", f"Name: Ko\nStr: 3\nAnam: 8\nTechniques\n{PALM}"],
)
def test_a_technique_with_no_phase_can_be_used_and_is_listed(quest, bring, text):
    assert "1 is assumed" in bring(text)[PALM]
    assert quest.show("Ko")["techniques"]["Ash Palm"]["phase"] == 1


@pytest.mark.parametrize("phase", [0, 2])
def test_a_phase_that_is_given_or_held_is_not_assumed(quest, bring, phase):
    row = "Name,Str,Techniques\nKo,3,"
    assert not bring(row + PALM.replace("Phases: 3", f"Phases: {phase}/3"))
    assert not bring(row + "Ash Palm", "--update")
    assert quest.show("Ko")["techniques"]["Ash Palm"]["phase"] == phase


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        (["techniques.Ash Palm.phase=0"], "With Ash Palm still at phase 0"),
        (["anam=1"], "With too little anam"),
    ],
)
def test_bare_hands_are_put_down_to_their_true_cause(quest, bring, changes, why):
    bring(f"Name,Str,Anam,Techniques\nKo,3,8,{PALM}\nPup,2,5,")
    quest("set Ko", *changes)
    told = quest.text("unending duel Ko Pup --rounds 1 --seed 1")
    assert why in told
    assert "With no technique for a fight, and no skill to fight with, Pup" in told


def test_a_skill_with_no_attribute_has_its_usual_one_or_is_asked_for(quest, bring):
    listed = bring('Name,Str,Dex,Skills\nKo,3,3,"Wrestling 7, Kite Flying 4"')
    skills = quest.show("Ko")["skills"]
    assert {name: (s["level"], s["attribute"]) for name, s in skills.items()} == {
        "Wrestling": (7, "strength")
    }
    assert "Strength is assumed" in listed["Wrestling 7"]
    assert "No attribute is given" in listed["Kite Flying 4"]


@pytest.mark.parametrize(
    "text",
    [
        "Name: Ko\nStr: 2\nInventory\n" + "\n".join(THINGS),
        "Name,Inventory\nKo," + "; ".join(THINGS),
    ],
)
def test_things_go_where_they_belong_or_are_listed(quest, bring, text):
    listed, ko = bring(text), quest.show("Ko")
    assert [(p["grade"], p["aspect"], p["count"]) for p in ko["pills"]] == [(3, "fire", 2)]
    assert [(m["grade"], m["aspects"]) for m in ko["materials"]] == [(2, ["wood", "earth"])]
    assert (ko["supplies"], [thing["name"] for thing in ko["inventory"]]) == (6, ["Odd Pill"])
    assert "needs a grade" in listed["Odd Pill"]


def test_a_graded_thing_that_says_too_little_is_listed(bring):
    listed = bring("Name: Ko\nStr: 2\nInventory\nGrade 4 Star Glass\nGrade 1 Sleep Pill")
    assert "only a thing" in listed["Grade 4 Star Glass"]
    assert "with no aspect" in listed["Grade 1 Sleep Pill"]


def test_anam_is_read_with_its_aspects_if_they_add_up(quest, bring):
    bring("Name: Ko\nAnam: 7 (4 Fire, 3 Wood)")
    assert quest.show("Ko")["anam_by_aspect"] == {"fire": 4, "wood": 3}
    assert "add up to 7" in bring("Name: Jo\nAnam: 9 (4 Fire, 3 Wood)")["Anam: 9 (4 Fire, 3 Wood)"]


@pytest.mark.parametrize("most", ["", "/20"])
def test_a_page_comes_back_with_both_its_anam_and_the_aspects_of_it(quest, bring, most):
    bring(f"Name: Ko\nAnam: 7{most} (4 Fire, 3 Wood)", "--player", "Ko")
    quest("set Ko anam.fire=1")
    assert re.search(r"Anam: 4(/\d+)? \(1 Fire, 3 Wood\)", quest.text("show Ko --as-pasted"))


def test_progress_and_a_rank_with_another_ranks_name_are_taken(quest, bring):
    listed = bring(
        "Name: Ko\nDex: 3\nSkills\nJuggling (Dex): 5 (3/18 to next level)\n"
        "Relationships\nAunt Wu: 4 (Friend)"
    )
    ko = quest.show("Ko")
    assert (ko["skills"]["Juggling"]["progress"], ko["skills"]["Juggling"]["next_level"]) == (3, 18)
    assert ko["relationships"] == {"Aunt Wu": 4}
    assert list(listed) == ["Aunt Wu: 4 (Friend)"]
    assert 'The rules make "Friend" 2' in listed["Aunt Wu: 4 (Friend)"]


def test_a_subtitle_in_italics_is_not_the_name(quest, bring):
    bring(
        "[CENTER][SIZE=6][B]Ko Ren[/B][/SIZE]\n[I]Last Heir of the Salt Road[/I][/CENTER]\nStr: 4"
    )
    assert quest.show("Ko Ren")["attributes"]["strength"] == 4


@pytest.mark.parametrize(
    "text",
    [
        "Name: Ko\nStage: Iron\nTechniques:\nThorn Lance (II) - striker\nSlow Tide (I) - cycling",
        "Name,Stage,Techniques\nKo,Iron,Thorn Lance (II) - striker; Slow Tide (I) - cycling",
    ],
)
def test_a_technique_of_a_kind_that_only_arts_have_is_an_art(tmp_path, written, text):
    gm = GM.start(tmp_path, 'game = "qi"')
    gm("import", written(text))
    ko = gm.show("Ko")
    assert [(art["name"], art["kind"], art["rating"]) for art in ko["arts"]] == [
        ("Thorn Lance", "striker", 2)
    ]
    assert [each["name"] for each in ko["techniques"]] == ["Slow Tide"]


def test_a_maximum_that_no_one_gave_is_listed(tmp_path, written):
    gm = GM.start(tmp_path, 'game = "flamepunk"')
    roster = "Name,Player,Focus,Pyros,Will\nKo,yes,6,,10\nBo,yes,6,,12\nJo,yes,6,5,9"
    readings = gm.result("import", written(roster))["readings"]
    # Focus 6, and a player's usual Pyros of 6.
    [listed] = [each for each in readings if not each["understood"]]
    assert listed["sheet"] == "Ko"
    assert "maximum 12" in listed["read_as"]
