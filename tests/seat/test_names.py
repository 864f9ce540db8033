"""A name is only a label, and what is hidden or taken back is not told."""

import pytest

from dantian.errors import Forbidden, Refused, Stale
from dantian.seat import Campaign, Play, Undo
from tests.sheets import CYCLE


@pytest.fixture
def campaign(quest):
    with Campaign.open(quest.path) as opened:
        yield opened


def token_of(campaign, name):
    return next(link.token for link in campaign.links() if link.name == name)


def test_a_link_survives_its_own_characters_rename(quest, campaign):
    token = token_of(campaign, "Mei")
    quest("set Mei name Plum")
    quest("add artist Mei player=true")
    assert campaign.seat_with(token).name == "Plum"


@pytest.mark.parametrize("end", ["remove Mei", "set Mei player=false"])
def test_a_dead_link_stays_dead(quest, campaign, end):
    token = token_of(campaign, "Mei")
    quest(end)
    assert campaign.seat_with(token) is None
    quest("undo")
    assert campaign.seat_with(token) is None


def test_an_id_never_reaches_another_sheet(quest, campaign):
    quest("add artist Guard")
    quest("add artist 'Guard captain'")
    gm = campaign.seat()
    id = gm.sheet("Guard").id
    form = gm.edit(id, gm.stated(id), gm.stated(id) | {"money": 5})
    quest("remove Guard")
    quest("add artist Guard")
    with pytest.raises(Refused, match="no longer here"):
        gm.request(form)


def test_an_amendment_means_the_sheet_that_was_meant(quest):
    quest(f"{CYCLE} --totals 2")
    quest("set Mei name Plum")
    quest("add artist Mei")
    quest("amend 1 Plum --totals 5")
    assert (quest.show("Plum")["anam"], quest.show("Mei")["anam"]) == (15, 0)


def test_a_form_saves_only_what_it_changed(quest, campaign):
    quest(f"{CYCLE} --totals 2")
    values = campaign.seat().stated("Mei") | {"money": 7}
    campaign.seat().request(Play("write", {"section": "artists", "values": values, "was": "Mei"}))
    quest("amend 1 --totals 5")
    assert (quest.show("Mei")["anam"], quest.show("Mei")["money"]) == (15, 7)


def test_a_relationship_named_true_comes_back_from_export(quest, start):
    quest("set Mei relationships.True=2 relationships.FALSE=1")
    assert start(quest.text("export")).show("Mei")["relationships"] == {"True": 2, "FALSE": 1}


def everything(quest):
    looks = ("log --all", "show", "show Mei", "export", "post --draft", "log --format csv")
    return "".join(quest.text(f"{look} --as Mei") for look in looks) + quest.text(
        "post --draft --json"
    )


def test_a_hidden_sheet_is_named_nowhere(quest):
    quest("set Mei relationships.Ruan=1")
    quest("note Ruan bows.")
    quest("unending duel Mei Ruan --first greedy --second greedy --seed 1")
    quest("set Ruan hidden=true")
    quest("set Crane hidden=true")
    assert ("Ruan" in everything(quest), "Crane" in everything(quest)) == (False, False)


def test_an_alias_holds_until_it_is_removed(quest, campaign):
    quest("note Ruan bows.")
    quest("set Ruan", "alias=A masked man")
    quest("set Mei relationships.Ruan=1")
    quest("unending duel Mei Ruan --first greedy --second greedy --seed 1")
    assert ("Ruan" in everything(quest), "A masked man bows" in everything(quest)) == (False, True)
    assert "Ruan" not in quest.refused("show Ruen --as Mei")
    assert campaign.seat("Mei").sheet("A masked").id == campaign.seat().sheet("Ruan").id
    quest("remove Ruan alias")
    assert "Ruan bows" in everything(quest)


def test_two_sheets_cannot_share_what_players_call_them(quest):
    assert "Give each its own" in quest.refused("set Ruan alias=Mei")


def test_a_player_cannot_find_a_hidden_name_by_typing_it(quest, campaign):
    quest("set Ruan hidden=true")
    said = campaign.seat("Mei").request(Play("note", {"text": ["Is Ruan here?"]}))
    assert said.lines == ["Is Ruan here?"]


def test_what_was_undone_owns_up_to_its_dice_alone(quest):
    face = quest("roll '1d1000000 # Does Sang confess' --note Spoiler")["result"]["total"]
    quest("undo")
    told = everything(quest)
    assert (str(face) in told, "Sang" in told, "Spoiler" in told) == (True, False, False)


def test_a_number_from_a_sheet_is_only_for_those_who_know_it(quest, campaign):
    assert quest.result("roll 1d20+@{Mei.skills.Stealth} --dice 10")["total"] == 13
    assert quest("roll 1d20+@{Ruan.anam}")["secret"]
    with pytest.raises(Refused, match="no value that you can read"):
        campaign.seat("Mei").request(Play("roll", {"expression": ["1d20+@{Ruan.anam}"]}))


def test_a_ticket_repeats_only_its_own_request(campaign):
    seat, roll = campaign.seat("Mei"), Play("roll", {"expression": ["1d1000000"]})
    first = seat.request(roll, ticket="form")
    assert seat.request(roll, ticket="form").result == first.result
    assert seat.request(Play("note", {"text": ["Hello"]}), ticket="form").entry == first.entry + 1


def test_only_what_a_player_saw_change_makes_their_page_stale(quest, campaign):
    seat, cycle = campaign.seat("Mei"), Play("unending.cycle", {"artist": "Mei", "at": "Spring"})
    seen = seat.revision
    quest("set Mei notes=Marked")
    quest("roll 1d6")
    seat.request(cycle, seen=seen)
    quest("set Mei money+=1")
    with pytest.raises(Stale):
        seat.request(cycle, seen=seen)


@pytest.mark.parametrize("request_", [Play("note", {"text": ["Hi"]}), Undo()])
def test_a_reader_cannot_act(campaign, request_):
    with pytest.raises(Forbidden):
        campaign.reader().request(request_)


@pytest.mark.parametrize(
    "line",
    [
        f"{CYCLE} --into Crane --into Crane",
        "roll 1d6 --note a --note b",
        "plan --do 'unending week' --cap 1 --cap 2",
        "set Mei money=1 money=2",
    ],
)
def test_what_is_given_twice_is_refused(quest, line):
    assert "twice" in quest.refused(line)


def test_nor_by_typing_it_beside_a_sheet_that_names_it(quest, campaign):
    quest("set Mei relationships.Ruan=1")
    quest("set Ruan hidden=true")
    seat, said = campaign.seat("Mei"), "Ruan or Bo"
    assert (
        said in seat.request(Play("roll", {"expression": [f"1d6+@{{Mei.money}} # {said}"]})).title
    )
    check = Play("unending.check", {"artist": "Mei", "skill": "Stealth"}, note=said)
    assert seat.request(check).note == said


def test_a_true_name_that_was_written_while_hidden_goes_by_its_alias(quest):
    quest("set Ruan alias=Stranger hidden=true")
    quest("note Ruan watches.")
    quest("set Ruan hidden=false")
    assert "Ruan" not in everything(quest)


def test_a_seat_ends_when_its_character_is_no_longer_a_players(quest, campaign):
    seat = campaign.seat("Mei")
    quest("set Mei player=false")
    with pytest.raises(Forbidden):
        seat.request(Play("note", {"text": ["Still here"]}))


def test_a_players_last_entry_is_the_last_that_they_know_of(quest, campaign):
    campaign.seat("Mei").request(Play("roll", {"expression": ["1d6"]}))
    quest("roll 1d8 --secret")
    assert campaign.seat("Mei").asked_for()[1].args == {"expression": ["1d6"]}


def test_an_alias_covers_descriptions_and_the_gm_hears_of_things_named_after_it(quest):
    quest("add wonder", "Ruan's Well", "aspects=water", "rating=3")
    quest("set Mei", "about.rival=Ruan, of course")
    assert "Ruan's Well" in quest.text("set Ruan alias=Stranger")
    assert quest.show("Mei", "--as", "Mei")["about"]["rival"] == "Stranger, of course"
    quest("unending cycle Mei --at", "Ruan's Well", "--totals", "1")
    assert "Ruan's Well" in quest.refused("post")


def test_no_one_can_be_added_under_anothers_alias(quest):
    quest("set Ruan alias=Stranger")
    assert "already know" in quest.refused("unending npc Stranger 5d10s7")


def test_an_alias_leaves_a_longer_name_alone(quest):
    quest("set Ruan alias=Stranger")
    quest("add artist", "Ruan Junior")
    assert quest.show("Ruan Junior", "--as", "Mei")["name"] == "Ruan Junior"
