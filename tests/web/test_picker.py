"""Effects, orders and goals are read back as they are typed, and can be picked from lists."""

import random

import pytest
from playwright.sync_api import expect

from dantian.errors import Invalid
from dantian.reading.picking import Clause, Pick, Picks
from dantian.seat import Campaign
from tests.web.looks import PHONE, faults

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
            options = [*blank.options] or ["spirit"]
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


def check_picks_are_read(book, trials=300):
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
    expect(under.get_by_label("Number")).to_have_value("2")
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
