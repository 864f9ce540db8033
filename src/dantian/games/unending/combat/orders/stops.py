"""Reading when a fight is to stop for a vote."""

from dataclasses import replace
from typing import NamedTuple

from dantian.errors import Unknown
from dantian.games.unending.combat.moment import FOE, others_in
from dantian.games.unending.combat.orders.cast import Cast
from dantian.games.unending.combat.orders.pinning import unpinned
from dantian.games.unending.combat.tactic import told
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets.fight import Fight
from dantian.names import listed
from dantian.reading.condition import Compare, Condition
from dantian.reading.conditions import read_tests
from dantian.reading.spans import FILLER
from dantian.reading.words import Phrases, Words, phrases

_EVENTS = Phrases({f"at? (the? (first|next)|a|an)? {e}": e for e in ("box", "injury", "fall")})
_WHEN = phrases("when|once|if|until")


class Stop(NamedTuple):
    """At the first event of some kind, or when a condition on named fighters holds."""

    event: str = ""
    when: Condition | None = None

    @property
    def reason(self) -> str:
        """As onlookers are told it, who may not know the fighters' numbers."""
        return f"for {listed(others_in(self.when))}" if self.when else str(self)

    def __str__(self) -> str:
        return f"when {told(self.when)}" if self.when else f"at the first {self.event}"


def read_stop(table: Table, fight: Fight, text: str) -> Stop:
    """With no name, a condition is about the first fighter."""
    from dantian.games.unending.combat.orders.parts import check_direction
    from dantian.games.unending.combat.orders.topics import FightTopics

    words = Words(text := unpinned(table, text))
    if text in _EVENTS:
        return Stop(str(words.take(_EVENTS, "event")))
    cast = Cast.of(table, fight.first[0], fight.first, fight.second, gm=True)
    topics = FightTopics(cast)
    hint = (
        'A fight can stop at a "box", an "injury" or a "fall", or when it comes to something like '
        f'"{cast.name} at 2 boxes".'
    )

    def named(test: Condition) -> Condition:
        owners = {"": (cast.name,), FOE: cast.foes}
        if isinstance(test, Compare) and not test.whose.startswith("<"):
            kept, (name, *others) = (
                topics.settled(test, test.whose),
                owners.get(test.whose, [test.whose]),
            )
            if isinstance(kept, Compare) and not others:
                return replace(kept, whose=name)
        raise Unknown(f'"{text[:60]}" is not about one fighter\'s anam or boxes. {hint}')

    try:
        words.take(_WHEN, FILLER)
        when = words.reading(read_tests(words, topics), cast.known).sure(hint)
        check_direction(when, words, 0, cast.anam, awaited=True)
        return Stop(when=when.mapped(named))
    except Unknown as error:
        error.field = "until"
        raise
