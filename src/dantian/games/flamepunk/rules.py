"""Our rulings where the Flamerunning chapter is silent."""

from typing import Annotated, Literal, Self

from msgspec import field

from dantian import engine
from dantian.engine import Count, Positive, Word
from dantian.errors import Invalid

_FLAMES = {"bonfire": 0, "hearth": 1, "torch": 2, "candle": 3, "match": 5}

Removal = Literal["lowest-level", "highest-faces", "ask"]
Order = Literal["add-multiply-deduct", "multiply-add-deduct", "add-deduct-multiply"]
Grades = tuple[Positive, Positive]
ByGrade = tuple[Count, Count, Count]
Return = Literal["healed", "round", "fight"]


class Rules(engine.HouseRules, frozen=True, kw_only=True):
    # Reading a roll
    removal: Annotated[Removal, "dice go by {}"] = "lowest-level"
    """The defender picks the dice to remove, or else this does. Lowest-level leaves the lowest
    level, then the fewest sixes, then the worst failure."""
    grades: Annotated[Grades, "grades step up at {0[0]} and {0[1]}"] = (6, 12)
    """The levels at which the second and third grades begin."""
    retry_defence: Annotated[ByGrade, "a retry faces {0[0]}, {0[1]} or {0[2]} more"] = (1, 2, 3)
    """What a significant, a botched and a catastrophic failure add to a retry's defence."""
    retries_stack: Annotated[bool, "failures add up", "only the worst failure counts"] = False
    """Nothing says whether a second failure adds to the first."""
    retry_attacks: Annotated[bool, "a miss hardens the next attack", "attacks start afresh"] = False
    """Nothing says whether attacking the same foe with the same trait is a retry."""

    # Sheets
    will_per_focus: Annotated[Count, "{} Will for each point of Focus"] = 1
    """The chapter gives no formula for Will."""
    will_per_pyros: Annotated[Count, "{} Will for each point of Pyros"] = 1
    """The chapter gives no formula for Will."""
    player_pyros: Annotated[Count, "a player's Pyros is {}"] = 6
    """For a player's sheet that leaves Pyros out."""
    other_pyros: Annotated[Count, "others' Pyros is {}"] = 0
    """For any other sheet that leaves Pyros out."""

    # Flamespace
    entry_cost: Annotated[Count, "entering costs {} from the pool"] = 0
    """The chapter sets no price on entering."""
    flames: Annotated[dict[Word, Count], "a flame's defence goes by its size"] = field(
        default_factory=_FLAMES.copy
    )
    """A smaller flame is harder to spy through, but the chapter gives no numbers."""
    shared_senses: Annotated[bool, "players share their senses", "players sense alone"] = False
    """A post shows only what every player knows, which is little if the party splits up."""

    # Defences
    untrained_defence: Annotated[bool, "anyone may Dodge", "a reflex needs a trait"] = False
    """The chapter's section on defences repeats its rule for attacks."""
    defence_cost: Annotated[Count, "a defence costs {}"] = 1
    """The dice that a defence costs, if its trait is silent."""
    defence_removes: Annotated[Count, "a defence removes {}"] = 1
    """The dice that a defence removes, if its trait is silent."""
    any_reflex: Annotated[bool, "a reflex answers any action", "reflexes answer attacks"] = True
    """Nothing says whether a defence trait also serves against being read or controlled."""
    resistance: Annotated[Literal["dice", "damage"], "resistance takes away {}"] = "dice"
    """Intrinsic resistance is named and not explained."""

    # Damage
    damage_order: Annotated[Order, "{}"] = "add-multiply-deduct"
    """The chapter lists three ways to change damage, and no order for them."""
    slowdown_damage: Annotated[bool, "Slowdown wounds too", "Slowdown deals no damage"] = False
    """Slowdown stands under non-damaging attacks, which may also deal damage."""
    banishment_ends: Annotated[Return, "banishment ends: {}"] = "healed"
    """Nothing says when the banished may come back: once healed, or at the next round or fight."""
    returning_will: Annotated[Positive, "the banished come round with {} Will"] = 1
    """The Will that they have when a banishment ends by itself."""

    # Improvised effects
    cinematic_raise: Annotated[Count, "a cinematic effect adds {}"] = 1
    """The chapter asks only for a low increase."""
    advantage_raise: Annotated[Count, "a grab for advantage adds {}"] = 2
    """The chapter asks only for a high increase."""
    repeat_raise: Annotated[Count, "each earlier use adds {}"] = 1
    """A repeated trick is harder, by no stated amount."""
    effect_damage: Annotated[bool, "an effect adds to damage", "an effect replaces damage"] = True
    """The chapter can be read as giving the effect on top of the damage, or in its place."""
    brief_blocks: Annotated[bool, "a block ends with the round", "a block outlasts rounds"] = False
    """Nothing says when a blocked exit opens. It always does when the blocker moves or is out."""
    blocks_hold: Annotated[bool, "a block allows no roll", "a block can be forced"] = True
    """Nothing says whether the blocked may try to force their way past."""
    block_defence: Annotated[Count, "forcing a block adds {}"] = 3
    """What a block adds to the pathway's defence, where blocks can be forced."""

    def settle(self, table: engine.Table[Self]) -> Self:
        if self.grades[0] >= self.grades[1]:
            raise Invalid("The third grade must begin above the second.").within("grades")
        if not self.flames:
            raise Invalid("Give at least one size of flame.").within("flames")
        return self


Table = engine.Table[Rules]
