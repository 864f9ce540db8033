"""The generated forms can say everything that the command line can."""

import json

import pytest
from dantian.campaign.campaign import Campaign, Request
from msgspec import structs

from dantian.engine.schema.plain import differences
from dantian.games import load_game
from tests.tours import TOURS
from tests.web.pages import Page


@pytest.mark.parametrize("tour", TOURS, ids=str)
def test_forms_give_back_what_they_were_filled_with(start, seats, tour):
    gm, game = start(tour.sheets()), load_game(tour.game)
    web, tried = seats(gm)["GM"], set()
    with Campaign.open(gm.path) as campaign:
        for call in tour.calls():
            unseeded = (call.dice, call.totals, call.seed) == (None, None, None)
            call = structs.replace(call, line=0, seed=1 if unseeded else call.seed)
            entry = campaign.act(Request([call])).entry
            if (
                entry.id
                and call.action in game.actions
                and (kind := (call.action, *sorted(call.args))) not in tried
            ):
                tried.add(kind)
                after = campaign.store.records()
                campaign.undo()
                ((_, values),) = Page(web.get(f"act/{call.action}", like=entry.id).text).forms
                values |= {key: getattr(call, key) or "" for key in ("dice", "totals", "note")}
                values |= {
                    "seed": "" if call.seed is None else call.seed,
                    "choose": "\n".join(call.choose),
                }
                sent = web.post(f"act/{call.action}", values)
                assert sent.status_code == 204, (call, sent.text)
                again = campaign.history.entry(campaign.history.head)
                assert again.reports[0].result == entry.reports[0].result, call
                assert entry.waits or campaign.store.records() == after, call
        _editors_change_nothing(campaign, web)


def _editors_change_nothing(campaign, web):
    for section, name in campaign.world().every_key():
        if section != "waiting":
            ((form, values),) = Page(web.get("edit", section=section, name=name).text).forms
            saved = web.post(form["action"].split("/", 3)[3], values)
            assert saved.status_code == 204, (name, saved.text)
            for fact in campaign.history.facts(campaign.history.head):
                assert [*differences(json.loads(fact.before), json.loads(fact.after), name)] == []
