"""Our rulings where the quest's rules are silent."""

from fractions import Fraction
from typing import Annotated, Literal

from msgspec import Meta, field

from dantian import engine
from dantian.engine import Count, House, Positive, Word
from dantian.games.unending.terms import Talent, Track
from dantian.numbers import Rounding

Share = Annotated[Fraction, Meta(ge=0, le=1)]

_TEACHER_TRACKS: dict[str, Track] = {"fire": "physical", "royalty": "social", "joy": "mental"}
_OPPOSED = {"fire": "water", "earth": "air", "wood": "steel", "light": "shadow", "life": "death"}


class Rules(engine.HouseRules, frozen=True, kw_only=True):
    # Dice
    added_dice_explode: Annotated[
        bool,
        House(
            "added dice add dice too",
            "The rules do not say whether a 10 on an added die adds another.",
            "added dice add no more",
        ),
    ] = True
    added_dice_subtract: Annotated[
        bool,
        House(
            "a 1 on an added die subtracts",
            "The rules do not say whether a 1 on an added die costs a success.",
            "a 1 on an added die is harmless",
        ),
    ] = True
    floor_at_zero: Annotated[
        bool,
        House(
            "a roll never nets below 0",
            "The rules do not say what more 1s than successes come to.",
            "a roll can net below 0",
        ),
    ] = True
    least_dice: Annotated[
        Count, House("the fewest dice in a pool: {}", "Penalties could leave a pool with no dice.")
    ] = 1
    talent_helps_unskilled: Annotated[
        bool,
        House(
            "added talent helps the unskilled",
            "Without a skill only a 10 scores, and yet a trait can add talent.",
            "no talent helps the unskilled",
        ),
    ] = True
    rounding: Annotated[
        Rounding, House("round {}", "Drive and other multipliers leave fractions of a success.")
    ] = "nearest"
    drive_on_checks: Annotated[
        bool,
        House(
            "drive multiplies every check",
            "The rules name drive only for cycling and charm design.",
            "drive multiplies only cycling and design",
        ),
    ] = False

    # The artist
    halves: Annotated[
        Rounding,
        House("halves and averages round {}", "Talents, boxes and halved pills leave fractions."),
    ] = "down"
    threshold_rounds: Annotated[
        Literal["last", "first"],
        House(
            "the damage threshold rounds {}",
            "The average can be rounded first, or last, once it has been multiplied by 4.",
        ),
    ] = "last"
    cycling_talent: Annotated[
        Talent,
        House("Cycling uses {} talent", "No talent is tied to a skill but by its attribute."),
    ] = "spiritual"
    box_healing: Annotated[
        Fraction,
        Meta(gt=0),
        House(
            "a box heals after {} x the damage threshold in points",
            "Healing is given in points, and stress in boxes.",
        ),
    ] = Fraction(1)
    keep_healing: Annotated[
        bool,
        House(
            "part healing is kept",
            "The rules do not say what becomes of points that fall short of a box.",
            "part healing is lost",
        ),
    ] = True

    # Anam
    spend_first: Annotated[
        Literal["largest", "smallest"],
        House(
            "costs take unaspected anam, then the {} stock",
            "The rules do not say which aspect pays a cost.",
        ),
    ] = "largest"
    overload_on: Annotated[
        Literal["crossing", "gain"],
        House(
            "too much anam costs its boxes at each {}",
            "A limit can hurt at each upward crossing, or at each gain that ends above it.",
        ),
    ] = "crossing"
    surplus_flows_on: Annotated[
        bool,
        House(
            "anam left from a phase flows into the next",
            "The rules do not say where anam goes once a phase is paid for.",
            "anam that is not needed is held",
        ),
    ] = False
    shared_wonders: Annotated[
        bool,
        House(
            "all comers share a wonder's week",
            "The rating could limit each artist, or all of them together.",
            "each artist may draw a wonder's rating",
        ),
    ] = True
    teacher_tracks: Annotated[
        dict[Word, Track],
        House(
            "the campaign's list of aspects and tracks",
            "The rules give the stress of a Teacher's anam for three aspects. List others here.",
        ),
    ] = field(default_factory=_TEACHER_TRACKS.copy)
    grades_per_box: Annotated[
        Positive,
        House("a box for each {} grades over", "A pill that is too strong causes unstated stress."),
    ] = 2
    opposed: Annotated[
        dict[Word, Word],
        House("the campaign's opposed aspects", "The rules do not list which aspects are opposed."),
    ] = field(default_factory=_OPPOSED.copy)

    # Techniques
    open_archive: Annotated[
        bool,
        House(
            "anyone may begin a technique that is not hidden",
            "The rules leave it to the story how an artist comes by a technique.",
            "the GM grants each technique",
        ),
    ] = True
    phase_growth: Annotated[
        Share,
        House("a phase adds {} of the first aspects", "The rules do not say how aspects improve."),
    ] = Fraction(1, 5)
    usual_insights: Annotated[
        Positive,
        House("{} insights evolve a technique", "For a technique whose sheet gives no number."),
    ] = 3
    evolved_phase: Annotated[
        Count,
        House("an evolved technique starts at phase {}", "The rules do not say where it starts."),
    ] = 1

    # Combat
    answer_sees_roll: Annotated[
        bool,
        House(
            "the tempo holder rolls before the answer is picked",
            "The rules have the holder roll first; their example has both pick first.",
            "both pick before either rolls",
        ),
    ] = False
    equal_dexterity: Annotated[
        Literal["first", "second"],
        House("at equal Dexterity the {} named leads", "The rules do not break this tie."),
    ] = "first"
    tie_passes_tempo: Annotated[
        bool,
        House(
            "a tie passes the tempo",
            "The rules do not cover a tied round.",
            "a tie changes nothing",
        ),
    ] = False
    advantage_rounding: Annotated[
        Rounding, House("type advantage rounds {}", "One example turns 7 x 1.5 into 11.")
    ] = "up"
    tally_carries: Annotated[
        bool,
        House(
            "a tally's excess carries over",
            "The rules do not say what is left of a tally once it has filled a box.",
            "a tally returns to 0",
        ),
    ] = False
    mental_types: Annotated[
        tuple[Word, ...],
        House("this type deals mental stress", "Stress is only said to suit the technique."),
    ] = ("monk", "scholar", "sage")
    must_use_technique: Annotated[
        bool,
        House(
            "whoever can pay for a technique uses one",
            "The rules know no fighting without techniques.",
            "a fighter may save their anam",
        ),
    ] = True
    injury_at: Annotated[
        Fraction,
        Meta(ge=1),
        House("an injury at {} x the threshold", "The rules give 1.5 as a default."),
    ] = Fraction(3, 2)
    injury_dice: Annotated[
        int,
        Meta(ge=0, le=100),
        House("an injury is -{} to combat dice", "The rules do not say what an injury does."),
    ] = 1
    injury_waits: Annotated[
        bool,
        House(
            "an injury bites from the next fight",
            "The rules say only that an injury outlasts the fight.",
            "an injury bites at once",
        ),
    ] = True
    stalemate: Annotated[
        Positive,
        House(
            "{} rounds that change nothing end a fight",
            "Fighters who cannot hurt each other would fight for ever.",
        ),
    ] = 2000

    # Crafts and the sect
    usual_supplies: Annotated[
        Positive,
        House("a design's supplies are {}", "For a design that the GM gives no number."),
    ] = 1
    least_grade: Annotated[
        Count,
        House("a product below grade {} is lost", "Refining can come to grade 0 or less."),
    ] = 1
    markdown: Annotated[
        Share,
        House("each week takes {} of the first price off", "The rules give no pace for markdowns."),
    ] = Fraction(1, 10)
    lowest_price: Annotated[
        Share, House("a price stops at {} of the first", "The rules give markdowns no end.")
    ] = Fraction(1, 10)
    money_rounding: Annotated[
        Rounding, House("money rounds {}", "Markdowns and the commission leave fractions.")
    ] = "down"
    failed_ascension: Annotated[
        Count,
        House("mental boxes for a failed ascension: {}", "For a step whose sheet gives no number."),
    ] = 1
    failure_keeps_anam: Annotated[
        bool,
        House(
            "anam paid toward a step survives a failure",
            "The rules do not say what a failed ascension wastes.",
            "a failure wastes the anam paid",
        ),
    ] = True

    def cite(self, key: str) -> str:
        return super().cite(key).replace(" nearest", " to nearest")


Table = engine.Table[Rules]
