"""The referee: who watches, plays favorites and wrecks the pitch."""

from dantian.dice import Sum
from dantian.games.seln.rules import Rules
from dantian.games.seln.sheets import Claim
from dantian.games.seln.soccer import coach
from dantian.games.seln.soccer.contests import contest
from dantian.games.seln.soccer.deciding import captain, decide, or_no_one, pay
from dantian.games.seln.soccer.pitch import MIDFIELD, Athlete, Pitch, Side
from dantian.games.seln.terms import ZONES
from dantian.names import listed

_RED_FLAGS_FROM, _FINE = 10, 2


def watch(pitch: Pitch) -> None:
    """The referee moves, and everyone there Challenges Water to keep their action."""
    pitch.begin("the referee")
    if not pitch.playing or not _move_referee(pitch):
        return
    for who in pitch.playing:
        if who.zone == pitch.referee:
            went = contest(pitch, who, "water", "referee", "acts innocent", None)
            who.watched = not went.succeeded
    if watched := [who.name for who in pitch.playing if who.watched]:
        pitch.table.say(f"Watched, and so with no action this round: {listed(watched)}.")


def _move_referee(pitch: Pitch) -> bool:
    """Gives whether the referee then watches the zone."""
    claim, pitch.claim = pitch.claim or Claim(), None
    if claim.called_to and (zone := ZONES.index(claim.called_to)) in pitch.standing:
        told = f"The referee keeps to {pitch.zone_names[zone]}, as arranged."
    else:
        zone = (target := _random_player(pitch, "Referee")).zone
        told = f"The referee goes to {target.name}, in {pitch.zone_names[zone]}."
    barred = {who.zone: who for who in pitch.playing if who.name in claim.barred_by}
    if zone not in barred:
        pitch.referee = zone
        pitch.table.say(told)
        return True
    cornered = pitch.referee in barred
    told = f"The referee dares not go to {barred[zone].name}'s zone, and stays put."
    pitch.table.say(told, house=cornered and Rules.cowed_referee_watches)
    return not cornered or pitch.rules.cowed_referee_watches


def _random_player(pitch: Pitch, label: str) -> Athlete:
    with pitch.table.working():
        while (who := pitch.roster[pitch.table.roll(Sum(1, len(pitch.roster)), label) - 1]).out:
            pitch.table.say(f"{who.name} has left the field: roll again.")
    return who


def play_favorites(pitch: Pitch) -> None:
    pitch.step = "Favor"
    level = pitch.home.favor == pitch.away.favor
    if level:
        pitch.table.work(f"Favor is level at {pitch.home.favor}.", house=Rules.equal_favor)
    for side in pitch.sides:
        side.boon = None
        if side.playing and (
            pitch.rules.equal_favor == "each" if level else side.favor > side.foes.favor
        ):
            _favor(pitch, side)


def _favor(pitch: Pitch, side: Side) -> None:
    face = pitch.table.roll(Sum(1, 6), f"The referee favors {side.name}")
    if face <= 2:
        side.boon = "no costs"
        pitch.table.say(f"{side.name} pay no upkeep and move for free next round.")
    elif face >= 5:
        side.boon = "bonus ki"
        pitch.table.say(f"{side.name} add a Bonus Ki to every Challenge next round.")
    else:
        _free_move(pitch, side)


def _free_move(pitch: Pitch, side: Side) -> None:
    # The move is theirs to turn down, and an order to stay or to go elsewhere does so.
    free = [who for who in side.playing if "move" not in who.orders]
    question, offered = "Who moves anywhere, now and for free?", or_no_one(free)
    who = decide(
        pitch, captain(side), "favor", question, offered, lambda: coach.free_mover(pitch, free)
    )
    if who is None:
        pitch.table.say(f"{side.name} pass up a free move.")
        return
    question, zones = f"Where does {who.name} go?", pitch.named(pitch.standing)
    who.zone = decide(pitch, who, "leap", question, zones, lambda: coach.free_zone(pitch, who))
    pitch.table.say(f"{who.name} is waved through to {pitch.zone_names[who.zone]}.")


def hurry_things_along(pitch: Pitch) -> None:
    pitch.step = "the end of the round"
    fields = [side.own_field for side in (pitch.away, pitch.home)]
    if pitch.round == 4:
        _destroy(pitch, MIDFIELD)
    elif pitch.round == 6:
        _destroy(pitch, fields[pitch.table.roll(Sum(1, 6), "Which field falls") > 3])
    elif pitch.round == 8:
        for zone in fields:
            _destroy(pitch, zone)
    elif pitch.round >= _RED_FLAGS_FROM and pitch.playing:
        who = _random_player(pitch, "Red flag")
        if who.stamina >= _FINE:
            pay(pitch, who, _FINE, "The red flag")
        else:
            who.out = "sent off"
            told = f"{who.name} cannot pay, and is sent off."
            pitch.highlight(told, f"{who.name} is sent off", Rules.red_flags_count)


def _destroy(pitch: Pitch, zone: int) -> None:
    if zone in pitch.destroyed:
        return
    pitch.destroyed.add(zone)
    pitch.table.say(f"The referee destroys {pitch.zone_names[zone]}.")
    if pitch.referee == zone:
        pitch.referee = None
    for side in pitch.sides:
        if displaced := [who for who in side.playing if who.zone == zone]:
            for who in displaced:
                pitch.place(who, zone)
            names, refuge = ", ".join(who.name for who in displaced), pitch.zone_names[who.zone]
            pitch.table.say(f"Thrown to {refuge}: {names}.", house=Rules.displaced_toward)
