"""A technique's life: written down, learned phase by phase, integrated, and evolved."""

from typing import Annotated

from msgspec import Meta, Struct, structs

from dantian.engine import From, Name, Positive, action
from dantian.errors import Illegal
from dantian.games.unending.effects import Effect, effects_text
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets.artist import Artist, begin
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.sheets.qualities import Trait
from dantian.games.unending.sheets.technique import Study, Technique
from dantian.games.unending.stress import refit
from dantian.games.unending.terms import added, by_aspect, moved
from dantian.names import match

Held = Annotated[str, From("techniques")]


class Written(Struct, frozen=True):
    name: str
    dice: int


class Understood(Struct, frozen=True):
    insights: int
    can_evolve: bool


def check_requirements(table: Table, artist: Artist, technique: Technique) -> None:
    profile = Profile(table, artist)
    for attribute, least in technique.requires.items():
        if (has := profile.attribute(attribute)) < least:
            raise Illegal(
                f"{technique.name} needs {attribute.title()} {least}, and {artist.name} has {has}."
            )


def next_phase(table: Table, artist: Artist, technique: Technique) -> None:
    """A phase has been paid for."""
    rules, before = table.rules, artist.techniques[technique.name]
    after = structs.replace(before, phase=before.phase + 1, paid={})
    if before.phase:
        # An artist's own figures grow as the sheet's do.
        upgrade = technique.upgrade(after.phase, rules)
        own = before.aspects and added(before.aspects, upgrade.aspects)
        cut = before.cost is not None and upgrade.cost is not None and upgrade.cost < before.cost
        after = structs.replace(after, aspects=own, cost=None if cut else before.cost)
    after = technique.with_first_insight(after)
    table.update(artist, techniques=artist.techniques | {technique.name: after})
    old, new = technique.figures(before, rules), technique.figures(after, rules)
    table.say(
        f"{technique.name} reaches phase {after.phase} of {technique.phases}: "
        f"{new.dice}d10s{10 - new.grade} ({by_aspect(new.aspects)}) for {new.cost} anam.",
        house="phase_growth" * (after.phase > 1 and after.phase not in technique.upgrades),
    )
    if gained := new.passive[len(old.passive) :]:
        table.say(f"It now gives: {effects_text(gained)}.")
    if technique.integrated(after):
        table.say(f'It is integrated, and yields its first insight: "{after.insights[0]}"')
    refit(table, artist)


@action()
def technique(
    table: Table,
    text: Annotated[tuple[str, ...], Meta(min_length=1)],
    *,
    insights: Positive | None = None,
) -> Written:
    """Add a technique to the campaign, pasted as the quest writes it.

    Args:
        text: Name (Attribute N) Type Technique GRADE (Aspect N, ...) Cost: N Anam Phases: N, and
            if you like, Description: and some words.
        insights: How many insights it takes to evolve, the first included.

    Example:
        "Kiln Breath (Resolve 3) Archer Technique 2 (Fire 12, Earth 4) Cost: 3 Anam Phases: 4"
    """
    new = table.add(structs.replace(Technique.written(" ".join(text)), insights=insights))
    table.title(f"A new technique: {new.name}")
    table.say(str(new))
    return Written(new.name, sum(new.aspects.values()))


@action()
def learn(table: Table, artist: Artist, technique: Technique) -> None:
    """Give an artist a technique to begin. They cycle anam into it to reach its first phase.

    Args:
        artist: Who comes by it.
        technique: The technique.

    Example:
        "Bo Shan" "Reed-Splitting Arrow"
    """
    if technique.name in artist.techniques:
        raise Illegal(f"{artist.name} already has {technique.name}. Use `cycle --into`.")
    check_requirements(table, artist, technique)
    begin(table, artist, f"begins {technique.name}")
    _take_up(table, artist, technique, Study())
    table.say(f"Its first phase takes {by_aspect(technique.aspects)} anam.")


def _take_up(table: Table, artist: Artist, technique: Technique, study: Study) -> None:
    table.update(artist, techniques=artist.techniques | {technique.name: study})
    if artist.privy:
        table.update(technique, hidden=False)


def _integrated(table: Table, artist: Artist, text: str) -> tuple[Technique, Study]:
    name = match(text, artist.techniques, "technique")
    technique, study = table.get(Technique, name), artist.techniques[name]
    if not technique.integrated(study):
        raise Illegal(
            f"{name} is at phase {study.phase} of {technique.phases}. Insights come only once it "
            "is integrated, at its last phase."
        )
    return technique, study


@action()
def insight(table: Table, artist: Artist, technique: Held, lesson: Name) -> Understood:
    """Record an insight into an integrated technique.

    Args:
        artist: Who has it.
        technique: What it is an insight into.
        lesson: The insight.

    Example:
        "Bo Shan" "Ox Shoulders the Gate" "A door is a wall that has been persuaded"
    """
    sheet, study = _integrated(table, artist, technique)
    begin(table, artist, f"gains an insight into {sheet.name}")
    study = structs.replace(study, insights=(*study.insights, lesson))
    table.update(artist, techniques=artist.techniques | {sheet.name: study})
    count, needed = len(study.insights), sheet.insights_to_evolve(table.rules)
    table.say(f'"{lesson}"')
    table.say(
        f"Insights {moved(count - 1, count, needed)}." + " It can evolve." * (count >= needed),
        house="" if sheet.insights else "usual_insights",
    )
    return Understood(count, count >= needed)


@action()
def evolve(table: Table, artist: Artist, technique: Held, *, into: Name) -> Written:
    """Turn a technique with enough insights into a new one. Its passive effects stay, as a trait.

    Args:
        artist: Whose technique it is.
        technique: The one that evolves.
        into: The new one: a technique of the campaign, or one pasted as the quest writes it.

    Example:
        "Bo Shan" "Ox Shoulders the Gate" --into "Landslide Fist"
    """
    rules = table.rules
    old, study = _integrated(table, artist, technique)
    if len(study.insights) < (needed := old.insights_to_evolve(rules)):
        raise Illegal(f"{old.name} has {len(study.insights)} of the {needed} insights to evolve.")
    if "phases:" in into.lower():
        new = table.add(structs.replace(Technique.written(into), hidden=True))
    else:
        new = table.find(Technique, into)
    if new.name in artist.techniques:
        raise Illegal(f"{artist.name} already has {new.name}. Describe a new technique.")
    check_requirements(table, artist, new)
    begin(table, artist, f"evolves {old.name}")
    others = {name: held for name, held in artist.techniques.items() if name != old.name}
    artist = table.update(artist, techniques=others)
    begun = new.with_first_insight(Study(phase=min(rules.evolved_phase, new.phases)))
    _take_up(table, artist, new, begun)
    table.say(f"It becomes: {new}", house="evolved_phase")
    if boons := tuple(map(_lasting, old.figures(study, rules).passive)):
        name = f"Legacy of {old.name}"
        kept = (trait for trait in artist.traits if trait.name != name)
        table.update(artist, traits=(*kept, Trait(name=name, effects=boons)))
        table.say(f"{name}: {effects_text(boons)}.")
    refit(table, artist)
    return Written(new.name, new.figures(begun, rules).dice)


def _lasting(effect: Effect) -> Effect:
    """A passive as a trait must put it, so as to need no invoking."""
    if effect.kind and effect.kind.rolls and not effect.on:
        return Effect(effect.unit, effect.amount, ("all",))
    return effect
