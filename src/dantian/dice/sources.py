"""Where fresh dice come from."""

import os
import random
from collections.abc import Sequence

from dantian.dice.draws import Dice


def system_dice(count: int, sides: int) -> Sequence[int]:
    """Unbiased dice from the operating system."""
    width, code = (1, "B") if sides <= 128 else (4, "I")
    # Values past the last whole multiple of the sides would favour the low faces.
    limit = 256**width - 256**width % sides
    faces: list[int] = []
    while len(faces) < count:
        values = memoryview(os.urandom((count + 2) * width)).cast(code)  # type: ignore[call-overload]
        faces += [value % sides + 1 for value in values if value < limit]
    return faces[:count]


def seeded_dice(seed: int | str) -> Dice:
    """Repeatable dice. They use `random()` alone, the one stream that Python keeps stable."""
    draw = random.Random(str(seed)).random
    return lambda count, sides: [int(draw() * sides) + 1 for _ in range(count)]
