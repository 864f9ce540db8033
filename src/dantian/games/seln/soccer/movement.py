"""The start of a round: upkeep, then movement and interception."""

from dantian.games.seln.rules import Rules
from dantian.games.seln.soccer import coach
from dantian.games.seln.soccer.contests import contest
from dantian.games.seln.soccer.deciding import by_name, captain, decide, or_no_one, pay
from dantian.games.seln.soccer.pitch import Athlete, Pitch, Side
from dantian.games.seln.terms import FORMATION, UPKEEP, Position

_MOST_INTERCEPTED = 2


def upkeep(pitch: Pitch) -> None:
    pitch.begin("upkeep")
    for side in pitch.sides:
        if side.boon == "no costs":
            pitch.table.say(f"{side.name} pay nothing this round, by the referee's favor.")
            continue
        paid = []
        for who in side.playing:
            if not who.charge[UPKEEP[who.position]]:
                _change_position(pitch, who)
            if not who.out:
                element = UPKEEP[who.position]
                left = who.charge[element] = who.charge[element] - 1
                paid.append(f"{who.name} {element.title()} {left + 1} -> {left}")
        if paid:
            pitch.table.book(f"{side.name}: {', '.join(paid)}.")


def _change_position(pitch: Pitch, who: Athlete) -> None:
    affordable = [
        position
        for position, element in UPKEEP.items()
        if who.charge[element]
        if pitch.rules.open_formation
        or len(who.side.in_position(position)) < FORMATION.count(position)
    ]
    options: dict[str, Position | None] = {**{p: p for p in affordable}, "leave": None}
    lack = f"{who.name} has no {UPKEEP[who.position].title()} Charge to stay {_a(who.position)}"
    position = decide(
        pitch,
        who,
        "become",
        f"{lack}. What now?",
        options,
        lambda: coach.position(who, affordable),
        lambda p: f"{who.charge[UPKEEP[p]]} {UPKEEP[p].title()} Charge" if p else "leave the field",
    )
    if position:
        who.position = position
        pitch.table.say(f"{lack}, and becomes {_a(position)}.", house=Rules.open_formation)
    else:
        who.out = "exhausted"
        pitch.highlight(f"{lack}, and leaves the field.", f"{who.name} is exhausted")


def _a(position: Position) -> str:
    return f"{'an' if position == 'interceptor' else 'a'} {position.title()}"


def movement(pitch: Pitch) -> None:
    """The away team, the storyteller's in the chapter, declares first. All then move at once."""
    pitch.begin("movement")
    free: list[Athlete] = []
    for side in (pitch.away, pitch.home):
        for who in side.playing:
            _declare(pitch, who)
        _intercept(pitch, side, free)
    movers = [(who, who.heading) for who in pitch.playing if who.heading is not None]
    for who, zone in movers:
        fare = 0 if who in free else pitch.fare(who, zone)
        crossed = any(min(who.zone, zone) < ruin < max(who.zone, zone) for ruin in pitch.destroyed)
        told = f"{who.name} reaches {pitch.zone_names[zone]}{'' if fare else ' for free'}."
        pitch.table.say(told, house=crossed and Rules.ruins_cost_charge)
        pay(pitch, who, fare, "The move")
        who.zone, who.heading = zone, None
    if not movers:
        pitch.table.work("No one moves.")


def _declare(pitch: Pitch, who: Athlete) -> None:
    if who.helpless:
        pitch.table.say(f"{who.name} can take no Actions.", house=Rules.bound_can_move)
        if not pitch.rules.bound_can_move:
            return
    if who.pinned:
        who.pinned = False
        pitch.table.say(f"{who.name} is faking an injury, and may not move.")
        return
    stamina = who.stamina
    reach = [z for z in pitch.standing if z != who.zone and pitch.fare(who, z) <= stamina]
    zone = decide(
        pitch,
        who,
        "move",
        f"Where does {who.name} go from {pitch.zone_names[who.zone]}?",
        {"stay": who.zone} | pitch.named(reach),
        lambda: coach.destination(pitch, who, reach),
        lambda zone: f"{pitch.fare(who, zone)} of {stamina} Charge",
    )
    if zone != who.zone:
        who.heading = zone
        pitch.table.say(f"{who.name} makes for {pitch.zone_names[zone]}.")


def _moving(side: Side) -> list[Athlete]:
    return [who for who in side.playing if who.heading is not None]


def _intercept(pitch: Pitch, side: Side, free: list[Athlete]) -> None:
    marked: dict[Athlete, Athlete] = {}
    # Those with orders choose first, so that the coach does not take their marks.
    interceptors = [a for a in side.foes.in_position(pitch.rules.intercepting) if not a.helpless]
    for who in sorted(interceptors, key=lambda who: "intercept" not in who.orders):
        unmarked = [mover for mover in _moving(side) if mover not in marked]
        if len(marked) < _MOST_INTERCEPTED and (mover := _mark(pitch, who, "intercept", unmarked)):
            marked[mover] = who
    for mover, who in marked.items():
        if mover.heading is None:
            continue
        went = contest(pitch, who, "air", "intercept", f"intercepts {mover.name}", mover)
        if went.succeeded:
            _stop(pitch, mover)
        if went.outcome == "flourish" and (second := _mark(pitch, who, "stop", _moving(side))):
            _stop(pitch, second)
        if went.outcome == "disaster":
            _slip_free(pitch, side, free)


def _mark(pitch: Pitch, who: Athlete, topic: str, movers: list[Athlete]) -> Athlete | None:
    question = f"Whom does {who.name} {'intercept' if topic == 'intercept' else 'also stop'}?"
    return decide(pitch, who, topic, question, or_no_one(movers), lambda: coach.threat(movers))


def _stop(pitch: Pitch, mover: Athlete) -> None:
    mover.heading = None
    pitch.table.say(f"{mover.name} is held in {pitch.zone_names[mover.zone]}.")


def _slip_free(pitch: Pitch, side: Side, free: list[Athlete]) -> None:
    if paying := [mover for mover in _moving(side) if mover not in free]:
        question, advice = "Who moves for free?", lambda: coach.neediest(paying)
        free.append(decide(pitch, captain(side), "slip", question, by_name(paying), advice))
