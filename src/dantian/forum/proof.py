"""A proof of sealed dice, and its check, which needs no campaign."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Annotated, Literal

from msgspec import DecodeError, Meta, Struct, json

from dantian.dice import MOST_SIDES
from dantian.dice.sealed import commitment, sealed_face
from dantian.errors import Invalid, Refused


class Die(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    counter: Annotated[int, Meta(ge=1)]
    phrase: Annotated[int, Meta(ge=0)]
    """An index into the proof's phrases."""
    sides: Annotated[int, Meta(ge=1, le=MOST_SIDES)]
    face: int
    use: Literal["public", "secret", "undone"]
    entry: int | None = None


class Proof(Struct, frozen=True, forbid_unknown_fields=True):
    dantian_proof: Literal[1]
    commitment: str
    secret: str
    phrases: tuple[str, ...]
    count: Annotated[int, Meta(ge=0)]
    dice: tuple[Die, ...]

    def __str__(self) -> str:
        """JSON, with one die to a line."""
        return json.encode(self).decode().replace('{"counter":', '\n{"counter":')

    @property
    def uses(self) -> Counter[str]:
        return Counter(die.use for die in self.dice)

    def public_rolls(self) -> Iterator[str]:
        public = (die for die in self.dice if die.use == "public")
        for entry, dice in groupby(public, lambda die: die.entry):
            yield f"Entry {entry}: {' '.join(str(die.face) for die in dice)}"


class Disproved(Refused):
    """A proof does not hold."""


def read_proof(text: str) -> Proof:
    try:
        proof = json.decode(text, type=Proof)
    except (DecodeError, RecursionError) as error:
        raise Invalid(f"This proof is damaged, or is not a proof: {error}.") from None
    if any(die.phrase >= len(proof.phrases) for die in proof.dice):
        raise Invalid("This proof is damaged: a die names a phrase that is not listed.")
    return proof


def verify(proof: Proof, posted: str | None = None) -> None:
    """Raise `Disproved`, naming the fault. `posted` is the commitment as the thread has it."""
    if posted is not None and posted.strip().lower() != proof.commitment:
        raise Disproved("Wrong commitment: the proof is not for the one that was posted.")
    if commitment(proof.secret) != proof.commitment:
        raise Disproved("Wrong secret: its SHA-256 is not the commitment.")
    counters = [die.counter for die in proof.dice]
    present = set(counters)
    skipped = next(
        (n for n in range(1, max([proof.count, *counters]) + 1) if n not in present), None
    )
    if skipped:
        raise Disproved(f"Skipped roll: die {skipped} is missing.")
    if len(present) < len(counters):
        raise Disproved(
            f"Repeated roll: die {Counter(counters).most_common(1)[0][0]} is used twice."
        )
    for place, counter in enumerate(counters, 1):
        if counter != place:
            raise Disproved(f"Swapped order: die {counter} stands where die {place} should.")
    true = [
        sealed_face(proof.secret, proof.phrases[d.phrase], d.counter, d.sides) for d in proof.dice
    ]
    if wrong := [
        (die, face) for die, face in zip(proof.dice, true, strict=True) if die.face != face
    ]:
        die, face = wrong[0]
        told = f"die {die.counter} is given as {die.face}, and the stream gives {face}."
        if sorted(die.face for die, _ in wrong) == sorted(face for _, face in wrong):
            raise Disproved(f"Swapped order: the faces are the stream's, but {told}")
        raise Disproved(f"Changed face: {told}")
