"""The lie of Flamespace: what joins what, who stands where, and so who senses whom."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Literal

from dantian.engine import Audience

if TYPE_CHECKING:
    from dantian.games.flamepunk.sheets import Entity, Pathway

Range = Literal["coterminous", "proximal", "distal"]


class Space:
    def __init__(self, entities: list[Entity], pathways: list[Pathway], *, shared: bool) -> None:
        self.exits: defaultdict[str, dict[str, Pathway]] = defaultdict(dict)
        for pathway in pathways:
            start, end = pathway.between
            # Of two pathways between the same nodes, anyone would take the easier.
            if pathway.defence <= self.exits[start].get(end, pathway).defence:
                self.exits[start][end] = self.exits[end][start] = pathway
        self.present: defaultdict[str, list[Entity]] = defaultdict(list)
        for entity in entities:
            if entity.at:
                self.present[entity.at].append(entity)
        self.outside = [entity for entity in entities if not entity.at and entity.kind == "blazer"]
        self._party = dict.fromkeys(e.name for e in entities if e.player and shared)
        self.within = cache(self._within)
        self.around = cache(self._around)

    def range(self, start: str | None, end: str | None) -> Range:
        if start is None or end is None:
            return "distal"
        if start == end:
            return "coterminous"
        return "proximal" if end in self.exits[start] else "distal"

    def audience(self, names: Iterable[str]) -> Audience:
        """These characters, and anyone with whom they share their senses."""
        told = dict.fromkeys(names)
        return tuple(told if self._party.keys().isdisjoint(told) else told | self._party)

    def _within(self, node: str) -> Audience:
        """Those who see all that happens in a node."""
        return self.audience(entity.name for entity in self.present[node])

    def _around(self, node: str) -> Audience:
        """Those who sense who is in a node."""
        return self.audience(e.name for n in (node, *self.exits[node]) for e in self.present[n])

    def at_the_stone(self, node: str) -> Audience:
        """The blazers who could enter a node from where their bodies are."""
        return self.audience(e.name for e in self.outside if node in (e.body or ()))
