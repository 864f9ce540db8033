"""Improvised effects: an attack that is after something besides damage, such as a blocked exit."""

from typing import Final

from dantian.engine import Count, Name, Options, Policy
from dantian.errors import Illegal, Invalid
from dantian.games.flamepunk.house import Table
from dantian.games.flamepunk.rolls import Term
from dantian.games.flamepunk.sheets import Blockade, Entity, Node, key_in
from dantian.games.flamepunk.travel import require_exit

BLOCKING: Final = "block an exit"


class Trick(Options, frozen=True, kw_only=True):
    """An improvised effect.

    Args:
        effect: An improvised effect, in a few words. The same words again are the same trick.
        block: Stand between the target and the pathway to this node.
        cinematic: Whether the effect is cinematic or a grab for advantage. The GM is asked.
        raise_: The GM's own increase in defence for the effect, in place of the suggested one.
    """

    effect: Name | None = None
    block: Node | None = None
    cinematic: bool | None = None
    raise_: Count | None = None

    @property
    def name(self) -> str:
        """What makes two tricks the same one. It is empty for a plain attack."""
        return BLOCKING if self.block else self.effect or ""

    @property
    def unjudged(self) -> bool:
        """Whether the GM has yet to say how hard it is."""
        return bool(self.name) and self.cinematic is None and self.raise_ is None


NO_TRICK: Final = Trick()


def check_trick(table: Table, trick: Trick, attacker: Entity, target: Entity, node: str) -> None:
    if trick.effect and trick.block:
        raise Invalid("An attack tries one improvised effect. Give --effect or --block.")
    if not trick.name and (trick.cinematic is not None or trick.raise_ is not None):
        raise Invalid("--cinematic and --raise judge an effect. Add --effect or --block.")
    if trick.block:
        require_exit(table, node, trick.block)
        if Blockade(foe=target.name, exit=trick.block.name, at=node) in attacker.blocks:
            raise Illegal(f"{attacker.name} already keeps {target.name} from {trick.block.name}.")


def try_trick(table: Table, trick: Trick, attacker: Entity) -> list[Term]:
    """The defence that an effect adds. Trying it counts as a use, whether or not it lands."""
    if not trick.name:
        return []
    aim = f"block the way to {trick.block.name}" if trick.block else trick.effect
    table.say(f"Improvised effect: {aim}.")
    rules, name = table.rules, key_in(attacker.tricks, trick.name)
    uses = attacker.tricks.get(name, 0)
    table.update(attacker, tricks=attacker.tricks | {name: uses + 1})
    if trick.raise_ is not None:
        return [Term("effect", trick.raise_)]
    styles = {
        "cinematic": Term("cinematic effect", rules.cinematic_raise, ("cinematic_raise",)),
        "advantage": Term("grab for advantage", rules.advantage_raise, ("advantage_raise",)),
    }
    if trick.unjudged:
        hints = {style: f"defence +{term.value}" for style, term in styles.items()}
        stern = Policy("an effect is a grab for advantage", lambda: "advantage")
        style = table.pick(None, "Is it cinematic, or a grab for advantage?", hints, policy=stern)
    else:
        style = "cinematic" if trick.cinematic else "advantage"
    return [styles[style], Term("used before", uses * rules.repeat_raise, ("repeat_raise",))]


def land_trick(table: Table, trick: Trick, attacker: Entity, target: Entity) -> None:
    if trick.block and attacker.at:
        block = Blockade(foe=target.name, exit=trick.block.name, at=attacker.at)
        table.update(attacker, blocks=(*attacker.blocks, block))
        told = f"{attacker.name} blocks {target.name}'s way to {block.exit}."
        table.say(told, house="brief_blocks")
    elif trick.effect:
        table.update(target, conditions=tuple(dict.fromkeys((*target.conditions, trick.effect))))
        table.say(f"The effect takes hold on {target.name}: {trick.effect}.")
