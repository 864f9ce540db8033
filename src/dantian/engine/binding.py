"""From the arguments that someone typed to those that a rule takes, and those that are logged."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import permutations
from typing import Any, Final

from msgspec import Struct

from dantian.engine.action import Action, Parameter
from dantian.engine.effects.effect import Effect
from dantian.engine.effects_in_play.entering import (
    Remark,
    read_back,
    read_effects,
    remarks,
    vocabulary_of,
)
from dantian.engine.effects_in_play.holding import with_effects
from dantian.engine.lists import entries_of, entry_named, name_of
from dantian.engine.schema.marks import From
from dantian.engine.schema.plain import plain
from dantian.engine.schema.references import REFERENCES
from dantian.engine.schema.shapes import Listed, Named, Text
from dantian.engine.sheets import Character, Record, Sheet, key_of
from dantian.engine.table import Table
from dantian.errors import Illegal, Invalid, Refused, Unknown
from dantian.names import capitalised, fold, same

THE_PARTY: Final = "party"


class Bound(Struct, frozen=True):
    """An action's arguments, with its sheets fetched."""

    action: Action[..., Any]
    values: Mapping[str, Any]
    for_party: bool = False
    remarks: tuple[Remark, ...] = ()
    """How the effects among the arguments were read."""

    @property
    def arguments(self) -> dict[str, Any]:
        """The keyword arguments of the function."""
        values = dict(self.values)
        for name, bundle in self.action.bundles.items():
            given = {key: values.pop(key) for key in bundle.__struct_fields__ if key in values}
            values[name] = bundle(**given)
        return values

    def run(self, table: Table[Any]) -> Any:
        result = self._run(table)
        read_back(table, self.remarks)
        return result

    def _run(self, table: Table[Any]) -> Any:
        if not self.for_party:
            return self.action.run(table, self.arguments)
        name, headings = self.action.party, []
        for sheet in self.values[name]:
            table.heading = ""
            self.action.run(table, self.arguments | {name: table.fresh(sheet)})
            headings.append(
                table.heading.replace(format(sheet), sheet.name).replace(sheet.name, "the party")
            )
        table.heading = capitalised(headings[0])
        return None

    def logged(self, table: Table[Any]) -> dict[str, Any]:
        """The arguments as they are saved. Sheets are ids, so no name can change their meaning."""
        world = table.world

        def to_id(shape: Text, name: str) -> str:
            return (shape.ref and world.id_named(shape.ref.sections, name)) or name

        def one(parameter: Parameter, value: Any) -> Any:
            if citing := parameter.citing:
                if isinstance(value, str):
                    return citing.pin(world, value)
                return [
                    citing.pin(world, t) for t in (value if citing.apart else [" ".join(value)])
                ]
            if isinstance(value, tuple):
                return [one(parameter, each) for each in value]
            if isinstance(value, Record):
                return world.id_of(key_of(value)) or name_of(value)
            if isinstance(parameter.item, Listed):
                return name_of(value)
            return plain(REFERENCES.respelled(parameter.item, value, to_id), exact=True)

        parameters = self.action.parameters
        saved = {k: one(parameters[k], v) for k, v in self.values.items() if v is not None}
        return saved | ({self.action.party: THE_PARTY} if self.for_party else {})


def bind(
    action: Action[..., Any], raw: Mapping[str, object], table: Table[Any], *, whole: bool = True
) -> Bound:
    """Check the arguments and fetch their sheets. Unless `whole`, some may be left for later."""
    try:
        return _bound(action, raw, table, whole)
    except Invalid:
        for swapped, surely in _swaps(action, raw, table):
            with suppress(*([] if surely else [Refused])):
                return _bound(action, swapped, table, whole)
        raise


def _swaps(
    action: Action[..., Any], raw: Mapping[str, object], table: Table[Any]
) -> Iterator[tuple[Mapping[str, object], bool]]:
    """Words go who, what, whom. If what and whom are the other way round, their kinds tell.

    Each reading comes with whether it is surely the one that was meant.
    """

    def is_sheet(shape: Named, text: object) -> bool:
        with suppress(Refused):
            return bool(table.world.locate(shape.sections, str(text)))
        return False

    words = [p for name, p in action.parameters.items() if p.positional and name in raw][1:]
    for whom, what in permutations((word for word in words if not word.many), 2):
        if isinstance(shape := whom.item, Named) and not isinstance(what.item, Named):
            here, there = raw[whom.name], raw[what.name]
            surely = not is_sheet(shape, here)
            if is_sheet(shape, there) and (surely or isinstance(what.item, Listed)):
                yield {**raw, whom.name: there, what.name: here}, surely


def _bound(
    action: Action[..., Any], raw: Mapping[str, object], table: Table[Any], whole: bool
) -> Bound:
    values, for_party = action.read(raw, table.world.lookup, whole=whole), False
    given = [p for name, p in action.parameters.items() if values.get(name) is not None]
    remarked: list[Remark] = []

    def read(effects: Sequence[Effect]) -> Sequence[Effect]:
        sheets = (each for held in values.values() for each in entries_of(held))
        bearer = next((sheet for sheet in sheets if isinstance(sheet, Character)), None)
        effects = read_effects(vocabulary := vocabulary_of(table, bearer), effects)
        remarked.extend(remarks("", effects, vocabulary))
        return effects

    for parameter in sorted(given, key=lambda parameter: isinstance(parameter.item, Listed)):
        name, item = parameter.name, parameter.item
        texts = values[name] if parameter.many else [values[name]]
        try:
            if isinstance(item, Named):
                several = parameter.many or name == action.party
                found = [s for text in texts for s in _sheets(table, item, text, several=several)]
                for_party |= not parameter.many and _means_party(table, item, texts[0]) and several
            elif isinstance(item, Listed):
                entries = entries_from(action, item.source, values)
                noun = str(parameter.field).removesuffix("s" if parameter.many else "")
                if texts and not (entries or table.by_player or table.veiled):
                    raise _none_yet(action, item.source, values, noun, texts[0])
                found = [entry_named(entries, text, noun) for text in texts]
            else:
                kind = table.world.game.effect
                values[name] = with_effects(kind, parameter.shape, values[name], read)
                continue
        except Refused as error:
            error.field = name
            raise
        each = parameter.many or (for_party and name == action.party)
        values[name] = tuple(found) if each else found[0]
    return Bound(action, values, for_party, tuple(remarked))


def entries_from(action: Action[..., Any], source: From, values: Mapping[str, Any]) -> list[Any]:
    """What an argument can name on the sheet that it is `From`."""
    sheet = _holder(action, source, values)
    held = (getattr(sheet, field, None) for field in source.fields if isinstance(sheet, Sheet))
    return [entry for field in held for entry in entries_of(field)]


def _holder(action: Action[..., Any], source: From, values: Mapping[str, Any]) -> object:
    sheets = (name for name, p in action.parameters.items() if isinstance(p.item, Named))
    sheet = values.get(source.of or next(sheets, ""))
    return sheet[0] if isinstance(sheet, tuple) and sheet else sheet


def _none_yet(
    action: Action[..., Any], source: From, values: Mapping[str, Any], noun: str, text: str
) -> Unknown:
    cause, field = f'There is no {noun} "{text[:80]}".', source.fields[0]
    if not isinstance(sheet := _holder(action, source, values), Sheet):
        return Unknown(f"{cause} There are none yet.")
    way = f'To give one, use: set "{sheet.name}" "{field}+={text[:80]}"'
    return Unknown(f"{cause} Under {field.replace('_', ' ')}, {sheet.name} has none yet. {way}")


def _means_party(table: Table[Any], shape: Named, text: str) -> bool:
    if fold(text).removeprefix("the ") != THE_PARTY:
        return False
    return not same(text, (name for _, name in table.world.every_key(shape.sections)))


def _sheets(table: Table[Any], shape: Named, text: str, *, several: bool) -> Iterator[Any]:
    if not (several and _means_party(table, shape, text)):
        yield table.read(table.world.locate(shape.sections, text))
        return
    sections = table.world.game.sections(shape.sections)
    if not (party := [sheet for sheet in table.world.players() if sheet.section in sections]):
        raise Illegal("No one is in the party. Mark a character as a player's.")
    yield from map(table.fresh, party)
