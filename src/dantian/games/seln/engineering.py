"""Engineering: analyzing, destroying and sabotaging objects."""

from typing import Annotated, get_args

from dantian.engine import EVERYONE, GM, Among, Name, Options, Policy, Ref, Sheet, Term, action
from dantian.errors import Illegal, Unknown, Way
from dantian.games.seln.belongings import destroy_item, holders_near, reveal
from dantian.games.seln.challenge import Attempt, Challenge, Difficulty, named_difficulty, try_once
from dantian.games.seln.rules import Rules, Table
from dantian.games.seln.rulings import OWN_EDGE, PLAIN, Ruling
from dantian.games.seln.sheets import (
    Construct,
    Cultivator,
    DeepTopic,
    Item,
    Picks,
    PlainTopic,
    Topic,
)
from dantian.games.seln.zones import near_miss
from dantian.names import fold, listed, same
from dantian.numbers import counted

_MARGIN_PER_PICK = 5
_MISJUDGED_PENALTY = 5


class Target(Options, frozen=True, kw_only=True):
    """What the storyteller says of an object. Its sheet remembers both.

    Args:
        defense: Its Defense. If its sheet has none either, the storyteller is asked.
        mundane: Whether a single Challenge can destroy it, as with most things.
        new: It is a new object, though its name is much like another's.
    """

    defense: int | None = None
    mundane: bool | None = None
    new: bool = False


AS_WRITTEN = Target()


class Analyzed(Attempt, frozen=True):
    picks: int


class Wrecked(Attempt, frozen=True):
    destroyed: bool


class Sabotaged(Wrecked, frozen=True):
    stealth: int


def _objects(table: Table, given: object) -> list[str]:
    return table.names(Construct)


Object = Annotated[Name, Ref("objects", "items", loose=True), Among(_objects, or_new=True)]


def _approach(table: Table, who: Cultivator, deed: str, name: str, target: Target) -> Construct:
    meant = _meant(table, who, name, target)
    if item := table.maybe(Item, meant or ""):
        reveal(table, item, who)
        its = (each for each in table.all(Construct) if item.name in (each.item, each.name))
        mundane = not item.cultivated
        thing = next(its, None) or table.add(
            Construct(name=item.name, item=item.name, mundane=mundane, alias=item.alias)
        )
    elif meant:
        thing = table.get(Construct, meant)
    elif same(name, [*table.names(Construct), *table.names(Item)]):
        # A player has hit on the name of a secret, and must not find that out.
        thing = table.add(Construct(name=table.unused_name(Construct, f"Other {name}"), alias=name))
    else:
        thing = table.add(Construct(name=name))
    table.title(f"{who} {deed} {thing.name}", who, thing)
    if thing.destroyed:
        raise Illegal(f"{thing.name} is already destroyed.", field="object_")
    try_once(table, who, "analyze" if deed == "analyzes" else "destroy", thing)
    return thing


def _meant(table: Table, who: Cultivator, text: str, target: Target) -> str | None:
    """The object or item of that name, or the one known to them that it begins. A near miss is
    refused, so that no second gate is made beside the first."""
    sheets: list[Sheet] = [*table.all(Construct), *table.all(Item)]
    if not table.by_player and (name := same(text, (sheet.name for sheet in sheets))):
        return name
    seen = [sheet for sheet in sheets if {*EVERYONE, who.name} & {*sheet.seen_by(table)}]
    known = {sheet.alias or sheet.name: sheet.name for sheet in seen}
    if name := same(text, known.values()):
        return name
    if (label := same(text, known)) or target.new:
        return known.get(label or "")
    begun = [label for label in known if fold(label).startswith(fold(text))]
    # A Defense is given for something new, whose name may well begin another's.
    if len(begun) == 1 and target.defense is None:
        return known[begun[0]]
    within = [label for label in known if f" {fold(text)}" in f" {fold(label)}"]
    if guesses := within or list(filter(None, [near_miss(text, known)])):
        meant = listed((f'"{guess}"' for guess in guesses), "or")
        cause = f'There is no object "{text}". Did you mean {meant}?'
        raise Unknown(cause, guesses[0], Way("make a new object", "new"), field="object_")
    return None


def _size_up(table: Table, challenge: Challenge, thing: Construct, target: Target) -> Attempt:
    """Challenge Fire against an object's Defense."""
    # A Defense that was written down beforehand is the storyteller's secret.
    written = thing.defense if target.defense is None else None
    defense = named_difficulty(table, target.defense if written is None else written, "Defense")
    mundane = thing.mundane if target.mundane is None else target.mundane
    table.update(thing, defense=defense, mundane=mundane)
    return challenge.against(
        Difficulty([Term("(Defense)", defense)], EVERYONE if written is None else GM)
    )


@action(book="Analyze object", by="who", open=[*OWN_EDGE, "new"])
def analyze(
    table: Table,
    who: Cultivator,
    object_: Object,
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
    went = _size_up(table, Challenge(table, who, ruling, "analyze", at=thing), thing, target)
    if not went.succeeded:
        table.say("Nothing is learned.")
        return Analyzed(*went.parts, 0)
    count = 1 + max(went.total - went.difficulty, 0) // _MARGIN_PER_PICK
    unspent = who.picks.get(thing.name, Picks(0))
    picks = Picks(unspent.left + count, unspent.flourish or went.outcome == "flourish")
    table.update(who, picks=who.picks | {thing.name: picks})
    table.say(f"{counted(picks.left, 'topic')} to inquire about: {listed(_open(picks), 'or')}.")
    return Analyzed(*went.parts, count)


def _open(picks: Picks) -> tuple[str, ...]:
    return get_args(PlainTopic) + (get_args(DeepTopic) if picks.flourish else ())


@action(title="{who} learns about {object_}", book="Analyze object", by="who")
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
    table.confide(who.allies(table))
    if not (picks := who.picks.get(thing.name)):
        cause = f"{who.name} has no topics left on {thing.name}."
        raise Illegal(cause, Way("earn some", action="seln.analyze"))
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
    table.book(f"Topics left {picks.left} -> {picks.left - 1}.")


@action(book="Destroy object", by="who", open=[*OWN_EDGE, "new"])
def destroy(
    table: Table,
    who: Cultivator,
    object_: Object,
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
    return _wreck(table, Challenge(table, who, ruling, "destroy", at=thing), thing, held_by, target)


def _wreck(
    table: Table, challenge: Challenge, thing: Construct, held_by: Cultivator | None, target: Target
) -> Wrecked:
    who, item = challenge.who, table.maybe(Item, thing.item or thing.name)
    holders = holders_near(table, item, who) if item else []
    if held_by and held_by not in holders:
        raise Illegal(f"{held_by.name} does not hold {thing.name}.", field="held_by")
    went, thing = _size_up(table, challenge, thing, target), table.fresh(thing)
    if went.outcome == "disaster":
        table.update(who, next_penalty=_MISJUDGED_PENALTY)
        table.say(f"Badly misjudged: Penalty {_MISJUDGED_PENALTY} on {who}'s next Challenge.")
    elif thing.name in who.focused_on and table.fresh(who).bonus_ki and not table.rules.repeats_pay:
        table.say(f"{who} still has a Bonus Ki, and banks no other.", house=Rules.repeats_pay)
    else:
        table.put(who, Cultivator.focused_on, thing.name)
        table.say(f"{who} gains a Bonus Ki.")
        table.gain(who, Cultivator.bonus_ki, 1)
    falls = thing.mundane and went.outcome in (table.rules.mundane_falls_to, "flourish")
    if falls:
        table.say(f"{thing.name} gives way.", house=Rules.mundane_falls_to)
        if item and holders:
            destroy_item(table, held_by or holders[-1], item)
        # While an item's sheet remains, there can be another copy to destroy.
        table.update(thing, destroyed=not (holders and table.maybe(Item, thing.item or thing.name)))
    elif went.succeeded and not thing.mundane:
        table.say(f"{thing.name} is not mundane, and takes more than one Challenge.")
    else:
        table.say(f"{thing.name} still stands.", house=went.succeeded and Rules.mundane_falls_to)
    if went.outcome == "flourish" and not falls:
        table.put(who, Cultivator.weak_points, thing.name)
        table.say(f"This Scene, {who} may Challenge twice on it.", house=Rules.twice_keeps_better)
    return Wrecked(*went.parts, falls)


@action(book="Sabotage", by="who", open=[*OWN_EDGE, "new"])
def sabotage(
    table: Table,
    who: Cultivator,
    object_: Object,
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
    table.confide(who.allies(table))
    challenge = Challenge(table, who, ruling, "sabotage", "destroy", at=thing)
    wrecked = _wreck(table, challenge, thing, held_by, target)
    # The cover-up acts on the evidence, and not on the object.
    challenge.at, challenge.deeds = None, ("sabotage",)
    stealth = table.sum("Result", challenge.roll("Cover-up"))
    table.update(thing, cover_up=stealth)
    table.say(f"The cover-up has Stealth {stealth}.")
    return Sabotaged(*wrecked.parts, wrecked.destroyed, stealth)
