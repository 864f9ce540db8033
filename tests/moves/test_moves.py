"""Moves of the GM's own, proved on three systems that are not ours."""

from fractions import Fraction
from itertools import product

import pytest

from dantian.errors import Refused
from dantian.seat import Campaign, Play
from tests.kit import GM

HEROES = """
game = "plain"
[[characters]]
name = "Kira"
player = true
counters = { edge = 2, sharp = 1, lore = 15, momentum = 0, harm = { value = 0, max = 3 } }
inventory = ["Torch"]
[[characters]]
name = "Troll"
counters = { edge = 4, harm = { value = 0, max = 9 } }
"""
THREE_BANDS = """
[[moves]]
name = "Look"
roll = "2d6 + @{sharp}"
outcomes = [
    { on = "10 or more", name = "full" },
    { on = "7 to 9", name = "partial", do = ["momentum += 1"] },
    { on = "6-", name = "miss", do = ["harm += 1d4"] },
]
"""
ACTION_ROLL = """
[[moves]]
name = "Face Danger"
roll = "1d6 + @{edge}"
beats = ["1d10", "1d10"]
outcomes = [{ on = "2", name = "strong" }, { on = "1", name = "weak" }, { on = "0", name = "miss" }]
"""
DEGREES = """
[[moves]]
name = "Study"
blanks = { difficulty = [] }
roll = "1d100! + @{lore} vs @{difficulty}"
outcomes = [
    { on = "100+", name = "legend" },
    { on = "30-99", name = "great" },
    { on = "0-29", name = "fair" },
    { on = "failure", name = "failed" },
]
"""


@pytest.fixture
def gm(tmp_path):
    return GM.start(tmp_path, HEROES + THREE_BANDS + ACTION_ROLL + DEGREES)


def chances(gm, line):
    return gm.odds(line)["outcome"]["distribution"]


def counter(gm, name, who="Kira"):
    return gm.show(who)["counters"][name]["value"]


def test_two_dice_and_a_stat_fall_in_three_bands(gm):
    totals = [one + other + 1 for one, other in product(range(1, 7), repeat=2)]
    ways = [
        sum(low <= total <= high for total in totals) for low, high in ((10, 13), (7, 9), (3, 6))
    ]
    wanted = dict(zip(("full", "partial", "miss"), (n / 36 for n in ways), strict=True))
    assert chances(gm, "play Look Kira") == pytest.approx(wanted)
    assert gm.result("play Look Kira --dice 1,2,4") == {
        "total": 4,
        "outcome": "miss",
        "leads_to": None,
    }
    assert counter(gm, "harm") == 3


def test_an_action_die_against_two_challenge_dice(gm):
    odds = chances(gm, "play Face Kira")
    assert (odds["strong"], odds["miss"]) == pytest.approx((139 / 600, 199 / 600))
    assert gm.result("play Face Kira --dice 4,6,5")["outcome"] == "weak"


def test_degrees_of_success_and_a_hundred_that_rolls_again(gm):
    # Against 60 with 15: 45 to 74 is fair, 75 to 144 great, and 145 takes a 100 and then 45.
    legend = Fraction(1, 100) * Fraction(56, 100)
    wanted = {"failed": 0.44, "fair": 0.30, "great": 0.26 - float(legend), "legend": float(legend)}
    assert chances(gm, "play Study Kira --with difficulty=60") == pytest.approx(wanted)
    assert gm.result("play Study Kira --with difficulty=60 --dice 100,45")["outcome"] == "legend"
    assert gm.pending("play Study Kira")["who"] == "GM"


def adding(gm, tmp_path, move, how=None):
    (file := tmp_path / "move.toml").write_text(f'game = "{gm("show")["game"]}"\n[[moves]]\n{move}')
    return (how or gm)("import --update", file)


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        (
            'roll = "1d6"\noutcomes = [{ on = "1-2" }, { on = "4-6" }]',
            "No outcome has 3, after outcome 1",
        ),
        ('roll = "1d6"\noutcomes = [{ on = "1-4" }, { on = "4-6" }]', "both have 4"),
        ('roll = "1d6+@{edge}"\noutcomes = [{ on = "3-" }, { on = "4-6" }]', "No outcome has 7+"),
        ('roll = "1d6+@{edg}"\noutcomes = [{ name = "a" }]', 'Did you mean "edge"'),
        ('outcomes = [{ do = ["momentun += 1"] }]', "outcome 1: No character has a counter"),
        ('outcomes = [{ then = "New" }]', "circle: New, then New"),
        ('outcomes = [{ on = "7 or so" }]', '"or so" could not be read'),
        ('outcomes = [{ do = ["name = Other"] }]', 'counter or number "name"'),
        ('outcomes = [{ on = "else" }, { on = "otherwise" }]', "say what is rolled"),
        ('cost = ["edge -= 1", "Edge -= 1"]\noutcomes = [{ name = "a" }]', "takes Edge twice"),
        ('cost = ["edge -= 1d4"]\noutcomes = [{ name = "a" }]', "cannot be rolled"),
        ('when = "she feels lucky"\noutcomes = [{ name = "a" }]', "when: "),
    ],
)
def test_a_move_that_could_go_wrong_is_refused_with_the_place(gm, tmp_path, move, cause):
    assert cause in adding(gm, tmp_path, f'name = "New"\n{move}', gm.refused)


def test_a_cost_a_condition_and_a_target(gm, tmp_path):
    adding(
        gm,
        tmp_path,
        """name = "Burn"
        when = "momentum at least 1"
        cost = ["inventory -= Torch"]
        [[moves.outcomes]]
        do = ["target.harm += @{edge}", "effects += Bold: +1 on Look on the next roll"]""",
    )
    assert "only while momentum at least 1" in gm.refused("play Burn Kira --against Troll")
    gm("play Look Kira --dice 3,4")
    assert "needs a target" in gm.refused("play Burn Kira")
    gm("play Burn Kira --against Troll")
    assert (counter(gm, "harm", "Troll"), gm.show("Kira")["inventory"]) == (2, [])
    assert "takes Torch" in gm.refused("play Burn Kira --against Troll")
    assert [gm.result("play Look Kira --dice 5,5")["total"] for _ in range(2)] == [12, 11]


def test_changing_a_move_never_changes_the_past(gm):
    gm("set Kira counters.sharp=2")
    gm("play Look Kira --dice 3,3")
    gm("set Look", "roll=2d6 + 100")
    gm("amend 1 Kira counters.sharp=3")
    totals = [e["result"]["total"] for e in gm("log --all")["entries"] if e["action"] == "play"]
    assert totals == [8, 9]


def test_a_move_in_another_game_reads_and_changes_its_sheets(tmp_path):
    gm = GM.start(tmp_path, "unending")
    adding(
        gm,
        tmp_path,
        """name = "Haggle"
        roll = "@{Survival}d6 + @{anam}"
        outcomes = [{ on = "20+", do = ["money += @{total}", "anam -= 99"] }, { on = "19-" }]""",
    )
    gm("unending trait gain Yue Shrewd", "She gains one extra die on Haggle.")
    before = gm.show("Yue")
    total = gm.result("play Haggle Yue --dice 3,3,3,3,3,3,3,3")["total"]
    after = gm.show("Yue")
    assert (total, after["money"], after["anam"]) == (
        24 + before["anam"],
        before["money"] + total,
        0,
    )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("table.txt", "[B]Omens (d6)[/B]\n1-3: Crows\n4–5 A red moon\n6. Silence"),
        ("table.txt", "Omens\n[TABLE][TR][TD]1-3[/TD][TD]Crows[/TD][/TR]\n"
         "[TR][TD]4-5[/TD][TD]A red moon[/TD][/TR]\n[TR][TD]6[/TD][TD]Silence[/TD][/TR][/TABLE]"),
        ("table.csv", "Omens,\nd6,Result\n1-3,Crows\n4-5,A red moon\n6,Silence"),
    ],
)  # fmt: skip
def test_a_table_is_pasted(gm, tmp_path, name, text):
    (file := tmp_path / name).write_text(text, encoding="utf-8")
    gm("import --kind table", file)
    assert chances(gm, "play Omens") == pytest.approx(
        {"Crows": 1 / 2, "A red moon": 1 / 3, "Silence": 1 / 6}
    )


def test_players_make_moves_and_do_not_read_or_roll_the_gms_tables(gm, tmp_path):
    adding(gm, tmp_path, 'name = "Plot"\noutcomes = [{ say = "Ambush" }, { say = "Betrayal" }]')
    assert "Betrayal" not in gm.text("export --as Kira")
    with Campaign.open(gm.path) as campaign:
        seat = campaign.seat("Kira")
        offered = {offer.words["move"] for offer in seat.offers().offers if offer.action == "play"}
        assert offered == {"Look", "Face Danger", "Study"}
        assert seat.request(Play("play", {"move": "Face", "character": "Kira"})).result
        with pytest.raises(Refused, match="Only the GM"):
            seat.request(Play("play", {"move": "Plot", "character": "Kira"}))


def test_a_cost_can_fill_a_track_until_it_is_full(tmp_path):
    push = '[[moves]]\nname = "Push"\ncost = ["harm += 2"]\noutcomes = [{ say = "On." }]'
    gm = GM.start(tmp_path, HEROES + push)
    gm("play Push Kira")
    assert "Push adds 2 harm, and Kira has 2 of 3." in str(gm.refused("play Push Kira"))


def test_an_effect_counts_on_what_a_move_reads_and_never_on_a_table(tmp_path):
    market = """
[[moves]]
name = "Market"
outcomes = [{ on = "1-5", name = "rain" }, { on = "6", name = "tea", do = ["momentum += 1"] }]
"""
    gm = GM.start(tmp_path, HEROES + THREE_BANDS + market)
    gm("effect Kira Blessed +1")
    gm("effect Kira Alert", "+1 on sharp")
    assert chances(gm, "play Market Kira")["tea"] == pytest.approx(1 / 6)
    # 2d6 + 3 reaches 10 on 7 or more.
    assert chances(gm, "play Look Kira")["full"] == pytest.approx(21 / 36)


def test_a_move_pays_anam_without_losing_its_aspects(tmp_path):
    sheets = """
game = "unending"
[[artists]]
name = "Yue"
anam = { water = 6, unaspected = 2 }
[[moves]]
name = "Burn"
cost = ["anam -= 3"]
outcomes = [{ say = "It burns.", do = ["drive += 0.1"] }]
"""
    gm = GM.start(tmp_path, sheets)
    assert "gains 0.1 drive" in gm.text("play Burn Yue")
    assert "water = 5" in gm.text("export")


def test_a_long_list_of_moves_does_not_crowd_out_one_that_takes_a_target():
    many = "".join(THREE_BANDS.replace("Look", f"Look {n}") for n in range(150))
    shove = THREE_BANDS.replace("Look", "Shove").replace("harm +=", "target.harm +=")
    with Campaign.create(None, HEROES + many + shove) as campaign:
        for seat in (campaign.seat("Kira"), campaign.seat()):
            offers = seat.offers("Troll", by="Kira").offers
            assert [each.words["move"] for each in offers if each.action == "play"] == ["Shove"]


def test_the_overview_has_a_line_for_each_move_and_keeps_a_tables_rows_from_players():
    loot = '[[moves]]\nname = "Loot"\noutcomes = [{ name = "gold" }, { name = "a curse" }]\n'
    with Campaign.create(None, HEROES + THREE_BANDS + loot) as campaign:
        gms, kiras = (repr(campaign.seat(who).overview().blocks()) for who in (None, "Kira"))
    assert "2d6 + sharp: full, partial or miss" in kiras
    assert "1d2: gold or a curse" in gms
    assert "curse" not in kiras


def own_move(tmp_path, roll, outcomes='{ on = "success" }, { on = "failure" }'):
    move = f'[[moves]]\nname = "Try"\nroll = "{roll}"\noutcomes = [{outcomes}]'
    return GM.start(tmp_path, HEROES + move)


@pytest.mark.parametrize(
    ("typed", "saved"),
    [
        ("2d6 + Edge", "2d6 + @{Edge}"),
        ("d20+edge-sharp vs target.edge", "d20+@{edge}-@{sharp} vs @{target.edge}"),
        ("max(edge, sharp) + 1d6 [fire, ice]", "max(@{edge}, @{sharp}) + 1d6 [fire, ice]"),
        ("1d20 vs lore", "1d20 vs @{lore}"),
        ("2d6 for luck, edge", "2d6 for luck, edge"),
        ("5d10 >= edge", "5d10 >= @{edge}"),
    ],
)
def test_a_bare_name_in_a_roll_is_a_number_on_the_sheet(tmp_path, typed, saved):
    assert own_move(tmp_path, typed, '{ say = "So" }').show("Try")["roll"] == saved


@pytest.mark.parametrize(
    ("roll", "chance"),
    [
        ("1d100 <= Lore", 0.15),
        ("d100<lore", 0.14),
        ("1d100 <= lore * 2", 0.3),
        ("1d100 <= 40", 0.4),
        ("3d6 <= lore", 206 / 216),
        ("1d20 + edge > lore", 0.35),
    ],
)
def test_a_roll_may_have_to_come_under_a_number(tmp_path, roll, chance):
    found = chances(own_move(tmp_path, roll), "play Try Kira")
    assert float(Fraction(found["success"])) == pytest.approx(chance)


def test_a_roll_under_a_skill_is_told_so_and_a_bonus_helps_it(tmp_path):
    gm = own_move(tmp_path, "1d100 <= lore")
    gm("play Try Kira --dice 16")
    assert "Total 16, needing 15 or less, with lore 15. Failure." in gm.text("post")
    gm("effect Kira Keen '+5 on Try'")
    assert gm.result("play Try Kira --dice 20")["outcome"] == "success"
    assert 'Did you mean "lore"' in gm.refused("set Try 'roll=1d100 <= lorr'")


def test_pasted_rows_that_look_like_rules_are_pointed_out(gm, tmp_path):
    rows = ["Fog for 2 miles", "1d4 bog wights", "Sinkhole! Lose 2 HP"]
    (table := tmp_path / "marsh.txt").write_text("\n".join(["Marsh", *rows]))
    readings = gm.result("import --kind table", table)["readings"]
    assert [each["text"] for each in readings if not each["understood"]] == rows[1:]


def test_equally_likely_outcomes_are_both_named(tmp_path):
    gm = own_move(tmp_path, "1d6", '{ on = "1-3", name = "low" }, { on = "4-6", name = "high" }')
    told = gm.text("play Try --odds")
    assert "low or high, each 50%" in told or "high or low, each 50%" in told


def test_a_move_on_a_ballot_gives_its_outcomes_chances(gm, tmp_path):
    (ballot := tmp_path / "ballot.txt").write_text("[ ] Look round\n    play Look Kira\n")
    # Of 36 throws of 2d6 + 1, 16 give 7 to 9, and 10 give each of the others.
    assert "(44% partial, 28% full, 28% miss" in gm.text("ballot", ballot)


def test_a_meeting_is_told_under_its_heading(gm):
    gm("set Troll hidden=true")
    gm("meet Troll")
    assert "Now known: Troll." in gm.text("post")
