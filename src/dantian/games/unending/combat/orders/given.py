"""The orders that are given for a fight: whose they are, and what they come to."""

from __future__ import annotations

import re
from collections.abc import Sequence

from dantian.errors import Unknown
from dantian.games.unending.combat.orders.cast import Cast, fighter_named
from dantian.games.unending.combat.orders.pinning import OWNER, unpinned
from dantian.games.unending.combat.orders.understood import Understood
from dantian.games.unending.combat.tactic import Style
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Technique
from dantian.games.unending.sheets.fight import Fight
from dantian.names import fold

_PLAN = re.compile(r"\[\s*[x✓✔]\s*\]\W*((?:battle )?plan\b[^\[\n]*)", re.IGNORECASE)


def rivals_in(texts: Sequence[str]) -> list[tuple[str, str]]:
    """Tactics to compare, each with its name. A ticked "Plan" begins one that runs to the next."""
    rivals: list[tuple[str, str]] = []
    planning = False
    for text in texts:
        for part in text.splitlines() if _PLAN.search(text) else [text]:
            if plan := _PLAN.search(part):
                rivals.append((plan[1].strip(), part))
                planning = True
            elif planning and fold(part) != "greedy":
                rivals[-1] = rivals[-1][0], f"{rivals[-1][1]}\n{part}"
            elif part.strip():
                rivals.append((part, part))
                planning = False
    return rivals


def owner_of(table: Table, fight: Fight, text: str) -> tuple[str, str]:
    """Whose tactic "NAME: ORDERS" is, and its orders. Without a name it is the first fighter's."""
    owned, first = OWNER.fullmatch(text), fight.first[0]
    if not owned or any(fold(n).startswith(f"{fold(owned[1])}:") for n in table.names(Technique)):
        return first, text
    try:
        return fighter_named(table, fight.fighters, owned[1]), owned[2]
    except Unknown:
        # It may be "Priority: ...". If it is a name, the orders will not read.
        return first, text


def read_tactic(
    table: Table, fight: Fight, name: str, texts: Sequence[str], style: Style, opening: int
) -> Understood:
    """One fighter's orders. A sequence of moves begins in the `opening` round."""
    # The reader is large, and most commands have no orders to read.
    from dantian.games.unending.combat.orders.tactics import understand

    foes = fight.foes(name)
    cast = Cast.of(table, name, [each for each in fight.fighters if each not in foes], foes)
    return understand(cast, tuple(unpinned(table, text) for text in texts), style, opening)
