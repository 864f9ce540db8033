"""A brief post keeps the outcomes, and owns up to its dice."""

import pytest

from dantian.engine import Heading, Line
from dantian.engine.blocks import Folded, Roll, Wave
from dantian.render.dialects import DIALECTS
from dantian.render.posts import as_posts
from dantian.render.text import Terminal


def roll(face, origin="rolled", role="outcome"):
    return Roll("", "1d20", (Wave(20, (face,)),), face, str(face), (origin,), role=role)


FIGHT = [
    Heading("Ash fights", ("entry 7", "amended")),
    Line("Pool 3 + 2.", role="working"),
    Folded("3 quiet rounds", (roll(13, "typed"), Line("Nothing.")), role="working"),
    roll(17),
    Line("Ash wins.", ("ties go to the first",)),
    Line("Ash: focus 6 -> 4.", role="bookkeeping"),
    Heading("The GM edits Ash", role="bookkeeping"),
    Line("money 1 -> 2", role="bookkeeping"),
    Heading("Note", role="bookkeeping"),
    Line("Night falls."),
]


def test_a_brief_post():
    assert as_posts(FIGHT, "bbcode") == [
        "[B]Ash fights[/B] [I](amended, typed dice)[/I]\n"
        "1d20. Dice rolled: 17. Ash wins.\n\nNight falls."
    ]


@pytest.mark.parametrize("format", DIALECTS)
def test_a_full_post_has_every_working_and_die(format):
    many = Roll("", "300d6", (Wave(6, (5,) * 300),), 1500, "1500", role="working")
    long = Folded("Quiet", tuple(Line(f"Round {n} passes.") for n in range(900)), role="working")
    text = "".join(as_posts([*FIGHT, many, long], format, full=True))
    assert all(part in text for part in ("Pool", "13", "typed", "ties go", "money", "entry 7"))
    assert all(f"Round {n} " in text for n in range(900))
    assert text.count("5 5") >= 150


def test_what_is_all_bookkeeping_is_still_shown_when_asked_for():
    assert "money" in as_posts(FIGHT[6:8], "discord")[0]


def test_the_terminal_names_a_house_rule_once_in_a_report():
    lines = [Line("a", ("round up",)), Line("b", ("round up", "no ties"))]
    text = Terminal().render([Heading("One"), *lines, Heading("Two"), *lines])
    assert text.count("round up") == 2
    assert text.count("b (house rule: no ties)") == 2
