"""Rulings where the text is silent, among them stand-ins for its two lost tables."""

from fractions import Fraction
from typing import Annotated, Literal, Self

from msgspec import Meta, Struct, field, structs

from dantian import engine
from dantian.engine import Count, Positive, Shorthand, Word
from dantian.errors import Invalid
from dantian.games.qi.terms import DEGREES, Degree, Period, Scope, Severity, read_size, refuse_slips
from dantian.numbers import Rounding

SizeOrNone = Annotated[int, Shorthand(lambda raw: 0 if str(raw) == "0" else read_size(raw))]
Wait = Literal["try", Period]

_DIFFICULTIES = {
    "trivial": 2, "easy": 4, "moderate": 6, "hard": 8, "formidable": 10, "heroic": 12,
    "heavenly": 16,
}  # fmt: skip


class Margins(Struct, frozen=True, kw_only=True):
    """The least margin that earns each degree. Anything lower is a critical failure."""

    conditional_failure: int = -4
    setback: int = -2
    total_success: int = 0
    critical_success: int = 4

    def floors(self) -> dict[Degree, int]:
        return dict(zip(DEGREES[1:], structs.astuple(self), strict=True))


class ScarTable(Struct, frozen=True, kw_only=True):
    """A scar's severity, by the stage that was sought."""

    copper: Severity = "minor"
    iron: Severity = "minor"
    silver: Severity = "major"
    gold: Severity = "major"
    jade: Severity = "overwhelming"


class Rules(engine.HouseRules, frozen=True, kw_only=True):
    difficulties: Annotated[dict[Word, Count], "named DRs"] = field(
        default_factory=_DIFFICULTIES.copy
    )
    """The text's table of difficulties is lost. Any names will do."""
    scars: Annotated[ScarTable, "severity by stage"] = ScarTable()
    """The text's table of scars is lost."""
    margins: Annotated[Margins, "degrees by margin"] = Margins()
    """The text names five degrees, but not what earns each."""
    largest: Annotated[Literal["size", "value"], "largest by {}"] = "size"
    """The text does not say whether -4 is larger than +2."""
    ties: Annotated[Literal["cancel", "bonus", "penalty"], "ties: {}"] = "cancel"
    """One source can give an equal bonus and penalty."""
    scars_stack: Annotated[bool, "scars add up", "only the worst scar counts"] = True
    """The text does not say whether two scars are similar sources."""
    arts_stack: Annotated[bool, "arts of one kind add up", "arts of one kind are one source"] = (
        False
    )
    """The text does not say which arts are similar sources."""
    retry_spent: Annotated[
        bool, "a retry uses up its bonus", "a retry bonus lasts until the task is done"
    ] = True
    """The text does not say how long the bonus for a conditional failure lasts."""
    retry_after: Annotated[Wait, "a retry gains its bonus from the next {}"] = "round"
    """The text does not say how much later a later try must be. With `try` there is no wait."""
    capacity: Annotated[Count, "base capacity {}"] = 3
    """The text does not say how much qi a core holds."""
    capacity_per_stage: Annotated[Count, "{} capacity a stage"] = 2
    """The text says only that capacity grows with each stage."""
    cycling: Annotated[Count, "cycling restores {} + rating"] = 1
    """The text does not say how much cycling restores."""
    cycles_a_round: Annotated[Positive, "in a fight, cycling is limited to {} a round"] = 1
    """The text gives cycling no time, so qi would never run short."""
    moves_a_round: Annotated[Count, "a player's moves in a round: {}"] = 1
    """The text has no turn order. Once rounds count, a further move is put to the GM. 0 is off."""
    untrained_cycling: Annotated[
        bool, "anyone can cycle at rating 0", "cycling takes a technique"
    ] = True
    """A sheet may name no cycling technique."""
    untrained_refining: Annotated[
        bool, "anyone can refine without a technique", "refining takes a technique"
    ] = True
    """A sheet may name no refining technique."""
    insight_cost: Annotated[Count, "a rating costs {} x its new value"] = 1
    """The text puts no price on a rating."""
    duration: Annotated[Fraction, Meta(ge=0), "lasts {} x power"] = Fraction(1, 2)
    """The text has no formula; both its examples turn 5 into 3."""
    rounding: Annotated[Rounding, "rounded {}"] = "up"
    """A share of an art's power may not be a whole number of rounds."""
    late_upkeep: Annotated[
        bool,
        "an art can be maintained in the round after it runs out",
        "an art must be maintained before it runs out",
    ] = True
    """The text does not say when upkeep is paid."""
    hit: Annotated[Literal["setback", "total success"], "a {} is a hit"] = "setback"
    """The text does not say which degrees get past a defence."""
    glancing: Annotated[Fraction, Meta(ge=0, le=1), "a glancing hit counts for {} of one"] = (
        Fraction(1, 2)
    )
    """A setback is a lesser result, by no stated amount. Below 1 it never beats anyone."""
    hits_last: Annotated[Period, "hits are kept for the {}"] = "scene"
    """The text has no wounds. Hits are only tallied, unless a sheet has a toughness."""
    any_defence: Annotated[
        bool, "the GM can name any rating as a defence", "only guard, evasion and arts defend"
    ] = True
    """The text describes guard and evasion as defences, but does not rule out others."""
    movement_aids: Annotated[tuple[Scope, ...], "a movement art adds its power"] = ("evasion",)
    """The text gives a movement art no numbers. This is for one that lists no `aids`."""
    controller_lays: Annotated[SizeOrNone, "a controller art lays {}"] = -2
    """The text gives a controller art no numbers. This is for one that `lays` nothing; 0 is off."""
    modified_power: Annotated[
        bool, "modifiers on an art change its power", "power takes no modifiers"
    ] = True
    """Scars penalise arts, but an art that only gives a bonus makes no total of its own."""
    art_aids_itself: Annotated[
        bool,
        "an art used as the rating adds its power too",
        "an art used as the rating does not add its power too",
    ] = False
    """An art can be the rating of a total, and can also add to that total while it runs."""
    arts_follow: Annotated[bool, "arts follow their qi", "arts keep their old qi"] = True
    """The text does not say what becomes of an art when its qi is refined away."""
    grade_steps: Annotated[Count, "quality moves {} step"] = 1
    """Crafting can exceed its aim or fall short, but the text does not say by how much."""
    spoiled_by: Annotated[Literal["critical failure", "any failure"], "{} spoils materials"] = (
        "critical failure"
    )
    """The text does not say what failed crafting costs."""
    regrowth: Annotated[Wait, "a material can be gathered once a {}"] = "round"
    """The text does not say how fast an Aura's materials grow back. With `try`, at once."""
    tribulation_tests: Annotated[Positive, "{} tests"] = 3
    """The text says only that a tribulation is a series of tests."""
    repeat_tests: Annotated[
        bool, "one rating can serve several tests", "each test takes another rating"
    ] = True
    """The text does not say what a tribulation tests."""
    tribulation_dr: Annotated[int, "base DR {}"] = 1
    """The text gives a tribulation no DR."""
    tribulation_dr_per_stage: Annotated[Count, "{} DR a stage"] = 2
    """The text says only that each tribulation is harder."""
    deciding_test: Annotated[Literal["worst", "middle", "best"], "the {} test decides"] = "worst"
    """The text does not say how several tests make one outcome."""
    spirits_act: Annotated[bool, "a spirit can act but not advance", "a spirit leaves play"] = True
    """The text does not say what a core that becomes a spirit can do."""

    def settle(self, table: "Table") -> Self:
        floors = list(self.margins.floors().values())
        if floors != sorted(set(floors)):
            raise Invalid("Each degree needs a higher margin than the one below it.")
        if number := next((name for name in self.difficulties if name.isdecimal()), None):
            raise Invalid(f'A difficulty needs a word for its name, not "{number}".')
        refuse_slips(self.movement_aids)
        return self


Table = engine.Table[Rules]
