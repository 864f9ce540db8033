"""A first ballot, from what the players' characters can do now."""

from collections.abc import Iterator
from contextlib import suppress

from dantian.chance.simulate import Rehearsal
from dantian.commands.grammar import spelled
from dantian.engine import ANYONE, Table
from dantian.engine.veil import as_known
from dantian.engine.world import World
from dantian.errors import Illegal, Refused
from dantian.names import fold
from dantian.play.permission import Who
from dantian.play.rehearsal import rehearse
from dantian.play.run import Run
from dantian.seat.offers.moves import Offer, offers
from dantian.seat.voting.matching import spelling
from dantian.seat.voting.moves import with_names
from dantian.seat.voting.writing import pinned
from dantian.store.steps import Play

_DRAFTED_OF_A_KIND, _MOST_HEROES = 4, 4


def drafted(world: World) -> str:
    """A ballot of what the players' characters can do now, as far as readers know."""
    known, options = as_known(world, world.readers()), dict[str, tuple[str, str]]()
    for label, play in (_proposed if world.game.proposals else _offered)(world, known):
        command = spelled(with_names(world, play), world.game.actions[play.action])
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
