"""An import is shown before it is saved, and can be corrected there."""

import pytest
from playwright.sync_api import expect

from dantian.games import BUILT_IN
from tests.web.looks import PHONE, faults
from tests.web.pages import Page

HERO = """Name: Wen Bo
Strength: 3
Wits: 4
Jingle: 12
Motto: Never twice
"""
FOES = "Name,Strength,Jingle\nThug,2,12\nCutpurse,1,7\nShade,3,a whisper\n"


class Review:
    """A review's form, filled in by its labels."""

    def __init__(self, seat, **sent):
        self.seat = seat
        self.take(seat.post("import", **sent))

    def take(self, reply):
        assert reply.status_code == 200, reply.text
        self.page = Page(reply.text)
        self.form = self.page.form

    def __getitem__(self, label):
        return self.form.values[self.form.names[label]][-1]

    def __setitem__(self, label, text):
        self.form.values[self.form.names[label]] = [text]

    def leave_out(self, name):
        (key,) = (key for key in self.form.choices["left_out"] if name in key)
        self.form.values.setdefault("left_out", []).append(key)

    def read_again(self):
        self.take(self.seat.post("import", self.form.values))

    def save(self, **more):
        return self.seat.post("import", self.form.values | {"save": "1"} | more)


@pytest.fixture
def review(quest, seats):
    def open_(text, name=""):
        sent = {"files": {"file": (name, text)}} if name else {"data": {"paste": text}}
        return Review(seats(quest)["GM"], **sent)

    return open_


def test_a_page_is_corrected_and_saved_as_one_undo(review, quest):
    before, shown = quest.text("export"), review(HERO)
    assert shown["Wen Bo: attributes / wits"] == "4"
    assert "Jingle: 12" in shown.page.text.partition("Not read")[2].partition("Leave it so")[0]
    shown["Wen Bo: attributes / wits"] = "5"
    shown["Wen Bo: name"] = "Wen Bao"
    shown["What line 4 is"] = "money"
    shown["Wen Bo: A player's"] = "yes"
    shown.read_again()
    assert (shown["Wen Bo: money"], quest.text("export")) == ("12", before)
    assert shown.save().status_code == 204
    hero = quest.show("Wen Bao")
    assert (hero["attributes"]["wits"], hero["attributes"]["strength"]) == (5, 3)
    assert (hero["money"], hero["player"], hero["about"]) == (12, True, {"Motto": "Never twice"})
    quest("undo")
    assert quest.text("export") == before


def test_a_hero_is_not_called_unmet(review):
    shown = review(HERO)
    assert "Wen Bo: unmet" not in shown.form.names
    assert "Mark each hero" in shown.page.text


def test_an_import_with_corrections_is_played_again_by_an_amendment(review, quest):
    quest("roll 1d6 --seed 1")
    shown = review(HERO)
    shown["What line 4 is"] = "money"
    shown.save()
    quest("amend 1 --note typo")
    assert quest.show("Wen Bo")["money"] == 12


def test_corrections_outlive_an_edit_of_the_source_which_is_seen_before_it_is_saved(review, quest):
    shown = review(HERO)
    shown["What line 4 is"] = "money"
    shown["What line 5 is"] = "-"
    shown.form.values["paste"] = [HERO.replace("Wits: 4", "Wits: 2\nResolve: 6")]
    shown.take(shown.save())
    assert "Not saved yet" in shown.page.text
    assert (shown["What line 5 is"], shown["Wen Bo: attributes / resolve"]) == ("money", "6")
    shown.save()
    assert (quest.show("Wen Bo")["money"], quest.show("Wen Bo")["about"]) == (12, {})


def test_an_entry_is_removed_and_stays_so(review, quest):
    shown = review("Name: Lu\nSkills: Stealth (Dex) 3, Climb (Str) 2\nInventory: Rope x2, Lamp\n")
    shown["Lu: skills / Climb / level"] = "4"
    for entry in ("Climb", "Rope"):
        shown[f"Lu: Remove {entry}"] = ""
    shown.read_again()
    assert "dropped" not in shown.page.text
    shown.save()
    sheet = quest.show("Lu")
    assert ([*sheet["skills"]], [each["name"] for each in sheet["inventory"]]) == (
        ["Stealth"],
        ["Lamp"],
    )


def test_a_correction_that_has_lost_its_place_is_named(review):
    shown = review(HERO)
    shown["Wen Bo: attributes / wits"] = "5"
    shown.form.values["paste"] = [HERO.replace("Wen Bo", "Lu")]
    shown.read_again()
    assert "no longer has their place: Wen Bo: attributes / wits" in shown.page.text


@pytest.mark.parametrize(
    ("label", "text", "field", "cause"),
    [
        ("Wen Bo: attributes / wits", "many", "Wen Bo: attributes / wits", "not a number"),
        ("Wen Bo: attributes / wits", "4 or so", "Wen Bo: attributes / wits", "or so"),
        ("Wen Bo: name", "mei", "Wen Bo: name", "already"),
        ("What line 5 is", "money", "Motto: Never twice", "not a number"),
    ],
)
def test_a_wrong_correction_is_refused_at_its_box(review, quest, label, text, field, cause):
    shown = review(HERO)
    shown[label] = text
    reply = shown.save()
    fields, _, told = reply.text.partition("'>")
    assert (reply.status_code, field in fields, cause in told) == (400, True, True)
    assert quest("log")["entries"] == []


def test_a_column_is_given_a_meaning_and_a_row_is_left_out(review, quest):
    shown = review(FOES.encode(), "foes.csv")
    shown["What column C is"] = "money"
    shown.leave_out("Cutpurse")
    shown.read_again()
    assert shown["What row 4, column C is"] == ""
    shown.save()
    assert (quest.show("Thug")["money"], quest.show("Thug")["about"]) == (12, {})
    assert (quest.show("Shade")["money"], quest.show("Shade")["notes"]) == (0, "Jingle: a whisper")
    assert "Cutpurse" not in quest.text("export")


def test_a_column_that_was_read_can_be_given_another_meaning(review, quest):
    shown = review(FOES.encode(), "foes.csv")
    shown["What column B is"] = "attributes.wits"
    shown.save()
    attributes = quest.show("Shade")["attributes"]
    assert (attributes["strength"], attributes["wits"]) == (1, 3)


def test_any_row_of_a_long_roster_can_be_opened_and_corrected(review, quest):
    shown = review("Name,Wits\n" + "".join(f"Foe {n},2\n" for n in range(300)))
    assert "Foe 299: attributes / wits" not in shown.form.names
    shown.form.values["opened"] = shown.form.choices["left_out"][-1:]
    shown.read_again()
    shown["Foe 299: attributes / wits"] = "5"
    shown.save()
    assert [quest.show(f"Foe {n}")["attributes"]["wits"] for n in (298, 299)] == [2, 5]


def test_a_sheet_that_exists_shows_what_would_change_and_needs_leave(review, quest):
    shown = review("Name,Strength,Wits\nMei,4,6\n")
    assert "Now 3" in shown.page.text
    assert "Mei: attributes / strength" not in shown.form.names
    assert "Update sheets that exist" in shown.save().text
    shown.save(update="1")
    assert quest.show("Mei")["attributes"]["wits"] == 6


@pytest.mark.parametrize("form", ["toml", "csv", "xlsx"])
@pytest.mark.parametrize("game", BUILT_IN)
def test_every_value_as_shown_reads_back_the_same(start, seats, game, form):
    """Each box is sent as a correction, with the text that it showed."""
    gm = start(game)
    web, before = seats(gm)["GM"], gm.text("export")
    file = f"sheets.{form}", web.get(f"sheets.{form}").content
    empty = seats(other := start(f'game = "{game}"'))["GM"]
    shown = Review(empty, files={"file": file})
    boxes = {name: texts for name, texts in shown.form.values.items() if name.startswith("value.")}
    assert len(boxes) > 20
    for name in boxes:
        shown.form.values[name.rpartition(",")[0] + ",null]"] = shown.form.values.pop(name)
    reply = shown.save(update="1")
    assert reply.status_code == 204, reply.text
    assert other.text("export") == before


def test_a_hero_and_a_roster_move_in_at_one_sitting(serve, visit, bare):
    page = visit(serve()["GM"], bypass_csp=True)
    page.get_by_label("Or paste").fill(HERO)
    page.get_by_role("button", name="Read it").click()
    expect(page.get_by_role("alert")).to_contain_text("do not name their game")
    page.locator("select[name=game]").select_option("unending")
    page.get_by_role("button", name="Read it").click()
    page.get_by_label("Wen Bo: A player's").check()
    page.get_by_label("What line 4 is").select_option("money")
    page.get_by_label("The campaign's title").fill("Bell Hill")
    wits = page.get_by_label("Wen Bo: attributes / wits")
    wits.fill("lots")
    page.get_by_role("button", name="Start the campaign").click()
    expect(page.locator("[data-key$=wits] + .refusal")).to_contain_text("not a number")
    wits.fill("5")
    wits.press("Enter")
    expect(page.get_by_label("Wen Bo: money")).to_have_value("12")
    assert faults(page) == []
    page.get_by_role("button", name="Start the campaign").click()

    page.get_by_role("link", name="Desk").click()
    page.set_viewport_size(PHONE["viewport"])
    file = {"name": "foes.csv", "mimeType": "text/csv", "buffer": FOES.encode()}
    page.locator("[type=file]").set_input_files(file)
    page.get_by_role("button", name="Read it").click()
    page.get_by_label("Shade: Leave out").check()
    page.locator("#source").fill(FOES.replace("Jingle", "Money"))
    page.get_by_role("button", name="Read again").click()
    expect(page.get_by_label("Thug: money")).to_have_value("12")
    assert faults(page) == []
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#artists-list li a")).to_have_text(["Wen Bo", "Thug", "Cutpurse"])
    hero = bare("show -c bell-hill.dantian", "Wen Bo")
    assert (hero["player"], hero["money"], hero["attributes"]["wits"]) == (True, 12, 5)


def test_a_corrected_page_is_given_back_with_its_corrections(review, quest, seats):
    shown = review(HERO)
    shown["Wen Bo: attributes / wits"] = "5"
    shown["Wen Bo: name"] = "Wen Bao"
    shown["Wen Bo: A player's"] = "yes"
    shown.read_again()
    shown.save()
    gm = seats(quest)["GM"]
    page = gm.open(gm.open("sheet", id=gm.id("Wen Bao")).link("Copy your own page"))
    assert "Name: Wen Bao" in page.text
    assert "Wits: 5" in page.text


def test_a_table_is_one_of_the_kinds_on_offer(review, quest):
    shown = review(HERO)
    assert "moves" in shown.form.choices["kind"]
    shown.form.values["paste"] = ["Omens (d6)\n1-3: Crows\n4-6: A red moon\n"]
    shown.form.values["kind"] = ["moves"]
    shown.read_again()
    assert shown.save().status_code == 204
    assert "red moon" in quest.text("play Omens --dice 5")
