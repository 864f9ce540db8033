"""Reading a GM's words for an effect. The texts and their meanings are model-written."""

import random
from fractions import Fraction

import pytest

from dantian.engine import Table
from dantian.engine.effects.units import ROLL, Periods
from dantian.engine.effects_in_play.entering import read_effects, remarks, vocabulary_of
from dantian.errors import Invalid
from dantian.games import load_game
from dantian.games.unending.effects import Effect
from dantian.games.unending.sheets import Artist
from dantian.sheets.document import world_from
from tests.kit import GM

GAMES = ("unending", "seln", "qi", "elemental", "flamepunk")
SHEETS = """
game = "unending"
[[artists]]
name = "Tao Ru"
player = true
fights_with = "Spear"
counters.luck = "2/4"
techniques = { "Hide and Seek" = 1 }
[artists.attributes]
strength = 2
constitution = 2
dexterity = 2
intelligence = 2
resolve = 2
wits = 2
[artists.skills]
Spear = { level = 5, attribute = "strength" }
Stealth = { level = 5, attribute = "dexterity" }
Tracking = { level = 5, attribute = "wits" }
"Craft (Rope)" = { level = 5, attribute = "intelligence" }
"Craft (Glass)" = { level = 5, attribute = "intelligence" }
[[artists]]
name = "Grey"
tags = ["wolf", "spirit"]
[[techniques]]
name = "Hide and Seek"
type = "archer"
grade = 3
aspects = { wind = 9 }
cost = 1
phases = 2
"""


@pytest.fixture(scope="module")
def ru():
    table = Table(world_from(SHEETS))
    return vocabulary_of(table, table.get(Artist, "Tao Ru"))


def rules(vocabulary, text):
    effects = read_effects(vocabulary, [vocabulary.kind.parse(text)])
    return "; ".join(str(effect) for effect in effects if effect.kind)


def told(vocabulary, text):
    effects = read_effects(vocabulary, [vocabulary.kind.parse(text)])
    return " ".join(remark.told for remark in remarks("", effects, vocabulary))


MEANINGS = {
    "+2 Stealth": "+2 dice on Stealth",
    "+1D to Stealth and Tracking rolls": "+1 die on Stealth, Tracking",
    "−3 dice for Craft (Rope), archer": "-3 dice on Craft (Rope), archer",
    "+3 dice to all Craft checks": "+3 dice on Craft",
    "+2 dice on Hide and Seek": '+2 dice on "Hide and Seek"',
    "+5 dice vs. the wolves or spirits": "+5 dice against wolves, spirits",
    "+1 Dexterity": "+1 dexterity",
    "+1 Mental Talent": "+1 talent on mental",
    "+2 hardness when anam is over half": "+2 hardness while anam above 50%",
    "+2 dice while anam is 10 or more": "+2 dice while anam at least 10",
    "+2 while anam above 5 and luck below 2": "+2 dice while anam above 5 while luck below 2",
    "reroll ones (1/fight)": "reroll 1s once per fight",
    "9s explode Craft, 3 times a week": "9s explode on Craft 3 times per week",
    "+4 dice on archer for the rest of the fight": "+4 dice on archer for this fight",
    "negate 2 box": "negate 2 boxes",
    "1s stop subtracting when cycling": "no ones when cycling",
    "The anam threshold grows by 10%": "+10% anam threshold",
    "cycling with no wonder at a 70% penalty": "cycle with no wonder at a 70% penalty",
    "+2 dice on next roll": "+2 dice on the next roll",
    "+1 die on all except Tracking": "+1 die on all, except on Tracking",
    "+2 dice on Stealth unless at night": "+2 dice on Stealth unless at night",
    "Ignores the penalties of darkness and fog": "ignores penalties from darkness, fog",
    "Ru takes a three-die penalty to Tracking": "-3 dice on Tracking",
    "She rolls one fewer die when crafting": "-1 die on Craft",
    "u get 2 extra dice on stealth 🔥": "+2 dice on Stealth",
    "Wind techniques cost 1 less anam": "-1 cost on wind",
    "She loses two dice and a point of talent on Stealth until healed": (
        "-2 dice on Stealth; -1 talent on Stealth"
    ),
    "Her successes on Stealth are multiplied by 2": "x2 on Stealth",
    "+1 die while she has at least 4 anam in her core": "+1 die while anam at least 4",
    "+2 dice on Wind techniques": "+2 dice on wind in combat",
    "+1 die when fighting Lan Meiying": "+1 die against lan meiying in combat",
    "All damage he takes is reduced by two": "-2 damage taken",
    "In rain, gain 2 dice on Stealth but lose 1 on Spear": (
        "+2 dice on Stealth in rain; -1 die on Spear in rain"
    ),
    "+1 die on Tracking, rising to +4 against wolves": (
        "+1 die on Tracking; +3 dice on Tracking against wolves"
    ),
}


@pytest.mark.parametrize(("text", "meaning"), MEANINGS.items())
def test_words_make_their_rule(ru, text, meaning):
    assert rules(ru, text) == meaning


@pytest.mark.parametrize("text", MEANINGS)
def test_damage_changes_the_rule_or_is_named(ru, text):
    words = text.split()
    for at in range(len(words) + 1):
        for stray in ("gooseberry", "not", "7"):
            damaged = " ".join([*words[:at], stray, *words[at:]])
            try:
                assert rules(ru, damaged) != MEANINGS[text], damaged
            except Invalid:
                continue


@pytest.mark.parametrize(
    "text",
    [
        "-2 dice until dawn",
        "+2 dice for a month",
        "+2 dice on Tracking per wolf that she has named",
        "Wolves get -2 dice on Tracking",
        "Attacks on her roll 2 fewer dice",
        "Raise her anam threshold to 40",
        "She rolls 3 dice on Stealth",
        "+2 on Stealth and +1 on Tracking at night",
        "+2 dice on Stealth. This bonus is lost if she sneezes.",
        "Fog. -2 dice on Tracking.",
        "+2 dice on Stealth in heavy rain",
        "+5% luck",
        "Unarmed, +2 dice on Spear",
        "+2 dice on Stealth, with her hood up",
        "+2 dice on Stealth (she must spend a favour)",
        "+1 on Stealth as a rule of thumb; at night, make that +3",
    ],
)
def test_what_would_be_a_guess_makes_no_rule(ru, text):
    assert rules(ru, text) == ""
    assert told(ru, text).startswith("No rule")


@pytest.mark.parametrize(
    "text",
    [
        "Quiet as a cat, +2 Stealth",
        "The fox has adopted him, so he gains two dice on Stealth",
        "+2 dice on Stealth (blame the felt slippers)",
    ],
)
def test_a_phrase_of_story_beside_a_rule_is_left_to_readers(ru, text):
    assert rules(ru, text) == "+2 dice on Stealth"


def test_the_nearest_rule_is_offered_and_can_be_taken(ru):
    words = "Gain two dice on Tracking checks that rely on scent."
    assert "The nearest rule is +2 dice on Tracking." in told(ru, words)
    (effect,) = read_effects(ru, [Effect.parse(f"{words} => +2 on Tracking")])
    assert (effect.words, str(effect)) == (words, "+2 dice on Tracking")


def test_a_new_name_is_said_to_be_new(ru):
    assert 'a scene called "deep water"' in told(ru, "+2 dice near deep water")
    assert 'a roll called "Swimming"' in told(ru, "+2 dice on Swimming")


@pytest.mark.parametrize("text", ["Geese defer to her", "Calls a ferry once per week", '"+2 dice"'])
def test_story_is_kept_and_not_marked(ru, text):
    assert (rules(ru, text), told(ru, text), Effect.parse(text).spelling) == ("", "", text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2s explode", "from 5 to 10"),
        ("+1.5 dice", "whole number"),
        ("+2 dice 0 times per week", "never count"),
        ("+1 hardness in combat", "no roll"),
        ("+2 on Trackin", 'mean "Tracking'),
        ("+2 on Crfat", 'mean "Craft'),
        ("+2 hardnes", 'mean "hardness'),
        ("+2 against spirts", 'mean "spirit'),
        ("+2 in fog at nigth", 'mean "night'),
    ],
)
def test_a_slip_in_a_bare_rule_is_refused(ru, text, cause):
    with pytest.raises(Invalid, match=cause):
        rules(ru, text)


@pytest.mark.parametrize("game", GAMES)
def test_every_rule_is_saved_and_read_back_as_it_is_printed(game):
    dice, kind = random.Random(game), load_game(game).effect
    conditions = ("", "at night", "near deep water", "in fog or in rain", "unless at night")
    for _ in range(150):
        unit, fields = dice.choice(kind.units), {}
        if unit.takes_amount:
            fields["amount"] = dice.choice(
                [
                    n
                    for n in (-4, 2, 6)
                    if max(unit.least, 0 if not unit.signed else -9) <= n <= unit.most
                ]
            )
        if unit.rolls:
            fields["on"] = tuple(
                dice.sample(["Swimming", "Way of the Fist", "At Ease"], dice.randrange(3))
            )
            fields["against"] = dice.choice(["", "spirit", "beast, man at arms"])
        when = [dice.choice(conditions), dice.choice(["", "while luck above 12.5%"])]
        spans = [None, *(Periods(dice.randint(1, 4), period) for period in kind.periods)]
        lasts = dice.choice([*spans, *([Periods(dice.randint(1, 2), ROLL)] if unit.rolls else [])])
        rule = kind(
            unit.key, **fields, when=" ".join(when).strip(), uses=dice.choice(spans), lasts=lasts
        )
        assert kind.parse(rule.spelling) == rule
        read = kind.sentences(str(rule), vocabulary_of(Table(world_from(f'game = "{game}"')), None))
        assert [sentence.reading.value for sentence in read] == [(rule,)], str(rule)


def test_any_text_keeps_its_meaning_when_it_is_saved(ru):
    dice = random.Random(2)
    stock = [*" ".join(MEANINGS).split(), '"', "=>", ".", "(", "0", "1/0"]
    for _ in range(1500):
        text = " ".join(dice.choices(stock, k=dice.randint(1, 8)))
        try:
            effects = read_effects(ru, [Effect.parse(text)])
        except Invalid:
            continue
        assert tuple(Effect.parse(each.spelling) for each in effects) == effects, text
        assert all(isinstance(each.amount, int | Fraction) for each in effects)
        list(remarks("", effects, ru))


@pytest.fixture
def gm(tmp_path):
    return GM.start(tmp_path, SHEETS)


def pool(gm, skill="Stealth"):
    return gm("unending check Ru --seed 1", skill)["rolls"][0]["notation"]


def test_readers_see_the_words_and_the_gm_sees_the_rule(gm):
    words = "Raised by owls. He gains two extra dice on Stealth checks."
    assert "+2 dice on Stealth" in gm.text("unending trait gain Ru Owlish", words)
    assert "No rule" in gm.text("unending trait gain Ru Odd", "+1 die per owl")
    assert pool(gm) == "7d10s8"
    sheet, page = gm.text("show Ru"), gm.text("show Ru --format bbcode")
    assert "Counts as +2 dice on Stealth" in sheet
    assert "No rule" in sheet
    assert words in page
    assert "+1 die per owl" in page
    assert "rule" not in page
    assert [text["holder"] for text in gm("wording")["texts"]] == ["Odd"]
    gm("set Ru money=5")
    assert pool(gm) == "7d10s8"


def test_an_effect_on_the_next_roll_counts_once(gm):
    gm("effect Ru Inspired", "+3 dice on the next Stealth roll")
    assert pool(gm, "Tracking") == "5d10s8"
    rolls = gm("unending check Ru Stealth --times 2 --seed 1")["rolls"]
    assert [roll["notation"] for roll in rolls] == ["8d10s8", "5d10s8"]
    assert gm.show("Ru")["ongoing"] == []


def test_a_named_penalty_is_ignored_and_no_other(gm):
    gm("scene fog --effect", "-2 dice")
    gm("effect Ru Limp", "-1 die")
    assert pool(gm) == "2d10s8"
    gm("unending trait gain Ru Keen", "Ignores the penalties of darkness and fog.")
    assert pool(gm) == "4d10s8"


def test_effects_follow_a_renamed_skill_and_technique(gm):
    gm("unending trait gain Ru Quiet", "He gains two dice on Stealth.", "+1 on Hide and Seek")
    gm("set Ru skills.Stealth.name=Sneak")
    gm("set", "Hide and Seek", "name=Peek")
    assert pool(gm, "Sneak") == "7d10s8"
    assert gm.show("Ru")["traits"][0]["effects"][1] == "+1 die on Peek"


@pytest.mark.parametrize(
    "saved",
    [
        "+3 dice on all Craft",
        "-2 dice on until dawn",
        "+1 die on Mental Talent",
        "Gain 2 dice on Spear",
    ],
)
def test_a_saved_effect_that_can_never_count_is_marked(ru, saved):
    (remark,) = remarks("Old", [Effect.parse(saved)], ru)
    assert remark.told.startswith("No rule")
