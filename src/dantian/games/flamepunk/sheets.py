"""The sheets, and who knows what of each. Nothing distal is known at all."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Final, Literal, Self

from msgspec import Meta, Struct, structs

from dantian.engine import (
    EVERYONE,
    FULL,
    GM,
    Audience,
    Character,
    Count,
    Gauge,
    Name,
    Positive,
    Ref,
    Sheet,
    Shown,
    State,
    Word,
)
from dantian.errors import Invalid
from dantian.games.flamepunk.house import Rules, Table
from dantian.games.flamepunk.space import Space
from dantian.games.flamepunk.traits import NO_DEFENCE, Attack, Defence, Reflex
from dantian.names import fold, match, same

NodeName = Annotated[str, Ref("nodes")]
EntityName = Annotated[str, Ref("entities")]

PLAYER_FOCUS: Final = 6
ORDINARY_FOCUS: Final = 4

_SENSED_NEXT_DOOR: Final = {"kind", "avatar", "at", "zone"}
_SEEN_FACE_TO_FACE: Final = {"status", "focus", "pool", "aside", "dormant", "conditions"}
# These can name someone or somewhere that an onlooker does not sense.
_PRIVATE: Final = {"body", "blocks", "retries", "learned", "controller", "orders"}
_SPOILERS: Final = {"data", "fate"}


def key_in(entries: Mapping[str, object], words: str) -> str:
    """The entry of a sheet that some words mean, however they are capitalised, or a new one."""
    return same(words, entries) or words


def space(table: Table) -> Space:
    return table.survey(_space)


def _space(table: Table) -> Space:
    nodes = {node.name for node in table.all(Node) if not node.hidden}
    pathways = [p for p in table.all(Pathway) if not p.hidden and nodes.issuperset(p.between)]
    return Space(table.all(Entity), pathways, shared=table.rules.shared_senses)


class Round(State, frozen=True):
    section: ClassVar[str] = "round"
    number: Positive = 1

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE


class Node(Sheet, frozen=True, kw_only=True):
    section: ClassVar[str] = "nodes"
    videra: str = ""
    """How the node looks from inside Flamespace."""
    pathstone: str = ""
    """The stone that stands for it in the world."""
    aura: str = ""
    """How far that stone's aura zone reaches in the world."""

    def seen_by(self, table: Table) -> Audience:
        if self.hidden:
            return space(table).within(self.name)
        return space(table).around(self.name) + space(table).at_the_stone(self.name)

    def audience(self, table: Table, field: str) -> Audience:
        return space(table).within(self.name) + space(table).at_the_stone(self.name)

    def leave(self, table: Table) -> None:
        for pathway in table.all(Pathway):
            if self.name in pathway.between:
                table.remove(pathway)


class Pathway(Sheet, frozen=True, kw_only=True):
    section: ClassVar[str] = "pathways"
    between: tuple[NodeName, NodeName]
    defence: Count = 0
    """Against moving along it: 0 is clear, 1 to 3 difficult, 4 or more guarded."""

    @classmethod
    def unnamed(cls, raw: Mapping[str, Any]) -> str | None:
        ends = raw.get(same("between", raw) or "")
        return "-".join(map(str, ends)) if isinstance(ends, list) and ends else None

    @property
    def going(self) -> str:
        return "guarded" if self.defence >= 4 else "difficult" if self.defence else "clear"

    def settle(self, table: Table) -> Self:
        if len(set(self.between)) == 1:
            raise Invalid("A pathway joins two different nodes.")
        return self

    def derived(self, table: Table) -> Mapping[str, object]:
        return {"going": self.going}

    def seen_by(self, table: Table) -> Audience:
        start, end = self.between
        if self.hidden or end not in space(table).exits[start]:
            return GM
        return space(table).within(start) + space(table).within(end)

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE


class Flame(Sheet, frozen=True, kw_only=True):
    """A fire in the world."""

    section: ClassVar[str] = "flames"
    size: Word
    """Bonfire, hearth, torch, candle or match. The smaller, the harder to spy through."""
    zone: NodeName | None = None
    """The only node from which it can be found. Without one, any will do."""
    shows: str = ""
    """What a spy sees through it."""

    def settle(self, table: Table) -> Self:
        return structs.replace(self, size=match(self.size, table.rules.flames, "size of flame"))

    def seen_by(self, table: Table) -> Audience:
        if self.zone and not self.hidden:
            return space(table).within(self.zone)
        return super().seen_by(table)

    def audience(self, table: Table, field: str) -> Audience:
        return GM if field == "shows" else EVERYONE


class Blockade(Struct, frozen=True, kw_only=True):
    """Standing, in the node `at`, between one foe and the pathway to `exit`."""

    foe: EntityName
    exit: NodeName
    at: NodeName


class Entity(Character, frozen=True, kw_only=True):
    section: ClassVar[str] = "entities"
    kind: Literal["blazer", "ghost", "elemental", "other"] = "blazer"
    avatar: str = ""
    """How it looks in Flamespace, even from the next node."""
    at: NodeName | None = None
    """The node that it is in. A blazer without one is in the body."""
    body: tuple[NodeName, ...] | None = None
    """The nodes whose aura zones cover a blazer's body."""
    zone: NodeName | None = None
    """For an elemental that is out in the world, the node whose aura zone it is in."""
    focus: Annotated[int, Meta(ge=1, le=100)] = FULL
    """The size of the action pool: 6 for a player and 4 for others, unless given."""
    pyros: Annotated[int, Meta(ge=0, le=10_000)] = FULL
    """Adds to Will. If it is left out, a house rule gives it."""
    will: Count = FULL
    """What damage comes off. At 0 it is out of action."""
    max_will: Positive | None = None
    """Full Will, if that is not Focus + Pyros."""
    pool: Count = FULL
    """The action dice in hand."""
    aside: Count = 0
    """The dice set aside until the round ends."""
    attacks: tuple[Attack, ...] = ()
    defences: tuple[Defence, ...] = ()
    """Reflexive defences. At most one answers each attack."""
    resistance: Count = 0
    """Intrinsic resistance: dice removed for free from rolls against it."""
    deduct: Count = 0
    """Damage taken off each hit against it."""
    defence: Count = 0
    """Against being read, for a ghost, or controlled, for an elemental."""
    data: str = ""
    """What a ghost gives up to whoever reads it."""
    fate: str = ""
    """What becomes of it at 0 Will, if it is not a blazer."""
    dormant: bool = False
    """It passes its turns by itself, but can still defend."""
    picks_dice: bool = False
    """It is always asked which dice its defence removes."""
    controller: EntityName | None = None
    """Who has taken control of this elemental."""
    orders: str = ""
    """What its controller has told it to do."""
    conditions: tuple[str, ...] = ()
    """Improvised effects that have taken hold on it in this fight."""
    blocks: tuple[Blockade, ...] = ()
    """The exits that it keeps foes from."""
    tricks: dict[Name, Count] = {}
    """How often it has tried each improvised effect in this fight."""
    retries: dict[Name, Count] = {}
    """Tasks that it has failed, with the defence that another try adds."""
    learned: dict[Name, str] = {}
    """What it has read from ghosts or seen through flames."""

    @property
    def status(self) -> str:
        if not self.will:
            return "banished" if self.kind == "blazer" else "out"
        if self.at:
            return "active"
        return "in body" if self.kind == "blazer" else "in the world"

    def full_will(self, rules: Rules) -> int:
        usual = self.focus * rules.will_per_focus + self.pyros * rules.will_per_pyros
        return self.max_will or max(usual, 1)

    def reflexes(self, rules: Rules) -> list[Reflex]:
        untrained = rules.untrained_defence and not same("Dodge", (d.name for d in self.defences))
        traits = (*self.defences, Defence(name="Dodge")) if untrained else self.defences
        return [trait.reflex(rules) for trait in traits]

    def placed(self) -> Self:
        """With all that follows from its Will and from where it is."""
        at = None if self.status == "banished" else self.at
        pool, aside = (self.pool, self.aside) if self.will else (0, 0)
        blocks = tuple(block for block in self.blocks if block.at == at and self.will)
        return structs.replace(self, at=at, pool=pool, aside=aside, blocks=blocks)

    def settle(self, table: Table) -> Self:
        filled = self._filled(table.rules)
        filled._check()
        if filled.will > filled.full_will(table.rules):
            filled = structs.replace(filled, max_will=filled.will)
        return filled.placed()

    def refit(self, table: Table) -> Self:
        return structs.replace(self, will=min(self.will, self.full_will(table.rules)))

    def _filled(self, rules: Rules) -> Self:
        def given(value: int, usual: int) -> int:
            return usual if value == FULL else value

        entity = structs.replace(
            self,
            focus=given(self.focus, PLAYER_FOCUS if self.player else ORDINARY_FOCUS),
            pyros=given(self.pyros, rules.player_pyros if self.player else rules.other_pyros),
        )
        if self.kind == "blazer" and self.body is None and self.at:
            entity = structs.replace(entity, body=(self.at,))
        return structs.replace(
            entity,
            will=given(self.will, entity.full_will(rules)),
            pool=given(self.pool, max(entity.focus - self.aside, 0)),
        )

    def _check(self) -> None:
        if self.pool + self.aside > self.focus:
            raise Invalid(
                f"A pool of {self.pool} with {self.aside} set aside is more than a Focus of "
                f"{self.focus}. Change pool and focus together."
            )
        if self.max_will and self.will > self.max_will:
            raise Invalid(f"Will {self.will} is over max_will {self.max_will}. Change both.")
        if self.zone and (self.at or self.kind != "elemental"):
            raise Invalid('Only an elemental out in the world has a zone, and then no "at".')
        if any(fold(trait.name) == NO_DEFENCE for trait in self.defences):
            raise Invalid(f'"{NO_DEFENCE}" is the answer for not defending. Rename the defence.')

    def leave(self, table: Table) -> None:
        for other in table.all(Entity):
            if other.controller == self.name:
                table.update(other, controller=None, orders="")
            if any(block.foe == self.name for block in other.blocks):
                table.update(other, blocks=tuple(b for b in other.blocks if b.foe != self.name))

    def own(self, table: Table) -> Audience:
        return space(table).audience([self.name])

    def witnesses(self, table: Table) -> Audience:
        """Those who see what this does."""
        if self.hidden:
            return self.own(table)
        if self.at:
            return space(table).within(self.at)
        if self.zone:
            return (self.name, *space(table).within(self.zone))
        fellows = (e.name for e in space(table).outside if e.player and self.player)
        return space(table).audience([self.name, *fellows])

    def seen_by(self, table: Table) -> Audience:
        if self.at and not self.hidden:
            return space(table).around(self.at)
        return self.witnesses(table)

    def audience(self, table: Table, field: str) -> Audience:
        if field in _SENSED_NEXT_DOOR:
            return EVERYONE
        if field in ("will", "fate") and not self.will:
            return self.witnesses(table)
        if field in _SPOILERS:
            return GM
        if field in ("controller", "orders") and self.controller:
            return space(table).audience([self.name, self.controller])
        if field in _SEEN_FACE_TO_FACE or (
            field not in _PRIVATE and (self.player or self.revealed)
        ):
            return self.witnesses(table)
        return self.own(table)

    def derived(self, table: Table) -> Mapping[str, object]:
        return {"status": self.status, "max_will": self.full_will(table.rules)}

    def card(self, table: Table) -> Mapping[str, Shown]:
        rules = table.rules
        return {
            "will": Gauge("Will", self.will, self.full_will(rules)) if self.will else "0",
            "pool": Gauge("Pool", self.pool, self.focus, boxes=True),
            "kind": self.kind,
            "at": self.at,
            "status": None if self.status == "active" else self.status,
            "max_will": None,
            "attacks": "; ".join(trait.described(rules) for trait in self.attacks),
            "defences": "; ".join(map(str, self.reflexes(rules))),
            "blocks": "; ".join(f"{block.foe} from {block.exit}" for block in self.blocks),
            "retries": "; ".join(f"{task} +{more}" for task, more in self.retries.items()),
            "learned": "\n".join(f"{source}: {text}" for source, text in self.learned.items()),
        }
