"""A quest's vote: the ballot that readers are given, and the plan that won."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec import Struct, json, structs

from dantian.engine import Block, Heading, Line
from dantian.engine.world import World
from dantian.errors import Ambiguous, Illegal, Refused, Way
from dantian.names import listed, match
from dantian.numbers import counted
from dantian.play.chronicle import Chronicle
from dantian.play.permission import Who
from dantian.play.rehearsal import rehearse
from dantian.play.sealing import set_phrase
from dantian.play.vote import VOTE, Plan, labels_of, times_text
from dantian.seat.requests import Play, Script
from dantian.seat.view import View
from dantian.seat.voting.paste import Reader
from dantian.seat.voting.playing import check_lines, lines_of
from dantian.seat.voting.prospects import prospects as prospects_of
from dantian.seat.voting.writing import drafted, read_ballot, terms_text
from dantian.store.ballot import Ballot, Option, ballot_in, remember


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


class BallotView(View, kw_only=True):
    options: list[OptionView]
    picks: int | None
    """The most that a plan may pick, if there is a limit."""
    preface: str = ""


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
        return (
            self._chronicle.redactor(None, world).follow(ballot.typed, ballot.names)
            if ballot
            else ""
        )

    def open(
        self, text: str, picks: int | None = None, *, prospects: bool = True, what_if: bool = False
    ) -> BallotView:
        """Read a ballot, and remember it in place of the last."""
        self._who.require_gm("write a ballot")
        world = self._chronicle.world()
        ballot = read_ballot(text, world, picks)
        follow = self._chronicle.redactor(world.readers(), world).follow
        options = tuple(
            structs.replace(o, posted=follow(o.label, ballot.names), blind=o.blind or not prospects)
            for o in ballot.options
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
        follow = self._chronicle.redactor(world.readers(), world).follow
        options = [
            OptionView(
                follow(option.label, ballot.names),
                0 if ballot.is_heading(place) else option.picks,
                option.repeats,
                option.under,
                ballot.is_heading(place),
                prospects_of(world, option.steps) if prospects and not option.blind else "",
                option.steps if gm else (),
                _refusal(world, option) if gm else "",
            )
            for place, option in enumerate(ballot.options)
        ]
        preface = follow(ballot.preface, ballot.names)
        view = BallotView(options=options, picks=ballot.picks, preface=preface)
        return view.shown_by(lambda: _blocks(ballot, view))

    def _plans(self, text: str) -> list[Plan]:
        self._who.require_gm("play a vote")
        world = self._chronicle.world()
        if (ballot := ballot_in(world.rows)) is None:
            raise Illegal("There is no ballot to vote on.", Way("write one", action="ballot"))
        follow = self._chronicle.redactor(world.readers(), world).follow
        labels = [
            [o.label, o.posted, today, *follow((o.label, today), ballot.names)]
            for o, today in zip(ballot.options, labels_of(ballot, world), strict=True)
        ]
        ballot = structs.replace(ballot, typed="")  # A plan is logged with its ballot.
        return [Plan(*plan, ballot) for plan in Reader(ballot, labels).plans(text).items()]

    def plans(self, text: str) -> list[PlanView]:
        """Every plan in a paste, to choose from or to compare. Nothing is played."""
        world, views = self._chronicle.world(), []
        for plan in self._plans(text):
            clear = tuple(choice for choice in plan.choices if choice.option is not None)
            try:
                lines = lines_of(world, structs.replace(plan, choices=clear), ())
            except Refused as error:
                raise error.within(plan.title) from None
            unclear = [choice.text for choice in plan.choices if choice.option is None]
            views.append(
                PlanView(
                    plan.title if plan.name else "Unnamed plan",
                    [line.step for line in lines],
                    unclear,
                )
            )
        return views

    def vote(
        self,
        text: str,
        plan: str | None = None,
        *,
        given: Script | None = None,
        phrase: bool = False,
        what_if: bool = False,
    ) -> Script:
        """Close the vote on a pasted plan, and give the request that plays it as one turn.

        That turn first asks about any line that is not on the ballot.

        Args:
            text: The paste.
            plan: Which plan, by name, if there are several.
            given: Dice, answers and other options for the whole turn. Its lines are ignored.
            phrase: Make the plan the seal's phrase, as it becomes anyway if the seal has none.
            what_if: Leave the seal alone.
        """
        won, given = _chosen(self._plans(text), plan), given or Script(())
        world, opening = (
            self._chronicle.world(),
            Play(VOTE, {"plan": json.decode(json.encode(won))}),
        )
        lines = lines_of(world, won, given.choose)
        check_lines(world, lines, given)
        with self._chronicle.store.reading():
            seal = self._chronicle.seals.active()
        if phrase and not seal:
            raise Illegal("Nothing is sealed.", Way("play it all the same", "phrase", without=True))
        words = "; ".join(times_text(choice.text, choice.times) for choice in won.choices)
        words = " ".join(f"{won.title}: {words}".split())
        if seal and (phrase or not seal.phrase) and seal.phrase != words and not what_if:
            set_phrase(self._chronicle, words)
        return structs.replace(given, lines=(opening, *(line.step for line in lines)))


def _chosen(plans: Sequence[Plan], name: str | None) -> Plan:
    named = {plan.name or "unnamed": plan for plan in plans}
    if name is not None:
        return named[match(name.removeprefix("Plan").strip(": ") or name, named, "plan")]
    if len(plans) > 1:
        cause = f"The paste holds {len(plans)} plans: {listed(named)}."
        raise Ambiguous(cause, Way("play one", "plan"), Way("compare them", "odds"), field="plan")
    return plans[0]


def _refusal(world: World, option: Option) -> str:
    try:
        for step in option.steps[:1]:
            rehearse(step, world, 0)
    except Refused as error:
        return error.cause
    return ""


def _blocks(ballot: Ballot, view: BallotView) -> Iterator[Block]:
    limit = counted(view.picks, "pick") if view.picks else ""
    yield Heading("The vote", (limit,) if limit else ())
    yield from [Line(view.preface)] if view.preface else []
    depths: list[int] = []
    for option, shown in zip(ballot.options, view.options, strict=True):
        depths.append(0 if option.under is None else depths[option.under] + 1)
        terms = terms_text(option)
        yield Line(f"{'-' * depths[-1]}[ ] {shown.label}" + (terms and f" ({terms})"))
        yield from [Line(f"({shown.prospects})")] if shown.prospects else []
