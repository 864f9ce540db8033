"""The ballot, and the winning plan as people really paste it."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dantian
from dantian.seat import Campaign
from dantian.seat.voting.winners import Runner, winners
from tests.sheets import CYCLE, QUEST

BALLOT = f"""The bell has rung.
# Not for readers.
[ ] Cycle at the Spring
    {CYCLE}
[ ] Swallow the Dew (up to 2)
    unending pill Mei Dew
[ ] Plan the theft (once)
    unending check Mei Stealth
[ ] Make friends
-[ ] With Ruan (2 picks)
    unending relationship Mei Ruan +1
-[ ] With the cook (free)
"""


@pytest.fixture
def voters(quest, written):
    quest.posted = quest.text("ballot --picks 3 --format bbcode", written(BALLOT, "ballot.txt"))
    quest.paste = lambda text: written(text, "winner.txt")
    return quest


@pytest.fixture(scope="module")
def read():
    voting = Campaign.create(None, QUEST).seat().voting
    voting.open(BALLOT, prospects=False)

    def plans(text):
        return [
            (plan.title, [step.action.partition(".")[2] for step in plan.steps], plan.unclear)
            for plan in voting.plans(text)
        ]

    return plans


def test_a_ballot_shows_options_and_prospects_and_no_commands(voters):
    lines = voters.posted.splitlines()
    assert lines[:3] == [
        "[B]The vote[/B] [I](3 picks)[/I]",
        "The bell has rung.",
        "[ ] Cycle at the Spring",
    ]
    # A d10s6 gives (5 - 1) / 10 and explodes one time in ten: 4 x 0.4 / 0.9 = 1.8 before the floor.
    assert lines[3].startswith(("[I](about 1.8 anam", "[I](about 1.9 anam", "[I](about 2 anam"))
    assert "[ ] Swallow the Dew (up to 2 times)\n[I](anam +5" in voters.posted
    assert lines[-3:] == [
        "[ ] Make friends",
        "-[ ] With Ruan (2 picks)",
        "-[ ] With the cook (free)",
    ]
    assert voters.text("ballot --again --format bbcode") == voters.posted
    assert "unending" not in voters.posted + json.dumps(voters("ballot --again --as Mei"))


def test_a_ballot_gives_the_chance_of_a_milestone():
    sheets = QUEST.replace('["water"]', '["air"]').replace("air = 5", "air = 1")
    voting = Campaign.create(None, sheets.replace("level = 4", "level = 1")).seat().voting
    (option,) = voting.open(f"[ ] Train\n{CYCLE} --into Crane").options
    # One die: 6 to 9 succeed, and a 10 does unless a 1 follows it. 0.4 + 0.1 x 0.9 = 49%.
    assert "49% to reach phase 2 of Crane's Beak" in option.prospects


def test_prospects_tell_no_secret():
    def posted(anam, price):
        sheets = QUEST.replace("anam = 19", f"anam = {anam}")
        ballot = f"""[ ] Duel\nunending duel Mei Ruan\n[ ] Open the box\nset Mei money+={price}
            [ ] Drink\nunending pill Mei Dew\nset Mei anam={anam} --secret"""
        return Campaign.create(None, sheets).seat().voting.open(ballot).blocks()

    assert posted(19, 5) == posted(1, 500)


def test_the_plan_is_one_turn_with_one_undo(voters):
    before = voters.text("export")
    plan = voters.paste("[X] Plan Thirst\n-[X] Swallow the Dew x2\n-[X] Plan the theft")
    turn = voters("vote", plan)
    assert [step["title"] for step in turn["steps"]][:2] == ["Plan Thirst", "Mei takes Dew"]
    assert voters.show("Mei")["anam"] == 20
    voters("undo")
    assert voters.text("export") == before
    voters("vote --dice 9,9,9", plan)
    voters("amend --line 4 --note Quietly")
    assert voters("log -n 1")["entries"][0]["rolls"][0]["faces"] == [9, 9, 9]


@settings(max_examples=150)
@given(
    st.sampled_from(["", "-", "--", "–", "—", "  • ", " - ", "[*]", "\t* "]),
    st.sampled_from(["[X]", "[x]", "[✓]", "[✔️]", "[✗]", "[✘]", "☒", "☑", "[1]", "[+]", "[75%]"]),
    st.sampled_from(["", " ", "[WEEK] ", " [Free Action] "]),
    st.sampled_from(["{}", "{}.", "{}!", "**{}**", "[B]{}[/B]", "*{}*", '[COLOR="red"]{}[/COLOR]']),
    st.sampled_from([str, str.lower, str.upper]),
    st.sampled_from([("", 1), (" x2", 2), (" (x2)", 2), ("×2", 2), (" X2.", 2), (" 2x", 2)]),
    st.sampled_from(
        ["", " (0/144)", " (about 2 anam)", " (58% hit, 42% miss)", " (up to 2 times)"]
    ),
)
def test_every_spelling(read, lead, marker, task, style, case, times, trailing):
    label = style.format(case("Swallow the Dew"))
    text = f"[X] Plan: Wet\r\n{lead}{marker}{task}{label}{times[0]}{trailing}\r\nNo. of Votes: 4"
    assert read(text) == [("Plan Wet", ["pill"] * times[1], [])]


@pytest.mark.parametrize(
    "uncounted",
    [
        "-[X] [S]Swallow the Dew[/S]",
        "[s]-[X] Swallow the Dew\n-[X] Sulk[/s]",
        "~~-[X] Swallow the Dew~~",
        "> -[X] Swallow the Dew",
        '[QUOTE="Ann, post: 1"]\n[QUOTE][X] Plan B[/QUOTE]\n-[X] Swallow the Dew\n[/QUOTE]',
        "-[-] Swallow the Dew",
        "I would never Swallow the Dew.",
        "Plan: Wet is the best, I think",
    ],
)
def test_what_does_not_count(read, uncounted):
    text = f"[X] Plan Wet\n-[X] Cycle at the Spring\n{uncounted}\n-[X] Plan the theft"
    assert read(text) == [("Plan Wet", ["cycle", "check"], [])]


@pytest.mark.parametrize(
    ("lines", "unclear"),
    [
        ("-[X] Swalow the Dew", "Swalow the Dew"),
        ("-[X] Swallow the Dew (only if safe)", "Swallow the Dew (only if safe)"),
        ("-[ ] Swallow the Dew", "Swallow the Dew"),
        ("-[X] Make friends", "Make friends"),
        ("-[X] Write-in\n--[X] Sing", "Sing"),
    ],
)
def test_what_is_unclear_is_never_guessed(read, lines, unclear):
    assert read(f"[X] Plan A\n{lines}") == [("Plan A", [], [unclear])]


def test_an_option_under_a_heading(read):
    assert read("[X] Make friends\n-[X] With Ruan") == [("Unnamed plan", ["relationship"], [])]


@pytest.mark.parametrize(
    ("paste", "cause"),
    [
        ("[X] Cycle at the Spring x4", "makes 4 picks, and the ballot allows 3"),
        ("[X] With Ruan\n[X] Swallow the Dew x2", "makes 4 picks"),
        ("[X] Plan the theft\n[X] plan the theft", "allows it once"),
        ("[X] Cycle at the Spring x999", "1 to 100"),
        ("Nice chapter!", "no vote"),
        ("[X] Plan Wet", "has no lines"),
        ("[X] Plan A\n-[X] With Ruan\n[X] Plan B\n-[X] With the cook", "2 plans: A and B"),
    ],
)
def test_refusals(voters, paste, cause):
    assert cause in voters.refused("vote", voters.paste(paste))


@pytest.mark.parametrize(
    ("ballot", "cause"),
    [
        ("[ ] A\n\n[ ] B\n  unending pill Mai Dew", "line 4"),
        ("[ ] Rest\n[ ] rest.", "twice"),
        ("unending pill Mei Dew", "[ ] Scout"),
    ],
)
def test_a_bad_ballot_leaves_the_last_one_standing(voters, ballot, cause):
    assert cause in voters.refused("ballot", voters.paste(ballot))


def test_an_option_that_can_no_longer_be_played_is_named(voters):
    voters("remove Spring")
    assert '"Cycle at the Spring": ' in voters.refused(
        "vote", voters.paste("☑ Cycle at the Spring")
    )


def test_a_write_in_waits_before_any_die(voters):
    plan = voters.paste("[X] Plan Odd\n-[X] Plan the theft\n-[X] Write-in: sing\n-[X] Swalow Dew")
    assert '"sing"' in voters.pending("vote", plan)["question"]
    voters.pending("answer command")
    assert "Mai" in voters.refused("answer 'unending check Mai Stealth'")
    assert voters.pending("answer 'roll 1d4'")["options"][0] == "Swallow the Dew"
    assert not any(entry["rolls"] for entry in voters("log")["entries"])
    turn = voters("answer Swallow --dice 2,3,4,1")
    assert [roll["faces"] for roll in turn["rolls"]] == [[2, 3, 4], [1]]
    assert voters.show("Mei")["anam"] == 15
    post = voters.text("post --no-sheets")
    assert post.count("Plan Odd") == 1
    assert "- Plan the theft\n  - sing\n  - Swallow the Dew\n" in post


def test_a_write_in_takes_a_pick_unless_it_is_left_out(voters):
    plan = voters.paste("[X] Cycle at the Spring x3\n[X] Sing")
    voters.pending("vote", plan)
    assert "makes 4 picks" in voters.pending("answer narrate")["question"]
    assert len(voters("answer Cycle")["rolls"]) == 2
    voters("undo")
    assert len(voters("vote --choose skip", plan)["rolls"]) == 3


def test_the_ballot_survives_undo_renames_and_export(voters, start):
    voters("roll 1d6")
    voters("undo")
    voters("set Ruan name Shu")
    voters("set Mei name Lin")
    voters("add artist Mei")
    moved = start(voters.text("export"))
    for gm, label in ((voters, "With Ruan"), (moved, "With Shu")):
        assert "[ ] With Shu" in gm.text("ballot --again")
        gm("vote", voters.paste(f"[X] {label}\n[X] Swallow the Dew"))
        assert ([*gm.show("Lin")["relationships"].values()], gm.show("Lin")["anam"]) == ([1], 15)


def test_a_ballot_and_its_vote_use_an_alias(voters):
    voters("set Ruan alias Stranger")
    assert "Ruan" not in voters.text("ballot --again --format bbcode")
    voters("vote", voters.paste("[X] With Stranger"))
    assert "Ruan" not in voters.text("post --full")


def test_plans_are_compared_or_picked_by_name(voters):
    tally = voters.paste(
        "[X] Plan One\n-[X] Swallow the Dew\n[X] Plan Two\n-[X] Swallow the Dew x2\n[X] Plan One"
    )
    one, two = voters("vote --odds --watch Mei.anam", tally)["compared"]
    assert (one["odds"]["Mei"]["anam"]["mean"], two["odds"]["Mei"]["anam"]["mean"]) == (15, 20)
    assert not voters("log")["entries"]
    voters("vote --plan two", tally)
    assert voters.show("Mei")["anam"] == 20


def test_the_plan_serves_as_the_phrase(voters):
    voters("seal")
    voters.refused("vote", voters.paste("[X] Cycle at the Spring x4"))
    turn = voters("vote", voters.paste("[X] Plan A\n-[X] **Plan the theft**"))
    assert turn["rolls"][0]["dice"] == "sealed"
    voters("vote", voters.paste("[X] Plan B\n-[X] Plan the theft"))
    voters("vote --phrase", voters.paste("[X] Plan C\n-[X] Cycle at the Spring (x2)"))
    phrases = json.loads(voters.text("reveal"))["phrases"]
    assert phrases == ["Plan A: Plan the theft", "Plan C: Cycle at the Spring x2"]


@pytest.mark.parametrize("game", ["unending", "qi", "seln", "elemental"])
def test_a_draft_can_be_read_back(start, game, tmp_path):
    gm = start(game)
    gm.text("ballot --no-odds --out draft.txt")
    first = (tmp_path / "draft.txt").read_text(encoding="utf-8").splitlines()[0]
    assert gm("ballot --again --no-odds")["options"][0]["label"] == first.removeprefix("[ ] ")


def test_a_draft_does_not_replace_a_ballot(voters):
    assert "unending cycle Mei --at Spring" in voters.text("ballot")
    assert voters.text("ballot --again --format bbcode") == voters.posted


def test_from_python():
    quest = dantian.Campaign.create(None, QUEST)
    assert "[ ] Plan the theft" in quest.ballot(BALLOT, picks=2)[0]
    assert quest.vote("[X] Swallow the Dew\n[X] Sing").question
    quest.answer("narrate")
    quest.ballot(BALLOT, picks=2)
    chapter = quest.post(into="Rain.\n{{update}}\n{{ballot}}")[0]
    assert chapter.index("Rain.") < chapter.index("Anam 15/32 (+5)") < chapter.index("[ ] Cycle")
    assert [entry.action for entry in quest.search("takes dew")] == ["run"]


def test_what_stands_under_a_narrated_write_in_is_narrated_with_it(voters):
    plan = voters.paste("[X] Plan Odd\n-[X] Sing\n--[X] loudly\n-[X] Dance")
    voters.pending("vote", plan)
    assert '"Dance"' in voters.pending("answer narrate")["question"]


def test_the_gm_is_told_when_a_post_stops_at_their_question(voters):
    voters.pending("vote", voters.paste("[X] Sing"))
    assert "still waits for you" in voters.run("post").err


def test_a_ballot_with_no_picks_set_is_not_said_to_allow_one():
    lines = [Runner(title, votes, frozenset({""}), 1) for title, votes in (("A", 5), ("B", 4))]
    assert "sets no number of picks" in winners(lines, None).lost[1]
    assert winners(lines, 1).lost[1] == "The ballot allows 1 pick."
