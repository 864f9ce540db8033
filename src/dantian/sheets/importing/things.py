"""What is listed among someone's things, and may belong elsewhere on the sheet."""

from collections.abc import Sequence
from typing import NamedTuple

from dantian.engine.schema.shapes import Number, bare
from dantian.names import listed
from dantian.reading.markup import Plain
from dantian.reading.words import keys_of
from dantian.sheets.importing.draft import Claim, Draft
from dantian.sheets.importing.entries import Head, head_of
from dantian.sheets.importing.intake import Intake
from dantian.sheets.importing.labels import Spot
from dantian.sheets.importing.vocabulary import Vocabulary, entry_struct, referred

INVENTORY = ("inventory",)


class Sorted(NamedTuple):
    spot: Spot
    head: Head
    why: str = ""
    """Why it is to be listed."""

    def tell(self, claim: Claim) -> None:
        if self.why:
            claim.understood, claim.why = False, self.why


def stock_named(kind: Vocabulary, head: Head) -> Spot | None:
    """The number on the sheet that a counted thing is, as "Supplies x4" is."""
    counted = head.said.whole and head.said.facts.keys() == {"count"}
    match kind.heading(head.name) if counted else None:
        case [Spot() as spot] if not spot.path[1:] and isinstance(bare(spot.shape), Number):
            return spot
    return None


def put_stock(claim: Claim, holder: Draft, spot: Spot, words: Plain, head: Head) -> None:
    count = head.said.facts["count"]
    span = words.source_span(count.span.start, count.span.end)
    holder.put(claim, spot.path, count.value, span=span)


def sort_entry(kind: Vocabulary, spot: Spot, words: Plain, head: Head) -> Sorted:
    """The list that an entry belongs in, if it has details that only another's entries have."""
    for other in map(kind.spot, kind.wording_of(spot.path[0]).rather if not spot.given else ()):
        there = head_of(words, kind.entry_form(other.path[0]))
        struct = entry_struct(other.shape)
        needed = set(struct.required if struct else ()) - {"name"}
        if not head.said.whole and needed and needed <= {*there.said.facts} - {*head.said.facts}:
            return Sorted(other, there)
    return Sorted(spot, head)


def sort_thing(intake: Intake, kind: Vocabulary, words: Plain, under: Sequence[str] = ()) -> Sorted:
    """The list that a thing belongs in, if it has the details of another's entries."""
    found, why = list[tuple[bool, Sorted]](), ""
    for other in map(kind.spot, kind.wording_of("inventory").rather):
        form, struct = kind.entry_form(other.path[0]), entry_struct(other.shape)
        head, among = head_of(words, form), f"among the {other.path[0]}"
        needed = set(struct.required if struct else ()) - {"name"}
        told = {*head.said.facts, *(key for each in under for key in form.read(each).facts)}
        told -= {"count"}
        named = set(form.wording.in_name(head.name) if form.wording.in_name else ())
        figured = len(told) > 1 and any(map(str.isdigit, words.text))
        called = any(
            kind.heading(key) == [other] for key in keys_of(" ".join([words.text, *under]))
        )
        section = referred(intake.game, other.shape)
        if told and needed <= told and (under or head.said.labelled or figured):
            found.append((called, Sorted(other, head)))
        elif named and needed <= told | named and (called or told):
            lacks = [f"with no {key}" for key in form.wording.bare if key not in told | named]
            doubt = ", ".join([f"It is taken to be {among}", *lacks]) + "."
            found.append((called, Sorted(other, head, doubt if lacks or not called else "")))
        elif section and intake.knows(section, head.name):
            found.append((True, Sorted(other, head)))
        elif needed - told and called and kind.heading(keys_of(head.name)[-1]) == [other]:
            why = f"It is only a thing. To be {among} it needs a {listed(sorted(needed - told))}."
        elif named and not why:
            why = f'It is only a thing. If it belongs {among}, list it under "{other.path[0]}".'
    if found:
        return max(found, key=lambda each: each[0])[1]
    return Sorted(kind.spot("inventory"), head_of(words, kind.entry_form("inventory")), why)
