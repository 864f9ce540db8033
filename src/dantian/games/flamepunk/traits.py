"""Attack and defence traits. The chapter leaves the lists to other pages, so sheets define them."""

from typing import Final

from msgspec import Struct

from dantian.engine import Count, Name, Positive
from dantian.games.flamepunk.house import Rules
from dantian.games.flamepunk.reading import USUAL_HITS, HitTarget
from dantian.names import listed
from dantian.numbers import counted

NO_DEFENCE: Final = "none"


def dice(count: int) -> str:
    return counted(count, "die", "dice")


def faces(target: HitTarget) -> str:
    return listed(map(str, sorted(target)), "or")


class Trait(Struct, frozen=True, kw_only=True):
    name: Name

    @classmethod
    def shorthand(cls, name: object) -> dict[str, object]:
        return {"name": name}


class Attack(Trait, frozen=True, kw_only=True):
    hits: HitTarget = USUAL_HITS
    """The Hit Target: the faces that count as hits."""
    add: Count = 0
    """Added to the damage of a hit."""
    multiply: Positive = 1
    """Multiplies the damage of a hit."""
    slowdown: bool = False
    """Each six left after the defence takes a die from the target's pool."""
    damage: bool | None = None
    """Whether it deals damage. If left out, all attacks but Slowdown do."""

    def harms(self, rules: Rules) -> bool:
        if self.damage is None:
            return not self.slowdown or rules.slowdown_damage
        return self.damage

    def described(self, rules: Rules) -> str:
        parts = {
            f"hits on {faces(self.hits)}": True,
            f"+{self.add}": self.add,
            f"x{self.multiply}": self.multiply > 1,
            "slowdown": self.slowdown,
            "no damage": not self.harms(rules),
        }
        return f"{self.name} ({', '.join(part for part, has in parts.items() if has)})"


class Defence(Trait, frozen=True, kw_only=True):
    cost: Count | None = None
    """The dice that it takes from the defender's pool."""
    removes: Count | None = None
    """The dice that it removes from the attack roll."""

    def reflex(self, rules: Rules) -> "Reflex":
        return Reflex(
            self.name,
            rules.defence_cost if self.cost is None else self.cost,
            rules.defence_removes if self.removes is None else self.removes,
            ("defence_cost",) * (self.cost is None) + ("defence_removes",) * (self.removes is None),
        )


class Reflex(Struct, frozen=True):
    """An answer to an attack, with the numbers that its trait leaves out filled in."""

    name: str = NO_DEFENCE
    cost: int = 0
    removes: int = 0
    house: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.name} (costs {self.cost}, removes {self.removes})"


UNDEFENDED: Final = Reflex()
