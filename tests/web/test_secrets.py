"""What the GM keeps from the players is marked, and changed by pointing."""

from tests.web.pages import Page


def tap(seat, page, action, **button):
    form = next(form for form in page.forms if action in form.action)
    return seat.post(form.action, form.values | button)


def test_someone_unmet_is_marked_until_one_tap_makes_them_known(quest, seats):
    quest("add artist Stranger unmet=true")
    gm, mei, *_ = seats(quest).values()
    assert all("Stranger unmet" in Page(gm.get(path).text).text for path in ("", "sheets"))
    assert "Stranger" not in mei.get("sheets").text
    id = gm.id("Stranger")
    assert tap(gm, gm.open("menu", about=id), "meet", **{"f.names": id}).status_code == 200
    assert "Stranger" in mei.get("sheets").text


def test_a_mask_goes_on_and_off_from_the_menu(quest, seats):
    gm, mei, *_ = seats(quest).values()
    ruan = gm.id("Ruan")
    form = gm.open(gm.open("menu", about=ruan).link("Put on a mask")).form
    gm.post(form.action, form.values | {"f.face": "The Heron"})
    assert "Ruan masked as The Heron" in Page(gm.get("sheets").text).text
    assert not any("mask" in Page(mei.get(path).text).text for path in ("", "sheets"))
    tap(gm, gm.open("menu", about=ruan), "mask", **{"f.off": "true"})
    assert quest.show("Ruan")["mask"] is None


def test_an_unseen_effect_is_marked_and_can_be_shown(quest, seats):
    quest("effect Mei Poison '-2 dice' --secret")
    gm, mei, *_ = seats(quest).values()
    sheet = Page(gm.get("sheet", id=gm.id("Mei")).text)
    assert "Poison unseen" in sheet.text
    assert "Poison" not in mei.get("sheet", id=gm.id("Mei")).text
    assert tap(gm, sheet, "/show", entry="Poison").status_code == 200
    assert "Poison" in mei.get("sheet", id=gm.id("Mei")).text
