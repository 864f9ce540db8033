"""Our rulings where the common rules are silent."""

from fractions import Fraction
from typing import Annotated, Literal, Self

from msgspec import Meta

from dantian import engine
from dantian.errors import Invalid
from dantian.games.elemental.terms import Dice, Metres

Small = Annotated[int, Meta(ge=1, le=100)]
Room = Annotated[Fraction, Meta(ge=0, le=100)]


class Rules(engine.HouseRules, frozen=True):
    # Dice
    die_sides: Annotated[int, Meta(ge=2, le=100), "the die is a d{}"] = 6
    """The common rules count dice and successes, and never name the die."""
    success_on: Annotated[Small, "{} or more succeeds"] = 4
    """Nor do they name the faces that succeed."""
    unlisted_dice: Annotated[Dice, "{} dice where the sheet gives none"] = 4
    """Anyone may have to attack, defend or make a perception roll, and no pool is given."""
    ties_hit: Annotated[bool, "a tie goes to the attack", "a tie goes to the defence"] = False
    """Defence counters attack, and the text does not say who wins a tie."""
    recognition_successes: Annotated[Small, "recognising takes {} or more"] = 1
    """The perception roll has no stated difficulty."""

    # Amounts and shapes
    matter_step: Annotated[Small, "each further matter success adds {}"] = 4
    """The text gives the value with no extra success and with one, and no more."""
    shape_fit: Annotated[Literal["box", "volume"], "a shape is measured by its {}"] = "box"
    """Only blocks are measured in the text. With box, the sides of the box around any other shape
    must fit the value. With volume, it may hold as much as the largest cube."""
    wall_thickness: Annotated[Metres, "walls are {} m thick"] = Fraction(1, 4)
    """A tunnel or an enclosure needs a thickness for its volume."""
    least_room: Annotated[Room, "a person needs {} m of room"] = Fraction(1)
    """Whoever is surrounded must be given room, and no figure is named. It grows with the value
    that covers the captives."""
    least_height: Annotated[Room, "it takes a height of {} m to hold a person"] = Fraction(2)
    """The text's one enclosure has no side under 2 m. This grows with the value that covers the
    largest captive; at Size -1 it is half, at -2 a third, and so on."""
    links_by_size: Annotated[bool, "the largest target is first", "any link costs 1"] = True
    """A link costs 1 whatever its Size, so a giant would be cheaper as a link than alone."""
    beside_by_size: Annotated[bool, "one side costs its Size", "one side is free"] = True
    """The text walls off one side of a Size 0 group for nothing, and is silent on larger ones."""

    # Forms
    form_cost: Annotated[int, Meta(ge=0, le=10), "each change of form costs {}"] = 1
    """Altered matter is less, by no stated amount."""
    combined_pool: Annotated[Literal["smaller", "larger"], "combining rolls the {} pool"] = (
        "smaller"
    )
    """The text does not say how to combine."""
    fluids_enter_solids: Annotated[bool, "fluids enter solids", "solids admit no fluid"] = False
    """The text forbids solid in solid, and leaves a fluid in a solid to the GM."""

    # Sources
    source_yield: Annotated[Metres, "each m³ of a source gives {} m³"] = Fraction(1)
    """A source must be big enough for what is made, by no stated measure."""
    makeshift_volume: Annotated[Metres, "a makeshift source gives {} m³"] = Fraction(1)
    """It is described only as small. A source that gives no more cannot serve for groups."""
    combining_needs_both_sources: Annotated[bool, "both need a source", "one source serves"] = True
    """The text does not say whether the element that only lends a property needs a source."""
    impotent_needs_brought: Annotated[
        bool, "an impotent element needs a brought source", "any source serves"
    ] = True
    """An impotent element has a penalty, yet nothing can be created without a source. So it needs
    one that the caster brings."""

    # Dismissing
    dismissal_needs_source: Annotated[
        bool, "dismissing needs a source", "dismissing needs no source"
    ] = False
    """Sources are described only for creating."""
    create_dismisses: Annotated[bool, "Create also dismisses", "Dismiss is its own spell"] = True
    """The text does not say whether dismissing is a spell of its own."""

    # Time
    action_seconds: Annotated[int, Meta(ge=5, le=10), "an action is {} s"] = 10
    """An action lasts 5 to 10 seconds."""
    spells_an_action: Annotated[int, Meta(ge=0, le=100), "a player's spells in an action: {}"] = 1
    """A spell takes an action, so a further one is put to the GM. 0 is off."""
    drift_seconds: Annotated[int, Meta(ge=1, le=1800), "still air takes {} s to scatter it"] = 60
    """Without wind, air is said to go slowly."""
    fading_minutes: Annotated[int, Meta(ge=1, le=30), "matter lingers for {} min"] = 30
    """Created matter goes at some time within 30 minutes of the encounter's end."""

    def settle(self, table: "Table") -> Self:
        if self.success_on > self.die_sides:
            raise Invalid(f"A d{self.die_sides} never shows {self.success_on}. Lower success_on.")
        return self


Table = engine.Table[Rules]
