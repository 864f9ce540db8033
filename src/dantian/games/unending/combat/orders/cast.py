"""The names that one fighter's orders can use."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from dantian.engine import EVERYONE, knows
from dantian.games.unending.combat.tactic import Verb
from dantian.games.unending.rolls import BARE
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Artist, Technique
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.terms import WARDS
from dantian.names import ID, match
from dantian.reading.names import known_names
from dantian.reading.words import Phrases


class Thing(NamedTuple):
    """A move, pill, charm or trait of the fighter's, with what is done with it."""

    verb: Verb
    name: str
    type: str = ""
    cost: int = 0
    heals: bool = False
    refills: bool = False


@dataclass(frozen=True)
class Cast:
    name: str
    things: tuple[Thing, ...]
    fights_with: str
    anam: int
    allies: tuple[str, ...]
    foes: tuple[str, ...]
    everyone: tuple[str, ...]
    """With those who are not in the fight, for whom a move can be saved."""
    closed: tuple[str, ...]
    """The fighters whose sheets this one cannot see."""
    thresholds: tuple[tuple[str, int], ...]
    """The anam threshold of each of the rest."""
    picks: tuple[str, ...]
    """The foes' moves, as far as they are known."""
    techniques: tuple[str, ...]
    types: tuple[str, ...]

    @staticmethod
    def of(
        table: Table, name: str, allies: Sequence[str], foes: Sequence[str], *, gm: bool = False
    ) -> Cast:
        """A player's character sees only open sheets, unless it is the `gm` who asks."""
        artists = {each: table.get(Artist, each) for each in (name, *allies, *foes)}
        known = {n: Profile(table, a) for n, a in artists.items() if knows(a, "techniques")}
        own = Profile(table, artists[name])
        blind = own.artist.player and not gm
        seen = [n for n in known if n == name or not blind or artists[n].privy == EVERYONE]
        picks = {n: a.type for foe in foes if foe in known for n, a in known[foe].attacks.items()}
        return Cast(
            name,
            tuple({thing.name: thing for thing in _things(own)}.values()),
            own.artist.fights_with or "",
            own.artist.held,
            tuple(each for each in allies if each != name),
            tuple(foes),
            tuple(table.names(Artist)),
            tuple(each for each in artists if each not in seen),
            tuple((each, known[each].anam_threshold) for each in seen),
            tuple(picks),
            tuple(table.names(Technique)),
            tuple(dict.fromkeys(filter(None, (*table.rules.known_types, *picks.values())))),
        )

    def named(self, *verbs: Verb) -> list[Thing]:
        return [thing for thing in self.things if thing.verb in verbs]

    @cached_property
    def by_name(self) -> dict[str, Thing]:
        return {thing.name: thing for thing in self.things}

    @cached_property
    def whole_names(self) -> Phrases[str]:
        """Their things, by names that can mean nothing else."""
        skill = {self.fights_with: BARE} if self.fights_with else {}
        return Phrases(names=skill | {name: name for name in self.by_name})

    @cached_property
    def short_names(self) -> Phrases[str]:
        """Their things, by any word that tells one from the rest, or by a move's type."""
        counts = Counter(move.type for move in self.named("use"))
        typed = {
            f"{move.type} {noun}": move.name
            for move in self.named("use")
            if move.type and counts[move.type] == 1
            for noun in ("technique", "move", "attack", "art")
        }
        unarmed = {
            "bare (hands|handed|fists) | unarmed (attacks|strikes)?": BARE,
            "(basic|plain|mundane|normal) (attack|attacks)": BARE,
        }
        return Phrases(unarmed, typed | _short(list(self.by_name)))

    @cached_property
    def people(self) -> Phrases[str]:
        """A short name means someone in the fight before anyone else."""
        fighting = known_names((self.name, *self.allies, *self.foes), parts=True)
        everyone = known_names(self.everyone, parts=True)
        whole = {name: name for name in self.everyone}
        return Phrases(names={**everyone.names, **fighting.names, **whole})

    @cached_property
    def answerable(self) -> Phrases[str]:
        """What a foe can pick: a type, a move of theirs, or any technique."""
        types = {word: type for type in self.types for word in (type, f"{type}s")}
        whole = {name: name for name in (*self.techniques, *self.picks, BARE)}
        short = _short(self.techniques) | _short(self.picks)
        return Phrases({"bare hands": BARE}, short | whole | types)

    @property
    def known(self) -> list[str]:
        """What an unread word may be a slip for."""
        names = [*self.by_name, *self.picks, *self.types, *self.foes, *self.allies, self.name]
        return [*names, *(word for name in names for word in name.split() if len(word) > 3)]


def _short(names: Sequence[str]) -> dict[str, str]:
    short = dict(known_names(names, parts=True).names)
    return {f"{run}s": name for run, name in short.items()} | short


def _things(profile: Profile) -> Iterator[Thing]:
    for pill in profile.artist.pills:
        yield Thing("take", pill.name, heals=bool(pill.heals), refills=bool(pill.aspect))
    for source in profile.sources:
        if any(effect.unit in WARDS for effect in source.effects):
            yield Thing("negate", source.name)
        elif source.waits or profile.uses_left(source) is not None:
            yield Thing("invoke", source.name)
    for name, attack in profile.attacks.items():
        yield Thing("use", name, attack.type or "", attack.cost)
    yield Thing("use", BARE)


def fighter_named(table: Table, names: Sequence[str], text: str) -> str:
    return match(table.find(Artist, text).name if ID.fullmatch(text) else text, names, "fighter")
