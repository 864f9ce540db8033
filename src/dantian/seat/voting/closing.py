"""A closed vote: what of a pasted tally will be played, and why the rest will not."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from msgspec import structs

from dantian.errors import Invalid
from dantian.names import fold, match
from dantian.play.vote import LEFT_OUT, Choice, Plan, Tie, Unplayed, clipped
from dantian.seat.voting.choosing import THE_FIGHT, Change, Chooser
from dantian.seat.voting.matching import spelling
from dantian.seat.voting.tally import TallyEntry, VoteLine, read_tally
from dantian.seat.voting.winners import Result, Runner, winners


@dataclass
class Closing:
    chooser: Chooser
    text: str

    def __post_init__(self) -> None:
        tally = read_tally(self.text, self.chooser.matcher.knows)
        self.asides, self.counted = tally.asides, tally.counted
        self.outside: list[int] = []
        self.last_line = max((x.number for e in tally.entries for x in e.lines), default=0)
        self.entries = self._written_out(tally.entries)
        if not self.counted:
            self.entries = self._as_plans(self.entries)
        self.titles = _titles(self.entries)
        if not any(entry.lines for entry in self.entries):
            if self.entries:
                raise _no_lines(self.titles[0])
            raise Invalid("There is no vote in that. A vote's line starts with [X].")

    def _written_out(self, entries: Sequence[TallyEntry]) -> list[TallyEntry]:
        """A plan that is only named has the lines that it has elsewhere in the paste."""
        written = {spelling(e.name): e for e in reversed(entries) if e.name and e.lines}
        kept = []
        for entry in entries:
            same = written.get(spelling(entry.name)) if entry.name else None
            if not same or same is entry or (entry.lines and _said(entry) != _said(same)):
                kept.append(entry)
            elif (entry.count or 0) > (same.count or 0):
                same.count, same.standing = entry.count, entry.standing
        return kept

    def _as_plans(self, entries: Sequence[TallyEntry]) -> list[TallyEntry]:
        """With no counts, all the lines under no name are one vote. Beside a single plan they are
        put to the GM, unless they are for a task of their own."""
        plans = [entry for entry in entries if entry.name and entry.lines]
        loose = [line for entry in entries if not entry.name for line in entry.lines]
        unwritten = [entry for entry in entries if entry.name and not entry.lines]
        if not (plans or loose):
            return unwritten
        self.asides += [Unplayed(f"Plan {entry.name}", "It has no lines.") for entry in unwritten]
        if len(plans) != 1:
            return [TallyEntry(lines=loose), *plans] if loose else plans
        self.outside = [line.number for line in loose if not self._task(line)]
        top = min(line.depth for line in plans[0].lines)
        lines = [*plans[0].lines, *(line._replace(depth=line.depth + top) for line in loose)]
        return [replace(plans[0], lines=sorted(lines))]

    def _task(self, line: VoteLine) -> str:
        places = self.chooser.matcher.meant(line.words).places
        return fold((places and self.chooser.ballot.options[places[0]].task) or line.task)

    def _runner(self, title: str, entry: TallyEntry) -> Runner:
        depth = min((line.depth for line in entry.lines), default=0)
        top = [line for line in entry.lines if line.depth == depth]
        tasks = {fold(entry.task)} if entry.name and entry.task else {*map(self._task, top)} or {""}
        if entry.name and not entry.task:
            tasks.add("")
        picks = None
        if self.counted and tasks == {""} and len(top) == 1 and not entry.name:
            meant, options = self.chooser.matcher.meant(top[0].words), self.chooser.ballot.options
            picks = options[meant.places[0]].picks if meant.places else 1
            picks *= meant.times * max(top[0].ticks, 1)
        stray = tasks.isdisjoint(fold(option.task) for option in self.chooser.ballot.options)
        count = (entry.count or 0) if self.counted else 1
        return Runner(title, count, frozenset(tasks if self.counted else {""}), picks, stray)

    def place_of(self, name: str) -> int:
        """The entry that the GM names."""
        names = {t.removeprefix("Plan "): n for n, t in enumerate(self.titles)}
        if name in self.titles:
            return self.titles.index(name)
        return names[match(name.removeprefix("Plan").strip(": ") or name, names, "plan")]

    def result(self, chosen: Sequence[int] = ()) -> Result:
        runners = [*map(self._runner, self.titles, self.entries)]
        return winners(runners, self.chooser.ballot.picks, chosen)

    def choices(
        self, places: Sequence[int], changes: Mapping[int, Change], added: Sequence[VoteLine] = ()
    ) -> list[Choice]:
        """The choices of some entries that are played together."""
        lines = []
        for place in places:
            if not (own := self.entries[place].lines):
                raise _no_lines(self.titles[place])
            top, skipped = min(line.depth for line in own), self.skipped(own, changes)
            lines += [x._replace(depth=x.depth - top) for x in own if x not in skipped]
        return self.chooser.choices([*lines, *added], changes, self.outside)

    def skipped(self, lines: Sequence[VoteLine], changes: Mapping[int, Change]) -> list[VoteLine]:
        """What stands under a line that is left out goes with it, unless it has been ruled on."""
        skipped, depth = [], None
        for line in lines:
            depth = depth if depth is not None and line.depth > depth else None
            change = changes.get(line.number)
            if change.skip if change else depth is not None:
                skipped.append(line)
                depth = line.depth if depth is None else depth
        return skipped

    def plan(self, result: Result, changes: Mapping[int, Change], *, tied: bool = True) -> Plan:
        """What won; and if `tied`, what may yet win. A change to any other line adds it."""
        level = [n for entries, _ in result.ties for n in entries] if tied else []
        places = sorted([*result.won, *level])
        lines = [line for place in places for line in self.entries[place].lines]
        added = [*self.added(changes, {line.number for line in lines})]
        choices = self.choices(result.won, changes, added)
        for place in level:
            tied_choices = self.choices([place], changes)
            choices += [structs.replace(each, entry=self.titles[place]) for each in tied_choices]
        ties = tuple(
            Tie(tuple(self.titles[n] for n in some), wanted, self.entries[some[0]].standing)
            for some, wanted in result.ties
        )
        unplayed = [Unplayed(line.words, LEFT_OUT) for line in self.skipped(lines, changes)]
        for place, why in result.lost.items():
            standing = self.entries[place].standing
            unplayed.append(
                Unplayed(self.titles[place], f"{why} ({standing})" if standing else why)
            )
        names = (self.titles[n] for n in result.won if self.entries[n].name)
        name = next(names, "").removeprefix("Plan ")
        return Plan(name, tuple(choices), self.chooser.ballot, ties, (*unplayed, *self.asides))

    def added(self, changes: Mapping[int, Change], played: set[int]) -> Iterator[VoteLine]:
        lines = {line.number: line for entry in self.entries for line in entry.lines}
        for number, change in sorted(changes.items()):
            if number in played or change.skip or number == THE_FIGHT:
                continue
            options = self.chooser.ballot.options
            if number in lines:
                yield lines[number]._replace(depth=0)
            elif change.words:
                yield VoteLine(number, 0, change.words, 1)
            elif change.option is not None and 0 <= change.option < len(options):
                yield VoteLine(number, 0, options[change.option].label, 1)
            else:
                raise Invalid(f"The vote has no line {number}.", field="change")


def _said(entry: TallyEntry) -> list[tuple[str, int]]:
    return [(spelling(line.words), line.ticks) for line in entry.lines]


def _no_lines(title: str) -> Invalid:
    return Invalid(f'"{title}" has no lines. Paste it with what it picks.')


def _titles(entries: Sequence[TallyEntry]) -> list[str]:
    """What each entry is called. No two are alike."""
    titles, seen = [], dict[str, int]()
    for entry in entries:
        title = clipped("; ".join(line.words for line in entry.lines))
        if entry.name or entry.count is None:
            title = f"Plan {entry.name}" if entry.name else "Unnamed plan"
        seen[fold(title)] = count = seen.get(fold(title), 0) + 1
        titles.append(title if count == 1 else f"{title} ({count})")
    return titles
