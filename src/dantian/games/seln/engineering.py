"""Engineering: analyzing, destroying and sabotaging objects."""

from typing import get_args

from msgspec import structs

from dantian.engine import EVERYONE, GM, Name, Options, Policy, action
from dantian.errors import Illegal
from dantian.games.seln import stocks
from dantian.games.seln.acting import announce, require_able
from dantian.games.seln.belongings import destroy_item, holders_near
from dantian.games.seln.challenge import Attempt, Difficulty, attempt, named_difficulty, roll, tell
from dantian.games.seln.cultivator import Cultivator, Picks
from dantian.games.seln.elements import Term
from dantian.games.seln.gear import Item
from dantian.games.seln.house import Table
from dantian.games.seln.objects import Construct, DeepTopic, PlainTopic, Topic, find_object
from dantian.games.seln.rulings import PLAIN, Ruling
from dantian.games.seln.sides import members
from dantian.games.seln.tuples import adding
from dantian.names import listed
from dantian.numbers import counted

_MARGIN_PER_PICK = 5
_MISJUDGED_PENALTY = 5


class Target(Options, frozen=True, kw_only=True):
    """What the storyteller says of an object. Its sheet remembers both.

    Args:
        defense: Its Defense. If its sheet has none either, the storyteller is asked.
        mundane: Whether a single Challenge can destroy it, as with most things.
    """

    defense: int | None = None
    mundane: bool | None = None


AS_WRITTEN = Target()


class Analyzed(Attempt, frozen=True):
    picks: int


class Wrecked(Attempt, frozen=True):
    destroyed: bool


class Sabotaged(Wrecked, frozen=True):
    stealth: int


def _approach(table: Table, who: Cultivator, deed: str, name: str, target: Target) -> Construct:
    # A Defense is given for something new, whose name may well begin another's.
    thing = find_object(table, who, name, prefix=target.defense is None)
    announce(table, who, f"{deed} {thing.name}")
    return thing


def _size_up(
    table: Table, who: Cultivator, thing: Construct, target: Target, ruling: Ruling
) -> tuple[Construct, Attempt]:
    """Challenge Fire against an object's Defense."""
    require_able(table, who, ruling)
    if thing.destroyed:
        raise Illegal(f"{thing.name} is already destroyed. Name another object.")
    # A Defense that was written down beforehand is the storyteller's secret.
    written = thing.defense if target.defense is None else None
    defense = named_difficulty(table, target.defense if written is None else written, "Defense")
    mundane = thing.mundane if target.mundane is None else target.mundane
    difficulty = Difficulty([Term(defense, "(Defense)")], EVERYONE if written is None else GM)
    went = attempt(table, who, difficulty, ruling, twice=thing.name in who.weak_points)
    return table.update(thing, defense=defense, mundane=mundane), went


@action(by="who", open=["bonus_ki"])
def analyze(
    table: Table,
    who: Cultivator,
    object_: Name,
    *,
    target: Target = AS_WRITTEN,
    ruling: Ruling = PLAIN,
) -> Analyzed:
    """Study an object. A Success earns one topic, and one more for each 5 over its Defense.

    Args:
        who: The engineer.
        object_: The object. Any name will do.

    Example:
        Ilse "Toll Gate"
        Ilse "Mill Wheel" --defense 10
    """
    thing = _approach(table, who, "analyzes", object_, target)
    thing, went = _size_up(table, who, thing, target, ruling)
    if not went.succeeded:
        table.say("Nothing is learned.")
        return Analyzed(*went.parts, 0)
    count = 1 + max(went.total - went.difficulty, 0) // _MARGIN_PER_PICK
    picks = Picks(count, went.outcome == "flourish")
    table.update(who, picks=who.picks | {thing.name: picks})
    table.say(
        f"Choose {counted(count, 'topic')} with `seln inquire`: {listed(_open(picks), 'or')}."
    )
    return Analyzed(*went.parts, count)


def _open(picks: Picks) -> tuple[str, ...]:
    return get_args(PlainTopic) + (get_args(DeepTopic) if picks.flourish else ())


@action(by="who")
def inquire(table: Table, who: Cultivator, object_: Construct, topic: Topic) -> None:
    """Choose a topic that Analyze earned. The object's sheet answers, or else the storyteller.

    Args:
        who: Who analyzed it.
        object_: The object.
        topic: What to learn. History and resonance take a Flourish.

    Example:
        Ilse "Toll Gate" weakness
    """
    thing = object_
    announce(table, who, f"learns about {thing.name}", among_allies=True)
    if not (picks := who.picks.get(thing.name)):
        raise Illegal(f"{who.name} has no topics left on {thing.name}. Use `seln analyze`.")
    if topic not in _open(picks):
        raise Illegal(f"That topic takes a Flourish. Choose {listed(_open(picks), 'or')}.")
    unsaid = Policy("any answer", lambda: "an answer")
    question = f"What does {who.name} learn of {thing.name}'s {topic}?"
    fact = thing.facts.get(topic) or table.text(None, question, policy=unsaid)
    learned = thing.learned.get(who.camp, {}) | {topic: fact}
    table.update(thing, learned=thing.learned | {who.camp: learned})
    rest = {name: held for name, held in who.picks.items() if name != thing.name}
    left = {thing.name: Picks(picks.left - 1, picks.flourish)} if picks.left > 1 else {}
    table.update(who, picks=rest | left)
    table.say(f"{topic.title()}: {fact}")
    table.say(f"Topics left {picks.left} -> {picks.left - 1}.")


@action(by="who", open=["bonus_ki"])
def destroy(
    table: Table,
    who: Cultivator,
    object_: Name,
    *,
    held_by: Cultivator | None = None,
    target: Target = AS_WRITTEN,
    ruling: Ruling = PLAIN,
) -> Wrecked:
    """Go for an object's weak points. Anything but a Disaster earns a Bonus Ki.

    Args:
        who: The engineer.
        object_: The object. Any name will do, an item's too.
        held_by: Whose copy, of an item that several hold. Without it, a foe's.

    Example:
        Ilse "Toll Gate"
    """
    thing = _approach(table, who, "sets about", object_, target)
    return _wreck(table, who, thing, held_by, target, ruling)


def _wreck(
    table: Table,
    who: Cultivator,
    thing: Construct,
    held_by: Cultivator | None,
    target: Target,
    ruling: Ruling,
) -> Wrecked:
    item = table.maybe(Item, thing.name)
    holders = holders_near(table, item, who) if item else []
    if held_by and held_by not in holders:
        raise Illegal(f"{held_by.name} does not hold {thing.name}. Leave out --held-by.")
    thing, went = _size_up(table, who, thing, target, ruling)
    if went.outcome == "disaster":
        table.update(who, next_penalty=_MISJUDGED_PENALTY)
        table.say(f"Badly misjudged: Penalty {_MISJUDGED_PENALTY} on {who.name}'s next Challenge.")
    else:
        stocks.shift_bonus_ki(table, who, 1)
    falls = thing.mundane and went.outcome in (table.rules.mundane_falls_to, "flourish")
    if falls:
        table.say(f"{thing.name} gives way.", house="mundane_falls_to")
        if item and holders:
            destroy_item(table, held_by or holders[-1], item)
        # While an item's sheet remains, there can be another copy to destroy.
        table.update(thing, destroyed=not (holders and table.maybe(Item, thing.name)))
    elif went.succeeded and not thing.mundane:
        table.say(f"{thing.name} is not mundane, and takes more than one Challenge.")
    else:
        table.say(f"{thing.name} still stands.", house="mundane_falls_to" * went.succeeded)
    if went.outcome == "flourish" and not falls:
        table.update(who, weak_points=adding(who.weak_points, thing.name))
        table.say(f"This Scene, {who.name} rolls twice on it and keeps the better.")
    return Wrecked(*went.parts, falls)


@action(by="who", open=["bonus_ki"])
def sabotage(
    table: Table,
    who: Cultivator,
    object_: Name,
    *,
    held_by: Cultivator | None = None,
    target: Target = AS_WRITTEN,
    ruling: Ruling = PLAIN,
) -> Sabotaged:
    """Destroy an object, then Challenge Fire again: that result is the Stealth of the cover-up.

    Args:
        who: The saboteur.
        object_: The object. Any name will do, an item's too.
        held_by: Whose copy, of an item that several hold. Without it, a foe's.
        bonus_ki: How many Bonus Ki to spend on the first roll.

    Example:
        Ilse "Ferry Winch" --defense 12
    """
    thing = _approach(table, who, "sabotages", object_, target)
    table.confide(members(table, who.camp))
    wrecked = _wreck(table, who, thing, held_by, target, ruling)
    rolled = roll(table, who, "fire", "Cover-up", structs.replace(ruling, bonus_ki=0))
    tell(table, rolled, ": the Stealth of the cover-up")
    table.update(thing, cover_up=rolled.total)
    return Sabotaged(*wrecked.parts, wrecked.destroyed, rolled.total)
