"""A proof of sealed dice, and its check, which needs no campaign."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Annotated, Literal

from msgspec import DecodeError, Meta, Struct, json

from dantian.dice import MOST_SIDES
from dantian.dice.sealed import commitment, sealed_face
from dantian.engine.blocks import Block, Heading, Line, Roll, Wave
from dantian.errors import Invalid, Refused
from dantian.names import listed
from dantian.seat.view import View

MOST_BYTES = 500_000_000
"""A proof takes some 80 bytes a die, so it can outgrow any sheets file."""

Use = Literal["public", "secret", "undone"]


class Die(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    counter: Annotated[int, Meta(ge=1)]
    phrase: Annotated[int, Meta(ge=0)]
    """An index into the proof's phrases."""
    sides: Annotated[int, Meta(ge=1, le=MOST_SIDES)]
    face: int
    use: Use
    entry: int | None = None


class ProvenRoll(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A public roll as it was posted, with the first and last counter of each run of its dice."""

    entry: int
    title: str
    label: str
    notation: str
    waves: tuple[Wave, ...]
    reading: str
    sealed: tuple[tuple[int, int], ...]
    dropped: tuple[Wave, ...] = ()
    mixed: bool = False
    """Some of its faces were typed or seeded."""

    @staticmethod
    def of(entry: int, title: str, roll: Roll) -> ProvenRoll:
        told = roll.label, roll.notation, roll.waves, roll.reading, roll.stretches, roll.spare
        return ProvenRoll(entry, title, *told, roll.origins != ("sealed",))

    def roll(self) -> Roll:
        told = self.label, self.notation, self.waves, None, self.reading
        return Roll(*told, ("typed",) if self.mixed else (), stretches=self.sealed)


class Proof(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    dantian_proof: Literal[1, 2]
    commitment: str
    secret: str
    phrases: tuple[str, ...]
    count: Annotated[int, Meta(ge=0)]
    dice: tuple[Die, ...]
    starts: tuple[int, ...] = ()
    """The first die of each phrase. A proof of version 1 has neither this nor the rolls."""
    rolls: tuple[ProvenRoll, ...] = ()

    def __str__(self) -> str:
        """JSON, with one die to a line."""
        return json.encode(self).decode().replace('{"counter":', '\n{"counter":')


class VerifiedView(View, kw_only=True):
    valid: bool
    commitment: str
    phrases: tuple[str, ...]
    dice: int
    uses: dict[str, int]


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


def verify(proof: Proof, posted: str | None = None) -> VerifiedView:
    """Raise `Disproved`, naming the fault. `posted` is the commitment as the thread has it."""
    _check_stream(proof, posted)
    if proof.dantian_proof > 1 or proof.rolls or proof.starts:
        _check_phrases(proof)
        _check_rolls(proof)
    uses = dict(Counter[str](die.use for die in proof.dice))
    found = {"commitment": proof.commitment, "phrases": proof.phrases, "dice": len(proof.dice)}
    view = VerifiedView(valid=True, uses=uses, **found)  # type: ignore[arg-type]
    return view.shown_by(lambda: _blocks(proof, uses))


def _blocks(proof: Proof, uses: dict[str, int]) -> Iterator[Block]:
    told = listed(f"{count} {use}" for use, count in uses.items())
    yield Heading("The proof holds")
    yield Line(f"{len(proof.dice)} dice came from the stream, in order, with none skipped: {told}.")
    yield Line("Compare the commitment, the phrases and the public dice with those in the thread.")
    yield Line(f"Commitment: {proof.commitment}")
    for index, run in groupby(proof.dice, lambda die: die.phrase):
        yield Line(f"Phrase from die {next(run).counter}: {proof.phrases[index]}")
    for (_, title), rolls in groupby(proof.rolls, lambda roll: (roll.entry, roll.title)):
        yield Heading(title)
        yield from (roll.roll() for roll in rolls)
    public = (die for die in proof.dice if die.use == "public" and not proof.rolls)
    for entry, dice in groupby(public, lambda die: die.entry):
        for sides, alike in groupby(dice, lambda die: die.sides):
            yield Line(f"Entry {entry}, d{sides}: {' '.join(str(die.face) for die in alike)}")


def _check_phrases(proof: Proof) -> None:
    starts = list(proof.starts)
    if len(starts) != len(proof.phrases) or starts != sorted(set(starts)):
        raise Disproved("Changed phrase: the phrases do not each have their own first die.")
    for die in proof.dice:
        if die.phrase != bisect_right(starts, die.counter) - 1:
            raise Disproved(
                f"Changed phrase: die {die.counter} is not under the phrase of its day."
            )


def _check_rolls(proof: Proof) -> None:
    unclaimed = {die.counter: die for die in proof.dice if die.use == "public"}
    for roll in proof.rolls:
        name = f'{roll.notation} in "{roll.title}"'
        named = re.findall(r"d(\d+|%|F)", roll.notation, re.IGNORECASE)
        sides = {3 if each in "fF" else 100 if each == "%" else int(each[:9]) for each in named}
        if any(wave.sides not in sides for wave in roll.waves):
            raise Disproved(f"Changed die: {name} is given a die that it does not roll.")
        # A Fudge die is a d3 less 2.
        shift = 2 * any(each in "fF" for each in named)
        shown = [(w.sides, face + shift) for w in (*roll.waves, *roll.dropped) for face in w.faces]
        counters = (
            n for first, last in roll.sealed for n in range(first, min(last, proof.count) + 1)
        )
        drawn = [(die.sides, die.face) for n in counters if (die := unclaimed.pop(n, None))]
        if Counter(drawn) - Counter(shown) or (not roll.mixed and len(drawn) != len(shown)):
            raise Disproved(
                f"Changed die: the faces of {name} are not those that the stream gave it."
            )
    if unclaimed:
        raise Disproved(f"Changed die: public die {min(unclaimed)} belongs to no roll.")


def _check_stream(proof: Proof, posted: str | None) -> None:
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
