"""A first ballot, from what the players' characters can do now."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from dantian.chance.sample import Rehearsal
from dantian.commands.grammar import spelled
from dantian.engine import ANYONE, Action, Table
from dantian.engine.veil import as_known
from dantian.engine.world import World
from dantian.errors import Illegal, Refused
from dantian.names import fold
from dantian.play.catalogue import rules_of
from dantian.play.permission import Who
from dantian.play.rehearsal import rehearse
from dantian.play.run import Run
from dantian.seat.offers.moves import Offer, offers
from dantian.seat.own_moves import OwnMoves
from dantian.seat.voting.matching import spelling
from dantian.seat.voting.moves import with_names
from dantian.seat.voting.writing import pinned
from dantian.store.steps import Play

_DRAFTED_OF_A_KIND, _MOST_HEROES = 4, 4
_Actions = Mapping[str, Action[..., Any]]


def drafted(world: World) -> str:
    """A ballot of what the players' characters can do now, as far as readers know."""
    known, options = as_known(world, world.readers()), dict[str, tuple[str, str]]()
    rules = rules_of(world.game)
    if world.game.proposals:
        own = {id: action for id, action in rules.items() if id not in world.game.actions}
        found = [*_proposed(world, known), *_offered(world, known, own)]
    else:
        found = [*_offered(world, known, rules)]
    for label, play in found:
        command = spelled(with_names(world, play), rules[play.action])
        options.setdefault(spelling(label), (label, command))
    if not options:
        raise Illegal("No player's character has a move to offer. Write the ballot yourself.")
    return "".join(f"[ ] {label}\n    {command}\n" for label, command in options.values())


def _proposed(world: World, known: World) -> Iterator[tuple[str, Play]]:
    """The game's own suggestions, less those that its rules would refuse."""
    assert world.game.proposals
    ids = {action: id for id, action in world.game.actions.items()}
    heroes = known.players()[:_MOST_HEROES]
    for hero in heroes:
        for label, action, args in world.game.proposals(Table(known), hero):
            play = pinned(Play(ids[action], dict(args)), known)
            with suppress(Refused):
                rehearse(play, known, 0)
                yield f"{hero.name}: {label}" if heroes[1:] else label, play


def _offered(world: World, known: World, rules: _Actions) -> Iterator[tuple[str, Play]]:
    """Their offers, each under its report's title and whatever that leaves out."""
    for offer in _offers(world, known, rules):
        trial = Run(play := Play(offer.action, offer.args), known, Rehearsal(""), None)
        with suppress(Refused):  # It may hang on a secret, and still has its title.
            trial.go()
        title, parameters = trial.table.heading, rules[offer.action].parameters
        more = ", ".join(
            word.replace("=", " ")
            if parameters[name].positional or "=" in word
            else f"{parameters[name].word} {word}"
            for name, word in offer.words.items()
            if fold(word) not in fold(title) and not isinstance(offer.args[name], bool)
        )
        yield (f"{title} ({more})" if more else title) if title else offer.label, play


def _offers(world: World, known: World, rules: _Actions) -> Iterator[Offer]:
    actions = {id: a for id, a in rules.items() if a.by not in (None, ANYONE)}
    moves = OwnMoves(world).playable().values()
    chosen = {move.id for move in moves if move.open and move.actor and not move.follows}
    for hero in world.players()[:_MOST_HEROES]:
        who = Who("player", world.viewer_of(hero.name))
        kinds: dict[str, list[Offer]] = {}
        for offer in offers(world, known, who, actions, None, None).offers:
            if offer.action != "play":
                kinds.setdefault(offer.action, []).append(offer)
            elif offer.args["move"] in chosen:
                kinds.setdefault(offer.args["move"], []).append(offer)
        for kind in kinds.values():
            yield from kind[:_DRAFTED_OF_A_KIND]
