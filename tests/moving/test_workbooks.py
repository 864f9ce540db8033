"""Workbooks: what a spreadsheet shows is what is read, and what it hides stays the GM's."""

import io
import zipfile
from datetime import date

import openpyxl
import pytest
from openpyxl.comments import Comment

from dantian import Campaign, Refused
from tests.sheets import QUEST


def workbook(rows, arrange=lambda page: None, **more):
    """`more` are hidden worksheets."""
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    arrange(book.active)
    for title, held in more.items():
        page = book.create_sheet(title)
        page.sheet_state = "hidden"
        for row in held:
            page.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def merging(*blocks):
    return lambda page: [page.merge_cells(block) for block in blocks]


def formatted(**formats):
    def arrange(page):
        for cell, shown in formats.items():
            page[cell].number_format = shown

    return arrange


@pytest.fixture
def bring(quest, written):
    """Import a file, and give what was not understood."""

    def bring(data, options="", name="r.xlsx"):
        lines = quest.result(f"import {options}", written(data, name))["readings"]
        return {line["text"]: line["read_as"] for line in lines if not line["understood"]}

    return bring


def test_merged_cells_count_for_all_that_they_cover(quest, bring):
    rows = [
        ["The outer court"],
        ["Name", "Attributes", None, "Skills", None, "Hall"],
        [None, "Str", "Dex", "Stealth (Dex)", "Cycling", None],
        ["Wei", 3, 4, 2, 1, "Heron"],
        ["Gao", 5, None, None, 3, None],
        ["Elders"],
        ["Lin", 2, 1],
    ]
    blocks = ("A1:F1", "A2:A3", "B2:C2", "D2:E2", "F2:F3", "F4:F5", "B5:C5", "A6:F6")
    assert set(bring(workbook(rows, merging(*blocks)))) == {"The outer court", "Hall", "Elders"}
    gao = quest.show("Gao")
    assert (gao["attributes"]["strength"], gao["attributes"]["dexterity"]) == (5, 5)
    assert (gao["about"], gao["skills"]["Cycling"]["level"]) == ({"Hall": "Heron"}, 3)
    assert (quest.show("Lin")["about"], len(quest("show")["artists"])) == ({}, 5)


def test_a_name_merged_over_rows_has_an_entry_on_each(quest, bring):
    rows = [["Name", "Str", "Inventory"], ["Wei", 3, "Rope"], [None, None, "Lamp x2"]]
    assert bring(workbook(rows, merging("A2:A3", "B2:B3"))) == {}
    things = quest.show("Wei")["inventory"]
    assert [(thing["name"], thing["count"]) for thing in things] == [("Rope", 1), ("Lamp", 2)]


def test_cells_are_read_as_they_are_shown(quest, bring):
    rows = [
        ["Name", "Drive", "Loyalty", "Patience", "Grudge", "Born", "Story", "Player"],
        [
            "Wei",
            1.3,
            0.75,
            date(2026, 2, 6),
            date(2026, 6, 2),
            date(2001, 2, 6),
            "a_x000D_\nb",
            False,
        ],
    ]
    unread = bring(workbook(rows, formatted(B2="0%", C2="0%", D2="d-mmm", E2="d/m")))
    wei = quest.show("Wei")
    assert (wei["drive"], wei["player"]) == (1.3, False)
    assert wei["about"] == {"Loyalty": "75%", "Born": "2001-02-06", "Story": "a\nb"}
    counters = {name: (each["value"], each["max"]) for name, each in wei["counters"].items()}
    assert counters == {"Patience": (2, 6), "Grudge": (2, 6)}
    assert "taken for 2/6" in unread["6-Feb"]


@pytest.mark.parametrize("cell", ["=1+1", "#REF!", date(2026, 2, 6)])
def test_what_is_no_number_is_kept_and_listed(quest, bring, cell):
    assert list(bring(workbook([["Name", "Money"], ["Wei", cell]]))) == [str(cell)]
    assert (quest.show("Wei")["money"], quest.show("Wei")["notes"]) == (0, f"Money: {cell}")


def test_rows_that_were_only_filled_down_are_no_sheets(quest, bring):
    rows = [["Name", "Player", "Str", "Money"], ["Wei", True, 3, 5]]
    rows += [[None, False, None, 0], [0, False, None, "#DIV/0!"]] * 500
    assert bring(workbook(rows)) == {}
    assert len(quest("show")["artists"]) == 3


def hide(page):
    page.column_dimensions.group("D", "F", hidden=True)
    page.row_dimensions[3].hidden = True
    page["C2"].comment = Comment("owl in a comment", "GM")


SECRETS = [
    ["Name", "Player", "Str", "Father", "Debt", "Money", "True name"],
    ["Wei", "yes", 3, "owl king", "1/7", 7711, "Prince Owl"],
    ["Owl Spy", "yes", 4],
    ["Gao", "no", 4, None, None, 9],
]


def test_what_is_hidden_arrives_as_the_gms_alone(quest, bring):
    plots = [["Name", "Plot", "Dex"], ["Wei", "owl plot"], ["Mei", "owl heir"], ["Owl Lord", "", 6]]
    bring(workbook(SECRETS, hide, Later=plots), "--update")
    notes = quest.show("Wei")["notes"]
    kept = ("Father: owl king", "Debt: 1/7", "Money: 7711", "Prince Owl", "a comment", "owl plot")
    assert [words for words in kept if words not in notes] == []
    assert quest.show("Gao")["money"] == 9  # Players do not read a foe's sheet.
    assert quest.show("Owl Lord")["attributes"]["dexterity"] == 6
    hidden = [name for name in ("Wei", "Mei", "Owl Spy", "Owl Lord") if quest.show(name)["hidden"]]
    assert hidden == ["Owl Spy", "Owl Lord"]
    for look in ("log --json --as Mei", "show Wei --as Mei", "export --as Mei", "post --draft"):
        seen = quest.text(look).lower()
        assert [word for word in ("owl", "7711", "debt") if word in seen] == []


def test_a_technique_that_only_the_hidden_have_is_hidden(quest, bring):
    figures = "(Warrior 3, Steel 20, 3 anam, phase 1/4)"
    rows = [
        ["Name", "Hidden", "Techniques"],
        ["Owl", "yes", f"Owl Strike {figures}; Low Kick {figures}"],
        ["Wei", "no", f"Low Kick {figures}"],
    ]
    bring(workbook(rows))
    assert [quest.show(name)["hidden"] for name in ("Owl Strike", "Low Kick")] == [True, False]


def test_a_stale_roster_unhides_no_one(quest, bring):
    bring(roster := b"Name,Hidden,Str,Notes,Secret\nWei,no,3,calm,spy\n", name="r.csv")
    quest("set Wei hidden=true")
    assert "left hidden" in bring(roster.replace(b"3", b"4"), "--update", "r.csv")["no"]
    wei = quest.show("Wei")
    assert (wei["hidden"], wei["attributes"]["strength"]) == (True, 4)
    assert wei["notes"] == "calm\nSecret: spy"


def ods(body):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "style")
    )
    content = f"""<office:document-content {spaces}><office:automatic-styles>
        <style:style style:name="shut"><style:table-properties table:display="false"/></style:style>
        </office:automatic-styles><office:body><office:spreadsheet>{body}</office:spreadsheet>
        </office:body></office:document-content>"""
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as packed:
        packed.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        packed.writestr("content.xml", content)
    return saved.getvalue()


def cell(text, keys="", inside=""):
    return f"<table:table-cell {keys}>{inside}<text:p>{text}</text:p></table:table-cell>"


def row(*cells, keys=""):
    cells = "".join(each if each.startswith("<") else cell(each) for each in cells)
    rest = '<table:table-cell table:number-columns-repeated="16000"/>'
    return f"<table:table-row {keys}>{cells}{rest}</table:table-row>"


def test_a_libreoffice_workbook(quest, bring):
    threes = cell(
        "3,00", 'office:value-type="float" office:value="3" table:number-columns-repeated="2"'
    )
    share = cell("130 %", 'office:value-type="percentage" office:value="1.3"')
    fraction = cell("06. Feb", 'office:value-type="date" office:date-value="2026-02-06"')
    remark = "<office:annotation><text:p>a spy</text:p></office:annotation>"
    hall = cell("Heron<text:s/>Hall", 'table:number-rows-spanned="2"', remark)
    rows = (
        row("Name", "Str", "Dex", "Hall", "Drive", "Patience", "Father"),
        row("Wei", threes, hall, share, fraction, "a king"),
        row("Gao", threes, "<table:covered-table-cell/>", keys='table:visibility="collapse"'),
        row(keys='table:number-rows-repeated="1048000"'),
    )
    columns = """<table:table-column table:number-columns-repeated="6"/>
        <table:table-column table:visibility="collapse"/>"""
    later = row("Name", "Str") + row("Owl", "5")
    bring(
        ods(
            f'<table:table table:name="A">{columns}{"".join(rows)}</table:table>'
            f'<table:table table:name="B" table:style-name="shut">{later}</table:table>'
        ),
        name="r.ods",
    )
    wei, gao = quest.show("Wei"), quest.show("Gao")
    assert (wei["attributes"]["strength"], wei["attributes"]["dexterity"], wei["drive"]) == (
        3,
        3,
        1.3,
    )
    assert wei["about"] == gao["about"] == {"Hall": "Heron Hall"}
    assert (wei["counters"]["Patience"]["value"], wei["counters"]["Patience"]["max"]) == (2, 6)
    assert wei["notes"] == "Father: a king\nComment on Hall: a spy"
    assert [quest.show(name)["hidden"] for name in ("Wei", "Gao", "Owl")] == [False, True, True]


def test_a_small_file_that_claims_billions_of_cells_is_refused():
    rows = row(
        cell("x", 'table:number-columns-repeated="9999"'),
        keys='table:number-rows-repeated="999999"',
    )
    with pytest.raises(Refused, match="2,000,000 cells"):
        Campaign.create(None, QUEST).import_sheets(
            ods(f'<table:table table:name="A">{rows}</table:table>')
        )
