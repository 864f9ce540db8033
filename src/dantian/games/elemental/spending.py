"""The casting roll, and how the caster divides its successes after seeing it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from dantian.dice import successes_text
from dantian.engine import Policy, total
from dantian.errors import Illegal
from dantian.games.elemental.amounts import shrunk
from dantian.games.elemental.pools import Pool
from dantian.games.elemental.rules import Table
from dantian.games.elemental.shapes import Shape
from dantian.games.elemental.sheets import Caster
from dantian.games.elemental.spells import Spell
from dantian.games.elemental.terms import LET_GO, SMALLER, SPARE_NO_ONE, UNCHANGED, UNLINKED, WHOLE


@dataclass(frozen=True)
class Spent:
    """A spell as it was cast in the end."""

    spell: Spell
    matter: int
    attack: int
    shape: Shape | None


def roll_and_spend(
    table: Table, caster: Caster, spell: Spell, pool: Pool
) -> tuple[int, Spent | None]:
    """Give the successes, and what they bought if the spell was cast."""
    if spell.needed > pool.dice + total(pool.free):
        raise Illegal(
            f"That takes {successes_text(spell.needed)}, and {caster.name} rolls only {pool.dice}d "
            "here. Ask for less matter or fewer options."
        )
    if not (successes := pool.roll(table, caster, "Casting")):
        table.say("No success: the spell fails.")
        return 0, None
    if successes < spell.needed:
        table.say(
            f"The roll falls short: {successes_text(successes)} of the {spell.needed} needed."
        )
    if not (chosen := _settle_on(table, caster, spell, successes)):
        table.say("Nothing comes of it.")
        return successes, None
    matter = _divide(table, caster, chosen, successes)
    left = successes - chosen.overhead - matter
    attack = left if chosen.targets.opposed else 0
    unused = f", {left - attack} unused" if left > attack else ""
    chosen.tell_cost(table, successes_text(successes) + unused, matter, attack)
    chosen.tell_amount(table, matter)
    return successes, Spent(chosen, matter, attack, chosen.shape_with(matter))


def _settle_on(table: Table, caster: Caster, spell: Spell, successes: int) -> Spell | None:
    """Options are paid for after the roll, so the caster may drop one, or must give up more."""
    short = successes < spell.needed
    if not short and (spell.wish is not None or not spell.targets.opposed):
        return spell
    versions = {WHOLE: spell, **dict(_without_an_option(spell))}
    if short:
        versions = {SMALLER: spell, **dict(_without_an_option(spell)), **dict(_narrowed(spell))}
    afforded = {name: paid for name, each in versions.items() if (paid := _within(each, successes))}
    offers = {name: _offer(each) for name, each in afforded.items()}
    question = f"{successes_text(successes)}, and the spell takes {spell.needed}. What is cast?"
    answer = table.pick(
        caster,
        question,
        offers | ({LET_GO: "make nothing"} if short else {}),
        topic="short" if short else "options",
        policy=Policy("no settling for a lesser spell", lambda: LET_GO if short else WHOLE),
    )
    if answer not in (WHOLE, LET_GO):
        table.say(f"{caster} settles for less: {answer}.")
    return afforded.get(answer)


def _offer(spell: Spell) -> str:
    shape = spell.shape_with(spell.matter)
    return f"{spell}{f', as {shape.words}' if shape else ''}; takes {spell.needed}"


def _without_an_option(spell: Spell) -> Iterator[tuple[str, Spell]]:
    substance, targets = spell.substance, spell.targets
    for form in substance.forms:
        others = tuple(each for each in substance.forms if each != form)
        yield f"not {form}", replace(spell, substance=replace(substance, forms=others))
    if len(substance.forms) > 1:
        yield UNCHANGED, replace(spell, substance=replace(substance, forms=()))
    if targets.manner == "fired":
        yield "thrown", replace(spell, targets=replace(targets, manner="thrown"))
    if targets.spared:
        yield SPARE_NO_ONE, replace(spell, targets=replace(targets, spared=()))


def _narrowed(spell: Spell) -> Iterator[tuple[str, Spell]]:
    targets = spell.targets
    if targets.linked and targets.group:
        yield UNLINKED, replace(spell, targets=replace(targets, linked=()))
    for target in targets.affected if targets.group or targets.linked else ():
        alone = replace(targets, members=(target,), linked=(), spared=(), zone=False)
        yield f"only {target.name}", replace(spell, targets=alone)


def _within(spell: Spell, successes: int) -> Spell | None:
    """The spell, with its shape scaled down if need be, if these successes can pay for it."""
    matter = successes - spell.overhead
    if matter < 0:
        return None
    if spell.wish is not None and spell.wish <= matter:
        return spell if spell.allows(spell.wish) else None
    wished, spell = spell.wish is not None, replace(spell, wish=None)
    if spell.shape and matter < spell.matter:
        smaller = shrunk(spell.shape, spell.amount(matter).holds)
        spell = replace(spell, shape=smaller or spell.shape)
    if spell.needed > successes or not spell.allows(spell.matter):
        return None
    # Whoever wished for more matter, and has no attack to pay for, takes all that there is.
    eager = wished and spell.grows and not spell.targets.opposed
    return replace(spell, wish=_most(spell, matter)) if eager else spell


def _most(spell: Spell, spare: int) -> int:
    return max(takewhile(spell.allows, range(spell.matter, spare + 1)))


def _divide(table: Table, caster: Caster, spell: Spell, successes: int) -> int:
    """The successes that go to matter."""
    least, spare, opposed = spell.matter, successes - spell.overhead, spell.targets.opposed
    if spell.wish is not None or not (opposed or spell.grows):
        return least
    if (most := _most(spell, spare)) == least:
        return least
    question = f"{successes_text(spare)} to divide. How many go to matter?"
    if most < spare:
        question += f" The source allows at most {most}."
    if opposed:
        question += " The rest go to the attack."
        policy = Policy("only as much matter as is needed", lambda: least)
    else:
        policy = Policy("every spare success on matter", lambda: most)
    return table.number(caster, question, least, most, topic="matter", policy=policy)
