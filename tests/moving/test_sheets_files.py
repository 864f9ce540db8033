"""Sheets as people save them, and the GM's hand."""

import re

import pytest

from dantian.engine import Ref
from dantian.engine.schema.shapes import Text
from dantian.games import BUILT_IN
from dantian.names import match
from tests.sheets import CYCLE, QUEST

SAVED_AS = {
    "byte-order mark": lambda text: "\ufeff" + text,
    "windows line ends": lambda text: text.replace("\n", "\r\n"),
    "fenced in a chat": lambda text: f"```toml{text}```",
    "with its fence left open": lambda text: f"```toml{text}",
    "fenced, with remarks": lambda text: f"Here you go:\n```\n{text}\n```\nHave fun!",
    "in a forum's code box": lambda text: f"[CODE]{text}[/CODE]",
    "blank lines": lambda text: text.replace("\n", "\n\n"),
    "upper-case keys": lambda text: re.sub(
        r"\b[a-z_]+(?= =|\]\]|\.)", lambda m: m[0].upper(), text
    ),
    "upper-case values": lambda text: re.sub(r'"[a-z]+"|true', lambda m: m[0].upper(), text),
    "quoted numbers": lambda text: re.sub(r"= (\d+)", r'= "\1"', text),
    "curly delimiters": lambda text: re.sub('"(.*?)"', r"“\1”", text),
    "no-break spaces": lambda text: text.replace(" = ", "\xa0=\xa0"),
    "curly quotes": lambda text: text.replace("'", "’"),
    "references in another case": lambda text: text.replace("{ \"Crane's Beak", '{ "crane’s  beak'),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(start, quest, way):
    assert start(SAVED_AS[way](QUEST)).text("export") == quest.text("export")


@pytest.mark.parametrize(
    "script",
    [
        '\ufeffunending cycle Mei --at "Spring" --totals 2\r\n\r\n',
        "UNENDING Cycle MÉI --AT “spring” --Totals 2  # done",
        "\tunending  cycle ‘Mei’ --at='Spring' --totals=2\r",
    ],
)
def test_a_script_as_people_save_it(quest, written, script):
    assert quest.result("run", written(script))["anam"] == 2


def test_accents_and_chinese_names(start):
    gm = start(QUEST.replace('"Mei"', '"梅花"').replace('"Ruan"', '"Ruǎn Jí"'))
    assert (gm.show("梅")["name"], gm.show("ruan  ji")["name"]) == ("梅花", "Ruǎn Jí")


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("strength = 4", "strenght = 4", ['"Mei"', "attributes", "strenght", '"strength"']),
        ("[[wonders]]", "[[wonder]]", ['"wonders"']),
        ("[[wonders]]", "[wonders]", ["[[wonders]]"]),
        ('name = "Ruan"', 'name = "MEI"', ["MEI", "twice"]),
        ('name = "Ruan"', 'nmae = "Ruan"', ["entry 2", '"name"']),
        ("{ \"Crane's Beak", '{ "Cranes Beak', ['"Mei"', "techniques", '"Crane\'s Beak"?']),
        ("grade = 3", "grade = 12", ["Crane's Beak", "grade", "most is 9"]),
        ("rating = 100", "rating = nan", ["Spring", "rating"]),
        ("rating = 100", "rating = 1.5", ["whole number"]),
        ("rating = 100", "rating = 1\nRating = 2", ["twice"]),
        ("rating = 100", "", ['"rating" is missing']),
        ("rating = 100", "rating = ", ["line"]),
        ("level = 3", "level = 21", ["Stealth", "20"]),
        ('"unending"', '"unendng"', ['"unending"']),
        ("Spies for", "x" * 10_000, ["notes", "10,000"]),
        ("rating = 100", "rating = " + "[" * 5000, ["deeply"]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_is_refused_with_its_place(bare, written, tmp_path, old, new, told):
    message = bare.refused("new x.dantian --from", written(QUEST.replace(old, new, 1), "s.toml"))
    assert [part for part in told if part not in message] == [], message
    assert not (tmp_path / "x.dantian").exists()


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252", "utf-8-sig"])
def test_what_notepad_and_powershell_save(bare, written, encoding):
    bare("new x.dantian --from", written(QUEST.replace("Ruan", "Zoë").encode(encoding), "s.toml"))
    assert bare.show("zoe")["name"] == "Zoë"


def test_a_file_that_is_no_text_is_refused(bare, written):
    assert "UTF-8" in bare.refused("new x --from", written(b"\x89PNG\0\0\xff\x81", "s.toml"))


def test_a_fence_inside_a_text_is_part_of_it(start):
    notes = "She wrote:\n```\nbeware\n```"
    gm = start(QUEST.replace('"Spies for the Owl Court"', f"'''{notes}'''"))
    assert gm.show("Ruan")["notes"] == notes


def test_every_mistake_is_named_at_once(quest, written):
    sheets = """
        wonder = []
        [[artists]]
        name = "Wei"
        drvie = 1.1
        attributes = { strenght = 5, wits = 0 }
        [[artists]]
        name = "Gao"
        skills.Stealth = { level = 9, attribute = "dexterity" }
        [[artists]]
        name = "Lin"
        techniques = { Palm = 1 }
        [[techniques]]
        name = "Palm"
        type = "monk"
        aspects = { air = 5 }
        cost = 1
        phases = 2
    """
    first, *faults = quest.refused("import", written(sheets, "s.toml")).splitlines()
    # Lin is not blamed for the mistake in her technique.
    told = ['"wonder"', '"drvie"', '"strenght"', "wits: 0", '"grade" is missing', '"Gao": Stealth']
    assert "6 mistakes" in first
    assert [part in fault for part, fault in zip(told, faults, strict=True)] == [True] * 6


@pytest.mark.parametrize("game", BUILT_IN)
def test_starter_sheets_and_blank_campaigns_load(bare, start, game):
    assert start(bare.text("example", game))("show")["game"] == game
    bare("new blank.dantian --game", game)
    assert bare.text("show")
    assert "never overwritten" in bare.refused("new blank.dantian --game", game)


def test_house_rules_are_saved_whole_and_checked(quest):
    assert quest("rules")["rounding"]["value"] == "nearest"
    assert 'rounding = "nearest"' in quest.text("export")
    quest("rules set rounding down")
    rule = quest("rules")["rounding"]
    assert (rule["value"], rule["default"]) == ("down", "nearest")
    assert "nearest" in quest.refused("rules set rounding sideways")


def test_set_add_and_remove(quest):
    quest("set mei anam+=5 skills.stealth.level-=1 attuned=fire,wood pills.dew.count=7")
    quest("set mei attuned-=fire 'skills.Tea={ level = 2, attribute = \"wits\" }'")
    quest("remove mei skills.Cycling")
    sheet = quest.show("Mei")
    assert (sheet["anam"], sheet["attuned"], sheet["pills"][0]["count"]) == (15, ["wood"], 7)
    assert {name: skill["level"] for name, skill in sheet["skills"].items()} == {
        "Stealth": 2,
        "Tea": 2,
    }
    assert "cap" in quest.refused("set mei skills.Tea.level 16")
    assert "already exists" in quest.refused("add wonder spring aspects=fire rating=1")
    assert "Mei" in quest.refused("remove Crane")


def test_a_rename_is_followed_everywhere(quest):
    quest("set Crane name 'Heron Bill'")
    assert list(quest.show("Mei")["techniques"]) == ["Heron Bill"]


def test_a_renamed_player_keeps_what_they_were_told(vault):
    vault("flamepunk set-aside Ash 1")
    heard = vault("log --as Ash")["entries"]
    vault("set Ash name Ember")
    assert heard
    assert vault("log --as Ember")["entries"][0]["result"] == heard[0]["result"]


def test_import_changes_existing_sheets_only_when_told(quest, written):
    quest(f"{CYCLE} --totals 2")
    more = written(
        '[[wonders]]\nname = "Well"\naspects = ["water"]\nrating = 3\n'
        '[[artists]]\nname = "mei"\ndrive = 1.5',
        "m.toml",
    )
    assert "Mei: drive 1 -> 1.5" in quest.refused("import", more)
    quest("import --update", more)
    assert (
        quest.show("Mei")["drive"],
        quest.show("Mei")["anam"],
        quest.show("Well")["rating"],
    ) == (1.5, 12, 3)
    assert "Qi" in quest.refused("import", written('game = "qi"', "q.toml"))


def test_play_cannot_save_a_sheet_that_would_not_load(quest):
    quest("set Mei money 5")
    assert "too high" in quest.refused("unending acquire Mei money --count 1000000000")


@pytest.mark.parametrize(
    ("typed", "read"), [("Wall", "Wall"), ("C", "C"), ("city wall", "City Wall")]
)
def test_free_words_stand_for_a_sheet_only_by_its_whole_name(typed, read):
    def lookup(sections, text):
        return match(text, ["City Wall", "Cistern"], "place")

    assert Text(ref=Ref("places", loose=True)).read(typed, lookup) == read
