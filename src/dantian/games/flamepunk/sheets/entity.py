"""Whoever takes turns in Flamespace."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, ClassVar, Final, Self

from msgspec import Meta, Struct, structs

from dantian.engine import (
    EVERYONE,
    FULL,
    GM,
    Audience,
    Character,
    Count,
    Fact,
    Figure,
    Gauge,
    Holding,
    Name,
    Positive,
    Ref,
    Shown,
    Source,
    holding,
    traits_grid,
)
from dantian.errors import Invalid
from dantian.games.flamepunk.rules import Rules, Table
from dantian.games.flamepunk.sheets.space import space
from dantian.games.flamepunk.sheets.traits import (
    UNDEFENDED,
    Attack,
    Attacks,
    Defence,
    Defences,
    Reflex,
    Trait,
)
from dantian.games.flamepunk.sheets.wording import ENTITY
from dantian.games.flamepunk.terms import NO_DEFENCE, EntityName, Focus, Kind, NodeName

PLAYER_FOCUS: Final = 6
ORDINARY_FOCUS: Final = 4

_SENSED_NEXT_DOOR: Final = {"kind", "avatar", "at", "zone"}
_FACE_TO_FACE: Final = {"status", "focus", "pool", "aside", "dormant", "engaged", "conditions"}
# These can name someone or somewhere that an onlooker does not sense.
_PRIVATE: Final = {"body", "blocks", "retries", "learned", "controller", "orders"}
_SPOILERS: Final = {"data", "fate"}
_TASKS: Final = (r"(move from) (.+) to (.+)", r"(read|control|spy through|.+ on) (.+)")


class Retry(Struct, frozen=True):
    """A task that has been failed, and is the harder for it."""

    task: Name
    """What was tried."""
    about: tuple[Annotated[str, Ref("entities", "nodes", "flames", loose=True)], ...] = ()
    """Whom it was tried on, or the nodes of a move."""
    defence: Count = 0
    """What another try faces."""

    @classmethod
    def in_words(cls, words: str, defence: int) -> Self:
        found = next(filter(None, (re.fullmatch(task, words) for task in _TASKS)), None)
        task, *about = found.groups() if found else (words,)
        return cls(task, tuple(about), defence)

    def __str__(self) -> str:
        return f"{self.task} {' to '.join(self.about)}".strip()


class Blockade(Struct, frozen=True, kw_only=True):
    """Standing between one foe and a pathway."""

    foe: EntityName
    """Who is kept from it."""
    exit: NodeName
    """The node that the pathway leads to."""
    at: NodeName
    """The node in which they stand."""


class Entity(Character, frozen=True, kw_only=True):
    """A blazer, a ghost, an elemental or any other being."""

    section: ClassVar[str] = "entities"
    bookkeeping: ClassVar = ("engaged", "tricks", "retries", "picks_dice")
    wording: ClassVar = ENTITY
    kind: Kind = "blazer"
    """Its nature, which is sensed from the next node. An effect can be against it."""
    avatar: str = ""
    """How it looks in Flamespace, even from the next node."""
    at: NodeName | None = None
    """The node that it is in. A blazer without one is in the body."""
    body: tuple[NodeName, ...] | None = None
    """The nodes whose aura zones cover a blazer's body. If left out, where it starts."""
    zone: NodeName | None = None
    """For an elemental that is out in the world, the node whose aura zone it is in."""
    focus: Focus = FULL
    """The size of the action pool: 6 for a player and 4 for others, unless given."""
    pyros: Annotated[int, Meta(ge=0, le=10_000)] = FULL
    """Adds to Will. If it is left out, a house rule gives it."""
    will: Count = FULL
    """What damage comes off. At 0 it is out of action."""
    max_will: Positive | None = None
    """Full Will, if that is not Focus + Pyros."""
    pool: Annotated[int, Meta(ge=0, le=200)] = FULL
    """The action dice in hand. Recharging stops at Focus, but you can give more."""
    aside: Count = 0
    """The dice set aside until the round ends."""
    attacks: Attacks = ()
    """Attack traits. There is no untrained attack."""
    defences: Defences = ()
    """Reflexive defences. At most one answers each roll."""
    traits: tuple[Trait, ...] = ()
    """Other traits, with their effects."""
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
    engaged: bool = False
    """It is making or facing a roll that waits for an answer. Play keeps this."""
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
    retries: tuple[Retry, ...] | dict[Name, Count] = ()
    """Tasks that it has failed, with the defence that another try adds; or TASK = N."""
    learned: dict[Name, str] = {}
    """What it has read from ghosts or seen through flames, as it knew them then."""

    @property
    def status(self) -> str:
        if not self.will:
            return "banished" if self.kind == "blazer" else "out"
        if self.at:
            return "active"
        return "in body" if self.kind == "blazer" else "in the world"

    @property
    def failures(self) -> tuple[Retry, ...]:
        """Its retries, however they were written."""
        if isinstance(self.retries, dict):
            return tuple(Retry.in_words(*each) for each in self.retries.items())
        return self.retries

    def full_will(self, rules: Rules) -> int:
        usual = self.focus * rules.will_per_focus + self.pyros * rules.will_per_pyros
        return self.max_will or max(usual, 1)

    def reflexes(self, rules: Rules) -> list[Reflex]:
        untrained = rules.untrained_defence and not holding(self.defences, "Dodge")
        traits = (*self.defences, Defence(name="Dodge")) if untrained else self.defences
        return [trait.reflex(rules) for trait in traits]

    def answers(self, rules: Rules) -> list[Reflex]:
        """The reflexes that it can pay for now, and last of all none."""
        return [*(each for each in self.reflexes(rules) if each.cost <= self.pool), UNDEFENDED]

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
            retries=self.failures,
            attacks=tuple(map(Attack.settled, self.attacks)),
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
        if self.max_will and self.will > self.max_will:
            raise Invalid(f"Will {self.will} is over max_will {self.max_will}. Change both.")
        if self.zone and (self.at or self.kind != "elemental"):
            raise Invalid('Only an elemental out in the world has a zone, and then no "at".')
        if holding(self.defences, NO_DEFENCE):
            raise Invalid(f'"{NO_DEFENCE}" is the answer for not defending. Rename the defence.')

    def leave(self, table: Table) -> None:
        for other in table.all(Entity):
            if other.controller == self.name:
                table.update(other, controller=None, orders="")
            if any(block.foe == self.name for block in other.blocks):
                table.update(other, blocks=tuple(b for b in other.blocks if b.foe != self.name))

    def as_pattern(self, table: Table) -> Self:
        """The same being, before anything happened to it."""
        fresh = {"will": self.full_will(table.rules), "pool": self.focus, "aside": 0}
        unplayed = ("engaged", "controller", "orders", "conditions", "blocks", "tricks", "retries")
        blank = type(self)(name=self.name)
        return structs.replace(
            self, **fresh, learned={}, **{f: getattr(blank, f) for f in unplayed}
        )

    def question_topics(self, table: Table) -> Mapping[str, Iterable[str] | None]:
        reflexes = [reflex.name for reflex in self.reflexes(table.rules)]
        return {"defence": [*reflexes, NO_DEFENCE], "die": list("123456")}

    def effect_sources(self, table: Table) -> Iterable[Source]:
        return [trait.source for trait in self.traits]

    def testable_stocks(self, table: Table) -> Iterable[Gauge]:
        yield Gauge("Will", self.will, self.full_will(table.rules))
        yield Gauge("Pool", self.pool, self.focus)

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
        return space(table).audience([self.name, *(space(table).fellows if self.player else ())])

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
        if field in _FACE_TO_FACE or (field not in _PRIVATE and (self.player or self.revealed)):
            return self.witnesses(table)
        return self.own(table)

    def derived(self, table: Table) -> Mapping[str, object]:
        return {"status": self.status, "max_will": self.full_will(table.rules)}

    def followed(self, table: Table) -> Mapping[str, Iterable[Figure]]:
        return {
            "will": [Gauge("Will", self.will, self.full_will(table.rules))],
            "pool": [],  # It refills every round.
            "at": [Fact("Now at", self.at)] if self.at else [],
            "attacks": [Holding(each.name, "attack") for each in self.attacks],
            "defences": [Holding(each.name, "defence") for each in self.defences],
            "traits": [Holding(each.name, "trait") for each in self.traits],
            "conditions": [Holding(text, "condition") for text in self.conditions],
            **dict.fromkeys(("learned", "blocks", "dormant", "aside"), ()),
        }

    def card(self, table: Table) -> Mapping[str, Shown]:
        rules = table.rules
        return {
            "will": Gauge("Will", self.will, self.full_will(rules)) if self.will else "0",
            "pool": Gauge("Pool", self.pool, self.focus, boxes=self.pool <= self.focus),
            "kind": self.kind,
            "at": self.at,
            "status": None if self.status == "active" else self.status,
            "max_will": None,
            "attacks": "; ".join(trait.described(rules) for trait in self.attacks),
            "defences": "; ".join(map(str, self.reflexes(rules))),
            "traits": traits_grid(self.traits),
            "blocks": "; ".join(f"{block.foe} from {block.exit}" for block in self.blocks),
            "retries": "; ".join(f"{retry} +{retry.defence}" for retry in self.failures),
            "learned": "\n".join(f"{source}: {text}" for source, text in self.learned.items()),
        }
