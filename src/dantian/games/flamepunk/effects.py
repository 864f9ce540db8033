"""What an effect can do in Flamespace."""

from dataclasses import dataclass
from typing import Final

from dantian.engine import Effect, Unit
from dantian.errors import Invalid
from dantian.names import fold

DICE: Final = Unit("dice", ("+N dice", "+Nd6", "+Nd"), one="+N die", least=-100, most=100)
"""More or fewer dice are rolled than were spent."""
HITS: Final = Unit("hits", ("Ns hit", "hits on N+", "hit on N+"), least=1, most=6)
"""The Hit Target is this face and all above it."""
DIFFICULTY: Final = Unit("difficulty", ("+N difficulty",), harms=True)
"""Defence against the bearer's own rolls."""
DAMAGE: Final = Unit("damage", ("+N damage",))
MULTIPLY: Final = Unit("multiply", ("xN damage",), least=1)
DEFENCE: Final = Unit("defence", ("+N defence", "+N defense", "+N resistance"))
"""Defence against rolls that are made at the bearer."""
TAKEN: Final = Unit("taken", ("+N damage taken",), harms=True)
RECHARGE: Final = Unit("recharge", ("+N recharge",), rolls=False, least=-100, most=100)

UNOPPOSED: Final = ("move", "spy", "act")
OPPOSED: Final = ("attack", "read", "control")


@dataclass(frozen=True)
class FlameEffect(Effect):
    example = '"+1 die on move" or "+2 damage against elementals"'
    units = (DICE, HITS, DIFFICULTY, DAMAGE, MULTIPLY, DEFENCE, TAKEN, RECHARGE)
    periods = ("round", "fight")

    def check(self) -> None:
        super().check()
        never, on = f'"{self}" could never count:', set(map(fold, self.on))
        if self.kind in (DAMAGE, MULTIPLY, TAKEN) and on & {*UNOPPOSED, "read", "control"}:
            raise Invalid(f"{never} only an attack deals damage.")
        if self.kind is DEFENCE and on.intersection(UNOPPOSED):
            raise Invalid(f'{never} that roll is made at no one. Write "+1 difficulty" for it.')
        if self.kind in (DEFENCE, TAKEN, RECHARGE) and self.uses and not self.lasts:
            raise Invalid(f'{never} it is invoked on one\'s own turn. Add "for this round".')
