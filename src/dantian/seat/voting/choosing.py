"""From the winning lines of a tally to the choices that are played, as the rules allow them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from msgspec import Struct
from msgspec.structs import replace

from dantian.engine.world import World
from dantian.errors import Invalid, Refused
from dantian.play.vote import Choice
from dantian.seat.voting.blanks import (
    fight_in,
    fill_meant,
    filled,
    first_open,
    further_fills,
    legal_fills,
    read_orders,
)
from dantian.seat.voting.matching import Matcher, Meant
from dantian.seat.voting.playing import Foresight, steps_of
from dantian.seat.voting.tally import VoteLine
from dantian.store.ballot import Ballot, Fill
from dantian.store.steps import Play

MOST_TIMES = 100
THE_FIGHT = 0
"""The number of a fight that no line picks. A command for it gives the plan's orders a fight."""


class Change(Struct, frozen=True, kw_only=True):
    """The GM's ruling on one line of a vote."""

    words: str = ""
    """Read in place of the line's own."""
    option: int | None = None
    """The place on the ballot of the option that it is."""
    fills: tuple[str, ...] = ()
    times: int | None = None
    narrate: bool = False
    command: str | None = None
    order: bool = False
    """It is an order for the fight."""
    skip: bool = False


@dataclass
class _Read:
    line: VoteLine
    meant: Meant
    choice: Choice
    fills: list[tuple[str, ...]] = field(default_factory=list)
    """The ways in which the voter's words could fill its blanks."""
    above: _Read | None = None
    ruled: bool = False

    def change(self, **values: object) -> None:
        self.choice = replace(self.choice, **values)

    @property
    def is_write_in(self) -> bool:
        return self.choice.option is None and not (self.ruled or self.meant.places)


@dataclass(frozen=True)
class Chooser:
    world: World
    ballot: Ballot
    matcher: Matcher
    battle: int | None = None
    """The place on the ballot of a fight that the GM has added for the plan's orders."""

    def choices(
        self, lines: Sequence[VoteLine], changes: Mapping[int, Change], outside: Sequence[int] = ()
    ) -> list[Choice]:
        """The choices of one entry. The lines numbered in `outside` may be no part of it."""
        read: list[_Read] = []
        for line in lines:
            above = next((each for each in reversed(read) if each.line.depth < line.depth), None)
            read.append(self._read(line, above, changes.get(line.number), line.number in outside))
        # "Write-in" by itself only heads the lines under it.
        for each in read:
            if not (each.choice.text or any(other.above is each for other in read)):
                each.change(text=each.line.words)
        read = [each for each in self._without_headings(read) if each.choice.text]
        read = self._with_orders(read, changes)
        ahead, choices, taken = Foresight(self.world), list[Choice](), list[_Read]()
        for each in read:
            if any(each is other for other in taken):
                continue
            if (place := each.choice.option) is not None and self.ballot.options[place].blanks:
                below = [other for other in read if other.above is each and other.is_write_in]
                taken += self._fill(each, place, below, ahead)
            choices.append(each.choice)
            with suppress(Refused):
                ahead.play(steps_of(self.world, self.ballot, each.choice, ()))
        return choices

    def _read(
        self, line: VoteLine, above: _Read | None, change: Change | None, outside: bool
    ) -> _Read:
        meant = self.matcher.meant(change.words if change and change.words else line.words)
        times = meant.times * (1 if change and change.words else max(line.ticks, 1))
        times = change.times if change and change.times is not None else times
        if not 1 <= times <= MOST_TIMES:
            raise Invalid(f'"{line.words[:80]}": a line can be taken 1 to {MOST_TIMES} times.')
        parent, options = above.choice.option if above else None, self.ballot.options
        places = [p for p in meant.places if options[p].under == parent] or meant.places
        gathers = above and (not above.choice.text or self.ballot.is_heading(parent))
        choice = Choice(meant.words, times, detail=bool(above and not gathers))
        read = _Read(line, meant, choice, above=above)
        read.change(number=line.number, task=line.task)
        if change and (change.narrate or change.command is not None or change.order):
            read.change(narrated=change.narrate, command=change.command or "")
            read.change(doubt="has no move yet." if change.command == "" else "")
            read.ruled = True
        elif change and change.option is not None:
            if not 0 <= change.option < len(options):
                raise Invalid("The ballot has changed. Paste the tally again.")
            read.change(option=change.option)
            read.fills = [change.fills] if change.fills else meant.fills.get(change.option, [])
        elif len(places) == 1 and (change or (line.ticks and not outside)):
            read.change(option=places[0])
            read.fills = meant.fills.get(places[0], [])
        elif places:
            doubt = "stands outside the plan." if outside else "is not marked as a vote."
            read.change(guess=places[0], doubt="could be several options." if places[1:] else doubt)
        else:
            read.change(guess=self.matcher.nearest(meant.words), doubt="is not on the ballot.")
        return read

    def _without_headings(self, read: Sequence[_Read]) -> Iterator[_Read]:
        """A heading is played by the kinds that follow it. Any of its picks that are left over
        are in doubt."""
        for number, each in enumerate(read):
            if not self.ballot.is_heading(place := each.choice.option):
                yield each
                continue
            left = each.choice.times
            for other in read[number + 1 :]:
                kind = place in self.ballot.lineage(other.choice.option)[1:]
                if other.line.depth <= each.line.depth and not kind:
                    break
                left -= other.choice.times
            if left > 0:
                each.change(option=None, times=left, doubt="does not say which kind.")
                yield each

    def _with_orders(self, read: list[_Read], changes: Mapping[int, Change]) -> list[_Read]:
        """Lines under a fight are its orders, and so are others that its game reads as orders.
        A plan that picks nothing else is for the ballot's only fight, if the GM added none."""
        options = self.ballot.options
        fights = [n for n, option in enumerate(options) if fight_in(self.world, option) is not None]
        picks = [each for each in read if each.choice.option is not None]
        picked = [each for each in read if _place(each) in fights and not each.ruled]
        waived = any(each.ruled and {*each.meant.places} & {*fights} for each in read)
        if self.battle is not None:
            fights, picked = [self.battle], []
        elif not picked and (len(fights) != 1 or waived or any(map(self._costs, picks))):
            return read
        fight = (_place(picked[0]) or 0) if picked else fights[0]
        steps = options[fight].steps[: (fight_in(self.world, options[fight]) or 0) + 1]
        kept, orders = list[_Read](), list[str]()
        for each in read:
            change = changes.get(each.line.number, Change())
            if each.above and each.above.choice.fight is not None and each.is_write_in:
                each.choice = each.above.choice  # It was read with the line above it.
                continue
            kept.append(each)
            if not (each.is_write_in or change.order) or any(each is other for other in picked):
                continue
            text = change.words or "\n".join([each.line.words, *_beneath(each, read)])
            try:
                read_orders(self.world, steps, [*orders, text])
            except Refused as error:
                if change.order or any(each.above is other for other in picked):
                    doubt = f"is no order that can be played. {error.cause}"
                    each.change(fight=fight, text=text, times=1, doubt=doubt, guess=None)
            else:
                orders.append(text)
                doubt = "was left unticked." if each.line.empty and not change.order else ""
                each.change(fight=fight, text=text, times=1, doubt=doubt, guess=None)
        if not picked and (orders or self.battle is not None):
            choice = Choice(options[fight].label, option=fight)
            # It follows the picks above its orders, since one of them may begin it.
            ordered = (n for n, each in enumerate(kept) if each.choice.fight is not None)
            line = VoteLine(THE_FIGHT, 0, "", 1)
            kept.insert(next(ordered, len(kept)), _Read(line, Meant(""), choice))
        return kept

    def _costs(self, read: _Read) -> bool:
        return read.choice.option is not None and self.ballot.options[read.choice.option].picks > 0

    def _fill(
        self, read: _Read, place: int, below: Sequence[_Read], ahead: Foresight
    ) -> list[_Read]:
        """Fill a pick's blanks, and give the lines under it that were used to."""
        option = self.ballot.options[place]
        ways = [
            way[: option.blanks] for way in read.fills if len(way) >= option.blanks and any(way)
        ]
        more = read.fills[0][option.blanks :] if ways else ()
        used = list(below[: option.blanks]) if not ways and len(below) >= option.blanks else []
        ways = ways or [tuple(each.choice.text for each in used) or ("",) * option.blanks]
        tried = (self._fills(place, way, ahead) for way in ways)
        fills = max(tried, key=lambda fills: sum(bool(fill.value) for fill in fills))
        if unfit := next((fill for fill in fills if not fill.value), None):
            doubt = f'cannot be played with "{unfit.words}".' if unfit.words else "has a blank."
            read.change(fills=fills, doubt=doubt)
            return []
        read.change(fills=fills, doubt="")
        self._try(read, option.steps, more, ahead)
        return used

    def _try(
        self, read: _Read, steps: Sequence[Play], more: Sequence[str], ahead: Foresight
    ) -> None:
        """Put a filled pick to the rules. If they want one thing more, that is a blank too."""
        fills, left = read.choice.fills, list(more)
        while refusal := ahead.refusal(trying := filled(steps, fills)[first_open(steps) :]):
            if not (legal := further_fills(ahead.worlds[-1], trying[0], refusal.field)):
                # What was typed freely is the likeliest fault, and else the last blank.
                unfit = [n for n, f in enumerate(fills) if f.legal is None] or [len(fills) - 1]
                opened = (replace(f, value="") if n in unfit else f for n, f in enumerate(fills))
                read.change(fills=tuple(opened), doubt=f"would be refused. {refusal.cause}")
                return
            fill = legal[0] if len(legal) == 1 else fill_meant(left.pop(0) if left else "", legal)
            fills += (replace(fill or Fill(argument=refusal.field), legal=legal),)
            read.change(fills=fills, doubt="" if fill else f"needs more. {refusal.cause}")
            if not fill:
                return

    def _fills(self, place: int, words: Sequence[str], ahead: Foresight) -> tuple[Fill, ...]:
        """Each blank is checked given those before it, as things stand or after earlier picks."""
        fills: list[Fill] = []
        for number, text in enumerate(words, 1):
            steps = filled(self.ballot.options[place].steps, fills)
            lists = [legal_fills(world, steps, number) for world in ahead.worlds]
            if all(each is None for each in lists):
                fills.append(Fill(text, text))
                continue
            legal = tuple(dict.fromkeys(fill for each in lists for fill in each or ()))
            fills.append(replace(fill_meant(text, legal) or Fill(text), legal=legal))
        return tuple(fills)


def _place(read: _Read) -> int | None:
    return read.choice.guess if read.choice.option is None else read.choice.option


def _beneath(read: _Read, others: Sequence[_Read], depth: int = 1) -> Iterator[str]:
    for other in (each for each in others if each.above is read and each.is_write_in):
        yield f"{'-' * depth}[X] {other.line.words}"
        yield from _beneath(other, others, depth + 1)
