"""The referee: who watches, is swayed, plays favorites and wrecks the pitch."""

from dantian.dice import Sum
from dantian.games.seln.challenge import Attempt
from dantian.games.seln.rules import Rules
from dantian.games.seln.sheets import Claim
from dantian.games.seln.soccer import coach
from dantian.games.seln.soccer.deciding import captain, decide, or_no_one, pay
from dantian.games.seln.soccer.pitch import MIDFIELD, Athlete, Pitch, Side
from dantian.games.seln.terms import ZONES, Element

INTERFERENCE: dict[str, Element] = {
    "argue": "air",
    "fake injury": "water",
    "intimidate": "earth",
    "show off": "fire",
}
_DEEDS = {"air": "argues", "water": "fakes an injury", "earth": "intimidates", "fire": "shows off"}
_HINTS = {
    None: "leave the referee alone",
    "air": "Air: lower the foes' Favor",
    "water": "Water: keep the referee here next round",
    "earth": "Earth: keep the referee away next round",
    "fire": "Fire: raise your own Favor",
}
_RED_FLAGS_FROM, _FINE = 10, 2


def watch(pitch: Pitch) -> None:
    """The referee moves, and everyone there Challenges Water to keep their action."""
    pitch.step("the referee")
    for who in pitch.roster:
        who.watched = False
    if not pitch.playing or not _move_referee(pitch):
        return
    for who in pitch.playing:
        if who.zone == pitch.referee:
            went = pitch.challenge(who, "water", "acts innocent", None)
            who.watched = not went.succeeded
            if who.watched:
                pitch.table.say(f"{who.name} is watched, and loses this round's action.")


def _move_referee(pitch: Pitch) -> bool:
    """Gives whether the referee then watches the zone."""
    claim, pitch.claim = pitch.claim or Claim(), None
    if claim.called_to and (called := ZONES.index(claim.called_to)) in pitch.standing:
        pitch.referee = called
        pitch.table.say(f"The referee keeps to {pitch.zone_names[called]}, as arranged.")
        return True
    target = _random_player(pitch, "Referee")
    barred = next((who.zone for who in pitch.playing if who.name == claim.barred_by), None)
    if target.zone != barred:
        pitch.referee = target.zone
        pitch.table.say(f"The referee goes to {target.name}, in {pitch.zone_names[target.zone]}.")
        return True
    cornered = pitch.referee == barred
    told = f"The referee dares not go to {claim.barred_by}'s zone, and stays put."
    pitch.table.say(told, house=cornered and Rules.cowed_referee_watches)
    return not cornered or pitch.rules.cowed_referee_watches


def _random_player(pitch: Pitch, label: str) -> Athlete:
    while (who := pitch.roster[pitch.table.roll(Sum(1, len(pitch.roster)), label) - 1]).out:
        pitch.table.say(f"{who.name} has left the field: roll again.")
    return who


def interfere(pitch: Pitch) -> None:
    pitch.step("interference and Favor")
    near = [who for who in pitch.playing if who.zone == pitch.referee]
    near = [who for who in near if not who.watched or pitch.rules.watched_may_interfere]
    claims: list[tuple[int, Athlete, Claim]] = []
    for who in near:
        if element := _choose_interference(pitch, who):
            went = pitch.challenge(who, element, _DEEDS[element], None)
            if claim := _sway(pitch, who, element, went):
                claims.append((went.total, who, claim))
    if claims:
        by_result = pitch.rules.referee_claims == "higher"
        _, who, pitch.claim = max(claims, key=lambda claim: claim[0]) if by_result else claims[-1]
        if len(claims) > 1:
            pitch.table.say(f"It is {who.name} whom the referee heeds.", house=Rules.referee_claims)


def _choose_interference(pitch: Pitch, who: Athlete) -> Element | None:
    options: dict[str, Element | None] = {"no": None, **INTERFERENCE}
    question = f"Does {who.name} interfere with the referee?"
    return decide(
        pitch,
        who,
        "interfere",
        question,
        options,
        lambda: coach.interference(pitch, who),
        _HINTS.__getitem__,
    )


def _sway(pitch: Pitch, who: Athlete, element: Element, went: Attempt) -> Claim | None:
    flourish, say = went.outcome == "flourish", pitch.table.say
    if went.outcome == "disaster":
        _shift_favor(pitch, who.side.foes, 1)
    elif went.succeeded and element == "water":
        who.pinned = not flourish
        say(f"The referee will stay here next round{'' if flourish else f', as must {who.name}'}.")
        return Claim(called_to=ZONES[who.zone])
    elif went.succeeded and element == "earth":
        return _send_referee(pitch, who) if flourish else _bar_referee(pitch, who)
    elif went.succeeded:
        amount = pitch.table.roll(Sum(1, 4), f"{who.name}'s Favor") + 1 if flourish else 1
        if element == "fire":
            _shift_favor(pitch, who.side, amount)
        else:
            _shift_favor(pitch, who.side.foes, -amount)
    return None


def _bar_referee(pitch: Pitch, who: Athlete) -> Claim:
    pitch.table.say(f"The referee will not enter {who.name}'s zone next round.")
    return Claim(barred_by=who.name)


def _send_referee(pitch: Pitch, who: Athlete) -> Claim:
    question, zones = "Where does the referee go next round?", pitch.named(pitch.standing)
    zone = decide(pitch, who, "send", question, zones, lambda: coach.referee_zone(pitch, who.side))
    pitch.table.say(f"The referee will go to {pitch.zone_names[zone]} next round.")
    return Claim(called_to=ZONES[zone])


def _shift_favor(pitch: Pitch, side: Side, amount: int) -> None:
    was, below = side.favor, side.favor + amount < 0
    side.favor = 0 if below and not pitch.rules.negative_favor else was + amount
    told = f"{side.name} {amount:+} Favor: {was} -> {side.favor}."
    pitch.table.say(told, house=below and Rules.negative_favor)


def play_favorites(pitch: Pitch) -> None:
    level = pitch.home.favor == pitch.away.favor
    if level:
        pitch.table.say(f"Favor is level at {pitch.home.favor}.", house=Rules.equal_favor)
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
    question, offered = "Who moves anywhere, now and for free?", or_no_one(side.playing)
    who = decide(
        pitch, captain(side), "favor", question, offered, lambda: coach.free_mover(pitch, side)
    )
    if who is None:
        pitch.table.say(f"{side.name} pass up a free move.")
        return
    question, zones = f"Where does {who.name} go?", pitch.named(pitch.standing)
    who.zone = decide(pitch, who, "leap", question, zones, lambda: coach.free_zone(pitch, who))
    pitch.table.say(f"{who.name} is waved through to {pitch.zone_names[who.zone]}.")


def hurry_things_along(pitch: Pitch) -> None:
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
            pitch.table.say(f"{who.name} cannot pay, and is sent off.", house=Rules.red_flags_count)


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
