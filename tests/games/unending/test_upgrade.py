"""A campaign of the first release keeps its meaning."""

import shutil

import pytest

from dantian.games.unending.effects import Effect
from dantian.games.unending.upgrade import upgrade
from tests.kit import GM, ROOT


def stored(text):
    sheet = upgrade(1, "artists", {"traits": [{"name": "Old", "effects": [text]}]})
    return Effect.parse(sheet["traits"][0]["effects"][0])


@pytest.mark.parametrize(
    "words", ["reroll 1s", "9s explode", "first tempo", "Sleeps for 2 weeks", "rerol 1s", "Hums"]
)
def test_words_stay_words(words):
    effect = stored(words)
    assert (effect.kind, effect.words, effect.lasts) == (None, words, None)


@pytest.mark.parametrize(
    ("text", "effect"),
    [
        ("+2 dice on Hide and Seek", Effect("dice", 2, ("Hide and Seek",))),
        ("no ones on Walking in Rain", Effect("no ones", 0, ("Walking in Rain",))),
        ("2d for Stealth", Effect("dice", 2, ("Stealth",))),
        ("-1 wits", Effect("wits", -1)),
    ],
)
def test_an_effect_stays_on_the_one_roll_that_it_named(text, effect):
    assert stored(text) == effect


def test_a_type_that_looks_like_a_slip_stays_neutral():
    assert upgrade(1, "techniques", {"type": "mage"})["neutral"]
    assert "neutral" not in upgrade(1, "techniques", {"type": "sage"})


def test_a_saved_campaign_opens_and_plays_on(tmp_path):
    saved = ROOT / "tests" / "store" / "format-1" / "unending.dantian"
    gm = GM(shutil.copy(saved, tmp_path))
    gm("rules set charm_slots 3")
    assert "Reed-Splitting Arrow (Dexterity 3) Archer Technique 3" in gm.text("show Yue")
