"""The Scene at a glance: who stands where, with what, among which lines and traps."""

from collections import defaultdict
from collections.abc import Iterator

from dantian.engine import (
    ANYONE,
    Acted,
    Block,
    Fact,
    Facts,
    Gauge,
    Line,
    Panel,
    Panels,
    Place,
    Token,
    Tone,
    Zones,
    action,
    knows,
    roll_call,
    scene_lines,
)
from dantian.games.seln.rules import Table
from dantian.games.seln.sheets import Clock, Cultivator, LeyLine, Match, Trap
from dantian.games.seln.soccer.picture import match_blocks, orders_in, score_line
from dantian.games.seln.terms import ELEMENTS, zone_key
from dantian.names import listed
from dantian.numbers import counted

_MOST_PANELS = 12
_MOST_TOKENS = 12
_ZONES_IN_A_ROW = 5


def board(table: Table) -> Iterator[Block]:
    yield Line(f"{table.the(Clock).time(table)}.")
    match = table.the(Match)
    if match.running:
        if not match.step:
            yield from orders_in(table, match)
        yield from match_blocks(table)
        return
    if match.winner:
        yield score_line(match)
    everyone = table.all(Cultivator)
    able = (who.name for who in everyone if who.player and not who.why_helpless(table))
    yield from roll_call(table.the(Acted).moves, able)
    places = _places(table, everyone)
    for start in range(0, len(places), _ZONES_IN_A_ROW):
        yield Zones(tuple(places[start : start + _ZONES_IN_A_ROW]))
    if lines := [Fact(line.name, _ley_text(line)) for line in table.all(LeyLine)]:
        yield Facts(tuple(lines))
    present = [
        who
        for who in everyone
        if knows(who, "ki") and (who.zone or who.player or who.aura < who.aura_max)
    ]
    present.sort(key=lambda who: not who.player)
    if present:
        yield Panels(tuple(_panel(table, who) for who in present[:_MOST_PANELS]))
    if len(present) > _MOST_PANELS:
        yield Line(f"And {len(present) - _MOST_PANELS} more, each on their own sheet.")


@action(title="The Scene", book="House rule", by=ANYONE, query=True)
def status(table: Table) -> None:
    """Show the clock, the zones with their traps and ley lines, and everyone's stocks.

    Example:
        --note "Where do we stand?"
    """
    table.show(*scene_lines(table), *board(table))


def _places(table: Table, everyone: list[Cultivator]) -> list[Place]:
    tokens: defaultdict[str, list[Token]] = defaultdict(list)
    spellings: dict[str, str] = {}

    def put(zone: str, token: Token) -> None:
        tokens[spellings.setdefault(zone_key(zone), zone)].append(token)

    for line in table.all(LeyLine):
        for zone in line.places if knows(line, "zone") else ():
            put(zone, Token(line.name, "ley line", "accent"))
    for trap in table.all(Trap):
        put(trap.zone, Token(trap.name, _trap_text(trap), "accent"))
    for who in everyone:
        if who.zone:
            put(who.zone, Token(who.name, "bound" if who.restraints else "", _tone(table, who)))
    return [
        Place(
            zone,
            tuple(here[:_MOST_TOKENS]),
            f"{len(here)} in all" if len(here) > _MOST_TOKENS else "",
        )
        for zone, here in tokens.items()
    ]


def _tone(table: Table, who: Cultivator) -> Tone:
    return "first" if who.camp in table.survey(_players_sides) else "second"


def _players_sides(table: Table) -> set[str]:
    return {who.camp for who in table.all(Cultivator) if who.player}


def _trap_text(trap: Trap) -> str:
    if not knows(trap, "stealth"):
        return "trap"
    fuse = f", goes off in {counted(trap.fuse, 'turn')}" if trap.fuse else ""
    return f"trap: Stealth {trap.stealth}, Defense {trap.defense}{fuse}"


def _ley_text(line: LeyLine) -> str:
    if not knows(line, "zone"):
        return "a ley line, not yet identified"
    parts = [f"{listed(map(str.title, line.elements))} at {line.zone}", "dry" if line.dry else ""]
    if knows(line, "reserve"):
        parts.append(f"reserve {line.reserve}")
        parts.append(f"fouled (Stealth {line.fouled.stealth})" if line.fouled else "")
        parts.append(f"identified by {listed(line.identified_by or ['no one'])}")
    elif knows(line, "known_fouled"):
        parts.append("fouled" if line.known_fouled else "")
    return ", ".join(filter(None, parts))


def _panel(table: Table, who: Cultivator) -> Panel:
    tags = {
        "hidden": who.hidden,
        f"{who.bonus_ki} Bonus Ki": who.bonus_ki,
        f"Penalty {who.next_penalty} next": who.next_penalty,
        "has jury rigged": who.jury_rigged,
        "has drawn": who.drew,
        f"following {who.following}": who.following,
        "can take no Actions": who.why_helpless(table),
        **dict.fromkeys(map(str, (*who.restraints, *who.ongoing)), True),
    }
    charge = (f"{e.title()} {who.charge[e]}/{who.charge_max[e]}" for e in ELEMENTS)
    return Panel(
        who.name,
        f"{who.side}, Circle {who.circle}",
        tuple(tag for tag, holds in tags.items() if holds),
        (
            Gauge("Aura", who.aura, who.aura_max, True),
            Gauge("Health", who.health, who.health_max, True),
        ),
        (Fact("Charge", ", ".join(charge)), *(Fact(n, str(c)) for n, c in who.counters.items())),
        _tone(table, who),
    )
