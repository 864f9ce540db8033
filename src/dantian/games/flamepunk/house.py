"""Our rulings where the Flamerunning chapter is silent."""

from typing import Annotated, Literal, Self

from msgspec import field

from dantian import engine
from dantian.engine import Count, House, Positive, Word
from dantian.errors import Invalid

_FLAMES = {"bonfire": 0, "hearth": 1, "torch": 2, "candle": 3, "match": 5}


class Rules(engine.HouseRules, frozen=True, kw_only=True):
    # Reading a roll
    removal: Annotated[
        Literal["lowest-level", "highest-faces", "ask"],
        House("dice go by {}", "The defender picks the dice to remove, or else this does."),
    ] = "lowest-level"
    grades: Annotated[
        tuple[Positive, Positive],
        House(
            "grades step up at {0[0]} and {0[1]}",
            "The levels at which the second and third grades begin.",
        ),
    ] = (6, 12)
    retry_defence: Annotated[
        tuple[Count, Count, Count],
        House(
            "a failure adds {0[0]}, {0[1]} or {0[2]} to a retry, by grade",
            "What a significant, a botched and a catastrophic failure add to a retry's defence.",
        ),
    ] = (1, 2, 3)
    retries_stack: Annotated[
        bool,
        House(
            "repeated failures add up",
            "Nothing says whether a second failure adds to the first or replaces it.",
            "only the latest failure counts",
        ),
    ] = False
    retry_attacks: Annotated[
        bool,
        House(
            "an attack after a miss is a retry",
            "Nothing says whether attacking the same foe with the same trait is a retry.",
            "each attack starts afresh",
        ),
    ] = False

    # Sheets
    will_per_focus: Annotated[
        Count, House("{} Will for each point of Focus", "The chapter gives no formula for Will.")
    ] = 1
    will_per_pyros: Annotated[
        Count, House("{} Will for each point of Pyros", "The chapter gives no formula for Will.")
    ] = 1
    player_pyros: Annotated[
        Count, House("a player's Pyros is {}", "For a player's sheet that leaves Pyros out.")
    ] = 6
    other_pyros: Annotated[
        Count, House("others' Pyros is {}", "For any other sheet that leaves Pyros out.")
    ] = 0

    # Flamespace
    entry_cost: Annotated[
        Count, House("entering costs {} from the pool", "The chapter sets no price on entering.")
    ] = 0
    flames: Annotated[
        dict[Word, Count],
        House(
            "a flame's defence goes by its size",
            "A smaller flame is harder to spy through, but the chapter gives no numbers.",
        ),
    ] = field(default_factory=_FLAMES.copy)
    shared_senses: Annotated[
        bool,
        House(
            "what one player senses, all know",
            "A post shows only what every player knows, which is little if the party splits up.",
            "each player knows only what they sense",
        ),
    ] = False

    # Combat
    untrained_defence: Annotated[
        bool,
        House(
            "anyone may Dodge",
            "The chapter's section on defences repeats its rule for attacks.",
            "a reflexive defence needs a trait",
        ),
    ] = False
    defence_cost: Annotated[
        Count, House("a defence costs {}", "The dice that a defence costs, if its trait is silent.")
    ] = 1
    defence_removes: Annotated[
        Count,
        House("a defence removes {}", "The dice that a defence removes, if its trait is silent."),
    ] = 1
    resistance: Annotated[
        Literal["dice", "damage"],
        House("resistance takes away {}", "Intrinsic resistance is named and not explained."),
    ] = "dice"
    damage_order: Annotated[
        Literal["add-multiply-deduct", "multiply-add-deduct", "add-deduct-multiply"],
        House("{}", "The chapter lists three ways to change damage, and no order for them."),
    ] = "add-multiply-deduct"
    slowdown_damage: Annotated[
        bool,
        House(
            "Slowdown deals damage too",
            "Slowdown stands under non-damaging attacks, which may also deal damage.",
            "Slowdown deals no damage",
        ),
    ] = False

    # Improvised effects
    cinematic_raise: Annotated[
        Count, House("a cinematic effect adds {}", "The chapter asks only for a low increase.")
    ] = 1
    advantage_raise: Annotated[
        Count, House("a grab for advantage adds {}", "The chapter asks only for a high increase.")
    ] = 2
    repeat_raise: Annotated[
        Count, House("each earlier use adds {}", "A repeated trick is harder, by no stated amount.")
    ] = 1
    effect_damage: Annotated[
        bool,
        House(
            "an attack with an effect still deals damage",
            "The chapter can be read as giving the effect on top of the damage, or in its place.",
            "an effect takes the place of damage",
        ),
    ] = True
    brief_blocks: Annotated[
        bool,
        House(
            "a block also ends with the round",
            "Nothing says when a blocked exit opens.",
            "a block lasts until the blocker moves or is out",
        ),
    ] = False

    def settle(self, table: engine.Table[Self]) -> Self:
        if self.grades[0] >= self.grades[1]:
            raise Invalid("The third grade must begin above the second.").within("grades")
        if not self.flames:
            raise Invalid("Give at least one size of flame.").within("flames")
        return self


Table = engine.Table[Rules]
