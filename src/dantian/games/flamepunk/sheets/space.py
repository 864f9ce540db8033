"""The lie of Flamespace: what joins what, who stands where, and so who senses whom."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Any, Literal

from dantian.engine import Audience, knows
from dantian.games.flamepunk.rules import Table


class Space:
    """It holds only names, since the sheets themselves ask it who knows of them."""

    def __init__(self, table: Table) -> None:
        def every(section: str) -> list[Any]:
            return table.all(table.world.game.sheets[section])

        self.exits: defaultdict[str, dict[str, str]] = defaultdict(dict)
        """For each node, the pathway to each of its neighbours."""
        nodes = {node.name for node in every("nodes") if not node.hidden}
        # To a player, a pathway from a node that they do not know has no ends.
        known = (way for way in every("pathways") if not way.hidden and knows(way, "between"))
        ways = [way for way in known if {*way.between} <= nodes]
        for way in ways:
            # Of two pathways between the same nodes, anyone would take the easier.
            start, end = way.between
            twins = (other for other in ways if {*other.between} == {start, end})
            easiest = min(twins, key=lambda w: w.defence) if end in self.exits[start] else way
            self.exits[start][end] = self.exits[end][start] = easiest.name

        self.present: defaultdict[str | None, list[str]] = defaultdict(list)
        self.bodies: defaultdict[str, list[str]] = defaultdict(list)
        """For each node, the blazers whose bodies lie in its aura zone."""
        for entity in (entities := every("entities")):
            self.present[entity.at].append(entity.name)
            for node in (knows(entity, "body") and entity.body) or ():
                self.bodies[node].append(entity.name)
        self.fellows = [e.name for e in entities if e.player and e.kind == "blazer" and not e.at]
        """The players who are in their bodies, and so together."""
        shared = table.rules.shared_senses
        self._sharing = dict.fromkeys(e.name for e in entities if e.player and shared)
        self.within = cache(self._within)
        self.around = cache(self._around)

    def range(self, start: str, end: str) -> Literal["coterminous", "proximal", "distal"]:
        if start == end:
            return "coterminous"
        return "proximal" if end in self.exits[start] else "distal"

    def audience(self, names: Iterable[str]) -> Audience:
        """These characters, and anyone with whom they share their senses."""
        told = dict.fromkeys(names)
        return tuple(told if self._sharing.keys().isdisjoint(told) else told | self._sharing)

    def _within(self, node: str) -> Audience:
        """Those who see all that happens in a node."""
        return self.audience(self.present[node])

    def _around(self, node: str) -> Audience:
        """Those who sense who is in a node."""
        return self.audience(name for n in (node, *self.exits[node]) for name in self.present[n])

    def at_the_stone(self, node: str) -> Audience:
        """The blazers who could enter a node from where their bodies are."""
        return self.audience(name for name in self.bodies[node] if name in self.present[None])


def space(table: Table) -> Space:
    return table.survey(Space)
