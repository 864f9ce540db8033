"""Wei Shu's sword total is iron 2 + 2 = 4, and his guard 3."""

import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dantian.games.qi.effects import Effect
from tests.kit import GM, ROOT


def sword(gm, options=""):
    return gm.result(f"qi check Wei sword --dr 1 {options}")["total"]


def charm(gm, effect):
    gm("add item Charm kind=treasure", f'effects=["{effect}"]')
    gm("qi reward Wei --item Charm")


@given(
    st.sampled_from(["+2", "-minor", "+Major", "overwhelming penalty"]),
    st.sampled_from(["", " on sword", " to defense, Heron Mantle"]),
    st.sampled_from(["", " against spirits", " at night", " while qi below half"]),
    st.sampled_from(["", " once", " for 3 rounds", " twice per scene"]),
    st.sampled_from(["", ", source: pills", " (source poison)"]),
)
def test_an_effect_reads_back_as_it_is_printed(what, on, when, limit, source):
    effect = Effect.read(what + on + when + limit + source)[0]
    assert Effect.parse(str(effect)) == effect
    assert (effect.amount > 0) == what.startswith("+")
    assert (bool(effect.on), effect.once) == (bool(on), limit == " once")
    assert effect.source == source.strip(")").rpartition(" ")[2]


@pytest.mark.parametrize(
    ("effect", "word"),
    [("+3 on sword", '"3"'), ("+2 on swrod", "sword")],
)
def test_an_effect_that_could_not_count_is_refused(gm, effect, word):
    assert word in gm.refused("effect Wei Omen", effect)


def test_the_scene_and_ongoing_effects_count_under_the_rule_of_sources(gm):
    gm("scene fog --effect '-2 on sword, source: weather' --for '2 rounds'")
    gm("effect Wei Chilled '-4, source: weather'")
    gm("effect party Blessed '+2 in fog'")
    assert sword(gm) == 4 - 4 + 2
    gm("qi dispel Wei Chilled")
    assert sword(gm) == 4 - 2 + 2
    gm("qi next round 2")
    assert sword(gm) == 4


def test_a_skill_is_not_an_art_that_begins_with_its_name(gm):
    gm("qi learn Wei 'Sword Dance' --kind sensory")
    gm("effect Wei Keen '+2 on sword'")
    assert gm.result("qi check Wei 'Sword Dance' --dr 1")["total"] == 2 + 1


def test_an_item_counts_against_a_tag_and_on_a_condition(gm):
    charm(gm, "+4 on attack against spirits while qi below half")
    gm("qi npc Ghost --tag spirit")
    attack = "qi attack Wei sword {} --defend guard"
    assert [gm.result(attack.format(foe))["total"] for foe in ("Ghost", "Han")] == [8, 4]
    gm("set Wei qi=4")
    assert gm.result(attack.format("Ghost"))["total"] == 4


def test_limited_uses_are_invoked_refill_and_go_with_the_item(gm):
    charm(gm, "+4 on sword once per scene")
    assert "does nothing" in gm.refused("qi check Wei alchemy --dr 1 --invoke Charm")
    assert [sword(gm), sword(gm, "--invoke Charm")] == [4, 8]
    gm("qi give Wei Charm Han")
    assert "used up" in gm.refused("qi check Han sword --dr 1 --invoke Charm")
    gm("qi next scene")
    assert gm.result("qi check Han sword --dr 1 --invoke Charm")["total"] == 2 + 4


def test_an_invoked_effect_can_last(gm):
    charm(gm, "+2 on sword once per day for 2 rounds")
    assert [sword(gm, "--invoke Charm"), sword(gm)] == [6, 6]
    gm("qi next round 2")
    assert sword(gm) == 4


def test_a_defender_is_offered_a_limited_effect(gm):
    charm(gm, "+6 on guard once per scene")
    options = gm.pending("qi attack Han staff Wei")["options"]
    assert [each for each in options if "Charm" in each] == ["guard with Charm"]
    assert gm.result("answer", "guard with Charm")["against"] == 3 + 6


def test_an_effect_in_combat_needs_no_word_of_the_scene(gm):
    charm(gm, "+2 in combat")
    assert (sword(gm), gm.result("qi attack Wei sword Han --defend guard")["total"]) == (4, 6)


def test_an_effect_on_cycling(gm):
    charm(gm, "-1 qi per cycle")
    assert gm.result("qi cycle Wei")["restored"] == 1 + 2 - 1


def test_a_single_use_is_gone_while_the_defender_decides(gm):
    gm("qi effect Wei Surge=major --once")
    gm.pending("qi attack Wei sword Han")
    assert sword(gm) == 4
    assert gm.result("answer guard")["total"] == 8


def test_a_sheets_file_can_list_effects_by_their_keys(start):
    gm = start("""game = "qi"
        [[cultivators]]
        name = "Wei"
        effects = [
            { name = "Wine", modifier = "-minor", on = ["sword"], source = "drink", rounds = 1 },
            { name = "Mead", modifier = -4, source = "drink", once = true },
        ]""")
    assert [sword(gm), sword(gm)] == [-4, -2]
    gm("qi next round")
    assert sword(gm) == 0


def test_an_older_campaigns_effects_go_on_and_run_out(tmp_path):
    gm = GM(shutil.copy(ROOT / "tests/store/format-1/qi.dantian", tmp_path))
    gm("answer guard")
    attack = "qi attack Bo staff Cao --defend guard --what-if"
    assert gm.result(attack)["total"] == 1 + 3 + 2 - 2
    gm("qi next round 3")
    assert gm.result(attack)["total"] == 1 + 3 + 2
