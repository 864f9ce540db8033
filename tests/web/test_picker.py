"""Effects, orders and goals are read back as they are typed, and can be picked from lists."""

import random
import re
from itertools import product

import pytest
from playwright.sync_api import expect

from dantian.errors import Invalid
from dantian.games import BUILT_IN
from dantian.reading.condition import joined
from dantian.reading.picking import Blank, Clause, Menu, Pick, Picks, plain_kind
from dantian.reading.scenes import InScene
from dantian.seat import Campaign, Play
from tests.web.looks import PHONE, faults
from tests.web.pages import Page

FIGHTS = [
    {"artists": ["Lan Yue", "Gu Wen"]},
    {"artists": ["Lan Yue", "Bo Shan"], "against": ["Gu Wen", "Mire Boar"]},
]


def any_values(chance, blanks):
    values = {}
    for blank in blanks:
        if blank.unset is not None and chance.random() < 0.6:
            values[blank.key] = [""]
        elif blank.takes in ("number", "count"):
            values[blank.key] = [str(chance.randint(2, 9))]
        else:
            options = [*blank.options] or ["fire"]
            most = min(2, len(options)) if blank.takes == "several" else 1
            values[blank.key] = chance.sample(options, chance.randint(1, most))
    return values


def any_picks(chance, book):
    def pick(kinds, denied=False):
        kind = chance.choice(kinds)
        return Pick(kind.label, any_values(chance, kind.blanks), denied)

    menu = book.menu(about := any_values(chance, book.menu({}).about))
    groups = [
        [pick(menu.tests, chance.random() < 0.2) for _ in range(chance.choice((1, 1, 2)))]
        for _ in range(chance.randint(0 if menu.deeds else 1, 2))
    ]
    return Picks(about, [Clause(pick(menu.deeds) if menu.deeds else Pick(), groups)])


def check_picks_are_read(book, trials=300, exactly=False):
    """Whatever is picked has no unread word, and opens again as picks that mean the same."""
    chance, read, wrong = random.Random(1), 0, []
    for _ in range(trials):
        try:
            text = book.write(any_picks(chance, book), "")
        except Invalid:
            continue
        back = book.read(text)
        if back.unread or (back.rules and book.read(again(book, text)).rules != back.rules):
            wrong.append((text, back.fault or back.rules))
        elif exactly and back.rules and [*back.rules] != [text]:
            wrong.append((text, back.rules))
        read += not back.fault
    assert not wrong, "\n".join(map(str, wrong))
    assert read > trials / 4


def again(book, text):
    return book.write(book.picks(text), "")


@pytest.mark.parametrize("args", FIGHTS)
@pytest.mark.parametrize(
    ("action", "argument"), [("duel", "tactic"), ("duel", "until"), ("compare", "tactic")]
)
def test_any_orders_that_are_picked_are_read(start, args, action, argument):
    with Campaign.open(start("unending").path) as campaign:
        seat = campaign.seat()
        action = seat.action(f"unending.{action}")
        check_picks_are_read(seat.phrasebooks.argument(action, argument, args))


@pytest.mark.parametrize("game", BUILT_IN)
def test_any_effect_that_is_picked_is_read_as_it_was_picked(start, game):
    with Campaign.open(start(game).path) as campaign:
        seat = campaign.seat()
        hero = next(each.id for each in seat.roster() if each.player)
        seat.request(Play("set", {"name": hero, "fields": ["tags=ghost,beast"]}))
        check_picks_are_read(seat.phrasebooks.effects(hero), exactly=True)


@pytest.mark.parametrize("game", BUILT_IN)
def test_any_goal_that_is_picked_is_read_as_it_was_picked(start, game):
    with Campaign.open(start(game).path) as campaign:
        check_picks_are_read(campaign.seat().phrasebooks.goals(), trials=3, exactly=True)


def test_a_reader_picks_a_goal_from_what_the_players_know(quest, serve, visit):
    page = visit(serve(quest)["Readers"] + "plans", **PHONE)
    page.get_by_role("button", name="+ Pick a goal").click()
    page.get_by_label("Condition", exact=True).select_option("a number")
    page.get_by_label("Value", exact=True).select_option("skills Stealth level")
    page.get_by_label("Number", exact=True).fill("5")
    box = page.get_by_label("Repeat until")
    expect(box).to_have_value("Mei: skills Stealth level is at least 5")
    assert faults(page) == []
    box.fill("anam reaches 20")
    expect(page.get_by_label("Number", exact=True)).to_have_value("20")
    box.fill("Ruan has 19 anam")
    expect(page.locator(".told")).to_contain_text("no rule")
    expect(page.locator(".told")).not_to_contain_text("met already")


def test_a_condition_of_any_form_opens_as_rows_that_mean_the_same():
    chance, tests = random.Random(2), [InScene(word) for word in "abcd"]
    menu = Menu((), [plain_kind("scene", InScene, Blank("word", "Scene"))])

    def any_condition(depth):
        if not depth:
            return chance.choice(tests)
        made = joined(chance.choice(("and", "or")), [any_condition(depth - 1) for _ in "ab"])
        return made.negated() if chance.random() < 0.3 else made

    for condition in (any_condition(chance.randint(0, 3)) for _ in range(200)):
        _, again = menu.made(menu.clause(None, condition))
        for held in product((False, True), repeat=len(tests)):
            judge = dict(zip(tests, held, strict=True)).get
            assert again.holds(judge) == condition.holds(judge)


def test_the_nearest_rule_of_each_text_that_makes_none_is_one_tap(quest, serve, visit):
    quest(
        "unending trait gain Mei Soft-footed", "She gains 2 dice on Stealth when she feels like it."
    )
    quest("unending trait gain Ruan Lucky", "He gains 3 dice whenever fortune smiles upon him.")
    page = visit(serve(quest)["GM"] + "sheets", **PHONE)
    page.get_by_role("link", name="Words with no rule").click()
    expect(page.locator("mark", has_text="feels")).to_be_visible()
    assert faults(page) == []
    page.get_by_role("button", name="Use +2 dice on Stealth").click()
    expect(page.locator("#ruleless form.card")).to_have_count(1)
    page.get_by_role("button", name="It is only story").click()
    expect(page.locator("#ruleless")).to_contain_text("has its rule")
    assert quest("unending check Mei Stealth")["rolls"][0]["notation"].startswith("5d10")
    assert "when she feels like it" in quest.text("show Mei")


def test_a_trait_is_typed_and_its_rule_is_picked(quest, serve, visit):
    page = visit(serve(quest)["GM"] + "sheets", bypass_csp=True)
    page.get_by_role("link", name="Mei").click()
    page.get_by_role("link", name="+ Traits").click()
    page.get_by_label("Name", exact=True).fill("Owl")
    box, under = page.get_by_role("textbox", name="Effects"), page.locator("dialog .picker")
    box.fill("She rolls two more dice on Stealth at night.")
    expect(under.locator(".rule")).to_contain_text("+2 dice on Stealth at night")
    under.get_by_role("button", name="Pick from lists").click()
    expect(under.get_by_label("Scene", exact=True)).to_have_value("night")
    under.get_by_role("button", name="+ Or").click()
    under.get_by_label("Condition", exact=True).nth(1).select_option("the scene is")
    under.get_by_label("Scene", exact=True).nth(1).select_option("Something else…")
    expect(under.locator("[data-other]")).to_be_focused()
    page.keyboard.type("eclipse")
    expect(under.locator(".rule")).to_contain_text("at night or in eclipse")
    assert faults(page) == []
    under.get_by_label("N", exact=True).fill("3")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#remarks")).to_contain_text("+3 dice on Stealth at night or in eclipse")
    expect(page.locator("#part-traits")).to_contain_text("She rolls two more dice")


def test_an_actions_effects_have_the_same_lists(quest, seats):
    gm = seats(quest)["GM"]
    for action in ("effect", "scene", "unending.trait.gain"):
        path = re.search(r'data-picker="(.+?)"', gm.open(f"act/{action}").html)[1]
        told = Page(gm.post(path, {"text": "Gain two dice on Stealth."}).text).text
        assert "read as +2 dice on Stealth" in told


def test_a_player_is_offered_nothing_of_a_foes_sheet(start, seats):
    gm = start("unending")
    gm('add technique "Secret Sting" type=archer grade=2 aspects.air=9 cost=1 phases=2 hidden=true')
    gm('set "Gu Wen" "techniques.Secret Sting=1"')
    table, told = seats(gm), {}
    for who in ("GM", "Lan Yue"):
        told[who] = ""
        for whose in ("Lan Yue", "Gu Wen"):
            sent = {
                "f.artists": ["Lan Yue", "Gu Wen"],
                "show": "0",
                "edit": "",
                "p.about.whose": whose,
                "p.clauses.0.kind": "use",
                "p.clauses.0.if.0.0.kind": "the foe has picked",
            }
            reply = table[who].post("pick/unending.duel/tactic", sent)
            assert reply.status_code < 500
            told[who] += reply.text
    assert ("Sting" in told["GM"], "Sting" in told["Lan Yue"]) == (True, False)


def test_orders_are_read_back_mended_and_picked(quest, serve, visit):
    page = visit(serve(quest)["GM"] + "act/unending.duel?f.artists=Mei&f.artists=Ruan", **PHONE)
    page.get_by_text("More options").click()
    box, under = page.locator("[name='f.tactic']"), page.locator("[data-key=tactic] + .picker")
    box.fill("yield at 2 boxes zonk")
    expect(under.locator("mark")).to_have_text("zonk")
    under.get_by_role("button", name="Use Mei: yield").click()
    expect(box).to_have_value("yield at 2 boxes")
    under.get_by_role("button", name="Pick from lists").click()
    expect(under.get_by_label("Number", exact=True)).to_have_value("2")
    under.get_by_role("button", name="+ One more").click()
    under.get_by_label("Does").nth(1).select_option("never use")
    under.get_by_label("Which").select_option("Crane's Beak")
    under.get_by_role("button", name="+ Only if").click()
    under.get_by_label("Condition", exact=True).nth(1).select_option("we have the tempo")
    expect(under.locator(".rule")).to_contain_text("never use Crane's Beak if we have the tempo")
    assert faults(page) == []
    page.get_by_role("button", name="Duel", exact=True).click()
    expect(page.locator("#toast")).to_contain_text("Mei")
    assert "never use Crane's Beak if we have the tempo" in quest.text("log")


def test_no_tap_offers_orders_that_have_lost_a_condition(start):
    with Campaign.open(start("unending").path) as campaign:
        seat = campaign.seat()
        book = seat.phrasebooks.argument(seat.action("unending.duel"), "tactic", FIGHTS[0])
        lossy = book.read("yield if grandmother faints")
        assert lossy.fault
        assert not lossy.offers
        assert len(book.read("yield at 2 boxes zonk").offers) == 1
