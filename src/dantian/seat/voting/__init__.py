"""A quest's vote: the ballot that readers are given, and the plan that won."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from msgspec import Struct, json, structs

from dantian.engine import Block, Heading, Line
from dantian.engine.world import World
from dantian.errors import Ambiguous, Illegal, Invalid, Refused, Way
from dantian.names import fold, listed
from dantian.numbers import counted
from dantian.play.chronicle import Chronicle
from dantian.play.permission import Who
from dantian.play.sealing import set_phrase
from dantian.play.vote import (
    COMMAND,
    NARRATE,
    SKIP,
    VOTE,
    Plan,
    excesses,
    labels_of,
    times_text,
    vote_behind,
)
from dantian.seat.requests import Play, Script
from dantian.seat.view import View
from dantian.seat.voting.blanks import legal_fills
from dantian.seat.voting.choosing import THE_FIGHT, Change, Chooser
from dantian.seat.voting.closing import Closing
from dantian.seat.voting.drafting import drafted
from dantian.seat.voting.editing import Editor
from dantian.seat.voting.matching import Matcher
from dantian.seat.voting.outline import terms_text
from dantian.seat.voting.playing import Foresight, checked_lines, lines_for
from dantian.seat.voting.preview import VoteView, preview
from dantian.seat.voting.prospects import prospects as prospects_of
from dantian.seat.voting.writing import read_ballot, with_fight
from dantian.store.ballot import Ballot, Fill, Option, ballot_in, remember
from dantian.store.suspended import all_waiting

Changes = Mapping[int, Change | str]
"""By the number of a line: "skip", "narrate", "command: ...", or words to read in its place.
A command for line 0 is the fight that the plan's orders are for."""

_MOST_LISTED, _MOST_COMPARED = 12, 8


class OptionView(Struct, omit_defaults=True):
    label: str
    """As readers know it."""
    picks: int
    """How many of a plan's picks it takes."""
    repeats: int | None
    """The most times that one plan may take it, if there is a limit."""
    under: int | None = None
    """The place on the ballot of the option that it is a kind of."""
    heading: bool = False
    """It only gathers the options under it."""
    prospects: str = ""
    steps: tuple[Play, ...] = ()
    """For the GM alone: what it plays."""
    refusal: str = ""
    """For the GM alone: why the rules would refuse it just now."""
    task: str = ""
    """Options with the same task compete."""
    text: str = ""
    """Its description."""
    before: str = ""
    """The GM's paragraph above it."""
    blanks: tuple[tuple[str, ...] | None, ...] = ()
    """What each blank can hold, where that can be listed."""


class BallotView(View, kw_only=True):
    options: list[OptionView]
    picks: int | None
    """The most that a plan may pick, if there is a limit."""
    preface: str = ""
    closing: str = ""


class PlanView(Struct):
    """One plan of a paste, as far as the ballot covers it."""

    title: str
    steps: list[Play]
    unclear: list[str]


@dataclass(frozen=True)
class Voting:
    _chronicle: Chronicle
    _who: Who

    def draft(self) -> str:
        """The text of a ballot, from what the players' characters can do now."""
        self._who.require_gm("draft a ballot")
        return drafted(self._chronicle.world())

    def typed(self) -> str:
        """The remembered ballot as the GM wrote it, but for renames; "" if there is none."""
        self._who.require_gm("read a ballot's commands")
        ballot = ballot_in((world := self._chronicle.world()).rows)
        follow = self._chronicle.redactor(None, world).follow
        return follow(ballot.typed, ballot.names) if ballot else ""

    def editor(self) -> Editor:
        """For building a ballot by pointing."""
        self._who.require_gm("write a ballot")
        return Editor(self._chronicle.world())

    def _as_read(self, prose: Any, ballot: Ballot) -> Any:
        """Some of a ballot's text, with its sheets called as readers know them today. To
        name someone whom they have yet to meet is the GM's to do, as it is in a chapter."""
        world = self._chronicle.world()
        rows = world.rows.items()
        new = {id for id, r in rows if r.unmet and not (r.hidden or r.aliased or r.two_faced)}
        names = {name: id for name, id in ballot.names.items() if id not in new}
        return self._chronicle.redactor(world.readers(), world).follow(prose, names)

    def open(
        self, text: str, picks: int | None = None, *, prospects: bool = True, what_if: bool = False
    ) -> BallotView:
        """Read a ballot, and remember it in place of the last."""
        self._who.require_gm("write a ballot")
        world = self._chronicle.world()
        ballot = read_ballot(text, world, picks)
        labels = self._as_read([option.label for option in ballot.options], ballot)
        options = tuple(
            structs.replace(option, posted=label, blind=option.blind or not prospects)
            for option, label in zip(ballot.options, labels, strict=True)
        )
        view = self._view(ballot := structs.replace(ballot, options=options), prospects=prospects)
        if not what_if:
            with self._chronicle.writing():
                remember(self._chronicle.store, ballot)
        return view

    def ballot(self, *, prospects: bool = False) -> BallotView | None:
        """The ballot that is remembered, if any. Its prospects take a moment to work out."""
        ballot = ballot_in(self._chronicle.world().rows)
        return self._view(ballot, prospects=prospects) if ballot else None

    def _view(self, ballot: Ballot, *, prospects: bool) -> BallotView:
        world, gm = self._chronicle.world(), self._who.viewer is None
        prose = self._as_read([(o.label, o.task, o.text, o.before) for o in ballot.options], ballot)
        options = []
        for place, (option, (label, *rest)) in enumerate(zip(ballot.options, prose, strict=True)):
            foreseen = prospects and not (option.blind or option.blanks)
            shown = OptionView(
                label,
                0 if ballot.is_heading(place) else option.picks,
                option.repeats,
                option.under,
                ballot.is_heading(place),
                prospects_of(world, option.steps) if foreseen else "",
                option.steps if gm else (),
                _refusal(world, option) if gm else "",
            )
            shown.task, shown.text, shown.before = rest
            # A secret move is the GM's surprise, and so is what it could be given.
            told = structs.replace(option, steps=tuple(s for s in option.steps if not s.secret))
            shown.blanks = tuple(
                None if each is None else tuple(fill.words for fill in each)
                for each in _legal(world, told)
            )
            options.append(shown)
        preface, closing = self._as_read((ballot.preface, ballot.closing), ballot)
        view = BallotView(options=options, picks=ballot.picks, preface=preface, closing=closing)
        return view.shown_by(lambda: _blocks(ballot, view))

    def _closing(self, text: str, changes: Changes | None = None) -> Closing:
        self._who.require_gm("play a vote")
        world = self._chronicle.world()
        if (ballot := ballot_in(world.rows)) is None:
            raise Illegal("There is no ballot to vote on.", Way("write one", action="ballot"))
        written = [
            (o.label, today, o.text and f"{o.label.rstrip('.')}. {' '.join(o.text.split())}")
            for o, today in zip(ballot.options, labels_of(ballot, world), strict=True)
        ]
        ways = zip(ballot.options, written, self._as_read(written, ballot), strict=True)
        matcher = Matcher([(option.posted, *typed, *read) for option, typed, read in ways])
        battle = None
        if (fight := _changes(changes).get(THE_FIGHT)) and fight.command:
            battle, ballot = len(ballot.options), with_fight(ballot, fight.command, world)
        elif fight:
            raise Invalid(f"The vote has no line {THE_FIGHT}.", field="change")
        return Closing(Chooser(world, ballot, matcher, battle), text)

    def plans(self, text: str) -> list[PlanView]:
        """The plans in a paste, to compare; of a long tally, the leaders. Nothing is played."""
        closing, views = self._closing(text), []
        world, ballot, entries = closing.chooser.world, closing.chooser.ballot, closing.entries
        places = [place for place, entry in enumerate(entries) if entry.lines]
        places.sort(key=lambda place: -(entries[place].count or 0))
        for place in places[:_MOST_COMPARED] if closing.counted else places:
            choices, title = closing.choices([place], {}), closing.titles[place]
            try:
                lines = lines_for(world, ballot, [each for each in choices if not each.unclear])
            except Refused as error:
                raise error.within(title) from None
            unclear = [choice.text for choice in choices if choice.unclear]
            views.append(PlanView(title, [line.step for line in lines], unclear))
        return views

    def preview(
        self, text: str, plan: str | Sequence[str] | None = None, *, changes: Changes | None = None
    ) -> VoteView:
        """What `vote` would play of a paste, and what it would not. Nothing is rolled."""
        closing = self._closing(text, changes)
        return preview(closing, closing.result(_places(closing, plan)), _changes(changes))

    def vote(
        self,
        text: str,
        plan: str | Sequence[str] | None = None,
        *,
        changes: Changes | None = None,
        overrule: bool = False,
        given: Script | None = None,
        phrase: bool = False,
        what_if: bool = False,
    ) -> Script:
        """Close the vote on a pasted tally, and give the request that plays it as one turn.

        That turn first asks about a tie, and about any line that is in doubt.

        Args:
            text: The paste.
            plan: An entry that wins whatever its count, by name; or several.
            changes: The GM's rulings on lines, which `preview` numbers.
            overrule: Play it even if it breaks the ballot's limits.
            given: Dice, answers and other options for the whole turn. Its lines are ignored.
            phrase: Make the plan the seal's phrase, as it becomes anyway if the seal has none.
            what_if: Leave the seal alone.
        """
        closing, given = self._closing(text, changes), given or Script(())
        world, result = closing.chooser.world, closing.result(_places(closing, plan))
        self._check_none_waits(world)
        if result.ties and not closing.counted:
            names = listed(title.removeprefix("Plan ") for title in closing.titles)
            cause = f"The paste holds {len(closing.titles)} plans: {names}. It has no counts."
            raise Ambiguous(
                cause, Way("play one", "plan"), Way("compare them", "odds"), field="plan"
            )
        won = structs.replace(closing.plan(result, _changes(changes)), overruled=overrule)
        if not (won.choices or changes):
            raise Invalid("Nothing in that tally has a vote.", Way("play an entry", "plan"))
        _check_limits(won, world)
        won = structs.replace(won, ballot=_as_logged(won, world))
        lines = checked_lines(world, won, given.choose, given)
        won = structs.replace(won, phrases=self._phrases(won, renew=phrase))
        if won.phrases and not what_if:
            set_phrase(self._chronicle, won.phrases[1])
        opening = Play(VOTE, {"plan": json.decode(json.encode(won))})
        return structs.replace(given, lines=(opening, *(line.step for line in lines)))

    def _check_none_waits(self, world: World) -> None:
        history = self._chronicle.history
        with self._chronicle.store.reading():
            askers = filter(None, map(history.asker, all_waiting(world.rows)))
            if any(vote_behind(history, asker) for asker in askers):
                raise Illegal("The last vote still waits for an answer. Give it, or cancel it.")

    def _phrases(self, won: Plan, *, renew: bool) -> tuple[str | None, str] | None:
        """The seal's phrase and the one that this plan gives it, if that is to change."""
        with self._chronicle.store.reading():
            seal = self._chronicle.seals.active()
        if renew and not seal:
            raise Illegal("Nothing is sealed.", Way("play it all the same", "phrase", without=True))
        words = "; ".join(times_text(choice.text, choice.times) for choice in won.choices)
        words = " ".join(f"{won.title}: {words}".split())
        changing = seal and (renew or not seal.phrase) and seal.phrase != words
        return (seal.phrase, words) if seal and changing else None


def _places(closing: Closing, plan: str | Sequence[str] | None) -> list[int]:
    return [*map(closing.place_of, [plan] if isinstance(plan, str) else plan or ())]


def _changes(changes: Changes | None) -> dict[int, Change]:
    def read(text: str) -> Change:
        word, _, rest = text.partition(":")
        if fold(word) == COMMAND and rest.strip():
            return Change(command=rest.strip())
        if fold(text) in (SKIP, NARRATE):
            return Change(skip=fold(text) == SKIP, narrate=fold(text) == NARRATE)
        return Change(words=text.strip())

    return {n: read(c) if isinstance(c, str) else c for n, c in (changes or {}).items()}


def _check_limits(plan: Plan, world: World) -> None:
    """Refuse a plan that breaks a limit however its doubts are settled. Rivals are asked about."""
    sure = [] if plan.ties or plan.overruled else [c for c in plan.choices if not c.unclear]
    for excess in excesses(plan.ballot, sure, labels_of(plan.ballot, world)):
        if excess.rivals:
            return
        ways = Way("play it all the same", "overrule"), Way("see its lines", "preview")
        raise Illegal(excess.cause, *ways, field="overrule")


def _as_logged(plan: Plan, world: World) -> Ballot:
    """The ballot as a plan is logged with it: no prose, and what the GM may be asked to pick."""
    asks = any(choice.unclear for choice in plan.choices)
    options = tuple(
        structs.replace(option, text="", before="", legal=_legal(world, option) if asks else ())
        for option in plan.ballot.options
    )
    return structs.replace(plan.ballot, options=options, typed="", preface="", closing="")


def _legal(world: World, option: Option) -> tuple[tuple[Fill, ...] | None, ...]:
    return tuple(legal_fills(world, option.steps, n + 1) for n in range(option.blanks))


def _refusal(world: World, option: Option) -> str:
    if option.blanks:
        return "Nothing can go in one of its blanks." if () in _legal(world, option) else ""
    return error.cause if (error := Foresight(world).refusal(option.steps)) else ""


def _blocks(ballot: Ballot, view: BallotView) -> Iterator[Block]:
    limit = counted(view.picks, "pick") if view.picks else ""
    yield Heading("The vote", (limit,) if limit else ())
    yield from [Line(view.preface)] if view.preface else []
    for place, (option, shown) in enumerate(zip(ballot.options, view.options, strict=True)):
        yield from [Line(shown.before)] if shown.before else []
        dashes = "-" * (len(ballot.lineage(place)) - 1)
        task = f"[{shown.task}]" if shown.task and not dashes else ""
        terms = terms_text(option.picks, option.repeats)
        yield Line(f"{dashes}[ ]{task} {shown.label}" + (terms and f" ({terms})"))
        yield from [Line(shown.text)] if shown.text else []
        note = shown.prospects or "; ".join(_blanks_told(shown.blanks))
        yield from [Line(f"({note})")] if note else []
    yield from [Line(view.closing)] if view.closing else []


def _blanks_told(blanks: Sequence[Sequence[str] | None]) -> Iterator[str]:
    for which, words in zip(("first", "second", "third", "fourth"), blanks, strict=False):
        if words and len(words) <= _MOST_LISTED:
            lead = f"{which} blank" if len(blanks) > 1 else "the blank"
            yield f"{lead}: {listed(words, 'or')}"
