"""Offers are found by running the rules, so they are legal, and only what a seat may know."""

import pytest

from dantian.errors import Refused
from dantian.games import BUILT_IN, load_game
from dantian.seat import Campaign, Play
from tests.sheets import QUEST, VAULT

CAVE = '\n[[wonders]]\nname = "Cave"\naspects = ["water"]\nrating = 9\nhidden = true\n'


def words(view, action, field):
    return {offer.words.get(field) for offer in view.offers if offer.action == action}


def labels(values):
    return [value.label for value in values]


@pytest.mark.parametrize("game", BUILT_IN)
def test_the_gm_can_play_whatever_is_offered(game):
    with Campaign.create(None, load_game(game).starter()) as campaign:
        gm = campaign.seat()
        lead = next(sheet for sheet in gm.roster() if sheet.player)
        offers = {offer.action: offer for offer in gm.offers(by=lead.id).offers}
        assert len(offers) > 3
        for offer in offers.values():
            try:
                gm.request(Play(offer.action, offer.args, seed=1), what_if=True)
            except Refused as error:
                pytest.fail(f"{offer.label}: {error}")


def test_a_player_is_offered_their_own_moves_and_no_hidden_sheet():
    with Campaign.create(None, QUEST + CAVE) as campaign:
        mine, gms = campaign.seat("Mei").offers(), campaign.seat().offers(by="Mei")
        assert words(mine, "unending.check", "skill") == {"Cycling", "Stealth"}
        assert words(mine, "unending.cycle", "at") == {"Spring"}
        assert words(gms, "unending.cycle", "at") == {"Spring", "Cave"}
        assert {offer.words["artist"] for offer in mine.offers} == {"Mei"}
        assert words(campaign.seat("Mei").offers(by="Ruan"), "unending.cycle", "at") == set()
        assert "Cave" not in [sheet.name for sheet in campaign.seat("Mei").roster()]


def test_offers_follow_the_state_of_play():
    with Campaign.create(None, QUEST) as campaign:
        gm = campaign.seat()
        assert words(gm.offers(by="Mei"), "unending.attack", "artist") == set()
        gm.request(Play("unending.fight", {"artists": ["Mei", "Ruan"]}))
        assert words(gm.offers(by="Mei"), "unending.attack", "artist") == {"Mei"}


def test_what_one_character_can_do_to_another():
    with Campaign.create(None, VAULT) as campaign:
        gm = campaign.seat()
        ids = {sheet.name: sheet.id for sheet in gm.roster()}
        attacks = [o for o in gm.offers("Brand", by="Ash").offers if o.action == "flamepunk.attack"]
        assert {(o.args["attacker"], o.args["target"]) for o in attacks} == {
            (ids["Ash"], ids["Brand"])
        }
        assert {offer.args["spend"] for offer in attacks} == {1, 2, 3, 4, 5, 6}
        assert words(gm.offers("Ash", by="Brand"), "flamepunk.attack", "target") == set()


def test_the_gm_is_offered_the_moves_of_a_foe_whose_turn_it_is():
    with Campaign.create(None, VAULT.replace("player = true\nfocus = 6", "focus = 6")) as campaign:
        assert words(campaign.seat().offers(), "flamepunk.attack", "attacker") == {"Ash"}


def test_a_reader_is_shown_a_characters_moves_and_offered_none():
    with Campaign.create(None, QUEST + CAVE) as campaign:
        assert campaign.reader().offers().offers == []
        assert words(campaign.reader().offers(by="Mei"), "unending.cycle", "at") == {"Spring"}


def test_the_values_of_a_field_depend_on_those_before_it():
    with Campaign.create(None, VAULT) as campaign:
        gm, attack = campaign.seat(), "flamepunk.attack"
        assert labels(gm.legal_values(attack, {}, "attacker")) == ["Ash"]
        assert labels(gm.legal_values(attack, {}, "attacker", now=False)) == ["Ash", "Brand"]
        assert labels(gm.legal_values(attack, {"attacker": "Ash"}, "target")) == ["Brand"]
        assert gm.legal_values("note", {}, "text") is None


def test_in_a_crowd_every_first_choice_is_still_offered():
    with Campaign.create(None, load_game("qi").starter()) as campaign:
        lan = campaign.seat("Lan Yue")
        few = words(lan.offers(), "qi.attack", "rating")
        campaign.seat().request(Play("copies", {"sheet": "Warden Shi", "count": 70}))
        assert len(few) > 1
        assert words(crowded := lan.offers(), "qi.attack", "rating") == few
        assert "qi.attack" in crowded.more
