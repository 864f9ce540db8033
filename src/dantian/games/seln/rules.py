"""Our rulings where the chapter is silent, or leans on chapters that we could not read."""

from typing import Annotated, Literal

from msgspec import Meta

from dantian import engine
from dantian.engine import Count, Positive

Lasting = Literal["for ever", "for the Scene", "for the day"]


class Rules(engine.HouseRules, frozen=True, kw_only=True):
    flourish_margin: Annotated[Positive, "a Flourish is {} or more over"] = 5
    """The game's threshold was not found."""
    disaster_margin: Annotated[Positive, "a Disaster is {} or more under"] = 5
    """The game's threshold was not found."""
    bonus_ki_dice: Annotated[int, Meta(ge=1, le=10), "dice per Bonus Ki: {}"] = 1
    """The chapter never defines a Bonus Ki."""
    penalty: Annotated[Count, "an unnumbered Penalty is {}"] = 2
    """Some Penalties come without a number."""
    opposition: Annotated[Literal["Standard Value", "roll"], "a person opposes with their {}"] = (
        "Standard Value"
    )
    """The chapter gives no Difficulty for a person."""
    open_difficulties: Annotated[
        bool, "a Difficulty that the storyteller names is told", "every Difficulty is hidden"
    ] = True
    """The chapter does not say whether players hear the Difficulty."""
    down_at_no_health: Annotated[
        bool, "no Actions at 0 Health", "0 Health does not stop Actions"
    ] = True
    """Dying is in another chapter."""
    season_days: Annotated[Positive, "a season is {} days"] = 90
    """The chapter gives a season no length."""
    repeats_pay: Annotated[
        bool,
        "a repeated Challenge earns its bonus again",
        "a repeated Challenge earns no second free draw, and banks no second Bonus Ki",
    ] = True
    """The chapter pays each time. Turn this off if players try one object or line for ever."""
    one_try_a_turn: Annotated[
        bool,
        "a player tries the same thing once a turn",
        "a player may try the same thing again at once",
    ] = True
    """Turns and Actions are in another chapter. The storyteller can always roll it again."""
    moves_a_turn: Annotated[Count, "a player's Actions in a turn: {}"] = 1
    """Turns are in another chapter. A further Action is put to the storyteller. 0 is off."""
    bane_rig_stacks: Annotated[
        bool, "the Bane's +4 adds to the +2", "the Bane's +4 replaces the +2"
    ] = False
    """The two jury rig increases are listed side by side."""
    hurries_stack: Annotated[
        bool, "the two hurries add up", "the two hurries exclude each other"
    ] = False
    """Both hurries are listed, with nothing on taking both."""
    harvest_by_circle: Annotated[
        bool, "a harvest above the Circle is refused", "any core can be harvested"
    ] = True
    """Harvest is in another chapter; this one gives only the Circles."""
    tier_per_circle: Annotated[Positive, "an item's tier is {} x its Circle"] = 1
    """Deconstruct uses T and never says what it is."""
    scrap_aids_synthesis: Annotated[
        bool, "the Bonus Ki from scrapping adds half a die", "no Bonus Ki counts in Synthesis"
    ] = True
    """Repair grants a Bonus Ki for crafting, and Synthesis forbids one."""
    open_readings: Annotated[
        bool, "Identify Cores is rolled in the open", "Identify Cores is rolled in secret"
    ] = False
    """A false reading misleads no one who has seen the dice."""
    evil_draw: Annotated[Positive, "the evil draw {} times as much"] = 2
    """They grow stronger on a fouled line, by no number."""
    occlusion_lasts: Annotated[Lasting, "an occlusion lasts {}"] = "for ever"
    """The chapter does not say when an occluded ley line clears."""
    unsafe_lasts: Annotated[Lasting, "a failed disarm bars another {}"] = "for ever"
    """After a Failure a trap cannot be safely disarmed, for no stated time."""
    bound_can_move: Annotated[
        bool,
        "those who can take no Actions can still move",
        "those who can take no Actions cannot move",
    ] = True
    """Restraints take away Actions, and moving may or may not be one."""
    twice_keeps_better: Annotated[
        bool,
        "Challenging twice keeps the better roll",
        "Challenging twice is two separate Challenges",
    ] = True
    """A weak point lets a character Challenge twice, with nothing on how the two combine."""
    known_traps_are_avoided: Annotated[
        bool, "a side steps around the traps it knows", "a trap spares no one"
    ] = True
    """The chapter does not say whether a trap spares those who set it."""
    restraint_difficulty: Annotated[Count, "a restraint's Difficulty is {} x its Circle"] = 6
    """It is in an appendix that we lack."""
    weakening: Annotated[
        Positive, "weakening takes {} off a restraint's Penalty and Difficulty"
    ] = 2
    """The strongest foes weaken restraints, by no number."""
    restraints_lower_standard: Annotated[
        bool,
        "a restraint's Penalty lowers the Standard Value",
        "a restraint's Penalty is only on rolls",
    ] = True
    """The Penalty is on Challenges, and a Standard Value stands in for one."""
    freed_from_afar: Annotated[
        bool, "an ally in any zone frees the bound", "only an ally in the same zone frees the bound"
    ] = True
    """Allies free each other as a Scene ends, and nothing says how near they must be."""
    harder_restraints: Annotated[
        bool, "restraints outlast the Scene", "a side that can act sheds its restraints"
    ] = False
    """The chapter offers this as an option: one try after combat, and a miss sticks."""
    mundane_falls_to: Annotated[
        Literal["success", "flourish"], "a mundane object falls to one {}"
    ] = "success"
    """Destroy's outcomes never say when it breaks."""
    teams_act: Annotated[Literal["at once", "in turn"], "teams act {}"] = "at once"
    """The chapter gives no order for shots or interference. In turn, the second team gains."""
    own_bonus_ki: Annotated[
        bool,
        "players may spend their own Bonus Ki in a match",
        "only the referee gives Bonus Ki in a match",
    ] = True
    """The match rules mention only the referee's Bonus Ki."""
    intercepting: Annotated[Literal["interceptor", "striker"], "{}s intercept"] = "interceptor"
    """One line sends Strikers to intercept, and the next Interceptors."""
    open_formation: Annotated[
        bool, "any number may play one position", "a player changes only to a vacant position"
    ] = True
    """A player who cannot pay changes position, though all five places are taken."""
    referee_difficulty: Annotated[Count, "the referee's Difficulty is {}"] = 11
    """The referee has no numbers."""
    watched_may_interfere: Annotated[
        bool, "a watched player may still interfere", "a watched player may not interfere"
    ] = False
    """The watched skip their action, which may or may not cover interfering."""
    cowed_referee_watches: Annotated[
        bool,
        "a referee who stays put watches as usual",
        "the referee watches no one in a barred zone",
    ] = True
    """Staying put can leave the referee in the very zone that is barred, and watching it."""
    referee_claims: Annotated[
        Literal["higher", "later"], "of two claims that clash the {} holds"
    ] = "higher"
    """Two players can want the referee in different places. Equal results cancel out."""
    claims_combine: Annotated[
        bool,
        "claims on the referee that do not clash all hold",
        "only one claim on the referee holds",
    ] = True
    """Several players can sway the referee in one round."""
    equal_favor: Annotated[Literal["neither", "each"], "equal Favor helps {} team"] = "neither"
    """The chapter covers only a lead in Favor."""
    negative_favor: Annotated[bool, "Favor can fall below 0", "Favor stays at 0 or above"] = False
    """Favor is given no floor."""
    reinforce_past_maximum: Annotated[
        bool, "reinforcing can pass the Charge maximum", "reinforcing stops at the Charge maximum"
    ] = False
    """Reinforce does not mention the maximum."""
    ruins_cost_charge: Annotated[
        bool, "crossing a destroyed zone costs Charge", "a destroyed zone is crossed free"
    ] = False
    """A destroyed zone cannot be occupied; crossing it is not covered."""
    displaced_toward: Annotated[
        Literal["their own", "the other"], "the displaced go toward {} goal"
    ] = "their own"
    """Players can be standing in a destroyed zone."""
    red_flags_count: Annotated[
        bool,
        "a player sent off counts as having left",
        "a red flag does not count toward the ending",
    ] = True
    """The ending counts those who leave from exhaustion."""
    sudden_end: Annotated[
        bool,
        "a match ends with the step that decides it",
        "the ending is checked when a round ends",
    ] = False
    """The chapter does not say when the ending is checked."""
    double_win: Annotated[
        Literal["points", "nothing"], "if both teams qualify, {} can part them"
    ] = "points"
    """Both teams can qualify in one round."""


Table = engine.Table[Rules]
