"""Where fresh dice come from."""

import os
import random
from collections.abc import Sequence
from functools import cache

from dantian.dice.draws import Dice

_SYSTEM = random.SystemRandom()


@cache
def _byte_faces(sides: int) -> tuple[bytes, bytes]:
    """Each byte's face, and the bytes to throw away because they would favour the low faces."""
    return bytes(byte % sides + 1 for byte in range(256)), bytes(range(256 - 256 % sides, 256))


def system_dice(count: int, sides: int) -> Sequence[int]:
    """Unbiased dice from the operating system."""
    if sides > 255:
        return [_SYSTEM.randrange(sides) + 1 for _ in range(count)]
    faces = b""
    while len(faces) < count:
        faces += os.urandom(count + 8).translate(*_byte_faces(sides))
    return faces[:count]


def seeded_dice(seed: int | str) -> Dice:
    """Repeatable dice. They use `random()` alone, the one stream that Python keeps stable."""
    draw = random.Random(str(seed)).random
    return lambda count, sides: [int(draw() * sides) + 1 for _ in range(count)]
