"""Two campaigns that differ only in a secret must look the same to a player, in every output."""

import re

import pytest

from dantian.seat import Campaign
from tests.games.seln.sheets import PARTY

_VARYING = re.compile(r'"at": ?"[^"]*"')
_TYPED = re.compile(r" --totals \S+")


def seen(gm, lines, sheets):
    """All that Ada is shown: each line tried out, weighed and played, then the table at rest."""
    asked = []
    for line in lines:
        if line.startswith("seln"):
            asked += [f"{line} --what-if", _TYPED.sub("", line) + " --odds"]
        asked.append(f"{line} --json")
    asked += ["show", "show --json", "seln status", "export", "log", "log --json"]
    asked += [f"show '{name}'{form}" for name in sheets for form in ("", " --json")]
    runs = [gm.run(line, "--as", "Ada") for line in asked]
    runs += [gm.run(line, "--format", "bbcode") for line in ("log", "show")]
    return [(ran.status, _VARYING.sub("", ran.out), ran.err) for ran in runs]


@pytest.fixture
def alike(start):
    def check(sheets, lines, names):
        """`sheets` and `lines` are each a pair, one for either campaign."""
        first, second = map(start, sheets)
        one, other = seen(first, lines[0], names), seen(second, lines[1], names)
        assert one == other
        assert all(status != 1 for status, _, _ in one)
        assert [first.text(c) for c in ("export", "log")] != [
            second.text(c) for c in ("export", "log")
        ]
        return "".join(out for _, out, _ in one)

    return check


def changed(old, new):
    assert old in PARTY
    return PARTY, PARTY.replace(old, new)


def test_a_fouling(alike):
    lines = [
        "seln draw Ada Seam",
        "seln identify-ley Ada Seam --totals 17",
        "seln draw Ada Seam --what-if",
        "seln surge Ada Seam --what-if",
        "seln follow Ada Seam",
        "seln draw Ada Seam --element air",
    ]
    shown = alike(changed("fouled = { stealth = 17 }", ""), (lines, lines), ["Seam", "Ada"])
    assert "strongest at Ridge" in shown


def test_a_known_foulings_stealth(alike):
    lines = ["seln identify-ley Ada Seam --totals 19", "seln draw Ada Seam"]
    assert "is fouled" in alike(changed("stealth = 17", "stealth = 3"), (lines, lines), ["Seam"])


def test_a_reserve_and_a_lines_difficulty(alike):
    lines = [
        "seln identify-ley Ada Vein --totals 16",
        "seln draw Ada Vein",
        "seln draw Ada Vein",
        "seln surge Ada Vein --totals 3",
    ]
    sheets = changed("difficulty = 15\nreserve = 10", "difficulty = 13\nreserve = 4")
    assert "fire charge 1 -> 2" in alike(sheets, (lines, lines), ["Vein"])


def test_a_hidden_trap(alike):
    trap = '[[traps]]\nname = "Spikes"\nzone = "{}"\nstealth = 9\ndefense = 9\n{}\n'
    traps = trap.format("Cave", "") + trap.replace("Spikes", "Net").format(
        "Glade", 'effect = { condition = "at night" }'
    )
    lines = [
        "seln move Ada Cave --what-if --totals 4",
        "seln disarm Ada Spikes",
        "seln move Ada Glade",
        "seln move Foe Cave --outcome flourish",
        "seln next turn",
    ]
    assert "Glade" in alike((PARTY, PARTY + traps), (lines, lines), ["Spikes", "Spike", "Foe"])


def test_a_foe_setting_a_trap(alike):
    def lines(zone, total):
        return [f"seln deploy Foe Pit --zone {zone} --totals {total},{total}", "seln move Foe Cave"]

    shown = alike((PARTY, PARTY), (lines("Cave", 9), lines("Dell", 30)), ["Pit", "Foe"])
    assert "Pit" not in shown


def test_the_numbers_of_a_trap_that_was_spotted(alike):
    trap = '[[traps]]\nname = "Spikes"\nzone = "Cave"\nstealth = {0}\ndefense = {0}\n'
    lines = ["seln move Ada Cave --totals 30", "seln disarm Ada Spikes --totals 19"]
    sheets = PARTY + trap.format(20), PARTY + trap.format(22)
    assert "cannot be safely" in alike(sheets, (lines, lines), ["Spikes"])


def test_unidentified_cores(alike):
    lines = ["seln identify-cores Ada Jian --totals 19", "seln identify-cores Bo Jian"]
    sheets = changed('"Keen", "Swift", "Bright"', '"Dull"')
    assert "Nothing can be made out" in alike(sheets, (lines, lines), ["Jian"])


def test_the_cores_that_a_success_leaves_unread(alike):
    lines = ["seln identify-cores Ada Jian --totals 20"]
    assert "Keen" in alike(changed('"Swift", "Bright"', '"Dull", "Grim"'), (lines, lines), ["Jian"])


def test_a_false_reading_looks_like_a_true_one(alike):
    line = "seln identify-cores Ada Jian --false-reading Cursed --totals"
    lines = [f"{line} 4", "seln next day"], [f"{line} 21", "seln next day"]
    assert "3 Cores: Cursed and 2 unread" in alike(changed('"Keen"', '"Cursed"'), lines, ["Jian"])


@pytest.mark.parametrize(
    "line",
    [
        "seln challenge Ada --hide-difficulty --totals 14 --difficulty",
        "seln challenge Ada --rule open_difficulties=false --totals 14 --difficulty",
        "seln jury-rig Ada air --hide-difficulty --totals 15 --difficulty",
        "seln analyze Ada Wall --hide-difficulty --totals 14 --defense",
    ],
)
def test_a_hidden_difficulty(alike, line):
    assert "Success" in alike((PARTY, PARTY), ([f"{line} 11"], [f"{line} 13"]), ["Ada"])


def test_a_foes_standard_value(alike):
    lines = ["seln challenge Ada --against Foe --totals 22", "seln gauge Ada Foe --totals 22"]
    sheets = changed('"4d10" }\nzone = "Road"', '"4d10+1" }\nzone = "Road"')
    assert "Foe has Club" in alike(sheets, (lines, lines), ["Foe", "Club"])


def test_players_still_get_the_odds_of_what_is_open(gm):
    odds = gm.odds("seln deconstruct Ada Sabre --as Ada")
    # Of the 10,000 rolls of 4d10, 15 come to 6 or less.
    assert odds["outcome"]["distribution"]["disaster"] == pytest.approx(15 / 10_000)


def test_readings_can_be_rolled_in_the_open(gm):
    line = "seln identify-cores Ada Jian --totals 4 --rule open_readings=true --as Ada"
    assert gm.result(line)["outcome"] == "disaster"


def test_a_foes_own_business_with_gear_that_no_player_knows(gm):
    gm("set Club mundane=true damage=damaged")
    gm("seln repair Foe Club")
    gm("seln harvest Foe AirFire")
    gm("seln deconstruct Foe Pit --totals 20 --reagent Rope")
    told = gm.text("log --as Ada")
    assert [word for word in ("Club", "Pit", "Rope", "AirFire") if word in told] == []


def test_a_foes_bane(gm):
    gm("set Foe bane=air")
    assert "Bane" not in gm.text("seln jury-rig Foe air --difficulty 9 --as Ada")


def test_a_hidden_line_is_nameless_until_it_is_identified(gm):
    gm("set Vein hidden=true")
    assert "Vein" not in gm.text("seln identify-ley Ada Vein --totals 14 --as Ada")
    assert "Vein" in gm.text("seln identify-ley Ada Vein --totals 15 --as Ada")


def test_a_false_reading_borrows_nothing_from_unread_items(alike):
    lines = ["seln identify-cores Ada Jian --totals 4"]
    sheets = changed('name = "Ring"', 'name = "Ring"\ncores = ["Gleaming"]')
    assert "3 Cores" in alike(sheets, (lines, lines), ["Jian", "Ring"])


def test_a_hidden_trap_does_not_show_even_to_those_who_set_it(gm):
    gm("seln deploy Ada Snare --zone Cave --totals 20,20")
    gm("set 'Snare at Cave' hidden=true")
    assert "Snare" not in gm.text("seln move Bo Cave --as Bo")
    assert "Snare at" not in gm.text("show --as Ada") + gm.text("export --as Ada")


def test_a_hidden_item_does_not_show_on_its_holders_sheet(gm):
    gm("seln sync Ada Ring air")
    gm("set Ring hidden=true")
    gm("seln challenge Ada --difficulty 9")
    asked = ("show Ada", "show Ada --json", "export", "log", "offers")
    assert [line for line in asked if "Ring" in gm.text(line, "--as", "Ada")] == []


def test_a_later_player_hears_what_the_party_learned_and_a_rival_does_not(gm):
    gm("seln identify-ley Ada Vein --totals 15")
    gm("add character Newt player=true")
    assert "strongest at Ridge" in gm.text("log --as Newt")
    gm("set Newt side=rivals")
    gm("seln identify-cores Ada Jian --totals 20")
    assert "Keen" not in gm.text("log --as Newt")


def test_what_was_gauged_follows_a_rename_and_a_hiding(gm):
    gm("seln gauge Ada Foe --totals 20")
    gm("set Club name=Maul")
    assert gm.show("Foe", "--as", "Ada")["known_to_party"] == ["Maul"]
    gm("set Maul hidden=true")
    assert "Maul" not in gm.text("show Foe --as Ada")


@pytest.mark.parametrize("secret", ["Vault", "Club"])
def test_a_player_who_types_a_secrets_name_gets_a_new_object(gm, player, secret):
    gm("add object Vault defense=3 hidden=true")
    told = player("Ada", "destroy", object_=secret)
    assert (told["title"], "Other" in str(told)) == (f"Ada sets about {secret}", False)
    gm("answer 3 --totals 20")
    assert (gm.show("Vault")["destroyed"], "Club" in gm.show("Foe")["items"]) == (False, True)


def test_a_new_player_hears_the_past_of_their_own_side_alone(start):
    gm = start("seln")
    gm("seln deploy Oren Bramble --zone Weir --totals 9,9")
    gm("seln soccer start Kingfishers Millstones")
    gm("seln soccer order Ilse 'move foe field'")
    for name in ("Grist", "Pip"):
        gm(f"set {name} player=true")
    rival, ally = (gm.text("log --as", n) + gm.text("show Ilse --as", n) for n in ("Grist", "Pip"))
    for secret in ("Weir", "move Millstones field"):
        assert (secret in rival, secret in ally) == (False, True)
    assert "Orders in" in gm.text("show --as Pip")
    assert not re.search("Orders in.*Ilse", gm.text("show --as Grist"))


def test_spotting_a_hidden_trap_reveals_it(start):
    gm = start("seln")
    gm("set Tripwire hidden=true")
    gm("seln move Ilse Ford --outcome flourish")
    with Campaign.open(gm.path) as campaign:
        assert "seln.disarm" in [each.action for each in campaign.seat("Ilse").offers().offers]
