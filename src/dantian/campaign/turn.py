"""A turn: one command or one script, played in memory. It stops at the first question."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import json, structs

from dantian.campaign import waiting
from dantian.campaign.catalogue import ANSWER, CANCEL, action_for
from dantian.campaign.live import BadDice, Live, Source, Supply, numbered
from dantian.campaign.paths import house_rules
from dantian.campaign.rehearsal import rehearse_for_holds
from dantian.campaign.waiting import Suspended
from dantian.engine import GM, HouseRules, Line, Table
from dantian.engine.blocks import Folded, Roll
from dantian.engine.choices import Question
from dantian.engine.plain import plain
from dantian.engine.play import Played, play, report_of
from dantian.engine.report import Call, Report
from dantian.engine.shapes import Text, fields_of, trusting
from dantian.engine.sheets import Key
from dantian.engine.tape import AUTO
from dantian.engine.world import World, encode
from dantian.errors import Illegal, Invalid, Refused
from dantian.names import fold

_RETOLD = 12
_GOING_ON = {
    "retry": "run the line again, after you have put things right",
    "skip": "leave the line out and run the rest",
    "stop": "leave out the rest",
}


class Turn:
    def __init__(
        self, world: World, source: Source, script: Call | None = None, old: Sequence[Report] = ()
    ) -> None:
        """`script` holds the dice and answers given for a whole script. `old` are the reports of
        an entry that is being run again, whose rolls keep their faces."""
        self.world = world
        self.reports: list[Report] = []
        self.answered = ""
        self.result: Any = None
        self.drawn = 0
        """Fresh dice. Once there are any, the turn must be logged, whatever happens next."""
        self._seed = script.seed if script else None
        self._shared = Supply.of(script or Call(""), source)
        self._advance = list(script.choose if script else ())
        self._old = old
        self._queue: deque[Call] = deque()

    def play(self, calls: Iterable[Call]) -> None:
        self._queue.extend(calls)
        while self._queue and not (self.reports and self.reports[-1].question):
            call, done = self._queue.popleft(), len(self.reports)
            try:
                self._step(call)
            except Refused as error:
                if call.line:
                    error.within(f"line {call.line}")
                if not done or isinstance(error, BadDice):
                    raise
                self._halt(call, error)
        self._shared.finish(self.reports[-1].question)

    def _step(self, call: Call) -> None:
        Text().read(call.note, trusting)
        if call.action in (ANSWER, CANCEL):
            held = waiting.all_waiting(self.world)
            id = waiting.which(held, call.args.get("id"))
            (self._answer if call.action == ANSWER else self._cancel)(call, id, held[id])
            self.answered = id
        else:
            rules = house_rules(self.world, call.rules)
            self._run(call, self.world, rules, self._supply(call), call.choose)

    def _supply(self, call: Call) -> Supply:
        return Supply.of(call, self._shared.source) if call.brings_dice else self._shared

    def _answer(self, answer: Call, id: str, held: Suspended) -> None:
        value, world = str(answer.args["value"]), waiting.release(self.world, id)
        if held.refused or fold(value) != AUTO:
            held.question.accept(value)
        if held.seed is not None and self._seed is None and self._shared.source.origin != "sealed":
            # A seeded turn stays repeatable across its questions.
            self._seed = held.seed + 1
            self._shared.source = Source.seeded(f"{self._seed} resumed")
        if held.refused:
            way = held.question.accept(value)
            self._queue.extendleft(reversed(() if way == "stop" else held.rest))
            if way == "retry":
                rules = house_rules(world, held.call.rules)
                self._run(held.call, world, rules, self._supply(held.call), held.call.choose)
            else:
                self.world = world
                self.reports.append(Report(call=answer, title=f"The script: {way}", to=GM))
            return
        self._queue.extendleft(reversed(held.rest))
        rules = fields_of(world.game.rules).read(json.decode(held.rules), trusting)
        answers = (*held.answers, value, *answer.choose)
        self._run(held.call, world, rules, self._supply(answer), answers, held)

    def _cancel(self, call: Call, id: str, held: Suspended) -> None:
        self.world = waiting.release(self.world, id)
        lines = [Line("Its dice stay in the log, and count for nothing.")] if held.rolls else []
        if held.rest:
            lines.append(Line("The rest of its script was not run.", to=GM))
        title = f"Cancelled: {held.title}"
        self.reports.append(Report(call=call, title=title, blocks=tuple(lines), to=held.to))

    def _run(
        self,
        call: Call,
        world: World,
        rules: HouseRules,
        supply: Supply,
        answers: Sequence[str],
        held: Suspended | None = None,
    ) -> None:
        action = action_for(world.game, call.action)
        if waiting.all_waiting(world) and not held:
            rehearse_for_holds(call, world, rules)
        tape = Live(supply, [*answers, *self._advance], self._kept(call, held))
        start = supply.source.drawn
        try:
            played = play(action, call, world, tape, rules)
            if supply is not self._shared:
                supply.finish(played.question)
            changed = played.world.changed_from(world)
            waiting.check_not_held(world, played.world, changed)
            _check_readable(played.world, changed)
        except BaseException:
            if supply.source.drawn > start:
                self.reports.append(_void(call, tape))
            raise
        finally:
            self.drawn += supply.source.drawn - start
        if held and played.question and len(tape.answers) <= len(held.answers):
            raise Invalid(f"That answer does not fit. Give {held.question.wanted}.")
        # A script's own answers go to whichever line asks next.
        unused = min(len(self._advance), len(tape.advance))
        self._advance = [tape.advance.pop() for _ in range(unused)][::-1]
        report = structs.replace(report_of(played, action, call, tape), dropped=tape.dropped)
        if action.query:
            # In a script a query is logged, and it was answered from what the GM knows.
            logged = call.line and not played.table.veiled
            report = structs.replace(report, changes=(), to=GM if logged else report.to)
        self.world, self.result = world if action.query else played.world, played.result
        if played.question:
            report = self._suspend(report, played, tape, rules)
        self.reports.append(_retold(report, held.shown) if held else report)

    def _kept(self, call: Call, held: Suspended | None) -> list[Roll]:
        old = self._old[len(self.reports)] if len(self.reports) < len(self._old) else None
        rolls = [*old.rolls, *old.dropped] if old and old.call.action == call.action else []
        return list((numbered(rolls) | numbered(held.rolls if held else ())).values())

    def _suspend(self, report: Report, played: Played, tape: Live, rules: HouseRules) -> Report:
        assert played.question
        call = report.call
        args = action_for(self.world.game, call.action).canonical(call.args, Table(self.world))
        held = Suspended(
            call=structs.replace(call.without_dice(), args=args, choose=()),
            title=report.title,
            question=played.question,
            to=report.to,
            rolls=(*tape.rolls, *tape.dropped),
            answers=report.answers,
            rules=encode(rules),
            reads=tuple(sorted(played.table.reads)),
            shown=len(report.blocks),
            rest=tuple(self._queue),
            seed=self._seed if call.seed is None else call.seed,
        )
        self.world, id = waiting.suspend(self.world, held)
        return structs.replace(report, waiting=id)

    def _halt(self, call: Call, error: Refused) -> None:
        """A later line was refused: the earlier ones stand, and the GM is asked how to go on."""
        text = f"Refused at {error} The earlier lines stand. How should the script go on?"
        question = Question(
            who=None, text=text, kind="pick", options=tuple(_GOING_ON), hints=_GOING_ON
        )
        title = f"The script stops at line {call.line}"
        held = Suspended(
            call=call,
            title=title,
            question=question,
            to=GM,
            rest=tuple(self._queue),
            refused=True,
            seed=self._seed,
        )
        self._shared.typed.clear()
        self.world, id = waiting.suspend(self.world, held)
        self.reports.append(Report(call=call, title=title, to=GM, question=question, waiting=id))


def _check_readable(world: World, keys: Iterable[Key]) -> None:
    """Never save what could not be loaded again, such as a stock past the largest number."""
    for key in keys:
        if record := world.get(key):
            try:
                fields_of(type(record)).read(plain(record, exact=True), trusting)
            except Invalid as error:
                raise Illegal(f"That would leave {key[1] or key[0]} with {error}") from None


def _void(call: Call, tape: Live) -> Report:
    told = Line("The action stopped after dice were drawn, so they count for nothing.")
    # The rule never said who may see them.
    rolls = tuple(structs.replace(roll, to=GM) for roll in tape.rolls)
    return Report(call=call, title="Void dice", blocks=(told, *rolls))


def _retold(report: Report, shown: int) -> Report:
    if shown <= _RETOLD:
        return report
    earlier = Folded("What came before", report.blocks[:shown])
    return structs.replace(report, blocks=(earlier, *report.blocks[shown:]))
