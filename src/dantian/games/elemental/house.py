"""Rulings where the common rules are silent."""

from fractions import Fraction
from typing import Annotated, Literal, Self

from msgspec import Meta

from dantian import engine
from dantian.engine import House
from dantian.errors import Invalid

Dice = Annotated[int, Meta(ge=0, le=100)]
Metres = Annotated[Fraction, Meta(gt=0, le=10_000)]

_NO_DIE = "The common rules count dice and successes, and never name the die."


class Rules(engine.HouseRules, frozen=True):
    die_sides: Annotated[int, Meta(ge=2, le=100), House("the die is a d{}", _NO_DIE)] = 6
    success_on: Annotated[int, Meta(ge=1, le=100), House("{} or more succeeds", _NO_DIE)] = 4
    unlisted_dice: Annotated[
        Dice,
        House(
            "{} dice where the sheet gives none",
            "Anyone may have to defend or to make a perception roll, and no pool is given.",
        ),
    ] = 4
    ties_hit: Annotated[
        bool,
        House(
            "a tie goes to the attack",
            "Defence counters attack, and the text does not say who wins a tie.",
            "a tie goes to the defence",
        ),
    ] = False
    matter_step: Annotated[
        int,
        Meta(ge=1, le=100),
        House(
            "each further matter success adds {}",
            "The text gives the value with no extra success and with one, and no more.",
        ),
    ] = 4
    shape_fit: Annotated[
        Literal["box", "volume"],
        House(
            "a shape is measured by its {}",
            "Only blocks are measured in the text. With box, the sides of the box around any "
            "other shape must fit the value. With volume, it may hold as much as the largest cube.",
        ),
    ] = "box"
    wall_thickness: Annotated[
        Metres,
        House("walls are {} m thick", "A tunnel or an enclosure needs a thickness for its volume."),
    ] = Fraction(1, 4)
    least_room: Annotated[
        Fraction,
        Meta(ge=0, le=100),
        House(
            "an enclosure is at least {} m across inside",
            "A target that is being surrounded must be given room, and no figure is named.",
        ),
    ] = Fraction(1)
    form_cost: Annotated[
        int,
        Meta(ge=0, le=10),
        House("each change of form costs {}", "Altered matter is less, by no stated amount."),
    ] = 1
    combined_pool: Annotated[
        Literal["smaller", "larger"],
        House("combined elements roll the {} pool", "The text does not say how to combine."),
    ] = "smaller"
    combining_needs_both_sources: Annotated[
        bool,
        House(
            "combining needs both sources",
            "The text does not say whether the element that only lends a property needs a source.",
            "combining needs only the first element's source",
        ),
    ] = True
    impotent_needs_brought: Annotated[
        bool,
        House(
            "an impotent element needs a source that the caster brings",
            "An absent element has a penalty, yet nothing can be created without a source.",
            "an impotent element can use any source",
        ),
    ] = True
    makeshift_volume: Annotated[
        Metres,
        House(
            "a makeshift source gives {} m³",
            "It is described only as small. A source that is no bigger cannot serve for groups.",
        ),
    ] = Fraction(1)
    fluids_enter_solids: Annotated[
        bool,
        House(
            "a fluid can appear inside a solid",
            "The text forbids solid in solid, and leaves a fluid in a solid to the GM.",
            "a solid has no room for a fluid",
        ),
    ] = False
    dismissal_needs_source: Annotated[
        bool,
        House(
            "dismissing needs a source",
            "Sources are described only for creating.",
            "dismissing needs no source",
        ),
    ] = False
    create_dismisses: Annotated[
        bool,
        House(
            "a Create spell also dismisses",
            "The text does not say whether dismissing is a spell of its own.",
            "dismissing is a spell of its own",
        ),
    ] = True
    action_seconds: Annotated[
        int, Meta(ge=5, le=10), House("an action is {} s", "An action lasts 5 to 10 seconds.")
    ] = 10
    drift_seconds: Annotated[
        int,
        Meta(ge=1, le=1800),
        House("still air takes {} s to scatter it", "Without wind, air is said to go slowly."),
    ] = 60
    fading_minutes: Annotated[
        int,
        Meta(ge=1, le=30),
        House(
            "matter outlasts the encounter by {} min",
            "Created matter goes at some time within 30 minutes of the encounter's end.",
        ),
    ] = 30
    recognition_successes: Annotated[
        int,
        Meta(ge=1, le=100),
        House("recognising takes {} or more", "The perception roll has no stated difficulty."),
    ] = 1

    def settle(self, table: "Table") -> Self:
        if self.success_on > self.die_sides:
            raise Invalid(f"A d{self.die_sides} never shows {self.success_on}. Lower success_on.")
        return self


Table = engine.Table[Rules]
