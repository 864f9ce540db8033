"""A cultivator's sheet."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Annotated, Any, ClassVar, Literal, Self

from msgspec import structs

from dantian.engine import (
    EVERYONE,
    FULL,
    GM,
    Among,
    Amount,
    Audience,
    Character,
    Count,
    Fact,
    Figure,
    From,
    Gauge,
    Holding,
    Name,
    Positive,
    Ref,
    Shorthand,
    Shown,
    Source,
    entry_named,
    holding,
    with_entry,
)
from dantian.engine.sheets import Scene
from dantian.errors import Invalid
from dantian.games.qi.rules import Rules, Table
from dantian.games.qi.sheets.abilities import (
    Art,
    Bloodline,
    Path,
    Running,
    Scar,
    Technique,
    Trait,
    Tribulation,
)
from dantian.games.qi.sheets.aura import Aura
from dantian.games.qi.sheets.card import grid, line, read_line
from dantian.games.qi.sheets.item import Item, ItemName, refuse_hidden
from dantian.games.qi.sheets.renaming import following, renames
from dantian.games.qi.sheets.wording import CULTIVATOR
from dantian.games.qi.terms import (
    ATTACK,
    BLOODLINE,
    COMBAT,
    DEFENCE,
    DEFENCES,
    HITS,
    SCOPES,
    SKILLS,
    STAGES,
    TRIBULATION,
    Hit,
    Rating,
    Skill,
    Stage,
    covers,
    numeral,
    refuse_slips,
)
from dantian.names import fold, same

Fate = Literal["dissipated", "spirit", "treasure"]
_OF_THE_MOMENT = (
    "qi", "running", "ongoing", "tribulation", "failed", "retries", "barred", "gathered",
    "fighting", "open_attacks", "hits", "beaten", "fate",
)  # fmt: skip

Task = Annotated[Name, Ref("items", loose=True)]
"""What was attempted. For crafting and harvesting it is the item."""


def _of_first(names: Callable[["Cultivator", Table], Iterable[str]]) -> Among:
    def values(table: Table, given: Mapping[str, Any]) -> Iterable[str]:
        who = given.get("cultivator")
        who = who[0] if isinstance(who, tuple) else who
        return names(who, table) if who else ()

    return Among(values)


ArtName = Annotated[str, From("arts", "bloodline")]
RatingName = Annotated[str, _of_first(lambda who, table: who.best_first(table))]


def _one_of_each(raw: object) -> object:
    names = list(map(str, raw)) if isinstance(raw, list) else str(raw).split(",")
    return {name: names.count(name) for name in names}


class Cultivator(Character, frozen=True, kw_only=True):
    """Anyone with a core, from a hero to a bandit."""

    section: ClassVar[str] = "cultivators"
    bookkeeping: ClassVar = ("running", "failed", "retries", "barred")
    wording: ClassVar = CULTIVATOR
    stage: Stage = "foundation"
    """Foundation (0), copper, iron, silver, gold or jade (5)."""
    path: Path | None = None
    """Without a path, the core is still pure qi."""
    qi: Count = FULL
    """The qi in the core now."""
    insight: Count = 0
    """Spent to raise ratings and to learn arts."""
    skills: dict[Skill, Rating] = {}
    """Each is rated 0 to 5. One that is left out is 0."""
    other_skills: Rating = 0
    """For a quick foe: the rating of every skill that is left out."""
    arts: tuple[Art, ...] = ()
    """Martial and mystic arts."""
    bloodline: Bloodline | None = None
    """An inherited art that costs no qi. Its rating is the stage."""
    cycling: Technique | None = None
    """The usual technique for restoring qi."""
    techniques: tuple[Technique, ...] = ()
    """Refining techniques, and cycling ones beside the usual."""
    items: Annotated[dict[ItemName, Positive], Shorthand(_one_of_each)] = {}
    """What they carry, and how many of each."""
    running: tuple[Running, ...] = ()
    """The arts that are active now."""
    effects: tuple[Trait, ...] = ()
    """Passing modifiers to begin with. They move to `ongoing` when the sheet is saved."""
    scars: tuple[Scar, ...] = ()
    """Lasting harm from tribulations."""
    conditions: tuple[Name, ...] = ()
    """What the GM still asks before the next tribulation."""
    tribulation: Tribulation | None = None
    """The tribulation that they are part of the way through."""
    failed: tuple[Task, ...] = ()
    """Tasks that were a conditional failure too lately for a retry to gain anything."""
    retries: tuple[Task, ...] = ()
    """Tasks whose next try gains +2, after a conditional failure."""
    barred: tuple[Task, ...] = ()
    """Tasks that they may not try again."""
    gathered: tuple[Task, ...] = ()
    """Materials that they have gathered, until these grow back."""
    open_attacks: Count = 0
    """Attacks by them or on them that wait for a defence."""
    fighting: bool = False
    """They have attacked or been attacked in this scene."""
    hits: tuple[Hit, ...] = ()
    """Each attack that has got through: glancing, solid or critical."""
    toughness: Positive | None = None
    """The number of hits that beats them. Without it, hits are only tallied."""
    beaten: bool = False
    """They are out of the fight, and can neither attack nor use arts."""
    fate: Fate | None = None
    """What became of the core at death."""

    @property
    def rank(self) -> int:
        """The stage as a number."""
        return STAGES.index(self.stage)

    @property
    def core(self) -> tuple[str, ...]:
        return self.path.qi if self.path else ("pure",)

    @property
    def all_techniques(self) -> tuple[Technique, ...]:
        return (self.cycling, *self.techniques) if self.cycling else self.techniques

    def capacity(self, table: Table) -> int:
        return table.rules.capacity + table.rules.capacity_per_stage * self.rank

    def gear(self, table: Table) -> list[Item]:
        """The items that work by being carried."""
        return [item for name in self.items if (item := table.get(Item, name)).lasting]

    def gear_effects(self, table: Table) -> list[Source]:
        return [Source(item.name, item.all_effects) for item in self.gear(table)]

    def bloodline_art(self, table: Table) -> Art | None:
        if (bloodline := self.bloodline) is None:
            return None
        for item in self.gear(table):
            bloodline = bloodline.altered(item.bloodline) if item.bloodline else bloodline
        return bloodline.as_art(self.rank)

    def all_arts(self, table: Table) -> dict[str, Art]:
        return {art.name: art for art in (*self.arts, self.bloodline_art(table)) if art}

    def art(self, table: Table, text: str) -> Art:
        return entry_named(self.all_arts(table).values(), text, "art")

    def live(self, art: str) -> Running | None:
        """The art's run, unless it has run out."""
        return holding((run for run in self.running if run.rounds), art)

    def ratings(self, table: Table) -> dict[str, int]:
        """Everything that a total can be made with."""
        skills: dict[str, int] = {s: self.skills.get(s, self.other_skills) for s in SKILLS}
        learnt: list[Art | Technique] = [*self.all_arts(table).values(), *self.all_techniques]
        return skills | {each.name: each.rating for each in learnt}

    def best_first(self, table: Table) -> list[str]:
        ratings = self.ratings(table)
        return sorted(ratings, key=lambda name: -ratings[name])

    def aliases(self, rating: str) -> list[str]:
        """The names by which a modifier or a scar can single out a rating."""
        if self.bloodline and self.bloodline.name == rating:
            return [rating, BLOODLINE]
        return [rating, *(each.kind for each in self.all_techniques if each.name == rating)]

    def scopes(self, rating: str, purpose: str) -> tuple[str, ...]:
        """Every word by which an effect can bear on a total."""
        return (*self.aliases(rating), purpose, *([COMBAT] if purpose in (ATTACK, DEFENCE) else []))

    def blocked(self, rating: str) -> Scar | None:
        """The scar that forbids the use of a rating, if any."""
        return next((s for s in self.scars if covers(s.blocks, self.aliases(rating))), None)

    def lacks(self, types: Iterable[str]) -> list[str]:
        return [each for each in types if each not in self.core]

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE if field in ("fate", "hits", "beaten") else self.privy

    def effect_sources(self, table: Table) -> Iterable[Source]:
        return self.gear_effects(table)

    def testable_stocks(self, table: Table) -> Iterable[Gauge]:
        hits = Gauge("Hits", self.harm(table.rules), self.toughness or 0, boxes=True)
        return Gauge("Qi", self.qi, self.capacity(table)), hits

    def question_topics(self, table: Table) -> Mapping[str, Iterable[str]]:
        arts = [art.name for art in self.all_arts(table).values() if art.endures]
        aids = [*arts, *self.items, *(each.name for each in self.ongoing)]
        defences = [*DEFENCES, *(f"{skill} with {aid}" for skill in DEFENCES for aid in aids)]
        return {DEFENCE: defences} | dict.fromkeys(("contest", TRIBULATION), self.ratings(table))

    def revised(self, table: Table, old: Self) -> Self:
        """What the GM's edit left alone follows what it changed."""
        new = self.refit(table) if self.qi == old.qi else self
        if self.stage != old.stage and self.tribulation == old.tribulation:
            new = structs.replace(new, tribulation=None)
        if (self.hits, self.toughness) != (old.hits, old.toughness) and self.beaten == old.beaten:
            new = structs.replace(new, beaten=new.overcome(table.rules))
        for was, now in renames(old.abilities, self.abilities):
            new = new._following(table, was, now)
            self._spread_name(table, was, now)
        return new

    @property
    def abilities(self) -> list[Art | Bloodline | Technique]:
        return [each for each in (*self.arts, self.bloodline, *self.all_techniques) if each]

    def harm(self, rules: Rules) -> int:
        """What the hits come to in whole ones. A lesser hit wears down, and is never the last."""
        harm = Fraction(0)
        for hit in self.hits:
            if hit != "glancing" or rules.glancing == 1:
                harm += 1
            elif not self.toughness or harm + rules.glancing < self.toughness:
                harm += rules.glancing
        return int(harm)

    def overcome(self, rules: Rules) -> bool:
        """Whether the hits have reached the toughness."""
        return self.toughness is not None and self.harm(rules) >= self.toughness

    def _following(self, table: Table, was: str, now: str) -> Self:
        """The sheet with all that named an art or a technique naming it anew."""

        def name(text: str) -> str:
            return now if fold(text) == fold(was) else text

        def answer(text: str) -> str:
            return " with ".join(map(name, text.split(" with ", 1)))

        return structs.replace(
            following(table, self, was, now),
            running=tuple(structs.replace(run, name=name(run.name)) for run in self.running),
            standing={topic: answer(name(text)) for topic, text in self.standing.items()},
        )

    def _spread_name(self, table: Table, was: str, now: str) -> None:
        """Items, the scene and other sheets follow too, unless they may mean another's art."""
        others = [who for who in table.all(Cultivator) if who.name != self.name]
        if rival := next((who for who in others if holding(who.abilities, was)), None):
            told = f"{rival.name} also has {was}, so items and other sheets still name that."
            table.book(told, to=GM)
            return
        for record in (*others, *table.all(Item), table.the(Scene)):
            table.save(following(table, record, was, now))

    def settle(self, table: Table) -> Self:
        capacity = self.capacity(table)
        if self.qi > capacity:
            raise Invalid(f"A core holds {capacity} qi at {self.stage}. Lower qi from {self.qi}.")
        if len(set(self.core)) < len(self.core):
            raise Invalid("The path lists a qi type twice.")
        if self.cycling and self.cycling.kind != "cycling":
            raise Invalid("A refining technique belongs under techniques, not cycling.")
        self.check_abilities()
        if self.privy:
            refuse_hidden(table, self.items)
        # An art that the GM takes off the sheet stops running.
        arts = self.all_arts(table)
        running = tuple(
            structs.replace(run, name=name)
            for run in self.running
            if (name := same(run.name, arts))
        )
        return structs.replace(
            self,
            qi=capacity if self.qi == FULL else self.qi,
            running=running,
            effects=(),
            ongoing=with_entry(self.ongoing, *(trait.laid() for trait in self.effects)),
        )

    def as_pattern(self, table: Table) -> Self:
        """A copy comes fresh to the scene."""
        fresh = Cultivator(name=self.name)
        return structs.replace(self, **{field: getattr(fresh, field) for field in _OF_THE_MOMENT})

    def refit(self, table: Table) -> Self:
        return structs.replace(self, qi=min(self.qi, self.capacity(table)))

    def check_abilities(self) -> None:
        arts = [art for art in (*self.arts, self.bloodline) if art]
        names = [each.name for each in self.abilities]
        taken = set(SCOPES)
        for name in names:
            if fold(name) in taken:
                raise Invalid(f'"{name}" already means something else. Give it its own name.')
            taken.add(fold(name))
        scopes = [scope for scar in self.scars for scope in (*scar.on, *scar.blocks)]
        scopes += [scope for art in arts for scope in art.aids]
        scopes += [scope for art in arts if art.lays for scope in art.lays.on]
        refuse_slips(scopes, names)
        if art := next((art for art in self.arts if art.martial and art.lays), None):
            raise Invalid(f"{art.name} is a martial art, which lays nothing on others.")

    def give_up_auras(self, table: Table) -> list[Aura]:
        held = [aura for aura in table.all(Aura) if aura.holder == self.name]
        return [table.update(aura, holder=None) for aura in held]

    def leave(self, table: Table) -> None:
        self.give_up_auras(table)
        for other in table.all(Cultivator):
            if any(self.name in run.targets for run in other.running):
                running = tuple(
                    structs.replace(run, targets=tuple(t for t in run.targets if t != self.name))
                    for run in other.running
                )
                table.update(other, running=running)

    @property
    def in_a_fight(self) -> bool:
        return self.fighting or self.open_attacks > 0

    def derived(self, table: Table) -> Mapping[str, object]:
        return {
            "capacity": self.capacity(table),
            "core": self.core,
            "fighting": self.in_a_fight,
            "bloodline": self.bloodline_art(table),
            "ratings": self.ratings(table),
        }

    def followed(self, table: Table) -> Mapping[str, Iterable[Figure]]:
        def rated(kind: str, entries: Iterable[Art | Technique]) -> Iterator[Figure]:
            for each in entries:
                yield Holding(each.name, kind)
                yield Amount("Rating", each.rating, of=each.name, text=numeral(each.rating))

        return {
            "stage": [Fact("Stage", self.stage.title())],
            "skills": [Amount(skill.title(), rating) for skill, rating in self.skills.items()],
            "arts": rated("art", self.arts),
            "bloodline": [Holding(self.bloodline.name, "bloodline")] if self.bloodline else [],
            "cycling": rated("technique", filter(None, [self.cycling])),
            "techniques": rated("technique", self.techniques),
            "items": [Holding(name, count=count) for name, count in self.items.items()],
            "scars": [Holding(scar.name, f"{scar.severity} scar") for scar in self.scars],
            "conditions": [Holding(text, "before the tribulation") for text in self.conditions],
            "hits": [Amount("Hits taken", len(self.hits))],
        }

    def card(self, table: Table) -> Mapping[str, Shown]:
        rating = numeral(art.rating) if (art := self.bloodline_art(table)) else ""
        return {
            "qi": Gauge("Qi", self.qi, self.capacity(table)),
            "stage": self.stage,
            "insight": str(self.insight) if self.insight or self.player else None,
            "path": str(self.path or ""),
            "items": ", ".join(n if k == 1 else f"{n} x{k}" for n, k in self.items.items()),
            "tribulation": str(self.tribulation or ""),
            "arts": grid("Art", self.arts),
            "bloodline": line(self.bloodline, rating=rating),
            "cycling": line(self.cycling),
            "techniques": grid("Technique", self.techniques),
            "scars": grid("Scar", self.scars),
            **dict.fromkeys(
                ("capacity", "core", "ratings", "fighting", "open_attacks", "gathered")
            ),
        }

    @classmethod
    def read_card(cls, label: str, text: str, within: str = "") -> Mapping[str, Any] | None:
        if within == "arts" and same(label, ["lays"]):
            return {"lays": text}  # Its own colon would be taken for the end of the value.
        field = same(label, ("bloodline", "cycling"))
        if within or not field or not (keys := read_line(text)):
            return None
        if field == "bloodline":
            keys.pop("rating", None)  # It follows from the stage.
        return {field: keys}

    @property
    def hits_taken(self) -> str:
        """As in "2 critical, 1 glancing"."""
        return ", ".join(f"{n} {hit}" for hit in HITS.values() if (n := self.hits.count(hit)))
