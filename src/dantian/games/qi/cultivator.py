"""A cultivator's sheet."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, ClassVar, Literal, Self

from msgspec import structs

from dantian.engine import (
    EVERYONE,
    FULL,
    Audience,
    Character,
    Count,
    From,
    Gauge,
    Grid,
    Name,
    Positive,
    Shorthand,
    Shown,
)
from dantian.errors import Invalid
from dantian.games.qi.house import Table
from dantian.games.qi.lore import Aura, Item, ItemName, refuse_hidden
from dantian.games.qi.parts import (
    Art,
    Bloodline,
    Effect,
    Path,
    Running,
    Scar,
    Technique,
    bearing,
    named,
)
from dantian.games.qi.words import (
    BLOODLINE,
    SCOPES,
    SKILLS,
    STAGES,
    Rating,
    Skill,
    Stage,
    covers,
    numeral,
    refuse_slips,
)
from dantian.names import fold, listed, same
from dantian.numbers import counted

Fate = Literal["dissipated", "spirit", "treasure"]
ArtName = Annotated[str, From("arts", "bloodline")]
RatingName = Annotated[str, From("ratings")]


def _one_of_each(raw: object) -> object:
    names = list(map(str, raw)) if isinstance(raw, list) else str(raw).split(",")
    return {name: names.count(name) for name in names}


class Cultivator(Character, frozen=True, kw_only=True):
    section: ClassVar[str] = "cultivators"
    stage: Stage = "foundation"
    path: Path | None = None
    """Without a path, the core is still pure qi."""
    qi: Count = FULL
    """The qi in the core now."""
    insight: Count = 0
    """Spent to raise ratings and to learn arts."""
    skills: dict[Skill, Rating] = {}
    """Each is rated 0 to 5. One that is left out is 0."""
    arts: tuple[Art, ...] = ()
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
    effects: tuple[Effect, ...] = ()
    """Passing bonuses and penalties."""
    scars: tuple[Scar, ...] = ()
    """Lasting harm from tribulations."""
    conditions: tuple[Name, ...] = ()
    """What the GM still asks before the next tribulation."""
    retries: tuple[Name, ...] = ()
    """Tasks whose next try gains +2, after a conditional failure."""
    barred: tuple[Name, ...] = ()
    """Tasks that they may not try again."""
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

    def bloodline_art(self, table: Table) -> Art | None:
        if (bloodline := self.bloodline) is None:
            return None
        for item in self.gear(table):
            bloodline = bloodline.altered(item.bloodline) if item.bloodline else bloodline
        return bloodline.as_art(self.rank)

    def all_arts(self, table: Table) -> dict[str, Art]:
        return {art.name: art for art in (*self.arts, self.bloodline_art(table)) if art}

    def art(self, table: Table, text: str) -> Art:
        return named(self.all_arts(table).values(), text, "art")

    def ratings(self, table: Table) -> dict[str, int]:
        """Everything that a total can be made with."""
        skills: dict[str, int] = {skill: self.skills.get(skill, 0) for skill in SKILLS}
        learnt: list[Art | Technique] = [*self.all_arts(table).values(), *self.all_techniques]
        return skills | {each.name: each.rating for each in learnt}

    def aliases(self, rating: str) -> list[str]:
        """The names by which a modifier or a scar can single out a rating."""
        if self.bloodline and self.bloodline.name == rating:
            return [rating, BLOODLINE]
        return [rating, *(each.kind for each in self.all_techniques if each.name == rating)]

    def blocked(self, rating: str) -> Scar | None:
        """The scar that forbids the use of a rating, if any."""
        return next((s for s in self.scars if covers(s.blocks, self.aliases(rating))), None)

    def lacks(self, types: Iterable[str]) -> list[str]:
        return [each for each in types if each not in self.core]

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE if field == "fate" else self.privy

    def settle(self, table: Table) -> Self:
        capacity = self.capacity(table)
        if self.qi > capacity:
            raise Invalid(f"A core holds {capacity} qi at {self.stage}. Lower qi from {self.qi}.")
        if len(set(self.core)) < len(self.core):
            raise Invalid("The path lists a qi type twice.")
        if self.cycling and self.cycling.kind != "cycling":
            raise Invalid("A refining technique belongs under techniques, not cycling.")
        self._check_abilities()
        if self.privy:
            refuse_hidden(table, self.items)
        # An art that the GM takes off the sheet stops running.
        arts = self.all_arts(table)
        running = tuple(
            structs.replace(run, name=name)
            for run in self.running
            if (name := same(run.name, arts))
        )
        return structs.replace(self, qi=capacity if self.qi == FULL else self.qi, running=running)

    def refit(self, table: Table) -> Self:
        return structs.replace(self, qi=min(self.qi, self.capacity(table)))

    def _check_abilities(self) -> None:
        arts = [art for art in (*self.arts, self.bloodline) if art]
        names = [each.name for each in arts] + [each.name for each in self.all_techniques]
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

    def derived(self, table: Table) -> Mapping[str, object]:
        return {
            "capacity": self.capacity(table),
            "core": self.core,
            "bloodline": self.bloodline_art(table),
            "ratings": self.ratings(table),
        }

    def card(self, table: Table) -> Mapping[str, Shown]:
        bloodline = self.bloodline_art(table)
        rows = tuple(self._art_row(art) for art in self.all_arts(table).values())
        return {
            "qi": Gauge("Qi", self.qi, self.capacity(table)),
            "stage": f"{self.stage} ({self.rank})",
            "path": str(self.path or "none yet (pure)"),
            "bloodline": f"{bloodline}, {bloodline.kind}" if bloodline else None,
            "cycling": str(self.cycling or ""),
            "techniques": "; ".join(f"{each}, {each.kind}" for each in self.techniques),
            "items": ", ".join(n if k == 1 else f"{n} x{k}" for n, k in self.items.items()),
            "running": "; ".join(f"{name}: {text}" for name, text in self.running_now(table)),
            "effects": "; ".join(f"{effect.name}: {effect}" for effect in self.effects),
            "scars": "; ".join(f"{scar.name}: {scar}" for scar in self.scars),
            "arts": Grid(("Art", "Rating", "Kind", "Cost", "Qi", "Traits"), rows) if rows else None,
            **dict.fromkeys(("capacity", "core", "ratings")),
        }

    def _art_row(self, art: Art) -> tuple[str, ...]:
        cost = f"{art.cost}, upkeep {art.upkeep}" if art.endures and art.upkeep else str(art.cost)
        qi = ", ".join(art.qi) + (" (dormant)" if self.lacks(art.qi) else "")
        laid = f"{art.lays.name}: {art.lays}" if art.lays else ""
        traits = "; ".join(filter(None, [art.traits, laid]))
        return art.name, numeral(art.rating), art.kind, cost, qi, traits

    def running_now(self, table: Table) -> Iterator[tuple[str, str]]:
        """Each running art's name, with what it does and for how long."""
        for run in self.running:
            aided = self.art(table, run.name).aided
            parts = (
                bearing(run.power, aided) if aided else f"power {run.power}",
                f"on {listed(run.targets)}" if run.targets else "",
                counted(run.rounds, "round"),
                "kept up" if run.keep else "",
            )
            told = ", ".join(filter(None, parts))
            yield run.name, told if run.rounds else "run out; can be maintained this round"
