"""Attack and defence. The game has no wounds and no turn order: the degree is the whole result."""

from dantian.engine import Policy, action
from dantian.errors import Illegal
from dantian.games.qi.arts import activate, draw_on, hold_back_traits, require_reach, running, touch
from dantian.games.qi.checks import EVEN, Opposition, oppose, require_rivals
from dantian.games.qi.cultivator import Cultivator, RatingName
from dantian.games.qi.degrees import Outcome, retry_bonus
from dantian.games.qi.house import Table
from dantian.games.qi.limits import require_unblocked
from dantian.games.qi.parts import Art
from dantian.games.qi.telling import openly
from dantian.games.qi.totals import Modifier, Total, rating_named, tell_total, total_of
from dantian.games.qi.words import ATTACK, DEFENCE, DEFENCES, WEAPONS, covers, reaches
from dantian.names import listed


@action(by="attacker", open=["onlooker", "suppress", "task"])
def attack(
    table: Table,
    attacker: Cultivator,
    rating: RatingName,
    target: Cultivator,
    *,
    defend: str | None = None,
    onlooker: tuple[Cultivator, ...] = (),
    suppress: bool = False,
    sides: Opposition = EVEN,
) -> Outcome:
    """Attack with a weapon skill or a mystic art, against a defensive total.

    Args:
        attacker: Who attacks.
        rating: A weapon skill or a mystic art.
        target: Who is attacked.
        defend: The target's rating, usually guard or evasion. Without it the target is asked.
        onlooker: Someone else on whom the art's trait falls.
        suppress: Hold back the art's traits, if an item or an effect allows that.

    Example:
        "Warden Shi" "Cinder Volley" "Lan Yue" --defend evasion --onlooker "Bo Tiexin"
    """
    require_rivals(table, attacker, target)
    rating = rating_named(table, attacker, rating)
    art = _means(table, attacker, rating)
    if (onlooker or suppress) and not art:
        raise Illegal(f"Only an art has traits, and {rating} is a skill.")
    if art and onlooker:
        _require_spread(table, attacker, art, onlooker)
    extra = (*sides.modifier, *retry_bonus(attacker, sides.task))
    openly(table, f"{attacker.name} attacks {target.name} with {rating}", attacker, target)
    if suppress:
        hold_back_traits(table, attacker)
    run = art and (
        running(table, attacker, art) or activate(table, attacker, art, suppress=suppress)
    )
    ours = total_of(table, attacker, rating, ATTACK, extra)
    tell_total(table, "Attack", ours)
    outcome = oppose(table, ours, _defence(table, target, defend, sides.their_modifier), sides.task)
    if art and run and not suppress and _takes_hold(table, art, outcome):
        touch(table, attacker, art, run, (target, *onlooker))
    return outcome


def _takes_hold(table: Table, art: Art, outcome: Outcome) -> bool:
    if not art.needs_hit:
        return True
    holds = reaches(outcome.degree, table.rules.hit)
    table.say(f"{art.name} {'takes' if holds else 'finds no'} hold.", house="hit")
    return holds


def _means(table: Table, attacker: Cultivator, rating: str) -> Art | None:
    """The mystic art that an attack is made with, or None for a weapon."""
    require_unblocked(attacker, rating)
    art = attacker.all_arts(table).get(rating)
    if art and art.martial:
        raise Illegal(
            f"{art.name} is a martial art, which acts only on its user. "
            "Activate it with art, then attack with a weapon skill."
        )
    if not art and rating not in WEAPONS:
        weapons = listed([*WEAPONS, "a mystic art"], "or")
        raise Illegal(f"An attack is made with {weapons}. For {rating}, use contest.")
    return art


def _require_spread(
    table: Table, attacker: Cultivator, art: Art, onlookers: tuple[Cultivator, ...]
) -> None:
    require_reach(table, attacker, art, onlookers)
    if not art.lays or art.needs_hit:
        raise Illegal(f"{art.name} lays nothing on onlookers.")


def _defence(
    table: Table, target: Cultivator, rating: str | None, extra: tuple[Modifier, ...]
) -> Total:
    rating = rating_named(table, target, rating) if rating else _ask_defence(table, target, extra)
    draw_on(table, target, rating)
    total = total_of(table, target, rating, DEFENCE, extra)
    tell_total(table, "Defence", total)
    return total


def _ask_defence(table: Table, target: Cultivator, extra: tuple[Modifier, ...]) -> str:
    """Let the target pick a skill, and raise an art with it: they cannot act while this waits."""
    skills = [skill for skill in DEFENCES if not target.blocked(skill)]
    if not skills:
        raise Illegal(
            f"Scars block {target.name}'s {listed(DEFENCES)}. Name another with --defend."
        )
    totals = {skill: total_of(table, target, skill, DEFENCE, extra).value for skill in skills}
    hints = {skill: f"total {total}" for skill, total in totals.items()}
    raised = {f"{s} with {art.name}": (s, art) for art in _ready(table, target) for s in skills}
    hints |= {
        option: f"activate it first, for {art.cost} qi" for option, (_, art) in raised.items()
    }
    best = Policy("the better of guard and evasion", lambda: max(totals, key=totals.__getitem__))
    answer = table.pick(target, "How do you defend?", hints, topic=DEFENCE, policy=best)
    if answer not in raised:
        return answer
    skill, art = raised[answer]
    draw_on(table, target, art.name)
    return skill


def _ready(table: Table, target: Cultivator) -> list[Art]:
    """The arts that would help a defence and could be activated now."""
    return [
        art
        for art in target.all_arts(table).values()
        if art.endures and covers(art.aided, [DEFENCE, *DEFENCES])
        if art.cost <= target.qi and not running(table, target, art)
        if not (target.blocked(art.name) or target.lacks(art.qi))
    ]
