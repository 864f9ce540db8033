"""The effect language, in the units of The Path Unending and of every other game."""

from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from dantian.engine import Source, Table, bearing, elapse, invoke, lay, uses_left
from dantian.engine import effect as language
from dantian.engine.effect import Span
from dantian.engine.homebrew import Ongoing
from dantian.engine.sheets import Scene
from dantian.errors import Illegal, Invalid
from dantian.games import load_game
from dantian.games.unending.effects import Effect
from dantian.games.unending.sheets import Artist
from dantian.sheets.document import world_from

GAMES = ("unending", "seln", "qi", "elemental", "flamepunk")


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("+2 Stealth", "+2 dice on Stealth"),
        ("+1D to Stealth and Survival rolls.", "+1 die on Stealth, Survival"),
        ("−3 dice for Craft (Charm), archer", "-3 dice on Craft (Charm), archer"),
        ('+2 on "Sleight in Hand"', '+2 dice on "Sleight in Hand"'),
        ("+5 dice vs. the undead or spirits", "+5 dice against undead, spirits"),
        ("+1 Dexterity", "+1 dexterity"),
        ("× 1.5 for the Hunt", "x1.5 on the Hunt"),
        ("+2 hardness when anam is over half", "+2 hardness while anam above 50%"),
        ("+2 if anam <= 5", "+2 dice while anam at most 5"),
        ("+2 at night while anam at least 5", "+2 dice at night while anam at least 5"),
        ("+2 while anam below 50% at night", "+2 dice at night while anam below 50%"),
        ("reroll ones (1/fight)", "reroll 1s once per fight"),
        ("9s explode Craft, 3 times a week", "9s explode on Craft 3 times per week"),
        ("+4 dice on archer for the rest of the fight", "+4 dice on archer for this fight"),
        ("negate 2 box", "negate 2 boxes"),
        ("1s stop subtracting when cycling", "no ones when cycling"),
        ("The anam threshold grows by 10%", "+10% anam threshold"),
        ("cycling with no wonder at a 70% penalty", "cycle with no wonder at a 70% penalty"),
    ],
)
def test_an_effect_is_printed_as_it_was_understood(typed, printed):
    assert Effect.parse(typed).kind
    assert str(Effect.parse(typed)) == printed


@pytest.mark.parametrize(
    "text", ["Geese defer to her", "2 dice were lost", "Calls a ferry once per moon", '"+2 dice"']
)
def test_mere_words_stay_as_they_are(text):
    assert (Effect.parse(text).kind, str(Effect.parse(text))) == (None, text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("rerol 1s", "reroll 1s"),
        ("9s explod on Craft", "Ns explode"),
        ("2s explode", "from 5 to 10"),
        ("+1.5 dice", "whole number"),
        ("+2 dice on", "stops short"),
        ("+2 dice for 2 weks", "week"),
        ("+2 dice for two days", "stretch of time"),
        ("+2 dice 0 times per week", "never count"),
        ("+1 wits on Stealth", "no roll"),
        ("+1 hardness in combat", "no roll"),
        ("negate 1 box of stress", "no roll"),
        ("+2 dice and +1 talent", "one thing"),
        ("+2 while anam above 5 and stress below 2", "only one"),
        ("+5% luck", "no effect of this game"),
    ],
)
def test_what_cannot_be_an_effect_is_refused(text, cause):
    with pytest.raises(Invalid, match=cause):
        Effect.parse(text)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("+2 on Survivl", "Survival"),
        ("+2 on Crfat", "Craft"),
        ("+2 hardnes", "hardness"),
        ("-2 damage", "damage"),
        ("+1 box", "physical box"),
        ("+2 against spirts", "spirit"),
        ("+2 in fog at nigth", "night"),
    ],
)
def test_a_slip_is_refused_with_the_right_spelling(text, meant):
    with pytest.raises(Invalid, match=f'Did you mean "{meant}'):
        Effect.parse(text).check(["Survival", "Craft (Charm)"], ["spirit"], ["night", "fog"])


@st.composite
def effects(draw):
    kind = load_game(draw(st.sampled_from(GAMES))).effect
    if not kind.units:
        return kind.in_words("Hums")
    unit, fields = draw(st.sampled_from(kind.units)), {}
    if "N" in unit.spellings[0]:
        least = unit.least if "+N" in unit.spellings[0] else max(unit.least, 1)
        fields["amount"] = draw(st.integers(max(least, -99), min(unit.most, 99)))
    if unit.rolls:
        names = st.sampled_from(
            ["Stealth", "Craft (Charm)", "Hide and Seek", "At Ease", "Sky roll"]
        )
        fields["on"] = tuple(draw(st.lists(names, max_size=2, unique=True)))
        fields["against"] = draw(st.sampled_from(["", "spirit", "beast, man at arms"]))
    fields["when"] = draw(
        st.sampled_from(["", "at night", "when near deep water", "in fog or rain"])
    )
    signs = st.sampled_from(["above", "below", "at least", "at most"])
    numbers = st.sampled_from([Fraction(5), Fraction(25, 2)])
    tests = st.builds(language.Test, st.just("sect points"), signs, numbers, st.booleans())
    spans = st.builds(Span, st.integers(1, 4), st.sampled_from(kind.periods))
    limits = {"test": tests, "uses": spans, "lasts": spans}
    return kind(unit.key, **fields, **{k: draw(st.none() | each) for k, each in limits.items()})


@settings(max_examples=150, derandomize=True, deadline=None)
@given(effects())
def test_every_effect_of_every_game_reads_back_as_it_is_printed(effect):
    try:
        read = effect.parse(str(effect))
    except Invalid:
        # The other games allow some of their units only certain amounts.
        assume(isinstance(effect, Effect))
        raise
    assert read == effect


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            [
                *(
                    "+2",
                    "x2",
                    "dice",
                    "no ones",
                    "on",
                    "for",
                    "against",
                    "at",
                    "while",
                    "and",
                    "or",
                ),
                *("Stealth", "anam", "above", "50%", "once per", "this", "2", "week", ",", '"a b"'),
            ]
        ),
        min_size=1,
        max_size=7,
    )
)
def test_any_text_is_refused_or_keeps_its_meaning_when_it_is_saved(words):
    try:
        effect = Effect.parse(" ".join(words))
    except Invalid:
        return
    assert Effect.parse(str(effect)) == effect


@pytest.fixture
def table():
    sheets = """
    game = "unending"
    [[artists]]
    name = "Ana"
    anam = 2
    counters.luck = { value = 1, max = 4, refills = "week" }
    [[artists]]
    name = "Grey"
    tags = ["wolf"]
    """
    return Table(world_from(sheets))


def source(*texts, **how):
    return Source("Gift", tuple(map(Effect.parse, texts)), **how)


def total(table, rolls, *sources, **how):
    found = bearing(table, table.get(Artist, "Ana"), rolls, sources, **how)
    return sum(effect.amount for _, effect in found)


@pytest.mark.parametrize(
    ("text", "scene", "counts"),
    [
        ("+1 on Craft", [], True),
        ("+1 on Cra", [], False),
        ("+1 against wolves", [], True),
        ("+1 against spirits", [], False),
        ("+1 at night", ["Night"], True),
        ("+1 at night in fog", ["night"], False),
        ("+1 at night in fog", ["fog", "night"], True),
        ("+1 in fog or rain", ["rain"], True),
        ("+1 in combat", [], True),
        ("+1 when cycling", [], False),
        ("+1 while luck at most 25%", [], True),
        ("+1 at night while luck above 1", ["night"], False),
        ("+1 while anam at least 100%", [], True),
        ("+1 once per week", [], False),
    ],
)
def test_what_counts(table, text, scene, counts):
    table.save(Scene(tuple(Ongoing(name=word) for word in scene)))
    foe = table.get(Artist, "Grey")
    assert total(table, ["Craft (Charm)", "combat"], source(text), against=foe) == counts


def test_uses_run_out_and_come_back_with_their_period_or_a_longer_one(table):
    ana, gift = table.get(Artist, "Ana"), source("+3 on Stealth twice per fight")
    assert total(table, ["Stealth"], invoke(table, ana, gift)) == 3
    assert total(table, ["Stealth"], gift) == 0
    invoke(table, ana, gift)
    elapse(table, "round")
    with pytest.raises(Illegal, match="used up Gift"):
        invoke(table, ana, gift)
    elapse(table, "week")
    assert uses_left(table.fresh(ana), gift) == 2
    assert table.fresh(ana).counters["luck"].value == 4


def test_a_duration_runs_down_and_a_longer_period_ends_it(table):
    lasting = ["+1 for 2 rounds", "+2 for 5 rounds", "+4 for 2 fights", "+8"]
    lay(table, table.get(Artist, "Ana"), "Blessed", map(Effect.parse, lasting))
    totals = []
    for period in ("round", "round", "fight", "week"):
        elapse(table, period)
        totals.append(total(table, ["Stealth"]))
    assert totals == [15, 14, 12, 8]


def test_time_that_passes_for_some_leaves_the_others_and_the_scene(table):
    table.save(Scene((Ongoing(name="fog", effects=("+1 die",), lasts="1 round"),)))
    lay(table, table.get(Artist, "Ana"), "Blessed", [Effect.parse("+2 for 1 round")])
    elapse(table, "round", [table.get(Artist, "Grey")])
    assert total(table, ["Stealth"]) == 3
    elapse(table, "round", [table.get(Artist, "Grey")], scene=True)
    assert total(table, ["Stealth"]) == 2


def test_one_edit_can_write_something_short_and_then_reach_into_it(quest):
    quest("set Mei counters.luck=3/3 counters.luck.refills=week counters.luck-=1")
    assert quest.show("Mei")["counters"]["luck"] == {"value": 2, "max": 3, "refills": "week"}
    quest("set Mei counters.luck=1/4")
    assert quest.show("Mei")["counters"]["luck"] == {"value": 1, "max": 4, "refills": "week"}
    quest("set Mei", "inventory+=Rope (long, wet), Oil", "inventory.Oil.count=3")
    things = [(thing["name"], thing["count"]) for thing in quest.show("Mei")["inventory"]]
    assert things == [("Rope (long, wet)", 1), ("Oil", 3)]
