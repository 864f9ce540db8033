"""What an effect can do to a roll."""

from dataclasses import dataclass
from typing import Final, get_args

from dantian.engine import Effect, Unit
from dantian.games.elemental.forms import Form
from dantian.games.elemental.terms import ELEMENTS, PlainRoll

DICE: Final = Unit("dice", ("+N dice", "+Nd"), one="+N die", least=-100, most=100)
SUCCESSES: Final = Unit(
    "successes", ("+N successes",), one="+N success", least=-100, most=100, in_moves="total"
)
SUCCEED: Final = Unit("succeed", ("Ns succeed",), least=1, most=100)
"""This face and all above it are successes."""

ROLLS: Final = (
    "spells", "spell", "casting", "create", "dismiss", *ELEMENTS, *get_args(Form),
    *(f"{verb} {element}" for verb in ("create", "dismiss") for element in ELEMENTS),
    *get_args(PlainRoll),
)  # fmt: skip


@dataclass(frozen=True)
class ElementalEffect(Effect):
    example = '"+2 dice on fire at night"'
    units = (DICE, SUCCESSES, SUCCEED)
    periods = ("action", "encounter")
