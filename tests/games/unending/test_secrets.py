"""What players see, and what they may do."""

import pytest

from dantian.commands.script import read_play
from dantian.errors import Forbidden
from dantian.seat import Campaign
from tests.kit import ROOT, dantian


def as_player(gm, line):
    with Campaign.open(gm.path) as campaign:
        return campaign.seat("Zi Chen").request(read_play(line, campaign.game))


def test_a_clash_shows_picks_and_dice_but_not_the_foes_sheet(gm):
    gm("set Teng", 'overrides.damage_threshold={ value = 17, why = "tough" }')
    gm("unending fight Zi Teng")
    told = gm.text("unending clash Humming Viper --totals 9,2 --as Zi")
    assert "Viper's Thrashing Dance" in told
    assert "Anam 20 -> 15" in told
    assert "24" not in told
    assert "17" not in told + gm.text("show --as Zi")


def test_chances_need_both_sheets(gm):
    gm("unending fight Zi Teng")
    assert "Wins at best play" in gm.text("show")
    assert "Wins at best play" not in gm.text("show --as Zi")
    assert "only the GM knows" in gm.refused("unending advise --as Zi")
    assert "only the GM knows" in gm.refused("unending duel --odds --as Zi")
    gm("set Teng revealed=true")
    assert "Wins at best play" in gm.text("unending status --as Zi")


def test_a_rivals_week_is_the_gms_own(gm):
    gm("set Teng stress.physical=1")
    gm("unending cycle Teng --at House --totals 1")
    gm("unending week")
    assert "Teng" not in gm.text("log --as Zi")


def test_a_hidden_fighter_stays_hidden_until_a_player_meets_them(gm):
    gm("set Tortoise hidden=true")
    gm("unending fight Teng Tortoise")
    gm("unending clash Viper bare --totals 1,30")
    assert "Tortoise" not in gm.text("log --as Zi") + gm.text("show --as Zi")
    assert "Tortoise comes into view" in gm.text("unending join Zi --with Teng --as Zi")


def test_a_player_fights_for_their_own_character_and_the_foe_is_asked(gm):
    gm("unending fight Zi Teng")
    as_player(gm, "unending attack Zi Humming")
    assert "Viper" not in gm.text("show --as Zi").partition("choice")[2]
    assert gm.result("answer Viper --totals 7,7")["successes"] == [7, 11]


@pytest.mark.parametrize(
    "line",
    [
        "unending attack Kong",
        "unending clash Humming Viper",
        "unending check Zi Survival --modifier luck=+9",
        "unending design Zi Ring --effect '+9 dice'",
        "unending ascend Zi --outcome success",
        "unending week",
        "unending npc Thug 9d10s7",
    ],
)
def test_a_player_sets_no_bonus_outcome_or_clock(gm, line):
    with pytest.raises(Forbidden):
        as_player(gm, line)


def test_a_player_invokes_their_own_trait(gm):
    gm("unending trait gain Zi Ember 'reroll 1s once per week'")
    as_player(gm, "unending check Zi Survival --trait Ember")
    assert "used up" in gm.refused("unending check Zi Survival --trait Ember")


def test_an_opposed_check_and_a_new_foe_keep_the_foes_sheet(gm):
    gm("unending npc Thug 9d10s7 --threshold 31")
    gm("unending trait gain Thug Sly '+2 dice on Survival'")
    gm("unending check Zi Survival --against Thug --totals 1,2")
    told = gm.text("log --as Zi")
    assert ("Thug wins" in told, "Sly" in told, "31" in told) == (True, False, False)


def test_a_player_is_offered_only_those_known_to_be_teachers(gm):
    def offered():
        with Campaign.open(gm.path) as campaign:
            offers = campaign.seat("Zi Chen").offers().offers
        return {offer.words["at"] for offer in offers if offer.action == "unending.cycle"}

    gm("set Teng teacher=true attuned=fire")
    wonders = {"House of the Ape", "Footstep", "Grove", "Forge"}
    assert offered() == wonders
    gm("set Teng revealed=true")
    assert offered() == {*wonders, "Teng Huan"}


def test_a_relationship_with_a_hidden_artist_is_not_told(gm):
    gm("set Teng hidden=true")
    gm("unending relationship Zi Teng 1")
    assert "Teng" not in gm.text("log --as Zi") + gm.text("show Zi --as Zi")


@pytest.mark.parametrize("seed", range(5))
def test_the_example_week_runs_to_its_end(seed):
    folder = ROOT / "examples" / "unending"
    ran = dantian("-c", folder / "sheets.toml", "run", folder / "week.txt", "--seed", seed)
    assert (ran.status, "Week 32 begins" in ran.out) == (0, True), ran.err
