"""The odds on the readers' site: what its file holds, and what is worked out from it."""

import re
from urllib.parse import urlencode

import pytest

from dantian.errors import Forbidden, Refused
from dantian.games import BUILT_IN
from dantian.seat import Campaign, Play
from dantian.web.in_browser import Table
from tests.app.test_host import FORM, reply_to

SHEETS = """
game = "unending"
{first}
[[artists]]
name = "Mei"
player = true
notes = "{note}"
skills.Survival = {{ level = 2, attribute = "wits" }}

[[artists]]
name = "{name}"
alias = "The Stranger"
attributes.strength = {strength}
"""
LURKER = '[[artists]]\nname = "Lurker"\nhidden = true'


def known(gm):
    with Campaign.open(gm.path) as campaign:
        return campaign.reader().posting.known()


def test_campaigns_that_differ_in_secrets_give_the_same_bytes(start):
    one = start(SHEETS.format(first="", note="a spy", name="Ruan", strength=2))
    two = start(SHEETS.format(first=LURKER, note="a ghost", name="Pei", strength=5))
    two("roll 1d6 --secret")
    for gm in (one, two):
        gm("roll 1d6 --dice 3")
        gm.text("post")
    two("set Mei attributes.strength=4")
    assert known(one) == known(two)
    assert "The Stranger" in known(one)


def test_what_readers_do_not_know_is_refused_and_not_taken_at_its_default(start, tmp_path):
    gm = start(SHEETS.format(first="", note="", name="Ruan", strength=5))
    with Campaign.as_readers_know_it(tmp_path / "known", known(gm)) as site:
        studies = site.reader().studies
        assert studies.odds(Play("unending.check", {"artist": "Mei", "skill": "Survival"})).spreads
        with pytest.raises(Forbidden, match="only the GM knows"):
            studies.odds(Play("unending.duel", {"artists": ["Mei", "The Stranger"]}))


# Flamepunk's first blazers stand apart, so readers know of neither.
@pytest.mark.parametrize("game", ["unending", "seln", "qi", "elemental"])
def test_the_site_offers_what_the_readers_link_does_at_the_same_odds(start, tmp_path, game):
    gm = start(game)
    with (
        Campaign.open(gm.path) as real,
        Campaign.as_readers_know_it(tmp_path / "site", known(gm)) as site,
    ):
        names = [[sheet.name for sheet in each.reader().roster()] for each in (real, site)]
        assert names[0] == names[1]
        player, compared = real.links()[1].name, 0
        for offer in real.reader().offers(by=player).offers:
            play = Play(offer.action, {k: named(real, v) for k, v in offer.args.items()})
            found = [odds_or_refusal(each.reader(), play) for each in (real, site)]
            assert found[0] == found[1], play
            if (compared := compared + isinstance(found[0], dict)) == 4:
                break
        assert compared


def named(campaign, value):
    if isinstance(value, list | tuple):
        return [named(campaign, each) for each in value]
    return campaign.seat().label(value) if str(value).startswith("id:") else value


def odds_or_refusal(seat, play):
    try:
        return seat.studies.odds(play).spreads
    except Refused as error:
        return str(error)


@pytest.mark.parametrize("game", BUILT_IN)
def test_readers_can_open_each_page_and_play_nothing(start, game):
    table = Table("https://example.org/table", lambda name: None, known(start(game)))
    home = table.start_page()

    def get(path):
        reply = reply_to(table.exchange("GET", home + path, [], b""))
        assert reply["status"] == 200, (path, reply["body"])
        return reply["body"].decode()

    for path in ("", "plans", "dice", "rules", "menu", "search"):
        get(path)
    for path in re.findall(r"sheet\?id=[^\"]+", get("sheets")):
        get(path)
    body = urlencode({"expression": "1d6"}).encode()
    assert reply_to(table.exchange("POST", f"{home}dice", FORM, body))["status"] == 403
