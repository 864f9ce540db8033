"""Rosters as spreadsheets save them, and exports that come back the same."""

import csv
import io
import zipfile

import openpyxl
import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

from dantian import Campaign
from dantian.games import BUILT_IN, load_game
from dantian.sheets.document import decode
from tests.sheets import ATTACK, QUEST

ROWS = [
    ["Name", "STR", "Con", "dex", "Drive", "Money", "Stealth (Dex)", "Cycling", "Age"],
    ["Zoë Tan", 3, 5, 4, 1.3, 1200, 9, 2, 17],
    ["Xu Fen", 2, 3, 5, 1, 0, "", "", ""],
]


def as_csv(rows, separator=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(rows, title="Sheet1"):
    book = openpyxl.Workbook()
    book.active.title = title
    for row in rows:
        book.active.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def swapped(*pairs):
    return [[dict(pairs).get(cell, cell) for cell in row] for row in ROWS]


SAVED_AS = {
    "plain": as_csv(ROWS),
    "Excel in Germany": as_csv(swapped((1.3, "1,3"), (1200, "1.200")), ";", "cp1252"),
    "Unicode text": as_csv(swapped((1200, "1,200")), "\t", "utf-16"),
    "exponents": as_csv(swapped((1.3, "1,30E+00"), (1200, "1.2E+03"))),
    "full width": as_csv(swapped((9, "\uff19"), ("Stealth (Dex)", "Stealth\uff08Dex\uff09"))),
    "with a mark": as_csv(ROWS, ",", "utf-8-sig"),
    "titled": as_csv([["Disciples, week 4", ""], [], ROWS[0], ROWS[1], [""] * 9, ROWS[2]], ";"),
    "with a total": as_csv([*ROWS, ["Total", 5, 8], [], ["Last changed in May"]]),
    "names last": as_csv([row[::-1] for row in ROWS]),
    "sideways": as_csv(zip(*ROWS, strict=True)),
    "in full": as_csv(swapped(("STR", "attributes.strength"), ("Con", " Constitution "))),
    "fenced": b"```csv\n" + as_csv(ROWS) + b"```",
    "a Markdown table": "\n".join(
        "| " + " | ".join(map(str, row)) + " |" for row in [ROWS[0], ["---"] * 9, *ROWS[1:]]
    ).encode(),
    "names under another word": as_csv(swapped(("Name", "Disciple")), ";"),
    "filled down": as_csv([*ROWS, *[["", "", "", "", 1, 0, "#N/A"]] * 9]),
    "grouped above": as_csv([["", "Attributes", "", "", "Other", "", "Skills"], *ROWS]),
    "grouped below": as_csv(
        [
            ["Name", "Attributes", "", "", "Drive", "Money", "Dexterity", "Skills", "Age"],
            ["", "Str", "Con", "Dex", "", "", "Stealth", "Cycling", ""],
            *ROWS[1:],
        ]
    ),
    "in bands": as_csv([ROWS[0], ["INNER COURT"], ROWS[1], ["-- the rest --"], ROWS[0], ROWS[2]]),
    "with dashes": as_csv(swapped(("", "-"), (1.3, "130%"))),
    "a workbook": as_xlsx(ROWS),
    "a workbook with margins": as_xlsx([["Disciples"], [], *(["", *row] for row in ROWS)]),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_roster_however_it_is_saved(way):
    gm = Campaign.create(None, QUEST)
    gm.import_sheets(SAVED_AS[way])
    zoe, xu = gm.show("Zoë Tan"), gm.show("Xu Fen")
    assert [zoe["attributes"][a] for a in ("strength", "constitution", "dexterity")] == [3, 5, 4]
    assert (zoe["name"], zoe["drive"], zoe["money"]) == ("Zoë Tan", 1.3, 1200)
    # Cycling falls under the attribute that it has on Mei's sheet.
    assert {name: (s["level"], s["attribute"]) for name, s in zoe["skills"].items()} == {
        "Stealth": (9, "dexterity"),
        "Cycling": (2, "resolve"),
    }
    assert (zoe["about"], xu["about"], xu["skills"]) == ({"Age": 17}, {}, {})
    assert len(gm.show()["artists"]) == 4


def test_the_preview_tells_how_each_column_was_read_and_saves_nothing(quest, written):
    readings = quest.result("import --what-if", written(as_csv(ROWS), "r.csv"))["readings"]
    read = {each["text"]: (each["place"], each["read_as"]) for each in readings}
    assert read["Con"] == ("column C", "attributes.constitution")
    assert read["Stealth (Dex)"][1] == "skills.Stealth, with attribute dexterity"
    assert [r["read_as"] for r in readings if not r["understood"]] == ["kept as about.Age"]
    assert len(quest("show")["artists"]) == 2


def test_every_mistake_has_its_row_or_column(quest, written):
    rows = [
        ["Name", "Strenght", "Dex", "Dexterity", "Drive", "Stealth (Dex)"],
        ["Wei", 3, "high", 2, 1, 1],
        ["Gao", 3, 1, 2, "1,250", 6],
        ["", 3, 1, 2, 1, 1],
        ["Lin", 3, 1, 2, 1, 3, "stray"],
        ["wei", 3, 1, 2, 1, 1],
    ]
    lines = quest.result("import", written(as_csv(rows), "r.csv"))["readings"]
    why = {(each["line"], each["column"]): each["read_as"] for each in lines}
    told = {
        (2, 2): 'Did you mean "strength"?',
        (2, 4): '"Dexterity" gives attributes.dexterity, as column C does',
        (2, 3): '"high" is not a number',
        (3, 5): '"1,250" could be 1250 or 1.25',
        (3, 6): "Stealth 6 is over its cap of 5",
        (4, 0): "it has no name",
        (5, 7): "under no heading",
        (6, 1): 'named "Wei 2"',
    }
    assert [cell for cell, part in told.items() if part not in why[cell]] == []
    assert "Stealth (Dex): 6" in quest.show("Gao")["notes"]


@pytest.mark.parametrize(
    ("data", "told"),
    [
        (b'Name,Notes\nWei,"open\nGao,b\n', "row 2: A quotation mark"),
        (b"Day,Weather\n3,rain\n", '"Name"'),
        (as_xlsx(ROWS)[:900], "no workbook"),
    ],
    ids=["open quote", "no names", "damaged"],
)
def test_what_cannot_be_read_is_refused(quest, written, data, told):
    assert told in quest.refused("import", written(data, "r.csv"))


def test_a_workbook_that_unpacks_too_far(quest, written):
    with zipfile.ZipFile(data := io.BytesIO(as_xlsx(ROWS)), "a", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/media/blank.bin", bytes(11_000_000))
    assert "10 MB" in quest.refused("import", written(data.getvalue(), "r.xlsx"))


def test_an_update_changes_only_the_cells_that_are_given(quest, written):
    roster = written("Name,STR,Stealth,Drive\nmei,5,4,\n", "r.csv")
    assert "strength 4 -> 5" in quest.refused("import", roster)
    quest("import --update", roster)
    mei = quest.show("Mei")
    assert (mei["attributes"]["strength"], mei["attributes"]["wits"], mei["drive"]) == (5, 3, 1)
    assert {name: s["level"] for name, s in mei["skills"].items()} == {"Cycling": 4, "Stealth": 4}


@pytest.mark.parametrize(
    ("game", "roster", "section", "field", "value"),
    [
        ("unending", 'Name,Aspects,Rating\nA,"air, fire",9', "wonders", "aspects", ["air", "fire"]),
        ("qi", "Name,Sword,Alch\nA,2,1", "cultivators", "skills", {"sword": 2, "alchemy": 1}),
        ("seln", "Name,Circle,Aura\nA,2,3/7", "characters", "aura_max", 7),
        ("flamepunk", "Name,Kind,Foc\nA,Ghost,4", "entities", "focus", 4),
        ("elemental", "Creature,Size\nA,2", "creatures", "size", 2),
    ],
)
def test_each_game_starts_from_a_roster(bare, written, game, roster, section, field, value):
    bare("new q.dantian --game", game, "--from", written(roster, "r.csv"))
    assert bare("show")[section][0][field] == value


def test_players_learn_nothing_of_the_file(quest, written):
    roster = "Owl plot\nName,Player,Hidden,GM secret\nWei,yes,,owl spy\nOwl,,yes,\n"
    quest("import", written(roster, "r.csv"))
    assert quest.show("Wei")["notes"] == "GM secret: owl spy"
    for look in ("log --json", "log", "show Wei", "export --format csv", "export"):
        assert "owl" not in quest.text(f"{look} --as Mei").lower()
    quest.text("export --as Mei --out known.xlsx")
    cells = str([[*page.values] for page in openpyxl.load_workbook("known.xlsx")])
    assert "Wei" in cells
    assert "owl" not in cells.lower()


def test_an_import_is_played_again_without_its_file(quest, written):
    quest("set Mei skills.Cycling.attribute wits")
    quest("import", path := written(as_xlsx(ROWS), "r.xlsx"))
    path.unlink()
    quest("amend --note again")
    assert quest.show("Zoë")["money"] == 1200
    quest("undo")
    quest("undo")
    assert len(quest("show")["artists"]) == 2


@pytest.mark.parametrize("form", ["csv", "xlsx"])
@pytest.mark.parametrize("game", BUILT_IN)
def test_an_export_comes_back_the_same(game, form):
    gm = Campaign.create(None, load_game(game).starter())
    file = gm.export_file(form)
    assert Campaign.create(None, file).export() == gm.export()
    before = gm.export()
    gm.import_sheets(file)
    assert gm.export() == before


def test_a_waiting_choice_comes_back(vault, bare):
    vault.pending(f"{ATTACK} --dice 5,5")
    vault.text("export --out all.csv")
    bare("new again.dantian --from all.csv")
    (question,) = bare("show")["waiting"]
    assert question["options"] == vault("show")["waiting"][0]["options"]


WORDS = st.sampled_from(
    [
        *"=+-@'\";,:()[]{}\\\t\n\x1b é梅",
        "1/6",
        "x3",
        "artists",
        "Total",
        "name",
        "yes",
        '"""',
        "007",
        "none",
        "???",
        "6-Feb",
        "#N/A",
        "\n```\n",
    ]
)
TEXTS = st.lists(WORDS, min_size=1, max_size=5).map("".join).filter(str.strip)


@settings(max_examples=40)
@given(TEXTS, TEXTS, st.sampled_from(["csv", "xlsx"]))
def test_any_text_comes_back_and_none_can_run(name, text, form):
    sheet = {
        "name": name,
        "notes": text,
        "about": {name: text},
        "inventory": [{"name": name, "note": text}],
        "consequences": [text, name],
    }
    sheets = {"game": "unending", "title": text, "artists": [sheet]}
    gm = Campaign.create(None, tomli_w.dumps(sheets))
    file = gm.export_file(form)
    assert Campaign.create(None, file).export() == gm.export()
    if form == "csv":
        assert file.startswith(b"\xef\xbb\xbf")
        cells = [c for row in csv.reader(io.StringIO(file.decode(), newline="")) for c in row]
        assert [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))] == []
    else:
        book = openpyxl.load_workbook(io.BytesIO(file))
        assert "f" not in {cell.data_type for page in book for row in page for cell in row}


@pytest.mark.parametrize("title", ["Blazers\n", ""])
def test_a_second_table_is_not_of_the_first_ones_kind(start, written, title):
    gm = start("flamepunk")
    roster = f"Nodes\nName\nGate\nVault\n\n{title}Name,Player,Focus\nZed,yes,6\n"
    gm("import", written(roster, "roster.csv"))
    sheets = gm("export")
    assert [node["name"] for node in sheets["nodes"]][-2:] == ["Gate", "Vault"]
    assert (sheets["entities"][-1]["name"], gm.show("Zed")["focus"]) == ("Zed", 6)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("gbk", ["林月"]),
        ("gbk", ["张三", "林玥", "慕容雪"]),
        ("cp1251", ["Иван"]),
        ("cp1251", ["Ольга", "Баба Яга"]),
        ("cp1252", ["Zoë"]),
        ("cp1252", ["Núñez", "José", "Größe"]),
        ("utf-8", ["Zoë"]),
        ("utf-16", ["林月", "Иван", "Zoë"]),
    ],
)
@pytest.mark.parametrize("english", [0, 30])
def test_names_keep_their_letters_in_excels_csv(encoding, names, english):
    rows = [["name", "Notes"], *([name, "x"] for name in names)]
    rows += [[f"Bandit {n}", "Runs at the first blow"] for n in range(english)]
    assert decode(as_csv(rows, ";", encoding), "r.csv") == as_csv(rows, ";").decode()


@pytest.mark.parametrize(
    ("cell", "player"),
    [
        *((no, False) for no in ("FALSCH", "FAUX", "ЛОЖЬ", "NPC", "GM")),
        ("WAHR", True),
        ("Tom", True),
    ],
)
def test_who_is_a_players(quest, written, cell, player):
    quest("import", written(f"Name;Player\nWei;{cell}\n", "r.csv"))
    assert quest.show("Wei")["player"] is player


def test_a_note_with_a_fenced_block_comes_back():
    note = 'She said "run":\n```\nName,Str\n```\n[code]x[/code]'
    sheets = {"game": "unending", "artists": [{"name": "Wei", "notes": note}, {"name": "Gao"}]}
    gm = Campaign.create(None, tomli_w.dumps(sheets))
    assert Campaign.create(None, gm.export_file("csv")).export() == gm.export()


def test_two_tables_may_speak_of_one_sheet(quest, written):
    roster = "Name,Str\nWei,3\nGao,2\n\nName,Money,Inventory\nwei,9,Rope\nwei,,Lamp\n"
    quest("import", written(roster, "r.csv"))
    wei = quest.show("Wei")
    assert (wei["attributes"]["strength"], wei["money"], len(wei["inventory"])) == (3, 9, 2)
    assert len(quest("show")["artists"]) == 4


def test_one_bad_entry_of_a_list_costs_only_itself(quest, written):
    roster = 'Name,Dex,Skills\nWei,4,"Stealth (Dex) 2, Juggling lots, Cycling 1"\n'
    lines = quest.result("import", written(roster, "r.csv"))["readings"]
    assert [line["text"] for line in lines if not line["understood"]] == ["Juggling lots"]
    assert list(quest.show("Wei")["skills"]) == ["Stealth", "Cycling"]


def test_casters_and_creatures_share_a_table(start, written):
    gm = start("elemental")
    gm("import", written("Name,Atk,Dismiss Water\nOdo,3,5\nLynx,5,\n", "r.csv"))
    sheets = gm("export")
    odo = sheets["casters"][-1]
    assert (odo["name"], odo["attack"], odo["dismisses"]) == ("Odo", 3, {"water": 5})
    assert (sheets["creatures"][-1]["name"], sheets["creatures"][-1]["attack"]) == ("Lynx", 5)


def test_a_list_of_foes(quest, written):
    roster = """Foe,Step,Type,Con,Attack,Techniques
Reed,-,"Bandit, Ghost",???,14d10s7,"Look Out, the Roof (Warrior 3, Steel 20, 3 anam, phase 1/4)"
Mud Boar,-,Beast,6,9d10s8 (Defender),none"""
    lines = quest.result("import", written(roster, "r.csv"))["readings"]
    assert [line["text"] for line in lines if not line["understood"]] == ["???"]
    cutter, boar, roof = map(quest.show, ("Reed", "Mud Boar", "Look Out, the Roof"))
    assert (cutter["tags"], list(cutter["techniques"])) == (["bandit", "ghost"], [roof["name"]])
    assert (cutter["attack"]["dice"], cutter["attack"]["grade"]) == (14, 3)
    assert (boar["attack"]["type"], boar["attack"]["grade"], boar["techniques"]) == (
        "defender",
        2,
        {},
    )
    figures = [roof[key] for key in ("type", "grade", "aspects", "cost", "phases")]
    assert figures == ["warrior", 3, {"steel": 20}, 3, 4]


@pytest.mark.parametrize(
    ("game", "roster", "field", "value"),
    [
        ("seln", "Name,Fire\nOdo,3d8+5", "ki", {"fire": "3d8+5"}),
        ("seln", "Name,HP\nOdo,3/7", "health_max", 7),
        ("seln", "Name,Aura,\n,Current,Max\nOdo,2,6", "aura_max", 6),
        ("qi", "Name,Sword\nOdo,II", "skills", {"sword": 2}),
        ("flamepunk", "Name,Type\nOdo,Ghost", "kind", "ghost"),
        ("flamepunk", "Name,Intrinsic Resistance\nOdo,2", "resistance", 2),
        ("elemental", "Name,Dodge (dice)\nOdo,4d", "dodge", 4),
        ("unending", "Name,Class\nOdo,Spirit", "tags", ["spirit"]),
    ],
)
def test_headings_and_cells_in_a_gms_own_words(start, written, game, roster, field, value):
    gm = start(game)
    lines = gm.result("import", written(roster, "r.csv"))["readings"]
    held = gm.show("Odo")[field]
    assert value.items() <= held.items() if isinstance(value, dict) else held == value
    assert all(line["understood"] for line in lines)


def test_an_alias_that_is_taken_hides_its_sheet(quest, written):
    quest("import", written("Name,Alias\nWei,The Mask\nGao,the mask\nLin,Mei\n", "r.csv"))
    found = [(each["alias"], each["hidden"]) for each in map(quest.show, ("Wei", "Gao", "Lin"))]
    assert found == [("The Mask", False), (None, True), (None, True)]
