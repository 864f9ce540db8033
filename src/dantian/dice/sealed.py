"""How a sealed die is derived. docs/sealed-dice.md gives the same in words."""

import hashlib
import hmac
from itertools import count


def commitment(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def sealed_face(secret: str, phrase: str, counter: int, sides: int) -> int:
    # Values past the last whole multiple of the sides would favour the low faces.
    limit = 2**64 - 2**64 % sides
    digests = (
        hmac.digest(secret.encode(), f"{counter}:{attempt}:{phrase}".encode(), "sha256")
        for attempt in count()
    )
    values = (int.from_bytes(digest[:8]) for digest in digests)
    return next(value for value in values if value < limit) % sides + 1
