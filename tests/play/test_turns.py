"""Typed dice, waiting choices, scripts, and no quiet rerolls."""

import pytest

from dantian.seat import Campaign, Play
from tests.sheets import ATTACK, CYCLE, VAULT


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("--dice 6,6,6", "too few"),
        ("--dice 6,6,6,6,6", "too many"),
        ("--dice 6,6,6,11", "11"),
        ("--dice 6,6,6,x", '"x"'),
        ("--dice 10,6,6,6", "too few"),
        ("--totals 3,4", "too many"),
        ("--totals -1", "cannot come to"),
        ("--totals 3 --dice 1", "not both"),
    ],
)
def test_typed_dice_must_fit(quest, typed, cause):
    assert cause in quest.refused(f"{CYCLE} {typed}")


def test_a_question_mark_is_rolled_here(quest):
    (roll,) = quest(f"{CYCLE} --dice 6,?,7,1 --seed 3")["rolls"]
    assert (roll["faces"][0], roll["faces"][2:4], roll["dice"]) == (6, [7, 1], "typed and seeded")


def test_changes_are_reported(quest):
    changes = quest(f"{CYCLE} --dice 6,7,8,2")["changes"]
    assert {"who": "Mei", "field": "anam", "before": 10, "after": 13} in changes


def test_what_ifs_and_odds_save_nothing(quest):
    before = quest.text("export")
    assert quest(f"{CYCLE} --totals 4 --what-if")["what_if"]
    for format in ("text", "bbcode", "markdown", "discord"):
        assert "what-if" in quest.text(f"{CYCLE} --what-if --format {format}")
    quest.odds(CYCLE)
    assert (quest.text("export"), quest("log")["entries"]) == (before, [])


def test_a_house_rule_for_one_call_leaves_the_campaigns(quest):
    quest("set Mei drive 0.5")
    assert quest.result(f"{CYCLE} --totals 5 --rule rounding=down")["anam"] == 2
    assert quest.result(f"{CYCLE} --totals 5")["anam"] == 3
    assert "rounding" in quest.refused(f"{CYCLE} --rule roundng=down")


def test_a_choice_waits_with_its_dice(vault):
    assert vault.pending(f"{ATTACK} --dice 5,5")["options"] == ["Ward", "none"]
    assert "Choose from" in vault.refused("answer Parry")
    done = vault("answer none")
    # Two hits in a set of two.
    assert (done["rolls"][0]["faces"], done["result"]["damage"]) == ([5, 5], 4)
    vault("undo")
    assert vault("answer ward")["result"]["damage"] == 1


def test_an_advance_answer_that_does_not_fit_waits(vault):
    assert vault.pending(f"{ATTACK} --dice 5,5 --choose Parry")["who"] == "Brand"


def test_a_standing_answer_is_not_asked(vault):
    vault("set Brand standing.defence Ward")
    assert vault.result(f"{ATTACK} --dice 5,5")["damage"] == 1


def test_it_resumes_under_the_rules_that_it_began_with(start):
    gm = start("seln")
    gm.pending("seln challenge 2d6+20")
    gm("rules set flourish_margin 20")
    # 26 is 6 over the Difficulty: a Flourish at the old margin of 5.
    assert gm.result("answer 20 --dice 3,3")["outcome"] == "flourish"


def test_a_waiting_choice_survives_export(vault, start):
    vault.pending(f"{ATTACK} --dice 5,5")
    assert start(vault.text("export")).result("answer none")["damage"] == 4


def test_several_choices_need_an_id(start):
    gm = start("seln")
    first, second = (c["name"] for c in gm("show")["characters"][:2])
    assert gm.pending("seln challenge", first, "fire")["id"] == "1"
    assert gm.pending("seln challenge", second, "fire")["id"] == "2"
    assert "--id" in gm.refused("answer 10")
    assert second in gm("answer 10 --id 2")["title"]
    assert first in gm("answer 10")["title"]


def test_dice_are_logged_even_if_the_rule_is_interrupted(quest, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("dantian.engine.world.World.saved", interrupted)
    with Campaign.open(quest.path) as campaign, pytest.raises(KeyboardInterrupt):
        campaign.seat().request(Play("unending.cycle", {"artist": "Mei", "at": "Spring"}))
    (entry,) = quest("log")["entries"]
    assert (entry["status"], len(entry["rolls"]), quest.show("Mei")["anam"]) == ("aside", 1, 10)


def test_a_script_is_one_entry_and_one_undo(quest, written):
    script = written(
        f"# week one\n{CYCLE} --totals 2\n\ndantian {CYCLE} \\\n --totals 3\nnote Mei's done"
    )
    assert [step["action"] for step in quest("run", script)["steps"]][1:] == [
        "unending.cycle",
        "note",
    ]
    assert quest.show("Mei")["anam"] == 15
    quest("undo")
    assert quest.show("Mei")["anam"] == 10


def test_dice_for_a_whole_script_go_line_by_line(quest, written):
    quest("run", written(f"{CYCLE}\n{CYCLE}"), "--totals", "1,4")
    assert quest.show("Mei")["anam"] == 15


@pytest.mark.parametrize(
    "typo",
    [
        "unending cycel Mei --at Spring",
        "unending cycle Mei --att Spring",
        "unending cycle Mai --at Spring",
        "unending check Mei Stelth",
        "unending cycle Mei --at Spring --dice 6,6,6,11",
        'note "unclosed',
        "set Mei anm 4",
        "cycle Mei --at Spring",
        "import secrets.toml",
    ],
)
def test_a_typo_names_its_line_before_anything_is_rolled(quest, written, typo):
    assert "line 9" in quest.refused("run", written(f"{CYCLE}\n" * 2 + "\n" * 6 + typo))


def test_a_script_may_use_a_name_that_it_adds(quest, written):
    script = "add wonder Well aspects=water rating=3\nunending cycle Mei --at Well --totals 9"
    assert quest.result("run", written(script))["anam"] == 3


def test_a_refused_line_leaves_the_earlier_ones_standing(quest, written):
    script = written("unending pill Mei Dew --count 2\nunending stop\nnote After")
    assert "line 2" in quest.pending("run", script)["question"]
    assert quest.show("Mei")["anam"] == 20
    quest.refused("answer retry")
    quest("unending fight Mei Ruan")
    assert quest("answer retry")["steps"][-1]["lines"] == ["After"]


def test_a_choice_suspends_a_script(start, written):
    gm = start(VAULT)
    gm.pending("run", written(f"{ATTACK} --dice 5,5\nnote After"))
    assert [step["action"] for step in gm("answer none")["steps"]] == ["flamepunk.attack", "note"]


def test_a_query_in_a_script_stays_with_the_gm(quest, written):
    quest("run", written("unending fight Mei Ruan\nunending status"))
    assert "19" not in quest.text("post --no-sheets")


def test_a_toml_campaign_is_scratch(bare, written):
    sheets = written(VAULT, "vault.toml")
    ran = bare.run(f"{ATTACK} --dice 5,5 --choose none -c", sheets)
    assert (ran.status, sheets.read_text()) == (0, VAULT)
    assert "nothing is saved" in ran.err


def test_a_hash_in_a_scripts_words_is_not_a_comment(quest, written):
    assert quest("run", written('#one\nnote "Room #3 is dark" # two'))["steps"][0]["lines"] == [
        "Room #3 is dark"
    ]


def test_a_note_without_quotes_keeps_a_lone_hash(quest, written):
    assert quest("run", written("note Room # 4 is locked"))["steps"][0]["lines"] == [
        "Room # 4 is locked"
    ]
