"""Effects in fights, readers' tactics, group play, and the board of a fight."""

import pytest

from dantian.seat import Campaign, Play

SHEETS = """
game = "unending"

[[artists]]
name = "Ai Lin"
player = true
anam = 12
attributes = { strength = 4, constitution = 4, dexterity = 3, resolve = 4 }
skills.Fist = { level = 8, attribute = "strength" }
fights_with = "Fist"
techniques = { Dart = 1, "Strike at Dawn" = 1, Breath = 1, Aura = 1 }
overrides.damage_threshold = { value = 5, why = "short fights" }
overrides.physical_boxes = { value = 3, why = "short fights" }
pills = [
  { name = "Pearl", aspect = "fire", grade = 1, count = 2 },
  { name = "Drops", grade = 1, effects = ["+6 dice on archer for this fight"] },
]

[[artists]]
name = "Bao"
anam = 9
tags = ["spirit"]
techniques = { Dart = 1 }
attack = "8d10s7"
overrides.damage_threshold = { value = 5, why = "short fights" }
overrides.physical_boxes = { value = 3, why = "short fights" }

[[techniques]]
name = "Dart"
type = "archer"
grade = 3
aspects = { wood = 12 }
cost = 2
phases = 1

[[techniques]]
name = "Strike at Dawn"
type = "warrior"
grade = 3
aspects = { fire = 11 }
cost = 4
phases = 1

[[techniques]]
name = "Breath"
type = "cycling"
grade = 1
aspects = { fire = 5 }
cost = "passive"
phases = 1
passive = ["+9 dice on Cycling"]

[[techniques]]
name = "Aura"
type = "soul"
grade = 1
aspects = { fire = 5 }
cost = 0
upkeep = 1
phases = 1
passive = ["+5 dice on combat"]
"""


@pytest.fixture
def gm(start):
    return start(SHEETS)


@pytest.fixture
def duel(gm):
    gm("unending fight Ai Bao")
    return gm


def trait(gm, effect, who="Ai"):
    gm(f"unending trait gain {who} Knack", effect)


def charm(gm, fields):
    gm("set Ai", f"charms=[{{ {fields} }}]")


def wins(gm, *options, line="unending duel Ai Bao"):
    return gm.odds(line, *options)["winner"]["distribution"].get("Ai Lin", 0)


def pools(gm, line, *more):
    return [roll["notation"] for roll in gm(f"unending {line}", *more)["rolls"]]


# Effects in a clash


def test_a_charm_attacks_until_its_charges_run_out(duel):
    charm(duel, 'name = "Ring", attack = "20d10s6 archer for 1 anam", charges = 1')
    assert pools(duel, "clash Ring Dart --totals 1,1") == ["20d10s6", "12d10s7"]
    assert duel.show("Ai")["anam"] == 11
    assert "no charges" in duel.refused("unending clash Ring Dart")


def test_a_player_takes_up_to_constitution_of_pills_between_clashes(duel):
    duel("set Ai anam=0 pills.Pearl.count=9")
    duel("unending pill Ai Pearl --count 3")
    assert "has taken 3" in duel.refused("unending pill Ai Pearl --count 2")
    duel("unending pill Ai Pearl")
    duel("set Ai name=Mei")
    assert "has taken 4" in duel.refused("unending pill Mei Pearl")
    duel("unending clash Strike Dart --totals 1,1")
    duel("unending pill Mei Pearl")
    assert duel.show("Mei")["anam"] == 5 * 5 - 4


def test_a_pills_odds_give_no_hidden_fight_away(gm):
    asked = "unending pill Ai Pearl --odds --as Ai"
    before = gm.text(asked)
    gm("unending npc Cur 5d10s7")
    gm("set Cur hidden=true")
    gm("unending fight Cur Bao")
    assert gm.text(asked) == before


def test_a_passive_technique_is_no_move(duel):
    assert "no move" in duel.refused("unending clash Breath Dart")
    assert pools(duel, "clash Dart Dart --totals 1,1")[0] == "12d10s7"


def test_upkeep_is_paid_each_round_and_lapses_with_the_fight(duel):
    duel("unending sustain Ai Aura")
    before = duel.show("Ai")["anam"]
    assert pools(duel, "clash Dart Dart --totals 1,1")[0] == "17d10s7"
    assert duel.show("Ai")["anam"] == before - 2 - 1
    assert "lets Aura lapse" in duel.text("unending stop")


def test_a_condition_on_anam_is_tested_before_the_move_is_paid_for(duel):
    trait(duel, "+3 hardness while anam above 10")
    assert duel.result("unending clash Dart Dart --totals 0,3")["tallies"] == [0, 0]
    assert duel.result("unending clash Dart Dart --totals 0,3")["tallies"] == [0, 3]


def test_damage_taken_and_the_first_tempo(gm):
    gm("unending trait gain Bao Quick 'holds the first tempo' '-2 damage taken'")
    assert gm.result("unending fight Ai Bao") == {"tempo": "Bao"}
    assert gm.result("unending clash Dart Dart --totals 6,0")["tallies"] == [4, 0]


def test_a_ward_is_asked_about_and_the_board_shows_the_blow_meanwhile(duel):
    charm(duel, 'name = "Cicada", effects = ["negate 1 box"], charges = 1')
    assert duel.pending("unending clash Dart Dart --totals 0,6")["who"] == "Ai Lin"
    assert duel.result("unending status")["tallies"] == [0, 6]
    answered = duel.result("answer Cicada")
    assert (answered["stress"], answered["tallies"]) == (None, [0, 0])
    assert duel.result("unending clash Dart Dart --totals 0,6")["stress"] == "physical"


def test_a_limited_use_is_never_spent_unasked_and_comes_back_after_the_fight(duel):
    trait(duel, "+20 dice once per fight")
    assert pools(duel, "clash Dart Dart --totals 1,1")[0] == "12d10s7"
    duel("set Ai stress.physical=2")
    duel("set Bao stress.physical=2")
    assert "Knack" in str(duel.pending("unending duel --seed 1"))
    assert duel.result("answer no --seed 1")["winner"]
    for name in ("Ai", "Bao"):
        duel(f"set {name} stress.physical=0 anam=9")
    for _ in range(2):
        duel("unending fight Ai Bao")
        assert pools(duel, "attack Ai Dart --trait Knack --totals 1,1")[0] == "32d10s7"
        assert "used up" in duel.refused("unending attack Ai Dart --trait Knack")
        duel("unending stop")


def test_traits_and_modifiers_hold_through_a_round_or_a_duel(duel):
    trait(duel, "+4 dice")
    extras = "--trait Knack --modifier hill=+1 --their-modifier mud=-2 --tactic Dart"
    assert pools(duel, f"round {extras} --totals 1,1") == ["17d10s7", "10d10s7"]
    assert pools(duel, f"duel {extras} --rounds 2 --totals 1,1,1,1") == ["17d10s7", "10d10s7"] * 2


def test_tallies_can_outlast_a_fight_and_be_healed(duel):
    duel("rules set tallies_lapse false")
    duel("unending clash Dart Dart --totals 0,4")
    duel("unending stop")
    assert duel.result("unending steady Ai --anam 1") == {"points": 2}
    duel("unending fight Ai Bao")
    assert duel.result("unending status")["tallies"] == [0, 2]


def test_slipping_out_and_back_wipes_no_tally(gm):
    gm("unending npc Cur 5d10s7")
    gm("unending fight Ai Cur --against Bao")
    gm("unending clash Dart Dart --by Ai --totals 0,4")
    gm("unending leave Ai")
    gm("unending join Ai --with Cur")
    assert gm.result("unending clash Dart Dart --by Ai --totals 0,0")["tallies"] == [0, 4]


# Effects in the odds


@pytest.mark.parametrize(
    ("effect", "same_as"),
    [
        ("+3 dice on Dart against spirits", "set Ai techniques.Dart.aspects.wood=15"),
        ("-1 cost on wood", "set Ai techniques.Dart.cost=1"),
        ("+2 hardness while anam at least 0", "set Ai hardness=2"),
        ("negate 1 box once per fight", "set Ai overrides.physical_boxes.value=4"),
    ],
)
def test_an_effect_is_worth_what_the_same_change_of_sheet_is(gm, effect, same_as):
    gm("remove Ai pills")
    plain = wins(gm)
    trait(gm, effect)
    with_effect = wins(gm)
    gm("undo")
    gm(same_as)
    assert plain + 0.01 < with_effect == pytest.approx(wins(gm), abs=1e-9)


@pytest.mark.parametrize(
    ("setup", "tactic"),
    [
        ("unending trait gain Ai Knack '+9 dice twice per fight'", "never take Drops"),
        (
            "unending trait gain Ai Knack '+4 hardness while anam above 50%'",
            "Dart; never take Drops",
        ),
        ("unending sustain Ai Aura", "Strike; Dart"),
        ("set Bao anam=20", "Drops; Dart; take a pill at 3 anam; yield at 2 boxes"),
    ],
)
def test_the_solver_agrees_with_the_fight_played_out(gm, setup, tactic):
    gm("set Bao techniques.Dart.aspects.wood=19 anam=14")
    gm("unending fight Ai Bao")
    gm(setup)
    solved = gm("unending duel Ai Bao --odds --tactic", tactic)
    played = gm("unending duel Ai Bao --simulate 150 --workers 1 --seed 1 --tactic", tactic)
    exact, seen = (each["odds"]["winner"]["distribution"]["Ai Lin"] for each in (solved, played))
    assert (solved["method"], 0.1 < exact < 0.9) == ("exact", True)
    assert seen == pytest.approx(exact, abs=0.11)


@pytest.mark.parametrize(
    "effect", ["negate 1 box while anam above 50%", "+3 dice on combat for 2 rounds"]
)
def test_what_the_solver_cannot_follow_is_named_and_simulated(gm, effect):
    trait(gm, effect)
    with Campaign.open(gm.path) as campaign:
        play = Play("unending.duel", {"artists": ["Ai", "Bao"]})
        odds = campaign.seat().studies.odds(play, otherwise=12)
    assert (odds.method, "Knack" in odds.why) == ("simulated", True)
    assert "greedy" not in " ".join(odds.policies)


def test_the_odds_name_what_they_leave_unspent_and_a_spent_start(gm):
    assert "Ai Lin's use of Drops and Pearl" in gm("unending duel Ai Bao --odds")["policy"]
    fresh = gm("unending duel Ai Bao --odds --spare pills")
    assert "no use of Pearl or Drops" in fresh["policy"]
    assert "filled" not in fresh.get("start", "")
    gm("set Bao stress.physical=1")
    assert "Bao has 1 box filled" in gm("unending duel Ai Bao --odds")["start"]


# Tactics


def picks(gm, tactic, rounds):
    line = f"unending duel --rounds {rounds} --what-if --totals {','.join('0' * 2 * rounds)}"
    return [roll["notation"] for roll in gm(line, "--tactic", tactic)["rolls"][::2]]


DART, STRIKE, FIST = "12d10s7", "11d10s7", "8d10s7"


@pytest.mark.parametrize(
    ("tactic", "wanted"),
    [
        ("Dart; Strike at Dawn if anam is at least 8", [STRIKE, STRIKE, DART, DART, FIST]),
        ("Ai: use Strike at Dawn while anam > 8, then Dart.", [STRIKE, DART, DART]),
        ("-[X] Dart\n-[X] Strike when anam falls to 8", [DART, DART, STRIKE]),
        ("Strike; take a pill at 0 anam", [STRIKE] * 4),
        ("Use Strike until anam drops below 9, then Dart", [STRIKE, DART, DART]),
        ("Strike until 4 anam then switch to Dart", [STRIKE, STRIKE, DART]),
        ("Strike if anam > 8, otherwise Dart.", [STRIKE, DART, DART]),
        ("If anam is over 8, then Strike. Otherwise spam Dart", [STRIKE, DART, DART]),
        ("Strike unless anam is 12 or more; Dart", [DART, STRIKE, STRIKE]),
        ("Open with Strike at Dawn, then Dart", [STRIKE, DART, DART]),
        ("never use Dart; greedy", [STRIKE, STRIKE, STRIKE, FIST]),
        ("Dart; don't use Dart below 10 anam", [DART, DART, STRIKE]),
        ("Strike; pop a pill at 0 anam; focus Bao first", [STRIKE] * 4),
        ("take Drops; Dart", ["18d10s7"] * 2),
        ("Dart; Strike once two boxes are filled", [DART] * 3),
    ],
)
def test_a_tactic_is_played_as_it_is_written(duel, tactic, wanted):
    assert picks(duel, tactic, len(wanted)) == wanted


def test_a_tactic_can_answer_a_type_and_yield(duel):
    tactic = "Dart; Strike against archers; yield at 1 box"
    played = duel("unending duel --totals 0,1,0,9 --tactic", tactic)
    assert [roll["notation"] for roll in played["rolls"][::2]] == [DART, STRIKE]
    assert played["result"] == {"winner": "Bao", "rounds": 2}


@pytest.mark.parametrize(
    ("tactic", "why"),
    [
        ("Drat", "Dart"),
        ("Dart if it snows", '"snows" could not be read'),
        ("Dart if anam above 9 and anam below 3", "never hold"),
        ("go for Ai", '"Ai" could not be read'),
        ("protect the village", "An order is like"),
        ("Nobody: Dart", '"Nobody" could not be read'),
        ("Bao: take a pill at 3 anam", "no pill"),
    ],
)
def test_a_tactic_that_cannot_be_read_is_refused(duel, tactic, why):
    assert why in duel.refused("unending duel --tactic", tactic)


@pytest.mark.parametrize(("until", "rounds"), [("box", 2), ("injury", 3), ("Ai anam below 11", 1)])
def test_a_fight_can_stop_for_a_vote(duel, until, rounds):
    totals = ",".join(["1,0", "4,0", "0,8"][:rounds])
    result = duel.result(f"unending duel --tactic Dart --totals {totals} --until", until)
    assert result == {"winner": None, "rounds": rounds}
    assert duel.result("unending status")["fighters"] == ["Ai Lin", "Bao"]


def test_a_move_that_is_never_used_might_as_well_not_be_known(gm):
    gm("remove Ai pills")
    best, never = wins(gm), wins(gm, "--tactic", "never Dart")
    gm("remove Ai techniques.Dart")
    assert never == pytest.approx(wins(gm))
    assert never < best


def test_a_fight_that_goes_on_keeps_its_count_of_rounds(duel):
    line = "unending duel --tactic Dart --rounds 1 --totals 1,0"
    assert "after 1 round." in duel.text(line)
    assert "after round 2." in duel.text(line)


def test_odds_say_what_the_order_of_naming_settles(gm):
    gm("set Ai attributes.dexterity=4")
    gm("set Bao attributes.dexterity=3")
    assert "tempo" not in gm.text("unending duel Ai Bao --odds")
    gm("set Bao attributes.dexterity=4")
    assert "Bao, who is no quicker, has the first" in gm.text("unending duel Bao Ai --odds")
    gm("unending npc Cur 5d10s7")
    group = "unending duel Ai --against Bao --against Cur --simulate 20"
    assert "side of Ai Lin picks a target first" in gm.text(group)


@pytest.mark.parametrize("tactic", ["Ai: Dart; go for Bao", "Ai: focus Bao first, then Dart."])
def test_a_tactic_survives_a_rename_and_an_amendment(gm, tactic):
    gm("unending npc Cur 5d10s7")
    gm("unending fight Ai --against Cur --against Bao")
    gm("unending round --seed 1 --tactic", tactic)
    gm("set Bao name=Chen")
    gm("set Ai name=Mei")
    entry = next(e for e in gm("log")["entries"] if e["action"] == "unending.round")
    amended = gm(f"amend {entry['entry']} --modifier hill=+1")
    assert "13d10s7" in str(amended)


def test_tactics_and_loadouts_are_ranked_beside_best_play(gm):
    gm("remove Ai pills")
    charm(gm, 'name = "Sash", effects = ["+5 dice on combat"], stowed = true')
    ranking = gm.result("unending compare Ai Bao --tactic Dart --loadout Sash")["ranking"]
    found = {(each["tactic"], each["loadout"]): each["wins"] for each in ranking}
    assert list(found.values()) == sorted(found.values(), reverse=True)
    assert found["best play", "no charms"] == pytest.approx(wins(gm))
    assert found["Dart", "no charms"] < found["best play", "no charms"] < found["best play", "Sash"]


# Groups


@pytest.fixture
def mirror(gm):
    gm("remove Ai pills")
    gm("set Ai anam=8")
    gm("set Bao anam=8 attack=3d10s7")
    gm("set Strike aspects.fire=13 cost=8 type=soul")
    gm("unending copies Ai 2")
    gm("unending copies Bao 2")
    gm("unending fight 'Ai Lin 1' 'Bao 1' --against 'Ai Lin 2' --against 'Bao 2'")
    return gm


def first_side_wins(gm, options):
    return gm(f"unending duel {options}")["odds"]["winner"]["distribution"]["Ai Lin 1 and Bao 1"]


def test_team_play_beats_greedy_play_from_either_side(mirror):
    assert first_side_wins(mirror, "--second greedy --odds") > 0.55
    assert first_side_wins(mirror, "--first greedy --odds") < 0.45


def test_the_group_simulator_agrees_with_the_fight_played_out(mirror):
    options = "--second greedy --tactic 'Bao 2: yield at 2 boxes; go for Bao 1'"
    quick = mirror(f"unending duel {options} --odds")
    played = mirror(f"unending duel {options} --rounds 999 --simulate 80 --workers 1 --seed 1")[
        "odds"
    ]
    assert (quick["method"], quick["trials"]) == ("simulated", 10_000)
    assert played["rounds"]["mean"] == pytest.approx(quick["odds"]["rounds"]["mean"], rel=0.12)
    for field in ("fell", "injured"):
        for name, spread in quick["odds"][field].items():
            seen = played[field][name]["distribution"].get("true", 0)
            assert seen == pytest.approx(spread["distribution"]["true"], abs=0.16)


def test_a_group_is_simulated_as_often_as_asked_and_a_seed_repeats_it(mirror):
    first, again, other = (mirror(f"unending duel --simulate 10050 --seed {n}") for n in (1, 1, 2))
    assert (first["trials"], first == again, first == other) == (10_050, True, False)
    assert sum(first["odds"]["rounds"]["distribution"].values()) == pytest.approx(1)


def test_two_against_three_make_a_brief_post(mirror):
    mirror("unending join Bao --with 'Bao 2'")
    post = mirror.text("unending duel --seed 1 --format bbcode")
    assert len(post) < 2_000
    assert "is beaten" in post
    assert " win after " in post


def test_the_board_of_a_group_fight(gm):
    def board():
        return " ".join(gm.text("unending status").split())

    gm("unending npc Cur 5d10s7 --threshold 3 --boxes 1")
    gm("unending fight Ai --against Cur --against Bao")
    assert "Ai Lin Cur 0/3 0/5 Ai Lin" in board()
    assert "Ai Lin Cur 0 0/5 Ai Lin" in " ".join(gm.text("unending status --as Ai").split())
    offered = [each["args"].get("technique") for each in gm("offers --as Ai")["offers"]]
    assert ("Dart" in offered, "bare" in offered, "Breath" in offered) == (True, False, False)
    gm("unending clash Dart bare --at Cur --totals 3,0")
    assert "Cur (beaten)" in board()
    gm("unending yield Bao")
    assert "Ai Lin won the last fight. Cur was beaten; Bao yielded." in board()
    gm("unending week")
    assert "consequence" not in board()
