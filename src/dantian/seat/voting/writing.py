"""A ballot as the GM writes it: a line for each option, with its commands under it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from msgspec import structs

from dantian.chance.simulate import Rehearsal
from dantian.commands.grammar import spelled
from dantian.commands.script import read_script
from dantian.engine import ANYONE, Table
from dantian.engine.binding import bind
from dantian.engine.prose import names_in, reworded
from dantian.engine.veil import as_known
from dantian.engine.world import World
from dantian.errors import Illegal, Invalid, Refused
from dantian.names import ID, fold
from dantian.play.catalogue import action_for
from dantian.play.linking import names_the_gm_may_mean
from dantian.play.permission import Who
from dantian.play.rehearsal import rehearse
from dantian.play.run import Run
from dantian.play.script_check import check_script
from dantian.seat.offers.moves import Offer, offers
from dantian.seat.voting.paste import spelling
from dantian.store.ballot import Ballot, Option
from dantian.store.steps import Play

_MOST_OPTIONS = 200
_DRAFTED_OF_A_KIND, _MOST_HEROES = 4, 4
_OPTION = re.compile(r"\s*(?P<depth>[–—-]*)\s*(?:\[\s*[xX]?\s*\]|☐)\s*(?P<label>.*?)\s*")
_TERM = r"once|free|blind|up to [1-9]\d?(?: times)?|[1-9]\d? picks?"
_TERMS = re.compile(rf"\s*\(((?:{_TERM})(?:, *(?:{_TERM}))*)\)$", re.IGNORECASE)


def read_ballot(text: str, world: World, picks: int | None) -> Ballot:
    if picks is not None and picks < 1:
        raise Invalid("A plan must be allowed at least one pick.", field="picks")
    lines = re.split(r"\r\n?|\n", text)
    heads = [(n, found) for n, line in enumerate(lines) if (found := _OPTION.fullmatch(line))]
    if not 1 <= len(heads) <= _MOST_OPTIONS:
        raise Invalid(
            f"A ballot has 1 to {_MOST_OPTIONS} options, each on a line such as "
            '"[ ] Scout the marsh", with its commands on the lines under it.'
        )
    options: list[Option] = []
    depths: list[int] = []
    for (start, head), end in zip(heads, [*(n for n, _ in heads[1:]), len(lines)], strict=True):
        depth = len(head["depth"])
        under = next((n for n in reversed(range(len(depths))) if depths[n] < depth), None)
        steps = _steps("\n" * (start + 1) + "\n".join(lines[start + 1 : end]), world)
        option = Option(steps=steps, under=under, **_terms(head["label"]))
        if not option.label:
            raise Invalid("This option has no words.").within(f"line {start + 1}")
        if any(o.under == under and spelling(o.label) == spelling(option.label) for o in options):
            cause = f'"{option.label}" is on the ballot twice. Word each its own way.'
            raise Invalid(cause).within(f"line {start + 1}")
        options.append(option)
        depths.append(depth)
    preface = "\n".join(line for line in lines[: heads[0][0]] if not _is_blank(line))
    names = names_in([text, preface, *(o.label for o in options)], _nameable(world, options))
    return Ballot(options=tuple(options), picks=picks, preface=preface, names=names, typed=text)


def _is_blank(line: str) -> bool:
    return line.strip()[:1] in ("", "#")


def _terms(text: str) -> dict[str, Any]:
    """A label, and what the brackets at its end say of it."""
    found = _TERMS.search(text)
    terms: dict[str, Any] = {"label": text[: found.start()] if found else text}
    for term in re.split(", *", found[1].lower()) if found else ():
        count = int("".join(filter(str.isdigit, term)) or term == "once")
        if term == "blind":
            terms["blind"] = True
        else:
            terms["repeats" if term.startswith(("once", "up")) else "picks"] = count
    return terms


def terms_text(option: Option) -> str:
    """What readers are told of an option's limits."""
    repeats = {None: "", 1: "once"}.get(option.repeats, f"up to {option.repeats} times")
    picks = {0: "free", 1: ""}.get(option.picks, f"{option.picks} picks")
    return ", ".join(filter(None, (repeats, picks)))


def _steps(script: str, world: World) -> tuple[Play, ...]:
    if all(map(_is_blank, script.split("\n"))):
        return ()
    steps = read_script(script, world.game)
    if answer := next((step for step in steps if not isinstance(step, Play)), None):
        raise Invalid("An option plays actions, not answers.").within(f"line {answer.line}")
    check_script(steps, world)
    return tuple(_pinned(step, world) for step in steps if isinstance(step, Play))


def _pinned(play: Play, world: World) -> Play:
    """With ids for its sheets, unless an earlier line has yet to make one of them."""
    table: Table[Any] = Table(world)
    with suppress(Refused):
        args = bind(action_for(world.game, play.action), play.args, table).logged(table)
        play = structs.replace(play, args=args)
    return structs.replace(play, line=0)


def _nameable(world: World, options: Sequence[Option]) -> dict[str, str]:
    """As in the log: the sheets that players know, and those that the commands concern."""
    concerned = (id for option in options for id in ID.findall(str(option.steps)))
    named = {world.rows[id].name: id for id in concerned if id in world.rows}
    return names_the_gm_may_mean(world.rows) | named


def drafted(world: World) -> str:
    """A ballot of what the players' characters can do now, as far as readers know."""
    known, options = as_known(world, world.readers()), dict[str, tuple[str, str]]()
    for label, play in (_proposed if world.game.proposals else _offered)(world, known):
        args = reworded(play.args, lambda text: _typed(world, text))
        command = spelled(Play(play.action, args), world.game.actions[play.action])
        options.setdefault(spelling(label), (label, command))
    if not options:
        raise Illegal("No player's character has a move to offer. Write the ballot yourself.")
    return "".join(f"[ ] {label}\n    {command}\n" for label, command in options.values())


def _typed(world: World, text: str) -> str:
    return world.rows[text].name if ID.fullmatch(text) and text in world.rows else text


def _proposed(world: World, known: World) -> Iterator[tuple[str, Play]]:
    """The game's own suggestions, less those that its rules would refuse."""
    assert world.game.proposals
    ids = {action: id for id, action in world.game.actions.items()}
    heroes = known.players()[:_MOST_HEROES]
    for hero in heroes:
        for label, action, args in world.game.proposals(Table(known), hero):
            play = _pinned(Play(ids[action], dict(args)), known)
            with suppress(Refused):
                rehearse(play, known, 0)
                yield f"{hero.name}: {label}" if heroes[1:] else label, play


def _offered(world: World, known: World) -> Iterator[tuple[str, Play]]:
    """Their offers, each under its report's title and whatever that leaves out."""
    for offer in _offers(world, known):
        trial = Run(play := Play(offer.action, offer.args), known, Rehearsal(""), None)
        with suppress(Refused):  # It may hang on a secret, and still has its title.
            trial.go()
        title, parameters = trial.table.heading, world.game.actions[offer.action].parameters
        more = ", ".join(
            word if parameters[name].positional else f"{parameters[name].word} {word}"
            for name, word in offer.words.items()
            if fold(word) not in fold(title) and not isinstance(offer.args[name], bool)
        )
        yield (f"{title} ({more})" if more else title) if title else offer.label, play


def _offers(world: World, known: World) -> Iterator[Offer]:
    actions = {id: a for id, a in world.game.actions.items() if a.by not in (None, ANYONE)}
    for hero in world.players()[:_MOST_HEROES]:
        who = Who("player", world.viewer_of(hero.name))
        found = offers(world, known, who, actions, None, None).offers
        for id in actions:
            yield from [offer for offer in found if offer.action == id][:_DRAFTED_OF_A_KIND]
