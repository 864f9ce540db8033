"""What became of each sealed die, and the proof that shows it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct

from dantian.dice.sealed import commitment
from dantian.engine.blocks import Roll
from dantian.errors import Illegal, Unknown, Way
from dantian.play.chronicle import Chronicle
from dantian.play.sealing import latest
from dantian.seat.log.narrator import Narrator
from dantian.seat.seals.proof import Die, Proof, ProvenRoll, Use
from dantian.store.entry import Entry, Report


class SealView(Struct):
    number: int
    commitment: str
    phrase: str | None
    drawn: int
    revealed: bool


class DieUse(NamedTuple):
    seal: int
    counter: int
    use: Use
    title: str = ""
    entry: Entry | None = None
    roll: Roll | None = None


def _counters(roll: Roll) -> Iterator[int]:
    return (n for first, last in roll.stretches for n in range(first, last + 1))


def _readers(chronicle: Chronicle) -> Narrator:
    return Narrator(chronicle, chronicle.redactor(chronicle.world().readers()))


def sealed_uses(
    chronicle: Chronicle, after: int, at_hand: Narrator | None = None
) -> Iterator[DieUse]:
    """Each die that was drawn after an entry, going by the campaign as it now stands.

    A narrator that is `at_hand` saves work, if it is the readers'.
    """
    if not chronicle.seals.all():
        return
    if not (at_hand and at_hand.viewer and not at_hand.viewer.id):
        at_hand = _readers(chronicle)
    redactor, history = at_hand.redactor, chronicle.history
    drew = [(entry, entry.stretch) for entry in history.drawn_after(after) if entry.stretch]
    for seal, run in groupby(drew, lambda pair: pair[1].seal):
        entries, stretches = zip(*run, strict=True)
        standing = [
            entry if entry.status == "live" else history.standing(entry) for entry in entries
        ]
        if amended := [entry.id for entry in entries if entry.status == "amended"]:
            # An amendment can move dice between an action's entry and those of its answers.
            deeds = {
                r.deed for entry in entries if entry.status == "amended" for r in entry.reports
            }
            later = history.drawn_after(min(amended))
            standing += [
                history.standing(entry)
                for entry in later
                if entry.amends and any(report.deed in deeds for report in entry.reports)
            ]
        live = [entry for entry in standing if entry.status == "live"]
        kept = {n for e in live for r in e.reports for roll in _rolls(r) for n in _counters(roll)}
        public = {
            counter: (report.title, entry, roll)
            for entry in live
            for report in redactor.reports(entry)
            for roll in _rolls(report)
            for counter in _counters(roll)
        }
        for counter in (n for each in stretches for n in range(each.first, each.last + 1)):
            if counter in public:
                yield DieUse(seal, counter, "public", *public[counter])
            else:
                yield DieUse(seal, counter, "secret" if counter in kept else "undone")


def _rolls(report: Report) -> list[Roll]:
    return [*report.rolls, *report.dropped]


def seal_views(chronicle: Chronicle) -> list[SealView]:
    return [
        SealView(seal.id, commitment(seal.secret), seal.phrase, seal.drawn, bool(seal.revealed))
        for seal in chronicle.seals.all()
    ]


def still_secret(chronicle: Chronicle) -> list[str]:
    """The rolls whose dice a reveal would make known."""
    if (seal := latest(chronicle)).revealed:
        return []
    secret = {die.counter for die in sealed_uses(chronicle, seal.entry) if die.use == "secret"}
    found = [
        f"Entry {entry.id}, {report.title}: {roll.label} {roll.notation}"
        for entry in (chronicle.history.after(seal.entry) if secret else ())
        if entry.status == "live"
        for report in entry.reports
        for roll in report.rolls
        if not secret.isdisjoint(_counters(roll))
    ]
    return list(dict.fromkeys(found))


def proof(chronicle: Chronicle, number: int | None) -> Proof:
    """The proof of the seal with this number, or of the last one that was opened."""
    opened = {seal.id: seal for seal in chronicle.seals.all() if seal.revealed}
    if not opened:
        raise Illegal("There is no proof until a seal is opened.", Way("open it", action="reveal"))
    if (seal := opened.get(max(opened) if number is None else number)) is None:
        raise Unknown(f"Seal {number} has not been opened. The last that has is {max(opened)}.")
    readers = _readers(chronicle)
    uses = {die.counter: die for die in sealed_uses(chronicle, seal.entry) if die.seal == seal.id}
    phrases, starts, dice = list[str](), list[int](), list[Die]()
    rolls: dict[int, ProvenRoll] = {}
    for counter, phrase, sides, face in chronicle.seals.dice(seal):
        if phrases[-1:] != [phrase]:
            phrases.append(phrase)
            starts.append(counter)
        _, _, use, title, entry, roll = uses[counter]
        if entry and roll and id(roll) not in rolls:
            rolls[id(roll)] = ProvenRoll.of(readers.number(entry), title, roll)
        told_in = rolls[id(roll)].entry if roll else None
        dice.append(Die(counter, len(phrases) - 1, sides, face, use, told_in))
    secret = commitment(seal.secret), seal.secret
    told = tuple(starts), tuple(rolls.values())
    return Proof(2, *secret, tuple(phrases), seal.drawn, tuple(dice), *told)
