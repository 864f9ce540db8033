"""The middle of a round: Breakers pummel, then Strikers score or reinforce."""

from collections import Counter

from dantian.engine import Term
from dantian.games.seln.rules import Rules
from dantian.games.seln.soccer import coach
from dantian.games.seln.soccer.contests import contest
from dantian.games.seln.soccer.deciding import by_name, decide, pay
from dantian.games.seln.soccer.pitch import Athlete, Pitch
from dantian.games.seln.terms import ELEMENTS, Element, Position

_BRUISES = {"disaster": 0, "failure": 0, "success": 1, "flourish": 2}
_REINFORCEMENT = 2


def _acting(pitch: Pitch, position: Position) -> list[Athlete]:
    free = (who for who in pitch.playing if not (who.watched or who.helpless))
    return [who for who in free if who.position == position]


def pummel(pitch: Pitch) -> None:
    """Payments wait until every Breaker has rolled, so two can take each other out."""
    blows = [
        (breaker, foe)
        for breaker in _acting(pitch, "breaker")
        for foe in breaker.side.foes.playing
        if foe.zone == breaker.zone
    ]
    if blows:
        pitch.begin("Breakers")
    owed: Counter[Athlete] = Counter()
    for breaker, foe in blows:
        went = contest(pitch, breaker, "earth", "pummel", f"pummels {foe.name}", foe)
        owed[foe] += _BRUISES[went.outcome]
    for foe, amount in owed.items():
        if amount <= foe.stamina:
            pay(pitch, foe, amount, "Pummelled")
        else:
            foe.out = "exhausted"
            told = f"{foe.name} cannot pay {amount} Charge, and leaves the field."
            pitch.highlight(told, f"{foe.name} is pummelled off")


def strike(pitch: Pitch) -> None:
    if strikers := _acting(pitch, "striker"):
        pitch.begin("Strikers")
    # Fire that one team is granted must not guard a goal before the other's can.
    for side in pitch.sides if pitch.at_once else ():
        side.braced = side.guard
    for striker in strikers:
        play = _choose_play(pitch, striker)
        if isinstance(play, Athlete):
            _reinforce(pitch, striker, play)
        elif play == "score":
            _shoot(pitch, striker)
        else:
            pitch.table.say(f"{striker.name} holds back.")
    for side in pitch.sides:
        side.braced = None


def _choose_play(pitch: Pitch, who: Athlete) -> Athlete | str:
    in_range = who.zone in who.side.foes.half
    allies = [ally for ally in who.side.playing if ally is not who and _room(pitch, ally)]
    options: dict[str, Athlete | str] = {"score": "score"} if in_range else {}
    options |= by_name(allies)
    options["pass"] = "pass"

    def advice() -> Athlete | str:
        if in_range and (not allies or coach.shot_is_on(pitch, who)):
            return "score"
        return coach.neediest(allies) if allies else "pass"

    def hint(play: Athlete | str) -> str:
        if isinstance(play, Athlete):
            return f"reinforce; has {play.stamina} Charge"
        return f"shoot, at a Penalty of {who.side.foes.guard}" if play == "score" else "do nothing"

    return decide(pitch, who, "strike", f"What does {who.name} do?", options, advice, hint)


def _shoot(pitch: Pitch, who: Athlete) -> None:
    keeper = pitch.keeper(who.side.foes)
    guard = Term("for the foes' Fire Charge", -who.side.foes.guard)
    if not keeper or contest(pitch, who, "fire", "shot", "shoots", keeper, guard).succeeded:
        who.side.score += 1
        pitch.scored = True
        score = ", ".join(f"{side.name} {side.score}" for side in pitch.sides)
        pitch.highlight(f"{who.name} scores! {score}.", f"{who.name} scores")


def _room(pitch: Pitch, ally: Athlete) -> list[Element]:
    most, capped = ally.sheet.charge_max, not pitch.rules.reinforce_past_maximum
    return [e for e in ELEMENTS if not capped or ally.charge[e] < most[e]]


def _reinforce(pitch: Pitch, who: Athlete, ally: Athlete) -> None:
    room, most = _room(pitch, ally), ally.sheet.charge_max
    element = decide(
        pitch,
        who,
        "grant",
        f"Which Charge does {ally.name} gain?",
        {element: element for element in room},
        lambda: coach.top_up(ally, room),
        lambda element: f"has {ally.charge[element]} of {most[element]}",
    )
    was = ally.charge[element]
    over = was + _REINFORCEMENT > most[element]
    capped = over and not pitch.rules.reinforce_past_maximum
    now = ally.charge[element] = most[element] if capped else was + _REINFORCEMENT
    pitch.table.say(
        f"{who.name} reinforces {ally.name}: {element.title()} {was} -> {now} of {most[element]}.",
        house=over and Rules.reinforce_past_maximum,
    )
