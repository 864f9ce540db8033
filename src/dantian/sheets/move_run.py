"""One play of a move: its blanks, its cost, its roll and what its outcome changes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from msgspec import structs

from dantian import engine
from dantian.chance.exact import Walk
from dantian.dice import TooWide
from dantian.dice.language import parse
from dantian.engine import EVERYONE, GM, Bearing, Character, Effect, Solved, Table
from dantian.engine.effects.units import WORDS
from dantian.engine.effects_in_play.counting import holds, ongoing, stocks_of
from dantian.engine.homebrew import Counter, Ongoing, Thing
from dantian.engine.lists import entry_named, holding
from dantian.engine.move import Move, Outcome, Played
from dantian.engine.schema.fields import edited, steps
from dantian.engine.schema.shapes import spelled_key
from dantian.engine.sheets import key_of, known_to
from dantian.engine.tape import Tape
from dantian.errors import Forbidden, Illegal, Invalid, Refused, Way
from dantian.moves.bands import Lookup
from dantian.moves.checks import Needs, chain, needs
from dantian.moves.values import (
    TOTAL,
    Edit,
    filled,
    meanings,
    no_such,
    number_at,
    path_of,
    sheet_values,
    whose,
)
from dantian.names import CITED, capitalised, fold, listed, match
from dantian.numbers import signed
from dantian.sheets.settling import settle_edit

_FIRST_DICE = re.compile(r"(?<![\w)])(\d*)(?=d[\d%F])", re.IGNORECASE)
_POOL = re.compile(r"[})]d[\d%F]", re.IGNORECASE)
_AGAINST = {
    ">=": " against {}",
    ">": ", needing over {}",
    "<=": ", needing {} or less",
    "<": ", needing under {}",
}
_MOST_KNOWN = 1000
_SHORT_WALK = 5000


@dataclass
class Facts:
    """What is worked out once for a move, since its odds play it many times."""

    moves: list[Move]
    needs: Needs
    blanks: dict[str, tuple[str, ...]]
    values: list[tuple[bool, str]]
    lookup: Lookup


_known: dict[int, Facts] = {}


def facts_of(table: Table[Any], move: Move) -> Facts:
    """Records never change, so what is known holds for as long as they are the same ones."""
    known = _known.get(id(move))
    if known and known.moves[0] is move and all(table.fresh(m) is m for m in known.moves[1:]):
        return known
    if len(_known) > _MOST_KNOWN:
        _known.clear()
    moves = list(chain(table, move))
    each = [needs(move) for move in moves]
    _known[id(move)] = Facts(
        moves,
        Needs(any(n.actor for n in each), any(n.target for n in each)),
        {name: choices for each in moves[::-1] for name, choices in each.blanks.items()},
        list(
            dict.fromkeys(
                value for each in moves for value in sheet_values(structs.replace(each, blanks={}))
            )
        ),
        Lookup([outcome.on for outcome in move.outcomes]),
    )
    return _known[id(move)]


def filled_blanks(
    table: Table[Any], blanks: Mapping[str, tuple[str, ...]], texts: Iterable[str]
) -> dict[str, str]:
    given: dict[str, str] = {}
    try:
        for text in (part for each in texts for part in each.split(",")):
            name, _, value = (part.strip() for part in text.rpartition("="))
            if not name and len(blanks) != 1:
                raise Invalid(f'Write "{text}" as BLANK=VALUE. Its blanks are: {listed(blanks)}.')
            name = match(name or next(iter(blanks)), blanks, "blank")
            if name in given:
                raise Invalid(f"{name} is given twice.")
            if not blanks[name] and table.by_player:
                raise Forbidden(f"The GM gives the {name}.")
            if not (blanks[name] or re.fullmatch(r"[+-]?\d{1,9}", value)):
                raise Invalid(f'{name} takes a whole number, not "{value}".')
            given[name] = match(value, blanks[name], name) if blanks[name] else value
        for name, choices in blanks.items():
            if choices and name not in given:
                raise Invalid(f"Choose the {name}: {listed(choices, 'or')}.", Way("do so", "with_"))
    except Refused as error:
        error.field = "with_"
        raise
    return dict.fromkeys(blanks, "") | given


@dataclass
class Playing:
    table: Table[Any]
    actor: Character | None
    target: Character | None
    blanks: dict[str, str]
    total: int = 0
    read: dict[str, int] = field(default_factory=dict)
    """The numbers that this roll has read and that everyone may know."""

    def check(self, values: Iterable[tuple[bool, str]]) -> None:
        """Refuse before any die what could not be finished."""
        chosen = {blank: (value or "0",) for blank, value in self.blanks.items()}
        for of_target, cited in values:
            for _, name in meanings(cited, chosen):
                if not path_of(self.table, who := self._who(of_target), name):
                    raise no_such(name, [who])

    def _who(self, of_target: bool) -> Character:
        who = self.target if of_target else self.actor
        assert who
        return self.table.fresh(who)

    def _named(self, name: str) -> str:
        """What a name stands for, if it is a blank."""
        if (blank := fold(name)) not in self.blanks:
            return name
        if not self.blanks[blank]:
            self.blanks[blank] = str(self.table.number(None, f"What is the {blank}?", -(10**6)))
        return self.blanks[blank]

    def _number(self, cited: str) -> int:
        of_target, typed = whose(cited)
        if fold(name := self._named(typed)) == TOTAL:
            return self.total
        if re.fullmatch(r"[+-]?\d+", name):
            self.read[typed] = int(name)
            return int(name)
        who = self._who(of_target)
        path = path_of(self.table, who, name)
        if path is None or (value := number_at(self.table, who, path)) is None:
            raise no_such(name, [who])
        if self.table.narrating and (to := known_to(self.table, who, steps(path)[0])) != EVERYONE:
            self.table.work(f"{who}'s {name}: {value}.", to=to)
        else:
            self.read[f"{who}'s {name}" if of_target else name] = value
        return value

    def _rolled(self, text: str, label: str) -> int:
        expression = parse(filled(text, self._number))
        return int(expression.root.value(lambda draw, own: self.table.roll(draw, own or label)))

    def play(self, move: Move, invoke: Iterable[str] = ()) -> Played:
        table = self.table
        if why := self._barred(move):
            raise Illegal(why)
        counting = self._effects(move, invoke)
        for edit in map(Edit.read, move.cost):
            self._change(edit)
        self.read = {}
        total, decider, against = self._roll(move, counting)
        outcome = move.outcomes[facts_of(table, move).lookup(decider)]
        self.total = total
        if table.narrating:
            table.say(_told(move, total, decider, against, outcome, self.read))
        for edit in map(Edit.read, outcome.do):
            self._change(edit)
        if outcome.then is None:
            return Played(total, outcome.called)
        following = table.get(Move, outcome.then)
        if why := self._barred(following):
            table.say(why)
            return Played(total, outcome.called)
        last = self.play(following)
        return Played(total, outcome.called, last.leads_to or last.outcome)

    def odds(self, move: Move, invoke: Iterable[str] = ()) -> Solved | None:
        """From the roll alone. None if a change could bear on a roll: a cost comes before this
        one, and a move that follows comes after the changes."""
        if move.cost or any(outcome.then for outcome in move.outcomes):
            return None
        start, counting = self.table, self._effects(move, invoke)
        lookup, walk = facts_of(start, move).lookup, Walk(_SHORT_WALK)

        def rolled(tape: Tape) -> Played:
            table = Table(start.world, tape, start.rules)
            total, decider, _ = replace(self, table=table)._roll(move, counting)
            return Played(total, move.outcomes[lookup(decider)].called)

        try:
            tally = walk.tally(walk.each(rolled))
        except TooWide:
            return None  # The core can take long work in steps.
        odds = tally.odds(lambda played: tuple(structs.asdict(played).items()))
        return Solved({name: held.chances for name, held in odds.spreads.items()}, tail=odds.tail)

    def _barred(self, move: Move) -> str:
        actor = self.actor and self._who(False)
        if move.when and not holds(
            self.table, actor, Effect(WORDS, when=move.when), against=self.target
        ):
            return f"{move.name} can be played only {move.when}."
        for edit in map(Edit.read, move.cost):
            who, name = self._who(edit.of_target), self._named(edit.name)
            path = path_of(self.table, who, name) or ""
            if (held := number_at(self.table, who, path)) is None:
                entry = holding(getattr(who, path, ()), edit.value)
                if entry is None or getattr(entry, "count", None) == 0:
                    return f"{move.name} takes {edit.value}, and {who.name} has none."
                continue
            price = int(parse(filled(edit.value, self._quietly)).root.span.high)
            if edit.operator == "-=" and held < price:
                return f"{move.name} takes {price} {name}, and {who.name} has {held}."
            most = self._most(who, name, path) if edit.operator == "+=" else None
            if most is not None and held + price > most:
                return f"{move.name} adds {price} {name}, and {who.name} has {held} of {most}."
        return ""

    def _most(self, who: Character, name: str, path: str) -> int | None:
        top, *rest = steps(path)
        if top == "counters":
            return who.counters[rest[0]].max
        most: int | None = stocks_of(self.table, who).get(spelled_key(name), (0, None))[1]
        return most

    def _quietly(self, cited: str) -> int:
        told = len(self.table.blocks)
        number = self._number(cited)
        del self.table.blocks[told:]
        return number

    def _effects(self, move: Move, names: Iterable[str]) -> list[Bearing]:
        """Those that name the move or what it rolls. Those that are on any roll count when the
        roll reads the actor's sheet, and so never on a table."""
        table, actor = self.table, self.actor and self._who(False)
        sources = list(actor.effect_sources(table)) if actor else []
        for name in names:
            if actor is None:
                raise Invalid("No one makes this move, so nothing can be invoked.", field="invoke")
            held = entry_named([*sources, *ongoing(table, actor)], name, "trait or effect")
            source = engine.invoke(table, actor, held)
            sources = [*(each for each in sources if each.name != source.name), source]
        cited = (whose(each) for each in CITED.findall(move.roll))
        own = [self.blanks.get(fold(name), name) for of_target, name in cited if not of_target]
        rolls = [move.name, *filter(None, own)]
        found = engine.bearing(table, actor, rolls, sources, against=self.target)
        invoked = {source.name for source in sources if source.invoked}
        return [
            each
            for each in dict.fromkeys(found)
            if each.effect.kind.rolls and (not each.effect.on or each.effect.is_on(rolls))
            if _names(each.effect, move) or (actor and own) or each.label in invoked
        ]

    def _roll(self, move: Move, counting: list[Bearing]) -> tuple[int, int, str]:
        """The total, the number that the outcomes go by, and any target in words."""
        table, text, bonus = self.table, filled(move.roll or "0", self._number), 0
        for label, effect in counting if move.roll else ():
            adds, amount = effect.kind.in_moves, int(effect.amount)
            # A die more in a game's own pools is not a third die in 2d6.
            pooled = effect.unit == "dice" and (_POOL.search(move.roll) or _names(effect, move))
            if (adds == "dice" or pooled) and _FIRST_DICE.search(text):
                text = _with_dice(text, amount)
            elif adds == "total":
                bonus += amount
            else:
                table.say(f"{label} ({effect.worth}) has no meaning for this roll.", to=GM)
                continue
            table.say(f"{label}: {effect.worth}.", to=self.actor.privy if self.actor else GM)
        expression = parse(text)

        def throw(draw: Any, label: str) -> int:
            return int(table.roll(draw, label or move.name))

        # A bonus must help, so on a roll under a number it raises that number.
        under = expression.sign.startswith("<")
        total = int(expression.root.value(throw)) + (0 if under else bonus)
        if self.actor:
            engine.use_up(table, self.actor, counting)
        if expression.target:
            target = int(expression.target.value(throw)) + (bonus if under else 0)
            margin = target - total if under else total - target
            if "=" not in expression.sign:
                margin -= 1
            return total, margin, _AGAINST[expression.sign].format(target)
        if move.beats:
            return total, sum(total > self._rolled(each, "To beat") for each in move.beats), ""
        return total, total, ""

    def _change(self, edit: Edit) -> None:
        table, who, name = self.table, self._who(edit.of_target), self._named(edit.name)
        path = path_of(table, who, name)
        assert path
        top, *rest = steps(path)
        if (was := number_at(table, who, path)) is not None:
            amount = self._rolled(edit.value, name.capitalize())
            now = {"=": amount, "+=": was + amount, "-=": was - amount}[edit.operator]
            if top == "counters":
                counter = who.counters[rest[0]]
                now = _within(now, counter)
                table.update(
                    who, counters=who.counters | {rest[0]: structs.replace(counter, value=now)}
                )
            else:
                most = self._most(who, name, path)
                now = max(now if most is None else min(now, max(most, was)), 0)
                share_out = None if rest else table.world.game.totals.get(top)
                change = share_out(table, who, now - was) if share_out else f"{path}={now}"
                if not self._edit(who, change):
                    return
            told = f"{who}: {_label(name)} {now} ({signed(now - was)})."
        elif top == "inventory":
            told = self._carry(who, edit)
        elif top == "ongoing" and edit.operator == "+=":
            laid = Ongoing(**Ongoing.shorthand(edit.value))
            effects = engine.entered(table, laid.effects, who, laid.name)
            with table.world.game.shifting(table, [who]):
                engine.lay(table, who, laid.name.strip(), effects)
            return
        elif self._edit(who, f"{path}{edit.operator}{edit.value}"):
            verb = {"=": "now has", "+=": "gains", "-=": "loses"}[edit.operator]
            what = f"{edit.value} {_label(name)}" if edit.value[:1].isdigit() else edit.value
            told = f"{who} {verb} {what}."
        else:
            return
        table.say(told, to=known_to(table, who, top))

    def _carry(self, who: Character, edit: Edit) -> str:
        old = holding(who.inventory, edit.value) or Thing(name=edit.value, count=0)
        if edit.operator != "-=":
            self.table.put(who, Character.inventory, structs.replace(old, count=old.count + 1))
            return f"{who} gains {old.name}."
        if old.count > 1:
            self.table.put(who, Character.inventory, structs.replace(old, count=old.count - 1))
        else:
            self.table.drop(who, Character.inventory, old)
        return f"{who} loses {old.name}." if old.count else f"{who} has no {old.name} to lose."

    def _edit(self, who: Character, change: str | Character) -> bool:
        """Change a game's own field as the GM would. The dice are rolled, so nothing is refused."""
        table, before = self.table, self.table.world.fork()
        try:
            if isinstance(change, str):
                change = edited(who, (change,), table.world.lookup)
            table.save(change)
            settle_edit(table, before, [key_of(who)])
        except Refused as error:
            table.world = before
            table.say(f"Not changed: {error}", to=GM)
            return False
        return True


def _names(effect: Effect, move: Move) -> bool:
    return fold(move.name) in map(fold, effect.on)


def _label(name: str) -> str:
    """A path in a reader's words: "pills.Water Pill.count" is "pills (Water Pill)"."""
    first, *rest = (step for step in steps(name) if step not in ("count", "level", "filled"))
    return f"{first} ({', '.join(rest)})" if rest else first


def _with_dice(expression: str, more: int) -> str:
    """With more or fewer of its first dice, down to one."""
    return _FIRST_DICE.sub(lambda n: str(max(int(n[1] or 1) + more, 1)), expression, count=1)


def _within(value: int, counter: Counter) -> int:
    """A counter with a maximum runs from 0 to that. Any other can be anything."""
    return value if counter.max is None else min(max(value, min(counter.value, 0)), counter.max)


def _told(
    move: Move, total: int, decider: int, against: str, outcome: Outcome, read: Mapping[str, int]
) -> str:
    what = ". ".join(filter(None, (capitalised(outcome.name), outcome.say)))
    how = f"{total}"
    if move.beats:
        how += f", which beats {decider} of {len(move.beats)}"
    how += against
    if read:
        how += f", with {listed(f'{name} {value}' for name, value in read.items())}"
    told = f"Total {how}. {what or outcome.on.capitalize()}" if move.roll else what or f"{move}"
    if not (read or move.beats or against) and move.roll.isalnum():
        told = what or told
    return told if told[-1] in '.!?"”' else f"{told}."
