"""Our rulings where the chapter is silent, or leans on chapters that we could not read."""

from typing import Annotated, Literal

from msgspec import Meta

from dantian import engine
from dantian.engine import Count, House, Positive


class Rules(engine.HouseRules, frozen=True, kw_only=True):
    flourish_margin: Annotated[
        Positive, House("a Flourish is {} or more over", "The game's threshold was not found.")
    ] = 5
    disaster_margin: Annotated[
        Positive, House("a Disaster is {} or more under", "The game's threshold was not found.")
    ] = 5
    bonus_ki_dice: Annotated[
        int,
        Meta(ge=1, le=10),
        House("dice per Bonus Ki: {}", "The chapter never defines a Bonus Ki."),
    ] = 1
    penalty: Annotated[
        Count, House("an unnumbered Penalty is {}", "Some Penalties come without a number.")
    ] = 2
    opposition: Annotated[
        Literal["Standard Value", "roll"],
        House("a person opposes with their {}", "The chapter gives no Difficulty for a person."),
    ] = "Standard Value"
    open_difficulties: Annotated[
        bool,
        House(
            "a Difficulty that the storyteller names is told",
            "The chapter does not say whether players hear the Difficulty.",
            "every Difficulty is hidden",
        ),
    ] = True
    down_at_no_health: Annotated[
        bool,
        House(
            "no Actions at 0 Health",
            "Dying is in another chapter.",
            "0 Health does not stop Actions",
        ),
    ] = True
    season_days: Annotated[
        Positive, House("a season is {} days", "The chapter gives a season no length.")
    ] = 90

    bane_rig_stacks: Annotated[
        bool,
        House(
            "the Bane's +4 adds to the +2",
            "The two jury rig increases are listed side by side.",
            "the Bane's +4 replaces the +2",
        ),
    ] = False
    hurries_stack: Annotated[
        bool,
        House(
            "the two hurries add up",
            "Both hurries are listed, with nothing on taking both.",
            "the two hurries exclude each other",
        ),
    ] = False
    harvest_by_circle: Annotated[
        bool,
        House(
            "a harvest above the Circle is refused",
            "Harvest is in another chapter; this one gives only the Circles.",
            "any core can be harvested",
        ),
    ] = True
    tier_per_circle: Annotated[
        Positive,
        House("an item's tier is {} x its Circle", "Deconstruct uses T and never says what it is."),
    ] = 1
    scrap_aids_synthesis: Annotated[
        bool,
        House(
            "the Bonus Ki from scrapping adds half a die",
            "Repair grants a Bonus Ki for crafting, and Synthesis forbids one.",
            "no Bonus Ki counts in Synthesis",
        ),
    ] = True
    open_readings: Annotated[
        bool,
        House(
            "Identify Cores is rolled in the open",
            "A false reading misleads no one who has seen the dice.",
            "Identify Cores is rolled in secret",
        ),
    ] = False

    evil_draw: Annotated[
        Positive,
        House(
            "the evil draw {} times as much", "They grow stronger on a fouled line, by no number."
        ),
    ] = 2

    known_traps_are_avoided: Annotated[
        bool,
        House(
            "a side steps around the traps it knows",
            "The chapter does not say whether a trap spares those who set it.",
            "a trap spares no one",
        ),
    ] = True
    restraint_difficulty: Annotated[
        Count,
        House("a restraint's Difficulty is {} x its Circle", "It is in an appendix that we lack."),
    ] = 6
    weakening: Annotated[
        Positive,
        House(
            "weakening takes {} off a restraint's Penalty and Difficulty",
            "The strongest foes weaken restraints, by no number.",
        ),
    ] = 2
    restraints_lower_standard: Annotated[
        bool,
        House(
            "a restraint's Penalty lowers the Standard Value",
            "The Penalty is on Challenges, and a Standard Value stands in for one.",
            "a restraint's Penalty is only on rolls",
        ),
    ] = True
    freed_from_afar: Annotated[
        bool,
        House(
            "an ally in any zone frees the bound",
            "Allies free each other as a Scene ends, and nothing says how near they must be.",
            "only an ally in the same zone frees the bound",
        ),
    ] = True
    harder_restraints: Annotated[
        bool,
        House(
            "restraints outlast the Scene",
            "The chapter offers this as an option: one try after combat, and a miss sticks.",
            "a side that can act sheds its restraints",
        ),
    ] = False
    mundane_falls_to: Annotated[
        Literal["success", "flourish"],
        House("a mundane object falls to one {}", "Destroy's outcomes never say when it breaks."),
    ] = "success"

    intercepting: Annotated[
        Literal["interceptor", "striker"],
        House("{}s intercept", "One line sends Strikers to intercept, and the next Interceptors."),
    ] = "interceptor"
    open_formation: Annotated[
        bool,
        House(
            "any number may play one position",
            "A player who cannot pay changes position, though all five places are taken.",
            "a player changes only to a vacant position",
        ),
    ] = True
    referee_difficulty: Annotated[
        Count, House("the referee's Difficulty is {}", "The referee has no numbers.")
    ] = 11
    watched_may_interfere: Annotated[
        bool,
        House(
            "a watched player may still interfere",
            "The watched skip their action, which may or may not cover interfering.",
            "a watched player may not interfere",
        ),
    ] = False
    cowed_referee_watches: Annotated[
        bool,
        House(
            "a referee who stays put watches as usual",
            "Staying put can leave the referee in the very zone that is barred.",
            "the referee watches no one in a barred zone",
        ),
    ] = False
    referee_claims: Annotated[
        Literal["higher", "later"],
        House("of two claims on the referee the {} holds", "Two players can sway the referee."),
    ] = "higher"
    equal_favor: Annotated[
        Literal["neither", "each"],
        House("equal Favor helps {} team", "The chapter covers only a lead in Favor."),
    ] = "neither"
    negative_favor: Annotated[
        bool,
        House("Favor can fall below 0", "Favor is given no floor.", "Favor stays at 0 or above"),
    ] = False
    reinforce_past_maximum: Annotated[
        bool,
        House(
            "reinforcing can pass the Charge maximum",
            "Reinforce does not mention the maximum.",
            "reinforcing stops at the Charge maximum",
        ),
    ] = False
    ruins_cost_charge: Annotated[
        bool,
        House(
            "crossing a destroyed zone costs Charge",
            "A destroyed zone cannot be occupied; crossing it is not covered.",
            "a destroyed zone is crossed free",
        ),
    ] = False
    displaced_toward: Annotated[
        Literal["their own", "the other"],
        House("the displaced go toward {} goal", "Players can be standing in a destroyed zone."),
    ] = "their own"
    red_flags_count: Annotated[
        bool,
        House(
            "a player sent off counts as having left",
            "The ending counts those who leave from exhaustion.",
            "a red flag does not count toward the ending",
        ),
    ] = True
    sudden_end: Annotated[
        bool,
        House(
            "a match ends with the step that decides it",
            "The chapter does not say when the ending is checked.",
            "the ending is checked when a round ends",
        ),
    ] = False
    double_win: Annotated[
        Literal["points", "nothing"],
        House("if both teams qualify, {} can part them", "Both teams can qualify in one round."),
    ] = "points"


Table = engine.Table[Rules]
