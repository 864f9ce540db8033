"""The opening of a voted turn: it names the plan, and asks the GM about whatever is in doubt."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Final, NamedTuple

from msgspec import Struct, ValidationError, convert, structs

from dantian.engine import GM, Line, Table, action
from dantian.engine.choices import Pause
from dantian.engine.world import WAITING, World
from dantian.errors import Field, Invalid
from dantian.mentions import relabelling
from dantian.names import fold, listed, nearest
from dantian.numbers import counted
from dantian.store.ballot import BLANK, Ballot, Fill
from dantian.store.entry import Entry
from dantian.store.history import History
from dantian.store.steps import Play

VOTE: Final = "vote"
COMMAND: Final = "command"
NARRATE: Final = "narrate"
SKIP: Final = "skip"
OVERRULE: Final = "overrule"
LEFT_OUT: Final = "You left it out."
NO_VOTE: Final = "It is not marked as a vote."
VOTER: Final = "It names a voter."

_WAYS = {
    NARRATE: "it happens, with no dice",
    COMMAND: "give the command that plays it",
    SKIP: "leave it out",
}
_LONGEST_ANSWER = 56
_MOST_NAMED, _MOST_TIED = 20, 4


class Unplayed(NamedTuple):
    text: str
    why: str


class Choice(Struct, frozen=True, omit_defaults=True):
    """One line of a plan."""

    text: str
    times: int = 1
    option: int | None = None
    """Its place on the ballot. None is a write-in, an order, or unclear."""
    detail: bool = False
    """It stands under another line, and takes no pick of its own."""
    command: str = ""
    narrated: bool = False
    fills: tuple[Fill, ...] = ()
    fight: int | None = None
    """If it is an order, the place on the ballot of the fight that it is for."""
    doubt: str = ""
    """Why the GM must rule on it, to follow its words."""
    guess: int | None = None
    task: str = ""
    entry: str = ""
    """If it is in a tie, the title of its entry."""
    number: int = 0
    """Its place among the lines of the paste. A fight that its orders imply has none."""

    @property
    def unclear(self) -> bool:
        ruled = self.command or self.narrated or self.fight is not None
        return bool(self.doubt) or (self.option is None and not ruled)


class Tie(Struct, frozen=True):
    entries: tuple[str, ...]
    wanted: int
    standing: str


class Plan(Struct, frozen=True, omit_defaults=True):
    name: str
    choices: tuple[Choice, ...]
    ballot: Ballot
    ties: tuple[Tie, ...] = ()
    """The choices include those of all these entries."""
    unplayed: tuple[Unplayed, ...] = ()
    overruled: bool = False
    """The ballot's limits do not hold."""
    phrases: tuple[str | None, str] | None = None
    """The seal's phrase before and after, if this vote changed it."""

    @property
    def title(self) -> str:
        return f"Plan {self.name}" if self.name else "What won the vote"


class Voted(Struct, frozen=True):
    plan: str
    picked: tuple[str, ...]


class Excess(NamedTuple):
    """A limit of the ballot that some choices break."""

    cause: str
    among: list[Choice]
    rivals: bool = False
    """They are under one task, so one is to be kept."""


def times_text(text: str, times: int) -> str:
    return f"{text} x{times}" if times > 1 else text


def clipped(text: str, most: int = _LONGEST_ANSWER) -> str:
    return text if len(text) <= most else f"{text[: most - 1].rsplit(' ', 1)[0]}…"


def labels_of(ballot: Ballot, world: World) -> list[str]:
    """Each option's whole label, with its sheets called as they are today."""
    keys = {name: world.key_with(id) for name, id in ballot.names.items()}
    follow = relabelling({name: key[1] if key else name for name, key in keys.items()})
    labels: list[str] = []
    for option in ballot.options:
        above = "" if option.under is None else f"{labels[option.under].rstrip(':.')}: "
        labels.append(above + follow(option.label))
    return labels


def as_played(choice: Choice, labels: Sequence[str], world: World) -> str:
    """A pick in the ballot's words, with its blanks filled from their values."""
    if choice.option is None:
        return times_text(choice.text.rstrip(".;"), choice.times)
    named = (key[1] if (key := world.key_with(f.value)) else f.words for f in choice.fills)
    label = BLANK.sub(lambda blank: next(named, "") or blank[0], labels[choice.option])
    return times_text(label.rstrip(".;"), choice.times)


def picks_in(ballot: Ballot, choices: Iterable[Choice]) -> int:
    return sum(choice.times * _cost(ballot, choice) for choice in choices)


def _cost(ballot: Ballot, choice: Choice) -> int:
    if choice.option is not None:
        return ballot.options[choice.option].picks
    return 0 if choice.detail or choice.fight is not None else 1


def excesses(ballot: Ballot, choices: Sequence[Choice], labels: Sequence[str]) -> Iterator[Excess]:
    tasks: dict[str, list[Choice]] = {}
    for choice in (each for each in choices if not each.detail and each.fight is None):
        task = choice.task if choice.option is None else ballot.options[choice.option].task
        tasks.setdefault(fold(task or choice.task), []).append(choice)
    for task, rivals in tasks.items():
        if task and len({(c.option, c.fills, c.option is None and c.text) for c in rivals}) > 1:
            named = listed(f'"{clipped(choice.text)}"' for choice in rivals)
            yield Excess(f"{named} are under one task, so they compete.", rivals, rivals=True)
    if ballot.picks is not None and (picks := picks_in(ballot, choices)) > ballot.picks:
        cause = f"The plan makes {picks} picks, and the ballot allows {ballot.picks}."
        yield Excess(cause, [choice for choice in choices if _cost(ballot, choice)])
    for place, option in enumerate(ballot.options):
        taking = [c for c in choices if option.repeats and place in ballot.lineage(c.option)]
        if option.repeats and (taken := sum(choice.times for choice in taking)) > option.repeats:
            allowed = "once" if option.repeats == 1 else counted(option.repeats, "time")
            cause = f'The plan takes "{clipped(labels[place])}" {taken} times.'
            yield Excess(f"{cause} The ballot allows it {allowed}.", taking)


class Settling:
    """Puts a plan's doubts to the GM. If it stops at a question, it shows how far it got."""

    def __init__(self, table: Table[Any], plan: Plan) -> None:
        self.table, self.plan, self.ballot = table, plan, plan.ballot
        self.labels = labels_of(plan.ballot, table.world)
        self.name, self.unplayed = plan.name, list[Unplayed]()
        self.choices: list[Choice] = []
        """Those that are settled."""

    def run(self) -> list[Choice]:
        choices = list(self.plan.choices)
        for tie in self.plan.ties:
            losers = self._break(tie)
            self.unplayed += [Unplayed(entry, "It lost the tie.") for entry in losers]
            choices = [choice for choice in choices if choice.entry not in losers]
        narrated = False
        for choice in choices:
            narrated &= choice.detail
            implied = choice.entry and not choice.number
            if implied and any(each.option == choice.option for each in self.choices):
                continue  # Two entries of orders are for one fight.
            if ruled := self._ruled(choice, narrated=narrated):
                narrated |= ruled.narrated and not choice.detail
                self.choices.append(ruled)
            else:
                self.unplayed.append(Unplayed(choice.text, LEFT_OUT))
        while not self.plan.overruled and (excess := self._excess()):
            if not self._trim(excess):
                break
        fought = {choice.option for choice in self.choices}
        for choice in [c for c in self.choices if c.fight is not None and c.fight not in fought]:
            self._drop(choice, "Its fight is not played.")
        return self.choices

    def _pick(self, question: str, ways: Iterable[str] | dict[str, str]) -> str:
        return self.table.pick(None, question, ways, topic=VOTE)

    def _break(self, tie: Tie) -> list[str]:
        """The entries that lose."""
        left = list(tie.entries)
        for _ in range(tie.wanted):
            named = listed(left) if len(left) <= _MOST_TIED else f"{len(left)} entries"
            cause = f"{named} are tied, with {tie.standing} each."
            left.remove(won := self._pick(f"{cause} Which is played?", dict.fromkeys(left, "")))
            if not self.name and won.startswith("Plan "):
                self.name = won.removeprefix("Plan ")
        return left

    def _ruled(self, choice: Choice, *, narrated: bool) -> Choice | None:
        if choice.fight is not None and choice.doubt:
            asked = f'"{choice.text}" {choice.doubt} Give it in other words, or answer {SKIP}.'
            text = self.table.text(None, asked, topic=VOTE)
            return None if fold(text) == SKIP else structs.replace(choice, text=text, doubt="")
        if choice.option is None and choice.unclear:
            ruled = self._write_in(choice, narrated=narrated)
            return ruled and self._filled(ruled)
        return self._filled(choice)

    def _write_in(self, choice: Choice, *, narrated: bool) -> Choice | None:
        places = [n for n in range(len(self.labels)) if not self.ballot.is_heading(n)]
        offered = dict(zip(_distinct(self.labels[n] for n in places), places, strict=True))
        guess = next((label for label, n in offered.items() if n == choice.guess), None)
        guess = guess if choice.number else nearest(choice.text, offered)
        doubt, choice = choice.doubt or "is not on the ballot.", structs.replace(choice, doubt="")
        if narrated and not guess:  # It says more of a line that needs no dice.
            return structs.replace(choice, narrated=True)
        ways = ({guess: "the nearest option"} if guess else {}) | _WAYS
        ways |= {label: "" for label in offered if label not in ways}
        way = self._pick(f'"{times_text(choice.text, choice.times)}" {doubt} What is it?', ways)
        if way in offered:
            fills = choice.fills if offered[way] == choice.guess else ()
            return structs.replace(choice, option=offered[way], fills=fills)
        return self._off_the_ballot(choice, way)

    def _off_the_ballot(self, choice: Choice, way: str) -> Choice | None:
        if way == COMMAND:
            way = self.table.text(None, f'Which command plays "{choice.text}"?', topic=COMMAND)
        if fold(way) in (NARRATE, SKIP):
            return structs.replace(choice, narrated=True) if fold(way) == NARRATE else None
        return structs.replace(choice, command=way)

    def _filled(self, choice: Choice) -> Choice | None:
        if choice.option is None:
            return choice
        option, fills = self.ballot.options[choice.option], list(choice.fills)
        fills += [Fill("", "", legal) for legal in option.legal[len(fills) :]]
        for number, fill in enumerate(fills):
            if fill.value:
                continue
            sofar = structs.replace(choice, fills=tuple(f if f.value else Fill() for f in fills))
            label = clipped(as_played(sofar, self.labels, self.table.world), 120)
            asked = f'"{choice.text}" {choice.doubt} ' if choice.doubt else ""
            blank = f'What goes in the first blank of "{label}"?'
            asked += f"Which {Field(fill.argument)}?" if fill.argument else blank
            if fill.legal is None:
                words = self.table.text(None, f"{asked} Or answer {SKIP}.", topic=VOTE)
                fills[number] = Fill(words, words)
            else:
                legal = {each.words: each for each in fill.legal}
                words = self._pick(asked, [*legal, *_WAYS])
                fills[number] = legal.get(words, fill)
            if fold(words) in _WAYS:
                unlisted = structs.replace(choice, option=None, fills=(), doubt="")
                return self._off_the_ballot(unlisted, fold(words))
            choice = structs.replace(choice, doubt="")
        return structs.replace(choice, fills=tuple(fills))

    def _excess(self) -> Excess | None:
        return next(excesses(self.ballot, self.choices, self.labels), None)

    def _trim(self, excess: Excess) -> bool:
        """Ask what to leave out. False if the GM overrules the ballot."""
        texts = (as_played(choice, self.labels, self.table.world) for choice in excess.among)
        named = dict(zip(_distinct(texts), excess.among, strict=True))
        ways = dict.fromkeys(named, "play only this" if excess.rivals else "take it once less")
        way = self._pick(f"{excess.cause} What is to be done?", ways | {OVERRULE: "play it all"})
        if way not in named:
            return False
        choice = named[way]
        if excess.rivals:
            for rival in (each for each in excess.among if each is not choice):
                self._drop(rival, "Another under its task is played.")
        elif choice.times > 1:
            fewer = structs.replace(choice, times=choice.times - 1)
            self.choices[self.choices.index(choice)] = fewer
            self.unplayed.append(Unplayed(choice.text, "You left out one of its repeats."))
        else:
            self._drop(choice, LEFT_OUT)
        return True

    def _drop(self, choice: Choice, why: str) -> None:
        self.choices.remove(choice)
        self.unplayed.append(Unplayed(choice.text, why))


def _distinct(texts: Iterable[str]) -> Iterator[str]:
    """Each short enough for a button, and none like another."""
    seen = Counter[str]()
    for text in map(clipped, texts):
        seen[text] += 1
        yield text if seen[text] == 1 else f"{text} ({seen[text]})"


def awaits_vote(world: World) -> bool:
    """False if no vote can be waiting for a ruling. It only takes a quick look."""
    return any(row.section == WAITING and f'"{VOTE}"' in row.body for row in world.rows.values())


def plan_from(saved: object) -> Plan:
    try:
        return convert(saved, Plan)
    except ValidationError:
        raise Invalid("That is no plan. Paste one into a vote.") from None


def plan_of(entry: Entry) -> Plan | None:
    """The plan that an entry opened, if it did."""
    step = entry.steps[0] if entry.steps else None
    return plan_from(step.args["plan"]) if isinstance(step, Play) and step.action == VOTE else None


def vote_behind(history: History, entry: Entry) -> list[Entry]:
    """The entries of the vote that an entry carries on, oldest first; or none if it is no vote."""
    entries = [entry]
    while (resumes := entries[0].reports[0].resumes) and (
        asker := history.asker(resumes, entries[0].id)
    ):
        entries.insert(0, asker)
    return entries if entries[0].reports[0].action == VOTE else []


def undo_as_one(history: History) -> None:
    """Have the next undo take back a whole vote, as far as nothing else came between its parts."""
    first = history.head
    if not first or not history.undoes_one(first):
        return
    for entry in reversed(vote_behind(history, history.entry(first))[:-1]):
        if entry.id == history.parent(first):
            first = entry.id
    history.undo_leads_to(history.parent(first))


@action()
def vote(table: Table[Any], plan: object) -> Voted:
    """Announce the plan that won. What it picked is played by the lines that follow.

    Args:
        plan: The plan as it was read, with its ballot.
    """
    read = plan_from(plan)
    table.title(read.title)
    try:
        choices = (settling := Settling(table, read)).run()
    except Pause:
        table.confide(GM)  # Readers hear of a vote once it is settled.
        raise
    table.heading = structs.replace(read, name=settling.name).title  # A tie may have named it.
    ids = *read.ballot.names.values(), *(fill.value for each in choices for fill in each.fills)
    for key in filter(None, map(table.world.key_with, ids)):
        table.read(key)  # The log hides or renames only the sheets that a rule had in hand.
    # A fight tells its own orders.
    picks = (choice for choice in choices if choice.fight is None)
    picked = tuple(as_played(choice, settling.labels, table.world) for choice in picks)
    table.show(*(Line(pick, item=True) for pick in picked))
    if not picked:
        table.say("Nothing of it is played.")
    for line in _not_played([*settling.unplayed, *read.unplayed]):
        table.book(line, to=GM)
    return Voted(settling.name, picked)


def _not_played(unplayed: Sequence[Unplayed]) -> Iterator[str]:
    votes = [each for each in unplayed if each.why not in (NO_VOTE, VOTER)]
    yield from (f'Not played: "{clipped(text, 80)}". {why}' for text, why in votes[:_MOST_NAMED])
    if more := len(votes[_MOST_NAMED:]):
        yield f"Not played: {counted(more, 'more line')} of the tally."
    if talk := [f'"{clipped(text)}"' for text, why in unplayed if why == NO_VOTE]:
        rest = [f"{len(talk) - _MOST_NAMED} more"] if talk[_MOST_NAMED:] else []
        yield f"Not marked as votes: {listed([*talk[:_MOST_NAMED], *rest])}."
