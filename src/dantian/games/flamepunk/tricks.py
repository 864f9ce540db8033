"""Improvised effects: an attack that is after something besides damage, such as a blocked exit."""

from dataclasses import replace
from typing import Final

from dantian.engine import Count, Name, Options, Policy, Term, entered, lay
from dantian.errors import Illegal, Invalid, Way
from dantian.games.flamepunk.effects import FlameEffect
from dantian.games.flamepunk.rules import Rules, Table
from dantian.games.flamepunk.sheets import Blockade, Entity
from dantian.games.flamepunk.terms import wording
from dantian.games.flamepunk.travel import Exit, require_exit

BLOCKING: Final = "block an exit"


def improvised(text: str) -> tuple[str, list[FlameEffect]]:
    """A trick's name, and the effects that it lays. Mere words lay none."""
    if len(text) > 2 and text[0] == text[-1] == '"':
        return text[1:-1], []
    name, _, rest = text.partition(":") if ":" in text else ("", "", text)
    if not (effects := FlameEffect.read(rest)):
        return text, []
    fight = FlameEffect.span("this fight")
    lasting = [replace(effect, lasts=effect.lasts or fight) for effect in effects]
    return name.strip() or effects[0].worth, lasting


class Trick(Options, frozen=True, kw_only=True):
    """An improvised effect.

    Args:
        effect: What a hit does to the target: words, or a name and effects, as in
            "Dazzled: -1 die for 2 rounds". The same name again is the same trick.
        block: Stand between the target and the pathway to this node.
        cinematic: Whether the effect is cinematic or a grab for advantage. The GM is asked.
        raise_: The GM's own increase in defence for the effect, in place of the suggested one.
    """

    effect: Name | None = None
    block: Exit | None = None
    cinematic: bool | None = None
    raise_: Count | None = None

    @property
    def name(self) -> str:
        """What makes two tricks the same one. It is empty for a plain attack."""
        return BLOCKING if self.block else improvised(self.effect)[0] if self.effect else ""

    @property
    def unjudged(self) -> bool:
        """Whether the GM has yet to say how hard it is."""
        return bool(self.name) and self.cinematic is None and self.raise_ is None


NO_TRICK: Final = Trick()


def check_trick(table: Table, trick: Trick, attacker: Entity, target: Entity, node: str) -> None:
    if trick.effect and trick.block:
        cause = "An attack tries one improvised effect."
        raise Invalid(cause, Way("block the way", "effect", without=True))
    if not trick.name and (trick.cinematic is not None or trick.raise_ is not None):
        cause = "There is no improvised effect to judge."
        raise Invalid(cause, Way("try one", "effect"), Way("block an exit", "block"))
    if trick.effect and trick.effect[0] != '"':
        entered(table, [trick.effect.partition(":")[2] or trick.effect], target, trick.name)
    if trick.block:
        require_exit(table, node, trick.block)
        if Blockade(foe=target.name, exit=trick.block.name, at=node) in attacker.blocks:
            raise Illegal(f"{attacker.name} already keeps {target.name} from {trick.block.name}.")


def try_trick(table: Table, trick: Trick, attacker: Entity) -> list[Term]:
    """The defence that an effect adds. Trying it counts as a use, whether or not it lands."""
    if not trick.name:
        return []
    aim = f"block the way to {trick.block.name}" if trick.block else trick.effect
    table.work(f"Improvised effect: {aim}.")
    tried = (name for name in attacker.tricks if wording(name) == wording(trick.name))
    rules, name = table.rules, next(tried, trick.name)
    uses = attacker.tricks.get(name, 0)
    table.update(attacker, tricks=attacker.tricks | {name: uses + 1})
    if trick.raise_ is not None:
        return [Term("effect", trick.raise_)]
    styles = {
        "cinematic": Term("cinematic effect", rules.cinematic_raise, Rules.cinematic_raise),
        "advantage": Term("grab for advantage", rules.advantage_raise, Rules.advantage_raise),
    }
    if trick.unjudged:
        hints = {style: f"defence +{term.value}" for style, term in styles.items()}
        stern = Policy("an effect is a grab for advantage", lambda: "advantage")
        question = f"Is it cinematic, or a grab for advantage: {aim}?"
        style = table.pick(None, question, hints, policy=stern)
    else:
        style = "cinematic" if trick.cinematic else "advantage"
    return [styles[style], Term("used before", uses * rules.repeat_raise, Rules.repeat_raise)]


def land_trick(table: Table, trick: Trick, attacker: Entity, target: Entity) -> None:
    if trick.block and attacker.at:
        block = Blockade(foe=target.name, exit=trick.block.name, at=attacker.at)
        table.update(attacker, blocks=(*attacker.blocks, block))
        told = f"{attacker.name} blocks {target.name}'s way to {block.exit}."
        table.say(told, house=[Rules.brief_blocks, Rules.blocks_hold])
    elif trick.effect:
        name, effects = improvised(trick.effect)
        table.say(f"The effect takes hold on {target}: {name}.")
        if not effects:
            table.put(target, Entity.conditions, name)
            return
        with table.working():
            lay(table, target, name, effects)
