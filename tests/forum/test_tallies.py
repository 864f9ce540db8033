"""Whole tallies: who won, what fills a blank, and that no line goes missing."""

import json
import re
from random import Random

import pytest

import dantian
from dantian.errors import Refused
from dantian.games.unending.sheets import Artist
from dantian.seat import Answer, Campaign, Cancel, Play, Redo, Seal, Undo
from dantian.seat.voting.outline import text_of
from tests.sheets import CYCLE, QUEST

SHEETS = f"""{QUEST}
[[wonders]]
name = "Gate of Winds"
aspects = ["air"]
rating = 100

[[wonders]]
name = "Owl Shrine"
aspects = ["air"]
rating = 100
hidden = true
"""
LONG = (
    "Go down to the ferry. The ferryman has been asking after you for a week, and it would be "
    "rude to keep him waiting any longer than you already have."
)
BALLOT = f"""The bell has rung.
[ ] Soak
    {CYCLE}
[ ] Drink the Dew
    unending pill Mei Dew
[ ] Sneak out
    Nobody watches the east wall.
    unending check Mei Stealth
[ ] Cycle at ___ into ___
    unending cycle Mei --at ___ --into ___
[ ] {LONG}
[ ] Go down to the cellar. It is dark.
[ ] Fight Ruan
    unending duel Ruan Mei --first greedy --second greedy --rounds 1
[ ] Chores (free) (once)
-[ ] Sweep
-[ ] Cook

And in the evening?
[Evening]
[ ] Read
[ ] Sleep
"""


@pytest.fixture
def gm():
    seat = Campaign.create(None, SHEETS).seat()
    seat.voting.open(BALLOT, 3, prospects=False)
    return seat


def picked(gm, paste, *plan, **how):
    view = gm.voting.preview(paste, *plan, **how)
    return [f"?{pick.written}" if pick.doubt else pick.played for pick in view.picks]


def play(gm, paste, *answers, **how):
    """The plan's list, once each question has had its answer."""
    view = gm.request(gm.voting.vote(paste, **how))
    for answer in answers:
        view = gm.request(Answer(answer))
    assert not view.pending, view.pending
    return list((view.steps or [view])[0].result["picked"])


PLANS = [("Calm", ["Soak", "Sneak out"], 14), ("Wet", ["Drink the Dew"], 3)]
STYLES = {
    "count below": "[X] Plan {name}\n{lines}\nNo. of Votes: {count}\nAnn\nBo\n",
    "people": "  • [X] Plan: {name}\n{lines}\n{count} people have voted\n",
    "bare": "[X] Plan {name}\n{lines}\n{count}\n",
    "both": "{count}\n[X] Plan {name}\n{lines}\n{count} people have voted\n",
    "above": "{count}\n[X] Plan {name}\n{lines}\n",
    "under the name": "[X] Plan {name}\n{count} votes\n{lines}\n",
    "in the box": "[{count}] Plan {name}\n{lines}\n",
    "two boxes": "[{count}][X] Plan {name}\n{lines}\n",
    "after the name": "[X] Plan {name} ({count} votes)\n{lines}\n",
    "spoiler": "[b][X] Plan: ◈{name}[/b]\n{lines}\n[spoiler=No. of Votes: {count}]Ann[/spoiler]\n",
    "markdown": "**\\[X\\] Plan {name}**\n{lines}\n\n**Votes: {count}**\n\n---\n",
    "table": "[TABLE][TR][TD]{count}[/TD][TD][X] Plan {name}[/TD][/TR][/TABLE]\n{lines}\n",
}


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("order", [1, -1])
def test_the_highest_count_wins_however_it_is_printed(gm, style, order):
    paste = "Vote Tally : Plum Hill\n\n" + "".join(
        STYLES[style].format(name=name, lines="\n".join(f"-[X] {x}" for x in lines), count=count)
        for name, lines, count in PLANS[::order]
    )
    view = gm.voting.preview(paste + "\nTotal No. of Voters: 17")
    assert [pick.played for pick in view.picks] == ["Soak", "Sneak out"]
    assert {e.title: (e.standing, e.fate) for e in view.entries} == {
        "Plan Calm": ("14 votes", "won"),
        "Plan Wet": ("3 votes", "lost"),
    }


@pytest.mark.parametrize(
    ("paste", "expected"),
    [
        ("[X] Plan A\n-[X] Soak\nNo. of Votes: 14\n[X] Sneak out\nNo. of Votes: 9", ["Soak"]),
        ("[X] Plan A\n-[X] Soak\n2 people have voted\n[X] Sweep\n1 person has voted", ["Soak"]),
        ("[X] Plan A\n-[X] Soak\n[X] Sneak out", ["Soak", "?Sneak out"]),
        ("[X] Soak\n14\n[X] Sneak out\n7\n[X] Drink the Dew\n6", ["Soak", "Sneak out"]),
        ("[9] Soak x2\n[8] Sneak out\n[7] Drink the Dew", ["Soak x2", "Sneak out"]),
        ("[X] Soak\n[X] Sneak out\n5 votes\n[X] Drink the Dew\n4 votes", ["Soak", "Sneak out"]),
        ("[100%] Soak\n[0%] Sneak out\n-[X] Drink the Dew", ["Soak"]),
        ("[X] Soak\n[75%] Sneak out", ["Soak", "Sneak out"]),
        ("[1] Read\n[2] Sleep", ["Read"]),
        ("[X] Sleep\n9\n[X] Read\n8\n[X] Plan A\n-[X] Soak\n2", ["Sleep", "Soak"]),
        ("[X] Sleep\n9\n[X] Plan A\n-[X] Read\n2", ["Sleep"]),
        ("Task: Dawn\n[X] Soak\n4\n[X] Sneak out\n3\nTask: Noon\n[X] Drink the Dew\n2",
         ["Soak", "Drink the Dew"]),
        ("[X] Plan A\n-[X] Soak\n14\n[X][Also] Sneak out\n1", ["Soak"]),
        ("[X] Plan A\n-[X] Soak\n4 votes\nAnn\n[Redacted]\n[X] Sneak out\n3 votes", ["Soak"]),
        ("[X] Write-in", ["?Write-in"]),
        ("[X] Chores\n7\n-[X] Cook\n5\n-[X] Sweep\n2", ["Chores: Cook"]),
        ("[X] Plan A\n9 votes\n[X] Plan B\n-[X] Sneak out\n3 votes\n[X] Plan A\n-[X] Soak",
         ["Soak"]),
        ("[Dawn][X] Soak\n(X) Sneak out\n{x} Sweep", ["Soak", "Sneak out", "Chores: Sweep"]),
        ("[X][X] Soak", ["Soak x2"]),
        ("[X] Soak twice", ["Soak x2"]),
        ("[X] Go down to the ferry", [LONG.rstrip(".")]),
        ("[X] Go down to the ferry. The ferryman has…", [LONG.rstrip(".")]),
        ("[X] Sneak out. Nobody watches the east wall.", ["Sneak out"]),
        ("[X] Go down to the...", ["?Go down to the..."]),
    ],
)  # fmt: skip
def test_what_is_played(gm, paste, expected):
    assert picked(gm, paste) == expected


def test_the_nearest_option_to_a_slip_in_a_first_sentence(gm):
    question = gm.request(gm.voting.vote("[X] Go down too the fery")).pending
    assert question.options[0].startswith("Go down to the ferry.")
    assert max(map(len, question.options)) <= 60


def test_a_named_plan_wins_whatever_its_count(gm):
    paste = "[X] Sneak out\n14\n[X] Plan A\n-[X] Soak\n2"
    assert picked(gm, paste, "A") == ["Soak"]


def test_a_tie_is_asked_about(gm):
    paste = "[X] Plan A\n-[X] Soak\n4 votes\n[X] Plan B\n-[X] Sneak out\n4 votes"
    assert not gm.voting.preview(paste).settled
    assert play(gm, paste, "Plan B") == ["Sneak out"]
    assert gm.log(1).entries[0].steps[0].title == "Plan B"
    lines = "[X] Soak x2\n5\n[X] Sneak out\n4\n[X] Drink the Dew\n4"
    assert play(gm, lines, "Drink") == ["Soak x2", "Drink the Dew"]


def test_options_of_one_task_compete(gm):
    assert play(gm, "[X] Plan A\n-[X] Read\n-[X] Sleep", "Sleep") == ["Sleep"]
    assert play(gm, "[X][Dawn] Soak\n[X][Dawn] Sneak out", "Soak") == ["Soak"]


def test_the_gm_changes_lines_and_overrules_the_limit(gm):
    paste = "[X] Plan A\n-[X] Soak x3\n-[X] Sneek out\n-[X] Sing\n-[X] Sulk\n-[X] Dance"
    changes = {2: "Sneak out", 3: "narrate", 4: "skip", 5: "command: roll 1d4"}
    with pytest.raises(Refused, match="makes 6 picks"):
        play(gm, paste, changes=changes)
    assert play(gm, paste, changes=changes, overrule=True) == [
        "Soak x3", "Sneak out", "Sing", "Dance",
    ]  # fmt: skip


def test_terms_add_up_and_kinds_inherit_them(gm):
    assert len(play(gm, "[X] Soak x3\n[X] Chores\n-[X] Sweep")) == 2
    with pytest.raises(Refused, match="allows it once"):
        play(gm, "[X] Sweep\n[X] Cook")


def test_the_ballot_has_the_gms_prose_and_what_its_blanks_can_hold(gm):
    lines = [block.text for block in gm.voting.ballot().blocks()]
    assert lines[lines.index("[ ] Sneak out") + 1] == "Nobody watches the east wall."
    assert lines[-3:] == ["And in the evening?", "[ ][Evening] Read", "[ ][Evening] Sleep"]
    assert "Gate of Winds" in lines[lines.index("[ ] Cycle at ___ into ___") + 1]
    assert "Owl Shrine" not in "".join(lines)


@pytest.mark.parametrize("slip", ["unendng check Mei Stealth", "check Mei Stealth", "sett Mei a=1"])
def test_a_slip_in_a_command_is_not_posted_as_prose(gm, slip):
    with pytest.raises(Refused, match="line 2"):
        gm.voting.open(f"[ ] Sneak\n    {slip}")


@pytest.mark.parametrize(
    "line",
    [
        "Cycle at Gate of Winds into Crane's Beak",
        "cycle at the gate into cranes beak.",
        "Cycle at __Winds__ into [B]Beak[/B]",
        "Cycle at ___ into ___\n-[X] Gate of Winds\n-[X] Crane's Beak",
    ],
)
def test_a_blank_is_filled(gm, line):
    assert play(gm, f"[X] {line}") == ["Cycle at Gate of Winds into Crane's Beak"]
    assert gm.log(1).entries[0].steps[1].title.startswith("Mei cycles at Gate of Winds")


@pytest.mark.parametrize("place", ["Owl Shrine", "the Moon", "Gate of Winds or Spring", "___"])
def test_what_is_no_legal_move_is_asked_about(gm, place):
    question = gm.request(gm.voting.vote(f"[X] Cycle at {place} into Crane's Beak")).pending
    assert "Gate of Winds" in question.options
    assert "Owl Shrine" not in question.options
    steps = gm.request(Answer("Gate")).steps
    assert steps[1].title.startswith("Mei cycles at Gate of Winds")


def test_what_the_rules_need_besides_a_blank_is_asked_for():
    gm = Campaign.create(None, QUEST.replace('["water"]', '["water", "air"]')).seat()
    gm.voting.open("[ ] Cycle at ___\n    unending cycle Mei --at ___")
    assert gm.request(gm.voting.vote("[X] Cycle at Spring")).pending.options[:2] == ("water", "air")
    assert gm.request(Answer("air")).source.steps[1].args["aspect"] == "air"


def test_a_move_of_the_gms_own_can_have_a_blank():
    sheets = """game = "plain"
        characters = [{ name = "Ada", player = true, counters = { grit = 1, guile = 30 } }]
        [[moves]]
        name = "Dare"
        blanks = { way = ["grit", "guile"] }
        roll = "1d4 + @{way}"
        outcomes = [{ on = "20+", name = "yes" }, { on = "19 or less", name = "no" }]"""
    gm = Campaign.create(None, sheets).seat()
    gm.voting.open("[ ] Dare with ___\n  play Dare --with way=___\n[ ] Try to ___\n  play ___")
    assert picked(gm, "[X] Dare with luck") == ["?Dare with luck"]
    for vote, answers in (("Dare with guile", ()), ("Try to dare", ("way=guile",))):
        play(gm, f"[X] {vote}", *answers)
        assert gm.log(1).entries[0].result["outcome"] == "yes"


def test_a_blank_that_cannot_be_listed_is_checked_by_its_rule(gm):
    gm.voting.open("[ ] Find ___ coins\n    set Mei money+=___")
    assert play(gm, "[X] Find 7 coins") == ["Find 7 coins"]
    assert play(gm, "[X] Find many coins", "2") == ["Find 2 coins"]
    assert gm.sheet("Mei").values["money"] == 9


@pytest.mark.parametrize("game", ["unending", "qi", "seln", "elemental"])
def test_any_sheet_in_a_drafted_move_can_be_left_to_the_voter(start, game):
    with Campaign.open(start(game).path) as campaign:
        voting, tried = campaign.seat().voting, 0
        editor = voting.editor()
        for item in editor.items(voting.draft())[:6]:
            part = [part for part in editor.move(item.commands[0]).parts if part.value][-1]
            voting.open(text_of([item]), prospects=False)
            (whole,) = voting.preview(f"[X] {item.label}").picks
            editor.change(item, 0, part, "___")
            voting.open(text_of([item]), prospects=False)
            (pick,) = voting.preview(f"[X] {item.label.replace('___', part.value)}").picks
            assert (pick.doubt, sorted(pick.moves[0])) == ("", sorted(whole.moves[0]))
            tried += 1
        assert tried


@pytest.mark.parametrize(
    "paste",
    [
        "[X] Fight Ruan\n-[X] Never use Crane's Beak\n-[X] Take a pill at 5 anam",
        "[X] Plan Safe\n-[X] Never use Crane's Beak\n-[X] Take a pill at 5 anam\n6 votes",
        "[X] Never use Crane's Beak\n6 votes\n[X] Take a pill at 5 anam\n5 votes",
        "[X] Plan Safe\nNever use Crane's Beak.\nTake a pill at 5 anam.\n6 votes",
        "[X] Plan Safe\n-[X] Fight Ruan\n--[X] Never use Crane's Beak\n--[X] At 5 anam:\n"
        "---[X] take a pill",
    ],
)
def test_a_battle_plan_becomes_the_heros_tactic(gm, paste):
    assert play(gm, paste) == ["Fight Ruan"]
    (orders,) = (x for x in gm.log(1).entries[0].steps[1].lines if x.startswith("Mei's orders"))
    assert "take Dew if anam is at most 5; never use Crane's Beak" in orders


BATTLE = """[X] Plan Poke
-[X] Fight Ruan
--[X] If anam is at most 5:
---[X] Take Dew
--[X] Yield with 2 boxes left"""
ORDERS = "Mei's orders: take Dew if anam is at most 5; yield if boxes left are at most 2."


@pytest.mark.parametrize(
    "option", ["Fight Ruan\nunending fight Mei Ruan", "Fight Ruan", "Sweep the yard"]
)
def test_orders_are_given_a_fight_that_the_ballot_lacks(gm, option):
    gm.voting.open(f"[ ] {option}", 1, prospects=False)
    offer = gm.voting.preview(BATTLE).offer
    assert (offer.action, bool(offer.args)) == ("unending.duel", "fight" in option)
    changes = {0: "command: unending duel Mei Ruan --rounds 1"}
    assert gm.voting.preview(BATTLE, changes=changes).settled
    *_, duel = gm.request(gm.voting.vote(BATTLE, changes=changes)).steps
    assert duel.lines[0].startswith(ORDERS.removesuffix("."))
    with pytest.raises(Refused, match="takes no orders"):
        gm.voting.preview(BATTLE, changes={0: "command: roll 1d4"})


def test_orders_reach_a_round_of_the_fight_that_their_option_begins(gm):
    gm.voting.open("[ ] Fight Ruan\nunending fight Mei Ruan\nunending round", prospects=False)
    assert gm.voting.preview(BATTLE).picks[0].orders == ORDERS


def test_a_plan_is_read_alike_whole_and_line_by_line(gm):
    duel = Play("unending.duel", {"artists": ["Mei", "Ruan"], "tactic": BATTLE.splitlines()})
    assert gm.request(duel, what_if=True).lines[0].startswith(ORDERS.removesuffix("."))


def test_names_under_a_count_are_voters(gm):
    view = gm.voting.preview(
        "Round 3\n[X] Soak\nNo. of Votes: 3\nAlder\nOld Bream, Cato_9\nThanks all\n\n"
        "[X] Sweep\n2 votes\nSneak out\nAlder\nTotal No. of Voters: 3"
    )
    assert view.voters == ["Alder", "Old Bream", "Cato_9"]
    assert [text for text, _ in view.asides] == [
        "Round 3",
        "Thanks all",
        "Sneak out",
        "Total No. of Voters: 3",
    ]


def test_orders_go_with_a_fight_that_is_left_out(gm):
    paste = "[X] Fight Ruan\n-[X] Take a pill at 5 anam\n[X] Sweep"
    assert picked(gm, paste, changes={1: "skip"}) == ["Chores: Sweep"]
    assert not any(pick.fight for pick in gm.voting.preview(paste, changes={1: "narrate"}).picks)


def test_readers_hear_nothing_of_a_vote_until_it_is_settled(gm):
    gm.request(gm.voting.vote("[X] Plan Loud\n-[X] Sing"))
    assert gm.looking_as().log().entries == []


def test_an_order_that_cannot_be_read_is_reworded_before_the_fight(gm):
    view = gm.request(gm.voting.vote("[X] Fight Ruan\n-[X] Tickle him"))
    assert ("Tickle" in view.pending.question, view.rolls) == (True, [])
    with pytest.raises(Refused):
        gm.request(Answer("Tickle him twice"))
    assert "yield" in " ".join(gm.request(Answer("yield at 2 boxes")).steps[1].lines)


def test_a_vote_is_one_undo_with_all_its_questions(gm):
    before = gm.export()
    play(gm, "[X] Drink the Dew\n[X] Sing\n[X] Hum", "command", "skip", "command", "roll 1d4")
    after = gm.export()
    gm.request(Undo())
    assert (gm.export(), gm.waiting()) == (before, [])
    gm.request(Redo())
    assert (gm.export(), gm.waiting()) == (after, [])


def test_undo_spares_what_was_played_while_the_vote_waited():
    quest = dantian.Campaign.create(None, QUEST)
    quest.ballot("[ ] Drink\nunending pill Mei Dew")
    quest.vote("[X] Drink\n[X] Sing")
    quest.run("set Mei money=7")
    quest.answer("narrate")
    quest.undo()
    mei = quest.sheet(Artist, "Mei")
    assert (mei.money, mei.held) == (7, 10)


def test_a_second_vote_waits_for_the_first(gm):
    gm.request(gm.voting.vote("[X] Sing"))
    with pytest.raises(Refused, match="still waits"):
        gm.voting.vote("[X] Soak")


def test_a_write_in_can_use_what_an_earlier_one_made(gm):
    answers = "command", "add artist Bao", "command", "unending relationship Mei Bao +1"
    play(gm, "[X] Meet a stranger\n[X] Befriend him", *answers)
    assert [*gm.sheet("Mei").values["relationships"].values()] == [1]


def test_a_vote_that_is_taken_back_is_not_the_phrase(gm):
    def phrase():
        return gm._chronicle.seals.active().phrase

    gm.request(Seal())
    play(gm, "[X] Plan A\n-[X] Soak")
    gm.request(Undo())
    assert phrase() is None
    gm.request(Redo())
    assert phrase() == "Plan A: Soak"
    gm.request(gm.voting.vote("[X] Plan B\n-[X] Sing", phrase=True))
    gm.request(Cancel())
    assert phrase() == "Plan A: Soak"


def test_only_the_gm_is_told_of_the_losers(gm):
    view = gm.request(gm.voting.vote("[X] Soak\n9\n[X] Insult the GM\n1\n> [X] Read"))
    told = " ".join(view.steps[0].lines)
    assert ("Insult the GM" in told, "Read" in told) == (True, True)
    assert "Insult" not in json.dumps(gm.looking_as().log().json())


def test_damage_changes_the_picks_or_is_put_to_the_gm(gm):
    random = Random(1)
    lines = ["Soak x2", "Sneak out", "Go down to the ferry.", "Cycle at Gate into Crane's Beak"]
    for _ in range(80):
        words = (line := random.choice(lines)).split()
        words.insert(random.randint(0, len(words)), random.choice(["not", "never", "7", "goose"]))
        assert picked(gm, f"[X] {' '.join(words)}") != picked(gm, f"[X] {line}"), words


def test_no_line_of_a_damaged_tally_goes_missing(gm):
    random = Random(2)
    marks = ["[X] ", "-[X] ", "--[x]", "(X) ", "[Y] ", "X] ", "- ", "", "[ ] ", "> [X] ", "[-] ",
             "[0%] ", "[3] ", "[Noon][X] ", "[X] Plan ", "-[X] Plan "]  # fmt: skip
    for _ in range(300):
        names = [f"zq{letter}" for letter in "abcdefgh"[: random.randint(2, 8)]]
        ends = ["", "", "", "\n", "\n4 votes", "\n2"]
        paste = "[X] Soak\n" + "\n".join(
            random.choice(marks) + n + random.choice(ends) for n in names
        )
        try:
            shown = json.dumps(gm.voting.preview(paste).json())
        except Refused as error:
            assert "has no lines" in error.cause  # noqa: PT017
        else:
            assert [name for name in names if name not in shown] == [], paste


def test_the_command_line_previews_and_changes(start, written):
    gm = start(SHEETS)
    gm("ballot --picks 1 --no-odds", written(BALLOT, "ballot.txt"))
    tally = written("[X] Plan A\n-[X] Soak\n-[X] Drnk the Dew\n5 votes\n[X] Sneak out\n2 votes")
    shown = gm.text("vote --preview", tally)
    assert re.search(r"(?s)Line 1: Soak.*Line 2: Drnk.*Sneak out +It lost to Plan A", shown)
    assert not gm("log")["entries"]
    assert "--overrule" in gm.refused("vote --change '2=Drink the Dew'", tally)
    gm("vote --change 1=skip --change '2=Drink the Dew x2' --overrule", tally)
    assert gm.show("Mei")["anam"] == 20
