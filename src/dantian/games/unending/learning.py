"""A technique's life: written down, learned phase by phase, integrated, and evolved."""

from dataclasses import replace
from typing import Annotated

from msgspec import Meta, Struct, structs

from dantian.engine import From, Name, Positive, action, effects_text
from dantian.engine.effects.units import EVERY_ROLL
from dantian.errors import Illegal
from dantian.games.unending.anam import pay
from dantian.games.unending.effects import Effect, Effects
from dantian.games.unending.overload import changing
from dantian.games.unending.rules import Rules, Table
from dantian.games.unending.sheets import Fight
from dantian.games.unending.sheets.artist import Artist
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.sheets.qualities import Trait
from dantian.games.unending.sheets.technique import Study, Technique
from dantian.games.unending.stress import check_able
from dantian.games.unending.terms import added, by_aspect, progress
from dantian.names import match, same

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
    old, new = technique.figures(before, rules), technique.figures(after, rules)
    usual = after.phase > 1 and after.phase not in technique.upgrades
    roll = f": {new.dice}d10s{10 - new.grade} for {new.cost} anam" if technique.is_move else ""
    gained = [effect for effect in new.passive if effect not in old.passive]
    gives = f", and gives {effects_text(gained)}" if gained else ""
    table.say(
        f"{technique.name} reaches phase {after.phase}/{technique.phases}{roll}{gives}.",
        house=usual and Rules.phase_growth,
    )
    if technique.integrated(after):
        table.say(f'It is integrated, and yields its first insight: "{after.insights[0]}"')
    with changing(table, artist):
        table.update(artist, techniques=artist.techniques | {technique.name: after})


@action(book="Techniques")
def technique(
    table: Table,
    text: Annotated[tuple[str, ...], Meta(min_length=1)],
    *,
    insights: Positive | None = None,
    passive: Effects = (),
    for_: Artist | None = None,
    neutral: bool = False,
) -> Written:
    """Add a technique to the campaign, pasted as the quest writes it.

    Args:
        text: Name (Attribute N) Type Technique GRADE (Aspect N, ...) Cost: N Anam Phases: N. The
            cost can be Passive, or go on "Upkeep: N per round". A Description: can follow.
        insights: How many insights it takes to evolve, the first included.
        passive: An effect that holds once it is learned, or while it is sustained.
        for_: An artist who has it, at the phase that is written as in "Phases: 2/6".
        neutral: Its type is meant, though it looks like a slip for another.

    Example:
        "Kiln Breath (Resolve 3) Archer Technique 2 (Fire 12, Earth 4) Cost: 3 Anam Phases: 4"
    """
    new, study = Technique.written(" ".join(text))
    new = structs.replace(new, insights=insights, passive=passive, neutral=neutral)
    table.title(f"A new technique: {table.add(new.settle(table)).name}")
    table.say(new.as_posted(new.figures(Study(), table.rules)))
    if for_:
        table.say(f"{for_} has it at phase {study.phase}.", to=for_.privy)
        _take_up(table, for_, new, new.with_first_insight(study))
    elif study.phase:
        table.book(f"No artist was named, so no one has it at phase {study.phase}.")
    return Written(new.name, sum(new.aspects.values()))


@action(book="Techniques", private="artist", party="artist")
def learn(table: Table, artist: Artist, technique: Technique) -> None:
    """Give an artist a technique to begin. They cycle anam into it to reach its first phase.

    Args:
        artist: Who comes by it, or "party".
        technique: The technique.

    Example:
        "Bo Shan" "Reed-Splitting Arrow"
    """
    if technique.name in artist.techniques:
        raise Illegal(f"{artist.name} already has {technique.name}, and can cycle anam into it.")
    check_requirements(table, artist, technique)
    table.title(f"{artist} begins {technique.name}")
    _take_up(table, artist, technique, Study())
    table.say(f"Its first phase takes {by_aspect(technique.aspects)} anam.")


def _take_up(table: Table, artist: Artist, technique: Technique, study: Study) -> None:
    if artist.privy:
        table.update(technique, hidden=False)
    with changing(table, artist):
        table.update(artist, techniques=artist.techniques | {technique.name: study})


@action(book="Techniques", by="artist", private="artist", open=["off"], offer=["off"])
def sustain(table: Table, artist: Artist, technique: Held, *, off: bool = False) -> None:
    """Raise a technique that has upkeep. Its cost and first upkeep are paid now.

    It lapses when its upkeep cannot be paid. One that is paid by the round lasts only in a fight.

    Args:
        artist: Whose it is.
        technique: The technique.
        off: Let it lapse.

    Example:
        "Lan Yue" "Mist Mantle"
    """
    check_able(table, artist)
    name = match(technique, artist.techniques, "technique")
    (sheet, figures), study = Profile(table, artist).techniques[name], artist.techniques[name]
    if not (sheet.upkeep and study.phase):
        raise Illegal(f"{name} is no learned technique with upkeep.", field="technique")
    if study.sustained != off:
        raise Illegal(f"{name} is {'not' if off else 'already'} sustained.")
    if not off and sheet.upkeep_per == "round" and artist.name not in table.the(Fight).fighters:
        raise Illegal(f"{name} is kept up by the round, and {artist.name} is in no fight.")
    table.title(f"{artist} {'drops' if off else 'sustains'} {name}")
    # The first period is paid in advance, or dropping it just before the end would be free.
    pay(table, artist, 0 if off else figures.cost + sheet.upkeep, name)
    with changing(table, artist):
        study = table.save(table.fresh(artist).studying(name, sustained=not off)).techniques[name]
        gives = effects_text(sheet.effects(study)) or "It holds"
        table.say(
            "Its effects stop."
            if off
            else f"{gives}, for {sheet.upkeep} anam a {sheet.upkeep_per}."
        )


def _integrated(table: Table, artist: Artist, text: str) -> tuple[Technique, Study]:
    name = match(text, artist.techniques, "technique")
    technique, study = table.get(Technique, name), artist.techniques[name]
    if not technique.integrated(study):
        raise Illegal(
            f"{name} is at phase {study.phase} of {technique.phases}. Insights come only once it "
            "is integrated, at its last phase."
        )
    return technique, study


@action(book="Insights", private="artist")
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
    if same(lesson, study.insights):
        raise Illegal(f"{artist.name} has had that insight already.", field="lesson")
    table.title(f"{artist} gains an insight into {sheet.name}")
    table.save(artist.studying(sheet.name, insights=(*study.insights, lesson)))
    count, needed = len(study.insights) + 1, sheet.insights_to_evolve(table.rules)
    told = f"Insights: {progress(count, needed, 1)}"
    if count >= needed:
        told += ", and it can evolve"
    table.say(f'"{lesson}"')
    table.say(told, house=not sheet.insights and Rules.usual_insights)
    return Understood(count, count >= needed)


@action(book="Insights", private="artist")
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
        new = table.add(structs.replace(Technique.written(into)[0].settle(table), hidden=True))
    else:
        new = table.find(Technique, into)
    if new.name in artist.techniques:
        raise Illegal(f"{artist.name} already has {new.name}. Describe a new technique.")
    check_requirements(table, artist, new)
    table.title(f"{artist} evolves {old.name}")
    begun = new.with_first_insight(Study(phase=min(rules.evolved_phase, new.phases)))
    figures = new.figures(begun, rules)
    table.say(f"It becomes: {new.as_posted(figures, begun.phase)}", house=Rules.evolved_phase)
    if artist.privy:
        table.update(new, hidden=False)
    # What held only while upkeep was paid does not become free.
    boons = old.effects(structs.replace(study, sustained=False))
    with changing(table, artist):
        others = {name: held for name, held in artist.techniques.items() if name != old.name}
        table.update(artist, techniques=others | {new.name: begun})
        if boons:
            legacy = Trait(name=f"Legacy of {old.name}", effects=tuple(map(_lasting, boons)))
            table.put(artist, Artist.traits, legacy)
            table.say(f"{artist}: {legacy}")
    return Written(new.name, figures.dice)


def _lasting(effect: Effect) -> Effect:
    """A passive as a trait must put it, so as to need no invoking."""
    on_any_roll = effect.kind and effect.kind.rolls and not effect.on
    return replace(effect, on=(EVERY_ROLL,)) if on_any_roll else effect
