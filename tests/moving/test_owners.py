"""Whose a pasted page is, and where a second character begins."""

import pytest

from tests.moving.test_styles import read

BODY = """Step: Farmer
Aspect: Rain
Strength: 3 | Wits: 2

Stress
Physical ☒☐
Mental ☐☐

Skills
Strength: Rowing 7
Wits: Fishing 4

Techniques
Low Tide
Monk Technique 2

Aspects: Rain 10, Mud 5

Cost: 2 Anam
Phases: 1 of 3 (next phase: 6/10 Rain, 2/5 Mud)

Money: 8
"""
HEADERS = [
    "",
    "Threadmarks Sidestory\nView content\ninkpot\nLocation\nLeeds\nJun 2, 2021\n#14\n",
    "Inkpot\nWell-Known Member\nToday at 3:15 PM\n",
    "The River Years\nInkpot\n#1,204\n",
]


@pytest.mark.parametrize("header", HEADERS)
def test_the_forums_own_lines_change_no_value(header):
    _, sheets, listed = read("unending", f"{header}Lu Wen\nA ferryman's niece\n\n{BODY}Like Quote")
    assert [*sheets] == ["Lu Wen"]
    wen = sheets["Lu Wen"]
    assert (wen["attributes"]["strength"], wen["stress"]["physical"]["filled"]) == (3, 1)
    assert (wen["skills"]["Rowing"]["level"], wen["money"], wen["attuned"]) == (7, 8, ["rain"])
    assert wen["techniques"]["Low Tide"]["paid"] == {"rain": 6, "mud": 2}
    assert "Lu Wen" not in listed


def test_the_name_that_the_sentences_use_is_chosen():
    page = "Iron Road\nLu Wen\nDrive: 1.2\nNotes: Wen keeps bees on the roof.\n"
    assert [*read("unending", page)[1]] == ["Lu Wen"]


def test_a_name_that_may_be_the_posters_is_listed():
    assert "poster's name" in read("unending", "Inkpot\n#4\nStrength: 3\n")[2]["Inkpot"]


@pytest.mark.parametrize("line", ["Renown 3", "Renown ●●○", "Luck [X][ ]", "[B]Favours 2[/B]"])
def test_a_value_is_no_name(line):
    _, sheets, listed = read("unending", f"Lu Wen\nStrength: 3\nMoney: 4\n\n{line}\nMoney: 5\n")
    assert [*sheets] == ["Lu Wen"]
    assert "given twice" in listed["Money: 5"]


@pytest.mark.parametrize(
    "sheet",
    ["{}\nStrength: {}\nWits: 1\n\n", "[B]{}[/B]\nGate Watch\nStrength: {}\nWits: 1\n\n"],
)
def test_a_numbered_name_over_a_block_of_fields_is_a_name(sheet):
    _, sheets, _ = read("unending", sheet.format("Guard 1", 2) + sheet.format("Guard 2", 4))
    strengths = {name: each["attributes"]["strength"] for name, each in sheets.items()}
    assert strengths == {"Guard 1": 2, "Guard 2": 4}


def test_a_list_that_is_headed_twice_begins_no_sheet_and_is_listed():
    page = "Lu Wen\nWits: 3\nInventory\nRope\n\nAt Home\nInventory\nKettle\n\nBo Shan\nWits: 1\n"
    _, sheets, listed = read("unending", page)
    assert [*sheets] == ["Lu Wen", "Bo Shan"]
    assert "taken for Lu Wen's" in listed["Kettle"]


def test_a_second_sheet_may_open_with_its_lists():
    sheet = "{}\nSkills\n{} (Str) 2\nStrength: 3\n\n"
    _, sheets, _ = read("unending", sheet.format("Lu Wen", "Climb") + sheet.format("Bo", "Swim"))
    assert {name: [*each["skills"]] for name, each in sheets.items()} == {
        "Lu Wen": ["Climb"],
        "Bo": ["Swim"],
    }


def test_a_rosters_aspect_is_what_each_is_attuned_to():
    _, sheets, listed = read("unending", "Name,Aspect,Str\nLu Wen,Rain/Mud,3\n")
    assert (sheets["Lu Wen"]["attuned"], listed) == (["rain", "mud"], {})


def test_the_aspect_of_a_thing_in_an_inventory_begins_no_sheet():
    table = "| Item | Kind | Aspect | Grade |\n|-|-|-|-|\n| Eel Skin | Material | Mud | 2 |\n"
    _, sheets, _ = read("unending", f"# Lu Wen\nAttuned: Rain\n\n## Inventory\n\n{table}")
    assert {name: each["attuned"] for name, each in sheets.items()} == {"Lu Wen": ["rain"]}
