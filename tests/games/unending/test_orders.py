"""Reading tactics: what they come to, what is refused, and that play and the odds agree."""

import random
from dataclasses import replace

import pytest

from dantian.errors import Refused
from dantian.games.unending.combat.orders.cast import Cast, Thing
from dantian.games.unending.combat.orders.tactics import understand
from dantian.seat import Campaign, Play
from tests.games.unending.test_tactics import DART, SHEETS, STRIKE, picks, wins

CAST = Cast(
    name="Su Yin",
    things=(
        Thing("use", "Crane Kick", "warrior", 2),
        Thing("use", "Salt and Iron", "defender", 1),
        Thing("use", "Comet Lance", "archer", 5),
        Thing("use", "bare"),
        Thing("take", "Moon Drop", refills=True),
        Thing("invoke", "Last Laugh"),
        Thing("negate", "Cicada Shell"),
    ),
    fights_with="Sword",
    anam=20,
    allies=(),
    foes=("Old Pei",),
    everyone=("Su Yin", "Old Pei", "Fen", "Bo"),
    closed=(),
    thresholds=(("Su Yin", 31), ("Old Pei", 20)),
    picks=("Hail Storm", "Ox Horn"),
    techniques=("Crane Kick", "Salt and Iron", "Comet Lance", "Hail Storm", "Ox Horn"),
    types=("archer", "defender", "warrior"),
)
GROUP = replace(CAST, allies=("Bo",), foes=("Old Pei", "Fen"))
KICK, SALT, LANCE = "use Crane Kick", "use Salt and Iron", "use Comet Lance"
TAKEN = "boxes taken in this fight are"

READINGS = {
    "Lance, then Kick, then Salt": f"{LANCE} in round 1; {KICK} in round 2; {SALT}",
    "Lance twice, then Salt and Iron": f"{LANCE} in rounds 1 to 2; {SALT}",
    "Spam Lance, then Kick": f"{LANCE}; {KICK}",
    "open with Sword": "use bare in round 1",
    "Start with Kick and switch to Salt at 6 anam": f"{SALT} if anam is at most 6; {KICK}",
    "Default to Kick. Lance whenever we can afford it!": f"{LANCE}; {KICK}",
    "Lance above 15 anam, Kick above 5": f"{LANCE} if anam is above 15; {KICK} if anam is above 5",
    "Anam 6-15: Kick": f"{KICK} if anam is at least 6 and anam is at most 15",
    "Lance while anam is at least half": f"{LANCE} if anam is at least 16",
    "Lance until 5 anam, then pop a pill": (
        f"{LANCE} if anam is above 5; take Moon Drop if anam is at most 5"
    ),
    "take a Moon Drop": "take Moon Drop",
    "Don't swallow the pill until we're under 4 anam": "take Moon Drop if anam is below 4",
    "Only use Lance if anam > 9": f"never {LANCE} if anam is at most 9",
    "Kick. Lance costs 5, so don't use it.": f"never {LANCE}; {KICK}",
    "Save Lance for Fen": f"{LANCE} against Fen; never {LANCE}",
    "Save Lance for Pei": LANCE,
    "Meet his Ox Horn with Salt, and his archer moves with Kick": (
        f"{SALT} against Ox Horn; {KICK} against archer"
    ),
    "Laugh once two boxes are filled": f"invoke Last Laugh if {TAKEN} at least 2",
    "concede when boxes = 2": f"yield if {TAKEN} exactly 2",
    "concede when boxes ≠ 0": f"yield if {TAKEN} other than 0",
    "yield at 2 mental boxes": f"yield if mental {TAKEN} at least 2",
    "yield if physical stress is 3 or more": "yield if physical stress is at least 3",
    "Give up when we're down to 1 box": "yield if boxes left are at most 1",
    "Cicada at 1 box": f"negate a box with Cicada Shell if {TAKEN} at least 1",
    "Hit him with Lance once he has taken 2 boxes": f"{LANCE} if the foe's {TAKEN} at least 2",
    "Lance if Pei's anam is under 25%": f"{LANCE} if the foe's anam is below 5",
    "Salt if we don't have the tempo": f"{SALT} if the foe has the tempo",
    "Salt if Pei won the last round": f"{SALT} if we lost the last round",
    "Salt until round 3, then greedy": f"{SALT} in rounds 1 to 2; greedy",
    "Never surrender!": "never yield",
    "Lance each turn we can afford it, Kick when we can't": f"{LANCE}; {KICK}",
    "Lance, and Salt once we get too low on anam for it": f"{LANCE}; {SALT}",
    "Salt unless he throws Ox Horn, in which case Kick": (
        f"{KICK} against Ox Horn; {SALT} unless against Ox Horn"
    ),
    "Do your best with Kick": KICK,
}


def read(text, cast=CAST):
    return understand(cast, (text,), "best")


@pytest.mark.parametrize(("text", "wanted"), READINGS.items())
def test_orders_are_read_and_their_reading_reads_the_same(text, wanted):
    assert str(read(text).tactic) == wanted
    assert read(wanted).tactic == read(text).tactic


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Focus Fen, then Pei", "go for Fen; go for Old Pei"),
        ("Save Lance for Pei", f"{LANCE} against Old Pei; never {LANCE}"),
        ("Avoid Lance and Kick", f"never {LANCE}; never {KICK}"),
        ("Yield if Bo goes down", "yield if Bo is out of the fight"),
        ("go for Fen if Fen has taken a box", f"go for Fen if Fen's {TAKEN} at least 1"),
    ],
)
def test_orders_in_a_group(text, wanted):
    assert str(read(text, GROUP).tactic) == wanted
    assert read(wanted, GROUP).tactic == read(text, GROUP).tactic


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("Use Lance sparingly", '"sparingly" could not be read'),
        ("In a pinch, use Lance", '"pinch" could not be read'),
        ("Feeling desperate? Lance.", "could not be read"),
        ("Kick; Lnace", 'Did you mean "Lance"'),
        ("Kick. Lance is verboten lately.", "could not be read"),
        ("Don't just use Kick", "could not be read"),
        ("Lance is flashy. Kick.", "what is said of Comet Lance"),
        ("Swap Lance for Kick", "run together"),
        ("Use Mighty Kick", '"Mighty" could not be read'),
        ("Pop the pill at 5, yield at 2 boxes", '"5" could not be read'),
        ("Kick first, Salt as backup", "for one round or"),
        ("Kick and Lance", "for the same moment"),
        ("Pill when anam reaches 10", 'Did you mean "anam falls to 10"'),
        ("Lance if he has taken 2 boxes", "could be Su Yin or the foe"),
        ("Lance if we fill two of his boxes", "could not be read"),
        ("Take the pill and use Laugh at 2 boxes", "one order or both"),
        ("Kick; never Kick", "the opposite"),
        ("Pei should use Kick", "is a foe"),
        ("Lance if anam > 5, in which case Salt", "which case is meant"),
        ("Plan Panic: yield", "could not be read"),
        ("Plan Low Anam: Salt", "could not be read"),
        ("Open with Lance. Hunker down.", "nothing says"),
        ("Save our anam. Yield at 2 boxes.", "could not be read"),
    ],
)
def test_what_is_unread_or_could_mean_two_things_is_refused(text, why):
    with pytest.raises(Refused, match=why):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "If we fall under 6 anam, only use Salt",
        "when anam is below 6 use only Salt",
        "Below 6 anam, Salt only",
        "Use only Salt if anam is below 6",
        "-[X] If anam is below 6:\n--[X] Only use Salt",
    ],
)
def test_only_after_a_condition_rules_out_the_other_moves_and_not_the_other_times(text):
    low = "if anam is below 6"
    assert str(read(text).tactic) == f"never {KICK} {low}; never {LANCE} {low}; {SALT} {low}"


@pytest.mark.parametrize(
    "text", ["Salt only if anam < 6", "Only if anam < 6, use Salt", "Only use Salt if anam < 6"]
)
def test_only_if_keeps_a_move_for_its_condition(text):
    assert str(read(text).tactic) == f"never {SALT} if anam is at least 6"


@pytest.mark.parametrize(
    ("text", "idle"),
    [
        ("Lance if anam > 12. Never Lance if anam > 8.", f"{LANCE} if anam is above 12"),
        ("Lance in round 3. Never Lance in round 2.", ""),
        ("Never Lance from round 2. Lance in round 3.", f"{LANCE} in round 3"),
        ("Lance if anam > 8. Never Lance if anam > 12.", ""),
        ("Kick if anam > 5. Lance if anam > 15.", f"{LANCE} if anam is above 15"),
        ("Lance if anam > 15. Kick if anam > 5.", ""),
        ("Kick; Lance", LANCE),
        ("Lance; Kick", ""),
        ("Save Lance for Fen", ""),
    ],
)
def test_an_order_that_another_always_overrules_is_named(text, idle):
    understood = read(text)
    assert [each.split('"')[1] for each in understood.overruled] == ([idle] if idle else [])
    assert ("never applies" in understood.account) == bool(idle)


def test_a_pill_or_a_move_that_the_fighter_lacks_is_named_as_the_cause():
    without = replace(CAST, things=tuple(t for t in CAST.things if t.verb != "take"))
    with pytest.raises(Refused, match='"Ember Pill": their sheet has no pills'):
        read("Swallow an Ember Pill at 4 anam", without)
    with pytest.raises(Refused, match="their sheet has only Moon Drop"):
        read("Swallow an Ember Pill at 4 anam")
    with pytest.raises(Refused, match="has not learned Hail Storm"):
        read("Open with Hail Storm")


@pytest.mark.parametrize(
    ("text", "nearest"),
    [
        ("Open with Lnace, then Kick", f"{LANCE} in round 1; {KICK}"),
        ("Kick the varlet and yield at 2 boxes", f"yield if {TAKEN} at least 2; {KICK}"),
    ],
)
def test_a_refusal_offers_the_nearest_orders_in_words_that_can_be_pasted(text, nearest):
    with pytest.raises(Refused, match=f'nearest that can be read is "{nearest}"'):
        read(text)
    assert str(read(nearest).tactic) == nearest


@pytest.mark.parametrize(
    ("text", "plain", "remark"),
    [
        ("Open with Lance, you cowards, then Kick", "open with Lance; Kick", "you cowards"),
        ("Spam Kick so grandmother sleeps easy", "Kick", "so grandmother sleeps easy"),
        ("Plan Lance and Glory: Salt, then Kick", "Salt, then Kick", "Plan Lance and Glory"),
        ("Play it safe. Salt all the way", "Salt", "Play it safe."),
        ("Salt and let him waste his anam", "Salt", "and let him waste his anam"),
        ("Anything but Salt. Ox Horn shreds it", "never Salt", "Ox Horn shreds it"),
        ("Wedding tomorrow, so yield at 1 box", "yield at 1 box", "Wedding tomorrow"),
        (
            "If anam is below 6, perish the thought, use Salt",
            "Salt below 6 anam",
            "perish the thought",
        ),
    ],
)
def test_an_idle_phrase_that_stands_apart_is_listed_as_a_remark(text, plain, remark):
    assert (read(text).tactic, read(text).remarks) == (read(plain).tactic, (remark,))


@pytest.mark.parametrize(
    "text",
    [
        "Kick, things go south, yield",
        "Push comes to shove, use Lance",
        "Lance, very rarely",
        "Lance, worst case",
        "Lance so long as it amuses",
        "Kick, Dragon Palm",
    ],
)
def test_a_phrase_that_could_be_a_condition_or_a_move_is_no_remark(text):
    with pytest.raises(Refused, match="could not be read"):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "Yield if grandmother faints",
        "Laugh at 1 box; yield if grandmother faints",
        "Laugh at 1 box; yield at 3",
        "Kick; yield forthwith-ish",
        "Kick; take the pill at dusk",
        "Use Lance sparingly",
    ],
)
def test_no_order_is_offered_without_its_condition(text):
    with pytest.raises(Refused, match="An order is like"):
        read(text)


def test_a_vote_that_has_lost_its_line_ends_reads_as_it_did_with_them():
    lines = ["[X] Plan Ebb", "-[X] If anam is below 6", "--[X] Salt", "-[ ] Yield", "-[X] Kick"]
    assert str(read(" ".join(lines)).tactic) == f"{SALT} if anam is below 6; {KICK}"
    assert read(" ".join(lines)) == read("\n".join(lines))


def test_a_players_character_cannot_test_a_closed_sheet():
    blind = replace(CAST, closed=("Old Pei",))
    with pytest.raises(Refused, match="cannot see the anam of Old Pei"):
        read("Lance if the foe's anam is below 5", blind)
    assert read("Lance if the foe has taken a box", blind).tactic.orders


def test_a_vote_is_read_by_its_ticked_lines_and_the_rest_is_listed():
    vote = read(
        "[X] Plan Falling Star\n-[X] [B]Open with Lance[/B]\n-[X] If he uses Ox Horn:\n--[X] Salt\n"
        "We can win this if the dice are kind.\n-[X] Otherwise Kick, since it's cheap\n"
        "-[ ] Yield at 1 box"
    )
    assert str(vote.tactic) == f"{LANCE} in round 1; {SALT} against Ox Horn; {KICK}"
    assert vote.remarks == (
        "Plan Falling Star",
        "We can win this if the dice are kind.",
        "since it's cheap",
        "Yield at 1 box",
    )


@pytest.mark.parametrize("stray", ["turnip", "not", "17"])
def test_a_stray_word_changes_the_reading_or_is_refused(stray):
    for text in (*READINGS, *READINGS.values()):
        words = text.split()
        for at in range(len(words) + 1):
            damaged = " ".join([*words[:at], stray, *words[at:]])
            try:
                assert read(damaged) != read(text), damaged
            except Refused:
                continue


def test_any_jumble_of_known_words_is_refused_or_reads_back():
    luck, words = random.Random(1), " ".join(READINGS).replace(",", " ,").split()
    for _ in range(1500):
        text = " ".join(luck.choices(words, k=luck.randint(1, 6)))
        try:
            tactic = read(text).tactic
        except Refused:
            continue
        assert read(str(tactic)).tactic == tactic, text


# In play


@pytest.fixture
def duel(start):
    gm = start(SHEETS)
    gm("unending fight Ai Bao")
    return gm


def played(gm, tactic, totals):
    line = f"unending duel --what-if --rounds {len(totals)} --totals {','.join(totals)} --tactic"
    return [roll["notation"] for roll in gm(line, tactic)["rolls"][::2]]


@pytest.mark.parametrize(
    ("tactic", "totals", "wanted"),
    [
        ("Dart, then Strike", ["0,0"] * 3, [DART, STRIKE, STRIKE]),
        ("open with Strike; Dart", ["0,0"] * 2, [STRIKE, DART]),
        ("Strike if Bao has taken a box; Dart", ["0,0", "5,0", "0,0"], [DART, DART, STRIKE]),
        ("Strike if we have the tempo; Dart", ["0,1", "1,0", "0,0"], [STRIKE, DART, STRIKE]),
        ("Strike if we lost the last round; Dart", ["0,1", "0,0", "0,0"], [DART, STRIKE, DART]),
        ("Strike at 1 mental box; Dart", ["0,5", "0,0"], [DART, DART]),
    ],
)
def test_orders_are_played_by_what_has_happened(duel, tactic, totals, wanted):
    assert played(duel, tactic, totals) == wanted


def test_boxes_are_those_of_this_fight_and_stress_is_the_sheets(duel):
    duel("set Ai stress.physical=1")
    assert played(duel, "Strike at 1 box; Dart", ["0,5", "0,0"]) == [DART, STRIKE]
    assert played(duel, "Strike if stress is at least 1; Dart", ["0,0"]) == [STRIKE]
    # She has three boxes, so with one old one she falls at the second that she takes.
    assert wins(duel, "--tactic", "Dart; yield at 2 boxes") == wins(duel, "--tactic", "Dart")


def test_a_sequence_begins_now_in_a_duel_and_with_the_fight_in_a_round(duel):
    line = "unending round --totals 0,0 --tactic 'Strike, then Dart'"
    assert [duel(line)["rolls"][0]["notation"] for _ in range(2)] == [STRIKE, DART]
    assert picks(duel, "Strike, then Dart", 2) == [STRIKE, DART]


def test_tactics_and_stops_are_read_back_before_they_are_used(duel):
    reading = "use Dart in round 1; use Strike at Dawn"
    report = duel.text("unending duel --what-if --until 'Bao at 1 box' --tactic 'Dart then Dawn'")
    assert report.index(f"Ai Lin's orders: {reading}.") < report.index("Round 1")
    assert f"stop when Bao's {TAKEN} at least 1" in report
    assert reading in duel("unending duel --odds --tactic 'Dart then Dawn'")["policy"]
    assert reading in duel.text("unending compare --tactic 'Dart then Dawn'")
    asked = duel.result("unending orders Ai 'Dart then Dawn' --as Ai")
    assert (asked["tactic"], asked["choices"]["deeds"]["take"]) == (reading, ["Pearl", "Drops"])


def test_the_reading_comes_first_even_if_no_die_is_rolled(duel):
    report = duel.text("unending duel --tactic yield")
    assert report.index("Ai Lin's orders: yield.") < report.index("Ai Lin yields")


def test_a_foes_orders_are_not_posted(duel):
    post = duel.text("unending duel --seed 1 --format bbcode --tactic 'Bao: Dart' --tactic Strike")
    assert ("Ai Lin's orders" in post, "Bao's orders" in post) == (True, False)


@pytest.mark.parametrize(
    "tactic",
    [
        "Dart twice, then Strike, then Dart",
        "Dart until Bao has taken a box, then Strike; Dart",
        "Dart while Bao's anam is above 3; Strike; Dart",
        "Strike if we have the tempo; Dart",
        "Dart; take Drops in round 4; yield if physical stress is at least 2",
    ],
)
def test_the_solver_holds_these_orders_as_they_are_played(duel, tactic):
    duel("set Bao techniques.Dart.aspects.wood=15 revealed=true")
    solved = duel("unending duel --odds --tactic", tactic)
    trials = duel("unending duel --simulate 150 --workers 1 --seed 1 --tactic", tactic)
    exact, seen = (each["odds"]["winner"]["distribution"]["Ai Lin"] for each in (solved, trials))
    assert solved["method"] == "exact"
    assert seen == pytest.approx(exact, abs=0.11)


def test_orders_that_come_to_the_same_have_the_same_exact_odds(duel):
    duel("set Bao revealed=true")
    # From 12 anam, Strike at 4 is used just twice above 4; and Bao pays 2 of 9 in each round.
    rest = "--tactic", "Bao: Dart", "--spare", "pills"
    by_anam = wins(duel, "--tactic", "Strike if anam > 4; Dart", *rest)
    for tactic in ("Strike twice, then Dart", "Strike if Bao's anam > 5; Dart"):
        assert wins(duel, "--tactic", tactic, *rest) == pytest.approx(by_anam)


def test_a_condition_that_the_solver_cannot_hold_is_named(duel):
    play = Play("unending.duel", {"tactic": ["Strike if we lost the last round; Dart"]})
    with Campaign.open(duel.path) as campaign:
        odds = campaign.seat().studies.odds(play, otherwise=12)
    assert (odds.method, "by the last round" in odds.why) == ("simulated", True)


def test_the_group_simulator_follows_a_sequence_and_a_saved_move(start):
    gm = start(SHEETS)
    gm("unending npc Cur 6d10s7 --threshold 4 --boxes 1")
    tactic = "Strike once, then Dart; save Dawn for Bao"
    line = f"unending duel Ai --against Cur --against Bao --tactic '{tactic}'"
    quick = gm(f"{line} --odds")
    slow = gm(f"{line} --rounds 999 --simulate 80 --workers 1 --seed 1")
    assert quick["trials"] == 10_000
    rounds = [each["odds"]["rounds"]["mean"] for each in (quick, slow)]
    assert rounds[1] == pytest.approx(rounds[0], rel=0.15)
