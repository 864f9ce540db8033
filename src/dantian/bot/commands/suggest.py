"""What is offered as an option is typed. It is all asked of the sender's own seat."""

import asyncio
from collections.abc import Callable, Iterable
from typing import Any

from discord import Interaction
from discord.app_commands import Choice, Namespace

from dantian.bot import lines
from dantian.bot.client import Bot
from dantian.bot.reply import OUTAGE
from dantian.errors import Refused, StorageFault
from dantian.seat import Seat

_WITHIN = 2.5

Suggest = Callable[[Seat, str, Namespace], Iterable[str]]
"""From a seat, what is typed and the command's other options: values to choose among."""


def by(bot: Bot, suggest: Suggest) -> Any:
    async def find(interaction: Interaction, typed: str) -> list[str]:
        await bot.admit(interaction)
        return await bot.host.seat(
            interaction.user.id,
            lambda seat: lines.matching(typed, suggest(seat, typed, interaction.namespace)),
        )

    async def autocomplete(interaction: Interaction, typed: str) -> list[Choice[str]]:
        try:
            found = await asyncio.wait_for(find(interaction, typed), _WITHIN)
        except (Refused, StorageFault, *OUTAGE):  # A timeout is among them.
            return []
        # What is shown is what is sent, so that a suggestion can be picked and then added to.
        return [Choice(name=each, value=each) for each in found]

    return autocomplete


def lines_of_play(seat: Seat, typed: str, _: Namespace) -> Iterable[str]:
    return lines.suggestions(seat, typed)


def sheets(seat: Seat, *_: object) -> Iterable[str]:
    roster = sorted(seat.roster(), key=lambda each: (each.id != seat.who.id, not each.player))
    return (each.name for each in roster)


def players(seat: Seat, *_: object) -> Iterable[str]:
    return (each.name for each in seat.roster() if each.player)


def characters(seat: Seat, *_: object) -> Iterable[str]:
    roster = sorted(seat.roster(), key=lambda each: not each.player)
    return (each.name for each in roster if each.section in seat.game.characters)


def actors(seat: Seat, *_: object) -> Iterable[str]:
    return characters(seat) if seat.is_gm else [seat.name]


def strangers(seat: Seat, *_: object) -> Iterable[str]:
    """For the GM: the characters that are no player's."""
    roster = seat.roster() if seat.is_gm else ()
    return (
        each.name for each in roster if each.section in seat.game.characters and not each.player
    )


def unknown(seat: Seat, *_: object) -> Iterable[str]:
    """For the GM: what the players do not know of."""
    ways = seat.kept_back()
    return (each.name for each in seat.roster() if {"unmet", "hidden"} & {*ways.get(each.id, ())})


def moves(seat: Seat, *_: object) -> Iterable[str]:
    known = {each.id for each in seat.roster()}
    playable = sorted(seat.own_moves.playable().values(), key=lambda move: move.follows)
    return (move.name for move in playable if move.id in known)


def blanks(seat: Seat, _: str, given: Namespace) -> Iterable[str]:
    values = seat.legal_values("play", {"move": given.move or ""}, "with_", now=False)
    return (value.label for value in values or ())
