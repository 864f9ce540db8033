"""What anam can be cycled into without being held: a technique, a charm, a step or a wound."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Final

from msgspec import structs

from dantian.engine import entry_named
from dantian.errors import Illegal
from dantian.games.unending.goods import gain_charm
from dantian.games.unending.learning import check_requirements, next_phase
from dantian.games.unending.rules import Rules, Table
from dantian.games.unending.sheets import Step
from dantian.games.unending.sheets.artist import Artist
from dantian.games.unending.sheets.belongings import Project
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.sheets.step import StepCost
from dantian.games.unending.sheets.technique import Study, Technique
from dantian.games.unending.stress import check_hurt, mend, points_to_heal
from dantian.games.unending.terms import added, by_aspect, progress, toward
from dantian.names import match, same
from dantian.numbers import rounded

ANY: Final = "any"
HEALING: Final = "healing"
POINTS_PER_ANAM = 2


@dataclass
class Vessel(ABC):
    table: Table
    owner: Artist
    name: str
    completed: bool = False
    """Whether this action has finished a phase, a charm, a step's anam or a cure."""

    @property
    def artist(self) -> Artist:
        return self.table.fresh(self.owner)

    @abstractmethod
    def check(self) -> None:
        """Refuse if it can take no anam at all."""

    @abstractmethod
    def needs(self) -> dict[str, int]:
        """What it still lacks by aspect, where `ANY` takes every aspect."""

    @abstractmethod
    def fill(self, aspect: str, amount: int) -> None:
        """Put in anam toward one of its needs."""

    def takes(self, aspect: str) -> bool:
        return aspect in (needs := self.needs()) or ANY in needs

    def check_takes(self, aspect: str) -> None:
        if not self.takes(aspect):
            raise Illegal(f"{self.name} needs {by_aspect(self.needs())} anam, and no {aspect}.")

    def pour(self, aspect: str, amount: int) -> int:
        """Put in as much as it needs, and give what is left."""
        for need in (aspect, ANY):
            if share := min(amount, self.needs().get(need, 0)):
                self.fill(need, share)
                amount -= share
        return amount


class Phase(Vessel):
    @property
    def technique(self) -> Technique:
        return self.table.get(Technique, self.name)

    @property
    def study(self) -> Study:
        return self.artist.techniques.get(self.name, Study())

    def check(self) -> None:
        if self.technique.integrated(self.study):
            raise Illegal(f"{self.name} is integrated. Only insights take it further.")
        if not self.study.phase:
            check_requirements(self.table, self.artist, self.technique)

    def _price(self) -> dict[str, int]:
        return self.technique.figures(self.study, self.table.rules).aspects

    def needs(self) -> dict[str, int]:
        if self.technique.integrated(self.study):
            return {}
        return added(self._price(), {aspect: -n for aspect, n in self.study.paid.items()})

    def fill(self, aspect: str, amount: int) -> None:
        study, begun = self.study, self.name in self.artist.techniques
        paid, price = added(study.paid, {aspect: amount}), self._price()
        self.table.save(self.artist.studying(self.name, paid=paid))
        others = toward(paid, {other: n for other, n in price.items() if other != aspect})
        told = f"{self.name}: {aspect} {progress(paid[aspect], price[aspect], amount)}"
        self.table.say(
            f"{told}, {others}" if others else told, house=not begun and Rules.open_archive
        )
        if not self.needs():
            next_phase(self.table, self.artist, self.technique)
            self.completed = True

    def pour(self, aspect: str, amount: int) -> int:
        left = super().pour(aspect, amount)
        while left and self.table.rules.surplus_flows_on and self.takes(aspect):
            left = super().pour(aspect, left)
        return left


class Infusion(Vessel):
    @property
    def project(self) -> Project:
        return entry_named(self.artist.projects, self.name, "unfinished charm")

    def check(self) -> None:
        if not (project := self.project).constructed:
            raise Illegal(
                f"{self.name} is not built yet: {project.built} of {project.design} successes."
            )

    def needs(self) -> dict[str, int]:
        return {} if self.completed else {ANY: self.project.build_target - self.project.infused}

    def fill(self, aspect: str, amount: int) -> None:
        artist, project = self.artist, self.project
        infused, target = project.infused + amount, project.build_target
        self.table.say(f"{self.name}: infused {progress(infused, target, amount)}")
        self.table.put(artist, Artist.projects, structs.replace(project, infused=infused))
        if infused == target:
            self.completed = True
            self.table.drop(artist, Artist.projects, project)
            gain_charm(self.table, artist, project.finished())


class Ascent(Vessel):
    @property
    def step(self) -> Step:
        own = self.artist.step_costs.get(self.name, StepCost())
        return self.table.get(Step, self.name).costing(own)

    def check(self) -> None:
        if not self.needs():
            raise Illegal(f"The step of {self.name} needs no more anam, and can be attempted.")

    def needs(self) -> dict[str, int]:
        return self.step.owed(self.artist.ascension)

    def fill(self, aspect: str, amount: int) -> None:
        before, price = self.artist.ascension, self.step.anam
        after = self.table.update(self.owner, ascension=added(before, {aspect: amount})).ascension
        told = progress(after[aspect], price[aspect], amount)
        self.completed = not self.needs()
        ready = ", paid in full" if self.completed else ""
        self.table.say(f"Toward {self.name}: {aspect} {told}{ready}")


class Cure(Vessel):
    def check(self) -> None:
        check_hurt(self.artist, "physical")

    def needs(self) -> dict[str, int]:
        anam = rounded(Fraction(points_to_heal(self.table, self.artist), POINTS_PER_ANAM), "up")
        return {ANY: anam} if anam else {}

    def fill(self, aspect: str, amount: int) -> None:
        points = amount * POINTS_PER_ANAM
        self.table.work(f"{amount} anam x {POINTS_PER_ANAM} = {points} points of healing.")
        self.completed = not mend(self.table, self.artist, points).filled


def _kinds(table: Table, artist: Artist) -> dict[str, type[Vessel]]:
    kinds: dict[str, type[Vessel]] = {HEALING: Cure}
    if step := Profile(table, artist).next_step:
        kinds[step.name] = Ascent
    kinds |= dict.fromkeys((project.name for project in artist.projects), Infusion)
    return kinds | dict.fromkeys(artist.techniques, Phase)


def vessels_of(table: Table, given: Mapping[str, Any]) -> list[str]:
    """The names worth trying for what an artist cycles into."""
    return list(_kinds(table, given["artist"])) if "artist" in given else []


def vessel_named(table: Table, artist: Artist, text: str) -> Vessel:
    """What the artist means to cycle into, if it can take anam."""
    kinds = _kinds(table, artist)
    if table.rules.open_archive and not same(text, kinds):
        kinds = {each.name: Phase for each in table.all(Technique) if not each.hidden} | kinds
    name = match(text, kinds, "technique, unfinished charm or next step")
    vessel = kinds[name](table, artist, name)
    vessel.check()
    return vessel
