import random
from fractions import Fraction

import pytest

from dantian.reading.condition import Compare, clauses
from dantian.reading.conditions import Stock, Topics, read_condition
from dantian.reading.words import Phrases, Words

STOCKS = Phrases({"anam": Stock("anam", drains=True), "box|boxes": Stock("boxes")})


class Fighter(Topics):
    def stock(self, words):
        return words.take(STOCKS, "stock")


def read(text):
    words = Words(text)
    return words.reading(read_condition(words, Fighter()))


MEANINGS = {
    "when anam reaches 10": "while anam at least 10",
    "while anam is 10 or more": "while anam at least 10",
    "if we have 10+ anam": "while anam at least 10",
    "if she has ten anam": "while anam at least 10",
    "at 5 anam": "while anam at most 5",
    "at 2 boxes": "while boxes at least 2",
    "once we're down to 5 anam": "while anam at most 5",
    "if anam falls to 4 or lower": "while anam at most 4",
    "when we have 5 anam left": "while anam at most 5",
    "once our anam drops under 8": "while anam below 8",
    "until we're below 10 anam": "while anam at least 10",
    "unless we have 10 anam or less": "while anam above 10",
    "so long as her anam is more than half full": "while anam above 50%",
    "while at full anam": "while anam at least 100%",
    "when we run out of anam": "while anam at most 0",
    "if anam is not above 3": "while anam at most 3",
    "once two boxes are filled": "while boxes at least 2",
    "after the first box": "while boxes at least 1",
    "if anam is 7": "while anam exactly 7",
    "if anam < 5 and boxes >= 1": "while anam below 5 while boxes at least 1",
    "if anam < 5 or boxes >= 1": "while anam below 5 or boxes at least 1",
    "unless anam < 5 or boxes >= 1": "unless anam below 5 or boxes at least 1",
}


@pytest.mark.parametrize(("text", "meaning"), MEANINGS.items())
def test_a_condition_is_read_and_reads_back(text, meaning):
    condition = read(text).value
    assert clauses(condition) == meaning
    assert read(meaning).value == condition


@pytest.mark.parametrize(
    "text", ["when 2 boxes left", "if we take 5 anam", "if anam drops by 5", "when low on anam"]
)
def test_what_would_be_a_guess_is_unread(text):
    reading = read(text)
    assert reading.value is None
    assert reading.unread


@pytest.mark.parametrize("text", MEANINGS)
def test_damage_changes_the_value_or_is_unread(text):
    words, whole = text.split(), read(text).value
    for at in range(len(words) + 1):
        for stray in ("goose", "not", "7"):
            assert read(" ".join([*words[:at], stray, *words[at:]])).value != whole, (at, stray)


def test_every_word_is_accounted_for():
    dice = random.Random(1)
    stock = [*" ".join(MEANINGS).split(), "goose", "(", ")", ","]
    for _ in range(500):
        text = " ".join(dice.choices(stock, k=dice.randint(1, 9)))
        reading = read(text)
        spans = sorted((*reading.used, *reading.unread))
        assert "".join(span.text for span in spans).replace(" ", "") == text.replace(" ", "")
        assert not (reading.value and reading.unread)


def test_a_share_is_of_the_maximum():
    half = Compare("anam", "above", Fraction(50), share=True)
    assert half.met_by(16, 30)
    assert not half.met_by(15, 30)
