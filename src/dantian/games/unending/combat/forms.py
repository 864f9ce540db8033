"""From a sheet to the numbers that it fights with."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, TypeVar

from msgspec import msgpack, structs

from dantian.engine import Source, holding
from dantian.engine.sheets import Scene
from dantian.games.unending.combat.exchange import Guard, Move
from dantian.games.unending.combat.fighter import Form
from dantian.games.unending.effects import COMBAT, ON_DICE, Effect
from dantian.games.unending.rolls import (
    BARE,
    NO_EXTRAS,
    Extras,
    attack_cost,
    attack_throw,
    bare_throw,
)
from dantian.games.unending.sheets.artist_fields import ArtistFields
from dantian.games.unending.sheets.belongings import Attack
from dantian.games.unending.sheets.fight import Fight
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.sheets.qualities import Stress
from dantian.games.unending.terms import GROUP_OF, TRACKS, Track

T = TypeVar("T")

_PEACEFUL = ("drive", "storage", "no wonder", "from materials")
_MOST_REMEMBERED = 512
_remembered: dict[Hashable, Any] = {}


def rested(artist: ArtistFields) -> ArtistFields:
    """The sheet without what every clash changes."""
    return structs.replace(artist, anam={}, stress=Stress(), hurt_this_week=False)


def _tested(profile: Profile) -> bool:
    return any(effect.comparisons for _, effect in profile.every_effect())


def remembered(profile: Profile, about: Hashable, work: Callable[[], T]) -> T:
    """What `work` made of a sheet like this one before. Trials ask thousands of times."""
    artist = profile.artist if _tested(profile) else rested(profile.artist)
    artist = structs.replace(artist, standing={})
    facts = artist, profile.techniques, profile.table.the(Scene), profile.rules
    key = msgpack.encode(facts, enc_hook=str), profile.foe and profile.foe.tags, about
    if key not in _remembered:
        if len(_remembered) >= _MOST_REMEMBERED:
            _remembered.clear()
        _remembered[key] = work()
    found: T = _remembered[key]
    return found


def form_of(profile: Profile, extras: Extras = NO_EXTRAS, ordered: Sequence[str] = ()) -> Form:
    """Each move comes plain, and again with whatever could be invoked for it: a boost that has
    limited uses, or anything that a tactic has `ordered`."""
    return remembered(profile, (extras, *ordered), lambda: _form(profile, extras, ordered))


def _form(profile: Profile, extras: Extras, ordered: Sequence[str]) -> Form:
    moves = []
    invoked = {profile.source(text).name for text in extras.trait}
    calling = [s for s in _to_invoke(profile, ordered) if s.name not in invoked]
    for name in (*profile.attacks, BARE):
        moves.append(plain := _move(profile, name, extras))
        for source in calling:
            more = Extras(trait=(*extras.trait, source.name), modifier=extras.modifier)
            move = _move(profile, name, more, source.name)
            if (move.throw, move.cost) != (plain.throw, plain.cost) or not for_one_roll(source):
                moves.append(move)
    called = profile.invoking(extras.trait)
    return Form(tuple(moves), guard_of(called), called.damage_threshold, _tested(profile))


def boxes_filled(artist: ArtistFields) -> int:
    return sum(map(artist.stress.filled, TRACKS))


def boxes_taken(fight: Fight, artist: ArtistFields) -> tuple[int, ...]:
    """The boxes that blows have filled on each track in this fight."""
    struck = list(fight.tracks_struck.get(artist.name, ()))
    # A fight that an earlier release began has counted boxes, but not their tracks.
    untracked = fight.boxes_taken.get(artist.name, 0) - len(struck)
    struck += [max(TRACKS, key=artist.stress.filled)] * untracked
    return tuple(map(struck.count, TRACKS))


def guard_of(profile: Profile) -> Guard:
    return Guard(profile.hardness, profile.bonus("damage"))


def _move(profile: Profile, name: str, extras: Extras, invokes: str = "") -> Move:
    artist = profile.artist
    if name == BARE:
        attack, cost, throw = artist.attack, 0, bare_throw(profile, extras)
    else:
        attack = profile.attacks[name]
        cost, throw = attack_cost(profile, name, extras), attack_throw(profile, name, extras)
    charm = None if name in artist.techniques else holding(artist.worn, name)
    charged = bool(charm and charm.charges is not None)
    type = (attack and attack.type) or ""
    return Move(name, type, _track(profile, attack), cost, throw, charged, invokes)


def _track(profile: Profile, attack: Attack | None) -> Track:
    if attack and attack.track:
        return attack.track
    return "mental" if attack and attack.type in profile.rules.mental_types else "physical"


def bears_on_fights(profile: Profile, effect: Effect) -> bool:
    artist = profile.artist
    attacks = {**profile.attacks, **({BARE: artist.attack} if artist.attack else {})}
    words = [COMBAT, BARE, artist.fights_with or "fighting", *attacks]
    words += [word for a in attacks.values() for word in (a.type, *a.aspects) if word]
    if skill := artist.skills.get(artist.fights_with or ""):
        words += [skill.attribute, skill.talent or GROUP_OF[skill.attribute]]
    counts = (
        effect.kind and effect.unit not in _PEACEFUL and not effect.when.endswith("when cycling")
    )
    return bool(counts and (not effect.on or effect.is_on(words)))


def for_one_roll(source: Source) -> bool:
    """Whether all that invoking it does is to change one roll, or its cost."""
    counting = (effect for effect in source.effects if effect.kind)
    return all(each.unit in (*ON_DICE, "cost") and not each.lasts for each in counting)


def _to_invoke(profile: Profile, ordered: Sequence[str]) -> Iterator[Source]:
    for source in profile.sources:
        left = profile.uses_left(source)
        wanted = source.name in ordered or (left and for_one_roll(source))
        if wanted and left != 0 and not holding(profile.artist.ongoing, source.name):
            yield source
