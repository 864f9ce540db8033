"""Who can see a place in a server."""

import discord
from discord.abc import GuildChannel

Place = GuildChannel | discord.Thread


async def find(client: discord.Client, id: int) -> Place | None:
    """A channel or a thread, unless it is gone or closed to the bot."""
    try:
        # An archived thread is not in the cache.
        found = client.get_channel(id) or await client.fetch_channel(id)
    except (discord.NotFound, discord.Forbidden):
        return None
    return found if isinstance(found, Place) else None


def _governing(place: Place) -> GuildChannel | None:
    """The channel whose permissions hold in a place."""
    return place.parent if isinstance(place, discord.Thread) else place


async def can_see(user: discord.User | discord.Member, place: Place) -> bool:
    try:
        # Only a command that is typed in the server comes with its sender's roles.
        if not (isinstance(user, discord.Member) and user.guild.id == place.guild.id):
            user = await place.guild.fetch_member(user.id)
        if (channel := _governing(place)) is None:
            return False
        allowed = channel.permissions_for(user)
        if isinstance(place, discord.Thread) and place.is_private() and not allowed.manage_threads:
            await place.fetch_member(user.id)
    except (discord.NotFound, discord.Forbidden):
        return False
    return allowed.view_channel


def _audience(place: Place) -> object:
    """Equal for two places only if the same members can see them."""
    by_invitation = isinstance(place, discord.Thread) and place.is_private()
    if by_invitation or (channel := _governing(place)) is None:
        return place.id
    rules = ((who.id, rule.view_channel) for who, rule in channel.overwrites.items())
    return place.guild.id, {(id, sees) for id, sees in rules if sees is not None}


def same_audience(first: Place, second: Place) -> bool:
    return _audience(first) == _audience(second)
