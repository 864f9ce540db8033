# ruff: noqa: E501
from fractions import Fraction

import pytest

import dantian
from dantian.errors import Invalid

ROLLS = [
    ("3d6", "1,2,6", 9), ("D20", "17", 17), ("d%", "100", 100), ("4dF", "-1,0,1,1", 1),
    ("(1d4)d6", "2,5,6", 11), ("1d(1d6)", "4,3", 3),
    ("4d6kh3", "1,5,3,6", 14), ("4d6k3", "1,5,3,6", 14), ("4d6 kh3", "1,5,3,6", 14),
    ("2d20kl", "4,18", 4), ("4d6dl1", "1,5,3,6", 14), ("4d6d1", "1,5,3,6", 14),
    ("4d6dh1", "1,5,3,6", 9), ("4d6pl1", "1,5,3,6", 14), ("4d6ph1", "1,5,3,6", 9),
    ("5d6dl1dh1", "1,2,3,4,6", 9), ("2d6kh5", "2,3", 5),
    ("2d6!", "6,6,6,1,2", 21), ("2d6!5", "5,6,1", 12), ("2d6!=5", "5,6,1", 12),
    ("2d10!>=9", "9,10,1,2", 22), ("1d6e6", "6,2", 8), ("1d6x", "6,2", 8), ("1d6x>4", "5,2", 7),
    ("1d6!o", "6,6", 12), ("1d6xo", "6,6", 12), ("1d6!p", "6,6,3", 13),
    ("2d6!!kl1", "6,6,1,6,2", 7), ("2d4kh1!", "4,2,3", 7), ("2d4!kh1", "4,2,3", 4),
    ("2d6ro1", "1,4,1", 5), ("2d6ro<3", "2,1,5,6", 11), ("1d6rr1", "1,1,3", 3),
    ("2d6min2", "1,4", 6), ("2d6mi2", "1,4", 6), ("2d6max5", "6,4", 9), ("2d6ma5", "6,4", 9),
    ("3d10>=7", "7,6,10", 2), ("3d10>7", "7,6,10", 1), ("3d10cs>=7", "7,6,10", 2),
    ("3d10 t7", "7,6,10", 2), ("3d10t7f1", "7,1,1", -1), ("3d10>=7df1", "7,8,1", 1),
    ("1d10>=8!", "10,7", 1), ("1d6!!>=6>=8", "6,3", 1),
    ("6d10s7", "10,10,10,9,8,6,2,9,3", 6), ("3d10s7(1.5)", "7,8,9", 5), ("3d10s7*0.5+1", "7,8,9", 3),
    ("{2d6,1d12}kh1", "3,4,9", 9), ("(2d6,1d12)kl1", "3,4,9", 7), ("{1d20+5,1d20}>=15", "10,14", 1),
    ("1d6/4", "3", 0.75), ("1d6//4", "3", 0), ("-1d6//4", "3", -1), ("round(1d6/2)", "5", 3),
    ("ceil(1d6/4)", "1", 1), ("abs(1d6-6)", "2", 4), ("max(1d6,3)", "2", 3), ("min(1d6,3)", "2", 2),
    ("/r 1d20+3", "7", 10), ("!roll 1d20", "7", 7), ("[[1d20+3]]", "7", 10), ("`1d20` luck", "7", 7),
    ("/roll dice:2d6", "3,4", 7), ("!roll 1d6 + 2 ! fire damage", "6", 8), ("1d6 ! kh1", "6,2", 6), ("1d6! fire", "6,2", 8),
    ("1D20+4 perception", "7", 11), ("1d20+6 dex save", "7", 13),
    ("1d20 search room 4", "7", 7), ("1d20 Dax's ladder", "7", 7), ("4d6 d1", "1,5,3,6", 14),
    ("2d6!!p", "6,1,6,3", 14), ("{2d6+1d8}k2", "6,2,5", 11), ("{2d6+1d8}d1", "6,2,5", 11),
    ("(3d10>=7)+2", "7,6,10", 4), ("3d10t7+2", "7,6,10", 4), ("3d10>=7f1+2", "7,1,10", 3), ("3d6<=2", "1,2,3", 2),
    ("2 + 3 × 1D4 − 1", "2", 7), ("2d6[fire] + 3 # fireball", "1,2", 6), ("２ｄ６", "1,2", 3),  # noqa: RUF001
]  # fmt: skip

REFUSALS = [
    ("4d6p1", "pl or ph"), ("4d6r1", "rr"), ("1d10e9", "!>=9"), ("1d6x10", "*10"), ("2d6 x 3", "write *"),
    ("3d6>=12", "vs"), ("1d1!", "never stop"), ("1d6rr<7", "never stop"),
    ("1d6!7", "can be 7"), ("2d6 d8", "missing"),
    ("1d4d6", "(1d4)d6"), ("4d6s", "quest pool"), ("5d10t7f2", "f<=2"), ("4d6f1", ">=7f1"),
    ("{4d6}kh3", "straight after dice"), ("1d6/(1d2-1)", "zero"), ("(1d3/2)d6", "whole"),
    ("(1d4-2)d6", "0 to 10,000"), ("10001d6", "10,000"), ("6000d6+6000d6", "10,000"),
    ("1d1000001", "1,000,000"), ("101#1d6", "100"), ("(" * 51 + "1" + ")" * 51, "50"),
    ("1+" * 500 + "1", "1,000"), ("10000d1000000!>1", "added dice"), ("2d6+", "Expected"),
    ("(2d6", "Expected )"), ("2d6[fire", "not closed"), ("1d6²", "not part"), ("", "Expected"),
    ("3d6<=10", "3d6 vs <=10"), ("3d6>=1", "vs"), ("1d20>=10+5", "(1d20>=10)"), ("6d10>=7*2", "vs"),
    ("1d20cs>19+5", "critical"), ("1d20cs>19", "critical"), ("5+1d20>=15", "vs 15"), ("2d6+1d8>5", "vs >5"),
    ("{4d6}d1", "4d6dl1"), ("{4d6+2}k3", "straight after"), ("+d20", "2d20kh1"), ("-d20+3", "2d20kl1"),
    ("2d4x4", "*4"), ("1d6 1d20", "missing"), ("1d20 adv", "2d20kh1"), ("1d20 with disadvantage", "2d20kl1"),
    ("1d20 plus 5", "+"), ("1d20 stealth +2", "before"), ("2d6 fire and 1d6 cold", "more dice"),
    ("1d20+2 DC 15", "vs 15"), ("4d6 drop lowest", "4d6kh3"), ("1d20+1>=1d20", "vs"), ("1d20 vs AC", "vs 15"),
    ("/gr 1d20", "secret"), ("/blindroll 1d20", "secret"), ("!rr 3 1d20+5", "3#1d20"), ("!roll 6 4d6 k3", "3#1d20"),
    ("3x 1d20", "3#1d20"), ("2d6 ; 1d20", "one roll"), ("[[1d20]] for [[1d8]]", "one roll"), ("1d20+?{Bonus|0}", "number"),
    ("1d20+@abilities.dex.mod", "@{NAME.FIELD}"), ("(stealth) 1d20", "# stealth"), ("3d6 ie6", "3d6!"),
    ("3d6 ! fire damage", "lone !"),
]  # fmt: skip


@pytest.mark.parametrize(("text", "faces", "total"), ROLLS)
def test_spelling(bare, text, faces, total):
    assert bare.result("roll", text, f"--dice={faces}") == {"total": total}


@pytest.mark.parametrize(("text", "advice"), REFUSALS, ids=lambda text: text[:20])
def test_refusal_offers_the_fix(text, advice):
    with pytest.raises(Invalid) as refusal:
        dantian.roll(text)
    assert advice in str(refusal.value)


def test_an_error_points_at_the_place():
    with pytest.raises(Invalid) as refusal:
        dantian.roll("1d20+6 adv")
    assert str(refusal.value).splitlines()[1:] == ["  1d20+6 adv", "         ^"]


def test_the_limits_themselves_are_allowed():
    assert dantian.roll("(" * 50 + "7" + ")" * 50).total == 7
    assert dantian.roll("1+" * 499 + "1").total == 500
    assert len(dantian.roll("10000d1000000").faces) == 10_000
    assert len(dantian.roll("100#1d6").totals) == 100


def test_a_roll_says_how_it_was_read(bare):
    told = bare.text("roll '4d6ro1kh3 + 2 vs 14' --dice 1,2,3,4,6")
    assert "4d6 (reroll 1s once; then keep the highest 3) plus 2, to meet or beat 14" in told
    assert "1 2 3 4 + 6 = 13, keeping 6 4 3" in told
    assert "Total 15: success" in told


def test_repeats_and_totals(bare):
    assert bare.result("roll 2#2d6+1 --totals 7,12") == {"totals": [8, 13]}
    assert bare.result("roll 6d10s6*0.7 --totals 45") == {"total": 32}
    assert bare("roll 0d6")["rolls"][0]["faces"] == []


def test_a_seed_repeats_a_roll():
    assert dantian.roll("9d20!", seed=4) == dantian.roll("9d20!", seed=4)
    assert set(dantian.roll("50dF", seed=4).faces) == {-1, 0, 1}


@pytest.mark.parametrize(
    ("text", "chance"),
    [
        ("1d20+5>=15", Fraction(11, 20)), ("1d20+5>15", Fraction(10, 20)), ("1d20 vs <=3", Fraction(3, 20)),
        ("1d20+1d4>=24", Fraction(1, 80)), ("(2d6)=7", Fraction(1, 6)), ("1d20-1<1+1", Fraction(2, 20)),
    ],
)  # fmt: skip
def test_a_comparison_after_arithmetic_is_of_the_total(text, chance):
    assert dantian.odds(text, exact=True).success == chance


@pytest.mark.parametrize(
    ("text", "reading"),
    [("2d6ro<2", "reroll 1s once"), ("2d6rr<=2", "1s and 2s until"), ("2d10!>5", "6s to 10s add")],
)
def test_a_reading_names_the_faces(text, reading):
    assert reading in dantian.roll(text).reading


def test_piercing_dice_have_the_mean_of_penetrating_ones():
    # Each of the 1/5 added dice that a d6 earns on average is worth 2.5.
    assert dantian.odds("3d6!!p").mean == pytest.approx(3 * (3.5 + 2.5 / 5))
    assert dantian.odds("2d6!!pkh1").probability(6) == pytest.approx((31 / 36) ** 2 - (5 / 6) ** 2)
