"""What a tap on the board leads to."""

import pytest

from dantian.games import BUILT_IN
from tests.web.pages import Page


def board(seat):
    return Page(seat.get("").text.partition('id="board"')[2].partition("</main>")[0])


@pytest.mark.parametrize("game", BUILT_IN)
def test_whatever_can_be_tapped_opens(start, seats, game):
    for seat in [*seats(start(game)).values()][:2]:
        links = {url.partition("?")[0]: url for url in board(seat).links if "/act/" in url}
        menus = [url for url in board(seat).links if "/menu?" in url]
        assert links
        for url in (*links.values(), *menus[::3]):
            assert "--" not in seat.open(url).text, url


def test_a_node_is_a_move_there_and_a_foe_is_an_attack(start, seats):
    gm = start("flamepunk")
    table = seats(gm)
    tinder = table["Tinder"]
    move = tinder.open(board(tinder).link("Tally Hall")).form
    assert move.action.endswith("flamepunk.move")
    assert table["GM"].id("Tally Hall") in move.values["f.to"]
    menu = tinder.open(board(tinder).link("Bailiff"))
    attack = tinder.open(menu.link("Attack: Ember Dart")).form
    tinder.post(attack.action, attack.values | {"f.spend": "3"})
    assert gm("log")["entries"][0]["title"].startswith("Tinder attacks Bailiff")


def test_a_target_is_never_guessed(start, seats):
    lan = seats(start("qi"))["Lan Yue"]
    form = lan.open(board(lan).link("Attack: sword")).form
    assert "sword" in form.values["f.rating"]
    assert (len(form.choices["f.target"]) > 1, any(form.values["f.target"])) == (True, False)


def test_everyone_sees_who_is_waited_for(vault, seats):
    vault.pending("flamepunk attack Ash Brand Dart --spend 2 --dice 5,5")
    pages = {name: Page(seat.get("log").text) for name, seat in seats(vault).items()}
    assert "Your turn" in pages["Brand"].text
    assert "Waiting for Brand" in pages["Ash"].text
    assert not any("data-question" in form.attrs for form in pages["Ash"].forms)


def test_a_player_is_told_what_they_can_know_of_odds_that_hang_on_a_secret(start, seats):
    tinder = seats(start("flamepunk"))["Tinder"]
    asked = {"f.attacker": "Tinder", "f.trait": "Ember Dart", "f.target": "Bailiff", "f.spend": 6}
    assert "<table" in tinder.post("act/flamepunk.attack/odds", asked).text
    ilse = seats(start("seln"))["Ilse"]
    told = ilse.post("act/seln.challenge/odds", {"f.who": "Ilse", "f.element": "fire"}).text
    assert "for the dice alone" in told


def test_readers_share_a_page_only_until_something_changes(quest, seats):
    reader = seats(quest)["Readers"]
    assert "Dawn" not in reader.get("").text
    quest("note Dawn")
    assert "Dawn" in reader.get("").text


def test_a_quick_foe_is_fought_and_the_long_report_is_a_tap_away(quest, seats):
    gm = seats(quest)["GM"]
    form = gm.open(board(gm).link("Quick foe")).form
    foe = {"f.name": "Thug", "f.pool": "6d10s7", "f.threshold": "30", "f.boxes": "3"}
    assert gm.post(form.action, form.values | foe).status_code == 200
    quest("unending duel Mei Thug --seed 1")
    table = Page(gm.get("").text)
    assert gm.open(table.link("Read it in full")).text.count("d10") > 10 > table.text.count("d10")


def test_housekeeping_takes_one_button_each(start, seats):
    links = board(seats(start("unending"))["Bo Shan"]).links
    assert [list(labels) for url, labels in links.items() if "unending.give" in url] == [["Give"]]


def test_a_blank_campaign_is_named_and_its_backup_too(start, seats):
    gm = seats(start('game = "unending"'))["GM"]
    form = next(form for form in Page(gm.get("").text).forms if "f.title" in form.values)
    gm.post(form.action, {"f.title": "Red Dust"})
    assert 'filename="red-dust-' in gm.get("backup.dantian").headers["content-disposition"]


def test_a_list_with_nothing_in_it_offers_to_make_something(start, seats):
    gm = seats(start('game = "unending"\n[[artists]]\nname = "Mei"'))["GM"]
    assert gm.open("edit", id=gm.id("Mei"), field="techniques", add=1).link("+ New technique")


def test_a_sheet_gives_a_techniques_type_and_cost(start, seats):
    gm = seats(start("unending"))["GM"]
    told = Page(gm.get("sheet", id=gm.id("Lan Yue")).text).text
    assert all(words in told for words in ("Archer Technique", "Cost: 3 Anam"))


def test_the_answer_to_a_corrected_action_is_tagged_as_corrected(vault, seats):
    vault.pending("flamepunk attack Ash Brand Dart --spend 2 --dice 5,5")
    vault("answer none")
    vault("amend 1 --dice 6,6")
    log = seats(vault)["GM"].get("log").text
    assert ("amends entry 2" in log, "rerun" in log) == (True, False)


def test_a_question_finds_where_it_is_answered(start, seats):
    gm = seats(start("unending"))["GM"]
    for asked, places in {
        "luck": ["/luck?"],
        "fair fight": ["unending.duel", "unending.match"],
        "odds": ["unending.duel", "unending.match", "/plans"],
        "how many weeks until ascend": ["/plans"],
    }.items():
        found = list(gm.open("search", q=asked).links)
        assert places[0] in found[0], asked
        assert all(any(place in url for url in found) for place in places), asked
    assert "Gu Wen's luck" in gm.open(gm.open("search", q="Wen's luck").link("Luck")).text


def test_a_heros_menu_has_her_luck_her_duel_and_a_foe_other_than_herself(start, seats):
    table = seats(start("unending"))
    gm, lan = table["GM"], table["GM"].id("Lan Yue")
    menu = gm.open("menu", about=lan, by=lan)
    for seat in table.values():
        assert "no rolls of" in seat.open(seat.open("menu").link("Luck")).text
    duel = gm.open(menu.link("Duel"))
    assert lan in duel.form.values["f.artists"]
    assert duel.html.index('name="f.against"') < duel.html.index("More options")
    foes = gm.open(menu.link("Match")).form.choices["f.foe"]
    assert (gm.id("Gu Wen") in foes, lan in foes) == (True, False)


def test_a_fights_form_points_to_the_odds_of_its_duel(start, seats):
    gm = seats(start("unending"))["GM"]
    sides = {"f.artists": [gm.id("Lan Yue"), gm.id("Bo Shan")], "f.against": [gm.id("Gu Wen")]}
    told = Page(gm.post("act/unending.fight/odds", sides).text)
    duel = gm.open(told.link("See Duel's odds for these fighters")).form
    assert {name: [*filter(None, duel.values[name])] for name in sides} == sides
