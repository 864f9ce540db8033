"""The generated forms can say everything that the command line can, and ask only what applies."""

import re

import pytest
from msgspec import structs

from dantian.commands.script import read_play
from dantian.engine.schema.shapes import fields_of
from dantian.errors import Illegal, Way
from dantian.games import BUILT_IN, load_game
from dantian.play import chronicle
from dantian.seat import Campaign, Play, Undo
from dantian.web.refusals import refusal_of
from tests.sheets import CYCLE
from tests.tours import TOURS
from tests.web.pages import Page


@pytest.mark.parametrize("tour", TOURS, ids=str)
def test_a_form_gives_back_the_move_that_filled_it(start, seats, tour):
    gm, game = start(tour.sheets()), load_game(tour.game)
    web, tried = seats(gm)["GM"], set()
    with Campaign.open(gm.path) as campaign:
        seat = campaign.seat()
        for step in tour.calls():
            step = structs.replace(step, line=0, seed=step.seed if step.brings_dice else 1)
            first = seat.request(step)
            if not (first.entry and isinstance(step, Play) and step.action in game.actions):
                continue
            parameters = map(game.actions[step.action].parameter, step.args)
            if not (new := {(each.name, repr(each.shape)) for each in parameters} - tried):
                continue
            tried |= new
            form = web.open("amend", entry=first.entry).form
            seat.request(Undo())
            form = Page(web.post(form.attrs["data-narrow"], form.values | {"amend": ""}).text).form
            given = {"dice": step.dice, "totals": step.totals, "seed": step.seed}
            given = {key: "" if value is None else value for key, value in given.items()}
            sent = web.post(form.action, form.values | given | {"choose": "\n".join(step.choose)})
            assert sent.status_code == 200, (step, sent.text)
            (again,) = seat.log(1).entries
            assert (again.result, again.changes) == (first.result, first.changes), step


@pytest.mark.parametrize("game", BUILT_IN)
def test_an_editor_that_is_saved_untouched_changes_nothing(start, seats, game):
    gm = start(game)
    web = seats(gm)["GM"]
    with Campaign.open(gm.path) as campaign:
        firsts = {view.section: view.id for view in reversed(campaign.seat().sheets("*records"))}
    firsts.pop("moves", None)  # They have an editor of their own.
    for section, id in firsts.items():
        links = [url for url in Page(web.get("sheet", id=id).text).links if "/edit?" in url]
        fields = list(fields_of(load_game(game).kinds[section]).shapes)
        assert {re.search(r"field=(\w+)", url)[1] for url in links} >= {*fields} - {
            "player", "hidden", "revealed",
        }, section  # fmt: skip
        for url in [url for url in links if "add=" not in url][: 5 if section == "rules" else None]:
            form = web.open(url).form
            saved = web.post(form.action, form.values)
            assert (saved.status_code, saved.text.strip()) == (200, ""), url
    assert gm("log")["entries"] == []


@pytest.fixture
def gm(quest, seats):
    return seats(quest)["GM"]


def test_lists_hold_ids_and_narrow_as_choices_are_made(gm):
    mei, ruan = gm.id("Mei"), gm.id("Ruan")
    form = gm.open("act/unending.check", **{"f.artist": mei}).form
    assert form.choices["f.artist"][:2] == [mei, ruan]
    assert "Stealth" in form.choices["f.skill"]
    narrowed = Page(gm.post(form.attrs["data-narrow"], form.values | {"f.artist": ruan}).text)
    assert "Stealth" not in narrowed.form.choices.get("f.skill", [])


def test_a_form_follows_its_sheet_and_never_a_namesake(gm, quest):
    quest("add wonder 'Spring 2' aspects=water rating=9")
    form = gm.open("edit", id=gm.id("Spring"), field="rating").form
    quest("remove Spring")
    assert "no longer here" in gm.post(form.action, form.values | {"f.rating": "1"}).text
    assert quest.show("Spring 2")["rating"] == 9


def test_a_refusal_names_its_field_and_no_flag(gm):
    sent = gm.post("act/unending.cycle", {"f.artist": "Mei"})
    assert sent.status_code == 400
    assert "set “At”" in sent.text
    assert "--" not in sent.text
    assert re.search(r'data-fields=.."?at"', sent.text)


def test_a_form_can_be_written_into_a_plan(gm, quest):
    quest("""set Mei 'name=Mei "Plum" Lin'""")
    filled = {"f.artist": gm.id('Mei "Plum" Lin'), "f.at": "Spring", "f.modifier": "a b=+1\nc=x2"}
    play = read_play(gm.post("act/unending.cycle/line", filled).text, load_game("unending"))
    assert (play.args["artist"], [*play.args["modifier"]]) == ('Mei "Plum" Lin', ["a b=+1", "c=x2"])


def test_an_entry_is_amended_from_its_form(gm, quest, written):
    quest("run", written(f"note First\n{CYCLE} --dice 6,7,2,3"))
    form = gm.open(Page(gm.get("log").text).link("Amend “Mei cycles at Spring”")).form
    assert gm.post(form.action, form.values | {"f.modifier": "Incense=x2"}).status_code == 200
    assert quest.show("Mei")["anam"] == 14


def test_an_entry_is_amended_after_its_sheet_is_gone(gm, quest):
    quest(f"{CYCLE} --totals 2")
    quest("remove Spring")
    form = gm.open("amend", entry=1).form
    assert gm.post(form.action, form.values | {"totals": "3"}).status_code == 200
    assert quest.show("Mei")["anam"] == 13


def edit(gm, name, field, changes, **where):
    form = gm.open("edit", id=gm.id(name), field=field, **where).form
    return lambda: gm.post(form.action, form.values | changes)


def test_two_people_edit_one_sheet_while_play_goes_on(gm, quest):
    saves = [
        edit(gm, "Mei", "money", {"f.money": "77"}),
        edit(gm, "Mei", "traits", {"f.traits.name": "Keen"}, add=1),
        edit(gm, "Mei", "traits", {"f.traits.name": "Bold"}, add=1),
    ]
    quest(f"{CYCLE} --totals 4")
    assert [save().status_code for save in saves] == [200] * 3
    mei = quest.show("Mei")
    assert (mei["money"], mei["anam"]) == (77, 14)
    assert {"Keen", "Bold"} <= {trait["name"] for trait in mei["traits"]}
    assert [change["field"] for change in quest("log")["entries"][1]["changes"]] == ["money"]


def test_words_are_typed_with_commas_and_anam_as_a_number(gm, quest):
    edit(gm, "Spring", "aspects", {"f.aspects": "fire, Water"})()
    assert quest.show("Spring")["aspects"] == ["fire", "water"]
    edit(gm, "Mei", "anam", {"f.anam.0.key": "", "f.anam.0.value": "7"})()
    assert quest.show("Mei")["anam"] == 7


def test_a_new_character_needs_only_a_name(gm, quest):
    form = gm.open("new", section="artists").form
    assert {*form.values} == {"f.name", "f.hidden", "f.player", "like"}
    sent = gm.post(form.action, form.values | {"f.name": "Thug"})
    assert sent.headers["location"].endswith(gm.id("Thug").replace(":", "%3A"))
    gm.post(form.action, {"f.name": "Twin", "like": gm.id("Mei")})
    assert quest.show("Twin")["skills"] == quest.show("Mei")["skills"]


def test_a_plan_is_carried_over_to_its_cast(start, seats):
    gm = seats(start("elemental"))["GM"]
    asked = {"f.caster": "Tiye", "f.element": "earth", "f.wall": "0.5x2"}
    plan = gm.open("act/elemental.plan", **asked)
    assert "Cast this" in plan.text
    cast = Page(gm.post("act/elemental.cast/form", plan.form.values).text).form
    assert (
        "Tiye creates" in gm.post(cast.action, cast.values | {"totals": "9", "f.matter": "1"}).text
    )


def test_a_table_by_element_has_a_box_for_each(start, seats):
    quarry = start("elemental")
    gm = seats(quarry)["GM"]
    form = gm.open("act/elemental.begin").form
    ratings = {"f.dominance.water": "2", "f.dominance.fire": "subordinate"}
    sent = gm.post(form.action, form.values | ratings | {"f.name": "Ford"})
    assert sent.status_code == 200, sent.text
    assert quarry.show("encounter")["dominance"]["water"] == 2
    edit(gm, "Tiye", "creates", {"f.creates.air._": "5"})()
    assert {*quarry.show("Tiye")["creates"]} == {"earth", "air", "fire"}


def test_a_pathway_is_named_after_its_ends(start, seats):
    ledger = start("flamepunk")
    gm = seats(ledger)["GM"]
    form = gm.open("new", section="pathways").form
    ends = {"f.between": [gm.id("Tally Hall"), gm.id("Flue")]}
    page = gm.get(gm.post(form.action, form.values | ends).headers["location"]).text
    assert re.search("<title>Tally Hall.*Flue", page)


def test_a_mark_on_a_sheet_is_one_tap(gm, quest):
    gm.post(f"edit?id={gm.id('Ruan')}&field=player", {"f.player": "true"})
    assert quest.show("Ruan")["player"] is True
    assert "Ruan" in gm.get("desk").text


def test_a_refusal_names_no_button_that_is_not_there(vault, seats):
    vault("add entity Zed focus=3")
    assert "edit the sheet" in seats(vault)["GM"].post("act/flamepunk.enter", {"f.who": "Zed"}).text


def test_an_earlier_releases_entries_are_replayed_only_with_the_tick(gm, quest, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(chronicle, "RELEASE", "0.0.1")
        quest("effect Mei Keen '+2 dice'")
        quest("unending check Mei Stealth --seed 1")
    form = gm.open("amend", entry=1).form
    keener = form.values | {"f.effects": "+5 dice"}
    assert "replay" in form.choices
    assert "Their results stand" in gm.post(form.action, keener | {"what_if": "1"}).text
    assert "rerun" in gm.post(form.action, keener | {"replay": "1"}).text


def test_a_refusal_to_replay_points_at_its_tick():
    refusal = refusal_of(Illegal("No.", Way("go on", "replay")))
    assert refusal.error == "No. To go on, tick “Replay what an earlier release played”."
