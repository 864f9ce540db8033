"""An action's form. It asks only what applies, and lists only what the rules would allow."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from inspect import get_annotations
from typing import Any, ClassVar

from dantian.engine import Action
from dantian.engine.action import Parameter
from dantian.engine.binding import THE_PARTY
from dantian.engine.schema.plain import listed_value
from dantian.engine.schema.shapes import Choice, Fields, Flag, Text
from dantian.errors import Refused
from dantian.names import ID, fold
from dantian.seat import Seat
from dantian.seat.offers.moves import Value, group_of, subject_of
from dantian.seat.offers.probing import sections_of
from dantian.seat.own_moves import Playable
from dantian.web.forms import filled
from dantian.web.forms.controls import PREFIX, Builder, Control, takes_typing

PLAY = "play"
"""The action that plays any of the GM's own moves."""
_FEW = 3
_MANY = 16
_MOST_TRIED = 30
_GONE = "(no longer a choice)"


def arguments(action: Action[..., Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments that a form or a link holds, less those at their defaults."""
    args = {}
    for name, parameter in action.parameters.items():
        try:
            value = filled.read(parameter.shape, _as_pairs(parameter, given.get(name)))
        except Refused as error:
            raise error.within(parameter.field) from None
        if isinstance(parameter.item, Flag) and value == parameter.default:
            continue
        if value not in (None, [], {}):
            args[name] = value
    return args


def _as_pairs(parameter: Parameter, given: Any) -> Any:
    """A list of NAME=VALUE may have a box for each name, as a move's blanks do."""
    if isinstance(given, dict) and parameter.among and isinstance(parameter.item, Text):
        return [f"{name}={text}" for name, texts in given.items() for text in texts]
    return given


def in_link(args: Mapping[str, Any]) -> dict[str, Any]:
    """Arguments as the query of a link to their form."""
    return {f"{PREFIX}.{name}": value for name, value in args.items()}


@dataclass
class MoveForm:
    MORE: ClassVar[str] = "More options"

    seat: Seat
    id: str
    given: Mapping[str, Any]
    now: bool = True
    """An amendment is played in the past, so what is legal now does not bind it."""

    subject: Control | None = None
    main: list[Control] = field(default_factory=list)
    folds: dict[str, list[Control]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.action = action = self.seat.action(self.id)
        self._builder = Builder(self.seat.game, self.seat.roster())
        self._subject = subject_of(action, self.seat.game)
        open_to_us = [p for n, p in action.parameters.items() if self.seat.who.may_set(action, n)]
        # Each list is narrowed by the switches, and by the choices before it.
        self._settled: dict[str, Any] = {k: v for k, v in self.given.items() if isinstance(v, bool)}
        in_order = sorted(open_to_us, key=lambda parameter: not parameter.required)
        controls = {parameter.name: self._control(parameter) for parameter in in_order}
        asked = [(p, control) for p in open_to_us if (control := controls[p.name])]
        whom = next((p for p, _ in asked if sections_of(p.item) and p.name != self._subject), None)
        # A query is all in its options.
        few = _MANY // 2 if action.query else _FEW
        for parameter, control in asked:
            if parameter.name == self._subject:
                self.subject = control
            elif self._is_a_side(parameter):
                control.in_view = True
                self.main.append(control)
            elif len(asked) <= few or parameter is whom or self._is_routine(parameter, control):
                self.main.append(control)
            else:
                self.folds.setdefault(self._fold(parameter), []).append(control)
        self.folds[self.MORE] = self.folds.pop(self.MORE, [])

    @property
    def title(self) -> str:
        """Blank if it goes by its action's name."""
        return ""

    @property
    def summary(self) -> str:
        return self.action.summary

    def is_set(self, controls: list[Control]) -> bool:
        return any(control.key in self.given for control in controls)

    def _is_a_side(self, parameter: Parameter) -> bool:
        """With the second side out of sight, allies who are ticked would fight each other."""
        group = self.action.parameters.get(group_of(self.action))
        sections = sections_of(parameter.item)
        return bool(group and parameter.many and sections == sections_of(group.item))

    def _is_routine(self, parameter: Parameter, control: Control) -> bool:
        listed = parameter.source or parameter.among or parameter.name in self.action.offer
        return bool(parameter.required or parameter.positional or (listed and control.options))

    def _fold(self, parameter: Parameter) -> str:
        """A long form is folded by the bundles in which the game declares its options."""
        bundles = self.action.bundles.values() if len(self.action.parameters) > _MANY else ()
        kinds = [kind for bundle in bundles for kind in reversed(bundle.__mro__)]
        owner = next((k for k in kinds if parameter.name in get_annotations(k)), None)
        return re.sub("(?<=[a-z])(?=[A-Z])", " ", owner.__name__).lower() if owner else self.MORE

    def _control(self, parameter: Parameter) -> Control | None:
        """None for an option that has nothing to offer just now."""
        name, value = parameter.name, self.given.get(parameter.name)
        made = self._builder.control(
            parameter.shape, f"{PREFIX}.{name}", name, value, parameter.default
        )
        if made.kind == "group" and _has_shorthand(parameter) and not isinstance(value, dict):
            made = Control("text", made.name, name, value)
        if made.kind == "text" and (plan := self.seat.game.battle_plan) and name == plan.argument:
            made.kind = "area"  # A box of one line would run a pasted plan's lines together.
        made.help, made.required = parameter.help, parameter.required
        if parameter.worded or made.picker:
            made.picker = f"pick/{self.id}/{name}"
        options, typed = self._options(parameter), self._takes_typing(parameter)
        if options == [] and not parameter.required and value is None:
            # Its plain control would list every sheet of the kind, whoever has it.
            narrowed = parameter.source or (parameter.among and sections_of(parameter.item))
            return made if typed and not narrowed else None
        if options is not None:
            made.kind, made.value = "several" if parameter.many else "one", value
            made.pick(options, other=typed)
            if parameter.required and len(options) == 1 and value is None:
                made.picked = [str(options[0].value)]
            if chosen := made.picked + ([made.value] if made.value else []):
                self._settled[name] = chosen if parameter.many else chosen[0]
        return made

    def _takes_typing(self, parameter: Parameter) -> bool:
        own = parameter.name == self._subject and self.seat.who.id
        return (
            takes_typing(parameter.item) and not own and not (parameter.source and parameter.many)
        )

    def _options(self, parameter: Parameter) -> list[Value] | None:
        """What is legal; and what was chosen already, so that the rules can say why it is not."""
        item, given = parameter.item, [*map(str, listed_value(self.given.get(parameter.name)))]
        listable = isinstance(item, Choice) or sections_of(item)
        if not (listable or parameter.source or parameter.among) or len({*given}) < len(given):
            return None
        if (every := self._values(parameter, now=False)) is None:
            return None
        if parameter.name == self.action.party or THE_PARTY in given:
            every = [*every, Value("The party", THE_PARTY)]
        if not self.now:
            gone = (each for each in given if not any(_means(each, option) for option in every))
            return every + [Value(self._label(each), each) for each in gone]
        # A target that has gone stays chosen, or the move would be played without one.
        ids = (each for each in given if ID.fullmatch(each))
        every += [Value(_GONE, id) for id in ids if not any(_means(id, o) for o in every)]
        rare = not (parameter.required or parameter.name in self.action.offer or parameter.among)
        if parameter.name == self._subject or (rare and len(every) > _MOST_TRIED):
            return every
        legal = self._values(parameter, now=True) or []
        return [
            o for o in every if o in legal or any(_means(each, o) for each in [*given, THE_PARTY])
        ]

    def _values(self, parameter: Parameter, *, now: bool) -> list[Value] | None:
        settled = {k: v for k, v in self._settled.items() if v != THE_PARTY}
        try:
            return self.seat.legal_values(self.id, settled, parameter.name, now=now)
        except Refused:
            return self._builder.options(parameter.item) or None

    def _label(self, text: str) -> str:
        return (ID.fullmatch(text) and self.seat.label(text)) or text


@dataclass
class OwnMoveForm(MoveForm):
    """For one of the GM's own moves: under its own name, with a list for each blank."""

    move: Playable = field(kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        every = {c.key: c for part in (self.main, *self.folds.values()) for c in part}
        self.main = [Control("hidden", f"{PREFIX}.move", "move", self.move.id)]
        if self.move.target and (against := every.get("against")):
            against.required, against.help = True, ""
            self.main.append(against)
        typed = ",".join(listed_value(self.given.get("with_"))).split(",")
        given = {fold(k.strip()): v.strip() for k, _, v in (t.rpartition("=") for t in typed)}
        for name, choices in self.move.blanks.items():
            value = given.get(name) or given.get("")
            blank = Control("number", f"{PREFIX}.with_.{name}", name, value)
            if choices:
                blank.kind, blank.required = "one", True
                blank.pick([Value(choice, choice) for choice in choices])
            if choices or self.seat.is_gm:
                self.main.append(blank)
        self.folds = {self.MORE: [every["invoke"]] if self.move.actor and "invoke" in every else []}
        if self.subject:
            self.subject.required = self.move.actor or not self.seat.is_gm
            if not (self.subject.required or self.subject.picked):
                self.subject = None

    @property
    def title(self) -> str:
        return self.move.name

    @property
    def summary(self) -> str:
        return ""


def form_of(seat: Seat, id: str, given: Mapping[str, Any], *, now: bool = True) -> MoveForm:
    for move in seat.own_moves.playable().values() if id == PLAY else ():
        if _means(str(given.get("move")), Value(move.name, move.id)):
            return OwnMoveForm(seat, id, given, now, move=move)
    return MoveForm(seat, id, given, now)


def _has_shorthand(parameter: Parameter) -> bool:
    return isinstance(parameter.item, Fields) and hasattr(parameter.item.struct, "shorthand")


def _means(text: str, option: Value) -> bool:
    return fold(text) in (fold(str(option.value)), fold(option.label))
