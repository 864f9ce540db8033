"""From clauses to orders: what "then", "otherwise", "open with", "only" and "save" come to."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from dantian.errors import Illegal
from dantian.games.unending.combat.moment import ANAM, Answering, Facing, Rounds
from dantian.games.unending.combat.orders.cast import Cast, Thing
from dantian.games.unending.combat.orders.clauses import Clause
from dantian.games.unending.combat.orders.parts import Named, Pill, When
from dantian.games.unending.combat.orders.vocabulary import Joint, Mark
from dantian.games.unending.combat.tactic import Order, Style
from dantian.games.unending.rolls import BARE
from dantian.reading.condition import Compare, Condition, joined, parts_of

_KEPT_UP = (Mark.SPAM, Mark.ALWAYS, Mark.AFFORD, Mark.DEFAULT, Mark.PRIORITY)
_NEXT = (Joint.THEN, Mark.LATER)
_ELSE = (Joint.OTHERWISE, Mark.OTHERWISE)
_FIRST = (Mark.OPEN, Mark.FIRST, Mark.START)
_AWAITING = ("when", "once", "as", "after", "the", "at", "below", "under")
_YIELD = Thing("yield", "")


@dataclass(eq=False)
class _Step:
    """An order while later words can still change it."""

    clause: Clause
    thing: Thing
    when: Condition | None = None
    never: bool = False
    loose: bool = False
    """A move that was merely named. If another follows it, it was for one round."""

    @property
    def is_move(self) -> bool:
        return self.thing.verb == "use" and not self.never

    @property
    def is_timed(self) -> bool:
        return isinstance(self.when, Rounds) and self.when.last is not None


class Sequencer:
    def __init__(self, cast: Cast, opening: int, style: Style) -> None:
        self.cast, self.opening, self.style = cast, opening, style
        self._steps: list[_Step] = []
        self._round = opening
        """The first round that the sequence has no move for."""
        self._last: _Step | None = None
        self._move: _Step | None = None
        self._scope: Clause | None = None
        """A clause whose condition came first, as in "if X, do A and do B"."""
        self._ranking = False
        self._permitted: list[_Step] = []
        self._replaced: list[_Step] = []

    def orders(self, clauses: Sequence[Clause]) -> list[Order]:
        for clause in clauses:
            if clause.has(Joint.STOP):
                self._scope, self._ranking = None, False
            self._ranking |= clause.has(Mark.PRIORITY)
            self._add(clause)
            if clause.when:
                self._scope = clause if clause.leads else None
        usual = [step for step in self._steps if step.is_move and step.when is None]
        if not usual:
            # In "start with A, and switch to B at 5 anam", A goes on until then.
            for step in self._replaced:
                step.when = None
        # "Only if" permits a move. Where another is always ordered, leave alone would mean never.
        steps = [step for step in self._steps if usual or step not in self._permitted]
        return [Order(step.thing.verb, step.thing.name, step.when, step.never) for step in steps]

    def _add(self, clause: Clause) -> None:
        if clause.style:
            return self._add_style(clause, clause.style)
        self._inherit(clause)
        things = self._things(clause)
        if (
            clause.has(Mark.ANSWER)
            and not clause.when
            and not clause.has(Mark.ALWAYS, Mark.SPAM, *_ELSE)
        ):
            raise clause.unclear('say what is answered, as in "MOVE against archer".')
        if clause.has(Mark.FINISH) and not clause.when and not (self._move and self._move.when):
            raise clause.unclear('say when to finish, as in "if the foe has taken 2 boxes".')
        if clause.has(Mark.KEEP) and not clause.has(Mark.SPAM, Mark.NEVER, Mark.DEFAULT):
            purpose = clause.when and clause.when.opener == "for"
            if not (purpose or clause.has(Mark.SAVE)):
                raise clause.unclear('"keep" could mean "keep using" or "save". Say which.')
            clause.marks.add(Mark.SAVE)
        if clause.has(Mark.KEEP) and clause.has(Mark.SPAM) and clause.has(Mark.SAVE):
            raise clause.unclear('"keep" could mean "keep using" or "save". Say which.')
        if clause.has(Mark.NEVER, Mark.FIGHT_ON):
            for thing in things:
                self._forbid(clause, thing)
        elif clause.has(Mark.SAVE, Mark.WAIT):
            for thing in things:
                self._save(clause, thing)
        else:
            self._do(clause, things)
        return None

    def _add_style(self, clause: Clause, style: Style) -> None:
        if clause.when or clause.things or clause.count or clause.has(Mark.NEVER, *_FIRST):
            raise clause.unclear(f"{style} play settles all that is left open. It stands alone.")
        if clause.has(*_NEXT):
            self._close_loose()
        self.style = style

    def _inherit(self, clause: Clause) -> None:
        """In "if X, do A and do B", B waits for X too."""
        scope, last = self._scope, self._last
        if not (scope and scope.when and last) or clause.when or clause.unpaid:
            return
        apart = (*_ELSE, *_FIRST, Mark.ALWAYS, Mark.DEFAULT, Mark.LATER, Mark.FIGHT_ON)
        over = clause.has(Joint.THEN) and (scope.when.lasts or last.is_timed)
        if over or clause.has(*apart):
            self._scope = None
        elif clause.has(Joint.BUT) or clause.joints == {Joint.COMMA, Joint.AND}:
            raise clause.unclear("the condition could be for one order or both. Use two sentences.")
        else:
            clause.when, clause.leads, clause.sole = scope.when, True, clause.has(Mark.ONLY)

    def _things(self, clause: Clause) -> list[Thing]:
        things = [thing for each in clause.things for thing in self._meant(clause, each)]
        if clause.has(Mark.YIELD, Mark.FIGHT_ON):
            if things or clause.has(Mark.YIELD) == clause.has(Mark.FIGHT_ON, Mark.SAVE, *_FIRST):
                raise clause.unclear('two orders run together. Put ";" between them.')
            return [_YIELD]
        if clause.foes and not things:
            aims = clause.has(Mark.TARGET, Mark.USE, Mark.NEVER, Mark.SWITCH, Mark.FINISH)
            if not aims and not (self._last and self._last.thing.verb == "target"):
                raise clause.unclear(f'say "go for {clause.foes[0]}", if that is meant.')
            return [Thing("target", foe) for foe in clause.foes]
        if clause.foes and len(self.cast.foes) > 1:
            self._steps += [_Step(clause, Thing("target", foe), _of(clause)) for foe in clause.foes]
            facing = joined("or", map(Facing, clause.foes))
            assert facing
            clause.require(When(facing, "against"))
        if things:
            return things
        last = [self._last.thing] if self._last and self._last.thing.name else []
        meant = [self.cast.by_name[name] for name in clause.antecedents] or last
        if len(meant) != 1:
            raise clause.unclear('nothing says what "it" is.')
        return meant

    def _meant(self, clause: Clause, named: Named | Pill) -> list[Thing]:
        if isinstance(named, Named):
            return [self.cast.by_name[named.name]]
        pills, condition = self.cast.named("take"), _of(clause)
        if clause.has(Mark.NEVER) and not named.kind and not (clause.when and clause.when.denies):
            return pills
        stocks = {t.stock for t in condition.tests() if isinstance(t, Compare)} if condition else ()
        heals = named.kind == "heals" or (not named.kind and stocks and ANAM not in stocks)
        fitting = [pill for pill in pills if (pill.heals if heals else pill.refills)]
        if not fitting and (named.kind or len(pills) != 1):
            raise Illegal(
                f"{self.cast.name} has no pill that {'heals' if heals else 'gives anam'}."
            )
        return fitting or pills

    def _append(self, step: _Step, before: _Step | None = None) -> _Step:
        self._steps.insert(self._steps.index(before) if before else len(self._steps), step)
        self._last = step
        return step

    # Forbidding and saving

    def _forbid(self, clause: Clause, thing: Thing) -> None:
        unsure = (
            Mark.SAVE,
            Mark.WAIT,
            Mark.ONLY,
            Mark.SPAM,
            Mark.AFFORD,
            Mark.DEFAULT,
            Mark.SWITCH,
        )
        if clause.count or clause.unpaid or (clause.has(*unsure) and clause.has(Mark.NEVER)):
            raise clause.unclear('it is not plain what is forbidden. Write "never MOVE if ...".')
        if thing.verb == "target" or (clause.things[1:] and not clause.listed):
            raise clause.unclear('say what to do instead, or write "never A or B".')
        if clause.when and clause.when.denies and thing.verb != "use":
            # These are done only by order, so "not until X" is an order to do it then.
            self._append(_Step(clause, thing, clause.when.condition.negated()))
            return
        when = _of(clause)
        if clause.has(*_FIRST):
            when = joined("and", (Rounds(self.opening, self.opening), when))
        elif when is None and clause.has(*_NEXT, *_ELSE):
            when = self._afterwards(clause)
        self._append(_Step(clause, thing, when, never=True))

    def _save(self, clause: Clause, thing: Thing) -> None:
        when = clause.when
        if clause.count or clause.unpaid or clause.has(Mark.AFFORD, Mark.LATER, *_FIRST):
            raise clause.unclear('say what it is saved for, as in "until we have taken 2 boxes".')
        if when is None or when.opener in ("if", "while", "long"):
            if clause.has(Mark.WAIT):
                raise clause.unclear('say what to wait for, with "until".')
            self._append(_Step(clause, thing, _of(clause), never=True))
            return
        if not (when.denies or when.opener in ("for", "against", "in", "from")):
            raise clause.unclear('say "save it until" or "save it for when".')
        is_now = [when.condition] == [Facing(foe) for foe in self.cast.foes]
        if thing.verb == "use" and not is_now:
            self._append(_Step(clause, thing, never=True))
        self._append(_Step(clause, thing, when.condition.negated() if when.denies else _of(clause)))

    # Doing

    def _do(self, clause: Clause, things: list[Thing]) -> None:
        moves = [thing for thing in things if thing.verb == "use"]
        others = [thing for thing in things if thing.verb != "use"]
        if clause.things[1:] and not clause.listed and (moves[1:] or not clause.has(Mark.WITH)):
            raise clause.unclear('two orders run together. Put ";" or "then" between them.')
        if moves[1:]:
            self._choose_among(clause, moves)
        elif moves and others and clause.listed:
            raise clause.unclear("a move is offered beside something that is no move.")
        elif moves:
            self._use(clause, moves[0])
        shared = self._last.when if moves and self._last else None
        for thing in others:
            when = shared if moves else self._timing(clause, thing)
            self._append(_Step(clause, thing, when))

    def _choose_among(self, clause: Clause, moves: list[Thing]) -> None:
        """ "Use A or B" rules out the rest."""
        if clause.count or clause.has(*_FIRST, *_NEXT, *_ELSE) or (clause.when and _only(clause)):
            raise clause.unclear("name one move at a time.")
        for step in self._all_but(clause, moves, _of(clause)):
            self._append(step)

    def _all_but(self, clause: Clause, moves: list[Thing], when: Condition | None) -> list[_Step]:
        rest = (each for each in self.cast.named("use") if each not in moves and each.name != BARE)
        return [_Step(clause, thing, when, never=True) for thing in rest]

    def _timing(self, clause: Clause, thing: Thing) -> Condition | None:
        """When to do what is no move."""
        if clause.count > 1 or clause.unpaid or clause.has(Mark.DEFAULT):
            raise clause.unclear('say when, as in "at 5 anam" or "in round 2".')
        last = self._last
        if clause.when:
            alone = last and last.when is None and not last.never and clause.joints == {Joint.AND}
            if alone and last and not clause.leads and last.thing.verb in ("take", "invoke"):
                raise clause.unclear("the condition could be for one order or both. Put it first.")
            return _of(clause)
        if thing.verb != "target" and clause.has(*_NEXT, *_ELSE):
            return self._afterwards(clause)
        return None

    def _afterwards(self, clause: Clause) -> Condition | None:
        """When the last order is over, or does not apply."""
        if (last := self._last) is None:
            return None
        when = last.clause.when
        if when and (when.lasts or when.denies or clause.has(*_ELSE)):
            return when.condition.negated()
        self._close_loose()
        if last.is_move and last.is_timed:
            return Rounds(self._round)
        if last.is_move or last.never or clause.has(*_ELSE):
            raise clause.unclear('say when the next order begins, as in "at 5 anam".')
        return last.when

    def _slot(self, count: int) -> Rounds:
        first, self._round = self._round, self._round + count
        return Rounds(first, self._round - 1)

    def _close_loose(self) -> None:
        if self._move and self._move.loose:
            self._move.when, self._move.loose = self._slot(1), False

    def _use(self, clause: Clause, move: Thing) -> None:
        before, last = self._move, self._last
        if clause.when and move.cost and _is_dry(clause.when.condition):
            # With no anam it could not be paid for: it is meant for when the last move cannot be.
            clause.when = None
            clause.marks.add(Mark.OTHERWISE)
        if clause.unpaid:
            if not before or clause.unpaid.name not in ("", before.thing.name):
                raise clause.unclear(
                    "name the move that cannot be paid for first, in its own order."
                )
            clause.marks.add(Mark.OTHERWISE)
        if last and last.thing == move and not clause.when and self._goes_on(clause, last):
            return
        follows = clause.has(*_NEXT) or (clause.has(Mark.SWITCH) and not clause.when)
        follows = follows and not (self._ranking or clause.has(*_ELSE, Mark.DEFAULT))
        waits = last and not last.is_move and last.when and not isinstance(last.when, Rounds)
        if follows and before and waits and not clause.when:
            raise clause.unclear(f'say when {move.name} begins, as in "at 5 anam".')
        if clause.when:
            step = self._use_when(clause, clause.when, move, follows)
        else:
            step = self._use_freely(clause, move, follows)
        self._check_apart(step, before)
        self._move = step

    def _goes_on(self, clause: Clause, last: _Step) -> bool:
        """As in "start with A and stay on it", or "save A until X, then use it"."""
        if last.is_move and last.when is None and not clause.count and not clause.has(*_NEXT):
            last.loose = False  # "Heron, Heron and Heron again."
            return True
        if last.is_move and last.is_timed and clause.has(*_KEPT_UP):
            last.when = None
            return True
        if last.clause.has(Mark.SAVE, Mark.NEVER) and last.when and clause.has(*_NEXT, Joint.AND):
            self._append(_Step(clause, last.thing, self._afterwards(clause)))
            return True
        return False

    def _use_when(self, clause: Clause, when: When, move: Thing, follows: bool) -> _Step:
        before, condition = self._move, when.condition
        if clause.count:
            raise clause.unclear("a move has both a count and a condition. Give it one of them.")
        if before and not when.lasts and not isinstance(condition, Rounds):
            self._take_over(clause, when, before, follows)
        elif follows:
            self._close_loose()
        if clause.has(*_FIRST) and not when.lasts and not isinstance(condition, Rounds):
            self._round = self.opening
            condition = joined("and", (self._slot(1), condition)) or condition
        for part in parts_of(condition):
            if isinstance(part, Rounds) and part.last:
                self._round = max(self._round, part.last + 1)
        # "But" makes an exception to the order before it.
        step = self._append(
            _Step(clause, move, condition), before if clause.has(Joint.BUT) else None
        )
        if _only(clause) or when.opener == "except":
            self._steps.append(_Step(clause, move, condition.negated(), never=True))
        if _only(clause):
            self._permitted.append(step)
        if clause.sole:
            self._steps += self._all_but(clause, [move], condition)
        return step

    def _take_over(self, clause: Clause, when: When, before: _Step, follows: bool) -> None:
        """A move that waits for a condition takes over from one that goes on until then."""
        answers = any(isinstance(test, Answering) for test in when.condition.tests())
        takes_over = clause.has(Mark.SWITCH, Mark.DEFAULT) or (follows and when.opener in _AWAITING)
        opened = before.is_timed and before.clause.has(*_FIRST) and not before.clause.count
        if opened and takes_over and (before.clause.has(Mark.START) or not answers):
            self._replaced.append(before)
        elif before.loose and follows and not takes_over:
            self._close_loose()
            self._replaced.append(before)

    def _use_freely(self, clause: Clause, move: Thing, follows: bool) -> _Step:
        before = self._move
        if follows:
            self._close_loose()
        if before and before.clause.has(*_FIRST) and (when := before.clause.when):
            open_ended = clause.has(*_ELSE) and not clause.has(*_FIRST)
            if open_ended and not when.lasts:
                raise clause.unclear('"otherwise" could be for the opening or the whole fight.')
        if before and before.clause.has(Mark.FIRST) and not follows and clause.has(Mark.DEFAULT):
            raise clause.unclear('"first" could be for one round or for as long as it lasts.')
        chained = before is not None and not before.is_timed and clause.has(*_NEXT, *_ELSE)
        opens = clause.has(*_FIRST, Mark.NOW) and not (follows or self._ranking)
        if opens and not clause.has(*_KEPT_UP):
            self._round = self.opening
            return self._append(_Step(clause, move, self._slot(clause.count or 1)))
        if clause.count:
            if chained or _only(clause) or clause.has(*_KEPT_UP):
                raise clause.unclear('say in which rounds, as in "in rounds 2 to 3".')
            return self._append(_Step(clause, move, self._slot(clause.count)))
        loose = not (chained or self._ranking or clause.has(*_KEPT_UP, Mark.ONLY))
        return self._append(_Step(clause, move, loose=loose), self._outranked(clause))

    def _outranked(self, clause: Clause) -> _Step | None:
        """The earlier move that this one goes before: "default to A, but B whenever we can"."""
        if clause.has(*_NEXT, *_ELSE, Joint.RATHER, Mark.DEFAULT):
            return None
        usual = (step for step in self._steps if step.is_move and step.when is None)
        eager = clause.has(Mark.AFFORD)
        yielding = (
            step
            for step in usual
            if step.clause.has(Mark.DEFAULT) or (eager and not step.clause.has(Mark.AFFORD))
        )
        return next(yielding, None)

    def _check_apart(self, step: _Step, before: _Step | None) -> None:
        """Two moves for the same moment must say which goes first, and how."""
        clause = step.clause
        if not before or before.when != step.when or before.thing == step.thing or self._ranking:
            return
        ranked = (Joint.STOP, Joint.RATHER, Mark.DEFAULT, Mark.AFFORD, *_ELSE)
        if clause.has(*ranked) or before.clause.has(Mark.DEFAULT, Mark.AFFORD):
            return
        if step.when or not clause.has(*_NEXT):
            first, second = before.thing.name, step.thing.name
            raise clause.unclear(
                f'two moves are for the same moment. Write "{first}, then {second}" for one round '
                f'and then the other, or "{first}; {second}" to use the first while it lasts.'
            )


def _of(clause: Clause) -> Condition | None:
    return clause.when.condition if clause.when else None


def _only(clause: Clause) -> bool:
    """Whether the move is kept for its condition, as in "A only if X"."""
    if clause.when and clause.when.opener == "only":
        return True
    return clause.has(Mark.ONLY) and not (clause.sole and clause.when)


def _is_dry(condition: Condition) -> bool:
    own = isinstance(condition, Compare) and condition.stock == ANAM and not condition.whose
    return (
        own
        and isinstance(condition, Compare)
        and condition.met_by(0)
        and not condition.met_by(1, 1)
    )
