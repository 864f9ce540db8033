import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dantian.games.elemental.amounts import Amount, least_extra
from dantian.games.elemental.drawing import drawing
from dantian.games.elemental.rules import Rules
from dantian.games.elemental.shapes import Shape

lengths = st.fractions(Fraction(1, 10), 30, max_denominator=10)
blocks = st.tuples(lengths, lengths, lengths).map(lambda sides: Shape("block", sides))


@pytest.mark.parametrize(
    ("options", "value"),
    [
        ("--extra 0", 4),
        ("--extra 1", 8),
        ("--extra 7", 32),
        ("--extra 0 --dispersed", 6),
        ("--extra 1 --dispersed", 12),
        ("--extra 1 --rule matter_step=5", 8),
        ("--extra 3 --rule matter_step=5", 18),
    ],
)
def test_the_matter_value(bare, options, value):
    assert bare.result(f"elemental matter {options}")["value"] == value


@pytest.mark.parametrize(
    ("shape", "volume"),
    [
        ("--block 1x3x4", 12),
        ("--block 0.5x7x0.5", 1.75),
        ("--block 1x1x1", 1),
        ("", (8 / 3) ** 3),
        ("--wall 0.5x5x2", 5),
        ("--ball 2", 4 / 3 * math.pi),
        ("--cone 2x3", math.pi),
        ("--cylinder 2x3", 3 * math.pi),
        ("--tunnel 2x4", (1 - 0.75**2) * math.pi * 4),
        ("--tunnel 2x4 --rule wall_thickness=0.5", (1 - 0.5**2) * math.pi * 4),
        ("--block 2x3x3 --hollow 0.5", 18 - 1 * 2 * 2),
        ("--ball 2 --hollow 0.5", 4 / 3 * math.pi * (1 - 0.5**3)),
    ],
)
def test_volumes_within_a_value_of_eight(bare, shape, volume):
    assert bare.result(f"elemental matter --extra 1 {shape}")["volume"] == pytest.approx(volume)


@pytest.mark.parametrize(
    ("shape", "sides"),
    [("--block 1x2", [1, 2, 29]), ("--cone 10", [10, 12]), ("--tunnel 2", [2, 28])],
)
def test_a_missing_measure_is_what_is_left_of_32(bare, shape, sides):
    assert bare.result(f"elemental matter --extra 7 {shape}")["sides"] == sides


def test_ten_extra_successes_cover_a_zone(bare):
    assert [bare.result(f"elemental matter --extra {n}")["zone"] for n in (9, 10)] == [False, True]


def test_a_shape_is_measured_by_its_box_or_by_house_rule_its_volume(bare):
    # A ball of 3 m has a box of 9, but its 14.1 m³ are within the 19.0 m³ that 8 allows.
    assert bare.result("elemental matter --ball 3")["extra"] == 2
    assert bare.result("elemental matter --ball 3 --rule shape_fit=volume")["extra"] == 1
    assert bare.result("elemental matter --block 0.1x8x0.1 --rule shape_fit=volume")["extra"] == 2


def test_decimal_sides_add_up_exactly(bare):
    assert bare.result("elemental matter --block 0.1x3.7x0.2")["extra"] == 0


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ("--extra 1 --block 3x3x3", "9 against a value of 8"),
        ("--extra 1 --block 4x4", "nothing of the value of 8"),
        ("--block 3", "wide x long x high"),
        ("--block 1x0x1", "above 0"),
        ("--block 1xax1", "not a number"),
        ("--block 1x1x1 --ball 1", "one unbroken form"),
        ("--hollow 1", "Only a shape"),
        ("--ball 1 --hollow 0.5", "no hollow"),
        ("--tunnel 0.4", "no hollow"),
        ("--wall 1x1x1 --hollow 0.1", "not hollow"),
    ],
)
def test_shapes_that_are_refused(bare, options, told):
    assert told in bare.refused(f"elemental matter {options}")


@given(blocks)
def test_the_fewest_successes_follow_the_sum_and_no_block_beats_the_cube(block):
    extra = least_extra(Rules(), block, False)
    assert extra == max(math.ceil(sum(block.lengths) / 4) - 1, 0)
    assert block.volume <= Amount(Rules(), extra, False).cube.volume


@given(blocks)
def test_a_shape_reads_back_as_it_is_written(block):
    assert Shape.parse(str(block)) == block


def _extent(outline):
    xs, ys = zip(*outline.points, strict=True)
    return pytest.approx((max(xs) - min(xs), max(ys) - min(ys)), abs=0.01)


def test_a_block_is_drawn_to_scale_as_three_faces():
    _top, _side, front, _person = drawing("Wall", Shape.parse("block 1x4x3")).outlines
    assert _extent(front) == (4, 3)


@pytest.mark.parametrize(
    "shape",
    [
        "block 3x3x2 hollow 0.25 roofless",
        "wall 0.5x9x2",
        "ball 3 hollow 0.3",
        "cone 3x3 hollow 0.3",
        "cylinder 3x2 hollow 0.25",
        "tunnel 2x5 hollow 0.25",
        None,
    ],
)
def test_a_person_stands_clear_of_every_shape_on_the_same_ground(shape):
    *faces, person = drawing("It", shape and Shape.parse(shape)).outlines
    points = [point for face in faces for point in face.points]
    assert _extent(person) == (0.65, 1.8)
    assert max(x for x, _ in person.points) < min(x for x, _ in points)
    assert min(y for _, y in points) == pytest.approx(0, abs=0.1)
