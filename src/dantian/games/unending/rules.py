"""Our rulings where the quest's rules are silent."""

from fractions import Fraction
from typing import Annotated, Any, Literal, Self

from msgspec import Meta, field

from dantian import engine
from dantian.engine import Count, Positive, Word
from dantian.errors import Unknown, Way
from dantian.games.unending.terms import BEATS, Talent, Track
from dantian.names import slip_for
from dantian.numbers import Rounding

Share = Annotated[Fraction, Meta(ge=0, le=1)]
Tracks = dict[Word, Track]
Words = tuple[Word, ...]

_TRACKS: Tracks = {"fire": "physical", "royalty": "social", "joy": "mental"}
_OPPOSED = {"fire": "water", "earth": "air", "wood": "steel", "light": "shadow", "life": "death"}
_MENTAL = ("monk", "scholar", "sage")


class Rules(engine.HouseRules, frozen=True, kw_only=True):
    # Dice
    added_dice_explode: Annotated[bool, "added dice add dice too", "added dice add no more"] = True
    """The rules do not say whether a 10 on an added die adds another."""
    added_dice_subtract: Annotated[bool, "an added 1 subtracts", "an added 1 is harmless"] = True
    """The rules do not say whether a 1 on an added die costs a success."""
    floor_at_zero: Annotated[bool, "a roll never nets below 0", "a roll can net below 0"] = True
    """The rules do not say what more 1s than successes come to."""
    least_dice: Annotated[Count, "the fewest dice in a pool: {}"] = 1
    """Penalties could leave a pool with no dice."""
    talent_helps_unskilled: Annotated[
        bool, "added talent helps the unskilled", "no talent helps the unskilled"
    ] = False
    """The rules let only a 10 score without a skill. Turn this on to let a trait's talent help."""
    rounding: Annotated[Rounding, "round {}"] = "nearest"
    """Drive and other multipliers leave fractions of a success."""
    drive_on_checks: Annotated[
        bool, "drive multiplies every check", "drive multiplies only cycling and design"
    ] = False
    """The rules name drive only for cycling and charm design."""
    opposed_tie: Annotated[
        Literal["no one", "the actor", "the opponent"], "a tied opposed check goes to {}"
    ] = "no one"
    """The rules compare successes only in combat."""

    # The artist
    halves: Annotated[Rounding, "halves and averages round {}"] = "down"
    """Talents, boxes, halved pills and percentages of a threshold leave fractions."""
    threshold_rounds: Annotated[Literal["last", "first"], "the damage threshold rounds {}"] = "last"
    """The average can be rounded first, or last, once it has been multiplied by 4."""
    cycling_talent: Annotated[Talent, "Cycling uses {} talent"] = "spiritual"
    """No talent is tied to a skill but by its attribute."""
    charms_raise_cap: Annotated[
        bool, "effects raise a skill's cap", "a skill's cap follows the bare attribute"
    ] = False
    """The rules do not say whether an attribute that a charm or trait raises lifts the cap."""
    level_cost: Annotated[Count, "a skill's level takes {} x its number in progress"] = 0
    """The rules do not say what raises a skill. With 0, you name what each level takes."""
    progress_carries: Annotated[
        bool, "progress beyond a level carries over", "progress starts from 0 at each level"
    ] = True
    """The rules do not say what becomes of progress that a level did not need."""
    charm_slots: Annotated[Count, "the most charms worn at once: {}"] = 0
    """The rules put no limit on a loadout. 0 is no limit."""
    box_healing: Annotated[
        Fraction, Meta(gt=0), "a box heals after {} x the damage threshold in points"
    ] = Fraction(1)
    """Healing is given in points, and stress in boxes."""
    keep_healing: Annotated[bool, "part healing is kept", "part healing is lost"] = True
    """The rules do not say what becomes of points that fall short of a box."""

    # Anam
    spend_first: Annotated[
        Literal["largest", "smallest"], "costs take unaspected anam, then the {} stock"
    ] = "largest"
    """The rules do not say which aspect pays a cost."""
    overload_on: Annotated[
        Literal["crossing", "gain"], "too much anam costs its boxes at each {}"
    ] = "crossing"
    """A limit can hurt at each upward crossing, or at each gain that ends above it."""
    passing_overloads: Annotated[
        bool, "anam on its way into something can overload", "anam cycled into something is safe"
    ] = False
    """The rules do not say whether anam cycled into a technique, charm or step is ever held."""
    surplus_flows_on: Annotated[
        bool, "anam left from a phase flows into the next", "anam that is not needed is held"
    ] = False
    """The rules do not say where anam goes once a phase is paid for."""
    shared_wonders: Annotated[
        bool, "all comers share a wonder's week", "each artist may draw a wonder's rating"
    ] = True
    """The rating could limit each artist, or all of them together."""
    material_anam: Annotated[Count, "a material holds {} anam for each grade"] = 5
    """The rules do not say how much can be cycled from a material. A pill gives 5 for each."""
    teacher_tracks: Annotated[Tracks, "the campaign's list of aspects and tracks"] = field(
        default_factory=_TRACKS.copy
    )
    """The rules give the stress of a Teacher's anam for three aspects. List others here."""
    grades_per_box: Annotated[Positive, "a box for each {} grades over"] = 2
    """A pill that is too strong causes unstated stress."""
    opposed: Annotated[dict[Word, Word], "the campaign's opposed aspects"] = field(
        default_factory=_OPPOSED.copy
    )
    """The rules do not list which aspects are opposed."""

    # Techniques
    open_archive: Annotated[
        bool, "anyone may begin a technique that is not hidden", "the GM grants each technique"
    ] = True
    """The rules leave it to the story how an artist comes by a technique."""
    phase_growth: Annotated[Share, "a phase adds {} of the first aspects"] = Fraction(1, 5)
    """The rules do not say how aspects improve."""
    usual_insights: Annotated[Positive, "{} insights evolve a technique"] = 3
    """For a technique whose sheet gives no number."""
    evolved_phase: Annotated[Count, "an evolved technique starts at phase {}"] = 1
    """The rules do not say where it starts."""
    types: Annotated[dict[Word, Words], "the campaign's own types"] = {}
    """Types of technique beyond the text's, each with those that it beats: soul = ["monk"]."""

    # Combat
    answer_sees_roll: Annotated[
        bool, "the tempo holder rolls before the answer is picked", "both pick before either rolls"
    ] = False
    """The rules have the holder roll first; their example has both pick first."""
    equal_dexterity: Annotated[
        Literal["first", "second"], "at equal Dexterity the {} named leads"
    ] = "first"
    """The rules do not break this tie."""
    tie_passes_tempo: Annotated[bool, "a tie passes the tempo", "a tie changes nothing"] = False
    """The rules do not cover a tied round."""
    advantage_rounding: Annotated[Rounding, "type advantage rounds {}"] = "up"
    """One example turns 7 x 1.5 into 11."""
    tally_carries: Annotated[bool, "a tally's excess carries over", "a tally returns to 0"] = False
    """The rules do not say what is left of a tally once it has filled a box."""
    tallies_lapse: Annotated[
        bool, "tallies lapse when a fight ends", "tallies wait for the pair's next fight"
    ] = True
    """The rules do not say what becomes of a tally that has not filled a box."""
    pills_a_clash: Annotated[
        bool,
        "the time between two clashes is one action for pills",
        "pills between clashes are not counted together",
    ] = True
    """The text limits pills by the action, and a fight has none. It binds players' characters."""
    sides_pick_targets: Annotated[
        bool, "the sides take turns to choose whom they face", "a round's pairs are fixed"
    ] = True
    """The rules know only one against one."""
    mental_types: Annotated[Words, "this type deals mental stress"] = _MENTAL
    """Stress is only said to suit the technique."""
    must_use_technique: Annotated[
        bool, "whoever can pay for a technique uses one", "a fighter may save their anam"
    ] = True
    """The rules know no fighting without techniques."""
    injury_at: Annotated[Fraction, Meta(ge=1), "an injury at {} x the threshold"] = Fraction(3, 2)
    """The rules give 1.5 as a default."""
    injury_dice: Annotated[int, Meta(ge=0, le=100), "an injury is -{} to dice"] = 1
    """The rules do not say what an injury does."""
    injury_on: Annotated[Literal["combat", "all"], "an injury touches {} rolls"] = "combat"
    """The rules do not say which rolls an injury hinders."""
    injury_waits: Annotated[
        bool, "an injury bites from the next fight", "an injury bites at once"
    ] = True
    """The rules say only that an injury outlasts the fight."""
    dry_rounds: Annotated[Count, "a duel pauses after {} rounds with no box and no anam spent"] = 30
    """Fighters who have run dry can trade single dice for hundreds of rounds. 0 never pauses."""
    stalemate: Annotated[Positive, "{} rounds that change nothing end a fight"] = 2000
    """Fighters who cannot hurt each other would fight for ever."""

    # Crafts and the sect
    usual_supplies: Annotated[Positive, "a design's supplies are {}"] = 1
    """For a design that the GM gives no number."""
    least_grade: Annotated[Count, "a product below grade {} is lost"] = 1
    """Refining can come to grade 0 or less."""
    refined_rest: Annotated[Literal["together", "apart"], "the other aspects come out {}"] = (
        "together"
    )
    """The rules refine a material of two aspects, and not one of three."""
    markdown: Annotated[Share, "each week takes {} of the first price off"] = Fraction(1, 10)
    """The rules give no pace for markdowns."""
    lowest_price: Annotated[Share, "a price stops at {} of the first"] = Fraction(1, 10)
    """The rules give markdowns no end."""
    money_rounding: Annotated[Rounding, "money rounds {}"] = "down"
    """Markdowns and the commission leave fractions."""
    failed_ascension: Annotated[Count, "mental boxes for a failed ascension: {}"] = 1
    """For a step whose sheet gives no number."""
    failure_keeps_anam: Annotated[
        bool, "anam paid toward a step survives a failure", "a failure wastes the anam paid"
    ] = True
    """The rules do not say what a failed ascension wastes."""

    def cite(self, key: str) -> str:
        return super().cite(key).replace(" nearest", " to nearest")

    def beats(self, type: str, other: str) -> bool:
        """Whether one type of technique is effective against another."""
        return BEATS.get(type) == other or other in self.types.get(type, ())

    @property
    def known_types(self) -> list[str]:
        return list(dict.fromkeys([*BEATS, "traveller", "traveler", "cycling", *self.types]))

    def check_type(self, type: str | None, *ways: Way) -> None:
        """A slip would make a type neutral without a word."""
        if guess := type and slip_for(type, self.known_types):
            cause = f'There is no type "{type}". Did you mean "{guess}"?'
            raise Unknown(f"{cause} A type of your own goes in the house rule types.", guess, *ways)

    def settle(self, table: Any) -> Self:
        for beaten in self.types.values():
            for type in beaten:
                self.check_type(type)
        return self


Table = engine.Table[Rules]
