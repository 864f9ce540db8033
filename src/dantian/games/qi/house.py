"""Rulings where the text is silent, among them stand-ins for its two lost tables."""

from fractions import Fraction
from typing import Annotated, Literal, Self

from msgspec import Meta, Struct, field, structs

from dantian import engine
from dantian.engine import Count, House, Positive, Word
from dantian.errors import Invalid
from dantian.games.qi.words import DEGREES, Degree, Severity
from dantian.numbers import Rounding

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
    difficulties: Annotated[
        dict[Word, Count],
        House("named DRs", "The text's table of difficulties is lost. Any names will do."),
    ] = field(default_factory=_DIFFICULTIES.copy)
    scars: Annotated[
        ScarTable,
        House("severity by stage", "The text's table of scars is lost."),
    ] = ScarTable()
    margins: Annotated[
        Margins,
        House("degrees by margin", "The text names five degrees, but not what earns each."),
    ] = Margins()
    largest: Annotated[
        Literal["size", "value"],
        House("largest by {}", "The text does not say whether -4 is larger than +2."),
    ] = "size"
    ties: Annotated[
        Literal["cancel", "bonus", "penalty"],
        House("ties: {}", "One source can give an equal bonus and penalty."),
    ] = "cancel"
    scars_stack: Annotated[
        bool,
        House(
            "scars add up",
            "The text does not say whether two scars are similar sources.",
            "only the worst scar counts",
        ),
    ] = True
    retry_spent: Annotated[
        bool,
        House(
            "a retry uses up its bonus",
            "The text does not say how long the bonus for a conditional failure lasts.",
            "a retry bonus lasts until the task is done",
        ),
    ] = True
    capacity: Annotated[
        Count,
        House("base capacity {}", "The text does not say how much qi a core holds."),
    ] = 3
    capacity_per_stage: Annotated[
        Count,
        House("{} capacity a stage", "The text says only that capacity grows with each stage."),
    ] = 2
    cycling: Annotated[
        Count,
        House("cycling restores {} + rating", "The text does not say how much cycling restores."),
    ] = 1
    untrained_cycling: Annotated[
        bool,
        House(
            "anyone can cycle at rating 0",
            "A sheet may name no cycling technique.",
            "cycling takes a technique",
        ),
    ] = True
    untrained_refining: Annotated[
        bool,
        House(
            "anyone can refine without a technique",
            "A sheet may name no refining technique.",
            "refining takes a technique",
        ),
    ] = True
    insight_cost: Annotated[
        Count,
        House("a rating costs {} x its new value", "The text puts no price on a rating."),
    ] = 1
    duration: Annotated[
        Fraction,
        Meta(ge=0),
        House("lasts {} x power", "The text has no formula; both its examples turn 5 into 3."),
    ] = Fraction(1, 2)
    rounding: Annotated[
        Rounding,
        House("rounded {}", "A share of an art's power may not be a whole number of rounds."),
    ] = "up"
    late_upkeep: Annotated[
        bool,
        House(
            "an art can be maintained in the round after it runs out",
            "The text does not say when upkeep is paid.",
            "an art must be maintained before it runs out",
        ),
    ] = True
    hit: Annotated[
        Literal["setback", "total success"],
        House("a {} is a hit", "The text does not say which degrees get past a defence."),
    ] = "setback"
    modified_power: Annotated[
        bool,
        House(
            "modifiers on an art change its power",
            "Scars penalise arts, but an art that only gives a bonus makes no total of its own.",
            "power takes no modifiers",
        ),
    ] = True
    art_aids_itself: Annotated[
        bool,
        House(
            "an art used as the rating adds its power too",
            "An art can be the rating of a total, and can also add to that total while it runs.",
            "an art used as the rating does not add its power too",
        ),
    ] = False
    arts_follow: Annotated[
        bool,
        House(
            "arts follow their qi",
            "The text does not say what becomes of an art when its qi is refined away.",
            "arts keep their old qi",
        ),
    ] = True
    grade_steps: Annotated[
        Count,
        House(
            "quality moves {} step",
            "Crafting can exceed its aim or fall short, but the text does not say by how much.",
        ),
    ] = 1
    spoiled_by: Annotated[
        Literal["critical failure", "any failure"],
        House("{} spoils materials", "The text does not say what failed crafting costs."),
    ] = "critical failure"
    tribulation_tests: Annotated[
        Positive,
        House("{} tests", "The text says only that a tribulation is a series of tests."),
    ] = 3
    tribulation_dr: Annotated[
        int,
        House("base DR {}", "The text gives a tribulation no DR."),
    ] = 1
    tribulation_dr_per_stage: Annotated[
        Count,
        House("{} DR a stage", "The text says only that each tribulation is harder."),
    ] = 2
    deciding_test: Annotated[
        Literal["worst", "middle", "best"],
        House("the {} test decides", "The text does not say how several tests make one outcome."),
    ] = "worst"
    spirits_act: Annotated[
        bool,
        House(
            "a spirit can act but not advance",
            "The text does not say what a core that becomes a spirit can do.",
            "a spirit leaves play",
        ),
    ] = True

    def settle(self, table: "Table") -> Self:
        floors = list(self.margins.floors().values())
        if floors != sorted(set(floors)):
            raise Invalid("Each degree needs a higher margin than the one below it.")
        if number := next((name for name in self.difficulties if name.isdecimal()), None):
            raise Invalid(f'A difficulty needs a word for its name, not "{number}".')
        return self


Table = engine.Table[Rules]
