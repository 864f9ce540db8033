"""The opening of a voted turn: it names the plan, and asks the GM about any line in doubt."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Final

from msgspec import Struct, ValidationError, convert, structs

from dantian.engine import Table, action
from dantian.engine.world import World
from dantian.errors import Illegal, Invalid
from dantian.mentions import relabelling
from dantian.names import nearest
from dantian.numbers import counted
from dantian.store.ballot import Ballot
from dantian.store.suspended import WAITING

VOTE: Final = "vote"
COMMAND: Final = "command"

_WAYS = {
    "narrate": "it happens, with no dice",
    COMMAND: "give the command that plays it",
    "skip": "leave it out",
}


class Choice(Struct, frozen=True, omit_defaults=True):
    """One line of a plan."""

    text: str
    times: int = 1
    option: int | None = None
    """Its place on the ballot. None is a write-in, or unclear."""
    detail: bool = False
    """It stands under another line, and takes no pick of its own."""
    command: str = ""


class Plan(Struct, frozen=True):
    name: str
    choices: tuple[Choice, ...]
    ballot: Ballot

    @property
    def title(self) -> str:
        return f"Plan {self.name}" if self.name else "The winning plan"


class Voted(Struct, frozen=True):
    plan: str
    picked: tuple[str, ...]


def times_text(text: str, times: int) -> str:
    return f"{text} x{times}" if times > 1 else text


def labels_of(ballot: Ballot, world: World) -> list[str]:
    """Each option's whole label, with its sheets called as they are today."""
    keys = {name: world.key_with(id) for name, id in ballot.names.items()}
    follow = relabelling({name: key[1] if key else name for name, key in keys.items()})
    labels: list[str] = []
    for option in ballot.options:
        above = "" if option.under is None else f"{labels[option.under].rstrip(':.')}: "
        labels.append(above + follow(option.label))
    return labels


def check_picks(ballot: Ballot, choices: Sequence[Choice], labels: Sequence[str]) -> None:
    times, picks = Counter[int](), 0
    for choice in choices:
        if choice.option is None:
            picks += 0 if choice.detail else choice.times
        else:
            times[choice.option] += choice.times
            picks += choice.times * ballot.options[choice.option].picks
    if ballot.picks is not None and picks > ballot.picks:
        raise Illegal(f"The plan makes {picks} picks, and the ballot allows {ballot.picks}.")
    for place, taken in times.items():
        if (most := ballot.options[place].repeats) and taken > most:
            allowed = "once" if most == 1 else counted(most, "time")
            raise Illegal(
                f'The plan takes "{labels[place]}" {taken} times. The ballot allows it {allowed}.'
            )


def settled(table: Table[Any], plan: Plan) -> list[Choice]:
    """The plan's lines, once the GM has ruled on each that is not on the ballot."""
    ballot, labels = plan.ballot, labels_of(plan.ballot, table.world)
    offered = {label: n for n, label in enumerate(labels) if not ballot.is_heading(n)}
    rulings = {n: choice for n, choice in enumerate(plan.choices) if choice.option is not None}
    check_picks(ballot, [*rulings.values()], labels)
    narrated = False
    for number, choice in enumerate(plan.choices):
        narrated &= choice.detail
        if number in rulings:
            continue
        guess = nearest(choice.text, offered)
        if narrated and not guess:  # It says more of a line that needs no dice.
            rulings[number] = choice
            continue
        ways = ({guess: "the nearest option"} if guess else {}) | _WAYS
        ways |= {label: "" for label in offered if label not in ways}
        line = times_text(choice.text, choice.times)
        way = table.pick(None, f'"{line}" is not on the ballot. What is it?', ways, topic=VOTE)
        narrated |= way == "narrate" and not choice.detail
        if way in offered:
            rulings[number] = structs.replace(choice, option=offered[way])
        elif way != "skip":
            rulings[number] = choice
        check_picks(ballot, [*rulings.values()], labels)
        if way == COMMAND and way not in offered:
            command = table.text(None, f'Which command plays "{choice.text}"?', topic=COMMAND)
            rulings[number] = structs.replace(choice, command=command)
    return [rulings[number] for number in sorted(rulings)]


def awaits_vote(world: World) -> bool:
    return any(row.section == WAITING and f'"{VOTE}"' in row.body for row in world.rows.values())


def plan_from(saved: object) -> Plan:
    try:
        return convert(saved, Plan)
    except ValidationError:
        raise Invalid("That is no plan. Paste one into a vote.") from None


@action()
def vote(table: Table[Any], plan: object) -> Voted:
    """Announce the plan that won. What it picked is played by the lines that follow.

    Args:
        plan: The plan as it was read, with its ballot.
    """
    read = plan_from(plan)
    table.title(read.title)
    for key in filter(None, map(table.world.key_with, read.ballot.names.values())):
        table.read(key)  # The log hides or renames only the sheets that a rule had in hand.
    labels = labels_of(read.ballot, table.world)
    picked = tuple(
        times_text((c.text if c.option is None else labels[c.option]).rstrip(".;"), c.times)
        for c in settled(table, read)
    )
    told = "; ".join(picked) or "Nothing of it is played"
    table.say(told if told.endswith(("!", "?")) else f"{told}.")
    return Voted(read.name, picked)
