"""Format 1's records, calls and reports, which held names, as format 2's, which hold ids."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from msgspec import convert, json, structs

from dantian.engine import Action, Game, HouseRules
from dantian.engine.audience import EVERYONE, READERS, Audience
from dantian.engine.blocks import Roll
from dantian.engine.choices import Question
from dantian.engine.prose import names_in
from dantian.engine.schema.plain import plain
from dantian.engine.schema.references import REFERENCES
from dantian.engine.schema.shapes import Named, Text, fields_of
from dantian.engine.sheets import Key
from dantian.engine.world import WAITING, Row, row_of
from dantian.errors import Refused
from dantian.names import match
from dantian.store.entry import Report
from dantian.store.ledger import Kept
from dantian.store.migrations.format2 import linked
from dantian.store.steps import Answer, Cancel, Play, Step
from dantian.store.suspended import Queued, Suspended

Actions = Mapping[str, Action[..., Any]]
Old = dict[str, Any]

_GIVEN = ("dice", "totals", "seed", "choose", "line")


@dataclass
class Moment:
    """What the names meant at one point of the log."""

    game: Game
    actions: Actions
    ids: dict[Key, str] = field(default_factory=dict)
    players: frozenset[str] = frozenset()

    def id_named(self, sections: Sequence[str], name: str) -> str | None:
        ids = (self.ids.get((section, name)) for section in self.game.sections(sections))
        return next(filter(None, ids), None)

    def audience(self, names: Sequence[str]) -> Audience:
        if tuple(names) == EVERYONE:
            return EVERYONE
        ids = [id for name in names if (id := self.id_named(self.game.characters, name))]
        return (*ids, READERS) if self.players and self.players <= set(ids) else tuple(ids)

    def row(self, key: Key, values: Old) -> Row:
        kind = self.game.kinds[key[0]]
        values = self.game.upgrade(1, key[0], values)
        if issubclass(kind, HouseRules):
            values = plain(kind(), exact=True) | values

        def to_id(shape: Text, name: str) -> str:
            return (shape.ref and self.id_named(shape.ref.sections, name)) or name

        return row_of(key, REFERENCES.respelled(fields_of(kind), values, to_id))

    def step(self, call: Old) -> Step:
        given: Old = {k: tuple(v) if k == "choose" else v for k, v in call.items() if k in _GIVEN}
        args = call.get("args", {})
        if call["action"] == "answer":
            return Answer(str(args.get("value", "")), args.get("id"), **given)
        if call["action"] == "cancel":
            return Cancel(args.get("id"), **given)
        call = self.game.upgrade(1, "call", call | {"args": args})
        play = convert({key: held for key, held in call.items() if key != "type"}, Play)
        args = dict(play.args)
        for name, parameter in getattr(self.actions.get(play.action), "parameters", {}).items():
            if isinstance(parameter.item, Named) and name in args:
                args[name] = self._pinned(parameter.item, args[name])
        return structs.replace(play, args=args)

    def _pinned(self, shape: Named, typed: Any) -> Any:
        if isinstance(typed, list):
            return [self._pinned(shape, each) for each in typed]
        sections = self.game.sections(shape.sections)
        names = [name for section, name in self.ids if section in sections]
        with suppress(Refused):
            name = match(str(typed), names, "")
            if names.count(name) == 1 and str(typed) not in self.game.kinds:
                return self.id_named(sections, name)
        return typed

    def _blocks(self, blocks: Sequence[Old], slots: list[int]) -> list[Old]:
        found = []
        for block in blocks:
            block = block | {"to": self.audience(block.get("to", EVERYONE))}
            if block["type"] == "folded":
                block["blocks"] = self._blocks(block["blocks"], slots)
            elif block["type"] == "roll":
                slots.append(len(slots) + 1)
                spare = [[*wave, place] for place, wave in enumerate(block.get("spare", ()))]
                block |= {"slot": slots[-1], "spare": [wave for wave in spare if wave[1]]}
            found.append(block)
        return found

    def report(self, old: Old, deed: str, *, by_player: bool) -> Report:
        call, slots = old["call"], list[int]()
        new = {key: held for key, held in old.items() if key not in ("call", "answers")}
        new |= {k: call[k] for k in ("action", "line", "note", "rules", "secret") if k in call}
        new |= {key: self._blocks(old.get(key, ()), slots) for key in ("blocks", "dropped")}
        new["concealed"] = {k: self.audience(to) for k, to in old.get("concealed", {}).items()}
        new["changes"] = [
            change
            | {"to": self.audience(change.get("to", EVERYONE))}
            | {"id": self.id_named(["*sheets"], change["who"]) or change["who"]}
            for change in old.get("changes", ())
        ]
        report = convert(new | {"deed": deed, "to": self.audience(old.get("to", EVERYONE))}, Report)
        if report.title == "Void dice":
            report = structs.replace(report, note="", to=() if report.secret else report.to)
        own_words = by_player and report.action in ("note", "roll")
        told = report.title, report.blocks, report.result, report.changes, report.question
        names = {} if own_words else names_in(told, self._names())
        report = structs.replace(report, by_player=by_player, asked=self._asked(report.question))
        return linked(report, names)

    def _names(self) -> dict[str, str]:
        return {name: id for (_, name), id in self.ids.items()}

    def _asked(self, question: Question | None) -> str:
        who = question and question.who
        return (who and self.id_named(self.game.characters, who)) or ""

    def suspended(self, id: str, saved: str, script: int) -> Suspended:
        """`script` is the entry that first asked for the action, and for any lines after it."""
        old = json.decode(saved)
        question, call = convert(old["question"], Question), old["call"]
        rules = self.game.upgrade(1, "rules", json.decode(old.get("rules") or "{}"))
        rules = self.game.upgrade(1, WAITING, {"action": call["action"], "rules": rules})["rules"]
        rolls = convert(self._blocks(old.get("rolls", ()), []), tuple[Roll, ...])
        reads = (self.ids.get((section, name), section) for section, name in old.get("reads", ()))
        rest = [self.step(each) for each in old.get("rest", ())]
        return Suspended(
            id=id,
            step=self.step(call),
            deed=f"{script}.{call.get('line', 0)}",
            title=old["title"],
            question=question,
            asked=self._asked(question),
            to=self.audience(old.get("to", EVERYONE)),
            names=names_in((old["title"], question), self._names()),
            kept=Kept(rolls),
            answers=tuple(old.get("answers", ())),
            rules=rules,
            reads=tuple(dict.fromkeys(reads)),
            rest=tuple(Queued(step, f"{script}.{step.line}") for step in rest),
            refused=old.get("refused", False),
            seed=old.get("seed"),
        )
