"""Calling on a trait, charm or technique, and spending its uses or charges."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from typing import TypeVar

from msgspec import structs

from dantian.engine import Bearing, Policy, Source, effects_text, holding, invoke, use_up
from dantian.engine.effects.units import ROLL
from dantian.errors import Illegal
from dantian.games.unending.effects import ON_DICE
from dantian.games.unending.rolls import Throw
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Artist
from dantian.games.unending.sheets.belongings import Charm
from dantian.games.unending.sheets.profile import Profile, lasting_part
from dantian.games.unending.sheets.qualities import Trait
from dantian.games.unending.terms import NEGATE, NOTHING, TRACKS, WARDS, Track, progress
from dantian.numbers import counted

Held = TypeVar("Held", Trait, Charm)


def call_on(
    table: Table, artist: Artist, names: Iterable[str], throws: Iterable[Throw], times: int = 1
) -> None:
    """Invoke these for some rolls, each made so many times. Call it before the first die."""
    if not names:
        return
    profile = Profile(table, table.fresh(artist))
    counting = {(m.label, m.effect) for throw in throws for m in throw.modifiers}
    for source in dict.fromkeys(map(profile.source, names)):
        asked = [e for e in source.effects if e.uses] if not source.limited else []
        _check_counts(source._replace(effects=tuple(asked) or source.effects), counting)
        use(table, artist, source)
        # What lasts or is mere words is invoked once; the rest takes a use for each roll.
        each = tuple(effect for effect in source.effects if effect.kind and not effect.lasts)
        for _ in range(times - 1 if each else 0):
            use(table, artist, source._replace(effects=each))


def roll(table: Table, artist: Artist, throw: Throw, label: str) -> int:
    """Roll the dice, and use up whatever was for the next roll."""
    net = table.roll(throw.pool, label)
    if spent := [Bearing(m.label, m.effect) for m in throw.modifiers if m.effect.by_the_roll]:
        use_up(table, artist, spent)
        now = table.fresh(artist)
        traits = tuple(_worn(trait, spent) for trait in now.traits)
        table.update(artist, traits=traits, charms=tuple(_worn(c, spent) for c in now.charms))
    return net


def _worn(held: Held, spent: Container[Bearing]) -> Held:
    """An effect with uses keeps its duration, which starts afresh each time it is invoked."""
    left = (e.after(ROLL) if (held.name, e) in spent and not e.uses else e for e in held.effects)
    return structs.replace(held, effects=tuple(filter(None, left)))


def rolls(
    table: Table, artist: Artist, throw: Throw, labels: Iterable[str]
) -> Iterator[tuple[Throw, int]]:
    """Make a throw once for each label. Each roll comes with the throw as it then stood."""
    for label in labels:
        yield throw, roll(table, artist, throw, label)
        throw = throw.next(table.rules)


def _check_counts(source: Source, counting: Container[object]) -> None:
    """No use is wasted, and no one is left believing that a trait counted."""
    if source.effects and all(
        (e.unit in ON_DICE or e.unit in WARDS) and not e.lasts and (source.name, e) not in counting
        for e in source.effects
    ):
        cause = f"{source.name} ({effects_text(source.effects)}) would count for nothing here."
        raise Illegal(cause, field="trait")


def use(table: Table, artist: Artist, source: Source) -> None:
    if source.limited:
        spend_charge(table, artist, source.name)
    invoke(table, artist, source, lasting_part(source)[1])


def spend_charge(table: Table, artist: Artist, name: str) -> None:
    """Take a charge from the charm of this name, if there is one that has charges."""
    charm = holding(table.fresh(artist).charms, name)
    if charm is None or charm.charges is None:
        return
    if not charm.charges:
        raise Illegal(f"{charm.name} has no charges left.")
    table.put(artist, Artist.charms, structs.replace(charm, charges=charm.charges - 1))
    told = progress(charm.charges - 1, charm.max_charges, -1)
    table.book(f"{charm.name}: charges {told}", to=artist.privy)


def wards(profile: Profile, track: Track | None = None) -> list[Source]:
    """What they could invoke just now to negate boxes on this track, or else on any."""
    negating = (s for s in profile.sources if any(e.unit in WARDS for e in s.effects))
    return [
        source
        for source in negating
        if profile.uses_left(source)
        and any(_turns(profile, source, each) for each in ([track] if track else TRACKS))
    ]


def standing_wards(profile: Profile, track: Track) -> Counter[str]:
    """The boxes on a track that are negated with nothing more spent, by what negates them."""
    turned = Counter[str]()
    for label, effect in profile.standing:
        if track in WARDS.get(effect.unit, ()):
            turned[label] += int(effect.amount)
    return turned


def _turns(profile: Profile, ward: Source, track: Track) -> int:
    invoked = standing_wards(profile.invoking([ward.name]), track)
    return invoked.total() - standing_wards(profile, track).total()


def negated(
    table: Table, artist: Artist, track: Track, boxes: int, policy: Policy[str] | None = None
) -> int:
    """How many of these boxes their effects turn aside.

    They are asked before a use or a charge is spent, unless a policy picks a ward or `NOTHING`.
    """
    profile = Profile(table, table.fresh(artist))
    turned = standing_wards(profile, track)
    ready = {source.name: source for source in wards(profile, track)}
    while sum(turned.values()) < boxes and ready:
        if policy:
            picked = table.decide(artist, [*ready, NOTHING], policy)
        else:
            hints = {name: f"{profile.uses_left(ward)} left" for name, ward in ready.items()}
            first = Policy("negate a box when one can", lambda: next(iter(ready)))
            question = f"Negate stress? {counted(boxes, 'box is', 'boxes are')} coming."
            options = hints | {NOTHING: "take it"}
            picked = table.pick(artist, question, options, topic=NEGATE, policy=first)
        if picked == NOTHING:
            break
        turned[picked] = _turns(profile, ready[picked], track)
        use(table, artist, ready.pop(picked))
    left = boxes
    for label, most in turned.items():
        if share := min(most, left):
            table.say(f"{label} negates {counted(share, 'box', 'boxes')}.")
            left -= share
    return boxes - left
