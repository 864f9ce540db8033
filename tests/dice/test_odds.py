import math
import sys
from fractions import Fraction

import icepool
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import dantian
from dantian.dice import Pool
from dantian.dice.language import parse
from dantian.errors import Invalid
from tests.dice.brute import assert_close, brute_force

MODIFIERS = "kh1 kh2 kl1 kl2 dl1 dh1 !o !o>=2 ro1 ro>2 min2 max2 ! !! !!p !p !1 !>=3 rr1".split()  # noqa: SIM905
COUNTS = ["", "", "", "cs>=2", "cs=2", "cs>=3f1"]


def handfuls(most_dice, modifiers):
    return st.builds(
        lambda count, sides, chosen, counting: f"{count}d{sides}{' '.join(chosen)}{counting}",
        st.integers(0, most_dice),
        st.sampled_from([2, 3, 4, "F"]),
        st.lists(st.sampled_from(modifiers), max_size=3),
        st.sampled_from(COUNTS),
    )


def joined(inner):
    forms = [
        "({}+{})",
        "({}-{})",
        "({}*{})",
        "max({},{})",
        "{{{},{}}}kl1",
        "{{{},{},2}}dl1",
        "{{{},{}}}>=2",
    ]
    single = ["round({}/2)", "abs({})", "({}//2)", "({}/3)", "(min(abs({}),2))d2"]
    return st.builds(str.format, st.sampled_from(forms + single), inner, inner)


EXPRESSIONS = st.recursive(
    handfuls(2, MODIFIERS[:12]) | st.sampled_from(["2", "0.5"]), joined, max_leaves=3
)


def check_against_brute_force(text, least):
    try:
        expression = parse(text)
    except Invalid:
        assume(False)
    found = dantian.odds(text)
    assume(found.method == "exact")
    brute = brute_force(lambda dice: expression.root.value(lambda draw, _: draw.read(dice)), least)
    assert_close(found.chances, brute)
    assert math.fsum(found.chances.values()) == pytest.approx(1, abs=1e-12)
    span = expression.root.span
    assert all(span.low <= value <= span.high for value in brute)
    if sum(brute.values()) == 1:
        assert dantian.odds(text, exact=True).chances == brute


@settings(max_examples=150)
@given(handfuls(3, MODIFIERS))
def test_modifiers_agree_with_brute_force(text):
    check_against_brute_force(text, Fraction(1, 20_000))


@settings(max_examples=100)
@given(EXPRESSIONS)
def test_expressions_agree_with_brute_force(text):
    check_against_brute_force(text, Fraction(1, 20_000))


@settings(max_examples=60)
@given(st.integers(1, 14), st.integers(2, 12), st.integers(1, 14), st.data())
def test_keeping_agrees_with_icepool(count, sides, keep, data):
    die, keep = icepool.d(sides), min(keep, count)
    before, die = data.draw(
        st.sampled_from(
            [
                ("", die),
                ("ro1", die.reroll([1], depth=1)),
                ("rr1", die.reroll([1], depth="inf")),
                ("min2", die.clip(2)),
            ]
        )
    )
    after, theirs = data.draw(
        st.sampled_from(
            [
                (f"kh{keep}", die.highest(count, keep)),
                (f"kl{keep}", die.lowest(count, keep)),
                (f"dh1kh{keep}", die.pool(count).highest(keep, drop=1).sum()),
                (
                    f"kh{keep}>=2",
                    die.pool(count).highest(keep).keep_outcomes(lambda v: v >= 2).size(),
                ),
            ]
        )
    )
    text = f"{count}d{sides}{before}{after}"
    expected = {value: theirs.probability(value) for value in theirs if theirs.quantity(value)}
    assert dantian.odds(text, exact=True).chances == expected
    assert_close(dantian.odds(text).chances, {v: expected.get(v, 0) for v in range(200)})


@pytest.mark.parametrize(
    ("text", "theirs"),
    [
        ("3d6!", lambda: 3 @ icepool.d6.explode(depth=20)),
        ("5d10!!kh3", lambda: icepool.d10.explode(depth=14).highest(5, 3)),
        ("9d4!!kh6", lambda: icepool.d4.explode(depth=23).highest(9, 6)),
        ("4d6!kh3", lambda: icepool.d6.explode_to_pool(4, depth=18).highest(3).sum()),
    ],
)
def test_explosions_agree_with_icepool(text, theirs):
    theirs = theirs()
    for ours in (dantian.odds(text), dantian.odds(text, exact=True)):
        assert ours.method == "exact"
        assert 0 < ours.tail <= 1e-12
        for value in theirs:
            assert ours.probability(value) == pytest.approx(theirs.probability(value), abs=1e-12)


def test_tiny_tails_keep_their_relative_accuracy():
    assert dantian.odds("300d6").probability(300) == pytest.approx(6.0**-300, rel=1e-10)
    assert dantian.odds("100d10kh50").probability(50) == pytest.approx(1e-100, rel=1e-10)
    assert dantian.odds("100d6").at_least(599) == pytest.approx(101 / 6**100, rel=1e-10)


@pytest.mark.parametrize(
    "text", ["400d10s8", "1000d6", "100d100", "50d20kh10", "100d10kh50", "1000d6kh3", "10d10!!kh5"]
)
def test_floats_are_within_a_trillionth_of_the_fractions(text):
    floats, fractions = dantian.odds(text), dantian.odds(text, exact=True)
    assert floats.method == "exact"
    assert min(floats.chances.values()) > 0
    assert max(abs(floats.probability(v) - float(p)) for v, p in fractions.chances.items()) < 1e-12


@pytest.mark.parametrize(
    ("text", "theirs"),
    [
        ("60d6+40d8", lambda: 60 @ icepool.d6 + 40 @ icepool.d8),
        ("50d20kh10", lambda: icepool.d20.highest(50, 10)),
        ("30d8ro1kl9", lambda: icepool.d8.reroll([1], depth=1).lowest(30, 9)),
        ("90d6min3", lambda: 90 @ icepool.d6.clip(3)),
        ("3d100ro1", lambda: 3 @ icepool.d100.reroll([1], depth=1)),
        ("45d37", lambda: 45 @ icepool.d(37)),
    ],
)
@pytest.mark.parametrize("flint", [True, False])
def test_fractions_agree_with_icepool_with_and_without_flint(text, theirs, flint, monkeypatch):
    if not flint:
        monkeypatch.setitem(sys.modules, "flint", None)
    theirs, ours = theirs(), dantian.odds(text, exact=True)
    assert ours.chances == {value: theirs.probability(value) for value in theirs}
    assert ours.mean == theirs.mean()


def test_without_flint_what_is_too_wide_is_refused_at_once(bare, monkeypatch):
    monkeypatch.setitem(sys.modules, "flint", None)
    assert "leave out --exact" in bare.refused("odds 300d100+300d99 --exact")
    assert 0 < dantian.odds("120d10s8", exact=True).tail <= 1e-12


@pytest.mark.parametrize(
    "text",
    [
        *[
            "257d7",
            "64d10+3",
            "90d9ro5",
            "1d7",
            "2d1001",
            "3d1000",
            "900d2",
            "40d101",
            "9dF",
            "5d1",
        ],
        *["260d6kh12", "70d10kl45", "20d100kh5", "12d70ro1kl10", "9d50min20kh4", "7d40rr>30kh2"],
        "5d60rr=31kh3",
    ],
)
def test_every_float_is_the_fraction_to_twelve_digits(text):
    floats, fractions = dantian.odds(text), dantian.odds(text, exact=True)
    assert floats.chances == pytest.approx(dict(fractions.chances), rel=1e-12, abs=0)


@pytest.mark.parametrize(("count", "sides"), [(700, 6), (3001, 2), (2000, 5), (400, 30)])
def test_sums_with_more_rolls_than_a_float_can_count(count, sides):
    def ways(total):
        """By inclusion and exclusion of the dice that pass their top face."""
        return sum(
            (-1) ** over * math.comb(count, over) * math.comb(total - over * sides - 1, count - 1)
            for over in range((total - count) // sides + 1)
        )

    chances = dantian.odds(f"{count}d{sides}").chances
    lowest, middle = min(chances), count * (sides + 1) // 2
    assert ways(lowest - 1) / sides**count < 1e-290
    assert max(chances) == count * (sides + 1) - lowest
    for total in (lowest, (lowest + middle) // 2, middle + 1):
        assert chances[total] == pytest.approx(ways(total) / sides**count, rel=1e-12, abs=0)


@pytest.mark.parametrize(("count", "total"), [(1, 15), (30, 100), (30, 250), (300, 0), (300, 200)])
def test_the_tails_of_a_pool_keep_their_relative_accuracy(count, total):
    # At a target of 10, the net is the tens that come up less the dice that end on a 1.
    ways = sum(
        math.comb(count, ones)
        * 80 ** (count - ones)
        * math.comb(count + total + ones - 1, count - 1)
        for ones in range(count + 1)
    )
    found = Pool(count, 10, floor=False).distribution()[total]
    assert found == pytest.approx(ways / 10 ** (2 * count + total), rel=1e-11, abs=0)


def test_a_chance_too_small_for_a_float_is_left_out():
    assert min(dantian.odds("199d100kh1").chances.values()) > 0


def test_a_huge_pool_has_the_mean_of_its_dice():
    chances = Pool(10_000, 8, floor=False).distribution()
    assert math.fsum(chances.values()) == pytest.approx(1, abs=1e-13)
    assert math.fsum(net * p for net, p in chances.items()) == pytest.approx(20_000 / 9, rel=1e-13)


def test_a_chart_keeps_the_totals_that_cannot_come_up(bare):
    def rows(text):
        return [line.split("  ") for line in bare.text("odds", text).splitlines() if "%  " in line]

    def bars(text):
        return [[cell.strip() for cell in row if cell][:2] for row in rows(text)]

    assert bars("1d2*2") == [["2", "50.00%"], ["3", "0%"], ["4", "50.00%"]]
    assert bars("1d2*100") == [["100", "50.00%"], ["101 to 199", "0%"], ["200", "50.00%"]]
    assert [row[0] for row in bars("2d6*2")] == [str(total) for total in range(4, 25)]


def test_rounding_does_not_build_up_over_many_dice():
    none_miss = math.exp(10_000 * math.log1p(-3e-6))
    assert dantian.odds("10000d1000000>=4").probability(10_000) == pytest.approx(
        none_miss, abs=1e-12
    )
    assert dantian.odds("10000d6kh3").probability(18) == pytest.approx(1, abs=1e-14)


def test_what_is_too_wide_is_simulated_and_says_so(bare):
    found = bare("odds 30d6!okh5ro1kl2 --seed 1 --workers 1")
    assert (found["method"], found["trials"]) == ("simulated", 10_000)
    assert "leave out --exact" in bare.refused("odds 30d6!okh5ro1kl2 --exact")


def test_targets_fractions_and_formats(bare):
    assert dantian.odds("1d20 vs 1d20", exact=True).success == Fraction(21, 40)
    assert bare("odds 2d6 --exact")["odds"]["total"]["fractions"]["7"] == "1/6"
    assert bare("roll 2d6 --odds")["odds"]["total"]["mean"] == pytest.approx(7)
    assert len(bare("odds 2d6 1d12")["compared"]) == 2
    assert bare.text("odds 1d4 --format csv").splitlines()[2] == "1d4,exact,total,2,0.25,0.75,0.5"
    assert bare.text("odds 1d4 1d6 --format svg").count("<rect") == 2 * 6 + 2


PIECES = st.sampled_from(
    [
        *"0123456789dddd!!kh+-*/(){},<>=#[]%F. ",
        "10",
        "vs",
        "s",
        "ro",
        "rr",
        "max",
        "999999",
        "kl",
        "p",
        "f",
    ]
)


@settings(max_examples=1500)
@given(st.lists(PIECES, max_size=14).map("".join) | st.text(max_size=20))
def test_any_text_is_rolled_or_refused(text):
    try:
        rolled = dantian.roll(text, seed=1)
    except Invalid as refusal:
        message = str(refusal)
    else:
        message, span = rolled.reading, rolled.expression.root.span
        assert all(span.low <= total <= span.high for total in rolled.totals)
        if span.high - span.low < 500:
            assert dantian.odds(text).probability(rolled.totals[0]) > 0
    assert message
