"""Runs one action on one tape."""

from typing import Any

from msgspec import Struct, structs

from dantian.engine.action import Action
from dantian.engine.audience import GM
from dantian.engine.blocks import Line
from dantian.engine.choices import Pause, Question
from dantian.engine.house import HouseRules
from dantian.engine.plain import plain
from dantian.engine.report import Call, Report, changes_between
from dantian.engine.table import Table
from dantian.engine.tape import Tape
from dantian.engine.world import World
from dantian.names import listed


class Played(Struct, frozen=True):
    before: World
    table: Table[Any]
    result: Any
    question: Question | None

    @property
    def world(self) -> World:
        """The world afterwards. An action that stopped to ask has changed nothing yet."""
        return self.before if self.question else self.table.world


def play(
    action: Action[..., Any], call: Call, world: World, tape: Tape, rules: HouseRules | None = None
) -> Played:
    table = Table(world, tape, rules)
    if call.secret:
        table.confide(GM)
    arguments = action.bind(call.args, table)
    try:
        return Played(world, table, action.run(table, arguments), None)
    except Pause as pause:
        return Played(world, table, None, pause.question)


def report_of(played: Played, action: Action[..., Any], call: Call, tape: Tape) -> Report:
    table, blocks = played.table, list(played.table.blocks)
    if tape.advance:
        blocks.append(Line(f"Not asked, so not used: {listed(tape.advance)}.", to=GM))
    changed = played.world.changed_from(played.before)
    changes = tuple(changes_between(Table(played.before), Table(played.world), changed))
    if call.secret:
        changes = tuple(structs.replace(change, to=GM) for change in changes)
    return Report(
        call=call,
        title=table.heading or action.name.replace("-", " ").capitalize(),
        blocks=tuple(blocks),
        result=plain(played.result) or {},
        changes=changes,
        to=table.to,
        concealed=table.concealed,
        pretence=plain(table.pretence),
        answers=tuple(tape.answers),
        question=played.question,
    )
