"""Clashes, group fights, and fights that are played out."""

import pytest

from dantian.chance.sample import Sample
from dantian.games.unending.sheets.artist import Artist
from dantian.games.unending.sheets.fight import Fight
from dantian.sheets.document import world_from
from tests.kit import played

SPEAR_CLOAK = "unending clash Humming Sandal"


@pytest.fixture
def duel(gm):
    gm("set Zi anam=35")
    gm("unending fight Zi Teng")
    return gm


@pytest.fixture
def tortoise(gm):
    gm("unending fight Zi Tortoise")
    return gm


@pytest.fixture
def pack(gm):
    gm("unending copies Tortoise 2")
    gm("unending fight Zi Kong --against 'Tortoise 1' --against 'Tortoise 2' --against Teng")
    return gm


def test_the_quests_duel(gm):
    assert gm.result("unending fight Teng Zi") == {"tempo": "Zi Chen"}
    first = gm("unending clash Sandal Humming --totals 3,8")
    assert [roll["notation"] for roll in first["rolls"]] == ["10d10s7", "15d10s8"]
    assert (first["result"]["tallies"], first["result"]["tempo"]) == ([0, 5], "Zi Chen")
    second = gm.result("unending clash Viper Humming --totals 7,7")
    assert [second[key] for key in ("successes", "tallies", "tempo")] == [
        [11, 7],
        [4, 5],
        "Teng Huan",
    ]
    third = gm.result("unending clash Viper Humming --totals 8,0")
    assert [third[key] for key in ("stress", "injury", "tallies")] == ["physical", False, [0, 5]]
    assert "Teng Huan wins" in gm.text("unending stop --winner Teng")
    assert (gm.show("Zi")["anam"], gm.show("Zi")["stress"]["physical"]["filled"]) == (5, 1)
    assert "No fight" in gm.refused(SPEAR_CLOAK)


@pytest.mark.parametrize(
    ("ours", "theirs", "successes", "track"),
    [
        ("archer", "defender", [17, 1], "physical"),
        ("defender", "warrior", [17, 1], "physical"),
        ("warrior", "archer", [17, 1], "physical"),
        ("monk", "scholar", [17, 1], "mental"),
        ("scholar", "sage", [17, 1], "mental"),
        ("sage", "monk", [17, 1], "mental"),
        ("defender", "archer", [11, 2], None),
        ("archer", "monk", [11, 1], None),
        ("traveller", "traveller", [11, 1], None),
    ],
)
def test_types(duel, ours, theirs, successes, track):
    duel(f"set Humming type={ours}")
    duel(f"set Sandal type={theirs}")
    result = duel.result(f"{SPEAR_CLOAK} --totals 11,1")
    assert (result["successes"], result["stress"]) == (successes, track)


def test_a_technique_can_name_its_track(duel):
    duel("set Humming track=social")
    assert duel.result(f"{SPEAR_CLOAK} --totals 16,0")["stress"] == "social"


@pytest.mark.parametrize(
    ("line", "rule", "key", "value"),
    [
        ("Humming Sandal --totals 4,4", "tie_passes_tempo=false", "tempo", "Zi Chen"),
        ("Humming Sandal --totals 4,4", "tie_passes_tempo=false", "winner", None),
        ("Humming Sandal --totals 4,4", "tie_passes_tempo=true", "tempo", "Teng Huan"),
        ("Humming Viper --totals 0,7", "advantage_rounding=down", "successes", [0, 10]),
        ("Humming Sandal --totals 19,0", "tally_carries=false", "tallies", [0, 0]),
        ("Humming Sandal --totals 19,0", "tally_carries=true", "tallies", [3, 0]),
        ("Humming Sandal --totals 60,0", "tally_carries=true", "tallies", [15, 0]),
        ("Humming Sandal --totals 16,0", "mental_types=archer", "stress", "mental"),
        ("Humming Sandal --totals 23,0", "injury_at=1.5", "injury", False),
        ("Humming Sandal --totals 24,0", "injury_at=1.5", "injury", True),
        ("Humming Sandal --totals 24,0", "injury_at=2", "injury", False),
        ("bare Sandal --totals 1,0", "must_use_technique=false", "tallies", [1, 0]),
    ],
)
def test_house_rules_of_a_clash(duel, line, rule, key, value):
    assert duel.result(f"unending clash {line} --rule {rule}")[key] == value


def test_equal_dexterity(gm):
    assert gm.result("unending fight Kong Zi --what-if")["tempo"] == "Kong Zhi"
    assert gm.result("unending fight Kong Zi --rule equal_dexterity=second")["tempo"] == "Zi Chen"


def test_what_a_fighter_may_use(gm):
    gm("set Zi anam=9")
    gm("unending fight Zi Kong")
    assert "costs 10 anam" in gm.refused("unending clash Monsoon bare")
    assert "must use one" in gm.refused("unending clash bare bare")
    assert "not learned" in gm.refused("unending clash Humming Monsoon")
    assert gm("unending clash Humming bare --totals 1,0")["rolls"][1]["notation"] == "1d10s10"


def test_hardness(tortoise):
    played = tortoise("unending clash Humming bare --totals 5,3")
    assert played["rolls"][1]["notation"] == "12d10s6"
    assert (played["result"]["tallies"], played["result"]["winner"]) == ([0, 0], "Zi Chen")
    assert tortoise.result("unending clash Humming Bite --totals 0,1")["tempo"] == "Tortoise"
    assert tortoise.result("unending clash Humming bare --totals 1,0")["tempo"] == "Zi Chen"
    assert tortoise.result("unending clash Humming bare --totals 6,3")["tallies"] == [3, 1]


def bite(gm):
    return gm("unending clash Humming bare --totals 0,0 --what-if")["rolls"][1]["notation"]


def test_an_injury_bites_from_the_next_fight(tortoise):
    assert tortoise.result("unending clash Humming bare --totals 18,0")["injury"]
    assert bite(tortoise) == "12d10s6"
    tortoise("unending stop")
    tortoise("unending trait change Tortoise Wound --rename 'Cracked shell'")
    tortoise("unending fight Zi Tortoise")
    assert bite(tortoise) == "11d10s6"


def test_an_injury_can_bite_harder_and_at_once(tortoise):
    tortoise(
        "unending clash Humming bare --totals 18,0 --rule injury_waits=no --rule injury_dice=3"
    )
    assert bite(tortoise) == "9d10s6"


def test_bonuses_from_skills_charms_passives_traits_and_the_gm(duel):
    duel("set Zi 'skills.Survival.effects=+1 die on archer'")
    duel("unending acquire Zi charm Twig --effect '+2 dice on wood'")
    duel("set Monsoon 'passive=+4 dice on combat'")
    duel("unending trait gain Teng Spite '+1 talent'")
    played = duel(
        f"{SPEAR_CLOAK} --modifier hill=+8 --their-trait Spite --their-modifier rage=x2",
        "--totals=3,2",
    )
    assert [roll["notation"] for roll in played["rolls"]] == ["30d10s8", "10d10s6"]
    assert played["result"]["successes"] == [3, 4]


def test_a_full_track_ends_the_fight_and_the_victor_names_a_consequence(duel):
    duel("set Teng stress.physical=3")
    assert duel.result(f"{SPEAR_CLOAK} --totals 16,0")["defeated"] == "Teng Huan"
    assert duel.result("unending status")["fighters"] == []
    assert "no victory" in duel.refused("unending consequence Teng Zi Bows")
    duel("unending consequence Zi Teng Bows")
    assert duel.show("Teng")["consequences"] == ["Zi Chen: Bows"]
    assert "track is full" in duel.refused("unending fight Zi Teng")


def test_yielding_ends_the_tallies(duel):
    duel(f"{SPEAR_CLOAK} --totals 9,0")
    assert "is running" in duel.refused("unending fight Kong Tortoise")
    assert duel.result("unending yield Zi") == {"over": True}
    duel("unending fight Zi Teng")
    assert duel.result("unending status")["tallies"] == [0, 0]


@pytest.mark.parametrize(
    "line", ["set Teng stress.social=4", "unending stress Zi mental --boxes 4", "remove Teng"]
)
def test_the_fight_notices_what_happens_outside_it(duel, line):
    assert "The fight is over" in duel.text(line)


def test_the_holder_picks_and_the_other_answers_before_any_die(duel):
    assert duel.pending("unending clash")["who"] == "Zi Chen"
    waiting = duel.run("answer Humming --json")
    assert '"rolls": []' in waiting.out.replace('":[', '": [')
    assert "Zi Chen uses Hummingbird's Spear" in waiting.out
    assert duel.result("answer Viper --totals 7,7")["successes"] == [7, 11]


def test_the_answer_can_see_the_roll(duel):
    waiting = duel.run("unending attack Zi Humming --rule answer_sees_roll=true --totals 9")
    assert (waiting.status, "15d10s8 = 9 successes" in waiting.out) == (3, True)


def test_tempo_and_tallies_are_kept_for_each_pair(pack):
    def clash(pair, totals):
        return pack.result(f"unending clash greedy greedy {pair} --totals {totals}")["tallies"]

    assert "--by" in pack.refused("unending clash bare bare")
    assert "same side" in pack.refused("unending clash --by Zi --at Kong")
    assert clash("--by Zi --at 'Tortoise 1'", "5,0") == [5, 0]
    assert clash("--by Zi --at 'Tortoise 2'", "0,2") == [0, 2]
    assert clash("--by 'Tortoise 1' --at Zi", "1,0") == [1, 5]
    assert pack.show("Zi")["anam"] == 0


def test_a_whole_round_is_one_step_and_passes_over_the_fallen(pack):
    pack("set Kong stress.physical=3")
    clashes = ["Tortoise 1 vs Kong", "Kong vs Tortoise 2", "Zi with Humming vs Teng with Sandal"]
    result = pack.result("unending round --totals 9,0,1,0", *clashes)
    assert result == {"clashes": 2, "boxes": 1, "defeated": ["Kong Zhi"], "over": False}
    assert (
        pack.result("unending round --totals 0,0")["clashes"] == 1
    )  # The second tortoise is left.
    assert pack.result("unending round --totals 0,0,0,0,0,0")["clashes"] == 3


def test_a_round_is_refused_before_the_dice_if_it_cannot_be_paid_for(pack):
    assert "holds 0" in pack.refused("unending round", *["Zi with Monsoon vs Teng"] * 3)
    assert '"A vs B"' in pack.refused("unending round Zi")


def test_joining_and_leaving(duel):
    duel("unending join Kong --with Zi")
    assert "only once" in duel.refused("unending join Kong --with Teng")
    assert duel.result("unending leave Zi") == {"over": False}
    assert duel.result("unending status")["fighters"] == ["Kong Zhi", "Teng Huan"]
    assert "not in the fight" in duel.refused("unending yield Zi")


def test_a_duel_is_played_to_its_end_with_quiet_stretches_folded(gm):
    gm("rules set dry_rounds 0")
    assert "quiet rounds" in gm.text("unending duel Zi Teng --seed 1 --what-if")
    winner = gm.result("unending duel Zi Teng --seed 1")["winner"]
    loser = {"Zi Chen": "Teng Huan", "Teng Huan": "Zi Chen"}[winner]
    assert gm.show(loser)["stress"]["physical"]["filled"] == 4


def test_a_duel_goes_on_from_the_middle_and_can_pause(duel):
    duel(f"{SPEAR_CLOAK} --totals 15,0")
    line = "unending duel Teng Zi --first greedy --second greedy --rounds 1 --totals 1,0"
    assert duel.result(line) == {"winner": None, "rounds": 1}
    assert duel.result("unending status")["tallies"] == [15, 1]
    assert "another fight" in duel.refused("unending duel Zi Tortoise")


def test_a_duel_leaves_another_fight_as_it_was(duel):
    before = duel.result("unending status")
    assert duel.result("unending duel Kong Tortoise --seed 1")["winner"] == "Tortoise"
    assert duel.result("unending status") == before


def test_a_person_plays_one_side(gm):
    gm("rules set dry_rounds 0")
    asked = gm.pending("unending duel Zi Teng --first person --seed 1")
    assert (asked["who"], asked["options"]) == (
        "Zi Chen",
        ["Hummingbird's Spear", "Monsoon's Skin"],
    )
    assert gm.result("answer Monsoon --choose Monsoon")["winner"] in ("Zi Chen", "Teng Huan")


def test_a_fight_that_goes_nowhere_is_undecided(gm):
    gm("set Kong hardness=50")
    gm("set Tortoise hardness=50")
    gm("rules set stalemate 5")
    assert gm.result("unending duel Kong Tortoise --seed 1") == {"winner": None, "rounds": 5}
    assert gm.result("unending status")["fighters"] == []


def test_a_group_fight_plays_out_and_simulates(pack):
    odds = pack("unending duel --simulate 3 --workers 1 --seed 1")["odds"]["winner"]
    assert odds["distribution"] == {"Tortoise 1, Tortoise 2 and Teng Huan": 1}
    assert pack.result("unending duel --seed 1")["fell"]["Zi Chen"]


def test_best_play_does_not_mind_who_is_named_first(duel):
    line = "unending round --first best --second best --totals 0,0,0,0 --what-if"
    turned, plain = (duel(line, "Zi vs Teng", again) for again in ("Teng vs Zi", "Zi vs Teng"))
    assert [r["notation"] for r in turned["rolls"][2:]] == [
        r["notation"] for r in reversed(plain["rolls"][2:])
    ]


@pytest.mark.parametrize("line", ["duel", "clash best best", "round"])
def test_only_the_gm_hears_what_best_play_could_not_foresee(duel, line):
    line = f"unending {line} --seed 1 --rule injury_waits=false --what-if"
    assert "close to best play" in duel.text(line)
    assert "close to best play" not in duel.text(line, "--format=bbcode")


def test_a_named_pick_that_can_no_longer_be_paid_for_is_reported(duel):
    duel("set Zi anam=15")
    told = duel.text("unending round --seed 1", "Zi vs Teng", "Zi with Monsoon vs Teng")
    assert "Zi Chen can no longer pay for Monsoon's Skin" in told


def test_a_clash_says_which_aspects_paid(duel):
    duel("set Zi", "anam={ unaspected = 2, fire = 9, water = 4 }")
    assert "pays unaspected 2, fire 3." in duel.text(f"{SPEAR_CLOAK} --totals 0,0")


@pytest.mark.parametrize(
    "options", ["", "--rule tie_passes_tempo=true", "--rule stalemate=9", "--rounds 50"]
)
def test_a_trial_that_hurries_over_ties_ends_as_the_played_duel_does(gm, options):
    gm("set Teng hardness=1")
    gm("rules set dry_rounds 0")
    world = world_from(gm.text("export"))
    ends = []
    for narrating in (True, False):
        tape = Sample("1")
        tape.narrating = narrating
        run = played(world, f"unending duel Zi Teng --spend {options}", tape)
        ends.append((run.result, run.table.the(Fight), run.table.all(Artist)))
    assert ends[0] == ends[1]
